//! The places from which people copy a piece, each in an example that runs.

use sai_kinds::schema::Schema;

pub(super) struct Home {
    /// The first of its documents takes the piece.
    pub example: &'static str,
    pub kind: &'static str,
    pub path: &'static str,
    /// The line under which a piece that is a bare list belongs.
    pub list: Option<&'static str>,
    /// The place holds one of several choices, so the example's own choice goes.
    pub is_one_of: bool,
}

pub(super) const ANALYSIS: &str = "
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: example}
spec:
  metrics:
  - name: error-rate
    successCondition: result[0] < 0.05
    provider:
      prometheus:
        address: http://prometheus.monitoring:9090
        query: |
          (sum(rate(http_requests_total{status=\"500\",version=\"{{args.version}}\"}[1m])) or vector(0))
          / sum(rate(http_requests_total{version=\"{{args.version}}\"}[1m]))
";

pub(super) const ROLLOUT: &str = "
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: example}
spec:
  replicas: 5
  selector: {matchLabels: {app: example}}
  template:
    metadata: {labels: {app: example}}
    spec: {containers: [{name: app, image: 'web:v1'}]}
  strategy: {canary: {steps: [{setWeight: 20}, {pause: {duration: 1m}}]}}
";

const DEPLOYMENT: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: example}
spec:
  replicas: 4
  selector: {matchLabels: {app: example}}
  template:
    metadata: {labels: {app: example}}
    spec: {containers: [{name: app, image: 'web:v1'}]}
";

const WORKFLOW: &str = "
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {generateName: example-}
spec: {templates: [{name: main}]}
";

const DAG: &str = "
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {generateName: example-}
spec: {templates: [{name: main, dag: {tasks: [{name: task, template: work}]}}]}
";

const CRON_WORKFLOW: &str = "
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: example}
spec:
  schedules: ['*/5 * * * *']
  workflowSpec:
    entrypoint: main
    templates: [{name: main, container: {image: alpine, command: [echo, done]}}]
";

const APPLICATION: &str = "
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: example, namespace: argocd}
spec:
  project: default
  source: {repoURL: 'https://git.example.com/shop.git', targetRevision: main, path: deploy}
  destination: {server: 'https://kubernetes.default.svc', namespace: default}
";

const fn home(example: &'static str, kind: &'static str, path: &'static str) -> Home {
    Home { example, kind, path, list: None, is_one_of: false }
}

/// Of several that fit, the first is taken.
pub(super) const HOMES: &[Home] = &[
    Home { list: Some("steps:"), ..home(ROLLOUT, "Rollout", "spec.strategy.canary") },
    Home { list: Some("metrics:"), ..home(ANALYSIS, "AnalysisTemplate", "spec") },
    home(ANALYSIS, "AnalysisTemplate", "spec.metrics[0]"),
    Home { is_one_of: true, ..home(ANALYSIS, "AnalysisTemplate", "spec.metrics[0].provider") },
    Home { is_one_of: true, ..home(ROLLOUT, "Rollout", "spec.strategy") },
    home(ROLLOUT, "Rollout", "spec.strategy.blueGreen"),
    home(ROLLOUT, "Rollout", "spec"),
    home(DEPLOYMENT, "Deployment", "spec"),
    home(DEPLOYMENT, "Deployment", "spec.template.spec.containers[0]"),
    home(DEPLOYMENT, "Deployment", "metadata"),
    Home { list: Some("steps:"), ..home(WORKFLOW, "Workflow", "spec.templates[0]") },
    Home { list: Some("templates:"), ..home(WORKFLOW, "Workflow", "spec") },
    home(WORKFLOW, "Workflow", "spec.templates[0].retryStrategy"),
    Home { list: Some("tasks:"), ..home(DAG, "Workflow", "spec.templates[0].dag") },
    home(DAG, "Workflow", "spec.templates[0].dag.tasks[0]"),
    Home { list: Some("containers:"), ..home(DEPLOYMENT, "Deployment", "spec.template.spec") },
    home(CRON_WORKFLOW, "CronWorkflow", "spec"),
    home(APPLICATION, "Application", "spec"),
    home(APPLICATION, "Application", "spec.syncPolicy"),
];

impl Home {
    pub fn schema(&self) -> Option<&'static Schema> {
        self.path.split('.').try_fold(sai_kinds::named(self.kind)?.schema(), |schema, key| {
            Some(schema.root_child(key.trim_end_matches("[0]"))?.without_lists())
        })
    }
}
