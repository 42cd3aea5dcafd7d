//! Where things are in the checkout, and the file and Cargo operations that every task needs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

pub fn root() -> PathBuf {
    // `cargo run` sets this too, which keeps a moved or copied checkout working.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let mut root = PathBuf::from(xtask);
    root.pop();
    root.pop();
    root
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn cargo() -> Command {
    cargo_at(env::var_os("CARGO").unwrap_or("cargo".into()))
}

pub fn cargo_at(program: OsString) -> Command {
    let mut cargo = Command::new(program);
    cargo.current_dir(root());
    // Build scripts that watch what `cargo run` set for xtask would otherwise run again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    cargo
}

pub fn succeed(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot start {:?}", command.get_program()))?;
    let arguments: Vec<_> = command.get_args().collect();
    ensure!(
        status.success(),
        "{:?} {arguments:?} failed ({status})",
        command.get_program()
    );
    Ok(())
}

/// What the command prints, if it succeeds.
pub fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_owned();
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {program:?}"))?;
    ensure!(
        output.status.success(),
        "{program:?} failed ({})",
        output.status
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(&file))
        .find(|path| path.is_file())
}

/// The files beneath `folder` that are not hidden: sorted, relative to it and written with `/`.
pub fn files_in(folder: &Path) -> Result<Vec<String>> {
    let mut files = Vec::new();
    if !folder.is_dir() {
        return Ok(files);
    }
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    for entry in walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(
                entry
                    .path()
                    .strip_prefix(folder)?
                    .to_string_lossy()
                    .replace('\\', "/"),
            );
        }
    }
    Ok(files)
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    make_parent(path)?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Leaves an identical file alone, so that Godot sees no change. Any other is replaced, not
/// overwritten, since overwriting a loaded library crashes the process that has it.
pub fn update(to: &Path, contents: &[u8]) -> Result<()> {
    match fs::read(to) {
        Ok(old) if old == contents => return Ok(()),
        Ok(_) => fs::remove_file(to)
            .with_context(|| format!("cannot replace {}; is Godot using it?", to.display()))?,
        Err(_) => {}
    }
    write(to, contents)
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    update(to, &read_bytes(from)?)
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    files_in(from)?
        .iter()
        .try_for_each(|file| copy(&from.join(file), &to.join(file)))
}

fn make_parent(path: &Path) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .with_context(|| format!("cannot make the folder of {}", path.display()))
}
