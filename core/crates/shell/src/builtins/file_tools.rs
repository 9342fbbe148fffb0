//! The commands that work on files. Each gives `None` for a use that this shell cannot follow.

use crate::files::{parent, resolve};
use crate::machine::{Jump, Shell, certain};
use crate::{Data, Presence};

type Followed = Result<Option<i64>, Jump>;

/// The letters of the options and the other words, if no option is outside `known`.
fn flags<'w>(words: &'w [Data], known: &str) -> Option<(String, Vec<&'w Data>)> {
    let (options, names): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.text.starts_with('-'));
    let letters: String = options.iter().map(|option| &option.text[1..]).collect();
    (options.iter().all(|option| option.text != "-") && letters.chars().all(|letter| known.contains(letter)))
        .then_some((letters, names))
}

impl Shell<'_> {
    fn missing(&mut self, tool: &str, name: &Data) -> Result<i64, Jump> {
        self.complain(&format!("{tool}: can't open '{}': No such file or directory", name.text), 1)
    }

    pub(super) fn cat(&mut self, words: &[Data]) -> Followed {
        let Some((_, names)) = flags(words, "") else { return Ok(None) };
        if names.is_empty() {
            let input = self.stdin.take_all();
            return self.print(&input).map(Some);
        }
        let mut status = 0;
        for name in names {
            status |= match self.read_file(name)? {
                Some(data) => self.print(&data)?,
                None => self.missing("cat", name)?,
            };
        }
        Ok(Some(status))
    }

    pub(super) fn tee(&mut self, words: &[Data]) -> Followed {
        let Some((letters, names)) = flags(words, "a") else { return Ok(None) };
        let (input, mut status) = (self.stdin.take_all(), 0);
        for name in names {
            status |= match self.open(name, !letters.is_empty()) {
                Some(sink) => self.write(&sink, &input)?,
                None => self.missing("tee", name)?,
            };
        }
        self.print(&input).map(|_| Some(status))
    }

    pub(super) fn touch(&mut self, words: &[Data]) -> Followed {
        let Some((_, names)) = flags(words, "") else { return Ok(None) };
        let mut status = i64::from(names.is_empty());
        for name in names {
            if self.run.files.at(&self.path(&name.text)) != Presence::Folder && self.open(name, true).is_none() {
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
            let why_not = match (self.run.files.at(&path), self.run.files.at(parent(&path))) {
                _ if name.doubt.is_some() => {
                    self.run.files.admit_strangers();
                    continue;
                }
                (_, Presence::File(_)) => "Not a directory",
                (Presence::File(_), _) => "File exists",
                (Presence::Folder, _) if letters.is_empty() => "File exists",
                (_, Presence::Absent) if letters.is_empty() => "No such file or directory",
                _ => {
                    self.run.files.make_folders(&path);
                    continue;
                }
            };
            status = self.complain(&format!("mkdir: can't create directory '{}': {why_not}", name.text), 1)?;
        }
        Ok(Some(status))
    }

    pub(super) fn remove(&mut self, words: &[Data]) -> Followed {
        let Some((letters, names)) = flags(words, "rRf") else { return Ok(None) };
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

    /// `cp` and `mv`, of one known file.
    pub(super) fn copy(&mut self, tool: &str, words: &[Data]) -> Followed {
        let names = flags(words, "f").map(|(_, names)| names).unwrap_or_default();
        let [from @ Data { doubt: None, .. }, to @ Data { doubt: None, .. }] = names[..] else { return Ok(None) };
        let (source, mut target) = (self.path(&from.text), self.path(&to.text));
        if self.run.files.at(&target) == Presence::Folder || to.text.ends_with('/') {
            target = resolve(&target, super::base_name(&source));
        }
        let data = match self.run.files.at(&source) {
            Presence::Absent => return self.missing(tool, from).map(Some),
            Presence::File(data) if source != target => data.clone(),
            _ => {
                self.run.files.forget(&target);
                return Ok(None);
            }
        };
        let Some(sink) = self.open(&Data::known(target), false) else { return self.missing(tool, to).map(Some) };
        if tool == "mv" {
            self.run.files.remove(&source);
        }
        self.write(&sink, &data).map(Some)
    }

    pub(super) fn change_folder(&mut self, words: &[Data]) -> Followed {
        let [name] = words else { return Ok(None) };
        if name.text.starts_with('-') {
            return Ok(None);
        }
        let path = self.path(certain(name)?);
        if path.len() > 4096 {
            return Ok(None);
        }
        let exists = match self.run.files.at(&path) {
            Presence::Folder => true,
            Presence::File(_) | Presence::Absent => false,
            // Like a file that `cat` reads, it is the image's or the work of another program.
            Presence::Unknown => self.described("cd").map_or_else(
                || {
                    self.run.assumed.insert("cd".into());
                    true
                },
                |cd| cd.exit_code == 0,
            ),
        };
        if !exists {
            let status = if self.is_bash() { 1 } else { 2 };
            return self.complain(&format!("sh: cd: can't cd to {}", name.text), status).map(Some);
        }
        self.local.folder = path;
        Ok(Some(0))
    }

    pub(super) fn print_folder(&mut self) -> Followed {
        match self.local.folder.starts_with('/') {
            true => self.print(&Data::known(format!("{}\n", self.local.folder))).map(Some),
            false => Ok(None),
        }
    }
}
