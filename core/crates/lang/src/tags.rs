//! A Workflow's `{{name}}` and `{{=expression}}` tags. The controller fills them in several passes, each of which
//! knows more variables, so most passes leave alone what they cannot resolve.

use std::collections::BTreeMap;

use serde_json::Value;

use super::allowance::{Allowance, Excess, Overspent, VALUE_BYTES};
use super::expr::{self, Program};
use super::jsonpath;
use crate::json::plain;
use crate::limits::MAX_PARAMETER_BYTES;
use crate::template::{CallError, sprig};
use crate::time::Time;

/// Values by dotted name. `None` is the output of a step that was skipped.
pub type Variables = BTreeMap<String, Option<String>>;

/// Layers of variables. A later layer hides an earlier one.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub layers: &'a [&'a Variables],
    /// Pays for all that is filled in and worked out.
    pub allowance: &'a Allowance,
    pub now: Time,
}

/// Which tags must resolve in this pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Require {
    Nothing,
    /// References to other steps and tasks.
    Siblings,
    Everything,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// A variable that had to exist does not.
    Missing(String),
    /// With the controller's message.
    Invalid(String),
    /// An expression uses `what`, which is not simulated. A variable named by [`tag_of`] would stand in for it.
    Unsupported {
        source: String,
        what: String,
    },
    TooLarge(Excess),
}

impl From<Overspent> for Error {
    fn from(overspent: Overspent) -> Self {
        Error::TooLarge(overspent.into())
    }
}

/// An expression as its tag is written.
pub fn tag_of(source: &str) -> String {
    format!("{{{{={}}}}}", source.trim())
}

/// Variables that only a later pass has. An expression that names one waits for it, even if it could do without.
const LATE: [&str; 5] = ["item", "retries", "lastRetry", "workflow.status", "workflow.failures"];

/// The text before the first tag, the tag's content, and the text after it.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once("{{")?;
    let (tag, after) = rest.split_once("}}")?;
    Some((before, tag, after))
}

/// A tag that is no expression.
pub struct Found<'a> {
    pub content: &'a str,
    /// If not, its content is all the rest of its string.
    pub is_closed: bool,
}

/// The plain tags in the strings of a tree.
pub fn find<'a>(tree: &'a Value, found: &mut Vec<Found<'a>>) {
    match tree {
        Value::Array(items) => items.iter().for_each(|item| find(item, found)),
        Value::Object(map) => map.values().for_each(|item| find(item, found)),
        Value::String(text) => {
            let mut rest = text.as_str();
            while let Some((_, content, after)) = split(rest) {
                found.extend((!content.starts_with('=')).then_some(Found { content, is_closed: true }));
                rest = after;
            }
            found.extend(rest.split_once("{{").map(|(_, content)| Found { content, is_closed: false }));
        }
        _ => {}
    }
}

impl Scope<'_> {
    pub fn get(self, name: &str) -> Option<Option<String>> {
        self.layers.iter().rev().find_map(|layer| layer.get(name).cloned())
    }

    /// The variable of this name and all that lie below it, outer layers first.
    fn below(&self, name: &str) -> Vec<(&String, &Option<String>)> {
        let range = self.layers.iter().flat_map(|layer| layer.range(name.to_owned()..format!("{name}/")));
        range.filter(|(key, _)| matches!(key.as_bytes().get(name.len()), None | Some(b'.'))).collect()
    }

    /// Fills the tags in every string of a tree.
    pub fn fill(self, tree: &mut Value, require: Require) -> Result<(), Error> {
        match tree {
            Value::String(text) if text.contains("{{") => *text = self.fill_text(text, require)?,
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.fill(item, require))?,
            Value::Object(map) => map.values_mut().try_for_each(|item| self.fill(item, require))?,
            _ => {}
        }
        Ok(())
    }

    pub fn fill_text(self, mut text: &str, require: Require) -> Result<String, Error> {
        let mut filled = String::new();
        while let Some((before, tag, after)) = split(text) {
            let value = match tag.strip_prefix('=') {
                Some(expression) => self.expression(expression, require)?,
                None => self.variable(tag, require)?,
            };
            let value = value.unwrap_or_else(|| format!("{{{{{tag}}}}}"));
            self.allowance.spend(value.len())?;
            filled.extend([before, &value]);
            if filled.len() > MAX_PARAMETER_BYTES {
                return Err(Error::TooLarge(Excess::Value));
            }
            text = after;
        }
        Ok(filled + text)
    }

    fn variable(self, tag: &str, require: Require) -> Result<Option<String>, Error> {
        let name = tag.trim();
        match self.get(name) {
            Some(Some(value)) => return Ok(Some(value)),
            Some(None) => {
                let why = "output is an absent optional (skipped/omitted node with no default)";
                return Err(Error::Invalid(format!("unable to substitute {{{{{tag}}}}}: {why}")));
            }
            None => {}
        }
        // In `{{a.{{b}}}}` the inner tag is filled now, and the outer one by the next pass.
        if let Some((outer, inner)) = tag.rsplit_once("{{")
            && let Some(Some(value)) = self.get(inner)
        {
            return Ok(Some(format!("{{{{{outer}{value}")));
        }
        if is_required(name, require) && !name.contains(".artifacts.") {
            Err(Error::Missing(tag.into()))
        } else {
            Ok(None)
        }
    }

    fn expression(self, source: &str, require: Require) -> Result<Option<String>, Error> {
        if let Some(stated) = self.get(&tag_of(source)) {
            return Ok(stated);
        }
        let program = self.parse(source);
        let roots = program.as_ref().map(Program::variables).unwrap_or_default();
        let mut missing = paths(source);
        missing.retain(|path| path.split('.').next().is_some_and(|root| root != "sprig" && roots.contains(&root)));
        missing.retain(|path| self.below(path).is_empty());
        if require == Require::Siblings
            && let Some(path) = missing.iter().find(|path| is_required(path, require))
        {
            return Err(Error::Missing(path.clone()));
        }
        let may_wait = require == Require::Nothing || (require == Require::Siblings && !missing.is_empty());
        if may_wait && missing.iter().any(|path| LATE.iter().any(|late| crate::json::path_covers(late, path))) {
            return Ok(None);
        }
        match program.and_then(|program| self.run(source, &program)) {
            Ok(expr::Value::Nil) | Err(Error::Invalid(_)) if may_wait => Ok(None),
            Err(Error::Unsupported { .. }) if may_wait && !missing.is_empty() => Ok(None),
            Ok(expr::Value::Nil) => Err(Error::Invalid(format!("failed to evaluate expression {source:?}"))),
            Ok(value) => Ok(Some(text_of(&value))),
            Err(Error::Invalid(message)) => Err(Error::Invalid(format!("failed to evaluate expression: {message}"))),
            Err(error) => Err(error),
        }
    }

    /// The value of an expression that stands by itself, outside a tag.
    pub fn evaluate(self, source: &str) -> Result<expr::Value, Error> {
        match self.get(&tag_of(source)).flatten() {
            Some(stated) => Ok(stated.into()),
            None => self.run(source, &self.parse(source)?),
        }
    }

    pub fn holds(self, source: &str) -> Result<bool, Error> {
        self.settled(source, self.parse(source)?.holds(&self))
    }

    fn parse(self, source: &str) -> Result<Program, Error> {
        self.allowance.spend(source.len().saturating_mul(4))?;
        self.settled(source, Program::parse(source))
    }

    fn run(self, source: &str, program: &Program) -> Result<expr::Value, Error> {
        self.settled(source, program.run(&self))
    }

    /// Argo gives expressions all of sprig but the two functions that read the controller's environment.
    fn call_sprig(self, name: &str, arguments: &[expr::Value]) -> Result<expr::Value, expr::Error> {
        let function = name.strip_prefix("sprig.").filter(|it| sprig::has(it) && !matches!(*it, "env" | "expandenv"));
        let function = function.ok_or_else(|| expr::Error::Invalid(format!("cannot call nil: {name}")))?;
        let arguments: Vec<Value> = arguments.iter().map(expr::Value::to_json).collect();
        let value = sprig::call(function, &arguments, self.now).map_err(|error| match error {
            CallError::Failed(message) | CallError::Nested(message, _) => expr::Error::Invalid(message),
            CallError::Unsupported => expr::Error::Unsupported(name.into()),
            CallError::Bound => expr::Error::TooLarge,
        })?;
        self.allowance.spend_on(&value).or(Err(expr::Error::TooLarge))?;
        Ok(expr::Value::from(&value))
    }

    /// What expr says counts only if the allowance lasted.
    fn settled<T>(self, source: &str, result: Result<T, expr::Error>) -> Result<T, Error> {
        self.allowance.spend(0)?;
        result.map_err(|error| match error {
            expr::Error::Invalid(message) => Error::Invalid(message),
            expr::Error::Unsupported(what) => Error::Unsupported { source: source.to_owned(), what },
            expr::Error::TooLarge => Error::TooLarge(Excess::Expression),
        })
    }
}

/// An expression's value as a parameter holds it.
pub fn text_of(value: &expr::Value) -> String {
    match value {
        expr::Value::Float(number) => number.to_string(),
        other => plain(&other.to_json()),
    }
}

fn is_required(name: &str, require: Require) -> bool {
    match require {
        Require::Nothing => false,
        Require::Siblings => name.starts_with("steps") || name.starts_with("tasks"),
        Require::Everything => true,
    }
}

/// The dotted paths that an expression reads. Before a `??` a path may be absent, so only its root counts.
fn paths(source: &str) -> Vec<String> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut found = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let (word, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()).max(first.len_utf8()));
        rest = after;
        if matches!(first, '\'' | '"' | '`') {
            rest = rest.split_once(first).map_or("", |(_, after)| after);
        } else if first == '.' {
            rest = rest.trim_start_matches(is_name);
        } else if is_name(first) {
            let mut path = word.to_owned();
            loop {
                let dotted =
                    rest.strip_prefix('.').map(|tail| tail.split_at(tail.find(|c| !is_name(c)).unwrap_or(tail.len())));
                let indexed = |open: &str, close: &str| rest.strip_prefix(open)?.split_once(close);
                let member = dotted.or_else(|| indexed("['", "']")).or_else(|| indexed("[\"", "\"]"));
                let Some((key, after)) = member.filter(|(key, _)| !key.is_empty()) else { break };
                path = format!("{path}.{key}");
                rest = after;
            }
            found.push(if rest.contains("??") || rest.starts_with("?.") { word.to_owned() } else { path });
        }
    }
    found
}

impl expr::Scope for Scope<'_> {
    fn variable(&self, name: &str) -> Option<expr::Value> {
        let mut tree = Value::Null;
        for (key, value) in self.below(name) {
            self.allowance.spend(VALUE_BYTES + key.len() + value.as_ref().map_or(0, String::len)).ok()?;
            let depth = crate::limits::YAML_DEPTH;
            let slot = key.splitn(depth, '.').fold(&mut tree, |tree, key| {
                if !tree.is_object() {
                    *tree = Value::Object(Default::default());
                }
                &mut tree[key]
            });
            if !slot.is_object() {
                *slot = value.clone().into();
            }
        }
        tree.get(name).map(expr::Value::from)
    }

    fn worked(&self, work: usize) {
        // Whoever ran the expression learns of an overspent allowance from its next use.
        self.allowance.spend(work).ok();
    }

    fn has_function(&self, name: &str) -> bool {
        matches!(name, "toJson" | "jsonpath") || name.starts_with("sprig.")
    }

    fn call(&self, name: &str, arguments: &[expr::Value]) -> Result<expr::Value, expr::Error> {
        use expr::Value::Text;
        Ok(match (name, arguments) {
            ("toJson", [value]) => value.to_json().to_string().into(),
            ("jsonpath", [Text(json), Text(path)]) => {
                let tree: Value =
                    serde_json::from_str(json).map_err(|error| expr::Error::Invalid(error.to_string()))?;
                self.allowance.spend_on(&tree).map_err(|_| expr::Error::TooLarge)?;
                let found = jsonpath::search_with_and(path, &tree, self.allowance).map_err(|error| match error {
                    jsonpath::Error::Malformed => expr::Error::Unsupported(format!("jsonpath {path}")),
                    jsonpath::Error::TooLarge => expr::Error::TooLarge,
                })?;
                match found[..] {
                    _ if path.contains(['*', '?', ':']) || path.contains("..") => {
                        expr::Value::decoded(&found.into_iter().cloned().collect())
                    }
                    [only] => expr::Value::decoded(only),
                    _ => return Err(expr::Error::Invalid(format!("nothing is at {path}"))),
                }
            }
            _ => self.call_sprig(name, arguments)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn fill(text: &str, require: Require) -> Result<String, Error> {
        let known =
            [("inputs.parameters.n", "21"), ("inputs.parameters", "[]"), ("steps.a-1.status", "Failed"), ("key", "n")];
        let variables = known.iter().map(|(name, value)| (name.to_string(), Some(value.to_string()))).collect();
        Scope { layers: &[&variables], allowance: &Allowance::new(1 << 20), now: Time::default() }
            .fill_text(text, require)
    }

    #[test]
    fn known_tags_are_filled_and_others_wait() {
        for (text, filled) in [
            ("a {{ inputs.parameters.n }} {{item}} {{", "a 21 {{item}} {{"),
            ("{{=asInt(inputs.parameters.n) * 2}} {{=asInt(inputs.parameters.n) / 3}}", "42 7"),
            ("{{=steps['a-1'].status == 'Failed' ? [1, 'x'] : []}}", "[1,\"x\"]"),
            ("{{inputs.parameters.{{key}}}}", "{{inputs.parameters.n}}"),
            ("{{=jsonpath('{\"a\": [5] }', '$.a[0]')}}", "5"),
            ("{{=sprig.title(sprig.substr(0, 2, 'cart'))}} {{=sprig.add(1, 2) * 2}}", "Ca 6"),
            ("{{=retries == '0'}} {{=1 +}}", "{{=retries == '0'}} {{=1 +}}"),
        ] {
            assert_eq!(fill(text, Require::Nothing).as_deref(), Ok(filled));
        }
    }

    #[test]
    fn a_reference_to_a_sibling_must_resolve() {
        assert_eq!(fill("{{steps.b.status}}", Require::Siblings), Err(Error::Missing("steps.b.status".into())));
        assert_eq!(fill("{{=steps.b.status}}", Require::Siblings), Err(Error::Missing("steps.b.status".into())));
        assert_eq!(fill("{{=steps.b?.status ?? 'none'}} {{item}}", Require::Siblings).as_deref(), Ok("none {{item}}"));
        assert!(matches!(fill("{{=1 +}}", Require::Siblings), Err(Error::Invalid(_))));
    }

    #[test]
    fn a_function_that_is_not_simulated_is_never_passed_over() {
        let unsupported = Error::Unsupported { source: "sprig.hello()".into(), what: "sprig.hello".into() };
        assert_eq!(fill("{{=sprig.hello()}}", Require::Nothing), Err(unsupported));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_text_panics(text in r#"(\{\{|\}\}|=|steps|key|jsonpath\(|\?\?|[.'"\[\](), ]|\PC){0,20}"#) {
            for require in [Require::Nothing, Require::Siblings, Require::Everything] {
                let _ = fill(&text, require);
            }
        }
    }
}
