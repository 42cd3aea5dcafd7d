//! `cargo xtask csharp`: writes the zip of C# wrappers.
//!
//! They have a zip of their own because a C# project compiles every `.cs` file beneath its folder.

use std::fs;

use anyhow::Result;

use super::dist::{self, Files};
use crate::api;
use crate::workspace::{self, read_bytes, root, target};

const FOLDER: &str = "addons/ride_and_wield_csharp";

pub fn run() -> Result<()> {
    let sources = api::csharp_wrappers()?.into_iter();
    let mut files: Files = sources.map(|(name, text)| (name, text.into())).collect();
    files.insert("LICENSE".into(), read_bytes(&root().join("LICENSE"))?);

    // `tests/csharp` compiles this copy.
    let unpacked = target().join("dist/csharp");
    if unpacked.exists() {
        fs::remove_dir_all(&unpacked)?;
    }
    for (name, contents) in &files {
        workspace::write(&unpacked.join(name), contents)?;
    }
    let name = format!("ride_and_wield_csharp-{}.zip", env!("CARGO_PKG_VERSION"));
    let path = target().join("dist").join(name);
    workspace::write(&path, dist::zipped(FOLDER, &files)?)?;
    println!("{}", path.display());
    Ok(())
}
