//! Typed C# wrappers, written from the API as the engine reports it.

mod enums;
mod names;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use super::class::{Class, Member};
use enums::Enum;
use names::{engine_type, parameter, pascal, summary};
use types::Type;

const NOTICE: &str =
    "// Written by `cargo xtask csharp` from the addon's API. Edits are lost in an update.\n";
const INDENT: &str = "    ";
/// The names that every wrapper has already.
const TAKEN: &str = "Equals From GetHashCode GetType Instance Interop IsValid Names ToString";
/// Properties that were released with the wrong enum and must keep it, and the name of each one's
/// rightly typed twin.
const MISTYPED: [(&str, &str, &str); 1] = [(
    "RiderComponent.PlaybackMode",
    "RiderComponent.ApproachEnum",
    "Playback",
)];

/// Text by file name.
pub fn files(classes: &[Class]) -> BTreeMap<String, String> {
    let api = Api {
        classes: classes.iter().map(|class| class.name.as_str()).collect(),
        enums: classes.iter().flat_map(Enum::all_in).collect(),
    };
    let shared = format!("{NOTICE}{}", include_str!("Wrapper.cs"));
    let mut files = BTreeMap::from([("Wrapper.cs".into(), shared)]);
    for class in classes {
        let mut taken = BTreeSet::from_iter(TAKEN.split(' ').map(String::from));
        taken.insert(class.name.clone());
        let writer = Writer {
            api: &api,
            class,
            taken,
            engine_names: BTreeSet::new(),
        };
        files.insert(format!("{}.cs", class.name), writer.file());
    }
    files
}

struct Api<'a> {
    classes: Vec<&'a str>,
    enums: Vec<Enum<'a>>,
}

/// Writes one class.
struct Writer<'a> {
    api: &'a Api<'a>,
    class: &'a Class,
    /// C# has one namespace for properties, methods and events, where Godot has three.
    taken: BTreeSet<String>,
    engine_names: BTreeSet<&'a str>,
}

impl<'a> Writer<'a> {
    fn file(mut self) -> String {
        let class = self.class;
        let mut blocks = self.constructors();
        blocks.extend(self.constants());
        // A property that only changes an engine class's default is reached through `Instance`.
        for member in class.members.iter().filter(|member| !member.is_override) {
            match member.section {
                "Properties" => blocks.extend(self.properties(member)),
                "Methods" if !member.has_qualifier("virtual") => blocks.extend(self.method(member)),
                "Signals" => blocks.push(self.event(member)),
                _ => {}
            }
        }
        blocks.push(self.names());
        format!(
            "{NOTICE}#nullable enable\n\nusing System;\nusing Godot;\n\nnamespace RideAndWield;\n\n\
             {}public sealed partial class {} : Wrapper<{}>\n{{\n{}}}\n",
            summary(&format!("{}[br]{}", class.brief, class.description), ""),
            class.name,
            engine_type(&class.base),
            blocks.join("\n")
        )
    }

    fn constructors(&self) -> Vec<String> {
        let (name, base) = (&self.class.name, engine_type(&self.class.base));
        let mut blocks = vec![
            format!("{INDENT}private {name}({base} instance) : base(instance) {{ }}\n"),
            block(
                "Wraps an object of this class. Null gives null, and any other class throws.",
                &format!(
                    "[return: System.Diagnostics.CodeAnalysis.NotNullIfNotNull(\"instance\")]\n\
                     public static {name}? From(GodotObject? instance) =>\n\
                     {INDENT}instance is null ? null : new(Interop.Cast<{base}>(instance, \"{name}\"));"
                ),
            ),
        ];
        if self.class.can_instantiate {
            blocks.push(block(
                "Creates a new object of this class.",
                &format!("public {name}() : base(Interop.Create<{base}>(\"{name}\")) {{ }}"),
            ));
        }
        blocks
    }

    fn constants(&mut self) -> Vec<String> {
        let mut blocks = Vec::new();
        let mut single = Vec::from_iter(self.class.members_in("Constants"));
        for found in Enum::all_in(self.class) {
            single.retain(|constant| !found.constants.iter().any(|one| one.name == constant.name));
            let items = found.constants.iter().map(|constant| {
                let item = format!("{} = {},", found.name_of(constant), constant.value);
                block(&constant.help, &item)
            });
            self.taken.insert(found.name());
            blocks.push(block(
                &format!("The [code]{}_[/code] constants.", found.prefix),
                &format!(
                    "public enum {} : long\n{{\n{}}}",
                    found.name(),
                    String::from_iter(items)
                ),
            ));
        }
        for constant in single {
            let name = self.claim(constant, "Constant");
            let code = format!("public const long {name} = {};", constant.value);
            blocks.push(block(&constant.help, &code));
        }
        blocks
    }

    fn properties(&mut self, member: &'a Member) -> Vec<String> {
        let (name, kind) = (self.claim(member, "Property"), self.property_type(member));
        let path = format!("{}.{name}", self.class.name);
        let Some((_, released, right_name)) = MISTYPED.iter().find(|(it, ..)| *it == path) else {
            return vec![self.property(member, &name, &kind, &member.help)];
        };
        self.taken.insert(right_name.to_string());
        let help = format!("[code]{right_name}[/code], as another enum with the same values.");
        vec![
            self.property(member, right_name, &kind, &member.help),
            self.property(member, &name, &Type::Enum(released.to_string()), &help),
        ]
    }

    fn property_type(&self, member: &Member) -> Type {
        // Two enums may list the same choices, and then the one that the property names decides.
        let named = (self.api.enums.iter()).find(|found| found.is_called(&member.enumeration));
        let may_be = |found: &Enum| named.is_none_or(|named| named.prefix == found.prefix);
        match self.class.hint_of(&member.name) {
            Some(("enum", choices)) if member.type_name == "int" => self
                .find_enum(|found| {
                    may_be(found) && (named.is_some() || found.is_listed_in(choices))
                })
                .unwrap_or_else(|| self.type_of(&member.name, "int", member)),
            // Such as `24/17:MountEvent`, for an array of objects.
            Some(("type_string", element)) if element.starts_with("24/") => {
                let class = element.rsplit(':').next().unwrap_or_default();
                Type::of(&format!("Array[{class}]"), &self.api.classes)
            }
            _ => self.type_of(&member.name, &member.type_name, member),
        }
    }

    fn property(&mut self, member: &'a Member, name: &str, kind: &Type, help: &str) -> String {
        let key = self.key(member);
        let current = format!("Instance.Get({key})");
        let mut code = format!("public {} {name}\n{{\n", kind.name());
        code += &format!("{INDENT}get => {};\n", kind.read(&current));
        if member.is_writable {
            let value = kind.write("value", &current);
            code += &format!("{INDENT}set => Instance.Set({key}, {value});\n");
        }
        block(help, &(code + "}"))
    }

    /// One overload for each number of arguments, so that the engine supplies the defaults.
    fn method(&mut self, member: &'a Member) -> Vec<String> {
        let (name, key) = (self.claim(member, "Method"), self.key(member));
        let (keyword, call) = if member.has_qualifier("static") {
            let class = &self.class.name;
            (
                "static ",
                format!("ClassDB.ClassCallStatic(\"{class}\", {key}"),
            )
        } else {
            ("", format!("Instance.Call({key}"))
        };
        let parameters = self.parameters(member);
        let required = member.parameters.iter().filter(|one| !one.is_optional);
        let overload = |count: usize| {
            let (mut declared, mut call) = (Vec::new(), call.clone());
            for (name, kind) in &parameters[..count] {
                declared.push(format!("{} {name}", kind.parameter_name()));
                call += &format!(", {}", kind.write(name, "default"));
            }
            call += ")";
            let (result, body) = if member.type_name == "void" {
                ("void".into(), call)
            } else {
                let kind = self.type_of(&member.name, &member.type_name, member);
                (kind.name(), kind.read(&call))
            };
            let declared = declared.join(", ");
            let code = format!("public {keyword}{result} {name}({declared}) =>\n{INDENT}{body};");
            block(&member.help, &code)
        };
        (required.count()..=parameters.len())
            .map(overload)
            .collect()
    }

    fn event(&mut self, member: &'a Member) -> String {
        let (name, key) = (self.claim(member, "Signal"), self.key(member));
        let (mut types, mut variants, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (_, kind)) in self.parameters(member).iter().enumerate() {
            types.push(kind.name());
            variants.push(format!("Variant argument{index}"));
            values.push(kind.read(&format!("argument{index}")));
        }
        let handler = if types.is_empty() {
            "Action".into()
        } else {
            format!("Action<{}>", types.join(", "))
        };
        let (variants, values) = (variants.join(", "), values.join(", "));
        let lines = [
            format!("public event {handler} {name}"),
            "{".into(),
            format!(
                "    add => Interop.Subscribe(Instance, {key}, value, Callable.From(({variants}) =>"
            ),
            "    {".into(),
            format!("        if (Interop.KeepIfAlive(Instance, {key}, value))"),
            format!("            value({values});"),
            "    }));".into(),
            format!("    remove => Interop.Unsubscribe(Instance, {key}, value);"),
            "}".into(),
        ];
        block(&member.help, &lines.join("\n"))
    }

    /// Making a `StringName` costs a look-up in the engine, so each is made once.
    fn names(&self) -> String {
        let fields = self.engine_names.iter().map(|name| {
            format!("{INDENT}{INDENT}internal static readonly StringName @{name} = \"{name}\";\n")
        });
        let fields = String::from_iter(fields);
        format!("{INDENT}private static class Names\n{INDENT}{{\n{fields}{INDENT}}}\n")
    }

    fn key(&mut self, member: &'a Member) -> String {
        self.engine_names.insert(&member.name);
        format!("Names.@{}", member.name)
    }

    fn claim(&mut self, member: &Member, suffix: &str) -> String {
        let mut name = pascal(&member.name);
        while !self.taken.insert(name.clone()) {
            name += suffix;
        }
        name
    }

    fn parameters(&self, member: &Member) -> Vec<(String, Type)> {
        let mut parameters: Vec<(String, Type)> = Vec::new();
        for one in &member.parameters {
            let kind = match parameters.last() {
                // As in `phase_changed(phase, previous)`.
                Some((_, kind @ Type::Enum(_))) if one.name == "previous" => kind.clone(),
                _ => self.type_of(&one.name, &one.type_name, member),
            };
            parameters.push((parameter(&one.name), kind));
        }
        parameters
    }

    fn type_of(&self, name: &str, type_name: &str, member: &Member) -> Type {
        self.find_enum(|found| type_name == "int" && found.is_meant_by(name, &member.help))
            .unwrap_or_else(|| Type::of(type_name, &self.api.classes))
    }

    /// This class's own enums come first.
    fn find_enum(&self, is_it: impl Fn(&Enum) -> bool) -> Option<Type> {
        let matches = self.api.enums.iter().filter(|found| is_it(found));
        let found = matches.min_by_key(|found| found.class != self.class.name)?;
        Some(Type::Enum(format!("{}.{}", found.class, found.name())))
    }
}

/// A member under its help, indented by one step.
fn block(help: &str, code: &str) -> String {
    let lines = code.lines().map(|line| format!("{INDENT}{line}\n"));
    summary(help, INDENT) + &String::from_iter(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOOR: &str = r#"<class name="Door" inherits="Node3D">
        <brief_description>A door.</brief_description>
        <methods>
            <method name="swing"><return type="Door"/><param index="0" name="by" type="Node"/>
                <param index="1" name="speed" type="float" default="1.0"/></method>
            <method name="count" qualifiers="static"><return type="int"/></method>
            <method name="get_side"><return type="int"/></method>
            <method name="_can_swing" qualifiers="virtual"><return type="bool"/></method></methods>
        <members>
            <member name="hinge" type="int" setter="set_hinge" getter="get_hinge"/>
            <member name="shut" type="bool" setter="" getter="is_shut"/>
            <member name="twins" type="Array" setter="set_twins" getter="get_twins"/>
            <member name="visible" type="bool" overrides="Node3D" default="false"/></members>
        <signals><signal name="shut"><param index="0" name="side" type="int"/>
            <param index="1" name="previous" type="int"/></signal></signals>
        <constants><constant name="SIDE_LEFT" value="0"/><constant name="SIDE_FAR_RIGHT" value="1"/>
            <constant name="MAX_TWINS" value="4"/></constants></class>"#;

    fn door(can_instantiate: bool) -> String {
        let mut class = Class::parse(DOOR).unwrap();
        class.can_instantiate = can_instantiate;
        class.property_lines = vec![
            r#"property hinge: hint enum "Left:0,Far Right:1", usage [storage]"#.into(),
            r#"property twins: hint type_string "24/34:Door", usage [storage]"#.into(),
        ];
        files(&[class]).remove("Door.cs").unwrap()
    }

    #[test]
    fn every_kind_of_member_gets_its_typed_declaration() {
        let text = door(true);
        let declarations = text.lines().map(str::trim).filter_map(|line| {
            let line = line.strip_prefix("public ")?;
            Some(line.trim_end_matches(" =>"))
        });
        assert_eq!(
            Vec::from_iter(declarations),
            [
                "sealed partial class Door : Wrapper<Node3D>",
                "static Door? From(GodotObject? instance)",
                "Door() : base(Interop.Create<Node3D>(\"Door\")) { }",
                "enum SideEnum : long",
                "const long MaxTwins = 4;",
                "Door.SideEnum Hinge",
                "bool Shut",
                "Door?[] Twins",
                "Door? Swing(Node? by)",
                "Door? Swing(Node? by, double speed)",
                "static long Count()",
                "Door.SideEnum GetSide()",
                "event Action<Door.SideEnum, Door.SideEnum> ShutSignal",
            ]
        );
        assert!(text.contains("FarRight = 1,"));
    }

    #[test]
    fn a_property_gets_the_enum_that_it_names_and_a_released_type_stays() {
        let mut class = Class::parse(
            r#"<class name="RiderComponent" inherits="Node"><members>
            <member name="clock" type="int" enum="RiderComponent.Time"/>
            <member name="playback_mode" type="int" enum="RiderComponent.Player"/></members>
            <constants><constant name="APPROACH_AUTO" value="0" enum="Walk"/>
            <constant name="APPROACH_MANUAL" value="1" enum="Walk"/>
            <constant name="CLOCK_AUTO" value="0" enum="Time"/>
            <constant name="CLOCK_MANUAL" value="1" enum="Time"/>
            <constant name="PLAYBACK_AUTO" value="0" enum="Player"/>
            <constant name="PLAYBACK_MANUAL" value="1" enum="Player"/></constants></class>"#,
        )
        .unwrap();
        class.property_lines = ["clock", "playback_mode"]
            .map(|name| format!(r#"property {name}: hint enum "Auto:0,Manual:1", usage []"#))
            .into();
        let text = files(&[class]).remove("RiderComponent.cs").unwrap();
        for declaration in [
            "RiderComponent.ClockEnum Clock\n",
            "RiderComponent.PlaybackEnum Playback\n",
            "RiderComponent.ApproachEnum PlaybackMode\n",
        ] {
            assert!(text.contains(declaration), "{declaration}");
        }
    }

    #[test]
    fn only_what_the_engine_allows_can_be_created_or_set() {
        let text = door(false);
        assert!(!text.contains("public Door()"));
        assert!(text.contains("Instance.Set(Names.@hinge, (long)value)"));
        assert!(!text.contains("Instance.Set(Names.@shut"));
    }
}
