//! The GDExtension: thin Godot classes over the rules in `ride_and_wield_core`.

mod debug;

#[cfg(feature = "editor")]
mod editor;
mod engine;
mod item;
mod mount;
mod net;

mod pose;
mod schedule;
mod seat_items;
mod view;

use godot::prelude::*;

#[cfg(all(
    target_family = "wasm",
    not(any(feature = "web-threads", feature = "web-nothreads"))
))]
compile_error!("A web build needs the feature `web-threads` or `web-nothreads`.");

struct RideAndWield;

#[gdextension(entry_symbol = ride_and_wield_init)]
unsafe impl ExtensionLibrary for RideAndWield {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            engine::enums::register();
            engine::fast::look_up_methods();
            mount::animation::default_set::register_project_setting();
            engine::settings::register();
            item::control::set_listeners(&[
                &net::item_listener::ItemListener,
                &seat_items::ItemListener,
                &item::api::TuningListener,
                &view::ItemListener,
            ]);
            view::set_ride_query(seat_items::hands_on_seat);
            engine::frame_hooks::set_steps(schedule::STEPS);
            mount::control::listener::set_listeners(&[
                &net::mounts::MountListener,
                &seat_items::MountListener,
            ]);

            #[cfg(feature = "probe")]
            debug::probe::install();
        } else if stage == InitStage::MainLoop {
            engine::originals::start();
            debug::start();
        }

        #[cfg(feature = "editor")]
        if stage == InitStage::Editor {
            for xml in editor::help_source::for_editor() {
                // SAFETY: the bindings are ready, and the engine copies this many bytes of UTF-8.
                unsafe {
                    godot::sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(
                        xml.as_ptr().cast(),
                        xml.len() as i64,
                    );
                }
            }
        }
    }

    fn on_main_loop_frame() {
        schedule::after_frame();
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            net::shut_down();
            mount::control::shut_down::shut_down();
            engine::frame_hooks::shut_down();

            #[cfg(feature = "probe")]
            debug::probe::remove();
        } else if stage == InitStage::MainLoop {
            debug::stop();
            engine::originals::stop();
        }
    }
}
