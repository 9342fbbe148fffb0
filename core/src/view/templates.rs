//! What a Workflow froze when it started, beside what the WorkflowTemplate says now.

use std::collections::BTreeSet;

use sai_kinds::ObjectRef;
use sai_kinds::views::Workflow;
use sai_lang::yaml;
use serde_json::Value;
use similar::{DiffTag, TextDiff};

use super::footing::Footing;
use super::gap::Link;
use super::objects::newest_first;
use super::parts::{Listing, Status, Tone};
use crate::cluster::Cluster;
use crate::controllers::workflow::Library;
use crate::limits::{PICTURE_DIFF_LINES, PICTURE_OBJECTS};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frozen {
    pub workflow: ObjectRef,
    pub phase: Status,
    pub footing: Footing,
    /// Which side the next pod will use, and why.
    pub verdict: Status,
    /// The label of the frozen side: who uses it.
    pub frozen_use: &'static str,
    /// Those that differ come first, and then those that differ in another Workflow.
    pub pairs: Listing<Pair>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair {
    /// Its key in `status.storedTemplates`.
    pub key: String,
    /// The kind and name of the live object.
    pub owner: String,
    pub drift: Drift,
    pub lines: Listing<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drift {
    Gone,
    Changed,
    Same,
}

impl Drift {
    pub fn status(self) -> Status {
        match self {
            Self::Gone => Status::new(Tone::Bad, "원본 없음"),
            Self::Changed => Status::new(Tone::Wait, "원본과 다름"),
            Self::Same => Status::new(Tone::Quiet, "원본과 같음"),
        }
    }
}

/// One row of a diff in two columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub frozen: String,
    pub live: String,
    pub differs: bool,
}

/// A Workflow's own gap: one line of what it froze, against the same line now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Headline {
    pub workflow: ObjectRef,
    pub phase: Status,
    pub footing: Footing,
    pub frozen: String,
    pub frozen_use: &'static str,
    pub link: Link,
    pub live: String,
    pub verdict: Status,
}

/// One for each Workflow that froze anything, newest first.
pub fn headlines(cluster: &Cluster) -> Vec<Headline> {
    let mut workflows = newest_first(cluster, Workflow::KIND);
    workflows.retain(|workflow| Workflow::of(workflow).status().has_stored_templates());
    pictures(cluster, workflows).shown.into_iter().filter_map(headline).collect()
}

/// Of the leading template: the line that differs, or else its image.
fn headline(Frozen { workflow, phase, footing, verdict, frozen_use, pairs }: Frozen) -> Option<Headline> {
    let lines = || pairs.shown.iter().flat_map(|pair| &pair.lines.shown);
    let is_image = |line: &&Line| line.frozen.trim_start().starts_with("image:");
    let differing = || lines().filter(|line| line.differs);
    let line = differing().find(is_image).or(differing().next()).or(lines().find(is_image)).or(lines().next())?;
    let gist = |text: &str| match text.trim_start_matches([' ', '-']).trim_start_matches("image: ") {
        "" => "없음".to_owned(),
        text => text.to_owned(),
    };
    let link = if line.differs { Link::Apart } else { Link::Same };
    Some(Headline {
        workflow,
        phase,
        footing,
        frozen: gist(&line.frozen),
        frozen_use,
        link,
        live: gist(&line.live),
        verdict,
    })
}

/// Newest first.
pub fn frozen_templates(cluster: &Cluster) -> Listing<Frozen> {
    pictures(cluster, newest_first(cluster, Workflow::KIND))
}

/// A template that one Workflow froze in another form is the one to look at in all of them.
fn pictures(cluster: &Cluster, workflows: Vec<&Value>) -> Listing<Frozen> {
    let mut pictures = Listing::of(workflows, PICTURE_OBJECTS, |workflow| frozen(cluster, Workflow::of(workflow)));
    let pairs = pictures.shown.iter().flat_map(|frozen| &frozen.pairs.shown);
    let edited: BTreeSet<_> = pairs.filter(|pair| pair.drift != Drift::Same).map(|pair| pair.key.clone()).collect();
    for frozen in &mut pictures.shown {
        frozen.pairs.shown.sort_by_key(|pair| (pair.drift, !edited.contains(&pair.key)));
    }
    pictures
}

fn frozen(cluster: &Cluster, workflow: &Workflow) -> Frozen {
    let stored = workflow.status().stored_templates().iter();
    let mut pairs: Vec<_> = stored
        .filter_map(|(key, template)| {
            let (scope, rest) = key.split_once('/')?;
            // An inline template is part of the one around it.
            let (owner, name) = rest.split_once('/').filter(|(_, name)| !name.starts_with("inline/"))?;
            let library = Library { cluster_scope: scope == "cluster", name: owner.to_owned() };
            let kind = library.address(workflow.namespace()).kind;
            let live = library.template_with_metadata(&cluster.store, workflow.namespace(), name).ok();
            let (template, live) = (without_empties(template.json()), live.map(|live| without_empties(live.json())));
            let drift = match &live {
                None => Drift::Gone,
                Some(live) if *live == template => Drift::Same,
                Some(_) => Drift::Changed,
            };
            Some((drift, key, format!("{kind} {owner}"), template, live))
        })
        .collect();
    pairs.sort_by_key(|(drift, ..)| *drift);

    let is_over = workflow.is_completed();
    Frozen {
        workflow: workflow.reference(),
        phase: Status::of_phase(workflow.status().phase_text()),
        footing: Footing::of(cluster, workflow.json()),
        verdict: verdict(workflow, pairs.first().map(|(drift, ..)| *drift), is_over),
        frozen_use: if is_over { "이 Workflow가 쓴 것" } else { "다음 파드가 쓰는 것" },
        pairs: Listing::of(pairs, PICTURE_OBJECTS, |(drift, key, owner, template, live)| Pair {
            key: key.to_owned(),
            owner,
            drift,
            lines: diff(&yaml::to_string(&template), &live.as_ref().map(yaml::to_string).unwrap_or_default()),
        }),
    }
}

fn verdict(workflow: &Workflow, worst: Option<Drift>, is_over: bool) -> Status {
    let is_whole_spec_frozen = workflow.status().has_stored_workflow_template_spec();
    let (tone, sentence) = match worst {
        None if !workflow.status().has_phase() => {
            (Tone::Quiet, "아직 고정된 것이 없습니다. 첫 조정 때 참조한 템플릿을 복사해 둡니다.")
        }
        None if is_over => (Tone::Quiet, "이 Workflow는 고정한 템플릿 없이 끝났습니다."),
        None => {
            (Tone::Wait, "자기 spec.templates 항목은 고정되지 않습니다. 지금 고치면 다음 파드부터 고친 내용을 씁니다.")
        }
        Some(Drift::Same) if is_over => {
            (Tone::Good, "시작할 때 고정한 사본으로 실행했습니다. 지금의 원본도 템플릿이 같습니다.")
        }
        Some(Drift::Same) => (Tone::Good, "다음 파드는 고정된 사본을 씁니다. 지금은 원본과 템플릿이 같습니다."),
        Some(Drift::Gone) if is_over => {
            (Tone::Wait, "원본이 사라졌습니다. 이 Workflow가 고정한 사본은 status에 남아 있습니다.")
        }
        Some(Drift::Changed) if is_over => (
            Tone::Wait,
            "고정된 사본으로 실행했습니다. argo retry 명령은 사본을 그대로 쓰고, 새로 제출하면 지금의 원본을 읽습니다.",
        ),
        Some(Drift::Gone) if !is_whole_spec_frozen => (
            Tone::Bad,
            "원본이 사라졌습니다. 사본이 있어도 templateRef 참조는 원본을 찾아보므로 이 Workflow가 실패할 수 있습니다.",
        ),
        Some(Drift::Gone) => (Tone::Wait, "원본이 사라졌지만 선언 전체를 고정했으므로 다음 파드는 사본을 씁니다."),
        Some(Drift::Changed) => (
            Tone::Wait,
            "원본이 바뀌었지만 다음 파드는 고정된 사본을 씁니다. 바뀐 내용은 새로 제출하는 Workflow부터 씁니다.",
        ),
    };
    Status::new(tone, sentence)
}

/// The controller writes `inputs: {}` and the like into its copy. They are not differences.
fn without_empties(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| (key.clone(), without_empties(value)));
            let is_filler = |key: &str, value: &Value| match value {
                Value::Object(fields) => {
                    fields.is_empty() && ["inputs", "outputs", "metadata", "arguments", "resources"].contains(&key)
                }
                other => other.is_null() || (key == "name" && other == ""),
            };
            Value::Object(fields.filter(|(key, value)| !is_filler(key, value)).collect())
        }
        Value::Array(items) => Value::Array(items.iter().map(without_empties).collect()),
        scalar => scalar.clone(),
    }
}

fn diff(frozen: &str, live: &str) -> Listing<Line> {
    let diff = TextDiff::from_lines(frozen, live);
    let mut lines = Vec::new();
    for operation in diff.ops() {
        let (tag, mut old, mut new) = operation.as_tag_tuple();
        for _ in 0..old.len().max(new.len()) {
            let line = |lines: &[&str], index: Option<usize>| {
                index.and_then(|index| lines.get(index)).map_or("", |line| line.trim_end()).to_owned()
            };
            lines.push(Line {
                frozen: line(diff.old_slices(), old.next()),
                live: line(diff.new_slices(), new.next()),
                differs: tag != DiffTag::Equal,
            });
        }
    }
    // In a long template, what changed matters more than how it begins.
    let first_change = lines.iter().position(|line| line.differs).unwrap_or(0);
    let skipped = first_change.saturating_sub(3).min(lines.len().saturating_sub(PICTURE_DIFF_LINES));
    let listing = Listing::of(lines.split_off(skipped), PICTURE_DIFF_LINES, |line| line);
    Listing { omitted: listing.omitted + skipped, ..listing }
}
