//! `sai run`, as a program that calls it sees it.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

const SETTINGS: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}";

/// The exit code, and standard output followed by standard error.
fn run(flags: &[&str], text: &str) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("내 파일.yaml");
    std::fs::write(&file, text).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_sai")).arg("run").args(flags).arg(file).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn scenario(steps: &str) -> String {
    format!("scenario: 1\nfiles: {{a.yaml: '{SETTINGS}'}}\nsteps: {steps}\n")
}

#[test]
fn exits_by_whether_expectations_hold() {
    assert_eq!(run(&[], &scenario("[run: kubectl apply -f a.yaml, expect: {ConfigMap: [{}]}]")).0, 0);
    let (code, printed) = run(&[], &scenario("[run: kubectl apply -f a.yaml, expect: {ConfigMap: []}]"));
    assert!(code == 1 && printed.contains("steps 2번째 항목: ConfigMap"), "{printed}");
    let (code, printed) = run(&[], &scenario("[wait: soon]"));
    assert!(code == 2 && printed.contains("내 파일.yaml") && printed.contains("steps[0].wait"), "{printed}");
}

#[test]
fn json_has_each_command_and_each_check_even_after_a_failure() {
    let (_, printed) =
        run(&["--json"], &scenario("[run: kubectl get ro web, expect: {}, run: kubectl apply -f a.yaml, expect: {}]"));
    let result: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(result.as_object().unwrap().len(), 4);
    assert_eq!((&result["notices"], &result["assumed"]), (&json!([]), &json!([])));
    assert_eq!(result["commands"][0]["fails"], true);
    assert_eq!(result["commands"][1], json!({"fails": false, "printed": "configmap/settings created\n"}));
    assert_eq!(result["checks"][0], json!([]));
    assert_eq!(result["checks"][1][0]["metadata"]["name"], "settings");
}

#[test]
fn a_plain_manifest_is_run_until_settled() {
    let workflow = "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {generateName: hello-}, spec: {entrypoint: main, \
                    templates: [{name: main, container: {image: alpine, command: [echo, hello]}}]}}";
    let (code, printed) = run(&[], &format!("{SETTINGS}\n---\n{workflow}\n"));
    assert!(
        code == 0 && printed.contains("workflow.argoproj.io/hello-") && printed.contains("   Succeeded   "),
        "{printed}"
    );
}

const DATADOG: &str = "{apiVersion: argoproj.io/v1alpha1, kind: AnalysisRun, metadata: {name: check}, spec: {metrics: \
                       [{name: m, successCondition: result < 0.05, provider: {datadog: {query: 'sum:errors{a:b}'}}}]}}";

fn json_of(flags: &[&str], text: &str) -> Value {
    let (code, printed) = run(&[&["--json"], flags].concat(), text);
    assert_eq!(code, 0, "{printed}");
    serde_json::from_str(&printed).unwrap()
}

#[test]
fn a_question_is_printed_with_the_yaml_that_answers_it() {
    let (code, printed) = run(&[], DATADOG);
    assert!(
        code == 0 && printed.contains("결과가 정해지지 않았습니다") && printed.contains("AnalysisRun/check: "),
        "{printed}"
    );
    let waiting = json_of(&[], DATADOG);
    assert_eq!((&waiting["checks"][0][0]["status"]["phase"], &waiting["assumed"]), (&json!("Running"), &json!([])));
    assert!(waiting["notices"].as_array().unwrap().iter().all(|notice| notice["object"] == "AnalysisRun/check"));
    assert!(waiting["notices"][0]["text"].as_str().unwrap().contains("answers:"));

    let suggested: Vec<_> = printed.lines().skip_while(|line| line.trim() != "world:").take(4).collect();
    let answers = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&answers, suggested.join("\n")).unwrap();
    let flags = ["--world", answers.path().to_str().unwrap()];
    let answered = json_of(&flags, DATADOG);
    assert_eq!(answered["checks"][0][0]["status"]["phase"], "Successful");
    assert_eq!(answered["assumed"][0]["object"], "AnalysisRun/check");
    assert!(run(&flags, DATADOG).1.contains("[가정] 위 결과는"));
}

#[test]
fn an_entry_of_the_world_that_matches_nothing_is_told() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: 'shop/web:v2'}]}}";
    let text = format!(
        "scenario: 1\nworld: {{images: {{'web:v2': {{errorRate: 1}}}}}}\nfiles: {{a.yaml: \"{pod}\"}}\n\
         steps: [run: kubectl apply -f a.yaml, settle: true]"
    );
    assert!(run(&[], &text).1.contains("혹시 `shop/web:v2` 아닌가요?"));
    assert_eq!(json_of(&[], &text)["notices"][0]["object"], "world");
}

#[test]
fn a_scenario_cannot_steer_the_terminal() {
    for steps in [r#"[run: "kubectl get \e[2J\x9b"]"#, r#"["\e[2J\x9b": 1]"#] {
        for flags in [&[][..], &["--json"]] {
            let (_, printed) = run(flags, &scenario(steps));
            assert!(!printed.contains(['\u{1b}', '\u{9b}']) && !printed.is_empty(), "{printed}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn lost_output_is_a_failure_and_a_closed_pipe_is_not() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, SETTINGS).unwrap();
    let ending = |out: Stdio| {
        let output =
            Command::new(env!("CARGO_BIN_EXE_sai")).args(["run", "--json"]).arg(file.path()).stdout(out).output();
        output.map(|output| (output.status.code(), output.stderr.is_empty())).unwrap()
    };
    assert_eq!(ending(std::fs::File::create("/dev/full").unwrap().into()), (Some(2), false));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(ending(writer.into()), (Some(0), true));
}
