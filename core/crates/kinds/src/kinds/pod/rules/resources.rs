//! Upstream: `validateResourceRequirements`.

use sai_lang::json::plain;

use crate::admission::{Faults, Field, NameRule};
use crate::korean::{self, rules};
use crate::quantity::Amount;

pub(super) fn check(resources: Field, faults: &mut Faults) {
    let (limits, requests) = (resources.at("limits"), resources.at("requests"));
    for (name, limit) in limits.entries() {
        check_entry(name, limit, faults);
    }
    for (name, request) in requests.entries() {
        check_entry(name, request, faults);
        let (asked, limit) = (Amount::of(request.value).unwrap_or(Amount::ZERO), &limits.value[name]);
        let is_shared = !is_device(name) && !name.starts_with("hugepages-");
        let (demand, explanation) = match Amount::of(limit) {
            Ok(limit) if !is_shared && asked.nanos != limit.nanos => ("equal to", rules::DEVICE_LIMIT),
            Ok(limit) if asked.nanos > limit.nanos => ("less than or equal to", rules::REQUEST_OVER_LIMIT),
            Err(_) if !is_shared => {
                let fault = limits.required("Limit must be set for non overcommitable resources");
                faults.push(fault.explained(rules::DEVICE_LIMIT));
                continue;
            }
            _ => continue,
        };
        let detail = format!("must be {demand} {name} limit of {}", plain(limit));
        faults.push(requests.showing(request.value).invalid(&detail, explanation));
    }
}

/// An extended resource, such as a GPU.
fn is_device(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

fn check_entry(name: &str, entry: Field, faults: &mut Faults) {
    let mut breaches = NameRule::Key.breaches(name);
    let is_standard = ["cpu", "memory", "ephemeral-storage"].contains(&name) || name.starts_with("hugepages-");
    if !name.contains('/') && !is_standard {
        if breaches.is_empty() && name != "storage" {
            breaches.push("must be a standard resource type or fully qualified".to_owned());
        }
        breaches.push("must be a standard resource for containers".to_owned());
    }
    for breach in breaches {
        faults.push(entry.showing(&name.into()).invalid(&breach, rules::RESOURCE_NAME));
    }
    let amount = Amount::of(entry.value).unwrap_or(Amount::ZERO);
    if amount.nanos < 0 {
        faults.push(entry.invalid("must be greater than or equal to 0", korean::at_least(0)));
    }
    if is_device(name) && !amount.is_whole() {
        faults.push(entry.invalid("must be an integer", rules::DEVICE_LIMIT));
    }
}
