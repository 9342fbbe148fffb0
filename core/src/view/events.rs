//! Argo Events: who listens, and the way that each of the latest events took from its source to the triggers.

use sai_kinds::ObjectRef;
use sai_kinds::events::DEPLOYED;
use sai_kinds::views::{EventSource, Object, Sensor};
use sai_lang::korean::Korean;
use serde_json::Value;

use super::footing::Footing;
use super::objects::all;
use super::parts::{Listing, Status, Tone, joined};
use crate::cluster::Cluster;
use crate::controllers::events::bus::{self, Trace};
use crate::controllers::events::{Fate, how_to_send, permissions, readiness};
use crate::limits::PICTURE_OBJECTS;

/// The characters of an event's data that are shown.
const DATA_SHOWN: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub struct EventsPicture {
    pub parties: Listing<Party>,
    /// Newest first.
    pub ways: Listing<Way>,
}

/// An EventSource or a Sensor.
#[derive(Clone, Debug, PartialEq)]
pub struct Party {
    pub object: ObjectRef,
    pub footing: Footing,
    pub standing: Status,
    /// Its events, or its dependencies.
    pub summary: String,
    /// Why it takes no events.
    pub trouble: String,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    pub title: String,
    pub time: String,
    pub data: String,
    pub legs: Vec<Leg>,
}

/// An event's way to one trigger, as far as it came.
#[derive(Clone, Debug, PartialEq)]
pub struct Leg {
    pub sensor: Option<ObjectRef>,
    /// The source, the bus, the filters, the conditions and the trigger.
    pub stations: Vec<Status>,
    pub sentence: String,
    pub written: Option<ObjectRef>,
}

pub(super) fn declared(cluster: &Cluster) -> impl Iterator<Item = &Value> {
    all(cluster, EventSource::KIND).chain(all(cluster, Sensor::KIND))
}

pub fn events(cluster: &Cluster) -> EventsPicture {
    EventsPicture {
        parties: Listing::of(declared(cluster).collect(), PICTURE_OBJECTS, |it| party(cluster, Object::of(it))),
        ways: Listing::of(bus::traces(cluster).rev().collect(), PICTURE_OBJECTS, way),
    }
}

fn party(cluster: &Cluster, object: &Object) -> Party {
    let (source, sensor) = (EventSource::of(object.json()), Sensor::of(object.json()));
    let conditions = sensor.status().conditions();
    let refusal = conditions.iter().find(|condition| condition.status() == "False");
    let (standing, trouble) = match (readiness(cluster, object), refusal) {
        (Ok(_), None) => (Status::new(Tone::Good, "받는 중"), String::new()),
        (Ok(_), Some(refusal)) => (Status::new(Tone::Wait, "이전 선언으로 받는 중"), refusal.message().to_owned()),
        (Err(_), Some(refusal)) => (Status::new(Tone::Bad, refusal.reason()), refusal.message().to_owned()),
        (Err(idle), None) if conditions.is_true(DEPLOYED) => (Status::new(Tone::Busy, "준비 중"), idle.korean()),
        (Err(_), None) => (Status::new(Tone::Quiet, "배포 전"), String::new()),
    };
    let events = source.events().map(|event| format!("{}({})", event.name, event.source_type));
    let dependencies = sensor.spec().dependencies().iter();
    let dependencies = dependencies.map(|it| format!("{} ← {}/{}", it.name(), it.event_source_name(), it.event_name()));
    let parts: Vec<_> = events.chain(dependencies).take(PICTURE_OBJECTS).collect();
    let typed = source.events().filter(|event| !event.is_simulated()).take(PICTURE_OBJECTS);
    let notes = typed.map(|event| how_to_send(object.name(), event.name, event.source_type));
    Party {
        object: object.reference(),
        footing: Footing::of(cluster, object.json()),
        standing,
        summary: joined(&parts.iter().map(String::as_str).collect::<Vec<_>>()),
        trouble,
        notes: notes.chain([permissions(object)]).filter(|note| !note.is_empty()).collect(),
    }
}

fn way(trace: &Trace) -> Way {
    let Trace { event, at_source, hops } = trace;
    let hops = hops.iter().take(PICTURE_OBJECTS).map(|(sensor, fate)| leg(Some(sensor), fate));
    let legs: Vec<_> = hops.collect();
    Way {
        title: event.title(),
        time: event.time.clock(),
        data: event.data.chars().take(DATA_SHOWN).collect(),
        legs: if legs.is_empty() { vec![leg(None, at_source)] } else { legs },
    }
}

fn leg(sensor: Option<&ObjectRef>, fate: &Fate) -> Leg {
    use Fate::*;
    let (reached, tone) = match fate {
        DroppedAtSource { .. } => (0, Tone::Bad),
        Unclaimed { .. } | TooEarly | Unused { .. } | BrokenConditions { .. } => (1, Tone::Bad),
        Published { .. } | Queued { .. } => (1, Tone::Wait),
        NotTransformed { .. } | Rejected { .. } => (2, Tone::Bad),
        Awaiting { .. } => (3, Tone::Wait),
        Superseded { .. } => (3, Tone::Quiet),
        Throttled { .. } | Asks { .. } | Failed { retry_seconds: Some(_), .. } => (4, Tone::Wait),
        Failed { .. } => (4, Tone::Bad),
        Wrote { .. } | Ran { .. } | Requested { .. } | Logged { .. } | NothingToDelete { .. } | AssumedDone { .. } => {
            (4, Tone::Good)
        }
    };
    let station = |(place, name): (usize, &str)| {
        let tone = match place.cmp(&reached) {
            // A question may come from the filters as well as from the trigger.
            std::cmp::Ordering::Less if place >= 2 && matches!(fate, Asks { .. }) => Tone::Wait,
            std::cmp::Ordering::Less => Tone::Good,
            std::cmp::Ordering::Equal => tone,
            std::cmp::Ordering::Greater => Tone::Quiet,
        };
        Status::new(tone, name)
    };
    Leg {
        sensor: sensor.cloned(),
        stations: ["소스", "버스", "필터", "조건", "트리거"].into_iter().enumerate().map(station).collect(),
        sentence: fate.korean(),
        written: if let Wrote { object, .. } = fate { Some(object.clone()) } else { None },
    }
}
