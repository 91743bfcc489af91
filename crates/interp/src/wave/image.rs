//! The operations on images.

use ir::{Dim, ImageMask, ImageOp, ImageType, Number, Op, Scalar};

use super::Wave;
use super::registers::{Doubt, Origin};
use crate::code::{Instruction, Mask, Operand};
use crate::shape::RESOURCE_STRIDE;
use crate::texture::{Lookup, Texel};
use crate::{Fault, FaultKind, Resource, Sampler, State, Texture};

/// One invocation's part in an operation on an image.
#[derive(Clone, Copy)]
struct Access<'a> {
    wave: &'a Wave<'a>,
    image: ImageType,
    texture: &'a Texture,
    mask: ImageMask,
    operands: &'a [Operand],
    invocation: usize,
}

/// Why an operation gave nothing.
enum Miss {
    Outside,
    /// It needs derivatives, and a neighbour is not active.
    Alone,
}

impl<'a> Wave<'a> {
    /// Runs an image operation, or makes a pointer to a texel, for each active invocation.
    pub(super) fn image(&mut self, image: ImageType, instruction: &'a Instruction) -> Result<(), Fault> {
        let Instruction { op, operands, result } = instruction;
        let (op, mask) = match *op {
            Op::Image(op, mask) => (Some(op), mask),
            _ => (None, ImageMask::COORDINATE | ImageMask::SAMPLE),
        };
        let is_write = op == Some(ImageOp::Write);
        let written = mask.position(ImageMask::TEXEL).unwrap_or(operands.len());
        let mut doubt = self.registers.doubt_of_all(&operands[..written], self.active);
        let mut workers = self.active & !self.registers.undefined(operands[0].registers[0]);
        if is_write {
            for &register in operands[1].registers.iter() {
                self.check(register, self.live(), "it picks a texel")?;
            }
            self.check_stored(&operands[written].registers, self.live())?;
            self.log.strayed |= doubt.mask & self.live() != 0;
            workers &= !doubt.mask & !self.helpers;
        }
        let mut outside = 0;
        let mut alone = 0;
        for invocation in self.in_order(workers) {
            let handle = self.registers.get(operands[0].registers[0], invocation);
            let access =
                Access { wave: self, image, texture: self.texture(handle, invocation)?, mask, operands, invocation };
            let texel = match op {
                Some(op) => access.texel(op),
                // A pointer to a texel, whose address a float holds exactly.
                None => access
                    .locate_texel()
                    .map(|offset| ([(handle * RESOURCE_STRIDE + offset) as f64; 4], State::Defined)),
            };
            outside |= Mask::from(matches!(texel, Err(Miss::Outside))) << invocation;
            alone |= Mask::from(matches!(texel, Err(Miss::Alone))) << invocation;
            let (lanes, state) = texel.unwrap_or(([0.0; 4], State::Defined));
            doubt = doubt.or(self.doubt_in(state, invocation));
            for (&to, lane) in result.registers.iter().zip(lanes) {
                self.registers
                    .set(to, invocation, Number::from_float(result.scalar, lane).bits());
            }
        }
        // Every API drops a write outside an image, and shaders rely on that at the edge of a dispatch.
        if outside != 0 && !is_write {
            self.fault(FaultKind::OutOfBounds, outside & !self.helpers, || {
                "this texel is outside its image".into()
            })?;
        }
        doubt = doubt.or(Doubt::new(outside, Origin::Beyond)).or(self.undefined(alone));
        for &to in result.registers.iter() {
            self.registers.doubts[to] = doubt;
        }
        Ok(())
    }

    fn texture(&self, handle: u64, invocation: usize) -> Result<&'a Texture, Fault> {
        if let Some(Resource::Texture(texture)) = self.world.resources.get(handle as usize) {
            return Ok(texture);
        }
        let slots = &self.world.program.slots;
        let slot = slots.iter().find(|slot| slot.resources.contains(&(handle as usize)));
        let message = format!("no image was given for `{}`", slot.map(|slot| slot.title()).unwrap_or_default());
        Err(self.describe(self.at, FaultKind::Stuck, invocation, &message))
    }
}

impl<'a> Access<'a> {
    fn operand(&self, flag: ImageMask) -> Option<&'a Operand> {
        self.mask.position(flag).map(|at| &self.operands[at])
    }

    /// The lanes of an operand, padded with zeros.
    fn floats(&self, flag: ImageMask) -> Option<[f64; 4]> {
        let operand = self.operand(flag)?;
        let mut lanes = [0.0; 4];
        for (lane, &register) in lanes.iter_mut().zip(&*operand.registers) {
            *lane = self.wave.registers.number(register, self.invocation, operand.scalar).to_float();
        }
        Some(lanes)
    }

    fn float(&self, flag: ImageMask) -> Option<f64> {
        self.floats(flag).map(|lanes| lanes[0])
    }

    /// What `op` gives for one invocation, as four floats whatever its type.
    fn texel(&self, op: ImageOp) -> Result<Texel, Miss> {
        let Self { image, texture, invocation, .. } = *self;
        let known = |lanes| Ok((lanes, State::Defined));
        match op {
            ImageOp::Levels => known([texture.levels().into(); 4]),
            ImageOp::Samples => known([texture.samples().into(); 4]),
            ImageOp::Size => {
                let level = self.float(ImageMask::LOD).unwrap_or(0.0);
                let is_inside = (0.0..texture.levels().into()).contains(&level);
                let [width, height, depth] = texture.size(level as u32).map(f64::from);
                let mut lanes = [width, height, depth, 0.0];
                if image.arrayed {
                    lanes[image.size_lanes() as usize - 1] = texture.layers().into();
                }
                Ok((lanes, if is_inside { State::Defined } else { State::Undefined }))
            }
            ImageOp::Read => Ok(texture.read(self.locate_texel()?)),
            ImageOp::Write => {
                let at = self.locate_texel()?;
                let texel = self.operand(ImageMask::TEXEL).map_or(&[][..], |operand| &operand.registers);
                for (channel, &from) in (0..).zip(texel) {
                    let (number, state) = self.wave.registers.stated(from, invocation, image.scalar);
                    texture.write(at, channel, number.to_float(), state);
                }
                known([0.0; 4])
            }
            ImageOp::Sample | ImageOp::Gather | ImageOp::Lod => self.filtered(op),
        }
    }

    /// The offset of the texel that integer operands name.
    fn locate_texel(&self) -> Result<u64, Miss> {
        let image = self.image;
        let [coordinate, offset] =
            [ImageMask::COORDINATE, ImageMask::OFFSET].map(|flag| self.floats(flag).unwrap_or_default());
        let mut at = [0, 1, 2].map(|axis| (coordinate[axis] + offset[axis]) as i64);
        match image.dim {
            // The layer is always the third axis.
            Dim::Dim1D => at.swap(1, 2),
            Dim::SubpassData => at = [0, 1, 2].map(|axis| at[axis] + i64::from(self.wave.ids[self.invocation][axis])),
            _ => {}
        }
        let [level, sample] = [ImageMask::LOD, ImageMask::SAMPLE].map(|flag| self.float(flag).unwrap_or(0.0) as i64);
        self.texture.locate(at, level, sample).ok_or(Miss::Outside)
    }

    /// The coordinate and the reference, after projection.
    fn coordinate(&self) -> ([f64; 4], Option<f64>) {
        let coordinate = self.floats(ImageMask::COORDINATE).unwrap_or_default();
        let is_projective = self.mask.contains(ImageMask::PROJECTIVE);
        let divisor = if is_projective { coordinate[self.image.dimensions() as usize] } else { 1.0 };
        // As single floats, so that it is the same whether the sampler or the shader divides.
        let divide = |value: f64| f64::from((value / divisor) as f32);
        (coordinate.map(divide), self.float(ImageMask::REFERENCE).map(divide))
    }

    /// How the coordinate changes across and down.
    fn gradients(&self) -> Option<[[f64; 4]; 2]> {
        if let Some(given) = self.floats(ImageMask::DDX).zip(self.floats(ImageMask::DDY)) {
            return Some(given.into());
        }
        let corner = self.invocation & !3;
        let at = |invocation: usize| {
            (self.wave.active >> invocation & 1 == 1).then(|| Self { invocation, ..*self }.coordinate().0)
        };
        let origin = at(corner)?;
        let neighbours = [at(corner + 1)?, at(corner + 2)?];
        Some(neighbours.map(|next| [0, 1, 2, 3].map(|axis| next[axis] - origin[axis])))
    }

    /// An operation that goes through a sampler.
    fn filtered(&self, op: ImageOp) -> Result<Texel, Miss> {
        let Self { image, texture, invocation, .. } = *self;
        let handle = self.wave.registers.get(self.operands[0].registers[1], invocation);
        let sampler: Sampler = match self.wave.world.resources.get(handle as usize) {
            Some(&Resource::Sampler(sampler)) => sampler,
            _ => texture.sampler,
        };
        let (coordinate, reference) = self.coordinate();
        let offset = self.floats(ImageMask::OFFSET).unwrap_or_default().map(|lane| lane as i64);
        let lookup = Lookup { texture, image, sampler, coordinate, offset, reference };
        if op == ImageOp::Gather {
            let channel = self.float(ImageMask::COMPONENT).unwrap_or(0.0) as usize % 4;
            let offsets = self.operand(ImageMask::OFFSETS).map(|operand| {
                let numbers = self.wave.registers.numbers(operand, invocation);
                let at = |index: usize| {
                    numbers
                        .get(index)
                        .map_or(0, |number| number.convert(Scalar::I32).to_integer() as i64)
                };
                [0, 2, 4, 6].map(|first| [at(first), at(first + 1)])
            });
            return Ok(lookup.gather(channel, offsets));
        }
        let level = match self.float(ImageMask::LOD) {
            Some(level) => level,
            None if texture.levels() == 1 && op == ImageOp::Sample => 0.0,
            None => lookup.level(self.gradients().ok_or(Miss::Alone)?),
        };
        if op == ImageOp::Lod {
            return Ok(([lookup.clamp_level(level), level, 0.0, 0.0], State::Defined));
        }
        let [bias, least] = [ImageMask::BIAS, ImageMask::MIN_LOD].map(|flag| self.float(flag).unwrap_or(0.0));
        Ok(lookup.sample((level + bias).max(least)))
    }
}
