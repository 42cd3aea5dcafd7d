//! The save format: who sits where, links and locks, by node path. `docs/saving.md` describes it.

mod scan;

use std::borrow::Cow;

use scan::{Outline, Shape};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
pub const MAX_BYTES: usize = 16 * 1024 * 1024;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedState {
    pub mounts: Vec<SavedMount>,
    /// Only those who have a seat.
    pub riders: Vec<SavedRider>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedMount<SeatPath = String> {
    pub path: String,
    pub locked: bool,
    pub locked_seats: Vec<SeatPath>,
    pub linked_parent: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedRider {
    pub path: String,
    pub seat: String,
    /// Written only when true, and earlier readers of this version skip it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incapacitated: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("The text is {0} bytes long, over the limit of 16 MiB")]
    Oversized(usize),
    #[error("The text is empty or truncated: {0}")]
    Truncated(serde_json::Error),
    #[error("The text is malformed JSON: {0}")]
    NotJson(serde_json::Error),
    #[error(
        "The text is malformed: it has no whole \"version\" number of 1 or more, so save_state did not write it"
    )]
    NoVersion,
    #[error(
        "The text is of version {0}, newer than version {VERSION} that this addon reads. Update the addon"
    )]
    Newer(f64),
    #[error("The text is malformed at `{}`: {}", .0.path(), excerpt(&.0.inner().to_string()))]
    WrongShape(serde_path_to_error::Error<serde_json::Error>),
}

impl SavedState {
    /// The same state always gives the same text.
    pub fn into_json(mut self) -> String {
        #[derive(Serialize)]
        struct Versioned {
            version: u32,
            #[serde(flatten)]
            state: SavedState,
        }
        self.mounts.sort_by(|a, b| a.path.cmp(&b.path));
        self.riders.sort_by(|a, b| a.path.cmp(&b.path));
        // Strings, booleans and lists of them always serialise.
        serde_json::to_string(&Versioned {
            version: VERSION,
            state: self,
        })
        .unwrap_or_default()
    }

    pub fn from_json(text: &str) -> Result<Self, LoadError> {
        if text.len() > MAX_BYTES {
            return Err(LoadError::Oversized(text.len()));
        }
        let text = text.trim_start_matches('\u{feff}');
        let outline: Outline = serde_json::from_str(text).map_err(|error| {
            if error.is_eof() {
                LoadError::Truncated(error)
            } else {
                LoadError::NotJson(error)
            }
        })?;
        // Read as a float, since Godot's JSON class writes 1 back as 1.0.
        match (outline.version()).filter(|version| *version >= 1.0 && version.fract() == 0.0) {
            None => Err(LoadError::NoVersion),
            Some(version) if version > f64::from(VERSION) => Err(LoadError::Newer(version)),
            Some(_) => read::<Shape>(text).and_then(|_| read(text)),
        }
    }
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, LoadError> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
        .map_err(LoadError::WrongShape)
}

/// The text or, if it is long, its two ends: for quoting a part of a save in a message.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    const END_BYTES: usize = 100;
    if text.len() <= 2 * END_BYTES {
        return text.into();
    }
    let start = &text[..text.floor_char_boundary(END_BYTES)];
    let end = &text[text.ceil_char_boundary(text.len() - END_BYTES)..];
    format!("{start}…{end}").into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn state(name: &str) -> SavedState {
        let mount = SavedMount {
            path: name.into(),
            locked: true,
            locked_seats: vec![name.into()],
            linked_parent: Some(name.into()),
        };
        SavedState {
            mounts: vec![mount],
            riders: vec![SavedRider {
                path: name.into(),
                seat: name.into(),
                incapacitated: true,
            }],
        }
    }

    #[test]
    fn each_failure_names_its_cause() {
        let cases = [
            ("", "empty or truncated"),
            ("{'version': 1}", "malformed JSON"),
            ("[]", "\"version\""),
            (r#"{"version": 1.5}"#, "\"version\""),
            (r#"{"version": 2, "riders": 7}"#, "version 2, newer"),
            (r#"{"version": 1}"#, "missing field `mounts`"),
            (
                r#"{"version": 1, "mounts": [], "riders": [{"path": 3}]}"#,
                "at `riders[0].path`",
            ),
            (&" ".repeat(MAX_BYTES + 1), "16 MiB"),
            (&"[".repeat(100_000), "recursion limit"),
        ];
        for (text, cause) in cases {
            let message = SavedState::from_json(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn a_long_value_is_quoted_by_its_ends() {
        let text = format!(r#"{{"version":1,"mounts":"{}"}}"#, "€".repeat(10_000));
        let message = SavedState::from_json(&text).unwrap_err().to_string();
        assert!(message.len() < 300, "{message}");
        assert!(message.contains("`mounts`") && message.contains("expected a sequence"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_name_survives_and_no_truncation_loads(name in any::<String>(), cut in any::<prop::sample::Index>()) {
            let text = state(&name).into_json();
            prop_assert_eq!(SavedState::from_json(&format!("\u{feff}{text}\r\n")).unwrap(), state(&name));
            let shorter: String = text.chars().take(cut.index(text.chars().count())).collect();
            prop_assert!(SavedState::from_json(&shorter).is_err());
        }
    }
}
