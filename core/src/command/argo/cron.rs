//! `argo cron`. Unlike kubectl, it checks a CronWorkflow before it is stored.
//!
//! Upstream: `cmd/argo/commands/cron`.

use std::rc::Rc;

use sai_kinds::cron_workflow::SUBMISSION_ERROR;
use sai_kinds::views::{CronWorkflow, Workflow};
use sai_lang::time::Time;

use super::lint::lint_kinds;
use super::{NAMES, assignments, command, file_names, misuse, select, show};
use crate::api::admit;
use crate::cluster::{Context, apply};
use crate::command::kubectl::files::visit_named;
use crate::command::{Args, Command, CommandError, CommandResult, table};
use crate::controllers::cron::workflow::validate;
use crate::controllers::workflow::{humanize, override_parameters, spell_parameters_as_text};
use crate::korean::cron as words;

pub(in crate::command) const COMMANDS: &[Command] = &[
    command(
        "argo cron create",
        "FILE... [--schedule SCHEDULE]",
        "--schedule= -p|--parameter= --name= --generate-name= --entrypoint= --serviceaccount= -o|--output=",
        words::ABOUT_CREATE,
        |ctx, args| write(ctx, args, true),
    ),
    command("argo cron update", "FILE...", "-o|--output=", words::ABOUT_UPDATE, |ctx, args| write(ctx, args, false)),
    command("argo cron get", NAMES, "-o|--output=", words::ABOUT_GET, get),
    command("argo cron list", "", "-A|--all-namespaces -l|--selector= -o|--output=", words::ABOUT_LIST, list),
    command("argo cron suspend", NAMES, "", words::ABOUT_SUSPEND, |ctx, args| set_suspend(ctx, args, true)),
    command("argo cron resume", NAMES, "", words::ABOUT_RESUME, |ctx, args| set_suspend(ctx, args, false)),
    command("argo cron delete", "NAME... | --all", "--all", words::ABOUT_DELETE, delete),
    command("argo cron lint", "FILE...", "--no-color", words::ABOUT_LINT, |ctx, args| {
        lint_kinds(ctx, args, &[CronWorkflow::KIND])
    }),
];

pub(super) fn find(ctx: &Context, args: &Args, name: &str) -> Result<Rc<CronWorkflow>, CommandError> {
    let target = CronWorkflow::address(args.namespace(), name);
    ctx.get(&target).map(CronWorkflow::shared).ok_or_else(|| select::not_found(ctx, &target))
}

/// Runs `act` on each object that the arguments name, and joins what it prints.
fn for_each(ctx: &mut Context, args: &Args, act: &dyn Fn(&mut Context, &CronWorkflow) -> String) -> CommandResult {
    args.required(0)?;
    let mut printed = String::new();
    for name in &args.positional {
        let cron = find(ctx, args, name).map_err(|error| error.after(&printed))?;
        printed += &act(ctx, &cron);
    }
    Ok(printed.into())
}

fn apply_flags(cron: &mut CronWorkflow, args: &Args, parameters: &[(String, String)]) {
    let mut workflow = Workflow::new();
    override_parameters(workflow.set_spec(cron.spec().workflow_spec()), parameters);
    let spec = cron.spec_mut().set_workflow_spec(workflow.spec());
    if let Some(schedule) = args.optional("--schedule") {
        spec.set_schedules([schedule]);
    }
    if let Some(name) = args.optional("--entrypoint") {
        spec.workflow_spec_mut().set_entrypoint(name);
    }
    if let Some(name) = args.optional("--serviceaccount") {
        spec.workflow_spec_mut().set_service_account_name(name);
    }
    if let Some(prefix) = args.optional("--generate-name") {
        cron.metadata_mut().clear_name().set_generate_name(prefix);
    }
    if let Some(name) = args.optional("--name") {
        cron.metadata_mut().clear_generate_name().set_name(name);
    }
}

fn write(ctx: &mut Context, args: &Args, is_new: bool) -> CommandResult {
    show::check_format(args)?;
    let parameters = if is_new { assignments(args, "--parameter")? } else { Vec::new() };
    let mut has_found = false;
    let report = visit_named(ctx, args, &file_names(args)?, false, &mut |ctx, manifest, report| {
        let Some(mut cron) = CronWorkflow::cast(manifest.value).cloned() else { return Ok(()) };
        has_found = true;
        spell_parameters_as_text(cron.json_mut());
        apply_flags(&mut cron, args, &parameters);
        let plan = if is_new { admit::plan_create } else { admit::plan_apply };
        let plan = plan(ctx.store(), cron.json(), args.namespace())?;
        let target = CronWorkflow::of(&plan.object).reference();
        if let Err(objection) = validate(CronWorkflow::of(&plan.object), ctx.store()) {
            let failure = if is_new { "failed to create cron workflow" } else { "failed to update workflow template" };
            let message = format!("{failure}: rpc error: code = InvalidArgument desc = {}", objection.message);
            report.fail(misuse(&message, objection.korean));
            return Ok(());
        }
        let stored = match is_new {
            true => Some(apply::commit(ctx, plan, cron.json())?.object),
            // An update replaces the whole object, and the status is part of it.
            false => ctx.update(&target, |live| _ = CronWorkflow::of_mut(live).set_spec(cron.spec()).clear_status()),
        };
        match stored {
            Some(stored) => report.printed += &describe(CronWorkflow::of(&stored), ctx.now()),
            None => report.fail(select::not_found(ctx, &target)),
        }
        Ok(())
    });
    let output = report.finish()?;
    if has_found { Ok(output) } else { Err(misuse("No CronWorkflows found in given files", words::NONE_IN_FILES)) }
}

fn get(ctx: &mut Context, args: &Args) -> CommandResult {
    show::check_format(args)?;
    for_each(ctx, args, &|ctx, cron| show::formatted(cron, args).unwrap_or_else(|| describe(cron, ctx.now())))
}

fn next_turn(cron: &CronWorkflow, now: Time) -> Option<Time> {
    cron.timetable().ok()?.next(now)
}

fn describe(cron: &CronWorkflow, now: Time) -> String {
    let (spec, status) = (cron.spec(), cron.status());
    let ahead = |next: Time| {
        let (date, wait) = (next.format("%a %b %d %H:%M:%S %z"), humanize::roughly(next - now));
        format!("{date} ({wait} from now) (assumes workflow-controller is in UTC)")
    };
    let active: Vec<_> = status.active().iter().map(|entry| entry.name()).collect();
    let facts = [
        ("Name:", cron.name().to_owned()),
        ("Namespace:", cron.namespace().to_owned()),
        ("Created:", show::timestamp(cron.created_at(), now)),
        ("Schedules:", spec.schedules().join(",")),
        ("Suspended:", spec.suspend().to_string()),
        ("Timezone:", spec.timezone().to_owned()),
        ("StartingDeadlineSeconds:", spec.starting_deadline_seconds().map(|it| it.to_string()).unwrap_or_default()),
        ("ConcurrencyPolicy:", spec.concurrency_policy().map(|it| it.to_string()).unwrap_or_default()),
        ("LastScheduledTime:", status.last_scheduled_time().map(|it| show::timestamp(it, now)).unwrap_or_default()),
        ("NextScheduledTime:", next_turn(cron, now).map(ahead).unwrap_or_default()),
        ("Active Workflows:", active.join(", ")),
    ];
    let line = |label: &str, value: &str| format!("{label:30} {value}").trim_end().to_owned() + "\n";
    let mut text: String =
        facts.iter().filter(|(_, value)| !value.is_empty()).map(|(label, value)| line(label, value)).collect();
    text.extend(status.has_conditions().then(|| line("Conditions:", "")));
    for condition in status.conditions() {
        let sign = if condition.type_() == SUBMISSION_ERROR { "✖" } else { "" };
        text += &line(&format!("{sign} {}", condition.type_()), condition.message());
    }
    let parameters = spec.workflow_spec().arguments().parameters();
    text.extend((!parameters.is_empty()).then(|| line("Workflow Parameters:", "")));
    text.extend(parameters.iter().filter_map(|it| Some(line(&format!("  {}:", it.name()), it.value()?))));
    text
}

fn list(ctx: &mut Context, args: &Args) -> CommandResult {
    show::check_format(args)?;
    let (now, is_everywhere) = (ctx.now(), args.is_set("--all-namespaces"));
    let chosen = select::labelled(ctx, args, CronWorkflow::KIND)?;
    let crons = chosen.iter().map(|cron| CronWorkflow::of(cron));
    if args.value("--output") == Some("name") {
        return Ok(crons.map(|cron| format!("{}\n", cron.name())).collect::<String>().into());
    }
    let distance = |time: Option<Time>| time.map_or("N/A".to_owned(), |time| humanize::short((now - time).abs()));
    let rows = crons.map(|cron| {
        let cells = [
            cron.name().to_owned(),
            distance(Some(cron.created_at())),
            distance(cron.status().last_scheduled_time()),
            distance(next_turn(cron, now)),
            cron.spec().schedules().join(","),
            cron.spec().timezone().to_owned(),
            cron.spec().suspend().to_string(),
        ];
        is_everywhere.then(|| cron.namespace().to_owned()).into_iter().chain(cells).collect()
    });
    let first = if is_everywhere { "NAMESPACE|NAME" } else { "NAME" };
    Ok(table::with_header(&format!("{first}|AGE|LAST RUN|NEXT RUN|SCHEDULES|TIMEZONE|SUSPENDED"), rows, 3).into())
}

fn set_suspend(ctx: &mut Context, args: &Args, suspend: bool) -> CommandResult {
    for_each(ctx, args, &|ctx, cron| {
        ctx.update(&cron.reference(), |live| _ = CronWorkflow::of_mut(live).spec_mut().set_suspend(suspend));
        format!("CronWorkflow '{}' {}\n", cron.name(), if suspend { "suspended" } else { "resumed" })
    })
}

fn delete(ctx: &mut Context, args: &Args) -> CommandResult {
    if args.is_set("--all") {
        for cron in select::labelled(ctx, args, CronWorkflow::KIND)? {
            ctx.delete(&CronWorkflow::of(&cron).reference());
        }
        return Ok(String::new().into());
    }
    for_each(ctx, args, &|ctx, cron| {
        ctx.delete(&cron.reference());
        String::new()
    })
}
