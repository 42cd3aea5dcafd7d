//! `MountDebugOverlay`: draws the survey's marks over the game.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::classes::{Camera3D, CanvasLayer, Engine, ICanvasLayer, ThemeDb};
use godot::prelude::*;

use super::survey::{Mark, Survey};
use crate::engine::node_ref::NodeRef;

/// Exit searches cast many rays, so they are not run in every tick.
const TICKS_PER_SURVEY: u64 = 6;
const FONT_SIZE: i32 = 13;

/// Labels seats, riders and exit spots over the running game.
///
/// Add it anywhere in a scene, or turn on the project setting `ride_and_wield/debug/show_overlay`, which adds one in debug builds. It looks through the current camera of its viewport. While [member CanvasLayer.visible] is off it does no work.
#[derive(GodotClass)]
#[class(init, tool, base = CanvasLayer)]
pub struct MountDebugOverlay {
    /// Labels each seat with its role, and as free, locked, reserved or taken. Default on.
    #[export]
    #[init(val = true)]
    show_seats: bool,
    /// Labels each rider with its phase and, in a transition, its progress. Default on.
    #[export]
    #[init(val = true)]
    show_riders: bool,
    /// Marks the spot where each seated rider would get out, and says why those tried before it were refused. Default on.
    #[export]
    #[init(val = true)]
    show_exits: bool,
    /// Leaves out what is further than this from the camera, in metres. 0 is no limit. Default 25.
    #[export(range = (0.0, 100.0, 0.5, or_greater, suffix = "m"))]
    #[init(val = 25.0)]
    max_distance: f64,

    marks: Vec<Mark>,
    canvas: NodeRef<Node2D>,
    base: Base<CanvasLayer>,
}

#[godot_api]
impl MountDebugOverlay {
    /// The labels as they are now, for a log or a server with no screen. It works while the overlay is hidden too. With physics on its own thread, exits are listed only during a physics tick.
    #[func(gd_self)]
    fn get_labels(this: Gd<Self>) -> PackedStringArray {
        let survey = this.bind().survey();
        let marks = survey.marks();
        marks.iter().map(|mark| GString::from(&mark.text)).collect()
    }
}

#[godot_api]
impl ICanvasLayer for MountDebugOverlay {
    // Notifications, not virtual methods: a script that extends the class would hide those.
    fn on_notification(&mut self, what: NodeNotification) {
        if Engine::singleton().is_editor_hint() {
            return;
        }
        match what {
            NodeNotification::READY if self.canvas.get().is_none() => self.add_canvas(),
            NodeNotification::PHYSICS_PROCESS
                if Engine::singleton()
                    .get_physics_frames()
                    .is_multiple_of(TICKS_PER_SURVEY) =>
            {
                self.marks = self.survey().marks();
            }
            NodeNotification::PROCESS => {
                if let Some(mut canvas) = self.canvas.get() {
                    canvas.queue_redraw();
                }
            }
            _ => {}
        }
    }
}

impl MountDebugOverlay {
    fn add_canvas(&mut self) {
        let canvas = Node2D::new_alloc();
        self.canvas = NodeRef::to(&canvas);
        canvas.signals().draw().connect_other(&*self, Self::draw);
        canvas
            .signals()
            .visibility_changed()
            .connect_other(&*self, Self::run_while_visible);
        if self.base().get_process_mode() == ProcessMode::INHERIT {
            self.base_mut().set_process_mode(ProcessMode::ALWAYS);
        }
        self.base_mut()
            .add_child_ex(&canvas)
            .internal(InternalMode::BACK)
            .done();
        self.run_while_visible();
    }

    fn run_while_visible(&mut self) {
        self.marks.clear();
        let mut layer = self.base_mut();
        let is_visible = layer.is_visible();
        layer.set_process(is_visible);
        layer.set_physics_process(is_visible);
    }

    fn camera(&self) -> Option<Gd<Camera3D>> {
        self.base().get_viewport()?.get_camera_3d()
    }

    fn survey(&self) -> Survey {
        let camera = self.camera().filter(|_| self.max_distance > 0.0);
        Survey {
            seats: self.show_seats,
            riders: self.show_riders,
            exits: self.show_exits,
            within: camera.map(|camera| (camera.get_global_position(), self.max_distance as f32)),
        }
    }

    fn draw(&mut self) {
        let font = ThemeDb::singleton().get_fallback_font();
        let (Some(mut canvas), Some(camera), Some(font)) = (self.canvas.get(), self.camera(), font)
        else {
            return;
        };
        let mut taken: Vec<Rect2> = Vec::new();
        for mark in &self.marks {
            let place = mark.place();
            let Some(place) = place.filter(|place| !camera.is_position_behind(*place)) else {
                continue;
            };
            let dot = camera.unproject_position(place);
            canvas.draw_circle(dot, 5.0, Color::BLACK);
            canvas.draw_circle(dot, 3.5, mark.color);
            let size = font
                .get_string_size_ex(&mark.text)
                .font_size(FONT_SIZE)
                .done();
            let wanted = Rect2::new(dot + Vector2::new(8.0, -size.y / 2.0), size);
            let Some(label) = free_place(wanted, &taken) else {
                continue;
            };
            taken.push(label);
            let middle = label.position + Vector2::new(0.0, size.y / 2.0);
            let ascent = font.get_ascent_ex().font_size(FONT_SIZE).done();
            canvas.draw_line(dot, middle, mark.color);
            canvas.draw_rect(label, Color::BLACK.with_alpha(0.65));
            canvas
                .draw_string_ex(
                    &font,
                    label.position + Vector2::new(0.0, ascent),
                    &mark.text,
                )
                .font_size(FONT_SIZE)
                .modulate(mark.color)
                .done();
        }
    }
}

/// The label's place, or the first of a few lines below it that no other label has.
fn free_place(wanted: Rect2, taken: &[Rect2]) -> Option<Rect2> {
    let line = Vector2::new(0.0, wanted.size.y + 1.0);
    (0..5u8)
        .map(|down| Rect2::new(wanted.position + line * f32::from(down), wanted.size))
        .find(|place| !taken.iter().any(|other| other.intersects(*place)))
}
