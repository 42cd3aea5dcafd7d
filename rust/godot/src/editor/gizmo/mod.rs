//! The 3D gizmos. Each kind is a plugin of its own, so that View > Gizmos can hide it.

mod drawings;
pub mod mannequin;
pub mod sketch;

use std::collections::HashMap;

use self::sketch::Sketch;
use godot::classes::{
    EditorNode3DGizmo, EditorNode3DGizmoPlugin, EditorPlugin, IEditorNode3DGizmoPlugin,
    StandardMaterial3D,
};
use godot::prelude::*;

use crate::engine::convert::{ToEngine, rigid};
use crate::engine::node_ref::NodeRef;
use crate::mount::query::setup;
use crate::mount::{MountEntryPoint3D, MountSeat3D, MountableComponent};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Seat,
    EntryPoint,
    Link,
    SafeBox,
}

/// What one node shows, in its own frame without its scale.
#[derive(Clone, PartialEq)]
struct Drawing {
    source: NodeRef<Node>,
    sketch: Sketch,
    local_from_frame: Transform3D,
    is_selected: bool,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Seat, Self::EntryPoint, Self::Link, Self::SafeBox];

    fn class(self) -> &'static str {
        match self {
            Self::Seat => "MountSeat3D",
            Self::EntryPoint => "MountEntryPoint3D",
            Self::Link => "MountableComponent",
            Self::SafeBox => "FirstPersonCameraComponent",
        }
    }

    /// The node that shows `node`'s drawing. Components are no Node3Ds, so theirs are on another.
    fn host(self, node: &Gd<Node>) -> Option<Gd<Node3D>> {
        let node = node.is_class(self.class()).then(|| node.clone())?;
        match self {
            Self::Seat | Self::EntryPoint => node.try_cast().ok(),
            Self::Link => setup::actor_of::<MountableComponent>(&node.try_cast().ok()?),
            Self::SafeBox => drawings::camera_of(&node),
        }
    }
}

fn draw(node: &Gd<Node>, host: &Gd<Node3D>, selected: &[Gd<Node>]) -> Option<Drawing> {
    let world_from_host = host.is_inside_tree().then(|| host.get_global_transform())?;
    let frame = rigid(world_from_host)?;
    let is_selected = selected.contains(node) || selected.contains(&host.clone().upcast());
    let sketch = match_class! { node.clone(),
        seat @ MountSeat3D => drawings::seat(&seat, is_selected),
        entry @ MountEntryPoint3D => drawings::entry_point(&entry, is_selected),
        mountable @ MountableComponent => drawings::link(&mountable),
        component => drawings::safe_box(&component),
    };
    Some(Drawing {
        source: NodeRef::to(node),
        sketch: sketch?.carried(frame.inverse()),
        local_from_frame: world_from_host.affine_inverse() * frame.to_engine(),
        is_selected,
    })
}

pub struct Gizmos(Vec<Gd<RideAndWieldGizmos>>);

impl Gizmos {
    pub fn add_to(editor: &mut EditorPlugin) -> Self {
        let paint = |in_view, hidden| {
            [
                sketch::material(in_view, false),
                sketch::material(hidden, true),
            ]
        };
        let lines = [paint(0.9, 0.4), paint(1.0, 0.9)];
        let limbs = [paint(0.6, 0.1), paint(0.8, 0.25)];
        let add = |kind| {
            let plugin = Gd::from_init_fn(|base| RideAndWieldGizmos {
                base,
                kind,
                drawings: HashMap::new(),
                lines: lines.clone(),
                limbs: limbs.clone(),
            });
            editor.add_node_3d_gizmo_plugin(&plugin);
            plugin
        };
        Self(Kind::ALL.map(add).into())
    }

    pub fn remove_from(self, editor: &mut EditorPlugin) {
        for plugin in &self.0 {
            editor.remove_node_3d_gizmo_plugin(plugin);
        }
    }

    /// Wipes what was drawn for nodes that are gone, or that now draw on another node.
    pub fn prune(&mut self) {
        for plugin in &mut self.0 {
            let kind = plugin.bind().kind;
            let is_stale = |host: &InstanceId, drawing: &mut Drawing| {
                let now = drawing.source.in_tree().and_then(|node| kind.host(&node));
                now.is_none_or(|now| now.instance_id() != *host)
            };
            let stale: Vec<_> = plugin.bind_mut().drawings.extract_if(is_stale).collect();
            for (host, _) in stale {
                if let Ok(host) = Gd::try_from_instance_id(host) {
                    redraw(plugin, host);
                }
            }
        }
    }

    /// Meshes are rebuilt only if the drawing has changed.
    pub fn refresh(&mut self, node: &Gd<Node>, selected: &[Gd<Node>]) {
        for plugin in &mut self.0 {
            let Some(host) = plugin.bind().kind.host(node) else {
                continue;
            };
            let (id, fresh) = (host.instance_id(), draw(node, &host, selected));
            if plugin.bind().drawings.get(&id) != fresh.as_ref() {
                match fresh {
                    Some(fresh) => plugin.bind_mut().drawings.insert(id, fresh),
                    None => plugin.bind_mut().drawings.remove(&id),
                };
                redraw(plugin, host);
            }
        }
    }
}

/// The editor asks which gizmos a node has only once, and an actor may get its link later.
fn redraw(plugin: &Gd<RideAndWieldGizmos>, mut host: Gd<Node3D>) {
    if !host.is_inside_tree() {
        return;
    }
    let gizmos = host.get_gizmos();
    let mut gizmos = gizmos
        .iter_shared()
        .filter_map(|gizmo| gizmo.try_cast::<EditorNode3DGizmo>().ok());
    if !gizmos.any(|gizmo| gizmo.get_plugin() == Some(plugin.clone().upcast())) {
        host.clear_gizmos();
    }
    host.update_gizmos();
}

/// The materials for what is in view and what is hidden: unselected, then selected.
type Paints = [[Gd<StandardMaterial3D>; 2]; 2];

#[derive(GodotClass)]
#[class(tool, no_init, internal, base = EditorNode3DGizmoPlugin)]
struct RideAndWieldGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
    kind: Kind,
    drawings: HashMap<InstanceId, Drawing>,
    lines: Paints,
    limbs: Paints,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for RideAndWieldGizmos {
    fn get_gizmo_name(&self) -> GString {
        self.kind.class().into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| {
            node.is_class(self.kind.class()) || self.drawings.contains_key(&node.instance_id())
        })
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let host = gizmo.get_node_3d();
        let Some(drawing) = host.and_then(|host| self.drawings.get(&host.instance_id())) else {
            return;
        };
        let Drawing {
            sketch,
            local_from_frame,
            is_selected,
            ..
        } = drawing;
        for (mesh, paints) in [
            (sketch.limbs_mesh(), &self.limbs),
            (sketch.lines_mesh(), &self.lines),
        ] {
            let Some(mesh) = mesh else { continue };
            for material in &paints[usize::from(*is_selected)] {
                gizmo
                    .add_mesh_ex(&mesh)
                    .material(material)
                    .transform(*local_from_frame)
                    .done();
            }
        }
        let axes = sketch
            .limb_axes()
            .map(|end| *local_from_frame * end.to_engine());
        gizmo.add_collision_segments(&axes.collect());
    }
}
