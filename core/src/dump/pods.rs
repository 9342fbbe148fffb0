//! What a dump's pods tell of their images, and of the pods that will follow them.

use std::collections::BTreeSet;

use sai_kinds::pod;
use sai_kinds::views::{Pod, Strings};
use sai_kinds::workflow::executor::EMISSARY;
use sai_lang::time::Time;
use serde_json::{Value, json};

use super::korean;
use crate::cluster::imported::{self, Imported};
use crate::world::{Fault, World};

/// A pod that is younger and shows no trouble may still be on its way.
const STARTING_SECONDS: i64 = 120;

fn all(objects: &[Value]) -> impl Iterator<Item = &Pod> + Clone {
    objects.iter().filter_map(Pod::cast)
}

pub(super) fn adapt(pod: &mut Pod) {
    for container in pod.spec_mut().containers_mut() {
        let words = container.command().to_vec();
        // The real executor takes flags before the two dashes.
        if words.get(1).is_some_and(|word| word == "emissary") {
            let own = words.iter().map(String::as_str).skip_while(|word| *word != "--").skip(1);
            container.set_command(EMISSARY.into_iter().chain(own).collect::<Strings>());
        }
    }
}

/// Each container's image as its spec names it, with the trouble that it is in.
fn troubles(pod: &Pod) -> impl Iterator<Item = (&str, Option<Fault>)> {
    pod.spec().init_containers().iter().chain(pod.spec().containers()).map(move |container| {
        let status = pod::statuses(pod).find(|status| status.name() == container.name());
        let fault = match status.map(|status| status.state().waiting().reason_text()) {
            Some("ImagePullBackOff" | "ErrImagePull") => Some(Fault::ImagePullBackOff),
            Some("CrashLoopBackOff") => Some(Fault::CrashLoopBackOff),
            _ => None,
        };
        (container.image(), fault)
    })
}

/// A patch for the world. An image that runs well in some pod is not at fault.
pub(super) fn faults(objects: &[Value], world: &World) -> Value {
    let sound: BTreeSet<_> =
        all(objects).filter(|it| pod::is_serving(it.json())).flat_map(|it| pod::images(it.json())).collect();
    let mut patch = json!({});
    for (image, fault) in all(objects).flat_map(troubles) {
        if let Some(fault) = fault.filter(|_| !sound.contains(image) && world.image(image).fault.is_none()) {
            patch["images"][image]["fault"] = fault.reason().into();
        }
    }
    patch
}

fn is_starting(pod: &Pod, now: Option<Time>) -> bool {
    let is_calm = pod::statuses(pod).all(|status| {
        ["", "ContainerCreating", "PodInitializing"].contains(&status.state().waiting().reason_text())
            && status.restart_count().unwrap_or(0) == 0
    });
    let is_unschedulable = pod.status().conditions().of_type(pod::SCHEDULED).status() == "False";
    let is_young = now.is_some_and(|now| now - pod.created_at() < STARTING_SECONDS);
    !pod::is_serving(pod.json()) && is_young && is_calm && !is_unschedulable
}

/// `now` is given if it is known how old the pods were.
pub(super) fn remember(objects: &[Value], now: Option<Time>, world: &World, imported: &mut Imported) {
    let living = all(objects).filter(|pod| !pod.is_terminating() && !pod::is_finished(pod.json()));
    let (batch, serving): (Vec<_>, Vec<_>) = living.partition(|pod| pod::is_batch(pod.json()));
    imported.caveats.extend((!batch.is_empty()).then(|| korean::RUN_AGAIN.to_owned()));
    let hopeful = serving.iter().filter(|pod| pod::is_serving(pod.json()) || is_starting(pod, now));
    let hopeful: BTreeSet<_> = hopeful.filter_map(|pod| Some(pod.controller()?.uid())).collect();
    for pod in serving.into_iter().filter(|pod| !is_starting(pod, now)) {
        let faults = imported::faults(pod, world);
        // The world has the rest covered where it knows the fault.
        let owner =
            pod.controller().filter(|owner| !hopeful.contains(owner.uid()) && faults.iter().all(Option::is_none));
        if let Some(owner) = owner {
            imported.doomed.insert(owner.uid().to_owned(), (faults.clone(), pod.status().clone()));
        }
        imported.kept.insert(pod.uid().to_owned(), faults);
    }
}
