//! What all commands that write share: `--dry-run`, `-o`, and the line that says what was done.

use std::rc::Rc;

use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::files;
use super::printer::{Printer, full_name};
use super::report::Report;
use super::targets::{self, BareType, Selection};
use crate::api::Refusal;
use crate::api::admit::{self, Plan};
use crate::cluster::{Context, apply};
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

pub(super) const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DryRun {
    None,
    /// The API server is not asked, so it can neither object nor fill in.
    Client,
    Server,
}

impl DryRun {
    /// What follows each line.
    pub fn note(self) -> &'static str {
        match self {
            DryRun::None => "",
            DryRun::Client => " (dry run)",
            DryRun::Server => " (server dry run)",
        }
    }
}

pub(super) struct Sender {
    pub dry_run: DryRun,
    printer: Option<Printer>,
    /// The command line, when `--record` asks to keep it with the object.
    record: Option<String>,
    now: Time,
}

impl Sender {
    pub fn of(ctx: &Context, args: &Args) -> Result<Sender, CommandError> {
        let dry_run = match args.optional("--dry-run") {
            None if args.optional("--local").is_some() => DryRun::Client,
            None | Some("none" | "false") => DryRun::None,
            Some("server") => DryRun::Server,
            Some("client" | "true") => DryRun::Client,
            Some(other) => {
                let printed =
                    format!("error: Invalid dry-run value ({other}). Must be \"none\", \"server\", or \"client\".");
                return Err(CommandError::new(printed, korean::DRY_RUN.to_owned()));
            }
        };
        let record = args.optional("--record").filter(|value| *value != "false").map(|_| args.line());
        Ok(Sender { dry_run, printer: Printer::of(ctx, args)?, record, now: ctx.now() })
    }

    pub fn note_cause(&self, object: &mut Value) {
        if let Some(line) = &self.record {
            object.set_annotation(CHANGE_CAUSE, line);
        }
    }

    /// Stores what the API server has admitted, unless this is a dry run.
    pub fn commit(&self, ctx: &mut Context, plan: Plan, written: &Value) -> Result<Rc<Value>, Refusal> {
        match self.dry_run {
            DryRun::None => Ok(apply::commit(ctx, plan, written)?.object),
            DryRun::Client | DryRun::Server => Ok(Rc::new(plan.object)),
        }
    }

    pub fn create(&self, ctx: &mut Context, manifest: &Value, namespace: &str) -> Result<Rc<Value>, Refusal> {
        if self.dry_run == DryRun::Client {
            return Ok(Rc::new(manifest.clone()));
        }
        let plan = admit::plan_create(ctx.store(), manifest, namespace)?;
        self.commit(ctx, plan, manifest)
    }

    pub fn update(&self, ctx: &mut Context, live: &Rc<Value>, mut changed: Value) -> Result<Rc<Value>, Refusal> {
        self.note_cause(&mut changed);
        if self.dry_run == DryRun::Client {
            return Ok(Rc::new(changed));
        }
        let object = admit::updated_object(live, changed, false)?;
        let mut written = object.clone();
        written.unset("status");
        self.commit(ctx, Plan { object, live: Some(live.clone()), is_unchanged: false }, &written)
    }

    /// `done` is as `created`.
    pub fn announce(&self, object: &Value, done: &str) -> Result<String, CommandError> {
        match &self.printer {
            Some(printer) => printer.print(object, self.now),
            None if done.is_empty() => Ok(String::new()),
            None => Ok(format!("{} {done}{}\n", full_name(object), self.dry_run.note())),
        }
    }

    /// Adds an announcement to those before it, from which YAML needs a separator.
    pub fn report(&self, report: &mut Report, announcement: Result<String, CommandError>) {
        if matches!(self.printer, Some(Printer::Yaml)) && !report.printed.is_empty() && announcement.is_ok() {
            report.printed += "---\n";
        }
        report.take(announcement);
    }
}

/// Changes a copy of an object, and returns the word for what it did. An empty word prints no line.
type Change<'a> = &'a mut dyn FnMut(&Context, &mut Value) -> Result<String, CommandError>;

/// Sends a change of each object that `words` or the flags name.
pub(super) fn change_each(
    ctx: &mut Context,
    args: &Args,
    words: &[String],
    bare: BareType,
    change: Change,
) -> CommandResult {
    let (sender, mut report) = (Sender::of(ctx, args)?, Report::default());
    let objects: Vec<_> = if args.optional("--local").is_some() {
        files::manifests(ctx, args)?.into_iter().map(|manifest| Ok(Rc::new(manifest))).collect()
    } else {
        let selection = Selection::of(ctx, args, words, bare)?;
        let named: Vec<ObjectRef> = selection.targets(ctx.store());
        if named.is_empty() {
            let (printed, help) = selection.none_found(ctx.store());
            report.warnings += &printed;
            report.help.push(help);
        }
        named.iter().map(|target| targets::find(ctx.store(), target)).collect()
    };
    for live in objects {
        let announcement = live.and_then(|live| {
            let mut changed = Value::clone(&live);
            let done = change(ctx, &mut changed)?;
            let stored = if changed == *live { live } else { sender.update(ctx, &live, changed)? };
            sender.announce(&stored, &done)
        });
        sender.report(&mut report, announcement);
    }
    report.finish()
}

impl From<Refusal> for CommandError {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.printed(""), refusal.korean())
    }
}
