//! The small languages that manifests embed.

pub(crate) mod allowance;
pub(crate) mod depends;
pub mod expr;
pub(crate) mod jsonpath;
pub(crate) mod pattern;
pub(crate) mod promql;
pub(crate) mod tags;
mod tokens;
pub(crate) mod when;

/// Settings under which a property test draws the same cases on every run.
#[cfg(test)]
pub(crate) fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases: 2000, rng_seed, failure_persistence: None, ..Default::default() }
}
