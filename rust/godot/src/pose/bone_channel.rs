//! One animated part of one bone: its position, its rotation or its scale.

use glam::{Quat, Vec3};
use godot::builtin::Vector3;
use godot::classes::Skeleton3D;
use godot::classes::animation::TrackType;
use ride_and_wield_core::pose::BonePose;

use crate::convert::{ToCore, ToEngine};
use crate::node_ref::NodeRef;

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
    pub fn read(skeleton: NodeRef<Skeleton3D>, bone: i32, part: Part) -> Self {
        match part {
            Part::Position => {
                Self::Position(skeleton.bone_position(bone).unwrap_or_default().to_core())
            }
            Part::Rotation => {
                Self::Rotation(skeleton.bone_rotation(bone).unwrap_or_default().to_core())
            }
            Part::Scale => Self::Scale(skeleton.bone_scale(bone).unwrap_or(Vector3::ONE).to_core()),
        }
    }

    pub fn at_rest(skeleton: &Skeleton3D, bone: i32, part: Part) -> Self {
        let rest = skeleton.get_bone_rest(bone).to_core();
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
    pub fn blend_onto(self, skeleton: NodeRef<Skeleton3D>, bone: i32, weight: f32) {
        let value = if weight < 1.0 {
            Self::read(skeleton, bone, self.part()).towards(self, weight)
        } else {
            self
        };
        match value {
            Self::Position(position) => skeleton.set_bone_position(bone, position.to_engine()),
            Self::Rotation(rotation) => skeleton.set_bone_rotation(bone, rotation.to_engine()),
            Self::Scale(scale) => skeleton.set_bone_scale(bone, scale.to_engine()),
        }
    }
}
