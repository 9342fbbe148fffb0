//! Holds the values against each chart's `values.schema.json`, for the keywords that charts use.

use sai_lang::json::{Json as _, plain};
use sai_lang::limits::TEMPLATE_DEPTH;
use sai_lang::template::Value;
use sai_lang::{path, pattern};
use serde_json::Value as Json;

use super::chart::Chart;
use crate::error::json_type;
use crate::korean::helm as korean;
use crate::tree::Tree;
use crate::{Bound, Error, Unsupported};

const NOT_SIMULATED: [&str; 12] = [
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "minProperties",
    "maxProperties",
    "multipleOf",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "unevaluatedProperties",
    "uniqueItems",
];

pub(super) fn check(tree: &Tree, chart: &Chart, values: &Value) -> Result<(), Error> {
    let name = path::join(&chart.folder, "values.schema.json");
    let fail = |complaints: &str| {
        let heading = "values don't meet the specifications of the schema(s) in the following chart(s)";
        Error::failed(format!("{heading}:\n{}:\n{complaints}", chart.name), korean::against_schema(complaints))
            .in_file(&name, None)
    };
    if let Some(text) = tree.read(&name)? {
        let root: Json = text.parse().map_err(|problem: serde_json::Error| fail(&problem.to_string()))?;
        let complaints = Checker { tree, root: &root }.check(&root, &values.to_json(), "", 0)?;
        if !complaints.is_empty() {
            return Err(fail(&complaints.concat()));
        }
    }
    chart
        .subcharts
        .iter()
        .try_for_each(|subchart| check(tree, subchart, &values.get(&subchart.name).unwrap_or_default()))
}

struct Checker<'a> {
    tree: &'a Tree<'a>,
    root: &'a Json,
}

fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    names.map(|name| format!("'{name}'")).collect()
}

impl Checker<'_> {
    fn check(&self, schema: &Json, value: &Json, at: &str, depth: usize) -> Result<Vec<String>, Error> {
        self.tree.allowance.spend(at.len() + size_of::<Json>() * (1 + schema.entries("").count()))?;
        if depth > TEMPLATE_DEPTH {
            return Err(Error::Bound(Bound));
        }
        if let Some(keyword) = NOT_SIMULATED.iter().find(|keyword| schema.get(keyword).is_some()) {
            return Err(Error::unknown(Unsupported::Feature, &format!("values.schema.json {keyword}")));
        }
        let inner = |schema, value, at: &str| self.check(schema, value, at, depth + 1);
        let passing = |keyword| -> Result<usize, Error> {
            let schemas = schema[keyword].as_array().map_or(std::slice::from_ref(&schema[keyword]), Vec::as_slice);
            schemas.iter().map(|schema| Ok(usize::from(inner(schema, value, at)?.is_empty()))).sum()
        };
        let mut own = own_complaints(schema, value)?;
        for (keyword, allowed) in [("anyOf", 1..=usize::MAX), ("oneOf", 1..=1), ("not", 0..=0)] {
            if schema.get(keyword).is_some() && !allowed.contains(&passing(keyword)?) {
                own.push(format!("'{keyword}' failed"));
            }
        }
        let mut complaints: Vec<_> = own.iter().map(|complaint| format!("- at '{at}': {complaint}\n")).collect();
        let mut further: Vec<&Json> = schema.items("allOf").iter().collect();
        if schema.get("if").is_some() {
            further.extend(schema.get(if passing("if")? == 1 { "then" } else { "else" }));
        }
        if let Some(target) = schema["$ref"].as_str() {
            let found = target.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
            further.push(found.ok_or_else(|| Error::unknown(Unsupported::RemoteFile, target))?);
        }
        for schema in further {
            complaints.extend(inner(schema, value, at)?);
        }
        for (key, item) in value.entries("") {
            let others = schema.get("additionalProperties").filter(|others| others.is_object());
            if let Some(schema) = schema["properties"].get(key).or(others) {
                complaints.extend(inner(schema, item, &format!("{at}/{key}"))?);
            }
        }
        for (index, item) in value.items("").iter().enumerate().filter(|_| schema["items"].is_object()) {
            complaints.extend(inner(&schema["items"], item, &format!("{at}/{index}"))?);
        }
        Ok(complaints)
    }
}

/// What a schema's simple keywords have against a value.
fn own_complaints(schema: &Json, value: &Json) -> Result<Vec<String>, Error> {
    let found = if value.is_boolean() { "boolean" } else { json_type(value) };
    let types: Vec<_> = schema.items("type").iter().chain([&schema["type"]]).filter_map(Json::as_str).collect();
    if !types.is_empty() && !types.iter().any(|name| *name == found || *name == "integer" && value.is_i64()) {
        return Ok(vec![format!("got {found}, want {}", types.join(" or "))]);
    }
    let mut complaints = Vec::new();
    let shown = |value: &Json| value.as_str().map_or_else(|| value.to_string(), |text| format!("'{text}'"));
    let choices: Vec<_> = schema.items("enum").iter().chain(schema.get("const")).collect();
    if !choices.is_empty() && !choices.contains(&value) {
        let among = if choices.len() > 1 { "one of " } else { "" };
        complaints
            .push(format!("value must be {among}{}", choices.into_iter().map(shown).collect::<Vec<_>>().join(", ")));
    }
    let missing = quoted(
        schema
            .items("required")
            .iter()
            .filter_map(Json::as_str)
            .filter(|key| value.is_object() && value.get(key).is_none()),
    );
    if !missing.is_empty() {
        complaints.push(format!(
            "missing {} {}",
            if missing.len() > 1 { "properties" } else { "property" },
            missing.join(", ")
        ));
    }
    let extra =
        quoted(value.entries("").map(|(key, _)| key.as_str()).filter(|key| schema["properties"].get(key).is_none()));
    if schema["additionalProperties"] == false && !extra.is_empty() {
        complaints.push(format!("additional properties {} not allowed", extra.join(", ")));
    }
    if let (Some(written), Some(text)) = (schema["pattern"].as_str(), value.as_str()) {
        let regex = pattern::compile(written)
            .map_err(|_| Error::unknown(Unsupported::Feature, &format!("regexp {written}")))?;
        complaints.extend((!regex.is_match(text)).then(|| format!("'{text}' does not match pattern '{written}'")));
    }
    let (length, count) =
        (value.as_str().map(|text| text.chars().count() as f64), value.as_array().map(|items| items.len() as f64));
    let bounds: [(&str, Option<f64>, Comparison); 8] = [
        ("minimum", value.as_f64(), f64::ge),
        ("maximum", value.as_f64(), f64::le),
        ("exclusiveMinimum", value.as_f64(), f64::gt),
        ("exclusiveMaximum", value.as_f64(), f64::lt),
        ("minLength", length, f64::ge),
        ("maxLength", length, f64::le),
        ("minItems", count, f64::ge),
        ("maxItems", count, f64::le),
    ];
    for (keyword, size, is_within) in bounds {
        if let Some((size, _)) = size.zip(schema[keyword].as_f64()).filter(|(size, bound)| !is_within(size, bound)) {
            complaints.push(format!("{keyword}: got {size}, want {}", plain(&schema[keyword])));
        }
    }
    Ok(complaints)
}

type Comparison = fn(&f64, &f64) -> bool;
