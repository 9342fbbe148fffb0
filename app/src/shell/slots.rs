//! Where the course, the pictures and saved work plug into the frame.

use leptos::prelude::*;

use crate::route::Route;
use crate::state::{Session, Work};

/// Runs once, before the first page opens.
pub(super) fn install(session: Session) {
    crate::keep::install(session);
}

/// Where an address with no fragment leads.
pub(super) fn home() -> Route {
    Route::Sandbox
}

pub(super) fn banners() -> AnyView {
    (crate::keep::notices(), crate::share::dialogs()).into_any()
}

pub(super) fn tools() -> AnyView {
    crate::share::buttons()
}

pub(super) fn lesson(_id: String, _stage: Option<usize>) -> AnyView {
    super::not_found()
}

pub(super) fn goal() -> AnyView {
    ().into_any()
}

pub(super) fn shared(payload: String) -> AnyView {
    crate::share::shared(payload)
}

pub(super) fn map() -> AnyView {
    super::not_found()
}

pub(super) fn glossary(_term: Option<String>) -> AnyView {
    super::not_found()
}

pub(super) fn teacher() -> AnyView {
    super::not_found()
}

pub(super) fn gap() -> AnyView {
    crate::pictures::gap()
}

pub(super) fn pictures() -> AnyView {
    crate::pictures::pictures()
}

pub(super) fn compare() -> AnyView {
    crate::compare::compare()
}

/// The lessons' set-ups, for the sandbox: each one's title and lesson id.
pub(crate) fn presets() -> Vec<(String, String)> {
    Vec::new()
}

pub(crate) fn preset(_id: &str) -> Option<Work> {
    None
}
