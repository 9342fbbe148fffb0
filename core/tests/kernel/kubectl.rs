use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;
use sai_lang::json::Json;

use crate::Run;

const EDITED: &str = ".kubectl-edit/deployment.default.api.yaml";

fn running() -> Run {
    let mut run = Run(Timeline::new(&Scenario::parse(include_str!("kubectl.yaml")).unwrap()));
    run.steps("[run: kubectl apply -f api.yaml -f web.yaml, wait: 30s]");
    run
}

#[test]
fn every_everyday_line_works_or_says_why_not() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for part in include_str!("everyday.txt").split("\n## ").skip(1) {
        let mut run = running();
        for [line, expected] in part.lines().skip(1).collect::<Vec<_>>().as_chunks().0 {
            let (outcome, (mark, text)) = (run.outcome(line), expected.split_at(2));
            let shown = format!("{}{}", outcome.printed, outcome.help);
            if outcome.fails != (mark == "! ") || !shown.contains(text) {
                faults.push(format!("{line}\n{expected}\n{shown}"));
            }
            count += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(count > 100);
}

#[test]
fn a_watch_prints_each_change_under_one_header() {
    let printed = running().printed("kubectl scale deploy api --replicas=3 > /dev/null; kubectl get deploy api -w");
    let ready: Vec<_> = printed.lines().filter_map(|line| line.split_whitespace().nth(1)).collect();
    assert_eq!((ready[0], ready[1], ready[ready.len() - 1]), ("READY", "2/3", "3/3"));
    assert_eq!(printed.matches("READY").count(), 1);
}

#[test]
fn an_edit_sends_only_what_was_changed_and_keeps_a_refused_text() {
    let mut run = running();
    run.steps("[run: kubectl edit deploy api, run: kubectl scale deploy api --replicas=5]");
    run.edit(EDITED, "image: api:v1", "imag: api:v2");
    run.refusal(&format!("kubectl edit --save {EDITED}"));
    assert!(!run.printed("git status -s").contains("kubectl-edit"));
    run.edit(EDITED, "imag: ", "image: ");
    assert_eq!(run.printed(&format!("kubectl edit --save {EDITED}")), "deployment.apps/api edited\n");
    let deployment = run.only("Deployment");
    assert_eq!(deployment.int("spec.replicas"), Some(5));
    assert_eq!(deployment.text("spec.template.spec.containers[0].image"), "api:v2");
    assert!(!run.0.cluster().files.contains_key(EDITED));
}

#[test]
fn a_server_side_apply_removes_what_it_applied_before_and_writes_no_annotation() {
    let mut run = running();
    for data in ["a: x, b: y-", "a: x"] {
        let manifest = format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c}}, data: {{{data}}}}}");
        run.printed(&format!("echo '{manifest}' | kubectl apply --server-side -f -"));
    }
    assert_eq!(run.printed("kubectl get cm c -o jsonpath='{.data}{.metadata.annotations}'").trim(), r#"{"a":"x"}"#);
}

#[test]
fn a_container_pushes_from_its_own_clone_and_the_learner_must_pull() {
    let mut run = running();
    run.steps("[run: git add ., run: git commit -m first, run: git push]");
    let script = "git clone https://example.com/me/shop.git && cd shop && git config user.name ci && \
                  sed -i s/api:v1/api:v2/ api.yaml && git commit -am bump && git push";
    run.printed(&format!("kubectl create job bump --image=alpine/git -- sh -c '{script}'"));
    run.printed("kubectl wait --for=condition=Complete job/bump");
    assert_eq!(run.0.cluster().git.remote_head().unwrap().subject(), "bump");
    assert!(run.0.cluster().files["api.yaml"].contains("api:v1"));
    run.edit("web.yaml", "web:v1", "web:v2").printed("git commit -am mine");
    assert!(run.refusal("git push").contains("git pull"));
    run.steps("[run: git pull --rebase, run: git push]");
    assert!(run.0.cluster().files["api.yaml"].contains("api:v2"));
    assert_eq!(run.printed("git log --format=%s origin/main"), "mine\nbump\nfirst\n");
}

#[test]
fn the_previous_log_is_that_of_the_run_which_ended_last() {
    let mut run = running();
    run.printed("kubectl run p --image=busybox --command -- sh -c 'date +%s; sleep 30; exit 1'");
    let both = "kubectl logs p; kubectl logs p --previous";
    let first = run.steps("[wait: 10s]").printed("kubectl logs p");
    let second = run.steps("[wait: 30s]").printed("kubectl logs p");
    assert_ne!(first, second);
    assert_eq!(run.printed(both), format!("{second}{first}"));
    assert!(run.steps("[wait: 30s]").printed("kubectl get pod p").contains("CrashLoopBackOff"));
    assert_eq!(run.printed(both), format!("{second}{second}"));
}
