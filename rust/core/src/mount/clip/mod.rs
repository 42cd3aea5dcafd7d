//! Mount animation: which clip plays, where it puts the rider, and the pose of a rider with no clip.

mod choice;
mod limb_targets;
mod posture;
mod warp;

pub use choice::{EntryRule, Situation, best_rule, never_wins};
pub use limb_targets::{Extremity, LimbTargets};
pub use posture::{LimbDirections, Posture, SolvedPosture};
pub use warp::{Course, RootMotion, Warp, WarpTarget, WarpWindow};
