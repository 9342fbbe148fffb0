//! Every bound of the simulator. Each is checked before anything is expanded, and docs/limits.md states them.

mod analysis;
mod commands;
mod events;
mod gitops;
mod lessons;
mod pictures;
mod run;
mod schedules;
mod stored;
mod workflows;
mod workloads;

pub use sai_lang::limits::*;
pub use sai_shell::limits::*;

pub use analysis::*;
pub use commands::*;
pub use events::*;
pub use gitops::*;
pub use lessons::*;
pub use pictures::*;
pub use run::*;
pub use schedules::*;
pub use stored::*;
pub use workflows::*;
pub use workloads::*;
