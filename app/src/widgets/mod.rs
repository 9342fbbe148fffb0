//! Small parts that several views share.

mod confirm;
mod double_click;
mod icon;
mod windowed;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, BlobPropertyBag, File, HtmlAnchorElement, HtmlElement, HtmlInputElement, HtmlSelectElement,
    HtmlTextAreaElement, KeyboardEvent, Url,
};

pub(crate) use self::confirm::confirm_dialog;
pub(crate) use self::double_click::guard_double_clicks;
pub(crate) use self::icon::{Icon, icon};
pub(crate) use self::windowed::Windowed;
use crate::route::Route;
use crate::state::use_session;

/// A button that runs a command, with the command beside it.
pub(crate) fn command_button(label: &str, command: String) -> AnyView {
    let session = use_session();
    let shown = command.clone();
    view! {
        <span class="command">
            <button class="button small" title=command.clone() on:click=move |_| session.run(&command)>
                {label.to_owned()}
            </button>
            <code>{shown}</code>
        </span>
    }
    .into_any()
}

/// A button with words on it. `class` refines `.button`.
pub(crate) fn button(class: &str, label: &str, press: impl Fn() + 'static) -> AnyView {
    build_button(format!("button {class}"), label.to_owned(), None, Box::new(press))
}

pub(crate) fn link(class: &'static str, to: &Route, label: &str) -> AnyView {
    view! { <a class=class href=to.href()>{label.to_owned()}</a> }.into_any()
}

/// A button that asks for one file.
pub(crate) fn file_button(label: &'static str, accept: &'static str, take: Box<dyn Fn(File)>) -> AnyView {
    let chosen = move |event| {
        let input = event_target::<HtmlInputElement>(&event);
        input.files().and_then(|files| files.get(0)).into_iter().for_each(&take);
        // The same file can then be chosen again once it is mended.
        input.set_value("");
    };
    view! {
        <label class="button file-button">{label}<input type="file" class="visually-hidden" accept=accept on:change=chosen /></label>
    }
    .into_any()
}

/// A labelled field that reports its text once that has changed. `kind` is the input's type.
pub(crate) fn field(label: &str, kind: &'static str, value: &str, change: Box<dyn Fn(String)>) -> AnyView {
    view! {
        <label class="field">
            <span>{label.to_owned()}</span>
            <input type=kind autocomplete="off" prop:value=value.to_owned() on:change=move |event| change(event_target_value(&event)) />
        </label>
    }
    .into_any()
}

/// A button that shows only an icon; the label is its name and its tooltip.
pub(crate) fn icon_button(picture: Icon, label: &str, press: impl Fn() + 'static) -> AnyView {
    build_button("button quiet square".to_owned(), label.to_owned(), Some(picture), Box::new(press))
}

fn build_button(class: String, label: String, picture: Option<Icon>, press: Box<dyn Fn()>) -> AnyView {
    let name = picture.map(|_| label.clone());
    let face = picture.map_or_else(|| label.into_any(), icon);
    view! {
        <button type="button" class=class aria-label=name.clone() title=name on:click=move |_| press()>
            {face}
        </button>
    }
    .into_any()
}

/// Text to select and copy, for browsers that block downloads or have no clipboard.
pub(crate) fn copy_box(label: &str, text: String) -> AnyView {
    let select = |event: leptos::ev::FocusEvent| event_target::<HtmlTextAreaElement>(&event).select();
    view! {
        <label class="copy-box">
            <span class="caption">{label.to_owned()}</span>
            <textarea
                readonly
                rows="6"
                prop:value=text
                on:focus=select
            />
        </label>
    }
    .into_any()
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> bool;
}

/// Puts text on the clipboard, and says whether the browser let it. Call it from a press.
///
/// It copies a selection, because `navigator.clipboard` does not exist on plain HTTP.
pub(crate) fn copy(text: &str) -> bool {
    let pressed = document().active_element();
    // Nothing outside a modal dialog can be selected.
    let parent = document().query_selector("dialog[open]").ok().flatten().or_else(|| document().body().map(Into::into));
    let (Some(parent), Ok(field)) = (parent, document().create_element("textarea")) else { return false };
    let field: HtmlTextAreaElement = field.unchecked_into();
    field.set_class_name("visually-hidden");
    field.set_value(text);
    field.set_read_only(true);
    let _ = parent.append_child(&field);
    field.select();
    let is_copied = exec_command("copy");
    field.remove();
    if let Some(pressed) = pressed {
        let _ = pressed.unchecked_into::<HtmlElement>().focus();
    }
    is_copied
}

/// Offers text as a file. A browser may refuse without saying so: put a [`copy_box`] nearby.
pub(crate) fn download(name: &str, text: &str) {
    let options = BlobPropertyBag::new();
    options.set_type("application/octet-stream");
    let blob = Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&text.into()), &options);
    let (Ok(url), Ok(link)) =
        (blob.and_then(|blob| Url::create_object_url_with_blob(&blob)), document().create_element("a"))
    else {
        return;
    };
    let link: HtmlAnchorElement = link.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    gloo::timers::callback::Timeout::new(60_000, move || drop(Url::revoke_object_url(&url))).forget();
}

/// A modal dialog, shown while `open` is true. Its body is built anew each time.
pub(crate) fn dialog(
    title: &'static str,
    open: RwSignal<bool>,
    body: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    build_dialog(title, open, Box::new(body))
}

fn build_dialog(title: &'static str, open: RwSignal<bool>, body: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    let element = NodeRef::<leptos::html::Dialog>::new();
    Effect::new(move || match element.get() {
        Some(element) if open.get() => drop(element.show_modal()),
        Some(element) => element.close(),
        None => {}
    });
    view! {
        <dialog node_ref=element aria-label=title on:close=move |_| open.set(false)>
            <div class="dialog-head">
                <h2>{title}</h2>
                {icon_button(Icon::Close, "닫기", move || open.set(false))}
            </div>
            {move || open.get().then(&body)}
        </dialog>
    }
    .into_any()
}

/// Arrow keys, Home and End within a tab list.
pub(crate) fn move_among_tabs(event: &KeyboardEvent) {
    let tab = event_target::<web_sys::Element>(event);
    let Some(list) = tab.parent_element() else { return };
    let next = match event.code().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(|| list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or_else(|| list.last_element_child()),
        "Home" => list.first_element_child(),
        "End" => list.last_element_child(),
        _ => return,
    };
    event.prevent_default();
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        next.click();
        let _ = next.focus();
    }
}

/// Text in which `backticks` mark code. It is never read as markup.
pub(crate) fn coded(text: &str) -> AnyView {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(part).collect_view().into_any()
}

/// A drop-down of `labels` that reports the place of the one chosen.
pub(crate) fn choice(name: &str, labels: Vec<String>, chosen: usize, choose: Box<dyn Fn(usize)>) -> AnyView {
    let option = |(index, label): (usize, String)| view! { <option prop:selected={index == chosen}>{label}</option> };
    let changed = move |event| choose(event_target::<HtmlSelectElement>(&event).selected_index().max(0) as usize);
    view! {
        <select aria-label=name.to_owned() title=name.to_owned() on:change=changed>
            {labels.into_iter().enumerate().map(option).collect_view()}
        </select>
    }
    .into_any()
}
