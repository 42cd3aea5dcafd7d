//! Runs a process under a watchdog, and finds the problems in Godot's log.
//!
//! Godot exits with 0 after a script error, a missing library or a caught panic, and hangs if the
//! function that would have quit fails. So the exit code alone says little.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// When a process counts as hung.
#[derive(Clone, Copy)]
pub struct Patience {
    pub silence: Duration,
    pub total: Duration,
    pub after_script_error: Duration,
}

pub const PATIENCE: Patience = Patience {
    silence: Duration::from_secs(180),
    total: Duration::from_secs(30 * 60),
    after_script_error: Duration::MAX,
};

/// For a scene that quits by itself, which it seldom does once its script has failed.
pub const SCENE_PATIENCE: Patience = Patience {
    after_script_error: Duration::from_secs(3),
    ..PATIENCE
};

/// `Err` says how the process failed to exit with 0.
pub type Ending = Result<(), String>;

pub struct Run {
    pub ending: Ending,
    pub log: Vec<String>,
}

impl Run {
    /// A bad ending, and every line that reports a problem, with the place given under it.
    pub fn problems(&self) -> Vec<String> {
        let mut problems: Vec<_> = self.ending.clone().err().into_iter().collect();
        for (index, line) in self
            .log
            .iter()
            .enumerate()
            .filter(|(_, line)| is_problem(line))
        {
            let place = self
                .log
                .get(index + 1)
                .filter(|next| next.trim_start().starts_with("at:"));
            problems.push(place.map_or(line.clone(), |place| format!("{line}\n{place}")));
        }
        problems
    }

    /// The same for a scene that prints `closing_line` once it has done all its work, and starts a
    /// line with `FAILED` for each step that went wrong.
    pub fn problems_before(&self, closing_line: &str) -> Vec<String> {
        let mut problems = self.problems();
        let failed_steps = self.log.iter().filter(|line| line.starts_with("FAILED"));
        problems.extend(failed_steps.cloned());
        if !self.log.iter().any(|line| line == closing_line) {
            let last = self.log.last().map_or("", String::as_str);
            problems.push(format!(
                "`{closing_line}` was never printed; the last line was: {last}"
            ));
        }
        problems
    }
}

/// A child process that does not outlive its owner.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn capture(command: &mut Command, patience: Patience) -> Result<Run> {
    let mut log = Vec::new();
    let ending = watch(command, patience, |line| log.push(line.to_owned()))?;
    Ok(Run { ending, log })
}

/// Captures the log and prints it as it comes.
pub fn relay(command: &mut Command, patience: Patience) -> Result<Run> {
    let mut log = Vec::new();
    let ending = watch(command, patience, |line| {
        println!("{line}");
        log.push(line.to_owned());
    })?;
    Ok(Run { ending, log })
}

/// Hands over standard output and standard error, line by line and in order.
pub fn watch(
    command: &mut Command,
    patience: Patience,
    mut on_line: impl FnMut(&str),
) -> Result<Ending> {
    let (reader, writer) = io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    let child = command
        .spawn()
        .with_context(|| format!("cannot start {:?}", command.get_program()));
    // The command's own ends of the pipe would keep it open.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = Owned(child?);

    let (sender, lines) = mpsc::sync_channel(1024);
    thread::spawn(move || {
        let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
    });

    let started = Instant::now();
    let mut last_heard = started;
    let mut first_script_error = None;
    loop {
        match lines.recv_timeout(Duration::from_millis(500)) {
            Ok(line) => {
                on_line(&line);
                last_heard = Instant::now();
                if line.contains("SCRIPT ERROR:") {
                    first_script_error.get_or_insert(last_heard);
                }
            }
            // A process that the child left behind may hold the pipe, so its end is not awaited.
            Err(reason) => match child.0.try_wait()? {
                Some(status) => {
                    while let Ok(line) = lines.recv_timeout(Duration::from_millis(200)) {
                        on_line(&line);
                    }
                    return Ok(status
                        .success()
                        .then_some(())
                        .ok_or(format!("ended with {status}")));
                }
                None if reason == RecvTimeoutError::Disconnected => {
                    thread::sleep(Duration::from_millis(5))
                }
                None => {}
            },
        }
        if last_heard.elapsed() > patience.silence {
            return Ok(Err(format!(
                "hung: silent for {} s",
                patience.silence.as_secs()
            )));
        }
        if first_script_error.is_some_and(|time| time.elapsed() > patience.after_script_error) {
            return Ok(Err("stopped after a script error".into()));
        }
        if started.elapsed() > patience.total {
            return Ok(Err(format!(
                "hung: still running after {} s",
                patience.total.as_secs()
            )));
        }
    }
}

/// What Godot says on small or virtual machines, with no bearing on the result.
const HARMLESS: [&str; 2] = [
    "Jolt Physics job system exceeded",
    "Could not set V-Sync mode",
];

/// Whether the line reports an error, a warning, a panic or a leak.
pub fn is_problem(line: &str) -> bool {
    let is_reported = ["ERROR:", "WARNING:", "leaked at exit"]
        .iter()
        .any(|mark| line.contains(mark));
    is_panic(line) || (is_reported && !HARMLESS.iter().any(|text| line.contains(text)))
}

pub fn is_panic(line: &str) -> bool {
    line.contains("[panic") || line.contains("panicked")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_passes_only_with_exit_zero_a_clean_log_and_its_closing_line() {
        let problems = |ending, log: &str| {
            let log = log.lines().map(Into::into).collect();
            Run { ending, log }.problems_before("DONE").len()
        };
        assert_eq!(problems(Ok(()), "step\nDONE"), 0);
        assert_eq!(problems(Ok(()), "step\nNOT DONE"), 1);
        assert_eq!(problems(Err("ended with 1".into()), "DONE"), 1);
        assert_eq!(problems(Ok(()), "SCRIPT ERROR: null\nDONE"), 1);
        assert_eq!(
            problems(Ok(()), "DONE\nWARNING: ObjectDB instances leaked at exit"),
            1
        );
    }

    #[test]
    fn a_failed_step_is_named() {
        let log = ["ok     truck: brakes", "FAILED truck: steers", "DONE"];
        let run = Run {
            ending: Ok(()),
            log: log.map(Into::into).into(),
        };
        assert_eq!(run.problems_before("DONE"), ["FAILED truck: steers"]);
    }
}
