//! `cargo xtask bench` and `cargo xtask soak`: long runs of a scene on an optimised library.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::addon::{self, Library};
use crate::godot::Godot;
use crate::godot::process::{self, Patience, SCENE_PATIENCE};
use crate::test::Tally;
use crate::workspace::{self, root, target};

const SCENE: &str = "bench/main.tscn";
const SOAK_SCENE: &str = "soak/main.tscn";
const PATIENCE: Patience = Patience {
    silence: Duration::from_secs(20 * 60),
    total: Duration::from_secs(3 * 60 * 60),
    ..SCENE_PATIENCE
};

#[derive(clap::Args)]
pub struct Options {
    /// Run in the editor's binary, whose slower GDScript flatters the addon, for want of an export template
    #[arg(long)]
    editor_build: bool,
    /// How many times each case and its baseline take turns
    #[arg(long, default_value_t = 11)]
    rounds: u32,
    /// Run only the cases whose title contains this
    #[arg(default_value = "")]
    filter: String,
}

#[derive(clap::Args)]
pub struct SoakOptions {
    #[arg(long, default_value_t = 1)]
    seed: u32,
    #[arg(long, default_value_t = 100_000)]
    frames: u32,
}

pub fn run(options: &Options) -> Result<bool> {
    let (godot, tests) = (Godot::locate()?, root().join("tests"));
    let mut command = if options.editor_build {
        in_editor_build(&godot, &tests, SCENE)?
    } else {
        exported(&godot, &tests)?
    };
    command.args([
        "--".into(),
        format!("--filter={}", options.filter),
        format!("--rounds={}", options.rounds),
    ]);
    judge("bench", command, "BENCH DONE")
}

/// In the editor's binary, which checks more and counts the engine's memory.
pub fn soak(options: &SoakOptions) -> Result<bool> {
    let mut command = in_editor_build(&Godot::locate()?, &root().join("tests"), SOAK_SCENE)?;
    command.args([
        "--".into(),
        format!("--seed={}", options.seed),
        format!("--frames={}", options.frames),
    ]);
    judge("soak", command, "SOAK DONE")
}

fn judge(name: &str, mut command: Command, closing_line: &str) -> Result<bool> {
    let run = process::relay(&mut command, PATIENCE)?;
    let mut tally = Tally::default();
    tally.judge(name, &run.problems_before(closing_line));
    Ok(tally.close())
}

fn in_editor_build(godot: &Godot, tests: &Path, scene: &str) -> Result<Command> {
    addon::install(tests)?;
    put_library(tests, Library::Debug, &Library::Debug.build()?)?;
    godot.import(tests)?;
    // A scene needs no editor tools, so the library that games ship with can take the editor's place.
    put_library(tests, Library::Editor, &Library::Game.build_with_probe()?)?;
    let mut command = godot.headless(tests);
    command.arg(format!("res://{scene}"));
    Ok(command)
}

fn exported(godot: &Godot, tests: &Path) -> Result<Command> {
    let template = godot
        .release_template()?
        .context("no export template; set GODOT_RELEASE_TEMPLATE, or pass --editor-build")?;
    let scratch = target().join("bench");
    let project = scratch.join("project");
    if scratch.exists() {
        fs::remove_dir_all(&scratch)?;
    }
    for folder in ["bench", "support"] {
        workspace::copy_folder(&tests.join(folder), &project.join(folder))?;
    }
    let settings = format!(
        "config_version=5\n[application]\nrun/main_scene=\"res://{SCENE}\"\nrun/flush_stdout_on_print=true\n"
    );
    workspace::write(&project.join("project.godot"), settings)?;
    addon::install(&project)?;
    // The editor only exports here, so its library need not be optimised.
    put_library(&project, Library::Debug, &Library::Debug.build()?)?;
    put_library(&project, Library::Game, &Library::Game.build_with_probe()?)?;
    let export = godot.export(&project, &template, &scratch.join("game"))?;
    ensure!(
        export.run.ending.is_ok(),
        "the export failed:\n{}",
        export.run.problems().join("\n")
    );
    Ok(export.game)
}

fn put_library(project: &Path, slot: Library, built: &Path) -> Result<()> {
    let folder = project.join(addon::FOLDER);
    workspace::copy(built, &folder.join(slot.path_in_addon()))
}
