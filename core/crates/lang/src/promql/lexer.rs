//! Text to tokens. A mistake becomes the last token, so that the parser reports whichever mistake comes first.

use std::fmt;

use winnow::Parser;
use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, opt};
use winnow::token::take_while;

use crate::tokens::{BadString, Lexed, exponent, quoted};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Name(String),
    Number(f64),
    Seconds(f64),
    Text(String),
    Sign(&'static str),
    Mistake(String),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Placed<'a> {
    pub token: Token,
    pub written: &'a str,
    pub start: usize,
}

impl fmt::Display for Placed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let written = self.written;
        match &self.token {
            Token::Name(_) => write!(f, "identifier {written:?}"),
            Token::Number(_) => write!(f, "number {written:?}"),
            Token::Seconds(_) => write!(f, "duration {written:?}"),
            Token::Text(_) => write!(f, "string {written:?}"),
            Token::Sign(sign) if "(){}[],=:".contains(sign) => write!(f, "{written:?}"),
            Token::Sign(sign) => write!(f, "<op:{sign}>"),
            Token::Mistake(message) => f.write_str(message),
            Token::End => f.write_str("end of input"),
        }
    }
}

const SIGNS: &str = "== != <= >= =~ !~ ( ) { } [ ] , = : + - * / % ^ < > @";

pub(super) fn tokens(source: &str) -> Vec<Placed<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source;
    let mut open_parentheses = 0_usize;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n']);
        if rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n');
            continue;
        }
        let before = rest;
        let token = match token(&mut rest) {
            Token::End if open_parentheses > 0 => Token::Mistake("unclosed left parenthesis".into()),
            Token::Sign(")") if open_parentheses == 0 => Token::Mistake("unexpected right parenthesis ')'".into()),
            token => token,
        };
        open_parentheses += usize::from(token == Token::Sign("("));
        open_parentheses -= usize::from(token == Token::Sign(")"));
        let is_last = matches!(token, Token::End | Token::Mistake(_));
        tokens.push(Placed {
            token,
            written: &before[..before.len() - rest.len()],
            start: source.len() - before.len(),
        });
        if is_last {
            return tokens;
        }
    }
}

fn token(rest: &mut &str) -> Token {
    let Some(first) = rest.chars().next() else { return Token::End };
    if matches!(first, '"' | '\'' | '`') {
        return match quoted(rest) {
            Ok(text) => Token::Text(text),
            Err(BadString::Unterminated) => Token::Mistake("unterminated quoted string".into()),
            Err(BadString::Escape) => Token::Mistake("unknown escape sequence".into()),
        };
    }
    if let Ok(Some(written)) = opt(numeral).parse_next(rest) {
        let hex = || i64::from_str_radix(written.strip_prefix("0x")?, 16).ok().map(|number| number as f64);
        let number = written.parse::<f64>().ok().or_else(hex).map(Token::Number);
        return number
            .or_else(|| duration_seconds(written).map(Token::Seconds))
            .unwrap_or_else(|| Token::Mistake(format!("bad number or duration syntax: {written:?}")));
    }
    for sign in SIGNS.split(' ') {
        if let Some(after) = rest.strip_prefix(sign) {
            *rest = after;
            return Token::Sign(sign);
        }
    }
    let name: Lexed<&str> =
        take_while(1.., |c: char| c.is_ascii_alphanumeric() || c == '_' || c == ':').parse_next(rest);
    match name {
        Ok(name) => Token::Name(name.to_owned()),
        Err(_) => Token::Mistake(format!("unexpected character: {first:?}")),
    }
}

/// A number, with any letters and digits that cling to it.
fn numeral<'a>(input: &mut &'a str) -> Lexed<&'a str> {
    let decimal = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    (decimal, exponent, take_while(0.., |c: char| c.is_ascii_alphanumeric())).take().parse_next(input)
}

/// `1h30m`: whole numbers, with units from the largest to the smallest.
fn duration_seconds(mut written: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 7] =
        [("y", 31_536_000.0), ("w", 604_800.0), ("d", 86_400.0), ("h", 3600.0), ("m", 60.0), ("s", 1.0), ("ms", 0.001)];
    let mut units = UNITS.iter();
    let mut seconds = 0.0;
    while !written.is_empty() {
        let part: Lexed<(&str, &str)> = (digit1, take_while(1.., 'a'..='z')).parse_next(&mut written);
        let (count, unit) = part.ok()?;
        seconds += f64::from(count.parse::<u32>().ok()?) * units.find(|(name, _)| *name == unit)?.1;
    }
    Some(seconds)
}
