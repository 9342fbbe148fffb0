//! What the controller refuses in a Sensor. It never reads `conditions`, nor asks whether an event exists.
//! The settings of the triggers that are not simulated go unchecked.
//!
//! Upstream: `ValidateSensor` in `pkg/reconciler/sensor/validate.go`.

use std::collections::BTreeSet;

use sai_kinds::views::{DependencyFilters, EventBus, List, Sensor, Trigger, TriggerParameter, TriggerTemplate};
use sai_lang::cron::{Schedule, Zone};

use crate::controllers::events::sensor::filter::Window;

/// Each rule is whether it is broken, and the message for that.
pub(super) fn first_broken(rules: &[(bool, &str)]) -> Result<(), String> {
    rules.iter().find(|(is_broken, _)| *is_broken).map_or(Ok(()), |(_, message)| Err((*message).to_owned()))
}

pub(super) fn dependencies(sensor: &Sensor, bus: &EventBus) -> Result<(), String> {
    let all = sensor.spec().dependencies();
    first_broken(&[(all.is_empty(), "no event dependencies found")])?;
    let mut named = BTreeSet::new();
    for dependency in all {
        let (source, event) = (dependency.event_source_name(), dependency.event_name());
        let twice = format!(
            "event '{event}' from EventSource '{source}' is referenced for more than one dependency in this Sensor object"
        );
        first_broken(&[
            (dependency.name().is_empty(), "event dependency must define a name"),
            (source.is_empty(), "event dependency must define the EventSourceName"),
            (event.is_empty(), "event dependency must define the EventName"),
            (!named.insert((source, event)) && bus.spec().has_nats(), &twice),
        ])?;
        filters(dependency.filters())?;
        logic(dependency.filters_logical_operator_text())?;
    }
    Ok(())
}

fn logic(word: &str) -> Result<(), String> {
    first_broken(&[(!["", "and", "or"].contains(&word), &format!("logical operator {word} not supported"))])
}

fn filters(filters: &DependencyFilters) -> Result<(), String> {
    logic(filters.expr_logical_operator_text())?;
    logic(filters.data_logical_operator_text())?;
    for filter in filters.exprs() {
        let is_blank = filter.fields().iter().any(|field| field.name().is_empty() || field.path().is_empty());
        first_broken(&[
            (
                filter.expr().is_empty() || filter.fields().is_empty(),
                "one of expr filters is not valid (expr and fields must be not empty)",
            ),
            (is_blank, "one of expr filters is not valid (path and name in a field must be not empty)"),
        ])?;
    }
    for filter in filters.data() {
        let comparator = filter.comparator_text();
        first_broken(&[
            (
                !comparator.is_empty() && filter.comparator().is_none(),
                &format!("comparator {comparator} not supported"),
            ),
            (
                filter.path().is_empty() || filter.type_text().is_empty() || filter.value().is_empty(),
                "one of data filters is not valid (type, path and value must be not empty)",
            ),
            (filter.value().contains(""), "one of data filters is not valid (value must be not empty)"),
        ])?;
    }
    let context = filters.context();
    let asks_nothing = [context.type_(), context.subject(), context.source(), context.datacontenttype()] == [""; 4];
    first_broken(&[(
        context.exists() && asks_nothing,
        "no fields specified in ctx filter (aka all events will be discarded)",
    )])?;
    filters.time().present().map_or(Ok(()), |time| Window::of(time).map(drop))
}

pub(super) fn triggers(sensor: &Sensor) -> Result<(), String> {
    first_broken(&[(sensor.spec().triggers().is_empty(), "no triggers found")])?;
    let mut names = BTreeSet::new();
    for declared in sensor.spec().triggers() {
        trigger(declared)?;
        let name = declared.template().name();
        first_broken(&[(!names.insert(name), &format!("duplicate trigger name: {name}"))])?;
    }
    Ok(())
}

fn trigger(declared: &Trigger) -> Result<(), String> {
    let (own, policy) = (declared.template(), declared.policy());
    template(own)?;
    let writes = own.has_k8s() || own.has_argo_workflow();
    first_broken(&[
        (writes && policy.has_k8s() && !policy.k8s().has_labels(), "resource labels are not specified"),
        (
            !writes && own.has_http() && policy.has_status() && !policy.status().has_allow(),
            "list of allowed response status is not specified",
        ),
    ])?;
    parameters(declared.parameters(), "template parameter")?;
    let Some(fallback) = declared.dlq_trigger().present() else { return Ok(()) };
    first_broken(&[
        (!declared.at_least_once(), "to use dlqTrigger, trigger.atLeastOnce must be set to true"),
        (!fallback.at_least_once(), "atLeastOnce must be set to true within the dlqTrigger"),
    ])?;
    trigger(fallback)
}

fn template(template: &TriggerTemplate) -> Result<(), String> {
    let name = template.name();
    first_broken(&[
        (!template.exists(), "trigger template can't be nil"),
        (name.is_empty(), "trigger must define a name"),
    ])?;
    for reset in template.conditions_reset().iter().map(|reset| reset.by_time()) {
        first_broken(&[
            (!reset.exists(), "invalid conditionsReset"),
            (Schedule::parse_fields(reset.cron()).is_err(), &format!("invalid cron expression {:?}", reset.cron())),
            (Zone::load(reset.timezone()).is_err(), &format!("invalid timezone {:?}", reset.timezone())),
        ])?;
    }
    let unknown = |operation: &str| format!("unknown operation type {operation}");
    if let Some(k8s) = template.k8s().present() {
        let is_unknown = k8s.operation().is_none() && !k8s.operation_text().is_empty();
        let rules = [
            (!k8s.has_source(), "k8s trigger does not contain an absolute action"),
            (is_unknown, &unknown(k8s.operation_text())),
        ];
        let verdict = first_broken(&rules).and_then(|()| parameters(k8s.parameters(), "resource parameter"));
        verdict.map_err(|why| format!("trigger for template {name} is invalid, {why}"))?;
    }
    let invalid = |why| format!("template {name} is invalid, {why}");
    if let Some(workflow) = template.argo_workflow().present() {
        let rules = [
            (!workflow.has_source(), "argoWorkflow trigger does not contain an absolute action"),
            (workflow.operation().is_none(), &unknown(workflow.operation_text())),
        ];
        first_broken(&rules).and_then(|()| parameters(workflow.parameters(), "resource parameter")).map_err(invalid)?;
    }
    if let Some(http) = template.http().present() {
        let is_known = ["", "GET", "DELETE", "PATCH", "POST", "PUT"].contains(&http.method());
        let rules = [
            (http.url().is_empty(), "server URL is not specified"),
            (!is_known, "only GET, DELETE, PATCH, POST and PUT methods are supported"),
        ];
        let verdict = first_broken(&rules).and_then(|()| parameters(http.parameters(), "resource parameter"));
        verdict.and_then(|()| parameters(http.payload(), PAYLOAD)).map_err(invalid)?;
    }
    Ok(())
}

/// The one list whose parameters need no destination.
const PAYLOAD: &str = "payload";

fn parameters(parameters: &List<TriggerParameter>, list: &str) -> Result<(), String> {
    parameters.iter().enumerate().try_for_each(|(index, parameter)| {
        let operation = parameter.operation_text();
        first_broken(&[
            (!parameter.has_src(), "parameter source can't be empty"),
            (parameter.src().dependency_name().is_empty(), "parameter dependency name can't be empty"),
            (parameter.dest().is_empty() && list != PAYLOAD, "parameter destination can't be empty"),
            (
                !operation.is_empty() && parameter.operation().is_none(),
                &format!("parameter operation {operation} is invalid"),
            ),
        ])
        .map_err(|why| format!("{list} index: {index}. err: {why}"))
    })
}
