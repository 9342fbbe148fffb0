//! The values that a container is configured with. It reads its ConfigMaps and Secrets when it starts, so an edit
//! reaches only the containers that start after it.

use std::collections::BTreeMap;
use std::rc::Rc;

use sai_kinds::views::{ConfigMap, Container, ObjectSource, Pod, Secret};
use sai_lang::json::Json;
use serde_json::Value;

use crate::store::Store;

type Sources = Rc<[Rc<Value>]>;

/// What each container found when it last started, by its pod's uid and its own name. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Configs(Rc<BTreeMap<String, BTreeMap<String, Sources>>>);

impl Configs {
    pub(crate) fn note_start(&mut self, store: &Store, pod: &Pod, container: &Container) {
        if references(pod, container).next().is_some() {
            let containers = Rc::make_mut(&mut self.0).entry(pod.uid().to_owned()).or_default();
            containers.insert(container.name().to_owned(), read(store, pod, container));
        }
    }

    pub(crate) fn forget(&mut self, uid: &str) {
        if self.0.contains_key(uid) {
            Rc::make_mut(&mut self.0).remove(uid);
        }
    }

    /// A container that has not started here would find what there is now.
    pub(super) fn of<'a>(&self, store: &Store, pod: &Pod, container: &'a Container) -> Config<'a> {
        let found = self.0.get(pod.uid()).and_then(|containers| containers.get(container.name()));
        Config { container, sources: found.cloned().unwrap_or_else(|| read(store, pod, container)) }
    }
}

/// The kinds and names of what a container takes its environment from, and of the ConfigMaps that it mounts.
fn references<'a>(pod: &'a Pod, container: &'a Container) -> impl Iterator<Item = (&'static str, &'a str)> {
    let wholes = container.env_from().iter().map(|source| (source.config_map_ref(), source.secret_ref()));
    let keys =
        container.env().iter().map(|it| (it.value_from().config_map_key_ref(), it.value_from().secret_key_ref()));
    let in_env =
        wholes.chain(keys).flat_map(|(map, secret)| [(ConfigMap::KIND, map.name()), (Secret::KIND, secret.name())]);
    let mounts = container.volume_mounts();
    let volumes = pod.spec().volumes().iter().filter(move |volume| mounts.iter().any(|it| it.name() == volume.name()));
    let mounted = volumes.flat_map(|volume| {
        volume.projected().sources().iter().map(|source| source.config_map()).chain([volume.config_map()])
    });
    in_env.chain(mounted.map(|map| (ConfigMap::KIND, map.name()))).filter(|(_, name)| !name.is_empty())
}

fn read(store: &Store, pod: &Pod, container: &Container) -> Sources {
    references(pod, container).filter_map(|(kind, name)| store.find(kind, pod.namespace(), name).cloned()).collect()
}

/// One container's configuration.
pub(super) struct Config<'a> {
    container: &'a Container,
    sources: Sources,
}

impl Config<'_> {
    /// The last definition wins, and `env` comes after `envFrom`.
    pub fn variable(&self, name: &str) -> Option<String> {
        let mut own = self.container.env().iter().rev().filter(|variable| variable.name() == name);
        let defined = own.find_map(|variable| {
            let (map, secret) = (variable.value_from().config_map_key_ref(), variable.value_from().secret_key_ref());
            if variable.has_value_from() {
                self.entry(map, secret, if map.exists() { map.key() } else { secret.key() })
            } else {
                Some(variable.value().unwrap_or_default().to_owned())
            }
        });
        defined.or_else(|| {
            self.container.env_from().iter().rev().find_map(|source| {
                self.entry(source.config_map_ref(), source.secret_ref(), name.strip_prefix(source.prefix())?)
            })
        })
    }

    fn entry(&self, map: &ObjectSource, secret: &ObjectSource, key: &str) -> Option<String> {
        let find = |kind: &str, name: &str| self.sources.iter().find(|it| it.kind() == kind && it.name() == name);
        match find(ConfigMap::KIND, map.name()) {
            Some(map) => ConfigMap::of(map).data().get(key).map(str::to_owned),
            None => Secret::of(find(Secret::KIND, secret.name())?).text(key),
        }
    }

    /// What its ConfigMaps hold under a key.
    pub fn mapped(&self, key: &str) -> impl Iterator<Item = &str> {
        self.sources.iter().filter_map(move |source| ConfigMap::cast(source)?.data().get(key))
    }
}
