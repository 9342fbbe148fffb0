//! A deterministic simulator of the Argo Rollouts, Workflows and CD controllers.
//!
//! [`simulator::Simulator`] takes one step at a time, [`scenario::Scenario`] describes a run, and
//! [`timeline::Timeline`] rewinds and branches one. There is no I/O, no wall clock and no randomness.

pub mod action;
pub mod api;
pub mod cluster;
pub mod command;
pub mod controllers;
pub mod json;
pub mod korean;
pub mod lang;
pub mod limits;
pub mod patch;
pub mod reason;
pub mod scenario;
pub mod settle;
pub mod simulator;
pub mod step;
pub mod text;
pub mod time;
pub mod timeline;
pub mod trial;
pub mod view;
pub mod workbench;
pub mod world;
pub mod yaml;
