//! Sai's browser playground: Leptos views over the simulator and the lessons.
//!
//! Signals live here and nowhere else. What a view shows is computed by plain functions in `sai-core`.

mod author;
mod compare;
mod course;
mod dom;
mod drills;
mod editor;
mod inspector;
mod keep;
mod own;
mod pictures;
mod route;
mod sandbox;
mod share;
mod shell;
mod slices;
mod state;
mod teacher;
mod terminal;
mod timeline;
mod transport;
mod widgets;
mod world;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
pub fn start() {
    keep::install_panic_hook();
    if let Some(root) = document().get_element_by_id("app") {
        leptos::mount::mount_to(root.unchecked_into(), shell::shell).forget();
    }
}

/// What `sai run --json` prints for a scenario, so that tests and benchmarks can hold this build against the native one.
#[wasm_bindgen]
pub fn play(scenario: &str) -> Option<String> {
    let (_, report) = sai_core::timeline::Timeline::from_scenario(&sai_core::scenario::Scenario::parse(scenario).ok()?);
    Some(report.to_json().to_string())
}
