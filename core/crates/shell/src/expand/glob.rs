//! The patterns of `case`, of `${name#pattern}` and of file names, which are matched as regular expressions.

use regex_lite::{NoExpand, Regex, escape};

use super::{Field, Origin};
use crate::machine::{Jump, Shell, certain};
use crate::syntax::{Trim, Word};
use crate::tools::pattern::bounded;
use crate::{Data, Doubt, Gap, Presence};

/// A character of a pattern, and whether quotes have taken its meaning away.
pub(super) type Letter = (char, bool);

/// Translates a pattern. `star` is what stands for `*`.
fn translate(mut letters: &[Letter], star: &str) -> String {
    let mut regex = String::new();
    while let [first, rest @ ..] = letters {
        letters = rest;
        match (*first, rest) {
            (('*', false), _) => regex.push_str(star),
            (('?', false), _) => regex.push('.'),
            (('\\', false), [(next, _), rest @ ..]) => {
                regex.push_str(&escape(&next.to_string()));
                letters = rest;
            }
            (('[', false), _) => {
                let (class, rest) = bracket(rest).unwrap_or((r"\[".to_owned(), rest));
                regex.push_str(&class);
                letters = rest;
            }
            ((c, _), _) => regex.push_str(&escape(&c.to_string())),
        }
    }
    regex
}

/// The class that follows a `[`, and what follows it. `None` if it is never closed.
fn bracket(letters: &[Letter]) -> Option<(String, &[Letter])> {
    let negated = matches!(letters.first(), Some(('!' | '^', false)));
    let letters = &letters[usize::from(negated)..];
    let (mut class, mut in_name) = (String::from(if negated { "[^" } else { "[" }), false);
    for (index, letter) in letters.iter().enumerate() {
        match *letter {
            (']', false) if index > 0 && !in_name => return Some((class + "]", &letters[index + 1..])),
            ('[', false) if matches!(letters.get(index + 1), Some((':', _))) => {
                in_name = true;
                class.push('[');
            }
            (c, _) if in_name => {
                in_name = c != ']';
                class.push(c);
            }
            ('-', false) => class.push('-'),
            (c, _) => class.push_str(&escape(&c.to_string())),
        }
    }
    None
}

/// A pattern that a program was given for whole names, as `find -name` is.
pub(crate) fn name_pattern(pattern: &str) -> Option<Regex> {
    bounded(&format!("(?s)^{}$", translate(&Vec::from_iter(pattern.chars().map(|c| (c, false))), ".*")))
}

fn is_pattern(letters: &[Letter]) -> bool {
    let is_class = |start: usize| letters[start..].contains(&(']', false));
    letters.iter().any(|letter| matches!(letter, ('*' | '?', false)))
        || letters.iter().position(|letter| *letter == ('[', false)).is_some_and(is_class)
}

fn text_of(letters: &[Letter]) -> String {
    letters.iter().map(|letter| letter.0).collect()
}

impl Shell<'_> {
    pub fn matches(&mut self, text: &str, pattern: &Word) -> Result<bool, Jump> {
        Ok(self.compile(text, pattern, "^", ".*", "$")?.is_match(text))
    }

    pub(super) fn trimmed(&mut self, text: &str, trim: Trim, pattern: &Word) -> Result<String, Jump> {
        let (before, star, after) = match trim {
            Trim::ShortestPrefix => ("^", ".*?", "(.*)"),
            Trim::LongestPrefix => ("^", ".*", "(.*)"),
            Trim::ShortestSuffix => ("^(.*)", ".*", "$"),
            Trim::LongestSuffix => ("^(.*?)", ".*", "$"),
        };
        let kept = self.compile(text, pattern, before, star, after)?.captures(text).and_then(|found| found.get(1));
        Ok(kept.map_or(text, |kept| kept.as_str()).to_owned())
    }

    pub(super) fn replaced(
        &mut self,
        text: &str,
        pattern: &Word,
        with: &str,
        everywhere: bool,
    ) -> Result<String, Jump> {
        let regex = self.compile(text, pattern, "", ".*", "")?;
        if regex.as_str() == "(?s)" {
            return Ok(text.to_owned());
        }
        self.spend(regex.find_iter(text).count().saturating_mul(with.len()))?;
        Ok(regex.replacen(text, usize::from(!everywhere), NoExpand(with)).into_owned())
    }

    /// The right side of `=~`, in which what is quoted stands for itself.
    pub fn regular_expression(&mut self, word: &Word) -> Result<String, Jump> {
        let letters = self.letters(word)?.into_iter();
        Ok(letters.map(|(c, is_quoted)| if is_quoted { escape(&c.to_string()) } else { c.into() }).collect())
    }

    fn letters(&mut self, pattern: &Word) -> Result<Vec<Letter>, Jump> {
        let mut letters = Vec::new();
        for piece in self.pieces(pattern)? {
            letters.extend(certain(&piece.data)?.chars().map(|c| (c, piece.origin == Origin::Quoted)));
        }
        Ok(letters)
    }

    fn compile(&mut self, text: &str, pattern: &Word, before: &str, star: &str, after: &str) -> Result<Regex, Jump> {
        let letters = self.letters(pattern)?;
        self.spend((text.len() + letters.len()).saturating_mul(letters.len() + 8) / 16)?;
        let regex = bounded(&format!("(?s){before}{}{after}", translate(&letters, star)));
        regex.ok_or_else(|| Gap::Syntax(text_of(&letters)).into())
    }

    /// The files that a field names as a pattern, or else the field itself.
    pub(super) fn file_names(&mut self, Field { mut data, letters }: Field) -> Result<Vec<Data>, Jump> {
        if self.local.options.no_glob || data.doubt.is_some() || !is_pattern(&letters) {
            return Ok(vec![data]);
        }
        // One like `what?` or `[1,2]` finds nothing among an image's own files.
        let is_wide = letters.contains(&('*', false)) || data.text.starts_with('/');
        let mut found = vec![String::new()];
        for (index, name) in letters.split(|letter| letter.0 == '/').enumerate() {
            found.iter_mut().filter(|_| index > 0).for_each(|path| path.push('/'));
            if !is_pattern(name) {
                found.iter_mut().for_each(|path| path.push_str(&text_of(name)));
                continue;
            }
            self.spend(name.len().saturating_mul(name.len()) / 16 + found.len() * self.run.files.len() * 8)?;
            let regex = bounded(&format!("(?s)^{}$", translate(name, ".*")));
            let shows_hidden = name.first().is_some_and(|letter| letter.0 == '.');
            let fits = |name: &&str| regex.as_ref().is_some_and(|regex| regex.is_match(name));
            for path in std::mem::take(&mut found) {
                let (files, folder) = (&self.run.files, self.path(&path));
                if is_wide && !files.is_complete(&folder) {
                    data.doubt = Some(Doubt::Gap(Gap::File(data.text.clone())));
                    return Ok(vec![data]);
                }
                let names = files.names_in(&folder).into_iter().filter(|name| shows_hidden || !name.starts_with('.'));
                found.extend(names.filter(fits).map(|name| format!("{path}{name}")));
            }
        }
        found.retain(|path| match self.run.files.at(&self.path(path)) {
            Presence::File(_) => !path.ends_with('/'),
            presence => presence == Presence::Folder,
        });
        Ok(if found.is_empty() { vec![data] } else { found.into_iter().map(Data::known).collect() })
    }
}
