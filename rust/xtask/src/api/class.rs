//! One class, read from Godot's documentation XML.

use std::collections::BTreeMap;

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
    /// Whether a script can call `new()`, which the XML does not say either.
    pub can_instantiate: bool,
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
    /// A property's type, or what a method returns.
    pub type_name: String,
    pub parameters: Vec<Parameter>,
    /// A constant's value.
    pub value: String,
    /// The enum that a constant belongs to or a property takes, such as `MountSeat3D.SeatPosture`.
    /// A constant's has no class.
    pub enumeration: String,
    pub is_writable: bool,
    /// Whether it only changes the default of an inherited property.
    pub is_override: bool,
    qualifiers: String,
}

pub struct Parameter {
    pub name: String,
    pub type_name: String,
    pub is_optional: bool,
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
            can_instantiate: false,
        })
    }

    pub fn members_in(&self, section: &str) -> impl Iterator<Item = &Member> {
        let members = self.members.iter();
        members.filter(move |member| member.section == section)
    }

    /// The names of each named enum's constants.
    pub fn enums(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut enums = BTreeMap::<_, Vec<_>>::new();
        for constant in self.members_in("Constants") {
            let names = enums.entry(constant.enumeration.as_str()).or_default();
            names.push(constant.name.as_str());
        }
        enums.remove("");
        enums
    }

    /// The kind and the text of a property's hint, such as `enum` and `Feet:0,Hips:1`.
    pub fn hint_of(&self, property: &str) -> Option<(&str, &str)> {
        let start = format!("property {property}: hint ");
        let mut lines = self.property_lines.iter();
        let line = lines.find_map(|line| line.strip_prefix(&start))?;
        let (kind, rest) = line.split_once(" \"")?;
        Some((kind, rest.split_once('"')?.0))
    }
}

impl Member {
    pub fn has_qualifier(&self, word: &str) -> bool {
        self.qualifiers.split_whitespace().any(|one| one == word)
    }

    fn parse(node: Node, section: &'static str) -> Self {
        let name = attribute(node, "name");
        let parameter_nodes = node.children().filter(|node| node.has_tag_name("param"));
        let parameters = Vec::from_iter(parameter_nodes.clone().map(variable)).join(", ");
        let result = child(node, "return").map_or("void".into(), type_of);
        let declaration = match node.tag_name().name() {
            "member" => format!("var {}", variable(node)),
            "signal" => format!("signal {name}({parameters})"),
            "constant" => format!("const {name} = {}", attribute(node, "value")),
            _ => {
                let qualifiers = attribute(node, "qualifiers")
                    .split_whitespace()
                    .filter(|word| *word != "const");
                let keywords = Vec::from_iter(qualifiers.chain(["func"])).join(" ");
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
            type_name: if node.has_tag_name("member") {
                type_of(node)
            } else {
                result
            },
            parameters: parameter_nodes
                .map(|node| Parameter {
                    name: attribute(node, "name").into(),
                    type_name: type_of(node),
                    is_optional: node.has_attribute("default"),
                })
                .collect(),
            value: attribute(node, "value").into(),
            enumeration: attribute(node, "enum").into(),
            is_writable: !attribute(node, "setter").is_empty(),
            is_override: node.has_attribute("overrides"),
            qualifiers: attribute(node, "qualifiers").into(),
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
