//! Long Workflows end within a run's bounds.

use serde_json::{Value, json};

use crate::lab::{Lab, spec};

fn succeeds(main: Value) {
    let mut lab = Lab::started(spec(json!([main]), json!({})));
    while lab.simulator.step().is_some() {}
    assert_eq!((lab.verdict().0, lab.simulator.exhausted_bound()), ("Succeeded", None));
}

#[test]
fn a_loop_of_a_thousand_runs_one_at_a_time() {
    let each = json!({"name": "each", "template": "ok", "withSequence": {"count": 1000}});
    succeeds(json!({"name": "main", "parallelism": 1, "steps": [[each]]}));
}

#[test]
fn a_chain_of_two_hundred_tasks_ends() {
    let task = |place: usize| {
        let before = Vec::from_iter(place.checked_sub(1).map(|before| format!("t{before}")));
        json!({"name": format!("t{place}"), "template": "ok", "dependencies": before})
    };
    succeeds(json!({"name": "main", "dag": {"tasks": (0..200).map(task).collect::<Value>()}}));
}
