//! What mounts and held items share: telling a humanoid's bones apart, turning them to reach, and fading clips.

mod bones;
mod clip_names;
mod crossfade;
mod key_times;
mod limbs;
mod lookup;
mod naming;
mod rig;
#[cfg(test)]
pub(crate) mod samples;
mod two_bone;

pub use bones::{BonePose, BoneTree, Pose};
pub use clip_names::nearest_clips;
pub use crossfade::Crossfade;
pub use key_times::{Repeat, keys_between};
pub use limbs::Limb;
pub use lookup::Lookup;
pub use rig::{Axes, Rig, Side};
pub use two_bone::{Reach, shortest_turn};
