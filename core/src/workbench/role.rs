//! What a file is for, which decides how the editor checks it and what its button does.

use sai_lang::path;
use sai_lang::yaml::Document;

use super::manifest::{self, shell_word};
use crate::world::git::SCRATCH_FOLDER;

const KUSTOMIZATIONS: [&str; 2] = ["kustomization.yaml", "kustomization.yml"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Manifest,
    /// A live object that `kubectl edit` has opened.
    LiveObject,
    Kustomization,
    /// A chart's file, or a patch or the like beside a kustomization. It is no whole manifest.
    Ingredient,
    Text,
}

impl Role {
    /// `text_of` gives any of the learner's files.
    pub fn of<'a>(file: &str, text_of: impl Fn(&str) -> Option<&'a str>) -> Role {
        let folders = || file.rmatch_indices('/').map(|(end, _)| &file[..=end]).chain([""]);
        let is_ingredient_of = |folder: &str| {
            let kustomization = KUSTOMIZATIONS.iter().find_map(|name| text_of(&format!("{folder}{name}")));
            let inner = &file[folder.len()..];
            let is_of_chart =
                inner.starts_with("templates/") || inner.starts_with("Chart.") || inner.contains("values");
            is_of_chart && text_of(&format!("{folder}Chart.yaml")).is_some()
                || kustomization.is_some_and(|text| names_as_ingredient(text, inner))
        };
        match file {
            _ if !manifest::is_manifest(file) => Role::Text,
            _ if file.starts_with(SCRATCH_FOLDER) => Role::LiveObject,
            _ if KUSTOMIZATIONS.contains(&path::base(file)) => Role::Kustomization,
            _ if folders().any(is_ingredient_of) => Role::Ingredient,
            _ => Role::Manifest,
        }
    }

    /// Whether the API server's checks, completion and hover apply to it.
    pub fn is_object(self) -> bool {
        matches!(self, Role::Manifest | Role::LiveObject)
    }

    /// The command that brings the file to the cluster.
    pub fn command(self, file: &str, documents: &[Document]) -> Option<String> {
        match self {
            Role::Manifest => Some(manifest::apply_command(file, documents)),
            Role::LiveObject => Some(format!("kubectl edit --save {}", shell_word(file))),
            Role::Kustomization => Some(format!(
                "kubectl apply -k {}",
                shell_word(file.rsplit_once('/').map_or(".", |(folder, _)| folder))
            )),
            Role::Ingredient | Role::Text => None,
        }
    }
}

/// Whether a kustomization names the file anywhere but among its resources.
fn names_as_ingredient(kustomization: &str, file: &str) -> bool {
    let documents = if kustomization.contains(file) {
        sai_lang::yaml::parse(kustomization).unwrap_or_default()
    } else {
        Vec::new()
    };
    let fields = documents.iter().filter_map(|document| document.value.as_object()).flatten();
    let is_named = |text: String| ['"', '/', '='].iter().any(|before| text.contains(&format!("{before}{file}\"")));
    fields.filter(|(key, _)| *key != "resources").any(|(_, value)| is_named(value.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_manifests_are_checked_as_objects() {
        let files = [
            ("chart/Chart.yaml", ""),
            ("prod/kustomization.yaml", "resources: [web.yaml]\npatches: [{path: more-web.yaml}]"),
        ];
        let role = |file| Role::of(file, |name| files.iter().find(|(known, _)| *known == name).map(|(_, text)| *text));
        for file in ["chart/templates/web.yaml", "chart/values-prod.yaml", "chart/Chart.yaml", "prod/more-web.yaml"] {
            assert_eq!(role(file), Role::Ingredient, "{file}");
        }
        assert_eq!([role("prod/web.yaml"), role("templates/web.yaml")], [Role::Manifest; 2]);
        assert_eq!(
            role("prod/kustomization.yaml").command("prod/kustomization.yaml", &[]).unwrap(),
            "kubectl apply -k prod"
        );
    }
}
