//! A manual rider's transitions, kept by their recipes, and its seated places.
//!
//! Reading the scene again would give a plan that differs by rounding, and a tick that is run again
//! must give the very same place.

use std::cell::RefCell;

use ride_and_wield_core::mount::rollback::{Leg, Recipe};
use ride_and_wield_core::mount::{RiderId, Route, SeatId, TransitionPlan};
use ride_and_wield_core::rigid::Rigid;
use slotmap::SecondaryMap;

use super::names;
use crate::engine::recent::push_recent;
use crate::mount::animation::rider_model::Clip;
use crate::mount::animation::{drawn_clock, planning, riders};
use crate::mount::state::world::read_world;

/// More transitions than a rollback library rewinds at once.
const KEPT: usize = 4;
/// A seated place that is measured again within this many metres has not changed.
const SAME_PLACE: f32 = 1e-3;

struct Planned {
    recipe: Recipe,
    plan: TransitionPlan,
    clip: Option<Clip>,
}

/// Both lists have their latest last.
#[derive(Default)]
struct Kept {
    plans: Vec<Planned>,
    present: Option<Recipe>,
    seated_places: Vec<(SeatId, Rigid)>,
    /// The transition that the pose shows, and the time that it was last given.
    shown: Option<(Recipe, f32)>,
}

thread_local! {
    static KEPT_PLANS: RefCell<SecondaryMap<RiderId, Kept>> = RefCell::default();
}

fn with_kept<R>(rider: RiderId, work: impl FnOnce(&mut Kept) -> Option<R>) -> Option<R> {
    KEPT_PLANS.with_borrow_mut(|kept| work(kept.entry(rider)?.or_default()))
}

pub(super) fn forget(rider: RiderId) {
    drop(KEPT_PLANS.with_borrow_mut(|kept| kept.remove(rider)));
}

pub(super) fn shut_down() {
    drop(KEPT_PLANS.take());
}

/// The recipe of the transition that the rider is in, or last was.
pub(super) fn present(rider: RiderId) -> Option<Recipe> {
    with_kept(rider, |kept| kept.present)
}

pub(super) fn set_present(rider: RiderId, recipe: Recipe) {
    with_kept(rider, |kept| kept.present.replace(recipe));
}

/// Keeps the transition of a rider that has just been put on the manual clock.
pub(super) fn adopt(rider: RiderId) -> Option<()> {
    let transition = read_world(|world| world.state(rider).transition().cloned())?;
    let (recipe, plan) = (recipe_of(&transition.plan)?, transition.plan);
    with_kept(rider, |kept| {
        (kept.present, kept.shown) = (Some(recipe), Some((recipe, transition.elapsed)));
        push_recent(
            &mut kept.plans,
            Planned {
                recipe,
                plan,
                clip: None,
            },
            KEPT,
        );
        Some(())
    })
}

pub(super) fn recipe_of(plan: &TransitionPlan) -> Option<Recipe> {
    let TransitionPlan { spec, timeline, .. } = plan;
    let leg = match spec.route {
        Route::Enter { .. } => Leg::Enter {
            entry_index: plan.entry_point?.index.try_into().ok()?,
            next_seat: plan.next_seat.and_then(names::index_of),
            start: spec.start.into(),
        },
        Route::Shuffle { from, .. } => Leg::Shuffle {
            from: names::index_of(from)?,
        },
        Route::Exit { .. } => Leg::Exit {
            entry_point: plan.entry_point.and_then(names::of_entry_point),
            spot: spec.to.into(),
        },
    };
    Some(Recipe {
        seat: names::of_seat(spec.route.seat())?,
        leg,
        manner: spec.manner,
        clip: timeline.clip_key(),
        duration: timeline.duration(),
    })
}

pub(super) fn find(rider: RiderId, seat: SeatId, recipe: Recipe) -> Option<TransitionPlan> {
    with_kept(rider, |kept| {
        let is_it = |it: &Planned| it.recipe == recipe && it.plan.spec.route.seat() == seat;
        let index = kept.plans.iter().rposition(is_it)?;
        kept.plans[index..].rotate_left(1);
        Some(kept.plans.last()?.plan.clone())
    })
}

/// Keeps a plan that has just been made, with the clip that was chosen for it.
pub(super) fn add(rider: RiderId, recipe: Recipe, plan: TransitionPlan) -> Option<()> {
    let clip = riders::get(rider)?.take_planned_clip();
    with_kept(rider, |kept| {
        push_recent(&mut kept.plans, Planned { recipe, plan, clip }, KEPT);
        Some(())
    })
}

/// As `planning::seated_offset`, whose last digits depend on where in the world the rider is.
pub fn seated_place(rider: RiderId, seat: SeatId) -> Rigid {
    let measured = planning::seated_offset(rider, seat);
    let known = with_kept(rider, |kept| {
        let is_same = |it: &&(SeatId, Rigid)| {
            it.0 == seat && it.1.position.distance(measured.position) < SAME_PLACE
        };
        let known = kept.seated_places.iter().find(is_same).map(|it| it.1);
        if known.is_none() {
            push_recent(&mut kept.seated_places, (seat, measured), KEPT);
        }
        known
    });
    known.unwrap_or(measured)
}

/// Hands the rider's pose its transition's time or, if that is new, the transition. True if it has begun or ended.
pub(super) fn show(rider: RiderId) -> bool {
    let now = read_world(|world| {
        world
            .state(rider)
            .transition()
            .map(|it| (it.route(), it.elapsed))
    });
    let shown = present(rider)
        .zip(now)
        .map(|(recipe, (_, elapsed))| (recipe, elapsed));
    let before = with_kept(rider, |kept| std::mem::replace(&mut kept.shown, shown));
    let is_new = before.map(|it| it.0) != shown.map(|it| it.0);
    if let Some(animation) = riders::get(rider) {
        // Every request leaves a plan there, even in a tick that is run again.
        animation.take_planned_clip();
        match now {
            Some((route, _)) if is_new => animation.plan(route, present_clip(rider)),
            Some((_, elapsed)) if before != shown => drawn_clock::tick(rider, elapsed),
            _ => {}
        }
    }
    is_new
}

fn present_clip(rider: RiderId) -> Option<Clip> {
    with_kept(rider, |kept| {
        kept.plans
            .iter()
            .rfind(|it| Some(it.recipe) == kept.present)?
            .clip
            .clone()
    })
}
