//! The tree of what a Rollout or an Experiment owns.

use std::fmt;
use std::rc::Rc;

use sai_kinds::pod;
use sai_lang::json::Json;
use sai_lang::time::{Time, age};
use serde_json::Value;

use super::progress::{self, count};
use super::{HASH_LABEL, SCALE_DOWN_DEADLINE, revision};
use crate::command::table;
use crate::store::Store;

pub(super) struct Tree {
    /// NAME, KIND, STATUS, AGE and INFO.
    cells: Vec<String>,
    children: Vec<Tree>,
}

pub(super) fn with_icon(status: &str) -> String {
    let icon = match status {
        "Healthy" | "Successful" => '✔',
        "Degraded" | "Failed" => '✖',
        "Progressing" | "Running" => '◌',
        "Paused" => '॥',
        "Pending" => '◷',
        "ScaledDown" => '•',
        "Inconclusive" => '?',
        "Error" => '⚠',
        _ => ' ',
    };
    format!("{icon} {status}")
}

/// The roles that a ReplicaSet has in its Rollout.
pub(super) fn tags(rollout: &Value, set: &Value) -> Vec<&'static str> {
    let is = |field: &str| set.label(HASH_LABEL) == Some(rollout.at("status").text(field));
    let stable = is("stableRS");
    let canary = rollout.has("spec.strategy.canary") && !stable && is("currentPodHash");
    let active = is("blueGreen.activeSelector");
    let ping_pong = rollout.has("spec.strategy.canary.pingPong") && (stable || canary);
    let ping = stable == (rollout.text("status.canary.stablePingPong") == "ping");
    let roles = [
        ("stable", stable),
        ("canary", canary),
        ("active", active),
        ("preview", !active && is("blueGreen.previewSelector")),
        (if ping { "ping" } else { "pong" }, ping_pong),
    ];
    roles.into_iter().filter_map(|(role, holds)| holds.then_some(role)).collect()
}

impl Tree {
    pub fn of(store: &Store, root: &Value, now: Time) -> Tree {
        Builder { store, now }.branch(root, root)
    }

    fn write_rows(&self, lead: &str, indent: &str, rows: &mut Vec<Vec<String>>) {
        let mut row = self.cells.clone();
        row[0].insert_str(0, lead);
        rows.push(row);
        for (position, child) in self.children.iter().enumerate() {
            let (fork, rail) =
                if position + 1 == self.children.len() { ("└──", "   ") } else { ("├──", "│  ") };
            child.write_rows(&format!("{indent}{fork}"), &format!("{indent}{rail}"), rows);
        }
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = vec![table::header("NAME|KIND|STATUS|AGE|INFO")];
        self.write_rows("", "", &mut rows);
        out.write_str(&table::render(&rows, 2))
    }
}

struct Builder<'a> {
    store: &'a Store,
    now: Time,
}

impl Builder<'_> {
    /// What an object owns of some kinds: kind by kind, oldest first, and by name within one second.
    fn owned(&self, owner: &Value, kinds: &[&str]) -> Vec<Rc<Value>> {
        let of_kind = |kind: &&str| {
            let mut owned = self.store.owned_by(owner, kind);
            owned.sort_by_key(|object| (object.created_at(), object.name().to_owned()));
            owned
        };
        kinds.iter().flat_map(of_kind).collect()
    }

    fn branch(&self, object: &Value, owner: &Value) -> Tree {
        let below = |kinds| self.owned(object, kinds).iter().map(|child| self.branch(child, object)).collect();
        let phase = object.text("status.phase");
        let (icon, status, info, children) = match object.kind() {
            "Rollout" => ('⟳', with_icon(progress::phase(object).0), Vec::new(), self.revisions(object)),
            "Experiment" => ('Σ', with_icon(phase), Vec::new(), below(&["ReplicaSet", "AnalysisRun"])),
            "AnalysisRun" => ('α', with_icon(phase), measurement_counts(object), self.jobs(object)),
            "ReplicaSet" => ('⧉', with_icon(health(object)), self.set_info(owner, object), below(&["Pod"])),
            _ => ('□', pod_status(object), pod_info(object), Vec::new()),
        };
        let name = format!("{icon} {}", object.name());
        Tree {
            cells: vec![name, object.kind().into(), status, age(self.now - object.created_at()), info.join(",")],
            children,
        }
    }

    fn revisions(&self, rollout: &Value) -> Vec<Tree> {
        let owned = self.owned(rollout, &["ReplicaSet", "Experiment", "AnalysisRun"]);
        let mut numbers: Vec<i64> = owned.iter().map(|object| revision(object)).collect();
        numbers.sort();
        numbers.dedup();
        let heading = |number: i64| Tree {
            cells: vec![format!("# revision:{number}")],
            children: owned
                .iter()
                .filter(|object| revision(object) == number)
                .map(|object| self.branch(object, rollout))
                .collect(),
        };
        numbers.into_iter().rev().map(heading).collect()
    }

    fn set_info(&self, owner: &Value, set: &Value) -> Vec<String> {
        let deadline = set.annotation(SCALE_DOWN_DEADLINE).and_then(Time::parse);
        let delay = deadline
            .map(|end| if end <= self.now { "delay:passed".into() } else { format!("delay:{}", age(end - self.now)) });
        tags(owner, set).into_iter().map(str::to_owned).chain(delay).collect()
    }

    /// Jobs are listed from the measurements, so one that was deleted still shows.
    fn jobs(&self, run: &Value) -> Vec<Tree> {
        let job = |measurement: &Value| {
            let name = format!("⊞ {}", measurement.at("metadata.job-name").as_str()?);
            let age = age(self.now - measurement.time("startedAt")?);
            Some(Tree {
                cells: vec![name, "Job".into(), with_icon(measurement.text("phase")), age],
                children: Vec::new(),
            })
        };
        run.items("status.metricResults")
            .iter()
            .flat_map(|result| result.items("measurements"))
            .filter_map(job)
            .collect()
    }
}

fn health(set: &Value) -> &'static str {
    let wanted = set.int("spec.replicas").unwrap_or(1);
    match wanted {
        _ if count(set, "availableReplicas") < wanted => "Progressing",
        _ if set.int("status.observedGeneration") < set.int("metadata.generation") => "Progressing",
        0 => "ScaledDown",
        _ => "Healthy",
    }
}

fn measurement_counts(run: &Value) -> Vec<String> {
    let total = |(icon, counter): (char, &str)| {
        let total: i64 = run.items("status.metricResults").iter().filter_map(|result| result.int(counter)).sum();
        (total > 0).then(|| format!("{icon} {total}"))
    };
    [('✔', "successful"), ('✖', "failed"), ('?', "inconclusive"), ('⚠', "error")]
        .into_iter()
        .filter_map(total)
        .collect()
}

fn pod_status(pod: &Value) -> String {
    let status = pod::status(pod);
    let icon = match status.as_str() {
        "Running" | "Completed" => '✔',
        "Failed" | "CrashLoopBackOff" => '✖',
        "ImagePullBackOff" | "ErrImagePull" | "Error" => '⚠',
        _ => '◌',
    };
    format!("{icon} {status}")
}

fn pod_info(pod: &Value) -> Vec<String> {
    let containers = pod.items("status.containerStatuses");
    let ready = containers.iter().filter(|container| container.flag("ready")).count();
    let restarts: i64 = containers.iter().filter_map(|container| container.int("restartCount")).sum();
    let ready = format!("ready:{ready}/{}", pod.items("spec.containers").len());
    std::iter::once(ready).chain((restarts > 0).then(|| format!("restarts:{restarts}"))).collect()
}
