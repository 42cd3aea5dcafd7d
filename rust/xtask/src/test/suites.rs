//! Finds the engine suites that a filter selects, without starting Godot.

use anyhow::Result;

use crate::workspace::{self, files_in, root};

pub struct Suite {
    /// Such as `mount/test_doors`.
    pub name: String,
    /// The full names of the selected tests that the file itself declares.
    pub tests: Vec<String>,
}

impl Suite {
    pub fn area(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    pub fn resource_path(&self) -> String {
        format!("res://suites/{}.gd", self.name)
    }
}

/// Lets a suite's file path serve as a filter.
pub fn plain_filter(filter: &str) -> String {
    let filter = filter.replace('\\', "/").replace(".gd", "");
    filter
        .rsplit("suites/")
        .next()
        .unwrap_or_default()
        .to_owned()
}

pub fn matching(filter: &str) -> Result<Vec<Suite>> {
    let folder = root().join("tests/suites");
    let mut suites = Vec::new();
    for file in files_in(&folder)? {
        let is_suite = file
            .rsplit('/')
            .next()
            .is_some_and(|name| name.starts_with("test_"));
        if let Some(name) = file.strip_suffix(".gd").filter(|_| is_suite) {
            suites.extend(select(name, &workspace::read(&folder.join(&file))?, filter));
        }
    }
    Ok(suites)
}

fn select(name: &str, source: &str, filter: &str) -> Option<Suite> {
    let tests: Vec<_> = source
        .lines()
        .filter_map(|line| line.strip_prefix("func test_")?.split('(').next())
        .map(|test| format!("{name}::test_{}", test.trim()))
        .filter(|test| test.contains(filter))
        .collect();
    (name.contains(filter) || !tests.is_empty()).then(|| Suite {
        name: name.into(),
        tests,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filter_selects_by_path_or_by_test() {
        let source = "func test_opens():\n\tpass\nfunc test_closes() -> void:\n\tpass";
        let selected = |filter| {
            select("mount/test_doors", source, &plain_filter(filter)).map(|suite| suite.tests.len())
        };
        assert_eq!(selected(""), Some(2));
        assert_eq!(selected("tests/suites/mount/test_doors.gd"), Some(2));
        assert_eq!(selected("doors::test_cl"), Some(1));
        assert_eq!(selected("held"), None);
    }
}
