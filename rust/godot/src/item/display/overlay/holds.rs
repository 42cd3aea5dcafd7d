//! The grips and holds of the items in a character's hands, fitted to its rig.

use glam::Vec3;
use ride_and_wield_core::item::config::AutomaticOverlay;
use ride_and_wield_core::item::config::handling::{Handling, HoldStyle};
use ride_and_wield_core::item::hold::{HoldPlan, ItemShape, Mirror, Role};
use ride_and_wield_core::pose::Side;

use crate::item::data::clip_source::ClipSource;
use crate::item::display::fitting::Fitting;

/// The least and greatest corners of a model, in its item's frame.
pub type Bounds = Option<[Vec3; 2]>;

/// What the hands hold. Holds are fitted again when this changes.
#[derive(Clone, Copy, PartialEq)]
pub struct InHands {
    /// `None` while only the off hand holds something.
    main: Option<(Handling, Bounds)>,
    off: Option<(Handling, Bounds)>,
}

impl InHands {
    pub fn of(overlay: &AutomaticOverlay<ClipSource>, [main, off]: [Bounds; 2]) -> Self {
        Self {
            main: (!overlay.is_main_hand_empty).then_some((overlay.handling, main)),
            off: overlay.off_hand.map(|handling| (handling, off)),
        }
    }

    /// Whether there is a pose where no clip is named.
    pub fn has_hold(&self) -> bool {
        self.main
            .is_none_or(|(handling, _)| handling.style != HoldStyle::Clip)
    }
}

pub struct Holds {
    /// Of the item that the trunk follows. `None` for one that hangs from the socket's bone.
    pub first: Option<HoldPlan>,
    /// Of the off hand's item, while there is a main one too.
    pub second: Option<HoldPlan>,
    pub mirror: Option<Mirror>,
}

impl Holds {
    /// `None` where the item has no grip and no hold, and so needs none of this.
    pub fn fit(fitting: &Fitting, in_hands: InHands) -> Option<Box<Self>> {
        let plan = |item: Option<(Handling, Bounds)>, is_off_hand, role| {
            let (handling, bounds) = item?;
            let side = fitting.side_for(&handling, is_off_hand)?;
            HoldPlan::new(
                fitting.holder(),
                &handling,
                &ItemShape::new(&handling, bounds),
                side,
                role,
            )
        };
        let (first, second) = match (in_hands.main, in_hands.off) {
            (main, None) => (plan(main, false, Role::Alone), None),
            (None, off) => (plan(off, true, Role::First), None),
            (main, off) => (
                plan(main, false, Role::First),
                plan(off, true, Role::Second),
            ),
        };
        let rig = &fitting.rig;
        let is_mirrored = fitting.is_left_handed && first.is_some();
        let shoulders = Side::BOTH.map(|side| {
            rig.arm(side)
                .map(|arm| rig.bones.global_rest(arm.upper).position)
        });
        let middle = shoulders[0]
            .zip(shoulders[1])
            .map(|(left, right)| left.midpoint(right));
        let mirror = (middle.filter(|_| is_mirrored))
            .map(|middle| Mirror::new(rig.skeleton(), &fitting.axes, middle));
        (first.is_some() || second.is_some()).then(|| {
            Box::new(Self {
                first,
                second,
                mirror,
            })
        })
    }
}
