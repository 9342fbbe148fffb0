//! Writes a scenario, and turns a run back into one.

use std::rc::Rc;

use sai_lang::json::{Json, is_empty, object};
use sai_lang::time::Time;
use sai_lang::yaml;
use serde_json::Value;

use super::{FORMAT_VERSION, Instruction, Scenario};
use crate::action::Action;
use crate::limits;
use crate::step::Step;

impl Scenario {
    pub fn to_value(&self) -> Value {
        let mut value = object([("scenario", FORMAT_VERSION.into())]);
        value.set_or_unset("title", self.title.as_str());
        value.set_or_unset("world", self.world.settings().clone());
        let files = self.files.iter().map(|(name, text)| (name.clone(), Value::from(&**text)));
        value.set_or_unset("files", Value::Object(files.collect()));
        value.set("steps", self.steps.iter().map(Instruction::to_value).collect::<Value>());
        value
    }

    pub fn to_yaml(&self) -> String {
        let mut value = self.to_value();
        let keys = ["scenario", "title", "world", "files", "steps"].into_iter();
        let parts = keys.map(|key| object([(key, value.unset(key).unwrap_or_default())]));
        parts.filter(|part| !is_empty(part)).map(|part| yaml::to_string(&part)).collect()
    }
}

impl Instruction {
    pub fn to_value(&self) -> Value {
        let entry = match self {
            Instruction::Act { action, fails, detach } => {
                let (verb, details) = action_entry(action);
                let mut value = Value::Null;
                value.set(verb, details);
                value.set_or_unset("fails", *fails);
                value.set_or_unset("detach", *detach);
                return value;
            }
            Instruction::Wait(seconds) => ("wait", format!("{seconds}s").into()),
            Instruction::Reconcile(count) => ("reconcile", (*count).into()),
            Instruction::Settle => ("settle", true.into()),
            Instruction::Expect(expected) => ("expect", expected.clone()),
            Instruction::Digest(digest) => ("digest", digest.as_str().into()),
        };
        object([entry])
    }

    /// The instructions that give exactly these steps again. With `digests`, each action is followed by its digest.
    pub fn list_from_steps(steps: &[Rc<Step>], digests: bool) -> Vec<Instruction> {
        let mut instructions = Vec::new();
        let mut now = Time(0);
        for stretch in steps.chunk_by(|_, next| next.action().is_none()) {
            let mut rest = stretch;
            if let Some((first, others)) = stretch.split_first()
                && let Some(action) = first.action()
            {
                let fails = first.outcome.as_ref().is_some_and(|outcome| outcome.fails);
                instructions.push(Instruction::Act { action: action.clone(), fails, detach: first.starts_wait });
                instructions.extend(first.digest.clone().filter(|_| digests).map(Instruction::Digest));
                (now, rest) = (first.time, others);
            }
            let Some(last) = rest.last() else { continue };
            // Time is the steadier measure when the simulator changes, so reconciles are counted only within a second.
            if last.leaves_work_due {
                if last.time > now {
                    push_wait(&mut instructions, last.time - now - 1);
                }
                instructions.push(Instruction::Reconcile(rest.iter().filter(|step| step.time == last.time).count()));
            } else {
                push_wait(&mut instructions, last.time - now);
            }
        }
        instructions
    }
}

fn push_wait(instructions: &mut Vec<Instruction>, mut seconds: i64) {
    while seconds > limits::MAX_WAIT_SECONDS {
        instructions.push(Instruction::Wait(limits::MAX_WAIT_SECONDS));
        seconds -= limits::MAX_WAIT_SECONDS;
    }
    instructions.push(Instruction::Wait(seconds));
}

fn action_entry(action: &Action) -> (&'static str, Value) {
    let text = |text: &String| Value::from(text.as_str());
    match action {
        Action::Run(line) => ("run", text(line)),
        Action::Write { file, text: contents } => ("write", object([("file", text(file)), ("text", text(contents))])),
        Action::Edit { file, replace, with } => {
            ("edit", object([("file", text(file)), ("replace", text(replace)), ("with", text(with))]))
        }
        Action::Import { file, at } => ("import", object([("file", file.as_str().into()), ("at", (*at).into())])),
        Action::Remove { file } => ("remove", text(file)),
        Action::World(patch) => ("world", patch.clone()),
        Action::Switch { controller, enabled } => {
            ("controller", object([("name", controller.id().into()), ("enabled", (*enabled).into())]))
        }
    }
}
