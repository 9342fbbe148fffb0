use sai_core::limits::PICTURE_PODS;
use sai_core::timeline::Timeline;
use sai_core::view::percent;
use sai_core::view::rollout::{Progress, RolloutPicture, rollouts};
use sai_core::view::serving::PodState;

use crate::{applied, commands, played, run, wait, web};

fn picture(timeline: &Timeline) -> RolloutPicture {
    rollouts(timeline.cluster()).shown.remove(0)
}

fn steps(picture: &RolloutPicture) -> Vec<(&str, Progress)> {
    picture.steps.shown.iter().map(|step| (step.label.as_str(), step.progress)).collect()
}

fn three_numbers(strategy: &str, world: &str) -> Vec<String> {
    let mut timeline = applied(world, &web(3, strategy));
    wait(&mut timeline, 10);
    run(&mut timeline, "kubectl argo rollouts set image web app=web:v2");
    wait(&mut timeline, 10);
    let shares = picture(&timeline).shares.unwrap();
    shares.asked.map(|asked| asked.weight).into_iter().chain([shares.pods(), shares.requests]).map(percent).collect()
}

#[test]
fn weight_pods_and_requests_are_three_numbers() {
    let canary = "{canary: {steps: [{setWeight: 10}, {pause: {}}]}}";
    assert_eq!(three_numbers(canary, "{}"), ["10%", "25%", "25%"]);
    assert_eq!(three_numbers(canary, "{images: {'web:v2': {fault: CrashLoopBackOff}}}"), ["10%", "0%", "0%"]);
    let blue_green = "{blueGreen: {activeService: web-active, autoPromotionEnabled: false}}";
    assert_eq!(three_numbers(blue_green, "{}"), ["50%", "0%"]);

    let routed = picture(&played("routing/nginx", 2));
    let shares = routed.shares.unwrap();
    assert_eq!(routed.strategy, "카나리 · NGINX");
    let asked = shares.asked.unwrap().weight;
    assert!(shares.requests == asked && shares.pods() != asked, "{shares:?}");
}

#[test]
fn the_failed_step_stays_marked_after_the_abort_resets_the_index() {
    let running = picture(&played("analysis/third-failure", 1));
    assert_eq!(steps(&running), [("20%", Progress::Done), ("분석", Progress::Current)]);

    let aborted = picture(&played("analysis/third-failure", 3));
    assert_eq!(steps(&aborted), [("20%", Progress::Done), ("분석", Progress::Failed)]);
    assert_eq!(aborted.position, "중단되었습니다. 재시도하면 처음부터 다시 배포합니다.");
    assert_eq!(aborted.shares.map(|shares| (shares.asked.unwrap().weight, shares.requests)), Some((0.2, 0.0)));
    let rows: Vec<_> = aborted.flow.rows.shown.iter().map(|row| (row.role.as_str(), row.tally.as_str())).collect();
    assert_eq!(rows, [("새 버전(canary) · 리비전 2", "파드 없음"), ("안정 버전(stable) · 리비전 1", "Ready 5")]);
    assert!(commands(&aborted.offers).contains(&"kubectl argo rollouts retry rollout web"));
    assert!(!commands(&aborted.offers).contains(&"kubectl argo rollouts abort web"));
}

#[test]
fn a_timed_pause_counts_down() {
    let mut timeline = applied("{}", &web(2, "{canary: {steps: [{pause: {duration: 10m}}]}}"));
    wait(&mut timeline, 10);
    assert_eq!(picture(&timeline).position, "첫 배포는 단계를 건너뜁니다.");
    run(&mut timeline, "kubectl argo rollouts set image web app=web:v2");
    wait(&mut timeline, 90);
    assert_eq!(picture(&timeline).position, "단계 1/1 · 8분 30초 뒤에 이어 갑니다.");
}

#[test]
fn blue_green_has_stages_roles_and_a_window() {
    let paused = picture(&played("bluegreen/manual", 1));
    assert_eq!(
        steps(&paused),
        [("새 버전 준비", Progress::Done), ("승격 대기", Progress::Current), ("트래픽 전환", Progress::Ahead)]
    );
    let roles: Vec<_> = paused.flow.rows.shown.iter().map(|row| (row.role.as_str(), row.request_share)).collect();
    assert_eq!(roles, [("새 버전(preview) · 리비전 2", 0.0), ("안정 버전(active) · 리비전 1", 1.0)]);

    let promoted = picture(&played("bluegreen/manual", 2));
    assert_eq!(promoted.flow.rows.shown[1].tally, "Ready 3 · 18초 뒤 축소");

    let failed = picture(&played("bluegreen/pre-analysis-fails", 2));
    assert_eq!(steps(&failed)[1], ("사전 분석", Progress::Failed));
    assert_eq!(failed.position, "중단되었습니다.");
}

#[test]
fn terminating_pods_are_drawn_and_get_no_requests() {
    let picture = picture(&played("canary/terminating-after-healthy", 2));
    let old = &picture.flow.rows.shown[1];
    assert_eq!((picture.phase.text.as_str(), old.request_share), ("Healthy", 0.0));
    assert!(!old.pods.shown.is_empty() && old.pods.shown.iter().all(|pod| pod.state == PodState::Terminating));
}

#[test]
fn a_thousand_pods_are_counted_and_the_odd_one_is_drawn() {
    let mut timeline = applied("{}", &web(1000, "{canary: {}}"));
    wait(&mut timeline, 10);
    let last = timeline.cluster().store.of_kind("Pod").last().unwrap()["metadata"]["name"].as_str().unwrap().to_owned();
    run(&mut timeline, &format!("kubectl delete pod {last}"));
    let row = picture(&timeline).flow.rows.shown.remove(0);
    assert_eq!((row.pods.shown.len(), row.pods.omitted), (PICTURE_PODS, 1000 - PICTURE_PODS));
    assert_eq!(
        (row.pods.shown[0].state, row.tally.as_str()),
        (PodState::Terminating, "Ready 999 · Terminating 1 · 목표 1000")
    );
}

#[test]
fn an_abort_by_hand_keeps_the_declared_weight_and_its_step() {
    let strategy = "{canary: {steps: [{setWeight: 20}, {pause: {}}, {setWeight: 60}, {pause: {}}, {setWeight: 80}]}}";
    let mut timeline = applied("{}", &web(5, strategy));
    for command in ["get rollout web", "set image web app=web:v2", "promote web", "abort web"] {
        run(&mut timeline, &format!("kubectl argo rollouts {command}"));
        wait(&mut timeline, 20);
    }
    let aborted = picture(&timeline);
    assert_eq!(aborted.shares.unwrap().asked.unwrap().weight, 0.6);
    assert_eq!(
        steps(&aborted)[2..],
        [("60%", Progress::Done), ("승격 대기", Progress::Aborted), ("80%", Progress::Ahead)]
    );

    run(&mut timeline, "kubectl argo rollouts retry rollout web");
    wait(&mut timeline, 20);
    assert_eq!(picture(&timeline).shares.unwrap().asked.unwrap().weight, 0.2);
}
