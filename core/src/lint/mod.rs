//! Everything that would be said about a text, without applying it.

mod objections;

use sai_lang::json::Json;
use sai_lang::time::Time;
use sai_lang::yaml::{self, Problem};

use crate::api::{fragment, manifests, tidy};
use crate::limits;
use crate::store::Store;

/// The problems of a file of manifests, in the order of the text: what kubectl and the API server would refuse, what
/// a controller would object to afterwards, and what is not simulated.
pub fn check(text: &str, store: &Store) -> Vec<Problem> {
    if let Some(problem) = fragment::problem(text) {
        return vec![problem];
    }
    let documents = yaml::parse_each(text);
    // The objects of one file may refer to each other, in any order.
    let mut scratch = store.clone();
    let (mut problems, mut admitted) = (Vec::new(), Vec::new());
    for document in &documents {
        let Ok(document) = document.as_ref().inspect_err(|found| problems.extend_from_slice(found)) else { continue };
        problems.extend_from_slice(&document.warnings);
        for manifest in manifests(document) {
            problems.extend(manifest.notices(&problems).into_iter().filter(|_| !manifest.value.kind().is_empty()));
            match manifest.plan(&scratch) {
                Err(refusal) => problems.extend(manifest.refused(&refusal, &problems)),
                Ok(plan) => {
                    let stored = match plan.live {
                        Some(live) => Some(scratch.replace(&live, plan.object)),
                        None => scratch.create(plan.object, Time::default()).ok(),
                    };
                    admitted.extend(stored.map(|object| (object, manifest)));
                }
            }
        }
    }
    for (object, manifest) in admitted {
        for objection in
            objections::of(&object, &scratch).into_iter().take(limits::PROBLEMS.saturating_sub(problems.len()))
        {
            problems.push(objection.problem(manifest.document, &manifest.prefix));
        }
    }
    tidy(&mut problems);
    problems
}
