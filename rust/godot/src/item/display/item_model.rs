//! The nodes that show one of an item's two models: a socket that follows the hand, under it the
//! root that scripts see, and under that the model. They are made once and reused.

use godot::classes::MeshInstance3D;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode, ProcessMode};
use godot::prelude::*;

use super::parts::make_passive;
use crate::engine::nesting;
use crate::engine::node_ref::NodeRef;
use crate::engine::originals;
use crate::item::data::item::Content;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ModelNodes {
    pub socket: NodeRef<Node3D>,
    pub root: NodeRef<Node3D>,
}

#[derive(Default)]
pub struct ItemModel {
    pub(super) nodes: ModelNodes,
    mesh: NodeRef<MeshInstance3D>,
    pub(super) instance: NodeRef<Node>,
    content: Option<Content>,
    /// The transform that the root was last given. The game may have moved it since, to sway it for example.
    pub(super) placed: Option<Transform3D>,
}

/// A node that is placed once per drawn frame. Interpolating it would leave it a tick behind the
/// skin, which is not interpolated; it still inherits its parent's interpolation.
pub fn per_frame_node(name: &str) -> Gd<Node3D> {
    let mut node = Node3D::new_alloc();
    node.set_name(name);
    originals::mark_added(&node);
    node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    node
}

/// Makes `node` an internal child of `parent`, unless it is one already.
pub fn move_under(node: &Gd<Node3D>, parent: &Gd<Node>) {
    match node.get_parent() {
        Some(present) if present == *parent => return,
        Some(mut present) => present.remove_child(node),
        None => {}
    }
    if node.is_instance_valid() && parent.is_instance_valid() {
        parent
            .clone()
            .add_child_ex(node)
            .internal(InternalMode::BACK)
            .done();
    }
}

impl ModelNodes {
    /// Puts a first-person socket beside the world one, unless a view is showing it. Left under a
    /// camera, it would be freed with that.
    pub fn park_beside(&self, world: &Self) {
        if let Some(socket) = self.socket.get()
            && socket.get_process_mode() == ProcessMode::DISABLED
            && let Some(parent) = world.socket.get().and_then(|world| world.get_parent())
        {
            move_under(&socket, &parent);
        }
    }
}

impl ItemModel {
    /// Makes the nodes outside the tree, unless they exist already. Returns the new socket.
    pub fn build(&mut self, name: &str) -> Option<Gd<Node3D>> {
        if self.nodes.root.get().is_some() {
            return None;
        }
        let mut socket = per_frame_node(&format!("{name}Socket"));
        let mut root = Node3D::new_alloc();
        root.set_name(name);
        root.set_visible(false);
        socket.add_child(&root);
        *self = Self {
            nodes: ModelNodes {
                socket: NodeRef::to(&socket),
                root: NodeRef::to(&root),
            },
            mesh: NodeRef::default(),
            instance: NodeRef::default(),
            content: None,
            placed: None,
        };
        self.mesh_node();
        Some(socket)
    }

    /// Makes the mesh node again if the game has freed the root's children.
    fn mesh_node(&mut self) -> Option<Gd<MeshInstance3D>> {
        if let (None, Some(mut root)) = (self.mesh.get(), self.nodes.root.get()) {
            let mut mesh = MeshInstance3D::new_alloc();
            mesh.set_name("Mesh");
            self.mesh = NodeRef::to(&mesh);
            root.add_child(&mesh);
        }
        self.mesh.get()
    }

    /// Runs the scripts of a scene that is added or removed. Returns true if the model changed.
    pub fn show(&mut self, content: Option<Content>) -> bool {
        if content == self.content {
            return false;
        }
        if let Some(mut instance) = std::mem::take(&mut self.instance).get() {
            instance.queue_free();
            if let Some(mut parent) = instance.get_parent() {
                parent.remove_child(&instance);
            }
        }
        if let Some(mut node) = self.mesh_node() {
            // Override materials outlast the mesh, and would paint the next item.
            for surface in 0..node.get_mesh().map_or(0, |mesh| mesh.get_surface_count()) {
                node.set_surface_override_material(surface, Gd::null_arg());
            }
            match &content {
                Some(Content::Mesh(mesh)) => node.set_mesh(mesh),
                _ => node.set_mesh(Gd::null_arg()),
            }
        }
        if let Some(Content::Scene(scene)) = &content
            && let Some(mut instance) = scene.instantiate()
        {
            self.instance = NodeRef::to(&instance);
            make_passive(&instance);
            let admits =
                |root: &Gd<Node3D>| nesting::admit(&instance, scene, root.clone().upcast());
            match self.nodes.root.get().filter(admits) {
                Some(mut root) => root.add_child(&instance),
                None => instance.queue_free(),
            }
            // The scene's scripts may have added bodies, or set their layers.
            self.instance.in_tree().inspect(make_passive);
        }
        if let Some(mut root) = self.nodes.root.get() {
            root.set_visible(content.is_some());
        }
        self.content = content;
        true
    }

    pub fn place(&mut self, socket_from_item: Transform3D) {
        if self.placed.replace(socket_from_item) != Some(socket_from_item)
            && let Some(mut root) = self.nodes.root.get()
        {
            root.set_transform(socket_from_item);
        }
    }
}

impl Drop for ItemModel {
    fn drop(&mut self) {
        if let Some(mut socket) = self.nodes.socket.get() {
            socket.queue_free();
        }
    }
}
