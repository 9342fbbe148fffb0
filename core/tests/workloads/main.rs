//! Kubernetes' own controllers, in what the recordings cannot show.

mod addresses;
mod autoscaler;
mod deployment;
mod faults;
mod futures;
mod growth;
mod jobs;
mod lab;
mod missing;
mod placement;
mod pods;
mod sets;
mod versions;
