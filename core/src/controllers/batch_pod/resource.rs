//! `resource` templates: the executor runs kubectl, waits for its conditions, and reads its outputs from the object.
//!
//! Upstream: `execResource` in `cmd/argoexec/commands/resource.go`; `workflow/executor/resource.go`.

use sai_kinds::ObjectRef;
use sai_kinds::views::{Object, Outputs, Parameter, Pod, Template};
use sai_kinds::workflow::{MAIN, ResourceAction};
use sai_lang::json::plain;
use sai_lang::yaml;
use sai_shell::jq::{self, Failure};
use sai_shell::{Data, Files, Presence};
use serde_json::Value;

use super::conditions::{self, Requirement};
use super::executor::Stop;
use super::outputs;
use crate::cluster::Context;
use crate::cluster::process::Caller;
use crate::reason::workflow::ExecutorReason;

const MANIFEST_PATH: &str = "/tmp/manifest.yaml";
const POLL_SECONDS: i64 = 5;
/// So many bytes of the watched object count towards a run's work as one pod does.
const BYTES_AS_ONE_POD: usize = 8 * 1024;

fn misdeclared(ctx: &mut Context, message: impl Into<String>) -> Stop {
    let message = message.into();
    Stop::failing(ctx, ExecutorReason::ResourceMisdeclared { message: message.clone() }, message)
}

/// What the executor refuses before it runs anything.
pub(super) fn check(ctx: &mut Context, template: &Template) -> Result<(), Stop> {
    let resource = template.resource();
    let has_condition = !resource.success_condition().is_empty() || !resource.failure_condition().is_empty();
    let reads_object = has_condition || !template.outputs().parameters().is_empty();
    if resource.action() == Some(ResourceAction::Delete) && reads_object {
        Err(misdeclared(ctx, "successCondition, failureCondition and outputs are not supported for delete action"))
    } else if resource.manifest().is_empty() && !resource.has_manifest_from() && resource.flags().is_empty() {
        Err(misdeclared(ctx, "Must provide at least one of flags or manifest."))
    } else {
        Ok(())
    }
}

pub(super) fn stage(template: &Template, files: &mut Files) {
    if !template.resource().has_manifest_from() {
        files.put(MANIFEST_PATH, Data::known(template.resource().manifest()));
    }
}

pub(super) fn command(template: &Template, files: &Files) -> Vec<Data> {
    let resource = template.resource();
    let source = resource.manifest_from().artifact().name();
    let input = template.inputs().artifacts().iter().find(|input| input.name() == source);
    let path = input.map_or(MANIFEST_PATH, |input| input.path());
    let manifest = match files.declared(path) {
        Presence::File(file) if file.doubt.is_none() => Some(file.text.as_str()),
        _ => None,
    };
    let (mut words, mut output, mut names_file) =
        (vec!["kubectl", resource.action_text()], "json", manifest != Some(""));
    match resource.action() {
        Some(ResourceAction::Delete) => {
            words.push("--ignore-not-found");
            output = "name";
        }
        Some(ResourceAction::Patch) => {
            let strategy = Some(resource.merge_strategy()).filter(|it| !it.is_empty()).unwrap_or("strategic");
            words.extend(["--type", strategy, "--patch-file", path]);
            // A patch that names no object leaves that to the flags.
            let documents = manifest.map(|text| yaml::parse(text).unwrap_or_default());
            let has_kind = documents.is_none_or(|it| it.first().is_some_and(|it| Object::of(&it.value).has_kind()));
            names_file &= strategy != "json" && (has_kind || resource.flags().is_empty());
        }
        _ => {}
    }
    words.extend(resource.flags());
    words.extend(["-f", path].into_iter().filter(|_| names_file));
    words.into_iter().chain(["-o", output]).map(Data::known).collect()
}

/// Goes on from kubectl's end. All that it needs at each look is in what kubectl printed.
pub(super) fn follow(ctx: &mut Context, pod: &mut Pod, template: &Template, code: i64) -> Result<(), Stop> {
    let action = template.resource().action_text().to_owned();
    let run = ctx.cluster.run_of(pod.json(), MAIN).ok_or(Stop::NotYet)?;
    if code != 0 {
        let message = format!("no more retries {}", run.log.trim());
        return Err(Stop::failing(ctx, ExecutorReason::ActionFailed { action }, message));
    }
    // Where the world says how the command ends, there is no object to look at.
    let (is_stated, printed) = (run.last_program.is_some(), run.stdout.text.clone());
    let has_object = !is_stated && !printed.is_empty() && template.resource().action() != Some(ResourceAction::Delete);
    let object = has_object.then(|| await_object(ctx, pod, template, &printed)).transpose()?;
    if template.resource().success_condition().is_empty() {
        ctx.explain(ExecutorReason::ActionDone { action });
    }
    let mut reported = Outputs::new();
    for mut parameter in template.outputs().parameters().iter().cloned() {
        let source = parameter.value_from();
        let value = match &object {
            _ if !source.has_json_path() && !source.has_jq_filter() => parameter.value().map(str::to_owned),
            _ if is_stated => Some(outputs::stated(ctx, template, &parameter)?),
            Some(object) => Some(read_output(ctx, pod, template, &parameter, object)?),
            None => Some(source.default_().unwrap_or_default().to_owned()),
        };
        parameter.set_value(value);
        reported.parameters_mut().push(parameter);
    }
    outputs::report(ctx, pod, &reported);
    Ok(())
}

/// The object that kubectl has printed, as it is once it meets the conditions.
fn await_object(ctx: &mut Context, pod: &Pod, template: &Template, printed: &str) -> Result<Object, Stop> {
    let several = "invalid character '{' after top-level value";
    let written = Object::from(serde_json::from_str::<Value>(printed).map_err(|_| misdeclared(ctx, several))?);
    if written.name().is_empty() {
        let message = "Kind and name are both required but at least one of them is missing from the manifest";
        return Err(misdeclared(ctx, message));
    }
    let (resource, target) = (template.resource(), written.reference());
    let mut parse = |what: &str, condition: &str| {
        conditions::parse(condition)
            .map_err(|why| misdeclared(ctx, format!("{what} condition '{condition}' failed to parse: {why}")))
    };
    let (success, failure) =
        (parse("success", resource.success_condition())?, parse("fail", resource.failure_condition())?);
    let live = ctx.get(&target);
    if success.is_empty() && failure.is_empty() {
        return Ok(live.map_or(written, |live| Value::clone(&live).into()));
    }
    let Some(live) = live else {
        let message = format!(
            "The resource has been deleted while its status was still being checked. Will not be retried: {} {:?} not found",
            target.kind.to_lowercase(),
            target.name
        );
        return Err(Stop::failing(ctx, ExecutorReason::ResourceGone { object: target.to_string() }, message));
    };
    let json = live.to_string();
    ctx.work += json.len() / BYTES_AS_ONE_POD;
    judge(ctx, &target, &json, &success, &failure).inspect_err(|stop| {
        if matches!(stop, Stop::NotYet) {
            let since = pod.status().start_time().unwrap_or(ctx.now());
            ctx.poll_at(ctx.now() + (POLL_SECONDS - (ctx.now() - since) % POLL_SECONDS));
        }
    })?;
    if !success.is_empty() {
        let condition = resource.success_condition().to_owned();
        ctx.explain(ExecutorReason::ConditionMet { object: target.to_string(), condition });
    }
    Ok(Value::clone(&live).into())
}

/// One failure requirement is enough, and comes first. Success needs all of its own.
fn judge(
    ctx: &mut Context,
    target: &ObjectRef,
    json: &str,
    success: &[Requirement],
    failure: &[Requirement],
) -> Result<(), Stop> {
    let facts = |it: &Requirement| (target.to_string(), it.text.clone(), it.read(json).unwrap_or_default());
    if let Some(met) = failure.iter().find(|requirement| requirement.holds(json)) {
        let ((object, requirement, actual), message) =
            (facts(met), format!("failure condition '{met}' evaluated true"));
        return Err(Stop::failing(ctx, ExecutorReason::ConditionFailed { object, requirement, actual }, message));
    }
    let Some(unmet) = success.iter().find(|requirement| !requirement.holds(json)) else { return Ok(()) };
    let (object, requirement, actual) = facts(unmet);
    ctx.explain(ExecutorReason::ConditionAwaited { object, requirement, actual });
    Err(Stop::NotYet)
}

fn read_output(
    ctx: &mut Context,
    pod: &Pod,
    template: &Template,
    parameter: &Parameter,
    object: &Object,
) -> Result<String, Stop> {
    let source = parameter.value_from();
    if !source.has_json_path() {
        return match jq::run(source.jq_filter(), object.json()) {
            Ok(values) => {
                let line = |value: &Value| if value.is_null() { "null".to_owned() } else { plain(value) };
                Ok(values.iter().map(line).collect::<Vec<_>>().join("\n").trim().to_owned())
            }
            Err(Failure::Undefined(_) | Failure::Bound) => outputs::stated(ctx, template, parameter),
            Err(failure) => Err(misdeclared(ctx, failure.to_string())),
        };
    }
    let kind = format!("{}.{}", object.kind().to_lowercase(), object.group());
    let namespace = Some(object.namespace()).filter(|name| !name.is_empty()).unwrap_or(pod.namespace());
    let format = format!("jsonpath={}", source.json_path());
    let words = ["kubectl", "get", kind.trim_end_matches('.'), object.name(), "-n", namespace, "-o", &format];
    let caller = Caller { pod: Some(pod.reference()), folder: "/".into(), stdin: String::new(), job: None };
    match (ctx.commands.run)(ctx, &words.map(str::to_owned), caller) {
        Ok(output) => Ok(output.printed),
        // Only the simulator refuses with nothing printed.
        Err(error) if error.printed.is_empty() => outputs::stated(ctx, template, parameter),
        Err(error) => Err(misdeclared(ctx, error.printed.trim())),
    }
}
