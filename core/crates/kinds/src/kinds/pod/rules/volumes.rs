//! Upstream: `ValidateVolumes` and `ValidateVolumeMounts`.

use std::collections::BTreeSet;

use super::environment;
use crate::admission::{Faults, Field, NameRule};
use crate::korean::{self, rules};
use crate::quantity::Amount;

/// The sources in the order in which upstream looks at them, each with the field that it cannot do without.
const SOURCES: [(&str, &str); 10] = [
    ("emptyDir", ""),
    ("hostPath", "path"),
    ("secret", "secretName"),
    ("nfs", "server"),
    ("persistentVolumeClaim", "claimName"),
    ("downwardAPI", ""),
    ("configMap", "name"),
    ("projected", ""),
    ("csi", "driver"),
    ("ephemeral", "volumeClaimTemplate"),
];

const LEAST_TOKEN_SECONDS: i64 = 600;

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
    check_files(kind, source, faults);
    let (path, limit) = (source.at("path"), source.at("sizeLimit"));
    match kind {
        "emptyDir" if Amount::of(limit.value).is_ok_and(|amount| amount.nanos < 0) => {
            faults.push(limit.forbidden("SizeLimit field must be a valid resource quantity", korean::at_least(0)));
        }
        "hostPath" => check_no_way_up(path, faults),
        "nfs" if !path.text().starts_with('/') => {
            path.require(faults);
            faults.push(path.showing(&path.text().into()).invalid("must be an absolute path", rules::ABSOLUTE_PATH));
        }
        "projected" => check_projections(source, faults),
        "ephemeral" if source.at("volumeClaimTemplate").exists() => {
            crate::claim::rules::check(source.at("volumeClaimTemplate"), faults);
        }
        _ => {}
    }
}

fn check_files(kind: &str, source: Field, faults: &mut Faults) {
    for item in source.at("items").items() {
        if kind == "downwardAPI" {
            environment::check_downward_file(source, item, faults);
        } else {
            item.at("key").require(faults);
        }
        item.at("path").require(faults);
        check_relative(item.at("path"), faults);
        check_mode(item.at("mode"), faults);
    }
}

fn check_projections(volume: Field, faults: &mut Faults) {
    let mut paths = BTreeSet::new();
    for projection in volume.at("sources").items() {
        for kind in ["secret", "configMap", "downwardAPI"] {
            let Some(source) = projection.at(kind).present() else { continue };
            if kind != "downwardAPI" {
                source.at("name").require(faults);
            }
            check_files(kind, source, faults);
            if source.at("items").items().any(|item| !paths.insert(item.at("path").text().to_owned())) {
                let explanation = korean::repeated_item("path");
                faults
                    .push(volume.showing(source.at("name").value).invalid("conflicting duplicate paths", explanation));
            }
        }
        let Some(token) = projection.at("serviceAccountToken").present() else { continue };
        let lifetime = token.at("expirationSeconds");
        if lifetime.int().is_some_and(|seconds| seconds < LEAST_TOKEN_SECONDS) {
            let explanation = korean::at_least(LEAST_TOKEN_SECONDS);
            faults.push(lifetime.invalid("may not specify a duration less than 10 minutes", explanation));
        }
        let path = volume.at("path").showing(&token.value["path"]);
        path.require(faults);
        check_relative(path, faults);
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
    check_no_way_up(path, faults);
}

fn check_no_way_up(path: Field, faults: &mut Faults) {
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
        for key in ["subPath", "subPathExpr"] {
            check_relative(mounts.at(key).showing(&mount.value[key]), faults);
        }
        if !mount.at("subPath").is_empty() && !mount.at("subPathExpr").is_empty() {
            let explanation = korean::only_one("subPath subPathExpr");
            faults.push(mount.at("subPathExpr").invalid("subPathExpr and subPath are mutually exclusive", explanation));
        }
    }
}
