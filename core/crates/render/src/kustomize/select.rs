//! The `target` of a patch or a replacement, as kustomize's `resWrangler.Select` reads it.

use sai_lang::json::{Json, plain};
use sai_lang::pattern::{self, BadPattern};
use serde_json::Value;

use super::resource::{Id, Resource};
use crate::korean::kustomize as korean;
use crate::{Error, Unsupported};

type Matcher = Box<dyn Fn(&str) -> bool>;

/// A pattern for a whole text. An empty one takes any.
pub(super) fn matcher(pattern: &str) -> Result<Matcher, Error> {
    match pattern::compile_anchored(if pattern.is_empty() { ".*" } else { pattern }) {
        Ok(regex) => Ok(Box::new(move |text| regex.is_match(text))),
        Err(BadPattern::Invalid(message)) => Err(Error::failed(message, korean::bad_pattern(pattern))),
        Err(BadPattern::Unsupported) => Err(Error::unknown(Unsupported::Feature, &format!("regexp {pattern}"))),
    }
}

pub(super) struct Selector<'a> {
    written: &'a Value,
    group: Matcher,
    version: Matcher,
    kind: Matcher,
    name: Matcher,
    namespace: Matcher,
}

impl Selector<'_> {
    pub fn new(written: &Value) -> Result<Selector<'_>, Error> {
        let part = |key| matcher(written.text(key));
        let (group, version, kind) = (part("group")?, part("version")?, part("kind")?);
        Ok(Selector { written, group, version, kind, name: part("name")?, namespace: part("namespace")? })
    }

    /// For a patch, the name and the namespace may each be the first or the present one.
    pub fn selects(&self, resource: &Resource) -> bool {
        let ids = [resource.original_id(), &resource.id];
        self.has_kind(&resource.id)
            && ids.iter().any(|id| (self.name)(&id.name))
            && ids.iter().any(|id| (self.namespace)(id.effective_namespace()))
            && self.selects_metadata(resource)
    }

    pub fn selects_id(&self, id: &Id) -> bool {
        self.has_kind(id) && (self.name)(&id.name) && (self.namespace)(id.effective_namespace())
    }

    pub fn selects_metadata(&self, resource: &Resource) -> bool {
        let metadata = &resource.value()["metadata"];
        meets(self.written.text("labelSelector"), &metadata["labels"])
            && meets(self.written.text("annotationSelector"), &metadata["annotations"])
    }

    fn has_kind(&self, Id { gvk, .. }: &Id) -> bool {
        (self.group)(&gvk.group) && (self.version)(&gvk.version) && (self.kind)(&gvk.kind)
    }
}

/// Whether a map meets a selector such as `tier=web,env in (dev,test),!skip`.
fn meets(selector: &str, map: &Value) -> bool {
    let mut is_in_set = false;
    let terms = selector.split(|character| {
        is_in_set = character == '(' || is_in_set && character != ')';
        character == ',' && !is_in_set
    });
    let is_among = |key: &str, values: &str| {
        map.get(key.trim()).is_some_and(|found| values.split(',').any(|value| value.trim() == plain(found)))
    };
    terms.map(str::trim).filter(|term| !term.is_empty()).all(|term| {
        if let Some((head, values)) = term.strip_suffix(')').and_then(|term| term.split_once('(')) {
            let (key, operator) = head.trim().split_once(' ').unwrap_or((head, ""));
            is_among(key, values) == (operator.trim() == "in")
        } else if let Some((key, value)) = term.split_once('=') {
            is_among(key.trim_end_matches('!'), value.trim_start_matches('=')) != key.ends_with('!')
        } else {
            map.get(term.trim_start_matches('!')).is_some() != term.starts_with('!')
        }
    })
}
