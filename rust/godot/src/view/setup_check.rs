//! Finds mistakes in how a first-person view is set up.

use glam::Vec3;
use godot::classes::{Camera3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::pose::Rig;

use super::component::FirstPersonCameraComponent;
use super::node_overrides::skeleton_of;
use super::space::relative_to;
use super::state::Subject;
use crate::engine::convert::rigid;
use crate::engine::node_ref::{NodeRef, descendants};
use crate::item::data::component::HeldItemComponent;
use crate::pose::rig_settings::RigSettings;
use crate::pose::{retarget, rig};

pub const NO_CAMERA: &str =
    "camera is not set and the actor has no Camera3D. Add one, or set camera.";
const FACES_AWAY: &str = "The model faces away from camera, so its arms are seen from the front. Turn the model by 180° about Y: most imported models face +Z, and a camera looks along -Z.";
/// The cosine of the angle between the camera and the body beyond which they are back to back.
const OPPOSED: f32 = -0.95;

/// A camera that looks behind for longer than this, in seconds, is not just glancing.
const LONGEST_GLANCE: f32 = 2.0;

/// Tells a model that is back to front from a player who looks behind. Once the two have faced
/// the same way, or the warning has been given, it checks no more.
#[derive(Default)]
pub struct FacingCheck {
    is_over: bool,
    seconds_opposed: f32,
}

impl FacingCheck {
    /// Call it in each frame of first person.
    pub fn step(
        &mut self,
        subject: &Subject,
        skeleton: NodeRef<Skeleton3D>,
        rig: &Rig,
        delta: f32,
    ) -> Option<String> {
        if self.is_over {
            return None;
        }
        let problem = facing_problem(subject.camera, skeleton, rig);
        self.seconds_opposed += delta;
        if problem.is_some() && self.seconds_opposed < LONGEST_GLANCE {
            return None;
        }
        self.is_over = true;
        problem.filter(|_| !subject.actor.get().is_some_and(|actor| is_riding(&actor)))
    }
}

/// A rider may look behind for as long as it likes. This folder knows no mount types, so it asks by name.
fn is_riding(actor: &Gd<Node>) -> bool {
    descendants::<Node>(actor)
        .filter(|node| node.is_class("RiderComponent"))
        .any(|mut rider| rider.call("is_mounted", &[]).booleanize())
}

fn facing_problem(
    camera: NodeRef<Camera3D>,
    skeleton: NodeRef<Skeleton3D>,
    rig: &Rig,
) -> Option<String> {
    let in_skeleton = relative_to(&skeleton.in_tree()?.upcast(), &camera.in_tree()?.upcast())?;
    // The right axes are compared, since pitch does not change them.
    let right = rigid(in_skeleton)?.rotation * Vec3::X;
    (right.dot(rig.axes?.right) < OPPOSED).then(|| FACES_AWAY.into())
}

/// The component's configuration warnings.
pub fn problems(component: &FirstPersonCameraComponent) -> Vec<String> {
    let (subject, settings, mut problems) = (
        component.find_subject(),
        component.body_settings(),
        Vec::new(),
    );
    component.layers(&mut problems);
    component.profile_values(&mut problems);
    component.motion_values(&mut problems);
    problems.extend(subject.camera.get().is_none().then(|| NO_CAMERA.into()));
    if let Some(skeleton) = subject.skeleton.get() {
        let held = subject.actor.get().and_then(|actor| {
            descendants::<HeldItemComponent>(&actor)
                .find(|it| it.bind().actor().as_ref() == Some(&actor))
        });
        let assumed = RigSettings::assumed(subject.actor);
        let rig = rig::read(
            &skeleton,
            &held.map_or(assumed, |held| held.bind().setup().rig),
        );
        settings.camera_bone(&rig, &mut problems);
        problems.extend(facing_problem(subject.camera, subject.skeleton, &rig));
        component
            .profile()
            .as_ref()
            .map(|profile| profile.bind().anchors_on(&rig, &mut problems));
        if subject
            .camera
            .get()
            .is_some_and(|camera| retarget::posed(&skeleton).is_ancestor_of(&camera))
        {
            problems.push("camera is under the skeleton, so aim_pitch cannot follow it. Move it to the actor, and set camera_socket_bone.".into());
        }
        for mesh in settings
            .meshes
            .authored()
            .filter(|mesh| skeleton_of(mesh).as_ref() != Some(&skeleton))
        {
            problems.push(format!(
                    "{}, in upper_body_meshes or lower_body_meshes, is not skinned to the body's skeleton. Set its skeleton property.",
                    mesh.get_name()
                ));
        }
    }
    problems
}
