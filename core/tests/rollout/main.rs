//! The Rollout controller, beyond what the recordings' expectations hold.

mod events;
mod properties;
mod rules;
mod shop;
