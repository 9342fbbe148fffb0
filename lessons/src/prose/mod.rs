//! Markdown from a pack, as HTML that is safe to put in the page.
//!
//! Every tag is written here and every text is escaped, so nothing that a pack says can become markup.

mod render;
#[cfg(test)]
mod tests;

use crate::Pack;

/// Where a link in prose leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Term(String),
    Panel(String),
    Lesson(String),
    Page(String),
    /// An `https` address, or an intranet's `http`.
    Outside(String),
    /// An image from outside the pack, which is shown as it was written.
    Image(String),
    /// Anything else. It is shown as plain text.
    Unknown(String),
}

impl Link {
    fn to(target: &str) -> Self {
        match target.split_once(':') {
            Some(("panel", name)) => Self::Panel(name.to_owned()),
            Some(("lesson", id)) => Self::Lesson(id.to_owned()),
            Some(("page", id)) => Self::Page(id.to_owned()),
            _ if target.starts_with("https://") || target.starts_with("http://") => Self::Outside(target.to_owned()),
            _ => Self::Unknown(target.to_owned()),
        }
    }

    fn attributes(&self, fragment: &str) -> Option<String> {
        let inside = format!("href=\"#{}\"", escape(fragment));
        Some(match self {
            Self::Term(term) => format!("{inside} data-term=\"{}\"", escape(term)),
            Self::Panel(name) => format!("{inside} data-panel=\"{}\"", escape(name)),
            Self::Lesson(_) | Self::Page(_) => inside,
            Self::Outside(url) => format!("href=\"{}\" target=\"_blank\" rel=\"noopener noreferrer\"", escape(url)),
            Self::Image(_) | Self::Unknown(_) => return None,
        })
    }

    pub(crate) fn target(&self) -> &str {
        use Link::*;
        let (Term(target) | Panel(target) | Lesson(target) | Page(target) | Outside(target) | Image(target)
        | Unknown(target)) = self;
        target
    }
}

/// What a text comes to.
#[derive(Debug, Default)]
pub struct Prose {
    pub html: String,
    /// The words outside code.
    pub(crate) words: String,
    pub(crate) links: Vec<Link>,
    /// The paths of the pack's images that it shows.
    pub(crate) images: Vec<String>,
    /// The lines of `sh` blocks.
    pub(crate) commands: Vec<String>,
}

/// What the page adds to prose.
#[derive(Default)]
pub struct Style<'a> {
    /// The fragment, without `#`, of a term, a panel or a lesson. Terms and panels also get `data-term` and `data-panel`.
    /// Without it, every link is plain text.
    pub fragment: Option<&'a dyn Fn(&Link) -> String>,
    /// Whether each line of an `sh` block becomes a button with `data-command`.
    pub runs_commands: bool,
    /// Where images come from. Without it, an image is its description.
    pub pack: Option<&'a Pack>,
    /// Whether a heading is one, as on a page of reading, or only a bold line.
    pub has_headings: bool,
}

impl Prose {
    /// Without links, for print and for the face of a button.
    pub fn plain(markdown: &str) -> Self {
        Self::render(markdown, &Style::default())
    }

    pub fn render(markdown: &str, style: &Style) -> Self {
        render::render(markdown, style)
    }

    /// The HTML without the paragraph around a text that has only one.
    pub fn inline_html(&self) -> &str {
        let inner = self.html.strip_prefix("<p>").and_then(|html| html.strip_suffix("</p>"));
        inner.filter(|inner| !inner.contains("<p>")).unwrap_or(&self.html)
    }
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
