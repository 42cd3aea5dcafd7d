//! Counts results, and prints those that need reading.

use std::fmt;
use std::time::Instant;

use anyhow::Result;

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Tally {
    pub fn fail(&mut self, name: &str, details: &[String]) {
        const SHOWN: usize = 30;
        self.failed += 1;
        println!("FAIL {name}");
        for line in details.iter().take(SHOWN).flat_map(|detail| detail.lines()) {
            println!("    {line}");
        }
        if details.len() > SHOWN {
            println!("    and {} more", details.len() - SHOWN);
        }
    }

    /// A pass if there are no problems.
    pub fn judge(&mut self, name: &str, problems: &[String]) {
        if problems.is_empty() {
            self.passed += 1;
        } else {
            self.fail(name, problems);
        }
    }

    /// Runs some tests, and prints one line for all of them that passed.
    pub fn section(
        &mut self,
        name: &str,
        tests: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (started, passed_before) = (Instant::now(), self.passed);
        tests(self)?;
        let (passed, seconds) = (self.passed - passed_before, started.elapsed().as_secs_f32());
        println!("{name}: {passed} passed in {seconds:.1} s");
        Ok(())
    }

    /// Prints the closing line, and tells whether nothing failed.
    pub fn close(self) -> bool {
        println!("{self}");
        self.failed == 0
    }

    pub fn skip(&mut self, name: &str, reason: &str) {
        self.skipped += 1;
        println!("skip {name}: {reason}");
    }

    pub fn is_empty(&self) -> bool {
        self.passed + self.failed + self.skipped == 0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)?;
        if self.skipped > 0 {
            write!(formatter, ", {} skipped", self.skipped)?;
        }
        Ok(())
    }
}
