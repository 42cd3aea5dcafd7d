//! `cargo xtask dist`: writes the release zip.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::notices;
use crate::addon::{self, Library};
use crate::workspace::{self, files_in, read_bytes, root, target};

/// Contents by path inside the addon.
type Files = BTreeMap<String, Vec<u8>>;

#[derive(clap::Args, Default)]
pub struct Options {
    /// Also pack the libraries beneath this folder: the `target/dist/bin` of other platforms
    #[arg(long, value_name = "FOLDER")]
    libraries: Option<PathBuf>,
    /// Pack only those, and build nothing
    #[arg(long, requires = "libraries")]
    no_build: bool,
}

pub fn run(options: &Options) -> Result<PathBuf> {
    let dist = target().join("dist");
    let mut files = addon::files()?;
    // What is staged in the checkout is a debug build.
    files.retain(|path, _| !path.starts_with("bin/"));
    let manifest = workspace::read(
        &root()
            .join(addon::FOLDER)
            .join("ride_and_wield.gdextension"),
    )?;
    if let Some(folder) = &options.libraries {
        files.extend(libraries_in(folder, &manifest)?);
    }
    if !options.no_build {
        for library in [Library::Editor, Library::Game] {
            let contents = read_bytes(&library.build_to_ship()?)?;
            workspace::update(&dist.join(library.path_in_addon()), &contents)?;
            files.insert(library.path_in_addon(), contents);
        }
    }
    files.insert("LICENSE".into(), read_bytes(&root().join("LICENSE"))?);
    files.insert(
        "THIRD_PARTY_NOTICES.txt".into(),
        notices::text()?.into_bytes(),
    );

    let path = dist.join(format!("ride_and_wield-{}.zip", env!("CARGO_PKG_VERSION")));
    workspace::write(&path, zipped(&files)?)?;
    for (library, contents) in files.iter().filter(|(path, _)| path.starts_with("bin/")) {
        println!("{library} ({:.1} MB)", contents.len() as f64 / 1e6);
    }
    println!("{}", path.display());
    Ok(path)
}

/// The files that the `.gdextension` names, at any depth. Each platform must have both of its own.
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
                libraries.contains_key(&twin),
                "{} has {path} but not {twin}",
                folder.display()
            );
        }
    }
    Ok(libraries)
}

/// Sorted and undated, so that the same files give the same bytes.
fn zipped(files: &Files) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        let mode = if path.starts_with("bin/") {
            0o755
        } else {
            0o644
        };
        zip.start_file(
            format!("{}/{path}", addon::FOLDER),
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
        let manifest = r#"a = "bin/x.editor.dll" b = "bin/x.release.dll""#;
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
        add("older/x.release.dll");
        assert!(error().contains("twice"));
    }
}
