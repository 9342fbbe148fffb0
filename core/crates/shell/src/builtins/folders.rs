//! `find`, `tree` and `rmdir`. Each gives `None` for a folder that is not wholly known.

use super::Followed;
use crate::Presence;
use crate::expand::name_pattern;
use crate::files::base_name;
use crate::machine::{Jump, Shell};
use crate::tools::Flags;

struct Entry {
    /// As `find` prints it.
    shown: String,
    is_folder: bool,
    /// For it and each folder around it below the top, outermost first, whether it is the last of its folder.
    is_last: Vec<bool>,
}

impl Shell<'_> {
    /// A path and all that is below it, each folder before what it holds.
    fn walk(&mut self, top: &str, depth: usize, shows_hidden: bool) -> Result<Vec<Entry>, Jump> {
        let (mut found, mut left) = (Vec::new(), vec![(top.to_owned(), Vec::new())]);
        while let Some((shown, is_last)) = left.pop() {
            let path = self.path(&shown);
            let is_folder = self.run.files.at(&path) == Presence::Folder;
            if is_folder && is_last.len() < depth {
                self.spend(self.run.files.len() * 2)?;
                let names = self.run.files.names_in(&path).into_iter();
                for (index, name) in names.filter(|name| shows_hidden || !name.starts_with('.')).rev().enumerate() {
                    left.push((
                        format!("{}/{name}", shown.trim_end_matches('/')),
                        [&is_last[..], &[index == 0]].concat(),
                    ));
                }
            }
            found.push(Entry { shown, is_folder, is_last });
        }
        Ok(found)
    }

    fn is_wholly_known(&self, name: &str) -> bool {
        let (files, path) = (&self.run.files, self.path(name));
        matches!(files.at(&path), Presence::File(_)) || files.is_complete(&path)
    }

    pub(super) fn find(&mut self, words: &[&str]) -> Followed {
        let (tops, mut tests) =
            words.split_at(words.iter().take_while(|word| !word.starts_with(['-', '!', '('])).count());
        let (mut names, mut wants_folders, mut least, mut most) = (Vec::new(), None, Some(0), Some(usize::MAX));
        while let [test, value, rest @ ..] = tests {
            match (*test, *value) {
                ("-name", _) => names.push(name_pattern(value)),
                ("-type", "d" | "f") => wants_folders = Some(*value == "d"),
                ("-mindepth", _) => least = value.parse().ok(),
                ("-maxdepth", _) => most = value.parse().ok(),
                _ => return Ok(None),
            }
            tests = rest;
        }
        let tops = if tops.is_empty() { &["."][..] } else { tops };
        let is_followed = matches!(tests, [] | ["-print"]) && tops.iter().all(|top| self.is_wholly_known(top));
        let (Some(names), Some(least), Some(most), true) =
            (names.into_iter().collect::<Option<Vec<_>>>(), least, most, is_followed)
        else {
            return Ok(None);
        };
        let mut status = 0;
        for top in tops {
            if self.run.files.at(&self.path(top)) == Presence::Absent {
                status = self.complain(&format!("find: '{top}': No such file or directory"), 1)?;
                continue;
            }
            let is_wanted = |entry: &Entry| {
                entry.is_last.len() >= least
                    && wants_folders.is_none_or(|wanted| wanted == entry.is_folder)
                    && names.iter().all(|name| name.is_match(base_name(&entry.shown)))
            };
            let found = self.walk(top, most, true)?.into_iter().filter(is_wanted);
            self.print_text(found.map(|entry| entry.shown + "\n").collect::<String>())?;
        }
        Ok(Some(status))
    }

    pub(super) fn draw_tree(&mut self, words: &[&str]) -> Followed {
        let Ok(flags) = Flags::read(words, "a L:") else { return Ok(None) };
        let (top, depth) = (flags.operands.first().copied().unwrap_or("."), flags.number('L'));
        let (Ok(depth), true) = (depth, flags.operands.len() <= 1 && self.is_wholly_known(top)) else {
            return Ok(None);
        };
        if self.run.files.at(&self.path(top)) != Presence::Folder {
            return self.complain(&format!("{top}  [error opening dir]"), 2).map(Some);
        }
        let entries = self.walk(top, depth.unwrap_or(usize::MAX), flags.has('a'))?;
        let mut text = format!("{top}\n");
        for entry in &entries {
            let Some((is_last, outer)) = entry.is_last.split_last() else { continue };
            text.extend(outer.iter().map(|is_last| if *is_last { "    " } else { "│   " }));
            text.extend([if *is_last { "└── " } else { "├── " }, base_name(&entry.shown), "\n"]);
        }
        let folders = entries.iter().filter(|entry| entry.is_folder).count();
        let counted = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
        let (folders, files) =
            (counted(folders, "directory", "directories"), counted(entries.len() - folders, "file", "files"));
        self.print_text(format!("{text}\n{folders}, {files}\n")).map(Some)
    }

    pub(super) fn remove_folders(&mut self, names: &[&str]) -> Followed {
        if names.is_empty() || names.iter().any(|name| name.starts_with('-') || !self.is_wholly_known(name)) {
            return Ok(None);
        }
        let mut status = 0;
        for name in names {
            let path = self.path(name);
            let why_not = match self.run.files.at(&path) {
                Presence::File(_) => "Not a directory",
                Presence::Absent | Presence::Unknown => "No such file or directory",
                Presence::Folder if !self.run.files.names_in(&path).is_empty() => "Directory not empty",
                Presence::Folder => {
                    self.run.files.remove(&path);
                    continue;
                }
            };
            status = self.complain(&format!("rmdir: failed to remove '{name}': {why_not}"), 1)?;
        }
        Ok(Some(status))
    }
}
