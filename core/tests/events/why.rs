//! One "왜?" across the projects.

use sai_core::controllers::{events, workflow};
use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_kinds::ObjectRef;
use serde_json::json;

use crate::{curl, event_bus, manifest, sensor, version_filter, webhooks};

#[test]
fn a_pod_leads_back_to_the_request_that_started_it() {
    let template = json!({"name": "main", "container": {"image": "unset", "command": ["sleep", "60"]}});
    let build = manifest("Workflow", "build", json!({"entrypoint": "main", "templates": [template]}));
    let image =
        json!({"src": {"dependencyName": "a", "dataKey": "body.tag"}, "dest": "spec.templates.0.container.image"});
    let submit = json!({"operation": "submit", "source": {"resource": build}, "parameters": [image]});
    let starter = sensor(&["a"], version_filter(), json!({"template": {"k8s": null, "argoWorkflow": submit}}));
    let files = json!({"all.yaml": format!("{}\n---\n{}\n---\n{starter}\n", event_bus(), webhooks())});
    let request = curl("a", "v2");
    let steps = json!([
        {"run": "kubectl apply -f all.yaml"}, {"wait": "30s"},
        {"run": curl("a", "refused")}, {"wait": "2s"}, {"run": request}, {"wait": "10s"}, {"run": curl("b", "v3")},
    ]);
    let scenario = Scenario::parse(&json!({"scenario": 1, "files": files, "steps": steps}).to_string()).unwrap();
    let (timeline, report) = Timeline::from_scenario(&scenario);
    assert!(report.unmet.is_empty(), "{:?}", report.unmet);

    let pod = ObjectRef::new("Pod", "default", "build");
    let why = timeline.inquire(&pod, "spec.containers[1].image").unwrap().finish().unwrap();
    let named: Vec<_> = why.actions.iter().map(|(index, _)| timeline.steps()[*index].command()).collect();
    assert_eq!(named, [Some(request.as_str())]);
    let mut route: Vec<_> = why.route.iter().filter_map(|index| timeline.steps()[*index].controller()).collect();
    route.dedup();
    assert!(route == [workflow::CONTROLLER, events::sensor::CONTROLLER, events::source::CONTROLLER], "{why:?}");
}
