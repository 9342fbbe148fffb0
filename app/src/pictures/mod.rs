//! The pictures of the cluster. What they show is computed in `sai_core::view`; this only turns it into elements.

mod analysis;
mod application;
mod events;
mod flow;
mod gap;
mod notifications;
pub(crate) mod parts;
mod rendering;
mod rollout;
mod schedule;
mod templates;
mod workflow;
mod workloads;

use leptos::prelude::*;
use sai_core::cluster::Cluster;
use sai_core::view::{self, Panel};

pub(crate) use self::gap::{gap, gap_figure};
use self::parts::{Pick, line, stack};
use crate::state::use_session;

/// The gap has a place of its own, as has the comparison.
fn folds(panel: &Panel) -> bool {
    !matches!(panel, Panel::Gap | Panel::Compare)
}

/// The panels that the lesson names, open, and then the others that have something to show.
pub(crate) fn pictures() -> AnyView {
    let session = use_session();
    let shown = Memo::new(move |_| {
        let named: Vec<_> =
            session.panels.with(|names| names.iter().filter_map(|name| Panel::from_name(name)).collect());
        let first: Vec<_> = named.iter().copied().filter(folds).collect();
        let rest = Panel::ALL
            .into_iter()
            .filter(folds)
            .filter(|panel| !first.contains(panel) && session.cluster(|cluster| panel.has_objects(cluster)));
        let rest: Vec<_> = rest.map(|panel| (panel, first.is_empty())).collect();
        first.into_iter().map(|panel| (panel, true)).chain(rest).collect::<Vec<_>>()
    });
    view! {
        <div class="pictures">
            <For each=move || shown.get() key=|(panel, open)| (panel.name(), *open) children=|(panel, open)| section(panel, open) />
            {move || {
                let hint = "아직 표시할 오브젝트가 없습니다. 편집기에서 Rollout이나 Workflow를 적용해 보세요.";
                shown.with(Vec::is_empty).then(|| line("empty", hint))
            }}
        </div>
    }
    .into_any()
}

fn section(panel: Panel, open: bool) -> AnyView {
    let session = use_session();
    let is_open = RwSignal::new(open);
    let pick = Pick::new();
    view! {
        <details
            class="pic-panel"
            data-panel=panel.name()
            open=open
            on:toggle=move |event| is_open.set(event_target::<web_sys::HtmlDetailsElement>(&event).open())
        >
            <summary>{panel.title()}</summary>
            // A folded picture is not computed.
            {move || is_open.get().then(|| match panel {
                // It keeps what was picked in it while the cluster changes.
                Panel::Rendering => rendering::panel(),
                _ => session.cluster(|cluster| body(panel, cluster, pick)),
            })}
        </details>
    }
    .into_any()
}

fn body(panel: Panel, cluster: &Cluster, pick: Pick) -> AnyView {
    match panel {
        Panel::Rollout => stack(panel, view::rollout::rollouts(cluster), |picture| rollout::card(picture, pick)),
        Panel::Workloads => stack(panel, view::workloads::workloads(cluster), |picture| workloads::card(picture, pick)),
        Panel::Autoscaler => stack(panel, view::autoscaler::autoscalers(cluster), workloads::autoscaler),
        Panel::Analysis => stack(panel, view::analysis::analyses(cluster), analysis::card),
        Panel::Schedule => stack(panel, view::schedule::schedules(cluster), schedule::card),
        Panel::Events => events::panel(view::events::events(cluster)),
        Panel::Workflow => workflow::panel(cluster, pick),
        Panel::Templates => stack(panel, view::templates::frozen_templates(cluster), templates::card),
        Panel::Application => application::panel(cluster),
        Panel::Notifications => notifications::panel(view::notifications::channel(cluster)),
        Panel::Gap | Panel::Rendering | Panel::Compare => ().into_any(),
    }
}
