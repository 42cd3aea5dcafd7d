//! Finding Godot, running it and judging its log.

pub mod display;
mod export;
mod import;
mod locate;
mod official;
pub mod process;

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use locate::{cache, use_cache_in};

pub struct Godot {
    program: PathBuf,
    /// As `--version` prints it.
    version: String,
}

impl Godot {
    pub fn program(&self) -> &Path {
        &self.program
    }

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

/// Godot's name for this machine's processor.
pub fn arch() -> &'static str {
    if ARCH == "aarch64" { "arm64" } else { ARCH }
}
