//! Mount animation: which clip plays, where it puts the rider, and the pose of a rider with no clip.

mod choice;
mod fades;
mod limb_targets;
mod posture;
pub mod seated;
mod set_order;
mod stride;
mod target_travel;
mod timing;
mod warp;

pub use choice::{EntryRule, Situation, best_rule, never_wins};
pub use fades::{Fades, LimbFade};
pub use limb_targets::{Extremity, LimbTargets};
pub(super) use posture::frame;
pub use posture::{LimbDirections, Posture, SolvedPosture};
pub use set_order::{SET_OWNERS, SetRules, choose_entry};
pub use stride::{AnkleWay, Stride};
pub use target_travel::TargetTravel;
pub use timing::{ClipTiming, Span};
pub use warp::{Course, RootMotion, Warp, WarpTarget, WarpWindow};
