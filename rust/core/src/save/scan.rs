//! Reads through a save and keeps nothing, so that a bad one is refused in little memory.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{SavedMount, SavedRider};

/// Any JSON value, with only what is needed to find the version.
pub(super) enum Outline {
    Number(f64),
    Object { version: Option<f64> },
    Other,
}

impl Outline {
    pub fn version(&self) -> Option<f64> {
        match self {
            Self::Object { version } => *version,
            _ => None,
        }
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OutlineVisitor)
    }
}

struct OutlineVisitor;

impl<'de> Visitor<'de> for OutlineVisitor {
    type Value = Outline;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Outline, E> {
        Ok(Outline::Other)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Outline, E> {
        Ok(Outline::Other)
    }

    fn visit_str<E>(self, _: &str) -> Result<Outline, E> {
        Ok(Outline::Other)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Outline, E> {
        Ok(Outline::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Outline, E> {
        Ok(Outline::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Outline, E> {
        Ok(Outline::Number(number))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Outline, A::Error> {
        while list.next_element::<Outline>()?.is_some() {}
        Ok(Outline::Other)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Outline, A::Error> {
        let mut version = None;
        while let Some((key, value)) = object.next_entry::<String, Outline>()? {
            if let ("version", Outline::Number(number)) = (key.as_str(), value) {
                version = Some(number);
            }
        }
        Ok(Outline::Object { version })
    }
}

/// Fails where a `SavedState` would. Its elements have no size, so its lists allocate nothing.
#[derive(Deserialize)]
#[expect(dead_code, reason = "Reading the fields is the check.")]
pub(super) struct Shape {
    mounts: Vec<Discarded<SavedMount<Discarded<String>>>>,
    riders: Vec<Discarded<SavedRider>>,
}

/// A `T` that is read and dropped.
struct Discarded<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Discarded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|_| Self(PhantomData))
    }
}
