//! Starting a transition that has been decided on, and running it on the clock.

use ride_and_wield_core::mount::{ClipKey, DoorId, Phase, Refusal, RiderId, Timeline};
use ride_and_wield_core::rigid::Rigid;
use ride_and_wield_core::tag::{Tag, builtin};

use super::{flush, leaving, shuffling};
use crate::engine::frame_hooks;
use crate::engine::node_ref::NodeRef;
use crate::mount::animation::presentation::{self, Motion, TransitionSpec};
use crate::mount::ride::follow;
use crate::mount::ride::rides::{self, with_ride};
use crate::mount::state::{Runtime, registry, signals, with};
use crate::mount::{Refused, RiderComponent};

/// What the server has decided about a transition.
#[derive(Clone, Copy)]
pub struct ServerTiming {
    pub clip: Option<ClipKey>,
    pub duration: f32,
    pub elapsed: f32,
}

/// Changes the phase and starts the motion. `spot` is the ride's.
/// Signals are left queued: call [`fire_due`] next.
pub fn begin(
    rider: RiderId,
    spec: TransitionSpec,
    door: Option<DoorId>,
    spot: Option<Rigid>,
) -> Result<(), Refused> {
    let (timeline, motion) = plan(rider, &spec).ok_or(Refusal::InvalidRequest)?;
    with(|runtime| {
        runtime.world.begin(rider, spec.route, door, timeline)?;
        if let Some(elapsed) = spec
            .server_timing
            .map(|server_timing| server_timing.elapsed)
            .filter(|elapsed| *elapsed > 0.0)
        {
            runtime.world.skip_to(rider, elapsed);
        }
        if !runtime.clock.moving.contains(&rider) {
            runtime.clock.moving.push(rider);
        }
        Ok::<(), Refusal>(())
    })?;
    rides::carry(rider, spec.route.seat());
    with_ride(rider, |ride| {
        let passage = ride.passage_mut();
        (passage.motion, passage.spot) = (Some((motion, spec)), spot);
        (passage.landing, passage.stepped_from) = (None, None);
    });
    move_rider(rider);
    frame_hooks::wake();
    Ok(())
}

/// Makes a predicted transition follow the server's clip, duration and exit spot, if they differ.
pub fn amend(rider: RiderId, server_timing: ServerTiming, exit_spot: Option<Rigid>) -> Option<()> {
    let is_same_clip = with(|runtime| {
        let timeline = &runtime.world.state(rider).transition()?.timeline;
        Some(
            timeline.clip_key() == server_timing.clip
                && (timeline.duration() - server_timing.duration).abs() < 1e-3,
        )
    })?;
    let mut spec = with_ride(rider, |ride| {
        Some(ride.passage().motion.as_ref()?.1.clone())
    })??;
    let moved_spot = exit_spot.filter(|spot| spot.position.distance(spec.to.position) > 0.05);
    if is_same_clip && moved_spot.is_none() {
        return None;
    }
    (spec.server_timing, spec.to) = (Some(server_timing), moved_spot.unwrap_or(spec.to));
    let (timeline, motion) = plan(rider, &spec)?;
    with(|runtime| runtime.world.retime(rider, timeline));
    with_ride(rider, |ride| {
        let passage = ride.passage_mut();
        (passage.motion, passage.spot) = (Some((motion, spec)), moved_spot.or(passage.spot));
    });
    presentation::sync(rider);
    fire_due(rider);
    Some(())
}

fn plan(rider: RiderId, spec: &TransitionSpec) -> Option<(Timeline, Motion)> {
    let component = registry::rider_component(rider)?;
    let (timeline, motion) = signals::hold(|| presentation::plan(&component, spec));
    Some(match spec.server_timing {
        Some(server_timing) => (timeline.stretched_to(server_timing.duration), motion),
        None => (timeline, motion),
    })
}

/// One physics tick of every transition that is not paused. The next pass places the riders;
/// after it, [`fire_due`] is owed to those that this adds to `eventful`.
pub fn step_all(runtime: &mut Runtime, seconds: f32, eventful: &mut Vec<RiderId>) {
    let Runtime {
        clock,
        world,
        nodes,
        rides,
        drawn_clocks,
        pending,
        ..
    } = runtime;
    let is_in_tree =
        |node: &NodeRef<RiderComponent>| !pending.has_absentees() || node.is_inside_tree();
    clock.moving.retain(|&rider| {
        let rider_nodes = nodes.riders.get(rider);
        let is_running = rider_nodes
            .is_some_and(|nodes| is_in_tree(&nodes.component) && nodes.component.can_process());
        if is_running {
            world.advance(rider, seconds);
        }
        let Some(transition) = world.state(rider).transition() else {
            return false;
        };
        if !is_running {
            return true;
        }
        if let Some(ride) = rides.by_rider.get_mut(rider)
            && let Some(passage) = &mut ride.passage
            && let Some((motion, _)) = &passage.motion
        {
            passage.stepped_from = Some(ride.follower.seat_from_feet);
            ride.follower.move_to(motion.seat_from_feet(transition));
        }
        if let Some(drawn) = drawn_clocks.get(&rider) {
            drawn.tick(transition.elapsed);
        }
        if transition.due().is_some() {
            eventful.push(rider);
        }
        true
    });
}

/// Fires the events whose time has come, letting scripts see the state that each one leaves.
pub fn fire_due(rider: RiderId) {
    let was_entering = with(|runtime| runtime.world.state(rider).phase() == Phase::Entering);
    while let Some(tag) = due(rider) {
        let is_detach = tag == *builtin::EVENT_DETACH
            && with(|runtime| {
                let state = runtime.world.state(rider);
                state.phase() == Phase::Exiting && state.occupied().is_some()
            });
        if is_detach && !frame_hooks::can_query_physics() {
            break;
        }
        if !is_detach || leaving::confirm_spot(rider) {
            with(|runtime| runtime.world.fire_due(rider));
        }
        flush::settle();
    }
    flush::settle();
    if was_entering {
        shuffling::continue_onward(rider);
    }
}

/// An event from a script or a method key.
pub fn notify(rider: RiderId, tag: &Tag) {
    with(|runtime| runtime.world.notify(rider, tag));
    fire_due(rider);
}

fn due(rider: RiderId) -> Option<Tag> {
    with(|runtime| runtime.world.state(rider).transition()?.due().cloned())
}

fn move_rider(rider: RiderId) {
    with(|runtime| {
        let transition = runtime.world.state(rider).transition()?;
        let ride = runtime.rides.by_rider.get_mut(rider)?;
        let place = ride.passage().motion.as_ref()?.0.seat_from_feet(transition);
        ride.follower.move_to(place);
        Some(())
    });
    follow::place(rider);
}
