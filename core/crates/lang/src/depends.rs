//! A DAG task's `depends`: a Boolean formula over the results of other tasks.

use crate::limits::EXPRESSION_DEPTH;

/// What can be asked of a task, as in `build.Failed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskResult {
    Succeeded,
    Failed,
    Errored,
    Skipped,
    Omitted,
    Daemoned,
    AnySucceeded,
    AllFailed,
}

impl TaskResult {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "Succeeded" => Self::Succeeded,
            "Failed" => Self::Failed,
            "Errored" => Self::Errored,
            "Skipped" => Self::Skipped,
            "Omitted" => Self::Omitted,
            "Daemoned" => Self::Daemoned,
            "AnySucceeded" => Self::AnySucceeded,
            "AllFailed" => Self::AllFailed,
            _ => return None,
        })
    }
}

/// One mention of a task. A bare name has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    pub task: &'a str,
    pub result: Option<&'a str>,
}

impl Mention<'_> {
    /// `Err` holds a result name that does not exist.
    pub fn known_result(&self) -> Result<Option<TaskResult>, &str> {
        self.result.map(|name| TaskResult::named(name).ok_or(name)).transpose()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'a> {
    Task(Mention<'a>),
    Symbol(&'a str),
}

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return found };
        if first.is_ascii_alphanumeric() {
            let (task, rest) = split_while(text, |c| c.is_ascii_alphanumeric() || c == '-');
            // Only a capital starts a result, so `a.failed` names a second task, `failed`.
            let result = rest.strip_prefix('.').filter(|name| name.starts_with(|c: char| c.is_ascii_uppercase()));
            let result = result.map(|name| split_while(name, |c| c.is_ascii_alphabetic()));
            found.push(Token::Task(Mention { task, result: result.map(|(name, _)| name) }));
            text = result.map_or(rest, |(_, rest)| rest);
        } else {
            let length = if text.starts_with("&&") || text.starts_with("||") { 2 } else { first.len_utf8() };
            let (symbol, rest) = text.split_at(length);
            found.push(Token::Symbol(symbol));
            text = rest;
        }
    }
}

fn split_while(text: &str, keep: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()))
}

/// Every task that the formula names. As in the controller, this does not need it to be well formed.
pub fn mentions(text: &str) -> Vec<Mention<'_>> {
    tokens(text).into_iter().filter_map(|token| if let Token::Task(task) = token { Some(task) } else { None }).collect()
}

/// Evaluates the formula, asking `holds` about each mention.
pub fn evaluate(text: &str, holds: &dyn Fn(&str, Option<TaskResult>) -> bool) -> Result<bool, String> {
    let tokens = tokens(text);
    let mut reader = Reader { rest: &tokens, holds };
    let value = reader.any(0)?;
    if reader.rest.is_empty() { Ok(value) } else { Err(reader.unexpected()) }
}

struct Reader<'a> {
    rest: &'a [Token<'a>],
    holds: &'a dyn Fn(&str, Option<TaskResult>) -> bool,
}

impl Reader<'_> {
    fn take(&mut self, symbol: &str) -> bool {
        match self.rest {
            [Token::Symbol(first), rest @ ..] if *first == symbol => {
                self.rest = rest;
                true
            }
            _ => false,
        }
    }

    fn unexpected(&self) -> String {
        match self.rest.first() {
            Some(Token::Symbol(text) | Token::Task(Mention { task: text, .. })) => format!("unexpected token {text}"),
            None => "unexpected token EOF".into(),
        }
    }

    fn any(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.all(depth)?;
        while self.take("||") {
            value |= self.all(depth)?;
        }
        Ok(value)
    }

    fn all(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.operand(depth)?;
        while self.take("&&") {
            value &= self.operand(depth)?;
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Result<bool, String> {
        if depth > EXPRESSION_DEPTH {
            return Err(format!("nested more than {EXPRESSION_DEPTH} deep"));
        }
        if self.take("!") {
            return Ok(!self.operand(depth + 1)?);
        }
        if self.take("(") {
            let value = self.any(depth + 1)?;
            return if self.take(")") { Ok(value) } else { Err(self.unexpected()) };
        }
        let [Token::Task(mention), rest @ ..] = self.rest else { return Err(self.unexpected()) };
        self.rest = rest;
        let result = mention.known_result().map_err(|name| format!("unknown result {name}"))?;
        Ok((self.holds)(mention.task, result))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// `a` succeeded and `b-2` failed.
    fn check(text: &str) -> Result<bool, String> {
        evaluate(text, &|task, result| {
            matches!((task, result), ("a", None | Some(TaskResult::Succeeded)) | ("b-2", Some(TaskResult::Failed)))
        })
    }

    #[test]
    fn and_binds_tighter_than_or() {
        assert_eq!(check("a || b-2 && b-2"), Ok(true));
        assert_eq!(check("(a || b-2) && b-2"), Ok(false));
        assert_eq!(check("a.Succeeded && !b-2.Failed"), Ok(false));
    }

    #[test]
    fn a_lower_case_result_is_read_as_a_task() {
        let tasks: Vec<_> = mentions("a.failed || b.Failed").iter().map(|mention| mention.task).collect();
        assert_eq!(tasks, ["a", "failed", "b"]);
    }

    #[test]
    fn a_broken_formula_is_an_error() {
        assert_eq!(check("a &&"), Err("unexpected token EOF".into()));
        assert_eq!(check("a, b-2"), Err("unexpected token ,".into()));
        assert!(check(&"(".repeat(100_000)).is_err());
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_text_panics(text in r"(a|b-2|\.Failed|\.|&&|\|\||!|\(|\)| |\PC){0,20}") {
            let _ = check(&text);
        }
    }
}
