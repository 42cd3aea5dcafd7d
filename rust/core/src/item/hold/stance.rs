//! The six holds: where each has the item and how the body stands, ready, aimed and lowered.
//!
//! The tables are for a right hand. Places are in arm lengths, and angles in degrees.

use glam::{EulerRot, Quat, Vec3};

use super::mirrored;
use crate::item::config::handling::HoldStyle;

#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// Where the main grip is, in the frame of the aim.
    pub place: Vec3,
    /// `place` starts between the shoulders at 0, and at the main shoulder at 1.
    pub from_shoulder: f32,
    /// The item's turn from the aim.
    pub rotation: Quat,
    /// How much of the aim's pitch the item takes.
    pub follow: f32,
    /// How much of an upward pitch only turns the item, and does not raise the hand.
    pub stays_low: f32,
    /// How far the sight is drawn onto the eye's line, from 0 to 1.
    pub sighting: f32,
    /// The chest's turn to the left, and its lean forwards, in radians.
    pub twist: f32,
    pub lean: f32,
    /// The head's tilt to the left, and how far the neck cranes forwards, in radians.
    pub tilt: f32,
    pub crane: f32,
    /// How far the main shoulder comes up and forwards, from 0 to 1.
    pub shrug: f32,
    /// How much of the character's own motion the trunk keeps.
    pub kept: f32,
    /// How much of the swing of the character's own arm the item takes.
    pub swing: f32,
    /// Where the main elbow and the other one point, in the frame of the aim.
    pub elbows: [Vec3; 2],
}

const USUAL: Stance = Stance {
    place: Vec3::ZERO,
    from_shoulder: 0.0,
    rotation: Quat::IDENTITY,
    follow: 1.0,
    stays_low: 0.0,
    sighting: 0.0,
    twist: 0.0,
    lean: 0.0,
    tilt: 0.0,
    crane: 0.0,
    shrug: 0.0,
    kept: 0.35,
    swing: 0.0,
    elbows: [Vec3::new(0.5, -0.85, 0.15), Vec3::new(-0.5, -0.85, 0.15)],
};

impl Stance {
    fn at(x: f32, y: f32, z: f32) -> Self {
        Self {
            place: Vec3::new(x, y, z),
            ..USUAL
        }
    }

    fn turned(self, pitch: f32, yaw: f32, roll: f32) -> Self {
        let [pitch, yaw, roll] = [pitch, yaw, roll].map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
        Self { rotation, ..self }
    }

    fn trunk(self, twist: f32, lean: f32, kept: f32) -> Self {
        let [twist, lean] = [twist, lean].map(f32::to_radians);
        Self {
            twist,
            lean,
            kept,
            ..self
        }
    }

    fn head(self, tilt: f32, crane: f32) -> Self {
        let [tilt, crane] = [tilt, crane].map(f32::to_radians);
        Self {
            tilt,
            crane,
            ..self
        }
    }

    fn elbows(self, main: [f32; 3], off: [f32; 3]) -> Self {
        let elbows = [main, off].map(Vec3::from);
        Self { elbows, ..self }
    }

    fn shouldered(self, shrug: f32) -> Self {
        Self {
            from_shoulder: 1.0,
            shrug,
            ..self
        }
    }

    fn sighted(self, sighting: f32) -> Self {
        Self { sighting, ..self }
    }

    fn swinging(self) -> Self {
        Self { swing: 0.6, ..self }
    }

    fn following(self, follow: f32) -> Self {
        Self { follow, ..self }
    }

    /// Ready, aimed and lowered. The places of a raised rifle are those of its stock, a launcher's
    /// are those of its tube's underside, and a load's are those of its rear face.
    pub fn of(style: HoldStyle, is_two_handed: bool) -> [Self; 3] {
        let at = Self::at;
        let lowered = |x, y, z| at(x, y, z).following(0.15).trunk(0.0, 0.0, 0.85);
        match (style, is_two_handed) {
            (HoldStyle::Pistol, true) => [
                at(0.12, -0.1, -0.96)
                    .trunk(-10.0, 5.0, 0.35)
                    .elbows([0.8, -0.75, 0.2], [-0.5, -0.9, 0.1]),
                at(0.05, 0.25, -1.17)
                    .trunk(0.0, 14.0, 0.15)
                    .head(-7.0, 18.0)
                    .elbows([0.8, -0.7, 0.1], [-0.75, -0.75, 0.1])
                    .sighted(1.0),
                lowered(0.1, -0.56, -0.7)
                    .trunk(0.0, 8.0, 0.55)
                    .turned(-42.0, 8.0, 0.0)
                    .elbows([0.9, -0.6, 0.6], [-0.9, -0.6, 0.6]),
            ],
            (HoldStyle::Pistol, false) => [
                at(0.3, -0.12, -0.98).trunk(14.0, 0.0, 0.35),
                at(0.1, 0.3, -1.25)
                    .trunk(30.0, 3.0, 0.15)
                    .head(-4.0, 6.0)
                    .sighted(1.0),
                lowered(0.56, -0.76, -0.38)
                    .swinging()
                    .turned(-55.0, 5.0, 0.0)
                    .elbows([0.3, -0.3, 0.9], [0.0; 3]),
            ],
            (HoldStyle::Rifle, _) => [
                at(0.08, -0.05, -0.18)
                    .shouldered(0.2)
                    .trunk(-28.0, 4.0, 0.3)
                    .head(0.0, 2.0)
                    .elbows([0.75, -0.75, 0.15], [-0.25, -0.95, 0.0]),
                at(-0.1, 0.05, -0.18)
                    .shouldered(0.8)
                    .trunk(-34.0, 16.0, 0.15)
                    .head(-18.0, 22.0)
                    .sighted(0.7)
                    .elbows([0.95, -0.55, 0.1], [-0.2, -1.0, 0.0]),
                lowered(0.16, -0.36, -0.62)
                    .turned(-24.0, 60.0, -10.0)
                    .trunk(-6.0, 8.0, 0.75)
                    .elbows([0.7, -0.6, 0.4], [-0.4, -0.9, 0.2]),
            ],
            (HoldStyle::Shoulder, _) => [
                at(0.0, 0.14, -0.65)
                    .shouldered(0.0)
                    .trunk(-25.0, 0.0, 0.25)
                    .head(4.0, 0.0)
                    .elbows([0.35, -0.95, 0.0], [-0.25, -0.95, 0.0]),
                at(-0.02, 0.14, -0.65)
                    .shouldered(0.0)
                    .trunk(-32.0, 7.0, 0.12)
                    .head(-6.0, 12.0)
                    .elbows([0.35, -0.95, 0.0], [-0.25, -0.95, 0.0]),
                lowered(0.02, -0.12, -0.58)
                    .shouldered(0.0)
                    .turned(-24.0, 0.0, 0.0)
                    .trunk(-22.0, 0.0, 0.5)
                    .elbows([0.45, -0.9, 0.3], [-0.3, -0.95, 0.1]),
            ],
            (HoldStyle::Melee, true) => [
                at(0.12, -0.42, -0.7)
                    .turned(-28.0, 5.0, 0.0)
                    .trunk(-14.0, 4.0, 0.45),
                at(0.3, -0.1, -0.68)
                    .turned(-10.0, 0.0, 50.0)
                    .trunk(-20.0, 6.0, 0.3),
                lowered(0.25, -0.42, -0.5)
                    .turned(25.0, 0.0, -25.0)
                    .trunk(-15.0, 0.0, 0.75),
            ],
            (HoldStyle::Melee, false) => [
                at(0.66, -0.36, -0.9)
                    .following(0.5)
                    .turned(-36.0, -2.0, 0.0)
                    .trunk(16.0, 7.0, 0.5)
                    .elbows([0.65, -0.75, 0.1], [0.0; 3]),
                at(0.5, -0.24, -1.0)
                    .following(0.35)
                    .turned(-30.0, 5.0, 48.0)
                    .elbows([0.9, -0.5, 0.1], [0.0; 3])
                    .trunk(12.0, 4.0, 0.4),
                lowered(0.74, -0.85, -0.15)
                    .swinging()
                    .turned(-108.0, -32.0, 0.0)
                    .elbows([0.3, -0.2, 0.9], [0.0; 3]),
            ],
            (HoldStyle::Carry, _) => [
                at(0.0, -0.45, -0.28).following(0.3).trunk(0.0, -8.0, 0.4),
                at(0.0, -0.25, -0.28).following(0.6).trunk(0.0, -9.0, 0.3),
                at(0.0, -0.72, -0.26).following(0.1).trunk(0.0, -3.0, 0.55),
            ]
            .map(|stance| stance.elbows([0.5, -0.7, 0.5], [-0.5, -0.7, 0.5])),
            (HoldStyle::OneHand | HoldStyle::Clip, _) => [
                at(0.62, -0.3, -0.92)
                    .trunk(5.0, 0.0, 0.65)
                    .elbows([0.35, -0.85, 0.35], [-0.5, -0.85, 0.15]),
                at(0.55, 0.05, -1.0).trunk(14.0, 2.0, 0.4),
                lowered(0.66, -0.52, -0.52)
                    .swinging()
                    .turned(-22.0, 0.0, 0.0)
                    .elbows([0.3, -0.3, 0.9], [-0.5, -0.85, 0.15]),
            ],
        }
    }

    /// Ready, aimed and lowered, for one hand with an item that stands up from it, as a torch does.
    /// It is held out to the side and leans outwards, so that it is never before or over the face.
    pub fn of_upright() -> [Self; 3] {
        let beside = |stance: Self| Self {
            stays_low: 0.7,
            ..stance.elbows([0.7, -0.7, 0.3], [0.0; 3])
        };
        let [_, _, lowered] = Self::of(HoldStyle::OneHand, false);
        [
            beside(Self::at(0.94, -0.32, -0.66))
                .turned(0.0, 0.0, -14.0)
                .trunk(-6.0, 0.0, 0.65),
            beside(Self::at(1.08, -0.1, -0.72))
                .turned(0.0, 0.0, -14.0)
                .trunk(-4.0, 2.0, 0.4),
            lowered.turned(-22.0, 0.0, -14.0),
        ]
    }

    /// The same stance for a left hand.
    pub fn mirrored(self) -> Self {
        let flip = |vector: Vec3| vector.with_x(-vector.x);
        Self {
            place: flip(self.place),
            rotation: mirrored(self.rotation),
            twist: -self.twist,
            tilt: -self.tilt,
            elbows: self.elbows.map(flip),
            ..self
        }
    }

    pub fn lerp(&self, to: &Self, weight: f32) -> Self {
        if weight <= 0.0 {
            return *self;
        }
        let mix = |from: f32, to: f32| from + (to - from) * weight;
        Self {
            place: self.place.lerp(to.place, weight),
            from_shoulder: mix(self.from_shoulder, to.from_shoulder),
            rotation: self.rotation.lerp(to.rotation, weight),
            follow: mix(self.follow, to.follow),
            stays_low: mix(self.stays_low, to.stays_low),
            sighting: mix(self.sighting, to.sighting),
            twist: mix(self.twist, to.twist),
            lean: mix(self.lean, to.lean),
            tilt: mix(self.tilt, to.tilt),
            crane: mix(self.crane, to.crane),
            shrug: mix(self.shrug, to.shrug),
            swing: mix(self.swing, to.swing),
            kept: mix(self.kept, to.kept),
            elbows: [0, 1].map(|arm| self.elbows[arm].lerp(to.elbows[arm], weight)),
        }
    }
}
