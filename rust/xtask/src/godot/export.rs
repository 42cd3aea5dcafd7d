//! Exports a project as a release build for this machine.

use std::env::{self, consts::OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::official::{self, Release};
use super::process::{self, PATIENCE, Run};
use super::{Godot, arch};
use crate::workspace;

pub struct Export {
    pub run: Run,
    /// Starts the exported game as `Godot::headless` starts a project.
    pub game: Command,
}

impl Godot {
    /// `None` where no template is known to match this editor.
    pub fn release_template(&self) -> Result<Option<PathBuf>> {
        let name = match OS {
            "linux" => format!("linux_release.{}", arch()),
            "windows" => format!("windows_release_{}.exe", arch()),
            _ => return Ok(None),
        };
        if let Some(path) = env::var_os("GODOT_RELEASE_TEMPLATE").filter(|path| !path.is_empty()) {
            return Ok(Some(std::path::absolute(path)?));
        }
        let debian = [
            "godot-template-release",
            "../root/usr/bin/godot-template-release",
        ];
        let mut beside = debian
            .iter()
            .filter_map(|path| Some(self.program.parent()?.join(path)));
        if let Some(path) = beside.find(|path| path.is_file()) {
            return Ok(Some(path));
        }
        let is_pinned = self
            .version
            .starts_with(&format!("{}.stable.official", official::VERSION));
        is_pinned
            .then(|| Release::pinned()?.template(&name))
            .transpose()
    }

    /// Writes the project's `export_presets.cfg`, so the project should be a scratch copy.
    pub fn export(&self, project: &Path, template: &Path, folder: &Path) -> Result<Export> {
        let (platform, extension) = if OS == "windows" {
            ("Windows Desktop", "exe")
        } else {
            ("Linux", arch())
        };
        let preset = format!(
            "[preset.0]\nname=\"Game\"\nplatform=\"{platform}\"\nrunnable=true\n\
             export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
             [preset.0.options]\ncustom_template/release={template:?}\n\
             binary_format/architecture=\"{}\"\napplication/modify_resources=false\n",
            arch()
        );
        workspace::write(&project.join("export_presets.cfg"), preset)?;
        fs::create_dir_all(folder)?;
        let program = folder.join(format!("game.{extension}"));
        let mut export = self.on(project);
        export
            .args(["--headless", "--export-release", "Game"])
            .arg(&program);
        let run = process::capture(&mut export, PATIENCE)?;
        let mut game = Command::new(program);
        game.current_dir(folder)
            .args(["--headless", "--fixed-fps", "60"])
            .env("GODOT_SILENCE_ROOT_WARNING", "1");
        Ok(Export { run, game })
    }
}
