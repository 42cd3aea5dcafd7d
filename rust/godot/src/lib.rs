//! The GDExtension: thin Godot classes over the rules in `ride_and_wield_core`.

mod clip;
mod convert;
mod debug;
mod direct;
#[cfg(feature = "editor")]
mod editor;
mod held;
mod mount;
mod net;
mod node_ref;
mod pose;
#[cfg(feature = "probe")]
mod probe;
mod report;
mod runtime;
mod settings;
mod slots;
mod tags;
mod together;

use godot::prelude::*;

struct RideAndWield;

#[gdextension(entry_symbol = ride_and_wield_init)]
unsafe impl ExtensionLibrary for RideAndWield {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            clip::default_set::register_project_setting();
            settings::register();
            pose::poser::register_classes();
            #[cfg(feature = "probe")]
            probe::install();
        } else if stage == InitStage::MainLoop {
            debug::start();
        }
    }

    fn on_main_loop_frame() {
        net::end_frame();
        clip::stock::end_frame();
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            net::shut_down();
            runtime::shut_down();
            pose::poser::unregister_classes();
            #[cfg(feature = "probe")]
            probe::remove();
        } else if stage == InitStage::MainLoop {
            debug::stop();
        }
    }
}
