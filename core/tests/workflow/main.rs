//! The Workflow and Job controllers and the `argo` command, beyond what the recordings hold.

mod acting;
mod artifacts;
mod bounds;
mod commands;
mod containers;
mod growth;
mod jobs;
mod lab;
mod locks;
mod made_up;
mod programs;
mod properties;
mod rules;
mod unknowns;
mod validation;
