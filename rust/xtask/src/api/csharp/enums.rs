//! Finds the enums in the API, by the common prefix of their constants. Their C# names come from that
//! prefix, and not from their names in Godot.

use std::collections::BTreeSet;

use super::names::pascal;
use crate::api::class::{Class, Member};

pub struct Enum<'a> {
    pub class: &'a str,
    /// Such as `PHASE`.
    pub prefix: &'a str,
    pub constants: Vec<&'a Member>,
}

impl<'a> Enum<'a> {
    /// Two or more constants of a class make an enum if they share their first word and no value.
    pub fn all_in(class: &'a Class) -> Vec<Self> {
        let prefix = |member: &'a Member| member.name.split_once('_').map(|(prefix, _)| prefix);
        let constants = Vec::from_iter(class.members_in("Constants"));
        let groups = constants.chunk_by(|a, b| prefix(a) == prefix(b));
        groups
            .filter_map(|group| {
                let values = BTreeSet::from_iter(group.iter().map(|constant| &constant.value));
                let found = Self {
                    class: &class.name,
                    prefix: prefix(group[0])?,
                    constants: group.to_vec(),
                };
                (group.len() > 1 && values.len() == group.len()).then_some(found)
            })
            .collect()
    }

    /// The suffix keeps it apart from a property of the same name, whenever that is added.
    pub fn name(&self) -> String {
        format!("{}Enum", pascal(self.prefix))
    }

    pub fn name_of(&self, constant: &Member) -> String {
        pascal(&constant.name[self.prefix.len()..])
    }

    /// Whether Godot knows it by this name, such as `MountSeat3D.SeatPosture`.
    pub fn is_called(&self, name: &str) -> bool {
        name.split_once('.') == Some((self.class, &self.constants[0].enumeration))
    }

    /// Whether these are the choices of an inspector hint such as `Feet:0,Hips:1`.
    pub fn is_listed_in(&self, hint: &str) -> bool {
        let plain = |text: &str| text.replace([' ', '_'], "").to_lowercase();
        let choices = self
            .constants
            .iter()
            .map(|constant| plain(&format!("{}:{}", self.name_of(constant), constant.value)));
        BTreeSet::from_iter(choices) == hint.split(',').map(plain).collect()
    }

    /// Whether an integer is one of these: it is called `phase` or `get_phase`, or its name has
    /// that word and its help names the constants.
    pub fn is_meant_by(&self, name: &str, help: &str) -> bool {
        let word = self.prefix.to_lowercase();
        name.trim_start_matches("get_") == word
            || (name.split('_').any(|part| part == word)
                && help.contains(&format!("{}_", self.prefix)))
    }
}
