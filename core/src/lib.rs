//! A deterministic simulator of Kubernetes and the Argo controllers.
//!
//! [`simulator::Simulator`] takes one step at a time, [`scenario::Scenario`] describes a run, and
//! [`timeline::Timeline`] rewinds and branches one. There is no I/O, no wall clock and no randomness.

pub mod action;
pub mod api;
pub mod cluster;
pub mod command;
pub mod controller;
pub mod controllers;
pub mod diagnosis;
pub mod dump;
pub mod korean;
pub mod limits;
pub mod lint;
pub mod patch;
pub mod reason;
pub mod rehearsal;
pub mod scenario;
pub mod simulator;
pub mod step;
pub mod store;
pub mod timeline;
pub mod trial;
pub mod view;
pub mod workbench;
pub mod world;
