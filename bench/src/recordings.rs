//! How much faster than the real controllers the recordings play.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use sai_core::scenario::Instruction;

use crate::measure::{folder, measure, parse, play, verdict};

const LEAST_SPEED_UP: f64 = 10_000.0;
/// The families of the first release, which stay the yardstick as others are added.
const FAMILIES: [&str; 10] =
    ["analysis", "apply", "bluegreen", "canary", "gitops", "invalid", "prometheus", "routing", "stored", "workflow"];

pub fn run() -> Result<bool> {
    let mut paths = Vec::new();
    for family in FAMILIES {
        for file in fs::read_dir(folder("../tests/recordings").join(family))? {
            paths.push(file?.path());
        }
    }
    let texts = paths.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let mut real_seconds = 0;
    for text in &texts {
        let waits = parse(text)?.steps.into_iter();
        real_seconds += waits.map(|step| if let Instruction::Wait(seconds) = step { seconds } else { 0 }).sum::<i64>();
    }
    println!("{} recordings wait {real_seconds} s", paths.len());
    let in_process = measure(|| texts.iter().try_for_each(|text| play(text)))?;
    let by_program = measure(|| paths.iter().try_for_each(sai_run))?;
    let mut met = true;
    for (how, cost) in [("in one process", in_process), ("by `sai run` for each", by_program)] {
        let speed_up = real_seconds as f64 / cost.time.as_secs_f64();
        met &= speed_up >= LEAST_SPEED_UP;
        println!("  {how}: {:.2?}, {speed_up:.0} times faster: {}", cost.time, verdict(speed_up >= LEAST_SPEED_UP));
    }
    Ok(met)
}

/// With the start of the process and all that it prints. The program lies beside this one.
fn sai_run(recording: &PathBuf) -> Result<()> {
    let program = std::env::current_exe()?.with_file_name("sai");
    let output = Command::new(program).arg("run").arg(recording).stderr(Stdio::null()).output()?;
    ensure!(output.status.success(), "{} differs", recording.display());
    Ok(())
}
