//! The patterns of `case` and of `${name#pattern}`, which are matched as regular expressions.

use regex_lite::{Regex, escape};
use sai_lang::pattern;

use super::machine::{Jump, Shell, certain};
use super::syntax::{Trim, Word};
use crate::ShellGap;

/// A character of a pattern, and whether quotes have taken its meaning away.
type Letter = (char, bool);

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

impl Shell<'_> {
    pub fn matches(&mut self, text: &str, pattern: &Word) -> Result<bool, Jump> {
        Ok(self.compile(text, pattern, "^", ".*", "$")?.is_match(text))
    }

    pub fn trimmed(&mut self, text: &str, trim: Trim, pattern: &Word) -> Result<String, Jump> {
        let (before, star, after) = match trim {
            Trim::ShortestPrefix => ("^", ".*?", "(.*)"),
            Trim::LongestPrefix => ("^", ".*", "(.*)"),
            Trim::ShortestSuffix => ("^(.*)", ".*", "$"),
            Trim::LongestSuffix => ("^(.*?)", ".*", "$"),
        };
        let kept = self.compile(text, pattern, before, star, after)?.captures(text).and_then(|found| found.get(1));
        Ok(kept.map_or(text, |kept| kept.as_str()).to_owned())
    }

    fn compile(&mut self, text: &str, pattern: &Word, before: &str, star: &str, after: &str) -> Result<Regex, Jump> {
        let mut letters = Vec::new();
        for piece in self.pieces(pattern)? {
            letters.extend(certain(&piece.data)?.chars().map(|c| (c, piece.is_quoted())));
        }
        self.spend((text.len() + letters.len()).saturating_mul(letters.len() + 8) / 16)?;
        let lacking = |_| ShellGap::Syntax(letters.iter().map(|letter| letter.0).collect()).into();
        pattern::compile(&format!("(?s){before}{}{after}", translate(&letters, star))).map_err(lacking)
    }
}
