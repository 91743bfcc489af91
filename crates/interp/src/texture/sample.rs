//! Filtering, by Vulkan's equations and with exact weights.

use ir::{Dim, ImageType};

use super::{Texel, Texture};
use crate::State;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    #[default]
    Linear,
}

/// What lies beyond the edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Address {
    #[default]
    Repeat,
    Mirror,
    Clamp,
    /// Transparent black.
    Border,
}

#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    /// Within a level, and between levels.
    pub filter: Filter,
    pub address: Address,
    /// Whether a comparison passes when the reference is less than the texel, equal to it, and greater.
    pub passes: [bool; 3],
}

impl Default for Sampler {
    fn default() -> Self {
        Self { filter: Filter::default(), address: Address::default(), passes: [true, true, false] }
    }
}

/// For each face of a cube, the directions of its u and its v. The faces are +X, -X, +Y, -Y, +Z and -Z.
const FACES: [[(usize, f64); 2]; 6] = [
    [(2, -1.0), (1, -1.0)],
    [(2, 1.0), (1, -1.0)],
    [(0, 1.0), (2, 1.0)],
    [(0, 1.0), (2, -1.0)],
    [(0, 1.0), (1, -1.0)],
    [(0, -1.0), (1, -1.0)],
];

/// The face that a direction points at most. Ties go to the later axis, as in Vulkan.
fn face_of(direction: [f64; 4]) -> usize {
    let [x, y, z, _] = direction.map(f64::abs);
    let axis = if z >= x && z >= y { 2 } else { usize::from(y >= x) };
    2 * axis + usize::from(direction[axis] < 0.0)
}

/// Where a direction meets the plane of a face, from 0 to 1 within the face.
fn project(direction: [f64; 4], face: usize) -> [f64; 3] {
    let [u, v] = FACES[face].map(|(axis, sign)| 0.5 * sign * direction[axis] / direction[face / 2].abs() + 0.5);
    [u, v, 0.0]
}

/// One invocation's look at a texture.
pub struct Lookup<'a> {
    pub texture: &'a Texture,
    /// As the shader declares it.
    pub image: ImageType,
    pub sampler: Sampler,
    /// With the layer.
    pub coordinate: [f64; 4],
    /// In texels.
    pub offset: [i64; 4],
    /// The depth to compare with, if any.
    pub reference: Option<f64>,
}

impl Lookup<'_> {
    /// How many axes are filtered.
    fn axes(&self) -> usize {
        if self.image.dim == Dim::Cube { 2 } else { self.image.dimensions() as usize }
    }

    /// A coordinate in the texels of a level. On a cube, it is on the face of the lookup's own.
    fn scaled(&self, coordinate: [f64; 4], level: u32) -> [f64; 3] {
        let place = match self.image.dim {
            Dim::Cube => project(coordinate, face_of(self.coordinate)),
            _ => [coordinate[0], coordinate[1], coordinate[2]],
        };
        let size = if self.image.dim == Dim::Rect { [1; 3] } else { self.texture.size(level) };
        [0, 1, 2].map(|axis| if axis < self.axes() { place[axis] * f64::from(size[axis]) } else { 0.0 })
    }

    /// The level at which the longer of two steps crosses one texel.
    pub fn level(&self, gradients: [[f64; 4]; 2]) -> f64 {
        let origin = self.scaled(self.coordinate, 0);
        let squared = |step: [f64; 4]| {
            let moved = self.scaled([0, 1, 2, 3].map(|axis| self.coordinate[axis] + step[axis]), 0);
            (0..3)
                .map(|axis| moved[axis] - origin[axis])
                .map(|distance| distance * distance)
                .sum::<f64>()
        };
        0.5 * libm::log2(squared(gradients[0]).max(squared(gradients[1])))
    }

    /// The level that is read, or the place between two.
    pub fn clamp_level(&self, level: f64) -> f64 {
        let level = level.max(0.0).min((self.texture.levels() - 1).into());
        if self.is_linear() { level } else { (level + 0.5).ceil() - 1.0 }
    }

    fn is_linear(&self) -> bool {
        self.sampler.filter == Filter::Linear && self.image.scalar.is_float()
    }

    /// The filtered value at a level of detail, which may lie between two levels.
    pub fn sample(&self, level: f64) -> Texel {
        let level = self.clamp_level(level);
        let mut sum = ([0.0; 4], State::Defined);
        for (level, share) in [(level as u32, 1.0 - level.fract()), (level as u32 + 1, level.fract())] {
            if share > 0.0 {
                self.accumulate(level, share, &mut sum);
            }
        }
        sum
    }

    /// Adds `share` of the filtered value at one level to `sum`.
    fn accumulate(&self, level: u32, share: f64, sum: &mut Texel) {
        let (half, axes) = if self.is_linear() { (0.5, self.axes()) } else { (0.0, 0) };
        let place = self.scaled(self.coordinate, level).map(|at| at - half);
        for corner in 0..1 << axes {
            let is_far = |axis: usize| corner >> axis & 1 == 1;
            let weight = |axis: usize| 1.0 - (place[axis] - place[axis].floor() - f64::from(is_far(axis))).abs();
            let weight = (0..axes).map(weight).product::<f64>() * share;
            if weight != 0.0 {
                let at = [0, 1, 2].map(|axis| whole(place[axis]) + self.offset[axis] + i64::from(is_far(axis)));
                let (channels, state) = self.fetch(at, level);
                for (total, channel) in sum.0.iter_mut().zip(channels) {
                    *total += weight * channel;
                }
                sum.1 = sum.1.max(state);
            }
        }
    }

    /// One channel of the four texels that filtering would blend, or of the first of them at each of `offsets`.
    pub fn gather(&self, channel: usize, offsets: Option<[[i64; 2]; 4]>) -> Texel {
        let [x, y, _] = self.scaled(self.coordinate, 0).map(|at| whole(at - 0.5));
        let steps = offsets.unwrap_or([[0, 1], [1, 1], [1, 0], [0, 0]]);
        let texels =
            steps.map(|[right, down]| self.fetch([x + self.offset[0] + right, y + self.offset[1] + down, 0], 0));
        let worst = texels.iter().map(|&(_, state)| state).max().unwrap_or(State::Defined);
        (texels.map(|(channels, _)| channels[channel]), worst)
    }

    /// The texel at a place that may be beyond the edge; or the result of comparing with it.
    fn fetch(&self, at: [i64; 3], level: u32) -> Texel {
        let size = self.texture.size(level).map(i64::from);
        let layer = if self.image.arrayed {
            self.coordinate[self.image.dimensions() as usize]
        } else {
            0.0
        };
        let layer = whole(layer.round_ties_even()).clamp(0, i64::from(self.texture.layers().max(1)) - 1);
        let at = match self.image.dim {
            Dim::Cube => self.around_cube(at, size[0], layer),
            _ => [0, 1, 2].map(|axis| match axis {
                _ if axis < self.axes() => self.wrap(at[axis], size[axis]),
                2 => layer,
                _ => 0,
            }),
        };
        let texel = self.texture.locate(at, level.into(), 0).map(|offset| self.texture.read(offset));
        let (channels, state) = texel.unwrap_or(([0.0; 4], State::Defined));
        let compare = |reference: f64| {
            let order = reference.partial_cmp(&channels[0]);
            [f64::from(order.is_some_and(|order| self.sampler.passes[(order as i8 + 1) as usize])); 4]
        };
        (self.reference.map_or(channels, compare), state)
    }

    /// Brings a place along one axis inside the image, unless it is to read the border.
    fn wrap(&self, at: i64, size: i64) -> i64 {
        match self.sampler.address {
            Address::Repeat => at.rem_euclid(size),
            Address::Mirror => {
                let within = at.rem_euclid(2 * size);
                within.min(2 * size - 1 - within)
            }
            Address::Clamp => at.clamp(0, size - 1),
            Address::Border => at,
        }
    }

    /// A texel beyond the edge of a face lies on the next face.
    fn around_cube(&self, at: [i64; 3], size: i64, layer: i64) -> [i64; 3] {
        let face = face_of(self.coordinate);
        let mut direction = [0.0; 4];
        direction[face / 2] = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
        for ((axis, sign), at) in FACES[face].into_iter().zip(at) {
            direction[axis] = sign * ((2 * at + 1) as f64 / size as f64 - 1.0);
        }
        let face = face_of(direction);
        let [x, y, _] = project(direction, face).map(|at| whole(at * size as f64).clamp(0, size - 1));
        [x, y, 6 * layer + face as i64]
    }
}

/// Rounds down, to where there is room to add an offset.
fn whole(value: f64) -> i64 {
    (value.floor() as i32).into()
}
