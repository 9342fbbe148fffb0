//! A ResourceQuota refuses the new object that would take its namespace past a total.
//!
//! Upstream: `CheckRequest` in `k8s.io/apiserver/pkg/admission/plugin/resourcequota`, and `pkg/quota/v1/evaluator/core`.

use sai_lang::time::Time;
use serde_json::Value;

use super::amounts::{self, Amounts};
use super::within;
use crate::admission::{Fault, Objects};
use crate::columns::Column;
use crate::korean::policy as korean;
use crate::pod::PodPhase;
use crate::quantity::Amount;
use crate::served;
use crate::views::{Container, Object, PersistentVolumeClaim, Pod, ResourceQuota, Service};

/// The kinds that are also counted under their bare plural.
const OLD_COUNTS: [&str; 6] =
    ["services", "configmaps", "secrets", "persistentvolumeclaims", "replicationcontrollers", "resourcequotas"];

/// What the objects of these kinds take of each total that the quota has.
pub fn used<'a>(quota: &ResourceQuota, kinds: impl Iterator<Item = &'a str>, cluster: &dyn Objects) -> Amounts {
    let hard = quota.spec().hard();
    let mut sum: Amounts = hard.keys().map(|name| (name.to_owned(), Amount::ZERO)).collect();
    // Every namespace has `kube-root-ca.crt`, though here it is no object.
    amounts::add(&mut sum, ["configmaps", "count/configmaps"].map(|name| (name.to_owned(), Amount::whole(1))).into());
    for object in kinds.flat_map(|kind| cluster.of_kind(kind)).filter(|object| covers(quota, object)) {
        amounts::add(&mut sum, usage(object));
    }
    sum.retain(|name, _| hard.contains_key(name));
    sum
}

/// Whether an object takes from one of the quota's totals.
pub fn counts(quota: &ResourceQuota, object: &Value) -> bool {
    covers(quota, object) && usage(object).keys().any(|name| quota.spec().hard().contains_key(name))
}

pub(super) fn objection(object: &Value, cluster: &dyn Objects) -> Option<Fault> {
    let quotas: Vec<&ResourceQuota> =
        within(cluster, Object::of(object).namespace()).filter(|quota| covers(quota, object)).collect();
    let unspecified = quotas.iter().find_map(|quota| unspecified(quota, Pod::cast(object)?));
    unspecified.or_else(|| quotas.iter().find_map(|quota| exceeded(quota, object, cluster)))
}

/// A total of CPU or memory can be kept only if every container says how much it takes.
fn unspecified(quota: &ResourceQuota, pod: &Pod) -> Option<Fault> {
    let lacking = quota.spec().hard().keys().filter_map(|total| {
        let (side, name) = total.split_once('.').unwrap_or(("requests", total));
        let says = |container: &Container| match side {
            "limits" => container.resources().limits().contains_key(name),
            _ => container.resources().requests().contains_key(name),
        };
        let mut silent: Vec<_> = amounts::all_containers(pod).filter(|one| !says(one)).map(|one| one.name()).collect();
        silent.sort();
        (matches!(name, "cpu" | "memory") && !silent.is_empty()).then(|| format!("{total} for: {}", silent.join(",")))
    });
    let lacking = Some(lacking.collect::<Vec<_>>()).filter(|lacking| !lacking.is_empty())?;
    let cause = format!("failed quota: {}: must specify {}", quota.name(), lacking.join("; "));
    Some(Fault::forbidden(pod.json(), "spec.containers", &cause, korean::quota_needs_amounts(quota.name())))
}

fn exceeded(quota: &ResourceQuota, object: &Value, cluster: &dyn Objects) -> Option<Fault> {
    let (hard, mut asked) = (amounts::read(quota.spec().hard()), usage(object));
    let used = used(quota, [&*served::kind_key(object)].into_iter(), cluster);
    asked.retain(|name, amount| {
        let totals = used.get(name).zip(hard.get(name));
        amount.nanos > 0 && totals.is_some_and(|(used, hard)| used.plus(*amount).nanos > hard.nanos)
    });
    if asked.is_empty() {
        return None;
    }
    let listed =
        |amounts: &Amounts| asked.keys().map(|name| format!("{name}={}", amounts[name])).collect::<Vec<_>>().join(",");
    let (asked, used, hard) = (listed(&asked), listed(&used), listed(&hard));
    let cause = format!("exceeded quota: {}, requested: {asked}, used: {used}, limited: {hard}", quota.name());
    Some(Fault::forbidden(object, "kind", &cause, korean::quota_exceeded(quota.name(), &asked, &used, &hard)))
}

fn covers(quota: &ResourceQuota, object: &Value) -> bool {
    let (scopes, rules) = (quota.spec().scopes(), quota.spec().scope_selector().match_expressions());
    let is_in_scope = |pod: &Pod| {
        let class = pod.spec().priority_class_name();
        scopes.iter().all(|scope| has_scope(pod, scope))
            && rules.iter().all(|rule| match rule.operator() {
                "In" => rule.values().contains(class),
                "NotIn" => !rule.values().contains(class),
                "DoesNotExist" => class.is_empty(),
                _ => has_scope(pod, rule.scope_name()),
            })
    };
    Object::of(object).namespace() == quota.namespace()
        && (scopes.is_empty() && rules.is_empty() || Pod::cast(object).is_some_and(is_in_scope))
}

fn has_scope(pod: &Pod, scope: &str) -> bool {
    let is_best_effort =
        || amounts::of_pod(pod, amounts::requests).keys().all(|name| name != "cpu" && name != "memory");
    match scope {
        "Terminating" => pod.spec().has_active_deadline_seconds(),
        "NotTerminating" => !pod.spec().has_active_deadline_seconds(),
        "BestEffort" => is_best_effort(),
        "NotBestEffort" => !is_best_effort(),
        "PriorityClass" => pod.spec().has_priority_class_name(),
        _ => false,
    }
}

fn usage(object: &Value) -> Amounts {
    let plural = served::plural_name(&served::kind_key(object));
    let mut usage = Amounts::from([(format!("count/{plural}"), Amount::whole(1))]);
    if OLD_COUNTS.contains(&plural.as_str()) {
        usage.insert(plural, Amount::whole(1));
    }
    let prefixed = |side: &'static str, amounts: Amounts| {
        amounts.into_iter().map(move |(name, amount)| (format!("{side}{name}"), amount))
    };
    let is_unfinished = |pod: &&Pod| !matches!(pod.status().phase(), Some(PodPhase::Succeeded | PodPhase::Failed));
    if let Some(pod) = Pod::cast(object).filter(is_unfinished) {
        let requests = amounts::of_pod(pod, amounts::requests);
        usage.insert("pods".to_owned(), Amount::whole(1));
        usage
            .extend(prefixed("limits.", amounts::of_pod(pod, amounts::limits)).filter(|(name, _)| !name.contains('/')));
        usage.extend(prefixed("requests.", requests.clone()));
        usage.extend(requests.into_iter().filter(|(name, _)| !name.contains('/')));
    } else if let Some(claim) = PersistentVolumeClaim::cast(object) {
        usage.extend(prefixed("requests.", amounts::read(claim.spec().resources().requests())));
    } else if let Some(service) = Service::cast(object) {
        let node_ports = service.spec().ports().iter().filter(|port| port.has_node_port()).count();
        usage.insert("services.nodeports".to_owned(), Amount::whole(node_ports as i64));
        usage.insert(
            "services.loadbalancers".to_owned(),
            Amount::whole((service.spec().type_() == "LoadBalancer").into()),
        );
    }
    usage
}

pub(super) fn columns(object: &Value, now: Time) -> Vec<Column> {
    let status = ResourceQuota::of(object).status();
    let cell = |wants_limits: bool| {
        let totals = status.hard().iter().filter(|(name, _)| name.starts_with("limits.") == wants_limits);
        let used = |name| status.used().get(name).map(ToString::to_string).unwrap_or_default();
        totals.map(|(name, hard)| format!("{name}: {}/{hard}", used(name))).collect::<Vec<_>>().join(", ")
    };
    vec![Column::new("REQUEST", cell(false)), Column::new("LIMIT", cell(true)), Column::age(object, now)]
}
