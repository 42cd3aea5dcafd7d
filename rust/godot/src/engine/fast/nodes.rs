//! Direct calls on nodes. On a freed one, a question gives false or `None` and a write does nothing.

use godot::classes::CharacterBody3D;
use godot::prelude::*;

use super::{Address, Method, argument};
use crate::engine::node_ref::NodeRef;

impl<T: Inherits<Node>> NodeRef<T> {
    #[inline]
    pub fn is_alive(&self) -> bool {
        Address::of(self).is_some()
    }

    #[inline]
    pub fn is_inside_tree(&self) -> bool {
        self.asks(method!(Node::is_inside_tree, 36873697))
    }

    /// Outside the tree, the engine logs an error.
    #[inline]
    pub fn can_process(&self) -> bool {
        self.asks(method!(Node::can_process, 36873697))
    }

    #[inline]
    pub fn is_physics_interpolated(&self) -> bool {
        self.asks(method!(Node::is_physics_interpolated, 36873697))
    }

    #[inline]
    fn asks(&self, question: &Method) -> bool {
        // SAFETY: the three questions above are methods of `Node`: `() -> bool`.
        Address::of(self).is_some_and(|node| unsafe { node.call::<u8>(question, &[]) } != 0)
    }
}

impl NodeRef<Node3D> {
    /// Outside the tree, the engine logs an error.
    #[inline]
    pub fn global_transform(&self) -> Option<Transform3D> {
        let mut transform = Transform3D::IDENTITY;
        self.read_global_transform(&mut transform)?;
        Some(transform)
    }

    /// The same with no copy, which would stall on what the engine has just written.
    #[inline]
    pub fn read_global_transform(&self, into: &mut Transform3D) -> Option<()> {
        let method = method!(Node3D::get_global_transform, 3229777777);
        // SAFETY: `() -> Transform3D`.
        Address::of(self).map(|node| unsafe { node.call_into(method, &[], into) })
    }

    /// May notify the node's script.
    #[inline]
    pub fn set_global_transform(&self, transform: &Transform3D) {
        self.places(method!(Node3D::set_global_transform, 2952846383), transform);
    }

    /// May notify the node's script.
    #[inline]
    pub fn set_transform(&self, transform: &Transform3D) {
        self.places(method!(Node3D::set_transform, 2952846383), transform);
    }

    #[inline]
    fn places(&self, setter: &Method, transform: &Transform3D) {
        if let Some(node) = Address::of(self) {
            // SAFETY: the two setters above are `(Transform3D) -> void`.
            unsafe { node.call::<()>(setter, &[argument(transform)]) };
        }
    }
}

impl NodeRef<CharacterBody3D> {
    #[inline]
    pub fn set_velocity(&self, velocity: Vector3) {
        let method = method!(CharacterBody3D::set_velocity, 3460891852);
        if let Some(body) = Address::of(self) {
            // SAFETY: `(Vector3) -> void`.
            unsafe { body.call::<()>(method, &[argument(&velocity)]) };
        }
    }
}
