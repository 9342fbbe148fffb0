//! The Rollout controller, beyond what the recordings' expectations hold.

mod events;
mod properties;
mod reasons;
mod routes;
mod rules;
mod shop;
mod unknowns;
