//! A run with something left out. Commit ids and generated names then change, and its commands must follow them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use sai_core::action::Action;
use sai_core::cluster::Cluster;
use sai_core::scenario::{Instruction, Player, Scenario};
use sai_lang::json::Json;

/// A commit id, or the end of a name that `generateName` gave.
static MADE_UP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b[0-9a-f]{7,40}\b|-[bcdfghjklmnpqrstvwxz2456789]{5}\b").expect("the pattern is a constant")
});

/// Stands in for an action, so that every other step keeps its place.
pub(super) fn left_out(comment: &str) -> Instruction {
    Action::Run(format!("# {comment}")).into()
}

/// `revised` has one instruction for each of `original`. Both are played only as far as a command needs it.
pub(super) fn follow_names(original: &Scenario, revised: &mut Scenario) {
    let names_something = |instruction: &Instruction| matches!(instruction, Instruction::Act { action: Action::Run(line), .. } if MADE_UP.is_match(line));
    let Some(last) = revised.steps.iter().rposition(names_something) else { return };
    let (mut then, mut now) = (original.start(), revised.start());
    for (before, after) in original.steps.iter().zip(&mut revised.steps).take(last + 1) {
        if let Instruction::Act { action: Action::Run(line), .. } = after {
            for (old, new) in renamings(then.cluster(), now.cluster()) {
                *line = line.replace(&old, &new);
            }
        }
        Player::new(vec![before.clone()]).finish(&mut then, &mut |_, _| {});
        Player::new(vec![after.clone()]).finish(&mut now, &mut |_, _| {});
    }
}

/// Pairs commits, and the objects of one `generateName`, by their order.
fn renamings(then: &Cluster, now: &Cluster) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for (old, new) in then.git.commits().zip(now.git.commits()) {
        pairs.extend([(old.id.clone(), new.id.clone()), (old.short_id().to_owned(), new.short_id().to_owned())]);
    }
    let mut new = generated(now);
    for (family, old) in generated(then) {
        pairs.extend(old.into_values().zip(new.remove(&family).unwrap_or_default().into_values()));
    }
    pairs.retain(|(old, new)| old != new);
    pairs
}

/// By kind and prefix, the names in the order in which they were given.
fn generated(cluster: &Cluster) -> BTreeMap<(&str, &str), BTreeMap<u64, String>> {
    let mut families = BTreeMap::<_, BTreeMap<_, _>>::new();
    for object in cluster.store.all().filter(|object| object.has("metadata.generateName")) {
        let family = families.entry((object.kind(), object.text("metadata.generateName"))).or_default();
        family.insert(cluster.store.creation_order(object), object.name().to_owned());
    }
    families
}
