//! A run that stops at a bound names that bound.

use sai_core::json::Json;
use sai_core::limits;
use sai_core::time::Time;

use crate::Run;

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
fn more_pods_than_are_simulated_time_nothing_out() {
    let mut run = Run::shop();
    run.edit("deploy/web.yaml", "replicas: 3", &format!("replicas: {}", limits::MAX_PODS_PER_SET + 1));
    run.steps("[run: kubectl apply -f deploy/check.yaml -f deploy/web.yaml, wait: 1h]");
    assert_eq!((run.only("Rollout").text("status.phase"), run.0.cluster().questions().len()), ("Progressing", 1));
}
