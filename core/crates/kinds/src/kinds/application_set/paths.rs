//! The two kinds of pattern that a Git generator has. Neither gives `**` or `{a,b}` a meaning.

use glob::{MatchOptions, Pattern};
use sai_lang::path;

fn matches(pattern: &str, text: &str, stops_at_slashes: bool) -> bool {
    let mut letters: Vec<_> = pattern.replace("[^", "[!").chars().collect();
    letters.dedup_by(|next, last| (*last, *next) == ('*', '*'));
    let options = MatchOptions { require_literal_separator: stops_at_slashes, ..MatchOptions::new() };
    Pattern::new(&String::from_iter(letters)).is_ok_and(|pattern| pattern.matches_with(text, options))
}

/// Go's `path.Match`, for `directories`. `*` stops at a slash, and `./a` or `a/` is not `a`.
pub fn matches_folder(pattern: &str, folder: &str) -> bool {
    matches(pattern, folder, true)
}

/// `git ls-files`, for `files`. `*` crosses slashes, and a folder stands for all that is in it.
pub fn matches_pathspec(pattern: &str, file: &str) -> bool {
    let pattern = path::clean(pattern);
    path::below(&pattern, file).is_some() || matches(&pattern, file, false)
}

#[cfg(test)]
#[test]
fn a_star_crosses_slashes_only_for_files() {
    assert!(matches_folder("envs/**", "envs/dev") && !matches_folder("envs/**", "envs/dev/eu"));
    assert!(!matches_folder("./envs/*", "envs/dev") && !matches_folder("envs/{dev,prod}", "envs/dev"));
    assert!(matches_pathspec("./a/*/x.json", "a/b/c/x.json") && matches_pathspec("a/b/", "a/b/c/x.json"));
    assert!(!matches_pathspec("a/**/x.json", "a/x.json"));
}
