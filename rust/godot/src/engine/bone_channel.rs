//! One animated part of one bone: its position, its rotation or its scale.

use glam::{Quat, Vec3};
use godot::classes::Skeleton3D;
use godot::classes::animation::TrackType;
use ride_and_wield_core::pose::BonePose;

use crate::engine::convert::ToCore;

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
    pub fn at_rest(skeleton: &Skeleton3D, bone: usize, part: Part) -> Self {
        let rest = skeleton.get_bone_rest(bone as i32).to_core();
        match part {
            Part::Position => Self::Position(rest.translation.into()),
            Part::Rotation => Self::Rotation(BonePose::from_affine(&rest).rotation),
            Part::Scale => Self::Scale(BonePose::from_affine(&rest).scale),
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
}

/// The values that a clip gives its bones at one moment.
#[derive(Clone, Copy)]
pub struct ClipValues<'a> {
    /// Bones that the clip holds still.
    pub still: &'a [(usize, Value)],
    /// The root bone's channels, which stay at rest while their motion moves the actor.
    pub root_at_rest: &'a [(usize, Value)],
    pub moving_channels: &'a [(usize, Part)],
    pub moving: Moving<'a>,
}

/// The values of a clip's moving channels, in their order. Empty if the clip could not be played.
#[derive(Clone, Copy)]
pub enum Moving<'a> {
    At(&'a [Value]),
    /// Two key poses, and how far the moment is from the first to the second.
    Between(&'a [Value], &'a [Value], f32),
}

impl ClipValues<'_> {
    /// Hands each value to `take`, with its bone.
    #[inline]
    pub fn each(self, mut take: impl FnMut(usize, Value)) {
        for (bone, value) in self.still.iter().chain(self.root_at_rest) {
            take(*bone, *value);
        }
        let bones = self.moving_channels.iter().map(|(bone, _)| *bone);
        match self.moving {
            Moving::At(values) => bones.zip(values).for_each(|(bone, at)| take(bone, *at)),
            Moving::Between(from, to, fraction) => (bones.zip(from).zip(to))
                .for_each(|((bone, from), to)| take(bone, from.towards(*to, fraction))),
        }
    }
}
