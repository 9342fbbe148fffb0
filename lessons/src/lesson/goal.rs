//! Goals: what must hold, on which run, and what the learner is told while it does not.

use sai_core::trial::subject::tag;
use serde_json::Value;

use super::formula::{Formula, Template};
use super::other_run::{OtherRun, release_of};
use crate::source::Node;

#[derive(Debug)]
pub(crate) struct Goal {
    pub name: String,
    pub test: Test,
    pub seen: Template,
    /// The first that applies is said after `seen`.
    pub advice: Vec<Remark>,
    /// When the goal, while unmet, can no longer be met.
    pub lost: Vec<Remark>,
    /// When the goal is waived for a learner who has met all the others.
    pub excused: Option<Formula>,
    /// The index of the other run that is judged. Absent for the learner's own.
    pub run: Option<usize>,
    pub item: String,
}

#[derive(Debug)]
pub(crate) enum Test {
    Now(Formula),
    /// Each has held, in this order.
    Once(Vec<Formula>),
    Never(Formula),
    Stays(Formula),
}

/// Something to tell the learner when a condition holds.
#[derive(Debug)]
pub(crate) struct Remark {
    pub when: Formula,
    pub say: Template,
}

impl Remark {
    fn read(node: &Node) -> Self {
        node.allow("when say");
        let say = node.get("say");
        Self { when: Formula::read(&node.get("when")), say: Template::parse(&say.label(), &say) }
    }
}

pub(super) fn read_goals(stage: &Node, runs: &[OtherRun]) -> Vec<Goal> {
    let names: Vec<_> = runs.iter().map(|run| run.name.as_str()).collect();
    let mut goals: Vec<_> = stage.get("goals").items().iter().map(|node| goal(node, &names)).collect();
    if stage.has("repair") {
        goals.splice(0..0, repair_goals(&stage.get("repair")));
    }
    if goals.is_empty() {
        stage.get("goals").refuse("목표가 없습니다. `goals`나 `repair`를 적으세요.");
    }
    goals
}

fn goal(node: &Node, runs: &[&str]) -> Goal {
    node.allow("name seen advice lost excused in now once never stays");
    let kinds: Vec<_> = ["now", "once", "never", "stays"].into_iter().filter(|kind| node.has(kind)).collect();
    let test = match kinds[..] {
        ["now"] => Test::Now(Formula::read(&node.get("now"))),
        ["once"] => Test::Once(node.get("once").required().items().iter().map(Formula::read).collect()),
        ["never"] => Test::Never(Formula::read(&node.get("never"))),
        ["stays"] => Test::Stays(Formula::read(&node.get("stays"))),
        _ => {
            node.refuse("조건은 `now`, `once`, `never`, `stays` 가운데 꼭 하나로 적으세요.");
            Test::Once(Vec::new())
        }
    };
    let run = node
        .get("in")
        .present()
        .map(|name| name.one_of(runs))
        .and_then(|name| runs.iter().position(|run| *run == name));
    let seen = node.get("seen");
    let remarks = |key| node.get(key).items().iter().map(Remark::read).collect();
    Goal {
        name: node.get("name").label(),
        test,
        seen: Template::parse(&seen.label(), &seen),
        advice: remarks("advice"),
        lost: remarks("lost"),
        excused: node.get("excused").present().map(|when| Formula::read(&when)),
        run,
        item: node.item.clone(),
    }
}

fn repair_goals(repair: &Node) -> [Goal; 2] {
    let release = Value::from(tag(&release_of(repair)));
    let goal = |run, name: &str, condition: String| Goal {
        name: name.to_owned(),
        test: Test::Now(Formula::parse(&condition, repair)),
        seen: Template::parse("${trial.told}", repair),
        advice: Vec::new(),
        lost: Vec::new(),
        excused: None,
        run: Some(run),
        item: repair.item.clone(),
    };
    [
        goal(
            0,
            "나쁜 버전을 배포하면 자동 롤백됩니다",
            format!("aborted && stable != {release} && serving == [stable]"),
        ),
        goal(
            1,
            "멀쩡한 버전을 배포하면 끝까지 승격됩니다",
            format!("phase == 'Healthy' && stable == {release} && serving == [stable]"),
        ),
    ]
}
