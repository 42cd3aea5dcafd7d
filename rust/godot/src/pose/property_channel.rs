//! Fades and restores the node properties that clips animate.
//!
//! A skeleton goes back to its unmodified pose after every frame, but a node keeps whatever a tree
//! wrote last. So the game's own value is remembered here, once for all the clips that key the
//! property, and they may let go of it in any order.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use godot::builtin::math::ApproxEq;
use godot::global::lerp;
use godot::prelude::*;

use crate::engine::WeakCache;
use crate::engine::node_ref::NodeRef;

thread_local! {
    static IN_USE: WeakCache<(InstanceId, String), Property> = WeakCache::default();
}

/// One property of one node. Getters and setters may be user code, so no borrow spans them.
struct Property {
    node: NodeRef<Node>,
    path: NodePath,
    /// What the game itself last gave it.
    original: RefCell<Variant>,
    /// What the clips left it at. Any other value was written by the game.
    written: RefCell<Option<Variant>>,
    /// The value of each channel that covers the original, the uppermost last.
    covers: RefCell<Vec<(u64, Variant)>>,
    next_user: Cell<u64>,
}

/// One clip's use of a property.
pub struct PropertyChannel {
    property: Rc<Property>,
    user: u64,
    /// False for switches, text and the like, which are set once and only restored.
    fades: bool,
    /// The value just before the clip's tree ran.
    beneath: Variant,
}

impl PropertyChannel {
    pub fn new(node: &Gd<Node>, path: NodePath, is_continuous: bool) -> Self {
        use VariantType as Type;
        let property = Property::shared(node, path);
        let beneath = property.get();
        let numeric = [
            Type::INT,
            Type::FLOAT,
            Type::VECTOR2,
            Type::VECTOR3,
            Type::VECTOR4,
            Type::RECT2,
            Type::QUATERNION,
            Type::BASIS,
            Type::TRANSFORM2D,
            Type::COLOR,
            Type::TRANSFORM3D,
        ];
        Self {
            user: property.next_user.replace(property.next_user.get() + 1),
            property,
            fades: is_continuous && numeric.contains(&beneath.get_type()),
            beneath,
        }
    }

    /// Takes the last frame's value off, if the property fades.
    pub fn lift(&mut self) {
        if self.fades {
            self.restore();
        }
    }

    /// Leaves the property to the uppermost other clip, or with none, to the game's own value.
    pub fn restore(&mut self) {
        let property = &self.property;
        let Some(place) = self.place() else {
            return;
        };
        property.covers.borrow_mut().remove(place);
        let now = property.notice_game();
        let cover = property.covers.borrow().last().cloned();
        let is_covered = cover.is_some();
        let wanted = cover.map_or_else(|| property.original.borrow().clone(), |(_, value)| value);
        if wanted != now {
            property.set(&wanted);
        }
        property.written.replace(is_covered.then(|| property.get()));
    }

    pub fn before_tree(&mut self) {
        self.beneath = self.property.notice_game();
    }

    pub fn after_tree(&mut self, weight: f32) {
        let property = &self.property;
        let mut now = property.get();
        if self.fades
            && weight < 1.0
            && let Some(faded) = fade(&self.beneath, &now, weight)
        {
            property.set(&faded);
            now = property.get();
        }
        property.written.replace(Some(now.clone()));
        match self.place() {
            None => property.covers.borrow_mut().push((self.user, now)),
            // Between its keys a discrete track writes nothing, and another clip's value may show.
            Some(place) if now != self.beneath => property.covers.borrow_mut()[place].1 = now,
            Some(_) => {}
        }
    }

    fn place(&self) -> Option<usize> {
        let covers = self.property.covers.borrow();
        covers.iter().position(|(user, _)| *user == self.user)
    }
}

impl Property {
    fn shared(node: &Gd<Node>, path: NodePath) -> Rc<Self> {
        let key = (node.instance_id_unchecked(), path.to_string());
        IN_USE.with(|properties| {
            properties.get(&key).unwrap_or_else(|| {
                let property = Self {
                    node: NodeRef::to(node),
                    path,
                    original: RefCell::default(),
                    written: RefCell::default(),
                    covers: RefCell::default(),
                    next_user: Cell::default(),
                };
                properties.insert(key, property)
            })
        })
    }

    /// The present value, which becomes the original unless a clip wrote it.
    fn notice_game(&self) -> Variant {
        let now = self.get();
        let is_written = |written: &Variant| is_same(written, &now);
        if !self.written.borrow().as_ref().is_some_and(is_written) {
            self.original.replace(now.clone());
        }
        now
    }

    fn get(&self) -> Variant {
        let value = self.node.get().map(|node| node.get_indexed(&self.path));
        value.unwrap_or_default()
    }

    fn set(&self, value: &Variant) {
        if let Some(mut node) = self.node.get() {
            node.set_indexed(&self.path, value);
        }
    }
}

/// `None` for values of types that do not blend with each other.
fn fade(from: &Variant, to: &Variant, weight: f32) -> Option<Variant> {
    use VariantType as Type;
    let blend = || lerp(from, to, &weight.to_variant());
    match (from.get_type(), to.get_type()) {
        (Type::INT, Type::INT) => Some((blend().try_to::<f64>().ok()?.round() as i64).to_variant()),
        (Type::INT, Type::FLOAT) | (Type::FLOAT, Type::INT) => Some(blend()),
        (Type::RECT2, Type::RECT2) => {
            let (from, to): (Rect2, Rect2) = (from.try_to().ok()?, to.try_to().ok()?);
            let position = from.position.lerp(to.position, weight);
            Some(Rect2::new(position, from.size.lerp(to.size, weight)).to_variant())
        }
        (one, other) => (one == other).then(blend),
    }
}

/// A Node3D works its rotation and scale out from one basis, so setting one rounds the other.
fn is_same(one: &Variant, other: &Variant) -> bool {
    fn is_near<T: FromGodot + ApproxEq>(one: &Variant, other: &Variant) -> bool {
        matches!((one.try_to::<T>(), other.try_to::<T>()), (Ok(a), Ok(b)) if a.approx_eq(&b))
    }
    one == other
        || match one.get_type() {
            VariantType::QUATERNION => is_near::<Quaternion>(one, other),
            VariantType::VECTOR3 => is_near::<Vector3>(one, other),
            _ => false,
        }
}
