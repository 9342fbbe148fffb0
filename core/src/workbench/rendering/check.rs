//! The problems of a file that is rendered: its own, and those of the rendered fields that it set.

use std::ops::Range;

use sai_lang::json::Json;
use sai_lang::yaml::{self, Objector, Problem, Severity};
use sai_render::{Error, Manifest, Rendering, Role, Source, Tool};

use super::{Member, Part, korean};
use crate::store::{Files, Store};
use crate::workbench::listing;
use crate::workbench::manifest::is_manifest;
use crate::{api, limits, lint};

/// `files` holds the file as it is in the editor.
pub fn check(files: &Files, name: &str, member: &Member, store: &Store) -> Vec<Problem> {
    let text = files.get(name).map_or("", |text| text);
    let mut problems = Vec::new();
    if member.part != Part::Template && (is_manifest(name) || Tool::of_file(name).is_some()) {
        problems.extend(
            yaml::parse_each(text)
                .into_iter()
                .flat_map(|read| read.map_or_else(|found| found, |document| document.warnings)),
        );
    }
    // A chart's values may hold tags for its `tpl` to fill.
    problems.retain(|problem| {
        problem.is_error() || member.part != Part::Data || problem.explanation != yaml::korean::helm()
    });
    if problems.iter().any(Problem::is_error) {
        return problems;
    }
    // These have exact ranges and fixes, but an overlay may mend what they complain of.
    let as_written = if member.part == Part::Resource { lint::check(text, store) } else { Vec::new() };
    for unit in member.units.iter().take(limits::CHECKED_UNITS) {
        let found = match unit.render(files) {
            Ok(rendering) => rendering.iter().flat_map(|rendering| of_rendered(rendering, name, text, store)).collect(),
            Err(error) => Vec::from_iter(of_failure(&error, name, text)),
        };
        for problem in found {
            let exact = as_written
                .iter()
                .find(|other| (other.line, &other.explanation) == (problem.line, &problem.explanation));
            let problem = exact.cloned().unwrap_or(problem);
            problems.extend((!problems.contains(&problem)).then_some(problem));
        }
    }
    api::tidy(&mut problems);
    problems
}

/// The bytes of a line, from 1, without its margins.
fn line_range(text: &str, line: usize) -> Range<usize> {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let content = text[start..].lines().next().unwrap_or_default();
    start + content.len() - content.trim_start().len()..start + content.trim_end().len()
}

fn of_failure(error: &Error, name: &str, text: &str) -> Option<Problem> {
    let problem = |line, objector, explanation| Problem::new(text, line_range(text, line), objector, "", explanation);
    match error {
        Error::Failed(failure) if failure.file.as_deref() == Some(name) => {
            Some(problem(failure.line.unwrap_or(1), Objector::Parser, failure.explanation.clone()))
        }
        Error::Failed(_) => {
            Some(problem(1, Objector::Simulator, korean::broken_elsewhere(error)).with_severity(Severity::Notice))
        }
        _ => Some(problem(1, Objector::Simulator, error.explanation()).with_severity(Severity::Notice)),
    }
}

fn of_rendered(rendering: &Rendering, name: &str, text: &str, store: &Store) -> Vec<Problem> {
    let (mut listed, mut fields) = (String::new(), Vec::new());
    for manifest in &rendering.manifests {
        for line in listing::lines(&manifest.value) {
            listed += &format!("{}{}{}\n", line.lead, line.key, line.value);
            fields.push(Some((manifest, line.path)));
        }
        listed += "---\n";
        fields.push(None);
    }
    let moved = |problem: Problem| {
        let (manifest, path) = fields.get(problem.line - 1)?.as_ref()?;
        let line = blamed_line(manifest, path, name)?;
        let moved = Problem::new(text, line_range(text, line), problem.objector, &problem.message, problem.explanation);
        Some(moved.with_severity(problem.severity))
    };
    lint::check(&listed, store).into_iter().filter_map(moved).collect()
}

/// A scalar is the work of whatever set it last. A map or a list is that of the file which brought it in.
fn blamed_line(manifest: &Manifest, path: &str, name: &str) -> Option<usize> {
    let (origins, value) = (manifest.origins(path), manifest.value.at(path));
    let decisive = if value.is_object() || value.is_array() { origins.last() } else { origins.first() };
    let mut blamed = decisive.into_iter().chain(origins.iter().filter(|origin| origin.role == Role::Template));
    blamed.find_map(|origin| match &origin.source {
        Source::File { name: file, line } if file == name => Some(*line),
        _ => None,
    })
}
