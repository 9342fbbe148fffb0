//! Reads a kustomization or a chart from the disk, with all that it names and nothing else.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use sai_core::limits::MAX_FILES;
use sai_core::store::Files;
use sai_lang::path;
use sai_render::limits::RENDER_DEPTH;
use sai_render::members::{Unit, named_by};
use sai_render::{Tool, helm, kustomize};

use crate::text_file;

pub const MAX_FOLDER_DEPTH: usize = 2 * RENDER_DEPTH;

/// The file that makes a folder a unit.
fn head_of(folder: &str) -> Option<String> {
    let names = kustomize::FILE_NAMES.iter().chain([&helm::CHART_FILE]);
    names.map(|name| path::join(folder, name)).find(|name| Path::new(name).is_file())
}

/// `None` unless the path is such a folder, or the file that makes it one. The error is in Korean.
pub fn load(given: &Path) -> Option<Result<(Files, Unit), String>> {
    let whole = path::clean(&std::path::absolute(given).ok()?.to_string_lossy().replace('\\', "/"));
    let head = if given.is_file() { whole } else { head_of(&whole)? };
    let (tool, folder) = (Tool::of_file(&head)?, path::dir(&head));
    Some(gather(head).map(|files| {
        let mut root = folder.clone();
        while files.keys().any(|name| below(&root, name).is_none()) && path::dir(&root) != root {
            root = path::dir(&root);
        }
        let shortened = |name: &str| below(&root, name).unwrap_or(".").to_owned();
        (
            files.iter().map(|(name, text)| (shortened(name), text.clone())).collect(),
            Unit { tool, folder: shortened(&folder) },
        )
    }))
}

fn below<'a>(root: &str, name: &'a str) -> Option<&'a str> {
    path::below(root.trim_end_matches('/'), name)
}

fn gather(head: String) -> Result<Files, String> {
    let (mut files, mut pending) = (Files::new(), BTreeSet::from([head]));
    while let Some(name) = pending.pop_first() {
        if files.len() >= MAX_FILES {
            return Err(format!("파일이 {MAX_FILES}개를 넘습니다. 필요한 오버레이나 차트만 남긴 폴더를 주세요."));
        }
        // A packed subchart only has to be seen, so that it is reported.
        let text = if name.ends_with(".tgz") {
            String::new()
        } else {
            text_file::read(Path::new(&name)).map_err(|why| format!("{name}: {why}"))?
        };
        let mut named = Vec::new();
        if let Some(tool) = Tool::of_file(&name) {
            let paths = named_by(&name, &text).into_iter().map(|(named, _)| named);
            named.extend(
                paths.filter_map(|named| if Path::new(&named).is_file() { Some(named) } else { head_of(&named) }),
            );
            if tool == Tool::Helm {
                list(&path::dir(&name), MAX_FOLDER_DEPTH, &mut named);
            }
        }
        files.insert(name, text.into());
        pending.extend(named.into_iter().filter(|name| !files.contains_key(name)));
    }
    Ok(files)
}

/// A folder's files, without its pictures.
pub fn list(folder: &str, depth: usize, names: &mut Vec<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = path::join(folder, &entry.file_name().to_string_lossy());
        if entry.path().is_file()
            && ![".png", ".jpg", ".gif", ".ico", ".DS_Store"].iter().any(|ending| name.ends_with(ending))
        {
            names.push(name);
        } else if entry.path().is_dir() && depth > 0 && names.len() <= MAX_FILES && !name.ends_with("/.git") {
            list(&name, depth - 1, names);
        }
    }
}
