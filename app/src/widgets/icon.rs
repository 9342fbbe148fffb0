//! Line icons on a 16 × 16 grid. They decorate: the words are always beside them or in a label.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Icon {
    Back,
    Step,
    Skip,
    Play,
    Pause,
    Last,
    Flag,
    Plus,
    Close,
    Open,
    File,
    Download,
    Trash,
    Theme,
    Type,
    Help,
    Menu,
    Fold,
    Branch,
}

impl Icon {
    fn path(self) -> &'static str {
        match self {
            Self::Back => "M10.5 3l-5 5 5 5",
            Self::Step => "M5.5 3l5 5-5 5",
            Self::Skip => "M3 3l5 5-5 5M8.5 3l5 5-5 5",
            Self::Play => "M4.5 2.8v10.4L13 8z",
            Self::Pause => "M5.5 3v10M10.5 3v10",
            Self::Last => "M12 3v10M4 3l5 5-5 5",
            Self::Flag => "M4 14V2.5h8.5L10.5 5.5l2 3H4",
            Self::Plus => "M8 3v10M3 8h10",
            Self::Close => "M4 4l8 8M12 4l-8 8",
            Self::Open => "M2 4v9h12V5.5H8L6.5 3.5H2z",
            Self::File => "M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5",
            Self::Download => "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
            Self::Trash => "M3 4.5h10M6 4.5v-2h4v2M4.5 4.5l.5 9h6l.5-9",
            Self::Theme => "M13.5 9.5A6 6 0 1 1 6.5 2.5a5 5 0 0 0 7 7z",
            Self::Type => "M1 13 5 3l4 10M2.4 9.5h5.2M10.5 13l2.2-5.5L15 13M11.3 11.3h2.9",
            Self::Help => "M8 1.5a6.5 6.5 0 1 0 .01 0M6.2 6.3A1.85 1.85 0 1 1 8 8.2v.6M8 11.3v.1",
            Self::Menu => "M2.5 4h11M2.5 8h11M2.5 12h11",
            Self::Branch => "M4.5 2v12M4.5 10.5c0-3.5 7-1.5 7-5M11.5 2.5a1.5 1.5 0 1 0 .01 0",
            Self::Fold => "M3.5 6 8 10.5 12.5 6",
        }
    }
}

pub(crate) fn icon(icon: Icon) -> AnyView {
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=icon.path() />
        </svg>
    }
    .into_any()
}
