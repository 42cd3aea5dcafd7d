//! Fast calls on nodes. On a freed one, a question gives false or `None` and a write does nothing.

use godot::classes::CharacterBody3D;
use godot::prelude::*;

use super::address::{Address, argument};
use super::methods::{self, Method};
use crate::engine::node_ref::NodeRef;

impl<T: Inherits<Node>> NodeRef<T> {
    #[inline]
    pub fn is_alive(&self) -> bool {
        Address::of(self).is_some()
    }

    #[inline]
    pub fn is_inside_tree(&self) -> bool {
        // SAFETY: `() -> bool`.
        unsafe { self.ask(&methods::IS_INSIDE_TREE) }
    }

    /// Outside the tree, the engine logs an error.
    #[inline]
    pub fn can_process(&self) -> bool {
        // SAFETY: `() -> bool`.
        unsafe { self.ask(&methods::CAN_PROCESS) }
    }

    /// In frames or in physics ticks.
    #[inline]
    pub fn is_processing_internally(&self) -> bool {
        // SAFETY: both are `() -> bool`.
        unsafe {
            self.ask(&methods::IS_PROCESSING_INTERNAL)
                || self.ask(&methods::IS_PHYSICS_PROCESSING_INTERNAL)
        }
    }

    #[inline]
    pub fn is_physics_interpolated(&self) -> bool {
        // SAFETY: `() -> bool`.
        unsafe { self.ask(&methods::IS_PHYSICS_INTERPOLATED) }
    }

    /// # Safety
    /// `question` is a method of `Node`, and is `() -> bool`.
    #[inline]
    unsafe fn ask(&self, question: &Method) -> bool {
        // SAFETY: the node has just been looked up, and the caller vouches for the method.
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

    /// Reads in place, since copying what the engine has just written stalls the processor.
    #[inline]
    pub fn read_global_transform(&self, into: &mut Transform3D) -> Option<()> {
        let method = &methods::GET_GLOBAL_TRANSFORM;
        // SAFETY: `() -> Transform3D`.
        Address::of(self).map(|node| unsafe { node.call_into(method, &[], into) })
    }

    /// May notify the node's script.
    #[inline]
    pub fn set_global_transform(&self, transform: &Transform3D) {
        // SAFETY: `(Transform3D) -> void`.
        unsafe { self.place(&methods::SET_GLOBAL_TRANSFORM, transform) };
    }

    /// May notify the node's script.
    #[inline]
    pub fn set_transform(&self, transform: &Transform3D) {
        // SAFETY: `(Transform3D) -> void`.
        unsafe { self.place(&methods::SET_TRANSFORM, transform) };
    }

    /// # Safety
    /// `setter` is a method of `Node3D`, and is `(Transform3D) -> void`.
    #[inline]
    unsafe fn place(&self, setter: &Method, transform: &Transform3D) {
        if let Some(node) = Address::of(self) {
            // SAFETY: the node has just been looked up, and the caller vouches for the method.
            unsafe { node.call::<()>(setter, &[argument(transform)]) };
        }
    }
}

impl NodeRef<CharacterBody3D> {
    #[inline]
    pub fn set_velocity(&self, velocity: Vector3) {
        let method = &methods::SET_VELOCITY;
        if let Some(body) = Address::of(self) {
            // SAFETY: `(Vector3) -> void`.
            unsafe { body.call::<()>(method, &[argument(&velocity)]) };
        }
    }
}
