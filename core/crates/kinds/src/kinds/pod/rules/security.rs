//! Upstream: `validatePodSpecSecurityContext` and `ValidateSecurityContext`.

use std::collections::BTreeSet;

use crate::admission::{Faults, Field};
use crate::korean::{self, rules};

/// Of a pod or of a container.
pub(super) fn check(context: Field, faults: &mut Faults) {
    let groups = context.at("supplementalGroups");
    for id in ["fsGroup", "runAsUser", "runAsGroup"].iter().map(|name| context.at(name)).chain(groups.items()) {
        if id.int().is_some_and(|id| !(0..=i32::MAX.into()).contains(&id)) {
            faults.push(id.invalid("must be between 0 and 2147483647, inclusive", korean::at_least(0)));
        }
    }
    let mut names = BTreeSet::new();
    for setting in context.at("sysctls").items() {
        let name = setting.at("name");
        name.require(faults);
        if !names.insert(name.text().to_owned()) {
            faults.push(name.duplicate());
        }
    }
    check_profile(context.at("seccompProfile"), "seccompProfile", "seccomp", faults);
    if *context.at("allowPrivilegeEscalation").value == false && context.at("privileged").flag() {
        let detail = "cannot set `allowPrivilegeEscalation` to false and `privileged` to true";
        faults.push(context.invalid(detail, rules::PRIVILEGED));
    }
    check_profile(context.at("appArmorProfile"), "appArmorProfile", "AppArmor", faults);
}

fn check_profile(profile: Field, key: &str, system: &str, faults: &mut Faults) {
    let (kind, file) = (profile.at("type"), profile.at("localhostProfile"));
    if profile.exists() && kind.is_empty() {
        faults.push(kind.required(&format!("type is required when {key} is set")));
    } else if kind.text() == "Localhost" && !file.exists() {
        faults.push(file.required(&format!("must be set when {system} type is Localhost")));
    } else if kind.text() != "Localhost" && file.exists() {
        let detail = format!("can only be set when {system} type is Localhost");
        faults.push(
            file.showing(profile.value).invalid(&detail, korean::not_with("localhostProfile", "type", kind.text())),
        );
    }
}
