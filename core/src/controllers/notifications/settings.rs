//! The triggers, templates and services of a notifications ConfigMap, and who subscribes to them.
//!
//! Upstream: `ParseConfig` in notifications-engine's `pkg/api/config.go`; `GetDestinations` in `pkg/subscriptions/annotations.go`.

use std::collections::BTreeSet;
use std::rc::Rc;

use sai_kinds::views::{AppProject, Application, ConfigMap, Object};
use sai_kinds::{ObjectRef, application, selector};
use sai_lang::json::Json;
use sai_lang::yaml;
use serde_json::Value;

use super::Silence;
use crate::store::Store;

const SUBSCRIBE: &str = "notifications.argoproj.io/subscribe.";
const SUBSCRIPTIONS: &str = "notifications.argoproj.io/subscriptions";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Subscription {
    pub trigger: String,
    pub service: String,
    pub recipient: String,
}

pub(super) struct Settings {
    address: ObjectRef,
    map: Option<Rc<ConfigMap>>,
}

pub(super) fn address(kind: &str) -> ObjectRef {
    match kind {
        Application::KIND => ConfigMap::address(application::NAMESPACE, "argocd-notifications-cm"),
        _ => ConfigMap::address("argo-rollouts", "argo-rollouts-notification-configmap"),
    }
}

fn parsed(text: &str) -> Value {
    yaml::parse(text)
        .ok()
        .and_then(|documents| documents.into_iter().next())
        .map(|document| document.value)
        .unwrap_or_default()
}

/// Those on the object, and on an Application's project.
fn annotations<'a>(store: &'a Store, object: &'a Object) -> impl Iterator<Item = (&'a str, &'a str)> {
    let app = Application::cast(object.json());
    let project =
        app.and_then(|app| store.get(&AppProject::address(application::NAMESPACE, app.spec().project_name())));
    let holders = [object].into_iter().chain(project.map(|project| Object::of(project)));
    holders
        .flat_map(|holder| holder.metadata().annotations().iter())
        .filter(|(key, _)| key.starts_with(SUBSCRIBE) || *key == SUBSCRIPTIONS)
}

pub(super) fn may_have_subscribers(store: &Store, object: &Object) -> bool {
    let has_defaults = || {
        store.get(&address(object.kind())).is_some_and(|map| ConfigMap::of(map).data().contains_key("subscriptions"))
    };
    annotations(store, object).next().is_some() || has_defaults()
}

fn texts(list: &Value) -> Vec<String> {
    list.items("").iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

impl Settings {
    pub fn read(store: &Store, kind: &str) -> Settings {
        let address = address(kind);
        Settings { map: store.get(&address).cloned().map(ConfigMap::shared), address }
    }

    /// Null if there is none.
    pub fn entry(&self, key: &str) -> Value {
        self.map.as_ref().and_then(|map| map.data().get(key)).map(parsed).unwrap_or_default()
    }

    pub fn subscriptions(&self, store: &Store, object: &Object) -> BTreeSet<Subscription> {
        let mut all = BTreeSet::new();
        let mut add = |triggers: Vec<String>, service: &str, recipient: &str| {
            let defaults = || {
                Some(self.entry(&format!("defaultTriggers.{service}")))
                    .filter(Value::is_array)
                    .unwrap_or(self.entry("defaultTriggers"))
            };
            let triggers = if triggers.is_empty() { texts(&defaults()) } else { triggers };
            let (service, recipient) = (service.to_owned(), recipient.trim().to_owned());
            all.extend(triggers.into_iter().map(|trigger| Subscription {
                trigger,
                service: service.clone(),
                recipient: recipient.clone(),
            }));
        };
        for (key, value) in annotations(store, object) {
            let Some(named) = key.strip_prefix(SUBSCRIBE) else {
                for listed in parsed(value).items("") {
                    for destination in listed["destinations"].items("") {
                        let service = destination["service"].text("");
                        texts(&destination["recipients"])
                            .iter()
                            .for_each(|to| add(texts(&listed["trigger"]), service, to));
                    }
                }
                continue;
            };
            let (triggers, service) = named
                .split_once('.')
                .map_or((Vec::new(), named), |(trigger, service)| (vec![trigger.to_owned()], service));
            let recipients = value.split(';').filter(|recipient| value.is_empty() || !recipient.trim().is_empty());
            recipients.for_each(|recipient| add(triggers.clone(), service, recipient));
        }
        for listed in self.entry("subscriptions").items("") {
            if selector::parse(listed["selector"].text(""))
                .is_none_or(|wanted| selector::selects(&wanted, object.labels().json()))
            {
                for recipient in texts(&listed["recipients"]) {
                    let (service, recipient) = recipient.split_once(':').unwrap_or((&recipient, ""));
                    add(texts(&listed["triggers"]), service, recipient);
                }
            }
        }
        all
    }

    /// Those of the subscription's trigger, unless it can never be served.
    pub fn conditions(&self, subscription: &Subscription) -> Result<Vec<Value>, Silence> {
        let map = self.map.as_ref().ok_or_else(|| Silence::NoSettings { config_map: self.address.clone() })?;
        let named = |section: &'static str| map.data().keys().filter_map(move |key| key.strip_prefix(section));
        let Value::Array(conditions) = self.entry(&format!("trigger.{}", subscription.trigger)) else {
            return Err(Silence::NoTrigger {
                name: subscription.trigger.clone(),
                known: named("trigger.").map(str::to_owned).collect(),
            });
        };
        if !named("service.").any(|name| name.rsplit('.').next() == Some(&subscription.service)) {
            return Err(Silence::NoService { name: subscription.service.clone() });
        }
        let mut templates = conditions.iter().flat_map(|condition| texts(&condition["send"]));
        match templates.find(|name| !named("template.").any(|known| known == name)) {
            Some(name) => Err(Silence::NoTemplate { name }),
            None => Ok(conditions),
        }
    }
}
