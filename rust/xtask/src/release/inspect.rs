//! Reads from a built library what decides where it loads.

use anyhow::Result;
use object::elf::{DT_RPATH, DT_RUNPATH};
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, FileKind, ImportFlags, Object};

use super::macho::{self, Signature};

/// The code for one processor.
#[derive(Clone, Debug)]
pub struct Image {
    pub format: BinaryFormat,
    pub architecture: Architecture,
    pub exports: Vec<String>,
    /// The other libraries that it loads.
    pub imports: Vec<String>,
    /// The newest version of glibc that it takes a symbol from.
    pub glibc: Option<(u32, u32)>,
    /// Folders in which it tells the loader to look for its imports.
    pub run_paths: Vec<String>,
    pub signature: Signature,
}

/// Two for a universal library, and one for any other.
pub fn images(bytes: &[u8]) -> Result<Vec<Image>> {
    if FileKind::parse(bytes)? != FileKind::MachOFat32 {
        return Ok(vec![image(bytes)?]);
    }
    let halves = MachOFatFile32::parse(bytes)?.arches().iter();
    halves.map(|half| image(half.data(bytes)?)).collect()
}

fn image(bytes: &[u8]) -> Result<Image> {
    let file = File::parse(bytes)?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut image = Image {
        format: file.format(),
        architecture: file.architecture(),
        exports: Vec::new(),
        imports: Vec::new(),
        glibc: None,
        run_paths: Vec::new(),
        signature: Signature::Absent,
    };
    for export in file.exports()? {
        image.exports.extend(export?.name().into_name().map(text));
    }
    for library in file.import_libraries()? {
        image.imports.push(text(library?.name()));
    }
    match &file {
        File::Elf64(elf) => {
            for import in file.imports()? {
                if let ImportFlags::Elf {
                    version: Some(version),
                    ..
                } = import?.flags()
                {
                    image.glibc = image.glibc.max(glibc_version(&text(version)));
                }
            }
            let table = elf.elf_dynamic_table()?;
            for entry in &table {
                if [DT_RPATH, DT_RUNPATH].contains(&entry.tag) {
                    image.run_paths.push(text(table.string(entry)?));
                }
            }
        }
        File::MachO64(macho) => image.signature = macho::signature(macho)?,
        _ => {}
    }
    Ok(image)
}

fn glibc_version(name: &str) -> Option<(u32, u32)> {
    let mut parts = name.strip_prefix("GLIBC_")?.split('.').map(str::parse);
    Some((parts.next()?.ok()?, parts.next()?.ok()?))
}

#[cfg(test)]
mod tests {
    use super::macho::tests::{ARM64, X86_64, signed_library};
    use super::*;

    #[test]
    fn glibc_versions_compare_as_numbers() {
        assert!(glibc_version("GLIBC_2.28") > glibc_version("GLIBC_2.3.4"));
        assert_eq!(glibc_version("GCC_4.2.0"), None);
        assert_eq!(glibc_version("GLIBC_PRIVATE"), None);
    }

    #[test]
    fn each_half_of_a_universal_library_is_read() {
        let mut changed = signed_library(X86_64);
        changed[100] ^= 1;
        let file = macho::universal(&[signed_library(ARM64), changed]).unwrap();
        let found = images(&file).unwrap();
        assert_eq!(
            Vec::from_iter(found.iter().map(|half| (half.architecture, half.signature))),
            [
                (Architecture::Aarch64, Signature::Valid),
                (Architecture::X86_64, Signature::Broken)
            ]
        );
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn a_real_program_shows_its_c_library() {
        let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        let image = images(&program).unwrap().remove(0);
        assert_eq!(image.format, BinaryFormat::Elf);
        assert!(image.imports.contains(&"libc.so.6".into()));
        assert!(image.glibc >= Some((2, 17)));
    }
}
