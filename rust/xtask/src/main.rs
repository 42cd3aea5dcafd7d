//! The project's commands: `cargo xtask --help`.

mod addon;
mod godot;
mod test;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Builds, tests and packages Ride & Wield.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the Rust and engine tests
    Test(test::Options),
    /// Build the addon and copy it into tests/ and godot-project/
    Stage,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Whether everything that the task checks passed.
fn run(task: Task) -> Result<bool> {
    match task {
        Task::Test(options) => test::run(&options),
        Task::Stage => addon::stage().map(|()| true),
    }
}
