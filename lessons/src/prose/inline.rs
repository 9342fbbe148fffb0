//! Code, bold and links within a line.

use super::{Link, Prose, Style, escape};

/// How far ahead the end of a span is looked for, which keeps a text full of openers from taking quadratic time.
const SPAN_BYTES: usize = 2000;

impl Prose {
    /// A span ends at its first closer, so it cannot hold its own kind and the recursion is shallow.
    pub(super) fn inline(&mut self, text: &str, style: &Style) {
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let near = &rest[..rest.floor_char_boundary(SPAN_BYTES)];
            let taken = self.span(near, style).unwrap_or_else(|| {
                let character = &rest[..first.len_utf8()];
                self.html += &escape(character);
                self.words += character;
                character.len()
            });
            rest = &rest[taken..];
        }
    }

    /// Writes the span with which `text` begins, if it does, and returns its length.
    fn span(&mut self, text: &str, style: &Style) -> Option<usize> {
        let between = |opener: &str, closer: &str| Some(text.strip_prefix(opener)?.split_once(closer)?.0);
        if let Some(sign) =
            text.strip_prefix('\\').and_then(|rest| rest.chars().next()).filter(char::is_ascii_punctuation)
        {
            self.html += &escape(&sign.to_string());
            return Some(2);
        }
        if text.starts_with('`') {
            let ticks = if text.starts_with("``") { "``" } else { "`" };
            let code = between(ticks, ticks)?;
            self.html += &format!("<code>{}</code>", escape(code.trim()));
            self.words.push(' ');
            return Some(code.len() + 2 * ticks.len());
        }
        if let Some(bold) = between("**", "**") {
            self.html += "<strong>";
            self.inline(bold, style);
            self.html += "</strong>";
            return Some(bold.len() + 4);
        }
        if let Some(inner) = between("[[", "]]") {
            let (term, face) = inner.split_once('|').unwrap_or((inner, inner));
            self.link(Link::Term(term.to_owned()), face, style);
            return Some(inner.len() + 4);
        }
        let face = between("[", "]")?;
        let (target, _) = text[face.len() + 2..].strip_prefix('(')?.split_once(')')?;
        self.link(Link::to(target), face, style);
        Some(face.len() + target.len() + 4)
    }

    fn link(&mut self, link: Link, face: &str, style: &Style) {
        let attributes = style.fragment.and_then(|fragment| link.attributes(&fragment(&link)));
        self.links.push(link);
        if let Some(attributes) = &attributes {
            self.html += &format!("<a {attributes}>");
        }
        self.inline(face, style);
        self.html += if attributes.is_some() { "</a>" } else { "" };
    }
}
