//! The `-f` and `-k` flags: reads files, folders and standard input, and visits each manifest as kubectl does.

use std::rc::Rc;

use sai_lang::json::Json;
use sai_lang::yaml::{self, Problem};
use serde_json::Value;

pub(crate) use super::report::Report;
use crate::api::{self, Manifest, Refusal, fragment};
use crate::cluster::Context;
use crate::command::{Args, CommandError, render};
use crate::korean::kubectl as korean;

const STDIN: &str = "STDIN";

pub(super) fn are_given(args: &Args) -> bool {
    args.optional("--filename").or(args.optional("--kustomize")).is_some()
}

fn no_file(ctx: &Context, printed: String, name: &str) -> CommandError {
    let known: Vec<_> = ctx.cluster.files.keys().map(String::as_str).collect();
    CommandError::new(printed, korean::no_file(name, &known))
}

pub(in crate::command) fn text_of(ctx: &Context, args: &Args, name: &str) -> Result<Rc<str>, CommandError> {
    args.read(ctx, name).ok_or_else(|| no_file(ctx, format!("error: open {name}: no such file or directory"), name))
}

pub(super) fn in_folder(ctx: &Context, args: &Args, name: &str, is_recursive: bool) -> Vec<(String, Rc<str>)> {
    let folder = Some(args.path(name)).filter(|path| !path.is_empty()).map(|path| path + "/").unwrap_or_default();
    let is_inside = |rest: &str| {
        (is_recursive || !rest.contains('/'))
            && !rest.starts_with('/')
            && !rest.starts_with(crate::world::git::SCRATCH_FOLDER)
    };
    let inside = ctx.cluster.files.iter().filter(|(file, _)| file.strip_prefix(&folder).is_some_and(is_inside));
    inside.map(|(file, text)| (file.clone(), text.clone())).collect()
}

/// The files that one `-f` names.
fn named(ctx: &Context, args: &Args, name: &str, is_recursive: bool) -> Result<Vec<(String, Rc<str>)>, CommandError> {
    if name.contains("://") {
        return Err(CommandError::korean(korean::not_fetched(name)));
    }
    if let Some(text) = args.read(ctx, name) {
        return Ok(vec![(if matches!(name, "-" | "/dev/stdin") { STDIN.to_owned() } else { args.path(name) }, text)]);
    }
    let mut found = in_folder(ctx, args, name, is_recursive);
    found.retain(|(file, _)| [".yaml", ".yml", ".json"].iter().any(|end| file.ends_with(end)));
    if !found.is_empty() {
        return Ok(found);
    }
    if in_folder(ctx, args, name, true).is_empty() {
        return Err(no_file(ctx, format!("error: the path \"{name}\" does not exist"), name));
    }
    let printed = format!("error: error reading [{name}]: recognized file extensions are [.json .yaml .yml]");
    Err(CommandError::new(printed, korean::EMPTY_FOLDER.to_owned()))
}

/// Called for each manifest.
type Act<'a> = &'a mut dyn FnMut(&mut Context, &Manifest, &mut Report) -> Result<(), Refusal>;

/// Visits the manifests of the files that `-f` names.
pub(in crate::command) fn visit(ctx: &mut Context, args: &Args, act: Act) -> Result<Report, CommandError> {
    if !are_given(args) {
        return Err(CommandError { printed: "error: must specify one of -f and -k".to_owned(), ..args.misused() });
    }
    if let Some(folder) = args.optional("--kustomize") {
        return visit_built(ctx, args, folder, act);
    }
    let names: Vec<_> = args.listed("--filename").collect();
    Ok(visit_named(ctx, args, &names, args.optional("--recursive").is_some_and(|value| value != "false"), act))
}

fn visit_built(ctx: &mut Context, args: &Args, folder: &str, act: Act) -> Result<Report, CommandError> {
    let built = render::built_for_kubectl(ctx, args, folder)?;
    let mut report = Report { warnings: built.stderr, ..Report::default() };
    visit_text(ctx, args.explicit_namespace.as_deref(), (folder, &built.printed), &mut report, act);
    if report.problems.iter().any(|(_, problem)| problem.is_error()) {
        report.help.push(render::lines_are_of_the_build(folder));
    }
    Ok(report)
}

/// For a command that only wants to know what the files hold.
pub(in crate::command) fn manifests(ctx: &mut Context, args: &Args) -> Result<Vec<Value>, CommandError> {
    let mut found = Vec::new();
    let report = visit(ctx, args, &mut |_, manifest, _| {
        found.push(manifest.value.clone());
        Ok(())
    });
    report?.finish().map(|_| found)
}

pub(crate) fn visit_named(ctx: &mut Context, args: &Args, names: &[&str], is_recursive: bool, act: Act) -> Report {
    let mut report = Report::default();
    for name in names {
        let files = named(ctx, args, name, is_recursive).map_err(|error| report.fail(error));
        for (file, text) in files.unwrap_or_default() {
            visit_text(ctx, args.explicit_namespace.as_deref(), (&file, &text), &mut report, act);
        }
    }
    report
}

/// `namespace` is the one that `-n` asks for.
pub(super) fn visit_text(
    ctx: &mut Context,
    namespace: Option<&str>,
    (file, text): (&str, &str),
    report: &mut Report,
    act: Act,
) {
    let mut problems = problems_on_the_way(ctx, namespace, (file, text), report, act);
    api::tidy(&mut problems);
    if problems.iter().any(Problem::is_error) {
        problems = fragment::problem(text).map_or(problems, |problem| vec![problem]);
        report.help.push(korean::refused(file, &problems));
    }
    report.problems.extend(problems.into_iter().map(|problem| (file.to_owned(), problem)));
}

fn problems_on_the_way(
    ctx: &mut Context,
    namespace: Option<&str>,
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
            } else if let Some(error) = namespace.and_then(|asked| other_namespace(asked, &manifest)) {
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

fn other_namespace(asked: &str, manifest: &Manifest) -> Option<CommandError> {
    let own = manifest.value.namespace();
    let printed = format!(
        "error: the namespace from the provided object \"{own}\" does not match the namespace \"{asked}\". You must pass \
         '--namespace={own}' to perform this operation."
    );
    (!own.is_empty() && own != asked).then(|| CommandError::new(printed, korean::other_namespace(own)))
}
