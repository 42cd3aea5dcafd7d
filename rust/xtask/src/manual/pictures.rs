//! `cargo xtask pictures`: renders the manual's pictures with the scripts in `tests/pictures`.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::{IMAGES, animation};
use crate::godot::Godot;
use crate::godot::display::Display;
use crate::godot::process::{self, Patience, SCENE_PATIENCE};
use crate::test::Tally;
use crate::workspace::{self, files_in, root};
use crate::{addon, demo};

/// The end of the name of a file that is to become a GIF. A script prints each file that it writes.
const FRAMES: &str = ".frames";
/// A software renderer may take minutes over one GIF.
const RENDER_PATIENCE: Patience = Patience {
    silence: Duration::from_secs(15 * 60),
    ..SCENE_PATIENCE
};
/// Scripts draw in viewports of their own, so the window only wastes time.
const SMALL_WINDOW: &[&str] = &["--resolution", "64x64"];

/// One run of a script, which writes some of the manual's pictures.
struct Job {
    script: &'static str,
    arguments: &'static [&'static str],
    needs_models: bool,
}

const JOBS: &[Job] = &[
    Job::of("motion"),
    Job::of("showcase"),
    Job::of("showcase").with(&["models"]).with_models(),
    Job::of("approach"),
    Job::of("crowds"),
    Job::of("seated").with_models(),
    Job::of("cars").with_models(),
    Job::of("riding").with_models(),
    Job::of("holds").with_models(),
    Job::of("slots").with_models(),
    Job::of("first_person").with_models(),
    Job::of("editor").with_models(),
];

impl Job {
    const fn of(script: &'static str) -> Self {
        Self {
            script,
            arguments: &[],
            needs_models: false,
        }
    }

    const fn with(self, arguments: &'static [&'static str]) -> Self {
        Self { arguments, ..self }
    }

    const fn with_models(self) -> Self {
        Self {
            needs_models: true,
            ..self
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// Run only this script of tests/pictures, such as `holds`
    script: Option<String>,
    /// For the script, in place of the manual's pictures; its first lines say what it takes
    #[arg(last = true, requires = "script")]
    arguments: Vec<String>,
}

pub fn run(options: &Options) -> Result<bool> {
    if let Some(script) = &options.script {
        let path = path_of(script);
        ensure!(path.is_file(), "there is no script {}", path.display());
    }
    let studio = Studio {
        godot: Godot::locate()?,
        display: Display::open()?.context("there is no screen to draw on: install Xvfb")?,
    };
    addon::stage()?;
    studio.godot.import(&demo::project())?;

    let started = SystemTime::now();
    let mut tally = Tally::default();
    let is_wanted = |job: &&Job| {
        options
            .script
            .as_ref()
            .is_none_or(|name| name == job.script)
    };
    let jobs: Vec<_> = JOBS.iter().filter(is_wanted).collect();
    match &options.script {
        Some(script) if jobs.is_empty() || !options.arguments.is_empty() => {
            let arguments: Vec<_> = options.arguments.iter().map(String::as_str).collect();
            tally.judge(script, &studio.render(script, &arguments)?);
        }
        _ => {
            for job in jobs {
                let name = [&[job.script], job.arguments].concat().join(" ");
                if job.needs_models && !models().is_dir() {
                    tally.skip(&name, "needs the models of $RIDE_AND_WIELD_ASSETS");
                } else {
                    let problems = studio.render(job.script, job.arguments)?;
                    tally.judge(&name, &problems);
                }
            }
        }
    }
    if options.script.is_none() && models().is_dir() {
        tally.judge("every picture", &not_written_since(started)?);
    }
    println!("{IMAGES} holds {:.1} MB", total_bytes()? as f64 / 1e6);
    Ok(tally.close())
}

pub fn total_bytes() -> Result<u64> {
    let folder = root().join(IMAGES);
    files_in(&folder)?
        .iter()
        .map(|file| Ok(folder.join(file).metadata()?.len()))
        .sum()
}

struct Studio {
    godot: Godot,
    display: Display,
}

impl Studio {
    /// Gives the problems in the script's log.
    fn render(&self, script: &str, arguments: &[&str]) -> Result<Vec<String>> {
        let mut command = self.godot.on(&demo::project());
        self.display.show(&mut command);
        command
            .args(SMALL_WINDOW)
            .args(["--no-header", "--disable-vsync", "--script"])
            .arg(path_of(script))
            .arg("--")
            .args(arguments);
        let run = process::relay(&mut command, RENDER_PATIENCE)?;
        for line in &run.log {
            if let Some(gif) = line.strip_suffix(FRAMES) {
                let frames = workspace::read_bytes(Path::new(line))?;
                fs::remove_file(line)?;
                let encoded = animation::encode(&frames).with_context(|| line.clone())?;
                workspace::write(Path::new(gif), encoded)?;
            }
        }
        Ok(run.problems())
    }
}

fn path_of(script: &str) -> PathBuf {
    root().join(format!("tests/pictures/{script}.gd"))
}

/// The optional third-party models, where the tests look for them too.
fn models() -> PathBuf {
    let named = env::var_os("RIDE_AND_WIELD_ASSETS").filter(|path| !path.is_empty());
    named.map_or_else(|| root().join("../shared/assets"), PathBuf::from)
}

fn not_written_since(time: SystemTime) -> Result<Vec<String>> {
    let folder = root().join(IMAGES);
    let mut problems = Vec::new();
    for file in files_in(&folder)? {
        if folder.join(&file).metadata()?.modified()? < time {
            problems.push(format!("no script wrote {IMAGES}/{file}"));
        }
    }
    Ok(problems)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_has_its_script() {
        for job in JOBS {
            assert!(path_of(job.script).is_file(), "{}", job.script);
        }
    }
}
