//! Reads a scenario, and says where it is wrong.

use sai_lang::json::{Json, child_path, item_path};
use sai_lang::time::{self, Time};
use sai_lang::yaml::{self, Objector, Problem, Severity};
use serde_json::Value;

use super::{FORMAT_VERSION, Instruction, Scenario};
use crate::action::Action;
use crate::controller::Controller;
use crate::controllers;
use crate::korean::{self, scenario as wording};
use crate::limits;
use crate::world::World;

const VERBS: [&str; 12] = [
    "import",
    "run",
    "wait",
    "edit",
    "expect",
    "write",
    "remove",
    "world",
    "controller",
    "reconcile",
    "settle",
    "digest",
];

/// What is wrong with a scenario that was given as a value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{explanation}")]
pub struct Malformed {
    /// The field at fault.
    pub path: String,
    /// In Korean.
    pub explanation: String,
}

/// A value, and the path by which a complaint names it.
struct Field<'a> {
    value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    fn child(&self, key: &str) -> Field<'a> {
        Field { value: &self.value[key], path: child_path(&self.path, key) }
    }

    fn complain(&self, explanation: String) -> Malformed {
        Malformed { path: self.path.clone(), explanation }
    }

    fn wrong(&self, wanted: &str) -> Malformed {
        self.complain(wording::wrong_value(&self.path, wanted))
    }

    fn allow(&self, keys: &[&str]) -> Result<(), Malformed> {
        let map = self.value.as_object().ok_or_else(|| self.wrong(wording::A_MAP))?;
        let unknown = map.keys().find(|key| !keys.contains(&key.as_str()));
        unknown.map_or(Ok(()), |key| Err(self.child(key).complain(wording::unknown_key(key, keys))))
    }

    fn text(&self) -> Result<String, Malformed> {
        match self.value {
            Value::String(text) => Ok(text.clone()),
            Value::Number(number) if number.is_i64() => Ok(number.to_string()),
            _ => Err(self.wrong(wording::A_TEXT)),
        }
    }

    fn flag(&self) -> Result<bool, Malformed> {
        self.value.as_bool().ok_or_else(|| self.wrong(wording::A_FLAG))
    }

    fn is_set(&self) -> Result<bool, Malformed> {
        Ok(!self.value.is_null() && self.flag()?)
    }
}

impl Scenario {
    pub fn parse(text: &str) -> Result<Scenario, Vec<Problem>> {
        let documents = yaml::parse_own(text)?;
        let [document] = &documents[..] else {
            let explanation = if documents.is_empty() { wording::EMPTY } else { wording::ONE_DOCUMENT };
            return Err(vec![Problem::new(text, 0..0, Objector::Simulator, "", explanation.to_owned())]);
        };
        if !document.warnings.is_empty() {
            return Err(document
                .warnings
                .iter()
                .map(|warning| warning.clone().with_severity(Severity::Error))
                .collect());
        }
        Scenario::from_value(&document.value)
            .map_err(|wrong| vec![document.problem_at_key(&wrong.path, Objector::Simulator, "", wrong.explanation)])
    }

    pub fn from_value(value: &Value) -> Result<Scenario, Malformed> {
        let root = Field { value, path: String::new() };
        match value.int("scenario") {
            Some(FORMAT_VERSION) => root.allow(&["scenario", "title", "world", "files", "steps"])?,
            Some(version) => return Err(root.child("scenario").complain(wording::newer_format(version))),
            None if value.has("scenario") => return Err(root.child("scenario").wrong(wording::A_VERSION)),
            None => return Err(root.child("scenario").complain(wording::ONE_DOCUMENT.to_owned())),
        }
        let (world, files) = (root.child("world"), root.child("files"));
        if !files.value.is_null() && !files.value.is_object() {
            return Err(files.wrong(wording::A_MAP));
        }
        if files.value.entries("").count() > limits::MAX_FILES {
            return Err(files.complain(korean::action::too_many_files()));
        }
        let file = |(name, _): (&String, _)| Ok((name.clone(), files.child(name).text()?.into()));
        Ok(Scenario {
            title: sai_lang::json::plain(&value["title"]),
            world: World::new(world.value).map_err(|explanation| world.complain(explanation))?,
            files: files.value.entries("").map(file).collect::<Result<_, _>>()?,
            steps: Instruction::list_from_value(&value["steps"], "steps")?,
        })
    }
}

impl Instruction {
    /// Reads a list of steps. `path` is what complaints call the list.
    pub fn list_from_value(value: &Value, path: &str) -> Result<Vec<Instruction>, Malformed> {
        if !value.is_null() && !value.is_array() {
            return Err(Field { value, path: path.to_owned() }.wrong(wording::A_LIST));
        }
        let items = value.items("").iter().enumerate();
        items.map(|(index, value)| instruction(&Field { value, path: item_path(path, index) })).collect()
    }
}

fn instruction(entry: &Field) -> Result<Instruction, Malformed> {
    entry.allow(&[&VERBS[..], &["fails", "detach"]].concat())?;
    let mut verbs = VERBS.into_iter().filter(|verb| entry.value.get(verb).is_some());
    let (Some(verb), None) = (verbs.next(), verbs.next()) else {
        return Err(entry.complain(wording::one_verb(&VERBS)));
    };
    let field = entry.child(verb);
    Ok(match verb {
        "wait" => {
            let seconds =
                time::parse_duration(field.value.text("")).filter(|s| (0..=limits::MAX_WAIT_SECONDS).contains(s));
            Instruction::Wait(seconds.ok_or_else(|| field.wrong(&wording::a_duration()))?)
        }
        "reconcile" => {
            let count = field.value.as_u64().ok_or_else(|| field.wrong(wording::A_COUNT))?;
            Instruction::Reconcile(count.min(limits::MAX_STEPS as u64) as usize)
        }
        "settle" if field.value == true => Instruction::Settle,
        "settle" => return Err(field.wrong("true")),
        "expect" if field.value.as_object().is_some_and(|kinds| kinds.values().all(Value::is_array)) => {
            Instruction::Expect(field.value.clone())
        }
        "expect" => return Err(field.wrong(wording::KINDS)),
        "digest" => Instruction::Digest(field.text()?),
        _ => Instruction::Act {
            action: action(verb, &field)?,
            fails: entry.child("fails").is_set()?,
            detach: entry.child("detach").is_set()?,
        },
    })
}

fn action(verb: &str, field: &Field) -> Result<Action, Malformed> {
    let text = |key| field.child(key).text();
    Ok(match verb {
        "edit" => {
            field.allow(&["file", "replace", "with"])?;
            Action::Edit { file: text("file")?, replace: text("replace")?, with: text("with")? }
        }
        "write" => {
            field.allow(&["file", "text"])?;
            Action::Write { file: text("file")?, text: text("text")? }
        }
        "import" => {
            field.allow(&["file", "at"])?;
            let at = field.child("at");
            let time = || Time::parse(at.value.text("")).ok_or_else(|| at.wrong(wording::A_TIME));
            Action::Import { file: text("file")?, at: (!at.value.is_null()).then(time).transpose()? }
        }
        "remove" => Action::Remove { file: field.text()? },
        "world" => Action::World(field.value.clone()),
        "controller" => {
            field.allow(&["name", "enabled"])?;
            let name = text("name")?;
            let unknown = || {
                field.child("name").complain(wording::unknown_key(
                    &name,
                    &controllers::switchable().map(Controller::id).collect::<Vec<_>>(),
                ))
            };
            let controller =
                controllers::switchable().find(|controller| controller.id() == name).ok_or_else(unknown)?;
            Action::Switch { controller, enabled: field.child("enabled").flag()? }
        }
        _ => Action::Run(field.text()?),
    })
}
