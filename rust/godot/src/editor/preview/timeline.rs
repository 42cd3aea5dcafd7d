//! The strip that shows a transition's events, and is scrubbed with the mouse or the arrow keys.

use godot::classes::control::FocusMode;
use godot::classes::{IRange, InputEvent, InputEventMouse, InputEventMouseButton, Range};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;
use ride_and_wield_core::tag::{Tag, builtin};

use crate::editor::theme::{self, scaled};
use crate::engine::tags;

/// In pixels, before the editor's scale.
const MARGIN: f32 = 10.0;
const ROW: f32 = 19.0;
/// Labels that would overlap go in the next of this many rows.
const ROWS: usize = 3;

#[derive(GodotClass)]
#[class(tool, init, internal, base = Range)]
pub struct RideAndWieldTimeline {
    base: Base<Range>,
    events: Vec<(f32, Tag)>,
}

#[godot_api]
impl IRange for RideAndWieldTimeline {
    fn gui_input(&mut self, event: Gd<InputEvent>) {
        let pressed = |action| event.is_action_pressed_ex(action).allow_echo(true).done();
        let frames = f64::from(i8::from(pressed("ui_right")) - i8::from(pressed("ui_left")));
        // The mask of a quick click's press already has the button released.
        let button = event.clone().try_cast::<InputEventMouseButton>();
        let is_click =
            button.is_ok_and(|it| it.is_pressed() && it.get_button_index() == MouseButton::LEFT);
        let mouse = event.try_cast::<InputEventMouse>().ok();
        let (margin, mut strip) = (scaled(MARGIN), self.base_mut());
        if let Some(mouse) =
            mouse.filter(|mouse| is_click || mouse.get_button_mask().is_set(MouseButtonMask::LEFT))
        {
            let width = (strip.get_size().x - 2.0 * margin).max(1.0);
            strip.set_as_ratio(((mouse.get_position().x - margin) / width).into());
        } else if frames != 0.0 {
            let time = strip.get_value() + frames / 60.0;
            strip.set_value(time);
            strip.accept_event();
        }
    }

    fn draw(&mut self) {
        let mut strip: Gd<Range> = self.to_gd().upcast();
        let Some(font) = strip.get_theme_default_font() else {
            return;
        };
        let (size, font_size) = (strip.get_size(), strip.get_theme_default_font_size());
        let (margin, row) = (scaled(MARGIN), scaled(ROW));
        let (now, duration) = (strip.get_value() as f32, strip.get_max() as f32);
        let x_of = |time: f32| margin + (size.x - 2.0 * margin) * time / duration.max(1e-6);
        let text_color = theme::color("font_color");
        strip.draw_rect(Rect2::new(Vector2::ZERO, size), text_color.with_alpha(0.05));
        strip.draw_rect(
            Rect2::new(Vector2::ZERO, Vector2::new(size.x, row)),
            text_color.with_alpha(0.07),
        );
        let width_of = |text: &str| font.get_string_size_ex(text).font_size(font_size).done().x;
        let mut mark = |x: f32, left: f32, line: usize, text: &str, color: Color| {
            let bottom = row * (line + 1) as f32;
            let top = if line == 0 { row / 2.0 } else { row };
            strip.draw_line(Vector2::new(x, top), Vector2::new(x, bottom), color);
            let baseline = Vector2::new(left, bottom - row / 4.0);
            strip
                .draw_string_ex(&font, baseline, text)
                .font_size(font_size)
                .modulate(color)
                .done();
        };

        let gap = 10f32.powf(
            (duration * scaled(40.0) / size.x.max(1.0))
                .max(0.01)
                .log10()
                .ceil(),
        );
        for time in (0..200u8)
            .map(|tick| f32::from(tick) * gap)
            .take_while(|time| *time < duration)
        {
            let text = format!("{time:.*}", if gap < 0.09 { 2 } else { 1 });
            mark(
                x_of(time),
                x_of(time) + margin / 3.0,
                0,
                &text,
                text_color.with_alpha(0.5),
            );
        }
        let mut row_ends = [f32::MIN; ROWS];
        for (index, (time, tag)) in self.events.iter().enumerate() {
            let (x, text) = (x_of(*time), tags::short(tag));
            let width = width_of(text) + margin / 2.0;
            let left = if x + width > size.x {
                x - width
            } else {
                x + margin / 2.0
            };
            let line = row_ends
                .iter()
                .position(|end| *end < left.min(x))
                .unwrap_or(index % ROWS);
            row_ends[line] = left + width;
            let color = if [&*builtin::EVENT_ATTACH, &*builtin::EVENT_DETACH].contains(&tag) {
                theme::color("success_color")
            } else if builtin::all().any(|known| known == tag) {
                text_color
            } else {
                theme::color("warning_color")
            };
            mark(x, left, line + 1, text, color);
        }
        let cursor = [0.0, size.y].map(|y| Vector2::new(x_of(now), y));
        strip
            .draw_line_ex(cursor[0], cursor[1], theme::color("accent_color"))
            .width(scaled(2.0))
            .done();
    }
}

impl RideAndWieldTimeline {
    pub fn create() -> Gd<Self> {
        let mut strip = Self::new_alloc();
        strip.set_name("Timeline");
        strip.set_step(0.0);
        strip.set_focus_mode(FocusMode::ALL);
        strip.set_clip_contents(true);
        strip.set_custom_minimum_size(Vector2::new(0.0, scaled(ROW) * (ROWS + 1) as f32));
        strip
    }

    pub fn show_events(this: &mut Gd<Self>, duration: f32, events: &[(f32, Tag)]) {
        this.bind_mut().events = events.to_vec();
        let lines: Vec<_> = events
            .iter()
            .map(|(time, tag)| format!("{time:.2} s  {tag}"))
            .collect();
        this.set_tooltip_text(&lines.join("\n"));
        this.set_max(duration.into());
        this.queue_redraw();
    }
}
