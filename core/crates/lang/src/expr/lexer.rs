//! Text to tokens.

use std::fmt;

use winnow::Parser;
use winnow::combinator::{alt, not, opt};
use winnow::token::{one_of, take_while};

use super::{Dialect, Error, invalid};
use crate::tokens::{BadString, Lexed, exponent, quoted};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Name(String),
    Number(String),
    Text(String),
    /// An operator, a keyword or a bracket.
    Sign(&'static str),
    End,
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Token::Name(name) => write!(f, "Identifier({name:?})"),
            Token::Number(digits) => write!(f, "Number({digits:?})"),
            Token::Text(text) => write!(f, "String({text:?})"),
            Token::Sign(sign) if "()[]{}".contains(sign) => write!(f, "Bracket({sign:?})"),
            Token::Sign(sign) => write!(f, "Operator({sign:?})"),
            Token::End => f.write_str("EOF"),
        }
    }
}

const KEYWORDS: [&str; 9] = ["not", "and", "or", "in", "matches", "contains", "startsWith", "endsWith", "let"];

/// Longer signs come first, so that the first match is the longest.
const SIGNS: &str = "?. ?? .. ** == != <= >= && || ( ) [ ] { } # , : ; % + - ^ * / < > ! = ? . | &";

pub(super) fn tokens(source: &str, dialect: Dialect) -> Result<Vec<Token>, Error> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let Some((_, after)) = comment.split_once("*/") else { return invalid("unclosed comment") };
            rest = after;
        } else {
            tokens.push(token(first, &mut rest, dialect)?);
        }
        rest = rest.trim_start();
    }
    Ok(tokens)
}

fn token(first: char, rest: &mut &str, dialect: Dialect) -> Result<Token, Error> {
    if matches!(first, '"' | '\'') || (first == '`' && dialect == Dialect::Workflows) {
        return match quoted(rest) {
            Ok(text) => Ok(Token::Text(text)),
            Err(BadString::Unterminated) => invalid("literal not terminated"),
            Err(BadString::Escape) => invalid("invalid char escape"),
        };
    }
    if let Ok(Some(digits)) = opt(number).parse_next(rest) {
        return match rest.chars().next().filter(|&next| is_word(next)) {
            Some(next) => invalid(format!("bad number syntax: \"{digits}{next}\"")),
            None => Ok(Token::Number(digits.to_owned())),
        };
    }
    if let Ok(word) = word(rest) {
        return Ok(KEYWORDS.into_iter().find(|&key| key == word).map_or_else(|| Token::Name(word.into()), Token::Sign));
    }
    for sign in SIGNS.split(' ') {
        if let Some(after) = rest.strip_prefix(sign) {
            *rest = after;
            return Ok(Token::Sign(sign));
        }
    }
    invalid(format!("unrecognized character: U+{:04X} '{first}'", u32::from(first)))
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn word<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    take_while(1.., is_word).parse_next(input)
}

fn number<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    fn digits(input: &mut &str) -> Lexed<()> {
        (one_of('0'..='9'), take_while(0.., ('0'..='9', '_'))).void().parse_next(input)
    }
    let hex = ("0x", take_while(1.., |c: char| c.is_ascii_hexdigit() || c == '_')).void();
    // In `1..3` the dots are a range, not a fraction.
    let whole = (digits, opt(('.', not('.'), opt(digits))), exponent).void();
    alt((hex, whole, ('.', digits, exponent).void())).take().parse_next(input)
}
