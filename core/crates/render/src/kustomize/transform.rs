//! The built-in transformers, in the order of kustomize's `configureBuiltinTransformers`.

use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::fields::{Configuration, FieldSpec, Purpose};
use super::kustomization::Entry;
use super::load::Folder;
use super::merge::Schemas;
use super::resource::{Gvk, Resources};
use super::{Gathered, patch, replace, select};
use crate::korean::kustomize as korean;
use crate::tree::Tree;
use crate::{Error, Role};

/// Patches come first, so they name an object as its base left it. `images` and `replicas` then win over them.
pub(super) fn run(folder: &Folder, top: &Entry, gathered: &mut Gathered, schemas: &Schemas) -> Result<(), Error> {
    let Gathered { resources, configuration } = gathered;
    for entry in top.items("patchesStrategicMerge") {
        patch::apply_listed(folder, &entry, resources, schemas)?;
    }
    for entry in top.items("patches") {
        patch::apply(folder, &entry, resources, schemas)?;
    }
    let mut step = Transformer { tree: folder.tree, resources, configuration };
    step.namespace(&top.get("namespace"))?;
    step.affix(&top.get("namePrefix"), Purpose::Prefix)?;
    step.affix(&top.get("nameSuffix"), Purpose::Suffix)?;
    for entry in top.items("labels") {
        step.labels(&entry)?;
    }
    step.pairs(&top.get("commonLabels"), &configuration.fields(Purpose::CommonLabels))?;
    step.pairs(&top.get("commonAnnotations"), &configuration.fields(Purpose::Annotations))?;
    for entry in top.items("patchesJson6902") {
        patch::apply_json_only(folder, &entry, step.resources)?;
    }
    for entry in top.items("replicas") {
        step.replicas(&entry)?;
    }
    for entry in top.items("images").chain(top.items("imageTags")) {
        step.image(&entry)?;
    }
    top.items("replacements").try_for_each(|entry| replace::apply(folder, &entry, resources))
}

struct Transformer<'a> {
    tree: &'a Tree<'a>,
    resources: &'a mut Resources,
    configuration: &'a Configuration,
}

fn set_all(object: &mut Value, specs: &[FieldSpec], mut set: impl FnMut(&mut Value)) -> Result<(), Error> {
    specs.iter().try_for_each(|spec| {
        spec.visit(object, &mut |field| {
            set(field);
            Ok(())
        })
    })
}

impl Transformer<'_> {
    fn namespace(&mut self, entry: &Entry) -> Result<(), Error> {
        if entry.is_empty() {
            return Ok(());
        }
        let (namespace, specs) = (entry.as_text(), self.configuration.fields(Purpose::Namespace));
        for at in 0..self.resources.list.len() {
            let resource = &mut self.resources.list[at];
            let is_namespaced = !resource.id.is_cluster_scoped();
            resource.remember_id();
            resource.edit(self.tree, (Role::Transformed, &entry.spot()), |object| {
                if is_namespaced {
                    object.set("metadata.namespace", namespace);
                }
                if matches!(object.kind(), "RoleBinding" | "ClusterRoleBinding") {
                    let subjects = object.get_mut("subjects").and_then(Value::as_array_mut).into_iter().flatten();
                    subjects
                        .filter(|subject| subject["name"] == "default")
                        .for_each(|subject| subject.set("namespace", namespace));
                }
                set_all(object, &specs, |field| *field = namespace.into())
            })?;
            let id = &self.resources.list[at].id;
            if self.resources.list.iter().filter(|other| other.id == *id).count() > 1 {
                let message = format!("namespace transformation produces ID conflict: {id}");
                return Err(Error::failed(message, korean::repeated_object(&id.gvk.kind, &id.name)).at(&entry.spot()));
            }
        }
        Ok(())
    }

    fn affix(&mut self, entry: &Entry, purpose: Purpose) -> Result<(), Error> {
        if entry.is_empty() {
            return Ok(());
        }
        let (affix, specs) = (entry.as_text(), self.configuration.fields(purpose));
        for resource in &mut self.resources.list {
            if matches!(
                resource.original_id().gvk.kind.as_str(),
                "CustomResourceDefinition" | "APIService" | "Namespace"
            ) {
                continue;
            }
            let (before, after) = if purpose == Purpose::Prefix { (affix, "") } else { ("", affix) };
            let affixes = if purpose == Purpose::Prefix { &mut resource.prefixes } else { &mut resource.suffixes };
            affixes.push(affix.to_owned());
            resource.remember_id();
            resource.edit(self.tree, (Role::Transformed, &entry.spot()), |object| {
                set_all(object, &specs, |field| *field = format!("{before}{}{after}", plain(field)).into())
            })?;
        }
        Ok(())
    }

    fn labels(&mut self, entry: &Entry) -> Result<(), Error> {
        let mut specs: Vec<_> = entry.items("fields").map(|field| FieldSpec::read(field.value)).collect();
        specs.extend(self.configuration.fields(Purpose::Labels));
        specs.extend(match (entry.flag("includeSelectors"), entry.flag("includeTemplates")) {
            (true, _) => self.configuration.fields(Purpose::CommonLabels),
            (false, true) => self.configuration.fields(Purpose::TemplateLabels),
            (false, false) => {
                vec![FieldSpec { gvk: Gvk::default(), path: "metadata/labels".to_owned(), creates: true }]
            }
        });
        self.pairs(&entry.get("pairs"), &specs)
    }

    fn pairs(&mut self, pairs: &Entry, specs: &[FieldSpec]) -> Result<(), Error> {
        for (key, entry) in pairs.pairs() {
            for resource in &mut self.resources.list {
                resource.edit(self.tree, (Role::Transformed, &entry.spot()), |object| {
                    specs
                        .iter()
                        .try_for_each(|spec| spec.visit(object, &mut |map| add_pair(spec, map, key, entry.as_text())))
                })?;
            }
        }
        Ok(())
    }

    fn replicas(&mut self, entry: &Entry) -> Result<(), Error> {
        let (name, specs) = (entry.text("name"), self.configuration.fields(Purpose::Replicas));
        let count = entry.value["count"].as_i64().unwrap_or(0);
        let mut is_found = false;
        for resource in &mut self.resources.list {
            if resource.ids().any(|id| id.name == name && specs.iter().any(|spec| spec.gvk.selects(&id.gvk))) {
                is_found = true;
                let cause = (Role::Transformed, &entry.spot());
                resource.edit(self.tree, cause, |object| set_all(object, &specs, |field| *field = count.into()))?;
            }
        }
        if is_found {
            return Ok(());
        }
        let kinds = specs.iter().map(|spec| spec.gvk.to_string()).collect::<Vec<_>>().join(" ");
        let message = format!("resource with name {name} does not match a config with the following GVK [{kinds}]");
        Err(Error::failed(message, korean::nothing_to_scale(name)).at(&entry.spot()))
    }

    fn image(&mut self, entry: &Entry) -> Result<(), Error> {
        let version = "(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?";
        let is_wanted =
            select::matcher(&format!("{}{version}", entry.text("name"))).map_err(|error| error.at(&entry.spot()))?;
        let mut update = |field: &mut Value| {
            if let Some(image) = field.as_str().filter(|image| is_wanted(image)) {
                *field = updated_image(image, entry).into();
            }
        };
        // The two passes overlap, so a `tagSuffix` is added twice where both reach, as it is in Kustomize.
        let specs =
            self.configuration.fields(Purpose::Images).into_iter().map(|spec| FieldSpec { creates: false, ..spec });
        let specs: Vec<_> = specs.collect();
        for resource in
            self.resources.list.iter_mut().filter(|resource| resource.id.gvk.kind != "CustomResourceDefinition")
        {
            resource.edit(self.tree, (Role::Transformed, &entry.spot()), |object| {
                each_container_image(object, &mut update);
                set_all(object, &specs, &mut update)
            })?;
        }
        Ok(())
    }
}

fn add_pair(spec: &FieldSpec, map: &mut Value, key: &str, text: &str) -> Result<(), Error> {
    match map {
        Value::Null if !spec.creates => {}
        Value::Null | Value::Object(_) => map[key] = text.into(),
        _ => return Err(Error::failed("wrong node kind: expected MappingNode", korean::wrong_structure(&spec.path))),
    }
    Ok(())
}

/// Any list named `containers` counts, at any depth. So `images` reaches a Rollout without being told.
fn each_container_image(value: &mut Value, update: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_container_image(item, update)),
        Value::Object(map) => {
            for (key, inner) in map {
                each_container_image(inner, update);
                let containers = inner.as_array_mut().filter(|_| key == "containers" || key == "initContainers");
                containers
                    .into_iter()
                    .flatten()
                    .filter_map(|container| container.get_mut("image"))
                    .for_each(&mut *update);
            }
        }
        _ => {}
    }
}

/// The name, tag and digest. A colon before the first slash belongs to the registry's port.
pub(super) fn split_image(image: &str) -> (&str, &str, &str) {
    let (rest, digest) = image.split_once('@').unwrap_or((image, ""));
    let start = rest.find('/').unwrap_or(0);
    match rest[start..].find(':') {
        Some(colon) => (&rest[..start + colon], &rest[start + colon + 1..], digest),
        None => (rest, "", digest),
    }
}

fn updated_image(image: &str, entry: &Entry) -> String {
    let (name, tag, digest) = split_image(image);
    let (tag, digest) = match (entry.text("newTag"), entry.text("digest"), entry.text("tagSuffix")) {
        ("", "", "") => (tag.to_owned(), digest),
        ("", "", suffix) => (format!("{tag}{suffix}"), ""),
        (tag, digest, _) => (tag.to_owned(), digest),
    };
    let name = Some(entry.text("newName")).filter(|name| !name.is_empty()).unwrap_or(name);
    let part = |sign, text: &str| if text.is_empty() { String::new() } else { format!("{sign}{text}") };
    format!("{name}{}{}", part(':', &tag), part('@', digest))
}
