//! Git's box in the gap, and what an Application says when Git cannot be read or synced.

use sai_core::action::Action;
use sai_core::timeline::Timeline;
use sai_core::view::Tone;
use sai_core::view::application::{Failure, applications, sync_outcome};
use sai_core::view::gap::{Gap, Link, gaps};

use crate::{applied, run, wait, web};

const APPLICATION: &str = "apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  project: default
  source: {repoURL: 'https://git.example.com/shop.git', targetRevision: main, path: deploy}
  destination: {server: 'https://kubernetes.default.svc', namespace: default}
";

fn ship(timeline: &mut Timeline, text: String) {
    timeline.act(Action::Write { file: "deploy/web.yaml".into(), text });
    for command in ["git add .", "git commit -m change", "git push", "argocd app sync shop"] {
        run(timeline, command);
    }
    wait(timeline, 30);
}

/// `web` synced by hand, and then once more with this edit.
fn after_edit(from: &str, to: &str) -> Timeline {
    let (mut timeline, text) = (applied("{}", APPLICATION), web(2, "{canary: {}}"));
    assert!(text.contains(from));
    ship(&mut timeline, text.clone());
    ship(&mut timeline, text.replace(from, to));
    timeline
}

fn gap(timeline: &Timeline) -> Gap {
    gaps(timeline.cluster()).shown.remove(0)
}

fn failure(timeline: &Timeline) -> Option<Failure> {
    applications(timeline.cluster()).shown.remove(0).failure
}

#[test]
fn the_api_servers_defaults_are_no_gap() {
    for (addition, tone) in [
        ("ports: [{containerPort: 8080}]", Tone::Good),
        ("readinessProbe: {grpc: {port: 9090}}", Tone::Good),
        // These get an empty name, which the controller refuses.
        ("env: [{name: A, valueFrom: {secretKeyRef: {key: a}}}]", Tone::Bad),
        ("envFrom: [{configMapRef: {optional: true}}]", Tone::Bad),
    ] {
        let gap = gap(&after_edit("name: app", &format!("name: app, {addition}")));
        let git = gap.git.unwrap();
        assert_eq!((git.link, git.sync.text.as_str(), gap.verdict.tone), (Link::Same, "Synced", tone), "{addition}");
    }
}

#[test]
fn a_field_added_by_hand_is_a_gap_that_argo_cd_does_not_see() {
    let mut timeline = after_edit("web:v1", "web:v2");
    let patch = r#"'{"spec":{"template":{"metadata":{"annotations":{"a":"b"}}}}}'"#;
    run(&mut timeline, &format!("kubectl patch rollout web --type merge -p {patch}"));
    wait(&mut timeline, 30);
    assert_eq!(gap(&timeline).verdict.text, "파드 템플릿이 Git과 다르지만 Argo CD가 비교하지 않는 필드입니다.");
}

#[test]
fn a_failed_sync_shows_with_its_reason_until_it_is_mended() {
    let mut timeline = after_edit("replicas: 2", "replicas: -6");
    let Failure { explanation, message } = failure(&timeline).unwrap();
    assert!(
        explanation.starts_with("동기화에 실패했습니다. Rollout/web") && explanation.contains("replicas"),
        "{explanation}"
    );
    assert!(message.contains("spec.replicas"), "{message}");
    assert_eq!(gap(&timeline).verdict.tone, Tone::Bad);

    let printed = timeline.steps().iter().rev().find_map(|step| sync_outcome(step)).unwrap();
    assert!(
        printed.fails && printed.printed.contains("spec.replicas") && printed.help.contains("replicas"),
        "{printed:?}"
    );
    let status = timeline.act(Action::run("argocd app get shop")).outcome.clone().unwrap().printed;
    assert!(status.contains("Failed") && status.contains("spec.replicas"), "{status}");

    ship(&mut timeline, web(6, "{canary: {}}"));
    assert_eq!((failure(&timeline), gap(&timeline).verdict.tone), (None, Tone::Good));
}

#[test]
fn git_that_cannot_be_read_keeps_its_box() {
    let timeline = after_edit("replicas: 2", "replicas: [2");
    let gap = gap(&timeline);
    assert_eq!((gap.git.unwrap().link, gap.verdict.tone), (Link::Unknown, Tone::Bad));
    assert!(gap.verdict.text.contains("deploy/web.yaml"), "{}", gap.verdict.text);
    assert!(failure(&timeline).unwrap().explanation.contains("deploy/web.yaml"));
}

fn marked(kind: &str, name: &str, annotation: &str, rest: &str) -> String {
    let version = if kind == "Job" { "batch/v1" } else { "v1" };
    format!(
        "\n---\n{{apiVersion: {version}, kind: {kind}, metadata: {{name: {name}, annotations: {{argocd.argoproj.io/{annotation}}}}}, {rest}}}"
    )
}

#[test]
fn lanes_show_each_wave_and_what_the_sync_waits_for_and_the_tree_ends_in_pods() {
    let job = "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: alpine, command: [sleep, '60']}]}}}";
    let more =
        marked("Job", "check", "hook: PostSync", job) + &marked("ConfigMap", "early", "sync-wave: '-1'", "data: {}");
    let mut timeline = applied("{}", APPLICATION);
    ship(&mut timeline, web(2, "{canary: {}}") + &more);
    let picture = applications(timeline.cluster()).shown.remove(0);
    let lanes = picture.lanes.unwrap().lanes.shown;
    let drawn: Vec<_> = lanes.iter().map(|lane| (lane.phase, lane.wave, lane.tone)).collect();
    assert_eq!(drawn, [("Sync", -1, Tone::Good), ("Sync", 0, Tone::Good), ("PostSync", 0, Tone::Busy)]);
    assert_eq!(lanes[2].waits_for.as_deref(), Some("Job/check 훅이 끝나기를 기다립니다."));
    assert!(picture.offers.iter().any(|offer| offer.command == "argocd app terminate-op shop"));
    let set = picture.resources.shown.iter().find(|row| row.object.kind == "ReplicaSet").unwrap();
    assert_eq!((set.depth, set.pods.shown.len()), (1, 2));

    assert_eq!(applications(after_edit("web:v1", "web:v2").cluster()).shown[0].lanes, None);
}
