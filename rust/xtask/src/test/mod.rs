//! `cargo xtask test`: every kind of test, and one count at the end.

mod engine;
mod faults;
mod report;
mod rust;
mod suites;
mod tally;

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::{addon, api, demo};
pub use tally::Tally;

#[derive(clap::Args)]
pub struct Options {
    /// Leave out the Rust tests
    #[arg(long)]
    engine: bool,
    /// Run only the tests whose name, such as `mount/test_doors::test_closing`, contains this
    filter: Option<String>,
}

pub fn run(options: &Options) -> Result<bool> {
    let filter = suites::plain_filter(options.filter.as_deref().unwrap_or_default());
    let mut tally = Tally::default();
    if !options.engine {
        rust::run(&filter, &mut tally)?;
    }

    // These are slow, so a filter for `warning` or `our` should not start them by chance.
    let is_wanted = |name: &str| name.starts_with(&filter);
    let suites = suites::matching(&filter)?;
    let faults = faults::matching(is_wanted);
    let has_api = api::CHECKS.into_iter().any(is_wanted);
    let has_tour = is_wanted(demo::TOUR);
    if !suites.is_empty() || !faults.is_empty() || has_api || has_tour {
        let godot = Godot::locate()?;
        addon::stage()?;
        if !suites.is_empty() {
            engine::run(&godot, &suites, &filter, &mut tally)?;
        }
        if !faults.is_empty() {
            tally.section("faults", |tally| faults::run(&godot, &faults, tally))?;
        }
        if has_api {
            tally.section("api", |tally| api::check(&godot, tally))?;
        }
        if has_tour {
            tally.section("demo", |tally| {
                tally.judge(demo::TOUR, &demo::tour_problems(&godot)?);
                Ok(())
            })?;
        }
    }
    ensure!(!tally.is_empty(), "no test matches `{filter}`");
    Ok(tally.close())
}
