//! Connects closures to the signals of the editor's controls.

use godot::classes::PopupMenu;
use godot::prelude::*;

/// As `signal_watch::connect`, and for its reason.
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
