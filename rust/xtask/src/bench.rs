//! `cargo xtask bench`: runs `tests/bench/main.tscn` on an optimised library.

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
const CLOSING_LINE: &str = "BENCH DONE";
const PATIENCE: Patience = Patience {
    silence: Duration::from_secs(20 * 60),
    total: Duration::from_secs(3 * 60 * 60),
    ..SCENE_PATIENCE
};

#[derive(clap::Args)]
pub struct Options {
    /// Run in an exported release build, where the engine and GDScript are as fast as in a shipped game
    #[arg(long)]
    exported: bool,
    /// Handed to the scene as `--filter=FILTER`
    filter: Option<String>,
}

pub fn run(options: &Options) -> Result<bool> {
    let tests = root().join("tests");
    ensure!(tests.join(SCENE).is_file(), "there is no tests/{SCENE}");
    let godot = Godot::locate()?;
    let mut command = if options.exported {
        exported(&godot, &tests)?
    } else {
        in_editor_build(&godot, &tests)?
    };
    command.arg("--").args(
        options
            .filter
            .iter()
            .map(|filter| format!("--filter={filter}")),
    );
    let run = process::relay(&mut command, PATIENCE)?;
    let mut tally = Tally::default();
    tally.judge("bench", &run.problems_before(CLOSING_LINE));
    Ok(tally.close())
}

fn in_editor_build(godot: &Godot, tests: &Path) -> Result<Command> {
    install(tests, &[Library::Editor])?;
    godot.import(tests)?;
    let mut command = godot.headless(tests);
    command.arg(format!("res://{SCENE}"));
    Ok(command)
}

fn exported(godot: &Godot, tests: &Path) -> Result<Command> {
    let template = godot
        .release_template()?
        .context("no export template; set GODOT_RELEASE_TEMPLATE")?;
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
    // The editor only exports here, so its library need not be optimised.
    install(&project, &[Library::Debug, Library::Game])?;
    let export = godot.export(&project, &template, &scratch.join("game"))?;
    ensure!(
        export.run.ending.is_ok(),
        "the export failed:\n{}",
        export.run.problems().join("\n")
    );
    Ok(export.game)
}

fn install(project: &Path, libraries: &[Library]) -> Result<()> {
    addon::install(project)?;
    let folder = project.join(addon::FOLDER);
    libraries.iter().try_for_each(|library| {
        workspace::copy(&library.build()?, &folder.join(library.path_in_addon()))
    })
}
