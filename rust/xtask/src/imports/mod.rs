//! `cargo xtask check-imports`: holds the Rust code to the layout in `docs/architecture.md`.

mod circles;
mod layers;
mod modules;
mod parse;

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use crate::workspace::{self, files_in, root};
use circles::Graph;
use layers::Layout;
use modules::{Modules, Target};
use parse::{Mention, Role, SourceFile};

/// Prints every broken rule, and tells whether there was none.
pub fn run() -> Result<bool> {
    let mut count = 0;
    for layout in [&layers::CORE, &layers::GODOT] {
        let folder = root().join(layout.folder);
        let mut sources = BTreeMap::new();
        for file in files_in(&folder)? {
            if file.ends_with(".rs") {
                sources.insert(file.clone(), workspace::read(&folder.join(file))?);
            }
        }
        for problem in problems(layout, &sources).context(layout.folder)? {
            println!("{}/{problem}", layout.folder);
            count += 1;
        }
    }
    println!("check-imports: {count} problem(s)");
    Ok(count == 0)
}

/// Each problem starts with its file. `sources` holds a crate's files by their path inside `src`.
fn problems(layout: &Layout, sources: &BTreeMap<String, String>) -> Result<Vec<String>> {
    let files = parse::parse_crate(sources)?;
    let modules = Modules::new(&files);
    let mut problems = Vec::new();
    for file in &files {
        problems.extend(forbidden_imports(layout, &modules, file));
        problems.extend(misplaced_words(layout, file));
    }
    problems.extend(circles::oversized(&graph(&modules, &files)));
    Ok(problems)
}

fn forbidden_imports(layout: &Layout, modules: &Modules, file: &SourceFile) -> Vec<String> {
    let Some(layer) = layout.layer_of(&file.path) else {
        let advice = layout.advice_for_stray(&file.path);
        return vec![format!(
            "{}: is in no folder of the layout; {advice}",
            file.path
        )];
    };
    let mut problems = Vec::new();
    // A name that a `use` brought in would otherwise be reported again wherever it appears.
    let mut reported = BTreeSet::new();
    for mention in &file.mentions {
        let forbidden = reached_files(modules, mention)
            .into_iter()
            .find(|target| !layout.allows(layer, target));
        if let Some(target) = forbidden
            && reported.insert(target)
        {
            problems.push(format!(
                "{}:{}: imports `{}` from {target}, but {}",
                file.path,
                mention.line,
                mention.path.join("::"),
                layer.rule()
            ));
        }
    }
    problems
}

/// The file that defines what a path names, and the module that the path takes it from.
fn reached_files<'a>(modules: &Modules<'a>, mention: &Mention) -> Vec<&'a str> {
    let parent = &mention.path[..mention.path.len().saturating_sub(1)];
    let targets = [
        modules.resolve(&mention.module, &mention.path),
        modules.resolve_prefix(&mention.module, parent),
    ];
    let file_of = |target| match target {
        Target::Item(file) => Some(file),
        // A module that contains the path is only the way to something else.
        Target::Module(module) if mention.module.starts_with(&module) => None,
        // In an expression, a lone word that matches a module is a variable.
        Target::Module(_) if mention.role == Role::Code && parent.is_empty() => None,
        Target::Module(module) => modules.file_of(&module),
        Target::External => None,
    };
    targets.into_iter().flatten().filter_map(file_of).collect()
}

fn misplaced_words(layout: &Layout, file: &SourceFile) -> Vec<String> {
    let mut problems = Vec::new();
    for (lines, what, places) in [
        (&file.unsafe_lines, "has `unsafe`", layout.unsafe_only_in),
        (&file.flush_lines, "calls `flush`", layout.flush_only_in),
    ] {
        if let Some(places) = places
            && !places.iter().any(|place| layers::is_in(&file.path, place))
        {
            let (path, places) = (&file.path, places.join(" and "));
            let problem = |line| format!("{path}:{line}: {what}, which only {places} may");
            problems.extend(lines.iter().map(problem));
        }
    }
    problems
}

/// A re-export is no edge, since the paths that go through it lead to the defining file.
fn graph<'a>(modules: &Modules<'a>, files: &'a [SourceFile]) -> Graph<'a> {
    let imports_of = |file: &'a SourceFile| {
        let mut imports = BTreeSet::new();
        for mention in &file.mentions {
            if mention.role != Role::ReExport
                && let Some(Target::Item(target)) = modules.resolve(&mention.module, &mention.path)
                && target != file.path
            {
                imports.insert(target);
            }
        }
        (file.path.as_str(), imports)
    };
    files.iter().map(imports_of).collect()
}
