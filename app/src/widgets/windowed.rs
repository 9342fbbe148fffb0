//! A list that keeps only the rows in sight on the page, so that ten thousand cost as little as fifty.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

use crate::dom::rem_pixels;
use crate::state::use_session;

/// Rows kept above the first one in sight.
const MARGIN_ROWS: usize = 6;

pub(crate) struct Windowed {
    pub(crate) class: &'static str,
    pub(crate) label: &'static str,
    pub(crate) row_rem: f64,
    pub(crate) count: Signal<usize>,
    /// The row to bring into sight whenever this changes.
    pub(crate) follow: Signal<Option<usize>>,
    /// Its button should have `tabindex="-1"`: the list is one stop for Tab, and arrow keys move within it.
    pub(crate) row: Arc<dyn Fn(usize) -> AnyView + Send + Sync>,
}

impl Windowed {
    pub(crate) fn view(self) -> AnyView {
        let Self { class, label, row_rem, count, follow, row } = self;
        let frame = NodeRef::<Div>::new();
        let first = RwSignal::new(0_usize);
        let row_pixels = move || row_rem * rem_pixels();
        let measure = move || {
            if let Some(frame) = frame.try_get_untracked().flatten() {
                first.set((f64::from(frame.scroll_top()) / row_pixels()) as usize);
            }
        };
        let size = use_session().layout.size;
        Effect::new(move || {
            size.track();
            let (Some(frame), Some(index)) = (frame.get(), follow.get()) else { return };
            // After the rows have been counted anew, or there would be nowhere to scroll to.
            request_animation_frame(move || {
                let (top, height) = (index as f64 * row_pixels(), f64::from(frame.client_height()));
                let offset = top - f64::from(frame.scroll_top());
                if offset < 0.0 || offset + row_pixels() > height {
                    frame.set_scroll_top((top - height / 2.0) as i32);
                    measure();
                }
            });
        });
        let in_sight = move || {
            let screen_pixels = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(1080.0);
            let (count, fit) = (count.get(), (screen_pixels / 16.0 / row_rem) as usize);
            let start = first.get().min(count).saturating_sub(MARGIN_ROWS);
            start..count.min(start + MARGIN_ROWS + fit)
        };
        let placed = move |index: usize| {
            let row = row.clone();
            let place = format!("top:{}rem;height:{row_rem}rem", index as f64 * row_rem);
            view! { <div class="window-row" style=place>{move || row(index)}</div> }
        };
        view! {
            <div
                node_ref=frame
                class=format!("window {class}")
                role="group"
                aria-label=label
                tabindex="0"
                on:scroll=move |_| measure()
                on:keydown=move |event| move_among_rows(&event, first.get_untracked().min(MARGIN_ROWS))
            >
                <div class="window-rows" style=move || format!("height:{}rem", count.get() as f64 * row_rem)>
                    <For each=in_sight key=|index| *index children=placed />
                </div>
            </div>
        }
        .into_any()
    }
}

fn move_among_rows(event: &KeyboardEvent, rows_above: usize) {
    let target = event_target::<Element>(event);
    let find = |within: &Element, selector: &str| within.query_selector(selector).ok().flatten();
    let next = match (event.code().as_str(), target.closest(".window-row").ok().flatten()) {
        ("ArrowDown", Some(row)) => row.next_element_sibling(),
        ("ArrowUp", Some(row)) => row.previous_element_sibling(),
        ("ArrowDown" | "ArrowUp", None) => find(&target, &format!(".window-row:nth-child({})", rows_above + 1)),
        _ => return,
    };
    if let Some(button) = next.and_then(|row| find(&row, "button")) {
        event.prevent_default();
        let _ = button.unchecked_into::<HtmlElement>().focus();
    }
}
