//! The steps of a set-up, a solution or a shortcut. They are called moves here, since a step is one reconcile.

use sai_core::action::Action;
use sai_core::controller::Controller;
use sai_core::controllers;
use sai_core::limits::LESSON_WAIT_SECONDS;
use sai_lang::json::Json;
use sai_lang::time::parse_duration;

use super::edit::Edits;
use super::files::Shelf;
use super::formula::{Formula, Template};
use crate::source::Node;

/// The controllers that a lesson can switch, by the names that it uses.
pub(crate) const SWITCHES: [(&str, Controller); 5] = [
    ("rollouts", controllers::rollout::CONTROLLER),
    ("analysis", controllers::analysis::CONTROLLER),
    ("workflows", controllers::workflow::CONTROLLER),
    ("argocd", controllers::application::CONTROLLER),
    ("events", controllers::events::manager::CONTROLLER),
];

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub kind: MoveKind,
    /// Where the lesson says it.
    pub item: String,
}

#[derive(Clone, Debug)]
pub(crate) enum MoveKind {
    Act(Action),
    Run {
        command: Template,
        fails: bool,
        /// The next move does not wait for it.
        detach: bool,
    },
    /// Edits `base`, or else the file as it is by then.
    Write {
        file: String,
        base: Option<String>,
        edits: Edits,
    },
    Push(String),
    Wait(i64),
    Settle,
    Until(Formula),
    Reconcile(u64),
}

impl MoveKind {
    /// Whether it may read or write this file.
    pub fn uses(&self, name: &str) -> bool {
        match self {
            MoveKind::Write { file, .. } | MoveKind::Act(Action::Import { file, .. }) => file == name,
            MoveKind::Push(_) => true,
            MoveKind::Run { command, .. } => {
                let line = command.fill(&serde_json::Value::Null);
                let leads_here = |word: &str| word == "." || std::path::Path::new(name).starts_with(word);
                line.starts_with("git ") || line.split([' ', '=']).filter(|word| !word.is_empty()).any(leads_here)
            }
            _ => false,
        }
    }
}

pub(super) fn read(list: &Node, shelf: &Shelf) -> Vec<Move> {
    let mut moves = Vec::new();
    for node in list.items() {
        moves.extend(kinds(&node, shelf).into_iter().map(|kind| Move { kind, item: node.item.clone() }));
    }
    moves
}

fn kinds(node: &Node, shelf: &Shelf) -> Vec<MoveKind> {
    let run = |command: &str| MoveKind::Run {
        command: Template::parse(command, node),
        fails: node.get("fails").flag(),
        detach: node.get("detach").flag(),
    };
    if let Some(text) = node.value.as_str() {
        return vec![match parse_duration(text) {
            Some(seconds @ 0..=LESSON_WAIT_SECONDS) => MoveKind::Wait(seconds),
            Some(_) => {
                node.refuse("한 번에 기다릴 수 있는 시간은 0초부터 한 시간까지입니다. 나눠서 적으세요.");
                MoveKind::Settle
            }
            None if text == "settle" => MoveKind::Settle,
            None => run(text),
        }];
    }
    let verbs = ["run", "apply", "edit", "import", "push", "until", "reconcile", "world", "start", "stop"];
    let Some(verb) = verbs.into_iter().find(|verb| node.has(verb)) else {
        node.refuse(format!(
            "무엇을 하라는 것인지 알 수 없습니다. 명령, `30s`, `settle` 또는 다음 키 하나를 적으세요: {}",
            verbs.join(", ")
        ));
        return Vec::new();
    };
    node.allow(match verb {
        "run" => "run fails detach",
        "apply" => "apply set replace text from fails",
        "edit" => "edit set replace text from",
        "import" => "import at",
        other => other,
    });
    let argument = node.get(verb);
    let write = || MoveKind::Write { file: argument.text(), base: shelf.base(node), edits: Edits::read(node) };
    match verb {
        "run" => vec![run(&argument.text())],
        "edit" => vec![write()],
        "apply" => {
            let is_edited = ["set", "replace", "text", "from"].iter().any(|key| node.has(key));
            is_edited.then(write).into_iter().chain([run(&format!("kubectl apply -f {}", argument.text()))]).collect()
        }
        "import" => {
            let at = node.value.time("at");
            if node.has("at") && at.is_none() {
                node.get("at").refuse("시각은 2026-03-02T09:30:00Z 꼴로 적으세요.");
            }
            vec![MoveKind::Act(Action::Import { file: argument.text(), at })]
        }
        "push" => vec![MoveKind::Push(argument.text())],
        "until" => vec![MoveKind::Until(Formula::read(&argument))],
        "reconcile" => vec![MoveKind::Reconcile(argument.count(1000))],
        "world" => vec![MoveKind::Act(Action::World(argument.value.clone()))],
        _ => argument.items().iter().filter_map(|name| switch(name, verb == "start")).collect(),
    }
}

fn switch(node: &Node, enabled: bool) -> Option<MoveKind> {
    let name = node.one_of(&SWITCHES.map(|(name, _)| name));
    let (_, controller) = SWITCHES.into_iter().find(|(known, _)| *known == name)?;
    Some(MoveKind::Act(Action::Switch { controller, enabled }))
}
