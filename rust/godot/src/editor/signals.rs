//! Connects closures to the signals of the editor's controls.
//!
//! In the editor, the bindings list every `connect` of a Rust callable, for hot reloading, and warn
//! at exit if there was any. The extension is not reloadable, so these go past that list.

use godot::classes::PopupMenu;
use godot::prelude::*;

pub fn connect(source: &mut Object, signal: &str, callable: &Callable) {
    source.call("connect", vslice![signal, *callable]);
}

pub fn on(source: &mut Object, signal: &'static str, mut work: impl FnMut() + 'static) {
    connect(source, signal, &Callable::from_fn(signal, move |_| work()));
}

/// `work` gets the index of the item.
pub fn on_item_chosen(menu: &mut PopupMenu, mut work: impl FnMut(i32) + 'static) {
    let chosen = Callable::from_fn("item_chosen", move |arguments| {
        if let Some(index) = arguments.first().and_then(|index| index.try_to().ok()) {
            work(index);
        }
    });
    connect(menu, "index_pressed", &chosen);
}
