//! The nodes that make a mount solid: its physics bodies, CSG shapes and GridMaps.
//!
//! Finding them visits every node of the mount. So that a busload of riders can get out together, a
//! large mount's are remembered until the next deferred calls, or until a collider enters the tree.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use godot::classes::{CsgShape3D, GridMap, PhysicsBody3D, Shape3D};
use godot::prelude::*;
use ride_and_wield_core::mount::exits::Bounds;

use super::{colliders, seat_index};
use crate::engine::convert::ToCore;
use crate::engine::node_ref::{NodeRef, defer};
use crate::mount::state::registry;

/// A mount's component is among these, since it takes the colliders around it from an outer mount.
const WATCHED: [&str; 5] = [
    "PhysicsBody3D",
    "CSGShape3D",
    "GridMap",
    "MountableComponent",
    "RiderComponent",
];

thread_local! {
    static PARTS: RefCell<HashMap<InstanceId, Rc<[NodeRef<Node3D>]>>> = RefCell::default();
}

/// The colliders that are the actor or beneath it, and are not another mount's or rider's.
pub fn parts_of(actor: &Gd<Node3D>) -> Vec<Gd<Node3D>> {
    let is_large = registry::mount_id(actor).is_some_and(seat_index::has_many_seats);
    if !is_large || !actor.is_inside_tree() {
        return search(actor);
    }
    let known = PARTS.with_borrow(|parts| parts.get(&actor.instance_id()).cloned());
    let parts = known.unwrap_or_else(|| remember(actor));
    parts.iter().filter_map(NodeRef::in_tree).collect()
}

fn search(actor: &Gd<Node3D>) -> Vec<Gd<Node3D>> {
    let bodies = colliders::bodies_of(actor).into_iter().map(Gd::upcast);
    let csg = colliders::own::<CsgShape3D>(actor)
        .into_iter()
        .map(Gd::upcast);
    let grids = colliders::own::<GridMap>(actor).into_iter().map(Gd::upcast);
    bodies.chain(csg).chain(grids).collect()
}

fn remember(actor: &Gd<Node3D>) -> Rc<[NodeRef<Node3D>]> {
    let found: Rc<[_]> = search(actor).iter().map(NodeRef::to).collect();
    PARTS.with_borrow_mut(|parts| parts.insert(actor.instance_id(), found.clone()));
    watch_tree(actor);
    found
}

fn watch_tree(actor: &Gd<Node3D>) {
    thread_local!(static IS_WATCHING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    let mut tree = actor.get_tree();
    let Some(root) = tree.get_root().filter(|_| !IS_WATCHING.replace(true)) else {
        return;
    };
    let on_added = Callable::from_fn("forget_hulls", |arguments| {
        let node = arguments
            .first()
            .and_then(|node| node.try_to::<Gd<Node>>().ok());
        if node.is_some_and(|node| WATCHED.iter().any(|class| node.is_class(*class))) {
            PARTS.take();
        }
    });
    tree.connect("node_added", &on_added);
    defer(&root, move |_| {
        tree.disconnect("node_added", &on_added);
        IS_WATCHING.set(false);
        PARTS.take();
    });
}

/// The box around what one of [`parts_of`] collides with.
pub fn part_bounds(part: &Gd<Node3D>, frame_from_part: Transform3D) -> Option<Bounds> {
    let around = |shapes: Vec<(Gd<Shape3D>, Transform3D)>, frame_from_holder: Transform3D| {
        let each = shapes.iter().filter_map(|(shape, place)| {
            colliders::shape_bounds(shape, &(frame_from_holder * *place).to_core())
        });
        each.reduce(Bounds::union)
    };
    match_class! { part.clone(),
        body @ PhysicsBody3D => around(colliders::shapes_of(&body), frame_from_part),
        csg @ CsgShape3D => csg_bounds(&csg, &frame_from_part.to_core()),
        grid @ GridMap => {
            // Cells of one item and one orientation differ only in their place.
            let mut kinds = HashMap::new();
            let cells = grid.get_used_cells();
            let each = cells.iter_shared().filter_map(|cell| {
                let item = grid.get_cell_item(cell);
                let kind = kinds.entry((item, grid.get_cell_item_orientation(cell))).or_insert_with(|| {
                    let basis = grid.get_cell_item_basis(cell).scaled(Vector3::splat(grid.get_cell_scale()));
                    around(item_shapes(&grid, item), Transform3D::new(frame_from_part.basis * basis, Vector3::ZERO))
                });
                let offset: Vec3 = (frame_from_part * grid.map_to_local(cell)).to_core();
                kind.map(|Bounds { min, max }| Bounds { min: min + offset, max: max + offset })
            });
            each.reduce(Bounds::union)
        },
        _ => None,
    }
}

fn csg_bounds(csg: &Gd<CsgShape3D>, frame_from_part: &Affine3A) -> Option<Bounds> {
    let aabb = (csg.is_root_shape() && csg.is_using_collision()).then(|| csg.get_aabb())?;
    Bounds::around([aabb.position.to_core(), aabb.end().to_core()])?.carried(frame_from_part)
}

fn item_shapes(grid: &Gd<GridMap>, item: i32) -> Vec<(Gd<Shape3D>, Transform3D)> {
    let library = grid
        .get_mesh_library()
        .filter(|library| library.get_item_list().contains(item));
    let listed: Vec<Variant> = library
        .map(|library| library.get_item_shapes(item).iter_shared().collect())
        .unwrap_or_default();
    let pair = |pair: &[Variant]| Some((pair[0].try_to().ok()?, pair[1].try_to().ok()?));
    listed.chunks_exact(2).filter_map(pair).collect()
}
