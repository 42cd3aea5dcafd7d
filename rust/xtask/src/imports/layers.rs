//! Which folder may import which.

pub struct Layout {
    /// The crate's sources, inside the checkout.
    pub folder: &'static str,
    layers: &'static [Layer],
    /// `None` sets no limit.
    pub unsafe_only_in: Option<&'static [&'static str]>,
    pub flush_only_in: Option<&'static [&'static str]>,
}

/// A file, or a folder with its closing slash, and the places that it may import from.
pub struct Layer(&'static str, &'static [&'static str]);

pub const CORE: Layout = Layout {
    folder: "rust/core/src",
    layers: &[
        Layer("tag/", &[]),
        Layer("rigid.rs", &["tag/"]),
        Layer("pose/", &["tag/", "rigid.rs"]),
        Layer("state_bytes.rs", &[]),
        Layer("mount/", &["tag/", "rigid.rs", "pose/", "state_bytes.rs"]),
        Layer("item/", &["tag/", "rigid.rs", "pose/", "state_bytes.rs"]),
        Layer("view/", &["tag/", "rigid.rs", "pose/", "item/"]),
        Layer("net/", &["tag/", "rigid.rs", "pose/", "mount/"]),
        Layer("save/", &["tag/", "rigid.rs", "pose/", "mount/"]),
        Layer("guess/", &["tag/", "rigid.rs", "pose/", "item/"]),
        Layer("rig_shapes.rs", &[EVERYTHING]),
        Layer("lib.rs", &[EVERYTHING]),
    ],
    // The compiler holds this rule, through `forbid(unsafe_code)`.
    unsafe_only_in: None,
    flush_only_in: None,
};

#[rustfmt::skip]
pub const GODOT: Layout = Layout {
    folder: "rust/godot/src",
    layers: &[
        Layer("engine/", &[]),
        Layer("pose/", &["engine/"]),
        Layer("mount/data/", &["engine/", "pose/"]),
        Layer("mount/state/", &["engine/", "pose/", "mount/data/"]),
        Layer("mount/query/", &["engine/", "pose/", "mount/data/", "mount/state/"]),
        Layer("mount/ride/", &["engine/", "pose/", "mount/data/", "mount/state/", "mount/query/"]),
        Layer("mount/animation/", &[
            "engine/", "pose/", "mount/data/", "mount/state/", "mount/query/", "mount/ride/",
        ]),
        Layer("mount/control/", &[
            "engine/", "pose/", "mount/data/", "mount/state/", "mount/query/", "mount/ride/",
            "mount/animation/",
        ]),
        Layer("mount/api/", &[
            "engine/", "pose/", "mount/data/", "mount/state/", "mount/query/", "mount/ride/",
            "mount/animation/", "mount/control/",
        ]),
        Layer("mount/mod.rs", &["engine/", "pose/", "mount/"]),
        Layer("item/data/", &["engine/", "pose/"]),
        Layer("item/display/", &["engine/", "pose/", "item/data/"]),
        Layer("item/control/", &["engine/", "pose/", "item/data/", "item/display/"]),
        Layer("item/api/", &["engine/", "pose/", "item/data/", "item/display/", "item/control/"]),
        Layer("item/mod.rs", &["engine/", "pose/", "item/"]),
        Layer("view/", &["engine/", "pose/", "item/"]),
        Layer("seat_items/", &["engine/", "mount/", "item/"]),
        Layer("net/", &["engine/", "mount/", "item/"]),
        Layer("editor/", &["engine/", "pose/", "mount/", "item/", "view/", "seat_items/", "net/"]),
        Layer("debug/", &["engine/", "pose/", "mount/", "item/", "view/", "seat_items/", "net/"]),
        Layer("schedule.rs", &[
            "engine/", "pose/", "mount/", "item/", "view/", "seat_items/", "net/", "editor/",
            "debug/",
        ]),
        Layer("lib.rs", &[EVERYTHING]),
    ],
    unsafe_only_in: Some(&["engine/fast/", "lib.rs"]),
    flush_only_in: Some(&["mount/control/"]),
};

/// Every path starts with it.
const EVERYTHING: &str = "";

/// Whether a file is in a place. A module that fits in one file counts as the folder of its name.
pub fn is_in(file: &str, place: &str) -> bool {
    file.starts_with(place)
        || file
            .strip_suffix(".rs")
            .zip(place.strip_suffix('/'))
            .is_some_and(|(file, place)| file == place)
}

impl Layout {
    pub fn layer_of(&self, file: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| is_in(file, layer.0))
    }

    /// A file that is in no layer is reported once by itself, and not by all that import it.
    pub fn allows(&self, layer: &Layer, target: &str) -> bool {
        let mut places = layer.1.iter().chain([&layer.0]);
        places.any(|place| is_in(target, place)) || self.layer_of(target).is_none()
    }

    pub fn advice_for_stray(&self, file: &str) -> String {
        let top = file.split_inclusive('/').next().unwrap_or_default();
        let folders = self.layers.iter().map(|layer| layer.0);
        let siblings: Vec<_> = folders
            .filter(|place| place.starts_with(top) && place.ends_with('/'))
            .collect();
        if siblings.is_empty() {
            "move it into one, or add a layer to rust/xtask/src/imports/layers.rs".into()
        } else {
            format!("move it into one of {}", siblings.join(", "))
        }
    }
}

impl Layer {
    pub fn rule(&self) -> String {
        match self.1 {
            [] => format!("{} may import nothing else from the crate", self.0),
            places => format!("{} may import only {}", self.0, places.join(", ")),
        }
    }
}
