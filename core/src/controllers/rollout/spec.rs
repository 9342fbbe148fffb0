//! A Rollout's declaration, with the controller's defaults filled in.
//!
//! Upstream: `utils/defaults/defaults.go`.

use sai_kinds::{ObjectRef, owner_references};
use sai_lang::json::{Json, is_empty, object};
use sai_lang::time::{Time, parse_duration};
use serde_json::Value;

use super::maps::entries;

const DEFAULT_DELAY_SECONDS: i64 = 30;

/// `template` and `selector` are the workload's when the Rollout has a `workloadRef`.
#[derive(Clone, Copy)]
pub(super) struct Spec<'a> {
    pub object: &'a Value,
    pub template: &'a Value,
    pub selector: &'a Value,
}

/// Reads an `int32` field. The clamp keeps every later product inside 64 bits.
pub(super) fn number(value: &Value, path: &str) -> Option<i64> {
    value.int(path).map(|n| n.clamp(i32::MIN.into(), i32::MAX.into()))
}

/// A pause step's length in seconds; -1 when it cannot be read, as the controller reports it.
pub(super) fn pause_seconds(step: &Value) -> Option<i64> {
    match step.at("pause.duration") {
        Value::Null => None,
        Value::String(text) => {
            Some(text.parse::<i32>().ok().map(i64::from).or_else(|| parse_duration(text)).unwrap_or(-1))
        }
        _ => Some(number(step, "pause.duration").unwrap_or(-1)),
    }
}

/// The form that `status.selector` shows.
pub(super) fn selector_text(selector: &Value) -> String {
    let expression = |rule: &Value| {
        let key = rule.text("key");
        let values: Vec<&str> = rule.items("values").iter().filter_map(Value::as_str).collect();
        match rule.text("operator") {
            "Exists" => key.to_owned(),
            "DoesNotExist" => format!("!{key}"),
            operator => format!("{key} {} ({})", operator.to_ascii_lowercase(), values.join(",")),
        }
    };
    let labels = entries(selector, "matchLabels").map(|(key, value)| format!("{key}={value}"));
    labels.chain(selector.items("matchExpressions").iter().map(expression)).collect::<Vec<_>>().join(",")
}

impl<'a> Spec<'a> {
    pub fn namespace(self) -> &'a str {
        self.object.namespace()
    }

    /// An object in the Rollout's namespace.
    pub fn neighbour(self, kind: &str, name: &str) -> ObjectRef {
        ObjectRef::new(kind, self.namespace(), name)
    }

    /// The start of an object that the Rollout owns.
    pub fn child(self, api_version: &str, kind: &str, name: &str) -> Value {
        let owners = ("ownerReferences", owner_references(self.object));
        let metadata = object([("name", name.into()), ("namespace", self.namespace().into()), owners]);
        object([("apiVersion", api_version.into()), ("kind", kind.into()), ("metadata", metadata)])
    }

    pub fn restart_at(self) -> Option<Time> {
        self.object.time("spec.restartAt")
    }

    pub fn replicas(self) -> i64 {
        number(self.object, "spec.replicas").unwrap_or(1)
    }

    pub fn paused(self) -> bool {
        self.object.flag("spec.paused")
    }

    pub fn min_ready_seconds(self) -> i64 {
        number(self.object, "spec.minReadySeconds").unwrap_or(0)
    }

    pub fn progress_deadline_seconds(self) -> i64 {
        number(self.object, "spec.progressDeadlineSeconds").unwrap_or(600)
    }

    pub fn history_limit(self) -> i64 {
        number(self.object, "spec.revisionHistoryLimit").unwrap_or(10)
    }

    pub fn generation(self) -> String {
        self.object.int("metadata.generation").unwrap_or(0).to_string()
    }

    pub fn canary(self) -> &'a Value {
        self.object.at("spec.strategy.canary")
    }

    pub fn blue_green(self) -> &'a Value {
        self.object.at("spec.strategy.blueGreen")
    }

    pub fn is_blue_green(self) -> bool {
        !self.blue_green().is_null()
    }

    /// Whichever of the two strategies is declared, for the fields that they share.
    pub fn strategy(self) -> &'a Value {
        if self.is_blue_green() { self.blue_green() } else { self.canary() }
    }

    pub fn steps(self) -> &'a [Value] {
        self.canary().items("steps")
    }

    /// The index that means "every step is done"; none when there are no steps.
    pub fn last_index(self) -> Option<usize> {
        Some(self.steps().len()).filter(|count| *count > 0)
    }

    pub fn routing(self) -> &'a Value {
        self.canary().at("trafficRouting")
    }

    pub fn is_routed(self) -> bool {
        !self.routing().is_null()
    }

    /// An empty `trafficRouting` sizes pods as a router would, but sets no weight.
    pub fn has_router(self) -> bool {
        let is_setting = |key: &str| matches!(key, "managedRoutes" | "maxTrafficWeight");
        self.routing().entries("").any(|(key, router)| !is_setting(key) && (key != "plugins" || !is_empty(router)))
    }

    pub fn max_weight(self) -> i64 {
        number(self.routing(), "maxTrafficWeight").unwrap_or(100).max(1)
    }

    pub fn dynamic_stable(self) -> bool {
        self.canary().flag("dynamicStableScale")
    }

    pub fn max_surge(self) -> i64 {
        self.share_of_replicas("maxSurge", 99)
    }

    pub fn max_unavailable(self) -> i64 {
        let unavailable = self.share_of_replicas("maxUnavailable", 0);
        // With no room above and none below, an update could never move.
        let stuck = !self.is_blue_green() && unavailable == 0 && self.max_surge() == 0;
        if stuck { 1 } else { unavailable }.min(self.replicas())
    }

    /// A string is a percentage even without its sign. `rounding` is 99 to round up and 0 to round down.
    fn share_of_replicas(self, field: &str, rounding: i64) -> i64 {
        let percent = match self.strategy().at(field) {
            Value::Null => 25,
            Value::String(text) => text.trim_end_matches('%').parse::<i32>().map_or(0, i64::from),
            _ => return number(self.strategy(), field).unwrap_or(0),
        };
        (percent * self.replicas() + rounding).div_euclid(100)
    }

    pub fn scale_down_delay_seconds(self) -> i64 {
        number(self.strategy(), "scaleDownDelaySeconds").unwrap_or(DEFAULT_DELAY_SECONDS)
    }

    pub fn declared_abort_delay(self) -> Option<i64> {
        number(self.strategy(), "abortScaleDownDelaySeconds")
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

    /// Every Service that the strategy names, with the path of the field under the strategy.
    pub fn services(self) -> Vec<(&'static str, &'a str)> {
        let fields: &[&str] = if self.is_blue_green() {
            &["activeService", "previewService"]
        } else {
            &["stableService", "canaryService", "pingPong.pingService", "pingPong.pongService"]
        };
        fields.iter().map(|field| (*field, self.strategy().text(field))).filter(|(_, name)| !name.is_empty()).collect()
    }

    /// The Services behind the stable and the canary weight. Ping and pong swap these roles at each promotion.
    pub fn weighted_services(self) -> [&'a str; 2] {
        let named = ["stableService", "canaryService"].map(|field| self.canary().text(field));
        if named == ["", ""] { self.ping_pong_services() } else { named }
    }

    pub fn ping_pong_services(self) -> [&'a str; 2] {
        let [ping, pong] = ["pingPong.pingService", "pingPong.pongService"].map(|field| self.canary().text(field));
        if self.object.text("status.canary.stablePingPong") == "ping" { [ping, pong] } else { [pong, ping] }
    }

    /// The declaration as stored, for questions that do not concern the pod template.
    pub fn unresolved(object: &'a Value) -> Self {
        Spec { object, template: object.at("spec.template"), selector: object.at("spec.selector") }
    }
}
