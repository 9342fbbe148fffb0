//! The counted work of an update grows in step with its pods.

use sai_lang::effort::Budget;
use serde_json::{Value, json};

use crate::lab::{Lab, workload};

fn work_of_update(kind: &str, strategy: &Value, replicas: i64) -> u64 {
    let mut lab = Lab::new(json!({"requestsPerSecond": 10}));
    let mut object = workload(kind, json!({"replicas": replicas, "strategy": strategy}));
    lab.apply(&object).settle();
    object["spec"]["template"]["spec"]["containers"][0]["image"] = "web:v2".into();
    let mut budget = Budget::new(u64::MAX);
    let tags = budget.pay_for(|| lab.apply(&object).settle().tags()).unwrap();
    assert!(tags.split(' ').all(|tag| tag == "v2"));
    u64::MAX - budget.left()
}

#[test]
fn one_pod_at_a_time_costs_the_same_for_each_pod() {
    let one = json!({"maxSurge": 1, "maxUnavailable": 0});
    for (kind, strategy) in [("Deployment", json!({"rollingUpdate": one})), ("Rollout", json!({"canary": one}))] {
        let [small, large] = [10, 50].map(|replicas| work_of_update(kind, &strategy, replicas));
        assert!(small > 0 && large <= 6 * small, "{kind}: {small} and {large}");
    }
}
