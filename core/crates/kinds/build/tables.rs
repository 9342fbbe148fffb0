//! Reads the text files that the library later finds joined.

use std::fs;
use std::path::PathBuf;

pub fn schemas() -> &'static str {
    (joined(sorted("schemas")) + &of_each_kind("schema.txt")).leak()
}

pub fn fields() -> &'static str {
    of_each_kind("fields.txt").leak()
}

pub fn of_each_kind(name: &str) -> String {
    joined(sorted("src/kinds").iter().map(|home| home.join(name)).filter(|file| file.is_file()).collect())
}

fn sorted(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder is part of the crate");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("the folder can be read").path()).collect();
    paths.sort();
    paths
}

fn joined(files: Vec<PathBuf>) -> String {
    let texts = files.iter().map(|file| fs::read_to_string(file).expect("the file is UTF-8"));
    texts.map(|text| format!("\n{}", text.replace("\r\n", "\n"))).collect()
}
