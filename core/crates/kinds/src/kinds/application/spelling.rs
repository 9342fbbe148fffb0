//! What is lost of a manifest's spelling once Argo CD holds it as a Go struct.

use sai_lang::json::is_empty;
use serde_json::Value;

use crate::admission::decode_part;
use crate::rollout::typed;
use crate::schema::{Schema, Shape};
use crate::views::{Application, ApplicationSpec, Rollout};

impl ApplicationSpec {
    /// Without what `omitempty` leaves out, such as `recurse: false`. Whoever writes the whole Application writes this.
    pub fn marshalled(&self) -> ApplicationSpec {
        let mut spec = self.clone();
        if let Some(schema) = Schema::named(Application::KIND).child("spec") {
            omit_empty_fields(spec.json_mut(), schema, "");
        }
        spec
    }

    /// `NormalizeApplicationSpec` in `util/argo`: a section that says nothing goes. It leaves `sources` as they are.
    pub fn normalize(&mut self) {
        fn says_nothing(section: &Value) -> bool {
            section.as_object().is_some_and(|fields| fields.values().all(is_empty))
        }
        let project = self.project_name().to_owned();
        self.set_project(project);
        let policy = self.sync_policy();
        let has_switches = policy.has_automated() || policy.has_retry() || policy.has_managed_namespace_metadata();
        if !has_switches && policy.sync_options().is_empty() {
            self.clear_sync_policy();
        }
        if !self.sources().is_empty() {
            return;
        }
        if says_nothing(self.source().helm().json()) {
            self.source_mut().clear_helm();
        }
        if says_nothing(self.source().kustomize().json()) {
            self.source_mut().clear_kustomize();
        }
        if says_nothing(self.source().directory().json()) {
            self.source_mut().clear_directory();
        }
    }
}

fn omit_empty_fields(value: &mut Value, schema: &'static Schema, key: &str) {
    // These flags are pointers, so `false` is kept.
    let keeps_false = key == "automated";
    match (value, schema.shape) {
        (Value::Array(items), Shape::List) => {
            items.iter_mut().for_each(|item| omit_empty_fields(item, schema.element(), key));
        }
        (Value::Object(entries), Shape::Object) => entries.retain(|key, inner| {
            let Some(field) = schema.fields.iter().find(|field| field.name == key) else { return false };
            omit_empty_fields(inner, field.schema(), key);
            let is_pointer = keeps_false || matches!(field.schema().shape, Shape::Object | Shape::Integer);
            !inner.is_null() && (field.is_required || is_pointer || !is_empty(inner))
        }),
        _ => {}
    }
}

/// `knownTypesNormalizer`: a Rollout's pod spec is compared as the type that it is, so `cpu: 0.5` is `cpu: 500m`.
pub fn normalize_known_types(object: &mut Value) {
    let Some(rollout) = Rollout::cast(object).filter(|rollout| rollout.spec().template().has_spec()) else { return };
    let mut template = rollout.spec().template().clone();
    if decode_part(template.spec_mut().json_mut(), Schema::named("PodSpec"), "").is_ok() {
        Rollout::of_mut(object).spec_mut().template_mut().set_spec(typed::read(&template).spec());
    }
}
