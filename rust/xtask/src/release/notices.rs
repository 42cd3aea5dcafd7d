//! The licences of the crates that are compiled into the libraries.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::workspace::{self, cargo, output_of};

const INTRODUCTION: &str = "\
Ride & Wield's libraries contain the Rust standard library (MIT OR Apache-2.0,
https://github.com/rust-lang/rust) and the crates below, all unmodified. The source of each is at the
address given. The Mozilla Public License 2.0 (MPL-2.0) is at https://mozilla.org/MPL/2.0/.
A Windows library that was built on Linux also contains start-up code from MinGW-w64
(https://www.mingw-w64.org) and GCC's unwinder (GPL-3.0 with the GCC Runtime Library Exception).
";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    /// `None` for this workspace's own crates.
    source: Option<String>,
    manifest_path: PathBuf,
}

pub fn text() -> Result<String> {
    // The metadata's own graph mixes in the features of xtask and the tests.
    let tree =
        "tree --package ride-and-wield --edges normal,no-proc-macro --target all --prefix none";
    let linked = output_of(cargo().args(tree.split(' ')))?;
    let is_linked = |package: &Package| {
        let version = format!("v{}", package.version);
        linked
            .lines()
            .any(|line| line.split(' ').take(2).eq([&package.name, &version]))
    };
    let metadata: Metadata = serde_json::from_str(&output_of(cargo().args([
        "metadata",
        "--format-version",
        "1",
    ]))?)?;

    let mut notices = format!("{INTRODUCTION}\n");
    let mut users_by_licence = BTreeMap::<String, Vec<&str>>::new();
    for package in metadata
        .packages
        .iter()
        .filter(|package| package.source.is_some() && is_linked(package))
    {
        let Package { name, version, .. } = package;
        let licence = package
            .license
            .as_ref()
            .with_context(|| format!("{name} names no licence"))?;
        writeln!(
            notices,
            "{name} {version}, {licence}, {}",
            package.repository.as_deref().unwrap_or("no address given")
        )?;
        for entry in fs::read_dir(package.manifest_path.with_file_name(""))? {
            let entry = entry?;
            let file = entry.file_name().to_string_lossy().to_uppercase();
            if entry.path().is_file()
                && ["LICEN", "COPYING", "NOTICE"]
                    .iter()
                    .any(|start| file.starts_with(start))
            {
                users_by_licence
                    .entry(workspace::read(&entry.path())?.trim().into())
                    .or_default()
                    .push(name);
            }
        }
    }
    for (licence, users) in users_by_licence {
        writeln!(
            notices,
            "\n{:=<80}\n{}\n{:=<80}\n\n{licence}",
            "",
            users.join(", "),
            ""
        )?;
    }
    Ok(notices)
}
