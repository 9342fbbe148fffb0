//! Markdown from a pack, as HTML that is safe to put in the page.
//!
//! Every tag is written here and every text is escaped, so nothing that a pack says can become markup.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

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
    fn new(kind: LinkType, target: &str) -> Self {
        match (kind, target.split_once(':')) {
            (LinkType::WikiLink { .. }, _) => Self::Term(target.to_owned()),
            (_, Some(("panel", name))) => Self::Panel(name.to_owned()),
            (_, Some(("lesson", id))) => Self::Lesson(id.to_owned()),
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
        let mut prose = Self::default();
        let mut closers = Vec::new();
        let (mut in_code, mut in_shell, mut in_head) = (false, false, false);
        for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS) {
            match event {
                Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                    closers.push(prose.open_link(Link::new(link_type, &dest_url), style));
                }
                Event::Start(tag) => {
                    in_code = matches!(tag, Tag::CodeBlock(_));
                    in_shell = matches!(&tag, Tag::CodeBlock(CodeBlockKind::Fenced(language)) if &**language == "sh");
                    in_head |= tag == Tag::TableHead;
                    let (opener, closer) = tags(&tag, in_head, in_shell && style.runs_commands);
                    prose.html += opener;
                    closers.push(closer);
                }
                Event::End(end) => {
                    (in_code, in_shell) = (false, false);
                    in_head &= end != TagEnd::TableHead;
                    prose.html += closers.pop().unwrap_or_default();
                }
                Event::Text(text) if in_shell => prose.push_commands(&text, style.runs_commands),
                Event::Text(text) if in_code => prose.html += &escape(&text),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    prose.words += &text;
                    prose.html += &escape(&text);
                }
                Event::Code(code) => {
                    prose.words.push(' ');
                    prose.html += &format!("<code>{}</code>", escape(&code));
                }
                Event::HardBreak => prose.html += "<br>",
                _ => {
                    prose.words.push(' ');
                    prose.html.push('\n');
                }
            }
        }
        prose
    }

    /// The HTML without the paragraph around a text that has only one.
    pub fn inline_html(&self) -> &str {
        let inner = self.html.strip_prefix("<p>").and_then(|html| html.strip_suffix("</p>"));
        inner.filter(|inner| !inner.contains("<p>")).unwrap_or(&self.html)
    }

    fn open_link(&mut self, link: Link, style: &Style) -> &'static str {
        let attributes = style.fragment.and_then(|fragment| link.attributes(&fragment(&link)));
        self.links.push(link);
        let Some(attributes) = attributes else { return "" };
        self.html += &format!("<a {attributes}>");
        "</a>"
    }

    fn push_commands(&mut self, text: &str, as_buttons: bool) {
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let command = escape(line);
            self.html += &if as_buttons {
                format!("<button type=\"button\" data-command=\"{command}\"><code>{command}</code></button>")
            } else {
                format!("{command}\n")
            };
            self.commands.push(line.to_owned());
        }
    }
}

fn tags(tag: &Tag, in_head: bool, as_buttons: bool) -> (&'static str, &'static str) {
    match tag {
        Tag::Paragraph | Tag::HtmlBlock => ("<p>", "</p>"),
        // The page owns the outline, so a pack's heading is only a bold line.
        Tag::Heading { .. } => ("<p><strong>", "</strong></p>"),
        Tag::BlockQuote(_) => ("<blockquote>", "</blockquote>"),
        Tag::CodeBlock(_) if as_buttons => ("<div class=\"commands\">", "</div>"),
        Tag::CodeBlock(_) => ("<pre><code>", "</code></pre>"),
        Tag::List(None) => ("<ul>", "</ul>"),
        Tag::List(Some(_)) => ("<ol>", "</ol>"),
        Tag::Item => ("<li>", "</li>"),
        Tag::Table(_) => ("<table>", "</table>"),
        Tag::TableHead | Tag::TableRow => ("<tr>", "</tr>"),
        Tag::TableCell if in_head => ("<th>", "</th>"),
        Tag::TableCell => ("<td>", "</td>"),
        Tag::Emphasis => ("<em>", "</em>"),
        Tag::Strong => ("<strong>", "</strong>"),
        _ => ("", ""),
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(markdown: &str) -> String {
        let fragment = |link: &Link| if let Link::Lesson(id) = link { format!("/lesson/{id}") } else { String::new() };
        Prose::render(markdown, &Style { fragment: Some(&fragment), runs_commands: true }).inline_html().to_owned()
    }

    #[test]
    fn renders_terms_panels_lessons_and_commands() {
        assert_eq!(
            html("[[조정|조정을]] **굵게** `a<b`"),
            r##"<a href="#" data-term="조정">조정을</a> <strong>굵게</strong> <code>a&lt;b</code>"##
        );
        assert_eq!(
            html("[그림](panel:gap)[다음](lesson:x)"),
            r##"<a href="#" data-panel="gap">그림</a><a href="#/lesson/x">다음</a>"##
        );
        assert_eq!(
            html("```sh\nargo list\n```"),
            r#"<div class="commands"><button type="button" data-command="argo list"><code>argo list</code></button></div>"#
        );
        assert_eq!(html("|a|\n|-|\n|b|"), "<table><tr><th>a</th></tr><tr><td>b</td></tr></table>");
    }

    #[test]
    fn markup_and_script_links_stay_text() {
        for (markdown, expected) in [
            ("<script>x()</script>", "&lt;script&gt;x()&lt;/script&gt;"),
            ("a <img src=x onerror=y>", "a &lt;img src=x onerror=y&gt;"),
            ("[a](javascript:x()) [b](JAVASCRIPT:x) [c](data:text/html,x) [d](//example.com)", "a b c d"),
            ("<javascript:x>", "javascript:x"),
            ("![a](https://example.com/a.png)", "a"),
            ("[[a\" onclick=\"x|b]]", r##"<a href="#" data-term="a&quot; onclick=&quot;x">b</a>"##),
        ] {
            assert_eq!(html(markdown), expected);
        }
    }
}
