//! Where in a text a fault of admission lies, and what would mend it there.

use sai_kinds::admission::{Fault, Remedy, Stage, within};
use sai_lang::yaml::{Document, Objector, Problem};

/// `prefix` is the path of the object within the document, which is not empty inside a `List`.
pub(super) fn problem(fault: &Fault, document: &Document, prefix: &str) -> Problem {
    let path = within(prefix, &fault.path);
    let objector = match fault.stage {
        Stage::Header | Stage::Metadata | Stage::Mapping | Stage::Naming => Objector::Parser,
        Stage::Limit => Objector::Simulator,
        _ => Objector::ApiServer,
    };
    let is_about_key = matches!(fault.remedy, Remedy::Key | Remedy::Rename(_));
    let place = if is_about_key { Document::problem_at_key } else { Document::problem_at_value };
    let problem = place(document, &path, objector, &fault.message, fault.explanation.clone());
    // Behind an alias, or over several lines, the underlined text is not what a fix would replace.
    let is_exact = document.has_place(&path)
        && (is_about_key || problem.range != document.key_range(&path) || path.ends_with(']'));
    let replacement = match &fault.remedy {
        Remedy::Rename(text) | Remedy::Replace(text) if is_exact => text.clone(),
        Remedy::Quote if is_exact => match document.source().get(problem.range.clone()) {
            Some(written) if !written.starts_with(['*', '&', '!', '-']) || written.parse::<f64>().is_ok() => {
                format!("\"{written}\"")
            }
            _ => return problem,
        },
        _ => return problem,
    };
    problem.with_fix(Some(replacement))
}
