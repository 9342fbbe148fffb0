//! The editor's badge: whether a text says what the cluster holds.

use sai_core::workbench::manifest::{Standing, standing};
use sai_core::yaml;

use crate::{applied, wait, web};

const STRATEGY: &str = "{canary: {maxSurge: 1, steps: [{setWeight: 20}, {pause: {}}]}}";

fn after_edit(strategy: &str, from: &str, to: &str) -> Standing {
    let text = web(4, strategy).replace("image: 'web:v1'", "image: 'web:v1', ports: [{containerPort: 80}]");
    assert!(text.contains(from));
    let mut timeline = applied("{}", &text);
    wait(&mut timeline, 10);
    standing(&yaml::parse(&text.replace(from, to)).unwrap(), &timeline.cluster().store)
}

#[test]
fn another_type_or_an_empty_value_is_a_difference() {
    assert_eq!(after_edit(STRATEGY, "replicas: 4", "replicas: '4'"), Standing::Differs(vec![10]));
    for (from, to) in [
        ("pause: {}", "pause: "),
        ("maxSurge: 1", "maxSurge: '1'"),
        ("maxSurge: 1", "maxSurge: 1, maxUnavailable: 0"),
        ("maxSurge: 1", "maxSurge: 1, trafficRouting: {}"),
        ("maxSurge: 1", "maxSurge: 1, maxSurg: ''"),
    ] {
        assert_eq!(after_edit(STRATEGY, from, to), Standing::Differs(vec![15]), "{to}");
    }
    let (automatic, manual) = ("web-active}}", "web-active, autoPromotionEnabled: false}}");
    for (from, to) in [(automatic, manual), (manual, automatic)] {
        assert_eq!(after_edit(&format!("{{blueGreen: {{activeService: {from}"), from, to), Standing::Differs(vec![15]));
    }
}

#[test]
fn a_default_written_out_is_no_difference() {
    assert_eq!(after_edit(STRATEGY, "containerPort: 80", "containerPort: 80, protocol: TCP"), Standing::Same);
    assert_eq!(after_edit(STRATEGY, "{name: web}", "{name: web, namespace: default}"), Standing::Same);
}
