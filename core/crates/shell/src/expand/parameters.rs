//! The values of variables and of the `${ }` forms.

use super::{BLANKS, Origin, Piece};
use crate::machine::{Jump, Shell, certain};
use crate::syntax::{Edit, Fallback, Word, is_name};
use crate::{Data, Dialect, Doubt, Gap, Image};

/// What the image, the shell or the cluster sets without being asked. A name that ends in `*` is a prefix.
const SET_BY_OTHERS: &str = "$ ! - _ ARGO_* BASH* EPOCH* EUID FUNCNAME HOME HOSTTYPE KUBERNETES_* LINENO OLDPWD OPTIND \
    OSTYPE PATH PIPESTATUS PPID PWD RANDOM SECONDS SHELL SHLVL SRANDOM UID";

fn is_set_by_others(name: &str) -> bool {
    let covers = |entry: &str| entry.strip_suffix('*').map_or(entry == name, |prefix| name.starts_with(prefix));
    SET_BY_OTHERS.split(' ').any(covers)
}

impl Shell<'_> {
    pub(super) fn fallback(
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
            (Fallback::Assign, None) if !is_name(name) => return Err(Gap::Syntax(format!("${{{name}=}}")).into()),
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

    pub(super) fn length(&mut self, name: &str) -> Result<Data, Jump> {
        let Data { text, doubt } = self.value(name)?;
        self.spend(text.len() / 16)?;
        // A container's shell counts bytes or characters, as its locale has it.
        let is_unsure = !text.is_ascii() && !self.system.is_interactive();
        let by_locale = is_unsure.then(|| Doubt::Gap(Gap::Syntax(format!("${{#{name}}}"))));
        Ok(Data { text: text.chars().count().to_string(), doubt: doubt.or(by_locale) })
    }

    pub(super) fn item(&mut self, name: &str, index: &Word) -> Result<Data, Jump> {
        if name == "PIPESTATUS" {
            return Err(Gap::Syntax(name.into()).into());
        }
        let (index, items) = (self.number(index)?, self.local.variables.items(name));
        let index = usize::try_from(if index < 0 { index + items.len() as i64 } else { index });
        match index.ok().and_then(|index| items.get(index)) {
            None if self.local.options.no_unset => Err(self.unset_variable(name, "")),
            item => Ok(item.cloned().unwrap_or_default()),
        }
    }

    pub(super) fn edited(&mut self, name: &str, edit: &Edit) -> Result<Data, Jump> {
        let Data { text, doubt } = self.value(name)?;
        let text = match edit {
            Edit::Trim(trim, pattern) => self.trimmed(&text, *trim, pattern)?,
            Edit::Replace { pattern, with, everywhere } => {
                let with = self.known_text(with)?;
                self.replaced(&text, pattern, &with, *everywhere)?
            }
            Edit::Slice { offset, length } => {
                let (count, offset) = (text.chars().count() as i64, self.number(offset)?);
                let start = if offset < 0 { count + offset } else { offset };
                let end = match length.as_ref().map(|length| self.number(length)).transpose()? {
                    Some(length) if length < 0 => count + length,
                    length => start.saturating_add(length.unwrap_or(count)),
                };
                let kept = (0..).zip(text.chars()).filter(|(index, _)| start >= 0 && (start..end).contains(index));
                kept.map(|(_, c)| c).collect()
            }
            Edit::Uppercase => text.to_ascii_uppercase(),
            Edit::Lowercase => text.to_ascii_lowercase(),
        };
        Ok(Data { text, doubt })
    }

    pub(super) fn joined_by_separator(&self, items: &[Data]) -> Data {
        let separator = self.local.variables.get("IFS").map_or(Some(' '), |set| set.text.chars().next());
        Data::joined(items, &String::from_iter(separator))
    }

    /// A variable's value, where being unset is no more than being empty unless `set -u` says so.
    pub(super) fn value(&mut self, name: &str) -> Result<Data, Jump> {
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
        let unset = if self.is_bash() { "unbound variable" } else { "parameter not set" };
        self.exit_with(&format!("{name}: {}", if message.is_empty() { unset } else { message }), code)
    }

    pub fn variable(&mut self, name: &str) -> Option<Data> {
        let local = &self.local;
        let value = match (name, name.parse::<usize>()) {
            (_, Ok(0)) => Data::known(&local.name),
            (_, Ok(position)) => local.arguments.get(position - 1)?.clone(),
            ("?", _) => Data::known(local.last_status.to_string()),
            ("#", _) => Data::known(local.arguments.len().to_string()),
            ("*", _) => self.joined_by_separator(&local.arguments),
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
    fn preset(&mut self, name: &str) -> Option<Data> {
        let is_upper_case = is_name(name) && !name.contains(|c: char| c.is_ascii_lowercase());
        let may_be_images = self.run.files.image() == Image::Other && is_upper_case;
        match name {
            "IFS" => Some(Data::known(BLANKS)),
            "PWD" if self.local.folder.starts_with('/') => Some(Data::known(&self.local.folder)),
            "SECONDS" if self.is_bash() => {
                self.system.fresh_values += 1;
                Some(Data::known(self.system.second().to_string()))
            }
            "RANDOM" if self.system.is_interactive() => Some(Data::known((self.draw() >> 49).to_string())),
            "$" if self.system.is_interactive() => Some(Data::known("1")),
            _ if self.system.is_interactive() => None,
            "RANDOM" | "SECONDS" if self.local.dialect == Dialect::Dash => None,
            _ if self.system.launch.open_environment || may_be_images || is_set_by_others(name) => {
                Some(Data::output_of(&format!("${name}")))
            }
            _ => None,
        }
    }

    /// The next of a fixed sequence of numbers that look random.
    pub fn draw(&mut self) -> u64 {
        self.system.fresh_values += 1;
        let mixed = (self.system.fresh_values as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    }
}
