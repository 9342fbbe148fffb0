//! What may leave the browser: a link holds what is on screen, and the teacher's file holds progress.

mod hand_in;
mod off_screen;
mod outgoing;
mod revision;
mod secrets;

pub use hand_in::{HandIn, Handed};
pub use outgoing::Outgoing;

/// Cuts a text before each `---` line. The pieces add up to the text.
fn documents(text: &str) -> Vec<&str> {
    let mut starts = vec![0];
    starts.extend(text.match_indices("\n---").map(|(at, _)| at + 1).filter(|at| has_separator(&text[*at..])));
    starts.push(text.len());
    starts.windows(2).map(|range| &text[range[0]..range[1]]).collect()
}

/// The dashes of `-----END CERTIFICATE-----` are none.
fn has_separator(document: &str) -> bool {
    document.strip_prefix("---").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']))
}

/// What a text that takes the place of this document must begin with.
fn separator_of(document: &str) -> &'static str {
    if has_separator(document) { "---\n" } else { "" }
}

/// Whether a command line holds this name of a file or an object, and not just as a part of a longer one.
fn names(line: &str, name: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    line.match_indices(name)
        .any(|(at, _)| !line[..at].ends_with(is_part) && !line[at + name.len()..].starts_with(is_part))
}
