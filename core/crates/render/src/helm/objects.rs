//! The built-in objects of a template: `.Values`, `.Release`, `.Capabilities`, `.Chart` and `.Files`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glob::{MatchOptions, Pattern};
use sai_lang::json::{Json as _, plain};
use sai_lang::template::Param::Text;
use sai_lang::template::{Call, CallError, Function, Numbers, Object, Value};
use sai_lang::{path, yaml};
use serde_json::Value as Json;

use super::Release;
use super::chart::Chart;
use super::trace::Ledger;
use super::values::entries;

/// What Helm's own Kubernetes client was built with, whatever the cluster serves.
const KNOWN_VERSIONS: &str = "v1 admissionregistration.k8s.io/v1,v1alpha1,v1beta1 internal.apiserver.k8s.io/v1alpha1 \
    apps/v1,v1beta1,v1beta2 authentication.k8s.io/v1,v1alpha1,v1beta1 authorization.k8s.io/v1,v1beta1 autoscaling/v1,v2 \
    batch/v1,v1beta1 certificates.k8s.io/v1,v1beta1,v1alpha1 coordination.k8s.io/v1alpha2,v1beta1,v1 \
    discovery.k8s.io/v1,v1beta1 events.k8s.io/v1,v1beta1 extensions/v1beta1 \
    flowcontrol.apiserver.k8s.io/v1,v1beta1,v1beta2,v1beta3 networking.k8s.io/v1,v1beta1 node.k8s.io/v1,v1alpha1,v1beta1 \
    policy/v1,v1beta1 rbac.authorization.k8s.io/v1,v1beta1,v1alpha1 resource.k8s.io/v1,v1beta2,v1beta1,v1alpha3 \
    scheduling.k8s.io/v1alpha2,v1beta1,v1 storage.k8s.io/v1beta1,v1,v1alpha1 storagemigration.k8s.io/v1beta1 \
    apiextensions.k8s.io/v1beta1,v1";
const CHART_TEXTS: [&str; 10] =
    ["version", "appVersion", "description", "home", "icon", "condition", "tags", "kubeVersion", "type", "apiVersion"];

const VERSION_SET_METHODS: &[Function] = &[Function::new("Has", &[Text], |call| {
    Ok(call.receiver.as_list().unwrap_or_default().iter().any(|known| known.as_text() == Some(call.text(0))).into())
})];
const KUBE_VERSION_METHODS: &[Function] = &[
    Function::new("GitVersion", &[], |call| Ok(call.receiver.get("Version").unwrap_or_default())),
    Function::new("String", &[], |call| Ok(call.receiver.get("Version").unwrap_or_default())),
];
const VALUES_METHODS: &[Function] = &[Function::new("AsMap", &[], |call| Ok(call.receiver.clone()))];
static FILES_METHODS: [Function; 6] = [
    Function::new("Get", &[Text], |call| Ok(call.receiver.get(call.text(0)).unwrap_or_else(|| "".into()))),
    Function::new("GetBytes", &[Text], |_| Err(CallError::Unsupported)),
    Function::new("Lines", &[Text], |call| {
        Ok(Value::list(call.receiver.get(call.text(0)).unwrap_or_default().as_text().unwrap_or_default().lines()))
    }),
    Function::new("Glob", &[Text], matching_files),
    Function::new("AsConfig", &[], |call| Ok(by_base_name(call, str::to_owned))),
    Function::new("AsSecrets", &[], |call| Ok(by_base_name(call, |text| STANDARD.encode(text)))),
];

fn structure(type_name: &'static str, contents: Value, methods: &'static [Function], text: Option<&str>) -> Value {
    Object { type_name, contents, is_struct: true, methods, text: text.map(str::to_owned) }.into()
}

/// `.Release` and `.Capabilities`, which are the same for a chart and its subcharts.
pub(super) fn shared(release: &Release, kube_version: &str) -> [(&'static str, Value); 2] {
    let own = Value::map([
        ("Name", Value::from(release.name.as_str())),
        ("Namespace", release.namespace.as_str().into()),
        ("IsInstall", (!release.is_upgrade).into()),
        ("IsUpgrade", release.is_upgrade.into()),
        ("Revision", Value::int(1)),
        ("Service", "Helm".into()),
    ]);
    let number = |index| Value::from(kube_version[1..].split('.').nth(index).unwrap_or("0"));
    let kube = Value::map([("Version", kube_version.into()), ("Major", number(0)), ("Minor", number(1))]);
    let known = KNOWN_VERSIONS.split(' ').flat_map(|entry| {
        let (group, versions) = entry.split_at(entry.find('/').map_or(0, |at| at + 1));
        versions.split(',').map(move |version| format!("{group}{version}"))
    });
    let contents = Value::list(known.chain(release.api_versions.iter().cloned()));
    let versions =
        Object { type_name: "common.VersionSet", contents, is_struct: false, methods: VERSION_SET_METHODS, text: None };
    let capabilities = Value::map([
        ("KubeVersion", structure("common.KubeVersion", kube, KUBE_VERSION_METHODS, Some(kube_version))),
        ("APIVersions", versions.into()),
        ("HelmVersion", structure("version.BuildInfo", Value::map([("Version", super::VERSION.into())]), &[], None)),
    ]);
    [("Release", own), ("Capabilities", structure("*common.Capabilities", capabilities, &[], None))]
}

/// Go's name for a field of Chart.yaml.
fn field_name(key: &str) -> String {
    match key {
        "apiVersion" => "APIVersion".to_owned(),
        "url" => "URL".to_owned(),
        _ => key.chars().take(1).flat_map(char::to_uppercase).chain(key.chars().skip(1)).collect(),
    }
}

pub(super) fn metadata(chart: &Chart, is_root: bool, ledger: &mut Ledger) -> Value {
    let mut marked = |key: &str, text: String| {
        let name = field_name(key);
        let is_written = chart.metadata.has(key);
        let value = if is_written {
            ledger.mark(text.into(), &format!(".Chart.{name}"), &chart.spot.child(key), true)
        } else {
            text.into()
        };
        (name, value)
    };
    let mut fields = vec![marked("name", chart.name.clone())];
    fields.extend(CHART_TEXTS.map(|key| marked(key, chart.text(key))));
    let record = |item: &Json| match item.as_object() {
        Some(map) => {
            Value::map(map.iter().map(|(key, inner)| (field_name(key), Value::from_json(inner, Numbers::Floats))))
        }
        None => plain(item).into(),
    };
    for key in ["keywords", "sources", "maintainers", "dependencies"] {
        fields.push((field_name(key), Value::list(chart.metadata.items(key).iter().map(record))));
    }
    let annotations = Value::map(chart.metadata.entries("annotations").map(|(key, item)| (key, plain(item).into())));
    let rest = [
        ("Annotations", Value::strings(annotations)),
        ("Deprecated", chart.metadata.flag("deprecated").into()),
        ("IsRoot", is_root.into()),
    ];
    Value::map(fields.into_iter().chain(rest.map(|(name, value)| (name.to_owned(), value))))
}

pub(super) fn values(contents: Value) -> Value {
    Object { type_name: "common.Values", contents, is_struct: false, methods: VALUES_METHODS, text: None }.into()
}

pub(super) fn files(texts: impl Iterator<Item = (String, Value)>) -> Value {
    Object {
        type_name: "engine.files",
        contents: Value::map(texts),
        is_struct: false,
        methods: &FILES_METHODS,
        text: None,
    }
    .into()
}

fn matching_files(call: &mut Call) -> Result<Value, CallError> {
    let written = call.text(0);
    if written.contains('{') {
        return Err(CallError::Unsupported);
    }
    // In Helm `**` crosses folders wherever it stands, also in `**.yaml`.
    let options = MatchOptions { require_literal_separator: !written.contains("**"), ..MatchOptions::new() };
    let pattern = Pattern::new(&written.replace("**", "*")).map_err(|_| CallError::Unsupported)?;
    let all = entries(call.receiver);
    call.reserve(all.iter().map(|(name, _)| name.len()).sum(), written.len())?;
    Ok(files(all.into_iter().filter(|(name, _)| pattern.matches_with(name, options))))
}

fn by_base_name(call: &Call, encode: fn(&str) -> String) -> Value {
    let entry = |(name, text): (String, Value)| (path::base(&name).to_owned(), Json::from(encode(&text.to_string())));
    let text = yaml::to_folded_string(&entries(call.receiver).into_iter().map(entry).collect());
    text.strip_suffix('\n').unwrap_or(&text).into()
}
