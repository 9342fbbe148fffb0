//! Cuts a template into tokens, as Go's `text/template/parse/lex.go` does.

use std::fmt;

use super::printf::quote;
use super::syntax::Place;

const KEYWORDS: [&str; 11] =
    ["block", "break", "continue", "define", "else", "end", "if", "range", "nil", "template", "with"];
const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    Open,
    Close,
    Space,
    Keyword,
    Identifier,
    Field,
    Dot,
    Variable,
    Number,
    Quoted,
    Character,
    /// `|`, `(`, `)`, `:=`, `=` or any other printable character.
    Sign,
    End,
    /// Where the text stops making sense. The parser reports it only if all before it parses.
    Error,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub place: Place,
}

impl Token<'_> {
    pub fn is_sign(&self, sign: &str) -> bool {
        self.kind == Kind::Sign && self.text == sign
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        self.kind == Kind::Keyword && self.text == word
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            Kind::End => out.write_str("EOF"),
            Kind::Keyword | Kind::Dot => write!(out, "<{}>", self.text),
            _ if self.text.len() > 10 => write!(out, "{}...", quote(&self.text.chars().take(10).collect::<String>())),
            _ => out.write_str(&quote(self.text)),
        }
    }
}

struct Lexer<'a> {
    rest: &'a str,
    place: Place,
    tokens: Vec<Token<'a>>,
}

/// The tokens end in `End`, or in `Error` with the message beside them.
pub(super) fn lex(text: &str) -> (Vec<Token<'_>>, String) {
    let mut lexer = Lexer { rest: text, place: Place { line: 1, column: 0 }, tokens: Vec::new() };
    let result = lexer.template();
    lexer.emit(if result.is_ok() { Kind::End } else { Kind::Error }, 0);
    (lexer.tokens, result.err().unwrap_or_default())
}

fn is_word(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

fn has_trimming_close(text: &str) -> bool {
    text.strip_prefix(SPACES).is_some_and(|rest| rest.starts_with("-}}"))
}

impl<'a> Lexer<'a> {
    fn skip(&mut self, bytes: usize) -> &'a str {
        let (text, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.place.line += text.matches('\n').count();
        self.place.column = text.rfind('\n').map_or(self.place.column + bytes, |at| bytes - at - 1);
        text
    }

    fn emit(&mut self, kind: Kind, bytes: usize) {
        let place = self.place;
        let text = self.skip(bytes);
        self.tokens.push(Token { kind, text, place });
    }

    fn template(&mut self) -> Result<(), String> {
        while !self.rest.is_empty() {
            let open = self.rest.find("{{").unwrap_or(self.rest.len());
            let trims = self.rest[open..].strip_prefix("{{-").is_some_and(|rest| rest.starts_with(SPACES));
            let kept = if trims { self.rest[..open].trim_end_matches(SPACES).len() } else { open };
            if kept > 0 {
                self.emit(Kind::Text, kept);
            }
            self.skip(open - kept);
            let opening = if trims { 4 } else { 2 };
            match self.rest.get(opening..) {
                None => {}
                Some(inside) if inside.starts_with("/*") => {
                    let end = inside[2..].find("*/").ok_or("unclosed comment")?;
                    self.skip(opening + end + 4);
                    self.close().ok_or("comment ends before closing delimiter")?;
                }
                Some(_) => {
                    self.emit(Kind::Open, opening);
                    self.action()?;
                }
            }
        }
        Ok(())
    }

    /// Passes a closing delimiter and the space that it trims.
    fn close(&mut self) -> Option<Token<'a>> {
        let token = Token { kind: Kind::Close, text: "}}", place: self.place };
        if has_trimming_close(self.rest) {
            self.skip(self.rest.len() - self.rest[4..].trim_start_matches(SPACES).len());
        } else {
            self.rest.strip_prefix("}}")?;
            self.skip(2);
        }
        Some(token)
    }

    fn action(&mut self) -> Result<(), String> {
        let mut parentheses = 0usize;
        loop {
            if parentheses > 0 && (has_trimming_close(self.rest) || self.rest.starts_with("}}")) {
                return Err("unclosed left paren".into());
            }
            if let Some(close) = self.close() {
                self.tokens.push(close);
                return Ok(());
            }
            let first = self.rest.chars().next().ok_or("unclosed action")?;
            let before_digit = self.rest[first.len_utf8()..].starts_with(|next: char| next.is_ascii_digit());
            match first {
                ' ' | '\t' | '\r' | '\n' => {
                    let length = self.rest.len() - self.rest.trim_start_matches(SPACES).len();
                    self.emit(Kind::Space, length - usize::from(has_trimming_close(&self.rest[length - 1..])));
                }
                ':' if self.rest.starts_with(":=") => self.emit(Kind::Sign, 2),
                ':' => return Err("expected :=".into()),
                '"' => self.quoted(Kind::Quoted, '"', "unterminated quoted string")?,
                '\'' => self.quoted(Kind::Character, '\'', "unterminated character constant")?,
                '`' => self.emit(Kind::Quoted, self.rest[1..].find('`').ok_or("unterminated raw quoted string")? + 2),
                '$' => self.word(Kind::Variable, 1)?,
                '.' if !before_digit => self.word(Kind::Field, 1)?,
                '.' | '+' | '-' | '0'..='9' => self.number()?,
                '(' => {
                    parentheses += 1;
                    self.emit(Kind::Sign, 1);
                }
                ')' => {
                    parentheses = parentheses.checked_sub(1).ok_or("unexpected right paren")?;
                    self.emit(Kind::Sign, 1);
                }
                _ if is_word(first) => self.word(Kind::Identifier, 0)?,
                _ if first.is_ascii_graphic() => self.emit(Kind::Sign, 1),
                _ => return Err(format!("unrecognized character in action: {}", code_point(first))),
            }
        }
    }

    fn quoted(&mut self, kind: Kind, quote: char, unterminated: &str) -> Result<(), String> {
        let mut is_escaped = false;
        for (at, character) in self.rest.char_indices().skip(1).take_while(|(_, character)| *character != '\n') {
            if character == quote && !is_escaped {
                self.emit(kind, at + 1);
                return Ok(());
            }
            is_escaped = character == '\\' && !is_escaped;
        }
        Err(unterminated.to_owned())
    }

    fn word(&mut self, kind: Kind, prefix: usize) -> Result<(), String> {
        let after = self.rest[prefix..].trim_start_matches(is_word);
        if let Some(next) = after.chars().next()
            && !(SPACES.contains(&next) || ".,|:()".contains(next) || after.starts_with("}}"))
        {
            return Err(format!("bad character {}", code_point(next)));
        }
        let word = &self.rest[..self.rest.len() - after.len()];
        let kind = match word {
            "." => Kind::Dot,
            _ if KEYWORDS.contains(&word) => Kind::Keyword,
            _ => kind,
        };
        self.emit(kind, word.len());
        Ok(())
    }

    fn number(&mut self) -> Result<(), String> {
        let unsigned = self.rest.strip_prefix(['+', '-']).unwrap_or(self.rest);
        let (digits, rest) = match unsigned.as_bytes() {
            [b'0', b'x' | b'X', ..] => ("0123456789abcdefABCDEF_", &unsigned[2..]),
            [b'0', b'o' | b'O' | b'b' | b'B', ..] => ("0123456789_", &unsigned[2..]),
            _ => ("0123456789_", unsigned),
        };
        let past_digits = |text: &'a str| text.trim_start_matches(|character| digits.contains(character));
        let rest = past_digits(rest);
        let rest = rest.strip_prefix('.').map_or(rest, past_digits);
        let exponent = rest.strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
        let rest = exponent.map_or(rest, past_digits);
        let length = self.rest.len() - rest.len();
        if let Some(next) = rest.chars().next().filter(|next| is_word(*next)) {
            return Err(format!("bad number syntax: {}", quote(&self.rest[..length + next.len_utf8()])));
        }
        self.emit(Kind::Number, length);
        Ok(())
    }
}

fn code_point(character: char) -> String {
    let number = format!("U+{:04X}", u32::from(character));
    if character.is_control() || character.is_whitespace() { number } else { format!("{number} '{character}'") }
}

/// The text of a quoted or raw string or of a character constant, or `None` for a bad escape.
pub(super) fn unquote(written: &str) -> Option<String> {
    let inside = &written[1..written.len() - 1];
    if written.starts_with('`') {
        return Some(inside.replace('\r', ""));
    }
    let mut bytes = Vec::new();
    let mut rest = inside;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let number = |from: usize, to: usize, radix| u32::from_str_radix(escaped.get(from..to)?, radix).ok();
        let (read, length) = match escaped.chars().next()? {
            'x' => (vec![u8::try_from(number(1, 3, 16)?).ok()?], 3),
            '0'..='7' => (vec![u8::try_from(number(0, 3, 8)?).ok()?], 3),
            'u' => (char::from_u32(number(1, 5, 16)?)?.to_string().into_bytes(), 5),
            'U' => (char::from_u32(number(1, 9, 16)?)?.to_string().into_bytes(), 9),
            quote @ ('"' | '\'') if written.starts_with(quote) => (vec![quote as u8], 1),
            letter => (vec![b"\x07\x08\x0c\n\r\t\x0b\\"["abfnrtv\\".find(letter)?]], 1),
        };
        bytes.extend(read);
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
