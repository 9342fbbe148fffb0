//! A pack from a folder. Only the files that its lessons name are read, so nothing else in the folder can leave with it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Pack, composed, image};
use crate::source::Source;
use crate::{Entry, Lesson, Mistake};

impl Pack {
    /// `paths` are all the files of the folder, with `/`. `read` gives the text of one, or why not: for an image, its
    /// [`image::to_text`].
    pub fn from_folder(paths: &[String], read: &dyn Fn(&str) -> Result<String, String>) -> Result<Self, Vec<Mistake>> {
        let on_disk: BTreeMap<String, &String> = paths.iter().map(|path| (composed(path), path)).collect();
        let load = |path: &String| {
            let text = read(on_disk.get(path)?).map_err(|why| vec![Mistake::in_file(path, why)]);
            Some(text.map(|text| (path.clone(), composed(&text).into())))
        };
        // A lesson that the index lacks is read too, for the check to point at.
        let is_needed = |path: &&String| Self::is_own_file(path);
        let mut pack = Self::read(on_disk.keys().filter(is_needed).filter_map(load).collect::<Result<_, _>>()?)?;
        for entry in pack.entries().cloned().collect::<Vec<_>>() {
            let named = pack.paths_named(&entry, &|path| on_disk.contains_key(path));
            let new = named.iter().filter(|path| pack.file(path).is_none());
            let files: Vec<_> = new.filter_map(load).collect::<Result<_, _>>()?;
            pack.files.extend(files);
        }
        let pages: Vec<_> = pack.pages.iter().filter_map(|page| load(&page.file())).collect::<Result<_, _>>()?;
        pack.files.extend(pages);
        let is_shown = |path: &&String| {
            image::is_path(path)
                && pack
                    .files()
                    .any(|(_, text)| text.contains(&format!("]({path}")) || text.contains(&format!("](<{path}")))
        };
        let images: Vec<_> = on_disk.keys().filter(is_shown).filter_map(load).collect::<Result<_, _>>()?;
        pack.files.extend(images);
        Ok(pack)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Learnt by reading the lesson without its files, whose mistakes are therefore not looked at.
    pub(crate) fn paths_named(&self, entry: &Entry, exists: &dyn Fn(&str) -> bool) -> BTreeSet<String> {
        let file = entry.file();
        let Some(Ok(source)) = self.file(&file).map(|text| Source::parse(&file, text)) else { return BTreeSet::new() };
        let names = source.file_names.clone();
        let _ = Lesson::read(self, entry, source);
        let first_found = |name: &String| lookup_paths(entry.folder(), name).into_iter().find(|path| exists(path));
        names.take().iter().filter_map(first_found).collect()
    }
}

/// Where a file that a lesson names may lie, the first place first.
pub(crate) fn lookup_paths(folder: &str, name: &str) -> [String; 2] {
    [format!("{folder}/{name}"), format!("shared/{name}")]
}
