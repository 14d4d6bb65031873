//! What holds for every input. The inputs are random, and the same on every run.

mod mutants;
mod round_trip;
mod subtyping;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
