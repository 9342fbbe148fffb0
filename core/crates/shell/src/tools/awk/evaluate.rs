//! The values and expressions of `awk`.

use regex_lite::{Captures, Regex};

use super::syntax::{Expression, Place};
use super::{Awk, split};
use crate::builtins::format_once;
use crate::limits::AWK_FIELDS;
use crate::tools::pattern::{self, Flavour};
use crate::tools::whole::leading_number;
use crate::tools::{Printed, Refusal, Worked};

#[derive(Clone, Default)]
pub(super) enum Value {
    #[default]
    Unset,
    Number(f64),
    Text(String),
    /// Text from outside, which compares as a number if it looks like one.
    Input(String),
}

impl From<bool> for Value {
    fn from(holds: bool) -> Value {
        Value::Number(u8::from(holds).into())
    }
}

impl Value {
    pub fn number(&self) -> f64 {
        self.as_number().unwrap_or_else(|| leading_number(&self.text()))
    }

    fn as_number(&self) -> Option<f64> {
        match self {
            Value::Unset => Some(0.0),
            Value::Number(number) => Some(*number),
            Value::Input(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            Value::Text(_) => None,
        }
    }

    /// A fraction gets six digits, as with `%.6g`.
    pub fn text(&self) -> String {
        match self {
            Value::Unset => String::new(),
            Value::Number(number) if *number == (*number as i64) as f64 => (*number as i64).to_string(),
            Value::Number(number) => format!("{number:.5e}").parse::<f64>().unwrap_or(*number).to_string(),
            Value::Text(text) | Value::Input(text) => text.clone(),
        }
    }

    pub fn is_true(&self) -> bool {
        self.as_number().map_or_else(|| !self.text().is_empty(), |number| number != 0.0)
    }
}

/// A place whose key or field number has been worked out.
enum Slot<'a> {
    Variable(&'a str),
    Item(&'a str, String),
    Field(usize),
}

pub(super) fn format(values: &[Value]) -> Worked<String> {
    let exact = |value: &Value| if let Value::Number(number) = value { number.to_string() } else { value.text() };
    let (format, arguments) = values.split_first().ok_or(Refusal::Lacking)?;
    let arguments: Vec<String> = arguments.iter().map(exact).collect();
    format_once(&format.text(), &mut arguments.as_slice(), |text, _| Some(leading_number(text))).ok_or(Refusal::Lacking)
}

fn combine(symbol: &str, left: &Value, right: &Value) -> Worked<Value> {
    let order = || match left.as_number().zip(right.as_number()) {
        Some((left, right)) => (left + 0.0).total_cmp(&(right + 0.0)),
        None => left.text().cmp(&right.text()),
    };
    Ok(match symbol {
        "" => Value::Text(left.text() + &right.text()),
        "==" => order().is_eq().into(),
        "!=" => order().is_ne().into(),
        "<" => order().is_lt().into(),
        "<=" => order().is_le().into(),
        ">" => order().is_gt().into(),
        ">=" => order().is_ge().into(),
        "+" => Value::Number(left.number() + right.number()),
        "-" => Value::Number(left.number() - right.number()),
        "*" => Value::Number(left.number() * right.number()),
        _ if right.number() == 0.0 => return Err(Refusal::Error("division by zero".into(), 2)),
        "/" => Value::Number(left.number() / right.number()),
        _ => Value::Number(left.number() % right.number()),
    })
}

impl Awk {
    pub(super) fn values(&mut self, expressions: &[Expression], printed: &mut Printed) -> Worked<Vec<Value>> {
        expressions.iter().map(|expression| self.evaluate(expression, printed)).collect()
    }

    pub(super) fn evaluate(&mut self, expression: &Expression, printed: &mut Printed) -> Worked<Value> {
        let value = match expression {
            Expression::Number(number) => Value::Number(*number),
            Expression::Text(text) => Value::Text(text.clone()),
            Expression::Pattern(regex) => {
                printed.spend(pattern::cost(regex, &self.fields[0]))?;
                regex.is_match(&self.fields[0]).into()
            }
            Expression::Place(place) => self.slot(place, printed).map(|slot| self.get(&slot))?,
            Expression::Not(inner) => (!self.evaluate(inner, printed)?.is_true()).into(),
            Expression::Chain(first, rest) => {
                let first = self.evaluate(first, printed)?;
                rest.iter().try_fold(first, |left, (symbol, right)| self.apply(symbol, &left, right, printed))?
            }
            Expression::Choice(parts) => {
                let holds = self.evaluate(&parts[0], printed)?.is_true();
                self.evaluate(&parts[if holds { 1 } else { 2 }], printed)?
            }
            Expression::Assign(place, symbol, right) => {
                let (slot, right) = (self.slot(place, printed)?, self.evaluate(right, printed)?);
                let value = if symbol.is_empty() { right } else { combine(symbol, &self.get(&slot), &right)? };
                self.set(slot, value.clone(), printed)?;
                value
            }
            Expression::After(place, step) => {
                let slot = self.slot(place, printed)?;
                let old = self.get(&slot).number();
                self.set(slot, Value::Number(old + step), printed)?;
                Value::Number(old)
            }
            Expression::In(key, array) => {
                let key = self.evaluate(key, printed)?.text();
                self.arrays.get(array).is_some_and(|array| array.contains_key(&key)).into()
            }
            Expression::Call(name, arguments) => self.call(name, arguments, printed)?,
        };
        printed.spend(if let Value::Text(text) | Value::Input(text) = &value { 1 + text.len() / 16 } else { 1 })?;
        Ok(value)
    }

    fn apply(&mut self, symbol: &str, left: &Value, right: &Expression, printed: &mut Printed) -> Worked<Value> {
        Ok(match symbol {
            "&&" => (left.is_true() && self.evaluate(right, printed)?.is_true()).into(),
            "||" => (left.is_true() || self.evaluate(right, printed)?.is_true()).into(),
            "~" | "!~" => (self.regex(right, &left.text(), printed)?.is_match(&left.text()) == (symbol == "~")).into(),
            _ => combine(symbol, left, &self.evaluate(right, printed)?)?,
        })
    }

    fn regex(&mut self, expression: &Expression, subject: &str, printed: &mut Printed) -> Worked<Regex> {
        let regex = match expression {
            Expression::Pattern(regex) => regex.clone(),
            _ => pattern::compile(&self.evaluate(expression, printed)?.text(), Flavour::Extended, false)
                .ok_or(Refusal::Lacking)?,
        };
        printed.spend(16 + pattern::cost(&regex, subject)).map(|()| regex)
    }

    fn slot<'a>(&mut self, place: &'a Place, printed: &mut Printed) -> Worked<Slot<'a>> {
        Ok(match place {
            Place::Variable(name) => Slot::Variable(name),
            Place::Item(name, key) => Slot::Item(name, self.evaluate(key, printed)?.text()),
            Place::Field(index) => match self.evaluate(index, printed)?.number() {
                index if index < 0.0 => return Err(Refusal::Error("negative field index".into(), 2)),
                index => Slot::Field(index as u32 as usize),
            },
        })
    }

    fn get(&self, slot: &Slot) -> Value {
        match slot {
            Slot::Variable(name) => self.variable(name),
            Slot::Item(name, key) => {
                self.arrays.get(*name).and_then(|array| array.get(key)).cloned().unwrap_or_default()
            }
            Slot::Field(index) => Value::Input(self.fields.get(*index).cloned().unwrap_or_default()),
        }
    }

    fn set(&mut self, slot: Slot, value: Value, printed: &mut Printed) -> Worked {
        match slot {
            Slot::Variable("NF") | Slot::Field(AWK_FIELDS..) => return Err(Refusal::Lacking),
            Slot::Variable(name) => drop(self.variables.insert(name.to_owned(), value)),
            Slot::Item(name, key) => drop(self.arrays.entry(name.to_owned()).or_default().insert(key, value)),
            Slot::Field(0) => self.set_record(value.text())?,
            Slot::Field(index) => {
                let separator = self.variable("OFS").text();
                self.fields.resize(self.fields.len().max(index + 1), String::new());
                printed
                    .spend(self.fields.len().saturating_mul(1 + separator.len() / 16) + self.fields[0].len() / 16)?;
                self.fields[index] = value.text();
                self.fields[0] = self.fields[1..].join(&separator);
            }
        }
        Ok(())
    }

    fn call(&mut self, name: &str, arguments: &[Expression], printed: &mut Printed) -> Worked<Value> {
        let count = |count: usize| Value::Number(count as f64);
        match (name, arguments) {
            ("sub" | "gsub", [pattern, with, target @ ..]) => {
                return self.substitute(name == "gsub", pattern, with, target, printed);
            }
            ("split", [text, Expression::Place(Place::Variable(array)), separator @ ..]) => {
                let text = self.evaluate(text, printed)?.text();
                let items = match separator {
                    [Expression::Pattern(regex)] => regex.split(&text).map(str::to_owned).collect(),
                    _ => split(
                        &text,
                        &self.values(separator, printed)?.pop().unwrap_or_else(|| self.variable("FS")).text(),
                    )?,
                };
                let total = items.len();
                printed.spend(total)?;
                self.arrays.insert(
                    array.clone(),
                    (1..).map(|key: usize| key.to_string()).zip(items.into_iter().map(Value::Input)).collect(),
                );
                return Ok(count(total));
            }
            ("length", [Expression::Place(Place::Variable(array))]) if self.arrays.contains_key(array) => {
                return Ok(count(self.arrays[array].len()));
            }
            _ => {}
        }
        Ok(match (name, &self.values(arguments, printed)?[..]) {
            ("length", []) => count(self.fields[0].chars().count()),
            ("length", [text]) => count(text.text().chars().count()),
            ("toupper", [text]) => Value::Text(text.text().to_ascii_uppercase()),
            ("tolower", [text]) => Value::Text(text.text().to_ascii_lowercase()),
            ("int", [number]) => Value::Number(number.number() as i64 as f64),
            ("index", [text, part]) => {
                count(text.text().split_once(&part.text()).map_or(0, |(before, _)| before.chars().count() + 1))
            }
            ("substr", [text, start, length @ ..]) => {
                let kept = start.number()..start.number() + length.first().map_or(f64::INFINITY, Value::number);
                Value::Text(
                    text.text()
                        .chars()
                        .zip(1_u32..)
                        .filter(|(_, place)| kept.contains(&f64::from(*place)))
                        .map(|(c, _)| c)
                        .collect(),
                )
            }
            ("sprintf", values) => Value::Text(format(values)?),
            _ => return Err(Refusal::Lacking),
        })
    }

    fn substitute(
        &mut self,
        everywhere: bool,
        pattern: &Expression,
        with: &Expression,
        target: &[Expression],
        printed: &mut Printed,
    ) -> Worked<Value> {
        let slot = match target {
            [] => Slot::Field(0),
            [Expression::Place(place)] => self.slot(place, printed)?,
            _ => return Err(Refusal::Lacking),
        };
        let (text, with) = (self.get(&slot).text(), self.evaluate(with, printed)?.text());
        let regex = self.regex(pattern, &text, printed)?;
        let count = regex.find_iter(&text).take(if everywhere { usize::MAX } else { 1 }).count();
        printed.spend((count + text.len()).saturating_mul(with.len()) / 16)?;
        let filled =
            |found: &Captures| Vec::from_iter(with.split("\\&").map(|part| part.replace('&', &found[0]))).join("&");
        if count > 0 {
            self.set(slot, Value::Text(regex.replacen(&text, count, filled).into_owned()), printed)?;
        }
        Ok(Value::Number(count as f64))
    }
}
