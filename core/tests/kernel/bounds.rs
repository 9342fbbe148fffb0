//! A run that stops at a bound names that bound.

use sai_core::limits;
use sai_core::step::NoticeKind;
use sai_lang::json::Json;
use sai_lang::time::Time;

use crate::Run;
use crate::gitops::{DEPLOY, SHIP};

#[test]
fn settling_stops_at_a_day_and_says_what_is_still_to_come() {
    let mut run = Run::shop();
    run.edit("deploy/web.yaml", "- setWeight: 20", "- pause: {duration: 47h}");
    run.steps("[run: kubectl apply -f deploy/check.yaml -f deploy/web.yaml, wait: 10s]");
    let report = run.try_steps("[run: 'kubectl argo rollouts set image web app=web:v3', settle: true]");
    assert_eq!(run.0.cluster().now, Time(10 + limits::MAX_SETTLE_SECONDS));
    let told = &report.unmet[0].explanation;
    assert!(told.contains("24시간") && told.contains("Rollout/web 오브젝트에 23시간"), "{told}");
    assert_eq!(run.steps("[settle: true]").only("Rollout").text("status.phase"), "Healthy");
}

#[test]
fn a_manifest_in_git_that_is_past_a_bound_fails_no_sync() {
    let nested = format!("replicas: {}{}", "[".repeat(limits::YAML_DEPTH), "]".repeat(limits::YAML_DEPTH));
    for too_much in [format!("replicas: {}", limits::MAX_PODS_PER_SET + 1), nested] {
        let mut run = Run::shop();
        let app =
            run.edit("deploy/web.yaml", "replicas: 3", &too_much).steps(DEPLOY).steps("[wait: 1h]").only("Application");
        assert!(!app.has("status.conditions") && app.text("status.operationState.phase") != "Failed", "{app}");
        assert_eq!(run.0.cluster().questions()[0].kind, NoticeKind::Limit);
        run.edit("deploy/web.yaml", &too_much, "replicas: 3").steps(SHIP).steps("[settle: true]");
        assert_eq!(run.only("Application").text("status.health.status"), "Healthy");
    }
}
