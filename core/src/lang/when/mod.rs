//! A step's `when`, after its tags are filled in. Argo reads it with govaluate, not expr, and takes bare words as
//! strings: `heads == heads` is true, and `release-a` is a subtraction.

mod lexer;

use crate::limits::EXPRESSION_DEPTH;
use lexer::{LEVELS, Token};
use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
enum Operand {
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Operand>),
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nil => out.write_str("<nil>"),
            Self::Bool(value) => value.fmt(out),
            Self::Number(value) => value.fmt(out),
            Self::Text(value) => out.write_str(value),
            Self::List(items) => write!(out, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(" ")),
        }
    }
}

/// Whether the step runs. The error is the controller's message.
pub(crate) fn evaluate(when: &str) -> Result<bool, String> {
    if when.is_empty() {
        return Ok(true);
    }
    let tokens = lexer::tokens(when).map_err(|error| {
        let quotes = error.starts_with("Invalid token");
        let hint = if quotes { " (hint: try wrapping the affected expression in quotes (\"))" } else { "" };
        format!("Invalid 'when' expression '{when}': {error}{hint}")
    })?;
    match Reader(&tokens).infix(0, 0).and_then(|outcome| outcome) {
        Ok(Operand::Bool(value)) => Ok(value),
        Ok(other) => Err(format!("Expected boolean evaluation for '{when}'. Got {other}")),
        // The misspelling is the controller's.
        Err(error) => Err(format!("Failed to evaluate 'when' expresion '{when}': {error}")),
    }
}

/// A value, or a type error that counts only if no short circuit passes it by.
type Outcome = Result<Operand, String>;

struct Reader<'a>(&'a [Token]);

impl Reader<'_> {
    fn infix(&mut self, loosest: usize, depth: usize) -> Result<Outcome, String> {
        let mut left = self.operand(depth)?;
        while let [Token::Infix(symbol), rest @ ..] = self.0
            && let Some(level) =
                LEVELS.iter().position(|level| level.contains(symbol)).filter(|level| *level >= loosest)
        {
            self.0 = rest;
            let right = self.infix(level + 1, depth + 1)?;
            left = left.and_then(|left| combine(symbol, left, right));
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Outcome, String> {
        if depth > EXPRESSION_DEPTH {
            return Err(format!("nested more than {EXPRESSION_DEPTH} deep"));
        }
        let (first, rest) = self.0.split_first().ok_or("Unexpected end of expression")?;
        self.0 = rest;
        Ok(match first {
            Token::Literal(value) => Ok(value.clone()),
            Token::Word(word) => Ok(Operand::Text(word.clone())),
            Token::Accessor(path) => Err(format!("No parameter '{}' found.", path.split('.').next().unwrap_or(path))),
            Token::Prefix(symbol) => self.operand(depth + 1)?.and_then(|value| match (*symbol, value) {
                ("!", Operand::Bool(value)) => Ok(Operand::Bool(!value)),
                ("-", Operand::Number(value)) => Ok(Operand::Number(-value)),
                ("~", Operand::Number(value)) => Ok(Operand::Number(!(value as i64) as f64)),
                (_, value) => Err(format!("Value '{value}' cannot be used with the prefix '{symbol}'")),
            }),
            Token::Open => {
                let value = self.infix(0, depth + 1)?;
                self.0 = self.0.get(1..).unwrap_or_default();
                value
            }
            Token::Infix(_) | Token::Close => return Err("Unbalanced parenthesis".into()),
        })
    }
}

fn combine(symbol: &str, left: Operand, right: Outcome) -> Outcome {
    use Operand::{Bool, List, Nil, Number, Text};
    match (symbol, &left) {
        ("&&", Bool(false)) | ("||", Bool(true)) => return Ok(left),
        ("?", Bool(false)) => return Ok(Nil),
        ("?", Bool(true)) | (":" | "??", Nil) => return right,
        (":" | "??", _) => return Ok(left),
        _ => {}
    }
    let misuse = |value: &Operand, role: &str, wanted: &str| {
        Err(format!("Value '{value}' cannot be used with the {role} '{symbol}', it is not a {wanted}"))
    };
    match (symbol, left, right?) {
        (",", List(mut items), item) => {
            items.push(item);
            Ok(List(items))
        }
        (",", left, right) => Ok(List(vec![left, right])),
        ("?", left, _) => misuse(&left, "ternary operator", "bool"),
        ("&&" | "||", Bool(_), Bool(right)) => Ok(Bool(right)),
        ("&&" | "||", Bool(_), wrong) | ("&&" | "||", wrong, _) => misuse(&wrong, "logical operator", "bool"),
        ("==" | "!=", left, right) => Ok(Bool((left == right) == (symbol == "=="))),
        ("in", item, List(items)) => Ok(Bool(items.contains(&item))),
        ("=~" | "!~", Text(text), Text(pattern)) => match regex_lite::Regex::new(&pattern) {
            Ok(pattern) => Ok(Bool(pattern.is_match(&text) == (symbol == "=~"))),
            Err(error) => Err(format!("Unable to compile regexp pattern '{pattern}': {error}")),
        },
        ("<" | "<=" | ">" | ">=", Number(left), Number(right)) => Ok(ordered(symbol, left.partial_cmp(&right))),
        ("<" | "<=" | ">" | ">=", Text(left), Text(right)) => Ok(ordered(symbol, Some(left.cmp(&right)))),
        ("in", _, wrong) | ("=~" | "!~", Text(_), wrong) | ("=~" | "!~" | "<" | "<=" | ">" | ">=", wrong, _) => {
            misuse(&wrong, "comparator", "number")
        }
        ("+", left @ Text(_), right) | ("+", left, right @ Text(_)) => Ok(Text(format!("{left}{right}"))),
        (_, Number(left), Number(right)) => Ok(Number(arithmetic(symbol, left, right))),
        (_, Number(_), wrong) | (_, wrong, _) => misuse(&wrong, "modifier", "number"),
    }
}

fn ordered(symbol: &str, order: Option<Ordering>) -> Operand {
    Operand::Bool(match order {
        Some(Ordering::Less) => symbol.starts_with('<'),
        Some(Ordering::Greater) => symbol.starts_with('>'),
        Some(Ordering::Equal) => symbol.ends_with('='),
        None => false,
    })
}

fn arithmetic(symbol: &str, left: f64, right: f64) -> f64 {
    match symbol {
        "+" => left + right,
        "-" => left - right,
        "*" => left * right,
        "/" => left / right,
        "%" => libm::fmod(left, right),
        "**" => libm::pow(left, right),
        "&" => (left as i64 & right as i64) as f64,
        "|" => (left as i64 | right as i64) as f64,
        "^" => (left as i64 ^ right as i64) as f64,
        "<<" => (left as u64).checked_shl(right as u32).unwrap_or(0) as f64,
        _ => (left as u64).checked_shr(right as u32).unwrap_or(0) as f64,
    }
}

#[cfg(test)]
mod tests {
    use super::evaluate;
    use proptest::prelude::*;

    #[test]
    fn bare_words_are_strings() {
        for when in ["heads == heads", "'release-a' == \"release-a\"", "a != b && (1 + 2) * 2 > 5", "b in (a, b)"] {
            assert_eq!(evaluate(when), Ok(true), "{when}");
        }
        for when in ["heads == tails", "1 > 2", "'1' == 1", "main =~ '^rel'", "!true", "false && a - b"] {
            assert_eq!(evaluate(when), Ok(false), "{when}");
        }
    }

    #[test]
    fn unquoted_values_fail_with_the_controllers_messages() {
        assert_eq!(
            evaluate("release-a == release-a").unwrap_err(),
            "Failed to evaluate 'when' expresion 'release-a == release-a': \
             Value 'release' cannot be used with the modifier '-', it is not a number"
        );
        assert_eq!(
            evaluate("7ab3 == 7ab3").unwrap_err(),
            "Invalid 'when' expression '7ab3 == 7ab3': Cannot transition token types from NUMERIC [7] to VARIABLE [ab3]"
        );
        assert_eq!(evaluate("yes").unwrap_err(), "Expected boolean evaluation for 'yes'. Got yes");
        assert!(evaluate("{{item}} == 1").unwrap_err().contains("Invalid token: '{{' (hint"));
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(evaluate(&format!("{}true{}", "(".repeat(50_000), ")".repeat(50_000))).is_err());
    }

    proptest! {
        #![proptest_config(crate::lang::seeded())]
        #[test]
        fn no_text_panics(text in r"([a1.,'()\[\]?:!~<>=&|*/%+\\ -]|true| in |\PC){0,16}") {
            let _ = evaluate(&text);
        }
    }
}
