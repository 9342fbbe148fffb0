//! How many replicas would bring the pods' CPU use to its target.
//!
//! Upstream: `GetResourceReplicas`, `calcPlainMetricReplicas` in `pkg/controller/podautoscaler/replica_calculator.go`.

use super::reason::Target;

/// Pods that are alike for the calculation.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub pods: i64,
    pub request: i64,
    /// `None` for pods that are not ready, whose use while they start is not trusted.
    pub usage: Option<i64>,
}

/// How far the ratio of use to target may lie from 1 before anything is done.
const TOLERANCE: f64 = 0.1;

pub(super) struct Proposal {
    pub replicas: i64,
    pub average_usage: i64,
    /// The use, in the target's own unit.
    pub level: i64,
    pub is_tolerated: bool,
}

/// `None` if no pod is ready.
pub(super) fn propose(samples: &[Sample], target: Target, current: i64) -> Option<Proposal> {
    let ready: Vec<Sample> = samples.iter().copied().filter(|sample| sample.usage.is_some()).collect();
    let average_usage = total(&ready, |sample| sample.usage.unwrap_or(0)).checked_div(pods(&ready))?;
    let (level, ratio) = measure(&ready, target);
    let tolerates = |ratio: f64| (1.0 - TOLERANCE..=1.0 + TOLERANCE).contains(&ratio);
    let scaled = |ratio: f64, samples: &[Sample]| (ratio * pods(samples) as f64).ceil().min(f64::from(i32::MAX)) as i64;
    let replicas = if ratio > 1.0 && ready.len() < samples.len() {
        // Pods that are still starting will take load soon, so a scale-up counts them as idle.
        let (_, cautious) = measure(samples, target);
        if tolerates(cautious) || cautious < 1.0 { current } else { scaled(cautious, samples).max(current) }
    } else if tolerates(ratio) {
        current
    } else {
        scaled(ratio, &ready)
    };
    Some(Proposal { replicas, average_usage, level, is_tolerated: tolerates(ratio) })
}

fn pods(samples: &[Sample]) -> i64 {
    total(samples, |_| 1)
}

fn total(samples: &[Sample], each: impl Fn(&Sample) -> i64) -> i64 {
    samples.iter().map(|sample| sample.pods.saturating_mul(each(sample))).fold(0, i64::saturating_add)
}

/// The level, and its ratio to the target. The level is a whole number first, as upstream's is.
fn measure(samples: &[Sample], target: Target) -> (i64, f64) {
    let used = total(samples, |sample| sample.usage.unwrap_or(0));
    let (level, wanted) = match target {
        Target::Utilization(percent) => {
            (used.saturating_mul(100) / total(samples, |sample| sample.request).max(1), percent)
        }
        Target::AverageValue(millis) => (used / pods(samples).max(1), millis),
    };
    (level, level as f64 / wanted.max(1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replicas(samples: &[(i64, Option<i64>)], current: i64) -> Option<i64> {
        let samples: Vec<_> = samples.iter().map(|&(pods, usage)| Sample { pods, request: 200, usage }).collect();
        let proposal = propose(&samples, Target::Utilization(40), current);
        proposal.map(|proposal| proposal.replicas)
    }

    #[test]
    fn starting_pods_damp_a_scale_up_and_do_not_hold_back_a_scale_down() {
        assert_eq!(replicas(&[(3, Some(160))], 3), Some(6));
        assert_eq!(replicas(&[(3, Some(160)), (4, None)], 7), Some(7));
        assert_eq!(replicas(&[(3, Some(20)), (4, None)], 7), Some(1));
        assert_eq!(replicas(&[(4, None)], 4), None);
    }
}
