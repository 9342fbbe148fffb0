//! Mutexes and semaphores.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sai_core::action::Action;
use sai_core::view::workflow::locks;
use sai_kinds::views::{Pod, Workflow};
use sai_kinds::workflow::WorkflowPhase;
use serde_json::{Value, json};

use crate::lab::{Lab, manifest, sh, spec};

fn limits(count: usize) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "limits"}, "data": {"jobs": count.to_string()}})
}

fn semaphore() -> Value {
    json!({"semaphores": [{"configMapKeyRef": {"name": "limits", "key": "jobs"}}]})
}

fn mutex() -> Value {
    json!({"mutexes": [{"name": "deploy"}]})
}

#[test]
fn the_queue_goes_by_priority_and_then_by_age() {
    let mut lab = Lab::default();
    for (name, priority) in [("first", 0), ("second", 0), ("third", 0), ("urgent", 5)] {
        let fields = json!({"entrypoint": "slow", "synchronization": mutex(), "priority": priority});
        lab.apply(&manifest("Workflow", name, spec(json!([]), fields)));
        lab.wait(1);
    }
    let picture = locks(lab.simulator.cluster()).shown.remove(0);
    let names = picture.holders.shown.iter().chain(&picture.queue.shown).map(|party| party.name.as_str());
    assert_eq!(Vec::from_iter(names), ["first", "urgent", "second", "third"]);
    lab.settle();
    let mut all = lab.all("Workflow");
    all.sort_by_key(|workflow| Workflow::of(workflow).status().finished_at());
    assert_eq!(Vec::from_iter(all.iter().map(|it| Workflow::of(it).name())), ["first", "urgent", "second", "third"]);
    assert!(locks(lab.simulator.cluster()).shown.is_empty());
}

#[test]
fn a_raised_limit_lets_in_those_who_wait() {
    let mut lab = Lab::default();
    lab.apply(&limits(1));
    let fan = json!({"name": "main", "steps": [[{"name": "job", "template": "job", "withItems": [1, 2, 3]}]]});
    let job = sh("job", "sleep 100", json!({"synchronization": semaphore()}));
    lab.apply(&manifest("Workflow", "build", spec(json!([fan, job]), json!({}))));
    lab.wait(20);
    assert_eq!(lab.all("Pod").len(), 1);
    lab.apply(&limits(3));
    lab.wait(20);
    assert_eq!(lab.all("Pod").len(), 3);
}

#[derive(Clone, Debug)]
struct Contender {
    /// Whether the Workflow takes the lock, and else each of its steps.
    is_whole: bool,
    also_takes_mutex: bool,
    script: &'static str,
    retries: usize,
    priority: i64,
    /// The seconds until the next one is submitted, and what is then done to this one.
    gap: i64,
    command: &'static str,
}

fn any_contender() -> impl Strategy<Value = Contender> {
    let script = select(vec!["sleep 1", "sleep 9", "sleep 4; exit 1"]);
    let command = select(vec!["", "", "", "argo stop", "argo terminate", "argo delete", "argo retry"]);
    (any::<bool>(), any::<bool>(), script, 0..2_usize, 0..3_i64, 0..15_i64, command).prop_map(
        |(is_whole, also_takes_mutex, script, retries, priority, gap, command)| Contender {
            is_whole,
            also_takes_mutex,
            script,
            retries,
            priority,
            gap,
            command,
        },
    )
}

impl Contender {
    fn workflow(&self, name: &str) -> Value {
        let mut wanted = semaphore();
        if self.also_takes_mutex {
            sai_lang::json::merge_patch(&mut wanted, &mutex());
        }
        let (outer, inner, items) = if self.is_whole { (wanted, Value::Null, 1) } else { (Value::Null, wanted, 2) };
        let step = json!({"name": "job", "template": "job", "withSequence": {"count": items}});
        let job = sh("job", self.script, json!({"synchronization": inner, "retryStrategy": {"limit": self.retries}}));
        let labels = json!({"labels": {"mutex": self.also_takes_mutex.to_string()}});
        let fields = json!({"synchronization": outer, "priority": self.priority, "podMetadata": labels});
        manifest("Workflow", name, spec(json!([{"name": "main", "steps": [[step]]}, job]), fields))
    }
}

/// The pods are counted too, so that a lock which is kept in the books and not obeyed fails this.
fn check_holders(lab: &Lab, limit: usize) {
    let cluster = lab.simulator.cluster();
    assert!(cluster.locks.values().all(|lock| lock.holders.len() <= lock.limit));
    let pods = lab.all("Pod");
    let is_wanted = |pod: &&Pod| {
        let owner = sai_kinds::ObjectRef::controller_of(pod.json())
            .and_then(|owner| cluster.store.get(&owner))
            .map(|owner| Workflow::of(owner));
        owner.is_some_and(|owner| owner.spec().shutdown().is_none() && !owner.is_terminating())
    };
    let at_work = |pod: &&Pod| !sai_kinds::pod::is_finished(pod.json()) && !pod.is_terminating();
    let working: Vec<_> = pods.iter().map(|pod| Pod::of(pod)).filter(at_work).filter(is_wanted).collect();
    assert!(working.len() <= limit, "{} pods under a limit of {limit}", working.len());
    assert!(working.iter().filter(|pod| pod.label("mutex") == Some("true")).count() <= 1);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_lock_never_has_more_holders_than_it_allows(
        limit in 1..4_usize,
        contenders in prop::collection::vec(any_contender(), 2..6),
    ) {
        let mut lab = Lab::default();
        lab.apply(&limits(limit));
        for (index, contender) in contenders.iter().enumerate() {
            lab.apply(&contender.workflow(&format!("w{index}")));
            let until = lab.simulator.now() + contender.gap;
            while lab.simulator.step_until(until).is_some() {
                check_holders(&lab, limit);
            }
            if !contender.command.is_empty() {
                lab.act(Action::run(&format!("{} w{}", contender.command, index / 2)));
            }
        }
        while lab.simulator.step().is_some() {
            check_holders(&lab, limit);
        }
        // Nobody is left waiting, and nothing is left held.
        let is_over = |it: &Workflow| !matches!(it.status().phase(), Some(WorkflowPhase::Pending | WorkflowPhase::Running));
        prop_assert!(lab.all("Workflow").iter().all(|it| is_over(Workflow::of(it))));
        prop_assert!(locks(lab.simulator.cluster()).shown.is_empty());
    }
}
