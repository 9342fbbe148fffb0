//! `get rollout` and `get experiment`: a summary above the tree.

use sai_lang::json::Json;
use serde_json::Value;

use super::progress::{self, count};
use super::tree::{self, Tree};
use super::{as_cached, kind_argument, named};
use crate::cluster::Context;
use crate::command::{Args, CommandResult};
use crate::reason::plugin::PluginReason;
use crate::store::Store;
use sai_kinds::experiment::TEMPLATE_NAME;

pub(super) fn run(ctx: &mut Context, args: &Args) -> CommandResult {
    let object = named(ctx, args, kind_argument(args, ["Rollout", "Experiment"])?, 1).map_err(as_cached)?;
    if args.is_set("--watch") {
        ctx.explain(PluginReason::PrintedOnce);
    }
    let is_rollout = object.kind() == "Rollout";
    let (phase, message) = if is_rollout {
        progress::phase(&object)
    } else {
        (object.text("status.phase"), object.text("status.message"))
    };
    let mut printed = String::new();
    let mut field = |name: &str, value: &str| printed += &(format!("{name:17}{value}").trim_end().to_owned() + "\n");
    field("Name:", object.name());
    field("Namespace:", object.namespace());
    field("Status:", &tree::with_icon(phase));
    if !message.is_empty() {
        field("Message:", message);
    }
    if is_rollout {
        field("Strategy:", progress::strategy(&object));
    }
    if object.has("spec.strategy.canary") {
        field("  Step:", &progress::step(&object).unwrap_or_default());
        field("  SetWeight:", &progress::set_weight(&object).to_string());
        field("  ActualWeight:", &actual_weight(ctx.store(), &object).to_string());
    }
    for (position, image) in images(ctx.store(), &object).iter().enumerate() {
        field(if position == 0 { "Images:" } else { "" }, image);
    }
    if is_rollout {
        field("Replicas:", "");
        field("  Desired:", &object.int("spec.replicas").unwrap_or(1).to_string());
        field("  Current:", &count(&object, "replicas").to_string());
        for name in ["Updated", "Ready", "Available"] {
            field(&format!("  {name}:"), &count(&object, &format!("{}Replicas", name.to_lowercase())).to_string());
        }
    }
    Ok(format!("{printed}\n{}", Tree::of(ctx.store(), &object, ctx.now())).into())
}

/// Without a router it is the canary's share of the available pods.
fn actual_weight(store: &Store, rollout: &Value) -> i64 {
    let (full, available) = (progress::full_weight(rollout), count(rollout, "availableReplicas"));
    if progress::steps_reached(rollout).is_none() {
        full
    } else if available <= 0 {
        0
    } else if !rollout.has("spec.strategy.canary.trafficRouting") {
        let sets = store.owned_by(rollout, "ReplicaSet");
        let canary = sets.iter().find(|set| tree::tags(rollout, set).contains(&"canary"));
        canary.map_or(0, |set| count(set, "availableReplicas")) * full / available
    } else if rollout.has("status.canary.weights") {
        rollout.int("status.canary.weights.canary.weight").unwrap_or(0)
    } else {
        progress::set_weight(rollout)
    }
}

/// The images of the ReplicaSets that have pods, by name, each with its roles.
fn images(store: &Store, root: &Value) -> Vec<String> {
    let experiments = store.owned_by(root, "Experiment");
    let mut images: Vec<(String, Vec<String>)> = Vec::new();
    for owner in std::iter::once(root).chain(experiments.iter().map(|experiment| &**experiment)) {
        for set in store.owned_by(owner, "ReplicaSet").iter().filter(|set| count(set, "replicas") > 0) {
            let mut roles: Vec<String> = tree::tags(owner, set).into_iter().map(str::to_owned).collect();
            roles.extend(set.annotation(TEMPLATE_NAME).map(|name| format!("Σ:{name}")));
            for image in set.items("spec.template.spec.containers").iter().map(|container| container.text("image")) {
                match images.binary_search_by(|(known, _)| known.as_str().cmp(image)) {
                    Err(position) => images.insert(position, (image.to_owned(), roles.clone())),
                    Ok(position) => {
                        let known = &mut images[position].1;
                        known.extend(roles.iter().cloned());
                        known.sort();
                        known.dedup();
                    }
                }
            }
        }
    }
    let line = |(image, roles): (String, Vec<String>)| match roles.is_empty() {
        true => image,
        false => format!("{image} ({})", roles.join(", ")),
    };
    images.into_iter().map(line).collect()
}
