//! Regular expressions, which expr, `when` and PromQL take from Go.

use regex_lite::{Regex, RegexBuilder};

use crate::limits;

pub enum BadPattern {
    /// Go refuses it too.
    Invalid(String),
    /// Go may accept it: it has a Unicode class or literal quoting, or is very large.
    Unsupported,
}

/// Whether a pattern is unsupported for its size alone.
pub fn is_too_large(pattern: &str) -> bool {
    pattern.len() > limits::PATTERN_BYTES || build(pattern).is_err_and(|problem| problem.contains("limit"))
}

fn build(pattern: &str) -> Result<Regex, String> {
    RegexBuilder::new(pattern).size_limit(limits::PATTERN_BYTES).build().map_err(|problem| problem.to_string())
}

pub fn compile(pattern: &str) -> Result<Regex, BadPattern> {
    if pattern.len() > limits::PATTERN_BYTES {
        return Err(BadPattern::Unsupported);
    }
    build(pattern).map_err(|problem| {
        // A brace that starts no repetition is a literal in Go.
        if problem.contains("limit") || ["\\p", "\\P", "\\Q", "{"].iter().any(|feature| pattern.contains(feature)) {
            BadPattern::Unsupported
        } else {
            BadPattern::Invalid(format!("error parsing regexp: {problem}: `{pattern}`"))
        }
    })
}

/// A pattern that must match the whole text, as all of PromQL's do.
pub fn compile_anchored(pattern: &str) -> Result<Regex, BadPattern> {
    compile(&format!("^(?:{pattern})$"))
}
