//! Holds the lists of kinds, fields and help against each other.

use std::collections::BTreeSet;

use sai_kinds::served;
use sai_kinds::support::{self, Place, Support};
use serde_json::json;

/// The group and path of each simulated field from here down. A manifest never holds `status`, so it needs no help.
fn simulated(
    place: Place,
    is_kind: bool,
    found: &mut BTreeSet<(&'static str, &'static str)>,
    seen: &mut BTreeSet<String>,
) {
    for key in place.children().map(|entry| entry.key).filter(|key| !is_kind || *key != "status") {
        let child = place.child(key);
        let Some(entry) = child.entry.filter(|_| child.support == Support::Simulated) else { continue };
        found.insert((entry.group, entry.path));
        let is_kind = entry.inside.is_some_and(support::is_simulated);
        if seen.insert(format!("{:?} {} {}", place.group.map(|group| group.name), entry.group, entry.path)) {
            simulated(child, is_kind, found, seen);
        }
    }
}

fn simulated_fields(skips_status: bool) -> BTreeSet<(&'static str, &'static str)> {
    let (mut found, mut seen) = Default::default();
    // A kind that is only stored may share its name with a group, as Node does with a Workflow's nodes.
    for kind in served::all().filter(|kind| support::is_simulated(kind.name)) {
        simulated(Place::root(kind.name), skips_status, &mut found, &mut seen);
    }
    found
}

#[test]
fn every_simulated_field_has_its_help() {
    let fields = simulated_fields(true);
    let is_korean = |field: &(&str, &str)| support::HELP.get(field).is_some_and(|text| !text.is_ascii());
    let lacking: Vec<_> = fields.iter().filter(|field| !is_korean(field)).collect();
    assert!(lacking.is_empty(), "add these to the help.txt beside their fields.txt: {lacking:?}");
    assert!(fields.contains(&("CanaryStep", "setWeight")));
}

#[test]
fn no_help_is_left_without_its_field() {
    let fields = simulated_fields(false);
    let spare: Vec<_> = support::HELP.keys().filter(|field| !fields.contains(field)).collect();
    assert!(spare.is_empty(), "no fields.txt lists these as simulated: {spare:?}");
}

#[test]
fn every_name_of_a_kind_leads_to_it() {
    for kind in served::all() {
        let qualified = served::plural_name(kind.name);
        for word in kind.short_names.iter().chain(&[kind.name, kind.plural, &qualified]) {
            assert_eq!(served::resolve([], word).as_deref(), Some(kind.name), "{word}");
        }
    }
}

#[test]
fn a_namesake_of_another_group_is_another_kind() {
    let mesh = json!({"apiVersion": "appmesh.k8s.aws/v1beta2", "kind": "VirtualService"});
    let key = served::kind_key(&mesh);
    assert_eq!(key, "VirtualService.appmesh.k8s.aws");
    assert!(sai_kinds::spec_of(&mesh).is_none());
    let both = ["VirtualService", &key];
    assert_eq!(served::resolve(both, "virtualservices").unwrap(), "VirtualService");
    assert_eq!(served::resolve(both, "virtualservices.appmesh.k8s.aws").unwrap(), key);
    assert_eq!(served::resolve([&*key], "virtualservice").unwrap(), key);
    assert_eq!(served::resolve(["Service.serving.knative.dev"], "service").unwrap(), "Service");
}
