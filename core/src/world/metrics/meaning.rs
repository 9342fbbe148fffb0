//! What a label can stand for, and the values that it then has.
//!
//! Some labels depend on how a company has set things up: `service` is whichever Service its Prometheus scrapes the pod
//! through. Such a label has several values, and the query picks the one that it asks for. The request still counts once.

use sai_kinds::pod;
use sai_kinds::views::Service;
use sai_lang::promql::Matcher;
use serde_json::Value;

use super::Survey;
use super::exporters::Vantage;
use super::origin::Origin;
use crate::world::traffic::{Front, nginx_front};
use crate::world::workload::hash_of;

const NAME_KEY: &str = "app.kubernetes.io/name";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Succeeded,
    Failed,
    /// It reached no pod.
    Unserved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::world) enum Meaning<'a> {
    Status,
    StatusClass,
    /// Its values for a success and for a failure.
    Words(&'a str, &'a str),
    Exception,
    ProxyFlags,
    /// Every request has whatever value the query asks for.
    Any,
    Fixed(&'static [&'static str]),
    /// The image's tag.
    Version,
    Hash,
    Pod,
    Instance,
    Container,
    Namespace,
    /// A Service that selects the pod.
    Service,
    Job,
    Workload,
    /// The first of these labels that the pod has, or else this word.
    FirstOf(&'static [&'static str], &'static str),
    CanonicalName,
    MeshWorkload,
    /// The Service that the request was sent to.
    Destination,
    DestinationHost,
    Ingress,
    IngressHost,
    IngressPath,
    IngressService,
    CanaryUpstream,
}

/// The meanings that a description can give by a word.
pub const WORDS: [&str; 9] =
    ["status", "statusClass", "version", "hash", "pod", "namespace", "service", "workload", "any"];

impl<'a> Meaning<'a> {
    pub fn parse(written: &'a Value) -> Option<Self> {
        if let Some(words) = written.as_object().filter(|words| words.len() == 2) {
            return Some(Meaning::Words(words.get("success")?.as_str()?, words.get("failure")?.as_str()?));
        }
        Self::named(written.as_str()?)
    }

    pub fn named(word: &str) -> Option<Self> {
        use Meaning::*;
        let meanings = [Status, StatusClass, Version, Hash, Pod, Namespace, Service, Workload, Any];
        WORDS.into_iter().zip(meanings).find(|(known, _)| *known == word).map(|(_, meaning)| meaning)
    }

    /// Its values, if it tells what became of a request.
    pub(super) fn of_outcome(self, outcome: Outcome) -> Option<Vec<String>> {
        let values: [&[&str]; 3] = match self {
            Meaning::Status => [&["200"], &["500"], &["503"]],
            Meaning::StatusClass => [&["2xx"], &["5xx"], &["5xx"]],
            // Spring Boot 2 writes the second.
            Meaning::Exception => [&["none", "None"], &["RuntimeException"], &[]],
            Meaning::ProxyFlags => [&["-"], &["-"], &["UH"]],
            Meaning::Words(success, failure) => {
                return Some(vec![if outcome == Outcome::Succeeded { success } else { failure }.to_owned()]);
            }
            _ => return None,
        };
        Some(owned(values[outcome as usize].iter().copied()))
    }

    pub(super) fn tells_outcome(self) -> bool {
        use Meaning::*;
        matches!(self, Status | StatusClass | Words(..) | Exception | ProxyFlags)
    }

    pub(super) fn tells_pod(self) -> bool {
        matches!(self, Meaning::Pod | Meaning::Instance)
    }
}

fn owned<'a>(values: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    values.into_iter().filter(|value| !value.is_empty()).map(str::to_owned).collect()
}

/// A pod's label as Prometheus names it.
pub(super) fn sanitized(key: &str) -> impl Iterator<Item = char> {
    key.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
}

/// The first of a label's values that its matchers accept. To rule one of them out is to rule out all.
pub(super) fn pick(matchers: &[Matcher], label: &str, mut values: Vec<String>) -> Option<String> {
    if values.is_empty() {
        values.push(String::new());
    }
    let own = || matchers.iter().filter(|matcher| matcher.label == label);
    let is_ruled_out = own().any(|matcher| matcher.is_negative() && values.iter().any(|value| !matcher.accepts(value)));
    values.into_iter().find(|value| !is_ruled_out && own().all(|matcher| matcher.accepts(value)))
}

impl Survey<'_> {
    /// The values of a label that does not tell the outcome, the most usual first.
    pub(super) fn values(
        &self,
        meaning: Option<Meaning>,
        vantage: Vantage,
        label: &str,
        origin: &Origin,
    ) -> Vec<String> {
        let mut own = origin.pod.labels().iter().filter(|_| vantage.is_in_pod());
        let own = own.find(|(key, _)| sanitized(key).eq(label.chars())).map(|(_, value)| value);
        let Some(meaning) = meaning else { return owned(own) };
        let (pod, services) = (origin.pod, origin.services.iter().map(String::as_str));
        // The Service that the requests came through is the likeliest to be meant.
        let services = services.clone().filter(|name| *name == origin.through).chain(services);
        let first_of = |keys: &[&str]| keys.iter().find_map(|key| pod.label(key));
        let front = |read: fn(&Front) -> String| {
            nginx_front(self.scene.store, origin.namespace, origin.through).iter().map(read).collect()
        };
        match meaning {
            Meaning::Fixed(values) => owned(values.iter().copied()),
            Meaning::Version => {
                let is_tag = |value: &&str| self.traffic.streams.iter().any(|stream| *stream.version == **value);
                owned([origin.version].into_iter().chain(own.filter(|value| !is_tag(value))))
            }
            Meaning::Hash => owned([hash_of(pod)]),
            Meaning::Pod => owned([origin.name]),
            Meaning::Instance => {
                let mut ports = pod.spec().containers().iter().flat_map(|container| container.ports());
                vec![format!("{}:{}", origin.address, ports.find_map(|port| port.container_port()).unwrap_or(80))]
            }
            Meaning::Container => owned(pod::lasting_containers(pod.spec()).map(|container| container.name())),
            Meaning::Namespace => owned([origin.namespace]),
            Meaning::Service => owned(services.chain(own)),
            Meaning::Job => {
                // A job with a Service's name scrapes only the pods that the Service selects.
                let is_free = |name: &&str| self.scene.store.find(Service::KIND, origin.namespace, name).is_none();
                owned(services.chain(app_names(origin).filter(is_free)).chain(own))
            }
            Meaning::Workload => owned(own.into_iter().chain(app_names(origin))),
            Meaning::FirstOf(keys, otherwise) => owned([first_of(keys).unwrap_or(otherwise)]),
            Meaning::CanonicalName | Meaning::MeshWorkload if !pod.exists() => owned(["unknown"]),
            Meaning::CanonicalName => {
                owned([first_of(&["service.istio.io/canonical-name", NAME_KEY, "app"]).unwrap_or(origin.workload)])
            }
            // Older releases of Istio do not know Rollouts, and name the ReplicaSet.
            Meaning::MeshWorkload => {
                let set = pod.label(sai_kinds::rollout::HASH_LABEL).map(|hash| format!("{}-{hash}", origin.workload));
                [origin.workload.to_owned()].into_iter().chain(set).collect()
            }
            Meaning::Destination => owned([origin.through]),
            Meaning::DestinationHost if !origin.through.is_empty() => {
                vec![format!("{}.{}.svc.cluster.local", origin.through, origin.namespace)]
            }
            Meaning::Ingress => front(|front| front.ingress.to_owned()),
            Meaning::IngressHost => front(|front| front.host.to_owned()),
            Meaning::IngressPath => front(|front| front.path.to_owned()),
            Meaning::IngressService => front(|front| front.service.to_owned()),
            Meaning::CanaryUpstream => front(|front| front.canary.clone()),
            _ => Vec::new(),
        }
    }
}

/// What the application may call itself.
fn app_names<'a>(origin: &Origin<'a>) -> impl Iterator<Item = &'a str> {
    let mut variables = origin.pod.spec().containers().iter().flat_map(|container| container.env());
    let spring = variables.find(|it| it.name() == "SPRING_APPLICATION_NAME").and_then(|it| it.value());
    [spring, Some(origin.workload), origin.pod.label(NAME_KEY), origin.pod.label("app")].into_iter().flatten()
}
