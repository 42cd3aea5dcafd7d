//! How often a character is posed, going by how a camera sees it.

use glam::{Mat4, Vec3, Vec4};

use crate::rigid::Rigid;

/// A character counts as seen from this many of its heights outside the view, since its shadow may
/// reach in. That is enough for a sun that stands 16° high.
const SHADOW_REACH: f32 = 4.0;
/// The least share of the view's height that a character fills at [`Detail::Full`] and [`Detail::Far`].
const FULL_SHARE: f32 = 1.0 / 20.0;
const FAR_SHARE: f32 = 1.0 / 40.0;
/// A character keeps its detail down to this part of that share, so that it does not waver at the limit.
const KEPT_SHARE: f32 = 0.9;

/// From the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Unseen,
    Distant,
    Far,
    #[default]
    Full,
}

impl Detail {
    /// Whether the character is posed in this frame. Characters with successive `turn`s take turns.
    pub fn is_due(self, frame: u64, turn: u64) -> bool {
        let frames = match self {
            Self::Unseen => return false,
            Self::Distant => 6,
            Self::Far => 3,
            Self::Full => 1,
        };
        frame.wrapping_add(turn).is_multiple_of(frames)
    }

    /// Whether a frame that was made at the detail `before` would look wrong at this one.
    pub fn outdates(self, before: Self) -> bool {
        self > before && (before == Self::Unseen || self == Self::Full)
    }
}

/// Where a character is in the world, and how large.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub centre: Vec3,
    pub height: f32,
    /// How far from `centre` it may be drawn.
    pub slack: f32,
}

/// What one camera sees. Whatever cannot be worked out counts as seen, and near.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    camera_from_world: Rigid,
    /// In the camera's frame, facing inwards.
    planes: [Vec4; 6],
    /// The share of the view's height that a metre fills. In perspective, that is from a metre away.
    zoom: f32,
    is_perspective: bool,
}

impl Frustum {
    /// `projection` is in OpenGL's convention, as Godot's cameras give it.
    pub fn new(world_from_camera: Rigid, projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| projection.row(row));
        let planes = [w + z, w + x, w - x, w + y, w - y, w - z];
        Self {
            camera_from_world: world_from_camera.inverse(),
            planes: planes.map(|plane| plane / plane.truncate().length()),
            zoom: y.y.abs() / 2.0,
            is_perspective: w.w == 0.0,
        }
    }

    /// For a headset, whose eyes see more than its camera tells.
    pub fn all_round(self) -> Self {
        Self {
            planes: [Vec4::W; 6],
            ..self
        }
    }

    /// Whether the camera is at the character's body, as in first person.
    pub fn is_within(&self, extent: &Extent) -> bool {
        (self.camera_from_world * extent.centre).length() < extent.height + extent.slack
    }

    /// `before` is the character's detail so far.
    pub fn detail_of(&self, extent: &Extent, before: Detail) -> Detail {
        let centre = self.camera_from_world * extent.centre;
        let reach = extent.height * SHADOW_REACH + extent.slack;
        if (self.planes.iter()).any(|plane| plane.dot(centre.extend(1.0)) < -reach) {
            return Detail::Unseen;
        }
        // The distance, and not the depth, so that turning the camera changes nothing.
        let distance = match self.is_perspective {
            true => centre.length(),
            false => 1.0,
        };
        let share = extent.height * self.zoom / distance;
        let is_below = |least: f32, detail: Detail| {
            share < least * if before >= detail { KEPT_SHARE } else { 1.0 }
        };
        if is_below(FAR_SHARE, Detail::Far) {
            Detail::Distant
        } else if is_below(FULL_SHARE, Detail::Full) {
            Detail::Far
        } else {
            Detail::Full
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    fn perspective(degrees: f32) -> Mat4 {
        let (zoom, near, far) = (1.0 / (degrees.to_radians() / 2.0).tan(), 0.05, 500.0);
        Mat4::from_cols(
            Vec4::X * zoom * 9.0 / 16.0,
            Vec4::Y * zoom,
            Vec4::new(0.0, 0.0, (far + near) / (near - far), -1.0),
            Vec4::Z * 2.0 * far * near / (near - far),
        )
    }

    fn human(centre: Vec3) -> Extent {
        Extent {
            centre,
            height: 1.8,
            slack: 0.0,
        }
    }

    fn ahead(projection: Mat4, metres: f32, before: Detail) -> Detail {
        Frustum::new(Rigid::IDENTITY, projection).detail_of(&human(Vec3::NEG_Z * metres), before)
    }

    #[test]
    fn detail_falls_with_distance_and_ends_behind_the_camera_and_past_its_range() {
        use Detail::*;
        let found = [-9.0, -5.0, 0.0, 20.0, 30.0, 60.0, 520.0]
            .map(|metres| ahead(perspective(75.0), metres, Unseen));
        assert_eq!(found, [Unseen, Full, Full, Full, Far, Distant, Unseen]);
    }

    #[test]
    fn a_scope_brings_full_detail_and_an_orthogonal_view_goes_by_its_size() {
        assert_eq!(ahead(perspective(5.0), 300.0, Detail::Unseen), Detail::Full);
        let orthogonal = |size: f32| Mat4::from_scale(Vec3::new(2.0 / size, 2.0 / size, -0.001));
        assert_eq!(ahead(orthogonal(10.0), 300.0, Detail::Far), Detail::Full);
        assert_eq!(ahead(orthogonal(200.0), 3.0, Detail::Far), Detail::Distant);
    }

    #[test]
    fn a_character_at_the_limit_keeps_the_detail_that_it_has() {
        for before in [Detail::Far, Detail::Full] {
            assert_eq!(ahead(perspective(75.0), 24.5, before), before);
        }
    }

    #[test]
    fn a_broken_camera_hides_nobody() {
        assert_eq!(ahead(Mat4::NAN, 100.0, Detail::Unseen), Detail::Full);
    }

    #[test]
    fn a_headset_sees_behind_its_camera() {
        let frustum = Frustum::new(Rigid::IDENTITY, perspective(75.0)).all_round();
        let behind = human(Vec3::Z * 15.0);
        assert_eq!(frustum.detail_of(&behind, Detail::Unseen), Detail::Full);
    }

    #[test]
    fn nobody_is_unseen_whose_shadow_reaches_the_view() {
        let mut random = fastrand::Rng::with_seed(16);
        let mut signed = || random.f32() * 2.0 - 1.0;
        for _ in 0..2000 {
            let mut vector = || Vec3::new(signed(), signed(), signed());
            let camera = Rigid::new(vector() * 500.0, Quat::from_scaled_axis(vector() * 3.0));
            let (on_screen, shadow) = (vector(), vector().normalize() * 7.0);
            let projection = perspective(60.0 + 50.0 * signed());
            let lit = camera * projection.inverse().project_point3(on_screen);
            let detail =
                Frustum::new(camera, projection).detail_of(&human(lit + shadow), Detail::Unseen);
            assert_ne!(detail, Detail::Unseen);
        }
    }

    #[test]
    fn each_frame_poses_an_equal_part_of_a_crowd() {
        for (detail, part) in [
            (Detail::Far, 20),
            (Detail::Distant, 10),
            (Detail::Unseen, 0),
        ] {
            for frame in 0..12 {
                let posed = (0..60).filter(|turn| detail.is_due(frame, *turn));
                assert_eq!(posed.count(), part);
            }
        }
    }
}
