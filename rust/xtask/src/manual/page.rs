//! Reads the headings and the relative links of a Markdown page.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub struct Page {
    /// From the root of the checkout, written with `/`.
    pub path: String,
    pub text: String,
    /// What may follow `#` in a link to this page.
    pub anchors: Vec<String>,
    pub links: Vec<Link>,
}

/// A link or a picture that stays inside the checkout.
pub struct Link {
    /// From the root of the checkout.
    pub path: String,
    pub anchor: Option<String>,
    pub label: String,
    pub line: usize,
    /// The heading that it stands under.
    pub section: String,
    /// Whether it is the first thing in a row of a table.
    pub heads_row: bool,
}

impl Page {
    pub fn parse(path: &str, text: String) -> Self {
        let (mut anchors, mut links) = (Vec::<String>::new(), Vec::<Link>::new());
        let (mut section, mut words) = (String::new(), String::new());
        let (mut is_row_start, mut is_in_link) = (false, false);
        for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::End(TagEnd::Heading(_)) => {
                    section.clone_from(&words);
                    anchors.push(anchor_of(&section, &anchors));
                }
                Event::Start(Tag::TableRow) => is_row_start = true,
                Event::End(TagEnd::TableCell) => is_row_start = false,
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                    if !dest_url.contains(':') =>
                {
                    let (file, anchor) = match dest_url.split_once('#') {
                        Some((file, anchor)) => (file, Some(anchor.to_owned())),
                        None => (&*dest_url, None),
                    };
                    is_in_link = true;
                    links.push(Link {
                        path: resolve(path, file),
                        anchor,
                        label: String::new(),
                        line: text[..range.start].matches('\n').count() + 1,
                        section: section.clone(),
                        heads_row: is_row_start,
                    });
                }
                Event::End(TagEnd::Link | TagEnd::Image) => is_in_link = false,
                Event::Text(part) | Event::Code(part) => {
                    is_row_start = false;
                    words.push_str(&part);
                    if let Some(link) = links.last_mut().filter(|_| is_in_link) {
                        link.label.push_str(&part);
                    }
                }
                _ => {}
            }
        }
        Self {
            path: path.into(),
            text,
            anchors,
            links,
        }
    }
}

/// As GitHub and mdBook make it: a heading that is repeated gets a number.
fn anchor_of(heading: &str, taken: &[String]) -> String {
    let mut plain = heading.to_lowercase().replace(' ', "-");
    plain.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    let mut anchor = plain.clone();
    let mut repeats = 0;
    while taken.contains(&anchor) {
        repeats += 1;
        anchor = format!("{plain}-{repeats}");
    }
    anchor
}

/// Where `file` is, as `page` names it. An empty name is the page itself.
fn resolve(page: &str, file: &str) -> String {
    if file.is_empty() {
        return page.into();
    }
    let mut parts: Vec<_> = page.split('/').collect();
    parts.pop();
    for part in file.split('/').filter(|part| *part != ".") {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_become_anchors() {
        let text =
            "# What `dist` checks\n## A ship's deck, in C#\n## Limits\n## Limits\n```\n# no\n```";
        assert_eq!(
            Page::parse("a.md", text.into()).anchors,
            [
                "what-dist-checks",
                "a-ships-deck-in-c",
                "limits",
                "limits-1"
            ]
        );
    }

    #[test]
    fn only_relative_links_outside_code_are_kept() {
        let text = "[a](../README.md#x) `[b](b.md)` [c](https://example.org) [d](../../d.md)";
        let links = Page::parse("docs/a.md", text.into()).links;
        let paths: Vec<_> = links.iter().map(|link| link.path.as_str()).collect();
        assert_eq!(paths, ["README.md", "../d.md"]);
        assert_eq!(links[0].anchor.as_deref(), Some("x"));
    }
}
