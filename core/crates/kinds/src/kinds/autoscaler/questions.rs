//! What several parts need to know about an autoscaler.

use crate::ObjectRef;
use crate::views::{AutoscalerMetric, HorizontalPodAutoscaler};

pub const ABLE_TO_SCALE: &str = "AbleToScale";
pub const SCALING_ACTIVE: &str = "ScalingActive";
pub const SCALING_LIMITED: &str = "ScalingLimited";

crate::words! {
    pub enum MetricType { Resource, ContainerResource, Pods, Object, External }
}

crate::words! {
    pub enum PolicyType { Pods, Percent }
}

crate::words! {
    /// Whether the policy that allows the largest change counts, the one that allows the smallest, or none.
    pub enum SelectPolicy { Max, Min, Disabled }
}

impl HorizontalPodAutoscaler {
    pub fn target(&self) -> ObjectRef {
        let target = self.spec().scale_target_ref();
        ObjectRef::new(target.kind(), self.namespace(), target.name())
    }

    pub fn min_replicas(&self) -> i64 {
        self.spec().min_replicas().unwrap_or(1)
    }

    pub fn max_replicas(&self) -> i64 {
        self.spec().max_replicas().unwrap_or(1)
    }

    /// Each metric's reading beside its target, as `cpu: 48%/50%`.
    pub fn targets(&self) -> Vec<String> {
        let described = |(place, metric): (usize, &AutoscalerMetric)| {
            let reading = self.status().current_metrics().get(place).map(|reading| reading.resource().current());
            let (target, label) = match metric.type_() {
                Some(MetricType::Resource) => (metric.resource().target(), format!("{}: ", metric.name())),
                Some(MetricType::ContainerResource) => {
                    (metric.container_resource().target(), format!("{}: ", metric.name()))
                }
                Some(MetricType::Pods) => (metric.pods().target(), String::new()),
                Some(MetricType::Object) => (metric.object().target(), String::new()),
                Some(MetricType::External) | None => (metric.external().target(), String::new()),
            };
            let (current, wanted) = match target.average_utilization() {
                Some(percent) => {
                    (reading.and_then(|it| it.average_utilization()).map(|it| format!("{it}%")), format!("{percent}%"))
                }
                None => {
                    let current = reading.and_then(|it| it.average_value().present()).map(ToString::to_string);
                    (current, target.average_value().present().unwrap_or(target.value()).to_string())
                }
            };
            format!("{label}{}/{wanted}", current.as_deref().unwrap_or("<unknown>"))
        };
        self.spec().metrics().iter().enumerate().map(described).collect()
    }
}

impl AutoscalerMetric {
    pub fn name(&self) -> &str {
        match self.type_() {
            Some(MetricType::Resource) => self.resource().name(),
            Some(MetricType::ContainerResource) => self.container_resource().name(),
            Some(MetricType::Pods) => self.pods().metric().name(),
            Some(MetricType::Object) => self.object().metric().name(),
            Some(MetricType::External) | None => self.external().metric().name(),
        }
    }
}
