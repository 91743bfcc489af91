//! Images in memory. Whatever the format, a texel is kept as four channels of 32 bits, rounded as the format would.

mod format;
mod sample;

use std::sync::Arc;

use base::{Diagnostic, Result, Span};
use ir::{Dim, ImageType, Number, Scalar};

use self::format::Format;
pub(crate) use self::sample::Lookup;
pub use self::sample::{Address, Filter, Sampler};
use crate::{Memory, Shape, State};

const TEXEL_BYTES: u64 = 16;

/// The samples of a multisampled image.
const SAMPLES: u32 = 4;

/// Four channels, and the worst state of any.
pub(crate) type Texel = ([f64; 4], State);

#[derive(Clone, Debug)]
pub struct Texture {
    /// Level after level; in each, slices of rows of texels of samples.
    pub memory: Memory,
    /// For when the shader takes it as a combined image.
    pub sampler: Sampler,
    image: ImageType,
    format: Format,
    extent: [u32; 3],
    /// The offset of each level.
    starts: Vec<u64>,
}

impl Texture {
    /// All zeros. The third extent counts the slices of a 3D image, the faces of cubes, or layers. An image that can be
    /// sampled has all its levels.
    pub fn new(image: ImageType, extent: [u32; 3]) -> Result<Self> {
        let [width, height, slices] = extent;
        let problem = match image.dim {
            _ if extent.contains(&0) => Some("an image cannot be empty"),
            Dim::Dim1D | Dim::Buffer if height != 1 => Some("a one-dimensional image is one texel high"),
            Dim::Cube if width != height || slices % 6 != 0 || !image.arrayed && slices != 6 => {
                Some("a cube has six square faces")
            }
            Dim::Cube | Dim::Dim3D => None,
            _ => (slices != 1 && !image.arrayed).then_some("this image has only one layer"),
        };
        if let Some(problem) = problem {
            return Err(Diagnostic::error(Span::NONE, problem));
        }
        let has_levels = !image.storage && !image.multisampled && !matches!(image.dim, Dim::Buffer | Dim::Rect);
        let longest = width.max(height).max(if image.dim == Dim::Dim3D { slices } else { 1 });
        let mut texture = Self {
            memory: Memory::default(),
            sampler: Sampler::default(),
            image,
            format: Format::of(image.format),
            extent,
            starts: Vec::new(),
        };
        let last_level = if has_levels { longest.ilog2() } else { 0 };
        let mut end = 0u64;
        for level in 0..=last_level {
            texture.starts.push(end);
            let mut bytes = TEXEL_BYTES * u64::from(texture.samples());
            for length in texture.size(level) {
                bytes = bytes.saturating_mul(length.into());
            }
            end = end.saturating_add(bytes);
        }
        texture.memory.resize(end)?;
        texture.paint(0..texture.levels(), &mut |_, _| 0.0);
        Ok(texture)
    }

    /// What a channel is kept as.
    pub fn scalar(&self) -> Scalar {
        match self.image.scalar {
            scalar if scalar.is_float() => Scalar::F32,
            scalar if scalar.is_signed() => Scalar::I32,
            _ => Scalar::U32,
        }
    }

    pub fn levels(&self) -> u32 {
        self.starts.len() as u32
    }

    pub fn samples(&self) -> u32 {
        if self.image.multisampled { SAMPLES } else { 1 }
    }

    /// A cube counts once.
    pub(crate) fn layers(&self) -> u32 {
        self.extent[2] / if self.image.dim == Dim::Cube { 6 } else { 1 }
    }

    /// The extent of a level. Only a 3D image has fewer slices at later levels.
    pub fn size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.extent.map(|length| length.unbounded_shr(level).max(1));
        [width, height, if self.image.dim == Dim::Dim3D { depth } else { self.extent[2] }]
    }

    /// The first level, as rows of texels with the format's channels; slices only if there are several.
    pub fn shape(&self) -> Arc<Shape> {
        let [width, height, slices] = self.extent;
        let channel = Shape::scalar(self.scalar(), 4);
        let stride = TEXEL_BYTES * u64::from(self.samples());
        let texel = if self.format.channels == 1 {
            channel
        } else {
            Shape::row(channel, self.format.channels)
        };
        let row = Shape::array(texel, Some(width), stride);
        let is_line = matches!(self.image.dim, Dim::Dim1D | Dim::Buffer);
        let slice = if is_line {
            row
        } else {
            Shape::array(row, Some(height), stride * u64::from(width))
        };
        if slices == 1 {
            slice
        } else {
            Shape::array(slice, Some(slices), stride * u64::from(width) * u64::from(height))
        }
    }

    /// The offset of a texel, if it is inside.
    pub fn locate(&self, at: [i64; 3], level: i64, sample: i64) -> Option<u64> {
        let start = self.starts.get(usize::try_from(level).ok()?)?;
        let [width, height, slices] = self.size(level as u32);
        let digits = [(at[2], slices), (at[1], height), (at[0], width), (sample, self.samples())];
        let mut index = 0;
        for (digit, base) in digits {
            if !(0..i64::from(base)).contains(&digit) {
                return None;
            }
            index = index * u64::from(base) + digit as u64;
        }
        Some(start + index * TEXEL_BYTES)
    }

    pub fn read(&self, offset: u64) -> Texel {
        let mut channels = [0.0; 4];
        let mut worst = State::Defined;
        for (channel, offset) in channels.iter_mut().zip((offset..).step_by(4)) {
            if let Some((number, state)) = self.memory.read(offset, self.scalar()) {
                *channel = number.to_float();
                worst = worst.max(state);
            }
        }
        (channels, worst)
    }

    /// A channel that the format lacks reads as 0, or as 1 if it is alpha.
    pub(crate) fn write(&self, offset: u64, channel: u32, value: f64, state: State) {
        let (value, state) = if channel < self.format.channels {
            (self.format.round(channel, value), state)
        } else {
            (f64::from(channel == 3), State::Defined)
        };
        self.memory
            .write(offset + 4 * u64::from(channel), Number::from_float(self.scalar(), value), state);
    }

    /// Sets every channel of every sample of some levels to what `value` gives for the texel's place and the channel.
    pub fn paint(&self, levels: std::ops::Range<u32>, value: &mut dyn FnMut([u32; 3], usize) -> f64) {
        for level in levels {
            let [width, height, slices] = self.size(level);
            let mut offset = self.starts[level as usize];
            for at in (0..slices).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z]))) {
                for _ in 0..self.samples() {
                    for channel in 0..4 {
                        self.write(offset, channel, value(at, channel as usize), State::Defined);
                    }
                    offset += TEXEL_BYTES;
                }
            }
        }
    }

    /// Makes each texel of each level the mean of those that it covers in the level before.
    pub fn make_levels(&self) {
        for level in 1..self.levels() {
            let larger = self.size(level - 1);
            let smaller = self.size(level);
            self.paint(level..level + 1, &mut |at, channel| {
                let corner = |corner: u32| {
                    let halved = |axis: usize| 2 * at[axis] + (corner >> axis & 1);
                    let at = [0, 1, 2].map(|axis| if larger[axis] == smaller[axis] { at[axis] } else { halved(axis) });
                    let offset =
                        self.locate(at.map(i64::from), (level - 1).into(), 0).unwrap_or(0) + 4 * channel as u64;
                    self.memory
                        .read(offset, self.scalar())
                        .map_or(0.0, |(number, _)| number.to_float())
                };
                (0..8).map(corner).sum::<f64>() / 8.0
            });
        }
    }
}
