//! An extension that panics on request, for `tests/faults`. It is never shipped.

use godot::prelude::*;

#[derive(GodotClass)]
#[class(init)]
struct PanicFixture;

#[godot_api]
impl PanicFixture {
    #[func]
    fn explode() {
        panic!("on purpose");
    }
}

#[gdextension(entry_symbol = panic_fixture_init)]
unsafe impl ExtensionLibrary for PanicFixture {}
