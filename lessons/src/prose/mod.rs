//! Markdown from a pack, as HTML that is safe to put in the page.
//!
//! Every tag is written here and every text is escaped, so nothing that a pack says can become markup.

mod render;
#[cfg(test)]
mod tests;

/// Where a link in prose leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    Term(String),
    Panel(String),
    Lesson(String),
    /// An `https` address.
    Outside(String),
    /// Anything else. It is shown as plain text.
    Unknown(String),
}

impl Link {
    fn to(target: &str) -> Self {
        match target.split_once(':') {
            Some(("panel", name)) => Self::Panel(name.to_owned()),
            Some(("lesson", id)) => Self::Lesson(id.to_owned()),
            _ if target.starts_with("https://") => Self::Outside(target.to_owned()),
            _ => Self::Unknown(target.to_owned()),
        }
    }

    fn attributes(&self, fragment: &str) -> Option<String> {
        let inside = format!("href=\"#{}\"", escape(fragment));
        Some(match self {
            Self::Term(term) => format!("{inside} data-term=\"{}\"", escape(term)),
            Self::Panel(name) => format!("{inside} data-panel=\"{}\"", escape(name)),
            Self::Lesson(_) => inside,
            Self::Outside(url) => format!("href=\"{}\" target=\"_blank\" rel=\"noopener noreferrer\"", escape(url)),
            Self::Unknown(_) => return None,
        })
    }
}

/// What a text comes to.
#[derive(Debug, Default)]
pub struct Prose {
    pub html: String,
    /// The words outside code.
    pub(crate) words: String,
    pub(crate) links: Vec<Link>,
    /// The lines of `sh` blocks.
    pub(crate) commands: Vec<String>,
}

/// What the page adds to prose.
pub struct Style<'a> {
    /// The fragment, without `#`, of a term, a panel or a lesson. Terms and panels also get `data-term` and `data-panel`.
    /// Without it, every link is plain text.
    pub fragment: Option<&'a dyn Fn(&Link) -> String>,
    /// Whether each line of an `sh` block becomes a button with `data-command`.
    pub runs_commands: bool,
}

impl Prose {
    /// Without links, for print and for the face of a button.
    pub fn plain(markdown: &str) -> Self {
        Self::render(markdown, &Style { fragment: None, runs_commands: false })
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
