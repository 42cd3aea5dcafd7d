//! Finds a Godot that is new enough, or gets one.

use std::env::{self, consts::OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Godot;
use super::official::Release;
use super::process::{self, PATIENCE};
use crate::workspace::{on_path, output_of};

const OLDEST: (u32, u32) = (4, 6);

impl Godot {
    /// Tries `$GODOT`, `PATH` and the cache. Failing those it unpacks Debian's packages on a Debian
    /// host, and downloads the official release anywhere else.
    pub fn locate() -> Result<Self> {
        if let Some(program) = env::var_os("GODOT").filter(|value| !value.is_empty()) {
            return Self::at(inside_bundle(program.into()))
                .context("the GODOT variable must name Godot 4.6 or newer");
        }
        let debian = cache()?.join("godot-debian");
        let known = [
            on_path("godot"),
            on_path("godot4"),
            Some(debian.join("bin/godot")),
            Release::pinned()?.cached_editor(),
        ];
        if let Some(godot) = known
            .into_iter()
            .flatten()
            .find_map(|program| Self::at(program).ok())
        {
            return Ok(godot);
        }
        if is_debian() {
            Self::from_debian(&debian)
        } else {
            Self::official()
        }
    }

    pub fn official() -> Result<Self> {
        Self::at(Release::pinned()?.editor()?)
    }

    fn from_debian(prefix: &Path) -> Result<Self> {
        eprintln!("Unpacking Debian's Godot into {}", prefix.display());
        let mut script = Command::new("bash");
        script
            .args(["-c", include_str!("install-debian.sh"), "install-debian.sh"])
            .arg(prefix);
        let launcher = output_of(&mut script).context(
            "cannot get Godot from Debian; run `cargo xtask godot --official`, or set GODOT to Godot 4.6 or newer",
        )?;
        Self::at(launcher.into())
    }

    fn at(program: PathBuf) -> Result<Self> {
        let run = process::capture(
            Command::new(&program).args(["--headless", "--version"]),
            PATIENCE,
        )?;
        let (version, number) = run
            .log
            .iter()
            .find_map(|line| Some((line.clone(), version_number(line)?)))
            .with_context(|| format!("{} printed no version", program.display()))?;
        ensure!(number >= OLDEST, "{} is Godot {version}", program.display());
        Ok(Self { program, version })
    }
}

/// The user's cache folder, which every checkout shares.
pub fn cache() -> Result<PathBuf> {
    let variable = if OS == "windows" {
        "LOCALAPPDATA"
    } else {
        "XDG_CACHE_HOME"
    };
    let in_home = if OS == "macos" {
        "Library/Caches"
    } else {
        ".cache"
    };
    env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(in_home)))
        .with_context(|| format!("no cache folder; set {variable}"))
}

/// Keeps a run of Godot away from the user's cache. Each system finds that by another variable.
pub fn use_cache_in(folder: &Path, godot: &mut Command) {
    let variable = match OS {
        "windows" => "LOCALAPPDATA",
        "macos" => "HOME",
        _ => "XDG_CACHE_HOME",
    };
    godot.env(variable, folder);
}

/// What a Mac shows as the program is a folder, with the real one inside.
fn inside_bundle(program: PathBuf) -> PathBuf {
    if program.extension().is_some_and(|end| end == "app") {
        program.join("Contents/MacOS/Godot")
    } else {
        program
    }
}

fn is_debian() -> bool {
    fs::read_to_string("/etc/os-release")
        .is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

fn version_number(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.split('.').map(str::parse);
    Some((parts.next()?.ok()?, parts.next()?.ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mac_application_stands_for_the_program_inside_it() {
        assert_eq!(
            inside_bundle("Applications/Godot.app/".into()),
            Path::new("Applications/Godot.app/Contents/MacOS/Godot")
        );
        assert_eq!(inside_bundle("godot.exe".into()), Path::new("godot.exe"));
    }

    #[test]
    fn versions_compare_as_numbers() {
        let is_new_enough = |text| version_number(text).map(|number| number >= OLDEST);
        assert_eq!(is_new_enough("4.6.stable.official.89cea1439"), Some(true));
        assert_eq!(is_new_enough("4.10.1.rc1"), Some(true));
        assert_eq!(is_new_enough("4.5.1.stable"), Some(false));
        assert_eq!(is_new_enough("3.6.stable"), Some(false));
        assert_eq!(is_new_enough("WARNING: running as root."), None);
    }
}
