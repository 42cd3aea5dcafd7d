//! Runs `cargo test` and adds its results to the tally.

use std::process::Stdio;

use anyhow::Result;

use super::tally::Tally;
use crate::workspace::cargo;

pub fn run(filter: &str, tally: &mut Tally) -> Result<()> {
    // One at a time, so that each is built with the features it has in every other command.
    for package in ["ride-and-wield-core", "xtask"] {
        let mut command = cargo();
        command.args([
            "test",
            "--quiet",
            "--no-fail-fast",
            "--package",
            package,
            "--",
            filter,
        ]);
        let output = command.stderr(Stdio::inherit()).output()?;
        let log = String::from_utf8_lossy(&output.stdout);
        let (passed, failed) = (count(&log, "passed"), count(&log, "failed"));
        tally.passed += passed;
        tally.skipped += count(&log, "ignored");
        if output.status.success() {
            println!("{package}: {passed} passed");
        } else {
            println!("{log}\nFAIL cargo test --package {package}");
            tally.failed += failed.max(1);
        }
    }
    Ok(())
}

/// Sums one figure over lines such as `test result: ok. 3 passed; 0 failed; 1 ignored`.
fn count(log: &str, outcome: &str) -> usize {
    log.lines()
        .filter(|line| line.starts_with("test result:"))
        .flat_map(|line| line.split(';'))
        .filter_map(|part| {
            part.strip_suffix(outcome)?
                .split_whitespace()
                .last()?
                .parse::<usize>()
                .ok()
        })
        .sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_are_summed_over_test_binaries() {
        let log = "test result: ok. 3 passed; 0 failed; 1 ignored; 0 measured\n9 passed\n\
                   test result: FAILED. 2 passed; 4 failed; 0 ignored; 0 measured";
        assert_eq!(
            ["passed", "failed", "ignored"].map(|word| super::count(log, word)),
            [5, 4, 1]
        );
    }
}
