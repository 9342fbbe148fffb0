//! What is known of a process's files. An image's own are not, so a path is there, absent or unknown.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::{Data, limits};

/// What a plain Linux image, and Argo's executor, may have below `/`.
const SYSTEM_FOLDERS: &str =
    "argo bin boot dev etc home lib lib32 lib64 media mnt opt proc root run sbin srv sys usr var";
/// They start empty in every image.
const SCRATCH_FOLDERS: [&str; 2] = ["/tmp", "/var/tmp"];

/// What lies under the files that a process was given or has made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Image {
    /// Nothing, as in the terminal.
    Empty,
    /// A Linux distribution and no more.
    Plain,
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence<'a> {
    File(&'a Data),
    Folder,
    Absent,
    Unknown,
}

/// All that is at one path, such as a volume. Its names are what follows that path: `/a/b`, or nothing for a lone file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub files: BTreeMap<String, Rc<Data>>,
    pub folders: BTreeSet<String>,
    /// Whether it may hold more than this.
    pub is_open: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files {
    contents: BTreeMap<String, Rc<Data>>,
    folders: BTreeSet<String>,
    /// Paths, each with whether all below it is known. The innermost one around a path decides.
    regions: BTreeMap<String, bool>,
    /// The files that a script has written, and has not made executable.
    plain: BTreeSet<String>,
    /// Where the process starts. It is `.` when only the image knows.
    start: String,
    image: Image,
    /// Another program has run, and may have made any file.
    has_strangers: bool,
    /// Paths at and below which such a program, or something else that was assumed, may have made any file.
    assumed: BTreeSet<String>,
    /// Folders that other processes write too.
    shared: Vec<String>,
    shared_looks: Cell<usize>,
    /// Only the shared folders can be written.
    is_read_only: bool,
}

/// What follows `folder` in a path that is at or below it.
fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/')).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(parent, _)| if parent.is_empty() { "/" } else { parent })
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A path, its folder, and so on.
fn outwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(parent(path)).filter(|parent| parent != path))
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
    pub fn new(working_dir: &str, image: Image) -> Files {
        let start = resolve(if image == Image::Other { "." } else { "/" }, working_dir);
        let mut files = Files { start: start.clone(), image, ..Files::default() };
        for folder in SCRATCH_FOLDERS {
            files.make_folders(folder);
            files.regions.insert(folder.to_owned(), true);
        }
        files.make_folders(&start);
        files
    }

    pub(crate) fn image(&self) -> Image {
        self.image
    }

    pub(crate) fn start(&self) -> &str {
        &self.start
    }

    /// What is at a path that a manifest names.
    pub fn declared(&self, path: &str) -> Presence<'_> {
        self.at(&resolve(&self.start, path))
    }

    /// Puts a file there, with the folders that lead to it.
    pub fn put(&mut self, path: &str, data: Data) {
        let path = resolve(&self.start, path);
        self.make_folders(parent(&path));
        self.contents.insert(path, Rc::new(data));
    }

    /// Makes a folder that holds nothing but what is put into it.
    pub fn put_folder(&mut self, path: &str) {
        let path = resolve(&self.start, path);
        self.make_folders(&path);
        self.regions.insert(path, true);
    }

    pub fn put_absent(&mut self, path: &str) {
        self.remove(&resolve(&self.start, path));
    }

    /// Says that anything may be at or below a path.
    pub fn put_unknown(&mut self, path: &str) {
        self.regions.insert(resolve(&self.start, path), false);
    }

    /// Says that what a script goes on to read at or below a path is there, since what made it is itself assumed.
    pub fn put_assumed(&mut self, path: &str) {
        self.put_unknown(path);
        self.assumed.insert(resolve(&self.start, path));
    }

    /// The known files below a folder, by their names within it.
    pub fn below(&self, folder: &str) -> Vec<(String, Data)> {
        let files = self.tree(folder).files.into_iter();
        files.filter_map(|(name, data)| Some((name.strip_prefix('/')?.to_owned(), Data::clone(&data)))).collect()
    }

    /// Every known file, by its path.
    pub fn all(&self) -> impl Iterator<Item = (&str, &Data)> {
        self.contents.iter().map(|(path, data)| (path.as_str(), &**data))
    }

    pub fn tree(&self, path: &str) -> Tree {
        let path = resolve(&self.start, path);
        let files =
            self.contents.iter().filter_map(|(file, data)| Some((within(file, &path)?.to_owned(), data.clone())));
        Tree {
            files: files.collect(),
            folders: self.folders.iter().filter_map(|folder| within(folder, &path)).map(str::to_owned).collect(),
            is_open: !self.contents.contains_key(&path) && !self.is_complete(&path),
        }
    }

    /// Replaces whatever is at a path.
    pub fn graft(&mut self, path: &str, tree: &Tree) {
        let path = resolve(&self.start, path);
        self.remove(&path);
        self.make_folders(if tree.files.contains_key("") { parent(&path) } else { &path });
        self.folders.extend(tree.folders.iter().map(|name| format!("{path}{name}")));
        for (name, data) in &tree.files {
            let file = format!("{path}{name}");
            self.make_folders(parent(&file));
            self.contents.insert(file, data.clone());
        }
        self.regions.insert(path, !tree.is_open);
    }

    /// Says that other processes write below a path, so that a loop which looks there may yet end.
    pub fn share(&mut self, path: &str) {
        self.shared.push(resolve(&self.start, path));
    }

    /// Lets a script write only to the shared folders.
    pub fn make_read_only(&mut self) {
        self.is_read_only = true;
    }

    pub(crate) fn is_read_only(&self, path: &str) -> bool {
        self.is_read_only
            && !self.shared.iter().any(|folder| within(path, folder).is_some())
            && !self.is_in_unknown_volume(path)
    }

    fn is_in_unknown_volume(&self, path: &str) -> bool {
        outwards(path).any(|outer| self.regions.get(outer) == Some(&false))
    }

    pub(crate) fn shared_looks(&self) -> usize {
        self.shared_looks.get()
    }

    fn note_look(&self, path: &str) {
        let is_shared = self.shared.iter().any(|folder| within(path, folder).is_some());
        self.shared_looks.set(self.shared_looks.get() + usize::from(is_shared));
    }

    /// What is at a path that [`resolve`] gave.
    pub fn at(&self, path: &str) -> Presence<'_> {
        self.note_look(path);
        match self.contents.get(path) {
            Some(data) => Presence::File(data),
            None if self.folders.contains(path) => Presence::Folder,
            None if self.is_complete(path) => Presence::Absent,
            None => Presence::Unknown,
        }
    }

    /// Whether all at and below a path is known.
    pub(crate) fn is_complete(&self, path: &str) -> bool {
        let leads_to_unknown =
            || self.regions.iter().any(|(inner, is_known)| !is_known && within(inner, path).is_some());
        if self.has_strangers || leads_to_unknown() {
            return false;
        }
        let top = path.strip_prefix('/').and_then(|rest| rest.split('/').next()).filter(|top| !top.is_empty());
        outwards(path).find_map(|outer| self.regions.get(outer).copied()).unwrap_or(match self.image {
            Image::Empty => true,
            Image::Plain => top.is_some_and(|top| !SYSTEM_FOLDERS.split(' ').any(|name| name == top)),
            Image::Other => false,
        })
    }

    /// The known names in a folder, in order.
    pub(crate) fn names_in(&self, folder: &str) -> BTreeSet<&str> {
        self.note_look(folder);
        let paths = self.contents.keys().chain(&self.folders);
        paths.filter_map(|path| within(path, folder)?.split('/').nth(1)).filter(|name| !name.is_empty()).collect()
    }

    pub(crate) fn contents(&self) -> &BTreeMap<String, Rc<Data>> {
        &self.contents
    }

    /// Whether a path that is not known may be taken to be there.
    pub(crate) fn is_assumed(&self, path: &str) -> bool {
        self.has_strangers || outwards(path).any(|outer| self.assumed.contains(outer))
    }

    /// Whether nothing known stands against writing a file here.
    pub(crate) fn is_writable(&self, path: &str) -> bool {
        self.at(path) != Presence::Folder && matches!(self.at(parent(path)), Presence::Folder | Presence::Unknown)
    }

    /// The file, which is made if it is not there.
    pub(crate) fn file(&mut self, path: &str) -> &mut Data {
        self.note_look(path);
        if !self.contents.contains_key(path) {
            self.make_folders(parent(path));
        }
        Rc::make_mut(self.contents.entry(path.to_owned()).or_default())
    }

    pub(crate) fn make_folders(&mut self, path: &str) {
        self.folders.extend(outwards(path).take(limits::MAX_SHELL_DEPTH).map(str::to_owned));
    }

    /// Removes a file, or a folder with all that is in it.
    pub(crate) fn remove(&mut self, path: &str) {
        self.contents.retain(|file, _| within(file, path).is_none());
        self.folders.retain(|folder| within(folder, path).is_none());
        self.change_mode(path);
        self.regions.retain(|region, _| within(region, path).is_none());
        if !self.is_complete(path) {
            self.regions.insert(path.to_owned(), true);
        }
    }

    pub(crate) fn note_plain(&mut self, path: &str) {
        self.plain.insert(path.to_owned());
    }

    /// From now on, whatever is at or below a path may be executable.
    pub(crate) fn change_mode(&mut self, path: &str) {
        self.plain.retain(|file| within(file, path).is_none());
    }

    pub(crate) fn may_run(&self, path: &str) -> bool {
        self.has_strangers || !self.plain.contains(path)
    }

    pub(crate) fn admit_strangers(&mut self) {
        self.has_strangers = true;
    }

    /// Something else may have changed or removed whatever begins with this prefix.
    pub(crate) fn forget(&mut self, prefix: &str) {
        self.contents.retain(|path, _| !path.starts_with(prefix));
        self.folders.retain(|path| !path.starts_with(prefix));
        self.has_strangers = true;
    }

    pub(crate) fn len(&self) -> usize {
        self.contents.len() + self.folders.len() + self.regions.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.contents.values().map(|data| data.text.len()).sum()
    }
}
