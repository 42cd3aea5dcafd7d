//! One skeleton's detail, which all its gates share, so that its poses are made in the same frames.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use godot::classes::{PhysicalBoneSimulator3D, Skeleton3D};
use godot::prelude::*;
use ride_and_wield_core::pose::{Detail, Extent};

use super::cameras::Cameras;
use super::gate::Gate;
use super::layout::Layout;
use super::update;
use crate::engine::convert::ToCore;
use crate::engine::frame_hooks;
use crate::engine::node_ref::NodeRef;
use crate::engine::signal_watch::SignalWatch;
use crate::pose::retarget;

/// In metres. The joints of a rig with very few bones do not tell its size.
const MIN_HEIGHT: f32 = 0.5;

thread_local! {
    /// By the topmost skeleton.
    static CHARACTERS: RefCell<BTreeMap<InstanceId, Weak<Character>>> = RefCell::default();
    static NEXT_TURN: Cell<u64> = Cell::default();
}

pub struct Frame {
    pub number: u64,
    pub delta: f64,
    /// The last physics tick, if ticks are interpolated.
    pub tick: Option<u64>,
}

/// A wish for a full pose. It holds to the end of the frame in which that is made.
#[derive(Clone, Copy, Default, PartialEq)]
enum Request {
    #[default]
    None,
    Waiting,
    Answered,
}

pub struct Character {
    key: InstanceId,
    /// The skeleton that `layout` measures.
    skeleton: NodeRef<Node3D>,
    layout: Rc<Layout>,
    /// Hiding this hides the meshes, whether they are under the skeleton or beside it.
    model: NodeRef<Node3D>,
    chain: Vec<NodeRef<Skeleton3D>>,
    gates: RefCell<Vec<Weak<Gate>>>,
    turn: u64,
    detail: Cell<Detail>,
    request: Cell<Request>,
    are_gates_active: Cell<bool>,
    /// The last tick, where the character was after it, and how far it moved in it.
    last_tick: Cell<Option<(u64, Vec3, f32)>>,
    simulators: RefCell<Vec<NodeRef<PhysicalBoneSimulator3D>>>,
    has_new_children: Arc<AtomicBool>,
    _children_watch: SignalWatch,
}

/// Whether any character has automatic detail.
pub fn has_any() -> bool {
    CHARACTERS.with_borrow(|all| !all.is_empty())
}

pub fn find(top: &Gd<Skeleton3D>) -> Option<Rc<Character>> {
    CHARACTERS.with_borrow(|all| all.get(&top.instance_id())?.upgrade())
}

pub fn list(into: &mut Vec<Rc<Character>>) {
    CHARACTERS.with_borrow(|all| into.extend(all.values().filter_map(Weak::upgrade)));
}

impl Character {
    /// A new one has full detail until its first review.
    pub fn of(skeleton: &Gd<Skeleton3D>, layout: &Rc<Layout>) -> Rc<Self> {
        let top = retarget::posed(skeleton);
        find(&top).unwrap_or_else(|| {
            let character = Rc::new(Self::new(&top, skeleton, layout));
            CHARACTERS.with_borrow_mut(|all| all.insert(character.key, Rc::downgrade(&character)));
            frame_hooks::wake();
            character
        })
    }

    fn new(top: &Gd<Skeleton3D>, skeleton: &Gd<Skeleton3D>, layout: &Rc<Layout>) -> Self {
        let (chain, has_new_children) = (update::chain_from(top), Arc::new(AtomicBool::new(true)));
        let flag = has_new_children.clone();
        let mut watch = SignalWatch::new(move || flag.store(true, Ordering::Relaxed));
        for skeleton in chain.iter().filter_map(NodeRef::get) {
            watch.add(&skeleton, "child_order_changed");
        }
        Self {
            key: top.instance_id(),
            skeleton: NodeRef::to(skeleton).upcast(),
            layout: layout.clone(),
            model: NodeRef::to(&top.get_parent_node_3d().unwrap_or(top.clone().upcast())),
            chain,
            gates: RefCell::default(),
            turn: NEXT_TURN.replace(NEXT_TURN.get() + 1),
            detail: Cell::default(),
            request: Cell::default(),
            are_gates_active: Cell::new(true),
            last_tick: Cell::default(),
            simulators: RefCell::default(),
            has_new_children,
            _children_watch: watch,
        }
    }

    pub fn detail(&self) -> Detail {
        self.detail.get()
    }

    pub fn add(&self, gate: &Rc<Gate>) {
        let mut gates = self.gates.borrow_mut();
        gates.retain(|other| other.strong_count() > 0);
        gates.push(Rc::downgrade(gate));
        drop(gates);
        gate.request_pose();
    }

    pub fn remove(&self, gate: &Gate) {
        (self.gates.borrow_mut()).retain(|other| !std::ptr::eq(other.as_ptr(), gate));
    }

    pub fn request_pose(&self) {
        self.request.set(Request::Waiting);
        self.set_gates_active(true);
    }

    /// Whether a full pose is wanted, which the caller then makes.
    pub fn answer_request(&self) -> bool {
        let is_requested = self.request.get() != Request::None;
        if is_requested {
            self.request.set(Request::Answered);
        }
        is_requested
    }

    /// `work` may add and remove gates. It goes from the last, so that one that removes itself hides no other.
    fn each_gate(&self, work: impl Fn(&Gate)) {
        let count = self.gates.borrow().len();
        for index in (0..count).rev() {
            let gate = self.gates.borrow().get(index).and_then(Weak::upgrade);
            gate.inspect(|gate| work(gate));
        }
    }

    fn set_gates_active(&self, is_active: bool) {
        if self.are_gates_active.replace(is_active) != is_active {
            self.each_gate(|gate| gate.set_active(is_active));
        }
    }

    /// Passes the frame's time if no modifier has, and chooses the detail. It may run game code.
    pub fn review(&self, cameras: &Cameras, frame: &Frame) {
        let Some(extent) = self.extent(frame) else {
            return;
        };
        let before = self.detail.get();
        let detail = match cameras.detail_of(&extent, self.model, before) {
            Detail::Full => Detail::Full,
            // Its bones may be far from its skeleton's place.
            _ if self.is_ragdoll() => Detail::Full,
            detail => detail,
        };
        if before == Detail::Unseen || detail == Detail::Unseen {
            let has_time = before == Detail::Unseen && self.skeleton.can_process();
            let delta = if has_time { frame.delta } else { 0.0 };
            self.each_gate(|gate| gate.pass_unseen(delta));
        }
        self.detail.set(detail);
        if self.request.get() == Request::Answered {
            self.request.set(Request::None);
        }
        self.set_gates_active(detail != Detail::Unseen || self.request.get() == Request::Waiting);
        if detail.outdates(before) {
            self.each_gate(Gate::expire);
            update::run(&self.chain);
        } else if detail.is_due(frame.number, self.turn) {
            self.each_gate(Gate::expire);
        }
    }

    /// `None` outside the tree.
    fn extent(&self, frame: &Frame) -> Option<Extent> {
        self.skeleton.is_inside_tree().then_some(())?;
        let place = self.skeleton.global_transform()?.to_core();
        let centre = place.transform_point3(self.layout.centre);
        // With interpolation, it is drawn somewhere on the way that it made in the last tick.
        let last_tick = frame.tick.map(|tick| match self.last_tick.get() {
            Some(last) if last.0 == tick => last,
            last => (tick, centre, last.map_or(0.0, |it| it.1.distance(centre))),
        });
        self.last_tick.set(last_tick);
        Some(Extent {
            centre,
            height: (self.layout.height * place.matrix3.y_axis.length()).max(MIN_HEIGHT),
            slack: last_tick.map_or(0.0, |(_, _, moved)| moved),
        })
    }

    fn is_ragdoll(&self) -> bool {
        let mut simulators = self.simulators.borrow_mut();
        if self.has_new_children.load(Ordering::Relaxed) {
            self.has_new_children.store(false, Ordering::Relaxed);
            let skeletons = self.chain.iter().filter_map(NodeRef::get);
            *simulators = skeletons.flat_map(|it| simulators_of(&it)).collect();
        }
        (simulators.iter().filter_map(NodeRef::get)).any(|it| it.is_simulating_physics())
    }
}

impl Drop for Character {
    fn drop(&mut self) {
        // The map may already be gone if the thread is ending.
        let _ = CHARACTERS.try_with(|all| all.borrow_mut().remove(&self.key));
    }
}

/// Every skeleton has an internal one too, which serves physical bones that are right under it.
fn simulators_of(skeleton: &Skeleton3D) -> Vec<NodeRef<PhysicalBoneSimulator3D>> {
    let has_bones = (skeleton.get_children().iter_shared()).any(|it| it.is_class("PhysicalBone3D"));
    let children = skeleton
        .get_children_ex()
        .include_internal(has_bones)
        .done();
    let simulators = children.iter_shared().filter_map(|it| it.try_cast().ok());
    simulators.map(|it| NodeRef::to(&it)).collect()
}
