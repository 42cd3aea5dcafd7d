//! What Apple's `lipo` and `codesign --verify` do, for machines that have neither.

use anyhow::{Context, Result, bail};
use object::macho::{FAT_MAGIC, LC_CODE_SIGNATURE, LinkeditDataCommand};
use object::read::macho::MachOFile64;
use object::{Endianness, Object};
use sha2::{Digest, Sha256};

/// Each half starts on a page of 16 KiB, which is the size on Apple silicon.
const PAGE_BITS: u32 = 14;
const CODE_DIRECTORY: usize = 0xfade_0c02;
const SHA_256: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signature {
    Absent,
    Valid,
    /// The file was changed after it was signed.
    Broken,
}

/// Joins one library for each processor. Their bytes are untouched, so their signatures hold.
pub fn universal(halves: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut header = vec![FAT_MAGIC, halves.len().try_into()?];
    let mut file = vec![0; 1 << PAGE_BITS];
    for half in halves {
        MachOFile64::<Endianness>::parse(half.as_slice())?;
        file.resize(file.len().next_multiple_of(1 << PAGE_BITS), 0);
        // The processor's type and subtype follow the magic number.
        for at in [4, 8] {
            header.push(u32::from_le_bytes(half[at..at + 4].try_into()?));
        }
        header.extend([file.len().try_into()?, half.len().try_into()?, PAGE_BITS]);
        file.extend(half);
    }
    let header = Vec::from_iter(header.iter().flat_map(|word| word.to_be_bytes()));
    file[..header.len()].copy_from_slice(&header);
    Ok(file)
}

/// Hashes every page again, as the kernel does before it runs one.
pub fn signature(file: &MachOFile64) -> Result<Signature> {
    let mut commands = file.macho_load_commands()?;
    while let Some(command) = commands.next()? {
        if command.cmd() == LC_CODE_SIGNATURE {
            let place: &LinkeditDataCommand<Endianness> = command.data()?;
            let start = place.dataoff.get(file.endianness()) as usize;
            let (code, blobs) = file
                .data()
                .split_at_checked(start)
                .context("the signature lies outside the file")?;
            return verify(code, blobs);
        }
    }
    Ok(Signature::Absent)
}

fn verify(code: &[u8], blobs: &[u8]) -> Result<Signature> {
    for index in 0..word(blobs, 8)? {
        let directory = blobs
            .get(word(blobs, 16 + 8 * index)?..)
            .unwrap_or_default();
        if word(directory, 0)? != CODE_DIRECTORY || directory.get(37) != Some(&SHA_256) {
            continue;
        }
        let (first_hash, pages) = (word(directory, 16)?, word(directory, 28)?);
        let page_size = 1 << (word(directory, 36)? & 0x1f);
        let actual = Vec::from_iter(code.chunks(page_size).flat_map(Sha256::digest));
        let is_valid = word(directory, 32)? == code.len()
            && directory.get(first_hash..first_hash + 32 * pages) == Some(&actual);
        return Ok(if is_valid {
            Signature::Valid
        } else {
            Signature::Broken
        });
    }
    bail!("the signature has no SHA-256 hashes")
}

/// A signature's numbers are big-endian on every processor.
fn word(bytes: &[u8], at: usize) -> Result<usize> {
    let bytes = bytes
        .get(at..at + 4)
        .context("the signature is cut short")?;
    Ok(u32::from_be_bytes(bytes.try_into()?) as usize)
}

#[cfg(test)]
pub mod tests {
    use object::Architecture;
    use object::read::macho::{FatArch, MachOFatFile32};

    use super::*;

    pub const ARM64: u32 = 0x0100_000c;
    pub const X86_64: u32 = 0x0100_0007;

    /// A library with no code: a header, one load command, padding, and a signature of two pages.
    pub fn signed_library(processor: u32) -> Vec<u8> {
        const LENGTH: u32 = 5000;
        let header = [0xfeed_facf, processor, 0, 6, 1, 16, 0, 0];
        let words = header.into_iter().chain([0x1d, 16, LENGTH, 124]);
        let mut file = Vec::from_iter(words.flat_map(u32::to_le_bytes));
        file.resize(LENGTH as usize, 7);
        let hashes = Vec::from_iter(file.chunks(4096).flat_map(Sha256::digest));
        let index = [0xfade_0cc0, 124, 1, 0, 20];
        let directory = [0xfade_0c02, 104, 0, 2, 40, 0, 0, 2, LENGTH, 0x2002_000c];
        file.extend(
            index
                .into_iter()
                .chain(directory)
                .flat_map(u32::to_be_bytes),
        );
        file.extend(hashes);
        file
    }

    fn signature_of(bytes: &[u8]) -> Result<Signature> {
        signature(&MachOFile64::parse(bytes)?)
    }

    #[test]
    fn one_changed_byte_in_any_page_breaks_the_signature() {
        let library = signed_library(ARM64);
        assert_eq!(signature_of(&library).unwrap(), Signature::Valid);
        for at in [100, 4999] {
            let mut changed = library.clone();
            changed[at] ^= 1;
            assert_eq!(signature_of(&changed).unwrap(), Signature::Broken);
        }
    }

    #[test]
    fn a_cut_file_is_never_valid() {
        let library = signed_library(ARM64);
        for length in 4990..library.len() {
            assert_ne!(
                signature_of(&library[..length]).ok(),
                Some(Signature::Valid)
            );
        }
    }

    #[test]
    fn a_universal_library_holds_both_halves_unchanged_on_page_boundaries() {
        let halves = [signed_library(ARM64), signed_library(X86_64)];
        let file = universal(&halves).unwrap();
        let found = MachOFatFile32::parse(file.as_slice()).unwrap().arches();
        assert_eq!(
            Vec::from_iter(found.iter().map(FatArch::architecture)),
            [Architecture::Aarch64, Architecture::X86_64]
        );
        for (arch, half) in found.iter().zip(&halves) {
            assert_eq!(arch.data(file.as_slice()).unwrap(), half);
            assert_eq!(arch.offset() % 16384, 0);
        }
        assert!(universal(&[b"text".to_vec()]).is_err());
    }
}
