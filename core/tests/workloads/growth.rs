//! The counted work of replacing one pod does not grow with the workload.

use sai_lang::effort::Budget;
use serde_json::{Value, json};

use crate::lab::{Lab, workload};

/// Each step is also charged for the size of the store, so a bystander makes up the pods to the same number.
const ALL_PODS: i64 = 100;

fn work_of_five_rounds(kind: &str, strategy: &Value, replicas: i64) -> u64 {
    let mut lab = Lab::new(json!({"requestsPerSecond": 10}));
    lab.run(&format!("kubectl create deployment bystander --image=other --replicas={}", ALL_PODS - replicas));
    let mut object = workload(kind, json!({"replicas": replicas, "strategy": strategy}));
    lab.apply(&object).settle();
    object["spec"]["template"]["spec"]["containers"][0]["image"] = "web:v2".into();
    lab.apply(&object).wait(1);
    let mut budget = Budget::new(u64::MAX);
    budget.pay_for(|| lab.wait(10).ready()).unwrap();
    assert_eq!(lab.tags().matches("v2").count(), 6);
    u64::MAX - budget.left()
}

#[test]
fn one_pod_at_a_time_costs_the_same_for_each_pod() {
    let one = json!({"maxSurge": 1, "maxUnavailable": 0});
    for (kind, strategy) in [("Deployment", json!({"rollingUpdate": one})), ("Rollout", json!({"canary": one}))] {
        let [small, large] = [20, 90].map(|replicas| work_of_five_rounds(kind, &strategy, replicas));
        // Going over the pods once in each round would cost 350 more.
        assert!(small > 0 && large <= small + 100, "{kind}: {small} and {large}");
    }
}
