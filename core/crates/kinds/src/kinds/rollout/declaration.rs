//! A Rollout's declaration, with the controller's defaults filled in.
//!
//! Upstream: `utils/defaults/defaults.go`; `resolveFenceposts` in `utils/replicaset/replicaset.go`.

use sai_lang::time::{Time, parse_duration_exactly};

use super::{Analysis, INSTANCE_LABEL, PingPong};
use crate::views::{
    BlueGreen, Canary, CanaryStep, EitherStrategy, IntOrString, Kind, LabelSelector, Object, PodTemplate, Rollout,
    RolloutAnalysis, RolloutSpec, RolloutSpecStrategy, TrafficRouting, View,
};
use crate::{ObjectRef, words};

const DEFAULT_DELAY_SECONDS: i64 = 30;
const DEFAULT_PERCENT: i64 = 25;

words! {
    /// When the Deployment of a `workloadRef` gives up its pods.
    pub enum ScaleDown { Never = "never", OnSuccess = "onsuccess", Progressively = "progressively" }
}

words! {
    /// The fields of a strategy that name a Service.
    pub enum ServiceField {
        Active = "activeService",
        Preview = "previewService",
        Stable = "stableService",
        Canary = "canaryService",
        Ping = "pingPong.pingService",
        Pong = "pingPong.pongService",
    }
}

/// `template` and `selector` are the workload's when the Rollout has a `workloadRef`.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub object: &'a Rollout,
    pub template: &'a PodTemplate,
    pub selector: &'a LabelSelector,
    /// Found once, since most questions begin here.
    strategy: &'a RolloutSpecStrategy,
}

impl Rollout {
    /// The declaration as stored, for questions that do not concern the pod template.
    pub fn declaration(&self) -> Declaration<'_> {
        let spec = self.spec();
        Declaration { object: self, template: spec.template(), selector: spec.selector(), strategy: spec.strategy() }
    }
}

/// The controller that an object is meant for, if that is not the one in this cluster.
pub fn other_instance(object: &Object) -> Option<&str> {
    object.label(INSTANCE_LABEL)
}

/// The form that `status.selector` shows.
pub fn selector_text(selector: &LabelSelector) -> String {
    let expressions = selector.match_expressions().iter().map(|rule| match rule.operator() {
        "Exists" => rule.key().to_owned(),
        "DoesNotExist" => format!("!{}", rule.key()),
        operator => format!("{} {} ({})", rule.key(), operator.to_ascii_lowercase(), rule.values().join(",")),
    });
    let labels = selector.match_labels().iter().map(|(key, value)| format!("{key}={value}"));
    labels.chain(expressions).collect::<Vec<_>>().join(",")
}

impl CanaryStep {
    /// A pause's length in whole seconds; -1 when it cannot be read, as the controller reports it.
    pub fn pause_seconds(&self) -> Option<i64> {
        let duration = self.pause().duration().present()?;
        let from_text = |text: &str| match text.parse::<i32>() {
            Ok(seconds) => Some(seconds.into()),
            Err(_) => parse_duration_exactly(text).map(|seconds| seconds as i64),
        };
        Some(duration.int().or_else(|| from_text(duration.text()?)).unwrap_or(-1))
    }

    /// A step plugin is not simulated, and so has no view.
    pub fn plugin_name(&self) -> Option<&str> {
        let plugin: &Self = self.view_at("plugin");
        plugin.present().map(|plugin| plugin.text_at("name"))
    }
}

impl<'a> Declaration<'a> {
    pub fn fields(self) -> &'a RolloutSpec {
        self.object.spec()
    }

    pub fn name(self) -> &'a str {
        self.object.name()
    }

    pub fn namespace(self) -> &'a str {
        self.object.namespace()
    }

    /// An object in the Rollout's namespace.
    pub fn neighbour(self, kind: &str, name: &str) -> ObjectRef {
        ObjectRef::new(kind, self.namespace(), name)
    }

    /// The start of an object that the Rollout owns.
    pub fn child<T: Kind>(self, name: &str) -> View<T> {
        let mut child = View::<T>::named(self.namespace(), name);
        Object::of_mut(child.json_mut()).set_controller(self.object);
        child
    }

    pub fn restart_at(self) -> Option<Time> {
        self.fields().restart_at()
    }

    pub fn replicas(self) -> i64 {
        self.fields().replicas().unwrap_or(1)
    }

    pub fn paused(self) -> bool {
        self.fields().paused()
    }

    pub fn min_ready_seconds(self) -> i64 {
        self.fields().min_ready_seconds().unwrap_or(0)
    }

    pub fn progress_deadline_seconds(self) -> i64 {
        self.fields().progress_deadline_seconds().unwrap_or(600)
    }

    pub fn history_limit(self) -> i64 {
        self.fields().revision_history_limit().unwrap_or(10)
    }

    pub fn generation(self) -> String {
        self.object.metadata().generation().unwrap_or(0).to_string()
    }

    pub fn canary(self) -> &'a Canary {
        self.strategy.canary()
    }

    pub fn blue_green(self) -> &'a BlueGreen {
        self.strategy.blue_green()
    }

    pub fn is_blue_green(self) -> bool {
        self.blue_green().exists()
    }

    /// Whichever of the two strategies is declared, for the fields that they share.
    pub fn strategy(self) -> &'a EitherStrategy {
        if self.is_blue_green() { self.blue_green() } else { self.canary() }
    }

    pub fn steps(self) -> &'a [CanaryStep] {
        self.canary().steps()
    }

    /// The index that means "every step is done"; none when there are no steps.
    pub fn last_index(self) -> Option<usize> {
        Some(self.steps().len()).filter(|count| *count > 0)
    }

    /// Every analysis that the strategy declares, a step's with the index of that step.
    pub fn analyses(self) -> impl Iterator<Item = (Analysis, usize, &'a RolloutAnalysis)> {
        let promotion = [
            (Analysis::PrePromotion, 0, self.blue_green().pre_promotion_analysis()),
            (Analysis::PostPromotion, 0, self.blue_green().post_promotion_analysis()),
        ];
        let steps = self.steps().iter().enumerate().map(|(index, step)| (Analysis::Step, index, step.analysis()));
        let background = (Analysis::Background, 0, &**self.canary().analysis());
        promotion.into_iter().chain(steps).chain([background]).filter(|(.., analysis)| analysis.exists())
    }

    pub fn routing(self) -> &'a TrafficRouting {
        self.canary().traffic_routing()
    }

    pub fn is_routed(self) -> bool {
        self.routing().exists()
    }

    pub fn max_weight(self) -> i64 {
        self.routing().max_traffic_weight().unwrap_or(100).max(1)
    }

    pub fn dynamic_stable(self) -> bool {
        self.canary().dynamic_stable_scale()
    }

    pub fn max_surge(self) -> i64 {
        self.canary_room().map_or(0, |(surge, _)| surge)
    }

    pub fn max_unavailable(self) -> i64 {
        let unavailable = match self.is_blue_green() {
            true => self.share_of_replicas(self.strategy().max_unavailable(), 0),
            false => self.canary_room().map(|(_, unavailable)| unavailable),
        };
        unavailable.unwrap_or(0).min(self.replicas())
    }

    /// The pods allowed above and below `replicas`. None if either field cannot be read, which leaves no room at all.
    pub fn canary_room(self) -> Option<(i64, i64)> {
        let surge = self.share_of_replicas(self.canary().max_surge(), 99)?;
        let unavailable = self.share_of_replicas(self.canary().max_unavailable(), 0)?;
        // With no room above and none below, an update could never move.
        Some((surge, if (surge, unavailable) == (0, 0) { 1 } else { unavailable }))
    }

    /// A string is a percentage even without its sign. `rounding` is 99 to round up and 0 to round down.
    fn share_of_replicas(self, share: &IntOrString, rounding: i64) -> Option<i64> {
        let percent = match share.text() {
            Some(text) => text.replace('%', "").parse::<i32>().ok()?.into(),
            None if share.exists() => return i32::try_from(share.int()?).ok().map(i64::from),
            None => DEFAULT_PERCENT,
        };
        Some((percent * self.replicas() + rounding).div_euclid(100))
    }

    pub fn scale_down_delay_seconds(self) -> i64 {
        self.strategy().scale_down_delay_seconds().unwrap_or(DEFAULT_DELAY_SECONDS)
    }

    pub fn declared_abort_delay(self) -> Option<i64> {
        self.strategy().abort_scale_down_delay_seconds()
    }

    /// How long the new pods outlive an abort; none when no timer applies.
    pub fn abort_delay_seconds(self) -> Option<i64> {
        match self.declared_abort_delay() {
            _ if !self.is_blue_green() && !self.is_routed() => None,
            Some(0) => None,
            None if self.dynamic_stable() => None,
            declared => declared.or(Some(DEFAULT_DELAY_SECONDS)),
        }
    }

    /// Empty where the field is not set.
    pub fn service(self, field: ServiceField) -> &'a str {
        match field {
            ServiceField::Active => self.blue_green().active_service(),
            ServiceField::Preview => self.blue_green().preview_service(),
            ServiceField::Stable => self.canary().stable_service(),
            ServiceField::Canary => self.canary().canary_service(),
            ServiceField::Ping => self.canary().ping_pong().ping_service(),
            ServiceField::Pong => self.canary().ping_pong().pong_service(),
        }
    }

    /// Every Service that the strategy names.
    pub fn services(self) -> impl Iterator<Item = (ServiceField, &'a str)> {
        ServiceField::ALL.iter().map(move |field| (*field, self.service(*field))).filter(|(_, name)| !name.is_empty())
    }

    /// The Services behind the stable and the canary weight. Ping and pong stand in where those are not named.
    pub fn weighted_services(self) -> [&'a str; 2] {
        let named = [self.canary().stable_service(), self.canary().canary_service()];
        if named == ["", ""] { self.ping_pong_services() } else { named }
    }

    /// The stable one first. They swap at each promotion.
    pub fn ping_pong_services(self) -> [&'a str; 2] {
        let [ping, pong] = [ServiceField::Ping, ServiceField::Pong].map(|field| self.service(field));
        let stable = self.object.status().canary().stable_ping_pong();
        if stable == Some(PingPong::Ping) { [ping, pong] } else { [pong, ping] }
    }
}
