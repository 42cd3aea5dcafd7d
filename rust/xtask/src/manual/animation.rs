//! Turns the frames that `tests/pictures/sheet.gd` writes into a GIF, since Godot cannot write one.

use anyhow::{Context, Result, ensure};
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

/// The palette's last entry, for a pixel that is as it was in the frame before.
const UNCHANGED: u8 = 255;
/// About how many pixels the palette is chosen from.
const SAMPLES: usize = 100_000;

/// `frames` has the width, the height and a frame's hundredths of a second, each as a little-endian
/// `u16`, and then the RGB bytes of every frame.
pub fn encode(frames: &[u8]) -> Result<Vec<u8>> {
    let (head, rgb) = frames
        .split_first_chunk::<6>()
        .context("it has no header")?;
    let [width, height, delay] = [0, 2, 4].map(|at| u16::from_le_bytes([head[at], head[at + 1]]));
    let area = usize::from(width) * usize::from(height);
    ensure!(
        !rgb.is_empty() && rgb.len().is_multiple_of(area * 3),
        "it does not hold whole frames of {width} by {height}"
    );
    let pixels = rgb.as_chunks::<3>().0;
    let mut palette = Palette::for_pixels(pixels);
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.to_rgb())?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; area];
    for frame in pixels.chunks(area) {
        let changes = frame.iter().zip(&mut shown).map(|(pixel, shown)| {
            let index = palette.index_of(*pixel);
            if std::mem::replace(shown, index) == index {
                UNCHANGED
            } else {
                index
            }
        });
        encoder.write_frame(&Frame {
            width,
            height,
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: changes.collect(),
            ..Frame::default()
        })?;
    }
    Ok(encoder.into_inner()?)
}

/// One for all frames, so that what stands still neither flickers nor takes room.
struct Palette {
    colours: NeuQuant,
    /// By the top six bits of each channel, since the search is slow in an unoptimised build.
    found: Vec<Option<u8>>,
}

impl Palette {
    fn for_pixels(pixels: &[[u8; 3]]) -> Self {
        let step = (pixels.len() / SAMPLES) | 1;
        let samples = pixels.iter().cycle().step_by(step).take(SAMPLES);
        let rgba: Vec<_> = samples.flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
        Self {
            colours: NeuQuant::new(1, UNCHANGED.into(), &rgba),
            found: vec![None; 1 << 18],
        }
    }

    fn to_rgb(&self) -> Vec<u8> {
        [self.colours.color_map_rgb(), vec![0; 3]].concat()
    }

    fn index_of(&mut self, [r, g, b]: [u8; 3]) -> u8 {
        let key = usize::from(r >> 2) << 12 | usize::from(g >> 2) << 6 | usize::from(b >> 2);
        *self.found[key].get_or_insert_with(|| self.colours.index_of(&[r, g, b, 255]) as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: [u8; 6] = [2, 0, 1, 0, 5, 0];

    #[test]
    fn a_frame_holds_only_what_has_changed() {
        let (red, blue) = ([200, 0, 0], [0, 0, 200]);
        let gif = encode(&[&HEAD[..], &red, &red, &red, &blue].concat()).unwrap();
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(&gif[..]).unwrap();
        let first = decoder.read_next_frame().unwrap().unwrap();
        assert_eq!(first.delay, 5);
        assert_eq!(*first.buffer, [200, 0, 0, 255, 200, 0, 0, 255]);
        let second = decoder.read_next_frame().unwrap().unwrap();
        assert_eq!(*second.buffer, [0, 0, 0, 0, 0, 0, 200, 255]);
    }

    #[test]
    fn frames_that_are_cut_short_are_refused() {
        for frames in [&HEAD[..4], &HEAD, &[&HEAD[..], &[1; 7]].concat(), &[0; 9]] {
            assert!(encode(frames).is_err());
        }
    }
}
