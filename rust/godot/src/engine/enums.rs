//! Named enums for scripts. The bindings' `#[constant]` gives only plain integers.
//!
//! A property that takes an enum stays an `int` to GDScript's type checker. As a real enum it would
//! warn about every script that assigns a plain integer, and refuse another class's constant.

use std::marker::PhantomData;

use godot::meta::ClassId;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::info::{ParamMetadata, PropertyHintInfo, PropertyUsageFlags};
use godot::register::private::constant::{ConstantKind, ExportConstant, IntegerConstant};

pub struct ScriptEnum {
    pub class: fn() -> ClassId,
    pub name: &'static str,
    pub constants: &'static [(&'static str, i32)],
}

godot::sys::shard_registry!(pub ENUMS: ScriptEnum);

// The class and the getter of each property that takes an enum, for the editor's help.
#[cfg(feature = "editor")]
godot::sys::shard_registry!(pub GETTERS: (&'static str, &'static str));

/// Call it once the classes are registered.
pub fn register() {
    for found in ENUMS.lock().iter().flat_map(|enums| enums.iter()) {
        let constants = found.constants.iter();
        let kind = ConstantKind::Enum {
            name: found.name.into(),
            enumerators: constants
                .map(|&(name, value)| IntegerConstant::new(name, value))
                .collect(),
        };
        ExportConstant::new((found.class)(), kind).register();
    }
}

/// Declares constants of a class, as the members of a named enum. Choose a name that a game is
/// unlikely to use: in a script that extends the class, it hides the script's own enum.
///
/// ```ignore
/// script_enum!(MountSeat3D.SeatAlignment {
///     /// The marker is on the floor.
///     pub const ALIGN_FEET: i32 = 0;
/// });
/// ```
macro_rules! script_enum {
    ($class:ident.$enum:ident {
        $($(#[$($help:tt)*])* $visibility:vis const $name:ident: i32 = $value:expr;)+
    }) => {
        impl $class {
            $($(#[$($help)*])* $visibility const $name: i32 = $value;)+
        }

        godot::sys::shard_add!($crate::engine::enums::ENUMS; $crate::engine::enums::ScriptEnum {
            class: <$class as godot::obj::GodotClass>::class_id,
            name: stringify!($enum),
            constants: &[$((stringify!($name), $class::$name)),+],
        });

        // The bindings write the help of a constant that `cfg` removes, and do not register it.
        #[cfg(feature = "editor")]
        #[godot::register::godot_api(secondary)]
        impl $class {
            $($(#[$($help)*])* #[constant] #[cfg(false)] const $name: i32 = $value;)+
        }
    };
}

/// Makes the script editor offer an enum's constants after `property =`. The field needs
/// `#[var(get, set)]` or `#[var(get)]`, and must be declared in the same file.
///
/// ```ignore
/// enum_property!(MountSeat3D.alignment, get_alignment, "MountSeat3D.SeatAlignment");
/// ```
macro_rules! enum_property {
    ($class:ident.$field:ident, $getter:ident, $enum:literal) => {
        // `#[var(get)]` wants a Rust function that returns the field's own type, and a constant
        // with the getter's name in Godot, which only a class's main block would define.
        impl $class {
            fn $getter(&self) -> i32 {
                self.$field
            }
        }

        #[allow(non_camel_case_types, non_upper_case_globals)]
        trait $getter {
            const $getter: &'static str = stringify!($getter);
        }

        impl<T> $getter for T {}

        #[cfg(feature = "editor")]
        godot::sys::shard_add!($crate::engine::enums::GETTERS; (stringify!($class), stringify!($getter)));

        const _: () = {
            use $crate::engine::enums::{EnumName, MemberOf};

            struct Name;

            impl EnumName for Name {
                const NAME: &'static str = $enum;
            }

            #[godot::register::godot_api(secondary)]
            impl $class {
                #[func(rename = $getter)]
                fn $field(&self) -> MemberOf<Name> {
                    self.$getter().into()
                }
            }
        };
    };
}

pub(crate) use {enum_property, script_enum};

pub trait EnumName: 'static {
    /// Such as `MountSeat3D.SeatPosture`.
    const NAME: &'static str;
}

/// What a getter returns to name its enum.
pub struct MemberOf<E>(i32, PhantomData<E>);

impl<E> From<i32> for MemberOf<E> {
    fn from(value: i32) -> Self {
        Self(value, PhantomData)
    }
}

impl<E: EnumName> GodotConvert for MemberOf<E> {
    type Via = i32;

    fn godot_shape() -> GodotShape {
        GodotShape::Custom {
            variant_type: VariantType::INT,
            var_hint: PropertyHintInfo::none(),
            export_hint: PropertyHintInfo::none(),
            class_name: Some(E::NAME.into()),
            // Completion reads this flag as it does `CLASS_IS_ENUM`, and the type checker ignores it.
            usage_flags: PropertyUsageFlags::CLASS_IS_BITFIELD,
            metadata: ParamMetadata::INT_IS_INT32,
        }
    }
}

impl<E: EnumName> ToGodot for MemberOf<E> {
    type Pass = ByValue;

    fn to_godot(&self) -> i32 {
        self.0
    }
}
