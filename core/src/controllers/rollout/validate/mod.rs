//! The checks behind InvalidSpec. Only the first mistake is reported, so their order is part of the behaviour.
//!
//! Upstream: `getRolloutValidationErrors` in `rollout/controller.go`.

mod analyses;
mod references;
mod steps;
mod strategy;
mod variables;

use std::cell::RefCell;

use sai_kinds::admission::Fault;
use sai_kinds::pod::{normalised_template, serving_template_faults};
use sai_kinds::rollout::{Declaration, selector_text};
use sai_kinds::selector::selects;
use sai_kinds::views::Rollout;
use serde_json::Value;

use crate::reason::rollout::SpecRule;
use crate::store::Store;

pub(super) struct Mistake {
    pub rule: SpecRule,
    /// In the controller's own words.
    pub message: String,
}

impl Mistake {
    /// The field's true path. The message's own often lacks the name of the strategy.
    pub fn field(&self, rollout: &Rollout) -> String {
        let path =
            self.message.split(": ").next().filter(|path| path.starts_with("spec.")).unwrap_or("spec.workloadRef");
        let strategy = if rollout.declaration().is_blue_green() { "blueGreen" } else { "canary" };
        match path.strip_prefix("spec.strategy.") {
            Some("strategy") => "spec.strategy".into(),
            Some(field) if field.split('.').next() != Some(strategy) => format!("spec.strategy.{strategy}.{field}"),
            _ if matches!(path, "spec.template.labels" | "spec.template.annotations") => {
                path.replace("template", "template.metadata")
            }
            _ => path.into(),
        }
    }
}

type Checked = Result<(), Mistake>;

fn invalid(rule: SpecRule, path: &str, value: impl Into<Value>, detail: &str) -> Mistake {
    Mistake { rule, message: format!("{path}: Invalid value: {}: {detail}", value.into()) }
}

fn required(rule: SpecRule, path: &str, detail: &str) -> Mistake {
    let separator = if detail.is_empty() { "" } else { ": " };
    Mistake { rule, message: format!("{path}: Required value{separator}{detail}") }
}

fn missing_field(rule: SpecRule, path: &str, field: &str) -> Mistake {
    required(rule, path, &format!("Rollout has missing field '{field}'"))
}

fn not_negative(path: &str, value: i64) -> Checked {
    if value < 0 {
        return Err(invalid(SpecRule::Range, path, value, "must be greater than or equal to 0"));
    }
    Ok(())
}

pub(super) fn check(spec: Declaration, store: &Store) -> Checked {
    not_negative("spec.replicas", spec.replicas())?;
    check_selector(spec)?;
    // The API server does not make these checks on a Rollout, so such mistakes surface only here.
    if let Some(fault) = template_fault(spec) {
        return Err(Mistake { rule: SpecRule::PodTemplate, message: fault.message });
    }
    variables::check(spec.template)?;
    not_negative("spec.minReadySeconds", spec.min_ready_seconds())?;
    not_negative("spec.revisionHistoryLimit", spec.history_limit())?;
    let (path, deadline) = ("spec.progressDeadlineSeconds", spec.progress_deadline_seconds());
    not_negative(path, deadline)?;
    if deadline <= spec.min_ready_seconds() {
        return Err(invalid(SpecRule::Range, path, deadline, "must be greater than minReadySeconds"));
    }
    strategy::check(spec)?;
    references::check(spec, store)
}

fn template_fault(spec: Declaration) -> Option<Fault> {
    // Every reconcile asks, and nearly always of the template that the last one did.
    thread_local!(static LAST_SOUND: RefCell<Option<Value>> = RefCell::default());
    let template = spec.template.json();
    if LAST_SOUND.with_borrow(|sound| sound.as_ref() == Some(template)) {
        return None;
    }
    let fault =
        normalised_template(template).map_or_else(Some, |filled| serving_template_faults(&filled).into_iter().next());
    if fault.is_none() {
        LAST_SOUND.set(Some(template.clone()));
    }
    fault
}

fn check_selector(spec: Declaration) -> Checked {
    let rule = SpecRule::Selector;
    if !spec.selector.exists() {
        return Err(missing_field(rule, "spec.selector", ".spec.selector"));
    }
    if selector_text(spec.selector).is_empty() {
        return Err(invalid(rule, "spec.selector", spec.selector, "empty selector is invalid for deployment"));
    }
    if !selects(spec.selector.json(), spec.template.metadata().labels().json()) {
        let labels = spec.template.metadata().labels();
        let detail = "`selector` does not match template `labels`";
        return Err(invalid(rule, "spec.template.metadata.labels", labels, detail));
    }
    Ok(())
}
