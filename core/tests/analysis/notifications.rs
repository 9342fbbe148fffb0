//! Who is told what, and who hears nothing.

use sai_core::controllers::notifications::posts;
use sai_core::view::notifications::channel;

use super::*;

const SUBSCRIBE: &str = "notifications.argoproj.io/subscribe";

fn settings(namespace: &str, name: &str, data: Value) -> Value {
    let data = with(json!({"service.slack": "token: $slack-token"}), data);
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "namespace": namespace}, "data": data})
}

/// An update that is paused at the second of its two steps, with nobody subscribed yet.
fn paused() -> Lab {
    let data = json!({
        "trigger.on-rollout-aborted": "- send: [aborted]",
        "trigger.on-rollout-step-completed": "- send: [step]",
        "trigger.on-degraded": "- {when: rollout.status.phase == 'Degraded', send: [aborted]}",
        "template.aborted": "message: '{{.rollout.metadata.name}} was rolled back'",
        "template.step": "message: step {{add .rollout.status.currentStepIndex 1}}",
    });
    let mut lab = Lab::new(json!({}));
    lab.apply(settings("argo-rollouts", "argo-rollouts-notification-configmap", data));
    lab.update(2, paused_at(50));
    lab
}

/// Annotates the Rollout, and lets ten seconds pass.
fn subscribe(lab: &mut Lab, subscription: &str) {
    lab.run(&format!("kubectl annotate rollout web {SUBSCRIBE}.{subscription}"));
    lab.wait(10);
}

fn heard(lab: &Lab) -> Vec<String> {
    posts(lab.simulator.cluster()).iter().map(|post| format!("{}: {}", post.recipient, post.text)).collect()
}

#[test]
fn an_abort_reaches_its_subscriber_and_not_one_who_misspelt_the_trigger() {
    let mut lab = paused();
    subscribe(&mut lab, "on-rollout-aborted.slack=deploy");
    subscribe(&mut lab, "on-rollout-abort.slack=on-call");
    lab.plugin("abort web");
    lab.wait(10);
    assert_eq!(heard(&lab), ["deploy: web was rolled back"]);
    let unheard = channel(lab.simulator.cluster()).unheard;
    assert!(unheard.len() == 1 && unheard[0].1.contains("on-call") && unheard[0].1.contains("`on-rollout-abort`"));
}

#[test]
fn a_completed_step_is_told_of_before_it_is_counted() {
    let mut lab = paused();
    subscribe(&mut lab, "on-rollout-step-completed.slack=deploy");
    lab.plugin("promote web");
    lab.wait(10);
    assert_eq!(heard(&lab), ["deploy: step 2"]);
}

#[test]
fn a_condition_is_told_of_each_time_that_it_comes_to_hold() {
    let mut lab = paused();
    subscribe(&mut lab, "on-degraded.slack=deploy");
    for (line, told) in [("abort web", 1), ("retry rollout web", 1), ("abort web", 2)] {
        lab.plugin(line);
        lab.wait(10);
        assert_eq!(heard(&lab).len(), told, "{line}");
    }
}

#[test]
fn what_happens_between_two_subscriptions_is_not_told() {
    let mut lab = paused();
    subscribe(&mut lab, "on-rollout-aborted.slack=deploy");
    subscribe(&mut lab, "on-rollout-aborted.slack-");
    lab.plugin("abort web");
    lab.wait(10);
    subscribe(&mut lab, "on-rollout-aborted.slack=deploy");
    assert!(heard(&lab).is_empty());
}

#[test]
fn an_application_is_told_of_once_for_each_commit() {
    let synced = "- when: app.status.operationState != nil and app.status.operationState.phase in ['Succeeded']\n  \
                  oncePer: app.status.operationState?.syncResult?.revision\n  send: [synced]";
    let data = json!({
        "trigger.on-created": "- {when: true, oncePer: app.metadata.name, send: [created]}",
        "trigger.on-synced": synced,
        "template.created": "message: created",
        "template.synced": "message: synced {{.app.metadata.name}}",
        "subscriptions": "- {recipients: ['slack:deploy'], triggers: [on-created, on-synced]}",
    });
    let source = json!({"repoURL": "https://git.example.com/shop.git", "path": "app", "targetRevision": "main"});
    let destination = json!({"server": "https://kubernetes.default.svc", "namespace": "default"});
    let spec =
        json!({"project": "default", "source": source, "destination": destination, "syncPolicy": {"automated": {}}});
    let push = |lab: &mut Lab, name: &str| {
        lab.act(Action::Write { file: format!("app/{name}.yaml"), text: service(name).to_string() });
        for line in ["git add .", "git commit -m more", "git push"] {
            lab.run(line);
        }
    };
    let mut lab = Lab::new(json!({}));
    push(&mut lab, "first");
    lab.apply(settings("argocd", "argocd-notifications-cm", data));
    lab.apply(with(argo("Application", "shop", spec), json!({"metadata": {"namespace": "argocd"}})));
    lab.wait(60);
    lab.run("argocd app sync shop --async");
    lab.wait(60);
    assert_eq!(heard(&lab), ["deploy: created", "deploy: synced shop"]);
    push(&mut lab, "second");
    lab.wait(300);
    assert_eq!(heard(&lab).len(), 3);
}
