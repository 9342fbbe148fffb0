//! The EventSources and Sensors, and each event's way between them.

use leptos::prelude::*;
use sai_core::view::Panel;
use sai_core::view::events::{EventsPicture, Leg, Party, Way};

use super::parts::{self, badge, block, fold, group, line, maybe, object_link, omitted, sign, text};
use crate::widgets::coded;

pub(super) fn panel(picture: EventsPicture) -> AnyView {
    let EventsPicture { parties, ways } = picture;
    let has_no_way = ways.shown.is_empty() && !parties.shown.is_empty();
    let hint = has_no_way
        .then(|| line("pic-note", "아직 이벤트가 없습니다. 웹훅이라면 터미널에서 curl 명령으로 요청을 보내 보세요."));
    let mut events: Vec<_> = ways.shown.iter().map(way).collect();
    events.extend([omitted(ways.omitted, "이벤트"), maybe(hint)]);
    block(
        "event-picture",
        vec![group("event-ways", "최근 이벤트", events), parts::stack(Panel::Events, parties, party)],
    )
}

fn party(party: Party) -> AnyView {
    let notes = party.notes.iter().map(|note| line("pic-note", note));
    let body = [line("pic-message", &party.trouble)].into_iter().chain(notes).collect();
    parts::card(&party.object, &party.summary, parts::standing(&party.footing, Some(&party.standing)), body)
}

fn way(way: &Way) -> AnyView {
    let head = vec![text("event-title", &way.title), text("pic-note", &way.time), text("pic-note", "데이터 보기")];
    let data = fold(head, false, vec![line("pic-code event-data", &way.data)]);
    block("event-way", [data].into_iter().chain(way.legs.iter().map(leg)).collect())
}

fn leg(leg: &Leg) -> AnyView {
    let arrows = leg.stations.iter().flat_map(|station| [sign("event-arrow", "→"), badge(station)]).skip(1);
    let links = leg.sensor.iter().chain(&leg.written).map(|object| object_link(object, &object.to_string()));
    let sentence = view! { <p>{coded(&leg.sentence)}</p> }.into_any();
    block("event-leg", vec![block("event-stations", arrows.chain(links).collect()), sentence])
}
