//! Counts results, and prints those that need reading.

use std::fmt;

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
