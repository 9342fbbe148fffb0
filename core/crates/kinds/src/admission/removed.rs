//! API versions and fields that a release removed, which old tutorials still show.

/// An `apiVersion`, the kinds that it lost, and the release of Kubernetes that dropped them.
const VERSIONS: [(&str, &str, &str); 16] = [
    ("extensions/v1beta1", "Deployment DaemonSet ReplicaSet NetworkPolicy PodSecurityPolicy", "1.16"),
    ("extensions/v1beta1", "Ingress", "1.22"),
    ("apps/v1beta1", "Deployment StatefulSet ControllerRevision", "1.16"),
    ("apps/v1beta2", "Deployment StatefulSet DaemonSet ReplicaSet ControllerRevision", "1.16"),
    ("networking.k8s.io/v1beta1", "Ingress IngressClass", "1.22"),
    ("rbac.authorization.k8s.io/v1beta1", "Role RoleBinding ClusterRole ClusterRoleBinding", "1.22"),
    ("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", "1.22"),
    ("admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration ValidatingWebhookConfiguration", "1.22"),
    ("scheduling.k8s.io/v1beta1", "PriorityClass", "1.22"),
    ("storage.k8s.io/v1beta1", "StorageClass", "1.22"),
    ("batch/v2alpha1", "CronJob", "1.21"),
    ("batch/v1beta1", "CronJob", "1.25"),
    ("policy/v1beta1", "PodDisruptionBudget PodSecurityPolicy", "1.25"),
    ("discovery.k8s.io/v1beta1", "EndpointSlice", "1.25"),
    ("autoscaling/v2beta1", "HorizontalPodAutoscaler", "1.25"),
    ("autoscaling/v2beta2", "HorizontalPodAutoscaler", "1.26"),
];

/// The release of Kubernetes from which this `apiVersion` no longer has the kind.
pub fn version_removed_in(api_version: &str, kind: &str) -> Option<&'static str> {
    let has_lost = |kinds: &str| kinds.split(' ').any(|lost| lost == kind);
    VERSIONS
        .iter()
        .find(|(version, kinds, _)| *version == api_version && has_lost(kinds))
        .map(|(_, _, release)| *release)
}

pub(crate) struct RemovedField {
    /// A part of the names of the kinds that had it.
    kinds: &'static str,
    /// The end of its path, without list indexes and in any case: `backend` is the end of `defaultBackend` too.
    path: &'static str,
    /// Where it is no longer found.
    pub since: &'static str,
    /// What to write in its place. Empty when nothing took over.
    pub successor: &'static str,
}

const fn removed(
    kinds: &'static str,
    path: &'static str,
    since: &'static str,
    successor: &'static str,
) -> RemovedField {
    RemovedField { kinds, path, since, successor }
}

const FIELDS: &[RemovedField] = &[
    removed("CronWorkflow", "spec.schedule", "Argo Workflows v4.0", r#"schedules: ["일정"]"#),
    removed("Workflow", "synchronization.mutex", "Argo Workflows v4.0", "mutexes: [{name: 이름}]"),
    removed("Workflow", "synchronization.semaphore", "Argo Workflows v4.0", "semaphores: [{configMapKeyRef: …}]"),
    removed("Workflow", "podPriority", "Argo Workflows v4.0", "podPriorityClassName: 이름"),
    removed("Workflow", "templates.priority", "Argo Workflows v4.0", "priorityClassName: 이름"),
    removed("Workflow", "ttlSecondsAfterFinished", "Argo Workflows v3.0", "ttlStrategy: {secondsAfterCompletion: 초}"),
    removed("Workflow", "templates.arguments", "Argo Workflows v3.0", "inputs: {parameters: …}"),
    removed("Rollout", "analysis.templateName", "Argo Rollouts v1.0", "templates: [{templateName: 이름}]"),
    removed("Rollout", "analysis.clusterScope", "Argo Rollouts v1.0", "templates: [{clusterScope: true, …}]"),
    removed("Application", "source.ksonnet", "Argo CD v2.4", ""),
    removed("Ingress", "spec.backend", "networking.k8s.io/v1", "defaultBackend: {service: …}"),
    removed("Ingress", "backend.serviceName", "networking.k8s.io/v1", "service: {name: 이름, port: {number: 포트}}"),
    removed("Ingress", "backend.servicePort", "networking.k8s.io/v1", "service: {name: 이름, port: {number: 포트}}"),
    removed("Deployment", "spec.rollbackTo", "apps/v1", "kubectl rollout undo"),
    removed("DaemonSet", "spec.templateGeneration", "apps/v1", ""),
    removed("Service", "spec.topologyKeys", "Kubernetes 1.22", "trafficDistribution: PreferClose"),
    removed(
        "Autoscaler",
        "spec.targetCPUUtilizationPercentage",
        "autoscaling/v2",
        "metrics: [{type: Resource, resource: …}]",
    ),
    removed(
        "Autoscaler",
        "targetAverageUtilization",
        "autoscaling/v2",
        "target: {type: Utilization, averageUtilization: 비율}",
    ),
    removed("Autoscaler", "targetAverageValue", "autoscaling/v2", "target: {type: AverageValue, averageValue: 값}"),
    removed("Autoscaler", "targetValue", "autoscaling/v2", "target: {type: Value, value: 값}"),
    removed("Autoscaler", "metricName", "autoscaling/v2", "metric: {name: 이름}"),
    removed("", "metadata.clusterName", "Kubernetes 1.25", ""),
];

/// What is known of an unknown field of this kind.
pub(super) fn field(kind: &str, path: &str) -> Option<&'static RemovedField> {
    let path = path.split(['[', ']']).step_by(2).collect::<String>().to_lowercase();
    FIELDS.iter().find(|removed| kind.contains(removed.kinds) && path.ends_with(&removed.path.to_lowercase()))
}
