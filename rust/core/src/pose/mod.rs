//! Humanoid skeletons: telling which bone is which, and turning bones to aim and to reach.

mod bones;
mod limbs;
mod lookup;
mod naming;
mod rig;
#[cfg(test)]
pub(crate) mod samples;
mod two_bone;

pub use bones::{BonePose, BoneTree, Pose};
pub use limbs::Limb;
pub use lookup::Lookup;
pub use rig::{Axes, Rig, Side};
pub use two_bone::{Reach, TwoBone, shortest_turn};
