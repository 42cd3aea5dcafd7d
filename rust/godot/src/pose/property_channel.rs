//! Fades and restores the node properties that a clip animates.
//!
//! A skeleton goes back to its unmodified pose after every frame, but a node keeps whatever a tree
//! wrote last. So the value beneath the clip is remembered here.

use godot::global::lerp;
use godot::prelude::*;

use crate::node_ref::NodeRef;

pub struct PropertyChannel {
    node: NodeRef<Node>,
    property: NodePath,
    /// False for switches, text and the like, which are set once and only restored.
    fades: bool,
    beneath: Variant,
    written: Option<Variant>,
}

impl PropertyChannel {
    pub fn new(node: &Gd<Node>, property: NodePath, is_continuous: bool) -> Self {
        use VariantType as Type;
        let beneath = node.get_indexed(&property);
        let numeric = [
            Type::FLOAT,
            Type::VECTOR2,
            Type::VECTOR3,
            Type::QUATERNION,
            Type::COLOR,
            Type::TRANSFORM3D,
        ];
        Self {
            node: NodeRef::to(node),
            property,
            fades: is_continuous && numeric.contains(&beneath.get_type()),
            beneath,
            written: None,
        }
    }

    /// Takes the last frame's value off, if the property fades.
    pub fn lift(&mut self) {
        if self.fades {
            self.restore();
        }
    }

    /// Puts back the value beneath, unless something else has written the property since.
    pub fn restore(&mut self) {
        if let (Some(written), Some(now)) = (self.written.take(), self.get())
            && written == now
        {
            self.set(&self.beneath);
        }
    }

    pub fn before_tree(&mut self) {
        if self.fades || self.written.is_none() {
            self.beneath = self.get().unwrap_or_default();
        }
    }

    pub fn after_tree(&mut self, weight: f32) {
        if self.fades
            && weight < 1.0
            && let Some(played) = self.get()
            && played.get_type() == self.beneath.get_type()
        {
            self.set(&lerp(&self.beneath, &played, &weight.to_variant()));
        }
        self.written = self.get();
    }

    fn get(&self) -> Option<Variant> {
        Some(self.node.get()?.get_indexed(&self.property))
    }

    fn set(&self, value: &Variant) {
        if let Some(mut node) = self.node.get() {
            node.set_indexed(&self.property, value);
        }
    }
}
