//! Reads the text files that the library later finds joined.

use std::fs;
use std::path::PathBuf;

use crate::catalogue::GROUP_START;

/// By name, so that no start of the program has to sort them.
pub fn schemas() -> &'static str {
    let text = joined(sorted("schemas")) + &of_each_kind("schema.txt");
    let mut types: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
    types.sort_unstable();
    types.join("\n").leak()
}

pub fn fields() -> &'static str {
    groups("fields.txt").leak()
}

pub fn groups(name: &str) -> String {
    of_each_kind(name).replace("\n[", &GROUP_START.to_string())
}

fn of_each_kind(name: &str) -> String {
    joined(sorted("src/kinds").iter().map(|home| home.join(name)).filter(|file| file.is_file()).collect())
}

fn sorted(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder is part of the crate");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("the folder can be read").path()).collect();
    paths.sort();
    paths
}

/// Without their comments.
fn joined(files: Vec<PathBuf>) -> String {
    let texts = files.iter().map(|file| fs::read_to_string(file).expect("the file is UTF-8"));
    let text = texts.collect::<Vec<_>>().join("\n");
    text.lines().filter(|line| !line.starts_with('#')).flat_map(|line| ["\n", line]).collect()
}
