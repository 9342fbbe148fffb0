//! The trial engine on its own: one declaration, many worlds, and how each release ends.

use sai_core::action::Action;
use sai_core::korean::Korean;
use sai_core::store::Files;
use sai_core::timeline::Timeline;
use sai_core::trial::{Abort, Declarations, Dial, Doubt, Driver, Ending, Spread, Tags, Trial, Variation, subject};
use sai_core::world::World;
use sai_lang::json::Json;
use serde_json::json;

const MANIFESTS: &str = r#"
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: gate}
spec:
  args: [{name: tag}]
  metrics:
  - name: errors
    initialDelay: 30s
    successCondition: result[0] < 0.05
    provider:
      prometheus:
        address: http://prometheus:9090
        query: (sum(http_requests_total{version="{{args.tag}}",status="500"}) or vector(0)) / sum(http_requests_total{version="{{args.tag}}"})
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: shop, image: "registry:5000/shop:1"}]}
  strategy:
    canary:
      steps: [{setWeight: 50}, {pause: {}}, {analysis: {templates: [{templateName: gate}], args: [{name: tag, value: "1"}]}}]
"#;

/// Plays the manifests, edited, in one variation of a release from tag 1 to tag 2.
fn play(edit: (&str, &str), variation: &Variation) -> (Timeline, Ending) {
    let mut own = Timeline::default();
    own.act(Action::Write { file: "trial.yaml".into(), text: MANIFESTS.replace(edit.0, edit.1) });
    assert!(!own.act(Action::run("kubectl apply -f trial.yaml")).outcome.as_ref().unwrap().fails);
    let declarations = Declarations::of(own.cluster());

    let trial = Trial {
        world: World::new(&json!({"requestsPerSecond": 100})).unwrap(),
        base: Some("registry:5000/shop:1".into()),
        release: Some("registry:5000/shop:2".into()),
        tag_argument: Some("tag".into()),
        ..Trial::default()
    };
    let trial = trial.varied(variation).unwrap();
    let mut timeline = trial.empty_cluster(Files::clone(&own.cluster().files)).unwrap();
    let mut driver = Driver { timeline: &mut timeline, watch: &mut |_| {} };
    trial.deploy(&declarations, &mut driver).and_then(|()| trial.release(&declarations, &mut driver)).unwrap();
    assert_eq!(timeline.cluster().files["trial.yaml"], own.cluster().files["trial.yaml"]);
    let ending = Ending::of(&timeline, trial.release.as_deref().unwrap());
    (timeline, ending)
}

const UNEDITED: (&str, &str) = ("", "");

fn dials<const N: usize>(dials: [(Dial, f64); N]) -> Variation {
    Variation { dials: dials.into(), ..Variation::default() }
}

#[test]
fn an_ending_tells_a_failed_measurement_from_every_other_abort() {
    let bad = dials([(Dial::ErrorRate, 0.5)]);
    assert_eq!(play(UNEDITED, &Variation::default()).1, Ending::Promoted { measured: Some("[0]".into()) });
    assert_eq!(play(UNEDITED, &bad).1, Ending::Aborted(Abort::Failed { measured: Some("[0.5]".into()) }));

    let unparsed = play(("vector(0))", "vector(0)"), &bad).1;
    assert!(matches!(unparsed, Ending::Aborted(Abort::Errored { .. })), "{unparsed:?}");
    assert!(unparsed.korean().contains("쿼리를 거부했습니다"), "{}", unparsed.korean());

    let undecided = play(("< 0.05", "< 0.05\n    failureCondition: 'false'"), &bad).1;
    assert_eq!(undecided, Ending::Paused { measured: Some("[0.5]".into()) });

    let crashes = json!({"images": {"registry:5000/shop:2": {"fault": "CrashLoopBackOff"}}});
    let crashing = Variation { world: crashes, ..Variation::default() };
    assert!(matches!(play(UNEDITED, &crashing).1, Ending::Stuck { .. }));
    let timed_out = play(("replicas: 2", "replicas: 2\n  progressDeadlineAbort: true"), &crashing).1;
    assert!(matches!(timed_out, Ending::Aborted(Abort::Other { .. })), "{timed_out:?}");
}

#[test]
fn a_release_that_hangs_on_something_unknown_has_no_verdict() {
    let ending = play(("version=", "pod_version="), &dials([(Dial::ErrorRate, 0.9)])).1;
    assert!(matches!(&ending, Ending::Unknown(Doubt::Question(text)) if text.contains("pod_version")), "{ending:?}");
}

#[test]
fn other_tags_take_each_versions_behaviour_along() {
    let variation = Variation {
        tags: Some(Tags { base: "2".into(), release: "1".into() }),
        ..dials([(Dial::BaseErrorRate, 0.5), (Dial::Replicas, 4.0)])
    };
    let (timeline, ending) = play(UNEDITED, &variation);
    let cluster = timeline.cluster();
    assert_eq!(ending, Ending::Promoted { measured: Some("[0]".into()) });
    assert_eq!(subject::stable_image(cluster), Some("registry:5000/shop:1"));
    assert_eq!(subject::object(cluster).int("status.readyReplicas"), Some(4));
    let failed =
        cluster.traffic.totals_by_version(cluster.now).into_iter().map(|(tag, totals)| (tag, totals.failed > 0));
    assert_eq!(failed.collect::<Vec<_>>(), [("2".to_owned(), true), ("1".to_owned(), false)]);
    assert_eq!(variation.korean(), "2 → 1 배포, 안정 버전 오류율 50%, 파드 4개");
}

#[test]
fn traffic_can_change_at_a_later_release() {
    let variation =
        dials([(Dial::EarlierRequestsPerSecond, 1000.0), (Dial::RequestsPerSecond, 1.0), (Dial::Delay, 80.0)]);
    let (timeline, _) = play(UNEDITED, &variation);
    let served = timeline.cluster().traffic.totals_by_version(timeline.cluster().now);
    assert!((200_000..200_100).contains(&served[0].1.requests) && served[1].1.requests < 100, "{served:?}");
}

#[test]
fn draws_cover_each_range_and_follow_from_the_seed_alone() {
    let dials = [(Dial::ErrorRate, 0.1..=0.9), (Dial::Replicas, 2.0..=10.0), (Dial::RequestsPerSecond, 0.004..=0.004)];
    let spread = Spread { dials: dials.into(), ..Spread::default() };
    let drawn = |seed, dial| spread.draw(seed, 4).map(|variation| variation.dials[&dial]).collect::<Vec<_>>();
    for seed in 0..50 {
        let mut rates = drawn(seed, Dial::ErrorRate);
        rates.sort_by(f64::total_cmp);
        let parts = [0.1..=0.3, 0.3..=0.5, 0.5..=0.7, 0.7..=0.9];
        assert!(parts.iter().zip(&rates).all(|(part, rate)| part.contains(rate)), "{rates:?}");
        assert!(drawn(seed, Dial::Replicas).iter().all(|replicas| replicas.fract() == 0.0));
        assert_eq!(drawn(seed, Dial::RequestsPerSecond), [0.004; 4]);
    }
    // Other draws would change which handed-in answers pass.
    assert_eq!(drawn(7, Dial::ErrorRate), [0.89, 0.2, 0.41, 0.5]);
}
