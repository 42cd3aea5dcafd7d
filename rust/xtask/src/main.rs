//! The project's commands: `cargo xtask --help`.

mod addon;
mod api;
mod bench;
mod demo;
mod godot;
mod imports;
mod manual;
mod release;
mod test;
mod typed_scripts;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use godot::Godot;

/// Builds, tests and packages Ride & Wield.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the addon and open the showcase
    Demo(demo::Options),
    /// Run the Rust and engine tests
    Test(test::Options),
    /// Run the benchmarks on an optimised library
    Bench(bench::Options),
    /// Run riders, mounts and items at random for a long time, checking them in every frame
    Soak(bench::SoakOptions),
    /// Build the addon and copy it into tests/ and godot-project/
    Stage,
    /// Rewrite the API snapshot and the class reference
    Docs {
        /// Build the manual as a site in target/site instead, with mdBook
        #[arg(long)]
        site: bool,
    },
    /// Render the manual's pictures again
    Pictures(manual::pictures::Options),
    /// Check that the Rust code imports only what its folder may
    CheckImports,
    /// Compile the GDScript outside tests/, with untyped declarations as errors
    CheckScripts,
    /// Type-check the addon for other platforms
    CheckPlatforms(release::cross::CheckOptions),
    /// Write the release zip
    Dist(release::dist::Options),
    /// Write the zip of C# wrappers
    Csharp,
    /// Check that the release zip imports, runs and exports in a new project
    DropIn(release::drop_in::Options),
    /// Print the path of the Godot that these commands use, fetching it if need be
    Godot {
        /// Fetch the official release, whatever else is installed
        #[arg(long)]
        official: bool,
    },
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
        Task::Demo(options) => demo::run(&options),
        Task::Test(options) => test::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Soak(options) => bench::soak(&options),
        Task::Stage => addon::stage().map(|()| true),
        Task::Docs { site: false } => api::update(),
        Task::Docs { site: true } => manual::site::build().map(|()| true),
        Task::Pictures(options) => manual::pictures::run(&options),
        Task::CheckImports => imports::run(),
        Task::CheckScripts => typed_scripts::run(),
        Task::CheckPlatforms(options) => release::cross::check(&options).map(|()| true),
        Task::Dist(options) => release::dist::run(&options).map(|_| true),
        Task::Csharp => release::csharp::run().map(|()| true),
        Task::DropIn(options) => release::drop_in::run(&options),
        Task::Godot { official } => {
            let godot = if official {
                Godot::official()
            } else {
                Godot::locate()
            };
            println!("{}", godot?.program().display());
            Ok(true)
        }
    }
}
