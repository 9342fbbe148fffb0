//! What the new version is like in each trial.

use serde_json::{Value, json};

use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Flawless,
    Quiet,
    Outage,
    Cold,
    /// In percent.
    Errors(u8),
    Slow,
    Late,
    Crash,
    Unpullable,
    /// The new version is flawless and the old one fails. A gate that minds is measuring the old one too.
    StableFails,
}

const SLOWDOWN: f64 = 10.0;
const COLD_SECONDS: i64 = 60;
const LATE_SECONDS: i64 = 600;
pub(super) const QUIET_REQUESTS_PER_SECOND: f64 = 1.0 / 60.0;

impl Case {
    pub const ERRORS: Case = Case::Errors(50);
    pub const REPORTED: [Case; 9] = [
        Case::Flawless,
        Case::Quiet,
        Case::Outage,
        Case::Cold,
        Case::ERRORS,
        Case::Slow,
        Case::Late,
        Case::Crash,
        Case::Unpullable,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Case::Flawless => "flawless",
            Case::Quiet => "quiet",
            Case::Outage => "outage",
            Case::Cold => "cold",
            Case::Errors(_) => "errors",
            Case::Slow => "slow",
            Case::Late => "late",
            Case::Crash => "crash",
            Case::Unpullable => "unpullable",
            Case::StableFails => "stable-fails",
        }
    }

    /// Whether the new version ought to get through.
    pub fn is_sound(self) -> bool {
        matches!(self, Case::Flawless | Case::Quiet | Case::Outage | Case::Cold | Case::StableFails)
    }

    pub(super) fn error_percent(self) -> Option<u8> {
        match self {
            Case::Flawless => Some(0),
            Case::Errors(percent) => Some(percent),
            _ => None,
        }
    }

    /// The change of the world that comes with the release. Apart from its trouble, the new image is like the old.
    pub(super) fn patch(self, world: &World, [old, new]: &[String; 2]) -> Value {
        let before = world.image(old);
        let slow = SLOWDOWN * before.latency_ms;
        let mut patch = json!({"images": {new: {"latencyMs": before.latency_ms}}});
        let image = &mut patch["images"][new];
        match self {
            Case::Flawless | Case::Quiet => {}
            Case::Errors(percent) => image["errorRate"] = (f64::from(percent) / 100.0).into(),
            Case::Slow => image["latencyMs"] = slow.into(),
            Case::Crash => image["fault"] = "CrashLoopBackOff".into(),
            Case::Unpullable => image["fault"] = "ImagePullBackOff".into(),
            Case::Outage => patch["metricsOutage"] = true.into(),
            Case::Cold => {
                patch["faults"]["cold"] = json!({"image": new, "untilAgeSeconds": COLD_SECONDS, "latencyMs": slow})
            }
            Case::Late => {
                patch["faults"]["late"] = json!({"image": new, "fromAgeSeconds": LATE_SECONDS, "errorRate": 0.5})
            }
            Case::StableFails => patch["images"][old] = json!({"errorRate": 0.9, "latencyMs": slow}),
        }
        patch
    }
}
