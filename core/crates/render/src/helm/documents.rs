//! Cuts what the templates wrote into documents and orders them, as Helm's `SortManifests` does.

use std::ops::Range;
use std::rc::Rc;

use sai_lang::json::Json;
use sai_lang::path;
use sai_lang::template::{Output, Piece};
use serde_json::Value;

use super::Release;
use super::chart::Chart;
use super::trace::{Ledger, Trace, Written};
use crate::korean::helm as korean;
use crate::tree::Tree;
use crate::{Bound, Error, Failure, Manifest, limits};

const HOOK: &str = "helm.sh/hook";
const TEST_EVENTS: [&str; 2] = ["test", "test-success"];
const EVENTS: [&str; 8] = [
    "pre-install",
    "post-install",
    "pre-delete",
    "post-delete",
    "pre-upgrade",
    "post-upgrade",
    "pre-rollback",
    "post-rollback",
];
const INSTALL_ORDER: &[&str] = &[
    "PriorityClass",
    "Namespace",
    "NetworkPolicy",
    "ResourceQuota",
    "LimitRange",
    "PodSecurityPolicy",
    "PodDisruptionBudget",
    "ServiceAccount",
    "Secret",
    "SecretList",
    "ConfigMap",
    "StorageClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "CustomResourceDefinition",
    "ClusterRole",
    "ClusterRoleList",
    "ClusterRoleBinding",
    "ClusterRoleBindingList",
    "Role",
    "RoleList",
    "RoleBinding",
    "RoleBindingList",
    "Service",
    "DaemonSet",
    "Pod",
    "ReplicationController",
    "ReplicaSet",
    "Deployment",
    "HorizontalPodAutoscaler",
    "StatefulSet",
    "Job",
    "CronJob",
    "IngressClass",
    "Ingress",
    "APIService",
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
];

/// One document of the output.
pub struct Section {
    /// Helm's name for its template, which begins with the chart's name.
    pub source: String,
    pub text: String,
    pub is_hook: bool,
    /// None for a document of comments alone. A file of CRDs can have several.
    traces: Vec<Trace>,
}

impl Section {
    fn read(tree: &Tree, written: &Rc<Written>, range: Range<usize>, ledger: &Rc<Ledger>) -> Result<Section, Error> {
        let text = &written.output.text[range.clone()];
        let documents = tree.parse(text).map_err(|error| not_yaml(error, written, &range))?;
        let trace = |document| {
            let (written, ledger) = (written.clone(), ledger.clone());
            Trace { written, ledger, document: Rc::new(document), offset: range.start, path: String::new() }
        };
        let traces = documents.into_iter().map(trace).collect();
        let mut section = Section { source: written.name.clone(), text: text.to_owned(), is_hook: false, traces };
        section.check_head().map_err(|error| error.in_file(&written.file, None))?;
        section.is_hook = section.head().annotation(HOOK).is_some();
        Ok(section)
    }

    fn head(&self) -> &Value {
        self.traces.first().map_or(&Value::Null, |trace| &trace.document.value)
    }

    fn check_head(&self) -> Result<(), Error> {
        let places = [
            ("", "value of type util.SimpleHead", korean::NOT_AN_OBJECT),
            ("metadata.annotations", "struct field .metadata.annotations of type map[string]string", korean::NOT_A_MAP),
        ];
        let is_misfit = |value: &Value| !value.is_object() && !value.is_null();
        let Some((path, place, explanation)) = places.into_iter().find(|(path, ..)| is_misfit(self.head().at(path)))
        else {
            return Ok(());
        };
        let found = crate::error::json_type(self.head().at(path));
        let cause = format!("while decoding JSON: json: cannot unmarshal {found} into Go {place}");
        Err(Error::failed(
            format!("YAML parse error on {}: error unmarshaling JSON: {cause}", self.source),
            explanation,
        ))
    }

    /// Helm drops a hook of an event that it does not know.
    fn is_wanted(&self, release: &Release) -> bool {
        let Some(events) = self.head().annotation(HOOK).map(str::to_lowercase) else { return true };
        let is_known = |event: &str| EVENTS.contains(&event) || !release.skips_tests && TEST_EVENTS.contains(&event);
        !release.skips_hooks && events.split(',').map(str::trim).all(is_known)
    }

    pub fn manifests(&self) -> Result<Vec<Manifest>, Error> {
        let mut manifests = Vec::new();
        for trace in self.traces.iter().cloned() {
            let value = trace.document.value.clone();
            if value.kind().is_empty() {
                let cause =
                    format!("error unmarshaling JSON: while decoding JSON: Object 'Kind' is missing in '{value}'");
                let error = Error::failed(format!("failed to unmarshal manifest: {cause}"), korean::NOT_AN_OBJECT);
                return Err(error.in_file(&trace.written.file, None));
            }
            let objects = if value.get("items").is_some() { trace.of_items().collect() } else { vec![(value, trace)] };
            manifests
                .extend(objects.into_iter().map(|(value, trace)| Manifest { value, trace: crate::Trace::Helm(trace) }));
        }
        Ok(manifests)
    }
}

/// Helm counts the lines of what was written. The learner needs the line of the template that wrote it.
fn not_yaml(error: Error, written: &Written, range: &Range<usize>) -> Error {
    let Error::Failed(failure) = error else { return error };
    let mut lines = written.output.text[range.clone()].split_inclusive('\n');
    let start = range.start + lines.by_ref().take(failure.line.unwrap_or(1) - 1).map(str::len).sum::<usize>();
    let piece = written.output.pieces.iter().rfind(|piece| piece.range.start <= start);
    let line = |piece: &Piece| {
        piece.line
            + if piece.is_action { 0 } else { written.output.text[piece.range.start..start].matches('\n').count() }
    };
    Error::Failed(Failure {
        message: format!("YAML parse error on {}: error converting YAML to JSON: {}", written.name, failure.message),
        file: Some(piece.map_or(written.file.clone(), |piece| piece.file.to_string())),
        line: piece.map(line),
        explanation: korean::not_yaml(lines.next().unwrap_or_default().trim_end(), &failure.explanation),
    })
}

/// The stretches between `---` lines that hold anything.
fn split(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let rest = text[start..].trim_start();
        // One separator takes the blank lines after it, so a second one stays in its document.
        let rest = rest.strip_prefix("---").unwrap_or(rest).trim_start();
        start = text.len() - rest.len();
        let length = rest.find("\n---").map_or(rest.len(), |at| rest[..at].trim_end().len());
        ranges.extend((length > 0).then_some(start..start + length));
        start += length;
    }
    ranges
}

fn crds(chart: &Chart, full_name: &str) -> Vec<Written> {
    let is_crd = |name: &str| {
        name.starts_with("crds/") && [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending))
    };
    let own = chart.files.iter().filter(|(name, _)| is_crd(name)).map(|(name, text)| {
        let file = path::join(&chart.folder, name);
        let pieces =
            vec![Piece { range: 0..text.len(), file: file.as_str().into(), line: 1, is_action: false, marks: None }];
        Written { name: format!("{full_name}/{name}"), file, output: Output { text: text.clone(), pieces } }
    });
    own.chain(
        chart.subcharts.iter().flat_map(|subchart| crds(subchart, &format!("{full_name}/charts/{}", subchart.name))),
    )
    .collect()
}

pub(super) fn sorted(
    tree: &Tree,
    chart: &Chart,
    outputs: Vec<Written>,
    release: &Release,
    ledger: Rc<Ledger>,
) -> Result<Vec<Section>, Error> {
    let mut sections = Vec::new();
    for written in outputs.into_iter().filter(|written| !written.name.ends_with("NOTES.txt")).map(Rc::new) {
        for range in split(&written.output.text) {
            if sections.len() >= limits::RENDERED_OBJECTS {
                return Err(Error::Bound(Bound));
            }
            sections.push(Section::read(tree, &written, range, &ledger)?);
        }
    }
    sections.retain(|section| section.is_wanted(release));
    sections.sort_by_cached_key(|section| {
        let kind = section.head().kind();
        (
            section.is_hook,
            INSTALL_ORDER.iter().position(|known| *known == kind).unwrap_or(INSTALL_ORDER.len()),
            kind.to_owned(),
        )
    });
    let crds = crds(chart, &chart.name).into_iter().filter(|_| release.includes_crds).map(Rc::new);
    crds.map(|written| Section::read(tree, &written, 0..written.output.text.len(), &ledger))
        .chain(sections.into_iter().map(Ok))
        .collect()
}

/// What `helm template` prints.
pub fn printed(sections: &[Section]) -> String {
    let written = |is_hook: bool| -> String {
        let part = sections.iter().filter(|section| section.is_hook == is_hook);
        part.map(|section| format!("---\n# Source: {}\n{}\n", section.source, section.text)).collect()
    };
    format!("{}\n{}", written(false).trim_end(), written(true))
}

/// What it prints with `--show-only`.
pub fn printed_only(sections: &[Section], patterns: &[&str]) -> Result<String, Error> {
    let mut text = String::new();
    for pattern in patterns {
        let is_shown = |section: &&Section| {
            let name = section.source.split_once('/').map_or("", |(_, name)| name);
            glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
        };
        let shown: Vec<_> = sections.iter().filter(is_shown).collect();
        if shown.is_empty() {
            return Err(Error::failed(
                format!("could not find template {pattern} in chart"),
                korean::nothing_to_show(pattern),
            ));
        }
        for section in shown {
            let is_last = sections.last().is_some_and(|last| std::ptr::eq(last, section));
            let body = if is_last && section.is_hook { &section.text } else { section.text.trim_end() };
            text += &format!("---\n# Source: {}\n{body}\n{}", section.source, if is_last { "\n" } else { "" });
        }
    }
    Ok(text)
}
