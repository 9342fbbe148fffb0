use sai_core::action::Action;
use sai_core::controllers;
use sai_core::timeline::Timeline;
use sai_core::view::Tone;
use sai_core::view::application::applications;
use sai_core::view::gap::{Gap, Link, gaps};

use crate::{applied, commands, played, run, wait, web};

fn gap(timeline: &Timeline) -> Gap {
    gaps(timeline.cluster()).shown.remove(0)
}

fn serving(gap: &Gap) -> Vec<(&str, f64)> {
    gap.serving.iter().map(|version| (version.release.images.as_str(), version.share)).collect()
}

#[test]
fn an_abort_parts_the_declaration_from_what_serves() {
    let under_way = gap(&played("analysis/third-failure", 1));
    assert_eq!((under_way.link, serving(&under_way)), (Link::Closing, vec![("web:v1", 0.8), ("web:v2", 0.2)]));

    let aborted = gap(&played("analysis/third-failure", 3));
    assert_eq!((aborted.declared.images.as_str(), aborted.link), ("web:v2", Link::Apart));
    assert_eq!(serving(&aborted), [("web:v1", 1.0)]);
    assert_ne!(aborted.declared.hue, aborted.serving[0].release.hue);
    assert_eq!(aborted.verdict.text, "트래픽만 web:v1 버전으로 돌아갔습니다. 선언은 여전히 web:v2 버전입니다.");
    assert_eq!(aborted.git, None);
}

#[test]
fn synced_and_degraded_are_separate_answers() {
    let timeline = played("gitops/undo-without-self-heal", 2);
    let gap = gap(&timeline);
    let git = gap.git.unwrap();
    assert_eq!(
        (git.release.unwrap().images.as_str(), git.link, git.sync.text.as_str()),
        ("web:v2", Link::Same, "Synced")
    );
    assert_eq!((gap.link, git.health.text.as_str()), (Link::Apart, "Degraded"));

    let application = applications(timeline.cluster()).shown.remove(0);
    assert_eq!((application.sync.status.tone, application.health.status.tone), (Tone::Good, Tone::Bad));
    assert_eq!(application.history.iter().map(|sync| sync.subject.as_str()).collect::<Vec<_>>(), ["change", "first"]);
    assert!(commands(&application.offers).contains(&"git revert --no-edit HEAD"));
}

#[test]
fn undo_moves_the_gap_to_between_git_and_the_cluster() {
    let timeline = played("gitops/undo-without-self-heal", 3);
    let gap = gap(&timeline);
    let git = gap.git.unwrap();
    assert_eq!((git.link, git.sync.text.as_str(), gap.link), (Link::Apart, "OutOfSync", Link::Same));

    let differences = applications(timeline.cluster()).shown.remove(0).differences.shown;
    let shown: Vec<_> = differences.iter().map(|field| (field.in_git.as_str(), field.live.as_str())).collect();
    assert_eq!(shown, [("web:v2", "web:v1")]);
}

#[test]
fn a_push_shows_before_argo_cd_has_read_it() {
    let mut timeline = played("gitops/undo-without-self-heal", 2);
    run(&mut timeline, "git revert --no-edit HEAD");
    assert_eq!(gap(&timeline).git.unwrap().link, Link::Same);
    run(&mut timeline, "git push");
    let git = gap(&timeline).git.unwrap();
    assert_eq!((git.link, git.sync.text.as_str()), (Link::Apart, "Synced"));
    assert_eq!(
        gap(&timeline).verdict.text.split_once("버전입니다. ").unwrap().1,
        "Argo CD가 새 커밋을 아직 읽지 않았습니다."
    );
}

#[test]
fn without_a_controller_there_is_only_a_declaration() {
    let mut timeline = applied("{}", &web(2, "{canary: {}}"));
    let untouched = gap(&timeline);
    assert_eq!(
        (untouched.link, untouched.serving.len(), untouched.phase.text.as_str()),
        (Link::Apart, 0, "status 없음")
    );
    assert!(untouched.verdict.text.starts_with("선언만 있습니다."));

    wait(&mut timeline, 10);
    assert_eq!(gap(&timeline).link, Link::Same);

    timeline.act(Action::Switch { controller: controllers::rollout::CONTROLLER, enabled: false });
    run(&mut timeline, "kubectl argo rollouts set image web app=web:v2");
    wait(&mut timeline, 10);
    let stale = gap(&timeline);
    assert_eq!((stale.link, stale.phase.text.as_str()), (Link::Apart, "Healthy"));
    assert_eq!(stale.verdict.text, "선언이 web:v2 버전으로 바뀌었지만 컨트롤러가 아직 반영하지 않았습니다.");
}

#[test]
fn a_change_beside_the_image_is_a_gap_too() {
    let mut timeline = applied("{}", &web(2, "{canary: {steps: [{pause: {}}]}}"));
    wait(&mut timeline, 10);
    run(
        &mut timeline,
        r#"kubectl patch rollout web --type merge -p '{"spec":{"template":{"metadata":{"annotations":{"a":"b"}}}}}'"#,
    );
    wait(&mut timeline, 10);
    run(&mut timeline, "kubectl argo rollouts abort web");
    wait(&mut timeline, 10);
    let gap = gap(&timeline);
    assert_eq!(gap.link, Link::Apart);
    assert!(gap.verdict.text.contains("이전 설정(리비전 1)의 버전"), "{}", gap.verdict.text);
}

#[test]
fn an_experiment_serves_the_versions_that_it_copies() {
    assert_eq!(serving(&gap(&played("canary/experiment-step", 1))), [("web:v1", 0.75), ("web:v2", 0.25)]);
}

#[test]
fn a_workload_ref_declares_through_its_deployment() {
    let gap = gap(&played("canary/workload-ref", 1));
    assert!(gap.declared_note.starts_with("Deployment") && gap.declared.images.starts_with("web:"), "{gap:?}");
}

#[test]
fn a_version_with_role_labels_is_still_the_declared_one() {
    let strategy = "{canary: {stableMetadata: {labels: {role: stable}}}}";
    let mut timeline = applied("{}", &web(2, strategy));
    wait(&mut timeline, 10);
    assert_eq!((gap(&timeline).link, gap(&timeline).declared_note.as_str()), (Link::Same, "리비전 1"));
}

#[test]
fn traffic_that_never_left_has_not_gone_back() {
    let verdict = gap(&played("bluegreen/pre-analysis-fails", 2)).verdict.text;
    assert_eq!(verdict, "배포가 중단되어 web:v1 버전이 계속 요청을 받습니다. 선언은 여전히 web:v2 버전입니다.");
}
