//! `kustomize edit set image`, which answers to `RunSetImage`.

use std::collections::BTreeMap;

use sai_lang::json::Json;
use sai_lang::{path, yaml};
use serde_json::Value;

use super::kustomization::{Kustomization, file_name};
use super::load::Folder;
use super::transform::split_image;
use crate::korean::kustomize as korean;
use crate::origin::{Holder, Spot};
use crate::tree::Tree;
use crate::{Error, Files};

/// In place of a name, tag or digest, it keeps the one that is there.
const KEEP: &str = "*";
const PARTS: [&str; 3] = ["newName", "newTag", "digest"];
const BAD_IMAGE: &str = "invalid format of image, use one of the following options:
- <image>=<newimage>:<newtag>
- <image>=<newimage>@<digest>
- <image>=<newimage>
- <image>:<newtag>
- <image>@<digest>";

/// An entry of `images` from an argument such as `web=shop/web:v2`.
pub(crate) fn parse_image(argument: &str) -> Result<Value, Error> {
    let (key, image) = argument.split_once('=').unwrap_or(("", argument));
    let (name, tag, digest) = split_image(image);
    if name == argument {
        return Err(Error::failed(BAD_IMAGE, korean::bad_image(argument)));
    }
    let (name, new_name) = if key.is_empty() { (name, "") } else { (key, name) };
    let mut entry = Value::Null;
    entry.set("name", name);
    PARTS.iter().zip([new_name, tag, digest]).for_each(|(key, text)| entry.set_or_unset(key, text));
    Ok(entry)
}

/// The kustomization's images with the given ones in place of those of the same name, sorted by name.
pub(crate) fn merged_images(kustomization: &Kustomization, given: Vec<(Value, Spot)>) -> Vec<(Value, Spot)> {
    let present = kustomization.top().items("images");
    let mut images: BTreeMap<String, (Value, Spot)> =
        present.map(|entry| (entry.text("name").to_owned(), (entry.value.clone(), entry.spot()))).collect();
    for (mut image, spot) in given {
        let old = images.remove(image.text("name")).map(|(old, _)| old).unwrap_or_default();
        for key in PARTS {
            if image[key] == KEEP {
                image.set_or_unset(key, old.text(key));
            }
        }
        images.insert(image.text("name").to_owned(), (image, spot));
    }
    images.into_values().collect()
}

/// The name of a folder's kustomization, and its text with these images set. Every other line stays as it is written.
pub fn set_images(files: &Files, folder: &str, arguments: &[&str]) -> Result<(String, String), Error> {
    let tree = Tree::new(files, "");
    let folder = Folder::open(&tree, &path::clean(folder), Default::default())?;
    let name = file_name(&folder)
        .map_err(|error| error.reworded(|_| "Missing kustomization file 'kustomization.yaml'.\n".to_owned()))?;
    let given = arguments.iter().map(|argument| Ok((parse_image(argument)?, Spot::top(Holder::CommandLine))));
    let images = merged_images(&Kustomization::read(&folder)?, given.collect::<Result<_, Error>>()?);
    let mut section = String::from("images:\n");
    for (image, _) in images {
        let keys = ["digest", "name", "newName", "newTag", "tagSuffix"].into_iter().filter(|key| image.has(key));
        for (index, key) in keys.enumerate() {
            section += &format!("{} {key}: {}", if index == 0 { '-' } else { ' ' }, yaml::to_string(&image[key]));
        }
    }
    let text = tree.read(&name)?.unwrap_or_default();
    let edited = with_section(&text, &section);
    // A file in flow style, or one that is indented as a whole, has no lines to swap.
    let mut expected = tree.parse(&text)?.swap_remove(0).value;
    expected.set("images", tree.parse(&section)?.swap_remove(0).value["images"].take());
    let is_right =
        tree.parse(&edited).is_ok_and(|documents| documents.first().is_some_and(|first| first.value == expected));
    Ok((name, if is_right { edited } else { yaml::to_string(&expected) }))
}

fn with_section(text: &str, section: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let start = lines.iter().position(|line| line.starts_with("images:")).unwrap_or(lines.len());
    let is_content = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let is_next_key = |at: &usize| is_content(lines[*at]) && !lines[*at].starts_with([' ', '-']);
    let next_key = (start + 1..lines.len()).find(is_next_key).unwrap_or(lines.len());
    let end = (start..next_key).rfind(|at| is_content(lines[*at])).map_or(start, |last| last + 1);
    let comments = lines[start..end].iter().filter(|line| line.trim_start().starts_with('#'));
    let ended = |line: &&str| format!("{line}\n");
    lines[..start]
        .iter()
        .chain(comments)
        .map(ended)
        .chain([section.to_owned()])
        .chain(lines[end..].iter().map(ended))
        .collect()
}
