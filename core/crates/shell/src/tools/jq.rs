//! The `jq` command.

use std::collections::BTreeMap;
use std::rc::Rc;

use jaq_json::Val;
use jaq_json::write::{Pp, write};
use jaq_std::ValT;

use super::{Filter, Flags, Plan, Printed, Refusal, Worked, without_newline};
use crate::Data;
use crate::jq::{self, Failure, Program};

const OPTIONS: &str = "r|raw-output j|join-output c|compact-output e|exit-status n|null-input s|slurp R|raw-input \
    S|sort-keys M|monochrome-output|unbuffered C|color-output";

#[derive(Clone)]
struct Jq {
    program: Rc<Program>,
    /// The letters of the options that were given.
    options: String,
    /// The start of a value whose end has not come yet.
    unread: String,
    slurped: Vec<Val>,
    status: Option<i64>,
}

pub(super) fn plan(mut words: &[&str], environment: BTreeMap<String, Data>) -> Worked<Plan> {
    let environment = environment.into_iter().map(|(name, value)| (Val::from(name), Val::from(value.text)));
    let (mut variables, mut others) = (vec![("$ENV".to_owned(), Val::obj(environment.collect()))], Vec::new());
    while let [first, rest @ ..] = words {
        words = match (*first, rest) {
            ("--arg" | "--argjson", [name, text, rest @ ..]) => {
                let value = if *first == "--arg" {
                    Some(Val::from((*text).to_owned()))
                } else {
                    jq::read(text).ok().and_then(|mut values| values.pop())
                };
                variables.push((
                    format!("${name}"),
                    value.ok_or(Refusal::Error("invalid JSON text passed to --argjson".into(), 2))?,
                ));
                rest
            }
            _ => {
                others.push(*first);
                rest
            }
        };
    }
    let flags = Flags::read(&others, OPTIONS)?;
    let (filter, files) = flags.operands.split_first().unwrap_or((&".", &[]));
    let program = Program::new(&format!("def env: $ENV; {}", if filter.is_empty() { "." } else { filter }), variables);
    let program = program.map_err(|failure| match failure {
        Failure::Syntax => Refusal::Error("error: syntax error\njq: 1 compile error".into(), 3),
        Failure::Undefined(name) if name.starts_with('$') => Refusal::Error(format!("error: {name} is not defined"), 3),
        failure => refusal(failure),
    })?;
    let options = "rjcensRS".chars().filter(|letter| flags.has(*letter)).collect();
    let jq = Jq { program: Rc::new(program), options, unread: String::new(), slurped: Vec::new(), status: None };
    let mut plan = Plan { judges: flags.has('e'), missing_status: 2, ..Plan::new(jq, files) };
    plan.inputs.retain(|_| !flags.has('n'));
    Ok(plan)
}

fn refusal(failure: Failure) -> Refusal {
    if failure == Failure::Bound { Refusal::Bound } else { Refusal::Lacking }
}

impl Filter for Jq {
    /// A value is looked for only after a line that may end one, so that a long one is read once.
    fn line(&mut self, line: &str, printed: &mut Printed) -> Worked {
        if self.has('R') && !self.has('s') {
            return self.run(Val::from(without_newline(line).to_owned()), printed);
        }
        self.unread += line;
        if self.has('R') || line.starts_with([' ', '\t']) {
            return Ok(());
        }
        printed.spend(self.unread.len() / 16)?;
        jq::read(&self.unread).map_or(Ok(()), |values| self.take(values, printed))
    }

    fn finish(&mut self, printed: &mut Printed) -> Worked<i64> {
        let unread = std::mem::take(&mut self.unread);
        if self.has('n') {
            self.run(Val::Null, printed)?;
        } else if self.has('R') && self.has('s') {
            self.run(Val::from(unread), printed)?;
        } else {
            self.take(jq::read(&unread).map_err(|error| Refusal::Error(format!("parse error: {error}"), 2))?, printed)?;
            if self.has('s') {
                let all = std::mem::take(&mut self.slurped);
                self.run(all.into_iter().collect(), printed)?;
            }
        }
        Ok(self.status.unwrap_or(if self.has('e') { 4 } else { 0 }))
    }
}

impl Jq {
    fn has(&self, option: char) -> bool {
        self.options.contains(option)
    }

    fn take(&mut self, values: Vec<Val>, printed: &mut Printed) -> Worked {
        self.unread.clear();
        if self.has('s') {
            self.slurped.extend(values);
            return Ok(());
        }
        values.into_iter().try_for_each(|value| self.run(value, printed))
    }

    fn run(&mut self, input: Val, printed: &mut Printed) -> Worked {
        let is_pretty = !self.has('c');
        let style = Pp {
            indent: is_pretty.then(|| "  ".to_owned()),
            sort_keys: self.has('S'),
            sep_space: is_pretty,
            ..Pp::default()
        };
        let (mut bytes, mut status) = (Vec::new(), self.status.filter(|status| *status != 5));
        let result = self.program.run(input, &mut printed.work, &mut |value| {
            status = Some(i64::from(self.has('e') && matches!(value, Val::Null | Val::Bool(false))));
            match value.as_bytes().filter(|_| self.has('r') || self.has('j')) {
                Some(text) => bytes.extend(text),
                None => drop(write(&mut bytes, &style, 0, &value)),
            }
            bytes.extend((!self.has('j')).then_some(b'\n'));
        });
        printed.out += &String::from_utf8_lossy(&bytes);
        self.status = match result {
            Ok(()) => status,
            Err(Failure::Error(message)) => {
                printed.errors += &format!("jq: error: {message}\n");
                Some(5)
            }
            Err(failure) => return Err(refusal(failure)),
        };
        Ok(())
    }
}
