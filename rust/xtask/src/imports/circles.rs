//! Finds groups of files in which each imports every other, directly or not.

use std::collections::{BTreeMap, BTreeSet};

/// A few files that share one job may refer to each other. More cannot be read one at a time.
const MAX_FILES: usize = 8;

/// The files that each file imports.
pub type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// One problem for each circle that is too large, with the imports that make it.
pub fn oversized(graph: &Graph) -> Vec<String> {
    let reach: Graph = graph
        .keys()
        .map(|file| (*file, reachable(graph, file)))
        .collect();
    let circle_of = |(file, reached): (&&str, &BTreeSet<_>)| -> BTreeSet<&str> {
        let leads_back = |other: &&str| reach.get(other).is_some_and(|set| set.contains(file));
        reached.iter().copied().filter(leads_back).collect()
    };
    let circles: BTreeSet<_> = reach.iter().map(circle_of).collect();
    let too_large = circles.iter().filter(|circle| circle.len() > MAX_FILES);
    too_large.map(|circle| describe(graph, circle)).collect()
}

fn reachable<'a>(graph: &Graph<'a>, from: &'a str) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut waiting = vec![from];
    while let Some(file) = waiting.pop() {
        if reached.insert(file) {
            waiting.extend(graph.get(file).into_iter().flatten());
        }
    }
    reached
}

fn describe(graph: &Graph, circle: &BTreeSet<&str>) -> String {
    let mut text = format!(
        "{}: is in an import circle of {} files, but a circle may have at most {MAX_FILES}:",
        circle.first().unwrap_or(&""),
        circle.len()
    );
    for (file, imports) in graph.iter().filter(|(file, _)| circle.contains(*file)) {
        let inside = Vec::from_iter(imports.intersection(circle).copied());
        text += &format!("\n    {file} imports {}", inside.join(", "));
    }
    text
}
