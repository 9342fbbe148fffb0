//! Turns the words of a command into its arguments.

pub(crate) mod arithmetic;
mod braces;
mod glob;
mod parameters;

use crate::machine::{Jump, Shell, certain};
use crate::syntax::{List, Part, Source, Word, bare_text, is_name};
use crate::{Data, Gap};
use glob::Letter;
pub(crate) use glob::name_pattern;

const BLANKS: &str = " \t\n";

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Quoted,
    Literal,
    /// An unquoted expansion, which is split into fields.
    Expanded,
    /// The gap between two arguments of `$@`.
    Boundary,
}

struct Piece {
    data: Data,
    origin: Origin,
}

#[derive(Default)]
struct Field {
    data: Data,
    /// Its characters, among which a pattern is looked for.
    letters: Vec<Letter>,
}

/// Splits the unquoted expansions among the pieces of one word at the characters of `IFS`.
fn split(pieces: Vec<Piece>, separators: &str) -> Vec<Field> {
    let (mut fields, mut open, mut after_blank) = (Vec::new(), None::<Field>, false);
    for Piece { data, origin } in pieces {
        if origin == Origin::Boundary {
            fields.extend(open.take());
        } else if origin != Origin::Expanded || data.doubt.is_some() {
            let field = open.get_or_insert_default();
            field.data.append(&data);
            field.letters.extend(data.text.chars().map(|c| (c, origin == Origin::Quoted)));
        } else {
            for c in data.text.chars() {
                if !separators.contains(c) {
                    let field = open.get_or_insert_default();
                    field.data.text.push(c);
                    field.letters.push((c, false));
                } else if BLANKS.contains(c) {
                    after_blank |= open.is_some();
                    fields.extend(open.take());
                } else {
                    // Blanks before a separator belong to it, and two separators have an empty field between them.
                    fields.extend(open.take().or_else(|| (!after_blank).then(Field::default)));
                    after_blank = false;
                }
            }
        }
    }
    fields.extend(open);
    fields
}

fn is_assignment(word: &Word) -> bool {
    matches!(word.first(), Some(Part { source: Source::Text(text), quoted: false })
        if text.split_once('=').is_some_and(|(name, _)| is_name(name)))
}

impl Shell<'_> {
    /// Expands a command's words. The assignments of `export` and its kin are not split.
    pub fn command_words(&mut self, words: &[Word]) -> Result<Vec<Data>, Jump> {
        if !matches!(words.first().and_then(bare_text), Some("export" | "local" | "readonly" | "declare")) {
            return self.fields(words);
        }
        let mut fields = Vec::new();
        for word in words {
            match is_assignment(word) {
                true => fields.push(self.joined(word)?),
                false => fields.extend(self.fields(std::slice::from_ref(word))?),
            }
        }
        Ok(fields)
    }

    pub fn fields(&mut self, words: &[Word]) -> Result<Vec<Data>, Jump> {
        let mut fields = Vec::new();
        for word in words {
            let alternatives = if self.is_bash() { braces::expand(word)? } else { None };
            for word in alternatives.as_deref().unwrap_or(std::slice::from_ref(word)) {
                for field in split(self.pieces(word)?, &self.separators()?) {
                    self.spend(32)?;
                    fields.extend(self.file_names(field)?);
                }
            }
        }
        Ok(fields)
    }

    pub fn separators(&mut self) -> Result<String, Jump> {
        let separators = self.local.variables.get("IFS").map_or(Ok(BLANKS), certain)?;
        if separators.len() > 64 { Err(Gap::Syntax("IFS".into()).into()) } else { Ok(separators.to_owned()) }
    }

    /// Expands a word that is not split, such as the value of an assignment.
    pub fn joined(&mut self, word: &Word) -> Result<Data, Jump> {
        let mut whole = Data::default();
        for piece in self.pieces(word)? {
            whole.append(&piece.data);
        }
        Ok(whole)
    }

    pub fn known_text(&mut self, word: &Word) -> Result<String, Jump> {
        certain(&self.joined(word)?).map(str::to_owned)
    }

    /// The value of a word as an arithmetic expression.
    pub fn number(&mut self, word: &Word) -> Result<i64, Jump> {
        let sum = self.joined(word)?;
        Ok(certain(&self.calculate(&sum)?)?.parse().unwrap_or(0))
    }

    fn pieces(&mut self, word: &Word) -> Result<Vec<Piece>, Jump> {
        let mut pieces = Vec::new();
        for (index, part) in word.iter().enumerate() {
            let origin = if part.quoted { Origin::Quoted } else { Origin::Expanded };
            let data = match &part.source {
                Source::Text(text) if part.quoted => Data::known(text),
                Source::Text(text) => {
                    let in_home = text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/'));
                    let in_home = in_home.filter(|_| index == 0);
                    if in_home.is_some() {
                        pieces.push(Piece { data: self.value("HOME")?, origin: Origin::Quoted });
                    }
                    self.spend(text.len())?;
                    pieces.push(Piece { data: Data::known(in_home.unwrap_or(text)), origin: Origin::Literal });
                    continue;
                }
                Source::Variable(name) if name == "@" || name == "*" && !part.quoted => {
                    pieces.extend(self.apart(self.local.arguments.clone(), origin)?);
                    continue;
                }
                Source::Variable(name) | Source::Items { name, .. } | Source::Count(name)
                    if name == "PIPESTATUS" && self.is_bash() =>
                {
                    return Err(Gap::Syntax(name.clone()).into());
                }
                Source::Items { name, is_joined } if !is_joined || !part.quoted => {
                    pieces.extend(self.apart(self.local.variables.items(name).to_vec(), origin)?);
                    continue;
                }
                Source::Fallback { name, kind, colon, word } => {
                    // The quotes make a field even of nothing.
                    pieces.push(Piece { data: Data::default(), origin });
                    pieces.extend(self.fallback(name, *kind, *colon, word, origin)?);
                    continue;
                }
                Source::Variable(name) => self.value(name)?,
                Source::Length(name) => self.length(name)?,
                Source::Edited { name, edit } => self.edited(name, edit)?,
                Source::Items { name, .. } => self.joined_by_separator(self.local.variables.items(name)),
                Source::Count(name) => Data::known(self.local.variables.items(name).len().to_string()),
                Source::Item { name, index } => self.item(name, index)?,
                Source::Output(list) => {
                    let mut printed = self.output_of(list)?;
                    printed.text.truncate(printed.text.trim_end_matches('\n').len());
                    printed
                }
                Source::OutputFile(list) => {
                    let (printed, path) = (self.output_of(list)?, format!("/dev/fd/{}", 63 + self.outputs.left.len()));
                    self.run.files.put(&path, printed);
                    Data::known(path)
                }
                Source::Arithmetic(word) => {
                    let sum = self.joined(word)?;
                    self.calculate(&sum)?
                }
                Source::Bad => return Err(self.exit_with("Bad substitution", 2)),
            };
            self.spend(data.text.len() + 1)?;
            pieces.push(Piece { data, origin });
        }
        Ok(pieces)
    }

    /// Items that stay fields of their own, even within quotes.
    fn apart(&mut self, items: Vec<Data>, origin: Origin) -> Result<Vec<Piece>, Jump> {
        self.spend(items.iter().map(|item| item.text.len() + 32).sum())?;
        let boundary = || Piece { data: Data::known(" "), origin: Origin::Boundary };
        Ok(items.into_iter().flat_map(|data| [boundary(), Piece { data, origin }]).skip(1).collect())
    }

    fn output_of(&mut self, list: &List) -> Result<Data, Jump> {
        let (status, printed) = self.outputs.left.pop_front().ok_or_else(|| Jump::Substitute(list.clone()))?;
        self.outputs.last_status = Some(status);
        if self.is_bash() {
            self.local.last_status = status;
        }
        Ok(printed)
    }
}
