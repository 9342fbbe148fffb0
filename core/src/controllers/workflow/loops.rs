//! `withItems`, `withParam` and `withSequence`.
//!
//! Upstream: `expandStep` in `workflow/controller/steps.go`; `processItem`, `expandSequence` in `operator.go`.

use sai_kinds::views::{IntOrString, Step, StepWithSequence};
use sai_kinds::workflow::NodePhase;
use sai_lang::allowance::weight;
use sai_lang::tags::{Require, Variables};
use serde_json::Value;

use super::agenda::Member;
use super::json_text::JsonText;
use super::operation::{Call, Operation, Stop};
use super::parameters::define;
use crate::limits::MAX_WORKFLOW_NODES;
use crate::reason::workflow::{Bound, WorkflowReason};

/// The `item` variables, and the words that stand for the item in its node's name.
fn describe_item(item: &JsonText) -> (Variables, String) {
    let mut variables = Variables::new();
    let (whole, words) = if let Some(entries) = item.entries() {
        entries.iter().for_each(|(key, value)| define(&mut variables, format!("item.{key}"), value.printed()));
        let mut fields: Vec<_> = entries.iter().map(|(key, value)| format!("{key}:{}", value.printed())).collect();
        fields.sort();
        (JsonText::map(&entries).as_str().to_owned(), fields.join(","))
    } else if let Some(items) = item.items() {
        (item.as_str().to_owned(), format!("[{}]", items.iter().map(JsonText::printed).collect::<Vec<_>>().join(" ")))
    } else {
        (item.string().unwrap_or_else(|| item.as_str().to_owned()), item.printed().to_owned())
    };
    define(&mut variables, "item", whole);
    (variables, words.replace(['(', ')'], ""))
}

fn parse_list(text: &str) -> Result<Vec<JsonText>, String> {
    let list = JsonText::parse(text)?;
    list.items().ok_or_else(|| format!("json: cannot unmarshal {} into Go value of type []v1alpha1.Item", list.kind()))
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
    /// One member for each item of a loop, or else the step itself.
    pub fn expand(&mut self, mut step: Step, variables: &Variables) -> Result<Vec<Member>, Stop> {
        if !step.is_loop() {
            return Ok(vec![Member { step, is_item: false }]);
        }
        let is_ruled_out = self.when(step.when())? == Ok(false);
        let items = match self.items(&step) {
            Err(Stop::Error(_)) if is_ruled_out => Vec::new(),
            items => items?,
        };
        step.clear_with_items().clear_with_param().clear_with_sequence();
        self.spend(weight(step.json()).saturating_mul(items.len()))?;
        let require = if is_ruled_out { Require::Nothing } else { Require::Everything };
        let expanded = items.iter().enumerate().map(|(index, item)| {
            let (item, words) = describe_item(item);
            let mut copy = step.clone();
            self.spend(words.len())?;
            self.fill(&[variables, &item], |scope| scope.fill(copy.json_mut(), require))?;
            copy.set_name(format!("{}({index}:{words})", step.name()));
            Ok(Member { step: copy, is_item: true })
        });
        expanded.collect()
    }

    fn items(&mut self, step: &Step) -> Result<Vec<JsonText>, Stop> {
        let items = match step.with_param() {
            _ if !step.items().is_empty() => step.items().iter().map(JsonText::from).collect(),
            "" => self.sequence(step.with_sequence())?,
            text => parse_list(text)
                .map_err(|why| format!("withParam value could not be parsed as a JSON list: {}: {why}", text.trim()))?,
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

    fn sequence(&mut self, sequence: &StepWithSequence) -> Result<Vec<JsonText>, Stop> {
        let number = |field: &IntOrString| {
            let unreadable = |_| format!("strconv.Atoi: parsing {:?}: invalid syntax", field.to_string());
            field.exists().then(|| field.to_string().parse::<i64>().map_err(unreadable)).transpose()
        };
        let start = number(sequence.start())?.unwrap_or(0);
        let end = match (number(sequence.end())?, number(sequence.count())?) {
            (Some(end), _) => end,
            (None, Some(0)) => return Ok(Vec::new()),
            (None, Some(count)) => start.saturating_add(count).saturating_sub(1),
            (None, None) => return Err("neither end nor count was specified in withSequence".to_owned().into()),
        };
        self.check_loop_items(start.abs_diff(end).saturating_add(1))?;
        let format = Some(sequence.format()).filter(|format| !format.is_empty()).unwrap_or("%d");
        self.spend(format.len().saturating_mul(start.abs_diff(end) as usize + 1))?;
        let numbers =
            (0..=start.abs_diff(end) as i64).map(|offset| if start <= end { start + offset } else { start - offset });
        let formatted = |format| -> Option<Vec<JsonText>> {
            numbers.clone().map(|number| Some((&Value::from(format_number(format, number)?)).into())).collect()
        };
        match formatted(format) {
            Some(items) => Ok(items),
            None => {
                self.ask_to_ignore(&[format!("withSequence.format {format}")])?;
                Ok(formatted("%d").unwrap_or_default())
            }
        }
    }

    pub fn skip_empty_loop(&mut self, call: &Call) {
        if self.pass_over(call, NodePhase::Skipped, "Skipped, empty params") {
            self.say(WorkflowReason::LoopExpanded { node: self.display_name(call), items: 0 });
        }
    }
}
