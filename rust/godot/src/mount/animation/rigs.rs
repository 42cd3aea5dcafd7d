//! The rig of each rider, detected when the rider is ready so that its first get-in need not do that too.

use std::cell::RefCell;
use std::rc::Rc;

use ride_and_wield_core::mount::RiderId;
use ride_and_wield_core::pose::Rig;
use slotmap::SecondaryMap;

use super::rider_model::RiderModel;

thread_local! {
    static RIGS: RefCell<SecondaryMap<RiderId, Rc<Rig>>> = RefCell::default();
}

pub fn detect(rider: RiderId) -> Option<Rc<Rig>> {
    let rig = RiderModel::find(rider).and_then(|rider_model| rider_model.rig);
    RIGS.with_borrow_mut(|rigs| match &rig {
        Some(rig) => rigs.insert(rider, rig.clone()),
        None => rigs.remove(rider),
    });
    rig
}

pub(super) fn rider_with(rig: &Rc<Rig>) -> Option<RiderId> {
    RIGS.with_borrow(|rigs| Some(rigs.iter().find(|(_, own)| Rc::ptr_eq(own, rig))?.0))
}

pub(super) fn forget(rider: RiderId) {
    RIGS.with_borrow_mut(|rigs| rigs.remove(rider));
}
