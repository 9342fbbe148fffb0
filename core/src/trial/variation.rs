//! What differs from one world of a trial to the next.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use sai_kinds::names::hash64;
use sai_lang::json::object;
use serde_json::{Map, Value};

use super::subject::with_tag;
use super::{Trial, traffic};

/// A number that a sound declaration does not depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dial {
    /// Of the new version.
    ErrorRate,
    BaseErrorRate,
    Replicas,
    RequestsPerSecond,
    /// Until the release.
    EarlierRequestsPerSecond,
    /// More seconds to pass before the release.
    Delay,
}

impl Dial {
    /// The nearest value that a person would write down.
    fn rounded(self, value: f64) -> f64 {
        let steps_per_unit = match self {
            Dial::ErrorRate | Dial::BaseErrorRate => 100.0,
            Dial::RequestsPerSecond | Dial::EarlierRequestsPerSecond if value < 10.0 => 10.0,
            _ => 1.0,
        };
        (value * steps_per_unit).round() / steps_per_unit
    }
}

/// Other tags for a trial's two images. Each image takes its behaviour along.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    pub base: String,
    pub release: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variation {
    pub dials: BTreeMap<Dial, f64>,
    pub tags: Option<Tags>,
    /// A merge patch for the world, or null.
    pub world: Value,
}

/// Variations whose dials are yet to be drawn.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    pub dials: BTreeMap<Dial, RangeInclusive<f64>>,
    pub tags: Option<Tags>,
    pub world: Value,
}

impl Spread {
    /// Cuts each range into `count` equal parts and draws once from each, so that a few draws cover it.
    pub fn draw(&self, seed: u64, count: u64) -> impl Iterator<Item = Variation> {
        (0..count).map(move |index| {
            let draw = |(&dial, range): (&Dial, &RangeInclusive<f64>)| {
                let (low, high) = (*range.start(), *range.end());
                // Each dial starts in a part of its own, or else all would rise together.
                let dial_seed = hash64(seed, &[dial as u8]);
                let part = (dial_seed % count + index) % count;
                let within = (hash64(dial_seed, &index.to_le_bytes()) % 1000) as f64 / 1000.0;
                let value = low + (high - low) * (part as f64 + within) / count as f64;
                (dial, dial.rounded(value).max(low).min(high))
            };
            Variation {
                dials: self.dials.iter().map(draw).collect(),
                tags: self.tags.clone(),
                world: self.world.clone(),
            }
        })
    }
}

impl Trial {
    /// The error says, in Korean, what a world cannot hold.
    pub fn varied(&self, variation: &Variation) -> Result<Trial, String> {
        let dial = |dial| variation.dials.get(&dial).copied();
        let mut trial = Trial {
            world: self.world.patched(&variation.world)?.patched(&traffic(dial(Dial::RequestsPerSecond)))?,
            replicas: dial(Dial::Replicas).map(|replicas| replicas as i64).or(self.replicas),
            delay: dial(Dial::Delay).map_or(self.delay, |delay| delay as i64),
            earlier_requests_per_second: dial(Dial::EarlierRequestsPerSecond).or(self.earlier_requests_per_second),
            ..self.clone()
        };
        for (image, rate) in [(&self.base, dial(Dial::BaseErrorRate)), (&self.release, dial(Dial::ErrorRate))] {
            if let Some((image, rate)) = image.clone().zip(rate) {
                trial.patch_images([(image, object([("errorRate", rate.into())]))])?;
            }
        }
        if let Some(tags) = &variation.tags {
            trial.retag(tags)?;
        }
        Ok(trial)
    }

    fn retag(&mut self, tags: &Tags) -> Result<(), String> {
        let Some((base, release)) = self.base.clone().zip(self.release.clone()) else { return Ok(()) };
        let (new_base, new_release) = (with_tag(&base, &tags.base), with_tag(&release, &tags.release));
        let behaviour = |image: &str| self.world.settings()["images"][image].clone();
        let moved = [(new_base.clone(), behaviour(&base)), (new_release.clone(), behaviour(&release))];
        // A patch would merge with whatever the world says under the new names.
        self.patch_images([&base, &release, &new_base, &new_release].map(|image| (image.clone(), Value::Null)))?;
        self.patch_images(moved)?;
        (self.base, self.release) = (Some(new_base), Some(new_release));
        Ok(())
    }

    fn patch_images(&mut self, images: impl IntoIterator<Item = (String, Value)>) -> Result<(), String> {
        self.world = self.world.patched(&object([("images", Map::from_iter(images).into())]))?;
        Ok(())
    }
}
