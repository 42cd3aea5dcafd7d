//! One animated part of one bone: its position, its rotation or its scale.

use glam::{Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::classes::animation::TrackType;
use ride_and_wield_core::pose::{BonePose, Pose};

use crate::engine::convert::ToCore;
use crate::engine::fast::Bones;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Position,
    Rotation,
    Scale,
}

impl Part {
    pub fn of(track: TrackType) -> Option<Self> {
        match track {
            TrackType::POSITION_3D => Some(Self::Position),
            TrackType::ROTATION_3D => Some(Self::Rotation),
            TrackType::SCALE_3D => Some(Self::Scale),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Position(Vec3),
    Rotation(Quat),
    Scale(Vec3),
}

impl Value {
    #[inline]
    pub fn read(bones: &Bones, bone: usize, part: Part) -> Self {
        match part {
            Part::Position => Self::Position(bones.position(bone)),
            Part::Rotation => Self::Rotation(bones.rotation(bone)),
            Part::Scale => Self::Scale(bones.scale(bone)),
        }
    }

    pub fn at_rest(skeleton: &Skeleton3D, bone: usize, part: Part) -> Self {
        let rest = skeleton.get_bone_rest(bone as i32).to_core();
        match part {
            Part::Position => Self::Position(rest.translation.into()),
            Part::Rotation => Self::Rotation(rest.to_scale_rotation_translation().1),
            Part::Scale => Self::Scale(rest.to_scale_rotation_translation().0),
        }
    }

    pub fn part(self) -> Part {
        match self {
            Self::Position(_) => Part::Position,
            Self::Rotation(_) => Part::Rotation,
            Self::Scale(_) => Part::Scale,
        }
    }

    pub fn is_finite(self) -> bool {
        match self {
            Self::Position(vector) | Self::Scale(vector) => vector.is_finite(),
            Self::Rotation(rotation) => rotation.is_finite(),
        }
    }

    #[inline(always)]
    pub fn towards(self, to: Self, weight: f32) -> Self {
        match (self, to) {
            (Self::Position(from), Self::Position(to)) => Self::Position(from.lerp(to, weight)),
            // Within 5°, as neighbouring keys mostly are, the cheap blend is off by under 0.001°.
            (Self::Rotation(from), Self::Rotation(to)) if from.dot(to).abs() > 0.999 => {
                Self::Rotation(from.lerp(to, weight))
            }
            (Self::Rotation(from), Self::Rotation(to)) => Self::Rotation(from.slerp(to, weight)),
            (Self::Scale(from), Self::Scale(to)) => Self::Scale(from.lerp(to, weight)),
            _ => to,
        }
    }

    pub fn write_to(self, pose: &mut BonePose) {
        match self {
            Self::Position(position) => pose.position = position,
            Self::Rotation(rotation) => pose.rotation = rotation,
            Self::Scale(scale) => pose.scale = scale,
        }
    }

    /// Writes this value over the bone's present one.
    #[inline(always)]
    pub fn blend_onto(self, bones: &mut Bones, bone: usize, weight: f32) {
        let value = if weight < 1.0 {
            Self::read(bones, bone, self.part()).towards(self, weight)
        } else {
            self
        };
        match value {
            Self::Position(position) => bones.set_position(bone, position),
            Self::Rotation(rotation) => bones.set_rotation(bone, rotation),
            Self::Scale(scale) => bones.set_scale(bone, scale),
        }
    }
}
