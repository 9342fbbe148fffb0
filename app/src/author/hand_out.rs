//! Writes the draft as a `sai.html` that opens on its route, or as a pack file.

use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use sai_core::limits::BASE_PAGE_BYTES;
use sai_lessons::{Pack, class_file};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::timetable::shown_route;
use crate::dom::read_bytes;
use crate::keep::library;
use crate::pictures::parts::{block, line};
use crate::state::Session;
use crate::widgets::{button, download, file_button};

const NEEDS_BASE: &str = "수업을 담을 sai.html 파일이 필요합니다. 이 버전의 릴리스에 첨부된 sai.html을 받아 고르세요.";

#[wasm_bindgen]
extern "C" {
    /// web/single-file.ts
    #[wasm_bindgen(js_name = saiSingleFile)]
    fn single_file() -> Promise;
}

pub(super) fn hand_out(session: Session, pack: &Pack) -> AnyView {
    let (pack, lacks_base) = (StoredValue::new(pack.clone()), RwSignal::new(false));
    let write = move |base: String| {
        let Some(pack) = pack.try_get_value() else { return };
        let route = untrack(|| shown_route(&pack.routes())).map(|route| route.id).unwrap_or_default();
        let page = class_file::write(&base, &pack, &route);
        lacks_base.set(page.is_none());
        if let Some(page) = page {
            download(&format!("sai-{}.html", pack.id), &page);
            library::add_pack(&pack);
            // The pack inside this file comes before any other version of it.
            session.say(match library::enclosed().is_some_and(|enclosed| enclosed.id == pack.id) {
                true => "이 파일 하나만 나눠 주세요. 학습지와 결과 표도 새 파일을 열어서 쓰세요.",
                false => "이 파일 하나만 나눠 주세요. 학습지와 결과 표에 쓰도록 이 브라우저에도 묶음을 열었습니다.",
            });
        }
    };
    let from_own = move || {
        spawn_local(async move {
            write(JsFuture::from(single_file()).await.ok().and_then(|page| page.as_string()).unwrap_or_default())
        });
    };
    let from_file = move |file: File| {
        spawn_local(async move {
            write(
                read_bytes(&file, BASE_PAGE_BYTES)
                    .await
                    .and_then(|bytes| String::from_utf8(bytes).ok())
                    .unwrap_or_default(),
            );
        });
    };
    let as_pack = move || {
        let pack = pack.read_value();
        download(&format!("{}.saipack", pack.id), &pack.to_bundle());
    };
    let ask = move || {
        block(
            "stack callout warn",
            vec![line("", NEEDS_BASE), file_button("sai.html 고르기", ".html", Box::new(from_file))],
        )
    };
    let buttons =
        block("row", vec![button("primary", "수업 파일 만들기", from_own), button("", "묶음 파일 내려받기", as_pack)]);
    (buttons, move || lacks_base.get().then(ask)).into_any()
}
