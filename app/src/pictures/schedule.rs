//! A CronWorkflow's or a CronJob's turns on a time axis, and the buttons that pass a schedule's time.

use leptos::prelude::*;
use sai_core::view::Tone;
use sai_core::view::schedule::{Lane, Mark, Row, SchedulePicture};

use super::parts::{self, badge, block, group, image, line, mark, maybe, placed, text, tone_class};
use crate::state::{Aim, use_session};
use crate::widgets::button;

const DAY_SECONDS: i64 = 86_400;

pub(super) fn card(picture: SchedulePicture) -> AnyView {
    let mut cells: Vec<_> =
        picture.lanes.iter().flat_map(|it| [text("lane-name", it.name), lane(it, picture.now)]).collect();
    cells.extend([text("", ""), block("pic-axis", picture.axis.iter().map(|time| text("", time)).collect())]);
    let row =
        |Row { utc, korea, fate, detail }: &Row| vec![text("", utc), text("", korea), badge(fate), text("", detail)];
    let rows: Vec<_> = picture.rows.iter().map(row).collect();
    let body = vec![
        line("", &picture.sentence),
        line("pic-note", &picture.zone_warning),
        group("lanes schedule", "일정의 차례", cells),
        line("pic-note", &picture.tally),
        pass_time(&picture),
        maybe((!rows.is_empty()).then(|| parts::table("최근 차례", &["UTC", "한국 시간", "결과", "설명"], rows))),
        line("pic-message", &picture.message),
        parts::offers(picture.offers),
    ];
    parts::card(&picture.object, &picture.rule, parts::standing(&picture.footing, Some(&picture.standing)), body)
}

fn lane(lane: &Lane, now: f64) -> AnyView {
    let bar = |it: &Mark| {
        let face = if it.tone == Tone::Quiet { Vec::new() } else { vec![mark(it.tone)] };
        placed(&format!("lane-bar lane-run {}", tone_class(it.tone)), it.start, it.end, face)
    };
    let bars = lane.marks.iter().map(bar).chain([placed("lane-now", now, 0.0, Vec::new())]).collect();
    let texts: Vec<_> = lane.marks.iter().map(|it| it.text.as_str()).collect();
    image(
        "lane",
        &format!("{}: {}", lane.name, if texts.is_empty() { "없음".to_owned() } else { texts.join("\n") }),
        bars,
    )
}

/// A schedule never keeps the cluster from being settled, so "끝까지" does not reach its next turn.
fn pass_time(picture: &SchedulePicture) -> AnyView {
    let session = use_session();
    let to_next =
        picture.next.map(|next| button("small", "다음 차례까지", move || session.run_to(Aim::Until(next))));
    let a_day = button("small", "하루 보내기", move || {
        session.run_to(Aim::Until(session.peek(|timeline| timeline.cluster().now) + DAY_SECONDS));
    });
    block("row", vec![maybe(to_next), a_day])
}
