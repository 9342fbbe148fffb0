//! The names of environment variables. The API server takes almost any, but the controller calls Kubernetes' checks
//! without that option, so a template that works in a Deployment can be an InvalidSpec in a Rollout.
//!
//! Upstream: `allowAllPodValidationOptions` in `pkg/apis/rollouts/validation/validation.go`.

use sai_kinds::views::PodTemplate;

use super::{Checked, invalid};
use crate::reason::rollout::SpecRule;

const RULE: &str = "a valid environment variable name must consist of alphabetic characters, digits, '_', '-', or '.', \
    and must not start with a digit (e.g. 'my.env-name',  or 'MY_ENV.NAME',  or 'MyEnvName1', \
    regex used for validation is '[-._a-zA-Z][-._a-zA-Z0-9]*')";

fn is_strict(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter))
}

pub(super) fn check(template: &PodTemplate) -> Checked {
    let pod = template.spec();
    for (list, containers) in [("containers", pod.containers()), ("initContainers", pod.init_containers())] {
        for (place, container) in containers.iter().enumerate() {
            let names = container.env().iter().enumerate().map(|(at, it)| (("env", at, "name"), it.name()));
            let imports =
                container.env_from().iter().enumerate().map(|(at, it)| (("envFrom", at, "prefix"), it.prefix()));
            if let Some(((field, at, key), name)) = names.chain(imports).find(|(_, name)| !is_strict(name)) {
                let path = format!("spec.template.spec.{list}[{place}].{field}[{at}].{key}");
                return Err(invalid(SpecRule::VariableName, &path, name, RULE));
            }
        }
    }
    Ok(())
}
