//! A deterministic simulator of the Argo Rollouts, Workflows and CD controllers.

pub mod korean;
pub mod lang;
pub mod limits;
pub mod yaml;
