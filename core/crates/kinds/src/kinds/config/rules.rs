//! The API server's defaults and checks.
//!
//! Upstream: `ValidateConfigMap` and `ValidateSecret` in `pkg/apis/core/validation`.

use base64::prelude::{BASE64_STANDARD, Engine};
use sai_lang::json::{Json, child_path};
use serde_json::Value;

use crate::admission::{Fault, Faults, Field, NameRule, Remedy, Stage, default};
use crate::korean::{self, formats, rules};

const ACCOUNT: &str = "kubernetes.io/service-account.name";
const DATA_BYTES: usize = 1 << 20;

pub(super) fn secret_defaults(secret: &mut Value, _: Option<&Value>) {
    default(secret, "type", "Opaque");
    for (key, text) in secret.unset("stringData").unwrap_or_default().entries("") {
        secret.set(&child_path("data", key), BASE64_STANDARD.encode(text.text("")));
    }
}

pub(super) fn check_map(map: Field, faults: &mut Faults) {
    let (texts, binaries) = (map.at("data"), map.at("binaryData"));
    let bytes = check_keys(texts, faults) + check_keys(binaries, faults) / 4 * 3;
    for (key, entry) in texts.entries().filter(|(key, _)| binaries.value.get(key).is_some()) {
        let explanation = korean::only_one("data binaryData");
        faults.push(entry.showing(&key.into()).invalid("duplicate of key present in binaryData", explanation));
    }
    check_size(bytes, faults);
}

pub(super) fn check_secret(secret: Field, faults: &mut Faults) {
    let (data, secret_type) = (secret.at("data"), secret.at("type"));
    let bytes = check_keys(data, faults) / 4 * 3;
    check_size(bytes, faults);
    if secret_type.text() == "kubernetes.io/service-account-token" && secret.value.annotation(ACCOUNT).is_none() {
        let message = format!("metadata.annotations[{ACCOUNT}]: Required value");
        faults.push(Fault::new(Stage::Value, "type", message, rules::TOKEN_ACCOUNT.to_owned()));
    }
    let has = |key: &str| data.value.get(key).is_some();
    let needed: &[&str] = match secret_type.text() {
        "kubernetes.io/dockercfg" => &[".dockercfg"],
        "kubernetes.io/dockerconfigjson" => &[".dockerconfigjson"],
        "kubernetes.io/basic-auth" if !has("username") && !has("password") => &["username", "password"],
        "kubernetes.io/ssh-auth" => &["ssh-privatekey"],
        "kubernetes.io/tls" => &["tls.crt", "tls.key"],
        _ => &[],
    };
    for key in needed.iter().filter(|key| !has(key)) {
        let explanation = rules::secret_needs(secret_type.text(), key);
        faults.push(Fault::new(Stage::Value, "type", format!("data[{key}]: Required value"), explanation));
    }
    for (_, entry) in data.entries().filter(|(key, _)| key.starts_with(".docker") && needed.contains(key)) {
        let decoded = BASE64_STANDARD.decode(entry.text().replace(['\r', '\n'], "")).unwrap_or_default();
        if !serde_json::from_slice::<Value>(&decoded).is_ok_and(|config| config.is_object()) {
            faults.push(
                entry.showing(&"<secret contents redacted>".into()).invalid("invalid JSON", rules::DOCKER_CONFIG),
            );
        }
    }
}

/// Returns the length of all the values.
fn check_keys(data: Field, faults: &mut Faults) -> usize {
    for (key, entry) in data.entries() {
        for breach in NameRule::DataKey.breaches(key) {
            faults
                .push(entry.showing(&key.into()).invalid(&breach, formats::rule(NameRule::DataKey)).with(Remedy::Key));
        }
    }
    data.entries().map(|(_, entry)| entry.text().len()).sum()
}

fn check_size(bytes: usize, faults: &mut Faults) {
    if bytes > DATA_BYTES {
        let message = format!("data: Too long: may not be more than {DATA_BYTES} bytes");
        faults.push(Fault::new(Stage::Value, "data", message, rules::DATA_TOO_LARGE.to_owned()));
    }
}

pub(super) fn check_update(live: &Value, object: Field, faults: &mut Faults) {
    object.check_unchanged(live, &["type"], faults);
    for path in ["immutable", "data", "binaryData"] {
        if live.flag("immutable") && live.at(path) != object.value.at(path) {
            faults
                .push(object.at(path).forbidden("field is immutable when `immutable` is set", korean::immutable(path)));
        }
    }
}
