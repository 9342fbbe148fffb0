//! What ten times the size costs.

use std::fs;

use anyhow::Result;

use crate::measure::{folder, measure, play, verdict};

pub struct Scaled {
    /// Of a scenario in bench/scenarios.
    pub name: &'static str,
    smaller_size: u32,
    most_growth: f64,
}

pub const SCALED: [Scaled; 9] = [
    Scaled { name: "replicas", smaller_size: 100, most_growth: 15.0 },
    Scaled { name: "sequence", smaller_size: 100, most_growth: 15.0 },
    Scaled { name: "hours", smaller_size: 1, most_growth: 15.0 },
    Scaled { name: "rollouts", smaller_size: 20, most_growth: 15.0 },
    Scaled { name: "applications", smaller_size: 15, most_growth: 15.0 },
    // These take one large object a little at a time.
    Scaled { name: "serial-loop", smaller_size: 100, most_growth: 30.0 },
    Scaled { name: "surge-rollout", smaller_size: 100, most_growth: 30.0 },
    Scaled { name: "surge-deployment", smaller_size: 100, most_growth: 30.0 },
    Scaled { name: "chain", smaller_size: 20, most_growth: 30.0 },
];

impl Scaled {
    pub fn run(&self) -> Result<bool> {
        let Scaled { name, smaller_size: size, most_growth } = *self;
        let template = fs::read_to_string(folder("scenarios").join(format!("{name}.yaml")))?;
        let cost = |size| {
            let text = fill(&template, size);
            measure(|| play(&text))
        };
        let (small, large) = (cost(size)?, cost(size * 10)?);
        let (time, memory) = (large.time.div_duration_f64(small.time), large.megabytes / small.megabytes);
        let met = time <= most_growth && memory <= most_growth;
        println!(
            "{name} {size} to {}: {:.1?} to {:.1?} ({time:.1} times), {:.1} to {:.1} MB ({memory:.1} times): {}",
            size * 10,
            small.time,
            large.time,
            small.megabytes,
            large.megabytes,
            verdict(met)
        );
        Ok(met)
    }
}

/// `SIZE` is the size. The lines between `# each` and `# end` are repeated, with `THIS` counting from 1 and `PRIOR` from 0.
fn fill(template: &str, size: u32) -> String {
    let mut parts = template.split("# each\n");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (block, rest) in parts.filter_map(|part| part.split_once("# end\n")) {
        for prior in 0..size {
            text += &block.replace("PRIOR", &prior.to_string()).replace("THIS", &(prior + 1).to_string());
        }
        text += rest;
    }
    text.replace("SIZE", &size.to_string())
}
