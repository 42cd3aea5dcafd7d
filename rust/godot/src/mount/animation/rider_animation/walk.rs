//! Starts the legs of a rider who walks to a door.

use ride_and_wield_core::mount::RiderId;

use super::{RiderAnimation, ShownPose};
use crate::mount::animation::pose_stack::StackLayer;
use crate::mount::animation::rider_model;
use crate::mount::animation::walk_layer::WalkLayer;
use crate::mount::data::animation_entry::DEFAULT_BLEND;
use crate::mount::ride::rides;
use crate::mount::state::world::read_world;

impl RiderAnimation {
    /// `None` unless the rider is walking to a door.
    pub(super) fn walk(&self, rider: RiderId) -> Option<()> {
        let seat = read_world(|world| {
            let state = world.state(rider);
            state.approach().and(state.seat())
        })?;
        let model = self.rider_model(rider)?;
        let clip = rider_model::approach_entry(rider, seat).and_then(|chosen| model.read(chosen));
        self.announce(rider, clip.as_ref());
        let entry = clip.as_ref().map(|clip| clip.chosen.entry.instance_id());
        if self.shown.replace(ShownPose::Walk(entry)) != ShownPose::Walk(entry) {
            let shape = rides::shape_of(rider).ok().filter(|_| model.is_automatic);
            let layer =
                shape.and_then(|it| WalkLayer::new(&model, it, self.stack(), clip.as_ref()));
            let (blend_in, blend_out) = clip.map_or((DEFAULT_BLEND, DEFAULT_BLEND), |clip| {
                (clip.reading.timing.blend_in, clip.reading.timing.blend_out)
            });
            self.show(
                &model,
                layer.map(Box::new).map(StackLayer::Walk),
                blend_in,
                0.0,
            );
            self.blend_out.set(blend_out);
        }
        Some(())
    }
}
