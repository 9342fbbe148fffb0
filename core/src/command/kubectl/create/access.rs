//! `create` for namespaces, accounts, roles and the like.

use std::collections::BTreeMap;

use sai_kinds::served;
use sai_lang::json::Json;
use serde_json::{Value, json};

use super::super::targets;
use super::{create, misused, number_or_name, pairs, required};
use crate::cluster::Context;
use crate::command::{Args, CommandResult};

const RBAC: &str = "rbac.authorization.k8s.io";

pub(in super::super) fn namespace(ctx: &mut Context, args: &Args) -> CommandResult {
    create(ctx, args, "Namespace", json!({"spec": {}, "status": {}}))
}

pub(in super::super) fn service_account(ctx: &mut Context, args: &Args) -> CommandResult {
    create(ctx, args, "ServiceAccount", json!({}))
}

pub(in super::super) fn priority_class(ctx: &mut Context, args: &Args) -> CommandResult {
    let policy = args.value("--preemption-policy").unwrap_or("PreemptLowerPriority");
    let mut body = json!({"value": args.number("--value")?.unwrap_or(0), "preemptionPolicy": policy});
    body.set_or_unset("description", args.value("--description"));
    body.set_or_unset("globalDefault", args.is_set("--global-default"));
    create(ctx, args, "PriorityClass", body)
}

pub(in super::super) fn quota(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut spec = json!({});
    spec.set_or_unset("hard", pairs(args, args.listed("--hard"))?);
    create(ctx, args, "ResourceQuota", json!({"spec": spec, "status": {}}))
}

pub(in super::super) fn disruption_budget(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut spec = json!({"selector": {"matchLabels": pairs(args, required(args, "--selector")?.split(','))?}});
    match (args.value("--min-available"), args.value("--max-unavailable")) {
        (Some(count), None) => spec["minAvailable"] = number_or_name(count),
        (None, Some(count)) => spec["maxUnavailable"] = number_or_name(count),
        _ => return Err(misused(args, "one of min-available or max-unavailable must be specified")),
    }
    create(ctx, args, "PodDisruptionBudget", json!({"spec": spec}))
}

pub(in super::super) fn role(ctx: &mut Context, args: &Args, kind: &str) -> CommandResult {
    required(args, "--verb")?;
    required(args, "--resource")?;
    let mut groups: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for word in args.listed("--resource") {
        let (word, subresource) = word.split_at(word.find('/').unwrap_or(word.len()));
        let full = if word.starts_with('*') {
            word.to_owned()
        } else {
            served::plural_name(&targets::kind(ctx.store(), word)?)
        };
        let (plural, group) = full.split_once('.').unwrap_or((&full, ""));
        groups.entry(group.to_owned()).or_default().push(format!("{plural}{subresource}"));
    }
    let rules = groups.into_iter().map(|(group, resources)| {
        let mut rule =
            json!({"apiGroups": [group], "resources": resources, "verbs": args.listed("--verb").collect::<Value>()});
        rule.set_or_unset("resourceNames", args.values("--resource-name").collect::<Value>());
        rule
    });
    create(ctx, args, kind, json!({"rules": rules.collect::<Value>()}))
}

pub(in super::super) fn binding(ctx: &mut Context, args: &Args, kind: &str) -> CommandResult {
    let (role_kind, role) = match (args.optional("--role"), args.value("--clusterrole")) {
        (Some(role), None) => ("Role", role),
        (None, Some(role)) => ("ClusterRole", role),
        _ => return Err(misused(args, "exactly one of clusterrole or role must be specified")),
    };
    let mut body = json!({"roleRef": {"apiGroup": RBAC, "kind": role_kind, "name": role}});
    for (flag, subject_kind) in [("--user", "User"), ("--group", "Group")] {
        args.values(flag)
            .for_each(|name| body.push("subjects", json!({"apiGroup": RBAC, "kind": subject_kind, "name": name})));
    }
    for account in args.values("--serviceaccount") {
        let (namespace, name) =
            account.split_once(':').ok_or_else(|| misused(args, "serviceaccount must be <namespace>:<name>"))?;
        body.push("subjects", json!({"kind": "ServiceAccount", "name": name, "namespace": namespace}));
    }
    create(ctx, args, kind, body)
}
