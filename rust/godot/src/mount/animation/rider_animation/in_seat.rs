//! Starts and stops what lies over a seated pose: limb targets, sway, a slump and a flinch.

use std::rc::Rc;

use godot::classes::Animation;
use godot::prelude::*;
use ride_and_wield_core::mount::clip::LimbFade;
use ride_and_wield_core::mount::{RiderId, SeatId, Transition};

use super::{RiderAnimation, ShownPose};
use crate::engine::report;
use crate::mount::animation::drawn_clock::{self, DrawnClock};
use crate::mount::animation::rider_model::RiderModel;
use crate::mount::animation::seat_hold::Ramp;
use crate::mount::animation::seat_ik::Condition;
use crate::mount::animation::seat_settings;
use crate::mount::animation::seated_clip::SeatedPlay;
use crate::mount::state::registry;
use crate::mount::state::world::read_world;
use crate::pose::clip_fitting::ClipProblem;

impl RiderAnimation {
    pub(super) fn hold_limbs(
        &self,
        rider: RiderId,
        rider_model: &RiderModel,
        seat: SeatId,
        ramp: Ramp,
        is_sudden: bool,
    ) {
        let Some(node) = registry::seat_node(seat) else {
            return;
        };
        let is_held = self.seated_clip.get().is_some_and(|clip| clip.is_held());
        let is_limp = !is_held && rider_model.is_automatic && is_incapacitated(rider);
        let (is_moved, problems) = (
            node.bind().moves_body(),
            seat_settings::problems(&node.bind()),
        );
        if is_moved || is_limp {
            let limbs = self.limbs();
            limbs.are_hands_posed.set(is_held);
            limbs.hold(
                rider,
                rider_model,
                seat,
                ramp,
                Condition { is_sudden, is_limp },
            );
        }
        for problem in problems {
            report::warn_once(&node, problem);
        }
    }

    /// A body that is dragged out keeps its seated pose and its slump. Only its feet leave their targets.
    pub(super) fn stay_limp(
        &self,
        rider: RiderId,
        rider_model: &RiderModel,
        transition: &Transition,
    ) {
        let is_new = *self.shown.borrow() == ShownPose::Nothing;
        self.sit(rider, rider_model, transition.route().seat(), is_new);
        let clock = Rc::new(DrawnClock::starting_at(transition.elapsed));
        let fade = LimbFade::LetGo(transition.plan.timeline.duration());
        if let Some(limbs) = self.limbs.get() {
            limbs.drag_away(Ramp::Fading(clock.clone(), fade));
        }
        drawn_clock::set(rider, Some(clock));
    }

    /// Plays a clip once over the seated pose or, with none, fades out the one that shows.
    pub fn play_seated(
        &self,
        rider: RiderId,
        seat: SeatId,
        clip: Option<Gd<Animation>>,
        play: SeatedPlay,
    ) -> Result<(), ClipProblem> {
        let Some(rider_model) = self.rider_model(rider) else {
            return Ok(());
        };
        let seated_clip = self.seated_clip.get_or_init(Box::default);
        match clip {
            Some(clip) => {
                seated_clip.play(&rider_model, &rider_model.resting(rider, seat), clip, play)?
            }
            None => seated_clip.stop(),
        }
        seated_clip.follow(true, is_incapacitated(rider));
        self.release_limbs(Ramp::Off);
        self.hold_limbs(rider, &rider_model, seat, Ramp::On, false);
        self.sync_detail(rider);
        Ok(())
    }

    pub(super) fn release_limbs(&self, ramp: Ramp) {
        if let Some(limbs) = self.limbs.get() {
            limbs.release(ramp);
        }
    }
}

pub(super) fn is_incapacitated(rider: RiderId) -> bool {
    read_world(|world| world.is_incapacitated(rider))
}
