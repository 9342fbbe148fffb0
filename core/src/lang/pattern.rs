//! Regular expressions, which both expr and PromQL take from Go.

use regex_lite::{Regex, RegexBuilder};

use crate::limits;

pub(crate) enum BadPattern {
    /// Go refuses it too.
    Invalid(String),
    /// Go may accept it: it has a Unicode class or literal quoting, or is very large.
    Unsupported,
}

pub(crate) fn compile(pattern: &str) -> Result<Regex, BadPattern> {
    RegexBuilder::new(pattern).size_limit(limits::PATTERN_BYTES).build().map_err(|problem| {
        let problem = problem.to_string();
        // A brace that starts no repetition is a literal in Go.
        if problem.contains("limit") || ["\\p", "\\P", "\\Q", "{"].iter().any(|feature| pattern.contains(feature)) {
            BadPattern::Unsupported
        } else {
            BadPattern::Invalid(format!("error parsing regexp: {problem}: `{pattern}`"))
        }
    })
}

/// A pattern that must match the whole text, as all of PromQL's do.
pub(super) fn compile_anchored(pattern: &str) -> Result<Regex, BadPattern> {
    compile(&format!("^(?:{pattern})$"))
}
