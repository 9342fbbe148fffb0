//! Fills the given values from each chart's own, as Helm's `CoalesceValues` and `processImportValues` do.

use sai_lang::allowance::VALUE_BYTES;
use sai_lang::json::Json as _;
use sai_lang::limits::YAML_DEPTH;
use sai_lang::template::Value;

use super::chart::{Chart, dependency_name};
use super::values::{empty_map, entries, insert};
use crate::korean::helm as korean;
use crate::tree::Tree;
use crate::{Bound, Error};

const GLOBAL: &str = "global";

/// What a given `null` does to a default.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nulls {
    Delete,
    /// It stays, to meet a subchart's default later.
    Keep,
}

pub(super) fn at(values: &Value, path: &str) -> Option<Value> {
    path.split('.').try_fold(values.clone(), |value, key| value.get(key))
}

fn is_map(value: &Value) -> bool {
    value.as_map().is_some()
}

fn remove(map: &Value, key: &str) {
    map.as_map().map(|map| map.borrow_mut().remove(key));
}

/// Templates change maps in place, so no two charts may share one.
fn copy(tree: &Tree, value: &Value, nulls: Nulls) -> Result<Value, Error> {
    if !is_map(value) {
        return Ok(value.clone());
    }
    let copied = empty_map();
    for (key, item) in entries(value).into_iter().filter(|(_, item)| nulls == Nulls::Keep || !item.is_nil()) {
        tree.allowance.spend(key.len() + 4 * VALUE_BYTES)?;
        insert(&copied, &key, copy(tree, &item, nulls)?);
    }
    Ok(copied)
}

pub(super) fn with_defaults(tree: &Tree, chart: &Chart, given: &Value, nulls: Nulls) -> Result<Value, Error> {
    let values = copy(tree, given, Nulls::Keep)?;
    fill_chart(tree, chart, &values, nulls)?;
    Ok(values)
}

fn fill_chart(tree: &Tree, chart: &Chart, values: &Value, nulls: Nulls) -> Result<(), Error> {
    for (key, default) in entries(&chart.values) {
        let is_subchart = chart.subcharts.iter().any(|subchart| subchart.name == key);
        let inner_nulls = if is_subchart { Nulls::Keep } else { nulls };
        match values.get(&key) {
            Some(given) if given.is_nil() && nulls == Nulls::Delete => remove(values, &key),
            Some(given) => fill(&given, &copy(tree, &default, inner_nulls)?, inner_nulls),
            None if default.is_nil() && nulls == Nulls::Delete => {}
            None => insert(values, &key, copy(tree, &default, nulls)?),
        }
    }
    for subchart in &chart.subcharts {
        let own = values.get(&subchart.name).unwrap_or_else(empty_map);
        if !is_map(&own) {
            let message = format!("chart dependencies processing failed: type mismatch on {}", subchart.name);
            return Err(Error::failed(message, korean::subchart_values(&subchart.name)));
        }
        // A parent's globals win over those that are given to the subchart alone.
        let globals = copy(tree, &values.get(GLOBAL).filter(is_map).unwrap_or_else(empty_map), Nulls::Keep)?;
        fill(&globals, &own.get(GLOBAL).unwrap_or_default(), Nulls::Keep);
        insert(&own, GLOBAL, globals);
        fill_chart(tree, subchart, &own, nulls)?;
        insert(values, &subchart.name, own);
    }
    Ok(())
}

/// Adds to a map what only the weaker one has.
fn fill(values: &Value, weaker: &Value, nulls: Nulls) {
    for (key, default) in entries(weaker) {
        match values.get(&key) {
            Some(given) if given.is_nil() && !default.is_nil() && nulls == Nulls::Delete => remove(values, &key),
            Some(given) => fill(&given, &default, nulls),
            None => insert(values, &key, default),
        }
    }
}

/// Adds to each chart's own values what its `import-values` take from its subcharts.
pub(super) fn import_values(tree: &Tree, chart: &mut Chart) -> Result<(), Error> {
    chart.subcharts.iter_mut().try_for_each(|subchart| import_values(tree, subchart))?;
    for dependency in chart.metadata.items("dependencies") {
        for import in dependency.items("import-values") {
            let (child, parent) = match import.as_str() {
                Some(name) => (format!("exports.{name}"), "."),
                None => (import.text("child").to_owned(), import.text("parent")),
            };
            if parent.split('.').count() > YAML_DEPTH {
                return Err(Error::Bound(Bound));
            }
            let values = with_defaults(tree, chart, &empty_map(), Nulls::Keep)?;
            let Some(table) = at(&values, &format!("{}.{child}", dependency_name(dependency))).filter(is_map) else {
                continue;
            };
            let placed =
                parent.rsplit('.').filter(|key| !key.is_empty()).fold(table, |inner, key| Value::map([(key, inner)]));
            fill(&chart.values, &placed, Nulls::Keep);
        }
    }
    Ok(())
}
