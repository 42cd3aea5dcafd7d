//! References to nodes that scripts may free at any time.
//!
//! A stored `Gd` of a freed node panics when it is cloned or used, so nodes are kept by instance id.

use std::marker::PhantomData;

use godot::meta::shape::GodotShape;
use godot::meta::{ClassId, Element};
use godot::prelude::*;
use godot::register::property::{BuiltinExport, Export, Var};

/// A weak reference to a node. As an `#[export]` it is an ordinary node property that reads null
/// once the node is freed.
pub struct NodeRef<T>(Option<InstanceId>, PhantomData<fn() -> T>);

impl<T: Inherits<Node>> NodeRef<T> {
    pub fn to(node: &Gd<T>) -> Self {
        Self(Some(node.instance_id_unchecked()), PhantomData)
    }

    pub fn id(&self) -> Option<InstanceId> {
        self.0
    }

    pub fn upcast<Base>(self) -> NodeRef<Base>
    where
        T: Inherits<Base>,
        Base: GodotClass,
    {
        NodeRef(self.0, PhantomData)
    }

    /// The node, unless it is unset or freed.
    pub fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    /// The node, if it is also inside the tree.
    pub fn in_tree(&self) -> Option<Gd<T>> {
        self.get()
            .filter(|node| node.upcast_ref::<Node>().is_inside_tree())
    }
}

impl<T: Inherits<Node>> From<Option<Gd<T>>> for NodeRef<T> {
    fn from(node: Option<Gd<T>>) -> Self {
        node.as_ref().map(Self::to).unwrap_or_default()
    }
}

impl<T> Default for NodeRef<T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T> Clone for NodeRef<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for NodeRef<T> {}

impl<T> PartialEq for NodeRef<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T: Inherits<Node>> GodotConvert for NodeRef<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        <Option<Gd<T>> as GodotConvert>::godot_shape()
    }
}

impl<T: Inherits<Node>> Var for NodeRef<T> {
    type PubType = Option<Gd<T>>;

    fn var_get(field: &Self) -> Self::Via {
        field.get()
    }

    fn var_set(field: &mut Self, value: Self::Via) {
        *field = value.into();
    }

    fn var_pub_get(field: &Self) -> Self::PubType {
        field.get()
    }

    fn var_pub_set(field: &mut Self, value: Self::PubType) {
        *field = value.into();
    }
}

impl<T: Inherits<Node>> Export for NodeRef<T> {
    fn as_node_class() -> Option<ClassId> {
        Some(T::class_id())
    }
}

impl<T> BuiltinExport for NodeRef<T> {}

/// The object in a script's argument, unless it is null, freed or of another class.
///
/// Methods take nodes as `Variant`: with a typed parameter, a freed node is a script error that
/// aborts the caller before the method can answer with a failed result.
pub fn object_in<T: GodotClass>(argument: &Variant) -> Option<Gd<T>> {
    argument.try_to().ok()
}

/// The objects of an exported array with their indices, skipping empty slots and freed nodes, on
/// both of which `iter_shared` panics.
pub fn filled_slots<T>(
    array: &Array<Option<Gd<T>>>,
) -> impl Iterator<Item = (usize, Gd<T>)> + use<T>
where
    T: GodotClass,
    Option<Gd<T>>: Element,
{
    let slots = array.clone().upcast_any_array();
    (0..slots.len()).filter_map(move |index| Some((index, object_in(&slots.get(index)?)?)))
}

/// The node itself, then its parent, and so on to the root.
pub fn ancestors(node: Gd<Node>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node), |node| node.get_parent())
}

/// The nodes of one class beneath `root`, in tree order.
pub fn descendants<T: Inherits<Node>>(root: &Node) -> impl Iterator<Item = Gd<T>> + use<T> {
    let class = T::class_id().to_gstring();
    let found = root.find_children_ex("*").type_(&class).owned(false).done();
    (0..found.len()).filter_map(move |index| found.at(index).try_cast().ok())
}

/// Runs `work` at the end of the frame, unless the node is freed first. `run_deferred_gd` would
/// still run it then.
pub fn defer<T: Inherits<Node>>(node: &Gd<T>, work: impl FnOnce(Gd<T>) + 'static) {
    let (node, mut work) = (NodeRef::to(node), Some(work));
    let run = move |_: &[&Variant]| {
        if let Some((node, work)) = node.get().zip(work.take()) {
            work(node);
        }
    };
    Callable::from_fn("deferred", run).call_deferred(&[]);
}
