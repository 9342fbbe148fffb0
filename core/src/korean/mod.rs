//! The catalogue of Korean wording. Field names, phases and the controllers' own messages stay in English.

pub(crate) mod action;
pub(crate) mod analysis;
pub(crate) mod api;
pub(crate) mod application;
pub(crate) mod argo;
pub mod asking;
mod batch;
pub(crate) mod cluster;
pub(crate) mod command;
mod experiment;
pub(crate) mod git;
pub(crate) mod inspect;
pub(crate) mod kubectl;
pub(crate) mod plugin;
pub(crate) mod rollout;
pub(crate) mod scenario;
mod step;
mod trial;
pub(crate) mod workbench;
pub(crate) mod workflow;
pub(crate) mod world;
pub(crate) mod yaml;

/// What a learner reads for this value.
pub trait Korean {
    fn korean(&self) -> String;
}

/// A length of time, as `1분 30초`.
pub fn duration(seconds: i64) -> String {
    let parts = [(seconds / 3600, "시간"), (seconds / 60 % 60, "분"), (seconds % 60, "초")];
    let parts: Vec<_> = parts.iter().filter(|part| part.0 != 0).map(|(size, unit)| format!("{size}{unit}")).collect();
    if parts.is_empty() { "0초".to_owned() } else { parts.join(" ") }
}

/// A sentence that offers the known word nearest to a mistyped one, or else lists the known words.
pub(crate) fn nearest_or_all(word: &str, known: &[&str]) -> String {
    let distance = |other: &str| strsim::osa_distance(&word.to_lowercase(), &other.to_lowercase());
    match known.iter().filter(|other| distance(other) <= 2.min(other.len() / 2)).min_by_key(|other| distance(other)) {
        Some(nearest) => format!("혹시 `{nearest}` 아닌가요?"),
        None if known.is_empty() => "빼고 다시 해 보세요.".to_owned(),
        None => format!("쓸 수 있는 것: {}", known.join(", ")),
    }
}
