//! The platforms that the `.gdextension` names, and what each one's libraries are called.

use std::fmt;

use clap::ValueEnum;

use crate::addon::Library;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Platform {
    #[value(name = "linux-x86_64")]
    LinuxX86_64,
    LinuxArm64,
    Windows,
    Macos,
    Android,
    Ios,
    Web,
    WebNothreads,
}

impl Platform {
    /// These need no SDK from their makers, so one Linux machine can build them all.
    pub const DESKTOPS: [Self; 4] = [
        Self::LinuxX86_64,
        Self::LinuxArm64,
        Self::Windows,
        Self::Macos,
    ];

    /// The platform that loads the library at this path inside the addon.
    pub fn of_library(path: &str) -> Option<Self> {
        Self::value_variants().iter().copied().find(|platform| {
            let mut libraries = platform.libraries().iter();
            libraries.any(|library| platform.path_in_addon(*library) == path)
        })
    }

    /// Rust's names for it: one for each processor in a library.
    pub fn triples(self) -> &'static [&'static str] {
        match self {
            Self::LinuxX86_64 => &["x86_64-unknown-linux-gnu"],
            Self::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
            Self::Android => &["aarch64-linux-android"],
            Self::Ios => &["aarch64-apple-ios"],
            Self::Web | Self::WebNothreads => &["wasm32-unknown-emscripten"],
        }
    }

    /// Only the desktops have a library with the editor's tools.
    pub fn libraries(self) -> &'static [Library] {
        if Self::DESKTOPS.contains(&self) {
            &[Library::Editor, Library::Game]
        } else {
            &[Library::Game]
        }
    }

    pub fn path_in_addon(self, library: Library) -> String {
        let (os, variant) = match self {
            Self::LinuxX86_64 => ("linux", "x86_64"),
            Self::LinuxArm64 => ("linux", "arm64"),
            Self::Windows => ("windows", "x86_64"),
            Self::Macos => ("macos", "universal"),
            Self::Android => ("android", "arm64"),
            Self::Ios => ("ios", "arm64"),
            Self::Web => ("web", "threads"),
            Self::WebNothreads => ("web", "nothreads"),
        };
        let stem = format!("ride_and_wield.{os}.{}.{variant}", library.flavour());
        format!("bin/{}", self.file_name(&stem))
    }

    /// The name that the platform gives to a library called `stem`.
    pub fn file_name(self, stem: &str) -> String {
        match self {
            Self::LinuxX86_64 | Self::LinuxArm64 | Self::Android => format!("lib{stem}.so"),
            Self::Windows => format!("{stem}.dll"),
            Self::Macos | Self::Ios => format!("lib{stem}.dylib"),
            Self::Web | Self::WebNothreads => format!("{stem}.wasm"),
        }
    }

    pub fn is_web(self) -> bool {
        matches!(self, Self::Web | Self::WebNothreads)
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value().ok_or(fmt::Error)?;
        formatter.write_str(value.get_name())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::addon;

    /// Each entry of `[libraries]`, as its feature tags and its path.
    fn entries() -> Vec<(Vec<String>, String)> {
        let manifest = addon::manifest().unwrap();
        let entries = manifest.lines().filter_map(|line| line.split_once(" = "));
        entries
            .filter(|(_, path)| path.starts_with("\"bin/"))
            .map(|(tags, path)| {
                let tags = tags.split('.').map(Into::into).collect();
                (tags, path.trim_matches('"').into())
            })
            .collect()
    }

    #[test]
    fn the_gdextension_names_exactly_the_libraries_that_can_be_built() {
        let built = Platform::value_variants().iter().flat_map(|platform| {
            let libraries = platform.libraries().iter();
            libraries.map(|library| platform.path_in_addon(*library))
        });
        assert_eq!(
            BTreeSet::from_iter(entries().into_iter().map(|(_, path)| path)),
            BTreeSet::from_iter(built)
        );
    }

    #[test]
    fn every_entry_asks_for_single_precision_and_for_what_its_file_is_named() {
        for (tags, path) in entries() {
            let has = |tag: &str| tags.iter().any(|other| other == tag);
            assert!(has("single"), "{path}");
            assert_eq!(has("editor"), path.contains(".editor."), "{path}");
            for word in path.split('.').skip(1) {
                let is_tag =
                    !["release", "universal", "so", "dll", "dylib", "wasm"].contains(&word);
                assert!(!is_tag || has(word), "{path} lacks the tag {word}");
            }
        }
    }

    #[test]
    fn a_library_is_known_by_its_path() {
        assert_eq!(
            Platform::of_library("bin/ride_and_wield.web.release.nothreads.wasm"),
            Some(Platform::WebNothreads)
        );
        assert_eq!(Platform::of_library("bin/ride_and_wield.pdb"), None);
    }
}
