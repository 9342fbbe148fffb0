//! Trials and cases: the runs beside the learner's own, and the worlds in which each is played.

use std::ops::RangeInclusive;

use sai_core::korean::Korean;
use sai_core::limits::{LESSON_RUNS, LESSON_WAIT_SECONDS};
use sai_core::trial::{Dial, Spread, Tags, Variation};
use sai_kinds::names::hash64;
use sai_lang::json::object;
use serde_json::Value;

use super::files::Shelf;
use super::moves::{self, Move};
use crate::source::Node;

/// The key of each dial in a row of `vary`, with its largest value.
const DIALS: [(&str, Dial, f64); 6] = [
    ("errorRate", Dial::ErrorRate, 1.0),
    ("baseErrorRate", Dial::BaseErrorRate, 1.0),
    ("replicas", Dial::Replicas, 100.0),
    ("requestsPerSecond", Dial::RequestsPerSecond, 1e6),
    ("earlierRequestsPerSecond", Dial::EarlierRequestsPerSecond, 1e6),
    ("delay", Dial::Delay, LESSON_WAIT_SECONDS as f64),
];
const ROW_KEYS: &str = "title seeds world steps replicas delay";
const RELEASE_ROW_KEYS: &str = "errorRate baseErrorRate requestsPerSecond earlierRequestsPerSecond tags";

#[derive(Debug)]
pub(crate) struct OtherRun {
    pub name: String,
    /// May be empty.
    pub title: String,
    pub begins: Begins,
    /// A merge patch for the stage's world.
    pub world: Value,
    /// At least one. The first stands for the run wherever only one is wanted.
    pub variants: Vec<Variant>,
    pub item: String,
}

#[derive(Debug)]
pub(crate) enum Begins {
    /// An empty cluster that is given the learner's live declarations, on the image `base`.
    Trial {
        base: Option<String>,
        release: Option<String>,
        tag_argument: Option<String>,
    },
    AtStart,
    Empty {
        setup: Vec<Move>,
    },
}

/// One world of a run.
#[derive(Debug, Default)]
pub(crate) struct Variant {
    /// In place of the run's, unless it is empty.
    title: String,
    pub variation: Variation,
    pub steps: Vec<Move>,
}

impl OtherRun {
    /// Names one of its worlds for the learner. Empty for a run that has no title and does not vary.
    pub fn describe(&self, variant: &Variant) -> String {
        let title = if variant.title.is_empty() { &self.title } else { &variant.title };
        match variant.variation.korean() {
            conditions if conditions.is_empty() => title.clone(),
            conditions if title.is_empty() => conditions,
            conditions => format!("{title}({conditions})"),
        }
    }
}

pub(super) fn read_runs(stage: &Node, shelf: &Shelf) -> Vec<OtherRun> {
    let mut runs = repair_trials(&stage.get("repair"));
    let kinds =
        [("trials", "title world release base tagArgument steps vary"), ("cases", "title world setup steps vary")];
    for (key, allowed) in kinds {
        for (name, node) in stage.get(key).runs() {
            node.allow(allowed);
            if runs.iter().any(|run| run.name == name) {
                node.refuse("같은 이름의 실행이 이미 있습니다. 다른 이름을 쓰세요.");
            }
            let optional = |key| node.get(key).present().map(|node| node.text());
            let begins = match key {
                "trials" => Begins::Trial {
                    base: optional("base"),
                    release: optional("release"),
                    tag_argument: optional("tagArgument"),
                },
                _ if node.has("setup") => Begins::Empty { setup: moves::read(&node.get("setup"), shelf) },
                _ => Begins::AtStart,
            };
            runs.push(OtherRun {
                name: name.to_owned(),
                title: title(&node),
                begins,
                world: node.value["world"].clone(),
                variants: variants(name, &node, shelf),
                item: node.item,
            });
        }
    }
    runs
}

fn title(node: &Node) -> String {
    node.get("title").present().map(|title| title.label()).unwrap_or_default()
}

fn variants(name: &str, run: &Node, shelf: &Shelf) -> Vec<Variant> {
    let steps = moves::read(&run.get("steps"), shelf);
    let mut variants = Vec::new();
    for (index, row) in (0..).zip(run.get("vary").items()) {
        row.allow(&if run.has("release") { format!("{ROW_KEYS} {RELEASE_ROW_KEYS}") } else { ROW_KEYS.to_owned() });
        let title = title(&row);
        let steps = row.get("steps").present().map_or_else(|| steps.clone(), |own| moves::read(&own, shelf));
        let count = row.get("seeds").present().map_or(1, |seeds| seeds.count(LESSON_RUNS as u64));
        let variant = |variation| Variant { title: title.clone(), variation, steps: steps.clone() };
        variants.extend(spread(&row).draw(hash64(index, name.as_bytes()), count).map(variant));
        if variants.len() > LESSON_RUNS {
            row.refuse(format!("환경이 {LESSON_RUNS}개를 넘습니다. `vary`의 줄이나 `seeds`를 줄이세요."));
            break;
        }
    }
    if variants.is_empty() { vec![Variant { steps, ..Variant::default() }] } else { variants }
}

fn spread(row: &Node) -> Spread {
    let dial = |(key, dial, most): (&str, Dial, f64)| Some((dial, range(&row.get(key).present()?, dial, most)));
    let tags = row.get("tags").present().and_then(|tags| match &tags.texts()[..] {
        [base, release] if base != release => Some(Tags { base: base.clone(), release: release.clone() }),
        _ => {
            tags.refuse("안정 버전과 새 버전의 태그를 `[v2, v3]`처럼 서로 다르게 적으세요.");
            None
        }
    });
    Spread { dials: DIALS.into_iter().filter_map(dial).collect(), tags, world: row.value["world"].clone() }
}

/// A number, or the two ends of a range.
fn range(node: &Node, dial: Dial, most: f64) -> RangeInclusive<f64> {
    let is_count = matches!(dial, Dial::Replicas | Dial::Delay);
    let fits = |number: &f64| (0.0..=most).contains(number) && (!is_count || number.fract() == 0.0);
    let number = |end: &Node| end.value.as_f64().filter(fits);
    match node.items().iter().map(number).collect::<Vec<_>>()[..] {
        [Some(only)] => only..=only,
        [Some(low), Some(high)] if low <= high => low..=high,
        _ => {
            let kind = if is_count { "정수" } else { "수" };
            node.refuse(format!("0 이상 {most} 이하의 {kind} 하나를 적거나, 범위를 `[작은 수, 큰 수]` 꼴로 적으세요."));
            0.0..=0.0
        }
    }
}

pub(super) fn release_of(repair: &Node) -> String {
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
    let trial = |name: &str, title: &str, world| OtherRun {
        name: name.to_owned(),
        title: title.to_owned(),
        begins: Begins::Trial { base: base.clone(), release: Some(release.clone()), tag_argument: None },
        world,
        variants: vec![Variant::default()],
        item: repair.item.clone(),
    };
    vec![trial("bad", "나쁜 버전 배포", repair.value["bad"].clone()), trial("good", "멀쩡한 버전 배포", good)]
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
