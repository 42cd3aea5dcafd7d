//! What mounts and held items share: telling a humanoid's bones apart, turning them to reach, and fading clips.

mod bones;
mod clip_names;
mod crossfade;
mod detail;
mod digits;
mod facing;
mod hand;
mod hints;
mod joints;
mod key_times;
mod limbs;
mod links;
mod lookup;
mod naming;
mod rig;
#[cfg(test)]
pub(crate) mod samples;
#[cfg(test)]
pub(crate) mod shapes;
mod trunk;
mod two_bone;

pub use bones::{BonePose, BoneTree, Pose};
pub use clip_names::nearest_clips;
pub use crossfade::Crossfade;
pub use detail::{Detail, Extent, Frustum};
pub use facing::Axes;
pub use hand::{Fist, Hand};
pub use hints::Hints;
pub use key_times::{Repeat, keys_between};
pub use limbs::Limb;
pub use links::{LinkedPose, Links};
pub use lookup::Lookup;
pub use rig::{Rig, Side};
pub use two_bone::{Reach, shortest_turn, turn_by};
