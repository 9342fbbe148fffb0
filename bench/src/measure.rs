//! What a piece of work costs.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use peak_alloc::PeakAlloc;
use sai_core::scenario::Scenario;
use sai_core::timeline::Timeline;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const MOST_REPEATS: usize = 7;
/// Long work is repeated less, since the rest of the machine disturbs it less.
const ENOUGH: Duration = Duration::from_secs(5);

pub struct Cost {
    pub time: Duration,
    pub megabytes: f64,
}

/// The fastest of several runs, which is the one that the rest of the machine disturbed least.
pub fn measure(work: impl Fn() -> Result<()>) -> Result<Cost> {
    let (mut cost, began) = (Cost { time: Duration::MAX, megabytes: 0.0 }, Instant::now());
    for _ in (0..MOST_REPEATS).take_while(|_| began.elapsed() < ENOUGH) {
        HEAP.reset_peak_usage();
        let (start, bytes_before) = (Instant::now(), HEAP.current_usage());
        work()?;
        let megabytes = (HEAP.peak_usage() - bytes_before) as f64 / 1e6;
        cost = Cost { time: cost.time.min(start.elapsed()), megabytes };
    }
    Ok(cost)
}

pub fn parse(text: &str) -> Result<Scenario> {
    Scenario::parse(text).map_err(|problems| anyhow!("{problems:?}"))
}

/// Parses and plays with the whole history kept, as the page does.
pub fn play(text: &str) -> Result<()> {
    let (_, report) = Timeline::from_scenario(&parse(text)?);
    ensure!(report.unmet.is_empty(), "a benchmark's run went wrong: {:?}", report.unmet);
    Ok(())
}

pub fn folder(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn verdict(met: bool) -> &'static str {
    if met { "ok" } else { "MISSED" }
}
