//! Tags as scripts see them: a StringName, or a PackedStringArray of them.

use godot::prelude::*;
use ride_and_wield_core::tag::{Tag, TagSet};

pub fn tag(name: &StringName) -> Option<Tag> {
    Tag::parse(&name.to_string())
}

/// The empty name for no tag.
pub fn name(tag: Option<&Tag>) -> StringName {
    tag.map(|tag| tag.as_str().into()).unwrap_or_default()
}

pub fn set(list: &PackedStringArray) -> TagSet {
    TagSet::parse(list.as_slice().iter().map(GString::to_string))
}

/// `list` with `name` at its end, unless it is blank or already there.
pub fn with(list: &PackedStringArray, name: &StringName) -> PackedStringArray {
    let mut list = list.clone();
    if let Some(tag) = tag(name).filter(|tag| !set(&list).iter().any(|held| held == tag)) {
        list.push(tag.as_str());
    }
    list
}

/// `list` without `name`. Tags beneath it stay.
pub fn without(list: &PackedStringArray, name: &StringName) -> PackedStringArray {
    let unwanted = tag(name);
    let is_kept = |text: &&GString| unwanted.is_none() || Tag::parse(&text.to_string()) != unwanted;
    list.as_slice().iter().filter(is_kept).cloned().collect()
}

/// Whether `list` holds `name` or a tag beneath it.
pub fn has(list: &PackedStringArray, name: &StringName) -> bool {
    tag(name).is_some_and(|wanted| set(list).satisfies(&wanted))
}

/// A tag as a label: `Mount.Entry.Left` is `Left`. The game's own tags are left whole.
pub fn short(tag: &Tag) -> &str {
    let families = [
        "Mount.Phase.",
        "Mount.Entry.",
        "Mount.Role.",
        "Mount.Event.",
    ];
    let mut endings = families
        .iter()
        .filter_map(|family| tag.as_str().strip_prefix(family));
    endings.next().unwrap_or(tag.as_str())
}
