//! The API that scripts see, as the engine reports it: its snapshot, class reference and C# wrappers.

mod class;
mod csharp;
mod markdown;
mod reference;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Result, ensure};

use crate::addon;
use crate::godot::process::{PATIENCE, capture};
use crate::godot::{self, Godot};
use crate::test::Tally;
use crate::workspace::{self, files_in, root};
use class::Class;

pub const CHECKS: [&str; 3] = [SNAPSHOT_CHECK, HELP_CHECK, REFERENCE_CHECK];
const SNAPSHOT_CHECK: &str = "api::snapshot";
const HELP_CHECK: &str = "api::help";
const REFERENCE_CHECK: &str = "api::reference";
const SNAPSHOT: &str = "tests/api/snapshot.txt";
const REFERENCE: &str = "docs/reference";
const ADVICE: &str = "If the change is meant, run `cargo xtask docs` and commit what it writes.";

/// False if some help is missing. The files are written either way.
pub fn update() -> Result<bool> {
    let godot = Godot::locate()?;
    addon::stage()?;
    let classes = exposed_classes(&godot)?;
    workspace::write(&root().join(SNAPSHOT), snapshot(&classes))?;
    let folder = root().join(REFERENCE);
    for page in files_in(&folder)? {
        fs::remove_file(folder.join(page))?;
    }
    for (page, text) in reference::pages(&classes) {
        workspace::write(&folder.join(page), text)?;
    }
    println!(
        "wrote {SNAPSHOT} and {REFERENCE}/ for {} classes",
        classes.len()
    );
    let missing = missing_help(&classes);
    missing.iter().for_each(|line| println!("{line}"));
    Ok(missing.is_empty())
}

/// Text by file name.
pub fn csharp_wrappers() -> Result<BTreeMap<String, String>> {
    let godot = Godot::locate()?;
    addon::stage()?;
    Ok(csharp::files(&exposed_classes(&godot)?))
}

pub fn check(godot: &Godot, tally: &mut Tally) -> Result<()> {
    let classes = exposed_classes(godot)?;
    let advised = |mut problems: Vec<String>| {
        if !problems.is_empty() {
            problems.insert(0, ADVICE.into());
        }
        problems
    };
    let pinned = workspace::read(&root().join(SNAPSHOT)).unwrap_or_default();
    tally.judge(
        SNAPSHOT_CHECK,
        &advised(changes(&pinned, &snapshot(&classes))),
    );
    tally.judge(HELP_CHECK, &missing_help(&classes));
    tally.judge(
        REFERENCE_CHECK,
        &advised(stale_pages(&reference::pages(&classes))?),
    );
    Ok(())
}

fn exposed_classes(godot: &Godot) -> Result<Vec<Class>> {
    let scratch = tempfile::tempdir()?;
    let project = scratch.path();
    addon::install(project)?;
    workspace::write(&project.join("project.godot"), "config_version=5\n")?;
    // All that an import would add, and much quicker.
    let extension = format!("res://{}/ride_and_wield.gdextension\n", addon::FOLDER);
    workspace::write(&project.join(".godot/extension_list.cfg"), extension)?;

    let mut problems = Vec::new();
    for (script, closing_line) in [
        ("write_help.gd", "HELP WRITTEN"),
        ("write_properties.gd", "PROPERTIES WRITTEN"),
    ] {
        workspace::copy(
            &root().join("tests/api").join(script),
            &project.join(script),
        )?;
        let mut command = godot.headless(project);
        command.args(["--script", &format!("res://{script}")]);
        problems.extend(capture(&mut command, PATIENCE)?.problems_before(closing_line));
    }
    let mut doctool = godot.on(project);
    doctool
        .args(["--headless", "--doctool"])
        .arg(project)
        .arg("--gdextension-docs");
    // It would delete the user's cache of the engine's help.
    godot::use_cache_in(project, &mut doctool);
    problems.extend(capture(&mut doctool, PATIENCE)?.problems());
    ensure!(
        problems.is_empty(),
        "cannot read the API:\n{}",
        problems.join("\n")
    );

    let properties = workspace::read(&project.join("properties.txt"))?;
    let instantiable = workspace::read(&project.join("instantiable.txt"))?;
    let folder = project.join("doc_classes");
    files_in(&folder)?
        .iter()
        .map(|file| {
            let mut class = Class::parse(&workspace::read(&folder.join(file))?)?;
            let prefix = format!("{}: ", class.name);
            let lines = properties
                .lines()
                .filter_map(|line| line.strip_prefix(&prefix));
            class.property_lines = lines.map(Into::into).collect();
            class.can_instantiate = instantiable.lines().any(|name| name == class.name);
            Ok(class)
        })
        .collect()
}

/// Every line names its class, so that a changed line can be read alone.
fn snapshot(classes: &[Class]) -> String {
    let mut text = String::new();
    for class in classes {
        text += &format!("{} extends {}\n", class.name, class.base);
        for member in &class.members {
            text += &format!(
                "{}: {}{}\n",
                class.name, member.declaration, member.accessors
            );
        }
        for (name, constants) in class.enums() {
            text += &format!("{}: enum {name} {{{}}}\n", class.name, constants.join(", "));
        }
        for line in &class.property_lines {
            text += &format!("{}: {line}\n", class.name);
        }
    }
    text
}

fn changes(old: &str, new: &str) -> Vec<String> {
    let (old, new) = (
        BTreeSet::from_iter(old.lines()),
        BTreeSet::from_iter(new.lines()),
    );
    let sign = |line| if new.contains(line) { '+' } else { '-' };
    old.symmetric_difference(&new)
        .map(|line| format!("{} {line}", sign(line)))
        .collect()
}

fn missing_help(classes: &[Class]) -> Vec<String> {
    let mut names = Vec::new();
    for class in classes {
        names.extend(class.brief.is_empty().then(|| class.name.clone()));
        let bare = class.members.iter().filter(|member| member.help.is_empty());
        names.extend(bare.map(|member| format!("{}.{}", class.name, member.name)));
    }
    names
        .iter()
        .map(|name| format!("{name} has no help text; give it a /// comment"))
        .collect()
}

fn stale_pages(pages: &BTreeMap<String, String>) -> Result<Vec<String>> {
    let folder = root().join(REFERENCE);
    let mut names = BTreeSet::from_iter(files_in(&folder)?);
    names.extend(pages.keys().cloned());
    names.retain(|name| workspace::read(&folder.join(name)).ok().as_ref() != pages.get(name));
    Ok(names
        .iter()
        .map(|name| format!("{REFERENCE}/{name} is out of date"))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOOR: &str = r#"<class name="Door" inherits="Node">
        <brief_description>A door.</brief_description>
        <methods><method name="swing" qualifiers="static"><return type="Node[]"/>
            <param index="0" name="open" type="bool" default="true"/><description> </description></method></methods>
        <members><member name="time" type="float" setter="set_time" getter="get_time" default="0.5">Seconds.</member></members>
        <signals><signal name="shut"><param index="0" name="by" type="Node"/><description>Shut.</description></signal></signals>
        <constants><constant name="LEFT" value="1" enum="Side"></constant></constants></class>"#;

    #[test]
    fn the_snapshot_notices_a_changed_default() {
        let pinned = snapshot(&[Class::parse(DOOR).unwrap()]);
        assert_eq!(
            Vec::from_iter(pinned.lines()),
            [
                "Door extends Node",
                "Door: var time: float = 0.5 (set_time, get_time)",
                "Door: static func swing(open: bool = true) -> Array[Node]",
                "Door: signal shut(by: Node)",
                "Door: const LEFT = 1",
                "Door: enum Side {LEFT}",
            ]
        );
        let changed = snapshot(&[Class::parse(&DOOR.replace("true", "false")).unwrap()]);
        assert_eq!(changes(&pinned, &changed).len(), 2);
        assert!(changes(&pinned, &pinned).is_empty());
    }

    #[test]
    fn members_with_no_help_are_named() {
        let missing = missing_help(&[Class::parse(DOOR).unwrap()]);
        let names: Vec<_> = missing
            .iter()
            .filter_map(|line| line.split(' ').next())
            .collect();
        assert_eq!(names, ["Door.swing", "Door.LEFT"]);
    }
}
