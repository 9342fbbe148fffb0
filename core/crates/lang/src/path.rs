//! Slash-separated paths, as Go's `path` package treats them.

/// The shortest path that means the same. That of nothing is `.`.
pub fn clean(path: &str) -> String {
    let is_rooted = path.starts_with('/');
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if is_rooted => {}
            _ => parts.push(part),
        }
    }
    match parts.join("/") {
        joined if is_rooted => format!("/{joined}"),
        joined if joined.is_empty() => ".".to_owned(),
        joined => joined,
    }
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { clean(path) } else { clean(&format!("{folder}/{path}")) }
}

pub fn base(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit('/').next() {
        Some(last) if !last.is_empty() => last,
        _ if path.is_empty() => ".",
        _ => "/",
    }
}

pub fn dir(path: &str) -> String {
    clean(&path[..path.rfind('/').map_or(0, |at| at + 1)])
}

/// What is left of a clean path below a clean folder, if it lies there.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder != "." {
        return path.strip_prefix(folder)?.strip_prefix('/');
    }
    (path != ".." && !path.starts_with("../") && !path.starts_with('/')).then_some(path)
}
