//! `cargo xtask check-scripts`: compiles the showcase's GDScript, all of it typed.

use anyhow::Result;

use crate::godot::Godot;
use crate::godot::process::{self, PATIENCE};
use crate::workspace::{self, files_in, root};
use crate::{addon, demo};

const STRICT: &str =
    "[debug]\ngdscript/warnings/untyped_declaration=2\ngdscript/warnings/directory_rules={}\n";

pub fn run() -> Result<bool> {
    let godot = Godot::locate()?;
    addon::stage()?;
    // A copy, so that the stricter settings never reach the project itself.
    let scratch = tempfile::tempdir()?;
    let project = scratch.path();
    workspace::copy_folder(&demo::project(), project)?;
    workspace::copy(
        &root().join("tests/runner/load_scripts.gd"),
        &project.join("load_scripts.gd"),
    )?;
    godot.import(project)?;
    workspace::write(&project.join("override.cfg"), STRICT)?;

    let mut scripts = files_in(project)?;
    scripts.retain(|file| file.ends_with(".gd") && file != "load_scripts.gd");
    let mut command = godot.headless(project);
    command
        .args(["--script", "res://load_scripts.gd", "--"])
        .args(scripts.iter().map(|file| format!("res://{file}")));
    let problems = process::capture(&mut command, PATIENCE)?.problems_before("SCRIPTS LOADED");
    for problem in &problems {
        println!("{}", problem.replace("res://", "godot-project/"));
    }
    println!("{} scripts, {} problems", scripts.len(), problems.len());
    Ok(problems.is_empty())
}
