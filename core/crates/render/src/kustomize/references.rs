//! Makes references follow the objects that were renamed, as kustomize's `nameref` filter does.

use sai_lang::json::Json;
use serde_json::Value;

use super::fields::{Configuration, FieldSpec};
use super::resource::{Gvk, Resource, Resources};
use crate::korean::kustomize as korean;
use crate::tree::Tree;
use crate::{Error, Role};

pub(super) fn follow_renames(
    tree: &Tree,
    resources: &mut Resources,
    configuration: &Configuration,
) -> Result<(), Error> {
    for (target, specs) in configuration.references() {
        let was_target = |at: &usize| resources.list[*at].earlier_ids.iter().any(|id| target.selects(&id.gvk));
        let renamed: Vec<usize> = (0..resources.list.len()).filter(was_target).collect();
        if renamed.is_empty() {
            continue;
        }
        for at in 0..resources.list.len() {
            tree.allowance.spend(specs.len())?;
            for spec in &specs {
                if spec.gvk.selects(&resources.list[at].original_id().gvk) {
                    update(tree, resources, at, spec, &renamed)?;
                }
            }
        }
    }
    Ok(())
}

fn update(tree: &Tree, resources: &mut Resources, at: usize, spec: &FieldSpec, renamed: &[usize]) -> Result<(), Error> {
    let referrer = &resources.list[at];
    let spec = FieldSpec { gvk: Gvk::default(), path: spec.path.clone(), creates: false };
    let candidates =
        renamed.iter().map(|at| &resources.list[*at]).filter(|candidate| can_refer(referrer, candidate, &spec));
    let mut search = Search { tree, referrer, candidates: candidates.collect(), followed: None };
    tree.allowance.spend(renamed.len())?;
    tree.allowance.spend_on(referrer.value())?;
    let mut updated = referrer.value().clone();
    spec.visit(&mut updated, &mut |field| search.update(field)).map_err(|error| {
        error.after(&format!("updating name reference in '{}' field of '{}'", spec.path, referrer.id))
    })?;
    let Some(cause) = search.followed.map(|referral| referral.history.last_renaming().clone()) else { return Ok(()) };
    resources.list[at].edit(tree, (Role::Reference, &cause), |object| {
        *object = updated;
        Ok(())
    })
}

fn can_refer(referrer: &Resource, candidate: &Resource, spec: &FieldSpec) -> bool {
    let is_subject = || {
        let subjects = referrer.value().items("subjects").iter().filter(|subject| subject.kind() == "ServiceAccount");
        candidate.id.gvk.kind == "ServiceAccount"
            && subjects.into_iter().any(|subject| subject["namespace"] == candidate.id.namespace.as_str())
    };
    let is_near = referrer.id.is_cluster_scoped()
        || candidate.id.is_cluster_scoped()
        || referrer.id.effective_namespace() == candidate.id.effective_namespace();
    let role = referrer.value()["roleRef"]["kind"].as_str().filter(|_| spec.path.ends_with("roleRef/name"));
    (is_near || is_subject()) && role.is_none_or(|kind| kind == candidate.id.gvk.kind)
}

struct Search<'a> {
    tree: &'a Tree<'a>,
    referrer: &'a Resource,
    candidates: Vec<&'a Resource>,
    followed: Option<&'a Resource>,
}

impl<'a> Search<'a> {
    fn update(&mut self, field: &mut Value) -> Result<(), Error> {
        match field {
            Value::Array(items) => return items.iter_mut().try_for_each(|item| self.update(item)),
            Value::String(name) => {
                if let Some(referral) = self.find(name, None)? {
                    name.clone_from(&referral.id.name);
                }
            }
            Value::Object(_) => {
                if let Some(referral) = self.find(field.text("name"), field["namespace"].as_str())? {
                    field.set("name", referral.id.name.as_str());
                    if !referral.id.namespace.is_empty() {
                        field.set("namespace", referral.id.namespace.as_str());
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Two overlays of one base each have an object that once bore the name. The prefixes tell which is whose.
    fn find(&mut self, name: &str, namespace: Option<&str>) -> Result<Option<&'a Resource>, Error> {
        self.tree.allowance.spend(self.candidates.len())?;
        let mut found = self.candidates.clone();
        if let Some(namespace) = namespace {
            let began_there = |candidate: &&Resource| candidate.original_id().effective_namespace() == namespace;
            match found.iter().any(began_there) {
                true => found.retain(began_there),
                false => found.retain(|candidate| candidate.id.effective_namespace() == namespace),
            }
        }
        found.retain(|candidate| candidate.earlier_ids.iter().any(|id| id.name == name));
        for allows_none in [true, false] {
            if found.len() > 1 {
                found.retain(|candidate| {
                    end_alike(&candidate.prefixes, &self.referrer.prefixes, allows_none)
                        && end_alike(&candidate.suffixes, &self.referrer.suffixes, allows_none)
                });
            }
        }
        if found.iter().any(|other| other.id.name != found[0].id.name) {
            let ids = found.iter().map(|candidate| candidate.id.to_string()).collect::<Vec<_>>().join(", ");
            return Err(Error::failed(format!("found multiple possible referrals: {ids}"), korean::ambiguous(name)));
        }
        self.followed = found.first().copied().or(self.followed);
        Ok(found.first().copied())
    }
}

fn end_alike(left: &[String], right: &[String], allows_none: bool) -> bool {
    match (left.is_empty(), right.is_empty()) {
        (true, false) | (false, true) => allows_none,
        _ => left.ends_with(right) || right.ends_with(left),
    }
}
