//! One class, read from Godot's documentation XML.

use anyhow::Result;
use roxmltree::{Document, Node};

/// All help is BBCode.
pub struct Class {
    pub name: String,
    pub base: String,
    pub brief: String,
    pub description: String,
    pub members: Vec<Member>,
    /// Lines on hints, usage flags and the inspector's order, which the XML does not have.
    pub property_lines: Vec<String>,
}

pub struct Member {
    /// The heading that it goes under.
    pub section: &'static str,
    pub name: String,
    /// As GDScript would declare it.
    pub declaration: String,
    /// A property's setter and getter, as ` (set_time, get_time)`.
    pub accessors: String,
    pub help: String,
}

const SECTIONS: [(&str, &str); 4] = [
    ("member", "Properties"),
    ("method", "Methods"),
    ("signal", "Signals"),
    ("constant", "Constants"),
];

impl Class {
    pub fn parse(xml: &str) -> Result<Self> {
        let document = Document::parse(xml)?;
        let class = document.root_element();
        let mut members = Vec::new();
        for (tag, section) in SECTIONS {
            let nodes = class.descendants().filter(|node| node.has_tag_name(tag));
            let mut found: Vec<_> = nodes.map(|node| Member::parse(node, section)).collect();
            // Constants come in the order of the `impl` blocks, which is the linker's choice.
            if tag == "constant" {
                found.sort_by_key(|constant| constant.name.split('_').next().map(str::to_owned));
            }
            members.extend(found);
        }
        Ok(Self {
            name: attribute(class, "name").into(),
            base: attribute(class, "inherits").into(),
            brief: text(child(class, "brief_description")),
            description: text(child(class, "description")),
            members,
            property_lines: Vec::new(),
        })
    }
}

impl Member {
    fn parse(node: Node, section: &'static str) -> Self {
        let name = attribute(node, "name");
        let parameters: Vec<_> = node
            .children()
            .filter(|node| node.has_tag_name("param"))
            .map(variable)
            .collect();
        let parameters = parameters.join(", ");
        let declaration = match node.tag_name().name() {
            "member" => format!("var {}", variable(node)),
            "signal" => format!("signal {name}({parameters})"),
            "constant" => format!("const {name} = {}", attribute(node, "value")),
            _ => {
                let qualifiers = attribute(node, "qualifiers")
                    .split_whitespace()
                    .filter(|word| *word != "const");
                let keywords = Vec::from_iter(qualifiers.chain(["func"])).join(" ");
                let result = child(node, "return").map_or("void".into(), type_of);
                format!("{keywords} {name}({parameters}) -> {result}")
            }
        };
        let mut accessors = vec![attribute(node, "setter"), attribute(node, "getter")];
        accessors.retain(|accessor| !accessor.is_empty());
        Self {
            section,
            name: name.into(),
            declaration,
            accessors: if accessors.is_empty() {
                String::new()
            } else {
                format!(" ({})", accessors.join(", "))
            },
            help: match node.attribute("overrides") {
                Some(base) => format!("Overrides the default of [{base}]."),
                None => text(child(node, "description").or(Some(node))),
            },
        }
    }
}

fn variable(node: Node) -> String {
    let default = node.attribute("default").map(|value| format!(" = {value}"));
    format!(
        "{}: {}{}",
        attribute(node, "name"),
        type_of(node),
        default.unwrap_or_default()
    )
}

fn type_of(node: Node) -> String {
    let name = attribute(node, "type");
    name.strip_suffix("[]")
        .map_or(name.into(), |element| format!("Array[{element}]"))
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default()
}

fn child<'a, 'input>(node: Node<'a, 'input>, tag: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|child| child.has_tag_name(tag))
}

fn text(node: Option<Node>) -> String {
    node.and_then(|node| node.text())
        .unwrap_or_default()
        .trim()
        .into()
}
