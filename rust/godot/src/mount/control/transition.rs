//! Plans a transition and starts it. Its events are then due: call `timeline::fire_due` next.

use ride_and_wield_core::mount::{
    EntryPointKey, Manner, Refusal, RiderId, ServerTiming, Transition, TransitionPlan,
    TransitionSpec,
};
use ride_and_wield_core::rigid::Rigid;

use super::rollback::replanning;
use crate::engine::frame_hooks;
use crate::mount::animation::{planning, riders};
use crate::mount::data::result::Refused;
use crate::mount::ride::{carrying, rides};
use crate::mount::state::world::{change_world, read_world};
use crate::mount::state::{manual, signals};

/// Peers whose exit spots are within this many metres of each other agree.
pub(super) const PEER_TOLERANCE: f32 = 0.05;

/// Signals are held, since reading a clip can run the game's code.
pub(super) fn plan(
    rider: RiderId,
    spec: TransitionSpec,
    entry_point: Option<EntryPointKey>,
) -> Result<TransitionPlan, Refusal> {
    signals::hold(|| planning::plan(rider, spec, entry_point)).ok_or(Refusal::InvalidRequest)
}

/// Changes the rider's phase, and puts it at the start of the path.
pub(super) fn begin(rider: RiderId, plan: TransitionPlan) -> Result<(), Refused> {
    let seat = plan.spec.route.seat();
    if manual::is_manual(rider) {
        replanning::begin(rider, &plan)?;
    } else {
        change_world(|world| world.begin(rider, plan))?;
    }
    carrying::carry(rider, seat);
    if let Some(start) = read_world(|world| {
        world
            .state(rider)
            .transition()
            .map(Transition::seat_from_feet)
    }) {
        carrying::start_path(rider, start);
    }
    frame_hooks::wake();
    Ok(())
}

/// Makes a predicted transition follow the server's clip, duration and exit spot. `None` if it already does.
pub fn amend(
    rider: RiderId,
    server: ServerTiming,
    manner: Manner,
    exit_spot: Option<Rigid>,
) -> Option<()> {
    rides::is_carried(rider).then_some(())?;
    let (mut spec, entry_point, is_same_clip) = read_world(|world| {
        let TransitionPlan {
            spec,
            timeline,
            entry_point,
            ..
        } = &world.state(rider).transition()?.plan;
        let is_same_clip = (timeline.clip_key(), spec.manner) == (server.clip, manner)
            && (timeline.duration() - server.duration).abs() < 1e-3;
        Some((spec.clone(), *entry_point, is_same_clip))
    })?;
    let moved_spot =
        exit_spot.filter(|spot| spot.position.distance(spec.to.position) > PEER_TOLERANCE);
    if is_same_clip && moved_spot.is_none() {
        return None;
    }
    (spec.server_timing, spec.to) = (Some(server), moved_spot.unwrap_or(spec.to));
    spec.manner = manner;
    let plan = plan(rider, spec, entry_point).ok()?;
    change_world(|world| world.retime(rider, plan));
    riders::sync(rider);
    Some(())
}
