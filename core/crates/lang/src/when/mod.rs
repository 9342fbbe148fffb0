//! A step's `when`, after its tags are filled in. Argo reads it with govaluate, not expr, and takes bare words as
//! strings: `heads == heads` is true, and `release-a` is a subtraction.

mod lexer;

use std::cmp::Ordering;
use std::fmt;

use serde_json::{Map, Value};

use super::allowance::{Allowance, Excess, VALUE_BYTES};
use super::pattern::{self, BadPattern};
use crate::limits::{EXPRESSION_BYTES, EXPRESSION_DEPTH, EXPRESSION_WORK, PATTERN_BYTES};
use lexer::{LEVELS, Token};

#[derive(Clone, Debug, PartialEq)]
enum Operand {
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Operand>),
}

impl Operand {
    fn of(value: &Value) -> Result<Operand, Error> {
        Ok(match value {
            Value::Null => Operand::Nil,
            Value::Bool(flag) => Operand::Bool(*flag),
            Value::Number(number) => Operand::Number(number.as_f64().unwrap_or_default()),
            Value::String(text) => Operand::Text(text.clone()),
            Value::Array(items) => Operand::List(items.iter().map(Operand::of).collect::<Result<_, _>>()?),
            Value::Object(_) => return Err(Error::Unsupported),
        })
    }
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

/// What kind of mistake keeps a `when` from being evaluated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// A value without quotes was read as an expression.
    Unquoted,
    /// An operator has nothing on one side.
    MissingValue,
    UnfilledTag,
    Unbalanced,
    /// An operator or a function that the language lacks.
    Operator,
    WrongType,
    NotBoolean,
    Pattern,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub flaw: Flaw,
    /// In the controller's words.
    pub message: String,
}

impl Flaw {
    fn saying(self, message: impl Into<String>) -> Mistake {
        Mistake { flaw: self, message: message.into() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    Invalid(Mistake),
    /// It has a regular expression that Go may read and we do not.
    Unsupported,
    TooLarge(Excess),
}

fn invalid<T>(flaw: Flaw, message: String) -> Result<T, Error> {
    Err(Error::Invalid(flaw.saying(message)))
}

fn spend(allowance: &Allowance, bytes: usize) -> Result<(), Error> {
    allowance.spend(bytes).map_err(|overspent| Error::TooLarge(overspent.into()))
}

/// Whether the step runs.
pub fn evaluate(when: &str, allowance: &Allowance) -> Result<bool, Error> {
    if when.is_empty() {
        return Ok(true);
    }
    spend(allowance, when.len())?;
    let tokens = lexer::tokens(when).or_else(|Mistake { flaw, message }| {
        let quotes = message.starts_with("Invalid token");
        let hint = if quotes { " (hint: try wrapping the affected expression in quotes (\"))" } else { "" };
        invalid(flaw, format!("Invalid 'when' expression '{when}': {message}{hint}"))
    })?;
    spend(allowance, tokens.len() * VALUE_BYTES)?;
    match (Reader { tokens: &tokens, allowance, variables: None }).infix(0, 0).and_then(|outcome| outcome) {
        Ok(Operand::Bool(value)) => Ok(value),
        Ok(other) => invalid(Flaw::NotBoolean, format!("Expected boolean evaluation for '{when}'. Got {other}")),
        // The misspelling is the controller's.
        Err(Error::Invalid(Mistake { flaw, message })) => {
            invalid(flaw, format!("Failed to evaluate 'when' expresion '{when}': {message}"))
        }
        Err(other) => Err(other),
    }
}

/// govaluate as Argo Events calls it: bare words are variables, and any result but `true` is false.
pub fn is_true(expression: &str, variables: &Map<String, Value>) -> Result<bool, Error> {
    if expression.len() > EXPRESSION_BYTES {
        return Err(Error::TooLarge(Excess::Expression));
    }
    let (tokens, allowance) = (lexer::tokens(expression).map_err(Error::Invalid)?, &Allowance::new(EXPRESSION_WORK));
    let result = (Reader { tokens: &tokens, allowance, variables: Some(variables) }).infix(0, 0)??;
    Ok(result == Operand::Bool(true))
}

/// A value, or an error that counts only if no short circuit passes it by.
type Outcome = Result<Operand, Error>;

struct Reader<'a> {
    tokens: &'a [Token],
    allowance: &'a Allowance,
    /// With none, a bare word is a string.
    variables: Option<&'a Map<String, Value>>,
}

impl Reader<'_> {
    fn infix(&mut self, loosest: usize, depth: usize) -> Result<Outcome, Error> {
        let mut left = self.operand(depth)?;
        while let [Token::Infix(symbol), rest @ ..] = self.tokens
            && let Some(level) =
                LEVELS.iter().position(|level| level.contains(symbol)).filter(|level| *level >= loosest)
        {
            self.tokens = rest;
            let right = self.infix(level + 1, depth + 1)?;
            left = left.and_then(|left| combine(symbol, left, right, self.allowance));
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Outcome, Error> {
        if depth > EXPRESSION_DEPTH {
            return Err(Error::TooLarge(Excess::Expression));
        }
        let [first, rest @ ..] = self.tokens else {
            return invalid(Flaw::MissingValue, "Unexpected end of expression".into());
        };
        self.tokens = rest;
        Ok(match first {
            Token::Literal(value) => Ok(value.clone()),
            Token::Word(word) => match self.variables.map(|variables| variables.get(word)) {
                None => Ok(Operand::Text(word.clone())),
                Some(Some(value)) => Operand::of(value),
                Some(None) => invalid(Flaw::MissingValue, format!("No parameter '{word}' found.")),
            },
            Token::Accessor(path) => {
                invalid(Flaw::Unquoted, format!("No parameter '{}' found.", path.split('.').next().unwrap_or(path)))
            }
            Token::Prefix(symbol) => self.operand(depth + 1)?.and_then(|value| match (*symbol, value) {
                ("!", Operand::Bool(value)) => Ok(Operand::Bool(!value)),
                ("-", Operand::Number(value)) => Ok(Operand::Number(-value)),
                ("~", Operand::Number(value)) => Ok(Operand::Number(!(value as i64) as f64)),
                (_, value) => {
                    invalid(Flaw::WrongType, format!("Value '{value}' cannot be used with the prefix '{symbol}'"))
                }
            }),
            Token::Open => {
                let value = self.infix(0, depth + 1)?;
                self.tokens = self.tokens.get(1..).unwrap_or_default();
                value
            }
            Token::Infix(_) | Token::Close => return invalid(Flaw::Unbalanced, "Unbalanced parenthesis".into()),
        })
    }
}

fn combine(symbol: &str, left: Operand, right: Outcome, allowance: &Allowance) -> Outcome {
    use Operand::{Bool, List, Nil, Number, Text};
    match (symbol, &left) {
        ("&&", Bool(false)) | ("||", Bool(true)) => return Ok(left),
        ("?", Bool(false)) => return Ok(Nil),
        ("?", Bool(true)) | (":" | "??", Nil) => return right,
        (":" | "??", _) => return Ok(left),
        _ => {}
    }
    let misuse = |value: &Operand, role: &str, wanted: &str| {
        // These are the signs that names of branches, images and paths have in them.
        let is_in_word = matches!((symbol, value), ("-" | "/", Text(_)));
        let flaw = if is_in_word { Flaw::Unquoted } else { Flaw::WrongType };
        invalid(flaw, format!("Value '{value}' cannot be used with the {role} '{symbol}', it is not a {wanted}"))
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
        ("=~" | "!~", Text(text), Text(pattern)) => {
            is_match(&text, &pattern, allowance).map(|found| Bool(found == (symbol == "=~")))
        }
        ("<" | "<=" | ">" | ">=", Number(left), Number(right)) => Ok(ordered(symbol, left.partial_cmp(&right))),
        ("<" | "<=" | ">" | ">=", Text(left), Text(right)) => Ok(ordered(symbol, Some(left.cmp(&right)))),
        ("in", _, wrong) | ("=~" | "!~", Text(_), wrong) | ("=~" | "!~" | "<" | "<=" | ">" | ">=", wrong, _) => {
            misuse(&wrong, "comparator", "number")
        }
        ("+", left @ Text(_), right) | ("+", left, right @ Text(_)) => {
            let joined = format!("{left}{right}");
            spend(allowance, joined.len()).map(|()| Text(joined))
        }
        (_, Number(left), Number(right)) => Ok(Number(arithmetic(symbol, left, right))),
        (_, Number(_), wrong) | (_, wrong, _) => misuse(&wrong, "modifier", "number"),
    }
}

fn is_match(text: &str, source: &str, allowance: &Allowance) -> Result<bool, Error> {
    // Matching takes a step for each state of the pattern at each byte, and only a counted repetition has more states
    // than its pattern has bytes.
    let states = if source.contains('{') { PATTERN_BYTES / 32 } else { source.len() };
    spend(allowance, states.saturating_mul(text.len() + 1) / 8)?;
    match pattern::compile(source) {
        Ok(pattern) => Ok(pattern.is_match(text)),
        Err(BadPattern::Invalid(why)) => {
            invalid(Flaw::Pattern, format!("Unable to compile regexp pattern '{source}': {why}"))
        }
        Err(BadPattern::Unsupported) if pattern::is_too_large(source) => Err(Error::TooLarge(Excess::Pattern)),
        Err(BadPattern::Unsupported) => Err(Error::Unsupported),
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
    use super::*;
    use proptest::prelude::*;

    fn evaluate(when: &str) -> Result<bool, Error> {
        super::evaluate(when, &Allowance::new(crate::limits::MAX_WORKFLOW_BYTES))
    }

    fn mistake(when: &str) -> Mistake {
        let Err(Error::Invalid(mistake)) = evaluate(when) else { panic!("{when}") };
        mistake
    }

    #[test]
    fn quotes_are_blamed_only_where_they_would_help() {
        for (flaw, whens) in [
            (Flaw::Unquoted, &["release-a == b", "7ab3 == a", "1.2.3 == a", "v1.x == a", "a b == c", "fix/a == b"][..]),
            (Flaw::MissingValue, &[" == a", "a ==", "a == && b"]),
            (Flaw::UnfilledTag, &["{{item}} == 1"]),
            (Flaw::Unbalanced, &["(a == b", "'a == b"]),
            (Flaw::Operator, &["a = b", "a == b and c == d", "len(a) > 1"]),
            (Flaw::WrongType, &["'1' > 0", "a && true"]),
            (Flaw::NotBoolean, &["yes", "1 + 1"]),
            (Flaw::Pattern, &["a =~ '('"]),
        ] {
            whens.iter().for_each(|when| assert_eq!(mistake(when).flaw, flaw, "{when}"));
        }
    }

    #[test]
    fn a_pattern_that_we_cannot_run_is_no_mistake() {
        assert_eq!(evaluate("a =~ '((a{1000}){1000}){1000}'"), Err(Error::TooLarge(Excess::Pattern)));
        assert_eq!(evaluate(r"a =~ '\\pL'"), Err(Error::Unsupported));
    }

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
            mistake("release-a == release-a").message,
            "Failed to evaluate 'when' expresion 'release-a == release-a': \
             Value 'release' cannot be used with the modifier '-', it is not a number"
        );
        assert_eq!(
            mistake("7ab3 == 7ab3").message,
            "Invalid 'when' expression '7ab3 == 7ab3': Cannot transition token types from NUMERIC [7] to VARIABLE [ab3]"
        );
        assert_eq!(mistake("yes").message, "Expected boolean evaluation for 'yes'. Got yes");
        assert!(mistake("{{item}} == 1").message.contains("Invalid token: '{{' (hint"));
    }

    #[test]
    fn deep_nesting_is_refused() {
        let nested = format!("{}true{}", "(".repeat(50_000), ")".repeat(50_000));
        assert_eq!(evaluate(&nested), Err(Error::TooLarge(Excess::Expression)));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_text_panics(text in r"([a1.,'()\[\]?:!~<>=&|*/%+\\ -]|true| in |\PC){0,16}") {
            let _ = evaluate(&text);
        }
    }
}
