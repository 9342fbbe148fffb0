//! Remembers renderings by all that they were made from. They are pure, so no run can tell whether one was remembered.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::{Generated, Request};
use crate::{Error, Files, limits};

type Outcome = Result<Generated, Error>;

#[derive(Default)]
struct Cache {
    /// By the request without its files. Those compare quickly, since equal texts are mostly the same `Rc`.
    entries: BTreeMap<String, Vec<(Vec<Files>, Outcome)>>,
    bytes: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

/// `render` also gives the work that it took, which bounds the memory that its outcome holds.
pub(super) fn remembered(request: &Request, render: impl FnOnce() -> (Outcome, usize)) -> Outcome {
    let Request { files, source, refs, app, namespace, project, revision, committed, api_versions } = *request;
    let ref_names: Vec<_> = refs.iter().map(|(name, _)| *name).collect();
    let key = format!("{:?} {source}", (app, namespace, project, revision, committed, ref_names, api_versions.len()));
    let inputs = || refs.iter().map(|(_, files)| *files).chain([files]);
    let found = CACHE.with_borrow(|cache| {
        let same = cache.entries.get(&key)?.iter().rfind(|(known, _)| known.iter().eq(inputs()));
        same.map(|(_, outcome)| outcome.clone())
    });
    found.unwrap_or_else(|| {
        let (outcome, work) = render();
        let input_bytes: usize = inputs().flatten().map(|(name, text)| name.len() + text.len()).sum();
        let bytes = key.len() + input_bytes + if outcome.is_ok() { work } else { 0 };
        CACHE.with_borrow_mut(|cache| {
            if cache.bytes + bytes > limits::CACHED_RENDERING_BYTES {
                *cache = Cache::default();
            }
            cache.bytes += bytes;
            cache.entries.entry(key).or_default().push((inputs().cloned().collect(), outcome.clone()));
        });
        outcome
    })
}
