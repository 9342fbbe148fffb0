//! Splits a `when` into tokens and checks their order, with govaluate's messages.

use super::{Flaw, Mistake, Operand};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Literal(Operand),
    /// An unquoted word. Argo turns it into a string after parsing.
    Word(String),
    /// `a.B`, which reads a field of a variable that never exists.
    Accessor(String),
    Prefix(&'static str),
    Infix(&'static str),
    Open,
    Close,
}

/// The infix operators, loosest first.
pub(super) const LEVELS: [&[&str]; 10] = [
    &[","],
    &["?", ":", "??"],
    &["||"],
    &["&&"],
    &["==", "!=", ">", ">=", "<", "<=", "=~", "!~", "in"],
    &["&", "|", "^"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**"],
];

impl Token {
    fn ends_operand(&self) -> bool {
        matches!(self, Self::Literal(_) | Self::Word(_) | Self::Accessor(_) | Self::Close)
    }

    fn describe(&self) -> String {
        let (kind, text) = match self {
            Self::Literal(value @ Operand::Number(_)) => ("NUMERIC", value.to_string()),
            Self::Literal(value @ Operand::Bool(_)) => ("BOOLEAN", value.to_string()),
            Self::Literal(value) => ("STRING", value.to_string()),
            Self::Word(word) => ("VARIABLE", word.clone()),
            Self::Accessor(path) => ("ACCESSOR", format!("[{}]", path.replace('.', " "))),
            Self::Prefix(symbol) => ("PREFIX", symbol.to_string()),
            Self::Open => ("CLAUSE", "40".into()),
            Self::Close => ("CLAUSE_CLOSE", "41".into()),
            Self::Infix(symbol) => {
                let kind = match LEVELS.iter().position(|level| level.contains(symbol)) {
                    Some(0) => "SEPARATOR",
                    Some(1) => "TERNARY",
                    Some(2 | 3) => "LOGICALOP",
                    Some(4) => "COMPARATOR",
                    _ => "MODIFIER",
                };
                (kind, symbol.to_string())
            }
        };
        format!("{kind} [{text}]")
    }
}

pub(super) fn tokens(mut text: &str) -> Result<Vec<Token>, Mistake> {
    let mut found: Vec<Token> = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { break };
        let (token, rest) = token(text, first, found.last().is_some_and(Token::ends_operand))?;
        found.push(token);
        text = rest;
    }
    check_order(&found)?;
    Ok(found)
}

fn token(text: &str, first: char, after_operand: bool) -> Result<(Token, &str), Mistake> {
    let split = |keep: fn(char) -> bool| text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()));
    let inner = text.split_at(first.len_utf8()).1;
    match first {
        '0'..='9' | '.' => {
            let (digits, rest) = split(|c| c.is_ascii_digit() || c == '.');
            let number = digits.parse::<f64>().ok().ok_or_else(|| {
                Flaw::Unquoted.saying(format!("Unable to parse numeric value '{digits}' to float64\n"))
            })?;
            Ok((Token::Literal(Operand::Number(number)), rest))
        }
        '(' => Ok((Token::Open, inner)),
        ')' => Ok((Token::Close, inner)),
        ',' => Ok((Token::Infix(","), inner)),
        '[' => enclosed(inner, &[']'])
            .map(|(word, rest)| (Token::Word(word), rest))
            .ok_or_else(|| Flaw::Unbalanced.saying("Unclosed parameter bracket")),
        // Either kind of quote closes either kind.
        '\'' | '"' => enclosed(inner, &['\'', '"'])
            .map(|(text, rest)| (Token::Literal(Operand::Text(text)), rest))
            .ok_or_else(|| Flaw::Unbalanced.saying("Unclosed string literal")),
        _ if first.is_alphabetic() => {
            let (name, rest) = split(|c| c.is_alphanumeric() || c == '_' || c == '.');
            Ok((word(name)?, rest))
        }
        _ => {
            let (symbol, rest) = split(|c| !c.is_alphanumeric() && !c.is_whitespace() && !"()[]'\"".contains(c));
            let prefix = ["-", "!", "~"].into_iter().find(|known| *known == symbol && !after_operand);
            let infix =
                || LEVELS.into_iter().flatten().find(|known| **known == symbol).map(|known| Token::Infix(known));
            let token = prefix.map(Token::Prefix).or_else(infix);
            let flaw = if symbol.contains("{{") { Flaw::UnfilledTag } else { Flaw::Operator };
            token.map(|token| (token, rest)).ok_or_else(|| flaw.saying(format!("Invalid token: '{symbol}'")))
        }
    }
}

fn enclosed<'a>(text: &'a str, closers: &[char]) -> Option<(String, &'a str)> {
    let mut content = String::new();
    let mut chars = text.chars();
    loop {
        match chars.next()? {
            '\\' => content.push(chars.next()?),
            c if closers.contains(&c) => return Some((content, chars.as_str())),
            c => content.push(c),
        }
    }
}

fn word(name: &str) -> Result<Token, Mistake> {
    if name.ends_with('.') {
        return Err(Flaw::Unquoted.saying(format!("Hanging accessor on token '{name}'")));
    }
    if let Some(field) = name.split('.').skip(1).find(|field| field.starts_with(char::is_lowercase)) {
        return Err(Flaw::Unquoted.saying(format!("Unable to access unexported field '{field}' in token '{name}'")));
    }
    Ok(match name {
        "true" | "false" => Token::Literal(Operand::Bool(name == "true")),
        "in" | "IN" => Token::Infix("in"),
        _ if name.contains('.') => Token::Accessor(name.into()),
        _ => Token::Word(name.into()),
    })
}

fn check_order(tokens: &[Token]) -> Result<(), Mistake> {
    let count = |kind: Token| tokens.iter().filter(|token| **token == kind).count();
    if count(Token::Open) != count(Token::Close) {
        return Err(Flaw::Unbalanced.saying("Unbalanced parenthesis"));
    }
    let mut last: Option<&Token> = None;
    for token in tokens {
        let continues_operand = matches!(token, Token::Infix(_) | Token::Close);
        if last.is_some_and(Token::ends_operand) != continues_operand {
            if let (Some(Token::Word(name)), Token::Open) = (last, token) {
                return Err(Flaw::Operator.saying(format!("Undefined function {name}")));
            }
            let from = last.map_or("UNKNOWN [<nil>]".into(), Token::describe);
            let is_english = |token: &Token| matches!(token, Token::Word(word) if ["and", "or", "not"].contains(&word.to_lowercase().as_str()));
            let flaw = match continues_operand {
                true => Flaw::MissingValue,
                false if is_english(token) || last.is_some_and(is_english) => Flaw::Operator,
                false => Flaw::Unquoted,
            };
            return Err(flaw.saying(format!("Cannot transition token types from {from} to {}", token.describe())));
        }
        last = Some(token);
    }
    if last.is_some_and(Token::ends_operand) {
        Ok(())
    } else {
        Err(Flaw::MissingValue.saying("Unexpected end of expression"))
    }
}
