//! Imports a project, but only when something that the import records has changed.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use super::Godot;
use super::process::{self, PATIENCE};
use crate::workspace::{self, files_in};

impl Godot {
    /// Script errors are left for the run that loads the script to report.
    pub fn import(&self, project: &Path) -> Result<()> {
        let stamp = project.join(".godot/xtask_import");
        if fs::read_to_string(&stamp).ok() == Some(self.import_inputs(project)?) {
            return Ok(());
        }
        let run = process::capture(self.on(project).args(["--headless", "--import"]), PATIENCE)?;
        if let Err(ending) = run.ending {
            let log = run.log.join("\n");
            bail!("importing {}: {ending}\n{log}", project.display());
        }
        workspace::write(&stamp, self.import_inputs(project)?)
    }

    /// Global class names, extensions, resource ids and the contents of imported assets.
    fn import_inputs(&self, project: &Path) -> Result<String> {
        let mut inputs = format!("{}\n", self.version);
        for file in files_in(project)? {
            let path = project.join(&file);
            match file.rsplit('.').next().unwrap_or_default() {
                "gd" => {
                    let script = workspace::read(&path)?;
                    if script.contains("class_name ") {
                        let is_head = |line: &&str| {
                            line.contains("class_name ") || line.starts_with("extends ")
                        };
                        writeln!(
                            inputs,
                            "{file} {:?}",
                            script.lines().filter(is_head).collect::<Vec<_>>()
                        )?;
                    }
                }
                "tscn" | "tres" => {
                    let text = workspace::read(&path)?;
                    if let Some((_, id)) =
                        text.lines().next().and_then(|head| head.split_once("uid="))
                    {
                        writeln!(inputs, "{file} {id}")?;
                    }
                }
                "uid" => writeln!(inputs, "{file} {}", workspace::read(&path)?)?,
                "so" | "dll" | "dylib" | "md" | "txt" | "json" | "py" => {}
                _ => writeln!(inputs, "{file} {:?}", path.metadata()?.modified()?)?,
            }
        }
        Ok(inputs)
    }
}
