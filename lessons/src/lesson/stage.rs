//! One stage of a lesson: a situation, a prediction, a task and its goals.

use std::rc::Rc;

use sai_core::action::Action;
use sai_core::limits::LESSON_WAIT_SECONDS;
use sai_core::world::World;
use sai_lang::json::{Json, object};
use sai_lang::time::parse_duration;
use serde_json::Map;

use super::files::{Files, Shelf};
use super::formula::Formula;
use super::goal::{self, Goal};
use super::moves::{self, Move, MoveKind};
use super::other_run::{self, Begins, OtherRun};
use super::{Dial, Prediction, panel_names};
use crate::Mistake;
use crate::check::standard;
use crate::source::{Node, Source};

const CHANGEABLE: [&str; 10] = [
    "controllers",
    "onCall",
    "artifactRepository",
    "images",
    "requestsPerSecond",
    "answers",
    "metricsOutage",
    "programs",
    "podStartSeconds",
    "podStopSeconds",
];

/// `situation`, `task`, `hints` and `remember` are Markdown.
#[derive(Debug)]
pub struct Stage {
    pub id: String,
    /// Goes up when the start or the goals change, so that earlier work is not graded by the new rules.
    pub edition: u64,
    /// It is outside the timetable, and the lesson counts as done without it.
    pub is_extra: bool,
    pub title: String,
    pub situation: String,
    pub prediction: Prediction,
    pub dial: Option<Dial>,
    pub task: String,
    pub hints: Vec<String>,
    pub myth: Option<Myth>,
    pub remember: String,
    pub panels: Vec<String>,
    /// The file that the editor shows first.
    pub open: Option<String>,
    /// The file in which the learner writes a condition.
    pub condition: Option<String>,
    pub(crate) origin: Origin,
    pub(crate) goals: Vec<Goal>,
    pub(crate) runs: Vec<OtherRun>,
    /// The indexes in `runs` of the cases that the stage opens as branches.
    pub(crate) compare: Vec<usize>,
    pub(crate) stops: Vec<Stop>,
    pub(crate) may_change: Vec<String>,
    pub(crate) solution: Way,
    pub(crate) alternatives: Vec<Way>,
    pub(crate) shortcuts: Vec<Way>,
    pub(crate) honest: Vec<String>,
    /// Parts of the notices that the lesson's writer knows of.
    pub(crate) acknowledged: Vec<String>,
    pub(crate) item: String,
    source: Rc<Source>,
}

/// A common explanation, and what really happens. Both are Markdown.
#[derive(Debug)]
pub struct Myth {
    pub said: String,
    pub actual: String,
}

/// What is played on an empty cluster to reach a stage's start.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub files: Files,
    pub world: World,
    pub setup: Vec<Move>,
}

#[derive(Debug)]
pub(crate) struct Stop {
    pub when: Formula,
    pub say: String,
    /// It is for a learner who has left the way, so the solution does not come by.
    pub is_detour: bool,
}

/// One way of going about a task.
#[derive(Debug)]
pub(crate) struct Way {
    pub moves: Vec<Move>,
    pub item: String,
}

/// What a lesson gives all of its stages.
pub(super) struct Common {
    origin: Origin,
    panels: Vec<String>,
    acknowledged: Vec<String>,
}

impl Common {
    pub fn read(root: &Node, shelf: &Shelf) -> Self {
        // Packs of this format were written when pods started without what they name.
        let start = if shelf.pack.is_built_in() { World::default() } else { World::lenient() };
        let world = patched(&start, &root.get("world"));
        let origin = Origin { files: shelf.own.clone(), world, setup: moves::read(&root.get("setup"), shelf) };
        let acknowledged = root.get("acknowledge").items().iter().map(acknowledged).collect();
        Self { origin, panels: panels(root), acknowledged }
    }
}

impl Stage {
    pub(super) fn read(
        node: &Node,
        source: &Rc<Source>,
        shelf: &Shelf,
        common: &Common,
        earlier: &[Rc<Stage>],
    ) -> Self {
        node.allow(
            "id edition title situation predict task goals repair hints solution remember myth stops alternatives shortcuts \
             honest mayChange trials cases compare condition from files world setup panels open extra dial events",
        );
        let id = node.get("id").id();
        if earlier.iter().any(|stage| stage.id == id) {
            node.get("id").refuse("같은 id의 실습이 이미 있습니다. 다른 id를 쓰세요.");
        }
        let is_extra = node.get("extra").flag();
        if earlier.last().map_or(is_extra, |before| before.is_extra && !is_extra) {
            node.get("extra").refuse("`extra` 실습은 꼭 해야 하는 실습을 모두 적은 뒤에 적으세요.");
        }
        let own_files = shelf.read(&node.get("files"));
        let first_file = own_files.first().or(common.origin.files.first()).map(|(name, _)| name.clone());
        let condition = node.get("condition").present().map(|file| file.text());
        let runs = other_run::read_runs(node, shelf);
        let way = |node: Node| Way { moves: moves::read(&node, shelf), item: node.item };
        let ways = |key| node.get(key).runs().into_iter().map(|(_, node)| way(node)).collect();
        let names = |key, known: &[&str]| node.get(key).items().iter().map(|name| name.one_of(known)).collect();
        Self {
            id,
            edition: node.get("edition").present().map_or(1, |edition| edition.count(999)),
            is_extra,
            title: node.get("title").label(),
            situation: node.get("situation").markdown(),
            prediction: Prediction::read(&node.get("predict"), shelf),
            dial: node.get("dial").present().map(|dial| Dial::read(&dial, shelf)),
            task: node.get("task").markdown(),
            hints: node.get("hints").required().items().iter().map(Node::markdown).collect(),
            myth: node.get("myth").present().map(|myth| Myth::read(&myth)),
            remember: node.get("remember").markdown(),
            panels: if node.has("panels") { panels(node) } else { common.panels.clone() },
            open: node.get("open").present().map(|file| file.text()).or_else(|| condition.clone()).or(first_file),
            condition,
            origin: origin(node, shelf, own_files, common, earlier),
            goals: goal::read_goals(node, &runs),
            compare: compared(&node.get("compare"), &runs),
            runs,
            stops: node.get("stops").items().iter().map(Stop::read).collect(),
            may_change: names("mayChange", &CHANGEABLE),
            solution: way(node.get("solution").required()),
            alternatives: ways("alternatives"),
            shortcuts: ways("shortcuts"),
            honest: names("honest", &standard::NAMES),
            acknowledged: common.acknowledged.clone(),
            item: node.item.clone(),
            source: source.clone(),
        }
    }

    /// Whether any goal is judged on the learner's own run.
    pub(crate) fn judges_own_run(&self) -> bool {
        self.goals.iter().any(|goal| goal.run.is_none())
    }

    /// Whether it is graded on what the learner declares, as a repair is.
    pub(crate) fn has_trials(&self) -> bool {
        self.runs.iter().any(|run| matches!(run.begins, Begins::Trial { .. }))
    }

    /// An item of the stage without the stage's own place: `shortcuts.undo`.
    pub(crate) fn local_name<'a>(&self, item: &'a str) -> &'a str {
        item.strip_prefix(&format!("{}.", self.item)).unwrap_or(item)
    }

    pub(crate) fn mistake(&self, item: &str, text: impl Into<String>) -> Mistake {
        self.source.mistake(item, text)
    }
}

impl Myth {
    fn read(node: &Node) -> Self {
        node.allow("said actual");
        Self { said: node.get("said").markdown(), actual: node.get("actual").markdown() }
    }
}

impl Stop {
    fn read(node: &Node) -> Self {
        node.allow("when say detour");
        Self {
            when: Formula::read(&node.get("when")),
            say: node.get("say").label(),
            is_detour: node.get("detour").flag(),
        }
    }
}

fn origin(node: &Node, shelf: &Shelf, files: Files, common: &Common, earlier: &[Rc<Stage>]) -> Origin {
    let ids: Vec<_> = earlier.iter().map(|stage| stage.id.as_str()).collect();
    let from = node.get("from").present().map(|id| id.one_of(&ids));
    let mut origin = match earlier.iter().find(|stage| Some(&stage.id) == from.as_ref()) {
        Some(before) => {
            let mut origin = before.origin.clone();
            origin.setup.extend(before.solution.moves.iter().cloned());
            let writes = files.into_iter().map(|(file, text)| Action::Write { file, text });
            let world = node.get("world").present().map(|world| Action::World(world.value.clone()));
            origin.setup.extend(
                writes.chain(world).map(|action| Move { kind: MoveKind::Act(action), item: node.item.clone() }),
            );
            origin
        }
        None => {
            let mut origin =
                Origin { world: patched(&common.origin.world, &node.get("world")), ..common.origin.clone() };
            // Of two files with one name the later counts.
            origin.files.extend(files);
            origin
        }
    };
    origin.setup.extend(moves::read(&node.get("setup"), shelf));
    origin.setup.extend(timed_events(node));
    origin
}

/// They enter the world last, so that their times count from the stage's start.
fn timed_events(stage: &Node) -> Option<Move> {
    let list = stage.get("events").present()?;
    let mut events = Map::new();
    for (number, node) in (1..).zip(list.items()) {
        node.allow("at say run");
        let seconds = parse_duration(&node.get("at").text()).filter(|at| (0..=LESSON_WAIT_SECONDS).contains(at));
        if seconds.is_none() {
            node.get("at").refuse("실습이 시작된 뒤의 시간을 `90s`나 `2m` 꼴로, 한 시간까지 적으세요.");
        }
        let (say, run) = (node.get("say").label(), node.get("run").text());
        let event = object([("afterSeconds", seconds.into()), ("say", say.into()), ("run", run.into())]);
        events.insert(format!("{}-{number}", stage.value.text("id")), event);
    }
    Some(Move { kind: MoveKind::Act(Action::World(object([("events", events.into())]))), item: list.item })
}

fn acknowledged(node: &Node) -> String {
    let text = node.text();
    if text.trim().is_empty() {
        node.refuse("알림에 들어 있는 글을 적으세요.");
    }
    text
}

fn patched(world: &World, patch: &Node) -> World {
    world.patched(patch.value).unwrap_or_else(|why| {
        patch.refuse(why);
        world.clone()
    })
}

fn panels(node: &Node) -> Vec<String> {
    node.get("panels").items().iter().map(|name| name.one_of(&panel_names())).collect()
}

fn compared(list: &Node, runs: &[OtherRun]) -> Vec<usize> {
    let is_branch = |run: &&OtherRun| matches!(run.begins, Begins::AtStart);
    let names: Vec<_> = runs.iter().filter(is_branch).map(|run| run.name.as_str()).collect();
    let named = list.items().into_iter().map(|name| name.one_of(&names));
    named.filter_map(|name| runs.iter().position(|run| run.name == name)).collect()
}
