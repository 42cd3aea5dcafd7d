//! Shows that the runner cannot pass by accident: each fault in `tests/faults` must fail it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::engine::run_suites;
use super::tally::Tally;
use crate::addon;
use crate::godot::Godot;
use crate::godot::process::{PATIENCE, Patience};
use crate::workspace::{self, cargo, root, succeed, target};

pub struct Fault {
    name: &'static str,
    /// Text that the failure must contain. `None` if the run must pass.
    verdict: Option<&'static str>,
}

const fn fails(name: &'static str, verdict: &'static str) -> Fault {
    Fault {
        name,
        verdict: Some(verdict),
    }
}

const FAULTS: &[Fault] = &[
    Fault {
        name: "control",
        verdict: None,
    },
    fails("failed_check", "faults.gd:"),
    fails("near_nan", "got nan"),
    fails("no_check", "made no check"),
    fails("script_error", "null"),
    fails("failed_assert", "Assertion failed"),
    fails("stray_warning", "unexpected warning: stray"),
    fails("absent_warning", "saw it 0"),
    fails("repeated_warning", "saw it 2"),
    fails("rust_panic", "on purpose"),
    fails("expected_panic", "[panic"),
    fails("endless_wait", "timed out"),
    fails("endless_loop", "test_endless_loop: hung"),
    fails("leaked_node", "leaked a node"),
    fails("leaked_object", "leaked at exit"),
    fails("early_quit", "stopped before"),
    fails("parse_error", "does not compile"),
    fails("missing_library", "dynamic library"),
];

pub fn matching(is_wanted: impl Fn(&str) -> bool) -> Vec<&'static Fault> {
    FAULTS
        .iter()
        .filter(|fault| is_wanted(&format!("faults::{}", fault.name)))
        .collect()
}

pub fn run(godot: &Godot, faults: &[&Fault], tally: &mut Tally) -> Result<()> {
    succeed(cargo().args(["build", "--quiet", "--package", "panic-fixture"]))?;
    let (tests, project) = (root().join("tests"), target().join("faults"));
    workspace::copy(&tests.join("project.godot"), &project.join("project.godot"))?;
    workspace::copy_folder(&tests.join("runner"), &project.join("runner"))?;
    workspace::copy_folder(&tests.join("faults"), &project)?;
    // Written here, since the linters would refuse it in the checkout.
    workspace::write(
        &project.join("unparsable.gd"),
        "extends TestCase\nfunc test_control(:\n",
    )?;
    addon::install(&project)?;
    godot.import(&project)?;

    for fault in faults {
        let (passes, failures) = provoke(godot, &project, fault.name)?;
        let is_right = match fault.verdict {
            Some(verdict) => failures.iter().any(|failure| failure.contains(verdict)),
            None => passes == 1 && failures.is_empty(),
        };
        let name = format!("faults::{}", fault.name);
        if is_right {
            tally.passed += 1;
        } else {
            tally.fail(
                &name,
                &[format!(
                    "wanted {:?}, got {passes} passed and {failures:#?}",
                    fault.verdict
                )],
            );
        }
    }
    Ok(())
}

/// The number of tests that passed, and every failure.
fn provoke(godot: &Godot, project: &Path, fault: &str) -> Result<(usize, Vec<String>)> {
    let (mut suite, mut test, mut patience) = ("faults", fault, PATIENCE);
    match fault {
        "parse_error" => (suite, test) = ("unparsable", "control"),
        "endless_loop" => {
            patience = Patience {
                silence: Duration::from_secs(10),
                ..patience
            }
        }
        "missing_library" => {
            fs::remove_dir_all(project.join(addon::FOLDER).join("bin"))?;
            test = "control";
        }
        _ => {}
    }
    let mut command = godot.headless(project);
    command.env(
        "PANIC_FIXTURE",
        target().join(format!("debug/{DLL_PREFIX}panic_fixture{DLL_SUFFIX}")),
    );
    let (mut passes, mut failures) = (0, Vec::new());
    run_suites(
        command,
        &[format!("res://{suite}.gd")],
        &format!("test_{test}"),
        patience,
        |outcome| {
            passes += usize::from(outcome.failures.is_empty());
            failures.extend(
                outcome
                    .failures
                    .iter()
                    .map(|failure| format!("{}: {failure}", outcome.name)),
            );
        },
    )?;
    addon::install(project)?;
    Ok((passes, failures))
}
