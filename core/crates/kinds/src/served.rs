//! The kinds that the cluster serves, and the names that kubectl knows them by.

use std::sync::LazyLock;

use sai_lang::json::Json;
use serde_json::Value;

/// One line for each API version. A kind is followed by its short names, and `*` marks one without a namespace.
const SERVED: &str = "\
v1 Pod,po Service,svc ConfigMap,cm Secret *Namespace,ns ServiceAccount,sa PersistentVolumeClaim,pvc *PersistentVolume,pv \
Endpoints,ep LimitRange,limits ResourceQuota,quota ReplicationController,rc PodTemplate *Node,no
apps/v1 ReplicaSet,rs Deployment,deploy StatefulSet,sts DaemonSet,ds ControllerRevision
batch/v1 Job CronJob,cj
argoproj.io/v1alpha1 Rollout,ro AnalysisRun,ar AnalysisTemplate,at *ClusterAnalysisTemplate,cat Experiment,exp Workflow,wf \
WorkflowTemplate,wftmpl *ClusterWorkflowTemplate,clusterwftmpl,cwft CronWorkflow,cwf,cronwf WorkflowEventBinding,wfeb \
WorkflowTaskResult WorkflowTaskSet,wfts Application,app,apps ApplicationSet,appset AppProject,appproj EventSource Sensor EventBus
networking.k8s.io/v1 Ingress,ing *IngressClass NetworkPolicy,netpol
networking.istio.io/v1|v1beta1|v1alpha3 VirtualService,vs DestinationRule,dr
gateway.networking.k8s.io/v1|v1beta1 HTTPRoute
autoscaling/v2|v1 HorizontalPodAutoscaler,hpa
policy/v1 PodDisruptionBudget,pdb
rbac.authorization.k8s.io/v1 Role RoleBinding *ClusterRole *ClusterRoleBinding
storage.k8s.io/v1 *StorageClass,sc
scheduling.k8s.io/v1 *PriorityClass,pc
apiextensions.k8s.io/v1 *CustomResourceDefinition,crd,crds";

#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    /// Empty for the core group.
    pub group: &'static str,
    /// The preferred one first.
    pub versions: Vec<&'static str>,
    pub plural: String,
    pub short_names: Vec<&'static str>,
    pub is_namespaced: bool,
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let mut kinds = Vec::new();
    for (api_version, entries) in SERVED.lines().filter_map(|line| line.split_once(' ')) {
        let (group, versions) = split(api_version);
        for entry in entries.split(' ') {
            let mut names = entry.trim_start_matches('*').split(',');
            let name = names.next().unwrap_or_default();
            let (versions, is_namespaced) = (versions.split('|').collect(), !entry.starts_with('*'));
            kinds.push(Kind {
                name,
                group,
                versions,
                plural: plural(name),
                short_names: names.collect(),
                is_namespaced,
            });
        }
    }
    kinds
});

impl Kind {
    pub fn api_version(&self) -> String {
        let version = self.versions.first().copied().unwrap_or_default();
        if self.group.is_empty() { version.to_owned() } else { format!("{}/{version}", self.group) }
    }

    /// Whether the API server decodes it into a Go type, and not by a CRD.
    pub fn is_built_in(&self) -> bool {
        !self.group.contains('.') || self.group.ends_with(".k8s.io") && !self.group.starts_with("gateway.")
    }
}

/// The group and the version of an `apiVersion`.
pub fn split(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

fn plural(kind: &str) -> String {
    let singular = kind.to_lowercase();
    match singular.strip_suffix('y').filter(|stem| !stem.ends_with('a')) {
        Some(stem) => format!("{stem}ies"),
        None if singular.ends_with("ts") => singular,
        None if singular.ends_with('s') => singular + "es",
        None => singular + "s",
    }
}

pub fn all() -> &'static [Kind] {
    &KINDS
}

pub fn named(kind: &str) -> Option<&'static Kind> {
    all().iter().find(|known| known.name == kind)
}

/// A kind that is not served here is taken to have a namespace, unless its name says otherwise.
pub fn is_namespaced(kind: &str) -> bool {
    named(kind).map_or(!kind.starts_with("Cluster"), |known| known.is_namespaced)
}

/// The kind that a word on the command line means: `ro`, `rollouts`, `Rollout`, `rollouts.argoproj.io`.
pub fn resolve<'a>(stored: impl IntoIterator<Item = &'a str>, word: &str) -> Option<String> {
    let word = word.split('.').next().unwrap_or_default().to_lowercase();
    let is_name = |kind: &str| kind.eq_ignore_ascii_case(&word) || plural(kind) == word;
    let known = all().iter().find(|kind| kind.short_names.contains(&word.as_str()) || is_name(kind.name));
    known.map(|kind| kind.name).or_else(|| stored.into_iter().find(|kind| is_name(kind))).map(str::to_owned)
}

fn qualified(name: &str, group: &str) -> String {
    if group.is_empty() { name.to_owned() } else { format!("{name}.{group}") }
}

/// The type of an object as kubectl prints it before a name: `rollout.argoproj.io`.
pub fn resource_name(object: &Value) -> String {
    qualified(&object.kind().to_lowercase(), split(object.text("apiVersion")).0)
}

/// A kind as the API server's errors name it: `rollouts.argoproj.io`.
pub fn plural_name(kind: &str) -> String {
    qualified(&plural(kind), named(kind).map_or("", |known| known.group))
}
