//! Takes the values out of a dump's Secrets, before its text is kept anywhere.

use sai_kinds::views::{Object, Secret};
use sai_lang::yaml;
use serde_json::Value;

use super::{is_stored, korean};

/// Cheap enough for every keystroke.
fn may_hold_one(text: &str) -> bool {
    text.contains("Secret") && text.contains("uid")
}

/// The keys stay, since pods ask for them. Annotations go, since tools keep whole copies of the object in them.
fn blank(secret: &mut Value) -> bool {
    let before = secret.clone();
    for field in ["data", "stringData"] {
        let values = secret.get_mut(field).and_then(Value::as_object_mut).into_iter().flatten();
        values.for_each(|(_, value)| *value = "".into());
    }
    Object::of_mut(secret).metadata_mut().clear_annotations();
    *secret != before
}

/// The text to keep in place of this one, or `None` if it has no stored Secret's value. A text that may have some and
/// cannot be read is refused, in Korean.
pub fn without_secrets(text: &str) -> Result<Option<String>, String> {
    if !may_hold_one(text) {
        return Ok(None);
    }
    let has_secret_line = |line: &str| line.replace(['"', ',', ' ', '-'], "") == "kind:Secret";
    let mut documents: Vec<Value> = match yaml::parse(text) {
        Ok(documents) => documents.into_iter().map(|document| document.value).collect(),
        // A manifest that is being typed has no resourceVersion, and must still be kept.
        Err(problems) if text.contains("resourceVersion") && text.lines().any(has_secret_line) => {
            return Err(korean::cannot_drop_secrets(&problems));
        }
        Err(_) => return Ok(None),
    };
    let mut has_changed = false;
    for document in &mut documents {
        // The items of a typed list leave their kind out.
        let all_are = Object::of(document).kind() == "SecretList";
        let objects = match document.get("items").is_some_and(Value::is_array) {
            true => document["items"].as_array_mut().map_or(&mut [][..], Vec::as_mut_slice),
            false => std::slice::from_mut(document),
        };
        for secret in objects.iter_mut().filter(|it| is_stored(it) && (all_are || Secret::cast(it).is_some())) {
            has_changed |= blank(secret);
        }
    }
    Ok(has_changed.then(|| documents.iter().map(yaml::to_string).collect::<Vec<_>>().join("---\n")))
}
