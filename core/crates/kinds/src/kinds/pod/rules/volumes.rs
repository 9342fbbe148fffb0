//! Upstream: `ValidateVolumes` and `ValidateVolumeMounts`.

use std::collections::BTreeSet;

use crate::admission::{Faults, Field, NameRule};
use crate::korean::{self, rules};

/// The sources in the order in which upstream looks at them, each with the field that it cannot do without.
const SOURCES: [(&str, &str); 9] = [
    ("emptyDir", ""),
    ("hostPath", "path"),
    ("secret", "secretName"),
    ("nfs", "server"),
    ("persistentVolumeClaim", "claimName"),
    ("downwardAPI", ""),
    ("configMap", "name"),
    ("projected", ""),
    ("csi", "driver"),
];

/// Returns the names of the sound volumes, which alone can be mounted.
pub(super) fn check(volumes: Field, faults: &mut Faults) -> BTreeSet<String> {
    let mut sound = BTreeSet::new();
    for volume in volumes.items() {
        let before = faults.len();
        let mut sources: Vec<_> = volume.entries().filter(|(key, _)| *key != "name").collect();
        sources.sort_by_key(|(key, _)| SOURCES.iter().position(|(name, _)| name == key).unwrap_or(SOURCES.len()));
        if let Some((kind, source)) = sources.first() {
            check_source(kind, *source, faults);
        }
        for (kind, _) in sources.iter().skip(1) {
            let explanation = korean::only_one(&format!("{} {kind}", sources[0].0));
            faults.push(volume.at(kind).forbidden("may not specify more than 1 volume type", explanation));
        }
        let name = volume.at("name");
        name.require_format(NameRule::Label, faults);
        if sound.contains(name.text()) {
            faults.push(name.duplicate());
        }
        if faults.len() == before {
            sound.insert(name.text().to_owned());
        }
    }
    sound
}

fn check_source(kind: &str, source: Field, faults: &mut Faults) {
    let source = source.by_name(kind);
    if let Some((_, needed)) = SOURCES.iter().find(|(name, needed)| *name == kind && !needed.is_empty()) {
        source.at(needed).require(faults);
    }
    check_mode(source.at("defaultMode"), faults);
    for item in source.at("items").items() {
        if kind != "downwardAPI" {
            item.at("key").require(faults);
        }
        item.at("path").require(faults);
        check_relative(item.at("path"), faults);
        check_mode(item.at("mode"), faults);
    }
}

fn check_mode(mode: Field, faults: &mut Faults) {
    if mode.int().is_some_and(|mode| !(0..=0o777).contains(&mode)) {
        faults.push(mode.invalid("must be a number between 0 and 0777 (octal), both inclusive", rules::FILE_MODE));
    }
}

fn check_relative(path: Field, faults: &mut Faults) {
    if path.text().starts_with('/') {
        faults.push(path.invalid("must be a relative path", rules::RELATIVE_PATH));
    }
    if path.text().split('/').any(|part| part == "..") {
        faults.push(path.invalid("must not contain '..'", rules::RELATIVE_PATH));
    }
}

pub(super) fn check_mounts(mounts: Field, volumes: &BTreeSet<String>, faults: &mut Faults) {
    let mut paths = BTreeSet::new();
    for mount in mounts.items() {
        let (name, path) = (mount.at("name"), mount.at("mountPath"));
        name.require(faults);
        if !volumes.contains(name.text()) {
            faults.push(name.showing(&name.text().into()).not_found(rules::MOUNT_WITHOUT_VOLUME));
        }
        path.require(faults);
        if !paths.insert(path.text().to_owned()) {
            faults.push(path.invalid("must be unique", rules::MOUNT_PATH_TWICE));
        }
        // Kubernetes leaves the index out of this path.
        check_relative(mounts.at("subPath").showing(&mount.value["subPath"]), faults);
    }
}
