//! Turns the BBCode of Godot's help into Markdown.

/// Mentions of `classes` become links to their pages.
pub fn from_bbcode(bbcode: &str, classes: &[&str]) -> String {
    let mut markdown = String::new();
    let mut rest = bbcode;
    while let Some((before, tag, after)) = next_tag(rest) {
        markdown += &escaped(before);
        let name = tag.split([' ', '=']).next().unwrap_or_default();
        let argument = tag[name.len()..].trim_start_matches([' ', '=']);
        rest = after;
        let mut enclosed = || {
            let (inside, after) = after
                .split_once(&format!("[/{name}]"))
                .unwrap_or((after, ""));
            rest = after;
            inside
        };
        markdown += &match name {
            "br" => "\n".into(),
            "b" | "/b" => "**".into(),
            "i" | "/i" => "*".into(),
            "code" => code(enclosed(), classes),
            "codeblock" => {
                let language = argument.strip_prefix("lang=").unwrap_or("gdscript");
                format!("```{language}\n{}\n```", enclosed().trim_matches('\n'))
            }
            "url" => format!("[{}]({argument})", from_bbcode(enclosed(), &[])),
            "constant" | "enum" | "member" | "method" | "param" | "signal" => {
                code(argument, classes)
            }
            _ if tag.starts_with(char::is_uppercase) && tag.chars().all(char::is_alphanumeric) => {
                code(tag, classes)
            }
            _ => format!("\\[{}\\]", escaped(tag)),
        };
    }
    (markdown + &escaped(rest)).trim().into()
}

fn next_tag(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('[')?;
    let (tag, after) = rest.split_once(']')?;
    Some((before, tag, after))
}

fn code(text: &str, classes: &[&str]) -> String {
    let class = text.split('.').next().unwrap_or_default();
    if classes.contains(&class) {
        format!("[`{text}`]({class}.md)")
    } else {
        format!("`{text}`")
    }
}

/// The bindings write list items with a bullet character.
fn escaped(text: &str) -> String {
    text.replace('*', "\\*")
        .replace('<', "\\<")
        .replace('•', "-")
}

#[cfg(test)]
mod tests {
    use super::from_bbcode;

    #[test]
    fn tags_become_markdown_and_code_stays_as_it_is() {
        let convert = |bbcode| from_bbcode(bbcode, &["Seat"]);
        assert_eq!(
            convert("[b]A[/b] [Seat] on a [Node3D], in [0, 1]"),
            "**A** [`Seat`](Seat.md) on a `Node3D`, in \\[0, 1\\]"
        );
        assert_eq!(
            convert("[code]a[b] < 2[/code] < [member Seat.role]"),
            "`a[b] < 2` \\< [`Seat.role`](Seat.md)"
        );
        assert_eq!(
            convert("So:[br][br][codeblock]x[i]\ny[/codeblock]"),
            "So:\n\n```gdscript\nx[i]\ny\n```"
        );
    }
}
