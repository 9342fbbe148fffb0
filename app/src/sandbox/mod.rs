//! The sandbox's left pane: a few things to try, and other set-ups to start from.

use leptos::prelude::*;
use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_lessons::saved::Restored;

use crate::course::{preset, presets};
use crate::dom::set_title;
use crate::keep::once_restored;
use crate::state::{Work, use_session};
use crate::widgets::{button, choice, coded};

const KEY: &str = "sandbox";
const IDEAS: [&str; 4] = [
    "이미지를 `web:v2`로 고쳐 적용하고 ‘다음 변화’를 눌러 보세요. v2는 요청의 30%가 실패하는 버전이고, v3는 정상 버전입니다.",
    "오브젝트 탭에서 궁금한 필드의 ‘왜?’를 누르면 누가 왜 그 값을 썼는지 나옵니다.",
    "되감은 뒤 다르게 해 보면 분기가 생깁니다. 비교 탭이 두 분기를 나란히 보여 줍니다.",
    "회사에서 쓰는 매니페스트를 끌어다 놓고 ‘리허설’을 눌러 보세요. `kubectl get -o yaml` 덤프를 놓으면 무엇을 기다리는지 알려 줍니다. 파일은 브라우저 밖으로 나가지 않습니다.",
];

/// A healthy service under traffic, with a bad and a good next release waiting in the world.
fn start() -> Work {
    Work::new(Timeline::from_scenario(&Scenario::parse(include_str!("start.yaml")).unwrap_or_default()).0)
}

pub(crate) fn sandbox() -> AnyView {
    set_title("샌드박스");
    once_restored(KEY, Box::new(pane))
}

fn pane(saved: Option<Restored>) -> AnyView {
    let session = use_session();
    crate::keep::open(session, KEY, saved, start);
    let presets = StoredValue::new_local(presets());
    let own = ["기본: 분석이 붙은 카나리", "빈 클러스터"].map(str::to_owned);
    let titles = own.into_iter().chain(presets.read_value().iter().map(|(title, _)| title.clone())).collect();
    let picked = StoredValue::new(0);
    let restart = move || {
        session.restart(match picked.get_value() {
            0 => start(),
            1 => Work::default(),
            index => presets.read_value().get(index - 2).and_then(|(_, id)| preset(id)).unwrap_or_default(),
        });
    };
    view! {
        <div class="sandbox stack">
            <h2>"샌드박스"</h2>
            <p class="prose">"목표도 정답도 없습니다. 무엇을 해도 되감을 수 있습니다."</p>
            <ul class="ideas prose">{IDEAS.map(|idea| view! { <li>{coded(idea)}</li> }).collect_view()}</ul>
            <h3 class="caption">"다른 구성으로 시작"</h3>
            <div class="preset">
                {choice("시작 구성", titles, 0, Box::new(move |index| picked.set_value(index)))}
                {button("", "새로 시작", restart)}
            </div>
            <h3 class="caption">"강사용"</h3>
            <div>{crate::author::from_run()}</div>
        </div>
    }
    .into_any()
}
