//! `cargo xtask drop-in`: tries the release zip in a new project outside the checkout.

use std::fs::{self, File};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::dist;
use crate::addon;
use crate::godot::process::{PATIENCE, SCENE_PATIENCE, capture};
use crate::godot::{self, Godot};
use crate::test::Tally;
use crate::workspace::{self, cargo, root, succeed, target};

const CLOSING_LINE: &str = "DROP-IN PASSED";
/// Makes `tests/drop_in/main.gd` play the starter's playground.
const PLAYGROUND: [&str; 2] = ["--", "--playground"];

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Options {
    /// Try this zip, and build nothing
    #[arg(long, value_name = "FILE")]
    zip: Option<PathBuf>,
    /// Build and try the zip in a fresh `git clone` of the last commit
    #[arg(long)]
    clone: bool,
}

pub fn run(options: &Options) -> Result<bool> {
    let scratch = tempfile::Builder::new()
        .prefix("ride and wield ")
        .tempdir()?;
    if options.clone {
        return in_fresh_clone(&scratch.path().join("clone"));
    }
    let godot = Godot::locate()?;
    let zip = options
        .zip
        .clone()
        .map_or_else(|| dist::run(&dist::Options::default()), Ok)?;
    let project = scratch.path().join("project");
    workspace::copy_folder(&root().join("tests/drop_in"), &project)?;
    fs::rename(project.join("settings.cfg"), project.join("project.godot"))?;
    ZipArchive::new(Cursor::new(workspace::read_bytes(&zip)?))?.extract(&project)?;

    let mut tally = Tally::default();
    let mut import = godot.on(&project);
    // With no cached engine help either, as on a new build server. The export below has it.
    godot::use_cache_in(scratch.path(), import.args(["--headless", "--import"]));
    let import = capture(&mut import, PATIENCE)?;
    tally.judge("drop-in::cold_import", &import.problems());
    let mut game = godot.headless(&project);
    tally.judge("drop-in::run", &play(&mut game)?);
    tally.judge("drop-in::playground", &play(game.args(PLAYGROUND))?);

    if let Some(template) = godot.release_template()? {
        // Users' build servers export straight from a fresh checkout.
        fs::remove_dir_all(project.join(".godot"))?;
        let mut export = godot.export(&project, &template, &scratch.path().join("game"))?;
        tally.judge("drop-in::cold_export", &export.run.problems());
        if export.run.ending.is_ok() {
            tally.judge("drop-in::exported_run", &play(&mut export.game)?);
            let mut problems = play(export.game.args(PLAYGROUND))?;
            problems.retain(|problem| !is_release_template_noise(problem));
            tally.judge("drop-in::exported_playground", &problems);
        }
    } else {
        tally.skip(
            "drop-in::cold_export",
            "no release template is known for this Godot",
        );
    }
    fs::remove_dir_all(project.join(addon::FOLDER).join("starter"))?;
    let import = capture(
        godot.on(&project).args(["--headless", "--import"]),
        PATIENCE,
    )?;
    let problems = [import.problems(), play(&mut godot.headless(&project))?];
    tally.judge("drop-in::without_starter", &problems.concat());
    tally.judge(
        "drop-in::other_precision",
        &other_precision_problems(&godot, &project)?,
    );
    Ok(tally.close())
}

fn play(game: &mut Command) -> Result<Vec<String>> {
    Ok(capture(game, SCENE_PATIENCE)?.problems_before(CLOSING_LINE))
}

/// Some release templates fail to disconnect the engine's own unnamed callables, such as those of
/// any Control that leaves a Container, in a project with no addon too (godot#94868).
fn is_release_template_noise(problem: &str) -> bool {
    problem.contains("disconnect a nonexistent connection") && problem.contains("callable: ''.")
}

/// An engine of the other precision must refuse the addon before any of its code runs. Swapping
/// the tags in the `.gdextension` puts this engine in the place of a double-precision one.
fn other_precision_problems(godot: &Godot, project: &Path) -> Result<Vec<String>> {
    let extension = format!("{}/ride_and_wield.gdextension", addon::FOLDER);
    let manifest = workspace::read(&project.join(&extension))?;
    workspace::write(
        &project.join(&extension),
        manifest.replace(".single", ".double"),
    )?;
    workspace::write(
        &project.join(".godot/extension_list.cfg"),
        format!("res://{extension}\n"),
    )?;
    let run = capture(
        godot.headless(project).args(["--quit-after", "2"]),
        PATIENCE,
    )?;
    let says = |text| run.log.iter().any(|line| line.contains(text));
    let is_refused = says("No GDExtension library found") && !says("godot-rust");
    let mut problems = Vec::from_iter(run.ending.clone().err());
    if !is_refused {
        problems.push(format!("it was not refused:\n{}", run.log.join("\n")));
    }
    Ok(problems)
}

fn in_fresh_clone(clone: &Path) -> Result<bool> {
    // `--no-local` takes the path that a remote URL does, so only committed files arrive.
    succeed(
        Command::new("git")
            .args(["clone", "--quiet", "--no-local"])
            .arg(root())
            .arg(clone),
    )?;
    for built in ["release", "game"] {
        seed(&target().join(built), &clone.join("target").join(built))?;
    }
    let mut xtask = cargo();
    xtask
        .current_dir(clone)
        .env_remove("CARGO_TARGET_DIR")
        .args(["xtask", "drop-in"]);
    Ok(xtask.status()?.success())
}

/// Saves compiling the bindings twice more. The copies keep their dates, so Cargo reuses the
/// dependencies and rebuilds the workspace's crates, whose sources are newer in the clone.
fn seed(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return Ok(());
    }
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), &copy)?;
            File::options()
                .write(true)
                .open(copy)?
                .set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}
