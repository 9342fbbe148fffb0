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
pub(crate) mod cron;
mod experiment;
pub(crate) mod folder;
pub(crate) mod fragment;
pub(crate) mod git;
pub(crate) mod inspect;
pub(crate) mod kubectl;
pub mod metrics;
pub(crate) mod plugin;
pub(crate) mod rollout;
pub(crate) mod scenario;
mod step;
pub(crate) mod workbench;
pub(crate) mod workflow;

pub(crate) use sai_lang::korean::nearest_or_all;
pub use sai_lang::korean::{Korean, duration};
