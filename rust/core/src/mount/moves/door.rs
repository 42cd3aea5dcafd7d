//! A door as a move knows it: the box of its panel and the way that it opens.

use glam::{Quat, Vec3, vec3};

use crate::mount::exits::Bounds;
use crate::pose::turn_by;
use crate::rigid::{Rigid, smoothstep};

/// No hand keeps up with a door that swings in less than this, in seconds.
const QUICKEST: f32 = 0.25;

/// Places are in the level frame, with the door shut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Door {
    pub hinge: Vec3,
    /// How far it turns about the hinge, as a scaled axis, and how far it slides.
    pub turn: Vec3,
    pub slide: Vec3,
    pub swing_time: f32,
    /// The box around its meshes. Only hands go by it, since a server may have no meshes.
    pub panel: Option<Bounds>,
}

impl Door {
    /// A car's, on a mount whose side is that far to the left of the marker.
    pub(super) fn usual(side: f32) -> Self {
        Self {
            hinge: vec3(-side, 0.0, -0.8),
            turn: Vec3::NEG_Y,
            slide: Vec3::ZERO,
            swing_time: 0.4,
            panel: None,
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        (self.hinge + self.turn + self.slide).is_finite() && self.swing_time.is_finite()
    }

    pub(super) fn mirror(&mut self) {
        (self.hinge.x, self.slide.x) = (-self.hinge.x, -self.slide.x);
        self.turn *= vec3(1.0, -1.0, -1.0);
        if let Some(Bounds { min, max }) = &mut self.panel {
            (min.x, max.x) = (-max.x, -min.x);
        }
    }

    /// The seconds in which a hand follows it from shut to open.
    pub(super) fn seconds(&self) -> f32 {
        self.swing_time.clamp(QUICKEST, 2.0)
    }

    pub(super) fn can_be_followed(&self) -> bool {
        self.swing_time >= QUICKEST - 0.01
    }

    /// What carries a point of the shut door to where it is when `amount`, from 0 to 1, open.
    pub(super) fn motion(&self, amount: f32) -> Rigid {
        let eased = smoothstep(amount);
        let turn: Quat = turn_by(self.turn * eased);
        Rigid::new(self.hinge + self.slide * eased - turn * self.hinge, turn)
    }

    /// The panel without its mirror or, if its box is no door's, a car's beside hips at `hips`.
    pub(super) fn slab(&self, side: f32, hips: f32) -> Bounds {
        let is_door = |panel: &Bounds| {
            let size = panel.max - panel.min;
            size.x < 0.7 && size.y > 0.25 && (0.3..2.5).contains(&size.z)
        };
        let mut slab = self.panel.filter(is_door).unwrap_or(Bounds {
            min: vec3(-side - 0.03, hips - 0.35, -0.8),
            max: vec3(-side + 0.03, hips + 0.3, 0.2),
        });
        slab.min.x = slab.min.x.max(slab.max.x - 0.18);
        slab
    }
}
