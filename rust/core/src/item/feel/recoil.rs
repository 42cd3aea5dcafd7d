//! Recoil: each kick throws the item back and its muzzle up, and springs bring it home.

use glam::{EulerRot, Quat, Vec3};

use super::settings::Feel;
use super::spring::{Spring, Stiffness};
use crate::rigid::Rigid;

/// The strongest kick that counts.
pub const MAX_STRENGTH: f32 = 10.0;
/// However fast the kicks come, the item moves no further than this many of strength 1 would take it.
const MAX_PILE: f32 = 3.0;
/// The golden angle, which spreads successive kicks evenly and the same on every peer.
const SPREAD: f32 = 2.399_963;

/// The springs count in kicks, so the feel's distance and angle can change at any time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recoil {
    back: Spring,
    /// Pitch, yaw and roll. It peaks after `back`, as a muzzle does.
    turn: Spring,
    waiting: f32,
    phase: f32,
}

impl Recoil {
    pub fn kick(&mut self, strength: f32) {
        self.waiting = (self.waiting + strength).min(MAX_STRENGTH);
    }

    pub fn step(&mut self, feel: &Feel, delta: f32) {
        if self.is_at_rest() {
            return;
        }
        let stiffness = |cycles: f32, damping| Stiffness {
            frequency: cycles / feel.recoil_time,
            damping,
        };
        let (back, turn) = (stiffness(12.0, 0.8), stiffness(9.5, 0.68));
        let strength = std::mem::take(&mut self.waiting);
        if strength > 0.0 {
            self.phase = (self.phase + SPREAD) % std::f32::consts::TAU;
            let aside = self.phase.sin() * feel.recoil_scatter;
            self.back.velocity.z += strength * back.unit_push();
            self.turn.velocity += Vec3::new(1.0, aside, -aside * 2.0) * strength * turn.unit_push();
        }
        self.back.step(Vec3::ZERO, back, delta);
        self.turn.step(Vec3::ZERO, turn, delta);
    }

    pub fn is_at_rest(&self) -> bool {
        self.waiting == 0.0 && self.back.is_at_zero() && self.turn.is_at_zero()
    }

    /// How far the item is thrown, where 1 is the peak of one kick.
    pub fn amount(&self) -> f32 {
        piled(self.turn.value).x
    }

    /// The move of the item about its grip, with -Z along the aim.
    pub fn offset(&self, feel: &Feel) -> Rigid {
        self.scaled_offset(feel, 1.0)
    }

    pub fn scaled_offset(&self, feel: &Feel, scale: f32) -> Rigid {
        let angles = piled(self.turn.value) * scale * feel.recoil_angle.to_radians();
        Rigid::new(
            piled(self.back.value) * scale * feel.recoil_distance,
            Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z),
        )
    }
}

/// Leaves a single kick alone, and eases a pile of them into the limit.
fn piled(value: Vec3) -> Vec3 {
    let single = value.clamp(Vec3::NEG_ONE, Vec3::ONE);
    single + super::spring::soft_limit(value - single, MAX_PILE - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEEL: Feel = Feel::DEFAULT;

    #[test]
    fn a_kick_goes_back_and_up_by_the_feels_amounts_and_then_rests() {
        let (mut recoil, mut back, mut up) = (Recoil::default(), 0f32, 0f32);
        recoil.kick(1.0);
        for _ in 0..500 {
            recoil.step(&FEEL, 0.001);
            let offset = recoil.offset(&FEEL);
            back = back.max(offset.position.z);
            up = up.max((offset.rotation * Vec3::NEG_Z).y.asin().to_degrees());
        }
        assert!(
            (back - FEEL.recoil_distance).abs() < 1e-4 && (up - FEEL.recoil_angle).abs() < 0.01
        );
        assert!(recoil.amount().abs() < 1e-3);
        recoil.step(&FEEL, 0.2);
        assert!(recoil.is_at_rest());
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_burst_throws_the_item_past_the_limit(
            kicks in proptest::collection::vec((0f32..1e9, 0f32..0.1), 40),
        ) {
            let mut recoil = Recoil::default();
            for (strength, delta) in kicks {
                recoil.kick(strength);
                recoil.step(&FEEL, delta);
                assert!(recoil.offset(&FEEL).position.z <= FEEL.recoil_distance * MAX_PILE + 1e-6);
            }
        }
    }
}
