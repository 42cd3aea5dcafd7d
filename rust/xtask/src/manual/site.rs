//! `cargo xtask docs --site`: builds the manual as a searchable site, with mdBook.

use std::fmt::Write;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::page::Page;
use super::{FRONT_PAGE, broken_links, pages};
use crate::workspace::{self, on_path, root, succeed, target};

/// The default preprocessors would rename each README.md, and so break the links to it.
const BOOK: &str = r#"[book]
title = "Ride & Wield"

[build]
use-default-preprocessors = false
create-missing = false

[output.html]
no-section-label = true
fold.enable = true
"#;

pub fn build() -> Result<()> {
    let mdbook = on_path("mdbook").context(
        "mdbook is not on PATH: get it from conda-forge, or with `cargo install mdbook`",
    )?;
    let pages = pages()?;
    let problems = broken_links(&pages, |path| root().join(path).is_file());
    ensure!(problems.is_empty(), "{}", problems.join("\n"));

    let book = tempfile::tempdir()?;
    let source = book.path().join("src");
    workspace::write(&book.path().join("book.toml"), BOOK)?;
    workspace::write(&source.join("SUMMARY.md"), summary(&pages)?)?;
    for link in pages.iter().flat_map(|page| &page.links) {
        workspace::copy(&root().join(&link.path), &source.join(&link.path))?;
    }
    for page in &pages {
        // mdBook cannot colour GDScript, and Python comes close.
        let text = page.text.replace("```gdscript", "```python");
        workspace::write(&source.join(&page.path), text)?;
    }
    let site = target().join("site");
    let mut command = Command::new(mdbook);
    succeed(command.arg("build").arg(book.path()).arg("-d").arg(&site))?;
    println!("wrote {}", site.join("index.html").display());
    Ok(())
}

/// The site's contents are the front page's tables of pages, each under its heading. A folder's
/// pages go beneath its README.
fn summary(pages: &[Page]) -> Result<String> {
    let front = pages.first().context("there is no front page")?;
    let mut unlisted: Vec<_> = pages.iter().skip(1).map(|page| &page.path).collect();
    let mut summary = format!("[Ride & Wield]({FRONT_PAGE})\n");
    let mut section = "";
    for link in front.links.iter().filter(|link| link.heads_row) {
        if !unlisted.contains(&&link.path) {
            continue;
        }
        unlisted.retain(|path| **path != link.path);
        if section != link.section {
            section = &link.section;
            writeln!(summary, "\n# {section}\n")?;
        }
        writeln!(summary, "- [{}]({})", link.label, link.path)?;
        if let Some(folder) = link.path.strip_suffix("README.md") {
            for path in unlisted.extract_if(.., |path| path.starts_with(folder)) {
                let title = path[folder.len()..].trim_end_matches(".md");
                writeln!(summary, "  - [{title}]({path})")?;
            }
        }
    }
    ensure!(
        unlisted.is_empty(),
        "add these to a table of pages in {FRONT_PAGE}: {unlisted:?}"
    );
    Ok(summary)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_contents_follow_the_front_pages_tables() {
        let front = "See [B](docs/b.md).\n## Start\n|Page|For|\n|-|-|\n\
                     |[A](docs/a.md)|as [B](docs/b.md)|\n|[All](docs/all/README.md)||";
        let mut pages = vec![Page::parse(FRONT_PAGE, front.into())];
        let paths = ["docs/a.md", "docs/all/C.md", "docs/all/README.md"];
        pages.extend(paths.map(|path| Page::parse(path, String::new())));
        assert_eq!(
            summary(&pages).unwrap(),
            "[Ride & Wield](README.md)\n\n# Start\n\n- [A](docs/a.md)\n\
             - [All](docs/all/README.md)\n  - [C](docs/all/C.md)\n"
        );
        pages.push(Page::parse("docs/b.md", String::new()));
        assert!(
            summary(&pages)
                .unwrap_err()
                .to_string()
                .contains("docs/b.md")
        );
    }

    #[test]
    fn the_front_page_lists_every_page() {
        summary(&pages().unwrap()).unwrap();
    }
}
