//! What admission does with the rest of the cluster in view, and to a controller's writes.

use sai_kinds::policy::network::{self, Direction};
use sai_kinds::policy::budget;
use sai_kinds::views::{Deployment, HorizontalPodAutoscaler, Pod, ResourceQuota, Rollout};

use super::{Desk, ROLLOUT, SERVICE, WORKFLOW};

fn manifest(api_version: &str, kind: &str, spec: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: web}}\nspec: {spec}\n")
}

fn quota(hard: &str) -> String {
    manifest("v1", "ResourceQuota", &format!("{{hard: {hard}}}"))
}

fn desk_with(manifests: &[&str]) -> Desk {
    let mut desk = Desk::new();
    for text in manifests {
        let outcome = desk.apply(text);
        assert!(!outcome.fails, "{outcome:?}");
    }
    desk.settle();
    desk
}

#[test]
fn a_quota_keeps_a_controllers_pods_back_until_it_is_raised() {
    let mut desk = desk_with(&[&quota("{pods: 1}"), ROLLOUT]);
    assert_eq!(desk.count("Pod"), 1);
    assert_eq!(ResourceQuota::of(desk.first("ResourceQuota")).status().used().get("pods").unwrap().to_string(), "1");
    assert!(desk.run("kubectl get events").printed.contains("exceeded quota: web, requested: pods=1, used: pods=1"));
    desk.apply(&quota("{pods: 5}"));
    desk.settle();
    assert_eq!(desk.count("Pod"), 2);
    assert!(desk.run("kubectl get quota").printed.contains("pods: 2/5"));
}

#[test]
fn a_limit_range_gives_the_requests_that_a_quota_demands() {
    let total = quota("{requests.cpu: 1}");
    assert_eq!(desk_with(&[&total, ROLLOUT]).count("Pod"), 0);
    let range = manifest("v1", "LimitRange", "{limits: [{type: Container, default: {cpu: 0.5}}]}");
    assert_eq!(desk_with(&[&total, &range, ROLLOUT]).count("Pod"), 2);
}

#[test]
fn a_budget_refuses_the_eviction_that_would_break_it() {
    for (demand, is_refused) in
        [("minAvailable: 1", false), ("minAvailable: 51%", true), ("maxUnavailable: 0", true), ("maxUnavailable: 10%", false)]
    {
        let spec = format!("{{{demand}, selector: {{matchLabels: {{app: web}}}}}}");
        let desk = desk_with(&[&manifest("policy/v1", "PodDisruptionBudget", &spec), ROLLOUT]);
        assert_eq!(budget::blocking(Pod::of(desk.first("Pod")), &desk.0.cluster().store).is_some(), is_refused, "{demand}");
    }
}

#[test]
fn a_network_policy_restricts_only_the_pods_that_it_isolates() {
    for (spec, restricts) in [
        ("{podSelector: {}}", true),
        ("{podSelector: {}, ingress: [{}]}", false),
        ("{podSelector: {matchLabels: {app: db}}}", false),
        ("{podSelector: {}, policyTypes: [Egress]}", false),
    ] {
        let desk = desk_with(&[&manifest("networking.k8s.io/v1", "NetworkPolicy", spec)]);
        let policy = network::restricting("default", &[("app", "web")].into(), Direction::Ingress, &desk.0.cluster().store);
        assert_eq!(policy.is_some(), restricts, "{spec}");
    }
}

#[test]
fn a_pod_that_the_api_server_refuses_is_an_error_of_its_workflow() {
    let mut desk = Desk::new();
    let text = WORKFLOW.replace("    retryStrategy:\n      retryPolicy: Always\n", "");
    desk.write("w.yaml", &format!("{text}      ports: [{{containerPort: 70000}}]\n"));
    desk.run("kubectl create -f w.yaml");
    desk.settle();
    assert_eq!(desk.count("Pod"), 0);
    let listed = desk.run("kubectl get workflows").printed;
    assert!(listed.contains("Error") && listed.contains("must be between 1 and 65535"), "{listed}");
}

#[test]
fn another_groups_kind_of_the_same_name_is_left_alone() {
    let knative = manifest("serving.knative.dev/v1", "Service", "{template: {}}");
    let kruise = manifest("rollouts.kruise.io/v1beta1", "Rollout", "{replicas: 3}");
    let mut desk = desk_with(&[SERVICE, &knative, &kruise]);
    assert_eq!((desk.count("Service"), desk.count(Rollout::KIND), desk.count("Pod")), (1, 0, 0));
    let deleted = desk.run("kubectl delete services.serving.knative.dev web");
    assert!(deleted.printed.starts_with("service.serving.knative.dev \"web\" deleted"), "{deleted:?}");
    assert_eq!(desk.count("Service"), 1);
    assert!(desk.apply(&ROLLOUT.replace("argoproj.io", "argoproj.com")).fails);
}

#[test]
fn what_a_release_removed_is_named_with_its_successor() {
    let cron = manifest("argoproj.io/v1alpha1", "CronWorkflow", "{schedule: '0 * * * *', workflowSpec: {}}");
    let old_backend = manifest("networking.k8s.io/v1", "Ingress", "{defaultBackend: {serviceName: web}}");
    let lock = WORKFLOW.replace("spec:\n", "spec:\n  synchronization: {mutex: {name: a}}\n");
    for (text, said) in [
        (cron, ["v4.0에서 없어졌습니다", "schedules"]),
        (lock, ["v4.0에서 없어졌습니다", "mutexes"]),
        (old_backend, ["없어졌습니다", "service: {name"]),
        (manifest("batch/v1beta1", "CronJob", "{}"), ["1.25에서 없어졌습니다", "`batch/v1`"]),
        (manifest("policy/v1beta1", "PodSecurityPolicy", "{}"), ["1.25에서 없어졌습니다", "빼거나"]),
    ] {
        let problems = crate::lint::check(&text, &Desk::new().0.cluster().store);
        let is_named = |problem: &sai_lang::yaml::Problem| said.iter().all(|words| problem.explanation.contains(words));
        assert!(problems.iter().any(|problem| problem.is_error() && is_named(problem)), "{problems:#?}");
    }
}

#[test]
fn an_autoscaler_of_version_1_can_be_applied_again_and_changed() {
    let scaler = |percent| {
        let target = format!("{{apiVersion: apps/v1, kind: {}, name: web}}", Deployment::KIND);
        let spec = format!("{{scaleTargetRef: {target}, maxReplicas: 3, targetCPUUtilizationPercentage: {percent}}}");
        manifest("autoscaling/v1", HorizontalPodAutoscaler::KIND, &spec)
    };
    let mut desk = desk_with(&[&scaler(50)]);
    assert!(desk.apply(&scaler(50)).printed.contains("unchanged"));
    assert!(desk.apply(&scaler(70)).printed.contains("configured"));
    let stored = HorizontalPodAutoscaler::of(desk.first(HorizontalPodAutoscaler::KIND));
    assert_eq!(stored.api_version(), "autoscaling/v2");
    assert_eq!(stored.spec().metrics()[0].resource().target().average_utilization(), Some(70));
}
