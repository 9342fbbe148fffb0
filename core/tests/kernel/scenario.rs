use sai_core::scenario::Scenario;

use crate::Run;

#[test]
fn a_malformed_scenario_is_refused_at_its_line() {
    for (text, line, cause) in [
        ("title: no version\n", 1, "scenario: 1"),
        ("scenario: 2\n", 1, "새 버전"),
        ("title: a\nscenario: '1'\n", 2, "따옴표 없는 숫자 1"),
        ("", 1, "비어 있거나"),
        ("# 메모\n", 1, "주석뿐"),
        ("scenario: 1\nstep: []\n", 2, "`steps`"),
        ("scenario: 1\nsteps:\n- wait: 5s\n- wait: 5\n", 4, "단위"),
        ("scenario: 1\nsteps:\n- wait: 9999h\n", 3, "720시간"),
        ("scenario: 1\nsteps:\n- run: help\n  wait: 1s\n", 3, "하나만"),
        ("scenario: 1\nsteps:\n- controller: {name: rollout, enabled: false}\n", 3, "`rollouts`"),
        ("scenario: 1\nworld: {images: {a: {errorRate: 30}}}\n", 2, "0.3"),
        ("scenario: 1\nworld: {podStartSecond: 3}\n", 2, "`podStartSeconds`"),
    ] {
        let problem = Scenario::parse(text).unwrap_err().remove(0);
        assert!(problem.line == line && problem.explanation.contains(cause), "{text}: {problem}");
    }
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let mut run = Run::shop();
    run.steps("[run: kubectl apply -f deploy, wait: 5s]");
    run.steps("[expect: {Rollout: [{status: {stableRS: HASH1, abort: null, phase: ANY, pauseConditions: []}}]}]");
    for expected in [
        "{Rollout: []}",
        "{Rollout: [{status: {stableRS: HASH2}}]}",
        "{Rollout: [{status: {phase: null}}]}",
        "{Rollout: [{status: {message: ANY}}]}",
        "{Rollout: [{spec: {replicas: 4}}]}",
        "{Rollout: [{spec: {strategy: {canary: {steps: [{}]}}}}]}",
    ] {
        assert_eq!(run.try_steps(&format!("[expect: {expected}]")).unmet.len(), 1, "{expected}");
    }
    let steps = "[{run: help, fails: true}, run: kubectl get ro absent, edit: {file: app.yaml, replace: a, with: b}]";
    assert_eq!(run.try_steps(steps).unmet.iter().map(|unmet| unmet.instruction).collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn a_controller_that_is_off_does_nothing_until_it_is_on() {
    let mut run = Run::shop();
    run.steps("[controller: {name: rollouts, enabled: false}, run: kubectl apply -f deploy]");
    assert!(sai_core::korean::Korean::korean(&run.0.past()[1].reasons[0]).contains("꺼져"));
    run.steps("[wait: 1h, expect: {Rollout: [{status: null}], Pod: []}]");
    run.steps("[controller: {name: rollouts, enabled: true}, settle: true, expect: {Pod: [{}, {}, {}]}]");
}

#[test]
fn a_waiting_command_lets_time_pass() {
    let mut run = Run::shop();
    run.steps(
        "[world: {podStopSeconds: 20}, run: kubectl apply -f deploy, wait: 10s, run: kubectl delete pod -l app=web]",
    );
    assert_eq!(run.0.cluster().now.0, 30);
    run.steps("[{run: kubectl delete pod -l app=web, detach: true}]");
    assert!(run.0.cluster().now.0 == 30 && run.0.simulator().is_waiting());
}

#[test]
fn a_fault_switched_on_later_reaches_running_pods() {
    let mut run = Run::shop();
    run.steps("[run: kubectl apply -f deploy, settle: true, world: {images: {'web:v1': {fault: CrashLoopBackOff}}}, wait: 1s]");
    run.steps("[expect: {ReplicaSet: [{status: {replicas: 3, readyReplicas: 0}}]}]");
    run.steps("[world: {images: {'web:v1': null}}, wait: 1s, expect: {ReplicaSet: [{status: {readyReplicas: 3}}]}]");
}

#[test]
fn an_endless_analysis_settles_unless_it_is_about_to_fail() {
    for (image, phase) in [("web:v3", "Paused"), ("web:v2", "Degraded")] {
        let mut run = Run::shop();
        run.edit("deploy/check.yaml", "initialDelay: 20s", "interval: 4m\n    failureLimit: 3");
        run.edit("deploy/web.yaml", "      - analysis:", "      - pause: {}\n      analysis:");
        run.steps(&format!(
            "[run: kubectl apply -f deploy, settle: true, run: 'kubectl argo rollouts set image web app={image}']"
        ));
        run.steps(&format!("[settle: true, expect: {{Rollout: [{{status: {{phase: {phase}}}}}]}}]"));
    }
}

#[test]
fn the_manuals_example_holds() {
    let page = include_str!("../../../docs/scenarios.md");
    let example = page.split("```").nth(1).unwrap().strip_prefix("yaml").unwrap();
    let (_, report) = Scenario::parse(example).unwrap().play();
    assert_eq!((report.unmet, report.checks.len()), (vec![], 1));
}

#[test]
fn a_plain_manifest_is_read_as_kubectl_reads_it() {
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  say: \"it\\'s\"\n";
    let scenario = Scenario::parse_or_wrap("c.yaml", text).unwrap();
    let mut run = crate::Run(sai_core::timeline::Timeline::new(&scenario));
    assert_eq!(run.steps("[run: kubectl apply -f c.yaml]").only("ConfigMap")["data"]["say"], "it's");
}
