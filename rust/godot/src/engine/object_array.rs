//! Exported arrays of objects that scripts can assign plain array literals to.

use std::ops::Deref;

use godot::builtin::AnyArray;
use godot::meta::Element;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, Var};

use super::node_ref::object_in;
use super::report;

/// An `Array[T]` property. A bare `Array<Option<Gd<T>>>` refuses `[a, b]`, which is untyped, with a
/// script error; this copies it into a typed array, as the engine's own properties do.
pub struct ObjectArray<T: GodotClass>(Array<Option<Gd<T>>>)
where
    Option<Gd<T>>: Element;

impl<T: GodotClass> Default for ObjectArray<T>
where
    Option<Gd<T>>: Element,
{
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: GodotClass> FromIterator<Gd<T>> for ObjectArray<T>
where
    Option<Gd<T>>: Element,
{
    fn from_iter<I: IntoIterator<Item = Gd<T>>>(objects: I) -> Self {
        Self(objects.into_iter().map(Some).collect())
    }
}

impl<T: GodotClass> ObjectArray<T>
where
    Option<Gd<T>>: Element,
{
    /// For a node's setter, so that a warning can name the node and the property.
    pub fn assigned<N: Inherits<Node>>(array: &AnyArray, node: &Gd<N>, property: &str) -> Self {
        Self::read(array, |problem| {
            report::warn(node, format!("`{property}` {problem}"));
        })
    }

    fn read(array: &AnyArray, warn: impl Fn(String)) -> Self {
        let slot = |index: usize| {
            let element = array.get(index).unwrap_or_default();
            let object = object_in::<T>(&element);
            if object.is_none()
                && (element.booleanize()
                    || !matches!(element.get_type(), VariantType::NIL | VariantType::OBJECT))
            {
                let class = T::class_id();
                warn(format!(
                    "was given {element} at index {index}, so that slot is left empty. An array of {class} takes only that class: put one there."
                ));
            }
            object
        };
        Self((0..array.len()).map(slot).collect())
    }
}

impl<T: GodotClass> From<AnyArray> for ObjectArray<T>
where
    Option<Gd<T>>: Element,
{
    fn from(array: AnyArray) -> Self {
        Self::read(&array, |problem| godot_warn!("A property {problem}"))
    }
}

impl<T: GodotClass> Deref for ObjectArray<T>
where
    Option<Gd<T>>: Element,
{
    type Target = Array<Option<Gd<T>>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: GodotClass> GodotConvert for ObjectArray<T>
where
    Option<Gd<T>>: Element,
{
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        <Array<Option<Gd<T>>> as GodotConvert>::godot_shape()
    }
}

impl<T: GodotClass> Var for ObjectArray<T>
where
    Option<Gd<T>>: Element,
{
    type PubType = AnyArray;

    /// Freed nodes become empty slots, because `Node.duplicate()` would read their memory and may crash.
    fn var_get(field: &Self) -> AnyArray {
        let (mut array, elements) = (field.0.clone(), field.0.clone().upcast_any_array());
        let is_freed = |index: &usize| {
            let id = elements.get(*index).and_then(|it| it.object_id_unchecked());
            id.is_some_and(|id| !id.lookup_validity())
        };
        for index in (0..array.len()).filter(is_freed) {
            if array.is_read_only() {
                array = array.duplicate_shallow();
            }
            array.set(index, godot::meta::owned_into_arg(None::<Gd<T>>));
        }
        array.upcast_any_array()
    }

    fn var_set(field: &mut Self, value: AnyArray) {
        *field = value.into();
    }

    fn var_pub_get(field: &Self) -> AnyArray {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: AnyArray) {
        Self::var_set(field, value);
    }
}

impl<T: GodotClass> Export for ObjectArray<T> where Option<Gd<T>>: Element {}
