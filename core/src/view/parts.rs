//! Small things that every picture is made of.

use sai_lang::json::Json;
use serde_json::Value;

use crate::world::workload::Workload;

/// How a state should strike the eye. Each tone has a mark of its own, so colour is never the only sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Busy,
    Wait,
    Bad,
    Quiet,
}

impl Tone {
    pub(super) fn of_phase(phase: &str) -> Self {
        match phase {
            "Healthy" | "Successful" | "Succeeded" | "Synced" => Self::Good,
            "Progressing" | "Running" | "Pending" => Self::Busy,
            "Paused" | "Suspended" | "Inconclusive" | "OutOfSync" | "Missing" => Self::Wait,
            "Degraded" | "Failed" | "Error" => Self::Bad,
            _ => Self::Quiet,
        }
    }

    pub fn mark(self) -> &'static str {
        match self {
            Self::Good => "✓",
            Self::Busy => "▸",
            Self::Wait => "!",
            Self::Bad => "✕",
            Self::Quiet => "–",
        }
    }
}

/// A phase as the cluster spells it, or a short sentence, with its tone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub tone: Tone,
    pub text: String,
}

impl Status {
    pub(super) fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { tone, text: text.into() }
    }

    /// Adds a sentence. Good news gives way to it, and bad news sets the tone.
    pub(super) fn followed_by(self, remark: &Status) -> Self {
        match self.tone {
            Tone::Good => remark.clone(),
            tone => Self::new(if remark.tone == Tone::Bad { Tone::Bad } else { tone }, self.text + " " + &remark.text),
        }
    }

    pub(super) fn of_workload(workload: Workload) -> Self {
        Self::of_phase(workload.phase().map_or("", |phase| phase.as_str()))
    }

    pub(super) fn of_phase(phase: &str) -> Self {
        Self::new(Tone::of_phase(phase), if phase.is_empty() { "status 없음" } else { phase })
    }
}

/// A button, and the real command that it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub label: &'static str,
    pub command: String,
}

impl Offer {
    /// `verb NAME`, with `-n` for an object outside the current namespace, if it makes sense now.
    pub(super) fn on(object: &Value, label: &'static str, verb: &str, makes_sense: bool) -> Option<Self> {
        let command = match object.namespace() {
            "" | "default" => format!("{verb} {}", object.name()),
            namespace => format!("{verb} {} -n {namespace}", object.name()),
        };
        makes_sense.then_some(Self { label, command })
    }
}

/// The first items of a list, and how many more there are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing<T> {
    pub shown: Vec<T>,
    pub omitted: usize,
}

impl<T> Listing<T> {
    /// Draws only the items that are shown.
    pub(super) fn of<S>(sources: Vec<S>, most: usize, draw: impl FnMut(S) -> T) -> Self {
        let omitted = sources.len().saturating_sub(most);
        Self { shown: sources.into_iter().take(most).map(draw).collect(), omitted }
    }
}

/// A fraction as a percentage, with a decimal only where it tells something. Never rounds to none or to all.
pub fn percent(fraction: f64) -> String {
    const NOISE: f64 = 1e-9;
    let mut tenths = (fraction * 1000.0).round() as i64;
    if fraction > NOISE && fraction < 1.0 - NOISE {
        tenths = tenths.clamp(1, 999);
    }
    match tenths % 10 {
        0 => format!("{}%", tenths / 10),
        tenth => format!("{}.{tenth}%", tenths / 10),
    }
}

/// The facts that are not empty, on one line.
pub(super) fn joined(facts: &[&str]) -> String {
    facts.iter().copied().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// Where `value` lies from `start` to `end`, as a fraction that stays on the axis.
pub(super) fn along(value: f64, start: f64, end: f64) -> f64 {
    let fraction = (value - start) / (end - start);
    if fraction.is_finite() { fraction.clamp(0.0, 1.0) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_share_is_never_shown_as_nothing() {
        let shown = [0.0, 0.0001, 0.25, 1.0 / 3.0, 0.9999, 1.0].map(percent);
        assert_eq!(shown, ["0%", "0.1%", "25%", "33.3%", "99.9%", "100%"]);
    }
}
