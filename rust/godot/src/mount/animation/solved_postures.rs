//! Postures solved once for all the riders who have the same rig.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use ride_and_wield_core::mount::clip::{Posture, SolvedPosture};
use ride_and_wield_core::pose::Rig;

struct InUse {
    posture: Posture,
    rig: Weak<Rig>,
    solved: Weak<SolvedPosture>,
}

thread_local! {
    static IN_USE: RefCell<Vec<InUse>> = RefCell::default();
}

/// `None` for a rig that is not a humanoid.
pub fn shared(posture: Posture, rig: &Rc<Rig>) -> Option<Rc<SolvedPosture>> {
    IN_USE.with_borrow_mut(|all| {
        all.retain(|known| known.solved.strong_count() > 0);
        let is_same =
            |known: &&InUse| known.rig.as_ptr() == Rc::as_ptr(rig) && known.posture == posture;
        all.iter()
            .find(is_same)
            .and_then(|known| known.solved.upgrade())
            .or_else(|| {
                let solved = Rc::new(posture.solve(rig)?);
                all.push(InUse {
                    posture,
                    rig: Rc::downgrade(rig),
                    solved: Rc::downgrade(&solved),
                });
                Some(solved)
            })
    })
}
