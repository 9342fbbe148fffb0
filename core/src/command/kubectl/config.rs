//! `kubectl config`, and the commands that tell of the cluster itself. There is one cluster, and every context leads to it.

use sai_kinds::served;
use sai_lang::json::Json;
use serde_json::{Value, json};

use super::printer::Printer;
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, table};
use crate::korean::kubectl as korean;
use crate::limits;

const MEMORY: &str = "kubeconfig";
const CLUSTER: &str = "sai";
const SERVER: &str = "https://kubernetes.default.svc";
pub(super) const VERSION: &str = "v1.34.3";

/// The name of the current context, and the namespace of each.
fn load(ctx: &Context) -> Value {
    Some(ctx.recall(MEMORY).clone())
        .filter(Value::is_object)
        .unwrap_or(json!({"current": CLUSTER, "contexts": {CLUSTER: ""}}))
}

fn keep(ctx: &mut Context, config: Value) -> Result<(), CommandError> {
    if config.entries("contexts").count() > limits::MAX_CONTEXTS {
        return Err(CommandError::korean(korean::too_many_contexts()));
    }
    let namespace = config["contexts"][config.text("current")].as_str().filter(|name| !name.is_empty());
    ctx.cluster.context_namespace = namespace.map(str::to_owned);
    ctx.remember(MEMORY, config);
    Ok(())
}

/// The namespace of a context that the learner has made.
pub(in crate::command) fn namespace_of(cluster: &Cluster, context: &str) -> Option<String> {
    let namespace = cluster.memory.get(MEMORY)?["contexts"][context].as_str()?;
    Some(if namespace.is_empty() { "default" } else { namespace }.to_owned())
}

pub(super) fn set_context(ctx: &mut Context, args: &Args) -> CommandResult {
    if args.in_container() {
        return Err(CommandError::new("error: no current context is set", korean::NO_CONTEXT_IN_POD.to_owned()));
    }
    let mut config = load(ctx);
    let name = if args.is_set("--current") { config.text("current") } else { args.required(0)? }.to_owned();
    let known = &mut config["contexts"][&name];
    let printed = format!("Context \"{name}\" {}.\n", if known.is_null() { "created" } else { "modified" });
    *known = args.explicit_namespace.as_deref().or(known.as_str()).unwrap_or_default().into();
    let is_absent = |namespace: &&str| !namespace.is_empty() && ctx.store().find("Namespace", "", namespace).is_none();
    let help =
        args.explicit_namespace.as_deref().filter(is_absent).map(korean::namespace_to_create).unwrap_or_default();
    keep(ctx, config)?;
    Ok(Output::hinted(printed, help))
}

pub(super) fn use_context(ctx: &mut Context, args: &Args) -> CommandResult {
    let (mut config, name) = (load(ctx), args.required(0)?);
    if config["contexts"].get(name).is_none() || args.in_container() {
        return Ok(Output::hinted(String::new(), korean::ONE_CLUSTER.to_owned()));
    }
    config["current"] = name.into();
    keep(ctx, config)?;
    Ok(format!("Switched to context \"{name}\".\n").into())
}

pub(super) fn current_context(ctx: &mut Context, _: &Args) -> CommandResult {
    Ok(format!("{}\n", load(ctx).text("current")).into())
}

pub(super) fn get_contexts(ctx: &mut Context, args: &Args) -> CommandResult {
    let config = load(ctx);
    if args.value("--output") == Some("name") {
        return Ok(config.entries("contexts").map(|(name, _)| format!("{name}\n")).collect::<String>().into());
    }
    let rows = config.entries("contexts").map(|(name, namespace)| {
        let mark = if name == config.text("current") { "*" } else { "" };
        [mark, name, CLUSTER, CLUSTER, namespace.text("")].map(str::to_owned).to_vec()
    });
    Ok(table::with_header("CURRENT|NAME|CLUSTER|AUTHINFO|NAMESPACE", rows, 3).into())
}

pub(super) fn view(ctx: &mut Context, args: &Args) -> CommandResult {
    let config = load(ctx);
    let shown =
        config.entries("contexts").filter(|(name, _)| !args.is_set("--minify") || *name == config.text("current"));
    let contexts = shown.map(|(name, namespace)| {
        let mut context = json!({"cluster": CLUSTER, "user": CLUSTER});
        context.set_or_unset("namespace", namespace.clone());
        json!({"name": name, "context": context})
    });
    let whole = json!({
        "apiVersion": "v1", "kind": "Config", "current-context": config["current"], "contexts": contexts.collect::<Value>(),
        "clusters": [{"name": CLUSTER, "cluster": {"server": SERVER}}], "users": [{"name": CLUSTER, "user": {}}],
    });
    Ok(Printer::of(ctx, args)?.unwrap_or(Printer::Yaml).print(&whole, ctx.now())?.into())
}

pub(super) fn version(ctx: &mut Context, args: &Args) -> CommandResult {
    let sides =
        &[("Client", "clientVersion"), ("Server", "serverVersion")][..if args.is_set("--client") { 1 } else { 2 }];
    let Some(printer) = Printer::of(ctx, args)? else {
        return Ok(sides.iter().map(|(side, _)| format!("{side} Version: {VERSION}\n")).collect::<String>().into());
    };
    let whole =
        sides.iter().map(|(_, key)| (*key, json!({"major": "1", "minor": "34", "gitVersion": VERSION}))).collect();
    Ok(printer.print(&whole, ctx.now())?.into())
}

pub(super) fn cluster_info(_: &mut Context, _: &Args) -> CommandResult {
    Ok(Output::hinted(format!("Kubernetes control plane is running at {SERVER}\n"), korean::ONE_CLUSTER.to_owned()))
}

pub(super) fn can_i(_: &mut Context, args: &Args) -> CommandResult {
    match args.value("--as") {
        Some(_) => Err(CommandError::korean(korean::NO_PERMISSIONS.to_owned())),
        None => Ok(Output::hinted("yes\n".to_owned(), korean::NO_PERMISSIONS.to_owned())),
    }
}

pub(super) fn api_resources(_: &mut Context, args: &Args) -> CommandResult {
    let mut kinds: Vec<_> = served::all().collect();
    kinds.retain(|kind| {
        args.value("--api-group").is_none_or(|group| group == kind.group)
            && args.value("--namespaced").is_none_or(|wanted| wanted == kind.is_namespaced().to_string())
    });
    kinds.sort_by_key(|kind| (kind.group, &kind.plural));
    if args.value("--output") == Some("name") {
        return Ok(kinds.iter().map(|kind| served::plural_name(kind.name) + "\n").collect::<String>().into());
    }
    let mut rows = vec![table::header("NAME|SHORTNAMES|APIVERSION|NAMESPACED|KIND")];
    rows.extend(kinds.iter().map(|kind| {
        vec![
            kind.plural.to_string(),
            kind.short_names.join(","),
            kind.api_version(),
            kind.is_namespaced().to_string(),
            kind.name.to_owned(),
        ]
    }));
    Ok(table::render(&rows[usize::from(args.is_set("--no-headers"))..], 3).into())
}

pub(super) fn api_versions(_: &mut Context, _: &Args) -> CommandResult {
    let versions =
        served::all().flat_map(|kind| kind.versions.iter().map(|version| format!("{}/{version}\n", kind.group)));
    let sorted: std::collections::BTreeSet<_> = versions.map(|line| line.trim_start_matches('/').to_owned()).collect();
    Ok(sorted.into_iter().collect::<String>().into())
}
