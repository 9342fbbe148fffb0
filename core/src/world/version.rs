//! What a version is called, and how it answers, when its pods have several containers.

use sai_kinds::views::{Container, PodSpec, PodTemplate};
use serde_json::Value;

use super::World;

const DEFAULT_CONTAINER: &str = "kubectl.kubernetes.io/default-container";

/// An image's tag, which is the metrics' `version` label.
pub fn tag(image: &str) -> &str {
    let named = image.split('@').next().unwrap_or_default();
    // A colon before a slash is a registry's port.
    named.rsplit_once(':').map(|(_, tag)| tag).filter(|tag| !tag.contains('/')).unwrap_or("latest")
}

/// An image without its tag and digest.
pub fn repository(image: &str) -> &str {
    let named = image.split('@').next().unwrap_or_default();
    named.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(named, |(repository, _)| repository)
}

fn containers(spec: &PodSpec) -> impl Iterator<Item = &Container> + Clone {
    spec.containers().iter().chain(spec.init_containers())
}

fn image_of<'a>(spec: &'a PodSpec, name: &str) -> Option<&'a str> {
    containers(spec).find(|container| container.name() == name).map(|container| container.image())
}

/// Which containers tell the versions of one workload apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Naming {
    /// The one that says most comes first.
    containers: Vec<String>,
}

impl Naming {
    /// Those whose image differs among `templates`. While none does, the one that looks most like the application.
    pub fn of(owner: &str, templates: &[&PodTemplate], world: &World) -> Naming {
        let Some(newest) = templates.last() else { return Naming::default() };
        let varies = |name: &str| {
            let mut images = templates.iter().filter_map(|template| image_of(template.spec(), name));
            images.next().is_some_and(|first| images.any(|other| other != first))
        };
        let mut ranked: Vec<_> = containers(newest.spec()).collect();
        if ranked.len() > 1 {
            ranked.sort_by_cached_key(|container| std::cmp::Reverse(likeness(container, owner, newest, world)));
        }
        let changed: Vec<_> = ranked.iter().filter(|container| varies(container.name())).collect();
        let telling = if changed.is_empty() { ranked.iter().take(1).collect() } else { changed };
        Naming { containers: telling.iter().map(|container| container.name().to_owned()).collect() }
    }

    /// The images by which people call this version.
    pub fn images<'a>(&self, spec: &'a PodSpec) -> Vec<&'a str> {
        let images: Vec<_> = self.containers.iter().filter_map(|name| image_of(spec, name)).collect();
        if images.is_empty() {
            spec.containers().iter().take(1).map(|container| container.image()).collect()
        } else {
            images
        }
    }

    /// The first of [`Self::images`].
    pub fn image<'a>(&self, spec: &'a PodSpec) -> &'a str {
        self.images(spec).first().copied().unwrap_or_default()
    }

    /// The container that has [`Self::image`].
    pub fn container(&self) -> Option<&str> {
        self.containers.first().map(String::as_str)
    }
}

/// The signs that a container is the application and no helper, the strongest first.
fn likeness(container: &Container, owner: &str, template: &PodTemplate, world: &World) -> [bool; 5] {
    let (metadata, name) = (template.metadata(), container.name());
    let program = repository(container.image()).rsplit('/').next().unwrap_or_default();
    let app_names = [Some(owner), metadata.labels().get("app"), metadata.labels().get("app.kubernetes.io/name")];
    [
        template.spec().containers().iter().any(|other| other.name() == name),
        metadata.annotations().get(DEFAULT_CONTAINER) == Some(name),
        app_names.contains(&Some(name)) || app_names.contains(&Some(program)),
        ["app", "main"].contains(&name),
        world.described_images().any(|image| repository(image) == repository(container.image())),
    ]
}

/// How a pod answers requests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answering {
    pub error_rate: f64,
    pub latency_ms: f64,
}

impl Answering {
    /// From the world's entries for a pod's images and faults.
    pub(super) fn of<'a>(causes: impl Iterator<Item = &'a Value>) -> Answering {
        let (mut error_rate, mut slowest) = (0.0, None);
        for cause in causes {
            let rate = cause["errorRate"].as_f64().unwrap_or(0.0);
            error_rate = error_rate + rate - error_rate * rate;
            slowest = slowest.into_iter().chain(cause["latencyMs"].as_f64()).reduce(f64::max);
        }
        Answering { error_rate, latency_ms: slowest.unwrap_or(super::settings::DEFAULT_LATENCY_MS) }
    }
}
