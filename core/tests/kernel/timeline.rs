mod pace;
mod why;
mod work;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sai_core::action::Action;
use sai_core::controllers;
use sai_core::scenario::{Instruction, Scenario};
use sai_core::timeline::Timeline;
use sai_kinds::ObjectRef;
use sai_lang::json::Json;

use crate::Run;

fn aborted() -> Run {
    let mut run = Run::shop();
    run.steps("[run: kubectl apply -f deploy, settle: true, run: 'kubectl argo rollouts set image web app=web:v2', settle: true]");
    run
}

#[test]
fn why_leads_from_a_field_back_to_the_learners_action() {
    let timeline = aborted().0;
    let rollout = ObjectRef::new("Rollout", "default", "web");
    let set_image = Action::run("kubectl argo rollouts set image web app=web:v2");
    let (steps, abort) = (timeline.steps(), timeline.inquire(&rollout, "status.abort").unwrap().finish().unwrap());
    assert_eq!(steps[abort.writer].controller(), Some(controllers::rollout::CONTROLLER));
    assert_eq!(steps[abort.route[1]].controller(), Some(controllers::analysis::CONTROLLER));
    assert_eq!(steps[abort.actions.last().unwrap().0].action(), Some(&set_image));
    let writer = |path| &steps[timeline.inquire(&rollout, path).unwrap().finish().unwrap().writer];
    assert_eq!(writer("spec.template.spec.containers[0].image").action(), Some(&set_image));
    assert_eq!(writer("spec.replicas").index, 0);
}

#[test]
fn why_follows_a_measurement_as_older_ones_are_dropped() {
    let mut run = Run::shop();
    run.edit("deploy/check.yaml", "initialDelay: 20s", "interval: 10s\n    count: 15");
    run.steps("[run: kubectl apply -f deploy, settle: true, run: 'kubectl argo rollouts set image web app=web:v3', settle: true]");
    let analysis = run.only("AnalysisRun");
    let path = "status.metricResults[0].measurements[2].finishedAt";
    assert_eq!(analysis.items("status.metricResults[0].measurements").len(), 10);
    let writer = run.0.inquire(&ObjectRef::of(&analysis), path).unwrap().finish().unwrap().writer;
    assert_eq!(Some(run.0.steps()[writer].time), analysis.time(path));
}

#[test]
fn acting_in_the_past_branches_and_loses_nothing() {
    let mut run = aborted();
    let (end, digest) = (run.0.position(), run.0.cluster().digest());
    let paused =
        run.0.steps().iter().position(|step| step.controller() == Some(controllers::analysis::CONTROLLER)).unwrap();
    run.0.seek(paused);
    run.steps("[run: kubectl argo rollouts promote web --full, settle: true, expect: {Rollout: [{status: {phase: Healthy}}]}]");
    assert_eq!(run.0.branch().origin(), Some((0, paused)));
    run.0.switch_to(0);
    assert_eq!((run.0.position(), run.0.cluster().digest()), (end, digest));
}

/// As saved work has a branch.
fn with_digests(timeline: &Timeline) -> Scenario {
    let mut steps = Instruction::list_from_steps(timeline.steps(), true);
    steps.push(Instruction::Digest(timeline.cluster().outcome_digest()));
    Scenario { steps, ..timeline.branch().to_scenario(0) }
}

#[test]
fn a_replay_says_where_it_differs() {
    let mut saved = with_digests(&aborted().0);
    assert_eq!(saved.play().1.differs_at, None);
    let wait = saved.steps.iter().position(|step| matches!(step, Instruction::Wait(_))).unwrap();
    saved.steps[wait] = Instruction::Reconcile(1);
    let (timeline, report) = Timeline::from_scenario(&saved);
    assert!(
        matches!(timeline.steps()[report.differs_at.unwrap() - 1].action(), Some(Action::Run(line)) if line.contains("set image"))
    );
}

#[test]
fn every_reconcile_of_every_recording_gives_a_reason() {
    let families = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/recordings")).unwrap();
    let files = families.filter_map(|family| std::fs::read_dir(family.unwrap().path()).ok()).flatten();
    for path in files.map(|file| file.unwrap().path()) {
        let (timeline, _) =
            Timeline::from_scenario(&Scenario::parse(&std::fs::read_to_string(&path).unwrap()).unwrap());
        let silent = timeline.steps().iter().find(|step| step.controller().is_some() && step.reasons.is_empty());
        assert_eq!(silent, None, "{}", path.display());
    }
}

const LINES: [&str; 12] = [
    "kubectl apply -f deploy",
    "kubectl apply -f app.yaml",
    "kubectl argo rollouts set image web app=web:v2",
    "kubectl argo rollouts set image web app=web:v3",
    "kubectl argo rollouts undo web",
    "kubectl argo rollouts status web --timeout 20s",
    "kubectl delete pod -l app=web",
    "kubectl scale ro web --replicas=5",
    "kubectl delete ro web",
    "git push",
    "argocd app get shop --refresh",
    "no such command",
];

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn rewinding_and_replaying_give_the_same_state(moves in prop::collection::vec((0..7_u8, 0..1000_usize), 10..40)) {
        let mut run = Run::shop();
        run.steps("[run: git add ., run: git commit -m first, run: kubectl apply -f deploy]");
        let mut timeline = run.0;
        for (kind, size) in moves {
            match kind {
                0 | 1 => drop(timeline.act(Action::run(LINES[size % LINES.len()]))),
                2 => (0..size % 9).for_each(|_| drop(timeline.step())),
                3 | 4 => {
                    let until = timeline.cluster().now + size as i64 % 40;
                    while timeline.step_until(until).is_some() {}
                }
                5 => drop(timeline.act(Action::Switch { controller: controllers::switchable().nth(size % 5).unwrap(), enabled: size % 3 > 0 })),
                _ => timeline.seek(timeline.position().saturating_sub(size % 12)),
            }
        }
        for index in 0..timeline.branches().len() {
            timeline.switch_to(index);
            let saved = Scenario::parse(&with_digests(&timeline).to_yaml()).unwrap();
            let (reopened, report) = Timeline::from_scenario(&saved);
            prop_assert_eq!(report.differs_at, None);
            prop_assert_eq!(reopened.steps(), timeline.steps());

            let mut digests = Vec::new();
            timeline.branch().replay(&mut |_, cluster| digests.push(cluster.digest()));
            for position in (1..=digests.len()).rev().step_by(7) {
                timeline.seek(position);
                prop_assert_eq!(&timeline.cluster().digest(), &digests[position - 1]);
            }
        }
    }
}
