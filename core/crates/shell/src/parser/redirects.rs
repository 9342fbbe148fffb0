//! Reads redirections, and the text of here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use super::words::Quoting;
use super::{Parsed, Parser, lacking};
use crate::Dialect;
use crate::syntax::{Part, Redirect, Source, Stream, Word, bare_text};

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
            if self.dialect != Dialect::Dash && self.take("&>") {
                found.push(self.write(Stream::Out)?);
                found.push(Redirect::Copy { stream: Stream::Error, from: Stream::Out });
                continue;
            }
            let operator = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
            if !operator.starts_with(['<', '>']) {
                return Ok(());
            }
            let number = self.take_while(|c| c.is_ascii_digit());
            if let Some(other) = ["<<<", "<(", ">(", "<&", "<>"].into_iter().find(|other| operator.starts_with(other)) {
                return lacking(other);
            }
            found.push(match number {
                "" | "0" if self.take("<<") => self.here_document()?,
                "" | "0" if self.take("<") => Redirect::Read(self.target()?),
                "" | "1" if self.take(">") => self.write(Stream::Out)?,
                "2" if self.take(">") => self.write(Stream::Error)?,
                _ => return lacking(&format!("{number}{}", &operator[..1])),
            });
        }
    }

    /// What follows a `>`.
    fn write(&mut self, stream: Stream) -> Parsed<Redirect> {
        if self.take("&") {
            return match bare_text(&self.required_word()?) {
                Some("1") => Ok(Redirect::Copy { stream, from: Stream::Out }),
                Some("2") => Ok(Redirect::Copy { stream, from: Stream::Error }),
                other => lacking(&format!(">&{}", other.unwrap_or_default())),
            };
        }
        let append = !self.take("|") && self.take(">");
        Ok(Redirect::Write { stream, path: self.target()?, append })
    }

    fn target(&mut self) -> Parsed<Word> {
        self.skip_blanks();
        match ["<(", ">("].into_iter().find(|process| self.rest.starts_with(process)) {
            Some(process) => lacking(process),
            None => self.required_word(),
        }
    }

    fn here_document(&mut self) -> Parsed<Redirect> {
        let strips_tabs = self.take("-");
        let word = self.required_word()?;
        let mut delimiter = String::new();
        for part in &word {
            let Source::Text(text) = &part.source else { return lacking("<<$") };
            delimiter.push_str(text);
        }
        let (is_literal, text) = (word.iter().any(|part| part.quoted), Rc::new(OnceCell::new()));
        self.documents.push(OpenDocument { delimiter, is_literal, strips_tabs, text: text.clone() });
        Ok(Redirect::HereDocument(text))
    }

    /// Reads the text of the here-documents that the line before has opened.
    pub(super) fn read_documents(&mut self) -> Parsed<()> {
        for document in std::mem::take(&mut self.documents) {
            let mut text = String::new();
            while let Some(whole) = self.rest.split_inclusive('\n').next() {
                self.rest = &self.rest[whole.len()..];
                let line = if document.strips_tabs { whole.trim_start_matches('\t') } else { whole };
                if line.trim_end_matches('\n') == document.delimiter {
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
