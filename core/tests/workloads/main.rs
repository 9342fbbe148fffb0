//! Kubernetes' own controllers, in what the recordings cannot show.

mod autoscaler;
mod deployment;
mod growth;
mod lab;
mod missing;
mod pods;
mod sets;
mod versions;
