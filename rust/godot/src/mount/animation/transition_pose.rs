//! Chooses what poses a rider during a transition, for the game and the editor's preview alike.

use ride_and_wield_core::mount::clip::{ClipTiming, Fades};
use ride_and_wield_core::mount::{Kind, TransitionPlan};

use super::move_layer::MoveLayer;
use super::pose_stack::StackLayer;
use super::rider_model::Clip;
use crate::mount::data::animation_entry::DEFAULT_BLEND;

/// A move begins in the pose that the rider has, so this need only cover a seated clip's sway.
const MOVE_BLEND_IN: f32 = 0.12;

/// Each has the seconds that its fade takes, from the start of the transition.
pub enum TransitionPose {
    /// A pose of the transition's own fades in.
    Own {
        layer: StackLayer,
        blend_in: f32,
        blend_out: f32,
    },
    /// The new seat's pose fades in.
    Seated(f32),
    /// The old seat's pose fades out.
    OnFoot(f32),
}

/// `load` gives the clip's layer, or `None` if the clip does not play on this rider. `load_move` does
/// the same for a move.
pub fn choose(
    plan: &TransitionPlan,
    clip: Option<&Clip>,
    load: impl FnOnce(&Clip) -> Option<StackLayer>,
    load_move: impl FnOnce() -> Option<MoveLayer>,
) -> TransitionPose {
    if let Some(layer) = load_move() {
        return TransitionPose::Own {
            layer: StackLayer::Move(Box::new(layer)),
            blend_in: MOVE_BLEND_IN,
            blend_out: DEFAULT_BLEND,
        };
    }
    if let Some((layer, clip)) = clip.and_then(load).zip(clip) {
        let ClipTiming {
            blend_in,
            blend_out,
            ..
        } = clip.reading.timing;
        return TransitionPose::Own {
            layer,
            blend_in,
            blend_out,
        };
    }
    let seconds = Fades::of(plan).pose_seconds;
    match plan.spec.route.kind() {
        Kind::Exit => TransitionPose::OnFoot(seconds),
        Kind::Enter | Kind::Shuffle => TransitionPose::Seated(seconds),
    }
}
