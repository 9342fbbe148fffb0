//! The world panel's forms, read into patches for the world. The world itself then checks the values.

use std::collections::BTreeSet;

use sai_lang::json::{Json, object, plain};
use sai_lang::yaml::{self, Document};
use serde_json::Value;

use crate::cluster::Cluster;
use crate::korean::workbench as korean;
use crate::world::{Entry, World};

/// A patch that sets one value, or with null removes it.
pub fn patch(keys: &[&str], value: Value) -> Value {
    keys.iter().rev().fold(value, |inner, key| {
        let mut outer = Value::Null;
        outer[*key] = inner;
        outer
    })
}

/// A typed number. Nothing stands for the default, and other text is kept for the world to refuse by name.
pub fn number(text: &str) -> Value {
    match text.trim() {
        "" => Value::Null,
        text => match (text.parse::<i64>(), text.parse::<f64>().ok()) {
            (Ok(whole), _) => whole.into(),
            (_, Some(real)) if real.is_finite() => real.into(),
            _ => text.into(),
        },
    }
}

/// A typed percentage as a share. The error is in Korean.
pub fn share(percent: &str) -> Result<Value, String> {
    match number(percent) {
        Value::Null => Ok(Value::Null),
        typed => match typed.as_f64().filter(|percent| (0.0..=100.0).contains(percent)) {
            Some(percent) => Ok(((percent * 1e6).round() / 1e8).into()),
            None => Err(korean::not_a_percentage(percent)),
        },
    }
}

/// Scripts the replies to a query or URL, one to a line. The error is in Korean.
pub fn answer(request: &str, replies: &str) -> Result<Value, String> {
    let read = |(at, line): (usize, &str)| match yaml::parse_own(line) {
        Ok(documents) => documents.into_iter().next().map(|document| Ok(document.value)),
        Err(problems) => problems.first().map(|problem| Err(korean::unreadable_reply(at + 1, &problem.explanation))),
    };
    let replies: Vec<Value> = replies.lines().enumerate().filter_map(read).collect::<Result<_, _>>()?;
    if request.trim().is_empty() || replies.is_empty() {
        return Err(korean::ANSWER_INCOMPLETE.to_owned());
    }
    Ok(patch(&["answers", request.trim()], replies.into()))
}

/// Says what a program does. The error is in Korean.
pub fn program(name: &str, seconds: &str, exit_codes: &str, output: &str) -> Result<Value, String> {
    if name.trim().is_empty() {
        return Err(korean::PROGRAM_UNNAMED.to_owned());
    }
    let codes: Vec<Value> = exit_codes.split([',', ' ']).map(number).filter(|code| !code.is_null()).collect();
    let mut settings = object([("exitCodes", codes.into()), ("output", output.into())]);
    settings.set("seconds", number(seconds));
    Ok(patch(&["programs", name.trim()], settings))
}

/// The texts of the form for a fault with conditions.
pub struct FaultForm<'a> {
    pub name: &'a str,
    pub image: &'a str,
    /// Each as `NAME=VALUE`.
    pub env: &'a str,
    pub config_map: &'a str,
    pub from_age: &'a str,
    pub until_age: &'a str,
    pub error_percent: &'a str,
    pub latency: &'a str,
}

/// The error is in Korean.
pub fn fault(form: &FaultForm) -> Result<Value, String> {
    let pair = |text: &str| match text.split_once('=') {
        Some((name, value)) => Ok(patch(&[name.trim()], value.trim().into())),
        None if text.trim().is_empty() => Ok(Value::Null),
        None => Err(korean::not_a_pair(text)),
    };
    let settings = object([
        ("image", Some(form.image.trim()).filter(|image| !image.is_empty()).into()),
        ("env", pair(form.env)?),
        ("configMap", pair(form.config_map)?),
        ("fromAgeSeconds", number(form.from_age)),
        ("untilAgeSeconds", number(form.until_age)),
        ("errorRate", share(form.error_percent)?),
        ("latencyMs", number(form.latency)),
    ]);
    if form.name.trim().is_empty() || settings["errorRate"].is_null() && settings["latencyMs"].is_null() {
        return Err(korean::FAULT_INCOMPLETE.to_owned());
    }
    Ok(patch(&["faults", form.name.trim()], settings))
}

/// What the world says of an entry, in a few words.
pub fn summary(entry: &Entry, value: &Value) -> String {
    match entry {
        Entry::Program(_) => crate::world::korean::program(value),
        Entry::Replies(_) => value.items("").iter().map(plain).collect::<Vec<_>>().join(" → "),
        Entry::Fault(_) => crate::world::korean::fault(value),
        Entry::Metric(_) => super::metric_form::summary(value),
        Entry::Image(_) | Entry::Outcome(_) => plain(value),
    }
}

/// Moves what the world says of an entry to another name.
pub fn rename(world: &World, entry: &Entry, name: &str) -> Value {
    let mut renamed = patch(&[entry.section(), name], world.entry(entry).clone());
    renamed[entry.section()][entry.name()] = Value::Null;
    renamed
}

/// Every image that the world, the cluster or the editor mentions.
pub fn images<'a>(cluster: &Cluster, documents: impl Iterator<Item = &'a Document>) -> Vec<String> {
    let mut found = BTreeSet::new();
    found.extend(cluster.world.settings().entries("images").map(|(name, _)| name.clone()));
    for document in documents {
        collect_images(&document.value, &mut found);
    }
    for object in ["Rollout", "ReplicaSet"].into_iter().flat_map(|kind| cluster.store.of_kind(kind)) {
        collect_images(object.at("spec.template"), &mut found);
    }
    found.into_iter().collect()
}

fn collect_images(value: &Value, found: &mut BTreeSet<String>) {
    found.extend(value["image"].as_str().filter(|image| !image.contains("{{")).map(str::to_owned));
    for child in value.entries("").map(|(_, child)| child).chain(value.items("")) {
        collect_images(child, found);
    }
}
