//! A clip given either as a resource or by its name in the character's mixer.

use godot::classes::Animation;
use godot::prelude::*;

use crate::engine::node_ref::object_in;
use crate::pose::body::Body;

#[derive(Clone, PartialEq)]
pub enum ClipSource {
    Resource(Gd<Animation>),
    Named(StringName),
}

/// The clip's name, and then the same with no library, since an item may not have the character's.
pub fn names_on_item(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(name.rsplit_once('/').map(|(_, bare)| bare))
}

impl ClipSource {
    /// The resource wins over the name.
    pub fn of(animation: &Option<Gd<Animation>>, name: &StringName) -> Option<Self> {
        let named = || (!name.is_empty()).then(|| Self::Named(name.clone()));
        animation.clone().map(Self::Resource).or_else(named)
    }

    pub fn in_argument(argument: &Variant) -> Option<Self> {
        let name = argument.try_to_relaxed::<StringName>().unwrap_or_default();
        Self::of(&object_in(argument), &name)
    }

    /// The error is the rest of a sentence that starts with the field's name.
    pub fn find(&self, body: &Body) -> Result<Gd<Animation>, String> {
        match self {
            Self::Resource(animation) => Ok(animation.clone()),
            Self::Named(name) => body.animation(name).ok_or_else(|| {
                format!("\"{name}\" is not a clip of the character's mixer. Check the name, its library prefix and animation_mixer")
            }),
        }
    }

    /// The name of the property that gave this clip: `resource_field`, or its `_name` twin.
    pub fn field(&self, resource_field: &str) -> String {
        match self {
            Self::Resource(_) => resource_field.to_owned(),
            Self::Named(_) => format!("{resource_field}_name"),
        }
    }
}
