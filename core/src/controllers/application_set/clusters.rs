//! The cluster generator: `applicationset/generators/cluster.go`.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::application::{IN_CLUSTER, IN_CLUSTER_SERVER, NAMESPACE};
use sai_kinds::views::{ClusterGenerator, Object, Secret, StringMap};
use sai_lang::json::{is_empty, object};
use serde_json::Value;

use super::fill::{Params, normalized};
use super::generators::Generation;
use super::params::{add_values, check_selector, flattened};
use super::reason::{Stop, during};
use crate::store::Store;

/// Whether a Secret tells Argo CD of a cluster.
pub(super) fn is_registration(secret: &Value) -> bool {
    Object::of(secret).label("argocd.argoproj.io/secret-type") == Some("cluster")
}

fn registrations(store: &Store) -> impl Iterator<Item = Rc<Secret>> + use<> {
    store.list(Secret::KIND, NAMESPACE).into_iter().filter(|secret| is_registration(secret)).map(Secret::shared)
}

fn entry(secret: &Secret, key: &str) -> String {
    secret.text(key).unwrap_or_default()
}

/// The address and the name of each cluster that has a Secret.
pub(crate) fn registered(store: &Store) -> Vec<(String, String)> {
    registrations(store).map(|secret| (entry(&secret, "server"), entry(&secret, "name"))).collect()
}

/// Whether a Secret has this name or address.
pub(super) fn is_registered(store: &Store, spelling: &str) -> bool {
    registrations(store).any(|secret| ["name", "server"].iter().any(|key| entry(&secret, key) == spelling))
}

fn described(name: &str, server: &str, project: &str) -> Params {
    let texts = [("name", name), ("nameNormalized", &normalized(name)), ("server", server), ("project", project)];
    texts.into_iter().map(|(key, text)| (key.to_owned(), text.into())).collect()
}

pub(super) fn params(generation: &Generation, generator: &ClusterGenerator) -> Result<Vec<Params>, Stop> {
    let (filler, selector) = (generation.filler, generator.selector());
    check_selector(selector).map_err(during("error getting cluster secrets: error converting label selector"))?;
    let secrets = registrations(&generation.cluster.store).filter(|secret| selector.selects(secret.labels()));
    let by_name: BTreeMap<_, _> = secrets.map(|secret| (entry(&secret, "name"), secret)).collect();
    let mut sets = Vec::new();
    for (name, secret) in &by_name {
        filler.allowance.spend_on(secret.json())?;
        let mut params = described(name, &entry(secret, "server"), &entry(secret, "project"));
        let map = |map: &StringMap| if map.is_empty() { Value::Null } else { map.json().clone() };
        let metadata = [("labels", map(secret.labels())), ("annotations", map(secret.metadata().annotations()))];
        params.insert("metadata".to_owned(), object(metadata));
        let mut params = if filler.is_go_template { params } else { flattened(&params) };
        add_values(filler, generator.values(), &mut params)
            .map_err(during("error appending templated values for cluster"))?;
        sets.push(params);
    }
    // Argo CD's own cluster has no Secret, and so no labels. Any selector leaves it out, even one of `NotIn`.
    let selects_all = selector.match_labels().is_empty() && is_empty(selector.match_expressions().json());
    if selects_all && by_name.values().all(|secret| entry(secret, "server") != IN_CLUSTER_SERVER) {
        let mut params = described(IN_CLUSTER, IN_CLUSTER_SERVER, "");
        add_values(filler, generator.values(), &mut params)
            .map_err(during("error appending templated values for local cluster"))?;
        sets.push(params);
    }
    Ok(if generator.flat_list() {
        vec![Params::from_iter([("clusters".to_owned(), Value::from_iter(sets))])]
    } else {
        sets
    })
}
