//! The checks that the workloads of the `apps` group share.
//!
//! Upstream: `pkg/apis/apps/validation/validation.go`.

use super::{Faults, Field, check_pod_counts, metadata};
use crate::korean::{self, rules};
use crate::pod::rules::check_serving_template;
use crate::selector;
use crate::views::IntOrString;

/// `spec.selector`, and that it selects the pods of `spec.template`. `kind` is as the message spells it.
pub(crate) fn check_selector(spec: Field, kind: &str, faults: &mut Faults) {
    let (selector, labels) = (spec.at("selector"), spec.at("template.metadata.labels"));
    if !selector.exists() {
        faults.push(selector.required(""));
    } else if selector.at("matchLabels").is_empty() && selector.at("matchExpressions").is_empty() {
        faults.push(selector.invalid(&format!("empty selector is invalid for {kind}"), rules::EMPTY_SELECTOR));
    }
    metadata::check_selector(selector, faults);
    if !selector.exists() || !selector::selects(selector.value, labels.value) {
        faults.push(labels.invalid("`selector` does not match template `labels`", korean::selector_mismatch()));
    }
}

/// What a ReplicaSet and a Deployment both have.
pub(crate) fn check_replicated(spec: Field, faults: &mut Faults) {
    spec.at("replicas").check_not_negative(faults);
    check_selector(spec, "deployment", faults);
    check_serving_template(spec.at("template"), "ReplicaSet", faults);
    spec.at("minReadySeconds").check_not_negative(faults);
    check_pod_counts(spec, faults);
}

/// `maxSurge` and `maxUnavailable`. Returns whether each is zero.
pub(crate) fn check_pace(rolling: Field, faults: &mut Faults) -> (bool, bool) {
    let (surge, unavailable) = (rolling.at("maxSurge"), rolling.at("maxUnavailable"));
    unavailable.check_pod_share(faults);
    surge.check_pod_share(faults);
    unavailable.check_at_most_all(faults);
    let is_zero = |amount: Field| amount.int().or(IntOrString::of(amount.value).percent()) == Some(0);
    (is_zero(surge), is_zero(unavailable))
}

impl Field<'_> {
    /// A number of pods, or a percentage of them.
    pub(crate) fn check_pod_share(self, faults: &mut Faults) {
        self.check_not_negative(faults);
        if self.value.is_string() && IntOrString::of(self.value).percent().is_none_or(|percent| percent < 0) {
            let detail = "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or '93%', \
                regex used for validation is '[0-9]+%')";
            faults.push(self.invalid(detail, rules::PERCENT));
        }
    }

    pub(crate) fn check_at_most_all(self, faults: &mut Faults) {
        if IntOrString::of(self.value).percent().is_some_and(|percent| percent > 100) {
            faults.push(self.invalid("must not be greater than 100%", korean::at_most(100)));
        }
    }
}
