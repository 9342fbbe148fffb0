//! What a container finds at its mounts. ConfigMaps and Secrets are read once, as it starts.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_kinds::views::{self, ConfigMap, PersistentVolumeClaim, Pod, Secret};
use sai_shell::{Data, Doubt, Files, Gap, Image};

use crate::cluster::Cluster;
use crate::cluster::process::{Mount, Volume};

#[derive(Clone, Copy)]
pub(super) enum Source {
    ConfigMap,
    Secret,
}

impl Source {
    /// `None` if there is no such object, or only one that was made up.
    pub fn entries(self, cluster: &Cluster, pod: &Pod, name: &str) -> Option<BTreeMap<String, Data>> {
        let decoded = |(key, encoded): (&str, &str)| {
            let text = STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            (key.to_owned(), text.map_or_else(|| Data::unknown(Doubt::Gap(Gap::File(key.to_owned()))), Data::known))
        };
        Some(match self {
            Source::Secret => Secret::of(cluster.store.get(&Secret::address(pod.namespace(), name))?)
                .data()
                .iter()
                .map(decoded)
                .collect(),
            Source::ConfigMap => {
                let map = ConfigMap::of(cluster.store.get(&ConfigMap::address(pod.namespace(), name))?);
                let texts = map.data().iter().map(|(key, text)| (key.to_owned(), Data::known(text)));
                texts.chain(map.binary_data().iter().map(decoded)).collect()
            }
        })
    }
}

/// Works on a container's volumes from outside it, as Argo's executor does.
pub(crate) fn with_volumes<T>(
    cluster: &mut Cluster,
    pod: &Pod,
    container: &views::Container,
    work: impl FnOnce(&mut Files) -> T,
) -> T {
    let mut files = Files::new("/", Image::Empty);
    let mut mounts = mount(cluster, pod, container, &mut files);
    read_first(cluster, pod, container, &mut mounts, &mut files);
    let result = work(&mut files);
    cluster.processes.write_volumes(&mut mounts, &files);
    result
}

/// Fills the mounts that are only read, and gives those that are shared.
pub(super) fn mount(cluster: &Cluster, pod: &Pod, container: &views::Container, files: &mut Files) -> Vec<Mount> {
    let mut in_order: Vec<_> = container.volume_mounts().iter().collect();
    in_order.sort_by_key(|mount| mount.mount_path().len());
    let mut shared = Vec::new();
    for mount in in_order {
        let (path, sub_path) = (mount.mount_path(), mount.sub_path());
        let volume = pod
            .spec()
            .volumes()
            .iter()
            .find(|volume| volume.name() == mount.name() && mount.sub_path_expr().is_empty());
        let made_up = || made_up_claim(cluster, pod, mount);
        if let Some(volume) = volume.and_then(|volume| writable(cluster, pod, volume)).or_else(made_up) {
            files.share(path);
            shared.push(Mount::new(volume, sub_path, path));
        } else if let Some(entries) = volume.and_then(|volume| projected(cluster, pod, volume)) {
            match entries.get(sub_path) {
                Some(file) => files.put(path, file.clone()),
                None => files.put_folder(path),
            }
            let inside = if sub_path.is_empty() { String::new() } else { format!("{sub_path}/") };
            for (name, data) in entries {
                name.strip_prefix(&inside)
                    .into_iter()
                    .for_each(|name| files.put(&format!("{path}/{name}"), data.clone()));
            }
        } else if volume.is_some_and(|volume| volume.config_map().exists() || volume.secret().exists()) {
            // An object that was made up is taken to have its keys, as it is for a variable.
            files.put_assumed(path);
        } else {
            files.put_unknown(path);
        }
    }
    shared
}

/// Reads the shared mounts as a process starts. A claim that was made up may hold more than pods have written to it.
pub(super) fn read_first(
    cluster: &Cluster,
    pod: &Pod,
    container: &views::Container,
    mounts: &mut [Mount],
    files: &mut Files,
) {
    cluster.processes.read_volumes(mounts, files);
    for mount in container.volume_mounts().iter().filter(|mount| made_up_claim(cluster, pod, mount).is_some()) {
        files.put_unknown(mount.mount_path());
    }
}

/// Not for a `subPath`, which may be a file as well as a folder.
fn made_up_claim(cluster: &Cluster, pod: &Pod, mount: &views::VolumeMount) -> Option<Volume> {
    let volume = pod.spec().volumes().iter().find(|volume| volume.name() == mount.name())?;
    let claim = volume.persistent_volume_claim().claim_name();
    let is_made_up =
        !claim.is_empty() && cluster.store.get(&PersistentVolumeClaim::address(pod.namespace(), claim)).is_none();
    (is_made_up && mount.sub_path().is_empty() && mount.sub_path_expr().is_empty())
        .then(|| Volume { owner: format!("{}/{claim}", pod.namespace()), name: String::new() })
}

/// A claim that was made here starts empty.
fn writable(cluster: &Cluster, pod: &Pod, volume: &views::Volume) -> Option<Volume> {
    if volume.has_empty_dir() {
        return Some(Volume { owner: pod.uid().to_owned(), name: volume.name().to_owned() });
    }
    let claim = cluster
        .store
        .get(&PersistentVolumeClaim::address(pod.namespace(), volume.persistent_volume_claim().claim_name()))?;
    Some(Volume { owner: PersistentVolumeClaim::of(claim).uid().to_owned(), name: String::new() })
}

/// The files of a ConfigMap or Secret volume, by their paths in it.
fn projected(cluster: &Cluster, pod: &Pod, volume: &views::Volume) -> Option<BTreeMap<String, Data>> {
    let (map, secret) = (volume.config_map(), volume.secret());
    let (entries, is_optional, items): (_, _, Vec<(&str, &str)>) = if map.exists() {
        let items = map.items().iter().map(|item| (item.key(), item.path()));
        (Source::ConfigMap.entries(cluster, pod, map.name()), map.optional(), items.collect())
    } else {
        let items = secret.present()?.items().iter().map(|item| (item.key(), item.path()));
        (Source::Secret.entries(cluster, pod, secret.secret_name()), secret.optional(), items.collect())
    };
    let entries = entries.or_else(|| is_optional.then(BTreeMap::new))?;
    let chosen = items.iter().filter_map(|(key, path)| Some(((*path).to_owned(), entries.get(*key)?.clone())));
    Some(if items.is_empty() { entries } else { chosen.collect() })
}
