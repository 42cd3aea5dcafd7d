//! The rules of Ride & Wield. No engine, no I/O and no clock: time, distances and the results of
//! physics queries come in as arguments, and events come out.

#![forbid(unsafe_code)]

pub mod guess;
pub mod item;
pub mod mount;
pub mod net;
pub mod pose;
#[cfg(test)]
mod rig_shapes;
pub mod rigid;
pub mod save;
pub mod state_bytes;
pub mod tag;
pub mod view;

/// For property tests, which must give the same cases in every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}
