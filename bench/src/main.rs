//! The native half of `cargo xtask bench`. Exits 1 when a figure misses its target. A word picks one benchmark.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use peak_alloc::PeakAlloc;
use sai_core::scenario::{Instruction, Scenario};
use sai_core::timeline::Timeline;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const REPEATS: usize = 7;
const LEAST_SPEED_UP: f64 = 10_000.0;
const MOST_GROWTH: f64 = 15.0;
/// A scenario in bench/scenarios, and the smaller value of its `SIZE`.
const SCALED: [(&str, u32); 3] = [("replicas", 100), ("sequence", 100), ("hours", 1)];

struct Cost {
    time: Duration,
    peak_bytes: usize,
}

/// The fastest of several runs, which is the one that the rest of the machine disturbed least.
fn measure(work: impl Fn() -> Result<()>) -> Result<Cost> {
    let mut cost = Cost { time: Duration::MAX, peak_bytes: 0 };
    for _ in 0..REPEATS {
        HEAP.reset_peak_usage();
        let (start, bytes_before) = (Instant::now(), HEAP.current_usage());
        work()?;
        cost = Cost { time: cost.time.min(start.elapsed()), peak_bytes: HEAP.peak_usage() - bytes_before };
    }
    Ok(cost)
}

fn parse(text: &str) -> Result<Scenario> {
    Scenario::parse(text).map_err(|problems| anyhow!("{problems:?}"))
}

/// Parses and plays with the whole history kept, as the page does.
fn play(text: &str) -> Result<()> {
    let (_, report) = Timeline::from_scenario(&parse(text)?);
    ensure!(report.unmet.is_empty(), "a benchmark's run went wrong: {:?}", report.unmet);
    Ok(())
}

fn folder(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn verdict(met: bool) -> &'static str {
    if met { "ok" } else { "MISSED" }
}

fn recordings() -> Result<bool> {
    let (mut texts, mut real_seconds) = (Vec::new(), 0);
    for family in fs::read_dir(folder("../tests/recordings"))? {
        for file in fs::read_dir(family?.path()).into_iter().flatten() {
            let text = fs::read_to_string(file?.path())?;
            let waits = parse(&text)?
                .steps
                .into_iter()
                .map(|step| if let Instruction::Wait(seconds) = step { seconds } else { 0 });
            real_seconds += waits.sum::<i64>();
            texts.push(text);
        }
    }
    let time = measure(|| texts.iter().try_for_each(|text| play(text)))?.time;
    let speed_up = real_seconds as f64 / time.as_secs_f64();
    let met = speed_up >= LEAST_SPEED_UP;
    println!(
        "{} recordings: {real_seconds} s of waits in {time:.0?}, {speed_up:.0} times faster: {}",
        texts.len(),
        verdict(met)
    );
    Ok(met)
}

fn growth(name: &str, size: u32) -> Result<bool> {
    let template = fs::read_to_string(folder("scenarios").join(format!("{name}.yaml")))?;
    let cost = |size: u32| measure(|| play(&template.replace("SIZE", &size.to_string())));
    let (small, large) = (cost(size)?, cost(size * 10)?);
    let (time, memory) = (large.time.div_duration_f64(small.time), large.peak_bytes as f64 / small.peak_bytes as f64);
    let met = time <= MOST_GROWTH && memory <= MOST_GROWTH;
    let megabytes = |cost: &Cost| cost.peak_bytes as f64 / 1e6;
    println!(
        "{name} {size} to {}: {:.1?} to {:.1?} ({time:.1} times), {:.1} to {:.1} MB ({memory:.1} times): {}",
        size * 10,
        small.time,
        large.time,
        megabytes(&small),
        megabytes(&large),
        verdict(met)
    );
    Ok(met)
}

fn main() -> Result<ExitCode> {
    let only = std::env::args().nth(1);
    let is_wanted = |name: &str| only.as_deref().is_none_or(|only| only == name);
    let mut met = !is_wanted("recordings") || recordings()?;
    for (name, size) in SCALED.into_iter().filter(|(name, _)| is_wanted(name)) {
        met &= growth(name, size)?;
    }
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
