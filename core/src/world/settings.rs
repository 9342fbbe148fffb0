//! What the simulator cannot learn from YAML: a scenario's `world`.

use std::rc::Rc;

use sai_lang::json::{Json, child_path, merge_patch, object};
use serde_json::Value;

use crate::limits;
use crate::world::korean;
use crate::world::metrics::{Counts, Meaning};

pub(super) const DEFAULT_LATENCY_MS: f64 = 50.0;

/// Checked settings. Cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World(Rc<Value>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    ImagePullBackOff,
    CrashLoopBackOff,
}

impl Fault {
    pub const ALL: [Fault; 2] = [Fault::ImagePullBackOff, Fault::CrashLoopBackOff];

    /// Its name in the world and in a container's status.
    pub fn reason(self) -> &'static str {
        match self {
            Fault::ImagePullBackOff => "ImagePullBackOff",
            Fault::CrashLoopBackOff => "CrashLoopBackOff",
        }
    }

    fn of(value: &Value) -> Option<Fault> {
        Fault::ALL.into_iter().find(|fault| value == fault.reason())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Image {
    pub fault: Option<Fault>,
    /// The share of its requests that get a 500.
    pub error_rate: f64,
    pub latency_ms: f64,
}

/// A program that the containers' shell does not have.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub seconds: Option<i64>,
    /// One for each attempt. The last repeats.
    pub exit_codes: Vec<i64>,
    pub output: Option<String>,
}

impl World {
    /// Checks settings. The error is in Korean.
    pub fn new(settings: &Value) -> Result<World, String> {
        World::default().patched(settings)
    }

    /// The world after a JSON merge patch.
    pub fn patched(&self, patch: &Value) -> Result<World, String> {
        self.patched_saying(patch, korean::wrong_value)
    }

    /// Like [`Self::patched`], for a value typed into a form, whose key the learner has never seen.
    pub fn patched_by_form(&self, patch: &Value) -> Result<World, String> {
        self.patched_saying(patch, |_, wanted, found| korean::wrong_input(wanted, found))
    }

    fn patched_saying(&self, patch: &Value, complaint: Complaint) -> Result<World, String> {
        if patch.is_null() {
            return Ok(self.clone());
        }
        let mut settings = Value::clone(&self.0);
        merge_patch(&mut settings, patch);
        check(&settings, &WORLD, "world", complaint)?;
        settings["faults"].entries("").try_for_each(|(name, fault)| check_fault(name, fault))?;
        Ok(World(Rc::new(settings)))
    }

    /// The settings as a scenario writes them.
    pub fn settings(&self) -> &Value {
        &self.0
    }

    pub fn pod_start_seconds(&self) -> i64 {
        self.0.int("podStartSeconds").unwrap_or(2)
    }

    pub fn pod_stop_seconds(&self) -> i64 {
        self.0.int("podStopSeconds").unwrap_or(1)
    }

    pub fn requests_per_second(&self) -> f64 {
        self.0["requestsPerSecond"].as_f64().unwrap_or(0.0)
    }

    /// In thousandths of a core. Without it no CPU use is reported.
    pub fn cpu_millis_per_request(&self) -> Option<f64> {
        self.0["cpuMillisPerRequest"].as_f64()
    }

    /// The CPU that each of a workload's running pods uses, as the metrics API rounds it.
    pub fn cpu_millis_per_pod(&self, running: usize) -> Option<i64> {
        let load = self.cpu_millis_per_request()? * self.requests_per_second();
        // The margin keeps a rounding error from adding a thousandth.
        Some((load / running.max(1) as f64 - 1e-6).ceil() as i64)
    }

    /// Whether what pods and commands need, and the cluster lacks, is taken to be there.
    pub fn assumes_missing(&self) -> bool {
        self.0.flag("assumeMissing")
    }

    /// A world that is empty but for [`Self::assumes_missing`].
    pub fn lenient() -> World {
        World(Rc::new(object([("assumeMissing", true.into())])))
    }

    /// Whether the traffic is written at all, be it as 0.
    pub(crate) fn states_traffic(&self) -> bool {
        self.0.has("requestsPerSecond")
    }

    pub fn image(&self, name: &str) -> Image {
        let image = &self.0["images"][name];
        Image {
            fault: Fault::of(&image["fault"]),
            error_rate: image["errorRate"].as_f64().unwrap_or(0.0),
            latency_ms: image["latencyMs"].as_f64().unwrap_or(DEFAULT_LATENCY_MS),
        }
    }

    pub(super) fn described_images(&self) -> impl Iterator<Item = &str> {
        self.0.entries("images").map(|(image, _)| image.as_str())
    }

    /// The scripted replies to a query or URL, in order. Empty when there is no script.
    pub fn answers(&self, request: &str) -> &[Value] {
        self.0["answers"][request].items("")
    }

    /// Whether Prometheus answers every query with HTTP 503.
    pub fn metrics_outage(&self) -> bool {
        self.0.flag("metricsOutage")
    }

    /// Whether Argo Workflows is given a default place for artifacts.
    pub fn has_artifact_repository(&self) -> bool {
        self.0["artifactRepository"] != false
    }

    pub fn program(&self, name: &str) -> Option<Program> {
        let program = self.0["programs"].get(name)?;
        Some(Program {
            seconds: program.int("seconds"),
            exit_codes: program.items("exitCodes").iter().filter_map(Value::as_i64).collect(),
            output: program["output"].as_str().map(str::to_owned),
        })
    }

    /// The answer to a question that is about neither a request nor a program.
    pub fn outcome(&self, subject: &str) -> Option<&str> {
        self.0["outcomes"][subject].as_str()
    }

    /// Whether a script runs `undo` on every Rollout that becomes Degraded.
    pub fn on_call(&self) -> bool {
        self.0.flag("onCall")
    }
}

enum Shape {
    Fields(&'static [(&'static str, Shape)]),
    /// A map with keys of the author's choosing.
    Each(&'static Shape),
    Leaf(fn(&Value) -> bool, &'static str),
}

fn is_within(value: &Value, most: f64) -> bool {
    value.as_f64().is_some_and(|number| (0.0..=most).contains(&number))
}

const SECONDS: Shape = Shape::Leaf(|value| value.is_i64() && is_within(value, 86_400.0), korean::SECONDS);
const AMOUNT: Shape = Shape::Leaf(|value| is_within(value, 1e6), korean::AN_AMOUNT);
const SHARE: Shape = Shape::Leaf(|value| is_within(value, 1.0), korean::A_SHARE);
const FLAG: Shape = Shape::Leaf(Value::is_boolean, korean::A_FLAG);
const IMAGE: Shape = Shape::Fields(&[
    ("fault", Shape::Leaf(|value| Fault::of(value).is_some(), korean::A_FAULT)),
    ("errorRate", SHARE),
    ("latencyMs", AMOUNT),
]);
const EXIT_CODES: Shape = Shape::Leaf(
    |codes| codes.is_array() && codes.items("").iter().all(|code| code.is_i64() && is_within(code, 255.0)),
    korean::EXIT_CODES,
);
const PROGRAM: Shape = Shape::Fields(&[("seconds", SECONDS), ("exitCodes", EXIT_CODES), ("output", TEXT)]);
const TEXT: Shape = Shape::Leaf(Value::is_string, korean::A_TEXT);
const VALUES: Shape = Shape::Each(&Shape::Leaf(|value| !value.is_object() && !value.is_array(), korean::A_TEXT));
const FAULT: Shape = Shape::Fields(&[
    ("image", TEXT),
    ("env", VALUES),
    ("configMap", VALUES),
    ("fromAgeSeconds", SECONDS),
    ("untilAgeSeconds", SECONDS),
    ("fault", Shape::Leaf(|value| Fault::of(value) == Some(Fault::CrashLoopBackOff), "CrashLoopBackOff")),
    ("errorRate", SHARE),
    ("latencyMs", AMOUNT),
]);
const METRIC: Shape = Shape::Fields(&[
    ("counts", Shape::Leaf(|value| Counts::parse(value.text("")).is_some(), korean::COUNTS)),
    ("buckets", Shape::Leaf(are_buckets, korean::BUCKETS)),
    ("fromZero", FLAG),
    ("labels", Shape::Each(&Shape::Leaf(|value| Meaning::parse(value).is_some(), korean::A_MEANING))),
]);
const WORLD: Shape = Shape::Fields(&[
    ("podStartSeconds", SECONDS),
    ("podStopSeconds", SECONDS),
    ("requestsPerSecond", AMOUNT),
    ("cpuMillisPerRequest", AMOUNT),
    ("images", Shape::Each(&IMAGE)),
    ("faults", Shape::Each(&FAULT)),
    ("metrics", Shape::Each(&METRIC)),
    ("answers", Shape::Each(&Shape::Leaf(|replies| !replies.items("").is_empty(), korean::REPLIES))),
    ("metricsOutage", FLAG),
    ("programs", Shape::Each(&PROGRAM)),
    ("outcomes", Shape::Each(&Shape::Leaf(Value::is_string, korean::A_WORD))),
    ("onCall", FLAG),
    ("events", Shape::Each(&Shape::Fields(&[("afterSeconds", SECONDS), ("say", TEXT), ("run", TEXT)]))),
    ("artifactRepository", FLAG),
    ("assumeMissing", FLAG),
]);

fn are_buckets(bounds: &Value) -> bool {
    let bounds = bounds.items("");
    (1..=limits::HISTOGRAM_BUCKETS).contains(&bounds.len())
        && bounds.iter().all(Value::is_number)
        && bounds.is_sorted_by(|lower, higher| lower.as_f64() < higher.as_f64())
}

fn check_fault(name: &str, fault: &Value) -> Result<(), String> {
    match ["fromAgeSeconds", "untilAgeSeconds"].map(|key| fault.int(key)) {
        [Some(from), Some(until)] if from >= until => Err(korean::no_age_between(name)),
        [Some(_), _] | [_, Some(_)] if fault.has("fault") => Err(korean::crash_with_age(name)),
        _ => Ok(()),
    }
}

/// Words for a wrong value, from its path, what is wanted there, and the value.
type Complaint = fn(&str, &str, &str) -> String;

fn check(value: &Value, shape: &Shape, path: &str, complaint: Complaint) -> Result<(), String> {
    let wrong = |wanted| Err(complaint(path, wanted, &value.to_string()));
    match shape {
        Shape::Leaf(fits, _) if fits(value) => Ok(()),
        Shape::Leaf(_, wanted) => wrong(wanted),
        _ if !value.is_object() => wrong(korean::A_MAP),
        Shape::Each(inner) => {
            value.entries("").try_for_each(|(key, item)| check(item, inner, &child_path(path, key), complaint))
        }
        Shape::Fields(fields) => value.entries("").try_for_each(|(key, item)| {
            let unknown = || korean::unknown_key(path, key, &fields.iter().map(|field| field.0).collect::<Vec<_>>());
            let (_, inner) = fields.iter().find(|field| field.0 == key).ok_or_else(unknown)?;
            check(item, inner, &child_path(path, key), complaint)
        }),
    }
}
