//! The C# type for each of Godot's, and the code that takes a value through a `Variant`.

use super::names::engine_type;

/// The types that a `Variant` holds by value. Any other name is a class.
const VALUES: &str = "AABB Basis Callable Color NodePath Plane Projection Quaternion RID Rect2 Rect2i Signal \
    StringName Transform2D Transform3D Vector2 Vector2i Vector3 Vector3i Vector4 Vector4i";

#[derive(Clone, Debug)]
pub enum Type {
    Variant,
    Float,
    /// One that `Variant` converts to and from by itself.
    Plain(String),
    Enum(String),
    EngineObject(String),
    Wrapper(String),
    /// A copy of one of Godot's arrays.
    ArrayOf(Box<Type>),
}

impl Type {
    /// `wrapped` names the addon's own classes.
    pub fn of(name: &str, wrapped: &[&str]) -> Self {
        let plain = |name: &str| Self::Plain(name.into());
        if let Some(element) = name.strip_prefix("Array[") {
            return match Self::of(element.trim_end_matches(']'), wrapped) {
                // The engine's typed array keeps its element type when it is passed in.
                Self::Plain(element) => plain(&format!("Godot.Collections.Array<{element}>")),
                Self::Float => plain("Godot.Collections.Array<float>"),
                element => Self::ArrayOf(element.into()),
            };
        }
        match name {
            "" | "Variant" => Self::Variant,
            "float" => Self::Float,
            "bool" => plain("bool"),
            "int" => plain("long"),
            "String" => plain("string"),
            "Array" => plain("Godot.Collections.Array"),
            "PackedByteArray" => plain("byte[]"),
            "PackedInt32Array" => plain("int[]"),
            "PackedInt64Array" => plain("long[]"),
            "PackedFloat32Array" => plain("float[]"),
            "PackedFloat64Array" => plain("double[]"),
            "PackedStringArray" => plain("string[]"),
            "PackedColorArray" => plain("Color[]"),
            "PackedVector2Array" => plain("Vector2[]"),
            "PackedVector3Array" => plain("Vector3[]"),
            "PackedVector4Array" => plain("Vector4[]"),
            _ if name.starts_with("Dictionary") => plain("Godot.Collections.Dictionary"),
            _ if wrapped.contains(&name) => Self::Wrapper(name.into()),
            _ if VALUES.split_whitespace().any(|value| value == name) => {
                Self::Plain(engine_type(name))
            }
            _ => Self::EngineObject(engine_type(name)),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Variant => "Variant".into(),
            Self::Float => "float".into(),
            Self::Plain(name) | Self::Enum(name) => name.clone(),
            Self::EngineObject(name) | Self::Wrapper(name) => format!("{name}?"),
            Self::ArrayOf(element) => format!("{}[]", element.name()),
        }
    }

    /// A `double` parameter takes both a `float` and the `delta` of `_Process` with no cast.
    pub fn parameter_name(&self) -> String {
        match self {
            Self::Float => "double".into(),
            _ => self.name(),
        }
    }

    pub fn read(&self, variant: &str) -> String {
        match self {
            Self::Variant => variant.into(),
            Self::Float => format!("{variant}.AsSingle()"),
            Self::Plain(name) => format!("{variant}.As<{name}>()"),
            Self::Enum(name) => format!("({name}){variant}.AsInt64()"),
            Self::EngineObject(name) => format!("{variant}.AsGodotObject() as {name}"),
            // A property may have the name of a class, so the namespace is spelt out.
            Self::Wrapper(name) => format!("RideAndWield.{name}.From({variant}.AsGodotObject())"),
            Self::ArrayOf(element) => {
                format!(
                    "Interop.ToArray({variant}, item => {})",
                    element.read("item")
                )
            }
        }
    }

    /// `current` is the `Variant` that the value replaces, whose element type an array takes.
    pub fn write(&self, value: &str, current: &str) -> String {
        match self {
            Self::Variant | Self::Float | Self::Plain(_) => value.into(),
            Self::Enum(_) => format!("(long){value}"),
            Self::EngineObject(_) => format!("Interop.ToVariant({value})"),
            Self::Wrapper(_) => format!("Interop.ToVariant({value}?.Instance)"),
            Self::ArrayOf(element) => format!(
                "Interop.FromArray({current}, {value}, item => {})",
                element.write("item", "default")
            ),
        }
    }
}
