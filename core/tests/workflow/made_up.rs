//! What a container finds in a volume or an image that the simulator has not seen.

use sai_core::action::Action;
use sai_core::step::NoticeKind;
use serde_json::{Value, json};

use crate::lab::{Lab, in_turn, manifest, sh, spec, step};

/// Runs two scripts in turn, each with this volume at `/data`, in a world that makes up what is missing.
fn with_volume(volume: Value, first: &str, second: &str) -> Lab {
    let mounted = || json!({"container": {"volumeMounts": [{"name": "data", "mountPath": "/data"}]}});
    let main = in_turn(&[step("first"), step("second")]);
    let templates = json!([main, sh("first", first, mounted()), sh("second", second, mounted())]);
    let mut lab = Lab::default();
    lab.act(Action::World(json!({"assumeMissing": true})));
    lab.apply(&manifest("Workflow", "build", spec(templates, json!({"volumes": [volume]}))));
    lab.settle();
    lab
}

#[test]
fn a_made_up_claim_keeps_what_is_written_and_may_hold_more() {
    let claim = || json!({"name": "data", "persistentVolumeClaim": {"claimName": "old"}});
    assert_eq!(with_volume(claim(), "echo a > /data/note", "grep a /data/note").verdict().0, "Succeeded");
    let lab = with_volume(claim(), "echo a > /data/note", "cat /data/other");
    assert!(lab.verdict().0 == "Running" && lab.asks(NoticeKind::Missing, "/data/other"));
}

#[test]
fn a_made_up_secret_has_its_keys_and_their_values_are_asked_for() {
    let secret = || json!({"name": "data", "secret": {"secretName": "login"}});
    let lab = with_volume(secret(), "true", "cat /data/user");
    assert_eq!((lab.verdict().0, lab.is_assumed()), ("Succeeded", true));
    let lab = with_volume(secret(), "true", "grep admin /data/user");
    assert!(lab.verdict().0 == "Running" && lab.asks(NoticeKind::Missing, "/data/user"));
}

#[test]
fn the_curl_image_has_alpines_shell() {
    let image = json!({"container": {"image": "curlimages/curl:8.5.0"}});
    let main = sh("main", "echo a >& /tmp/out && [[ -s /tmp/out ]]", image);
    assert_eq!(Lab::finished(json!([main]), json!({})).verdict(), ("Succeeded", ""));
}
