//! Addresses. They live in the fragment, so they work from `file://` and under any sub-path.

use leptos::prelude::window;
use sai_lessons::itinerary::When;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Home,
    /// Stages count from 1.
    Lesson {
        id: String,
        stage: Option<usize>,
    },
    Map,
    Glossary(Option<String>),
    Sandbox,
    /// With a code, its ten problems.
    Drills(Option<String>),
    DrillRun {
        family: String,
        seed: u32,
    },
    /// A pack's route, as `pack.route`.
    Timetable(String),
    /// The test before or after the class of such a route.
    Test(String, When),
    /// A page of reading, as `pack.page`.
    Page(String),
    Teacher,
    /// The teacher's own pack, as it is being written.
    Author,
    /// The learner's progress, in large type.
    Card,
    Shared(String),
    Unknown(String),
}

impl Route {
    pub(crate) fn current() -> Self {
        Self::parse(&window().location().hash().unwrap_or_default())
    }

    pub(crate) fn parse(fragment: &str) -> Self {
        let path = fragment.trim_start_matches('#').trim_start_matches('/');
        if let Some(payload) = path.strip_prefix("s/") {
            return Self::Shared(payload.to_owned());
        }
        let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        match parts[..] {
            [] => Self::Home,
            ["lesson", id] => Self::Lesson { id: decode(id), stage: None },
            ["lesson", id, stage] => Self::Lesson { id: decode(id), stage: stage.parse().ok() },
            ["course"] => Self::Map,
            ["glossary"] => Self::Glossary(None),
            ["glossary", term] => Self::Glossary(Some(decode(term))),
            ["sandbox"] => Self::Sandbox,
            ["drills"] => Self::Drills(None),
            ["drills", code] => Self::Drills(Some(decode(code))),
            ["drills", family, seed] => match seed.parse() {
                Ok(seed) => Self::DrillRun { family: decode(family), seed },
                Err(_) => Self::Unknown(decode(path)),
            },
            ["route", id] => Self::Timetable(decode(id)),
            ["route", id, when] if let Some(when) = When::named(when) => Self::Test(decode(id), when),
            ["page", id] => Self::Page(decode(id)),
            ["teacher"] => Self::Teacher,
            ["author"] => Self::Author,
            ["card"] => Self::Card,
            _ => Self::Unknown(decode(path)),
        }
    }

    pub(crate) fn href(&self) -> String {
        match self {
            Self::Home => "#/".to_owned(),
            Self::Lesson { id, stage: None } => format!("#/lesson/{}", encode(id)),
            Self::Lesson { id, stage: Some(stage) } => format!("#/lesson/{}/{stage}", encode(id)),
            Self::Map => "#/course".to_owned(),
            Self::Glossary(None) => "#/glossary".to_owned(),
            Self::Glossary(Some(term)) => format!("#/glossary/{}", encode(term)),
            Self::Sandbox => "#/sandbox".to_owned(),
            Self::Drills(None) => "#/drills".to_owned(),
            Self::Drills(Some(code)) => format!("#/drills/{}", encode(code)),
            Self::DrillRun { family, seed } => format!("#/drills/{}/{seed}", encode(family)),
            Self::Timetable(id) => format!("#/route/{}", encode(id)),
            Self::Test(id, when) => format!("#/route/{}/{}", encode(id), when.name()),
            Self::Page(id) => format!("#/page/{}", encode(id)),
            Self::Teacher => "#/teacher".to_owned(),
            Self::Author => "#/author".to_owned(),
            Self::Card => "#/card".to_owned(),
            Self::Shared(payload) => format!("#/s/{payload}"),
            Self::Unknown(path) => format!("#/{path}"),
        }
    }

    /// Goes there, leaving a way back.
    pub(crate) fn go(&self) {
        let _ = window().location().set_hash(&self.href());
    }

    /// Goes there in place of the current address.
    pub(crate) fn replace(&self) {
        let _ = window().location().replace(&self.href());
    }

    /// Whether the page shows a cluster, as opposed to a page of reading.
    pub(crate) fn has_workbench(&self) -> bool {
        matches!(self, Self::Lesson { .. } | Self::Sandbox | Self::Author | Self::DrillRun { .. } | Self::Shared(_))
    }
}

fn encode(part: &str) -> String {
    js_sys::encode_uri_component(part).into()
}

fn decode(part: &str) -> String {
    js_sys::decode_uri_component(part).map_or_else(|_| part.to_owned(), String::from)
}
