//! A screen for rendered runs: a private Xvfb if there is one, or else the desktop.

use std::env;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::process::Owned;
use crate::workspace::on_path;

pub struct Display {
    /// Started directly, because stopping a hung `xvfb-run` would leave Godot running.
    xvfb: Option<(Owned, String)>,
}

impl Display {
    /// `None` where nothing can be drawn.
    pub fn open() -> Result<Option<Self>> {
        if let Some(program) = on_path("Xvfb").filter(|_| cfg!(target_os = "linux")) {
            let mut xvfb = Command::new(program);
            xvfb.args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                "1600x1000x24",
            ]);
            let mut server = Owned(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
            let mut number = String::new();
            BufReader::new(server.0.stdout.as_mut().context("no pipe from Xvfb")?)
                .read_line(&mut number)?;
            ensure!(!number.trim().is_empty(), "Xvfb did not start");
            return Ok(Some(Self {
                xvfb: Some((server, format!(":{}", number.trim()))),
            }));
        }
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        let has_desktop = if cfg!(target_os = "linux") {
            is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
        } else {
            // Hosted Windows and macOS build machines have no OpenGL 3.3.
            !is_set("CI")
        };
        Ok(has_desktop.then_some(Self { xvfb: None }))
    }

    pub fn show(&self, godot: &mut Command) {
        godot.args([
            "--rendering-driver",
            "opengl3",
            "--audio-driver",
            "Dummy",
            "--fixed-fps",
            "60",
        ]);
        if let Some((_, name)) = &self.xvfb {
            godot.env("DISPLAY", name).args(["--display-driver", "x11"]);
        }
    }
}
