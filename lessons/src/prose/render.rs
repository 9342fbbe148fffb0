//! Writes the parser's events as HTML. What Sai does not support is shown as it was written.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd, TextMergeWithOffset};

use super::{Link, Prose, Style, escape};
use crate::pack::image;

const BOLD: &str = "**";

struct Renderer<'a> {
    style: &'a Style<'a>,
    events: std::vec::IntoIter<(Event<'a>, Range<usize>)>,
    prose: Prose,
    /// What ends each open element.
    closers: Vec<&'a str>,
    is_in_table_head: bool,
    /// Where an unpaired `**` stands in the HTML and in the words, and in how many elements.
    loose_bold: Option<(usize, usize, usize)>,
}

pub(super) fn render(markdown: &str, style: &Style) -> Prose {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS);
    let events: Vec<_> = TextMergeWithOffset::new(parser.into_offset_iter()).collect();
    let mut renderer = Renderer {
        style,
        events: events.into_iter(),
        prose: Prose::default(),
        closers: Vec::new(),
        is_in_table_head: false,
        loose_bold: None,
    };
    while let Some((event, range)) = renderer.events.next() {
        renderer.write(event, &markdown[range]);
    }
    renderer.prose
}

impl<'a> Renderer<'a> {
    fn write(&mut self, event: Event<'a>, written: &'a str) {
        match event {
            Event::Start(tag) => self.start(tag, written),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if written.contains(BOLD) => self.text_with_bold(&text),
            Event::Text(text) => self.text(&text),
            Event::Code(code) => {
                self.prose.html += &format!("<code>{}</code>", escape(&code));
                self.prose.words.push(' ');
            }
            Event::SoftBreak | Event::HardBreak => self.text("\n"),
            Event::Rule => self.paragraph_as_written(written),
            _ => self.text(written),
        }
    }

    fn start(&mut self, tag: Tag<'a>, written: &'a str) {
        match tag {
            Tag::Paragraph => self.open("<p>", "</p>"),
            Tag::List(None) => self.open("<ul>", "</ul>"),
            Tag::List(Some(first)) => self.open(&format!("<ol start=\"{first}\">"), "</ol>"),
            Tag::Item => self.open("<li>", "</li>"),
            Tag::Table(_) => self.open("<table>", "</table>"),
            Tag::TableHead | Tag::TableRow => {
                self.is_in_table_head = tag == Tag::TableHead;
                self.open("<tr>", "</tr>");
            }
            Tag::TableCell if self.is_in_table_head => self.open("<th>", "</th>"),
            Tag::TableCell => self.open("<td>", "</td>"),
            Tag::Strong if written.starts_with(BOLD) => self.open("<strong>", "</strong>"),
            // `5*3*2` and `__name__` are not emphasis.
            Tag::Strong => self.open(&written[..2], &written[..2]),
            Tag::Emphasis => self.open(&written[..1], &written[..1]),
            Tag::BlockQuote(_) => self.open("<blockquote>", "</blockquote>"),
            Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } if self.style.has_headings => {
                self.open("<h2>", "</h2>");
            }
            Tag::Heading { .. } => self.open("<p><strong>", "</strong></p>"),
            Tag::CodeBlock(kind) => self.code(matches!(kind, CodeBlockKind::Fenced(language) if &*language == "sh")),
            Tag::Link { link_type: LinkType::WikiLink { .. }, dest_url, .. } => {
                // In a table the bar before the face is escaped.
                self.link(Link::Term(dest_url.trim_end_matches('\\').to_owned()));
            }
            Tag::Image { dest_url, .. } if image::is_path(&dest_url) => self.image(&dest_url),
            Tag::Image { dest_url, .. } => {
                self.prose.links.push(Link::Image(dest_url.to_string()));
                self.skip_element();
                self.prose.html += &escape(written);
            }
            Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => {
                self.skip_element();
                self.text(written);
            }
            Tag::Link { dest_url, .. } => self.link(Link::to(&dest_url)),
            _ => {
                self.skip_element();
                self.paragraph_as_written(written);
            }
        }
    }

    fn open(&mut self, opener: &str, closer: &'a str) {
        self.prose.html += opener;
        self.closers.push(closer);
    }

    fn end(&mut self, tag: TagEnd) {
        self.loose_bold.take_if(|(.., depth)| *depth == self.closers.len());
        self.prose.html += self.closers.pop().unwrap_or_default();
        if !matches!(tag, TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link) {
            self.prose.words.push(' ');
        }
    }

    fn text(&mut self, text: &str) {
        self.prose.html += &escape(text);
        self.prose.words += text;
    }

    /// CommonMark does not close `**값(value)**은`, where a particle follows a bracket. Such marks are paired here.
    fn text_with_bold(&mut self, text: &str) {
        let mut pieces = text.split(BOLD);
        self.text(pieces.next().unwrap_or_default());
        for piece in pieces {
            let depth = self.closers.len();
            if let Some((in_html, in_words, _)) = self.loose_bold.take_if(|loose| loose.2 == depth) {
                self.prose.html.replace_range(in_html..in_html + BOLD.len(), "<strong>");
                self.prose.html += "</strong>";
                self.prose.words.replace_range(in_words..in_words + BOLD.len(), "");
            } else {
                self.loose_bold = Some((self.prose.html.len(), self.prose.words.len(), depth));
                self.text(BOLD);
            }
            self.text(piece);
        }
    }

    fn link(&mut self, link: Link) {
        match self.style.fragment.and_then(|fragment| link.attributes(&fragment(&link))) {
            Some(attributes) => self.open(&format!("<a {attributes}>"), "</a>"),
            None => self.open("", ""),
        }
        self.prose.links.push(link);
    }

    fn image(&mut self, path: &str) {
        let description = self.skip_element();
        match self.style.pack.and_then(|pack| pack.image(path).ok()) {
            Some(address) => self.prose.html += &format!("<img src=\"{address}\" alt=\"{}\">", escape(&description)),
            None => self.text(&description),
        }
        self.prose.images.push(path.to_owned());
    }

    fn code(&mut self, is_shell: bool) {
        let code = self.skip_element();
        if is_shell {
            self.prose.commands.extend(code.lines().map(str::to_owned));
        }
        self.prose.html += &if is_shell && self.style.runs_commands {
            let button = |line| format!("<button type=\"button\" data-command=\"{line}\"><code>{line}</code></button>");
            let buttons: String = code.lines().filter(|line| !line.trim().is_empty()).map(escape).map(button).collect();
            format!("<div class=\"commands\">{buttons}</div>")
        } else {
            format!("<pre><code>{}</code></pre>", escape(&code))
        };
    }

    fn paragraph_as_written(&mut self, written: &str) {
        self.open("<p>", "</p>");
        self.text(written.trim());
        self.end(TagEnd::Paragraph);
    }

    /// Passes over the rest of the element that has just begun, and gives its text.
    fn skip_element(&mut self) -> String {
        let (mut depth, mut text) = (1, String::new());
        while depth > 0
            && let Some((event, _)) = self.events.next()
        {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(more) => text += &more,
                _ => {}
            }
        }
        text
    }
}
