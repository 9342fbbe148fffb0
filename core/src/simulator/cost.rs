//! What one step takes from a budget of [`sai_lang::effort`].

use sai_lang::effort::{count_with, size};

use crate::cluster::{Cluster, Write};
use crate::step::Step;

/// What a step costs before it has looked at anything.
const STEP: u64 = 100;
/// Controllers and conditions go over the store at each step.
const OBJECT: u64 = 10;
/// An object that is written is also copied, compared and kept.
const WRITE: u64 = 4;
/// What is written beyond this size costs three times as much, since memory would run out before time does.
const ORDINARY_SIZE: u64 = 500;
const BYTES_IN_A_TEXT_UNIT: usize = 6;

pub(super) fn count_step(cluster: &Cluster, step: &Step, writes: &[Write]) {
    count_with(|| {
        let read = match step.target() {
            Some(target) => cluster.store.get(target).map_or(0, |object| size(object)),
            // An action takes a digest of every object.
            None if step.action().is_some() => cluster.store.all().map(|object| size(object)).sum(),
            None => 0,
        };
        let sizes = writes.iter().map(|write| size(write.latest()));
        let written: u64 = sizes.map(|size| size + 2 * size.saturating_sub(ORDINARY_SIZE)).sum();
        STEP + OBJECT * cluster.store.len() as u64 + read + WRITE * written + text_handled(cluster, step)
    });
}

/// Commands and Argo CD parse files, and commands print.
fn text_handled(cluster: &Cluster, step: &Step) -> u64 {
    let reads_files = step.action().is_some() || step.controller() == Some(crate::controllers::application::CONTROLLER);
    let parsed: usize = cluster.files.values().filter(|_| reads_files).map(|text| text.len()).sum();
    let printed = step.outcome.as_ref().map_or(0, |outcome| outcome.printed.len());
    ((parsed + printed) / BYTES_IN_A_TEXT_UNIT) as u64
}
