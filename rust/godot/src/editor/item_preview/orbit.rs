//! The camera that looks at the character from outside, and how it projects.

use glam::{EulerRot, Quat, Vec2, Vec3};
use godot::prelude::*;
use ride_and_wield_core::rigid::Rigid;

use super::view::{FOV, Pointer, inset_size};
use crate::editor::theme::scaled;

/// Radians of turn for a pixel of drag.
const TURN_RATE: f32 = 0.008;
const ZOOM_PER_NOTCH: f32 = 0.85;
/// How fast the camera closes in on its place, per second.
const EASE_RATE: f32 = 14.0;

/// A perspective camera in some frame, and the picture that it makes.
#[derive(Clone, Copy)]
pub struct Lens {
    pub frame_from_camera: Rigid,
    /// The picture's size, in pixels.
    size: Vec2,
}

impl Lens {
    pub fn carried(self, by: Rigid) -> Self {
        Self {
            frame_from_camera: by * self.frame_from_camera,
            ..self
        }
    }

    /// Pixels for a metre, at a metre from the camera.
    fn focal_length(&self) -> f32 {
        self.size.y / 2.0 / (FOV.to_radians() / 2.0).tan()
    }

    /// Pixels for a metre at a point. `None` if it is behind the camera.
    pub fn scale_at(&self, point: Vec3) -> Option<f32> {
        let depth = -(self.frame_from_camera.inverse() * point).z;
        (depth > 0.02).then(|| self.focal_length() / depth)
    }

    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.frame_from_camera.inverse() * point;
        Some(self.size / 2.0 + Vec2::new(seen.x, -seen.y) * self.scale_at(point)?)
    }

    /// The direction from the camera through a pixel.
    pub fn ray(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.size / 2.0) / self.focal_length();
        self.frame_from_camera.rotation * Vec3::new(offset.x, -offset.y, -1.0)
    }
}

/// What the camera keeps in view, in the world.
pub struct Subject {
    pub centre: Vec3,
    pub radius: f32,
    pub world_from_item: Option<Rigid>,
    /// Whether the item is on the character's back.
    pub is_behind: bool,
}

pub struct Orbit {
    /// Yaw and pitch. It starts on the character's right, a little ahead and above.
    angles: Vec2,
    zoom: f32,
    /// What a closer zoom goes towards, in the item's frame.
    focus: Option<Vec3>,
    place: Option<Rigid>,
    /// The yaw that brings an item on the back into view.
    swing: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            angles: Vec2::new(112f32.to_radians(), -0.14),
            zoom: 1.0,
            focus: None,
            place: None,
            swing: 0.0,
        }
    }
}

impl Orbit {
    pub fn answer(&mut self, pointer: &Pointer) {
        match *pointer {
            Pointer::Move {
                by, is_held: true, ..
            } => {
                self.angles -= by * TURN_RATE / scaled(1.0);
                self.angles.y = self.angles.y.clamp(-1.5, 1.5);
            }
            Pointer::Scroll(notches) => {
                self.zoom = (self.zoom * ZOOM_PER_NOTCH.powf(notches)).clamp(0.2, 4.0)
            }
            _ => {}
        }
    }

    pub fn zoom_on(&mut self, in_item: Option<Vec3>) {
        self.focus = in_item;
    }

    /// Eases towards the subject. The lens is in the world.
    pub fn follow(&mut self, subject: Subject, size: Vector2, delta: f32) -> Lens {
        let ease = 1.0 - (-EASE_RATE * delta).exp();
        self.swing += (if subject.is_behind { -1.3 } else { 0.0 } - self.swing) * ease;
        let rotation = Quat::from_euler(
            EulerRot::YXZ,
            self.angles.x + self.swing,
            self.angles.y,
            0.0,
        );
        let focus = subject
            .world_from_item
            .zip(self.focus)
            .map(|(item, point)| item * point);
        let closeness = ((1.0 - self.zoom) * 2.0).clamp(0.0, 1.0);
        let pivot = subject
            .centre
            .lerp(focus.unwrap_or(subject.centre), closeness);
        let half_height = subject.radius * self.zoom;
        // The subject is in the middle of what the inset leaves free.
        let aside = half_height * 0.8 * inset_size(size).x / size.y.max(1.0);
        let offset = Vec3::new(aside, 0.0, half_height / (FOV.to_radians() / 2.0).tan());
        let wanted = Rigid::new(pivot + rotation * offset, rotation);
        let place = self.place.map_or(wanted, |place| place.lerp(&wanted, ease));
        self.place = Some(place).filter(Rigid::is_finite);
        Lens {
            frame_from_camera: self.place.unwrap_or_default(),
            size: Vec2::new(size.x, size.y),
        }
    }

    /// Keeps a lens that is in the item's frame. The result is in the world.
    pub fn hold(&mut self, world_from_item: Rigid, lens: Lens) -> Lens {
        let lens = lens.carried(world_from_item);
        self.place = Some(lens.frame_from_camera);
        lens
    }
}
