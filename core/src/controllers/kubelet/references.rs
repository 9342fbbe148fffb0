//! The ConfigMaps and Secrets that a pod mounts, or reads its environment from.
//!
//! Upstream: `makeEnvironmentVariables` in `pkg/kubelet/kubelet_pods.go`; `MakePayload` in `pkg/volume/configmap` and
//! `pkg/volume/secret`.

use sai_kinds::ObjectRef;
use sai_kinds::views::{ConfigMap, Container, ObjectVolume, Pod, Secret, Volume};

use crate::cluster::{Absent, Context};

/// An object, or one key of it, that is not optional.
pub(super) struct Reference {
    pub object: ObjectRef,
    pub key: Option<String>,
}

impl Reference {
    fn to(pod: &Pod, kind: &str, name: &str, key: Option<&str>) -> Reference {
        Reference { object: ObjectRef::new(kind, pod.namespace(), name), key: key.map(str::to_owned) }
    }

    fn not_found(&self) -> String {
        format!("{} {:?} not found", self.object.kind.to_lowercase(), self.object.name)
    }
}

/// The first that is missing. All are looked for, so that the learner is told of all at once.
fn first_missing(ctx: &mut Context, references: Vec<Reference>) -> Option<Reference> {
    let checked = references.into_iter().map(|it| (ctx.require(&it.object, it.key.as_deref()).err(), it));
    let missing: Vec<_> = checked.filter_map(|(absent, reference)| Some((reference, absent?))).collect();
    let (mut reference, absent) = missing.into_iter().next()?;
    reference.key.take_if(|_| absent == Absent::Object);
    Some(reference)
}

/// What a container's environment lacks, with the kubelet's message.
pub(super) fn missing_variable(ctx: &mut Context, pod: &Pod, container: &Container) -> Option<(Reference, String)> {
    let wholes = container.env_from().iter().flat_map(|source| {
        let both = [(ConfigMap::KIND, source.config_map_ref()), (Secret::KIND, source.secret_ref())];
        let required = both.into_iter().filter(|(_, whole)| whole.exists() && !whole.optional());
        required.map(|(kind, whole)| Reference::to(pod, kind, whole.name(), None))
    });
    let keys = container.env().iter().map(|variable| variable.value_from()).flat_map(|source| {
        let both = [(ConfigMap::KIND, source.config_map_key_ref()), (Secret::KIND, source.secret_key_ref())];
        let required = both.into_iter().filter(|(_, key)| key.exists() && !key.optional());
        required.map(|(kind, key)| Reference::to(pod, kind, key.name(), Some(key.key())))
    });
    let reference = first_missing(ctx, wholes.chain(keys).collect())?;
    let ObjectRef { kind, namespace, name } = &reference.object;
    let message = match &reference.key {
        Some(key) => format!("couldn't find key {key} in {kind} {namespace}/{name}"),
        None => reference.not_found(),
    };
    Some((reference, message))
}

/// What a volume lacks, with the kubelet's message.
pub(super) fn missing_content(ctx: &mut Context, pod: &Pod, volume: &Volume) -> Option<(Reference, String)> {
    let mut references = Vec::new();
    let projected = volume.projected().sources().iter().map(|source| (source.config_map(), source.secret()));
    for (map, secret) in [(volume.config_map(), volume.secret())].into_iter().chain(projected) {
        references.extend(volume_references(pod, ConfigMap::KIND, map));
        references.extend(volume_references(pod, Secret::KIND, secret));
    }
    let reference = first_missing(ctx, references)?;
    let cause = match &reference.key {
        Some(key) if reference.object.kind == Secret::KIND => format!("references non-existent secret key: {key}"),
        Some(key) => format!("configmap references non-existent config key: {key}"),
        None => reference.not_found(),
    };
    Some((reference, format!("MountVolume.SetUp failed for volume {:?} : {cause}", volume.name())))
}

fn volume_references(pod: &Pod, kind: &str, source: &ObjectVolume) -> Vec<Reference> {
    let name = if source.has_secret_name() { source.secret_name() } else { source.name() };
    if name.is_empty() || source.optional() {
        return Vec::new();
    }
    let keys = source.items().iter().map(|item| Some(item.key()));
    [None].into_iter().chain(keys).map(|key| Reference::to(pod, kind, name, key)).collect()
}
