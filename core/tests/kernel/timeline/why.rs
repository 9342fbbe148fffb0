//! Which actions "왜?" names.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sai_core::action::Action;
use sai_core::controllers;
use sai_core::korean::Korean;
use sai_core::simulator::Simulator;
use sai_core::step::Cause;
use sai_core::timeline::Role::{self, Needed, OneOfSeveral, Spare, Unchecked};
use sai_core::timeline::Timeline;
use sai_kinds::ObjectRef;
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::{Value, json};

use crate::Run;
use crate::gitops::{DEPLOY, SHIP};

const IMAGE: &str = "spec.template.spec.containers[0].image";
const V2: &str = "kubectl argo rollouts set image web app=web:v2";
const V3: &str = "kubectl argo rollouts set image web app=web:v3";
const ABORT: &str = "kubectl argo rollouts abort web";
const PROMOTE_FULL: &str = "kubectl argo rollouts promote web --full";
const SCALE: &str = "kubectl scale rollout web --replicas 5";

fn web() -> ObjectRef {
    ObjectRef::new("Rollout", "default", "web")
}

fn applied() -> Run {
    let mut run = Run::shop();
    run.steps("[run: kubectl apply -f deploy, settle: true, wait: 5s]");
    run
}

/// Runs the commands with no reconcile between them.
fn at_once<'a>(run: &'a mut Run, lines: &[&str]) -> &'a mut Run {
    for line in lines {
        assert!(!run.0.act(Action::run(line)).outcome.as_ref().unwrap().fails, "{line}");
    }
    run
}

#[track_caller]
fn assert_names(run: &Run, object: &ObjectRef, path: &str, wanted: &[(&str, Role)]) {
    let why = run.0.inquire(object, path).unwrap().finish().unwrap();
    let line = |index: usize| match run.0.steps()[index].action().unwrap() {
        Action::Run(line) => line.clone(),
        Action::World(patch) => patch.to_string(),
        other => other.korean(),
    };
    let named: Vec<_> = why.actions.iter().map(|&(index, role)| (line(index), role)).collect();
    assert_eq!(named, wanted.iter().map(|&(line, role)| (line.to_owned(), role)).collect::<Vec<_>>(), "{path}");
    assert!(why.route.len() <= 12, "{why:?}");
}

#[test]
fn an_abort_or_a_full_promotion_decides_wherever_in_the_update_it_comes() {
    for (line, phase) in [(ABORT, "Degraded"), (PROMOTE_FULL, "Healthy")] {
        for reconciles in 2..16 {
            let mut run = applied();
            at_once(&mut run, &[V3]);
            (0..reconciles).for_each(|_| drop(run.0.step_until(Time(20))));
            at_once(&mut run, &[line]).steps("[settle: true, wait: 5m, run: kubectl get pods]");
            assert_eq!(run.only("Rollout").text("status.phase"), phase);
            assert_names(&run, &web(), "status.phase", &[(line, Needed)]);
        }
    }
}

#[test]
fn two_commands_wake_one_reconcile_and_each_decides_its_own_fields() {
    for lines in [[SCALE, V3], [V3, SCALE]] {
        let mut run = applied();
        let first = run.0.position();
        let woken = at_once(&mut run, &lines).0.step().unwrap();
        assert_eq!(woken.causes().iter().map(Cause::step).collect::<Vec<_>>(), [first, first + 1]);
        run.steps("[settle: true]");
        assert_names(&run, &web(), "status.currentPodHash", &[(V3, Needed)]);
        assert_names(&run, &web(), "status.stableRS", &[(V3, Needed)]);
        assert_names(&run, &web(), "spec.replicas", &[(SCALE, Needed)]);
    }
}

#[test]
fn a_reverted_image_comes_from_the_revert_and_its_push() {
    let mut run = Run::shop();
    run.steps(DEPLOY).edit("deploy/web.yaml", "web:v1", "web:v2").steps(SHIP).steps("[settle: true]");
    assert_eq!(run.only("Rollout").text("status.phase"), "Degraded");
    run.steps("[run: git revert HEAD, run: git push]");
    let push = run.0.position() - 1;
    run.steps("[settle: true]");
    assert_eq!(run.only("Rollout").text(IMAGE), "web:v1");
    assert_names(&run, &web(), IMAGE, &[("git push", Needed), ("git revert HEAD", Needed)]);
    let why = run.0.inquire(&web(), IMAGE).unwrap().finish().unwrap();
    assert_eq!(why.actions, [(push, Needed), (push - 1, Needed)]);
    assert!(why.route.iter().all(|index| *index > push));
    assert!(
        run.0.steps()[*why.route.last().unwrap()]
            .causes()
            .iter()
            .any(|cause| matches!(cause, Cause::Message { step, .. } if *step == push))
    );
}

#[test]
fn a_refresh_leads_on_to_the_commit_that_it_fetched() {
    let mut run = Run::shop();
    run.steps(DEPLOY).edit("deploy/web.yaml", "web:v1", "web:v3").steps(SHIP).steps("[settle: true]");
    let wanted = ["argocd app get shop --refresh", "git push", "git commit -m change"].map(|line| (line, Needed));
    assert_names(&run, &web(), IMAGE, &wanted);
}

#[test]
fn a_change_of_the_world_is_named_only_if_it_decided() {
    let (bad, idle) = (json!({"images": {"web:v3": {"errorRate": 1}}}), json!({"images": {"other": {"errorRate": 1}}}));
    let change = |run: &mut Run| [&bad, &idle].map(|patch| run.0.act(Action::World(patch.clone())));
    let mut during = applied();
    at_once(&mut during, &[V3]).steps("[wait: 5s]");
    change(&mut during);
    assert_names(during.steps("[settle: true]"), &web(), "status.abort", &[(&bad.to_string(), Needed)]);
    let mut before = applied();
    change(&mut before);
    at_once(&mut before, &[V3]).steps("[settle: true]");
    assert_names(&before, &web(), "status.abort", &[(V3, Needed), (&bad.to_string(), Needed)]);
}

#[test]
fn two_actions_that_would_each_have_sufficed_are_both_named() {
    let mut run = applied();
    at_once(&mut run, &[SCALE, "kubectl get pods", V3]).steps("[wait: 1s]");
    assert_names(&run, &web(), "status.phase", &[(V3, OneOfSeveral), (SCALE, OneOfSeveral)]);
    at_once(&mut run, &[ABORT]).steps("[wait: 3s, run: kubectl get pods]");
    at_once(&mut run, &[ABORT]).steps("[settle: true]");
    assert_names(&run, &web(), "status.phase", &[(ABORT, Needed), (ABORT, Spare)]);
    at_once(&mut run, &[V2, V2]);
    assert_names(&run, &web(), IMAGE, &[(V2, OneOfSeveral), (V2, Spare)]);
}

#[test]
fn a_pod_owes_nothing_to_a_write_that_only_shifted_its_name() {
    let mut run = applied();
    let text = "{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}".to_owned();
    run.0.act(Action::Write { file: "other.yaml".into(), text });
    at_once(&mut run, &[V3, "kubectl apply -f other.yaml"]).steps("[wait: 5s]");
    let pod = run.0.cluster().store.of_kind("Pod").find(|pod| pod.text("spec.containers[0].image") == "web:v3");
    assert_names(&run, &ObjectRef::of(pod.unwrap()), "status.phase", &[(V3, Needed)]);
}

#[test]
fn a_resume_or_a_switch_decides_a_workflow_and_another_submission_does_not() {
    let mut run = Run::shop();
    let text = "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {generateName: w-},
        spec: {entrypoint: a, templates: [{name: a, suspend: {}}]}}";
    run.0.act(Action::Write { file: "w.yaml".into(), text: text.into() });
    let switch = |enabled| Action::Switch { controller: controllers::workflow::CONTROLLER, enabled };
    run.0.act(switch(false));
    run.steps("[run: argo submit w.yaml, wait: 5s]").0.act(switch(true));
    let workflow = ObjectRef::of(&run.only("Workflow"));
    assert_names(run.steps("[wait: 5s]"), &workflow, "status.phase", &[(&switch(true).korean(), Needed)]);
    let resume = format!("argo resume {}", workflow.name);
    at_once(&mut run, &[&resume, "argo submit w.yaml"]).steps("[settle: true]");
    assert_names(&run, &workflow, "status.phase", &[(&resume, Needed)]);
}

#[test]
fn a_search_that_meets_its_bound_says_so() {
    let mut run = Run::shop();
    run.edit("deploy/check.yaml", "initialDelay: 20s", "interval: 1s\n    count: 1000");
    run.steps("[run: kubectl apply -f deploy, settle: true]");
    at_once(&mut run, &[V3]).steps("[wait: 5m]");
    for _ in 0..40 {
        run.steps("[world: {podStopSeconds: 1}, wait: 10s]");
    }
    let why = run
        .0
        .inquire(&ObjectRef::of(&run.only("AnalysisRun")), "status.metricResults[0].count")
        .unwrap()
        .finish()
        .unwrap();
    assert!(why.is_cut_short);
    let [(action, Unchecked)] = why.actions[..] else { panic!("{why:?}") };
    assert_eq!(run.0.steps()[action].action(), Some(&Action::run(V3)));
}

/// Each value that the field takes and when, in the run without the actions at `gone`.
fn history(timeline: &Timeline, gone: &[usize], path: &str) -> Vec<(Time, Value)> {
    let (mut simulator, mut values) = (timeline.branch().simulator_at(0), Vec::<(Time, Value)>::new());
    let mut note = |simulator: &Simulator| {
        let value = simulator.cluster().store.get(&web()).map_or(Value::Null, |web| web.at(path).clone());
        if values.last().is_none_or(|(_, last)| *last != value) {
            values.push((simulator.now(), value));
        }
    };
    for step in timeline.past() {
        match step.action() {
            Some(action) if !gone.contains(&step.index) => drop(simulator.act(action.clone())),
            Some(_) => {}
            None => {
                while simulator.step_until(step.time).is_some() {
                    note(&simulator);
                }
            }
        }
        note(&simulator);
    }
    values
}

fn make_move(run: &mut Run, choice: usize) {
    let lines: &[&str] = match choice {
        0 => &[V2],
        1 => &[V3],
        2 => &[ABORT],
        3 => &[PROMOTE_FULL],
        4 => &[SCALE],
        5 => &["kubectl argo rollouts promote web"],
        6 => &["kubectl argo rollouts retry rollout web"],
        7 => &["kubectl argo rollouts undo web", "kubectl get pods"],
        8 => &["git revert HEAD", "git push"],
        9 => return drop(run.0.act(Action::World(json!({"images": {"web:v3": {"errorRate": 1}}})))),
        _ => {
            let text = run.0.cluster().files["deploy/web.yaml"].replace("web:v1", &format!("web:v{}", choice - 8));
            run.0.act(Action::Write { file: "deploy/web.yaml".into(), text });
            &["git commit -am next", "git push", "argocd app get shop --refresh"]
        }
    };
    for line in lines {
        run.0.act(Action::run(line));
    }
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(16), failure_persistence: None, max_shrink_iters: 20, ..Config::default() })]

    #[test]
    fn without_the_named_actions_the_fields_history_differs(
        through_git in any::<bool>(),
        moves in prop::collection::vec((0..12_usize, prop::sample::select(vec![0, 0, 1, 4, 15, 40, 200])), 3..9),
    ) {
        let mut run = Run::shop();
        run.steps("[run: git add ., run: git commit -m first, run: git commit --allow-empty -m second, run: git push]");
        run.steps(&format!("[run: kubectl apply -f {}, wait: 30s]", if through_git { "app.yaml" } else { "deploy" }));
        for (choice, seconds) in moves.into_iter().chain([(4, 30)]) {
            make_move(&mut run, choice);
            let until = run.0.cluster().now + seconds;
            while seconds > 0 && run.0.step_until(until).is_some() {}
        }
        for path in [IMAGE, "status.phase", "status.stableRS", "status.currentStepIndex", "status.abort"] {
            let whole = history(&run.0, &[], path);
            if whole.iter().all(|(_, value)| value.is_null()) {
                continue;
            }
            let why = run.0.inquire(&web(), path).unwrap().finish().unwrap();
            prop_assert!(!why.is_cut_short && (1..=6).contains(&why.actions.len()), "{path}: {why:?}");
            let named: Vec<_> = why.actions.iter().map(|(index, _)| *index).collect();
            prop_assert_ne!(&history(&run.0, &named, path), &whole, "{}: {:?}", path, why);
            // Naming more than decided would pass the check above.
            for (index, _) in why.actions.iter().filter(|(_, role)| *role == Needed) {
                prop_assert_ne!(&history(&run.0, &[*index], path), &whole, "{}: {} of {:?}", path, index, why);
            }
        }
    }
}
