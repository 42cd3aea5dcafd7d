//! The pinned compiler and linkers for other platforms, from conda-forge, kept in the user's cache.

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::godot;
use crate::workspace::{self, on_path, output_of, succeed};

/// A standard library works only with the compiler of exactly its version.
const PACKAGES: &[&str] = &[
    "rust=1.94.0",
    "rust-src=1.94.0",
    "rust-std-aarch64-apple-darwin=1.94.0",
    "rust-std-aarch64-apple-ios=1.94.0",
    "rust-std-aarch64-unknown-linux-gnu=1.94.0",
    "rust-std-x86_64-apple-darwin=1.94.0",
    "gcc_impl_linux-64",
    "gcc_impl_linux-aarch64=15",
    "gcc_impl_win-64=15",
    // These set the oldest glibc that the Linux libraries run on.
    "sysroot_linux-64=2.28",
    "sysroot_linux-aarch64=2.28",
];

/// Zig carries the list of what macOS's `libSystem` exports, which is all that a linker needs.
const ZIG: &str = "zig_impl_linux-64=0.15.2";
const LIB_SYSTEM: &str = "lib/zig/libc/darwin/libSystem.tbd";

const NO_MICROMAMBA: &str = "`micromamba` is not on PATH. It installs the compilers for other platforms: \
    get it from your package manager or from the mamba project. Plain `cargo xtask dist` does not need it";

pub struct Toolchain {
    folder: PathBuf,
}

impl Toolchain {
    /// Installs it on first use.
    pub fn get() -> Result<Self> {
        ensure!(
            (consts::OS, consts::ARCH) == ("linux", "x86_64"),
            "other platforms are built on x86-64 Linux; plain `cargo xtask dist` builds for this machine"
        );
        let folder = godot::cache()?.join("ride_and_wield-cross");
        Self::in_folder(folder, on_path("micromamba"))
    }

    fn in_folder(folder: PathBuf, micromamba: Option<PathBuf>) -> Result<Self> {
        let toolchain = Self { folder };
        // The stamp is written last, so an interrupted or outdated installation is made afresh.
        let stamp = toolchain.folder.join("installed.txt");
        let wanted = format!("{}\n{ZIG}\n", PACKAGES.join("\n"));
        if fs::read_to_string(&stamp).ok().as_ref() != Some(&wanted) {
            toolchain.install(&micromamba.context(NO_MICROMAMBA)?)?;
            workspace::write(&stamp, wanted)?;
        }
        Ok(toolchain)
    }

    /// This toolchain's Cargo, with its compiler and linkers on `PATH`.
    pub fn cargo(&self) -> Result<Command> {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = [self.program("")]
            .into_iter()
            .chain(env::split_paths(&path));
        let mut cargo = workspace::cargo_at(self.program("cargo").into());
        cargo
            .env("PATH", env::join_paths(folders)?)
            .env("RUSTC", self.program("rustc"))
            .env("SDKROOT", self.macos_sdk())
            // Some targets need `-Zbuild-std`. Build scripts watch this variable, so it is set for
            // all targets, which then share one build of the macros and code generators.
            .env("RUSTC_BOOTSTRAP", "1");
        Ok(cargo)
    }

    /// What makes `rustc` link with the `gcc` of this name.
    pub fn gcc_arguments(&self, gcc: &str) -> Vec<OsString> {
        let mut specs = OsString::from("-Clink-arg=-specs=");
        specs.push(self.specs(gcc));
        vec![format!("-Clinker={gcc}").into(), specs]
    }

    fn install(&self, micromamba: &Path) -> Result<()> {
        eprintln!("Installing cross compilers into {}", self.folder.display());
        if self.folder.exists() {
            fs::remove_dir_all(&self.folder)?;
        }
        let create = |name: &str, arguments: &[&str]| {
            let mut command = Command::new(micromamba);
            command
                .args(["create", "--quiet", "--yes", "--override-channels"])
                .args(["--channel", "conda-forge", "--prefix"])
                .arg(self.folder.join(name));
            succeed(command.args(arguments))
        };
        create("rust", PACKAGES)?;
        create("zig", &["--no-deps", ZIG])?;

        // On a Mac, `libc` and `libm` are other names for `libSystem`.
        let zig = self.folder.join("zig");
        for name in ["System", "c", "m"] {
            let copy = self.macos_sdk().join(format!("usr/lib/lib{name}.tbd"));
            workspace::copy(&zig.join(LIB_SYSTEM), &copy)?;
        }
        fs::remove_dir_all(zig)?;

        // The packaged specs write this cache folder into every library, as a place to search.
        for gcc in [GCC_LINUX_X86_64, GCC_LINUX_ARM64] {
            let built_in = output_of(Command::new(self.program(gcc)).arg("-dumpspecs"))?;
            workspace::write(&self.specs(gcc), built_in + "\n\n")?;
        }
        self.build_windows_startup_objects()
    }

    /// `-Zbuild-std` makes all of a standard library but these.
    fn build_windows_startup_objects(&self) -> Result<()> {
        const TRIPLE: &str = "x86_64-pc-windows-gnu";
        let rustlib = self.folder.join("rust/lib/rustlib");
        let objects = rustlib.join(TRIPLE).join("lib");
        fs::create_dir_all(&objects)?;
        for name in ["rsbegin", "rsend"] {
            succeed(
                Command::new(self.program("rustc"))
                    .env("RUSTC_BOOTSTRAP", "1")
                    .args(["--target", TRIPLE, "--emit=obj", "-O", "-o"])
                    .arg(objects.join(format!("{name}.o")))
                    .arg(rustlib.join(format!("src/rust/library/rtstartup/{name}.rs"))),
            )?;
        }
        Ok(())
    }

    fn program(&self, name: &str) -> PathBuf {
        self.folder.join("rust/bin").join(name)
    }

    fn macos_sdk(&self) -> PathBuf {
        self.folder.join("MacOSX.sdk")
    }

    fn specs(&self, gcc: &str) -> PathBuf {
        self.folder.join(format!("{gcc}.specs"))
    }
}

pub const GCC_LINUX_X86_64: &str = "x86_64-conda-linux-gnu-gcc";
pub const GCC_LINUX_ARM64: &str = "aarch64-conda-linux-gnu-gcc";
pub const GCC_WINDOWS: &str = "x86_64-w64-mingw32-gcc";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn micromamba_is_asked_for_by_name_until_the_pinned_packages_are_installed() {
        let cache = tempfile::tempdir().unwrap();
        let get = || Toolchain::in_folder(cache.path().into(), None).map(|_| ());
        let stamp = |text: String| workspace::write(&cache.path().join("installed.txt"), text);
        assert!(get().unwrap_err().to_string().contains("`micromamba`"));
        stamp("rust=1.80.0\n".into()).unwrap();
        assert!(get().unwrap_err().to_string().contains("`micromamba`"));
        stamp(format!("{}\n{ZIG}\n", PACKAGES.join("\n"))).unwrap();
        assert!(get().is_ok());
    }
}
