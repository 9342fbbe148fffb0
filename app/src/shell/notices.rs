//! Where the simulator falls short of a real cluster, said right under the result that it bears on.

use leptos::prelude::*;
use sai_core::korean::Korean;
use sai_core::step::{Notice, Offer};
use sai_core::world::World;

use crate::state::use_session;
use crate::widgets::{Icon, button, coded, icon_button};

pub(super) fn notices() -> AnyView {
    let session = use_session();
    let dismissed = RwSignal::new(Vec::<Notice>::new());
    Effect::new(move || {
        session.opened.track();
        dismissed.set(Vec::new());
    });
    let shown = Memo::new(move |_| {
        session.cluster(|cluster| {
            let stands = |notice: &&Notice| !dismissed.read().contains(notice) && !is_answered(notice, &cluster.world);
            cluster.notices.iter().rev().filter(stands).cloned().collect::<Vec<_>>()
        })
    });
    let item = move |notice: Notice| {
        let offer = notice.offer.clone().map(|offer| {
            let label = if matches!(offer, Offer::Program(_)) { "결과 정하기" } else { "응답 정하기" };
            button("small", label, move || session.offer.set(Some(offer.clone())))
        });
        view! {
            <li>
                <p><b class="toned warn">{notice.kind.korean()}</b> " " {coded(&notice.text)}</p>
                {offer}
                {icon_button(Icon::Close, "안내 닫기", move || dismissed.write().push(notice.clone()))}
            </li>
        }
    };
    view! {
        <div class="run-notices" role="log" aria-label="시뮬레이터의 안내" hidden=move || shown.read().is_empty()>
            <ul class="plain">{move || shown.get().into_iter().map(item).collect_view()}</ul>
        </div>
    }
    .into_any()
}

fn is_answered(notice: &Notice, world: &World) -> bool {
    match &notice.offer {
        Some(Offer::Answer(request)) => !world.answers(request).is_empty(),
        Some(Offer::Program(name)) => world.program(name).is_some(),
        Some(offer) => !world.entry(&offer.entry()).is_null(),
        None => false,
    }
}
