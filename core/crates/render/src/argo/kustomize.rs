//! An Application's `kustomize` overrides. It answers to `Build` in Argo CD's `util/kustomize`, which edits the top
//! kustomization: so a `namePrefix` replaces the file's own, and is not added to it.

use sai_lang::json::{Json, child_path, item_path, object, plain};
use sai_lang::path;
use serde_json::Value;

use super::Overrides;
use crate::korean::argo as korean;
use crate::kustomize::{Kustomization, LoadRestrictor, build_edited, merged_images, parse_image};
use crate::origin::Spot;
use crate::tree::Tree;
use crate::{Error, Rendering};

pub(super) fn render(tree: &Tree, source: &Overrides) -> Result<Rendering, Error> {
    let mut command = format!("build {}", tree.shown(&source.folder));
    let built = build_edited(tree, &source.folder, LoadRestrictor::RootOnly, |kustomization| {
        edit(tree, source, kustomization).inspect_err(|_| command = "edit".to_owned())
    });
    built.map_err(|error| error.after(&format!("`kustomize {command}` failed exit status 1: Error")))
}

fn edit(tree: &Tree, source: &Overrides, kustomization: &mut Kustomization) -> Result<(), Error> {
    let options = &source.value["kustomize"];
    let spot = |path: &str| source.spot(&format!("kustomize.{path}"));
    let listed = |key: &'static str| {
        options.items(key).iter().enumerate().map(move |(index, item)| (item, spot(&item_path(key, index))))
    };
    for key in ["namePrefix", "nameSuffix", "namespace"].into_iter().filter(|key| !options.text(key).is_empty()) {
        kustomization.put(key, options[key].clone(), spot(key));
    }
    let images = listed("images").map(|(image, spot)| Ok((parse_image(&source.expand(&plain(image)))?, spot)));
    let images: Vec<_> = images.collect::<Result<_, Error>>()?;
    if !images.is_empty() {
        for (index, (image, spot)) in merged_images(kustomization, images).into_iter().enumerate() {
            kustomization.put(&item_path("images", index), image, spot);
        }
    }
    for (replica, spot) in listed("replicas") {
        let count = plain(&replica["count"]);
        let invalid =
            |_| Error::failed(format!("expected integer value for count. Received: {count}"), korean::BAD_COUNT);
        let entry =
            object([("name", replica["name"].clone()), ("count", count.parse::<i64>().map_err(invalid)?.into())]);
        kustomization.append("replicas", entry, spot);
    }
    add_labels(source, kustomization)?;
    for (key, value) in options.entries("commonAnnotations") {
        let text = if options.flag("commonAnnotationsEnvsubst") { source.expand(&plain(value)) } else { plain(value) };
        let path = child_path("commonAnnotations", key);
        add_pair(kustomization, (&path, key), text, options.flag("forceCommonAnnotations"), spot(&path))?;
    }
    for (patch, spot) in listed("patches") {
        kustomization.append("patches", patch.clone(), spot);
    }
    for (component, spot) in listed("components") {
        let is_skipped =
            options.flag("ignoreMissingComponents") && !tree.is_folder(&path::join(&source.folder, &plain(component)));
        if !is_skipped && !kustomization.top().value.items("components").contains(component) {
            kustomization.append("components", component.clone(), spot);
        }
    }
    Ok(())
}

fn add_labels(source: &Overrides, kustomization: &mut Kustomization) -> Result<(), Error> {
    let options = &source.value["kustomize"];
    let mut map = "commonLabels".to_owned();
    if options.flag("labelWithoutSelector") && options.has("commonLabels") {
        let includes_templates = options.flag("labelIncludeTemplates");
        let labels = kustomization.top().value.items("labels");
        let is_alike =
            |entry: &Value| !entry.flag("includeSelectors") && entry.flag("includeTemplates") == includes_templates;
        let entry = item_path("labels", labels.iter().position(is_alike).unwrap_or(labels.len()));
        let spot = source.spot("kustomize.labelIncludeTemplates");
        kustomization.put(&child_path(&entry, "includeTemplates"), includes_templates.into(), spot);
        map = child_path(&entry, "pairs");
    }
    for (key, value) in options.entries("commonLabels") {
        let spot = source.spot(&child_path("kustomize.commonLabels", key));
        let text = source.expand(&plain(value));
        add_pair(kustomization, (&child_path(&map, key), key), text, options.flag("forceCommonLabels"), spot)?;
    }
    Ok(())
}

fn add_pair(
    kustomization: &mut Kustomization,
    (path, key): (&str, &str),
    text: String,
    is_forced: bool,
    spot: Spot,
) -> Result<(), Error> {
    if kustomization.top().value.has(path) && !is_forced {
        let what = if path.starts_with("commonAnnotations") { "annotation" } else { "label" };
        let message = format!("{what} {key} already in kustomization file. Use --force to override.");
        return Err(Error::failed(message, korean::needs_force(key)));
    }
    kustomization.put(path, text.into(), spot);
    Ok(())
}
