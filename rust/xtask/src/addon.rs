//! Builds the extension's libraries and copies the addon into Godot projects.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::workspace::{self, cargo, files_in, root, succeed, target};

/// Where the addon lies, in the checkout and in any project.
pub const FOLDER: &str = "addons/ride_and_wield";

/// Builds the unoptimised editor library and gives the addon to both projects.
pub fn stage() -> Result<()> {
    succeed(cargo().args(["build", "--package", "ride-and-wield"]))?;
    let built = target().join(format!("debug/{DLL_PREFIX}ride_and_wield{DLL_SUFFIX}"));
    workspace::copy(&built, &root().join(FOLDER).join(library_path("editor")))?;
    install(&root().join("tests"))?;
    install(&root().join("godot-project"))
}

/// The path that the `.gdextension` gives for this platform.
fn library_path(flavour: &str) -> PathBuf {
    let arch = if OS == "macos" { "universal" } else { ARCH };
    format!("bin/{DLL_PREFIX}ride_and_wield.{OS}.{flavour}.{arch}{DLL_SUFFIX}").into()
}

/// Copies, because symbolic links need special rights on Windows.
pub fn install(project: &Path) -> Result<()> {
    let (from, to) = (root().join(FOLDER), project.join(FOLDER));
    for file in files_in(&to)? {
        let source = file.trim_end_matches(".uid").trim_end_matches(".import");
        if !from.join(source).exists() {
            fs::remove_file(to.join(file))?;
        }
    }
    workspace::copy_folder(&from, &to)
}
