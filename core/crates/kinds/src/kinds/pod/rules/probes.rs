//! Upstream: `validateLifecycle`, `validateProbe` and `validateHandler`.

use crate::admission::{Faults, Field};
use crate::korean::{self, rules};

pub(super) fn check(container: Field, grace_seconds: i64, faults: &mut Faults) {
    for hook in ["lifecycle.postStart", "lifecycle.preStop"].iter().filter_map(|path| container.at(path).present()) {
        check_handler(hook, &["exec", "httpGet", "tcpSocket", "sleep"], faults);
        let sleep = hook.at("sleep");
        if sleep.at("seconds").int().is_some_and(|seconds| !(0..=grace_seconds).contains(&seconds)) {
            let detail = format!("must be non-negative and less than terminationGracePeriodSeconds ({grace_seconds})");
            faults.push(sleep.showing(&sleep.value["seconds"]).invalid(&detail, rules::SLEEP_PAST_GRACE));
        }
    }
    for name in ["livenessProbe", "readinessProbe", "startupProbe"] {
        let Some(probe) = container.at(name).present() else { continue };
        check_handler(probe, &["exec", "httpGet", "tcpSocket", "grpc"], faults);
        for setting in
            ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"]
        {
            probe.at(setting).check_not_negative(faults);
        }
        let (threshold, grace) = (probe.at("successThreshold"), probe.at("terminationGracePeriodSeconds"));
        if name != "readinessProbe" && threshold.int() != Some(1) {
            faults.push(threshold.invalid("must be 1", rules::SUCCESS_THRESHOLD));
        } else if name == "readinessProbe" && grace.exists() {
            faults.push(grace.invalid("must not be set for readinessProbes", korean::remove_field()));
        } else if grace.exists() {
            grace.check_positive("must be greater than 0", faults);
        }
    }
}

fn check_handler(handler: Field, kinds: &[&str], faults: &mut Faults) {
    let mut given = kinds.iter().filter_map(|kind| Some((*kind, handler.at(kind).present()?)));
    match given.next() {
        None => faults.push(handler.required("must specify a handler type").explained(rules::needs_one_of(kinds))),
        Some(("exec", action)) => action.at("command").require(faults),
        Some(("sleep", _)) => {}
        Some((_, action)) => {
            action.at("port").check_port(faults);
            action.at("scheme").check_one_of(&["HTTP", "HTTPS"], faults);
            check_headers(action.at("httpHeaders"), faults);
        }
    }
    for (_, further) in given {
        faults.push(further.forbidden("may not specify more than 1 handler type", korean::only_one(&kinds.join(" "))));
    }
}

fn check_headers(headers: Field, faults: &mut Faults) {
    for header in headers.items() {
        let name = header.at("name").text();
        if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-') {
            let detail = "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. 'X-Header-Name', regex \
                used for validation is '[-A-Za-z0-9]+')";
            faults.push(headers.showing(&name.into()).invalid(detail, rules::HEADER_NAME));
        }
    }
}
