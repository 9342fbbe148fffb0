//! The one lesson whose run never ends: its memory at the bound, and reopening it with many branches.

use anyhow::{Context, Result, anyhow, ensure};
use sai_core::action::Action;
use sai_core::limits::MAX_STEPS;
use sai_core::timeline::{Timeline, Work};
use sai_lessons::saved::SavedWork;
use sai_lessons::{Grader, Pack};

use crate::measure::{measure, verdict};

const MOST_MEGABYTES: f64 = 256.0;
const BRANCHED_STEPS: usize = 23_500;
const BRANCHES: usize = 12;
const MOST_SLOWDOWN: f64 = 1.5;

/// Plays and grades, as the page does.
fn play(steps: usize) -> Result<(Timeline, Grader)> {
    let failed = |mistakes: &dyn std::fmt::Debug| anyhow!("{mistakes:?}");
    let lesson = Pack::built_in().lesson("rollback-loop").map_err(|mistakes| failed(&mistakes))?;
    let mut grader = Grader::new(lesson.stages[3].clone()).map_err(|mistake| failed(&mistake))?;
    let mut timeline = grader.opening();
    while timeline.position() < steps {
        timeline.step().with_context(|| format!("the run ended after {} steps", timeline.position()))?;
        grader.follow(&timeline);
    }
    Ok((timeline, grader))
}

pub fn heap() -> Result<bool> {
    let cost = measure(|| play(MAX_STEPS).map(drop))?;
    let met = cost.megabytes <= MOST_MEGABYTES;
    println!("{MAX_STEPS} steps: {:.1?}, {:.0} MB: {}", cost.time, cost.megabytes, verdict(met));
    Ok(met)
}

pub fn reopening() -> Result<bool> {
    let mut work = Work::new(play(BRANCHED_STEPS)?.0);
    let one = SavedWork::of(&work, None);
    for branch in 1..BRANCHES {
        work.timeline.switch_to(0);
        work.timeline.seek(BRANCHED_STEPS - 10 * branch);
        work.timeline.act(Action::run("kubectl get pods"));
    }
    let reopen = |saved: &SavedWork, branches: usize| {
        measure(|| {
            let restored = saved.replay().map_err(|why| anyhow!("{why}"))?.finish();
            ensure!(restored.trouble.is_none() && restored.work.timeline.branches().len() == branches);
            Ok(())
        })
    };
    let (one, many) = (reopen(&one, 1)?, reopen(&SavedWork::of(&work, None), BRANCHES)?);
    let slowdown = many.time.div_duration_f64(one.time);
    let met = slowdown <= MOST_SLOWDOWN;
    println!(
        "reopening 1 and {BRANCHES} branches of {BRANCHED_STEPS} steps: {:.2?} and {:.2?} ({slowdown:.2} times), {:.0} and {:.0} MB: {}",
        one.time,
        many.time,
        one.megabytes,
        many.megabytes,
        verdict(met)
    );
    Ok(met)
}
