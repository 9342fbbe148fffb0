//! The fields of a kustomization, read as Go's strict JSON decoder reads them: in any case, and with nulls left out.

use serde_json::{Map, Value};

use self::Shape::{Any, Flag, List, Number, Pairs, Struct, Text};
use crate::Error;
use crate::korean::kustomize as korean;
use crate::origin::Spot;

pub(super) enum Shape {
    Any,
    Text,
    Flag,
    Number,
    Pairs,
    List(&'static Shape),
    /// With the name of its Go type.
    Struct(&'static str, &'static [(&'static str, Shape)]),
}

const TEXTS: Shape = List(&Text);
const OPTIONS: Shape = Struct(
    "GeneratorOptions",
    &[("labels", Pairs), ("annotations", Pairs), ("disableNameSuffixHash", Flag), ("immutable", Flag)],
);
const GENERATOR: Shape = Struct(
    "ConfigMapArgs",
    &[
        ("name", Text),
        ("namespace", Text),
        ("behavior", Text),
        ("literals", TEXTS),
        ("files", TEXTS),
        ("envs", TEXTS),
        ("env", Text),
        ("options", OPTIONS),
        ("type", Text),
    ],
);
const SELECTOR: Shape = Struct(
    "Selector",
    &[
        ("group", Text),
        ("version", Text),
        ("kind", Text),
        ("name", Text),
        ("namespace", Text),
        ("labelSelector", Text),
        ("annotationSelector", Text),
    ],
);
const PATCH: Shape = Struct("Patch", &[("path", Text), ("patch", Text), ("target", SELECTOR), ("options", Any)]);
const IMAGE: Shape =
    Struct("Image", &[("name", Text), ("newName", Text), ("newTag", Text), ("tagSuffix", Text), ("digest", Text)]);
const LABEL: Shape = Struct(
    "Label",
    &[("pairs", Pairs), ("includeSelectors", Flag), ("includeTemplates", Flag), ("fields", List(&Any))],
);

pub(super) const KUSTOMIZATION: Shape = Struct(
    "Kustomization",
    &[
        ("apiVersion", Text),
        ("kind", Text),
        ("metadata", Any),
        ("openapi", Pairs),
        ("namePrefix", Text),
        ("nameSuffix", Text),
        ("namespace", Text),
        ("commonLabels", Pairs),
        ("labels", List(&LABEL)),
        ("commonAnnotations", Pairs),
        ("patchesStrategicMerge", TEXTS),
        ("patchesJson6902", List(&PATCH)),
        ("patches", List(&PATCH)),
        ("images", List(&IMAGE)),
        ("imageTags", List(&IMAGE)),
        ("replacements", List(&Any)),
        ("replicas", List(&Struct("Replica", &[("name", Text), ("count", Number)]))),
        ("vars", List(&Any)),
        ("sortOptions", Any),
        ("resources", TEXTS),
        ("components", TEXTS),
        ("crds", TEXTS),
        ("bases", TEXTS),
        ("configMapGenerator", List(&GENERATOR)),
        ("secretGenerator", List(&GENERATOR)),
        ("helmGlobals", Any),
        ("helmCharts", List(&Any)),
        ("helmChartInflationGenerator", List(&Any)),
        ("generatorOptions", OPTIONS),
        ("configurations", TEXTS),
        ("generators", TEXTS),
        ("transformers", TEXTS),
        ("validators", TEXTS),
        ("buildMetadata", TEXTS),
    ],
);

impl Shape {
    /// The value with its fields spelt as here. `field` is what Go calls the place: its struct and its path.
    pub fn read(&self, value: &Value, spot: &Spot, field: (&str, &str)) -> Result<Value, Error> {
        match (self, value) {
            (Text, Value::Null) => Ok("".into()),
            (Any, _) | (_, Value::Null) | (Text, Value::String(_)) | (Flag, Value::Bool(_)) => Ok(value.clone()),
            (Number, _) if value.is_i64() => Ok(value.clone()),
            (List(shape), Value::Array(items)) => {
                items.iter().enumerate().map(|(index, item)| shape.read(item, &spot.item(index), field)).collect()
            }
            (Pairs, Value::Object(map)) => {
                map.iter().map(|(key, item)| Ok((key.clone(), Text.read(item, &spot.child(key), field)?))).collect()
            }
            (Struct(type_name, fields), Value::Object(map)) => {
                let mut read = Map::new();
                for (key, item) in map {
                    let spot = spot.child(key);
                    let Some((name, shape)) = fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)) else {
                        let known = fields.iter().map(|(name, _)| *name);
                        let message = format!("json: unknown field \"{key}\"");
                        return Err(Error::failed(message, korean::unknown_field(key, known)).at(&spot));
                    };
                    let path = format!("{}.{name}", field.1);
                    read.insert((*name).to_owned(), shape.read(item, &spot, (type_name, &path))?);
                }
                Ok(Value::Object(read))
            }
            _ => {
                let (found, (owner, path)) = (crate::error::json_type(value), field);
                let place = if path.is_empty() { "value".to_owned() } else { format!("struct field {owner}{path}") };
                let message = format!("json: cannot unmarshal {found} into Go {place} of type {}", self.go_type());
                Err(Error::failed(message, korean::wrong_type(&spot.path, self.korean_name())).at(spot))
            }
        }
    }

    fn go_type(&self) -> String {
        match self {
            Any => "interface {}".to_owned(),
            Text => "string".to_owned(),
            Flag => "bool".to_owned(),
            Number => "int64".to_owned(),
            Pairs => "map[string]string".to_owned(),
            List(shape) => format!("[]{}", shape.go_type()),
            Struct(name, _) => format!("types.{name}"),
        }
    }

    fn korean_name(&self) -> korean::Expected {
        match self {
            Text => korean::Expected::Text,
            Flag => korean::Expected::Flag,
            Number => korean::Expected::Number,
            List(_) => korean::Expected::List,
            Any | Pairs | Struct(..) => korean::Expected::Map,
        }
    }
}
