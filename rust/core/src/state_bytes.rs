//! The few bytes that a rollback library keeps for a rider or a held item, and sends between peers.

use std::hash::Hasher;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const MAX_STATE_BYTES: usize = 64;

/// Stands for a text, such as a node's path, in the same four bytes on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ShortName([u8; 4]);

impl ShortName {
    pub fn of(text: &str) -> Self {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(text.as_bytes());
        let hash = hasher.finish();
        Self(((hash ^ (hash >> 32)) as u32).to_le_bytes())
    }
}

/// A state that can be written as bytes. No bytes at all read as its default.
pub trait StateBytes: Default + Serialize + DeserializeOwned {
    /// Whether every number is one that a game could have produced.
    fn is_sound(&self) -> bool;

    /// `None` if the state does not fit.
    fn write<'a>(&self, buffer: &'a mut [u8; MAX_STATE_BYTES]) -> Option<&'a [u8]> {
        Some(postcard::to_slice(self, buffer).ok()?)
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        if bytes.is_empty() {
            return Some(Self::default());
        }
        (bytes.len() <= MAX_STATE_BYTES).then_some(())?;
        let (state, rest) = postcard::take_from_bytes::<Self>(bytes).ok()?;
        (rest.is_empty() && state.is_sound()).then_some(state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_name_never_changes() {
        // The 64-bit FNV-1a hash of "a" is 0xaf63dc4c8601ec8c.
        let folded = 0xaf63_dc4c_u32 ^ 0x8601_ec8c;
        assert_eq!(ShortName::of("a"), ShortName(folded.to_le_bytes()));
    }
}
