//! The native half of `cargo xtask bench`. Exits 1 when a figure misses its target. Words pick benchmarks by name.

mod growth;
mod long_runs;
mod measure;
mod recordings;

use std::process::ExitCode;

use anyhow::Result;

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let mut met = true;
    let mut run = |name: &str, benchmark: &dyn Fn() -> Result<bool>| {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            met &= benchmark().inspect_err(|error| println!("{name}: {error:#}")).unwrap_or(false);
        }
    };
    run("recordings", &recordings::run);
    for scaled in &growth::SCALED {
        run(scaled.name, &|| scaled.run());
    }
    run("heap", &long_runs::heap);
    run("reopening", &long_runs::reopening);
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
