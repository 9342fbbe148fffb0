//! Finds where a chart wrote a field: in its values, or in a template.

use regex_lite::{Captures, Regex};
use sai_kinds::ObjectRef;
use sai_kinds::views::Object;
use sai_lang::json::Json;
use sai_lang::yaml::{self, Document};
use sai_render::{Origin, Role, Source, Tool};

use super::Input;

/// Where a field can be changed.
pub(super) struct Written {
    pub file: String,
    pub document: Document,
    /// The field's path in that document.
    pub path: String,
    pub is_template: bool,
}

/// Empty unless a chart made the object. A value that is the whole field comes first, and the template last.
fn origins(input: &Input, object: &ObjectRef, path: &str) -> Vec<Origin> {
    let charts = input.units.iter().filter(|unit| unit.tool == Tool::Helm);
    for rendering in charts.filter_map(|unit| unit.render(&input.files).ok()?) {
        let is_it = |made: &Object| made.kind() == object.kind && made.name() == object.name;
        if let Some(manifest) = rendering.manifests.iter().find(|manifest| is_it(Object::of(&manifest.value))) {
            let mut origins = manifest.origins(path);
            let is_whole = |origin: &Origin| origin.role == Role::Value && origin.value == *manifest.value.at(path);
            origins.retain(|origin| origin.role == Role::Template || is_whole(origin));
            return origins;
        }
    }
    Vec::new()
}

fn line_of(origin: &Origin) -> Option<(String, usize)> {
    if let Source::File { name, line } = &origin.source { Some((name.clone(), *line)) } else { None }
}

pub(super) fn place(input: &Input, object: &ObjectRef, path: &str) -> Option<(String, usize)> {
    line_of(origins(input, object, path).first()?)
}

/// A field that is not there yet goes into the template that wrote its parent.
pub(super) fn written(input: &Input, object: &ObjectRef, path: &str, parent: &str) -> Option<Written> {
    let own = origins(input, object, path).into_iter().next();
    let origin = own.or_else(|| origins(input, object, parent).pop())?;
    let (file, line) = line_of(&origin)?;
    let (text, is_template) = (input.files.get(&file)?, origin.role == Role::Template);
    let documents = yaml::parse(&if is_template { without_actions(text)? } else { text.to_string() }).ok()?;
    let document = documents.into_iter().rfind(|document| document.position("").0 <= line)?;
    Some(Written { file, document, path: if is_template { path.to_owned() } else { origin.key }, is_template })
}

/// The template as YAML of the same length: a line of actions becomes a comment, and any other action a word.
fn without_actions(template: &str) -> Option<String> {
    let filled = |filler: char| {
        move |found: &Captures| -> String {
            found[0]
                .bytes()
                .map(|byte| if byte == b'\n' || byte == b'\r' { char::from(byte) } else { filler })
                .collect()
        }
    };
    let marked = Regex::new(r"(?s)\{\{.*?\}\}").ok()?.replace_all(template, filled('\0'));
    let commented = Regex::new(r"(?m)^[ \t]*\x00[\x00 \t]*\r?$").ok()?.replace_all(&marked, filled('#'));
    Some(commented.replace('\0', "x"))
}

/// `new` as a template writes it. `None` if `old` reads anything of the chart's, which replacing it would fix for good.
pub(super) fn as_template(old: &str, new: &str) -> Option<String> {
    let reads_chart = Regex::new(r"\{\{-?\s*([.$(]|[a-zA-Z]+\s)").ok()?.is_match(old);
    (!reads_chart).then(|| new.replace("{{", "{{ \"{{\" }}"))
}
