//! Regular expressions, which both expr and PromQL take from Go.

use regex_lite::{Regex, RegexBuilder};

const MAX_PATTERN_BYTES: usize = 64 * 1024;

pub(super) enum BadPattern {
    /// Go refuses it too.
    Invalid(String),
    /// Go may accept it: it has a Unicode class or literal quoting, or is very large.
    Unsupported,
}

pub(super) fn compile(pattern: &str) -> Result<Regex, BadPattern> {
    RegexBuilder::new(pattern).size_limit(MAX_PATTERN_BYTES).build().map_err(|problem| {
        let problem = problem.to_string();
        // A brace that starts no repetition is a literal in Go.
        if problem.contains("limit") || ["\\p", "\\P", "\\Q", "{"].iter().any(|feature| pattern.contains(feature)) {
            BadPattern::Unsupported
        } else {
            BadPattern::Invalid(format!("error parsing regexp: {problem}: `{pattern}`"))
        }
    })
}
