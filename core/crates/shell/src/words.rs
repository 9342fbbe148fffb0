//! Turns the words of a command into its arguments.

use super::machine::{Jump, Shell, certain};
use super::syntax::{Fallback, List, Part, Source, Word, bare_text, is_name};
use super::{Data, Dialect, Doubt};
use crate::ShellGap;
use crate::limits::MAX_SHELL_COMMANDS;

const BLANKS: &str = " \t\n";
/// What the image, the shell or the cluster sets without being asked. A name that ends in `*` is a prefix.
const SET_BY_OTHERS: &str = "$ ! - _ ARGO_* BASH* EPOCH* EUID FUNCNAME HOME HOSTTYPE KUBERNETES_* LINENO OLDPWD OPTIND \
    OSTYPE PATH PIPESTATUS PPID PWD RANDOM SECONDS SHELL SHLVL SRANDOM UID";

fn is_set_by_others(name: &str) -> bool {
    let covers = |entry: &str| entry.strip_suffix('*').map_or(entry == name, |prefix| name.starts_with(prefix));
    SET_BY_OTHERS.split(' ').any(covers)
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Quoted,
    Literal,
    /// An unquoted expansion, which is split into fields.
    Expanded,
    /// The gap between two arguments of `$@`.
    Boundary,
}

pub(super) struct Piece {
    pub data: Data,
    origin: Origin,
}

impl Piece {
    pub fn is_quoted(&self) -> bool {
        self.origin == Origin::Quoted
    }
}

#[derive(Default)]
struct Field {
    data: Data,
    /// Its characters that were not in quotes, among which a pattern is looked for.
    unquoted: String,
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
            field.unquoted.push_str(if origin == Origin::Quoted { "" } else { &data.text });
        } else {
            for c in data.text.chars() {
                if !separators.contains(c) {
                    let field = open.get_or_insert_default();
                    field.data.text.push(c);
                    field.unquoted.push(c);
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

/// The numbers of bash's `{1..5}`.
fn number_range(word: &Word) -> Option<Vec<Data>> {
    let (first, last) = bare_text(word)?.strip_prefix('{')?.strip_suffix('}')?.split_once("..")?;
    let number = |text: &str| text.parse::<i32>().ok().filter(|number| number.to_string() == text);
    let (first, last) = (number(first)?, number(last)?);
    if first.abs_diff(last) as usize > MAX_SHELL_COMMANDS {
        return Some(vec![Data::unknown(Doubt::Gap(ShellGap::Commands))]);
    }
    let numbers = (first.min(last)..=first.max(last)).map(|number| Data::known(number.to_string()));
    Some(if first <= last { numbers.collect() } else { numbers.rev().collect() })
}

/// Whether bash would make several words of this one, as of `{a,b}`.
fn has_braces(word: &Word) -> bool {
    let unquoted = word.iter().filter_map(|part| match &part.source {
        Source::Text(text) if !part.quoted => Some(text.as_str()),
        _ => None,
    });
    let text: String = unquoted.collect();
    let inside = text.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}'));
    inside.is_some_and(|(inside, _)| inside.contains(',') || inside.contains(".."))
}

impl Shell<'_> {
    /// Expands a command's words. The assignments of `export` and `local` are not split.
    pub fn command_words(&mut self, words: &[Word]) -> Result<Vec<Data>, Jump> {
        if !matches!(words.first().and_then(bare_text), Some("export" | "local")) {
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
            if let Some(numbers) = Some(word).filter(|_| self.is_bash()).and_then(number_range) {
                self.spend(numbers.len() * 4)?;
                fields.extend(numbers);
                continue;
            }
            let braces = (self.is_bash() && has_braces(word)).then_some("{a,b}");
            for Field { mut data, unquoted } in split(self.pieces(word)?, &self.separators()?) {
                let lacking = braces.or_else(|| self.may_name_files(&unquoted).then_some(data.text.as_str()));
                let doubt = lacking.map(|syntax| Doubt::Gap(ShellGap::Syntax(syntax.into())));
                data.doubt = data.doubt.or(doubt);
                fields.push(data);
            }
        }
        Ok(fields)
    }

    pub fn separators(&mut self) -> Result<String, Jump> {
        let separators = self.local.variables.get("IFS").map_or(Ok(BLANKS), certain)?;
        if separators.len() > 64 { Err(ShellGap::Syntax("IFS".into()).into()) } else { Ok(separators.to_owned()) }
    }

    /// Whether a field is a pattern that files could match. One like `what?` or `[1,2]` finds none in an image.
    fn may_name_files(&self, unquoted: &str) -> bool {
        let is_narrow = unquoted.contains('?') || unquoted.split_once('[').is_some_and(|(_, rest)| rest.contains(']'));
        let has_candidates =
            || unquoted.starts_with('/') || self.local.folder != "/" && self.run.files.has_any_in(&self.local.folder);
        !self.local.options.no_glob && (unquoted.contains('*') || is_narrow && has_candidates())
    }

    /// Expands a word that is not split, such as the value of an assignment.
    pub fn joined(&mut self, word: &Word) -> Result<Data, Jump> {
        let mut whole = Data::default();
        for piece in self.pieces(word)? {
            whole.append(&piece.data);
        }
        Ok(whole)
    }

    pub fn pieces(&mut self, word: &Word) -> Result<Vec<Piece>, Jump> {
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
                    self.push_arguments(origin, &mut pieces)?;
                    continue;
                }
                Source::Fallback { name, kind, colon, word } => {
                    // The quotes make a field even of nothing.
                    pieces.push(Piece { data: Data::default(), origin });
                    pieces.extend(self.fallback(name, *kind, *colon, word, origin)?);
                    continue;
                }
                Source::Variable(name) => self.value(name)?,
                Source::Length(name) => {
                    let Data { text, doubt } = self.value(name)?;
                    self.spend(text.len() / 16)?;
                    // Bytes or characters are counted, as the shell and its locale have it.
                    let by_locale = (!text.is_ascii()).then(|| Doubt::Gap(ShellGap::Syntax(format!("${{#{name}}}"))));
                    Data { text: text.len().to_string(), doubt: doubt.or(by_locale) }
                }
                Source::Trimmed { name, trim, pattern } => {
                    let Data { text, doubt } = self.value(name)?;
                    Data { text: self.trimmed(&text, *trim, pattern)?, doubt }
                }
                Source::Output(list) => self.substitute(list)?,
                Source::Arithmetic(word) => {
                    let sum = self.joined(word)?;
                    self.calculate(&sum)?
                }
            };
            self.spend(data.text.len() + 1)?;
            pieces.push(Piece { data, origin });
        }
        Ok(pieces)
    }

    fn push_arguments(&mut self, origin: Origin, pieces: &mut Vec<Piece>) -> Result<(), Jump> {
        self.spend(self.local.arguments.iter().map(|argument| argument.text.len() + 8).sum())?;
        for (index, argument) in self.local.arguments.iter().enumerate() {
            pieces.extend((index > 0).then(|| Piece { data: Data::known(" "), origin: Origin::Boundary }));
            pieces.push(Piece { data: argument.clone(), origin });
        }
        Ok(())
    }

    fn fallback(
        &mut self,
        name: &str,
        kind: Fallback,
        colon: bool,
        word: &Word,
        origin: Origin,
    ) -> Result<Vec<Piece>, Jump> {
        let value = self.variable(name).filter(|value| !colon || *value != Data::default());
        let data = match (kind, value) {
            (Fallback::Fail, Some(value)) => self.required(name, value)?,
            (_, Some(value)) if value.doubt.is_some() => value,
            (Fallback::Use, None) | (Fallback::UseIfSet, Some(_)) => {
                let mut pieces = self.pieces(word)?;
                pieces
                    .iter_mut()
                    .filter(|piece| piece.origin == Origin::Literal)
                    .for_each(|piece| piece.origin = origin);
                return Ok(pieces);
            }
            (_, Some(value)) => value,
            (Fallback::UseIfSet, None) => Data::default(),
            (Fallback::Assign, None) if !is_name(name) => return Err(ShellGap::Syntax(format!("${{{name}=}}")).into()),
            (Fallback::Assign, None) => {
                let value = self.joined(word)?;
                self.local.variables.set(name, value.clone());
                value
            }
            (Fallback::Fail, None) => {
                let message = self.joined(word)?.text;
                return Err(self.unset_variable(name, &message));
            }
        };
        self.spend(data.text.len() + 1)?;
        Ok(vec![Piece { data, origin }])
    }

    fn substitute(&mut self, list: &List) -> Result<Data, Jump> {
        let (status, mut printed) = self.capture(&mut |shell| {
            match shell.local.dialect {
                Dialect::Dash => shell.local.is_testing = false,
                Dialect::Ash | Dialect::Bash => shell.local.options.exit_on_error = false,
            }
            shell.list(list)
        })?;
        self.substituted = Some(status);
        if self.is_bash() {
            self.local.last_status = status;
        }
        printed.text.truncate(printed.text.trim_end_matches('\n').len());
        Ok(printed)
    }

    /// A variable's value, where being unset is no more than being empty unless `set -u` says so.
    fn value(&mut self, name: &str) -> Result<Data, Jump> {
        match self.variable(name) {
            None if self.local.options.no_unset => Err(self.unset_variable(name, "")),
            Some(value) if self.local.options.no_unset => self.required(name, value),
            value => Ok(value.unwrap_or_default()),
        }
    }

    /// A variable without which the script ends. One that only the image or `envFrom` may have set is asked about.
    fn required(&self, name: &str, value: Data) -> Result<Data, Jump> {
        if is_name(name) && self.local.variables.get(name).is_none() && !is_set_by_others(name) {
            certain(&value)?;
        }
        Ok(value)
    }

    pub fn unset_variable(&mut self, name: &str, message: &str) -> Jump {
        let options = self.local.options;
        let code = match self.local.dialect {
            Dialect::Bash if options.is_inline && !options.exit_on_error => 127,
            Dialect::Bash => 1,
            Dialect::Ash | Dialect::Dash => 2,
        };
        self.exit_with(&format!("sh: {name}: {}", if message.is_empty() { "parameter not set" } else { message }), code)
    }

    pub fn variable(&self, name: &str) -> Option<Data> {
        let local = &self.local;
        let value = match (name, name.parse::<usize>()) {
            (_, Ok(0)) => Data::known(&local.name),
            (_, Ok(position)) => local.arguments.get(position - 1)?.clone(),
            ("?", _) => Data::known(local.last_status.to_string()),
            ("#", _) => Data::known(local.arguments.len().to_string()),
            ("*", _) => {
                let separator = local.variables.get("IFS").map_or(Some(' '), |set| set.text.chars().next());
                let mut whole = Data::default();
                for (index, argument) in local.arguments.iter().enumerate() {
                    whole.text.extend(separator.filter(|_| index > 0));
                    whole.append(argument);
                }
                whole
            }
            _ => local.variables.get(name).cloned().or_else(|| self.preset(name))?,
        };
        // The world may state an unknown value under its source's name, such as `$RANDOM`.
        let stated = match &value.doubt {
            Some(Doubt::Output(source)) if source.strip_prefix('$') == Some(name) => self.described(source),
            _ => None,
        };
        Some(stated.and_then(|stated| stated.output).map_or(value, Data::known))
    }

    /// A variable that neither the manifest nor the script has set.
    fn preset(&self, name: &str) -> Option<Data> {
        let may_be_images =
            !self.process.files.is_plain_image() && is_name(name) && !name.contains(|c: char| c.is_ascii_lowercase());
        match name {
            "IFS" => Some(Data::known(BLANKS)),
            "PWD" if self.local.folder.starts_with('/') => Some(Data::known(&self.local.folder)),
            "RANDOM" if self.local.dialect == Dialect::Dash && self.process.sh.is_some() => None,
            _ if self.process.open_environment || may_be_images || is_set_by_others(name) => {
                Some(Data::output_of(&format!("${name}")))
            }
            _ => None,
        }
    }
}
