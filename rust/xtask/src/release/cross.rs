//! Builds or type-checks the libraries of any platform.
//!
//! All platforms share one target folder, so the macros and code generators are compiled once, and
//! a platform's two libraries share every dependency but `godot-core`. That one differs because
//! the feature that carries the F1 help makes an exported game print a warning.

use std::env::{self, consts::OS};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::macho;
use super::platform::Platform;
use super::toolchain::{GCC_LINUX_ARM64, GCC_LINUX_X86_64, GCC_WINDOWS, Toolchain};
use crate::addon::Library;
use crate::workspace::{self, on_path, read_bytes, succeed, target};

#[derive(clap::Args)]
pub struct CheckOptions {
    /// The platforms to check; all of them if none is named
    platforms: Vec<Platform>,
}

/// `cargo xtask check-platforms`. It links nothing, so it needs no SDK.
pub fn check(options: &CheckOptions) -> Result<()> {
    let toolchain = Toolchain::get()?;
    let platforms = match options.platforms.as_slice() {
        [] => Platform::value_variants(),
        named => named,
    };
    for &platform in platforms {
        // The first library holds all the code of the second.
        let library = platform.libraries()[0];
        for triple in platform.triples() {
            let mut cargo = toolchain.cargo()?;
            cargo.args(["check", "--quiet"]);
            succeed(select(&mut cargo, platform, library, triple))?;
        }
        println!("{platform} type-checks");
    }
    Ok(())
}

/// A platform whose tools have been found.
pub struct Builder {
    pub platform: Platform,
    /// `None` for iOS, which is built on a Mac with its own Rust and Xcode.
    toolchain: Option<Toolchain>,
    /// For the last crate alone, so that a change in them does not compile the bindings again.
    link_arguments: Vec<OsString>,
}

impl Builder {
    /// Fails with the name of a tool that is missing.
    pub fn new(platform: Platform) -> Result<Self> {
        let words = |text: &str| Vec::from_iter(text.split(' ').map(OsString::from));
        // Left alone, Apple's linkers name a library after the folder that it was built in.
        let install_name = || {
            let path = platform.path_in_addon(Library::Game);
            let name = if platform == Platform::Ios {
                path.trim_start_matches("bin/")
            } else {
                "libride_and_wield.dylib"
            };
            format!("-Clink-arg=-install_name -Clink-arg=@rpath/{name}")
        };
        let link_arguments = match platform {
            Platform::LinuxX86_64 => Toolchain::get()?.gcc_arguments(GCC_LINUX_X86_64),
            Platform::LinuxArm64 => Toolchain::get()?.gcc_arguments(GCC_LINUX_ARM64),
            Platform::Windows => words(&format!("-Clinker={GCC_WINDOWS}")),
            // Without being asked, the linker signs only the arm64 half.
            Platform::Macos => words(&format!(
                "-Clinker=rust-lld -Clink-arg=-adhoc_codesign {}",
                install_name()
            )),
            Platform::Android => {
                let mut linker = OsString::from("-Clinker=");
                linker.push(android_linker(env::var_os("ANDROID_NDK_HOME"))?);
                // Android 15 has devices with pages of 16 KiB.
                vec![linker, "-Clink-arg=-Wl,-z,max-page-size=16384".into()]
            }
            Platform::Ios => {
                ensure!(OS == "macos", "iOS needs Xcode, so build it on a Mac");
                on_path("xcrun").context("`xcrun` is not on PATH; iOS needs Xcode")?;
                words(&install_name())
            }
            Platform::Web | Platform::WebNothreads => {
                on_path("emcc").context(
                    "`emcc` is not on PATH; the web needs the Emscripten that built Godot's templates",
                )?;
                let threads = if platform == Platform::Web {
                    " -Clink-arg=-pthread"
                } else {
                    ""
                };
                words(&format!("-Clink-arg=-sSIDE_MODULE=2{threads}"))
            }
        };
        Ok(Self {
            platform,
            toolchain: (platform != Platform::Ios)
                .then(Toolchain::get)
                .transpose()?,
            link_arguments,
        })
    }

    /// The contents of the optimised library.
    pub fn build(&self, library: Library) -> Result<Vec<u8>> {
        let mut halves = Vec::new();
        for triple in self.platform.triples() {
            eprintln!("Building the {} library for {triple}", library.flavour());
            let mut cargo = match &self.toolchain {
                Some(toolchain) => toolchain.cargo()?,
                None => workspace::cargo(),
            };
            cargo.args(["rustc", "--release"]);
            select(&mut cargo, self.platform, library, triple);
            succeed(cargo.arg("--").args(&self.link_arguments))?;
            let file = self.platform.file_name("ride_and_wield");
            halves.push(read_bytes(
                &target_folder().join(triple).join("release").join(file),
            )?);
        }
        match halves.len() {
            1 => Ok(halves.remove(0)),
            _ => macho::universal(&halves),
        }
    }
}

/// Tells Cargo what to compile, in the same way for a check as for a build.
fn select<'a>(
    cargo: &'a mut Command,
    platform: Platform,
    library: Library,
    triple: &str,
) -> &'a mut Command {
    cargo
        .args([
            "--locked",
            "--package",
            "ride-and-wield",
            "--target",
            triple,
        ])
        .arg("--target-dir")
        .arg(target_folder());
    if library == Library::Game {
        cargo.arg("--no-default-features");
    }
    let mut flags = Vec::new();
    if platform.is_web() {
        // Godot's web templates are built without exceptions, so nothing can unwind.
        cargo.arg("-Zbuild-std=std,panic_abort");
        flags.extend([
            "-Cpanic=abort",
            "-Zemscripten-wasm-eh=false",
            "-Zlink-native-libraries=no",
            "-Zdefault-visibility=hidden",
        ]);
    }
    match platform {
        // The toolchain has no ready-made standard library for these two.
        Platform::Windows | Platform::Android => _ = cargo.arg("-Zbuild-std"),
        Platform::Web => {
            cargo.args(["--features", "web-threads"]);
            flags.push("-Ctarget-feature=+atomics");
        }
        Platform::WebNothreads => _ = cargo.args(["--features", "web-nothreads"]),
        _ => {}
    }
    // This also overrides the user's flags, such as `target-cpu=native`, which must not ship.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
}

fn target_folder() -> PathBuf {
    target().join("cross")
}

/// The NDK's compiler for API level 24, which is the oldest that Godot 4.6 runs on.
fn android_linker(ndk: Option<OsString>) -> Result<PathBuf> {
    let ndk = ndk
        .filter(|ndk| !ndk.is_empty())
        .context("Android needs the NDK; set ANDROID_NDK_HOME to its folder")?;
    let linker = PathBuf::from(ndk)
        .join("toolchains/llvm/prebuilt/linux-x86_64/bin/aarch64-linux-android24-clang");
    ensure!(
        linker.is_file(),
        "ANDROID_NDK_HOME does not name an NDK: {} is missing",
        linker.display()
    );
    Ok(linker)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_ndk_is_named() {
        let error = |ndk| android_linker(ndk).unwrap_err().to_string();
        assert!(error(None).contains("set ANDROID_NDK_HOME"));
        let empty = tempfile::tempdir().unwrap();
        assert!(error(Some(empty.path().into())).contains("android24-clang is missing"));
    }
}
