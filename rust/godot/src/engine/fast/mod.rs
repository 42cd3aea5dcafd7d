//! The few engine calls that are made for every rider or bone in every frame, without the bindings' overhead.
//!
//! A call through a `Gd` checks twice that the object lives, and each check takes a global lock to
//! prepare its error message; that costs several times what the engine then does. These look the
//! object up once by its id, so they are just as safe on a freed node.
//!
//! Every call here relies on the same facts. A `NodeRef` was made from a `Gd` of its class, and ids
//! are never reused. Godot's maths types have the engine's layout, its `int` is an `i64` and its
//! `bool` is one byte.

mod address;
mod bones;
mod holds;
mod methods;
mod nodes;
mod skeleton;
mod watched;

use godot::prelude::*;

pub use methods::look_up_methods;
pub use watched::WatchedNode;

#[inline(always)]
fn bits_of(transform: &Transform3D) -> [u128; 3] {
    // SAFETY: twelve floats with no padding are 48 plain bytes.
    unsafe { std::mem::transmute(*transform) }
}

/// Compares with one branch, where `==` has twelve and comparing bytes would call the C library.
#[inline(always)]
pub fn has_same_bits(one: &Transform3D, other: &Transform3D) -> bool {
    let ([a, b, c], [x, y, z]) = (bits_of(one), bits_of(other));
    (a ^ x) | (b ^ y) | (c ^ z) == 0
}
