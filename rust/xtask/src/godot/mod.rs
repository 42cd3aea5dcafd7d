//! Finding Godot, running it and judging its log.

pub mod display;
mod import;
mod locate;
pub mod process;

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Godot {
    program: PathBuf,
}

impl Godot {
    pub fn on(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command
            .arg("--path")
            .arg(project)
            .env("GODOT_SILENCE_ROOT_WARNING", "1");
        command
    }

    /// No window, and frames of exactly 1/60 s that run as fast as they can.
    pub fn headless(&self, project: &Path) -> Command {
        let mut command = self.on(project);
        command.args(["--headless", "--fixed-fps", "60"]);
        command
    }
}
