//! Keeps each player's camera on the right render layers, beside any other players on this screen.

use std::cell::RefCell;

use godot::classes::Camera3D;
use godot::prelude::*;

use crate::engine::node_ref::NodeRef;

/// As bit masks.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layers {
    pub owner: u32,
    pub others: u32,
}

impl Layers {
    pub const DEFAULT_NUMBERS: [i32; 2] = [19, 20];

    pub fn numbered(numbers: [i32; 2], problems: &mut Vec<String>) -> Self {
        let is_valid =
            numbers[0] != numbers[1] && numbers.iter().all(|number| (1..=20).contains(number));
        if !is_valid {
            problems.push("owner_layer and others_layer must be two different layers from 1 to 20. Until they are, 19 and 20 are used.".into());
        }
        let [owner, others] = if is_valid {
            numbers
        } else {
            Self::DEFAULT_NUMBERS
        }
        .map(|number| 1 << (number - 1));
        Self { owner, others }
    }
}

struct Claim {
    component: InstanceId,
    world: Option<InstanceId>,
    layers: Layers,
    /// Set if the camera was current when the claim was made.
    while_current: Option<NodeRef<Camera3D>>,
}

impl Claim {
    /// The game has switched to another camera, and this view has yet to notice.
    fn is_lapsing(&self) -> bool {
        self.while_current.is_some_and(|camera| !is_current(camera))
    }
}

fn is_current(camera: NodeRef<Camera3D>) -> bool {
    camera.in_tree().is_some_and(|camera| camera.is_current())
}

thread_local! {
    /// One for each actor that is seen in first person.
    static CLAIMS: RefCell<Vec<Claim>> = RefCell::default();
}

/// Gives the camera's own bits back when it is dropped.
pub struct CullMask {
    component: InstanceId,
    camera: NodeRef<Camera3D>,
    turned_on: u32,
    turned_off: u32,
}

impl CullMask {
    pub fn new(component: InstanceId, camera: NodeRef<Camera3D>) -> Self {
        Self {
            component,
            camera,
            turned_on: 0,
            turned_off: 0,
        }
    }

    /// `own` is set while the actor is seen in first person. False if another actor in the same
    /// world had one of those layers first.
    pub fn update(&mut self, own: Option<Layers>) -> bool {
        let (mut on, mut off, mut is_free) = (0, 0, true);
        CLAIMS.with_borrow_mut(|claims| {
            if own.is_none() {
                claims.retain(|claim| claim.component != self.component);
                if claims.is_empty() {
                    return;
                }
            }
            let world = self
                .camera
                .in_tree()
                .and_then(|camera| camera.get_world_3d())
                .map(|world| world.instance_id());
            let place = claims
                .iter()
                .position(|claim| claim.component == self.component);
            let claim = own.map(|layers| Claim {
                component: self.component,
                world,
                layers,
                while_current: Some(self.camera).filter(|camera| is_current(*camera)),
            });
            match (place, claim) {
                (Some(place), Some(claim)) => claims[place] = claim,
                (_, claim) => claims.extend(claim),
            }
            let mine = own.map_or(0, |own| own.owner | own.others);
            for (index, claim) in claims.iter().enumerate() {
                if claim.component != self.component && claim.world == world {
                    (on, off) = (
                        on | claim.layers.others & !mine,
                        off | claim.layers.owner & !mine,
                    );
                    is_free &= place.is_some_and(|place| place < index)
                        || mine & (claim.layers.owner | claim.layers.others) == 0
                        || claim.is_lapsing();
                }
            }
        });
        let own = own.unwrap_or_default();
        self.edit(on | own.owner, off | own.others);
        is_free
    }

    /// Other bits are left as the game sets them, also in the meantime.
    fn edit(&mut self, on: u32, off: u32) {
        if on | off | self.turned_on | self.turned_off == 0 {
            return;
        }
        let Some(mut camera) = self.camera.get() else {
            return;
        };
        let present = camera.get_cull_mask();
        let games = present & !self.turned_on | self.turned_off;
        let wanted = (games | on) & !off;
        (self.turned_on, self.turned_off) = (wanted & !games, games & !wanted);
        if wanted != present {
            camera.set_cull_mask(wanted);
        }
    }
}

impl Drop for CullMask {
    fn drop(&mut self) {
        // The list may already be gone if the thread is ending.
        let _ = CLAIMS.try_with(|claims| {
            claims
                .borrow_mut()
                .retain(|claim| claim.component != self.component)
        });
        self.edit(0, 0);
    }
}
