use std::collections::BTreeMap;

use super::layers::{CORE, GODOT, Layout};

/// Checks a crate of these files, after adding the `mod` lines and `mod.rs` files that they need.
fn check(layout: &Layout, files: &[(&str, &str)]) -> Vec<String> {
    let mut sources: BTreeMap<String, String> = BTreeMap::new();
    for (path, source) in files {
        sources
            .entry((*path).into())
            .or_default()
            .insert_str(0, source);
        let mut module = path.trim_end_matches(".rs").trim_end_matches("/mod");
        while module != "lib" {
            let (parent, name) = module.rsplit_once('/').unwrap_or(("lib", module));
            let file = if parent == "lib" {
                "lib.rs".into()
            } else {
                format!("{parent}/mod.rs")
            };
            let (source, line) = (
                sources.entry(file).or_default(),
                format!("\npub mod {name};"),
            );
            if !source.contains(&line) {
                *source += &line;
            }
            module = parent;
        }
    }
    super::problems(layout, &sources).unwrap()
}

/// The problems of `source` as a file of `mount/ride`, which may not import `mount/control`.
fn in_ride(source: &str) -> Vec<String> {
    check(
        &GODOT,
        &[
            ("mount/ride/follow.rs", source),
            ("mount/mod.rs", "pub use control::*; pub use data::Seat;"),
            ("mount/data/mod.rs", "pub struct Seat;"),
            ("mount/control/mod.rs", "pub use eject::eject;"),
            ("mount/control/eject.rs", "pub fn eject() {}"),
        ],
    )
}

fn may_import(layout: &Layout, from: &str, to: &str) -> bool {
    let module = to.trim_end_matches(".rs").replace('/', "::");
    let import = format!("use crate::{module}::Thing;");
    check(layout, &[(from, &import), (to, "pub struct Thing;")]).is_empty()
}

/// Files `pose/f0.rs` and so on, each of which imports the next by a path that starts with `from`.
fn ring(count: usize, from: fn(usize) -> String) -> Vec<String> {
    let mut files = vec![("pose/mod.rs".to_owned(), String::new())];
    for at in 0..count {
        let next = (at + 1) % count;
        files[0].1 += &format!("pub use f{at}::T{at};");
        let source = format!("pub struct T{at}({}::T{next});", from(next));
        files.push((format!("pose/f{at}.rs"), source));
    }
    check(
        &GODOT,
        &Vec::from_iter(files.iter().map(|(path, source)| (&**path, &**source))),
    )
}

#[test]
fn a_failure_names_the_file_the_import_and_the_rule() {
    assert_eq!(
        in_ride("\nuse crate::mount::control::eject;\nfn f() { eject(); eject(); }"),
        [
            "mount/ride/follow.rs:2: imports `crate::mount::control::eject` from mount/control/eject.rs, \
          but mount/ride/ may import only engine/, pose/, mount/data/, mount/state/, mount/query/"
        ]
    );
}

#[test]
fn every_way_of_writing_an_import_is_seen() {
    for source in [
        "use crate::mount::{data::Seat, control::{eject as out}};",
        "use crate::mount::control::{self};",
        "use super::super::control::*;",
        "use self::super::super::control;",
        "pub use crate::mount::eject;",
        "use crate::mount as m; fn f() { m::eject() }",
        "use crate::mount::*; fn f() { eject() }",
        "fn f() { use crate::mount::control::eject; }",
        "fn f(_: Vec<crate::mount::control::MadeByAMacro>) {}",
        "mod inner { fn f() { super::super::super::control::eject() } }",
        "fn f() { println!(\"{:?}\", [0..crate::mount::eject()]) }",
        "macro_rules! m { () => { $crate::mount::control::eject() } }",
        "macro_rules! m { () => { use $crate::mount::{Seat, eject}; } }",
        "struct S { #[init(val = crate::mount::eject())] x: () }",
        "#[cfg(not(test))] use crate::mount::eject;",
    ] {
        let problems = in_ride(source);
        assert_eq!(problems.len(), 1, "{source}: {problems:?}");
        assert!(problems[0].contains("from mount/control/"), "{problems:?}");
    }
}

#[test]
fn what_only_looks_like_an_import_passes() {
    for source in [
        "use crate::mount::Seat; use godot::control::eject;",
        "use crate::mount::*; fn f(control: Seat) { dbg!(control, control.eject) }",
        "use crate::mount::*; use std::eject; fn f() { eject() }",
        "/// See [`crate::mount::eject`].\nconst TEXT: &str = \"crate::mount::eject\";",
        "pub(in crate::mount) fn eject() { self::eject() }",
        "#[cfg(test)] mod tests { use crate::mount::eject; }",
        "#[cfg(test)] mod in_a_file_that_is_not_read;",
    ] {
        assert_eq!(in_ride(source), [""; 0], "{source}");
    }
}

#[test]
fn siblings_import_only_those_before_them() {
    for (folder, siblings) in [
        (
            "mount",
            &[
                "data",
                "state",
                "query",
                "ride",
                "animation",
                "control",
                "api",
            ][..],
        ),
        ("item", &["data", "display", "control", "api"]),
    ] {
        for (at, from) in siblings.iter().enumerate() {
            for (other, to) in siblings.iter().enumerate() {
                let (from, to) = (
                    format!("{folder}/{from}/a.rs"),
                    format!("{folder}/{to}/b.rs"),
                );
                assert_eq!(may_import(&GODOT, &from, &to), other <= at, "{from} {to}");
            }
        }
    }
}

#[test]
fn folders_import_only_what_their_row_lists() {
    for (layout, from, to, is_allowed) in [
        (&CORE, "pose/a.rs", "rigid.rs", true),
        (&CORE, "rigid.rs", "pose/a.rs", false),
        (&CORE, "view/a.rs", "item/a.rs", true),
        (&CORE, "item/a.rs", "view/a.rs", false),
        (&CORE, "net/a.rs", "mount/clip/a.rs", true),
        (&CORE, "net/a.rs", "item/a.rs", false),
        (&GODOT, "engine/a.rs", "pose/a.rs", false),
        (&GODOT, "item/api/a.rs", "mount/data/a.rs", false),
        (&GODOT, "seat_items.rs", "mount/api/a.rs", true),
        (&GODOT, "mount/api/a.rs", "seat_items.rs", false),
        (&GODOT, "net/a.rs", "pose/a.rs", false),
        (&GODOT, "editor/a.rs", "schedule.rs", false),
        (&GODOT, "lib.rs", "schedule.rs", true),
    ] {
        assert_eq!(may_import(layout, from, to), is_allowed, "{from} {to}");
    }
}

#[test]
fn a_re_export_opens_no_way_through_a_forbidden_folder() {
    let files = [
        ("pose/a.rs", "use crate::net::Peer;"),
        ("net/mod.rs", "pub use ride_and_wield_core::net::Peer;"),
    ];
    assert!(check(&GODOT, &files)[0].starts_with("pose/a.rs:1: imports `crate::net::Peer`"));
}

#[test]
fn a_file_outside_the_layout_fails() {
    assert_eq!(
        check(&GODOT, &[("item/misc.rs", "")]),
        ["item/misc.rs: is in no folder of the layout; \
          move it into one of item/data/, item/display/, item/control/, item/api/"]
    );
    assert_eq!(check(&CORE, &[("misc/mod.rs", "")]).len(), 1);
}

#[test]
fn a_circle_may_have_eight_files_however_they_name_each_other() {
    for from in [
        |next| format!("super::f{next}"),
        |_| "crate::pose".to_owned(),
    ] {
        assert_eq!(ring(8, from), [""; 0]);
        let problems = ring(9, from);
        assert_eq!(problems.len(), 1);
        assert!(problems[0].starts_with("pose/f0.rs: is in an import circle of 9 files"));
        assert!(problems[0].ends_with("\n    pose/f8.rs imports pose/f0.rs"));
    }
}

#[test]
fn globs_that_import_each_other_end_the_search() {
    let files = [
        ("pose/a.rs", "pub use super::b::*; fn f() { unknown() }"),
        ("pose/b.rs", "pub use super::a::*;"),
    ];
    assert_eq!(check(&GODOT, &files), [""; 0]);
}

#[test]
fn unsafe_is_only_for_the_fast_calls_and_the_entry_point() {
    for source in ["unsafe impl Send for A {}", "fn f() { m!(unsafe { g() }) }"] {
        assert_eq!(
            check(
                &GODOT,
                &[
                    ("engine/faster.rs", source),
                    ("engine/fast/a.rs", source),
                    ("lib.rs", source)
                ]
            ),
            ["engine/faster.rs:1: has `unsafe`, which only engine/fast/ and lib.rs may"]
        );
    }
    assert_eq!(in_ride("// unsafe\nconst A: &str = \"unsafe\";"), [""; 0]);
}

#[test]
fn only_mount_control_calls_flush() {
    for source in [
        "fn f() { flush() }",
        "fn f() { events.flush() }",
        "fn f() { defer(control::flush) }",
        "use control::{flush as go};",
    ] {
        assert_eq!(
            check(
                &GODOT,
                &[("net/a.rs", source), ("mount/control/a.rs", source)]
            ),
            ["net/a.rs:1: calls `flush`, which only mount/control/ may"]
        );
    }
    assert_eq!(
        in_ride("fn flush(flush: bool) { other::flush::go() }"),
        [""; 0]
    );
}

#[test]
fn a_file_that_does_not_parse_is_named() {
    let sources = BTreeMap::from([("lib.rs".into(), "\nfn 3() {}".into())]);
    let error = super::problems(&CORE, &sources).unwrap_err();
    assert!(error.to_string().starts_with("lib.rs:2: "), "{error}");
}
