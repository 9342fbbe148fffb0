//! Reads redirections, and the text of here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::words::Quoting;
use super::{Parsed, Parser, lacking, mistake};
use crate::Dialect;
use crate::syntax::{Part, Redirect, STDERR, STDIN, STDOUT, Source, Stream, Target, Word, bare_text};

pub(super) struct OpenDocument {
    delimiter: String,
    /// Quotes in the delimiter keep the text from being expanded.
    is_literal: bool,
    strips_tabs: bool,
    text: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    pub(super) fn redirects(&mut self, found: &mut Vec<Redirect>) -> Parsed<()> {
        loop {
            self.skip_blanks();
            let names_file =
                |rest: &str| rest.trim_start_matches(' ').starts_with(|c: char| c.is_alphabetic() || "/.".contains(c));
            if self.has_extensions()
                && (self.take("&>") || self.rest.strip_prefix(">&").is_some_and(names_file) && self.take(">&"))
            {
                found.push(Redirect { stream: STDOUT, target: self.write()? });
                found.push(Redirect { stream: STDERR, target: Target::Copy(STDOUT) });
                continue;
            }
            let operator = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
            if !operator.starts_with(['<', '>']) || self.at_output_file() {
                return Ok(());
            }
            let number = self.take_while(|c| c.is_ascii_digit());
            let stream = match number.parse::<Stream>() {
                _ if number.is_empty() && operator.starts_with('<') => STDIN,
                _ if number.is_empty() => STDOUT,
                Ok(stream @ 0..=9) => stream,
                _ => return lacking(&format!("{number}{}", &operator[..1])),
            };
            found.push(Redirect { stream, target: self.target()? });
        }
    }

    fn target(&mut self) -> Parsed<Target> {
        if self.rest.starts_with("<>") || self.has_extensions() && self.rest.starts_with(">(") {
            lacking(&self.rest[..2])
        } else if self.take("<<<") {
            self.here_string()
        } else if self.take("<<") {
            self.here_document()
        } else if self.take("<&") || self.take(">&") {
            match bare_text(&self.required_word()?).unwrap_or_default() {
                "-" => Ok(Target::Close),
                word => word.parse().map(Target::Copy).or_else(|_| lacking(&format!(">&{word}"))),
            }
        } else if self.take("<") {
            self.required_word().map(Target::Read)
        } else {
            self.take(">");
            self.write()
        }
    }

    /// What follows a `>`.
    fn write(&mut self) -> Parsed<Target> {
        let append = !self.take("|") && self.take(">");
        self.skip_blanks();
        if self.has_extensions() && self.rest.starts_with(">(") {
            return lacking(">(");
        }
        Ok(Target::Write { path: self.required_word()?, append })
    }

    fn here_string(&mut self) -> Parsed<Target> {
        if self.dialect != Dialect::Bash {
            return mistake("redirection unexpected");
        }
        let mut word = self.required_word()?;
        word.push(Part { source: Source::Text("\n".into()), quoted: true });
        Ok(Target::HereDocument(Rc::new(OnceCell::from(word))))
    }

    fn here_document(&mut self) -> Parsed<Target> {
        let strips_tabs = self.take("-");
        let word = self.required_word()?;
        let mut delimiter = String::new();
        for part in &word {
            let Source::Text(text) = &part.source else { return lacking("<<$") };
            delimiter.push_str(text);
        }
        let (is_literal, text) = (word.iter().any(|part| part.quoted), Rc::new(OnceCell::new()));
        self.documents.push(OpenDocument { delimiter, is_literal, strips_tabs, text: text.clone() });
        Ok(Target::HereDocument(text))
    }

    /// Reads the text of the here-documents that the line before has opened.
    pub(super) fn read_documents(&mut self) -> Parsed<()> {
        for document in std::mem::take(&mut self.documents) {
            let mut text = String::new();
            self.is_cut_short = true;
            while let Some(whole) = self.rest.split_inclusive('\n').next() {
                self.rest = &self.rest[whole.len()..];
                let line = if document.strips_tabs { whole.trim_start_matches('\t') } else { whole };
                if line.trim_end_matches('\n') == document.delimiter {
                    self.is_cut_short = false;
                    break;
                }
                text.push_str(line);
            }
            let word = match document.is_literal {
                true => vec![Part { source: Source::Text(text), quoted: true }],
                false => self.inner(&text).parts("", Quoting::Document)?,
            };
            document.text.get_or_init(|| word);
        }
        Ok(())
    }
}
