//! The `-f` flag: reads files and folders, and visits each manifest as kubectl does.

use std::rc::Rc;

use sai_lang::json::Json;
use sai_lang::yaml::{self, Problem};

use crate::api::{self, Manifest, Refusal};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult, Output};
use crate::korean;
use crate::store::Files;

/// What a command has done so far. kubectl goes on after an error, and prints the errors last.
#[derive(Default)]
pub(crate) struct Report {
    pub printed: String,
    errors: Vec<String>,
    help: Vec<String>,
    problems: Vec<(String, Problem)>,
}

impl Report {
    pub fn fail(&mut self, error: CommandError) {
        self.errors.push(error.printed);
        self.help.push(error.help);
    }

    pub fn finish(mut self) -> CommandResult {
        if self.errors.is_empty() {
            return Ok(Output { printed: self.printed, problems: self.problems, ..Output::default() });
        }
        self.help.dedup();
        Err(CommandError {
            printed: self.errors.join("\n"),
            stdout: self.printed,
            code: 1,
            help: self.help.join("\n"),
            problems: self.problems,
        })
    }
}

/// The files that one `-f` names.
fn named(files: &Files, name: &str, is_recursive: bool) -> Result<Vec<(String, Rc<str>)>, CommandError> {
    let path = name.trim_start_matches("./").trim_end_matches('/');
    if let Some(text) = files.get(path) {
        return Ok(vec![(path.to_owned(), text.clone())]);
    }
    if name == "-" || name.contains("://") {
        return Err(CommandError::korean(korean::kubectl::ONLY_FILES.to_owned()));
    }
    let folder = if path == "." || path.is_empty() { String::new() } else { format!("{path}/") };
    let is_manifest = |rest: &str| {
        (is_recursive || !rest.contains('/')) && [".yaml", ".yml", ".json"].iter().any(|end| rest.ends_with(end))
    };
    let inside = files.iter().filter(|(file, _)| file.strip_prefix(&folder).is_some_and(is_manifest));
    let found: Vec<_> = inside.map(|(file, text)| (file.clone(), text.clone())).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    if files.keys().any(|file| file.starts_with(&folder)) {
        let printed = format!("error: error reading [{name}]: recognized file extensions are [.json .yaml .yml]");
        return Err(CommandError::new(printed, korean::kubectl::EMPTY_FOLDER.to_owned()));
    }
    let known: Vec<_> = files.keys().map(String::as_str).collect();
    Err(CommandError::new(format!("error: the path \"{name}\" does not exist"), korean::kubectl::no_file(name, &known)))
}

/// Called for each manifest.
type Act<'a> = &'a mut dyn FnMut(&mut Context, &Manifest, &mut Report) -> Result<(), Refusal>;

/// Visits the manifests of the files that `-f` names.
pub(super) fn visit(ctx: &mut Context, args: &Args, verb: &str, act: Act) -> Result<Report, CommandError> {
    if args.value("--filename").is_none() {
        return Err(CommandError { printed: "error: must specify one of -f and -k".to_owned(), ..args.misused() });
    }
    let names: Vec<_> = args.values("--filename").flat_map(|names| names.split(',')).collect();
    let mut report = visit_named(ctx, args, &names, args.is_set("--recursive"), verb, act);
    if report.printed.is_empty() && report.errors.is_empty() && verb != "delete" {
        report.fail(CommandError::new(
            format!("error: no objects passed to {verb}"),
            korean::kubectl::NO_OBJECTS.to_owned(),
        ));
    }
    Ok(report)
}

pub(crate) fn visit_named(
    ctx: &mut Context,
    args: &Args,
    names: &[&str],
    is_recursive: bool,
    verb: &str,
    act: Act,
) -> Report {
    let mut report = Report::default();
    for name in names {
        let files = named(&ctx.cluster.files, name, is_recursive).map_err(|error| report.fail(error));
        for (file, text) in files.unwrap_or_default() {
            let mut problems = visit_file(ctx, args, (&file, &text), &mut report, act);
            problems.retain(|problem| verb != "delete" || problem.is_error());
            api::tidy(&mut problems);
            if problems.iter().any(Problem::is_error) {
                report.help.push(korean::kubectl::refused(&file, &problems));
            }
            report.problems.extend(problems.into_iter().map(|problem| (file.clone(), problem)));
        }
    }
    report
}

fn visit_file(
    ctx: &mut Context,
    args: &Args,
    (file, text): (&str, &str),
    report: &mut Report,
    act: Act,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    // After an error at which kubectl stops, the rest is still checked, so that all problems are shown at once.
    let mut is_reading = true;
    for document in yaml::parse_each(text) {
        let document = match document {
            Ok(document) => document,
            Err(found) => {
                report.errors.extend(found.first().filter(|_| is_reading).map(|first| parse_error(file, first)));
                is_reading = false;
                problems.extend(found);
                continue;
            }
        };
        problems.extend_from_slice(&document.warnings);
        for manifest in api::manifests(&document) {
            if !is_reading {
                problems.extend(manifest.problems_if_applied(ctx.store(), &problems));
            } else if let Some(error) = other_namespace(args, &manifest) {
                report.fail(error);
            } else if let Err(refusal) = act(ctx, &manifest, report) {
                report.errors.push(refusal.printed(file));
                is_reading = !refusal.ends_file();
                problems.extend(manifest.refused(&refusal, &problems));
            } else {
                problems.extend(manifest.notices(&problems));
            }
        }
    }
    problems
}

fn parse_error(file: &str, problem: &Problem) -> String {
    let is_converting = problem.message.starts_with("yaml:") || problem.message.starts_with("json:");
    let during = if is_converting { "error converting YAML to JSON: " } else { "" };
    format!("error: error parsing {file}: {during}{}", problem.message)
}

fn other_namespace(args: &Args, manifest: &Manifest) -> Option<CommandError> {
    let (own, asked) = (manifest.value.namespace(), args.explicit_namespace.as_deref()?);
    let printed = format!(
        "error: the namespace from the provided object \"{own}\" does not match the namespace \"{asked}\". You must pass \
         '--namespace={own}' to perform this operation."
    );
    (!own.is_empty() && own != asked).then(|| CommandError::new(printed, korean::kubectl::other_namespace(own)))
}
