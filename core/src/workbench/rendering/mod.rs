//! Kustomize and Helm on the workbench: a file's problems, source beside rendered manifest, and a live field's origin.

mod check;
mod korean;
mod origins;
pub mod picture;

use sai_render::Tool;

pub use self::check::check;
pub use self::origins::{OriginNote, live_origins};
pub use sai_render::members::{Layout, Member, Part, Unit};

use super::manifest::shell_word;
use crate::store::Files;

/// What the editor's button does with a file that is not a manifest by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Use {
    Apply(String),
    Render(String),
}

impl Use {
    /// A base with several overlays is only rendered, since nobody has said which of them is meant.
    pub fn of(files: &Files, member: &Member) -> Option<Use> {
        let unit = member.units.first()?;
        let folder = shell_word(&unit.folder);
        Some(match (unit.tool, member.units.len()) {
            (Tool::Kustomize, 1) => Use::Apply(format!("kubectl apply -k {folder}")),
            (Tool::Kustomize, _) => Use::Render(format!("kubectl kustomize {folder}")),
            (Tool::Helm, _) => Use::Render(format!("helm template {} {folder}", unit.release_name(files))),
        })
    }
}
