//! A double click is one press. Its second click would land on whatever the first has put under the pointer.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

const CONTROLS: &str = "a, button, summary, label, input, select, textarea, [contenteditable]";
/// Marks controls that are meant to be pressed in quick succession.
const REPEATS: &str = "[data-repeats]";

pub(crate) fn guard_double_clicks() {
    let first = StoredValue::new_local(None::<Element>);
    // Sliders, lists and text selection act as the button goes down.
    swallow_when("mousedown", move |count, control| {
        if count <= 1 {
            first.set_value(control);
            return false;
        }
        *first.read_value() != control
    });
    swallow_when("click", move |count, control| {
        let repeats = |control: &Element| matches!(control.closest(REPEATS), Ok(Some(_)));
        count > 1 && !(*first.read_value() == control && control.as_ref().is_none_or(repeats))
    });
}

/// `test` is given the number of the click within its series, and the control under the pointer.
fn swallow_when(name: &'static str, test: impl Fn(i32, Option<Element>) -> bool + 'static) {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let handle = move |event: &Event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let control = target.and_then(|target| target.closest(CONTROLS).ok().flatten());
        if test(event.unchecked_ref::<MouseEvent>().detail(), control) {
            event.prevent_default();
            event.stop_propagation();
        }
    };
    EventListener::new_with_options(&window(), name, options, handle).forget();
}
