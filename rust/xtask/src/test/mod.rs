//! `cargo xtask test`: every kind of test, and one count at the end.

mod engine;
mod report;
mod rust;
mod suites;
mod tally;

use anyhow::{Result, ensure};

use crate::addon;
use crate::godot::Godot;
use tally::Tally;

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
    let suites = suites::matching(&filter)?;
    if !suites.is_empty() {
        let godot = Godot::locate()?;
        addon::stage()?;
        engine::run(&godot, &suites, &filter, &mut tally)?;
    }
    ensure!(!tally.is_empty(), "no test matches `{filter}`");
    println!("{tally}");
    Ok(tally.failed == 0)
}
