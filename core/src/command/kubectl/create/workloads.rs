//! `create deployment`, `create job`, `create cronjob`, `run` and `autoscale`.

use sai_kinds::ObjectRef;
use sai_lang::json::{Json, merge_patch};
use serde_json::{Value, json};

use super::super::report::Report;
use super::super::scale;
use super::super::targets::{self, BareType, Selection};
use super::{create, misused, name, pairs, required, send, trailing};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

fn container(args: &Args, name: &str, image: &str) -> Result<Value, CommandError> {
    let mut container = json!({"name": name, "image": image, "resources": {}});
    container.set_or_unset("command", trailing(args));
    if args.optional("--port").is_some() {
        container["ports"] = json!([{"containerPort": args.number("--port")?}]);
    }
    Ok(container)
}

pub(in super::super) fn deployment(ctx: &mut Context, args: &Args) -> CommandResult {
    required(args, "--image")?;
    let of_image = |image: &str| {
        let name = image.rsplit('/').next().and_then(|last| last.split([':', '@']).next()).unwrap_or_default();
        container(args, &name.replace(['_', '.'], "-"), image)
    };
    let containers = args.listed("--image").map(of_image).collect::<Result<Value, _>>()?;
    let labels = json!({"app": name(args)?});
    let spec = json!({
        "replicas": args.number("--replicas")?.unwrap_or(1), "selector": {"matchLabels": labels}, "strategy": {},
        "template": {"metadata": {"labels": labels}, "spec": {"containers": containers}},
    });
    create(ctx, args, "Deployment", json!({"metadata": {"labels": labels}, "spec": spec, "status": {}}))
}

fn job_spec(args: &Args, restart_policy: &str) -> Result<Value, CommandError> {
    let container = container(args, name(args)?, required(args, "--image")?)?;
    Ok(json!({"template": {"metadata": {}, "spec": {"containers": [container], "restartPolicy": restart_policy}}}))
}

pub(in super::super) fn job(ctx: &mut Context, args: &Args) -> CommandResult {
    let Some(source) = args.value("--from") else {
        return create(ctx, args, "Job", json!({"spec": job_spec(args, "Never")?, "status": {}}));
    };
    let (word, schedule_name) = source.split_once('/').ok_or_else(|| args.misused())?;
    if targets::kind(ctx.store(), word)? != "CronJob" {
        return Err(misused(args, "from must be an existing cronjob"));
    }
    let schedule = targets::find(ctx.store(), &ObjectRef::new("CronJob", args.namespace(), schedule_name))?;
    let mut body = schedule["spec"]["jobTemplate"].clone();
    body.set_annotation("cronjob.kubernetes.io/instantiate", "manual");
    let owner = json!({"apiVersion": "batch/v1", "kind": "CronJob", "name": schedule_name, "uid": schedule.uid(), "controller": true});
    body.push("metadata.ownerReferences", owner);
    create(ctx, args, "Job", body)
}

pub(in super::super) fn cron_job(ctx: &mut Context, args: &Args) -> CommandResult {
    let job = job_spec(args, args.value("--restart").unwrap_or("OnFailure"))?;
    let spec = json!({"schedule": required(args, "--schedule")?, "jobTemplate": {"metadata": {"name": name(args)?}, "spec": job}});
    create(ctx, args, "CronJob", json!({"spec": spec, "status": {}}))
}

pub(in super::super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let name = args.required(0)?;
    let mut container = container(args, name, required(args, "--image")?)?;
    container.unset("command");
    container.set_or_unset(if args.is_set("--command") { "command" } else { "args" }, &args.positional[1..]);
    container.set_or_unset("imagePullPolicy", args.value("--image-pull-policy"));
    for word in args.values("--env") {
        let (variable, value) = word.split_once('=').ok_or_else(|| misused(args, &format!("invalid env: {word}")))?;
        container.push("env", json!({"name": variable, "value": value}));
    }
    if ["--stdin", "--attach", "--rm"].iter().any(|flag| args.is_set(flag)) && args.value("--dry-run").is_none() {
        return Err(CommandError::korean(korean::NO_ATTACH.to_owned()));
    }
    let labels = args.value("--labels").map_or(Ok(json!({"run": name})), |labels| pairs(args, labels.split(',')))?;
    let spec = json!({"containers": [container], "dnsPolicy": "ClusterFirst", "restartPolicy": args.value("--restart").unwrap_or("Always")});
    let mut body = json!({"metadata": {"labels": labels}, "spec": spec, "status": {}});
    if let Some(text) = args.value("--overrides") {
        let patch = serde_json::from_str(text).ok().filter(Value::is_object);
        merge_patch(
            &mut body,
            &patch.ok_or_else(|| CommandError::new("error: Invalid JSON Patch", korean::BAD_PATCH.to_owned()))?,
        );
    }
    Ok(send(ctx, args, ("Pod", name), body, "created")?.into())
}

/// `50%` of the request, or a quantity, in which a bare number is of `unit`.
fn metric(resource: &str, text: &str, unit: &str) -> Value {
    let target = match text.strip_suffix('%').and_then(|percent| percent.parse::<i64>().ok()) {
        Some(percent) => json!({"type": "Utilization", "averageUtilization": percent}),
        None if text.parse::<u64>().is_ok() => json!({"type": "AverageValue", "averageValue": format!("{text}{unit}")}),
        None => json!({"type": "AverageValue", "averageValue": text}),
    };
    json!({"type": "Resource", "resource": {"name": resource, "target": target}})
}

pub(in super::super) fn autoscale(ctx: &mut Context, args: &Args) -> CommandResult {
    required(args, "--max")?;
    let (least, most) = (args.number("--min")?.filter(|least| *least > 0), args.number("--max")?.unwrap_or(0));
    if most < least.unwrap_or(1) {
        return Err(misused(
            args,
            &format!(
                "--max=MAXPODS must be larger or equal to --min=MINPODS, max: {most}, min: {}",
                least.unwrap_or(1)
            ),
        ));
    }
    let percent = args.number("--cpu-percent")?.filter(|percent| *percent > 0).map(|percent| format!("{percent}%"));
    if percent.is_some() && args.value("--cpu").is_some() {
        return Err(misused(args, "--cpu-percent and --cpu are mutually exclusive"));
    }
    let cpu = percent.as_deref().or(args.value("--cpu")).map(|text| metric("cpu", text, "m"));
    let metrics: Value =
        cpu.into_iter().chain(args.value("--memory").map(|text| metric("memory", text, "Mi"))).collect();
    let mut report = Report::default();
    for target in Selection::of(ctx, args, &args.positional, BareType::Mistake)?.targets(ctx.store()) {
        let scaled = targets::find(ctx.store(), &target)?;
        if !scale::is_scalable(scaled.kind()) {
            return Err(CommandError::new(
                format!("error: cannot autoscale a {}", scaled.kind()),
                korean::no_subresource(scaled.kind(), "scale"),
            ));
        }
        let reference = json!({"apiVersion": scaled["apiVersion"], "kind": scaled.kind(), "name": scaled.name()});
        let mut spec = json!({"scaleTargetRef": reference, "maxReplicas": most});
        spec.set_or_unset("minReplicas", least);
        spec.set_or_unset("metrics", metrics.clone());
        let name = args.value("--name").unwrap_or(scaled.name());
        report.take(send(ctx, args, ("HorizontalPodAutoscaler", name), json!({"spec": spec}), "autoscaled"));
    }
    report.finish()
}
