//! `$(( ))`: POSIX's operators on 64-bit integers, which are written in decimal, octal or hexadecimal.

use crate::machine::{Jump, Shell};
use crate::syntax::{is_name, is_name_char};
use crate::{Data, Dialect, Doubt, Gap, limits};

/// The binary operators, loosest first.
const LEVELS: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**"],
];
const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

enum Failure {
    /// Every shell refuses it.
    Wrong(&'static str),
    /// Some shell may give it a meaning.
    Lacking,
    Unknown(Doubt),
    Jump(Jump),
}

type Value = Result<i64, Failure>;

/// A number as C writes it, which is also how `printf` reads one.
pub(crate) fn number(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (digits, radix) = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(digits) => (digits, 16),
        None => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let size = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['-', '+']))?;
    Some(if text.starts_with('-') { -size } else { size })
}

fn apply(symbol: &str, left: i64, right: i64) -> Value {
    Ok(match symbol {
        "/" | "%" if right == 0 => return Err(Failure::Wrong("division by zero")),
        "**" => left.wrapping_pow(u32::try_from(right).map_err(|_| Failure::Wrong("exponent less than 0"))?),
        "/" => left.checked_div(right).ok_or(Failure::Lacking)?,
        "%" => left.checked_rem(right).ok_or(Failure::Lacking)?,
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "<<" => left.wrapping_shl(right as u32),
        ">>" => left.wrapping_shr(right as u32),
        "&" => left & right,
        "|" => left | right,
        "^" => left ^ right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        "<=" => (left <= right).into(),
        ">" => (left > right).into(),
        ">=" => (left >= right).into(),
        "&&" => (left != 0 && right != 0).into(),
        "||" => (left != 0 || right != 0).into(),
        _ => right,
    })
}

impl Shell<'_> {
    pub fn calculate(&mut self, sum: &Data) -> Result<Data, Jump> {
        let assigns = ASSIGNMENTS.iter().chain(&["++", "--"]).any(|symbol| sum.text.contains(symbol));
        let mut reader = Reader { rest: &sum.text, shell: self, depth: 0, is_skipping: false };
        match sum.doubt.clone().map_or_else(|| reader.whole(), |doubt| Err(Failure::Unknown(doubt))) {
            Ok(value) => Ok(Data::known(value.to_string())),
            // A variable that it would have set is unknown too.
            Err(Failure::Unknown(doubt)) if assigns => Err(Jump::Hold(doubt)),
            Err(Failure::Unknown(doubt)) => Ok(Data::unknown(doubt)),
            Err(Failure::Lacking) => Err(Gap::Syntax(format!("$(({}))", sum.text)).into()),
            Err(Failure::Jump(jump)) => Err(jump),
            Err(Failure::Wrong(why)) => {
                let message = format!("arithmetic expression: {why}: \"{}\"", sum.text);
                match self.is_bash() {
                    true => self.own_error(&message, 1).and(Err(Jump::AbandonLine)),
                    false => Err(self.exit_with(&message, 2)),
                }
            }
        }
    }
}

struct Reader<'a, 'b> {
    rest: &'a str,
    shell: &'a mut Shell<'b>,
    depth: usize,
    /// In a branch that `&&`, `||` or `?` passes by, nothing is read or set and nothing fails.
    is_skipping: bool,
}

impl<'a> Reader<'a, '_> {
    fn is_dash(&self) -> bool {
        self.shell.local.dialect == Dialect::Dash
    }

    fn whole(&mut self) -> Value {
        if self.rest.trim().is_empty() && !self.is_dash() {
            return Ok(0);
        }
        let value = self.assignment()?;
        if self.rest.trim().is_empty() { Ok(value) } else { Err(self.unreadable()) }
    }

    fn unreadable(&self) -> Failure {
        let rest = self.rest.trim();
        let may_be_extension = !rest.is_empty() && !rest.starts_with(['.', '*', '/', '%']);
        if may_be_extension && !self.is_dash() { Failure::Lacking } else { Failure::Wrong("syntax error") }
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(text.find(|c| !is_name_char(c)).unwrap_or(text.len()));
        self.rest = rest;
        word
    }

    /// The longest operator that stands next, or nothing.
    fn operator(&self) -> &'static str {
        let known = LEVELS.into_iter().flatten().chain(&ASSIGNMENTS).copied();
        known
            .filter(|symbol| self.rest.trim_start().starts_with(symbol))
            .max_by_key(|symbol| symbol.len())
            .unwrap_or("")
    }

    fn nested(&mut self, skips: bool, read: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth >= limits::MAX_SHELL_DEPTH {
            return Err(Failure::Jump(Gap::Depth.into()));
        }
        let was_skipping = self.is_skipping;
        (self.depth, self.is_skipping) = (self.depth + 1, was_skipping || skips);
        let value = read(self);
        (self.depth, self.is_skipping) = (self.depth - 1, was_skipping);
        value
    }

    fn assignment(&mut self) -> Value {
        let start = self.rest;
        let (name, symbol) = (self.word(), self.operator());
        if !is_name(name) || !ASSIGNMENTS.contains(&symbol) {
            self.rest = start;
            return self.choice();
        }
        self.take(symbol);
        let right = self.nested(false, Self::assignment)?;
        let left = if symbol == "=" { 0 } else { self.variable(name)? };
        let value = self.combine(symbol.trim_end_matches('='), left, right)?;
        Ok(self.store(name, value))
    }

    fn choice(&mut self) -> Value {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let then = self.nested(condition == 0, Self::assignment)?;
        if !self.take(":") {
            return Err(self.unreadable());
        }
        let otherwise = self.nested(condition != 0, Self::choice)?;
        Ok(if condition != 0 { then } else { otherwise })
    }

    fn binary(&mut self, loosest: usize) -> Value {
        let mut left = self.operand()?;
        loop {
            let symbol = self.operator();
            let level = LEVELS.iter().position(|level| level.contains(&symbol));
            let Some(level) = level.filter(|level| *level >= loosest && !(symbol == "**" && self.is_dash())) else {
                return Ok(left);
            };
            self.take(symbol);
            let is_decided = symbol == "&&" && left == 0 || symbol == "||" && left != 0;
            let right = self.nested(is_decided, |reader| reader.binary(level + usize::from(symbol != "**")))?;
            left = self.combine(symbol, left, right)?;
        }
    }

    fn combine(&self, symbol: &str, left: i64, right: i64) -> Value {
        if self.is_skipping { Ok(0) } else { apply(symbol, left, right) }
    }

    fn operand(&mut self) -> Value {
        let start = self.rest;
        if let Some(step) = self.step() {
            match self.word() {
                name if is_name(name) => {
                    return self.variable(name).map(|old| self.store(name, old.wrapping_add(step)));
                }
                _ => self.rest = start,
            }
        }
        if let Some(sign) = ["-", "+", "!", "~"].into_iter().find(|sign| self.take(sign)) {
            let value = self.nested(false, Self::operand)?;
            return Ok(match sign {
                "-" => value.wrapping_neg(),
                "!" => (value == 0).into(),
                "~" => !value,
                _ => value,
            });
        }
        if self.take("(") {
            let value = self.nested(false, Self::assignment)?;
            return if self.take(")") { Ok(value) } else { Err(self.unreadable()) };
        }
        match self.word() {
            "" => Err(self.unreadable()),
            name if is_name(name) => {
                let value = self.variable(name)?;
                if let Some(step) = self.step() {
                    self.store(name, value.wrapping_add(step));
                }
                Ok(value)
            }
            // `10#08` is how a number with a leading zero is kept from being octal.
            base if !self.is_dash() && self.take("#") => {
                let base = base.parse().ok().filter(|base| (2..=36).contains(base)).ok_or(Failure::Lacking)?;
                i64::from_str_radix(self.word(), base).map_err(|_| Failure::Lacking)
            }
            digits => number(digits).ok_or_else(|| bad_number(digits)),
        }
    }

    /// `++` or `--`, which dash reads as two signs.
    fn step(&mut self) -> Option<i64> {
        [("++", 1), ("--", -1)].into_iter().find(|(symbol, _)| !self.is_dash() && self.take(symbol)).map(|step| step.1)
    }

    fn variable(&mut self, name: &str) -> Value {
        if self.is_skipping {
            return Ok(0);
        }
        let Some(Data { text, doubt }) = self.shell.variable(name) else {
            let is_refused = self.shell.is_bash() && self.shell.local.options.no_unset;
            return if is_refused { Err(Failure::Jump(self.shell.unset_variable(name, ""))) } else { Ok(0) };
        };
        self.shell.spend(text.len()).map_err(Failure::Jump)?;
        match (doubt, text.trim()) {
            (Some(doubt), _) => Err(Failure::Unknown(doubt)),
            (None, "") => Ok(0),
            (None, text) if text.chars().all(|c| c.is_ascii_digit()) => number(text).ok_or_else(|| bad_number(text)),
            (None, text) if self.is_dash() => number(text).ok_or(Failure::Wrong("illegal number")),
            // The others read a variable's text as an expression.
            (None, text) => {
                let mut inner = Reader { rest: text, shell: self.shell, depth: self.depth, is_skipping: false };
                inner.nested(false, Reader::whole)
            }
        }
    }

    fn store(&mut self, name: &str, value: i64) -> i64 {
        if !self.is_skipping {
            self.shell.local.variables.set(name, Data::known(value.to_string()));
        }
        value
    }
}

/// `08` is wrong in every shell. They differ on a number that is too large, and on a bare `0x`.
fn bad_number(digits: &str) -> Failure {
    if digits.len() > 15 || digits.eq_ignore_ascii_case("0x") {
        Failure::Lacking
    } else {
        Failure::Wrong("illegal number")
    }
}
