//! A folder that is opened or dropped: which of its files come in, and under which names.

use std::collections::BTreeMap;

use crate::korean::folder as korean;
use crate::limits;

/// Folders that are never entered.
pub const SKIPPED: [&str; 2] = [".git", "node_modules"];

/// A file by its path, which starts with the folder's own name. It has no text if it is binary or too large. A
/// skipped folder is one entry, whose path ends in a slash.
pub struct Entry {
    pub path: String,
    pub text: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Opened {
    /// Those that are not there yet.
    pub files: Vec<(String, String)>,
    /// The file to show first.
    pub first: String,
    pub message: String,
}

/// What to say instead of reading this many files.
pub fn refusal_of_count(count: usize) -> Option<String> {
    (count > limits::FOLDER_ENTRIES).then(korean::too_many_entries)
}

/// A part of a chart or an overlay would render wrongly, so a folder comes in whole or not at all. It replaces none of
/// the learner's files, and is not mixed into a folder that differs from it.
pub fn open(entries: Vec<Entry>, own: &BTreeMap<String, String>) -> Result<Opened, String> {
    let top = entries.first().and_then(|entry| entry.path.split_once('/')).map_or("", |(top, _)| top).to_owned();
    let is_repository = entries.iter().any(|entry| entry.path == format!("{top}/.git/"))
        || ["-main", "-master"].iter().any(|archive| top.ends_with(archive));
    let (mut texts, mut skipped) = (BTreeMap::new(), Vec::new());
    for Entry { path, text } in entries {
        let inner = path.split_once('/').map_or(&*path, |(_, inner)| inner).to_owned();
        match text {
            Some(text) => drop(texts.insert(inner, text)),
            None => skipped.push(inner),
        }
    }
    // Applications name their paths from a repository's root, which is why its own folder is left off.
    let numbered = (2..).map(|number: usize| format!("{top}-{number}/"));
    let mut prefixes = is_repository.then(String::new).into_iter().chain([format!("{top}/")]).chain(numbered);
    let is_free = |prefix: &String| {
        texts.iter().all(|(path, text)| own.get(&format!("{prefix}{path}")).is_none_or(|own| own == text))
    };
    let prefix = prefixes.find(is_free).unwrap_or_default();
    let mut files: Vec<_> = texts.into_iter().map(|(path, text)| (format!("{prefix}{path}"), text)).collect();
    let shallowest = files
        .iter()
        .map(|(name, _)| name)
        .min_by_key(|name| (!super::manifest::is_manifest(name), name.matches('/').count()));
    let first = shallowest.ok_or_else(|| korean::no_text(&top))?.clone();
    let count = files.len();
    files.retain(|(name, _)| !own.contains_key(name));
    if own.len() + files.len() > limits::MAX_FILES {
        return Err(korean::too_many_files(&top, files.len(), own.len()));
    }
    if files.iter().map(|(_, text)| text.len()).sum::<usize>() > limits::FOLDER_BYTES {
        return Err(korean::too_large(&top));
    }
    skipped.sort();
    Ok(Opened { files, first, message: korean::opened(&top, &prefix, count, &skipped) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(paths: &str) -> Vec<Entry> {
        let entry = |path: &str| Entry { path: path.into(), text: path.ends_with(".yaml").then(|| "new".into()) };
        paths.split(' ').map(entry).collect()
    }

    fn names(paths: &str, own: &[(&str, &str)]) -> String {
        let own = own.iter().map(|(name, text)| ((*name).into(), (*text).into())).collect();
        open(entries(paths), &own).unwrap().files.into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_folder_keeps_its_name_and_a_repository_becomes_the_root() {
        assert_eq!(names("app/base/a.yaml app/b.yaml", &[]), "app/b.yaml app/base/a.yaml");
        assert_eq!(names("shop/.git/ shop/deploy/a.yaml", &[]), "deploy/a.yaml");
    }

    #[test]
    fn no_file_of_the_learners_is_replaced() {
        assert_eq!(names("app/a.yaml app/b.yaml", &[("app/a.yaml", "mine")]), "app-2/a.yaml app-2/b.yaml");
        assert_eq!(names("app/a.yaml app/b.yaml", &[("app/a.yaml", "new")]), "app/b.yaml");
        assert_eq!(names("shop/.git/ shop/a.yaml", &[("a.yaml", "mine")]), "shop/a.yaml");
    }

    #[test]
    fn what_is_left_out_is_named_and_too_much_is_refused_whole() {
        let none = BTreeMap::new();
        assert!(open(entries("app/a.yaml app/logo.png"), &none).unwrap().message.contains("logo.png"));
        assert!(open(entries("app/logo.png"), &none).is_err());
        let many: Vec<_> = (0..=limits::MAX_FILES).map(|number| format!("app/{number}.yaml")).collect();
        assert!(open(entries(&many.join(" ")), &none).unwrap_err().contains("201"));
    }
}
