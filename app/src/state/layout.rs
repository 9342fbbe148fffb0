//! Which panels are on screen.

use leptos::prelude::*;
use sai_lessons::cues::Tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tab {
    Lesson,
    Editor,
    Timeline,
    World,
    Pictures,
    Objects,
    Compare,
}

impl Tab {
    pub(crate) const ALL: [Self; 7] =
        [Self::Lesson, Self::Editor, Self::Timeline, Self::World, Self::Pictures, Self::Objects, Self::Compare];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Lesson => "lesson",
            Self::Editor => "editor",
            Self::Timeline => "timeline",
            Self::World => "world",
            Self::Pictures => "pictures",
            Self::Objects => "objects",
            Self::Compare => "compare",
        }
    }

    /// The tabs without one are always on offer.
    pub(crate) fn tool(self) -> Option<Tool> {
        match self {
            Self::Lesson | Self::Editor | Self::Pictures => None,
            Self::Timeline => Some(Tool::Timeline),
            Self::World => Some(Tool::World),
            Self::Objects => Some(Tool::Objects),
            Self::Compare => Some(Tool::Compare),
        }
    }

    pub(crate) fn column(self) -> Column {
        match self {
            Self::Lesson => Column::Lesson,
            Self::Editor | Self::Timeline | Self::World => Column::Desk,
            Self::Pictures | Self::Objects | Self::Compare => Column::Stage,
        }
    }
}

/// Read on the left, act in the middle, watch on the right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column {
    Lesson,
    Desk,
    Stage,
}

/// How many columns fit. Those that do not fit share their place with another, as tabs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    Wide,
    Medium,
    Narrow,
}

impl Size {
    pub(crate) fn of(width_rem: f64) -> Self {
        match width_rem {
            73.0.. => Self::Wide,
            48.0.. => Self::Medium,
            _ => Self::Narrow,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wide => "wide",
            Self::Medium => "medium",
            Self::Narrow => "narrow",
        }
    }

    /// The column whose place a tab takes at this size.
    pub(crate) fn place(self, tab: Tab) -> Column {
        match (self, tab.column()) {
            (Self::Narrow, _) | (Self::Medium, Column::Lesson) => Column::Desk,
            (_, column) => column,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) size: RwSignal<Size>,
    /// Every tab, the most recently shown first. Each place shows the first that belongs there.
    recent: RwSignal<[Tab; 7]>,
    pub(crate) terminal_open: RwSignal<bool>,
    /// The terminal has most of the editor's room.
    pub(crate) terminal_tall: RwSignal<bool>,
}

impl Layout {
    pub(super) fn new() -> Self {
        Self {
            size: RwSignal::new(Size::Wide),
            recent: RwSignal::new(Tab::ALL),
            terminal_open: RwSignal::new(true),
            terminal_tall: RwSignal::new(false),
        }
    }

    pub(super) fn reset(self) {
        self.recent.set(Tab::ALL);
        self.terminal_tall.set(false);
    }

    pub(super) fn show(self, tab: Tab) {
        let mut recent = self.recent.write();
        let place = recent.iter().position(|other| *other == tab).unwrap_or_default();
        recent[..=place].rotate_right(1);
    }

    pub(crate) fn shows(self, tab: Tab) -> bool {
        let size = self.size.get();
        self.recent.get().into_iter().find(|other| size.place(*other) == size.place(tab)) == Some(tab)
    }
}
