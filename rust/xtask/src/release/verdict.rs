//! Judges whether a library is fit to ship for its platform.

use object::{Architecture, BinaryFormat};

use super::inspect::{self, Image};
use super::macho::Signature;
use super::platform::Platform;

const ENTRY_SYMBOL: &str = "ride_and_wield_init";
/// That of RHEL 8 and Debian 10. Steam's "sniper" runtime has 2.31.
const OLDEST_GLIBC: (u32, u32) = (2, 28);

#[derive(Debug, Default)]
pub struct Verdict {
    /// Why Godot cannot load it on any machine.
    pub faults: Vec<String>,
    /// Why it would fail on some of the players' machines.
    pub limits: Vec<String>,
    /// What was found, for the listing.
    pub summary: String,
}

impl Verdict {
    pub fn of(platform: Platform, bytes: &[u8]) -> Self {
        if platform.is_web() {
            return Self::of_web_module(bytes);
        }
        match inspect::images(bytes) {
            Ok(images) => Self::of_images(platform, &images),
            Err(error) => Self {
                faults: vec![format!("is not a library: {error}")],
                ..Self::default()
            },
        }
    }

    fn of_images(platform: Platform, images: &[Image]) -> Self {
        let mut verdict = Self::default();
        let (format, processors) = expected(platform);
        let found = Vec::from_iter(
            images
                .iter()
                .map(|image| (image.format, image.architecture)),
        );
        let wanted = Vec::from_iter(processors.iter().map(|processor| (format, *processor)));
        if found.len() != wanted.len() || !wanted.iter().all(|half| found.contains(half)) {
            let fault = format!("holds {found:?}, but {platform} needs {wanted:?}");
            verdict.faults.push(fault);
        }
        for image in images {
            verdict.judge(platform, image);
        }
        verdict.summary = Vec::from_iter(images.iter().map(describe)).join("; ");
        verdict
    }

    fn judge(&mut self, platform: Platform, image: &Image) {
        let processor = image.architecture;
        let entry = match image.format {
            BinaryFormat::MachO => format!("_{ENTRY_SYMBOL}"),
            _ => ENTRY_SYMBOL.into(),
        };
        if !image.exports.contains(&entry) {
            self.faults
                .push(format!("does not export {entry} for {processor:?}"));
        }
        for import in &image.imports {
            if !is_part_of(platform, import) {
                self.limits
                    .push(format!("needs {import}, which is no part of {platform}"));
            }
        }
        if let Some((major, minor)) = image.glibc.filter(|version| *version > OLDEST_GLIBC) {
            self.limits.push(format!(
                "needs glibc {major}.{minor}, which is newer than {}.{}",
                OLDEST_GLIBC.0, OLDEST_GLIBC.1
            ));
        }
        for path in &image.run_paths {
            self.limits.push(format!("looks for libraries in {path}"));
        }
        // Intel Macs load unsigned code, and Xcode signs an iOS library along with the game.
        match image.signature {
            Signature::Broken => self
                .faults
                .push(format!("has a broken signature for {processor:?}")),
            Signature::Absent if platform == Platform::Macos => {
                let list = match processor {
                    Architecture::Aarch64 => &mut self.faults,
                    _ => &mut self.limits,
                };
                list.push(format!("is not signed for {processor:?}"));
            }
            _ => {}
        }
    }

    /// Emscripten loads only a side module, which starts with a section called `dylink.0`.
    fn of_web_module(bytes: &[u8]) -> Self {
        let holds = |bytes: &[u8], name: &str| {
            // WebAssembly writes a name after its length.
            let name = [&[name.len() as u8], name.as_bytes()].concat();
            bytes.windows(name.len()).any(|window| window == name)
        };
        let mut faults = Vec::new();
        if !bytes.starts_with(b"\0asm") || !holds(&bytes[..bytes.len().min(24)], "dylink.0") {
            faults.push("is not a WebAssembly side module".into());
        }
        if !holds(bytes, ENTRY_SYMBOL) {
            faults.push(format!("does not export {ENTRY_SYMBOL}"));
        }
        Self {
            faults,
            limits: Vec::new(),
            summary: "side module".into(),
        }
    }
}

fn expected(platform: Platform) -> (BinaryFormat, &'static [Architecture]) {
    use Architecture::{Aarch64, Wasm32, X86_64};
    match platform {
        Platform::LinuxX86_64 => (BinaryFormat::Elf, &[X86_64]),
        Platform::LinuxArm64 | Platform::Android => (BinaryFormat::Elf, &[Aarch64]),
        Platform::Windows => (BinaryFormat::Pe, &[X86_64]),
        Platform::Macos => (BinaryFormat::MachO, &[Aarch64, X86_64]),
        Platform::Ios => (BinaryFormat::MachO, &[Aarch64]),
        Platform::Web | Platform::WebNothreads => (BinaryFormat::Wasm, &[Wasm32]),
    }
}

/// Whether every installation of the platform has this library.
fn is_part_of(platform: Platform, import: &str) -> bool {
    let starts = match platform {
        Platform::LinuxX86_64 | Platform::LinuxArm64 => {
            "ld-linux- libc.so.6 libdl.so.2 libgcc_s.so.1 libm.so.6 libpthread.so.0 librt.so.1 libutil.so.1"
        }
        Platform::Windows => {
            "api-ms-win- advapi32.dll bcrypt.dll bcryptprimitives.dll kernel32.dll msvcrt.dll ntdll.dll \
             ole32.dll shell32.dll ucrtbase.dll user32.dll userenv.dll ws2_32.dll"
        }
        Platform::Macos | Platform::Ios => "/usr/lib/ /system/library/",
        Platform::Android => "libc.so libdl.so liblog.so libm.so",
        Platform::Web | Platform::WebNothreads => "",
    };
    let import = import.to_lowercase();
    starts
        .split_whitespace()
        .any(|start| import.starts_with(start))
}

fn describe(image: &Image) -> String {
    let mut text = format!("{:?}", image.architecture);
    if let Some((major, minor)) = image.glibc {
        text += &format!(", glibc {major}.{minor}");
    }
    if image.signature == Signature::Valid {
        text += ", signed";
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sound(platform: Platform) -> Vec<Image> {
        let (format, processors) = expected(platform);
        let (entry, import, signature) = match format {
            BinaryFormat::MachO => ("_", "/usr/lib/libSystem.B.dylib", Signature::Valid),
            BinaryFormat::Pe => ("", "KERNEL32.dll", Signature::Absent),
            _ => ("", "libc.so.6", Signature::Absent),
        };
        let image = |architecture: &Architecture| Image {
            format,
            architecture: *architecture,
            exports: vec![format!("{entry}{ENTRY_SYMBOL}")],
            imports: vec![import.into()],
            glibc: (format == BinaryFormat::Elf).then_some((2, 28)),
            run_paths: Vec::new(),
            signature,
        };
        processors.iter().map(image).collect()
    }

    /// The faults and the limits of a sound library after a change.
    fn after(platform: Platform, change: impl FnOnce(&mut Vec<Image>)) -> [String; 2] {
        let mut images = sound(platform);
        change(&mut images);
        let verdict = Verdict::of_images(platform, &images);
        [verdict.faults.join("; "), verdict.limits.join("; ")]
    }

    #[test]
    fn sound_libraries_pass() {
        for platform in Platform::DESKTOPS {
            assert_eq!(after(platform, |_| {}), ["", ""]);
        }
    }

    #[test]
    fn the_entry_symbol_is_the_gdextensions() {
        let manifest = crate::addon::manifest().unwrap();
        assert!(manifest.contains(&format!("entry_symbol = \"{ENTRY_SYMBOL}\"")));
        assert_eq!(
            after(Platform::Windows, |images| images[0].exports.clear()),
            ["does not export ride_and_wield_init for X86_64", ""]
        );
    }

    #[test]
    fn another_processor_or_a_missing_half_is_a_fault() {
        let [faults, _] = after(Platform::LinuxArm64, |images| {
            *images = sound(Platform::LinuxX86_64)
        });
        assert!(faults.contains("linux-arm64 needs [(Elf, Aarch64)]"));
        let [faults, _] = after(Platform::Macos, |images| images.truncate(1));
        assert!(faults.starts_with("holds [(MachO, Aarch64)]"));
        assert!(Verdict::of(Platform::Windows, b"text").faults[0].starts_with("is not a library"));
    }

    #[test]
    fn what_only_the_build_machine_has_is_a_limit() {
        assert_eq!(
            after(Platform::LinuxX86_64, |images| {
                images[0].glibc = Some((2, 34));
                images[0].run_paths.push("/opt/gcc".into());
            }),
            [
                "",
                "needs glibc 2.34, which is newer than 2.28; looks for libraries in /opt/gcc"
            ]
        );
        assert_eq!(
            after(Platform::Windows, |images| {
                images[0].imports.push("libwinpthread-1.dll".into())
            }),
            ["", "needs libwinpthread-1.dll, which is no part of windows"]
        );
    }

    #[test]
    fn apple_silicon_needs_a_signature_and_nothing_takes_a_broken_one() {
        let with = |half: usize, signature| {
            after(Platform::Macos, |images| images[half].signature = signature)
        };
        assert_eq!(
            with(0, Signature::Absent),
            ["is not signed for Aarch64", ""]
        );
        assert_eq!(with(1, Signature::Absent), ["", "is not signed for X86_64"]);
        assert_eq!(
            with(1, Signature::Broken),
            ["has a broken signature for X86_64", ""]
        );
    }

    #[test]
    fn a_web_library_is_a_side_module_with_the_entry_symbol() {
        let faults = |bytes: &[u8]| Verdict::of(Platform::Web, bytes).faults.len();
        assert_eq!(
            faults(b"\0asm\x01\0\0\0\0\x0f\x08dylink.0\x13ride_and_wield_init"),
            0
        );
        assert_eq!(faults(b"\0asm\x01\0\0\0\x13ride_and_wield_init"), 1);
        assert_eq!(faults(b""), 2);
    }
}
