//! Where the course, the pictures and saved work plug into the frame.

use leptos::prelude::*;

use crate::route::Route;
use crate::state::{Session, Work};

/// Runs once, before the first page opens.
pub(super) fn install(session: Session) {
    crate::keep::install(session);
    crate::course::install();
}

/// Where an address with no fragment leads.
pub(super) fn home() -> Route {
    crate::course::home()
}

pub(super) fn banners() -> AnyView {
    (crate::keep::notices(), crate::share::dialogs()).into_any()
}

pub(super) fn tools() -> AnyView {
    crate::share::buttons()
}

pub(super) fn lesson(id: String, stage: Option<usize>) -> AnyView {
    crate::course::lesson(id, stage)
}

pub(super) fn goal() -> AnyView {
    crate::course::goal()
}

pub(super) fn shared(payload: String) -> AnyView {
    crate::share::shared(payload)
}

pub(super) fn map() -> AnyView {
    crate::course::map()
}

pub(super) fn glossary(term: Option<String>) -> AnyView {
    crate::course::glossary(term)
}

pub(super) fn teacher() -> AnyView {
    crate::teacher::teacher()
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
    crate::course::presets()
}

pub(crate) fn preset(id: &str) -> Option<Work> {
    crate::course::preset(id)
}
