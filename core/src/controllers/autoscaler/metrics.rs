//! What each of an autoscaler's metrics proposes. CPU use comes from the world; any other metric is asked about.
//!
//! Upstream: `computeReplicasForMetrics`, `computeStatusForResourceMetric` in
//! `pkg/controller/podautoscaler/horizontal.go`; `groupPods`, `calculatePodRequests` in `replica_calculator.go`.

use sai_kinds::autoscaler::{MetricType, SCALING_ACTIVE};
use sai_kinds::pod;
use sai_kinds::views::{AutoscalerMetric, AutoscalerReading, Container, Pod, Quantity};

use super::calculator::{self, Sample};
use super::reason::{AutoscalerReason, Target, Unmeasured};
use super::target::Scale;
use super::{Pass, korean};
use crate::step::Choice;

const CPU: &str = "cpu";
const LOW: Choice = Choice { word: "low", label: korean::METRIC_IS_LOW };
const ON_TARGET: Choice = Choice { word: "onTarget", label: korean::METRIC_IS_ON_TARGET };
const UNAVAILABLE: Choice = Choice { word: "unavailable", label: korean::METRIC_IS_UNAVAILABLE };

fn millis(quantity: &Quantity) -> Option<i64> {
    // The margin keeps a rounding error from adding a thousandth.
    quantity.amount().map(|cores| (cores * 1000.0 - 1e-6).ceil() as i64)
}

fn is_cpu(metric: &AutoscalerMetric) -> bool {
    metric.type_() == Some(MetricType::Resource) && metric.resource().name() == CPU
}

fn target_of(metric: &AutoscalerMetric) -> Target {
    let target = metric.resource().target();
    millis(target.average_value())
        .map_or(Target::Utilization(target.average_utilization().unwrap_or(0)), Target::AverageValue)
}

/// How the controller's messages name a metric.
fn title(metric: &AutoscalerMetric) -> String {
    match (metric.type_(), target_of(metric)) {
        (Some(MetricType::Resource), Target::Utilization(_)) => {
            format!("{} resource utilization (percentage of request)", metric.name())
        }
        (Some(MetricType::Resource), Target::AverageValue(_)) => format!("{} resource", metric.name()),
        _ => format!("{} metric {}", metric.type_text().to_lowercase(), metric.name()),
    }
}

fn failure_text(metric: &AutoscalerMetric, why: &Unmeasured) -> String {
    let no_metrics = || {
        format!("unable to get metrics for resource {}: no metrics returned from resource metrics API", metric.name())
    };
    let cause = match why {
        Unmeasured::NoLoad | Unmeasured::NoRunningPods => no_metrics(),
        Unmeasured::NoReadyPods => "did not receive metrics for targeted pods (pods might be unready)".to_owned(),
        Unmeasured::NoRequest { container, pod } => {
            format!("missing request for cpu in container {container} of Pod {pod}")
        }
        Unmeasured::Answered { .. } if metric.type_() == Some(MetricType::Resource) => no_metrics(),
        Unmeasured::Answered { .. } => return format!("unable to get metric {}", metric.name()),
    };
    let measure = if matches!(target_of(metric), Target::Utilization(_)) { "utilization" } else { "usage" };
    format!("failed to get {} {measure}: {cause}", metric.name())
}

impl Pass<'_, '_> {
    /// The largest proposal, and the metric that made it. A metric that cannot be read forbids scaling down.
    pub(super) fn propose(&mut self, scale: &Scale) -> Option<(i64, String)> {
        self.check_selector(scale)?;
        let metrics = self.scaler.spec().metrics().clone();
        let (mut largest, mut failures) = (None::<(i64, String)>, Vec::new());
        for metric in &metrics {
            let mut reading = AutoscalerReading::build(|reading| {
                reading.set_type("");
            });
            let proposal =
                if is_cpu(metric) { self.by_cpu(metric, scale, &mut reading) } else { self.by_answer(metric, scale)? };
            self.scaler.status_mut().current_metrics_mut().push(reading);
            match proposal {
                Ok(replicas) if largest.as_ref().is_none_or(|(most, _)| replicas > *most) => {
                    largest = Some((replicas, title(metric)))
                }
                Ok(_) => {}
                Err(why) => {
                    failures.push((metric, failure_text(metric, &why)));
                    self.explain_failure(why);
                }
            }
        }
        let largest = largest.filter(|(replicas, _)| failures.is_empty() || *replicas >= scale.replicas);
        if let Some((_, title)) = &largest {
            let message = format!("the HPA was able to successfully calculate a replica count from {title}");
            self.set_condition(SCALING_ACTIVE, true, "ValidMetricFound", &message);
        } else if let Some((metric, cause)) = failures.first() {
            let reason = format!("FailedGet{}Metric", metric.type_text());
            self.fail(
                SCALING_ACTIVE,
                &reason,
                cause,
                &format!("the HPA was unable to compute the replica count: {cause}"),
            );
        }
        largest
    }

    /// It is news when an autoscaler stops working, but not at each turn after that.
    fn explain_failure(&mut self, why: Unmeasured) {
        let was_failing = self.scaler.status().conditions().of_type(SCALING_ACTIVE).status() == "False";
        let reason = AutoscalerReason::Unmeasured(why);
        if was_failing { self.ctx.explain(reason) } else { self.ctx.announce(reason) }
    }

    fn check_selector(&mut self, scale: &Scale) -> Option<()> {
        if !scale.selector.exists() {
            self.ctx.explain(AutoscalerReason::NoSelector);
            self.fail(
                SCALING_ACTIVE,
                "InvalidSelector",
                "selector is required",
                "the HPA target's scale is missing a selector",
            );
            return None;
        }
        let rivals: Vec<_> =
            super::autoscalers_of(self.ctx.store(), &self.scaler.target()).into_iter().map(|it| it.name).collect();
        if rivals.len() > 1 {
            let listed: Vec<_> = rivals.iter().map(|name| format!("{}/{name}", self.address.namespace)).collect();
            let selector = sai_kinds::columns::selector(&scale.selector);
            let message =
                format!("pods by selector {selector} are controlled by multiple HPAs: [{}]", listed.join(" "));
            self.ctx.explain(AutoscalerReason::Ambiguous { others: rivals.join(", ") });
            self.fail(SCALING_ACTIVE, "AmbiguousSelector", &message, &message);
            return None;
        }
        Some(())
    }

    /// `None` while the question stands.
    fn by_answer(&mut self, metric: &AutoscalerMetric, scale: &Scale) -> Option<Result<i64, Unmeasured>> {
        let subject = format!("{} {} metric {}", self.address, metric.type_text(), metric.name());
        let answer =
            self.ctx.outcome(&subject, korean::unsimulated_metric(metric.name()), &[LOW, ON_TARGET, UNAVAILABLE])?;
        Some(match answer {
            LOW => Ok(0),
            ON_TARGET => Ok(scale.replicas),
            _ => Err(Unmeasured::Answered { metric: metric.name().to_owned() }),
        })
    }

    fn by_cpu(
        &mut self,
        metric: &AutoscalerMetric,
        scale: &Scale,
        reading: &mut AutoscalerReading,
    ) -> Result<i64, Unmeasured> {
        let target = target_of(metric);
        let samples = self.samples(scale, matches!(target, Target::Utilization(_)))?;
        let proposal = calculator::propose(&samples, target, scale.replicas).ok_or(Unmeasured::NoReadyPods)?;
        let calculator::Proposal { replicas, average_usage, level, is_tolerated } = proposal;
        let current = reading.set_type(MetricType::Resource.as_str()).resource_mut().set_name(CPU).current_mut();
        current.set_average_value(match average_usage % 1000 {
            0 => (average_usage / 1000).to_string(),
            _ => format!("{average_usage}m"),
        });
        current.set_average_utilization(matches!(target, Target::Utilization(_)).then_some(level));
        self.ctx.explain(AutoscalerReason::Proposed { level, target, current: scale.replicas, replicas, is_tolerated });
        Ok(replicas)
    }

    /// The world's load, spread evenly over the workload's running pods.
    fn samples(&mut self, scale: &Scale, needs_requests: bool) -> Result<Vec<Sample>, Unmeasured> {
        let (store, namespace) = (self.ctx.store(), &self.address.namespace);
        let running: usize =
            store.cohorts_selected(namespace, scale.all_pods.json()).iter().map(|it| it.running()).sum();
        let usage = self.ctx.world().cpu_millis_per_pod(running).ok_or(Unmeasured::NoLoad)?;
        if running == 0 {
            return Err(Unmeasured::NoRunningPods);
        }
        let mut samples = Vec::new();
        for cohort in store.cohorts_selected(namespace, scale.selector.json()) {
            let Some((_, first)) = cohort.active().next() else { continue };
            let request = if needs_requests { request_of(Pod::of(first))? } else { 0 };
            let (ready, unready) = (cohort.ready() as i64, (cohort.active().len() - cohort.ready()) as i64);
            samples.push(Sample { pods: ready, request, usage: Some(usage) });
            samples.extend((unready > 0).then_some(Sample { pods: unready, request, usage: None }));
        }
        Ok(samples)
    }
}

/// A request of the whole pod goes before those of its containers.
fn request_of(pod: &Pod) -> Result<i64, Unmeasured> {
    if let Some(whole) = pod.spec().resources().requests().get(CPU).and_then(millis) {
        return Ok(whole);
    }
    let of = |container: &Container| {
        let missing = || Unmeasured::NoRequest { container: container.name().to_owned(), pod: pod.name().to_owned() };
        let resources = container.resources();
        resources.requests().get(CPU).or(resources.limits().get(CPU)).and_then(millis).ok_or_else(missing)
    };
    pod::lasting_containers(pod.spec()).try_fold(0, |sum: i64, container| Ok(sum.saturating_add(of(container)?)))
}
