//! A HorizontalPodAutoscaler: each metric against its target, and the number of pods between its bounds.

use sai_kinds::ObjectRef;
use sai_kinds::autoscaler::{ABLE_TO_SCALE, SCALING_ACTIVE, SCALING_LIMITED};
use sai_kinds::views::{AutoscalerMetric, AutoscalerReading, Deployment, HorizontalPodAutoscaler};

use super::footing::Footing;
use super::objects::all;
use super::parts::{Listing, Status, Tone, along};
use crate::cluster::Cluster;
use crate::limits::{PICTURE_OBJECTS, PICTURE_VERSIONS};

#[derive(Clone, Debug, PartialEq)]
pub struct AutoscalerPicture {
    pub autoscaler: ObjectRef,
    pub target: ObjectRef,
    pub footing: Footing,
    pub standing: Status,
    /// What that means, and what would change it.
    pub sentence: String,
    /// Those of the metrics, and last that of the pods.
    pub gauges: Vec<Gauge>,
    /// The controller's own words, while it cannot work.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    pub label: String,
    pub value: String,
    pub note: String,
    /// Where the value lies on the bar, and where the target or the minimum does, as fractions.
    pub level: f64,
    pub mark: f64,
}

pub fn autoscalers(cluster: &Cluster) -> Listing<AutoscalerPicture> {
    let scalers = all(cluster, HorizontalPodAutoscaler::KIND).map(HorizontalPodAutoscaler::of);
    Listing::of(scalers.collect(), PICTURE_OBJECTS, |scaler| picture(cluster, scaler))
}

fn picture(cluster: &Cluster, scaler: &HorizontalPodAutoscaler) -> AutoscalerPicture {
    let reading = |place| scaler.status().current_metrics().get(place).unwrap_or(AutoscalerReading::absent());
    let metrics = scaler.spec().metrics().iter().enumerate().take(PICTURE_VERSIONS);
    let mut gauges: Vec<_> = metrics.map(|(place, metric)| metric_gauge(metric, reading(place))).collect();
    let (min, max) = (scaler.min_replicas(), scaler.max_replicas());
    let replicas = cluster.store.get(&scaler.target()).map(|target| Deployment::of(target).replicas());
    gauges.push(Gauge {
        label: "파드 수".to_owned(),
        value: replicas.map_or("?".to_owned(), |replicas| format!("{replicas}개")),
        note: format!("최소 {min} · 최대 {max}"),
        level: along(replicas.unwrap_or(0) as f64, 0.0, max as f64),
        mark: along(min as f64, 0.0, max as f64),
    });
    let footing = Footing::of(cluster, scaler.json());
    let (tone, word, sentence) = standing(cluster, scaler);
    let conditions = scaler.status().conditions();
    let failure = [ABLE_TO_SCALE, SCALING_ACTIVE]
        .map(|kind| conditions.of_type(kind))
        .into_iter()
        .find(|it| it.status() == "False");
    AutoscalerPicture {
        autoscaler: scaler.reference(),
        target: scaler.target(),
        standing: Status::new(tone, word),
        sentence: footing.sentence().unwrap_or(sentence).to_owned(),
        footing,
        gauges,
        message: failure.map(|failure| failure.message().to_owned()).unwrap_or_default(),
    }
}

/// The bar ends at twice the target.
fn metric_gauge(metric: &AutoscalerMetric, reading: &AutoscalerReading) -> Gauge {
    let (target, current) = (metric.resource().target(), reading.resource().current());
    let millis = |cores: f64| (cores * 1000.0).round() as i64;
    let (label, unit, wanted, level) = match target.average_utilization() {
        Some(percent) => ("사용률", "%", Some(percent), current.average_utilization()),
        None => {
            ("사용량", "m", target.average_value().amount().map(millis), current.average_value().amount().map(millis))
        }
    };
    let is_cpu = metric.resource().name() == "cpu";
    Gauge {
        label: if is_cpu { format!("CPU {label}") } else { metric.name().to_owned() },
        value: level.map_or("?".to_owned(), |level| format!("{level}{unit}")),
        note: wanted
            .filter(|_| is_cpu)
            .map_or("계산하지 않음".to_owned(), |wanted| format!("목표 {wanted}{unit}")),
        level: along(level.unwrap_or(0) as f64, 0.0, 2.0 * wanted.unwrap_or(0) as f64),
        mark: 0.5,
    }
}

fn standing(cluster: &Cluster, scaler: &HorizontalPodAutoscaler) -> (Tone, &'static str, &'static str) {
    let conditions = scaler.status().conditions();
    let [able, active, limited] = [ABLE_TO_SCALE, SCALING_ACTIVE, SCALING_LIMITED].map(|kind| conditions.of_type(kind));
    let unmeasured = |sentence| (Tone::Bad, "지표 없음", sentence);
    match (able.reason(), active.reason(), limited.reason()) {
        ("", ..) => (Tone::Quiet, "첫 측정 전", "15초마다 지표를 읽습니다. 아직 첫 차례가 오지 않았습니다."),
        ("FailedGetScale", ..) => {
            (Tone::Bad, "대상 없음", "scaleTargetRef 필드의 apiVersion, kind, name 값을 살펴보세요.")
        }
        (_, "ScalingDisabled", _) => (Tone::Quiet, "꺼짐", "대상의 replicas 값이 0인 동안에는 아무것도 하지 않습니다."),
        ("SucceededRescale", ..) => (Tone::Busy, "조정함", "방금 파드 수를 바꿨습니다. 15초 뒤에 다시 측정합니다."),
        (_, "AmbiguousSelector", _) => (Tone::Bad, "HPA 중복", "같은 대상을 맡은 HPA가 또 있습니다. 하나만 남기세요."),
        _ if active.message().contains("missing request") => {
            unmeasured("모든 컨테이너에 resources.requests.cpu 값이 있어야 사용률을 계산합니다.")
        }
        _ if !active.is_true() && cluster.world.cpu_millis_per_request().is_none() => {
            unmeasured("환경 탭에서 초당 요청과 요청당 CPU 사용량을 정하면 측정을 시작합니다.")
        }
        _ if !active.is_true() => unmeasured("지표를 읽지 못해 파드 수를 그대로 둡니다."),
        ("ScaleDownStabilized", ..) => {
            (Tone::Wait, "지켜보는 중", "부하가 낮지만, 안정화 시간 동안 계속 낮아야 파드를 줄입니다.")
        }
        ("ScaleUpStabilized", ..) => {
            (Tone::Wait, "지켜보는 중", "부하가 높지만, 안정화 시간 동안 계속 높아야 파드를 늘립니다.")
        }
        (.., "TooManyReplicas") => {
            (Tone::Wait, "상한에 닿음", "파드가 더 필요하지만 maxReplicas 값보다 늘리지 않습니다.")
        }
        (.., "TooFewReplicas") => (Tone::Good, "하한에 닿음", "파드가 남지만 minReplicas 값보다 줄이지 않습니다."),
        _ if limited.is_true() => {
            (Tone::Wait, "속도 제한", "behavior 필드의 정책 때문에 지금은 파드 수를 더 바꾸지 않습니다.")
        }
        _ => (Tone::Good, "목표 유지", "지금의 파드 수가 부하에 맞습니다."),
    }
}
