use super::*;

fn paused() -> Lab {
    let mut lab = Lab::new(json!({}));
    lab.update(2, paused_at(50));
    lab
}

fn refusal(lab: &mut Lab, line: &str) -> Outcome {
    let outcome = lab.act(Action::run(&format!("kubectl argo rollouts {line}")));
    assert!(outcome.fails && !outcome.help.is_empty(), "{line}: {outcome:?}");
    outcome
}

#[test]
fn get_draws_the_tree() {
    let mut lab = paused();
    let mut printed = lab.plugin("get rollout web");
    for (field, shown) in [("status.stableRS", "1111111111"), ("status.currentPodHash", "2222222222")] {
        let hash = lab.get("Rollout", "web").text(field).to_owned();
        let pods = lab.simulator.cluster().store.list("Pod", "default");
        let pod = pods.iter().find(|pod| pod.name().contains(&hash)).unwrap();
        printed = printed.replace(pod.name(), &format!("web-{shown}-ppppp")).replace(&hash, shown);
    }
    let expected = "\
Name:            web
Namespace:       default
Status:          ॥ Paused
Message:         CanaryPauseStep
Strategy:        Canary
  Step:          1/2
  SetWeight:     50
  ActualWeight:  50
Images:          web:v1 (stable)
                 web:v2 (canary)
Replicas:
  Desired:       2
  Current:       2
  Updated:       1
  Ready:         2
  Available:     2

NAME                             KIND        STATUS     AGE  INFO
⟳ web                            Rollout     ॥ Paused   20s
├──# revision:2
│  └──⧉ web-2222222222           ReplicaSet  ✔ Healthy  10s  canary
│     └──□ web-2222222222-ppppp  Pod         ✔ Running  10s  ready:1/1
└──# revision:1
   └──⧉ web-1111111111           ReplicaSet  ✔ Healthy  20s  stable
      └──□ web-1111111111-ppppp  Pod         ✔ Running  20s  ready:1/1
";
    assert_eq!(printed, expected);
}

#[test]
fn list_is_a_table() {
    let mut lab = paused();
    let expected = "\
NAME        STRATEGY   STATUS        STEP  SET-WEIGHT  READY  DESIRED  UP-TO-DATE  AVAILABLE
web         Canary     Paused        1/2   50          2/2    2        1           2
";
    assert_eq!(lab.plugin("list rollouts"), expected);
    assert_eq!(lab.plugin("list rollouts -n other"), "No resources found.\n");
    assert!(lab.plugin("list ro -A -n other").starts_with("NAMESPACE  NAME"));
}

#[test]
fn status_waits_for_healthy_and_fails_on_degraded_or_timeout() {
    let mut lab = paused();
    let returned = |lab: &Lab| lab.steps.iter().rev().find_map(|step| step.returned.clone()).unwrap();
    assert_eq!(lab.plugin("status web --watch=false"), "Paused - CanaryPauseStep\n");
    lab.plugin("status web --timeout 5s");
    lab.wait(5);
    assert_eq!(returned(&lab).printed, "Error: Rollout status watch exceeded timeout\n");
    lab.plugin("abort web");
    lab.wait(10);
    assert!(
        refusal(&mut lab, "status web")
            .printed
            .contains("Error: The rollout is in a degraded state with message: RolloutAborted")
    );
    lab.plugin("promote web --full");
    lab.wait(1);
    assert!(lab.plugin("status web").starts_with("Progressing - "));
    lab.wait(20);
    assert_eq!((returned(&lab).fails, returned(&lab).printed.as_str()), (false, "Healthy\n"));
}

#[test]
fn promote_skips_a_step_that_is_no_pause() {
    let mut lab = Lab::new(json!({"images": {"web:v2": {"fault": "CrashLoopBackOff"}}}));
    lab.update(2, paused_at(50));
    assert_eq!(lab.get("Rollout", "web").int("status.currentStepIndex"), Some(0));
    assert_eq!(lab.plugin("promote web"), "rollout 'web' promoted\n");
    assert_eq!(lab.get("Rollout", "web").int("status.currentStepIndex"), Some(1));
}

#[test]
fn undo_cannot_see_a_change_that_only_removed_a_field() {
    let mut lab = Lab::new(json!({}));
    let plain = rollout(1, json!({"canary": {}}));
    let mut with_variable = plain.clone();
    with_variable.set("spec.template.spec.containers[0].env", json!([{"name": "A", "value": "1"}]));
    for manifest in [with_variable, plain] {
        lab.apply(manifest);
        lab.wait(10);
    }
    assert_eq!(lab.plugin("undo web"), "skipped rollback (current template already matches revision 0)\n");
}

#[test]
fn restart_can_be_put_off() {
    let mut lab = paused();
    assert_eq!(lab.plugin("restart web --in 1m"), "rollout 'web' restarts in 1m\n");
    assert_eq!(lab.get("Rollout", "web").text("spec.restartAt"), "2026-01-01T00:01:20Z");
}

#[test]
fn mistakes_change_nothing_and_name_a_remedy() {
    let mut lab = paused();
    let digest = lab.simulator.cluster().digest();
    for (line, printed, help) in [
        ("abort wbe", "Error: rollouts.argoproj.io \"wbe\" not found\n", "web"),
        ("get rollout wbe", "Error: rollout.argoproj.io \"wbe\" not found\n", "web"),
        ("set image web api=web:v3", "Error: unable to find container named \"api\"\n", "app"),
        ("set image web web:v3", "", "CONTAINER=IMAGE"),
        ("undo web --to-revision 7", "Error: unable to find specified revision 7 in history\n", "1, 2"),
        ("retry web", "", "rollout|experiment NAME"),
        ("restart web --in 5", "Error: invalid argument \"5\" for \"--in\" flag\n", "30s"),
    ] {
        let outcome = refusal(&mut lab, line);
        assert_eq!(outcome.printed, printed, "{line}");
        assert!(outcome.help.contains(help), "{line}: {}", outcome.help);
    }
    assert_eq!(lab.simulator.cluster().digest(), digest);
}
