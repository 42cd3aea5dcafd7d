//! Keeps each player's camera on the right render layers, beside any other players on this screen.

use std::cell::RefCell;

use godot::classes::Camera3D;
use godot::prelude::*;
use ride_and_wield_core::view::layers::{LayerClaims, Layers, MaskChange};

use crate::engine::node_ref::NodeRef;
use crate::engine::originals;

/// A view in the list of claims. Two are equal if they are of the same component.
#[derive(Clone, Copy)]
struct Claimant {
    component: InstanceId,
    /// The view's camera, if that was current when the claim was made.
    current_camera: Option<NodeRef<Camera3D>>,
}

impl PartialEq for Claimant {
    fn eq(&self, other: &Self) -> bool {
        self.component == other.component
    }
}

impl Claimant {
    /// Whether the game has switched to another camera, and this view has yet to notice.
    fn is_about_to_release(&self) -> bool {
        self.current_camera
            .is_some_and(|camera| !is_current(camera))
    }
}

fn is_current(camera: NodeRef<Camera3D>) -> bool {
    camera.in_tree().is_some_and(|camera| camera.is_current())
}

thread_local! {
    /// A world is known by the id of its `World3D`.
    static CLAIMS: RefCell<LayerClaims<Claimant, Option<InstanceId>>> = RefCell::default();
}

/// Dropping this restores the camera's own cull mask.
pub struct CullMask {
    claimant: Claimant,
    camera: NodeRef<Camera3D>,
    applied: MaskChange,
    /// The game's mask and the changed one, as last recorded for copies of the camera.
    recorded: (u32, u32),
}

impl CullMask {
    pub fn new(component: InstanceId, camera: NodeRef<Camera3D>) -> Self {
        Self {
            claimant: Claimant {
                component,
                current_camera: None,
            },
            camera,
            applied: MaskChange::default(),
            recorded: (0, 0),
        }
    }

    /// `own` is set while the actor is seen in first person. Returns false if another actor in the
    /// same world had one of those layers first.
    pub fn update(&mut self, own: Option<Layers>) -> bool {
        let (change, is_free) = CLAIMS.with_borrow_mut(|claims| {
            if own.is_none() {
                claims.release(&self.claimant);
                if claims.is_empty() {
                    return (MaskChange::default(), true);
                }
            }
            let world = self
                .camera
                .in_tree()
                .and_then(|camera| camera.get_world_3d());
            let world = world.map(|world| world.instance_id());
            if let Some(layers) = own {
                self.claimant.current_camera =
                    Some(self.camera).filter(|camera| is_current(*camera));
                claims.claim(self.claimant, world, layers);
            }
            let is_free = claims
                .conflicts(&self.claimant, &world)
                .all(Claimant::is_about_to_release);
            (claims.mask_for(&self.claimant, &world), is_free)
        });
        self.apply(change);
        is_free
    }

    fn apply(&mut self, change: MaskChange) {
        if change == MaskChange::default() && self.applied == change {
            return;
        }
        let Some(mut camera) = self.camera.get() else {
            return;
        };
        let before = camera.get_cull_mask();
        let after = self.applied.replace(before, change);
        let games = { self.applied }.replace(after, MaskChange::default());
        if std::mem::replace(&mut self.recorded, (games, after)) != (games, after) {
            originals::record(&camera, "cull_mask", games.to_variant(), after.to_variant());
        }
        if after != before {
            camera.set_cull_mask(after);
        }
    }
}

impl Drop for CullMask {
    fn drop(&mut self) {
        // The list may already be gone if the thread is ending.
        let _ = CLAIMS.try_with(|claims| claims.borrow_mut().release(&self.claimant));
        self.apply(MaskChange::default());
    }
}
