//! `replacements`, which copy one field into others, as kustomize's `replacement` filter does.

use sai_lang::json::{Json, is_empty, object, plain};
use sai_lang::limits::YAML_DEPTH;
use serde_json::Value;

use super::kustomization::Entry;
use super::load::Folder;
use super::resource::{Gvk, Id, Resource, Resources};
use super::select::Selector;
use crate::korean::kustomize as korean;
use crate::origin::Spot;
use crate::tree::Tree;
use crate::{Bound, Error, Role, Unsupported};

const DEFAULT_PATH: &str = "metadata.name";

fn fail<T>(message: String) -> Result<T, Error> {
    Err(Error::failed(message, korean::BAD_REPLACEMENT))
}

pub(super) fn apply(folder: &Folder, entry: &Entry, resources: &mut Resources) -> Result<(), Error> {
    let documents = match entry.text("path") {
        "" => vec![(entry.value.clone(), entry.spot())],
        path => folder.documents(path).map_err(|error| error.at(&entry.spot()))?,
    };
    for (value, spot) in documents.iter().take(1) {
        let replacements = match value {
            Value::Array(items) => items.iter().enumerate().map(|(index, item)| (item, spot.item(index))).collect(),
            single => vec![(single, spot.clone())],
        };
        for (replacement, spot) in replacements {
            replace(folder.tree, replacement, &spot, resources).map_err(|error| error.at(&spot))?;
        }
    }
    Ok(())
}

fn replace(tree: &Tree, replacement: &Value, spot: &Spot, resources: &mut Resources) -> Result<(), Error> {
    let value = match (&replacement["sourceValue"], &replacement["source"], &replacement["targets"]) {
        (Value::Null, source @ Value::Object(_), Value::Array(_)) => source_value(tree, source, resources)?,
        (given @ Value::String(_), Value::Null, Value::Array(_)) => given.clone(),
        _ => return fail("replacements must specify a source and at least one target".to_owned()),
    };
    for target in replacement.items("targets") {
        if !target.has("select") {
            return fail("target must specify resources to select".to_owned());
        }
        let selector = Selector::new(&target["select"])?;
        let rejects = target.items("reject").iter().map(Selector::new).collect::<Result<Vec<_>, _>>()?;
        let takes = |selector: &Selector, resource: &Resource| {
            selector.selects_metadata(resource) && resource.ids().any(|id| selector.selects_id(id))
        };
        let default = [Value::from(DEFAULT_PATH)];
        let paths = Some(target.items("fieldPaths")).filter(|paths| !paths.is_empty()).unwrap_or(&default);
        for resource in &mut resources.list {
            if takes(&selector, resource) && !rejects.iter().any(|reject| takes(reject, resource)) {
                for path in paths {
                    let copy = |object: &mut Value| write(tree, object, &plain(path), &value, &target["options"]);
                    resource.edit(tree, (Role::Transformed, spot), copy)?;
                }
            }
        }
    }
    Ok(())
}

fn source_value(tree: &Tree, source: &Value, resources: &Resources) -> Result<Value, Error> {
    let wanted = Id {
        gvk: Gvk::read(source),
        name: source.text("name").to_owned(),
        namespace: source.text("namespace").to_owned(),
    };
    let is_wanted = |id: &Id| {
        wanted.gvk.selects(&id.gvk)
            && (wanted.name.is_empty() || wanted.name == id.name)
            && (wanted.namespace.is_empty() || wanted.namespace == id.effective_namespace())
    };
    let path = Some(source.text("fieldPath")).filter(|path| !path.is_empty()).unwrap_or(DEFAULT_PATH);
    let described = format!("{wanted}:{}", source.text("fieldPath"));
    let mut object = match resources.list.iter().filter(|resource| resource.ids().any(is_wanted)).collect::<Vec<_>>()[..]
    {
        [resource] => resource.value().clone(),
        [] => return fail(format!("nothing selected by {}", described.trim_end_matches(':'))),
        _ => return fail(format!("multiple matches for selector {}", described.trim_end_matches(':'))),
    };
    tree.allowance.spend_on(&object)?;
    let Some(value) = fields(&mut object, &steps(path)?, false)?.into_iter().next().filter(|value| !value.is_null())
    else {
        return fail(format!("fieldPath `{path}` is missing for replacement source {wanted}"));
    };
    let (delimiter, index) = (source.text("options.delimiter"), source.int("options.index").unwrap_or(0));
    if delimiter.is_empty() {
        return Ok(value.take());
    }
    match usize::try_from(index).ok().and_then(|index| plain(value).split(delimiter).nth(index).map(Value::from)) {
        Some(part) => Ok(part),
        None => fail(format!("options.index {index} is out of bounds for value {}", plain(value))),
    }
}

fn write(tree: &Tree, object: &mut Value, path: &str, value: &Value, options: &Value) -> Result<(), Error> {
    let found = fields(object, &steps(path)?, options.flag("create"))?;
    if found.is_empty() {
        let attempt = if options.flag("create") { "find or create" } else { "find" };
        return fail(format!("unable to {attempt} field \"{path}\" in replacement target"));
    }
    for field in found {
        tree.allowance.spend_on(value)?;
        let text = match options.text("delimiter") {
            "" if field.is_object() || field.is_array() || value.is_object() || value.is_array() => {
                *field = value.clone();
                continue;
            }
            "" => plain(value),
            delimiter => spliced(&plain(field), &plain(value), delimiter, options.int("index").unwrap_or(0)),
        };
        // The field keeps its own type, and a new one gets whichever its text spells.
        let typed =
            text.parse::<Value>().ok().filter(|typed| !field.is_string() && (typed.is_number() || typed.is_boolean()));
        *field = typed.unwrap_or_else(|| text.into());
    }
    Ok(())
}

fn spliced(whole: &str, part: &str, delimiter: &str, index: i64) -> String {
    let mut parts: Vec<&str> = whole.split(delimiter).collect();
    match usize::try_from(index) {
        Err(_) => parts.insert(0, part),
        Ok(index) if index >= parts.len() => parts.push(part),
        Ok(index) => parts[index] = part,
    }
    parts.join(delimiter)
}

/// Cuts a path at the dots that are neither escaped nor inside brackets.
fn steps(path: &str) -> Result<Vec<String>, Error> {
    let (mut is_inside, mut is_escaped) = (false, false);
    let parts = path.split(|character| {
        let cuts = character == '.' && !is_inside && !is_escaped;
        is_inside = character == '[' || is_inside && character != ']';
        is_escaped = character == '\\';
        cuts
    });
    let steps: Vec<_> = parts.filter(|part| !part.is_empty()).map(|part| part.replace("\\.", ".")).collect();
    if steps.len() > YAML_DEPTH { Err(Error::Bound(Bound)) } else { Ok(steps) }
}

fn fields<'a>(value: &'a mut Value, steps: &[String], creates: bool) -> Result<Vec<&'a mut Value>, Error> {
    let Some((step, rest)) = steps.split_first() else { return Ok(vec![value]) };
    let inside = step.strip_prefix('[').and_then(|step| step.strip_suffix(']')).unwrap_or(step);
    let (filter, index) = (inside.split_once('=').filter(|_| inside != step), step.parse::<usize>().ok());
    if creates && is_empty(value) && !value.is_array() {
        *value = if filter.is_some() || index.is_some() { Value::Array(Vec::new()) } else { object([]) };
    }
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => {
            let is_chosen = |at: usize, item: &Value| match filter {
                Some(("", wanted)) => plain(item) == wanted,
                Some((key, wanted)) => plain(&item[key]) == wanted,
                None => step == "*" || index == Some(at),
            };
            if creates && !items.iter().enumerate().any(|(at, item)| is_chosen(at, item)) {
                items.extend(filter.map(|(key, wanted)| object([(key, wanted.into())])));
                items.extend((index == Some(items.len())).then_some(Value::Null));
            }
            items.iter_mut().enumerate().filter(|(at, item)| is_chosen(*at, item)).map(|(_, item)| item).collect()
        }
        Value::Object(map) => match creates {
            true => vec![map.entry(inside).or_insert(Value::Null)],
            false => map.get_mut(inside).into_iter().collect(),
        },
        Value::String(_) => return Err(Error::unknown(Unsupported::Feature, "Kustomize replacements inside a string")),
        _ => Vec::new(),
    };
    let found = children.into_iter().map(|child| fields(child, rest, creates)).collect::<Result<Vec<_>, _>>()?;
    Ok(found.into_iter().flatten().collect())
}
