//! Whatever a piece refers to and does not bring: arguments, templates, Services, a router's object.
//!
//! Nothing here changes the piece, whose text takes the place of its fields afterwards.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::homes::{ANALYSIS, ROLLOUT};
use sai_lang::json::Json;

const TEMPLATE_BODIES: [&str; 9] =
    ["container", "script", "dag", "steps", "suspend", "resource", "http", "containerSet", "data"];

fn example(text: &str) -> Value {
    super::parsed(text).unwrap_or_default()
}

pub(super) fn add(documents: &mut Vec<Value>, piece: &Value) {
    let Some(main) = documents.first_mut() else { return };
    if piece.has("template.metadata.labels") && !piece.has("selector") {
        main.set("spec.selector.matchLabels", piece.at("template.metadata.labels").clone());
    }
    let more = match main.kind() {
        "AnalysisTemplate" => vec![rollout_for(main)],
        "Rollout" => for_rollout(main, piece),
        "Workflow" => return complete_workflow(main),
        _ => Vec::new(),
    };
    documents.extend(more);
}

/// Every map in a tree that has this key.
fn holders<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    let inner = value.items("").iter().chain(value.entries("").map(|(_, inner)| inner));
    value.get(key).map(|_| value).into_iter().chain(inner.flat_map(|inner| holders(inner, key))).collect()
}

/// The names that follow `prefix` in a tree's tags, as `version` in `{{args.version}}`.
fn tagged(value: &Value, prefix: &str) -> BTreeSet<String> {
    let text = value.to_string();
    let name =
        |rest: &str| rest.chars().take_while(|letter| letter.is_alphanumeric() || "-_".contains(*letter)).collect();
    text.split(prefix).skip(1).map(name).collect()
}

fn names(list: &[Value]) -> BTreeSet<String> {
    list.iter().map(|item| item.text("name").to_owned()).collect()
}

/// Declares the template's arguments, and gives them from a Rollout that runs it.
fn rollout_for(template: &mut Value) -> Value {
    for name in &tagged(template, "args.") - &names(template.items("spec.args")) {
        template.push("spec.args", json!({"name": name}));
    }
    let mut analysis = json!({"templates": [{"templateName": template.name()}]});
    for argument in template.items("spec.args").iter().filter(|it| !it.has("value") && !it.has("valueFrom")) {
        let given = match argument.text("name") {
            name if name.contains("hash") => json!({"name": name, "valueFrom": {"podTemplateHashValue": "Latest"}}),
            name if name.contains("version") => json!({"name": name, "value": "v2"}),
            name => json!({"name": name, "value": "example"}),
        };
        analysis.push("args", given);
    }
    let mut rollout = example(ROLLOUT);
    // A step cannot wait for a metric that never ends.
    if template.items("spec.metrics").iter().any(|metric| metric.has("interval") && !metric.has("count")) {
        rollout.set("spec.strategy.canary.analysis", analysis);
        rollout.set("spec.strategy.canary.steps[1].pause.duration", "10m");
    } else {
        rollout.push("spec.strategy.canary.steps", json!({"analysis": analysis}));
    }
    rollout
}

fn for_rollout(rollout: &mut Value, piece: &Value) -> Vec<Value> {
    let mut needed = Vec::new();
    if rollout.has("spec.strategy.blueGreen") {
        rollout.unset("spec.strategy.canary");
        needed.push(("spec.strategy.blueGreen.activeService", "example-active"));
    } else if rollout.has("spec.strategy.canary.trafficRouting") {
        needed.push(("spec.strategy.canary.stableService", "example-stable"));
        needed.push(("spec.strategy.canary.canaryService", "example-canary"));
    }
    for (path, name) in needed {
        if !rollout.has(path) {
            rollout.set(path, name);
        }
    }
    let strategy = rollout.at("spec.strategy");
    let services =
        ["blueGreen.activeService", "blueGreen.previewService", "canary.stableService", "canary.canaryService"];
    let services = services.into_iter().filter_map(|path| strategy.at(path).as_str()).map(|name| {
        let spec = json!({"selector": rollout.at("spec.selector.matchLabels"), "ports": [{"port": 80}]});
        json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec})
    });
    let templates: BTreeSet<_> = holders(piece, "templateName").iter().map(|it| it.text("templateName")).collect();
    let templates = templates.into_iter().map(|name| {
        let mut template = example(ANALYSIS);
        template.set("metadata.name", name);
        template.set("spec.args", json!([{"name": "version", "value": "v2"}]));
        template
    });
    services.chain(router(strategy.at("canary"))).chain(templates).collect()
}

fn router(canary: &Value) -> Option<Value> {
    let (routing, stable) = (canary.at("trafficRouting"), canary.text("stableService"));
    if let Some(name) = routing.at("nginx.stableIngress").as_str() {
        let path = json!({"path": "/", "pathType": "Prefix", "backend": {"service": {"name": stable, "port": {"number": 80}}}});
        let spec = json!({"ingressClassName": "nginx", "rules": [{"http": {"paths": [path]}}]});
        return Some(
            json!({"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": name}, "spec": spec}),
        );
    }
    let named = routing.at("istio.virtualService");
    let name = named.at("name").as_str()?;
    let route = json!([
        {"destination": {"host": stable}, "weight": 100},
        {"destination": {"host": canary.text("canaryService")}, "weight": 0},
    ]);
    let spec = json!({"hosts": [stable], "http": [{"name": named.at("routes[0]").as_str().unwrap_or("primary"), "route": route}]});
    Some(
        json!({"apiVersion": "networking.istio.io/v1", "kind": "VirtualService", "metadata": {"name": name}, "spec": spec}),
    )
}

fn complete_workflow(workflow: &mut Value) {
    // Only a failure shows what a retry does.
    let retries = !holders(workflow, "retryStrategy").is_empty();
    let container =
        json!({"image": "alpine", "command": ["sh", "-c", if retries { "echo trying; exit 1" } else { "echo done" }]});
    let first = workflow.slot("spec.templates[0]");
    if !TEMPLATE_BODIES.iter().any(|body| first.has(body)) {
        first.set("container", container.clone());
    }
    for name in &tagged(first, "inputs.parameters.") - &names(first.items("inputs.parameters")) {
        first.push("inputs.parameters", json!({"name": name}));
    }
    let (entrypoint, inputs) = (first.text("name").to_owned(), names(first.items("inputs.parameters")));
    if !workflow.has("spec.entrypoint") {
        workflow.set("spec.entrypoint", entrypoint);
    }
    let parameters = &tagged(workflow, "workflow.parameters.") | &inputs;
    for name in &parameters - &names(workflow.items("spec.arguments.parameters")) {
        workflow.push("spec.arguments.parameters", json!({"name": name, "value": "example"}));
    }
    let calls = holders(workflow, "template").into_iter().map(|call| call.text("template"));
    let called = calls.chain(["spec.entrypoint", "spec.onExit"].map(|path| workflow.text(path)));
    let called: BTreeSet<_> = called.filter(|name| !name.is_empty()).map(str::to_owned).collect();
    for name in &called - &names(workflow.items("spec.templates")) {
        workflow.push("spec.templates", json!({"name": name, "container": container}));
    }
}
