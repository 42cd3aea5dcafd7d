//! The pages of `docs/reference`: an index, and one page for each class.

use std::collections::BTreeMap;

use super::class::{Class, Member};
use super::markdown;

const NOTICE: &str = "<!-- Written by `cargo xtask docs` from the /// comments in rust/godot. -->";

/// Text by file name.
pub fn pages(classes: &[Class]) -> BTreeMap<String, String> {
    let names: Vec<_> = classes.iter().map(|class| class.name.as_str()).collect();
    let mut pages = BTreeMap::from([("README.md".into(), index(classes, &names))]);
    pages.extend(
        classes
            .iter()
            .map(|class| (format!("{}.md", class.name), page(class, &names))),
    );
    pages
}

fn index(classes: &[Class], names: &[&str]) -> String {
    let mut text = format!(
        "{NOTICE}\n\n# Class reference\n\nThe editor shows the same text under F1.\n\n\
         | Class | Extends | Summary |\n|---|---|---|\n"
    );
    for Class {
        name, base, brief, ..
    } in classes
    {
        let brief = markdown::from_bbcode(brief, names)
            .replace('|', "\\|")
            .replace('\n', " ");
        text += &format!("| [{name}]({name}.md) | `{base}` | {brief} |\n");
    }
    text
}

fn page(class: &Class, names: &[&str]) -> String {
    let prose = |bbcode| markdown::from_bbcode(bbcode, names);
    let mut blocks = vec![
        NOTICE.into(),
        format!("# {}", class.name),
        format!("Extends `{}`. [All classes](README.md)", class.base),
        prose(&class.brief),
        prose(&class.description),
    ];
    for members in class.members.chunk_by(|a, b| a.section == b.section) {
        blocks.push(format!("## {}", members[0].section));
        for member in members {
            blocks.extend([
                format!("### {}", member.name),
                declaration(member, names),
                prose(&member.help),
            ]);
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn declaration(member: &Member, names: &[&str]) -> String {
    let code = format!("`{}`", member.declaration);
    let name = markdown::from_bbcode(&format!("[enum {}]", member.enumeration), names);
    match member.section {
        _ if member.enumeration.is_empty() => code,
        "Constants" => format!("{code}, in the enum {name}"),
        _ => format!("{code}, one of {name}"),
    }
}
