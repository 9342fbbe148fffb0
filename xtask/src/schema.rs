//! Generates the tables of field names and types. core/crates/kinds/src/schema.rs describes their format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

const TABLES: &str = "core/crates/kinds/schemas";

/// Subtrees of the CRDs that other tables refer to by name: the name, the kind, and the way from its root.
const EXPORTS: [(&str, &str, &str); 2] =
    [("WorkflowSpec", "Workflow", "spec"), ("Template", "Workflow", "spec.templates.[]")];

/// The CRDs of Argo Events take any field, so the types that its controllers decode come from its JSON schema.
const EVENTS_SCHEMA: &str = "events-schema.json";
const EVENTS_PREFIX: &str = "io.argoproj.events.v1alpha1.";

/// The built-in kinds, under the address of their API version.
const BUILT_IN: [(&str, &str); 10] = [
    (
        "api/v1",
        "Pod Service ConfigMap Secret Namespace ServiceAccount PersistentVolumeClaim PersistentVolume Endpoints \
         LimitRange ResourceQuota ReplicationController PodTemplate",
    ),
    ("apis/apps/v1", "ReplicaSet Deployment StatefulSet DaemonSet ControllerRevision"),
    ("apis/batch/v1", "Job CronJob"),
    ("apis/autoscaling/v2", "HorizontalPodAutoscaler"),
    ("apis/autoscaling/v1", "HorizontalPodAutoscaler"),
    ("apis/networking.k8s.io/v1", "Ingress IngressClass NetworkPolicy"),
    ("apis/policy/v1", "PodDisruptionBudget"),
    ("apis/scheduling.k8s.io/v1", "PriorityClass"),
    ("apis/rbac.authorization.k8s.io/v1", "Role RoleBinding ClusterRole ClusterRoleBinding"),
    ("apis/storage.k8s.io/v1", "StorageClass"),
];

/// The CEL rules, by a part of their message, and the names under which `admission/crd_rules.rs` implements them.
const RULES: [(&str, &str); 11] = [
    ("is immutable", "immutable"),
    ("artifact location", "location"),
    ("real-time gauges", "gauge"),
    ("both 'depends'", "task"),
    ("'continueOn'", "task"),
    ("begin with a digit", "task"),
    ("count or end", "sequence"),
    ("manifestFrom", "manifest"),
    ("one template type", "templates"),
    ("timeout cannot", "templates"),
    ("leaf templates", "templates"),
];

/// Writes Argo's table from the CRDs in these folders.
pub(crate) fn write_argo(root: &Path, folders: &[&str]) -> Result<()> {
    let mut table = Table::default();
    let mut roots = BTreeMap::new();
    for folder in folders {
        for file in fs::read_dir(folder).with_context(|| format!("no CRDs in {folder}"))? {
            let path = file?.path();
            if path.ends_with(EVENTS_SCHEMA) {
                table.definitions = serde_json::from_slice::<Value>(&fs::read(&path)?)?["definitions"].take();
                continue;
            }
            let crd: Value = serde_yaml::from_slice(&fs::read(&path)?).with_context(|| path.display().to_string())?;
            let kind =
                crd["spec"]["names"]["kind"].as_str().with_context(|| format!("{} is no CRD", path.display()))?;
            roots.insert(kind.to_owned(), crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"].clone());
        }
    }
    for (name, kind, path) in EXPORTS {
        let root = roots.get(kind).with_context(|| format!("the CRD of {kind} is missing"))?;
        let schema =
            path.split('.').fold(root, |at, key| if key == "[]" { &at["items"] } else { &at["properties"][key] });
        table.add(schema, Some(name))?;
    }
    for (kind, root) in &roots {
        table.add(root, Some(kind))?;
    }
    for kind in ["EventBus", "EventSource", "Sensor"] {
        table.add_definition(&format!("{EVENTS_PREFIX}{kind}"))?;
    }
    table.save(root, "argo")
}

/// Writes Kubernetes' table from the OpenAPI documents of the cluster that `kubectl` talks to.
pub(crate) fn write_kubernetes(root: &Path) -> Result<()> {
    let mut table = Table { is_built_in: true, ..Table::default() };
    for (address, kinds) in BUILT_IN {
        let answer = Command::new("kubectl").args(["get", "--raw", &format!("/openapi/v3/{address}")]).output();
        let answer = answer.context("kubectl must be installed")?;
        ensure!(answer.status.success(), "{}", String::from_utf8_lossy(&answer.stderr));
        table.definitions = serde_json::from_slice::<Value>(&answer.stdout)?["components"]["schemas"].take();
        let version = address.rsplit('/').next().unwrap_or_default();
        for kind in kinds.split(' ') {
            let mut names = table.definitions.as_object().into_iter().flat_map(|definitions| definitions.keys());
            let name = names.find(|name| name.ends_with(&format!(".{version}.{kind}"))).cloned();
            table.add_definition(&name.with_context(|| format!("{address} lacks {kind}"))?)?;
        }
    }
    table.save(root, "kubernetes")
}

/// Equal subtrees are written once.
#[derive(Default)]
struct Table {
    is_built_in: bool,
    /// What a `$ref` may name.
    definitions: Value,
    added_definitions: BTreeSet<String>,
    text: String,
    ids: BTreeMap<String, String>,
}

impl Table {
    fn save(&self, root: &Path, name: &str) -> Result<()> {
        let path = format!("{TABLES}/{name}.txt");
        fs::write(root.join(&path), format!("# Generated by `cargo xtask schema {name}`.\n{}", self.text))?;
        println!("{path}: {} types, {} bytes", self.text.lines().count(), self.text.len());
        Ok(())
    }

    /// A Go type keeps its name, which the API server's messages mention.
    fn add_definition(&mut self, full_name: &str) -> Result<String> {
        let short = full_name.rsplit('.').next().unwrap_or_default();
        let name = match short {
            "Quantity" => return Ok("quantity".into()),
            "IntOrString" | "Int64OrString" => return Ok("intOrString".into()),
            "Time" | "MicroTime" => return Ok("time".into()),
            "RawExtension" | "FieldsV1" | "K8SResource" => return Ok("open".into()),
            _ if full_name.starts_with(EVENTS_PREFIX) => format!("events.{short}"),
            _ if full_name.contains(".autoscaling.v1.") => format!("v1.{short}"),
            _ => short.to_owned(),
        };
        let is_in_other_table = !self.is_built_in && !full_name.starts_with(EVENTS_PREFIX);
        if !is_in_other_table && self.added_definitions.insert(full_name.to_owned()) {
            let definition = self.definitions.get(full_name).with_context(|| format!("{full_name} is missing"))?;
            self.add(&definition.clone(), Some(&name))?;
        }
        Ok(name)
    }

    fn add(&mut self, schema: &Value, name: Option<&str>) -> Result<String> {
        if let Some(reference) = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str()) {
            return self.add_definition(reference.rsplit('/').next().unwrap_or_default());
        }
        let mut words = vec![self.shape(schema)?];
        words.extend(self.constraints(schema)?);
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        for (field, child) in schema["properties"].as_object().into_iter().flatten() {
            let mark = if required.iter().any(|name| name == field) { "!" } else { "" };
            words.push(format!("{field}{mark}:{}", self.add(child, None)?));
        }
        ensure!(words.iter().all(|word| !word.contains(char::is_whitespace)), "a space in {words:?}");
        let line = words.join(" ");
        let is_bare = line.chars().all(|letter| letter.is_ascii_alphanumeric());
        match (name, self.ids.get(&line)) {
            (None, _) if is_bare => return Ok(line),
            (None, Some(id)) => return Ok(id.clone()),
            _ => {}
        }
        let prefix = if self.is_built_in { "k" } else { "" };
        let id = name.map_or_else(|| format!("{prefix}{}", self.ids.len()), str::to_owned);
        self.text += &format!("{id} {line}\n");
        self.ids.insert(line, id.clone());
        Ok(id)
    }

    fn shape(&mut self, schema: &Value) -> Result<String> {
        Ok(match (schema["type"].as_str(), schema["format"].as_str()) {
            _ if schema["x-kubernetes-int-or-string"] == true => "intOrString".into(),
            (None, _) => "any".into(),
            (Some("array"), _) => format!("list={}", self.add(&schema["items"], None)?),
            (Some("object"), _) if schema["additionalProperties"].is_object() => {
                format!("map={}", self.add(&schema["additionalProperties"], None)?)
            }
            (Some("object"), _) if schema["x-kubernetes-preserve-unknown-fields"] == true => "open".into(),
            (Some("integer"), Some("int32")) => "int32".into(),
            (Some("string"), Some("date-time")) => "time".into(),
            (Some("string"), Some("byte")) if self.is_built_in => "bytes".into(),
            (Some(name @ ("object" | "string" | "integer" | "number" | "boolean")), _) => name.into(),
            (Some(other), _) => bail!("unknown type {other}"),
        })
    }

    fn constraints(&self, schema: &Value) -> Result<Vec<String>> {
        let mut words = Vec::new();
        for key in ["minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength", "pattern"] {
            if let Some(value) = schema.get(key) {
                words.push(format!("{key}={}", scalar(value)?));
            }
        }
        // For a built-in kind, the document gives Go's zero values as defaults.
        let is_zero = |value: &Value| *value == "" || *value == 0 || *value == false || value.is_object();
        if let Some(value) = schema.get("default").filter(|value| !(self.is_built_in && is_zero(value))) {
            words.push(format!("default={value}"));
        }
        if let Some(values) = schema["enum"].as_array() {
            words.push(format!("enum={}", joined(values)?));
        }
        if self.is_built_in {
            words.extend(schema["x-kubernetes-patch-merge-key"].as_str().map(|key| format!("keys={key}")));
        } else if let Some(keys) = schema["x-kubernetes-list-map-keys"].as_array() {
            words.push(format!("keys={}", joined(keys)?));
        }
        for rule in schema["x-kubernetes-validations"].as_array().into_iter().flatten() {
            let message = scalar(&rule["message"])?;
            let known = RULES.iter().find(|(part, _)| message.contains(part));
            words.push(format!("rule={}", known.with_context(|| format!("a rule that Sai lacks: {message}"))?.1));
        }
        words.dedup();
        Ok(words)
    }
}

fn joined(values: &[Value]) -> Result<String> {
    Ok(values.iter().map(scalar).collect::<Result<Vec<_>>>()?.join("|"))
}

fn scalar(value: &Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => bail!("not a scalar: {value}"),
    })
}
