//! Seeded inputs. A value depends only on the seed, the round and its place, so both shaders get the same.

use base::Result;
use interp::{Address, Class, Filter, Memory, Place, Program, Resource, Sampler, Shape, State, Texture};
use ir::{Dim, ImageType, Number, Scalar, Stage};

use super::pairing::{Pair, Pairing};
use crate::run::{json, problem, variables};

/// A buffer or an array of resources that is larger is too slow to seed a dozen times.
const MOST_BYTES: u64 = 1 << 26;

/// How large the array at the end of a buffer gets.
const TAIL_BYTES: u64 = 1 << 14;

#[derive(Clone, Copy)]
enum Floats {
    Between(f64, f64),
    /// Multiples of a half, so that there are ties and zeros.
    Halves(f64, f64),
}

#[derive(Clone, Copy)]
enum Integers {
    /// Unsigned ones start no lower than 0.
    Between(i64, i64),
    /// Any bits, which as floats of 16 or 32 bits are of a moderate size.
    Wide,
}

/// Integers are mostly small, since they are indices, counts and switches more often than not.
const STYLES: [(Floats, Integers, [u32; 3]); 12] = [
    (Floats::Between(0.0, 1.0), Integers::Between(0, 3), [1, 1, 1]),
    (Floats::Between(-2.0, 2.0), Integers::Between(-4, 8), [2, 1, 1]),
    (Floats::Halves(-1.5, 2.0), Integers::Between(0, 1), [1, 1, 1]),
    (Floats::Between(0.1, 2.0), Integers::Between(1, 6), [2, 2, 2]),
    (Floats::Between(-1.0, 1.0), Integers::Between(0, 0), [1, 1, 1]),
    (Floats::Between(0.0, 0.5), Integers::Between(1, 1), [1, 1, 1]),
    (Floats::Between(-5.0, 15.0), Integers::Between(0, 24), [1, 1, 1]),
    (Floats::Between(-0.25, 1.25), Integers::Wide, [1, 1, 1]),
    (Floats::Halves(0.0, 1.0), Integers::Between(0, 2), [3, 1, 1]),
    (Floats::Between(0.5, 4.0), Integers::Between(2, 12), [1, 1, 1]),
    (Floats::Halves(-4.0, 6.0), Integers::Between(-2, 4), [1, 1, 1]),
    (Floats::Between(-0.5, 1.0), Integers::Between(0, 4), [1, 2, 1]),
];

/// One set of inputs.
#[derive(Clone, Copy)]
pub struct Round {
    pub extent: [u32; 3],
    number: u32,
    key: u64,
    floats: Floats,
    integers: Integers,
    /// Whether floats are off by a few units in their last place.
    is_nudged: bool,
}

/// SplitMix64's finaliser, on two words.
fn mix(first: u64, second: u64) -> u64 {
    let x = first
        .rotate_left(23)
        .wrapping_add(second)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

impl Round {
    pub fn new(program: &Program, seed: u64, number: u32) -> Self {
        let (floats, integers, groups) = STYLES[number as usize % STYLES.len()];
        let extent = match program.stage {
            Stage::Fragment => [8, 8, 1],
            Stage::Vertex => [16, 1, 1],
            _ => groups,
        };
        Self { extent, number, key: mix(seed, number.into()), floats, integers, is_nudged: false }
    }

    pub fn nudged(self) -> Self {
        Self { is_nudged: true, ..self }
    }

    fn value(&self, scalar: Scalar, owner: u64, place: u64) -> Number {
        let bits = mix(mix(self.key, owner), place);
        let fraction = (bits >> 40) as f64 / (1 << 24) as f64;
        match (self.floats, self.integers) {
            (Floats::Between(low, high) | Floats::Halves(low, high), _) if scalar.is_float() => {
                let value = low + fraction * (high - low);
                let value = if matches!(self.floats, Floats::Halves(..)) {
                    (value * 2.0).round() / 2.0
                } else {
                    value
                };
                let nudge = if self.is_nudged {
                    ((bits & 15) as f64 - 7.5) * f64::from(f32::EPSILON)
                } else {
                    0.0
                };
                Number::from_float(scalar, value * (1.0 + nudge))
            }
            (_, Integers::Between(low, high)) => {
                let low = if scalar.is_signed() { low } else { low.max(0) };
                Number::from_integer(scalar, (low + (fraction * (high - low + 1) as f64) as i64).into())
            }
            (_, Integers::Wide) => Number::from_bits(scalar, bits & 0x83ff_83ff_83ff_83ff | 0x3c00_4000_4000_3c00),
        }
    }

    pub fn sampler(&self) -> Sampler {
        let filter = if self.number % 4 == 2 { Filter::Nearest } else { Filter::Linear };
        let address = [Address::Repeat, Address::Clamp, Address::Mirror][self.number as usize % 3];
        Sampler { filter, address, ..Sampler::default() }
    }

    pub fn workgroup_count(&self) -> Resource {
        Memory::zeroed(16).map_or(Resource::Missing, |memory| {
            for (offset, count) in (0..).step_by(4).zip(self.extent) {
                memory.write(offset, count.into(), State::Defined);
            }
            Resource::Buffer(memory)
        })
    }

    /// The reference's resources.
    pub fn resources(&self, pairing: &Pairing<'_>) -> Result<Vec<Resource>> {
        let (mut resources, mut bytes) = (vec![Resource::Missing; pairing.reference.resource_count], 0);
        // Of buffers that share their memory, the first has the last word.
        for pair in pairing.pairs.iter().rev() {
            for index in pair.slot.resources.clone() {
                resources[index] = match pair.slot.class {
                    Class::Sampler => Resource::Sampler(self.sampler()),
                    Class::Image(image) => Resource::Texture(self.texture(image, index as u64)?),
                    _ => {
                        let least = resources[index].memory().map_or(0, Memory::size);
                        // Direct3D's buffers are whole words.
                        let size = self
                            .buffer_size(pair, pairing.reference)
                            .max(least)
                            .min(MOST_BYTES + 1)
                            .next_multiple_of(4);
                        Resource::Buffer(self.buffer(pair.shape(), size, index as u64)?)
                    }
                };
                bytes += resources[index].memory().map_or(0, Memory::size);
                if bytes > MOST_BYTES {
                    return Err(problem(format!("its resources take more than {MOST_BYTES} bytes")));
                }
            }
        }
        Ok(resources)
    }

    fn buffer_size(&self, pair: &Pair<'_>, program: &Program) -> u64 {
        let shape = pair.shape();
        let Some((offset, stride)) = shape.tail() else {
            return pair
                .partners
                .iter()
                .fold(shape.size, |size, partner| size.max(partner.shape.size));
        };
        let invocations: u64 = self
            .extent
            .iter()
            .chain(&program.workgroup_size)
            .map(|&it| u64::from(it))
            .product();
        offset + stride * (2 * invocations + 64).min(TAIL_BYTES / stride.max(1)).max(2)
    }

    fn buffer(&self, shape: &Shape, size: u64, owner: u64) -> Result<Memory> {
        let memory = Memory::zeroed(size)?;
        let mut fill = |offset, scalar| _ = memory.write(offset, self.value(scalar, owner, offset), State::Defined);
        // Padding too, so that reading the wrong place shows.
        for offset in (0..size).step_by(4) {
            fill(offset, Scalar::F32);
        }
        shape.walk(0, size, &mut fill);
        Ok(memory)
    }

    fn texture(&self, image: ImageType, owner: u64) -> Result<Texture> {
        let layers = if image.arrayed { 3 } else { 1 };
        let extent = match image.dim {
            Dim::Buffer => [64, 1, 1],
            Dim::Dim1D => [16, 1, layers],
            Dim::Dim3D => [8, 4, 4],
            Dim::Cube => [4, 4, 6 * layers],
            _ => [16, 8, layers],
        };
        let (mut texture, mut place) = (Texture::new(image, extent)?, 0);
        texture.sampler = self.sampler();
        texture.paint(0..texture.levels(), &mut |_, _| {
            place += 1;
            self.value(texture.scalar(), owner, place).to_float()
        });
        Ok(texture)
    }

    fn record_count(&self, program: &Program) -> u32 {
        if program.stage == Stage::Vertex { self.extent[0] } else { 3 }
    }

    /// The inputs of either shader.
    pub fn records(&self, program: &Program) -> Result<Memory> {
        let (count, inputs) = (u64::from(self.record_count(program)), &program.inputs);
        let memory = Memory::zeroed(count * inputs.size)?;
        for port in &inputs.ports {
            let Place::Location { location, component, .. } = port.place else { continue };
            for record in 0..count {
                let value = self.value(port.scalar, !(4 * u64::from(location) + u64::from(component)), record);
                memory.write(record * inputs.size + port.offset, value, State::Defined);
            }
        }
        Ok(memory)
    }

    /// The reference's buffers and inputs, as a [`Runner`](crate::run::Runner) takes them.
    pub fn describe(&self, pairing: &Pairing<'_>, resources: &[Resource]) -> String {
        let (program, mut members) = (pairing.reference, Vec::new());
        for field in &program.inputs.fields {
            let shape = Shape::array(field.shape.clone(), Some(self.record_count(program)), program.inputs.size);
            let mut values = json::load(&self.records(program).unwrap_or_default(), field.offset, &shape);
            if program.stage == Stage::Fragment {
                values = json::object(&mut std::iter::once(("corners", values)));
            }
            members.push((field.name.to_string(), values));
        }
        for pair in &pairing.pairs {
            for index in pair.slot.resources.clone() {
                if let Resource::Buffer(memory) = &resources[index] {
                    let variable = variables::resource(program, pair.index, index, &pair.slot.title());
                    members.push((variable.name, json::load(memory, variable.offset, &variable.shape)));
                }
            }
        }
        json::object(&mut members.iter().map(|(name, value)| (name.as_str(), value.clone())))
    }
}
