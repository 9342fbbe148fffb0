//! The Workflow and Job controllers and the `argo` command, beyond what the recordings hold.

mod bounds;
mod commands;
mod jobs;
mod lab;
mod programs;
mod properties;
mod rules;
mod validation;
