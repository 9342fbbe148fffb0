//! JSON, time, YAML and the small languages that manifests embed. It knows no kind and no cluster.

pub mod allowance;
pub mod cron;
pub mod depends;
pub mod effort;
pub mod expr;
pub mod gjson;
pub mod json;
pub mod jsonpath;
pub mod korean;
pub mod limits;
pub mod path;
pub mod pattern;
pub mod promql;
pub mod tags;
pub mod template;
pub mod text;
pub mod time;
mod tokens;
pub mod when;
pub mod yaml;

/// Settings under which a property test draws the same cases on every run.
#[cfg(test)]
pub fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases: 2000, rng_seed, failure_persistence: None, ..Default::default() }
}
