//! What Kustomize knows of Kubernetes' own kinds. It knows nothing of a Rollout, which is why one needs `configurations`.

use super::fields::{FieldSpec, Purpose};
use super::resource::Gvk;

pub(super) const ORDER_FIRST: &[&str] = &[
    "Namespace",
    "ResourceQuota",
    "StorageClass",
    "CustomResourceDefinition",
    "ServiceAccount",
    "PodSecurityPolicy",
    "Role",
    "ClusterRole",
    "RoleBinding",
    "ClusterRoleBinding",
    "ConfigMap",
    "Secret",
    "Endpoints",
    "Service",
    "LimitRange",
    "PriorityClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "Deployment",
    "StatefulSet",
    "CronJob",
    "PodDisruptionBudget",
];
pub(super) const ORDER_LAST: &[&str] = &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"];
pub(super) const CLUSTER_SCOPED: &[&str] = &[
    "APIService",
    "CSIDriver",
    "CSINode",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "ComponentStatus",
    "CustomResourceDefinition",
    "FlowSchema",
    "IngressClass",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "PersistentVolume",
    "PodSecurityPolicy",
    "PriorityClass",
    "PriorityLevelConfiguration",
    "RuntimeClass",
    "StorageClass",
    "ValidatingWebhookConfiguration",
    "VolumeAttachment",
];

const TEMPLATE_OWNERS: [&str; 6] =
    ["ReplicationController", "Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job"];

fn spec(kind: &str, path: &str, creates: bool) -> FieldSpec {
    // Calico has a NetworkPolicy too.
    let group = if kind == "NetworkPolicy" { "networking.k8s.io" } else { "" };
    FieldSpec { gvk: Gvk::new(group, "", kind), path: path.to_owned(), creates }
}

/// The labels or annotations of an object and of its templates.
fn metadata(map: &str) -> Vec<FieldSpec> {
    let mut holders = vec![("", ""), ("CronJob", "spec/jobTemplate/"), ("CronJob", "spec/jobTemplate/spec/template/")];
    holders.extend(TEMPLATE_OWNERS.map(|kind| (kind, "spec/template/")));
    if map == "labels" {
        holders.push(("StatefulSet", "spec/volumeClaimTemplates[]/"));
    }
    holders.into_iter().map(|(kind, holder)| spec(kind, &format!("{holder}metadata/{map}"), true)).collect()
}

fn selectors() -> Vec<FieldSpec> {
    let plain = |kind| FieldSpec { gvk: Gvk::new("", "v1", kind), ..spec(kind, "spec/selector", true) };
    let mut specs = vec![
        plain("Service"),
        plain("ReplicationController"),
        spec("Job", "spec/selector/matchLabels", false),
        spec("CronJob", "spec/jobTemplate/spec/selector/matchLabels", false),
        spec("PodDisruptionBudget", "spec/selector/matchLabels", false),
    ];
    specs.extend(
        ["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet"]
            .map(|kind| spec(kind, "spec/selector/matchLabels", true)),
    );
    for holder in ["spec", "spec/ingress/from", "spec/egress/to"] {
        specs.push(spec("NetworkPolicy", &format!("{holder}/podSelector/matchLabels"), false));
    }
    let mut terms = vec!["topologySpreadConstraints".to_owned()];
    for affinity in ["podAffinity", "podAntiAffinity"] {
        terms.push(format!("affinity/{affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm"));
        terms.push(format!("affinity/{affinity}/requiredDuringSchedulingIgnoredDuringExecution"));
    }
    for term in terms {
        let path = format!("spec/template/spec/{term}/labelSelector/matchLabels");
        specs.extend(["Deployment", "StatefulSet"].map(|kind| spec(kind, &path, false)));
    }
    specs
}

pub(super) fn fields(purpose: Purpose) -> Vec<FieldSpec> {
    match purpose {
        Purpose::Prefix | Purpose::Suffix => vec![spec("", "metadata/name", false)],
        Purpose::Namespace => vec![
            spec("Namespace", "metadata/name", true),
            spec("APIService", "spec/service/namespace", true),
            spec("CustomResourceDefinition", "spec/conversion/webhook/clientConfig/service/namespace", false),
        ],
        Purpose::CommonLabels => [metadata("labels"), selectors()].concat(),
        Purpose::Labels => Vec::new(),
        Purpose::TemplateLabels => metadata("labels"),
        Purpose::Annotations => metadata("annotations"),
        Purpose::Images => ["containers[]/image", "initContainers[]/image", "volumes[]/image/reference"]
            .iter()
            .flat_map(|field| ["spec", "spec/template/spec"].map(|pod| spec("", &format!("{pod}/{field}"), false)))
            .collect(),
        Purpose::Replicas => ["Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"]
            .map(|kind| spec(kind, "spec/replicas", true))
            .into(),
    }
}

/// The kind that is referred to, the kinds that refer to it, and their fields.
const REFERENCES: &[(&str, &str, &str)] = &[
    ("Deployment", "HorizontalPodAutoscaler", "spec/scaleTargetRef/name"),
    ("ReplicationController", "HorizontalPodAutoscaler", "spec/scaleTargetRef/name"),
    ("ReplicaSet", "HorizontalPodAutoscaler", "spec/scaleTargetRef/name"),
    ("StatefulSet", "HorizontalPodAutoscaler", "spec/scaleTargetRef/name"),
    ("ConfigMap", "Role ClusterRole", "rules/resourceNames"),
    ("ConfigMap", "Ingress", r"metadata/annotations/nginx.ingress.kubernetes.io\/fastcgi-params-configmap"),
    ("Secret", "Role ClusterRole", "rules/resourceNames"),
    ("Secret", "Ingress", r"spec/tls/secretName metadata/annotations/ingress.kubernetes.io\/auth-secret"),
    ("Secret", "Ingress", r"metadata/annotations/nginx.ingress.kubernetes.io\/auth-secret"),
    ("Secret", "Ingress", r"metadata/annotations/nginx.ingress.kubernetes.io\/auth-tls-secret"),
    ("Secret", "ServiceAccount", "imagePullSecrets/name"),
    (
        "Secret",
        "StorageClass",
        "parameters/secretName parameters/adminSecretName parameters/userSecretName parameters/secretRef",
    ),
    ("Secret", "Service", "spec/template/spec/containers/env/valueFrom/secretKeyRef/name"),
    ("Secret", "PersistentVolume", "spec/azureFile/secretName"),
    ("Service", "StatefulSet", "spec/serviceName"),
    ("Service", "Ingress", "spec/rules/http/paths/backend/service/name spec/defaultBackend/service/name"),
    ("Service", "Ingress", "spec/rules/http/paths/backend/serviceName spec/backend/serviceName"),
    ("Service", "APIService", "spec/service/name"),
    ("Service", "ValidatingWebhookConfiguration MutatingWebhookConfiguration", "webhooks/clientConfig/service"),
    ("Role", "RoleBinding", "roleRef/name"),
    ("ClusterRole", "RoleBinding ClusterRoleBinding", "roleRef/name"),
    ("ServiceAccount", "RoleBinding ClusterRoleBinding", "subjects"),
    ("PersistentVolume", "PersistentVolumeClaim", "spec/volumeName"),
    ("PersistentVolume", "ClusterRole", "rules/resourceNames"),
    ("StorageClass", "PersistentVolume PersistentVolumeClaim", "spec/storageClassName"),
    ("StorageClass", "StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName"),
    ("ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "spec/policyName"),
];

const CONFIGURED_PODS: &str = "Pod PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob";
const SCHEDULED_PODS: &str = "Pod Deployment ReplicationController DaemonSet StatefulSet Job CronJob";

/// The same for the fields of a pod's spec, wherever a kind keeps it.
const POD_REFERENCES: &[(&str, &str, &str)] = &[
    ("ConfigMap", CONFIGURED_PODS, "volumes/configMap/name volumes/projected/sources/configMap/name"),
    (
        "ConfigMap",
        CONFIGURED_PODS,
        "containers/env/valueFrom/configMapKeyRef/name containers/envFrom/configMapRef/name",
    ),
    (
        "ConfigMap",
        CONFIGURED_PODS,
        "initContainers/env/valueFrom/configMapKeyRef/name initContainers/envFrom/configMapRef/name",
    ),
    (
        "Secret",
        CONFIGURED_PODS,
        "volumes/secret/secretName volumes/projected/sources/secret/name imagePullSecrets/name",
    ),
    ("Secret", CONFIGURED_PODS, "containers/env/valueFrom/secretKeyRef/name containers/envFrom/secretRef/name"),
    ("Secret", CONFIGURED_PODS, "initContainers/env/valueFrom/secretKeyRef/name initContainers/envFrom/secretRef/name"),
    ("ServiceAccount", SCHEDULED_PODS, "serviceAccountName"),
    ("PersistentVolumeClaim", SCHEDULED_PODS, "volumes/persistentVolumeClaim/claimName"),
    ("PriorityClass", SCHEDULED_PODS, "priorityClassName"),
];

fn pod_spec(kind: &str) -> &'static str {
    match kind {
        "Pod" => "spec/",
        "PodTemplate" => "template/spec/",
        "CronJob" => "spec/jobTemplate/spec/template/spec/",
        _ => "spec/template/spec/",
    }
}

pub(super) fn references() -> Vec<(Gvk, FieldSpec)> {
    let mut references = Vec::new();
    for (table, is_in_pod) in [(REFERENCES, false), (POD_REFERENCES, true)] {
        for (target, kinds, paths) in table {
            for kind in kinds.split(' ') {
                let holder = if is_in_pod { pod_spec(kind) } else { "" };
                let specs = paths.split(' ').map(|path| spec(kind, &format!("{holder}{path}"), false));
                references.extend(specs.map(|spec| (Gvk::new("", "", target), spec)));
            }
        }
    }
    references
}
