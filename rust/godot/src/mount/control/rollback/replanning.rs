//! Plans a manual rider's transition from its recipe, as any peer can.

use ride_and_wield_core::mount::exit_choice::Exit;
use ride_and_wield_core::mount::rollback::{Leg, Recipe};
use ride_and_wield_core::mount::{
    Manner, MountId, Refusal, RiderId, SeatId, ServerTiming, TransitionPlan,
};
use ride_and_wield_core::rigid::Rigid;

use super::names;
use super::plans::{self, recipe_of, seated_place, set_present};
use crate::mount::control::leaving::ExitChoice;
use crate::mount::control::{boarding, leaving, shuffling};
use crate::mount::query::entry_points;
use crate::mount::query::exit_search::ExitRequest;
use crate::mount::query::seat_search::SeatChoice;
use crate::mount::ride::rides;
use crate::mount::state::registry;
use crate::mount::state::world::change_world;

/// Begins the transition with the plan that every peer makes from its recipe.
pub fn begin(rider: RiderId, plan: &TransitionPlan) -> Result<(), Refusal> {
    let mount = registry::mount_of(plan.spec.route.seat());
    let (mount, recipe) = mount.zip(recipe_of(plan)).ok_or(Refusal::InvalidRequest)?;
    let plan = get(rider, mount, recipe).ok_or(Refusal::InvalidRequest)?;
    change_world(|world| world.begin(rider, plan))?;
    set_present(rider, recipe);
    Ok(())
}

/// Making a plan may run the game's code.
pub(super) fn get(rider: RiderId, mount: MountId, recipe: Recipe) -> Option<TransitionPlan> {
    let seat = names::seat_at(mount, recipe.seat.index)?;
    plans::find(rider, seat, recipe).or_else(|| {
        let plan = make(rider, (mount, seat), recipe)?;
        plans::add(rider, recipe, plan.clone()).map(|()| plan)
    })
}

fn make(
    rider: RiderId,
    (mount, seat): (MountId, SeatId),
    recipe: Recipe,
) -> Option<TransitionPlan> {
    let Recipe {
        clip,
        duration,
        manner,
        ..
    } = recipe;
    let timing = Some(ServerTiming {
        clip,
        duration,
        elapsed: 0.0,
    });
    let radius = rides::shape_of(rider).ok()?.radius;
    let entry_point = |name| entry_points::by_key(names::entry_point_at(mount, name)?, radius);
    let pose_of = |seat| entry_points::seat_pose(&registry::seat_node(seat)?);
    match recipe.leg {
        Leg::Enter {
            entry_index,
            next_seat,
            start,
        } => {
            let choice = SeatChoice {
                entry_point: Some(entry_point((recipe.seat.index, entry_index))?),
                next_seat: next_seat.and_then(|index| names::seat_at(mount, index)),
                displaces: manner == Manner::Displace,
                ..SeatChoice::instant(seat)
            };
            boarding::plan_from(rider, start.into(), &choice, timing).ok()
        }
        Leg::Shuffle { from } => {
            let from = names::seat_at(mount, from)?;
            let feet = pose_of(from)? * seated_place(rider, from);
            shuffling::plan_from(rider, feet, [from, seat], timing).ok()
        }
        Leg::Exit {
            entry_point: name,
            spot,
        } => {
            let seat_from_feet: Rigid = spot.into();
            let exit = Exit {
                world_from_feet: pose_of(seat)? * seat_from_feet,
                entry_point: match name {
                    Some(name) => Some(entry_point(name)?),
                    None => None,
                },
            };
            let choice = ExitChoice {
                seat,
                seat_from_feet,
                exit,
                manner,
                request: ExitRequest::default(),
            };
            leaving::plan_from(rider, seated_place(rider, seat), &choice, timing).ok()
        }
    }
}
