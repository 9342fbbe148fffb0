//! `--set` and its relatives, as Helm's `strvals` reads them.

use sai_lang::json::{child_path, item_path};
use sai_lang::limits::YAML_DEPTH;
use sai_lang::template::Value;

use super::values::{Values, empty_map, insert};
use crate::korean::helm as korean;
use crate::origin::Spot;
use crate::tree::Tree;
use crate::{Bound, Error, limits};

/// The weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SetKind {
    Json,
    Typed,
    Text,
    /// One key, and all the rest of the line as its value. A file's content comes in this way too.
    Literal,
}

enum Step {
    Key(String),
    Index(usize),
}

impl SetKind {
    fn flag(self) -> &'static str {
        match self {
            SetKind::Json => "--set-json",
            SetKind::Typed => "--set",
            SetKind::Text => "--set-string",
            SetKind::Literal => "--set-literal",
        }
    }

    fn typed(self, text: &str) -> Value {
        let number = text.parse::<i64>().ok().filter(|_| text == "0" || !text.starts_with('0'));
        match text.to_lowercase().as_str() {
            _ if self != SetKind::Typed => text.into(),
            "true" => true.into(),
            "false" => false.into(),
            "null" => Value::NIL,
            _ => number.map_or_else(|| text.into(), Value::from),
        }
    }
}

/// Reads up to the first of `stops` that has no backslash before it, and passes that.
fn until(rest: &mut &str, stops: &str) -> (String, Option<char>) {
    let (mut text, mut characters) = (String::new(), rest.chars());
    let stop = loop {
        match characters.next() {
            Some('\\') => text.extend(characters.next()),
            Some(character) if !stops.contains(character) => text.push(character),
            stop => break stop,
        }
    };
    *rest = characters.as_str();
    (text, stop)
}

fn path(rest: &mut &str) -> Result<Vec<Step>, Error> {
    let fail = |message: String| Err(Error::failed(message, korean::BAD_SET));
    let mut steps = Vec::new();
    while steps.len() < YAML_DEPTH {
        let (key, stop) = until(rest, "=[,.");
        match stop {
            None => return fail(format!("key \"{key}\" has no value")),
            Some(',') => return fail(format!("key \"{key}\" has no value (cannot end with ,)")),
            _ => steps.extend((!key.is_empty()).then_some(Step::Key(key))),
        }
        if stop == Some('=') {
            return Ok(steps);
        }
        if stop == Some('[') {
            let (index, _) = until(rest, "]");
            match index.parse() {
                Ok(index) if index > limits::SET_INDEX => break,
                Ok(index) => steps.push(Step::Index(index)),
                Err(_) => {
                    return fail(format!("error parsing index: strconv.Atoi: parsing \"{index}\": invalid syntax"));
                }
            }
        }
    }
    Err(Error::Bound(Bound))
}

/// The container with a value put in at these steps.
fn with_value(container: Value, steps: &[Step], value: Value) -> Value {
    match steps.split_first() {
        None => value,
        Some((Step::Key(key), rest)) => {
            let map = if container.as_map().is_some() { container } else { empty_map() };
            insert(&map, key, with_value(map.get(key).unwrap_or_default(), rest, value));
            map
        }
        Some((Step::Index(index), rest)) => {
            let mut items = container.as_list().unwrap_or_default().to_vec();
            items.resize(items.len().max(index + 1), Value::NIL);
            items[*index] = with_value(items[*index].clone(), rest, value);
            Value::list(items)
        }
    }
}

impl Values {
    pub fn set(&mut self, tree: &Tree, kind: SetKind, line: &str, spot: &Spot) -> Result<(), Error> {
        if let (SetKind::Json, Ok(object @ serde_json::Value::Object(_))) = (kind, line.parse()) {
            return self.add(tree, &[(object, spot.clone())]);
        }
        let mut rest = line;
        while !rest.is_empty() {
            let assigned = self.assign(tree, kind, &mut rest, spot);
            assigned.map_err(|error| error.after(&format!("failed parsing {} data", kind.flag())).at(spot))?;
        }
        Ok(())
    }

    fn assign(&mut self, tree: &Tree, kind: SetKind, rest: &mut &str, spot: &Spot) -> Result<(), Error> {
        let steps = path(rest)?;
        let key = steps.iter().fold(String::new(), |key, step| match step {
            Step::Key(name) => child_path(&key, name),
            Step::Index(index) => item_path(&key, *index),
        });
        let lists = steps.iter().filter(|step| matches!(step, Step::Index(_))).count();
        tree.allowance.spend(
            key.len().saturating_mul(rest.len().min(limits::SET_INDEX))
                + lists * limits::SET_INDEX * size_of::<Value>(),
        )?;
        let value = self.value(kind, rest, &key, spot)?;
        if matches!(steps.first(), Some(Step::Key(_))) {
            self.given = with_value(self.given.clone(), &steps, value);
        }
        Ok(())
    }

    fn value(&mut self, kind: SetKind, rest: &mut &str, key: &str, spot: &Spot) -> Result<Value, Error> {
        if kind == SetKind::Literal {
            return Ok(self.ledger.mark(std::mem::take(rest).into(), key, spot, false));
        }
        if kind == SetKind::Json {
            let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<serde_json::Value>();
            let json =
                stream.next().transpose().map_err(|problem| Error::failed(problem.to_string(), korean::BAD_SET))?;
            *rest = rest[stream.byte_offset()..].trim_start_matches([' ', ',']);
            return Ok(self.ledger.read(&json.unwrap_or_default(), key, spot, false));
        }
        let Some(list) = rest.strip_prefix('{') else {
            return Ok(self.ledger.mark(kind.typed(&until(rest, ",").0), key, spot, false));
        };
        *rest = list;
        let mut items = Vec::new();
        loop {
            let (text, stop) = until(rest, ",}");
            items.push(self.ledger.mark(kind.typed(&text), &item_path(key, items.len()), spot, false));
            match stop {
                None => return Err(Error::failed("list must terminate with '}'", korean::BAD_SET)),
                Some('}') => break,
                _ if items.len() > limits::SET_INDEX => return Err(Error::Bound(Bound)),
                _ => {}
            }
        }
        *rest = rest.strip_prefix(',').unwrap_or(rest);
        Ok(Value::list(items))
    }
}
