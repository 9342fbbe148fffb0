//! What steps and tasks share: references to earlier ones, `when`, and loops.
//!
//! Upstream: `resolveReferences`, `shouldExecute`, `expandStep` in `workflow/controller/steps.go`;
//! `resolveDependencyReferences`, `expandTask` in `workflow/controller/dag.go`.

use sai_lang::allowance::weight;
use sai_lang::json::{Json, plain};
use sai_lang::tags::{self, Require, Scope, Variables};
use sai_lang::when::Mistake;
use serde_json::Value;

use super::operation::{Call, Operation, Stop};
use super::outputs::{json_complaint, sole_tag};
use super::parameters::{ABSENT, define};
use super::unknowns::Unfilled;
use crate::limits::MAX_WORKFLOW_NODES;
use crate::reason::workflow::{Bound, WorkflowReason};

pub(super) fn is_loop(step: &Value) -> bool {
    !step.items("withItems").is_empty() || !step.text("withParam").is_empty() || step.has("withSequence")
}

pub(super) fn continues_on(step: &Value, phase: &str) -> bool {
    (phase == "Failed" && step.flag("continueOn.failed")) || (phase == "Error" && step.flag("continueOn.error"))
}

fn when_of(step: &Value) -> String {
    plain(step.at("when"))
}

/// An item as Go prints it: a string is escaped, but not quoted.
fn item_text(item: &Value) -> String {
    let json = item.to_string();
    json.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(&json).to_owned()
}

/// The `item` variables, and the words that stand for the item in its node's name.
fn describe_item(item: &Value) -> (Variables, String) {
    let mut variables = Variables::new();
    define(&mut variables, "item", plain(item));
    let mut fields = Vec::new();
    for (key, value) in item.entries("") {
        define(&mut variables, format!("item.{key}"), item_text(value));
        fields.push(format!("{key}:{}", item_text(value)));
    }
    fields.sort();
    let words = match item {
        Value::Object(_) => fields.join(","),
        Value::Array(items) => format!("[{}]", items.iter().map(item_text).collect::<Vec<_>>().join(" ")),
        _ => item_text(item),
    };
    (variables, words.replace(['(', ')'], ""))
}

/// Applies a `printf` format with one verb, such as `user%02X`.
fn format_number(format: &str, number: i64) -> Option<String> {
    let (before, rest) = format.split_once('%')?;
    let (width, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let (verb, after) = rest.split_at_checked(1).filter(|(_, after)| !after.contains('%'))?;
    let (zeros, width) =
        (width.starts_with('0'), if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) });
    let digits = match verb {
        "d" | "v" => number.unsigned_abs().to_string(),
        "x" => format!("{:x}", number.unsigned_abs()),
        "X" => format!("{:X}", number.unsigned_abs()),
        _ => return None,
    };
    let sign = if number < 0 { "-" } else { "" };
    let padding = width.saturating_sub(sign.len() + digits.len());
    let (spaces, zeros) = if zeros { (0, padding) } else { (padding, 0) };
    Some(format!("{before}{}{sign}{}{digits}{after}", " ".repeat(spaces), "0".repeat(zeros)))
}

impl Operation<'_, '_> {
    /// A step with its references to earlier ones filled. One that `when` rules out is left alone, so it may refer
    /// to what does not exist.
    pub fn fill_references(&mut self, step: &Value, variables: &Variables) -> Result<Value, Stop> {
        self.spend_on(step)?;
        let (mut filled, node) = (step.clone(), step.text("name").to_owned());
        let text = self.in_scope(&[variables], |scope| scope.fill_text(&when_of(step), Require::Siblings))?;
        let text = text.map_err(|error| self.reference_failed(&node, error))?;
        match self.when(&text)? {
            Ok(false) => {
                filled.set("when", text);
                return Ok(filled);
            }
            // A loop's `when` may need the item.
            Err(Mistake { flaw, message }) if !is_loop(step) => {
                self.say(WorkflowReason::WhenBroken { node, when: text, flaw });
                return Err(Stop::Error(message));
            }
            _ => {}
        }
        let hooks = filled.unset("hooks");
        let result = self.in_scope(&[variables], |scope| fill_arguments(&mut filled, scope, Require::Siblings))?;
        result.map_err(|error| self.reference_failed(&node, error))?;
        filled.set_or_unset("hooks", hooks);
        Ok(filled)
    }

    fn reference_failed(&mut self, node: &str, error: Unfilled) -> Stop {
        let Unfilled::Missing(tag) = error else { return error.into() };
        self.say(WorkflowReason::ReferenceMissing { node: node.to_owned(), tag });
        Stop::Wait
    }

    /// One step for each item of a loop, or else the step itself.
    pub fn expand(&mut self, mut step: Value, variables: &Variables) -> Result<Vec<Value>, Stop> {
        if !is_loop(&step) {
            return Ok(vec![step]);
        }
        let ruled_out = self.when(&when_of(&step))? == Ok(false);
        let items = match self.items(&step) {
            Err(Stop::Error(_)) if ruled_out => Vec::new(),
            items => items?,
        };
        for field in ["withItems", "withParam", "withSequence"] {
            step.unset(field);
        }
        self.spend(weight(&step).saturating_mul(items.len()))?;
        let require = if ruled_out { Require::Nothing } else { Require::Everything };
        let expanded = items.iter().enumerate().map(|(index, item)| {
            let (item, words) = describe_item(item);
            let mut copy = step.clone();
            self.spend(words.len())?;
            self.fill(&[variables, &item], |scope| scope.fill(&mut copy, require))?;
            copy.set("name", format!("{}({index}:{words})", step.text("name")));
            Ok(copy)
        });
        expanded.collect()
    }

    fn items(&mut self, step: &Value) -> Result<Vec<Value>, Stop> {
        let items = match step.text("withParam") {
            _ if !step.items("withItems").is_empty() => step.items("withItems").to_vec(),
            "" => self.sequence(step.at("withSequence"))?,
            "null" => Vec::new(),
            text => serde_json::from_str(text).map_err(|_| {
                format!("withParam value could not be parsed as a JSON list: {}: {}", text.trim(), json_complaint(text))
            })?,
        };
        self.loop_items += items.len();
        self.check_loop_items(0)?;
        Ok(items)
    }

    /// Each item needs a node, so loops that cannot all fit are not unrolled.
    fn check_loop_items(&mut self, more: u64) -> Result<(), Stop> {
        let fits = more.saturating_add(self.loop_items as u64) <= MAX_WORKFLOW_NODES as u64;
        if fits { Ok(()) } else { Err(self.halt(Bound::Nodes)) }
    }

    fn sequence(&mut self, sequence: &Value) -> Result<Vec<Value>, Stop> {
        let number = |field: &str| {
            let text = sequence.get(field).map(plain);
            text.map(|text| text.parse::<i64>().map_err(|_| format!("strconv.Atoi: parsing {text:?}: invalid syntax")))
                .transpose()
        };
        let start = number("start")?.unwrap_or(0);
        let end = match (number("end")?, number("count")?) {
            (Some(end), _) => end,
            (None, Some(0)) => return Ok(Vec::new()),
            (None, Some(count)) => start.saturating_add(count).saturating_sub(1),
            (None, None) => return Err("neither end nor count was specified in withSequence".to_owned().into()),
        };
        self.check_loop_items(start.abs_diff(end).saturating_add(1))?;
        let format = sequence["format"].as_str().unwrap_or("%d");
        self.spend(format.len().saturating_mul(start.abs_diff(end) as usize + 1))?;
        let numbers =
            (0..=start.abs_diff(end) as i64).map(|offset| if start <= end { start + offset } else { start - offset });
        let formatted = |format| -> Option<Vec<Value>> {
            numbers.clone().map(|number| format_number(format, number).map(Value::from)).collect()
        };
        match formatted(format) {
            Some(items) => Ok(items),
            None => {
                self.ask_to_ignore(&[format!("withSequence.format {format}")])?;
                Ok(formatted("%d").unwrap_or_default())
            }
        }
    }

    /// Whether an expanded step's `when` lets it run. If not, its node is added as Skipped.
    pub fn passes_when(&mut self, call: &Call) -> Result<bool, Stop> {
        let when = when_of(call.step);
        let passes = self.when(&when)?;
        if passes != Ok(true) && !self.nodes.exists(&call.id) {
            self.make_room(1)?;
            let node = self.display_name(call);
            match &passes {
                Ok(_) => {
                    self.add_node(call, "Skipped", "Skipped", &format!("when '{when}' evaluated false"));
                    self.say(WorkflowReason::WhenFalse { node, when });
                }
                Err(Mistake { flaw, message }) => {
                    self.add_node(call, "Skipped", "Error", message);
                    self.say(WorkflowReason::WhenBroken { node, when, flaw: *flaw });
                }
            }
        }
        passes.map_err(|mistake| Stop::Error(mistake.message))
    }

    pub fn skip_empty_loop(&mut self, call: &Call) {
        if self.add_node(call, "Skipped", "Skipped", "Skipped, empty params") {
            self.say(WorkflowReason::LoopExpanded { node: self.display_name(call), items: 0 });
        }
    }
}

/// Fills a step or hook. An argument that is just a skipped step's output is marked, so that the input's default applies.
pub(super) fn fill_arguments(step: &mut Value, scope: Scope, require: Require) -> Result<(), tags::Error> {
    for argument in step.pointer_mut("/arguments/parameters").and_then(Value::as_array_mut).into_iter().flatten() {
        if sole_tag(argument.text("value")).is_some_and(|name| scope.get(name) == Some(None)) {
            argument.set("value", ABSENT);
        }
    }
    scope.fill(step, require)
}
