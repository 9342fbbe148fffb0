use sai_lang::json::Json;
use serde_json::json;

use super::{Lab, cron_workflow, lab_with};

#[test]
fn list_and_get_print_as_the_client_does() {
    let mut lab = lab_with(&cron_workflow("true", json!({})));
    assert_eq!(
        lab.wait(150).try_run("argo cron list").printed,
        "NAME      AGE   LAST RUN   NEXT RUN   SCHEDULES   TIMEZONE   SUSPENDED\n\
         nightly   2m    30s        30s        * * * * *              false\n"
    );
    let next = "NextScheduledTime:             Thu Jan 01 00:03:00 +0000 (30 seconds from now) (assumes";
    assert!(lab.try_run("argo cron get nightly").printed.contains(next));
}

#[test]
fn create_takes_flags_and_delete_takes_the_runs_along() {
    let mut lab = Lab::new(json!({}));
    lab.write(&cron_workflow("true", json!({})))
        .run("argo cron create a.yaml --schedule '*/2 * * * *' -p day=1 --name other");
    assert_eq!(lab.wait(130).only("Workflow").text("spec.arguments.parameters[0].value"), "1");
    assert!(lab.try_run("argo cron update a.yaml").fails);
    assert!(lab.run("argo cron delete other").wait(1).all("Workflow").is_empty());
}

#[test]
fn the_client_refuses_what_kubectl_lets_through() {
    for (spec, message) in [
        (json!({"timezone": "KST"}), r#"invalid timezone "KST": unknown time zone KST"#),
        (
            json!({"schedules": ["0 0 * * 7"]}),
            "cron schedule 0 0 * * 7 is malformed: end of range (7) above maximum (6)",
        ),
        (json!({"workflowSpec": {"entrypoint": "typo"}}), "cannot validate Workflow: template name 'typo' undefined"),
    ] {
        let mut lab = Lab::new(json!({}));
        for line in ["argo cron create a.yaml", "argo cron lint a.yaml", "argo lint a.yaml"] {
            let outcome = lab.write(&cron_workflow("true", spec.clone())).try_run(line);
            assert!(outcome.fails && outcome.printed.contains(message), "{line}: {}", outcome.printed);
        }
        assert!(lab.run("kubectl apply -f a.yaml").wait(130).all("Workflow").is_empty());
    }
}
