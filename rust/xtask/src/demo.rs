//! `cargo xtask demo`: opens the showcase, or plays its scripted tour.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::addon;
use crate::godot::Godot;
use crate::godot::process::{self, SCENE_PATIENCE};
use crate::test::Tally;
use crate::workspace::root;

pub const TOUR: &str = "demo::tour";
const CLOSING_LINE: &str = "TOUR PASSED";

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Options {
    /// Play the scripted tour with no window, and check each step
    #[arg(long)]
    headless: bool,
    /// Play, and let others join
    #[arg(long)]
    host: bool,
    /// Join a host or a server
    #[arg(long, value_name = "ADDRESS")]
    join: Option<String>,
    /// Run a dedicated server, with no window
    #[arg(long)]
    server: bool,
}

pub fn run(options: &Options) -> Result<bool> {
    let godot = Godot::locate()?;
    addon::stage()?;
    if options.headless {
        let run = process::relay(&mut tour(&godot)?, SCENE_PATIENCE)?;
        let mut tally = Tally::default();
        tally.judge(TOUR, &run.problems_before(CLOSING_LINE));
        return Ok(tally.close());
    }
    godot.import(&project())?;
    let mut command = godot.on(&project());
    match &options.join {
        Some(address) => command.args(["--", "--join", address]),
        None if options.host => command.args(["--", "--host"]),
        None if options.server => command.args(["--headless", "--", "--server"]),
        None => &mut command,
    };
    Ok(command.status()?.success())
}

pub fn tour_problems(godot: &Godot) -> Result<Vec<String>> {
    Ok(process::capture(&mut tour(godot)?, SCENE_PATIENCE)?.problems_before(CLOSING_LINE))
}

pub fn project() -> PathBuf {
    root().join("godot-project")
}

fn tour(godot: &Godot) -> Result<Command> {
    godot.import(&project())?;
    let mut command = godot.headless(&project());
    command.args(["--", "--tour"]);
    Ok(command)
}
