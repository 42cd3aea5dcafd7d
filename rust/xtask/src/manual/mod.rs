//! The manual: its links, its pictures and its site.

mod animation;
mod page;
pub mod pictures;
pub mod site;

use anyhow::Result;

use crate::workspace::{self, files_in, root};
use page::Page;

const FRONT_PAGE: &str = "README.md";
const IMAGES: &str = "docs/images";

/// The front page, and then every page under `docs`.
fn pages() -> Result<Vec<Page>> {
    let in_docs = files_in(&root().join("docs"))?
        .into_iter()
        .filter(|file| file.ends_with(".md"))
        .map(|file| format!("docs/{file}"));
    std::iter::once(FRONT_PAGE.to_owned())
        .chain(in_docs)
        .map(|path| Ok(Page::parse(&path, workspace::read(&root().join(&path))?)))
        .collect()
}

/// Each relative link that leads to no file, or to no heading of its page.
fn broken_links(pages: &[Page], is_file: impl Fn(&str) -> bool) -> Vec<String> {
    let mut problems = Vec::new();
    for page in pages {
        for link in &page.links {
            let target = pages.iter().find(|other| other.path == link.path);
            let fault = match (target, &link.anchor) {
                (None, _) if !is_file(&link.path) => format!("there is no file {}", link.path),
                (Some(target), Some(anchor)) if !target.anchors.contains(anchor) => {
                    format!("{} has no heading #{anchor}", link.path)
                }
                _ => continue,
            };
            problems.push(format!("{}:{}: {fault}", page.path, link.line));
        }
    }
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAX_PICTURE_BYTES: u64 = 10_000_000;

    #[test]
    fn a_missing_file_or_heading_is_named_with_its_line() {
        let text = "# A\n[ok](#a) [ok](../LICENSE)\n\n![gone](images/b.gif)\n[gone](a.md#b)";
        let pages = [Page::parse("docs/a.md", text.into())];
        assert_eq!(
            broken_links(&pages, |path| path == "LICENSE"),
            [
                "docs/a.md:4: there is no file docs/images/b.gif",
                "docs/a.md:5: docs/a.md has no heading #b"
            ]
        );
    }

    #[test]
    fn every_link_and_picture_leads_somewhere() {
        let problems = broken_links(&pages().unwrap(), |path| root().join(path).is_file());
        assert!(problems.is_empty(), "{}", problems.join("\n"));
    }

    #[test]
    fn every_picture_is_shown() {
        let pages = pages().unwrap();
        let mut unused = files_in(&root().join(IMAGES)).unwrap();
        for link in pages.iter().flat_map(|page| &page.links) {
            unused.retain(|file| link.path != format!("{IMAGES}/{file}"));
        }
        assert!(unused.is_empty(), "no page shows {unused:?}");
    }

    #[test]
    fn the_pictures_are_under_ten_megabytes() {
        let bytes = pictures::total_bytes().unwrap();
        assert!(bytes < MAX_PICTURE_BYTES, "{IMAGES} holds {bytes} bytes");
    }
}
