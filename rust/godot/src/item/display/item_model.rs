//! The nodes that show one of an item's two models: a socket that follows the hand, under it the
//! holder that scripts see, and under that the model. They are made once and reused.

use godot::classes::node::{InternalMode, PhysicsInterpolationMode, ProcessMode};
use godot::classes::{Mesh, MeshInstance3D, PackedScene};
use godot::prelude::*;

use crate::engine::node_ref::NodeRef;

#[derive(Clone, PartialEq)]
pub enum Content {
    Mesh(Gd<Mesh>),
    Scene(Gd<PackedScene>),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct HolderNodes {
    pub socket: NodeRef<Node3D>,
    pub holder: NodeRef<Node3D>,
}

#[derive(Default)]
pub struct ItemModel {
    pub nodes: HolderNodes,
    mesh: NodeRef<MeshInstance3D>,
    instance: NodeRef<Node>,
    content: Option<Content>,
    /// Where it was last put. The game may have moved it since, to sway it for example.
    pub placed: Option<Transform3D>,
}

/// A node that is placed once per drawn frame. Interpolating it would leave it a tick behind the
/// skin, which is not interpolated; it still inherits its parent's interpolation.
pub fn per_frame_node(name: &str) -> Gd<Node3D> {
    let mut node = Node3D::new_alloc();
    node.set_name(name);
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

impl HolderNodes {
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
    /// Makes the nodes, outside the tree, if the game has freed them or they never were. Returns
    /// the new socket.
    pub fn build(&mut self, name: &str) -> Option<Gd<Node3D>> {
        if self.nodes.holder.get().is_some() {
            return None;
        }
        let mut socket = per_frame_node(&format!("{name}Socket"));
        let mut holder = Node3D::new_alloc();
        holder.set_name(name);
        holder.set_visible(false);
        socket.add_child(&holder);
        *self = Self {
            nodes: HolderNodes {
                socket: NodeRef::to(&socket),
                holder: NodeRef::to(&holder),
            },
            mesh: NodeRef::default(),
            instance: NodeRef::default(),
            content: None,
            placed: None,
        };
        self.mesh_node();
        Some(socket)
    }

    /// Made again if the game has cleared the holder.
    fn mesh_node(&mut self) -> Option<Gd<MeshInstance3D>> {
        if let (None, Some(mut holder)) = (self.mesh.get(), self.nodes.holder.get()) {
            let mut mesh = MeshInstance3D::new_alloc();
            mesh.set_name("Mesh");
            self.mesh = NodeRef::to(&mesh);
            holder.add_child(&mesh);
        }
        self.mesh.get()
    }

    /// Runs the scripts of a scene that comes or goes. True if the model changed.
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
            // They would outlast the mesh, and paint the next item.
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
            match self.nodes.holder.get() {
                Some(mut holder) => holder.add_child(&instance),
                None => instance.queue_free(),
            }
        }
        if let Some(mut holder) = self.nodes.holder.get() {
            holder.set_visible(content.is_some());
        }
        self.content = content;
        true
    }

    pub fn place(&mut self, socket_from_item: Transform3D) {
        if self.placed.replace(socket_from_item) != Some(socket_from_item)
            && let Some(mut holder) = self.nodes.holder.get()
        {
            holder.set_transform(socket_from_item);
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
