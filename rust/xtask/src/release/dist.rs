//! `cargo xtask dist`: writes the release zip.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::cross::Builder;
use super::notices;
use super::platform::Platform;
use super::verdict::Verdict;
use crate::addon::{self, Library};
use crate::workspace::{self, files_in, read_bytes, root, target};

/// Contents by path inside the addon.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(clap::Args, Default)]
pub struct Options {
    /// Build for Windows, macOS and Linux, with cross compilers that are installed into the cache
    #[arg(long)]
    all: bool,
    /// Build for this platform with those compilers; may be given several times
    #[arg(long = "platform", value_name = "NAME")]
    platforms: Vec<Platform>,
    /// Also pack the libraries beneath this folder: the `target/dist/bin` of other platforms
    #[arg(long, value_name = "FOLDER")]
    libraries: Option<PathBuf>,
    /// Pack only those, and build nothing
    #[arg(long, requires = "libraries", conflicts_with_all = ["all", "platforms"])]
    no_build: bool,
}

/// Where a library has to load.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// On machines like the one that built it, with that machine's own compiler.
    Local,
    Everywhere,
}

pub fn run(options: &Options) -> Result<PathBuf> {
    let dist = target().join("dist");
    let mut files = addon::files()?;
    // What is staged in the checkout is a debug build.
    files.retain(|path, _| !path.starts_with("bin/"));
    files.extend(licences()?);
    if let Some(folder) = &options.libraries {
        for (path, contents) in libraries_in(folder, &addon::manifest()?)? {
            check(&path, &contents, Reach::Local)?;
            files.insert(path, contents);
        }
    }

    // Every tool is looked for before the first of the long builds.
    let builders = options.platforms().into_iter().map(Builder::new);
    let builders = builders.collect::<Result<Vec<_>>>()?;
    let mut add = |path: String, contents: Vec<u8>, reach| {
        check(&path, &contents, reach)?;
        workspace::update(&dist.join(&path), &contents)?;
        files.insert(path, contents);
        anyhow::Ok(())
    };
    for builder in &builders {
        for &library in builder.platform.libraries() {
            let path = builder.platform.path_in_addon(library);
            add(path, builder.build(library)?, Reach::Everywhere)?;
        }
    }
    if builders.is_empty() && !options.no_build {
        for library in [Library::Editor, Library::Game] {
            let contents = read_bytes(&library.build_to_ship()?)?;
            add(library.path_in_addon(), contents, Reach::Local)?;
        }
    }

    let path = dist.join(format!("ride_and_wield-{}.zip", env!("CARGO_PKG_VERSION")));
    workspace::write(&path, zipped(addon::FOLDER, &files)?)?;
    println!("{}", path.display());
    Ok(path)
}

impl Options {
    fn platforms(&self) -> Vec<Platform> {
        let is_wanted = |platform: &Platform| {
            self.platforms.contains(platform) || (self.all && Platform::DESKTOPS.contains(platform))
        };
        let known = Platform::value_variants().iter().copied();
        known.filter(is_wanted).collect()
    }
}

fn licences() -> Result<Files> {
    Ok(Files::from([
        ("LICENSE".into(), read_bytes(&root().join("LICENSE"))?),
        ("THIRD_PARTY_NOTICES.txt".into(), notices::text()?.into()),
    ]))
}

/// Lists the library, or fails if it is not fit to ship.
fn check(path: &str, contents: &[u8], reach: Reach) -> Result<()> {
    let megabytes = contents.len() as f64 / 1e6;
    let Some(platform) = Platform::of_library(path) else {
        println!("{path} ({megabytes:.1} MB)\n    note: the .gdextension does not name it");
        return Ok(());
    };
    let mut verdict = Verdict::of(platform, contents);
    if reach == Reach::Everywhere {
        verdict.faults.append(&mut verdict.limits);
    }
    ensure!(
        verdict.faults.is_empty(),
        "{path} {}",
        verdict.faults.join(", and ")
    );
    println!("{path} ({megabytes:.1} MB; {})", verdict.summary);
    for limit in verdict.limits {
        println!("    note: it {limit}");
    }
    Ok(())
}

/// The files that the `.gdextension` names, at any depth. A desktop must have both of its own.
fn libraries_in(folder: &Path, manifest: &str) -> Result<Files> {
    let mut libraries = Files::new();
    for file in files_in(folder)? {
        let path = format!("bin/{}", file.rsplit('/').next().unwrap_or_default());
        if manifest.contains(&format!("\"{path}\"")) {
            let earlier = libraries.insert(path.clone(), read_bytes(&folder.join(file))?);
            ensure!(earlier.is_none(), "{} holds {path} twice", folder.display());
        }
    }
    ensure!(
        !libraries.is_empty(),
        "{} holds none of the addon's libraries",
        folder.display()
    );
    for path in libraries.keys() {
        for twin in [
            path.replace(".editor.", ".release."),
            path.replace(".release.", ".editor."),
        ] {
            ensure!(
                libraries.contains_key(&twin) || !manifest.contains(&format!("\"{twin}\"")),
                "{} has {path} but not {twin}",
                folder.display()
            );
        }
    }
    Ok(libraries)
}

/// Sorted and undated, so that the same files give the same bytes.
pub fn zipped(folder: &str, files: &Files) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        let mode = if path.starts_with("bin/") {
            0o755
        } else {
            0o644
        };
        zip.start_file(
            format!("{folder}/{path}"),
            SimpleFileOptions::default().unix_permissions(mode),
        )?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_platforms_libraries_are_taken_in_pairs() {
        let manifest = r#"a = "bin/x.editor.dll" b = "bin/x.release.dll" c = "bin/x.release.wasm""#;
        let folder = tempfile::tempdir().unwrap();
        let add = |file| workspace::write(&folder.path().join(file), "code").unwrap();
        let error = || {
            libraries_in(folder.path(), manifest)
                .unwrap_err()
                .to_string()
        };
        add("windows/x.pdb");
        assert!(error().contains("holds none"));
        add("windows/x.editor.dll");
        assert!(error().contains("but not bin/x.release.dll"));
        add("windows/x.release.dll");
        let found = libraries_in(folder.path(), manifest).unwrap();
        assert_eq!(
            Vec::from_iter(found.keys()),
            ["bin/x.editor.dll", "bin/x.release.dll"]
        );
        add("web/x.release.wasm");
        assert_eq!(libraries_in(folder.path(), manifest).unwrap().len(), 3);
        add("older/x.release.dll");
        assert!(error().contains("twice"));
    }

    #[test]
    fn all_means_the_desktops_and_no_platform_is_built_twice() {
        let options = Options {
            all: true,
            platforms: vec![Platform::Web, Platform::Windows],
            ..Options::default()
        };
        assert_eq!(options.platforms()[..4], Platform::DESKTOPS);
        assert_eq!(options.platforms()[4..], [Platform::Web]);
        assert!(Options::default().platforms().is_empty());
    }

    #[test]
    fn a_file_that_is_no_library_stops_the_zip() {
        let path = Platform::Windows.path_in_addon(Library::Game);
        let error = check(&path, b"text", Reach::Local).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{path} is not a library")));
    }
}
