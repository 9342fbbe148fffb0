//! Writing a pack in the page: a draft's files, and a lesson made from a run.

mod draft;
mod observation;
mod recording;

pub use draft::{Changes, Draft, NewLesson};
pub use observation::{Observation, Observed};
pub use recording::{Picks, Recording};

/// A text as one YAML scalar, whatever it holds.
fn scalar(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
