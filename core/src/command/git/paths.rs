//! The files that a command line's paths name, and those that `.gitignore` hides.

use regex_lite::Regex;

use crate::store::Files;
use crate::world::git::SCRATCH_FOLDER;
use sai_lang::pattern::compile_anchored;

/// A wildcard pattern as a regular expression. `any` is what `?` matches.
fn wildcards(pattern: &str, any: &str) -> Option<Regex> {
    let (mut expression, mut rest) = (String::new(), pattern);
    while let Some(first) = rest.chars().next() {
        let class_end = rest.get(2..).filter(|_| first == '[').and_then(|tail| tail.find(']'));
        let (part, length) = match (first, class_end) {
            _ if rest.starts_with("**/") => ("(?:.*/)?".to_owned(), 3),
            _ if rest == "**" => (".*".to_owned(), 2),
            ('*', _) => (format!("{any}*"), 1),
            ('?', _) => (any.to_owned(), 1),
            (_, Some(end)) => (rest[..end + 3].replacen("[!", "[^", 1), end + 3),
            ('\\', _) => {
                let escaped = rest[1..].chars().next()?;
                (regex_lite::escape(&escaped.to_string()), 1 + escaped.len_utf8())
            }
            _ => (regex_lite::escape(&first.to_string()), first.len_utf8()),
        };
        expression += &part;
        rest = &rest[length..];
    }
    compile_anchored(&expression).ok()
}

/// One path of a command line.
pub(super) struct Pathspec {
    pub typed: String,
    /// From the root of the work tree, which itself is empty.
    pub path: String,
    pattern: Option<Regex>,
}

impl Pathspec {
    pub fn new(typed: &str, path: String) -> Pathspec {
        // Here `*` also matches a slash.
        let pattern = path.contains(['*', '?', '[']).then(|| wildcards(&path, ".")).flatten();
        Pathspec { typed: typed.to_owned(), path, pattern }
    }

    pub fn is_folder_of(&self, file: &str) -> bool {
        self.path.is_empty() || file.strip_prefix(&self.path).is_some_and(|rest| rest.starts_with('/'))
    }

    pub fn covers(&self, file: &str) -> bool {
        self.path == file || self.is_folder_of(file) || self.pattern.as_ref().is_some_and(|it| it.is_match(file))
    }
}

/// No path at all stands for every file.
pub(super) fn any_covers(paths: &[Pathspec], file: &str) -> bool {
    paths.is_empty() || paths.iter().any(|path| path.covers(file))
}

struct Rule {
    /// Where its `.gitignore` lies, with a closing slash unless that is the root.
    folder: String,
    pattern: Regex,
    is_exception: bool,
    is_for_folders: bool,
}

/// The rules of all `.gitignore` files. A later one wins.
pub(super) struct Ignored(Vec<Rule>);

impl Ignored {
    pub fn of(files: &Files) -> Ignored {
        let lists = files.iter().filter_map(|(name, text)| Some((name.strip_suffix(".gitignore")?, text)));
        let mut lists: Vec<_> = lists.filter(|(folder, _)| folder.is_empty() || folder.ends_with('/')).collect();
        lists.sort_by_key(|(folder, _)| folder.len());
        let rules = lists.into_iter().flat_map(|(folder, text)| {
            text.trim_start_matches('\u{feff}').lines().filter_map(move |line| rule(folder, line.trim_end()))
        });
        Ignored(rules.take(crate::limits::IGNORE_RULES).collect())
    }

    /// No exception brings back a file whose folder is hidden.
    pub fn hides(&self, file: &str) -> bool {
        file.starts_with(SCRATCH_FOLDER)
            || file.match_indices('/').any(|(end, _)| self.matches(&file[..end], true))
            || self.matches(file, false)
    }

    fn matches(&self, path: &str, is_folder: bool) -> bool {
        let applies = |rule: &&Rule| {
            (is_folder || !rule.is_for_folders)
                && path.strip_prefix(&rule.folder).is_some_and(|inner| rule.pattern.is_match(inner))
        };
        self.0.iter().rfind(applies).is_some_and(|rule| !rule.is_exception)
    }
}

fn rule(folder: &str, line: &str) -> Option<Rule> {
    if line.is_empty() || line.starts_with('#') {
        return None;
    }
    let pattern = line.strip_prefix('!').unwrap_or(line).trim_end_matches('/');
    let anchored = match pattern.contains('/') {
        true => pattern.trim_start_matches('/').to_owned(),
        false => format!("**/{pattern}"),
    };
    Some(Rule {
        folder: folder.to_owned(),
        pattern: wildcards(&anchored, "[^/]")?,
        is_exception: line.starts_with('!'),
        is_for_folders: line.ends_with('/'),
    })
}
