//! The Applications that a set asks for: `GenerateApplications` and `applyTemplatePatch` in `controllers/template`.

use sai_kinds::application::RESOURCES_FINALIZER;
use sai_kinds::application_set::check_patch;
use sai_kinds::views::{Application, SetTemplate};
use sai_lang::json::{is_empty, merge_patch};
use serde_json::Value;

use super::fill::Params;
use super::generators::Generation;
use super::params::read_yaml;
use super::reason::{Flaw, Stop, during};
use super::status::Trouble;
use crate::limits;

/// The first error ends all: a broken generator must not look like one that gives nothing, which would delete.
pub(super) fn applications(generation: &Generation) -> Result<Vec<Application>, (Trouble, Stop)> {
    let spec = generation.set.spec();
    let mut apps = Vec::new();
    for generator in spec.generators() {
        for (own, sets) in generation.run(generator).map_err(|stop| (Trouble::Generating, stop))? {
            let mut template = own.clone();
            fill_gaps(template.json_mut(), spec.template().json());
            for params in &sets {
                apps.push(application(generation, &template, params).map_err(|stop| (Trouble::Rendering, stop))?);
            }
        }
        if apps.len() > limits::GENERATED_APPLICATIONS {
            return Err((Trouble::Generating, Stop::Bound));
        }
    }
    Ok(apps)
}

/// What a generator's own template leaves empty comes from the set's.
fn fill_gaps(own: &mut Value, common: &Value) {
    match (own, common) {
        (Value::Object(own), Value::Object(common)) => {
            common.iter().for_each(|(key, inner)| fill_gaps(own.entry(key).or_insert(Value::Null), inner));
        }
        (own, common) if is_empty(own) => own.clone_from(common),
        _ => {}
    }
}

fn application(generation: &Generation, template: &SetTemplate, params: &Params) -> Result<Application, Stop> {
    let Generation { set, filler, .. } = *generation;
    // With no parameters the template is taken as it is written, and gets no finalizer either.
    let filled = if params.is_empty() { template.json().clone() } else { filler.tree(template.json(), params)? };
    let mut app = Application::from(filled);
    let keeps_resources = params.is_empty() || set.spec().sync_policy().preserve_resources_on_deletion();
    if !keeps_resources && app.metadata().finalizers().is_empty() {
        app.keep_finalizer(RESOURCES_FINALIZER, true);
    }
    if let Some(patch) = set.spec().template_patch() {
        let text = filler.text(patch, params).map_err(during("error replacing values in templatePatch"))?;
        let patch = read_yaml(filler, &text, "templatePatch");
        apply_patch(&mut app, &patch.map_err(during(format!("error while converting template to json {text:?}")))?)?;
    }
    let mut generated = Application::named(set.namespace(), app.name());
    generated.set_operation(app.operation()).set_spec(app.spec().marshalled());
    let metadata = app.metadata();
    generated.metadata_mut().set_labels(metadata.labels()).set_annotations(metadata.annotations());
    generated.metadata_mut().set_finalizers(metadata.finalizers());
    Ok(generated)
}

/// A strategic merge, in which only the finalizers are a list that merges. The project cannot be patched.
fn apply_patch(app: &mut Application, patch: &Value) -> Result<(), Stop> {
    if patch.is_null() {
        return Ok(());
    }
    check_patch(patch).map_err(|fault| {
        let message = format!("invalid templatePatch {:?}: {}", patch.to_string(), fault.message);
        Flaw::Patch { explanation: fault.explanation }.stop(message)
    })?;
    let before = app.clone();
    merge_patch(app.json_mut(), patch);
    if app.metadata().has_finalizers() {
        before.metadata().finalizers().iter().for_each(|name| app.keep_finalizer(name, true));
    }
    app.spec_mut().set_project(before.spec().project());
    Ok(())
}
