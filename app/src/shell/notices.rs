//! Where the simulator falls short of a real cluster, said right under the result that it bears on.

use leptos::prelude::*;
use sai_core::cluster::Cluster;
use sai_core::cluster::unmatched::unmatched;
use sai_core::korean::Korean;
use sai_core::step::{Notice, NoticeKind, Offer};
use sai_core::workbench::script as form;
use serde_json::Value;

use crate::state::use_session;
use crate::widgets::{Icon, button, coded, command_button, icon_button};
use crate::world;

#[derive(Clone, PartialEq)]
struct Line {
    kind: NoticeKind,
    text: String,
    remedy: Option<Remedy>,
}

#[derive(Clone, PartialEq)]
enum Remedy {
    Tell(Offer),
    /// A patch that gives an entry of the world the name that was meant.
    Rename(Value),
    Make {
        label: String,
        command: String,
    },
}

pub(super) fn notices() -> AnyView {
    let session = use_session();
    let dismissed = RwSignal::new(Vec::<String>::new());
    Effect::new(move || {
        session.opened.track();
        dismissed.set(Vec::new());
    });
    let shown = Memo::new(move |_| {
        let mut lines = session.cluster(lines);
        lines.retain(|line| !dismissed.read().contains(&line.text));
        lines
    });
    let item = move |Line { kind, text, remedy }| {
        let remedy = remedy.map(|remedy| match remedy {
            Remedy::Rename(patch) => {
                button("small", "이름 고치기", move || world::change(session, Ok(patch.clone())))
            }
            Remedy::Make { label, command } => command_button(&label, command),
            Remedy::Tell(offer) => {
                let label = if matches!(offer, Offer::Program(_)) { "결과 정하기" } else { "응답 정하기" };
                button("small", label, move || session.offer.set(Some(offer.clone())))
            }
        });
        let words = coded(&text);
        view! {
            <li>
                <p><b class="toned warn">{kind.korean()}</b> " " {words}</p>
                {remedy}
                {icon_button(Icon::Close, "안내 닫기", move || dismissed.write().push(text.clone()))}
            </li>
        }
    };
    view! {
        <div class="run-asides">
            {world::questions()}
            <div class="run-notices" role="log" aria-label="시뮬레이터의 안내" hidden=move || shown.read().is_empty()>
                <ul class="plain">{move || shown.get().into_iter().map(item).collect_view()}</ul>
            </div>
        </div>
    }
    .into_any()
}

/// The newest first, and each text once. An entry that matches nothing may be for later, so only a likely slip is told.
fn lines(cluster: &Cluster) -> Vec<Line> {
    let slips = unmatched(cluster).into_iter().filter_map(|slip| {
        let patch = form::rename(&cluster.world, &slip.entry, slip.meant.as_ref()?);
        Some(Line { kind: NoticeKind::Missing, text: slip.korean(), remedy: Some(Remedy::Rename(patch)) })
    });
    let lacks = cluster.lacks().into_iter().map(|lack| {
        let remedy = Remedy::Make { label: lack.label(), command: lack.command() };
        Line { kind: NoticeKind::Missing, text: lack.korean(), remedy: Some(remedy) }
    });
    let mut lines: Vec<Line> = lacks.chain(slips).collect();
    let is_answered = |notice: &Notice| notice.offer.iter().any(|offer| !cluster.world.entry(&offer.entry()).is_null());
    for notice in cluster.notices.iter().rev().filter(|notice| !is_answered(notice)) {
        if !lines.iter().any(|line| line.text == notice.text) {
            lines.push(Line {
                kind: notice.kind,
                text: notice.text.clone(),
                remedy: notice.offer.clone().map(Remedy::Tell),
            });
        }
    }
    lines
}
