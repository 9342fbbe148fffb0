//! `argo submit` and `resubmit`.
//!
//! Upstream: `cmd/argo/commands/submit.go`; `ApplySubmitOpts`, `FormulateResubmitWorkflow` in `workflow/util/util.go`.

use std::rc::Rc;

use sai_kinds::views::{ClusterWorkflowTemplate, CronWorkflow, Workflow, WorkflowTemplate};
use sai_kinds::workflow::keys;
use sai_lang::json::plain;
use sai_lang::time::Time;
use serde_json::Value;

use super::{assignments, file_names, follow, misuse, select, show};
use crate::api::Refusal;
use crate::cluster::Context;
use crate::command::kubectl::files::visit_named;
use crate::command::{Args, CommandError, CommandResult};
use crate::controllers::batch_pod::ASSUMED;
use crate::controllers::workflow::{self, Library, SubmitError};
use crate::korean::{Korean, argo as words};
use crate::reason::workflow::WorkflowReason;

/// What the flags change in each Workflow.
struct Options<'a> {
    args: &'a Args,
    parameters: Vec<(String, String)>,
    labels: Vec<(&'a str, &'a str)>,
    priority: Option<i64>,
    is_dry_run: bool,
}

fn parameters_in_file(ctx: &Context, args: &Args, file: &str) -> Result<Vec<(String, String)>, CommandError> {
    let missing = || misuse(&format!("open {file}: no such file or directory"), words::PARAMETER_FILE);
    let documents = sai_lang::yaml::parse(&args.read(ctx, file).ok_or_else(missing)?).ok();
    match documents.map(|documents| documents.into_iter().next().map(|document| document.value)) {
        Some(Some(Value::Object(values))) => {
            Ok(values.iter().map(|(name, value)| (name.clone(), plain(value))).collect())
        }
        Some(None | Some(Value::Null)) => Ok(Vec::new()),
        _ => Err(misuse(
            &format!("error unmarshaling {file}: it is not a map of names to values"),
            words::PARAMETER_FILE,
        )),
    }
}

impl<'a> Options<'a> {
    fn of(ctx: &Context, args: &'a Args) -> Result<Self, CommandError> {
        follow::check_flags(args)?;
        let mut parameters = assignments(args, "--parameter")?;
        if let Some(file) = args.optional("--parameter-file") {
            parameters.extend(parameters_in_file(ctx, args, file)?);
        }
        let text = args.optional("--labels").unwrap_or_default();
        let labels =
            text.split(',').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=')).collect::<Option<_>>();
        let malformed = || {
            misuse(
                &format!("expected labels of the form: NAME1=VALUE2,NAME2=VALUE2. Received: {text}"),
                words::SELECTOR_FORM,
            )
        };
        let dry_run = ["--dry-run", "--server-dry-run"].into_iter().find(|flag| super::is_given(args, flag));
        if let Some(flag) = dry_run {
            if let Some(other) = ["--watch", "--wait"].into_iter().find(|other| args.is_set(other)) {
                return Err(misuse(&format!("{other} cannot be combined with {flag}"), words::ONE_OF_THEM));
            } else if args.value("--output").is_none() {
                return Err(misuse(&format!("{flag} should have an output option"), words::DRY_RUN_OUTPUT));
            }
        }
        if args.optional("--scheduled-time").is_some_and(|time| Time::parse(time).is_none()) {
            let message = "scheduled-time contains invalid time.RFC3339 format. (e.g.: `2006-01-02T15:04:05-07:00`)";
            return Err(misuse(message, words::TIME_FORM));
        }
        let (labels, priority) = (labels.ok_or_else(malformed)?, args.number("--priority")?);
        Ok(Options { args, parameters, labels, priority, is_dry_run: dry_run.is_some() })
    }

    fn apply(&self, workflow: &mut Workflow) {
        let given = |flag| self.args.optional(flag).into_iter();
        workflow::override_parameters(workflow, &self.parameters);
        given("--name").for_each(|name| _ = workflow.metadata_mut().set_name(name));
        given("--generate-name").for_each(|prefix| _ = workflow.metadata_mut().set_generate_name(prefix));
        given("--entrypoint").for_each(|name| _ = workflow.spec_mut().set_entrypoint(name));
        given("--serviceaccount").for_each(|name| _ = workflow.spec_mut().set_service_account_name(name));
        given("--scheduled-time").for_each(|time| workflow.set_annotation(keys::SCHEDULED_TIME, time));
        self.priority.into_iter().for_each(|priority| _ = workflow.spec_mut().set_priority(priority));
        self.labels.iter().for_each(|(key, value)| workflow.set_label(key, *value));
        if workflow.namespace().is_empty() {
            workflow.metadata_mut().set_namespace(self.args.namespace());
        }
    }

    /// The outer error is the API server's, and the inner one the client's.
    fn create(&self, ctx: &mut Context, mut workflow: Workflow) -> Result<Result<Rc<Value>, CommandError>, Refusal> {
        self.apply(&mut workflow);
        let created = match self.is_dry_run {
            true => workflow::preview(ctx.store(), workflow).map(Rc::new),
            false => workflow::submit(ctx, workflow),
        };
        match created {
            Ok(created) => Ok(Ok(created)),
            Err(SubmitError::Refused(refusal)) => Err(*refusal),
            Err(invalid) => Ok(Err(misuse(&format!("Failed to submit workflow: {invalid}"), invalid.korean()))),
        }
    }
}

fn from_resource(ctx: &Context, args: &Args, from: &str) -> Result<Workflow, CommandError> {
    let malformed =
        || misuse(&format!("resource identifier '{from}' is malformed. Should be `kind/name`"), words::FROM_FORM);
    let (word, name) = from.split_once('/').ok_or_else(malformed)?;
    let is =
        |kind: &str, short: &str| [kind, &format!("{kind}s"), short].iter().any(|it| it.eq_ignore_ascii_case(word));
    if is(CronWorkflow::KIND, "cwf") || word == "cronwf" {
        return Ok(super::cron::find(ctx, args, name)?.workflow(ctx.now()));
    }
    let cluster_scope = is(ClusterWorkflowTemplate::KIND, "cwft") || word == "clusterwftmpl";
    if !cluster_scope && !is(WorkflowTemplate::KIND, "wftmpl") {
        return Err(CommandError::korean(words::FROM_FORM.into()));
    }
    let library = Library { cluster_scope, name: name.to_owned() };
    match library.fetch(ctx.store(), args.namespace()) {
        Ok(_) => Ok(workflow::from_template(args.namespace(), &library)),
        Err(_) => Err(select::not_found(ctx, &library.address(args.namespace()))),
    }
}

pub(super) fn submit(ctx: &mut Context, args: &Args) -> CommandResult {
    let options = Options::of(ctx, args)?;
    if let Some(from) = args.value("--from") {
        if !args.positional.is_empty() {
            return Err(misuse("cannot combine --from with file arguments", words::ONE_OF_THEM));
        }
        let created = options.create(ctx, from_resource(ctx, args, from)?)??;
        return Ok(follow::after_change(ctx, args, created));
    }
    let mut created = Vec::new();
    let report = visit_named(ctx, args, &file_names(args)?, false, &mut |ctx, manifest, report| {
        let Some(workflow) = Workflow::cast(manifest.value) else { return Ok(()) };
        match options.create(ctx, workflow.clone())?.map(Workflow::shared) {
            Ok(workflow) => {
                report.printed += &show::print(&workflow, args, ctx.cluster);
                created.push(workflow);
            }
            Err(error) => report.fail(error),
        }
        Ok(())
    });
    let mut output = report.finish()?;
    if created.is_empty() {
        return Err(misuse("No Workflow found in given files", words::NO_WORKFLOW));
    }
    output.wait = follow::by_flags(args, &created).filter(|_| !options.is_dry_run);
    Ok(output)
}

pub(super) fn resubmit(ctx: &mut Context, args: &Args) -> CommandResult {
    let options = Options::of(ctx, args)?;
    let old = select::find(ctx, args, args.required(0)?)?;
    let prefix = if old.metadata().has_generate_name() {
        old.metadata().generate_name().into()
    } else {
        format!("{}-", old.name())
    };
    let mut workflow = Workflow::named(old.namespace(), "");
    workflow.set_spec(old.spec()).spec_mut().clear_shutdown();
    let metadata =
        workflow.metadata_mut().set_generate_name(prefix).set_owner_references(old.metadata().owner_references());
    metadata.set_labels(old.labels()).set_annotations(old.metadata().annotations());
    [keys::PHASE, keys::COMPLETED].into_iter().for_each(|key| workflow.unset_label(key));
    workflow.unset_annotation(ASSUMED);
    workflow.set_label(keys::RESUBMITTED_FROM, old.name());
    let created = options.create(ctx, workflow)??;
    ctx.announce(WorkflowReason::Resubmitted { from: old.name().to_owned() });
    Ok(follow::after_change(ctx, args, created))
}
