//! What the views ask of the browser: focus, scrolling, the title, chance and the files that it is handed.

use leptos::prelude::*;
use sai_core::limits;
use sai_lang::text::{Undecodable, decode};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, File, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

/// Runs `work` on the element that `selector` names, once the pending updates have reached the page.
pub(crate) fn when_drawn(selector: &'static str, work: impl FnOnce(HtmlElement) + 'static) {
    request_animation_frame(move || {
        if let Ok(Some(element)) = document().query_selector(selector) {
            work(element.unchecked_into());
        }
    });
}

/// Scrolls no further than it takes.
pub(crate) fn bring_into_view(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

pub(crate) fn focus(selector: &'static str) {
    when_drawn(selector, |element| drop(element.focus()));
}

/// Gives an element the focus if what had it has left the page, so that the keyboard need not start from the top.
pub(crate) fn catch_focus(selector: &'static str) {
    when_drawn(selector, |element| {
        if document().active_element() == document().body().map(Into::into) {
            let _ = element.focus();
        }
    });
}

/// Names the page in the browser's tab and history.
pub(crate) fn set_title(title: &str) {
    document().set_title(&format!("{title} · 사이"));
}

/// The size of one rem, which large type and the browser's own font setting both change.
pub(crate) fn rem_pixels() -> f64 {
    let style = document().document_element().and_then(|root| window().get_computed_style(&root).ok().flatten());
    let size = style.and_then(|style| style.get_property_value("font-size").ok());
    size.and_then(|size| size.trim_end_matches("px").parse::<f64>().ok()).unwrap_or(16.0)
}

pub(crate) async fn read_text(file: &File) -> Result<String, Undecodable> {
    decode(&read_bytes(file, 2 * limits::FILE_BYTES).await.ok_or(Undecodable::Binary)?)
}

/// At most one byte more than `most`, which is enough for a reader to refuse the file.
pub(crate) async fn read_bytes(file: &File, most: usize) -> Option<Vec<u8>> {
    let buffer = JsFuture::from(file.slice_with_f64_and_f64(0.0, most as f64 + 1.0).ok()?.array_buffer()).await.ok()?;
    Some(js_sys::Uint8Array::new(&buffer).to_vec())
}

pub(crate) fn random_seed() -> u32 {
    (js_sys::Math::random() * f64::from(u32::MAX)) as u32
}
