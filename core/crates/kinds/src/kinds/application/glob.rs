//! The patterns of projects, sync windows and `directory.include`. A pattern that is malformed matches nothing.

use glob::{MatchOptions, Pattern};

use crate::limits::GLOB_ALTERNATIVES;

/// `*` also crosses slashes.
pub fn matches(pattern: &str, text: &str) -> bool {
    pattern == "*" || any_alternative(&pattern.replace("**", "*"), text, MatchOptions::new())
}

/// `*` stops at a slash, and `**` does not.
pub fn matches_path(pattern: &str, text: &str) -> bool {
    any_alternative(pattern, text, MatchOptions { require_literal_separator: true, ..MatchOptions::new() })
}

/// Spells out `{a,b}`, the innermost first.
fn any_alternative(pattern: &str, text: &str, options: MatchOptions) -> bool {
    let mut pending = vec![pattern.to_owned()];
    for _ in 0..GLOB_ALTERNATIVES {
        let Some(pattern) = pending.pop() else { break };
        let braces = pattern.split_once('}').and_then(|(head, after)| Some((head.rsplit_once('{')?, after)));
        match braces {
            Some(((before, choices), after)) => {
                let choices = choices.split(',').take(GLOB_ALTERNATIVES);
                pending.extend(choices.map(|choice| [before, choice, after].concat()));
            }
            None if Pattern::new(&pattern).is_ok_and(|pattern| pattern.matches_with(text, options)) => return true,
            None => {}
        }
    }
    false
}

#[cfg(test)]
#[test]
fn stars_and_alternatives() {
    assert!(matches("*.yaml", "a/b.yaml") && matches("{x/*,*.{yml,json}}", "b.json") && !matches("{a,b}", "ab"));
    assert!(matches_path("https://h/org/*", "https://h/org/a") && !matches_path("https://h/*", "https://h/org/a"));
    assert!(matches_path("https://h/**", "https://h/org/a") && !matches("[", "["));
}
