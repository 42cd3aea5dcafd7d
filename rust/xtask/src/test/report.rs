//! Turns the output of `tests/runner` into results.
//!
//! During a test the runner judges the log, since the test may expect a warning. Outside one, any
//! problem fails the run. Nothing excuses a panic.

use std::mem;

use serde::Deserialize;

use crate::godot::process::{Ending, is_panic, is_problem};

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Loading {
        name: String,
    },
    Loaded,
    Began {
        name: String,
    },
    Alive,
    Ended {
        failures: Vec<String>,
        #[serde(default)]
        skip: String,
        #[serde(default)]
        notes: Vec<String>,
    },
    Finished,
}

#[derive(Default)]
pub struct Outcome {
    pub name: String,
    pub failures: Vec<String>,
    pub skip_reason: String,
    pub notes: Vec<String>,
    /// What was printed during the test.
    pub log: Vec<String>,
}

#[derive(Default)]
pub struct Report {
    running: Option<Outcome>,
    log_outside_tests: Vec<String>,
    is_finished: bool,
}

impl Report {
    /// Gives a test's outcome when the line ends it.
    pub fn read(&mut self, line: &str) -> Option<Outcome> {
        match line
            .split_once("@@ ")
            .and_then(|(_, json)| serde_json::from_str(json).ok())
        {
            Some(Event::Loading { name } | Event::Began { name }) => {
                self.running = Some(Outcome {
                    name,
                    ..Outcome::default()
                })
            }
            Some(Event::Ended {
                mut failures,
                skip,
                notes,
            }) => {
                let test = self.running.take()?;
                if failures.is_empty() {
                    failures.extend(test.log.iter().filter(|line| is_panic(line)).cloned());
                }
                return Some(Outcome {
                    failures,
                    skip_reason: skip,
                    notes,
                    ..test
                });
            }
            Some(Event::Loaded) => self.log_outside_tests.extend(self.running.take()?.log),
            Some(Event::Alive) => {}
            Some(Event::Finished) => self.is_finished = true,
            None => match &mut self.running {
                Some(test) => test.log.push(line.into()),
                None => self.log_outside_tests.push(line.into()),
            },
        }
        None
    }

    /// A failure of the process as a whole, blamed on the test that it was in.
    pub fn close(mut self, ending: Ending) -> Option<Outcome> {
        let mut outcome = self.running.take().unwrap_or_else(|| Outcome {
            name: "Godot, outside any test".into(),
            log: mem::take(&mut self.log_outside_tests),
            ..Outcome::default()
        });
        outcome.failures.extend(ending.err());
        if !self.is_finished {
            outcome
                .failures
                .push("the run stopped before its last test had ended".into());
        }
        let log = self.log_outside_tests.iter().chain(&outcome.log);
        outcome
            .failures
            .extend(log.filter(|line| is_problem(line)).cloned());
        (!outcome.failures.is_empty()).then_some(outcome)
    }
}
