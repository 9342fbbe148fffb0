//! What is known of a container's files. The image's own are not, so a path is there, absent or unknown.

use std::collections::{BTreeMap, BTreeSet};

use super::{Data, Doubt};
use crate::limits::MAX_SHELL_DEPTH;

/// What a plain Linux image, and Argo's executor, may have below `/`.
const SYSTEM_FOLDERS: &str =
    "argo bin boot dev etc home lib lib32 lib64 media mnt opt proc root run sbin srv sys usr var";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence<'a> {
    File(&'a Data),
    Folder,
    Absent,
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files {
    contents: BTreeMap<String, Data>,
    folders: BTreeSet<String>,
    removed: BTreeSet<String>,
    /// Paths under which a volume or an artifact may have put anything.
    mounts: Vec<String>,
    /// Where the container starts. It is `.` when only the image knows.
    start: String,
    is_plain_image: bool,
    /// Another program has run, and may have made any file.
    has_strangers: bool,
}

fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/')).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(super) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(parent, _)| if parent.is_empty() { "/" } else { parent })
}

/// The path without `.` and `..`, as seen from a folder.
pub fn resolve(folder: &str, path: &str) -> String {
    let whole = if path.starts_with('/') { path.to_owned() } else { format!("{folder}/{path}") };
    let mut names = Vec::new();
    for name in whole.split('/').filter(|name| !matches!(*name, "" | ".")) {
        if name != ".." || names.pop().is_none() && !whole.starts_with('/') {
            names.push(name);
        }
    }
    match whole.starts_with('/') {
        true => format!("/{}", names.join("/")),
        false => ["."].into_iter().chain(names).collect::<Vec<_>>().join("/"),
    }
}

impl Files {
    /// `is_plain_image` says that the image is a Linux distribution and nothing more.
    pub fn new(working_dir: &str, mounts: Vec<String>, is_plain_image: bool) -> Files {
        let start = resolve(if is_plain_image { "/" } else { "." }, working_dir);
        let mut files = Files { mounts, start: start.clone(), is_plain_image, ..Files::default() };
        files.make_folders(&start);
        files.make_folders("/tmp");
        files
    }

    pub(super) fn is_plain_image(&self) -> bool {
        self.is_plain_image
    }

    pub(super) fn start(&self) -> &str {
        &self.start
    }

    pub fn put(&mut self, path: &str, data: Data) {
        let path = resolve(&self.start, path);
        self.make_folders(parent(&path));
        self.contents.insert(path, data);
    }

    pub fn put_folder(&mut self, path: &str) {
        self.make_folders(&resolve(&self.start, path));
    }

    pub fn put_absent(&mut self, path: &str) {
        self.remove(&resolve(&self.start, path));
    }

    /// The known files below a folder, by their names within it.
    pub fn below(&self, folder: &str) -> Vec<(String, Data)> {
        let inside = format!("{}/", resolve(&self.start, folder).trim_end_matches('/'));
        self.contents
            .iter()
            .filter_map(|(path, data)| Some((path.strip_prefix(&inside)?.to_owned(), data.clone())))
            .collect()
    }

    /// What is at a path that the manifest names.
    pub fn declared(&self, path: &str) -> Presence<'_> {
        self.at(&resolve(&self.start, path))
    }

    pub(super) fn at(&self, path: &str) -> Presence<'_> {
        let top = path.split('/').nth(1).unwrap_or_default();
        let starts_empty = self.is_plain_image && !SYSTEM_FOLDERS.split(' ').any(|name| name == top);
        match self.contents.get(path) {
            Some(data) => Presence::File(data),
            None if self.folders.contains(path) => Presence::Folder,
            None if self.has_strangers => Presence::Unknown,
            None if self.removed.contains(path) => Presence::Absent,
            None if self.is_mounted(path) || self.mounts.iter().any(|mount| is_within(mount, path)) => {
                Presence::Unknown
            }
            None if starts_empty && path.starts_with('/') => Presence::Absent,
            None => Presence::Unknown,
        }
    }

    pub(super) fn is_mounted(&self, path: &str) -> bool {
        self.mounts.iter().any(|mount| is_within(path, mount))
    }

    pub(super) fn has_any_in(&self, folder: &str) -> bool {
        let inside = format!("{}/", folder.trim_end_matches('/'));
        self.contents.range(inside.clone()..).next().is_some_and(|(path, _)| path.starts_with(&inside))
    }

    /// Whether nothing known stands against writing a file here.
    pub(super) fn is_writable(&self, path: &str) -> bool {
        self.at(path) != Presence::Folder && matches!(self.at(parent(path)), Presence::Folder | Presence::Unknown)
    }

    /// The file, which is made if it is not there.
    pub fn file(&mut self, path: &str) -> &mut Data {
        self.contents.entry(path.to_owned()).or_default()
    }

    pub(super) fn make_folders(&mut self, path: &str) {
        let outwards = std::iter::successors(Some(path), |path| Some(parent(path)).filter(|parent| parent != path));
        self.folders.extend(outwards.take(MAX_SHELL_DEPTH).map(str::to_owned));
    }

    /// Removes a file, or a folder with all that is in it.
    pub(super) fn remove(&mut self, path: &str) {
        self.removed.extend(self.contents.extract_if(.., |file, _| is_within(file, path)).map(|(file, _)| file));
        self.folders.retain(|folder| !is_within(folder, path));
        self.removed.insert(path.to_owned());
    }

    pub(super) fn admit_strangers(&mut self) {
        self.has_strangers = true;
    }

    /// Something else may have changed or removed whatever begins with this prefix.
    pub(super) fn forget(&mut self, prefix: &str) {
        self.contents.retain(|path, _| !path.starts_with(prefix));
        self.folders.retain(|path| !path.starts_with(prefix));
        self.has_strangers = true;
    }

    pub(super) fn doubt_differences(&mut self, other: &Files, doubt: &Doubt) {
        let paths: Vec<String> = self.contents.keys().chain(other.contents.keys()).cloned().collect();
        for path in paths {
            if self.contents.get(&path) != other.contents.get(&path) {
                self.file(&path).doubt = Some(doubt.clone());
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.contents.len() + self.folders.len()
    }
}
