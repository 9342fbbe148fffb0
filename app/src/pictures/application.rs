//! An Argo CD Application: sync and health apart, the waves of its sync, what differs from Git, and all that it has made.

use leptos::prelude::*;
use sai_core::cluster::Cluster;
use sai_core::view::application::{self, ApplicationPicture, Lane, LaneTask, Lanes, Question, Row, SetPicture};
use sai_core::view::{Listing, Panel};
use sai_kinds::ObjectRef;

use super::parts::{self, badge, block, fold, group, line, maybe, object_link, table, text, tone_class};
use crate::state::use_session;
use crate::widgets::coded;

/// The ApplicationSets, and then the Applications.
pub(super) fn panel(cluster: &Cluster) -> AnyView {
    let (sets, applications) = (application::sets(cluster), application::applications(cluster));
    let cards = sets.shown.into_iter().map(set_card).chain(applications.shown.into_iter().map(card));
    let cards = Listing { shown: cards.collect(), omitted: sets.omitted + applications.omitted };
    parts::stack(Panel::Application, cards, |card| card)
}

fn set_card(picture: SetPicture) -> AnyView {
    let remarks = picture.remarks.iter().map(|remark| block("pic-note", vec![coded(remark)]));
    let body =
        [line("pic-message", &picture.message)].into_iter().chain(remarks).chain([tree(&picture.rows)]).collect();
    parts::card(&picture.set, "ApplicationSet", parts::standing(&picture.footing, picture.health.as_ref()), body)
}

fn card(picture: ApplicationPicture) -> AnyView {
    let policy = picture.policy.iter().map(|(name, is_on)| {
        text(if *is_on { "badge info" } else { "badge" }, &format!("{name} {}", if *is_on { "켬" } else { "끔" }))
    });
    let differences = picture.differences.shown.iter().map(|difference| {
        [&difference.field, &difference.in_git, &difference.live].map(|words| text("pic-code", words)).into()
    });
    let history = picture.history.iter().map(|sync| {
        vec![
            text("pic-clock", &sync.time.clock()),
            text("pic-code", &sync.commit),
            text("", &sync.subject),
            text("", sync.cause),
        ]
    });
    let listed = |label, heads, rows: Vec<Vec<AnyView>>| maybe((!rows.is_empty()).then(|| table(label, heads, rows)));
    let history = (!picture.history.is_empty()).then(|| {
        fold(
            vec![text("", "동기화 이력")],
            false,
            vec![listed("동기화 이력", &["시각", "커밋", "메시지", "계기"], history.collect())],
        )
    });
    let failure = picture.failure.as_ref().map(|failure| {
        let words = vec![coded(&failure.explanation), line("pic-message", &failure.message)];
        group("callout bad pic-failure", "실패한 이유", words)
    });
    let body = vec![
        maybe(failure),
        block("questions", vec![question(&picture.sync), question(&picture.health)]),
        block("pic-badges", policy.collect()),
        line("pic-note", &picture.operation),
        picture.remarks.iter().map(|remark| block("pic-note", vec![coded(remark)])).collect::<Vec<_>>().into_any(),
        maybe(picture.lanes.as_ref().map(lanes)),
        listed("Git과 다른 필드", &["다른 필드", "Git", "클러스터"], differences.collect()),
        parts::omitted(picture.differences.omitted, "필드"),
        tree(&picture.resources),
        maybe(history),
        parts::offers(picture.offers),
    ];
    parts::card(&picture.application, &picture.source, parts::standing(&picture.footing, None), body)
}

fn question(question: &Question) -> AnyView {
    let head = block("row", vec![text("caption", question.label), badge(&question.status)]);
    group("question", question.label, vec![head, line("pic-note", question.meaning)])
}

/// An object that is not in the cluster has no YAML to open.
fn name(object: &ObjectRef, name: &str, is_live: bool) -> AnyView {
    let words = format!("{}/{name}", object.kind);
    if is_live { object_link(object, &words) } else { text("sync-absent", &words) }
}

fn lanes(lanes: &Lanes) -> AnyView {
    let mut rows = vec![line("pic-note", &lanes.title), parts::omitted(lanes.passed, "앞쪽 웨이브")];
    rows.extend(lanes.lanes.shown.iter().map(lane));
    rows.push(parts::omitted(lanes.lanes.omitted, "웨이브"));
    group("sync-lanes", "웨이브와 훅", rows)
}

fn lane(lane: &Lane) -> AnyView {
    let wave = format!("웨이브 {}", lane.wave);
    let head = block("sync-lane-head", vec![text("sync-phase", lane.phase), text("pic-note", &wave)]);
    let mut body = vec![block("sync-tasks", lane.tasks.shown.iter().map(task).collect())];
    body.push(parts::omitted(lane.tasks.omitted, "오브젝트"));
    body.extend(lane.waits_for.iter().map(|sentence| block("sync-waits", vec![coded(sentence)])));
    let class = format!("sync-lane tone-{}", tone_class(lane.tone));
    group(&class, &format!("{} {wave}", lane.phase), vec![head, block("sync-lane-body", body)])
}

fn task(task: &LaneTask) -> AnyView {
    let role = maybe(task.is_hook.then(|| text("pic-note", "훅")));
    let class = if task.is_hook { "sync-task sync-hook" } else { "sync-task" };
    block(class, vec![role, name(&task.object, &task.name, task.is_live), badge(&task.status)])
}

fn tree(rows: &Listing<Row>) -> AnyView {
    let cells = rows.shown.iter().map(|row| {
        let pods = row.pods.shown.iter().map(|(pod, health)| {
            let (session, pod, label) = (use_session(), pod.clone(), format!("파드 {}: {}", pod.name, health.text));
            view! {
                <button
                    type="button"
                    class=format!("tree-pod tone-{}", tone_class(health.tone))
                    title=label.clone()
                    aria-label=label
                    on:click=move |_| session.inspect(pod.clone())
                >
                    {parts::mark(health.tone)}
                </button>
            }
            .into_any()
        });
        let more = (row.pods.omitted > 0).then(|| text("pic-note", &format!("+{}", row.pods.omitted)));
        let object =
            vec![name(&row.object, &row.object.name, row.is_live), block("tree-pods", pods.chain(more).collect())];
        let class = if row.depth > 0 { "tree-node tree-child" } else { "tree-node" };
        let node =
            parts::placed(class, row.depth as f64, 0.0, vec![block("tree-name", object), line("pic-note", row.note)]);
        vec![node, maybe(row.sync.as_ref().map(badge)), maybe(row.health.as_ref().map(badge))]
    });
    let table = (!rows.shown.is_empty()).then(|| table("리소스", &["리소스", "동기화", "헬스"], cells.collect()));
    vec![maybe(table), parts::omitted(rows.omitted, "리소스")].into_any()
}
