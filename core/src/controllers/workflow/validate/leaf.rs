//! The checks of a template that calls no other.
//!
//! Upstream: `validateLeaf` in `workflow/validate/validate.go`; `Validate` in `container_set_template_types.go`.

use std::collections::BTreeMap;

use sai_kinds::views::{Task, Template};
use sai_kinds::workflow::executor::WAIT;
use sai_kinds::workflow::{MAIN, ResourceAction, TemplateType};
use sai_lang::yaml;

use super::fields::{self, NameKind};
use super::{Checked, Place, refuse};
use crate::controllers::workflow::task_graph::TaskGraph;
use crate::reason::workflow::Flaw;

pub(super) fn check(template: &Template, defaults: &Template, title: &str, place: Place) -> Checked {
    let require_image = |kind: &str, images: [&str; 2]| match images {
        ["", ""] => refuse(place.field(kind), Flaw::Incomplete, format!("{title}.{kind}.image may not be empty")),
        _ => Ok(()),
    };
    match template.template_type() {
        Some(TemplateType::Container) => {
            mounts(template, title, place)?;
            require_image("container", [template.container().image(), defaults.container().image()])?;
        }
        Some(TemplateType::Script) => require_image("script", [template.script().image(), defaults.script().image()])?,
        Some(TemplateType::ContainerSet) => {
            container_set(template, &format!("{title}.containerSet"), &place.field("containerSet"))?
        }
        Some(TemplateType::Resource) => resource(template, title, &place.field("resource"))?,
        _ => {}
    }
    if template.sidecars().iter().any(|sidecar| sidecar.name() == WAIT) {
        return refuse(
            place.field("sidecars"),
            Flaw::BadName,
            format!("{title}.sidecars: {WAIT:?} is a reserved Argo container name"),
        );
    }
    let deadline = template.active_deadline_seconds().present().map(ToString::to_string);
    if deadline.is_some_and(|text| !text.starts_with("{{") && text.parse::<u64>().is_err()) {
        let message = format!("{title}.activeDeadlineSeconds must be a positive integer > 0 or an argo variable");
        return refuse(place.field("activeDeadlineSeconds"), Flaw::BadValue, message);
    }
    if template.has_parallelism() {
        let message = format!("{title}.parallelism is only valid for steps and dag templates");
        return refuse(place.field("parallelism"), Flaw::WrongPlace, message);
    }
    Ok(())
}

/// No two volumes or input artifacts may lie at one path.
fn mounts(template: &Template, title: &str, place: Place) -> Checked {
    let mounts = template.volume_mounts().iter().enumerate().map(|(index, mount)| {
        let field = format!("container.volumeMounts[{index}].mountPath");
        (field, mount.mount_path(), format!("container.volumeMounts.{}", mount.name()))
    });
    let artifacts = template.inputs().artifacts().iter().enumerate().map(|(index, input)| {
        (format!("inputs.artifacts[{index}].path"), input.path(), format!("inputs.artifacts.{}", input.name()))
    });
    let mut taken = BTreeMap::new();
    for (field, path, holder) in mounts.chain(artifacts) {
        if let Some(earlier) = taken.insert(path, holder) {
            return refuse(
                place.field(&field),
                Flaw::Conflict,
                format!("{title}.{field} '{path}' already mounted in {earlier}"),
            );
        }
    }
    Ok(())
}

fn container_set(template: &Template, title: &str, path: &str) -> Checked {
    let containers = template.container_set().containers();
    if containers.is_empty() {
        return refuse(path, Flaw::Incomplete, format!("{title}.containers must have at least one container"));
    }
    let title = format!("{title}.containers");
    fields::names(containers.iter().map(|it| it.name()), NameKind::Field, &format!("{path}.containers"), &title)?;
    // A container has a name and `dependencies`, as a task does.
    let graph = TaskGraph::new(&containers.iter().map(|it| Task::from(it.json().clone())).collect::<Vec<_>>());
    if let Some((name, unknown)) = graph.tasks.iter().find_map(|it| Some((&it.name, it.unknown_parent.as_ref()?))) {
        return refuse(path, Flaw::BadValue, format!("{title}.{name} dependency '{unknown}' not defined"));
    }
    if let Err(place) = graph.sorted() {
        let name = &graph.tasks[place].name;
        return refuse(path, Flaw::Cycle(name.clone()), format!("{title} dependency cycle detected: {name}"));
    }
    let outputs = template.outputs();
    let has_files = template.inputs().has_artifacts() || outputs.has_parameters() || outputs.has_artifacts();
    if has_files && !template.is_main_container(MAIN) {
        return refuse(
            path,
            Flaw::Incomplete,
            format!("{title} must have a container named \"main\" for input or output"),
        );
    }
    match template.is_main_container(WAIT) {
        true => refuse(path, Flaw::BadName, format!("{title}: {WAIT:?} is a reserved Argo container name")),
        false => Ok(()),
    }
}

fn resource(template: &Template, title: &str, path: &str) -> Checked {
    let resource = template.resource();
    let is_input = |name: &str| template.inputs().artifacts().iter().any(|input| input.name() == name);
    let source = resource.manifest_from().artifact().present().map(|artifact| artifact.name());
    let (flaw, message) = match (resource.action(), resource.manifest(), resource.has_manifest_from()) {
        (None, ..) if !resource.action_text().starts_with("{{") => (
            Flaw::BadValue,
            format!("{title}.resource.action must be one of: get, create, apply, delete, replace, patch"),
        ),
        (Some(ResourceAction::Get | ResourceAction::Delete), ..) => return Ok(()),
        (_, "", false) => (
            Flaw::Incomplete,
            format!("either {title}.resource.manifest or {title}.resource.manifestFrom must be specified"),
        ),
        (_, "", true) => match source.filter(|name| !is_input(name)) {
            Some(name) => (Flaw::BadValue, format!("artifact {name} in `manifestFrom` refer to a non-exist artifact")),
            None => return Ok(()),
        },
        (_, _, true) => (
            Flaw::Conflict,
            "shouldn't have both `manifest` and `manifestFrom` specified in `Manifest` for resource template".into(),
        ),
        // A manifest with tags is read only once they are filled.
        (_, text, _) if !text.contains("{{") && yaml::parse(text).is_err() => {
            (Flaw::BadValue, format!("{title}.resource.manifest must be a valid yaml"))
        }
        _ => return Ok(()),
    };
    refuse(path, flaw, message)
}
