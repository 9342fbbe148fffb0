use crate::Run;

fn deployed() -> Run {
    let mut run = Run::shop();
    run.steps("[run: kubectl apply -f deploy, wait: 13s]");
    run
}

#[test]
fn tables_have_the_real_columns() {
    let mut run = deployed();
    let rollouts = "NAME   DESIRED   CURRENT   UP-TO-DATE   AVAILABLE   AGE\nweb    3         3         3            3           13s\n";
    assert_eq!(run.printed("kubectl get rollouts"), rollouts);
    assert!(run.printed("kubectl get rs").ends_with("   3         3         3       13s\n"));
    assert_eq!(run.printed("k get po -l app=web --no-headers").matches("   1/1   Running   0   13s\n").count(), 3);
    assert_eq!(run.printed("kubectl -n other get pods"), "No resources found in other namespace.\n");
    assert!(run.printed("kubectl get all -A").contains("default     rollout.argoproj.io/web   3"));
}

#[test]
fn output_formats() {
    let mut run = deployed();
    assert_eq!(run.printed("kubectl get ro web -o jsonpath='{.status.phase}/{.spec.replicas}'"), "Healthy/3\n");
    let each = r#"kubectl get pods -o jsonpath='{range .items[*]}{.spec.containers[0].image}{"\n"}{end}'"#;
    assert_eq!(run.printed(each), "web:v1\n".repeat(3));
    assert_eq!(run.printed("kubectl get ro -o custom-columns=N:.metadata.name,X:.absent"), "N     X\nweb   <none>\n");
    let json = run.printed("kubectl get rollout/web -ojson");
    assert!(json.starts_with("{\n    \"apiVersion\""));
    let yaml = sai_lang::yaml::parse(&run.printed("kubectl get ro web -o yaml")).unwrap().remove(0).value;
    assert_eq!([&serde_json::from_str(&json).unwrap(), &yaml], [&*run.only("Rollout"); 2]);
}

#[test]
fn describe_shows_fields_and_events() {
    let text = deployed().printed("kubectl describe rollout web");
    assert!(text.starts_with("Name:         web\nNamespace:    default\n"), "{text}");
    assert!(
        text.contains("  Current Pod Hash:") && text.contains("rollouts-controller  Rollout updated to revision 1"),
        "{text}"
    );
}

#[test]
fn logs_are_what_a_job_printed() {
    let job = "{apiVersion: batch/v1, kind: Job, metadata: {name: hello}, spec: {template: {spec: {restartPolicy: Never, \
               containers: [{name: main, image: alpine, command: [sh, -c, 'echo one; echo two']}]}}}}";
    let mut run = Run::shop();
    run.steps(&format!("[write: {{file: job.yaml, text: \"{job}\"}}, run: kubectl apply -f job.yaml, reconcile: 1]"));
    assert!(run.refusal("kubectl logs job/hello").contains("아직 뜨지 않았습니다"));
    run.steps("[settle: true]");
    assert_eq!(run.printed("kubectl logs job/hello"), "one\ntwo\n");
    assert_eq!(run.printed("kubectl logs -l job-name=hello --tail 1"), "two\n");
}

#[test]
fn mistyped_lines_name_the_cause() {
    let mut run = deployed();
    for (line, cause) in [
        ("kubctl get pods", "`kubectl`"),
        ("kubectl argo rollouts promot web", "`promote`"),
        ("kubectl get pods --ouput yaml", "`--output`"),
        ("kubectl get pods | gerp web", "`gerp`"),
        ("kubectl get pods –o yaml", "U+2013"),
        ("git commit -m 'open", "따옴표"),
        ("ㅏㅕㅠㄷㅊ시", "한/영"),
        ("kubectl get pods -o jsonpath={.items[", "jsonpath"),
    ] {
        assert!(run.refusal(line).contains(cause), "{line}");
    }
}

#[test]
fn every_command_has_help_and_survives_any_arguments() {
    let run = deployed();
    let help = Run::shop().printed("help");
    for command in sai_core::command::all() {
        assert!(help.contains(&format!("{} {}\n    {}", command.words, command.usage, command.about)));
        let flags = command.flag_names().map(|flag| format!("web {flag} 가"));
        for rest in ["", "web", "rollout web", "/ = , ''", "-", "-n"].map(String::from).into_iter().chain(flags) {
            let line = format!("{} {rest}", command.words);
            let outcome = Run(run.0.clone()).outcome(&line);
            assert!(!outcome.fails || !outcome.help.is_empty(), "{line} fails with no Korean: {outcome:?}");
        }
    }
}
