//! Random waves and hooks, from a fixed seed.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sai_core::patch::Effect;
use sai_lang::json::Json;
use sai_lang::time::Time;
use serde_json::Value;

use super::store::{config, deployment, job};
use crate::Run;

const PHASES: [&str; 3] = ["PreSync", "Sync", "PostSync"];
/// Longer than any of these syncs takes, deadlines included.
const END: Time = Time(600);

#[derive(Clone, Copy, Debug)]
enum Shape {
    Config,
    Deployment {
        tag: &'static str,
    },
    /// In a phase, or with none as an ordinary object.
    Job {
        script: &'static str,
        phase: Option<usize>,
    },
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    shape: Shape,
    wave: i64,
}

impl Piece {
    fn stage(self) -> (usize, i64) {
        (if let Shape::Job { phase: Some(phase), .. } = self.shape { phase } else { 1 }, self.wave)
    }

    fn manifest(self, name: &str) -> Value {
        let wave = format!("sync-wave={}", self.wave);
        match self.shape {
            Shape::Config => config(name, &wave),
            Shape::Deployment { tag } => deployment(name, tag, &wave),
            Shape::Job { script, phase: None } => job(name, script, &wave),
            Shape::Job { script, phase: Some(phase) } => job(name, script, &format!("{wave} hook={}", PHASES[phase])),
        }
    }

    fn ends_well(self) -> bool {
        !matches!(self.shape, Shape::Deployment { tag: "absent" } | Shape::Job { script: "false", .. })
    }

    /// Read from the object itself, and not through Argo CD's health.
    fn is_ready(self, run: &Run, name: &str) -> bool {
        let find = |kind| run.0.cluster().store.find(kind, "default", name);
        match self.shape {
            Shape::Config => find("ConfigMap").is_some(),
            Shape::Deployment { .. } => {
                find("Deployment").is_some_and(|live| live.int("status.availableReplicas") == Some(1))
            }
            Shape::Job { .. } => find("Job").is_some_and(|live| live.int("status.succeeded") == Some(1)),
        }
    }
}

fn piece() -> impl Strategy<Value = Piece> {
    let deployment = select(vec!["v1", "v1", "v1", "absent"]).prop_map(|tag| Shape::Deployment { tag });
    let job = (select(vec!["true", "sleep 7", "sleep 20", "false"]), prop::option::weighted(0.8, 0..PHASES.len()));
    let shape =
        prop_oneof![Just(Shape::Config), deployment, job.prop_map(|(script, phase)| Shape::Job { script, phase })];
    (shape, -1..3_i64).prop_map(|(shape, wave)| Piece { shape, wave })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_wave_starts_before_the_earlier_ones_are_healthy(pieces in prop::collection::vec(piece(), 2..7)) {
        let named: Vec<_> = pieces.into_iter().enumerate().map(|(number, piece)| (format!("p{number}"), piece)).collect();
        let manifests: Vec<_> = named.iter().map(|(name, piece)| piece.manifest(name)).collect();
        let mut run = Run::store("{}", &manifests);
        run.printed("argocd app sync store");
        let mut started = Vec::new();
        while let Some(step) = run.0.step_until(END) {
            let created = step.patches.iter().filter(|patch| matches!(patch.effect, Effect::Created));
            for (name, piece) in created.filter_map(|patch| named.iter().find(|(name, _)| *name == patch.object.name)) {
                for (earlier, other) in named.iter().filter(|(_, other)| other.stage() < piece.stage()) {
                    prop_assert!(other.is_ready(&run, earlier), "{name} began at {} before {earlier} was ready", step.time);
                }
                started.push(name);
            }
        }
        // And a wave does start, unless an earlier one ends badly.
        for (name, piece) in &named {
            let is_blocked = named.iter().any(|(_, other)| other.stage() < piece.stage() && !other.ends_well());
            prop_assert_eq!(started.contains(&name), !is_blocked, "{}", name);
        }
    }
}
