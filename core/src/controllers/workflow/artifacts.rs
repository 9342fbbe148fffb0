//! The controller's part in artifacts: it chooses the repository, and hands locations from step to step. Only the
//! executor ever touches the files.
//!
//! Upstream: `resolveArtifact` in `workflow/controller/scope.go`; `Resolve` in
//! `workflow/artifactrepositories/artifactrepositories.go`; `addArchiveLocation` in `workflowpod.go`.

use std::fmt;

use sai_kinds::views::{
    Arguments, Artifact, ArtifactRepository, ConfigMap, Template, WorkflowStatusArtifactRepositoryRef,
};
use sai_kinds::workflow::join_key;
use sai_lang::tags::{Require, Variables};
use sai_lang::{expr, yaml};

use super::OWN_NAMESPACE;
use super::operation::{Operation, Stop};
use super::outputs::sole_tag;
use super::scope::LocalScope;

const REPOSITORIES: &str = "artifact-repositories";
const DEFAULT_KEY: &str = "workflows.argoproj.io/default-artifact-repository";

/// The repository that the controller is given, unless the world takes it away.
fn default_repository() -> ArtifactRepository {
    ArtifactRepository::build(|it| {
        _ = it.s3_mut().set_bucket("artifacts").set_endpoint("minio.argo:9000").set_insecure(true)
    })
}

/// Why a `from` or `fromExpression` gives no artifact.
pub(super) enum Unresolved {
    /// Nothing has this name.
    Absent(String),
    Broken(String),
}

impl fmt::Display for Unresolved {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Unresolved::Absent(name) => write!(out, "Unable to resolve: {name:?}"),
            Unresolved::Broken(message) => out.write_str(message),
        }
    }
}

impl Operation<'_, '_> {
    /// The choice is made once and kept in the status, so a later change of the settings reaches only new Workflows.
    pub fn resolve_repository(&mut self) -> Result<(), Stop> {
        if self.workflow.status().has_artifact_repository_ref() {
            return Ok(());
        }
        let reference = self.spec.artifact_repository_ref();
        let name = Some(reference.config_map()).filter(|name| !name.is_empty()).unwrap_or(REPOSITORIES);
        let namespaces = [&*self.target.namespace].into_iter().chain(reference.exists().then_some(OWN_NAMESPACE));
        let mut chosen = WorkflowStatusArtifactRepositoryRef::new();
        let found = namespaces
            .filter_map(|namespace| self.ctx.store().get(&ConfigMap::address(namespace, name)))
            .find_map(|map| {
                let map = ConfigMap::of(map);
                let key = Some(reference.key()).filter(|key| !key.is_empty());
                let key = key.or(map.metadata().annotations().get(DEFAULT_KEY))?;
                Some((map.namespace(), key, map.data().get(key)?))
            });
        let described = format!("artifact repository ref \"{}#{}\"", reference.config_map(), reference.key());
        match found {
            Some((namespace, key, text)) => {
                let unreadable = format!(
                    "failed to resolve artifact repository: failed to unmarshall config map key {key:?} for {described}"
                );
                let settings = yaml::parse(text).or(Err(unreadable))?.pop().map(|document| document.value);
                chosen.set_namespace(namespace).set_config_map(name).set_key(key);
                chosen.set_artifact_repository(settings.unwrap_or_default());
            }
            None if reference.exists() => {
                let message = "failed to resolve artifact repository: failed to find any artifact repository";
                return Err(format!("{message} for {described}").into());
            }
            None => {
                let is_configured = self.ctx.world().has_artifact_repository();
                let repository = if is_configured { default_repository() } else { ArtifactRepository::build(|_| {}) };
                chosen.set_default(true).set_artifact_repository(repository);
            }
        }
        self.workflow.status_mut().set_artifact_repository_ref(chosen);
        Ok(())
    }

    /// Tells the executor where the repository is, if the pod has anything that has no place of its own.
    pub fn add_archive_location(&self, template: &mut Template) {
        if template.archive_location().has_location() {
            return;
        }
        let repository = self.workflow.status().artifact_repository_ref().artifact_repository();
        let chosen = template.archive_location().archive_logs().or(self.spec.archive_logs());
        let archives_logs = repository.archive_logs() || chosen == Some(true);
        let mut artifacts = template.inputs().artifacts().iter().chain(template.outputs().artifacts());
        if archives_logs || artifacts.any(|artifact| !artifact.has_location()) {
            template.set_archive_location(repository.to_location());
            template.archive_location_mut().set_archive_logs(archives_logs);
        }
    }

    /// Puts locations in the place of the references among these arguments. `may_drop` says which optional ones that
    /// cannot be resolved are left out.
    pub fn resolve_artifacts(
        &mut self,
        arguments: &mut Arguments,
        scope: &LocalScope,
        may_drop: fn(&Unresolved) -> bool,
    ) -> Result<Result<(), Unresolved>, Stop> {
        let mut resolved = Vec::new();
        for artifact in arguments.artifacts() {
            match artifact.refers().then(|| self.resolve_artifact(artifact, scope)).transpose()? {
                None => resolved.push(artifact.clone()),
                Some(Ok(located)) => resolved.push(located),
                Some(Err(why)) if artifact.optional() && may_drop(&why) => {}
                Some(Err(why)) => return Ok(Err(why)),
            }
        }
        if arguments.has_artifacts() {
            arguments.set_artifacts(resolved);
        }
        Ok(Ok(()))
    }

    /// The artifact that this one refers to, under this one's name.
    pub fn resolve_artifact(
        &mut self,
        reference: &Artifact,
        scope: &LocalScope,
    ) -> Result<Result<Artifact, Unresolved>, Stop> {
        let mut published = LocalScope { values: self.published_parameters(), ..LocalScope::default() };
        published.add_artifacts("workflow.outputs", self.workflow.status().outputs().artifacts());
        let name = match reference.from_expression() {
            "" => sole_tag(reference.from()).unwrap_or(reference.from()).to_owned(),
            source => {
                // In the expression each artifact stands for its own name.
                let names = published.artifacts.keys().chain(scope.artifacts.keys());
                let names: Variables = names.map(|name| (name.clone(), Some(name.clone()))).collect();
                match self.locally(&[&published.values, &scope.values, &names], |scope| scope.evaluate(source))? {
                    Ok(expr::Value::Text(name)) if names.contains_key(&*name) => name.to_string(),
                    Ok(_) => {
                        return Ok(Err(Unresolved::Broken(format!("Variable {{{{{source}}}}} is not an artifact"))));
                    }
                    Err(unfilled) => return Ok(Err(Unresolved::Broken(unfilled.to_string()))),
                }
            }
        };
        let Some(mut artifact) = scope.artifacts.get(&name).or(published.artifacts.get(&name)).cloned() else {
            return Ok(Err(Unresolved::Absent(name)));
        };
        artifact.set_name(reference.name());
        if !reference.sub_path().is_empty() {
            let inner = self.fill(&[&scope.values], |scope| scope.fill_text(reference.sub_path(), Require::Nothing))?;
            let (driver, key) = (artifact.driver(), join_key(artifact.key(), &inner));
            if let Err(message) = artifact.set_key(driver, &key)
                && !artifact.optional()
            {
                return Ok(Err(Unresolved::Broken(message)));
            }
        }
        Ok(Ok(artifact))
    }
}
