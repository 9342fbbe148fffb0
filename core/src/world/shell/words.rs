//! Turns the words of a command into its arguments.

use super::interpreter::{Jump, Shell};
use super::syntax::{Source, Word};
use super::{Data, Ending, arithmetic};

/// The text of a value on which the run's course depends.
pub(super) fn certain(data: &Data) -> Result<&str, Jump> {
    match &data.unknown_from {
        Some(program) => Err(Jump::End(Ending::NeedsOutput(program.clone()))),
        None => Ok(&data.text),
    }
}

pub(super) fn runs_a_command(word: &Word) -> bool {
    word.iter().any(|part| matches!(part.source, Source::Output(_)))
}

impl Shell<'_> {
    /// Expands words, splitting unquoted expansions at white space.
    pub fn fields(&mut self, words: &[Word]) -> Result<Vec<Data>, Jump> {
        let mut fields = Vec::new();
        for word in words {
            let mut open: Option<Data> = None;
            for part in word {
                let value = self.expand(&part.source)?;
                if part.quoted || value.unknown_from.is_some() || matches!(part.source, Source::Text(_)) {
                    open.get_or_insert_default().append(&value);
                    continue;
                }
                for c in value.text.chars() {
                    if c.is_ascii_whitespace() {
                        fields.extend(open.take());
                    } else {
                        open.get_or_insert_default().text.push(c);
                    }
                }
            }
            fields.extend(open);
        }
        Ok(fields)
    }

    /// Expands a word that is not split, such as the value of an assignment.
    pub fn joined(&mut self, word: &Word) -> Result<Data, Jump> {
        let mut whole = Data::default();
        for part in word {
            whole.append(&self.expand(&part.source)?);
        }
        Ok(whole)
    }

    fn variable(&self, name: &str) -> Data {
        match self.local.variables.get(name) {
            Some(value) => self.stated(value.clone()),
            None if name == "?" => Data::known(self.last_status.to_string()),
            None if name == "RANDOM" || self.open_environment => self.stated(Data::unknown(&format!("${name}"))),
            None => Data::default(),
        }
    }

    fn expand(&mut self, source: &Source) -> Result<Data, Jump> {
        let value = match source {
            Source::Text(text) => Data::known(text),
            Source::Variable { name, fallback } => match (self.variable(name), fallback) {
                (value, Some(fallback)) if value == Data::default() => self.joined(fallback)?,
                (value, _) => value,
            },
            Source::Output(list) => {
                let (status, mut printed) = self.capture(&mut |shell| shell.list(list))?;
                self.last_status = status;
                printed.text.truncate(printed.text.trim_end_matches('\n').len());
                printed
            }
            Source::Arithmetic(word) => {
                let sum = self.joined(word)?;
                self.calculate(sum)?
            }
        };
        self.spend(value.text.len())?;
        Ok(value)
    }

    fn calculate(&mut self, sum: Data) -> Result<Data, Jump> {
        let names = sum.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let mut values = names.filter(|name| name.starts_with(char::is_alphabetic)).map(|name| self.variable(name));
        let unknown = values.find_map(|value| value.unknown_from);
        if let Some(program) = sum.unknown_from.or(unknown) {
            return Ok(Data::unknown(&program));
        }
        let value = arithmetic::evaluate(&sum.text, &|name| self.variable(name).text);
        // An operator that this shell lacks cannot be told from a mistake, so the value is asked for.
        Ok(value.map_or_else(|| self.stated(Data::unknown("sh")), |value| Data::known(value.to_string())))
    }
}
