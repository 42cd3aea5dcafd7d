//! Spells Godot's names and help as C# does.

use crate::api::markdown;

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal \
    default delegate do double else enum event explicit extern false finally fixed float for foreach goto if \
    implicit in int interface internal is lock long namespace new null object operator out override params \
    private protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct \
    switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while";

/// `get_seat` and `GET_SEAT` both become `GetSeat`.
pub fn pascal(name: &str) -> String {
    let mut text = String::new();
    let mut starts_word = true;
    for letter in name.chars() {
        match letter {
            '_' => {}
            _ if starts_word => text.push(letter.to_ascii_uppercase()),
            _ => text.push(letter.to_ascii_lowercase()),
        }
        starts_word = !letter.is_ascii_alphabetic();
    }
    if text.starts_with(|letter: char| letter.is_ascii_digit()) {
        text.insert(0, '_');
    }
    text
}

pub fn parameter(name: &str) -> String {
    let mut text = pascal(name);
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    if KEYWORDS.split_whitespace().any(|keyword| keyword == text) {
        text.insert(0, '@');
    }
    text
}

/// GodotSharp keeps an acronym of two letters in capitals, and writes a longer one as a word.
pub fn engine_type(name: &str) -> String {
    if name == "Object" {
        return "GodotObject".into();
    }
    let mut letters = name.as_bytes().to_vec();
    let mut start = 0;
    while start < letters.len() {
        let run = letters[start..].iter();
        let mut end = start + run.take_while(|letter| letter.is_ascii_uppercase()).count();
        // The last capital starts the next word.
        if end > start && letters.get(end).is_some_and(u8::is_ascii_lowercase) {
            end -= 1;
        }
        if end - start > 2 {
            letters[start + 1..end].make_ascii_lowercase();
        }
        start = end.max(start + 1);
    }
    if let [.., b'0'..=b'9', last] = letters.as_mut_slice() {
        last.make_ascii_uppercase();
    }
    String::from_utf8_lossy(&letters).into()
}

/// The lines of a documentation comment, each ending in a line break.
pub fn summary(bbcode: &str, indent: &str) -> String {
    let text = markdown::from_bbcode(bbcode, &[])
        .replace('\\', "")
        .replace("**", "")
        .replace("```gdscript", "```")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let tagged = enclose(&text, "```", "code", |prose| {
        enclose(prose, "`", "c", str::to_owned)
    });
    format!("<summary>\n{tagged}\n</summary>")
        .lines()
        .map(|line| format!("{indent}/// {line}").trim_end().to_owned() + "\n")
        .collect()
}

/// Puts what lies between each two marks in a tag, and hands the rest to `outside`.
fn enclose(text: &str, mark: &str, tag: &str, outside: impl Fn(&str) -> String) -> String {
    let part = |(index, part)| match index % 2 {
        0 => outside(part),
        _ => format!("<{tag}>{part}</{tag}>"),
    };
    text.split(mark).enumerate().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_and_parameters_follow_the_c_sharp_style() {
        assert_eq!(
            ["get_seat", "MINUS_Z", "aim_3d", "2D"].map(pascal),
            ["GetSeat", "MinusZ", "Aim3D", "_2D"]
        );
        assert_eq!(
            ["max_speed", "event"].map(parameter),
            ["maxSpeed", "@event"]
        );
    }

    #[test]
    fn engine_types_have_godot_sharps_names() {
        let names = "Object AABB Vector2i Node3D CSGBox3D SkeletonIK3D MultiplayerAPI TwoBoneIK3D";
        assert_eq!(
            Vec::from_iter(names.split(' ').map(engine_type)).join(" "),
            "GodotObject Aabb Vector2I Node3D CsgBox3D SkeletonIK3D MultiplayerApi TwoBoneIK3D"
        );
    }

    #[test]
    fn help_becomes_well_formed_xml() {
        assert_eq!(
            summary(
                "If [code]a < b[/code] & c:[br][codeblock]`x[/codeblock]",
                ""
            ),
            "/// <summary>\n/// If <c>a &lt; b</c> &amp; c:\n/// <code>\n/// `x\n/// </code>\n/// </summary>\n"
        );
    }
}
