//! Calls back when a skeleton has its final pose for the frame.
//!
//! Only inside `skeleton_updated` does a skeleton give the pose that its modifiers made.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Skeleton3D;
use godot::prelude::*;
use slotmap::{DefaultKey, SlotMap};

#[cfg(feature = "web-nothreads")]
use crate::engine::no_threads::SyncCallable;
use crate::engine::node_ref::NodeRef;

const SIGNAL: &str = "skeleton_updated";

thread_local! {
    /// The closures are kept here because a callable that held one would panic when a skeleton on
    /// another thread called it. On such a thread this map is empty, so nothing runs.
    static LISTENERS: RefCell<SlotMap<DefaultKey, Rc<dyn Fn()>>> = RefCell::default();
}

/// Listens to one skeleton until it is dropped.
pub struct PoseWatch {
    skeleton: NodeRef<Skeleton3D>,
    callback: Callable,
    key: DefaultKey,
    is_listening: bool,
}

impl PoseWatch {
    pub fn new(skeleton: &Gd<Skeleton3D>, on_pose: impl Fn() + 'static) -> Self {
        let key = LISTENERS.with_borrow_mut(|listeners| listeners.insert(Rc::new(on_pose)));
        let callback = Callable::from_sync_fn("follow_final_pose", move |_| {
            if let Some(on_pose) = LISTENERS.with_borrow(|listeners| listeners.get(key).cloned()) {
                on_pose();
            }
        });
        crate::engine::signal_watch::connect(skeleton, SIGNAL, &callback, Default::default());
        Self {
            skeleton: NodeRef::to(skeleton),
            callback,
            key,
            is_listening: true,
        }
    }

    pub fn set_listening(&mut self, is_listening: bool) {
        if std::mem::replace(&mut self.is_listening, is_listening) != is_listening
            && let Some(mut skeleton) = self.skeleton.get()
        {
            if is_listening {
                skeleton.connect(SIGNAL, &self.callback);
            } else {
                skeleton.disconnect(SIGNAL, &self.callback);
            }
        }
    }
}

impl Drop for PoseWatch {
    fn drop(&mut self) {
        drop(LISTENERS.try_with(|listeners| listeners.borrow_mut().remove(self.key)));
        self.set_listening(false);
    }
}
