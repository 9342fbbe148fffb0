//! What a file is for, which decides how the editor checks it and what its button does.

use sai_lang::yaml::{self, Document, Problem};

use super::manifest::{self, shell_word};
use super::rendering::{self, Layout, Member, Part, Use};
use crate::store::{Files, Store};
use crate::world::git::SCRATCH_FOLDER;
use crate::{dump, lint};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Manifest,
    /// A live object that `kubectl edit` has opened.
    LiveObject,
    /// The output of `kubectl get` on a real cluster, which is resumed and not applied.
    Dump,
    /// Kustomize, Helm or Argo CD reads it. It is no whole manifest.
    Ingredient(Member, Option<Use>),
    Text,
}

impl Role {
    pub fn of(file: &str, files: &Files, layout: &Layout) -> Role {
        match layout.member(files, file) {
            _ if file.starts_with(SCRATCH_FOLDER) && manifest::is_manifest(file) => Role::LiveObject,
            Some(member) => Role::Ingredient(member.clone(), Use::of(files, &member)),
            None if manifest::is_manifest(file) && files.get(file).is_some_and(|text| is_dump(text)) => Role::Dump,
            None if manifest::is_manifest(file) => Role::Manifest,
            None => Role::Text,
        }
    }

    /// Whether completion and hover apply to it.
    pub fn is_object(&self) -> bool {
        matches!(
            self,
            Role::Manifest | Role::LiveObject | Role::Dump | Role::Ingredient(Member { part: Part::Resource, .. }, _)
        )
    }

    /// Whether its command shows manifests and leaves the cluster alone.
    pub fn only_renders(&self) -> bool {
        matches!(self, Role::Ingredient(_, Some(Use::Render(_))))
    }

    /// The command that brings the file to the cluster, or else renders it.
    pub fn command(&self, file: &str, documents: &[Document]) -> Option<String> {
        match self {
            Role::Manifest | Role::Dump => Some(manifest::apply_command(file, documents)),
            Role::LiveObject => Some(format!("kubectl edit --save {}", shell_word(file))),
            Role::Ingredient(_, Some(Use::Apply(command) | Use::Render(command))) => Some(command.clone()),
            Role::Ingredient(_, None) | Role::Text => None,
        }
    }

    /// `files` holds each file as it is in the editor.
    pub fn problems(&self, file: &str, files: &Files, store: &Store) -> Vec<Problem> {
        match self {
            Role::Manifest | Role::LiveObject => lint::check(files.get(file).map_or("", |text| text), store),
            Role::Ingredient(member, _) => rendering::check(files, file, member, store),
            Role::Dump | Role::Text => Vec::new(),
        }
    }
}

fn is_dump(text: &str) -> bool {
    text.contains("resourceVersion") && yaml::parse(text).is_ok_and(|documents| dump::is_dump(&documents))
}
