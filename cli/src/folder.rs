//! Reads a pack from the disk.

use std::fs;
use std::path::Path;

use sai_core::limits::{PACK_FOLDER_DEPTH, PACK_IMAGE_BYTES};
use sai_lessons::{Mistake, Pack, image};

use crate::text_file;

/// Reads a folder, or a `.saipack` file.
pub fn load(path: &Path) -> Result<Pack, Vec<Mistake>> {
    if path.is_file() {
        let text = text_file::read(path).map_err(|why| vec![mistake(path, why)])?;
        return Pack::from_bundle(&path.display().to_string(), &text);
    }
    let Some(root) = path.canonicalize().ok().filter(|root| root.join("pack.yaml").is_file()) else {
        let text = "pack.yaml이 든 폴더가 아닙니다. 경로를 확인하거나 `sai new 폴더` 명령으로 시작하세요.";
        return Err(vec![mistake(path, text)]);
    };
    let mut paths = Vec::new();
    list(&root, "", &mut paths);
    Pack::from_folder(&paths, &|path| match root.join(path).canonicalize() {
        Ok(real) if !real.starts_with(&root) => {
            Err("묶음 폴더 바깥을 가리키는 링크입니다. 나눠 줘도 되는 파일이면 폴더 안으로 복사하세요.".to_owned())
        }
        _ if image::is_path(path) => image::to_text(&text_file::bytes(&root.join(path), PACK_IMAGE_BYTES)?),
        _ => text_file::read(&root.join(path)),
    })
}

/// A folder that cannot be listed matters only to a lesson that names a file in it, which then says so.
fn list(folder: &Path, prefix: &str, paths: &mut Vec<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with('.') {
            continue;
        }
        if path.is_dir() && prefix.matches('/').count() < PACK_FOLDER_DEPTH {
            list(&path, &format!("{prefix}{name}/"), paths);
        } else if path.is_file() {
            paths.push(format!("{prefix}{name}"));
        }
    }
}

pub fn mistake(path: &Path, text: impl Into<String>) -> Mistake {
    Mistake::in_file(&path.display().to_string(), text)
}
