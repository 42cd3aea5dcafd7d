//! Keeps the `instance uniform` values of a mesh's copies equal to the mesh's own. They live on the
//! node, so a copy that shares the material does not have them.

use godot::classes::{MeshInstance3D, RenderingServer};
use godot::prelude::*;

use crate::engine::node_ref::NodeRef;

struct Uniform {
    source: NodeRef<MeshInstance3D>,
    copy: NodeRef<MeshInstance3D>,
    name: StringName,
    value: Variant,
}

#[derive(Default)]
pub struct InstanceUniforms(Vec<Uniform>);

impl InstanceUniforms {
    pub fn add(&mut self, source: &Gd<MeshInstance3D>, copy: &Gd<MeshInstance3D>) {
        let listed = RenderingServer::singleton()
            .instance_geometry_get_shader_parameter_list(source.get_instance());
        for entry in listed.iter_shared() {
            let mut uniform = Uniform {
                source: NodeRef::to(source),
                copy: NodeRef::to(copy),
                name: StringName::from(&entry.get_or_nil("name").to_string()),
                value: Variant::nil(),
            };
            uniform.follow();
            self.0.push(uniform);
        }
    }

    pub fn follow(&mut self) {
        self.0.iter_mut().for_each(Uniform::follow);
    }
}

impl Uniform {
    fn follow(&mut self) {
        if let (Some(source), Some(mut copy)) = (self.source.get(), self.copy.get()) {
            let now = source.get_instance_shader_parameter(&self.name);
            if now != self.value {
                copy.set_instance_shader_parameter(&self.name, &now);
                self.value = now;
            }
        }
    }
}
