//! Runs the GDScript suites, one Godot process for each way of running them.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::report::{Outcome, Report};
use super::suites::Suite;
use super::tally::Tally;
use crate::godot::Godot;
use crate::godot::display::Display;
use crate::godot::process::{self, PATIENCE, Patience, is_problem};
use crate::workspace::root;

#[derive(Clone, Copy)]
enum Group {
    Headless,
    Jolt,
    Rendered,
    Editor,
}

impl Group {
    fn name(self) -> &'static str {
        match self {
            Self::Headless => "headless",
            Self::Jolt => "jolt",
            Self::Rendered => "rendered",
            Self::Editor => "editor",
        }
    }

    fn runs(self, suite: &Suite) -> bool {
        match self {
            Self::Headless => !matches!(suite.area(), "rendered" | "editor"),
            Self::Jolt => suite.area() == "physics",
            Self::Rendered | Self::Editor => suite.area() == self.name(),
        }
    }
}

pub fn run(godot: &Godot, suites: &[Suite], filter: &str, tally: &mut Tally) -> Result<()> {
    let project = root().join("tests");
    godot.import(&project)?;
    for group in [Group::Headless, Group::Jolt, Group::Rendered, Group::Editor] {
        let suites: Vec<_> = suites.iter().filter(|suite| group.runs(suite)).collect();
        if suites.is_empty() {
            continue;
        }
        let mut command = godot.headless(&project);
        let display;
        match group {
            Group::Headless => {}
            // `project.godot` picks the physics engine by this feature tag.
            Group::Jolt => _ = command.env("GODOT_EDITOR_CUSTOM_FEATURES", "jolt"),
            Group::Editor => {
                // Or the editor would reopen whatever the last run left open.
                let _ = fs::remove_file(project.join(".godot/editor/editor_layout.cfg"));
                command.arg("--editor");
            }
            Group::Rendered => {
                display = Display::open()?;
                let Some(display) = &display else {
                    for test in suites.iter().flat_map(|suite| &suite.tests) {
                        tally.skip(test, "needs a display or Xvfb");
                    }
                    continue;
                };
                command = godot.on(&project);
                display.show(&mut command);
            }
        }
        let paths: Vec<_> = suites.iter().map(|suite| suite.resource_path()).collect();
        tally.section(group.name(), |tally| {
            run_suites(command, &paths, filter, PATIENCE, |outcome| {
                count(outcome, group, tally)
            })
        })?;
    }
    Ok(())
}

pub fn run_suites(
    mut godot: Command,
    paths: &[String],
    filter: &str,
    patience: Patience,
    mut on_outcome: impl FnMut(Outcome),
) -> Result<()> {
    // In the editor, the runner's plugin takes the script's place.
    if !godot.get_args().any(|argument| argument == "--editor") {
        godot.args(["--script", "res://runner/main.gd"]);
    }
    godot
        .arg("--")
        .arg(format!("--filter={filter}"))
        .args(paths);
    let mut report = Report::default();
    let ending = process::watch(&mut godot, patience, |line| {
        report.read(line).into_iter().for_each(&mut on_outcome)
    })?;
    report.close(ending).into_iter().for_each(on_outcome);
    Ok(())
}

fn count(outcome: Outcome, group: Group, tally: &mut Tally) {
    let name = format!("{} [{}]", outcome.name, group.name());
    for note in &outcome.notes {
        println!("note {name}: {note}");
    }
    if !outcome.failures.is_empty() {
        tally.fail(
            &name,
            &outcome
                .failures
                .iter()
                .map(|text| text.replace("res://", "tests/"))
                .collect::<Vec<_>>(),
        );
        // Problems are already among the failures; what is left is their traces and the test's prints.
        let rest: Vec<_> = outcome
            .log
            .iter()
            .filter(|line| !is_problem(line) && !line.is_empty())
            .collect();
        for line in &rest[rest.len().saturating_sub(20)..] {
            println!("    | {line}");
        }
    } else if outcome.skip_reason.is_empty() {
        tally.passed += 1;
    } else {
        tally.skip(&name, &outcome.skip_reason);
    }
}
