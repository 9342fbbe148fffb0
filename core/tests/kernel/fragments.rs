use sai_core::action::Action;
use sai_core::lint;
use sai_core::scenario::Scenario;
use sai_core::store::Store;
use sai_lang::json::Json;
use sai_lang::yaml::{self, Problem};

use crate::Run;

/// Each piece, its kind, and a field of the wrapped example with its value.
const PIECES: [(&str, &str, &str, &str); 14] = [
    (
        "metrics:\n- name: slow\n  count: 2 # 두 번\n  interval: 20s\n  provider:\n    prometheus:\n      address: http://p:9090\n      \
         query: |\n        sum(rate(http_requests_total{version=\"{{args.version}}\"}[1m]))\n        / 2\n  failureLimit: 1\n",
        "AnalysisTemplate",
        "spec.metrics[0].failureLimit",
        "1",
    ),
    (
        "successCondition: result[0] < 0.2 # 넉넉하게\n",
        "AnalysisTemplate",
        "spec.metrics[0].successCondition",
        "result[0] < 0.2",
    ),
    (
        "retryStrategy:\n  limit: 2\n  backoff:\n    duration: 5s\n  retryPolicy: Always\n",
        "Workflow",
        "spec.templates[0].retryStrategy.retryPolicy",
        "Always",
    ),
    (
        "- setWeight: 10\n- pause:\n    duration: 5s\n- analysis:\n    templates:\n    - templateName: mine\n",
        "Rollout",
        "spec.strategy.canary.steps[1].pause.duration",
        "5s",
    ),
    (
        "strategy:\n  blueGreen:\n    activeService: live\n    previewService: next\n",
        "Rollout",
        "spec.strategy.blueGreen.previewService",
        "next",
    ),
    (
        "trafficRouting:\n  nginx:\n    stableIngress: front\n",
        "Rollout",
        "spec.strategy.canary.trafficRouting.nginx.stableIngress",
        "front",
    ),
    ("spec:\n  strategy:\n    type: Recreate\n", "Deployment", "spec.strategy.type", "Recreate"),
    (
        "readinessProbe:\n  httpGet:\n    path: /up\n    port: 80\n  periodSeconds: 3\n",
        "Deployment",
        "spec.template.spec.containers[0].readinessProbe.periodSeconds",
        "3",
    ),
    (
        "steps:\n- - name: one\n    template: say\n- - name: two\n    template: say\n",
        "Workflow",
        "spec.templates[0].steps[1][0].name",
        "two",
    ),
    (
        "dag:\n  tasks:\n  - name: a\n    template: say\n    arguments:\n      parameters:\n      - name: word\n        value: hi\n  \
         - name: b\n    dependencies: [a]\n    template: say\n",
        "Workflow",
        "spec.templates[0].dag.tasks[1].name",
        "b",
    ),
    ("strategy:\n  canary:\n    maxSurge: 2\n    ...\n", "Rollout", "spec.strategy.canary.maxSurge", "2"),
    ("metadata:\n  annotations:\n    team: shop\n", "Deployment", "metadata.annotations.team", "shop"),
    ("withItems: [1, 2]\n", "Workflow", "spec.templates[0].dag.tasks[0].withItems[1]", "2"),
    (
        "syncPolicy:\n  automated:\n    prune: true\n  syncOptions:\n  - CreateNamespace=true\n",
        "Application",
        "spec.syncPolicy.syncOptions[0]",
        "CreateNamespace=true",
    ),
];

fn flat(text: &str) -> String {
    text.lines().map(|line| format!("{}\n", line.trim_start())).collect()
}

fn only_problem(text: &str) -> Problem {
    let [problem] = lint::check(text, &Store::default()).try_into().unwrap_or_else(|all| panic!("{text}{all:#?}"));
    problem
}

#[test]
fn a_piece_is_wrapped_alike_however_it_was_copied_and_loses_no_line() {
    for (piece, kind, path, value) in PIECES {
        let indented: String = piece.lines().map(|line| format!("    {line}\r\n")).collect();
        let wrapped = [piece.to_owned(), flat(piece), format!("\u{feff}\r\n{indented}")].map(|text| {
            let problem = only_problem(&text);
            assert!(problem.explanation.starts_with(kind), "{text}{problem}");
            problem.fix.unwrap().replacement
        });
        let [plain, others @ ..] = wrapped.each_ref().map(|text| yaml::parse(text).unwrap().remove(0).value);
        assert_eq!((plain.kind(), sai_lang::json::plain(plain.at(path)).as_str()), (kind, value), "{}", wrapped[0]);
        assert!(others.iter().all(|other| *other == plain), "{wrapped:#?}");
        assert!(wrapped.iter().all(|text| piece.lines().all(|line| text.contains(line.trim()))), "{wrapped:#?}");
    }
}

#[test]
fn every_example_is_accepted_and_runs() {
    for (piece, kind, ..) in PIECES {
        let text = only_problem(piece).fix.unwrap().replacement;
        let mut run = Run::shop();
        assert_eq!(lint::check(&text, &run.0.cluster().store), [], "{text}");
        run.0.act(Action::Write { file: "piece.yaml".into(), text });
        run.steps("[run: kubectl create -f piece.yaml, wait: 2m]");
        let (watched, field, ends) = match kind {
            "Workflow" if piece.starts_with("retry") => (kind, "status.phase", "Failed"),
            "Workflow" => (kind, "status.phase", "Succeeded"),
            "Deployment" => (kind, "status.readyReplicas", "4"),
            "Application" => (kind, "metadata.name", "example"),
            _ => ("Rollout", "status.phase", "Healthy"),
        };
        assert_eq!(sai_lang::json::plain(run.only(watched).at(field)), ends, "{piece}");
    }
}

#[test]
fn the_editor_kubectl_and_sai_run_say_the_same() {
    let text = flat(PIECES[0].0);
    let mut run = Run::shop();
    run.0.act(Action::Write { file: "piece.yaml".into(), text: text.clone() });
    let outcome = run.outcome("kubectl apply -f piece.yaml");
    assert!(outcome.fails);
    assert_eq!(outcome.problems, [("piece.yaml".to_owned(), only_problem(&text))]);
    assert_eq!(Scenario::parse_or_wrap("piece.yaml", &text).err(), Some(vec![only_problem(&text)]));
}

#[test]
fn a_whole_manifest_gets_its_indentation_back_and_other_texts_are_left_alone() {
    let whole = Run::shop().0.cluster().files["deploy/web.yaml"].clone();
    let values = |text: &str| yaml::parse(text).unwrap().into_iter().map(|document| document.value).collect::<Vec<_>>();
    assert_eq!(values(&only_problem(&flat(&whole)).fix.unwrap().replacement), values(&whole));
    for text in [&*whole, "colour: blue\n", "just words\n", "", "- 1\n", "scenario: 1\nsteps: []\n"] {
        assert_eq!(sai_core::api::fragment::problem(text), None, "{text}");
    }
}
