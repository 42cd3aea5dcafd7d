//! Finds a Godot that is new enough.

use std::env;

use anyhow::{Context, Result};

use super::Godot;
use crate::workspace::on_path;

impl Godot {
    pub fn locate() -> Result<Self> {
        let cached = env::home_dir().map(|home| home.join(".cache/godot-debian/bin/godot"));
        let program = env::var_os("GODOT")
            .map(Into::into)
            .or(on_path("godot"))
            .or(cached);
        Ok(Self {
            program: program.context("set GODOT to Godot 4.6 or newer")?,
        })
    }
}
