//! Updates a mount's skeleton ahead of its rider's.

use godot::classes::notify::Skeleton3DNotification;
use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;

use crate::engine::node_ref::{NodeRef, ancestors};
use crate::pose::{Step, retarget};

/// The mount's skeletons, where they move the targets against the seat.
///
/// Skeletons are updated in the order in which they changed, so a rider's may come before its
/// horse's and find the stirrups a frame old. Updating the horse's early makes its own turn a no-op.
pub struct MountBones(Vec<NodeRef<Skeleton3D>>);

impl MountBones {
    pub fn carrying(parts: impl Iterator<Item = Gd<Node3D>>) -> Option<Self> {
        let attachment = |part: Gd<Node3D>| {
            ancestors(part.upcast()).find_map(|node| node.try_cast::<BoneAttachment3D>().ok())
        };
        let mut attachments: Vec<_> = parts.map(attachment).collect();
        attachments.dedup();
        if attachments.len() < 2 {
            return None;
        }
        let own = attachments
            .iter_mut()
            .flatten()
            .filter_map(|it| it.get_skeleton());
        let top_first = own.flat_map(|it| Vec::from_iter(retarget::chain(&it)).into_iter().rev());
        let mut skeletons: Vec<_> = Vec::new();
        for skeleton in top_first.map(|it| NodeRef::to(&it)) {
            if !skeletons.contains(&skeleton) {
                skeletons.push(skeleton);
            }
        }
        Some(Self(skeletons))
    }
}

impl Step for MountBones {
    fn run(&self, _: NodeRef<Node>, _: f64) {
        for mut skeleton in self.0.iter().filter_map(NodeRef::in_tree) {
            skeleton.notify(Skeleton3DNotification::UPDATE_SKELETON);
        }
    }
}
