//! Linked mounts: several mounts that count as one vehicle.

use super::{Event, MountId, Refusal, RiderId, World};

impl World {
    pub fn parent(&self, mount: MountId) -> Option<MountId> {
        self.mounts.get(mount)?.parent
    }

    /// Couples `mount` to `parent`, or uncouples it. A refusal changes nothing.
    pub fn set_parent(&mut self, mount: MountId, parent: Option<MountId>) -> Result<(), Refusal> {
        if !parent
            .into_iter()
            .chain([mount])
            .all(|id| self.mounts.contains_key(id))
        {
            return Err(Refusal::NotAMount);
        }
        if parent.is_some_and(|parent| self.towards_root(parent).any(|above| above == mount)) {
            return Err(Refusal::Cycle);
        }
        let previous = std::mem::replace(&mut self.mounts[mount].parent, parent);
        if previous != parent {
            if let Some(previous) = previous {
                self.mounts[previous]
                    .children
                    .retain(|child| *child != mount);
            }
            if let Some(parent) = parent {
                self.mounts[parent].children.push(mount);
            }
            self.events.push_back(Event::LinkChanged { mount, parent });
        }
        Ok(())
    }

    /// Takes the server's word. A link here that would close a loop is out of date, and is cut.
    pub fn force_parent(&mut self, mount: MountId, parent: Option<MountId>) {
        let is_child = |above: &MountId| self.parent(*above) == Some(mount);
        if let Some(outdated) = parent.and_then(|parent| self.towards_root(parent).find(is_child)) {
            _ = self.set_parent(outdated, None);
        }
        _ = self.set_parent(mount, parent);
    }

    pub fn linked_root(&self, mount: MountId) -> MountId {
        self.towards_root(mount).last().unwrap_or(mount)
    }

    /// The root first, then outwards by depth.
    pub fn linked_set(&self, mount: MountId) -> Vec<MountId> {
        let mut set = vec![self.linked_root(mount)];
        let mut visited = 0;
        while let Some(mount) = set.get(visited).and_then(|id| self.mounts.get(*id)) {
            set.extend(&mount.children);
            visited += 1;
        }
        set
    }

    pub fn linked_driver(&self, mount: MountId) -> Option<RiderId> {
        // Trailers ask in every tick, and the root nearly always has the answer.
        let at_root = self.driver(self.linked_root(mount));
        at_root.or_else(|| {
            self.linked_set(mount)
                .into_iter()
                .find_map(|mount| self.driver(mount))
        })
    }

    pub(super) fn cut_links(&mut self, mount: MountId) {
        let Some(record) = self.mounts.get_mut(mount) else {
            return;
        };
        let (parent, children) = (record.parent.take(), std::mem::take(&mut record.children));
        if let Some(parent) = parent {
            self.mounts[parent].children.retain(|child| *child != mount);
        }
        for child in children {
            self.mounts[child].parent = None;
            self.events.push_back(Event::LinkChanged {
                mount: child,
                parent: None,
            });
        }
    }

    fn towards_root(&self, mount: MountId) -> impl Iterator<Item = MountId> {
        std::iter::successors(Some(mount), |mount| self.parent(*mount))
    }
}
