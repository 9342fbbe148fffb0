//! `awk`: its rules, statements and records. It has no functions of the user's, no `getline`, and writes no files.

mod evaluate;
mod syntax;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::pattern::{self, Flavour};
use super::{Filter, Flags, Plan, Printed, Refusal, Worked, without_newline};
use crate::builtins::{Escapes, unescape};
use evaluate::Value;
use syntax::{Statement, When};

#[derive(Clone)]
struct Awk {
    rules: Rc<[(When, Statement)]>,
    variables: BTreeMap<String, Value>,
    arrays: BTreeMap<String, BTreeMap<String, Value>>,
    /// The record, and then its fields.
    fields: Vec<String>,
    has_begun: bool,
    exit: Option<i64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    On,
    Break,
    Continue,
    /// To the next record, or to the end.
    Leave,
}

pub(super) fn plan(words: &[&str]) -> Worked<Plan> {
    let flags = Flags::leading(words, "F: v:")?;
    let (program, files) = flags.operands.split_first().ok_or(Refusal::Lacking)?;
    let rules: Rc<[_]> = syntax::read(program).ok_or(Refusal::Lacking)?.into();
    let presets = [("FS", flags.value('F').unwrap_or(" ")), ("OFS", " "), ("ORS", "\n"), ("NR", "0")];
    let given = presets.into_iter().chain(flags.values('v').filter_map(|assignment| assignment.split_once('=')));
    let variables = given.map(|(name, value)| (name.to_owned(), Value::Input(unescape(value, Escapes::Format).text)));
    let reads = rules.iter().any(|(when, _)| !matches!(when, When::Begin));
    let fields = vec![String::new()];
    let awk =
        Awk { rules, variables: variables.collect(), arrays: BTreeMap::new(), fields, has_begun: false, exit: None };
    let mut plan = Plan { judges: program.contains("exit"), missing_status: 2, ..Plan::new(awk, files) };
    plan.inputs.retain(|_| reads);
    Ok(plan)
}

impl Filter for Awk {
    fn begin(&mut self, name: &str, printed: &mut Printed) -> Worked {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.run_rules(printed, |when| matches!(when, When::Begin))?;
        }
        self.variables.extend([("FILENAME".into(), Value::Text(name.into())), ("FNR".into(), Value::Number(0.0))]);
        Ok(())
    }

    fn line(&mut self, line: &str, printed: &mut Printed) -> Worked {
        for counter in ["NR", "FNR"] {
            self.variables.insert(counter.into(), Value::Number(self.variable(counter).number() + 1.0));
        }
        self.set_record(without_newline(line).to_owned())?;
        self.run_rules(printed, |when| matches!(when, When::Always | When::If(_)))
    }

    fn finish(&mut self, printed: &mut Printed) -> Worked<i64> {
        if !self.has_begun {
            self.begin("", printed)?;
        }
        self.run_rules(printed, |when| matches!(when, When::End))?;
        Ok(self.exit.unwrap_or(0))
    }
}

impl Awk {
    fn variable(&self, name: &str) -> Value {
        match name {
            "NF" => Value::Number((self.fields.len() - 1) as f64),
            _ => self.variables.get(name).cloned().unwrap_or_default(),
        }
    }

    fn set_record(&mut self, record: String) -> Worked {
        self.fields = split(&record, &self.variable("FS").text())?;
        self.fields.insert(0, record);
        Ok(())
    }

    fn run_rules(&mut self, printed: &mut Printed, is_due: fn(&When) -> bool) -> Worked {
        for (when, action) in self.rules.clone().iter().filter(|(when, _)| is_due(when)) {
            let applies =
                if let When::If(condition) = when { self.evaluate(condition, printed)?.is_true() } else { true };
            if applies && self.run(action, printed)? == Flow::Leave {
                break;
            }
        }
        printed.is_done = self.exit.is_some();
        Ok(())
    }

    fn run(&mut self, statement: &Statement, printed: &mut Printed) -> Worked<Flow> {
        printed.spend(1)?;
        match statement {
            Statement::Print(arguments) => {
                let texts: Vec<String> = self.values(arguments, printed)?.iter().map(Value::text).collect();
                let line =
                    if texts.is_empty() { self.fields[0].clone() } else { texts.join(&self.variable("OFS").text()) };
                printed.out.extend([line, self.variable("ORS").text()]);
            }
            Statement::Printf(arguments) => {
                let text = evaluate::format(&self.values(arguments, printed)?)?;
                printed.out += &text;
            }
            Statement::Evaluate(expression) => drop(self.evaluate(expression, printed)?),
            Statement::Block(block) => {
                let mut flows = block.iter().map(|statement| self.run(statement, printed));
                return flows.find(|flow| !matches!(flow, Ok(Flow::On))).unwrap_or(Ok(Flow::On));
            }
            Statement::If(condition, then, otherwise) => {
                let chosen = if self.evaluate(condition, printed)?.is_true() { Some(then) } else { otherwise.as_ref() };
                return chosen.map_or(Ok(Flow::On), |statement| self.run(statement, printed));
            }
            Statement::While(condition, body, step) => {
                while self.evaluate(condition, printed)?.is_true() {
                    match self.run(body, printed)? {
                        Flow::Break => break,
                        Flow::Leave => return Ok(Flow::Leave),
                        Flow::On | Flow::Continue => drop(self.values(step.as_slice(), printed)?),
                    }
                }
            }
            Statement::ForIn(name, array, body) => {
                let mut keys: Vec<String> =
                    self.arrays.get(array).into_iter().flat_map(BTreeMap::keys).cloned().collect();
                printed.spend(keys.len())?;
                keys.sort_by_key(|key| key.parse::<u64>().ok());
                for key in keys {
                    self.variables.insert(name.clone(), Value::Input(key));
                    match self.run(body, printed)? {
                        Flow::Break => break,
                        Flow::Leave => return Ok(Flow::Leave),
                        Flow::On | Flow::Continue => {}
                    }
                }
            }
            Statement::Next => return Ok(Flow::Leave),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Exit(code) => {
                let code = self.values(code.as_slice(), printed)?.first().map(|code| code.number() as i64 & 255);
                self.exit = code.or(self.exit).or(Some(0));
                return Ok(Flow::Leave);
            }
        }
        Ok(Flow::On)
    }
}

/// A space stands for any blanks, another lone character for itself, and anything longer is a pattern.
fn split(text: &str, separator: &str) -> Worked<Vec<String>> {
    Ok(match separator {
        _ if text.is_empty() => Vec::new(),
        " " => text.split_ascii_whitespace().map(str::to_owned).collect(),
        "" => text.chars().map(String::from).collect(),
        _ if separator.chars().count() == 1 => text.split(separator).map(str::to_owned).collect(),
        _ => pattern::compile(separator, Flavour::Extended, false)
            .ok_or(Refusal::Lacking)?
            .split(text)
            .map(str::to_owned)
            .collect(),
    })
}
