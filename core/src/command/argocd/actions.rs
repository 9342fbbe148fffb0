//! `argocd app actions`: the actions that Argo CD's own scripts give to the kinds that run here.

use std::rc::Rc;

use sai_kinds::views::{
    AnalysisRun, Application, Condition, CronJob, CronWorkflow, DaemonSet, Deployment, Job, Object, PodTemplate,
    Rollout, StatefulSet, Workflow, WorkflowTemplate,
};
use sai_lang::time::Time;
use serde_json::Value;

use super::edit::refused;
use super::{cells, find, korean, options, rpc_error};
use crate::cluster::{Context, apply};
use crate::command::{Args, CommandError, CommandResult, Output, table};

struct Action {
    kind: &'static str,
    name: &'static str,
    /// Only the web page heeds this: the command runs the action all the same.
    is_offered: fn(&Value) -> bool,
    effect: Effect,
}

enum Effect {
    Changes(fn(&mut Value, Time)),
    /// Sets `spec.replicas` to `--param replicas=N`.
    Scales,
    Creates(fn(&Value, Time) -> Value),
}

const fn changes(
    kind: &'static str,
    name: &'static str,
    is_offered: fn(&Value) -> bool,
    change: fn(&mut Value, Time),
) -> Action {
    Action { kind, name, is_offered, effect: Effect::Changes(change) }
}

const fn always(kind: &'static str, name: &'static str, effect: Effect) -> Action {
    Action { kind, name, is_offered: |_| true, effect }
}

#[rustfmt::skip]
const ACTIONS: &[Action] = &[
    changes(Deployment::KIND, "restart", |_| true, |it, now| restart(Deployment::of_mut(it).spec_mut().template_mut(), now)),
    changes(Deployment::KIND, "pause", |it| !Deployment::of(it).spec().paused(), |it, _| { Deployment::of_mut(it).spec_mut().set_paused(true); }),
    changes(Deployment::KIND, "resume", |it| Deployment::of(it).spec().paused(), |it, _| { Deployment::of_mut(it).spec_mut().clear_paused(); }),
    always(Deployment::KIND, "scale", Effect::Scales),
    changes(StatefulSet::KIND, "restart", |_| true, |it, now| restart(StatefulSet::of_mut(it).spec_mut().template_mut(), now)),
    always(StatefulSet::KIND, "scale", Effect::Scales),
    changes(DaemonSet::KIND, "restart", |_| true, |it, now| restart(DaemonSet::of_mut(it).spec_mut().template_mut(), now)),
    changes(Rollout::KIND, "restart", |_| true, |it, now| { Rollout::of_mut(it).spec_mut().set_restart_at(now); }),
    changes(Rollout::KIND, "pause", |it| is_releasing(it) && !Rollout::of(it).spec().paused(), |it, _| { Rollout::of_mut(it).spec_mut().set_paused(true); }),
    changes(Rollout::KIND, "resume", |it| is_paused(Rollout::of(it)), |it, _| resume(Rollout::of_mut(it))),
    changes(Rollout::KIND, "abort", is_releasing, |it, _| { Rollout::of_mut(it).status_mut().set_abort(true); }),
    changes(Rollout::KIND, "retry", |it| Rollout::of(it).status().abort(), |it, _| { Rollout::of_mut(it).status_mut().clear_abort(); }),
    changes(Rollout::KIND, "promote-full", |it| !is_promoted(it), |it, _| { Rollout::of_mut(it).status_mut().set_promote_full(true); }),
    changes(Rollout::KIND, "skip-current-step", |it| next_step(Rollout::of(it)).is_some(), |it, _| skip_step(Rollout::of_mut(it))),
    changes(AnalysisRun::KIND, "terminate", |it| !AnalysisRun::of(it).spec().terminate(), |it, _| { AnalysisRun::of_mut(it).spec_mut().set_terminate(true); }),
    changes(Job::KIND, "suspend", |it| is_unfinished(it) && !Job::of(it).spec().suspend(), |it, _| { Job::of_mut(it).spec_mut().set_suspend(true); }),
    changes(Job::KIND, "resume", |it| is_unfinished(it) && Job::of(it).spec().suspend(), |it, _| { Job::of_mut(it).spec_mut().set_suspend(false); }),
    changes(Job::KIND, "terminate", is_unfinished, terminate_job),
    changes(CronJob::KIND, "suspend", |it| !CronJob::of(it).spec().suspend(), |it, _| { CronJob::of_mut(it).spec_mut().set_suspend(true); }),
    changes(CronJob::KIND, "resume", |it| CronJob::of(it).spec().suspend(), |it, _| { CronJob::of_mut(it).spec_mut().set_suspend(false); }),
    always(CronJob::KIND, "create-job", Effect::Creates(job_of)),
    always(CronWorkflow::KIND, "create-workflow", Effect::Creates(workflow_of_cron)),
    always(WorkflowTemplate::KIND, "create-workflow", Effect::Creates(workflow_of_template)),
    changes(Application::KIND, "toggle-auto-sync", |_| true, |it, _| toggle_automation(Application::of_mut(it))),
];

fn restart(template: &mut PodTemplate, now: Time) {
    template.metadata_mut().annotations_mut().insert("kubectl.kubernetes.io/restartedAt", now.to_string());
}

fn is_promoted(rollout: &Value) -> bool {
    let status = Rollout::of(rollout).status();
    status.current_pod_hash() == status.stable_rs()
}

fn is_releasing(rollout: &Value) -> bool {
    !is_promoted(rollout) && !Rollout::of(rollout).status().abort()
}

fn is_paused(rollout: &Rollout) -> bool {
    rollout.spec().paused() || !rollout.status().pause_conditions().is_empty()
}

fn resume(rollout: &mut Rollout) {
    rollout.status_mut().clear_pause_conditions();
    if rollout.spec().paused() {
        rollout.spec_mut().set_paused(false);
    }
}

fn next_step(rollout: &Rollout) -> Option<i64> {
    let steps = rollout.spec().strategy().canary().steps().len() as i64;
    rollout.status().current_step_index().filter(|index| *index < steps).map(|index| index + 1)
}

fn skip_step(rollout: &mut Rollout) {
    if let Some(next) = next_step(rollout) {
        rollout.status_mut().clear_pause_conditions().set_current_step_index(next);
    }
}

fn is_unfinished(job: &Value) -> bool {
    let conditions = Job::of(job).status().conditions();
    !["Complete", "Failed", "FailureTarget", "SuccessCriteriaMet"].into_iter().any(|name| conditions.is_true(name))
}

fn terminate_job(job: &mut Value, now: Time) {
    if is_unfinished(job) {
        Job::of_mut(job).status_mut().conditions_mut().push(Condition::build(|condition| {
            condition.set_type("FailureTarget").set_status("True").set_last_transition_time(now);
            condition.set_reason("ManuallyTerminated").set_message("Job was terminated explicitly through Argo CD");
        }));
    }
}

fn toggle_automation(app: &mut Application) {
    let is_on = app.spec().is_automated();
    app.spec_mut().sync_policy_mut().automated_mut().set_enabled(!is_on);
}

fn job_of(cron: &Value, now: Time) -> Value {
    let cron = CronJob::of(cron);
    let mut job = cron.job(&format!("{}-{}", cron.name(), now.format("%y%m%d%H%M")));
    job.set_annotation("cronjob.kubernetes.io/instantiate", "manual");
    job.into_json()
}

/// Its maker owns it, but does not control it.
fn workflow_of(maker: &Object, label: &str, now: Time) -> Workflow {
    let mut workflow = Workflow::named(maker.namespace(), &format!("{}-{}", maker.name(), now.format("%Y%m%d%H%M")));
    workflow.set_label(label, maker.name());
    workflow.set_controller(maker);
    for owner in workflow.metadata_mut().owner_references_mut() {
        owner.clear_controller().clear_block_owner_deletion();
    }
    workflow
}

fn workflow_of_cron(cron: &Value, now: Time) -> Value {
    let cron = CronWorkflow::of(cron);
    let (mut workflow, metadata) =
        (workflow_of(cron, "workflows.argoproj.io/cron-workflow", now), cron.spec().workflow_metadata());
    workflow.set_spec(cron.spec().workflow_spec());
    metadata.labels().iter().for_each(|(key, value)| workflow.set_label(key, value));
    metadata.annotations().iter().for_each(|(key, value)| workflow.set_annotation(key, value));
    workflow.into_json()
}

fn workflow_of_template(template: &Value, now: Time) -> Value {
    let template = Object::of(template);
    let mut workflow = workflow_of(template, "workflows.argoproj.io/workflow-template", now);
    workflow.spec_mut().workflow_template_ref_mut().set_name(template.name());
    workflow.into_json()
}

fn actions_of(object: &Object) -> impl Iterator<Item = &'static Action> + use<> {
    let kind = sai_kinds::spec_of(object.json()).map(|spec| spec.name);
    ACTIONS.iter().filter(move |action| Some(action.kind) == kind)
}

/// The Application's live objects that the flags name.
fn chosen(ctx: &Context, args: &Args) -> Result<Vec<Rc<Object>>, CommandError> {
    let app = find(ctx.cluster, args.required(0)?)?;
    let wanted = [
        args.value("--group"),
        args.value("--kind"),
        args.explicit_namespace.as_deref(),
        args.value("--resource-name"),
    ];
    let listed = app.status().resources().iter().filter(|state| !state.hook());
    let named = listed
        .filter(|state| wanted.iter().zip(state.key()).all(|(wanted, own)| wanted.is_none_or(|wanted| wanted == own)));
    let live: Vec<_> = named.filter_map(|state| ctx.get(&state.reference())).map(Object::shared).collect();
    if live.is_empty() {
        Err(CommandError::new("no matching resource found", korean::NO_RESOURCE.into()))
    } else {
        Ok(live)
    }
}

pub(super) fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    let objects = chosen(ctx, args)?;
    let rows = objects.iter().flat_map(|object| {
        actions_of(object).map(|action| {
            let is_disabled = !(action.is_offered)(object.json());
            cells([object.group(), object.kind(), object.name(), action.name, &is_disabled.to_string()])
        })
    });
    Ok(table::with_header("GROUP|KIND|NAME|ACTION|DISABLED", rows, 2).into())
}

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let (name, kind) = (args.required(1)?, args.value("--kind").ok_or_else(|| args.misused())?);
    let objects = chosen(ctx, args)?;
    if objects.len() > 1 && !args.is_set("--all") {
        let printed = "multiple resources match inputs, use the --all flag to patch multiple resources";
        return Err(CommandError::new(printed, korean::SEVERAL_RESOURCES.into()));
    }
    for object in objects {
        let action = actions_of(&object).find(|action| action.name == name).ok_or_else(|| {
            let names: Vec<_> = actions_of(&object).map(|action| action.name).collect();
            rpc_error(
                "Unknown",
                "error getting Lua resource action: built-in script does not exist",
                korean::no_action(kind, &names),
            )
        })?;
        let mut changed = object.json().clone();
        match action.effect {
            Effect::Changes(change) => change(&mut changed, ctx.now()),
            Effect::Scales => {
                let given = options::pairs(args, "--param")?.into_iter().find(|(key, _)| *key == "replicas");
                let wrong = || CommandError::korean(korean::needs_pair("--param", "replicas=3"));
                let replicas: i64 = given.and_then(|(_, count)| count.parse().ok()).ok_or_else(wrong)?;
                // A StatefulSet has the field in the same place.
                Deployment::of_mut(&mut changed).spec_mut().set_replicas(replicas);
            }
            Effect::Creates(make) => drop(apply::create(ctx, &make(&changed, ctx.now())).map_err(refused)?),
        }
        ctx.try_replace(&object.reference(), changed).map_err(refused)?;
    }
    Ok(Output::default())
}
