//! Runs the templates of a chart and its subcharts, as Helm's `Engine.Render` does.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use sai_lang::path;
use sai_lang::template::{self, Engine, ExecError, Functions, MissingKey, Options, Output, Value, YAML_FUNCTIONS};

use super::chart::Chart;
use super::functions::{FUNCTIONS, INLINE_NAME, NO_VALUE, OWN_MESSAGE};
use super::trace::{Ledger, Written};
use super::values::{empty_map, insert};
use super::{Release, objects};
use crate::korean::helm as korean;
use crate::tree::Tree;
use crate::{Bound, Error, Unsupported};

struct Template<'a> {
    text: &'a str,
    file: Rc<str>,
    /// Helm's name for its chart's folder of templates.
    base_path: String,
    dot: Value,
}

/// By Helm's names for them, which begin with the top chart's name.
type Templates<'a> = BTreeMap<String, Template<'a>>;

/// What each template wrote, in the order of their names.
pub(super) fn run(
    tree: &Tree,
    chart: &Chart,
    values: Value,
    shared: &[(&'static str, Value)],
    release: &Release,
    ledger: &mut Ledger,
) -> Result<Vec<Written>, Error> {
    let mut templates = Templates::new();
    gather(chart, &chart.name, values, shared, ledger, &mut templates);
    let mut engine = Engine::new(&Options {
        functions: Functions::Sprig,
        extra: &[FUNCTIONS, YAML_FUNCTIONS],
        missing_key: MissingKey::Zero,
        now: release.now,
        seed: release.seed,
        ..Options::default()
    });
    // The deepest go first, so that a parent's definitions replace its subcharts'.
    let mut order: Vec<_> = templates.iter().collect();
    order.sort_by_key(|(name, _)| Reverse((name.matches('/').count(), *name)));
    for (name, template) in &order {
        engine.parse(name, template.text).map_err(|error| translated(error, &templates))?;
    }
    let mut written = Vec::new();
    for (name, template) in order.into_iter().filter(|(name, _)| !path::base(name).starts_with('_')) {
        let own = [("Name", Value::from(name.as_str())), ("BasePath", template.base_path.as_str().into())];
        insert(&template.dot, "Template", Value::map(own));
        let output = engine.execute(name, &template.dot).map_err(|error| translated(error, &templates))?;
        tree.allowance.spend(output.text.len() + size_of_val(output.pieces.as_slice()))?;
        written.push(Written {
            name: name.clone(),
            file: template.file.to_string(),
            output: tidied(output, &templates),
        });
    }
    written.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(written)
}

/// Gives the chart's own dot.
fn gather<'a>(
    chart: &'a Chart,
    full_name: &str,
    values: Value,
    shared: &[(&'static str, Value)],
    ledger: &mut Ledger,
    templates: &mut Templates<'a>,
) -> Value {
    let subcharts = empty_map();
    for subchart in &chart.subcharts {
        let (name, own) = (format!("{full_name}/charts/{}", subchart.name), values.get(&subchart.name));
        insert(
            &subcharts,
            &subchart.name,
            gather(subchart, &name, own.unwrap_or_else(empty_map), shared, ledger, templates),
        );
    }
    let files = objects::files(chart.files.iter().map(|(name, text)| (name.clone(), text.as_str().into())));
    let metadata = objects::metadata(chart, full_name == chart.name, ledger);
    let own = [("Chart", metadata), ("Files", files), ("Values", objects::values(values)), ("Subcharts", subcharts)];
    let dot = Value::map(own.into_iter().chain(shared.iter().cloned()));
    for (name, text) in
        chart.templates.iter().filter(|(name, _)| !chart.is_library() || path::base(name).starts_with('_'))
    {
        let (file, base_path) = (path::join(&chart.folder, name).into(), format!("{full_name}/templates"));
        templates.insert(format!("{full_name}/{name}"), Template { text, file, base_path, dot: dot.clone() });
    }
    dot
}

/// Without Go's `<no value>`, and with each piece's file named as the repository names it.
fn tidied(Output { text, mut pieces }: Output, templates: &Templates) -> Output {
    let mut tidy = String::new();
    for piece in &mut pieces {
        let start = tidy.len();
        tidy += &text[piece.range.clone()].replace(NO_VALUE, "");
        piece.range = start..tidy.len();
        if let Some(template) = templates.get(&*piece.file) {
            piece.file = template.file.clone();
        }
    }
    Output { text: tidy, pieces }
}

fn translated(error: template::Error, templates: &Templates) -> Error {
    let located = |error: Error, file: &str, line| match templates.get(file) {
        Some(template) => error.in_file(&template.file, Some(line)),
        None => error,
    };
    match error {
        template::Error::Bound => Error::Bound(Bound),
        template::Error::Unsupported(function) => Error::unknown(Unsupported::Feature, &format!("Helm {function}")),
        template::Error::NoTemplate(ref name) => Error::failed(error.to_string(), korean::no_template(name)),
        template::Error::Parse { file, line, message } => {
            let last_part = message.rsplit(": ").next().unwrap_or_default();
            located(
                Error::failed(format!("parse error at ({file}:{line}): {last_part}"), korean::parse_error(&message)),
                &file,
                line,
            )
        }
        template::Error::Exec(outermost) => {
            let chain: Vec<&ExecError> = std::iter::successors(Some(&*outermost), |error| match &error.cause {
                Some(template::Error::Exec(inner)) => Some(&**inner),
                _ => None,
            })
            .collect();
            let place = chain.iter().rfind(|error| error.file != INLINE_NAME).unwrap_or(&chain[0]);
            located(execution_failure(&chain), &place.file, place.line)
        }
    }
}

/// Helm lists the calls that led to the failure, the outermost first.
fn execution_failure(chain: &[&ExecError]) -> Error {
    let place = |error: &ExecError| format!("{}:{}:{}", error.file, error.line, error.column);
    let innermost = chain[chain.len() - 1];
    if let Some((_, words)) = innermost.message.split_once(OWN_MESSAGE) {
        return Error::failed(
            format!("execution error at ({}): {words}", place(chain[0])),
            korean::refused_by_chart(words),
        );
    }
    let explanation = match &innermost.cause {
        Some(template::Error::NoTemplate(name)) => korean::no_template(name),
        _ => korean::execution_error(&innermost.context, &innermost.message),
    };
    let is_call_error = innermost.cause.is_none() && innermost.message.starts_with("error calling ");
    if is_call_error || chain.iter().any(|error| error.message.starts_with("error calling tpl")) {
        return Error::failed(chain[0].to_string(), explanation);
    }
    let entry = |error: &&ExecError| {
        format!(
            "{}\n  executing \"{}\" at <{}>:\n    {}",
            place(error),
            error.template,
            error.context,
            error.message.trim_end()
        )
    };
    let entries: Vec<_> = chain.iter().map(entry).chain(innermost.cause.iter().map(ToString::to_string)).collect();
    Error::failed(entries.join("\n"), explanation)
}
