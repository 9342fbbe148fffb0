//! Pieces of lexing that expr and PromQL share, as both borrow Go's literals.

use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::opt;
use winnow::error::EmptyError;
use winnow::token::{any, one_of, take, take_till};

pub(super) type Lexed<T> = Result<T, EmptyError>;

/// The optional `e-3` that ends a decimal number.
pub(super) fn exponent(input: &mut &str) -> Lexed<()> {
    opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1)).void().parse_next(input)
}

/// Why a string literal could not be read.
pub(super) enum BadString {
    Unterminated,
    Escape,
}

/// A string in `"`, `'` or backquotes, with its escapes resolved. The input starts at the opening quote.
pub(super) fn quoted(input: &mut &str) -> Result<String, BadString> {
    fn next(input: &mut &str) -> Result<char, BadString> {
        any.parse_next(input).map_err(|EmptyError| BadString::Unterminated)
    }
    let quote = next(input)?;
    let ends_run = |c| c == quote || (quote != '`' && matches!(c, '\\' | '\n'));
    let mut text = String::new();
    loop {
        let run: Lexed<&str> = take_till(0.., ends_run).parse_next(input);
        text.push_str(run.unwrap_or_default());
        match next(input)? {
            '\\' => text.push(escape(next(input)?, quote, input).ok_or(BadString::Escape)?),
            '\n' => return Err(BadString::Unterminated),
            _ => return Ok(text),
        }
    }
}

fn escape(letter: char, quote: char, input: &mut &str) -> Option<char> {
    let digits: usize = match letter {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'a' => return Some('\x07'),
        'b' => return Some('\x08'),
        'f' => return Some('\x0c'),
        'v' => return Some('\x0b'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => return (letter == '\\' || letter == quote).then_some(letter),
    };
    let hex: Lexed<&str> = take(digits).parse_next(input);
    char::from_u32(u32::from_str_radix(hex.ok()?, 16).ok()?)
}
