//! The commands that work on files. Each gives `None` for a use that this shell cannot follow.

use super::Followed;
use crate::files::{base_name, parent, resolve};
use crate::machine::{Shell, Status, certain};
use crate::{Data, Doubt, Gap, Presence, limits};

/// The letters of the options and the other words, if no option is outside `known`.
fn flags<'w>(words: &'w [Data], known: &str) -> Option<(String, Vec<&'w Data>)> {
    let (options, names): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.text.starts_with('-'));
    let letters: String = options.iter().map(|option| &option.text[1..]).collect();
    (options.iter().all(|option| option.text != "-") && letters.chars().all(|letter| known.contains(letter)))
        .then_some((letters, names))
}

impl Shell<'_> {
    fn missing(&mut self, tool: &str, name: &Data) -> Status {
        self.complain(&format!("{tool}: cannot access '{}': No such file or directory", name.text), 1)
    }

    fn make_room(&mut self, entries: usize) -> Status {
        if self.run.files.len() + entries > limits::SHELL_FILES { Err(Gap::Bytes.into()) } else { Ok(0) }
    }

    pub(super) fn touch(&mut self, words: &[Data]) -> Followed {
        let Some((_, names)) = flags(words, "") else { return Ok(None) };
        let mut status = i64::from(names.is_empty());
        for name in names {
            if self.run.files.at(&self.path(&name.text)) != Presence::Folder && self.open(name, true)?.is_err() {
                status = self.missing("touch", name)?;
            }
        }
        Ok(Some(status))
    }

    pub(super) fn make_folders(&mut self, words: &[Data]) -> Followed {
        let Some((letters, names)) = flags(words, "p") else { return Ok(None) };
        let mut status = i64::from(names.is_empty());
        for name in names {
            let path = self.path(&name.text);
            self.spend(path.len().saturating_mul(path.matches('/').count()))?;
            self.make_room(1)?;
            let why_not = match (self.run.files.at(&path), self.run.files.at(parent(&path))) {
                _ if name.doubt.is_some() => {
                    self.run.files.admit_strangers();
                    continue;
                }
                (_, Presence::File(_)) => "Not a directory",
                (Presence::File(_), _) => "File exists",
                (Presence::Folder, _) if letters.is_empty() => "File exists",
                (_, Presence::Absent) if letters.is_empty() => "No such file or directory",
                (Presence::Absent, _) if self.run.files.is_read_only(&path) => "Read-only file system",
                // Without `-p` it would have failed, had the folder been there with something in it.
                (Presence::Unknown, _) if letters.is_empty() => {
                    self.run.files.put_folder(&path);
                    continue;
                }
                _ => {
                    self.run.files.make_folders(&path);
                    continue;
                }
            };
            status = self.complain(&format!("mkdir: cannot create directory '{}': {why_not}", name.text), 1)?;
        }
        Ok(Some(status))
    }

    pub(super) fn remove(&mut self, words: &[Data]) -> Followed {
        let Some((letters, names)) = flags(words, "rRfv") else { return Ok(None) };
        let (forces, recurses) = (letters.contains('f'), letters.contains(['r', 'R']));
        let mut status = Some(0);
        for name in names {
            let path = self.path(&name.text);
            self.spend(self.run.files.len())?;
            match self.run.files.at(&path) {
                _ if name.doubt.is_some() => {
                    self.run.files.forget(path.split(['*', '?', '[']).next().unwrap_or_default());
                    status = status.filter(|_| forces);
                }
                Presence::Folder if path == "/" || matches!(base_name(name.text.trim_end_matches('/')), "." | "..") => {
                    status = Some(self.complain(&format!("rm: refusing to remove '{}'", name.text), 1)?);
                }
                _ if name.text.is_empty() => status = Some(if forces { 0 } else { self.missing("rm", name)? }),
                Presence::Absent if forces => {}
                Presence::Absent => status = Some(self.missing("rm", name)?),
                Presence::Folder if !recurses => {
                    status = Some(self.complain(&format!("rm: '{}' is a directory", name.text), 1)?);
                }
                presence => {
                    status = status.filter(|_| forces || presence != Presence::Unknown);
                    self.run.files.remove(&path);
                }
            }
        }
        Ok(status)
    }

    /// `cp` and `mv`.
    pub(super) fn copy(&mut self, tool: &str, words: &[Data]) -> Followed {
        let Some((letters, names)) = flags(words, "frRap") else { return Ok(None) };
        let Some((to, sources @ [_, ..])) = names.split_last() else { return Ok(None) };
        let (destination, mut status) = (self.path(&to.text), 0);
        let is_into =
            self.run.files.at(&destination) == Presence::Folder || to.text.ends_with('/') || sources.len() > 1;
        for from in sources {
            let source = self.path(&from.text);
            let is_contents = from.text == "." || from.text.ends_with("/.");
            let target =
                if is_into && !is_contents { resolve(&destination, base_name(&source)) } else { destination.clone() };
            let refusal = match self.run.files.at(&source) {
                presence if presence == Presence::Unknown || from.doubt.is_some() || to.doubt.is_some() => {
                    self.run.files.forget(&target);
                    return Ok(None);
                }
                Presence::Absent => format!("cannot stat '{}': No such file or directory", from.text),
                Presence::Folder if tool == "cp" && !letters.contains(['r', 'R', 'a']) => {
                    format!("-r not specified; omitting directory '{}'", from.text)
                }
                _ if format!("{target}/").starts_with(&format!("{}/", source.trim_end_matches('/'))) => {
                    format!("cannot copy '{}' into itself", from.text)
                }
                _ if self.run.files.is_read_only(&target) => {
                    format!("cannot create '{}': Read-only file system", to.text)
                }
                _ if matches!(self.run.files.at(parent(&target)), Presence::Absent | Presence::File(_)) => {
                    format!("cannot create '{}': No such file or directory", to.text)
                }
                presence
                    if matches!(presence, Presence::File(_)) == (self.run.files.at(&target) == Presence::Folder)
                        && matches!(self.run.files.at(&target), Presence::File(_) | Presence::Folder) =>
                {
                    format!("cannot overwrite '{}' with '{}'", to.text, from.text)
                }
                _ => {
                    self.copy_tree(&source, &target, tool == "mv")?;
                    continue;
                }
            };
            status = self.complain(&format!("{tool}: {refusal}"), 1)?;
        }
        Ok(Some(status))
    }

    /// What the target already holds stays, unless the source has the same name.
    fn copy_tree(&mut self, source: &str, target: &str, moves: bool) -> Status {
        let (copied, mut tree) = (self.run.files.tree(source), self.run.files.tree(target));
        let bytes: usize = copied.files.values().map(|data| data.text.len()).sum();
        self.spend(bytes + self.run.files.len() * 8)?;
        self.make_room(copied.files.len() + copied.folders.len())?;
        if self.run.files.bytes() + bytes > limits::MAX_SHELL_BYTES {
            return Err(Gap::Bytes.into());
        }
        tree.is_open |= copied.is_open;
        tree.files.extend(copied.files);
        tree.folders.extend(copied.folders);
        if moves {
            self.run.files.remove(source);
        }
        self.run.files.graft(target, &tree);
        Ok(0)
    }

    /// No mode is kept. Any makes a script one that can be run.
    pub(super) fn change_mode(&mut self, words: &[Data]) -> Followed {
        let mut status = 0;
        for name in words.iter().filter(|word| word.text != "-R").skip(1) {
            let path = if name.doubt.is_some() { self.path("/") } else { self.path(&name.text) };
            self.spend(self.run.files.len())?;
            self.run.files.change_mode(&path);
            if self.run.files.at(&path) == Presence::Absent {
                status = self.missing("chmod", name)?;
            }
        }
        Ok(Some(status))
    }

    pub(super) fn list_files(&mut self, words: &[Data]) -> Followed {
        let (here, Some((letters, mut names))) = (Data::known("."), flags(words, "1aAlhR")) else { return Ok(None) };
        names.extend(names.is_empty().then_some(&here));
        names.sort_by_key(|name| (self.run.files.at(&self.path(&name.text)) == Presence::Folder, &name.text));
        let (mut printed, mut status, has_titles) = (Data::default(), 0, names.len() > 1 || letters.contains('R'));
        let mut left: Vec<Data> = names.into_iter().rev().cloned().collect();
        while let Some(name) = left.pop() {
            self.spend(self.run.files.len() * 8)?;
            let (files, path) = (&self.run.files, self.path(&name.text));
            let line = |shown: &str, path: &str| match files.at(path) {
                _ if !letters.contains('l') => format!("{shown}\n"),
                Presence::File(data) => format!("-rw-r--r-- {:>7} {shown}\n", data.text.len()),
                _ => format!("drwxr-xr-x {:>7} {shown}\n", 4096),
            };
            match files.at(&path) {
                presence if presence == Presence::Unknown || name.doubt.is_some() => return Ok(None),
                Presence::File(_) => printed.text += &line(&name.text, &path),
                Presence::Folder => {
                    let is_shown = |entry: &&str| letters.contains(['a', 'A']) || !entry.starts_with('.');
                    let entries: Vec<&str> = files.names_in(&path).into_iter().filter(is_shown).collect();
                    if has_titles {
                        printed.text += &format!("{}{}:\n", if printed.text.is_empty() { "" } else { "\n" }, name.text);
                    }
                    let dots = [".", ".."].into_iter().filter(|_| letters.contains('a'));
                    printed
                        .text
                        .extend(dots.chain(entries.iter().copied()).map(|entry| line(entry, &resolve(&path, entry))));
                    let inner = entries
                        .iter()
                        .rev()
                        .filter(|entry| letters.contains('R') && files.at(&resolve(&path, entry)) == Presence::Folder);
                    left.extend(inner.map(|entry| Data::known(format!("{}/{entry}", name.text.trim_end_matches('/')))));
                    printed.doubt =
                        printed.doubt.or((!files.is_complete(&path)).then(|| Doubt::Gap(Gap::File(name.text.clone()))));
                }
                _ => status = self.missing("ls", &name).map(|_| 2)?,
            }
        }
        // A real long listing has owners and times too.
        if letters.contains('l') && !self.system.is_interactive() {
            printed.doubt = Some(Doubt::Gap(Gap::Command("ls -l".into())));
        }
        self.print(&printed).map(|_| Some(status))
    }

    pub(super) fn change_folder(&mut self, words: &[Data]) -> Followed {
        let name = match words {
            [] => self.variable("HOME").unwrap_or_default(),
            [name] if name.text == "-" => self.variable("OLDPWD").unwrap_or_default(),
            [name] if !name.text.starts_with('-') && name.text.len() <= 1024 => name.clone(),
            _ => return Ok(None),
        };
        let path = self.path(certain(&name)?);
        match self.run.files.at(&path) {
            _ if path.len() > 4096 => return Ok(None),
            Presence::Folder => {}
            // Like a file that `cat` reads, it is the work of a program that is assumed to have succeeded.
            Presence::Unknown if self.run.files.is_assumed(&path) => drop(self.run.assumed.insert("cd".into())),
            Presence::Unknown => return Err(crate::machine::Jump::Hold(Doubt::Output("cd".into()))),
            _ if self.is_bash() => {
                return self.own_error(&format!("cd: {}: No such file or directory", name.text), 1).map(Some);
            }
            _ => return self.own_error(&format!("cd: can't cd to {}", name.text), 2).map(Some),
        }
        let old = std::mem::replace(&mut self.local.folder, path);
        self.local.variables.set("OLDPWD", Data::known(old));
        if words.first().is_some_and(|word| word.text == "-") { self.print_folder() } else { Ok(Some(0)) }
    }

    pub(super) fn print_folder(&mut self) -> Followed {
        match self.local.folder.starts_with('/') {
            true => self.print(&Data::known(format!("{}\n", self.local.folder))).map(Some),
            false => Ok(None),
        }
    }
}
