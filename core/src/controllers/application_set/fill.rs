//! Puts parameters into strings, in either syntax: `Render.Replace` and `deeplyReplace` in `applicationset/utils`.

use sai_kinds::views::{ApplicationSetSpec, SetGenerator};
use sai_lang::allowance::Allowance;
use sai_lang::template::{
    self, Call, CallError, Data, Engine, Function, Functions, MissingKey, Numbers, Options, Param,
};
use sai_lang::time::Time;
use serde_json::{Map, Value};

use super::reason::{Flaw, Stop, during};
use crate::limits;

/// What one Application is made from.
pub(super) type Params = Map<String, Value>;

/// What Go's messages call every template.
const NAME: &str = "base";
const DNS_NAME_BYTES: usize = 253;
const SLUG_BYTES: usize = 50;
/// The order of an Application's struct, which decides whose error is reported.
const FIELD_ORDER: [&str; 9] =
    ["metadata", "name", "labels", "source", "repoURL", "path", "targetRevision", "destination", "server"];

const FUNCTIONS: &[Function] = &[
    Function::new("normalize", &[Param::Text], |call| Ok(normalized(call.text(0)).into())),
    Function::variadic("slugify", &[], Param::Any, slugify),
];

/// `SanitizeName`.
pub(super) fn normalized(name: &str) -> String {
    let keep = |letter: char| if letter.is_ascii_alphanumeric() || letter == '.' { letter } else { '-' };
    let name: String = name.to_lowercase().chars().map(keep).take(DNS_NAME_BYTES).collect();
    name.trim_matches(['-', '.']).to_owned()
}

/// Takes a length and whether to cut between words, both optional, before the name.
fn slugify(call: &mut Call) -> Result<template::Value, CallError> {
    let Some((name, options)) = call.args.split_last() else { return Ok("".into()) };
    let mut name = normalized(name.as_text().ok_or("interface conversion: interface {} is not string")?);
    let most = match options.first().map(|length| &length.data) {
        None => SLUG_BYTES,
        Some(Data::Int(_)) => call.count(0),
        Some(_) => return Err("interface conversion: interface {} is not int".into()),
    };
    if options.get(1).is_some_and(|keeps_words| !keeps_words.is_true()) {
        name.truncate(most);
    }
    let mut slug = name.split(['-', '.']).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if most > 0 && slug.len() > most {
        slug.truncate(slug[..=most].rfind('-').unwrap_or(most));
    }
    Ok(slug.into())
}

/// The cluster generator's labels and annotations are maps of strings, in which `index` finds "" for a missing key.
fn type_cluster_metadata(dot: &template::Value) {
    let metadata = dot.get("metadata").filter(|_| dot.get("nameNormalized").is_some()).unwrap_or_default();
    if let Some(maps) = metadata.as_map() {
        maps.borrow_mut().values_mut().for_each(|map| *map = template::Value::strings(map.clone()));
    }
}

/// The work of one reconcile's generators and templates is bounded together.
pub(super) struct Filler {
    pub is_go_template: bool,
    pub allowance: Allowance,
    options: Options<'static>,
}

impl Filler {
    pub fn new(spec: &ApplicationSetSpec, now: Time, seed: u64) -> Result<Filler, Flaw> {
        let extra: &[&[Function]] = &[FUNCTIONS, template::YAML_FUNCTIONS];
        let mut options = Options { functions: Functions::Sprig, extra, now, seed, ..Options::default() };
        for option in spec.go_template_options().iter().filter(|_| spec.go_template()) {
            options.missing_key = match option {
                "missingkey=default" | "missingkey=invalid" => MissingKey::Invalid,
                "missingkey=zero" => MissingKey::Zero,
                "missingkey=error" => MissingKey::Error,
                _ => return Err(Flaw::TemplateOption { option: option.to_owned() }),
            };
        }
        Ok(Filler { is_go_template: spec.go_template(), allowance: Allowance::new(limits::GENERATOR_WORK), options })
    }

    pub fn text(&self, text: &str, params: &Params) -> Result<String, Stop> {
        self.fill(text, params, self.options.missing_key)
    }

    fn fill(&self, text: &str, params: &Params, missing_key: MissingKey) -> Result<String, Stop> {
        self.allowance.spend(text.len())?;
        match (text.contains("{{"), self.is_go_template) {
            (false, _) => Ok(text.to_owned()),
            (true, false) => self.replace_tags(text, params),
            (true, true) => self.execute(text, params, missing_key),
        }
    }

    /// A tag that names no string stays as it is.
    fn replace_tags(&self, text: &str, params: &Params) -> Result<String, Stop> {
        let has_tag = |line: &str| line.split_once("{{").is_some_and(|(_, rest)| rest.contains("}}"));
        if !text.lines().any(has_tag) {
            return Ok(text.to_owned());
        }
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, opened)) = rest.split_once("{{") {
            let (tag, after) = opened.split_once("}}").ok_or_else(|| {
                let problem = format!("Cannot find end tag=\"}}}}\" in the template={text:?} starting from {opened:?}");
                Flaw::Template { problem: problem.clone() }.stop(format!("invalid template: {problem}"))
            })?;
            let value = params.get(tag.trim()).and_then(Value::as_str);
            let value = value.unwrap_or(&rest[before.len()..rest.len() - after.len()]);
            self.allowance.spend(value.len())?;
            filled.extend([before, value]);
            rest = after;
        }
        Ok(filled + rest)
    }

    fn execute(&self, text: &str, params: &Params, missing_key: MissingKey) -> Result<String, Stop> {
        params.values().try_for_each(|value| self.allowance.spend_on(value))?;
        let dot = params.iter().map(|(key, value)| (key, template::Value::from_json(value, Numbers::Floats)));
        let dot = template::Value::map(dot);
        type_cluster_metadata(&dot);
        let seed = self.options.seed.wrapping_add(self.allowance.spent() as u64);
        let mut engine = Engine::new(&Options { missing_key, seed, ..self.options });
        let stop = |doing: &str, error: template::Error| match error {
            template::Error::Unsupported(function) => Stop::Unsupported(function),
            template::Error::Bound => Stop::Bound,
            _ => Flaw::Template { problem: error.to_string() }.stop(format!("failed to {doing} {text}: {error}")),
        };
        engine.parse(NAME, text).map_err(|error| stop("parse template", error))?;
        let output = engine.execute(NAME, &dot);
        self.allowance.spend(engine.work())?;
        Ok(output.map_err(|error| stop("execute go template", error))?.text)
    }

    /// Fills every string and every key.
    pub fn tree(&self, value: &Value, params: &Params) -> Result<Value, Stop> {
        self.walk(value, params, &|_, _| false, "")
    }

    /// The second generator of a matrix, with the parameters of the first. Its `values` may also name its own
    /// parameters, which are not known yet: those are left for it to fill.
    pub fn generator(&self, generator: &SetGenerator, params: &Params) -> Result<SetGenerator, Stop> {
        let is_values = |parent: &str, key: &str| matches!(parent, "clusters" | "git") && key == "values";
        let filled = self.walk(generator.json(), params, &is_values, "");
        filled.map(SetGenerator::from).map_err(during("failed to replace parameters in generator"))
    }

    fn walk(
        &self,
        value: &Value,
        params: &Params,
        may_wait: &dyn Fn(&str, &str) -> bool,
        own_key: &str,
    ) -> Result<Value, Stop> {
        self.allowance.spend(size_of::<Value>())?;
        match value {
            Value::String(text) => Ok(self.text(text, params)?.into()),
            Value::Array(items) => items.iter().map(|item| self.walk(item, params, may_wait, "")).collect(),
            Value::Object(entries) => {
                let mut entries: Vec<_> = entries.iter().filter(|(_, inner)| !inner.is_null()).collect();
                entries.sort_by_key(|(key, _)| FIELD_ORDER.iter().take_while(|first| **first != key.as_str()).count());
                let fill = |(key, inner): (&String, &Value)| -> Result<(String, Value), Stop> {
                    let filled = match inner.as_object().filter(|_| may_wait(own_key, key)) {
                        Some(values) => self.known_values(values, params)?,
                        None => self.walk(inner, params, may_wait, key)?,
                    };
                    Ok((self.text(key, params)?, filled))
                };
                entries.into_iter().map(fill).collect()
            }
            other => Ok(other.clone()),
        }
    }

    fn known_values(&self, values: &Params, params: &Params) -> Result<Value, Stop> {
        let lacks_key =
            |message: &str| message.contains("map has no entry") || message.contains("can't evaluate field");
        let mut known = values.clone();
        for (key, value) in &mut known {
            match self.fill(value.as_str().unwrap_or_default(), params, MissingKey::Error) {
                Err(Stop::Failed(failure)) if lacks_key(&failure.message) => {}
                filled => *value = filled.map_err(during(format!("failed to pre-resolve Values key {key:?}")))?.into(),
            }
        }
        Ok(known.into())
    }
}
