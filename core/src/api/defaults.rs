//! A pod template's defaults and label checks, in the shape in which the Rollout controller asks for them.

use sai_kinds::pod;
use sai_lang::json::object;
use serde_json::Value;

pub(crate) fn fill_pod_spec(spec: &mut Value) {
    if let Ok(mut template) = pod::normalised_template(&object([("spec", spec.clone())])) {
        *spec = template["spec"].take();
    }
}

pub(crate) fn template_label_objection(template: &Value) -> Option<String> {
    let first = pod::serving_template_faults(template).into_iter().next()?;
    first.path.starts_with("spec.template.metadata").then_some(first.message)
}
