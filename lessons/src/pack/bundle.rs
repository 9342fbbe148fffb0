//! A pack as one text: a header, then each file under a line that names it.
//!
//! It can be cut into files without parsing any of them, which is what lets the page start at once.

/// The version of the pack format that this release writes and reads.
pub(crate) const VERSION: u64 = 1;
const HEADER: &str = "sai-pack ";

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Unreadable {
    NoHeader,
    OtherVersion(u64),
}

pub(crate) fn join<'a>(files: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut bundle = format!("{HEADER}{VERSION}\n");
    for (path, text) in files {
        bundle += &format!("==> {path} <==\n{text}");
        if !bundle.ends_with('\n') {
            bundle.push('\n');
        }
    }
    bundle
}

/// The paths and texts of the files.
pub(crate) fn split(bundle: &str) -> Result<Vec<(&str, &str)>, Unreadable> {
    let (header, body) = bundle.trim_start().split_once('\n').ok_or(Unreadable::NoHeader)?;
    match header.strip_prefix(HEADER).and_then(|version| version.trim().parse().ok()) {
        None => return Err(Unreadable::NoHeader),
        Some(VERSION) => {}
        Some(other) => return Err(Unreadable::OtherVersion(other)),
    }
    let mut files: Vec<(&str, &str)> = Vec::new();
    let (mut start, mut end) = (0, 0);
    for line in body.split_inclusive('\n') {
        end += line.len();
        if let Some(path) = path_of(line) {
            files.push((path, ""));
            start = end;
        } else if let Some((_, text)) = files.last_mut() {
            *text = &body[start..end];
        }
    }
    Ok(files)
}

/// The path, if this line begins a file.
pub(crate) fn path_of(line: &str) -> Option<&str> {
    line.strip_prefix("==> ")?.trim_end().strip_suffix(" <==")
}
