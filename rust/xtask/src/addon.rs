//! Builds the extension's libraries, and copies the addon into Godot projects.

use std::collections::BTreeMap;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::godot;
use crate::workspace::{self, cargo, files_in, read_bytes, root, succeed, target};

/// Where the addon lies, in the checkout and in any project.
pub const FOLDER: &str = "addons/ride_and_wield";

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    /// For the editor, unoptimised and with the bindings' strict checks.
    Debug,
    /// For the editor, optimised.
    Editor,
    /// For exported games: optimised, with no editor tools or help.
    Game,
}

impl Library {
    /// Builds for this machine, and gives the file's path.
    pub fn build(self) -> Result<PathBuf> {
        self.build_for(None, &[])
    }

    /// The same, with the counters that the benchmarks and the soak read.
    pub fn build_with_probe(self) -> Result<PathBuf> {
        self.build_for(None, &["--features", "probe"])
    }

    /// As `build`, but for both of a Mac's processors.
    pub fn build_to_ship(self) -> Result<PathBuf> {
        if OS != "macos" {
            return self.build();
        }
        let universal = self.target_folder().join("universal.dylib");
        let mut lipo = Command::new("lipo");
        for triple in ["aarch64-apple-darwin", "x86_64-apple-darwin"] {
            lipo.arg(self.build_for(Some(triple), &[])?);
        }
        succeed(lipo.args(["-create", "-output"]).arg(&universal))?;
        Ok(universal)
    }

    /// The word for it in a file name.
    pub fn flavour(self) -> &'static str {
        if self == Self::Game {
            "release"
        } else {
            "editor"
        }
    }

    /// The path inside the addon that the `.gdextension` gives for this platform.
    pub fn path_in_addon(self) -> String {
        let flavour = self.flavour();
        let arch = if OS == "macos" {
            "universal"
        } else {
            godot::arch()
        };
        format!("bin/{DLL_PREFIX}ride_and_wield.{OS}.{flavour}.{arch}{DLL_SUFFIX}")
    }

    fn build_for(self, triple: Option<&str>, features: &[&str]) -> Result<PathBuf> {
        let mut folder = self.target_folder();
        let mut command = cargo();
        command
            .args(["build", "--package", "ride-and-wield", "--target-dir"])
            .arg(&folder);
        if let Some(triple) = triple {
            command.args(["--target", triple]);
            folder.push(triple);
        }
        let (flags, profile): (&[&str], _) = match self {
            Self::Debug => (&[], "debug"),
            Self::Editor => (&["--release"], "release"),
            Self::Game => (&["--release", "--no-default-features"], "release"),
        };
        succeed(command.args(flags).args(features))?;
        Ok(folder
            .join(profile)
            .join(format!("{DLL_PREFIX}ride_and_wield{DLL_SUFFIX}")))
    }

    /// The two optimised libraries have one file name, so in one folder each would evict the other.
    fn target_folder(self) -> PathBuf {
        if self == Self::Game {
            target().join("game")
        } else {
            target()
        }
    }
}

/// The text of the `.gdextension`.
pub fn manifest() -> Result<String> {
    workspace::read(&root().join(FOLDER).join("ride_and_wield.gdextension"))
}

/// Builds the debug library and gives the addon to both projects.
pub fn stage() -> Result<()> {
    let in_checkout = root().join(FOLDER).join(Library::Debug.path_in_addon());
    workspace::copy(&Library::Debug.build()?, &in_checkout)?;
    install(&root().join("tests"))?;
    install(&root().join("godot-project"))
}

/// Copies the staged addon, because symbolic links need special rights on Windows.
pub fn install(project: &Path) -> Result<()> {
    let folder = project.join(FOLDER);
    let files = files()?;
    for file in files_in(&folder)? {
        // On Windows an open editor loads a copy of the library, and that cannot be removed.
        let is_editors_copy = file.starts_with("bin/~");
        if !is_editors_copy && !files.contains_key(file.trim_end_matches(".import")) {
            fs::remove_file(folder.join(file))?;
        }
    }
    files
        .iter()
        .try_for_each(|(file, contents)| workspace::update(&folder.join(file), contents))
}

/// The addon's files by their path inside it, with a `.uid` file wherever Godot wants one.
pub fn files() -> Result<BTreeMap<String, Vec<u8>>> {
    let folder = root().join(FOLDER);
    let mut files = BTreeMap::new();
    for file in files_in(&folder)? {
        if [".gd", ".gdextension", ".gdshader", ".gdshaderinc"]
            .iter()
            .any(|end| file.ends_with(end))
        {
            files.insert(format!("{file}.uid"), uid_of(&file).into_bytes());
        }
        files.insert(file.clone(), read_bytes(&folder.join(file))?);
    }
    Ok(files)
}

/// Derived from the path, so that users' references survive an upgrade. Godot writes a 63-bit id
/// in base 34, and twelve such digits always fit.
fn uid_of(file: &str) -> String {
    const DIGITS: &[u8; 34] = b"abcdefghijklmnopqrstuvwxy012345678";
    let hash = Sha256::digest(format!("{FOLDER}/{file}"));
    // The first digit is never zero, which Godot would drop when it writes the id back.
    let digit = |(place, byte): (usize, &u8)| {
        char::from(DIGITS[(usize::from(*byte) % 34).max(usize::from(place == 0))])
    };
    format!(
        "uid://{}\n",
        hash.iter()
            .take(12)
            .enumerate()
            .map(digit)
            .collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gdextension_names_this_platforms_libraries() {
        let manifest = manifest().unwrap();
        for library in [Library::Editor, Library::Game] {
            assert!(manifest.contains(&format!("\"{}\"", library.path_in_addon())));
        }
    }

    #[test]
    fn ids_never_change() {
        assert_eq!(uid_of("ride_and_wield.gdextension"), "uid://v423pxeov2fo\n");
    }
}
