//! Postures solved once for all the riders who have the same rig.

use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use ride_and_wield_core::mount::clip::{Posture, SolvedPosture};
use ride_and_wield_core::pose::Rig;

use crate::engine::WeakCache;

thread_local! {
    static IN_USE: WeakCache<Key, SolvedPosture> = WeakCache::default();
}

struct Key {
    /// Compared by address. The `Weak` stops another rig from being given the same one.
    rig: Weak<Rig>,
    /// The bits of the posture's nine directions.
    directions: [[u32; 3]; 9],
}

impl Key {
    fn new(posture: &Posture, rig: &Rc<Rig>) -> Self {
        let ([a, b], [c, d]) = (posture.arms, posture.legs);
        let spine = posture.spine;
        let directions = [
            spine, a.upper, a.lower, b.upper, b.lower, c.upper, c.lower, d.upper, d.lower,
        ];
        Self {
            rig: Rc::downgrade(rig),
            directions: directions.map(|direction| direction.to_array().map(f32::to_bits)),
        }
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.rig.ptr_eq(&other.rig) && self.directions == other.directions
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.rig.as_ptr(), self.directions).hash(hasher);
    }
}

/// `None` for a rig that is not a humanoid.
pub fn shared(posture: Posture, rig: &Rc<Rig>) -> Option<Rc<SolvedPosture>> {
    let key = Key::new(&posture, rig);
    IN_USE.with(|cache| {
        let known = cache.get(&key);
        known.or_else(|| Some(cache.insert(key, posture.solve(rig)?)))
    })
}
