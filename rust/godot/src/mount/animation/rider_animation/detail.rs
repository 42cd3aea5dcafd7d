//! Passes a rider's `pose_detail` and `pause_own_animation` on to what poses it.

use ride_and_wield_core::mount::{Phase, RiderId};

use super::RiderAnimation;
use crate::mount::state::registry;
use crate::pose::detail;

impl RiderAnimation {
    /// A pose that fades out after the ride keeps the detail that it had.
    pub(super) fn sync_detail(&self, rider: RiderId) {
        let phase = self.phase.get();
        let component = registry::rider_component(rider).filter(|_| phase != Phase::None);
        let mut pauses = false;
        if let Some(component) = component {
            let is_automatic = component.bind().pose_detail == detail::AUTOMATIC;
            pauses = phase == Phase::Seated && component.bind().pause_own_animation;
            (self.stack.get()).inspect(|it| it.set_automatic_detail(is_automatic));
            (self.seated_clip.get()).inspect(|it| it.set_automatic_detail(is_automatic));
            (self.limbs.get()).inspect(|it| it.set_automatic_detail(is_automatic));
        }
        if let Some(stack) = self.stack.get() {
            let model = self.rider_model.borrow();
            let model = model.as_ref().filter(|_| pauses);
            let rig = model.and_then(|model| model.rig.as_deref());
            // A clip for a body with no skeleton writes node properties, which the mixer may share.
            stack.pause_beneath(rig.and(model).map(|model| model.body.mixer), rig);
        }
    }
}
