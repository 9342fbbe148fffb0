//! A trigger fires when its conditions hold and never before, whatever arrives and whenever its pod is replaced.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

use crate::{sensor, started, version_filter, webhooks};

const EVENTS: [&str; 3] = ["a", "b", "c"];

/// Groups of names. Either one group must be whole, or each must have one of its names.
#[derive(Clone, Debug)]
struct Conditions {
    groups: Vec<Vec<&'static str>>,
    needs_every_group: bool,
}

impl Conditions {
    fn text(&self) -> String {
        let (within, between) = if self.needs_every_group { (" || ", " && ") } else { (" && ", " || ") };
        self.groups.iter().map(|group| format!("({})", group.join(within))).collect::<Vec<_>>().join(between)
    }

    fn hold(&self, arrived: &Map<String, Value>) -> bool {
        if self.needs_every_group {
            self.groups.iter().all(|group| group.iter().any(|name| arrived.contains_key(*name)))
        } else {
            self.groups.iter().any(|group| group.iter().all(|name| arrived.contains_key(*name)))
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_trigger_fires_before_its_conditions_hold(
        groups in vec(vec(select(EVENTS.to_vec()), 1..4), 1..4),
        needs_every_group in any::<bool>(),
        arrivals in vec((select(EVENTS.to_vec()), prop::bool::weighted(0.8), prop::bool::weighted(0.15)), 1..14),
    ) {
        let conditions = Conditions { groups, needs_every_group };
        let trigger = json!({"template": {"conditions": conditions.text()}});
        let mut lab = started(&webhooks(), &sensor(&EVENTS, version_filter(), trigger));
        let (mut arrived, mut expected) = (Map::new(), Vec::new());
        for (number, (event, passes, loses_pod)) in arrivals.into_iter().enumerate() {
            if loses_pod {
                lab.run("kubectl delete pod -l sensor-name=starter --wait=false");
            }
            let tag = format!("{}{number}", if passes { "v" } else { "x" });
            lab.post(event, &tag).wait(10);
            if passes && conditions.groups.concat().contains(&event) {
                arrived.insert(event.to_owned(), tag.into());
            }
            if conditions.hold(&arrived) {
                expected.push(Value::Object(std::mem::take(&mut arrived)));
                expected.sort_by_key(Value::to_string);
            }
            prop_assert_eq!(lab.made(), expected.clone());
        }
    }
}
