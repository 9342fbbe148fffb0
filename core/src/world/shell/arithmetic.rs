//! `$(( ))`: whole numbers with `+ - * / %` and brackets.

use crate::limits::MAX_SHELL_DEPTH;

pub(super) fn evaluate(text: &str, variable: &dyn Fn(&str) -> String) -> Option<i64> {
    let mut reader = Reader { rest: text, variable };
    let value = reader.sum(0)?;
    reader.rest.trim().is_empty().then_some(value)
}

struct Reader<'a> {
    rest: &'a str,
    variable: &'a dyn Fn(&str) -> String,
}

impl Reader<'_> {
    fn symbol(&mut self, among: &str) -> Option<char> {
        let mut chars = self.rest.trim_start().chars();
        let symbol = chars.next().filter(|c| among.contains(*c))?;
        self.rest = chars.as_str();
        Some(symbol)
    }

    fn sum(&mut self, depth: usize) -> Option<i64> {
        let mut value = self.product(depth)?;
        while let Some(symbol) = self.symbol("+-") {
            let right = self.product(depth)?;
            value = if symbol == '+' { value.wrapping_add(right) } else { value.wrapping_sub(right) };
        }
        Some(value)
    }

    fn product(&mut self, depth: usize) -> Option<i64> {
        let mut value = self.operand(depth)?;
        while let Some(symbol) = self.symbol("*/%") {
            let right = self.operand(depth)?;
            value = match symbol {
                '*' => value.wrapping_mul(right),
                '/' => value.checked_div(right)?,
                _ => value.checked_rem(right)?,
            };
        }
        Some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<i64> {
        match self.symbol("(-") {
            Some(_) if depth >= MAX_SHELL_DEPTH => None,
            Some('-') => self.operand(depth + 1).map(i64::wrapping_neg),
            Some(_) => self.sum(depth + 1).filter(|_| self.symbol(")").is_some()),
            None => {
                let text = self.rest.trim_start();
                let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
                let (word, rest) = text.split_at(end);
                self.rest = rest;
                if !word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
                    return word.parse().ok();
                }
                let value = (self.variable)(word);
                if value.is_empty() { Some(0) } else { value.trim().parse().ok() }
            }
        }
    }
}
