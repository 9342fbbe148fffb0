//! Goals, and the other runs on which some of them are judged.

use sai_core::json::object;
use serde_json::Value;

use super::files::Shelf;
use super::formula::{Formula, Template};
use super::moves::{self, Move};
use crate::grade::facts::tag;
use crate::source::Node;

#[derive(Debug)]
pub(crate) struct Goal {
    pub name: String,
    pub test: Test,
    pub seen: Template,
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

/// A run beside the learner's own.
#[derive(Debug)]
pub(crate) struct OtherRun {
    pub name: String,
    /// Labels a compared case's branch. May be empty.
    pub title: String,
    pub begins: Begins,
    /// A merge patch for the stage's world.
    pub world: Value,
    pub steps: Vec<Move>,
    pub item: String,
}

#[derive(Debug)]
pub(crate) enum Begins {
    /// An empty cluster that is given the learner's live declarations, on the image `base`.
    Trial {
        base: Option<String>,
        release: Option<String>,
    },
    AtStart,
    Empty {
        setup: Vec<Move>,
    },
}

pub(super) fn read_runs(stage: &Node, shelf: &Shelf) -> Vec<OtherRun> {
    let optional = |node: Node| node.present().map(|node| node.text());
    let mut runs = repair_trials(&stage.get("repair"));
    for (key, allowed) in [("trials", "world release base steps"), ("cases", "title world setup steps")] {
        for (name, node) in stage.get(key).runs() {
            node.allow(allowed);
            if runs.iter().any(|run| run.name == name) {
                node.refuse("같은 이름의 실행이 이미 있습니다. 다른 이름을 쓰세요.");
            }
            let begins = match key {
                "trials" => Begins::Trial { base: optional(node.get("base")), release: optional(node.get("release")) },
                _ if node.has("setup") => Begins::Empty { setup: moves::read(&node.get("setup"), shelf) },
                _ => Begins::AtStart,
            };
            runs.push(OtherRun {
                name: name.to_owned(),
                title: node.get("title").present().map(|node| node.label()).unwrap_or_default(),
                begins,
                world: node.value["world"].clone(),
                steps: moves::read(&node.get("steps"), shelf),
                item: node.item,
            });
        }
    }
    runs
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
    node.allow("name seen in now once never stays");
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
    Goal {
        name: node.get("name").label(),
        test,
        seen: Template::parse(&seen.label(), &seen),
        run,
        item: node.item.clone(),
    }
}

fn release_of(repair: &Node) -> String {
    if repair.value.is_object() { repair.get("release").text() } else { repair.text() }
}

/// `bad`, then `good`.
fn repair_trials(repair: &Node) -> Vec<OtherRun> {
    if repair.value.is_null() {
        return Vec::new();
    }
    if repair.value.is_object() {
        repair.allow("release base good bad");
    }
    let release = release_of(repair);
    let mut good = object([("images", object([(release.as_str(), object([]))]))]);
    if repair.has("good") {
        merge_keeping_nulls(&mut good, &repair.value["good"]);
    }
    // The writer's own figures for the good release stand. The rest of its flaws go.
    if let Some(image) =
        good.get_mut("images").and_then(|images| images.get_mut(&release)).and_then(Value::as_object_mut)
    {
        for flaw in ["fault", "errorRate", "latencyMs"] {
            image.entry(flaw).or_insert(Value::Null);
        }
    }
    let base = repair.get("base").present().map(|base| base.text());
    let trial = |name: &str, world| OtherRun {
        name: name.to_owned(),
        title: String::new(),
        begins: Begins::Trial { base: base.clone(), release: Some(release.clone()) },
        world,
        steps: Vec::new(),
        item: repair.item.clone(),
    };
    vec![trial("bad", repair.value["bad"].clone()), trial("good", good)]
}

/// Joins two merge patches, in which `null` still has to say "remove".
fn merge_keeping_nulls(target: &mut Value, patch: &Value) {
    match (target, patch) {
        (Value::Object(target), Value::Object(patch)) => {
            for (key, value) in patch {
                merge_keeping_nulls(target.entry(key).or_insert(Value::Null), value);
            }
        }
        (target, _) => *target = patch.clone(),
    }
}

fn repair_goals(repair: &Node) -> [Goal; 2] {
    const SEEN: &str =
        "지금의 선언으로 시험한 결과: 상태 ${phase}, 분석 ${analysis?.phase}, 요청을 받는 버전 ${serving}";
    let release = Value::from(tag(&release_of(repair)));
    let goal = |run, name: &str, condition: String| Goal {
        name: name.to_owned(),
        test: Test::Now(Formula::parse(&condition, repair)),
        seen: Template::parse(SEEN, repair),
        run: Some(run),
        item: repair.item.clone(),
    };
    [
        goal(
            0,
            "나쁜 버전을 내보내면 자동 롤백됩니다",
            format!("aborted && stable != {release} && serving == [stable]"),
        ),
        goal(
            1,
            "멀쩡한 버전을 내보내면 끝까지 승격됩니다",
            format!("phase == 'Healthy' && stable == {release} && serving == [stable]"),
        ),
    ]
}
