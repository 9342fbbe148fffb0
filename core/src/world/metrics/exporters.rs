//! The metrics that need no description, with the labels that their exporters give them.

use super::family::Counts;
use super::meaning::Meaning::{self, *};

pub(super) type LabelTable = &'static [(&'static str, Meaning<'static>)];

/// Who counts the requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Vantage {
    /// The application.
    Pod,
    /// Istio's ingress gateway, which also counts the requests that reach no pod.
    Gateway,
    /// Istio's proxy in the pod.
    Sidecar,
    Nginx,
}

impl Vantage {
    /// Whether each pod is scraped for it, and so lends it its labels.
    pub fn is_in_pod(self) -> bool {
        matches!(self, Vantage::Pod | Vantage::Sidecar)
    }

    /// The labels that every series has.
    pub fn labels(self) -> LabelTable {
        match self {
            Vantage::Pod => {
                &[("namespace", Namespace), ("pod", Pod), ("job", Job), ("service", Service), ("version", Version)]
            }
            Vantage::Gateway => &[
                ("reporter", Fixed(&["source"])),
                ("connection_security_policy", Fixed(&["unknown"])),
                ("namespace", Fixed(&["istio-system"])),
                ("pod", Fixed(&["istio-ingressgateway"])),
            ],
            Vantage::Sidecar => &[
                ("reporter", Fixed(&["destination"])),
                ("connection_security_policy", Fixed(&["mutual_tls"])),
                ("namespace", Namespace),
                ("pod", Pod),
            ],
            Vantage::Nginx => &[("namespace", Namespace)],
        }
    }

    /// Those that depend on how Prometheus is set up. A series has one only if the query names it.
    pub fn optional_labels(self) -> LabelTable {
        match self {
            Vantage::Pod | Vantage::Sidecar => &[
                ("instance", Instance),
                ("container", Container),
                ("kubernetes_namespace", Namespace),
                ("kubernetes_pod_name", Pod),
                ("kubernetes_name", Service),
            ],
            Vantage::Gateway => &[],
            Vantage::Nginx => &[("exported_namespace", Namespace), ("exported_service", IngressService)],
        }
    }
}

pub(super) struct Exporter {
    /// A histogram's, without a suffix.
    pub name: &'static str,
    pub counts: Counts,
    pub vantages: &'static [Vantage],
    pub labels: LabelTable,
    pub optional_labels: LabelTable,
    pub buckets: fn() -> Vec<f64>,
    /// It also gives the longest recent request, as `_max`.
    pub has_max: bool,
    /// A sum of its series goes on counting what pods that are gone had counted.
    pub outlives_pods: bool,
}

/// Users send one kind of request.
const METHOD: Meaning<'static> = Fixed(&["GET", "get"]);
const ROOT: Meaning<'static> = Fixed(&["/"]);

const USUAL: LabelTable = &[
    ("status", Status),
    ("code", Status),
    ("status_code", Status),
    ("method", METHOD),
    ("path", ROOT),
    ("handler", ROOT),
    ("route", ROOT),
    ("uri", ROOT),
];

const ISTIO: LabelTable = &[
    ("response_code", Status),
    ("response_flags", ProxyFlags),
    ("request_protocol", Fixed(&["http"])),
    ("source_workload", Fixed(&["istio-ingressgateway"])),
    ("source_workload_namespace", Fixed(&["istio-system"])),
    ("source_app", Fixed(&["istio-ingressgateway"])),
    ("destination_service", DestinationHost),
    ("destination_service_name", Destination),
    ("destination_service_namespace", Namespace),
    ("destination_workload", MeshWorkload),
    ("destination_workload_namespace", Namespace),
    ("destination_app", FirstOf(&["app"], "unknown")),
    ("destination_version", FirstOf(&["version"], "unknown")),
    ("destination_canonical_service", CanonicalName),
    (
        "destination_canonical_revision",
        FirstOf(&["service.istio.io/canonical-revision", "app.kubernetes.io/version", "version"], "latest"),
    ),
];

const NGINX: LabelTable = &[
    ("status", Status),
    ("method", METHOD),
    ("ingress", Ingress),
    ("host", IngressHost),
    ("path", IngressPath),
    ("service", IngressService),
    ("canary", CanaryUpstream),
    ("controller_class", Fixed(&["k8s.io/ingress-nginx"])),
    ("controller_namespace", Fixed(&["ingress-nginx"])),
];

const MICROMETER: LabelTable = &[
    ("status", Status),
    ("outcome", Words("SUCCESS", "SERVER_ERROR")),
    ("exception", Exception),
    ("method", METHOD),
    ("uri", ROOT),
    ("application", Workload),
];

/// What a metric that the world describes begins as.
pub(super) const OWN: Exporter = Exporter {
    name: "",
    counts: Counts::Requests,
    vantages: &[Vantage::Pod],
    labels: &[],
    optional_labels: &[],
    buckets: client_buckets,
    has_max: false,
    outlives_pods: false,
};

const MESH: Exporter = Exporter { vantages: &[Vantage::Gateway, Vantage::Sidecar], labels: ISTIO, ..OWN };
const INGRESS: Exporter = Exporter { vantages: &[Vantage::Nginx], labels: NGINX, ..OWN };

pub(super) const EXPORTERS: &[Exporter] = &[
    Exporter {
        name: "http_requests_total",
        labels: &[("status", Status), ("code", Status)],
        optional_labels: USUAL,
        outlives_pods: true,
        ..OWN
    },
    Exporter {
        name: "http_request_duration_seconds",
        counts: Counts::Seconds,
        optional_labels: USUAL,
        outlives_pods: true,
        ..OWN
    },
    Exporter { name: "istio_requests_total", ..MESH },
    Exporter {
        name: "istio_request_duration_milliseconds",
        counts: Counts::Milliseconds,
        buckets: envoy_buckets,
        ..MESH
    },
    Exporter { name: "nginx_ingress_controller_requests", ..INGRESS },
    Exporter { name: "nginx_ingress_controller_request_duration_seconds", counts: Counts::Seconds, ..INGRESS },
    Exporter { name: "nginx_ingress_controller_response_duration_seconds", counts: Counts::Seconds, ..INGRESS },
    Exporter {
        name: "http_server_requests_seconds",
        counts: Counts::Seconds,
        labels: MICROMETER,
        optional_labels: &[("error", Exception)],
        buckets: micrometer_buckets,
        has_max: true,
        ..OWN
    },
];

/// The defaults of the Prometheus clients, in seconds.
pub(super) fn client_buckets() -> Vec<f64> {
    vec![0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0]
}

fn envoy_buckets() -> Vec<f64> {
    let short = [0.5, 1.0, 5.0, 10.0, 25.0, 50.0, 100.0, 250.0, 500.0, 1000.0, 2500.0, 5000.0];
    short.into_iter().chain([10.0, 30.0, 60.0, 300.0, 600.0, 1800.0, 3600.0].map(|seconds| seconds * 1000.0)).collect()
}

/// Those of `percentiles-histogram`: nine for each power of four nanoseconds, from a millisecond to 30 seconds.
fn micrometer_buckets() -> Vec<f64> {
    let nanoseconds =
        (10..18).map(|power| 4_i64.pow(power)).flat_map(|base| (0..9).map(move |step| base + base / 3 * step));
    let within = nanoseconds.map(|bound| bound as f64 / 1e9).filter(|bound| *bound < 30.0);
    [0.001].into_iter().chain(within).chain([30.0]).collect()
}
