//! The world's `faults`: what goes wrong with a pod because of its configuration or its age.

use sai_kinds::pod;
use sai_kinds::views::{Container, Pod};
use sai_lang::json::{Json, plain};
use sai_lang::time::Time;
use serde_json::Value;

use super::World;
use super::config::Configs;
use super::version::Answering;
use crate::store::Store;

/// All that decides how a pod behaves at one instant.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub store: &'a Store,
    pub world: &'a World,
    pub configs: &'a Configs,
    pub now: Time,
}

/// One entry of `faults`.
#[derive(Clone, Copy)]
struct Rule<'a> {
    name: &'a str,
    settings: &'a Value,
}

impl Rule<'_> {
    /// The ages at which it begins and ends.
    fn ages(self) -> [Option<i64>; 2] {
        ["fromAgeSeconds", "untilAgeSeconds"].map(|key| self.settings[key].as_i64())
    }

    fn holds_at(self, age: i64) -> bool {
        let [from, until] = self.ages();
        from.is_none_or(|from| from <= age) && until.is_none_or(|until| age < until)
    }

    fn crashes(self) -> bool {
        self.settings["fault"].is_string()
    }

    fn concerns(self, scene: Scene, pod: &Pod, container: &Container) -> bool {
        if self.settings["image"].as_str().is_some_and(|image| image != container.image()) {
            return false;
        }
        let config = scene.configs.of(scene.store, pod, container);
        // A key often holds a whole file, of which one line matters.
        let has = |text: &str, wanted: &str| text.trim() == wanted || text.lines().any(|line| line.trim() == wanted);
        let is_set = |(name, wanted): (&String, &Value)| config.variable(name) == Some(plain(wanted));
        let is_mapped =
            |(key, wanted): (&String, &Value)| config.mapped(key).any(|text| has(text, plain(wanted).trim()));
        self.settings["env"].entries("").all(is_set) && self.settings["configMap"].entries("").all(is_mapped)
    }
}

impl World {
    fn rules(&self) -> impl Iterator<Item = Rule<'_>> {
        self.settings()["faults"].entries("").map(|(name, settings)| Rule { name, settings })
    }

    pub(crate) fn has_faults(&self) -> bool {
        self.rules().next().is_some()
    }

    /// The greatest age at which a pod can come to answer differently.
    pub(crate) fn last_turning_age(&self) -> i64 {
        self.rules().flat_map(Rule::ages).flatten().max().unwrap_or(0)
    }
}

impl<'a> Scene<'a> {
    fn rules_for(self, pod: &Pod) -> impl Iterator<Item = Rule<'a>> {
        let containers = pod::lasting_containers(pod.spec());
        self.world.rules().filter(move |rule| containers.clone().any(|container| rule.concerns(self, pod, container)))
    }

    /// A pod's age counts from when it became ready, since that is when its work begins.
    fn born(self, pod: &Pod) -> Time {
        pod::ready_since(pod.json()).unwrap_or(self.now)
    }

    /// The names of the faults that concern one of a pod's containers, at any age.
    pub(crate) fn faults_of(self, pod: &Pod) -> Vec<String> {
        let containers = || pod.spec().containers().iter().chain(pod.spec().init_containers());
        let rules = self.world.rules().filter(|rule| containers().any(|container| rule.concerns(self, pod, container)));
        rules.map(|rule| rule.name.to_owned()).collect()
    }

    /// The name of a fault that ends this container as soon as it starts.
    pub(crate) fn crashing(self, pod: &Pod, container: &Container) -> Option<&'a str> {
        self.world.rules().find(|rule| rule.crashes() && rule.concerns(self, pod, container)).map(|rule| rule.name)
    }

    /// A request fails if any container or any fault fails it, and takes as long as the slowest of them says.
    pub fn answering(self, pod: &Pod) -> Answering {
        let settings = self.world.settings();
        let images = pod::lasting_containers(pod.spec()).map(|container| &settings["images"][container.image()]);
        let rules = self.rules_for(pod).filter(|rule| rule.holds_at(self.now - self.born(pod)));
        Answering::of(images.chain(rules.map(|rule| rule.settings)))
    }

    /// When its age next changes how it answers.
    pub(super) fn next_turn(self, pod: &Pod) -> Option<Time> {
        let times = self.rules_for(pod).flat_map(Rule::ages).flatten().map(|age| self.born(pod) + age);
        times.filter(|time| *time > self.now).min()
    }
}
