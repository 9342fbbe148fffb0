//! `memoize`: a template that has succeeded under a key gives its outputs again, with no pod.
//!
//! Upstream: `executeTemplate` in `workflow/controller/operator.go`; `workflow/controller/cache/configmap_cache.go`.

use std::rc::Rc;

use sai_kinds::views::{ConfigMap, Outputs, Template};
use sai_kinds::workflow::{NodePhase, keys};
use sai_lang::json::object;
use sai_lang::time::{Time, parse_duration};
use serde_json::Value;

use super::OWN_NAMESPACE;
use super::operation::{Call, Operation, Stop};
use crate::reason::workflow::{StorageReason, WorkflowReason};

const CACHE: &str = "Cache";

fn is_key(key: &str) -> bool {
    !key.is_empty() && !key.starts_with('-') && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

impl Operation<'_, '_> {
    fn cache(&self, name: &str) -> Result<Option<Rc<ConfigMap>>, String> {
        let Some(cache) = self.ctx.get(&ConfigMap::address(OWN_NAMESPACE, name)).map(ConfigMap::shared) else {
            return Ok(None);
        };
        let label = keys::CONFIG_MAP_TYPE;
        match cache.metadata().labels().get(label) {
            Some(CACHE) => Ok(Some(cache)),
            Some(_) => Err(format!("memoization configmap doesn't have label {label} = {CACHE}, refusing to use it")),
            None => Err(format!("memoization configmap doesn't have {label} label, refusing to use it")),
        }
    }

    /// Looks a call up in its cache, adds its node, and says whether that has ended the node.
    pub fn recall(&mut self, call: &Call, template: &Template) -> Result<bool, Stop> {
        let rule = template.memoize();
        let (key, name) = (rule.key().to_owned(), rule.cache().config_map().name());
        if !is_key(&key) {
            return Err(format!("invalid cache key: {key}").into());
        }
        let cache = self.cache(name)?;
        let text = cache.as_ref().and_then(|cache| cache.data().get(&key)).filter(|text| !text.is_empty());
        let malformed = |error| format!("malformed cache entry: could not unmarshal JSON; unable to parse: {error}");
        let entry = text.map(serde_json::from_str::<Value>).transpose().map_err(malformed)?;
        let max_age = match rule.max_age() {
            "" => i64::MAX,
            text => parse_duration(text).ok_or_else(|| format!("invalid maxAge: time: invalid duration {text:?}"))?,
        };
        let entry = entry.filter(|entry| entry["nodeID"].as_str().is_some_and(|id| !id.is_empty()));
        let saved_at = |entry: &Value| entry["creationTimestamp"].as_str().and_then(Time::parse).unwrap_or_default();
        let age = entry.as_ref().map(|entry| self.now() - saved_at(entry));
        let hit = entry.filter(|_| age.is_some_and(|age| age < max_age));
        self.start_pending(call, template);
        self.nodes.edit(&call.id, |node| {
            node.memoization_status_mut().set_hit(hit.is_some()).set_key(&key).set_cache_name(name);
            hit.as_ref().map(|entry| _ = node.set_outputs(Outputs::of(&entry["outputs"])))
        });
        let node = self.nodes.label(&call.id);
        self.say(WorkflowReason::Storage(match age {
            Some(age) if hit.is_some() => StorageReason::CacheHit { node, key, age },
            Some(age) => StorageReason::CacheStale { node, key, age, max_age },
            None => StorageReason::CacheMiss { node, key },
        }));
        Ok(hit.is_some() && self.mark(&call.id, NodePhase::Succeeded))
    }

    /// Saves the outputs of a node that has succeeded, if it or the Retry node above it looked for them in vain.
    pub fn memorize(&mut self, id: &str) -> Result<(), Stop> {
        let node = self.nodes.get(id);
        let retry = node.name().rsplit_once('(').filter(|_| node.is_attempt()).map(|(name, _)| self.nodes.id(name));
        let Some(status) = self.nodes.get(retry.as_deref().unwrap_or(id)).memoization_status().present() else {
            return Ok(());
        };
        let (key, name, now) = (status.key().to_owned(), status.cache_name().to_owned(), Value::from(self.now()));
        let entry = object([
            ("nodeID", id.into()),
            ("outputs", node.outputs().into()),
            ("creationTimestamp", now.clone()),
            ("lastHitTimestamp", now),
        ]);
        let known = self.cache(&name)?;
        let mut cache = known.as_deref().cloned().unwrap_or_else(|| ConfigMap::named(OWN_NAMESPACE, &name));
        self.spend_on(cache.json())?;
        cache.metadata_mut().labels_mut().insert(keys::CONFIG_MAP_TYPE, CACHE);
        cache.data_mut().insert(&key, entry.to_string());
        if known.is_some() {
            self.ctx.replace(&ConfigMap::address(OWN_NAMESPACE, &name), cache.into_json());
        } else {
            self.ctx
                .create(cache.into_json())
                .map_err(|error| format!("could not save to config map cache: {error}"))?;
        }
        self.say(WorkflowReason::Storage(StorageReason::CacheSaved { node: self.nodes.label(id), key, cache: name }));
        Ok(())
    }
}
