//! The editor's badge: whether a text says what the cluster holds.

use sai_core::action::Action;
use sai_core::timeline::Timeline;
use sai_core::workbench::manifest::{Standing, standing};
use sai_lang::yaml;

use crate::{applied, run, wait, web};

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

#[test]
fn a_field_dropped_from_a_generated_workflow_is_a_difference() {
    let text = "apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {generateName: build-}
spec:
  entrypoint: main
  activeDeadlineSeconds: 60
  templates: [{name: main, container: {image: alpine, command: [echo]}}]
";
    for command in ["kubectl create -f build.yaml", "argo submit build.yaml"] {
        let mut timeline = Timeline::default();
        timeline.act(Action::Write { file: "build.yaml".into(), text: text.into() });
        run(&mut timeline, command);
        wait(&mut timeline, 30);
        let of = |text: &str| standing(&yaml::parse(text).unwrap(), &timeline.cluster().store);
        assert_eq!(of(text), Standing::Same, "{command}");
        assert_eq!(of(&text.replace("  activeDeadlineSeconds: 60\n", "")), Standing::Differs(vec![4]), "{command}");
    }
}
