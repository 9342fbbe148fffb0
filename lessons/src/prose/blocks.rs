//! Paragraphs, lists, tables and fenced code.

use super::{Prose, Style, escape};

const FENCE: &str = "```";

impl Prose {
    pub(super) fn blocks(&mut self, markdown: &str, style: &Style) {
        let lines: Vec<_> = markdown.lines().collect();
        let mut rest = &lines[..];
        while let [first, after @ ..] = rest {
            let line = first.trim();
            let length = if line.is_empty() {
                1
            } else if let Some(language) = line.strip_prefix(FENCE) {
                let length = count_while(after, |line| !line.starts_with(FENCE));
                self.code(&after[..length], first.len() - first.trim_start().len(), language == "sh", style);
                length + 2
            } else if line.starts_with('|') {
                let length = count_while(rest, |line| line.starts_with('|'));
                self.table(&rest[..length], style);
                length
            } else if list_item(line).is_some() {
                self.list(rest, style)
            } else {
                let length = 1 + count_while(after, goes_on);
                self.element("<p>", &joined(line, &rest[1..length]), "</p>", style);
                length
            };
            rest = rest.get(length..).unwrap_or_default();
        }
    }

    fn element(&mut self, opener: &str, text: &str, closer: &str, style: &Style) {
        self.html += opener;
        self.inline(text, style);
        self.html += closer;
        self.words.push(' ');
    }

    fn code(&mut self, lines: &[&str], margin: usize, is_shell: bool, style: &Style) {
        let as_buttons = is_shell && style.runs_commands;
        self.html += if as_buttons { "<div class=\"commands\">" } else { "<pre><code>" };
        for line in lines.iter().filter(|line| !as_buttons || !line.trim().is_empty()) {
            let line = line.strip_prefix(&" ".repeat(margin)).unwrap_or(line);
            let text = escape(line);
            self.html += &match as_buttons {
                true => format!("<button type=\"button\" data-command=\"{text}\"><code>{text}</code></button>"),
                false => text + "\n",
            };
            self.commands.extend(is_shell.then(|| line.to_owned()));
        }
        self.html += if as_buttons { "</div>" } else { "</code></pre>" };
    }

    fn table(&mut self, rows: &[&str], style: &Style) {
        self.html += "<table>";
        // The second row only marks the first as the head.
        for (index, row) in rows.iter().enumerate().filter(|(index, _)| *index != 1) {
            let (opener, closer) = if index == 0 { ("<th>", "</th>") } else { ("<td>", "</td>") };
            // A line holds no line break, so one can stand in for a bar that is text.
            let row = row.trim().replace("\\|", "\n");
            self.html += "<tr>";
            for cell in row.split_terminator('|').skip(1) {
                self.element(opener, cell.replace('\n', "|").trim(), closer, style);
            }
            self.html += "</tr>";
        }
        self.html += "</table>";
    }

    /// Returns how many lines the list takes.
    fn list(&mut self, lines: &[&str], style: &Style) -> usize {
        let item_at = |at: usize| list_item(lines.get(at)?.trim());
        let is_ordered = item_at(0).is_some_and(|(number, _)| number.is_some());
        self.html += if is_ordered { "<ol>" } else { "<ul>" };
        let mut at = 0;
        while let Some((number, text)) = item_at(at).filter(|(number, _)| number.is_some() == is_ordered) {
            let end = at + 1 + count_while(&lines[at + 1..], goes_on);
            // Its own number, so that a list goes on counting after a code block.
            let opener = number.map_or_else(|| "<li>".to_owned(), |number| format!("<li value=\"{number}\">"));
            self.element(&opener, &joined(text, &lines[at + 1..end]), "</li>", style);
            at = end + count_while(&lines[end..], str::is_empty);
        }
        self.html += if is_ordered { "</ol>" } else { "</ul>" };
        at
    }
}

fn count_while(lines: &[&str], test: fn(&str) -> bool) -> usize {
    lines.iter().take_while(|line| test(line.trim())).count()
}

/// Whether a line continues the paragraph or list item before it.
fn goes_on(line: &str) -> bool {
    !line.is_empty() && !line.starts_with(FENCE) && !line.starts_with('|') && list_item(line).is_none()
}

fn joined(first: &str, more: &[&str]) -> String {
    more.iter().fold(first.to_owned(), |text, line| text + "\n" + line.trim())
}

/// The number, if it has one, and the text.
fn list_item(line: &str) -> Option<(Option<u8>, &str)> {
    let (marker, text) = line.split_once(' ')?;
    Some((if matches!(marker, "-" | "*") { None } else { Some(marker.strip_suffix('.')?.parse().ok()?) }, text))
}
