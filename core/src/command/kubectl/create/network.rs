//! `create service`, `create ingress` and `expose`.

use sai_lang::json::Json;
use serde_json::{Value, json};

use super::super::report::Report;
use super::super::targets::{self, BareType, Selection};
use super::{create, misused, name, number_or_name, pairs, required, send};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

pub(in super::super) fn service(ctx: &mut Context, args: &Args, service_type: &str) -> CommandResult {
    let labels = json!({"app": name(args)?});
    let mut spec = json!({"type": service_type, "selector": labels});
    spec.set_or_unset("clusterIP", args.value("--clusterip"));
    for word in args.listed("--tcp") {
        let (port, target) = word.split_once(':').unwrap_or((word, word));
        let mut port = json!({"name": word.replace(':', "-"), "port": number_or_name(port), "protocol": "TCP", "targetPort": number_or_name(target)});
        port.set_or_unset("nodePort", args.number("--node-port")?);
        spec.push("ports", port);
    }
    create(ctx, args, "Service", json!({"metadata": {"labels": labels}, "spec": spec, "status": {"loadBalancer": {}}}))
}

/// A rule is `HOST/PATH=SERVICE:PORT[,tls[=SECRET]]`, and a closing `*` makes its path a prefix.
pub(in super::super) fn ingress(ctx: &mut Context, args: &Args) -> CommandResult {
    required(args, "--rule")?;
    let (mut spec, mut rules) = (json!({}), Vec::<Value>::new());
    spec.set_or_unset("ingressClassName", args.value("--class"));
    for rule in args.values("--rule") {
        let invalid = || {
            misused(
                args,
                &format!("rule {rule} is invalid and should be in format host/path=svcname:svcport[,tls[=secret]]"),
            )
        };
        let (route, tls) = rule.split_once(",tls").map_or((rule, None), |(route, tls)| (route, Some(tls)));
        let (address, backend) = route.split_once('=').ok_or_else(invalid)?;
        let (host, path) = address.split_at(address.find('/').ok_or_else(invalid)?);
        let (service, port) = backend.split_once(':').ok_or_else(invalid)?;
        let port = number_or_name(port);
        let path = json!({
            "path": path.trim_end_matches('*'), "pathType": if path.ends_with('*') { "Prefix" } else { "Exact" },
            "backend": {"service": {"name": service, "port": {if port.is_number() { "number" } else { "name" }: port}}},
        });
        match rules.iter_mut().find(|known| known.text("host") == host) {
            Some(known) => known.push("http.paths", path),
            None if host.is_empty() => rules.push(json!({"http": {"paths": [path]}})),
            None => rules.push(json!({"host": host, "http": {"paths": [path]}})),
        }
        if let Some(tls) = tls {
            let mut entry = json!({"hosts": [host]});
            entry.set_or_unset("secretName", tls.trim_start_matches('='));
            spec.push("tls", entry);
        }
    }
    spec["rules"] = rules.into();
    let mut body = json!({"spec": spec, "status": {"loadBalancer": {}}});
    body.set_or_unset("metadata.annotations", pairs(args, args.values("--annotation"))?);
    create(ctx, args, "Ingress", body)
}

pub(in super::super) fn expose(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut report = Report::default();
    for target in Selection::of(ctx, args, &args.positional, BareType::Mistake)?.targets(ctx.store()) {
        let object = targets::find(ctx.store(), &target)?;
        let name = args.value("--name").unwrap_or(object.name());
        let body = service_for(args, &object);
        report.take(body.and_then(|body| send(ctx, args, ("Service", name), body, "exposed")));
    }
    report.finish()
}

fn service_for(args: &Args, object: &Value) -> Result<Value, CommandError> {
    let (labels, spec) = (&object["metadata"]["labels"], &object["spec"]);
    let ports_of = |pod_spec: &Value| {
        let ports = pod_spec.items("containers").iter().flat_map(|container| container.items("ports"));
        ports.map(|port| (port["containerPort"].clone(), port["protocol"].clone())).collect()
    };
    let (selector, mut ports): (_, Vec<_>) = match object.kind() {
        "Pod" => (labels, ports_of(spec)),
        "Deployment" | "ReplicaSet" => (&spec["selector"]["matchLabels"], ports_of(&spec["template"]["spec"])),
        "Service" => (
            &spec["selector"],
            spec.items("ports").iter().map(|port| (port["port"].clone(), port["protocol"].clone())).collect(),
        ),
        kind => {
            return Err(CommandError::new(format!("error: cannot expose a {kind}"), korean::NOT_EXPOSABLE.to_owned()));
        }
    };
    if let Some(port) = args.number("--port")? {
        ports = vec![(port.into(), Value::Null)];
    }
    if ports.is_empty() && args.value("--cluster-ip") != Some("None") {
        return Err(CommandError::new(
            "error: couldn't find port via --port flag or introspection",
            korean::NO_PORT.to_owned(),
        ));
    }
    let given =
        |flag, otherwise: &Value| args.value(flag).map_or(Ok(otherwise.clone()), |text| pairs(args, text.split(',')));
    let mut body = json!({"spec": {"selector": given("--selector", selector)?}, "status": {"loadBalancer": {}}});
    body.set_or_unset("metadata.labels", given("--labels", labels)?);
    for (number, (port, protocol)) in (1..).zip(&ports) {
        let protocol = args.value("--protocol").or(protocol.as_str()).unwrap_or("TCP");
        let mut entry = json!({"port": port, "protocol": protocol, "targetPort": args.value("--target-port").map_or(port.clone(), number_or_name)});
        entry.set_or_unset("name", (ports.len() > 1).then(|| format!("port-{number}")));
        body["spec"].push("ports", entry);
    }
    body["spec"].set_or_unset("type", args.value("--type"));
    body["spec"].set_or_unset("clusterIP", args.value("--cluster-ip"));
    Ok(body)
}
