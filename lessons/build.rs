//! Joins course/ into the one-file form of a pack, which the crate embeds.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[allow(dead_code, reason = "only the writing half is needed here")]
#[path = "src/pack/bundle.rs"]
mod bundle;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=course");
    let mut files = Vec::new();
    collect(Path::new("course"), "", &mut files)?;
    files.sort();
    let text = bundle::join(files.iter().map(|(path, text)| (path.as_str(), text.as_str())));
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("course.saipack"), text)
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        }
        if entry.file_type()?.is_dir() {
            collect(&entry.path(), &format!("{prefix}{name}/"), files)?;
        } else {
            files.push((format!("{prefix}{name}"), fs::read_to_string(entry.path())?.replace("\r\n", "\n")));
        }
    }
    Ok(())
}
