//! Image instructions, whose coordinates and texels SPIR-V lets be wider or narrower than the IR does.

use base::{Diagnostic, Result, Span};
use ir::{Dim, Flags, FormatData, ImageMask, ImageOp, ImageOperands, ImageType, Op, Type, Value};
use spirv::{ImageOperands as Mask, Op as S};

use super::instruction::Reader;
use super::{malformed, split};
use crate::opcodes::{IMAGE_OPCODES, ImageOpcode};

/// The builder trusts that a coordinate or a texel is a scalar or a vector.
fn check_lanes(ty: Type) -> Result<()> {
    if ty.is_scalar() || ty.is_vector() { Ok(()) } else { Err(wrong_lanes()) }
}

fn wrong_lanes() -> Diagnostic {
    malformed("a coordinate or texel has the wrong type")
}

/// The IR extends a texel as its image's type says, so an operand may say otherwise only where there is nothing to extend.
fn check_extension(image: ImageType, mask: u32) -> Result<()> {
    let opposite = if image.scalar.is_signed() { Mask::ZeroExtend } else { Mask::SignExtend };
    let is_full = |format: &FormatData| format.bits.iter().all(|&bits| u32::from(bits) >= image.scalar.bits());
    if mask & opposite.0 == 0 || FormatData::of(image.format).is_some_and(is_full) {
        return Ok(());
    }
    Err(Diagnostic::unsupported(
        Span::NONE,
        "extending a texel against the sign of its image's type",
    ))
}

impl Reader<'_, '_, '_> {
    /// `None` if `op` is no image instruction.
    pub fn image(&mut self, op: S, ty: Type, words: &[u32]) -> Result<Option<Value>> {
        let simple = match op {
            S::SampledImage => Op::Combine,
            S::Image => Op::ImageOf,
            S::ImageTexelPointer => Op::TexelPointer,
            _ => {
                let row = IMAGE_OPCODES.iter().find(|row| row.opcodes.contains(&op));
                return row.map(|row| self.image_operation(row, ty, words)).transpose();
            }
        };
        self.inferred(simple, &self.ids.values(words)?).map(Some)
    }

    /// Reads the operands that the opcode implies, then the optional ones, and fits the result to `ty`.
    fn image_operation(&mut self, row: &ImageOpcode, ty: Type, words: &[u32]) -> Result<Value> {
        let ([handle], mut words) = split(words)?;
        let handle = self.ids.value(handle)?;
        let image = self.b.module.types.as_image(self.b.type_of(handle));
        let image = image.ok_or_else(|| malformed("an image operation has no image"))?;
        let projective = row.mask.contains(ImageMask::PROJECTIVE);
        let sparse = row.mask.contains(ImageMask::SPARSE);
        let mut operands = ImageOperands { projective, sparse, ..ImageOperands::default() };
        let mut next = |this: &Self| words.split_off_first().map(|&id| this.ids.value(id)).transpose();
        match row.op {
            ImageOp::Size => operands.lod = next(self)?,
            ImageOp::Levels | ImageOp::Samples => {}
            op => {
                let lanes = if op == ImageOp::Lod {
                    image.dimensions()
                } else {
                    image.coordinate_lanes() + u32::from(projective)
                };
                operands.coordinate = next(self)?.map(|value| self.resize(value, lanes)).transpose()?;
            }
        }
        match row.op {
            _ if row.mask.contains(ImageMask::REFERENCE) => operands.reference = next(self)?,
            ImageOp::Gather => operands.component = next(self)?,
            ImageOp::Write => {
                if let Some(texel) = next(self)? {
                    check_lanes(self.b.type_of(texel))?;
                    let texel = self.b.texel(texel);
                    operands.texel = Some(self.coerce(texel, Type::vector(image.scalar, 4))?);
                }
            }
            _ => {}
        }
        if let Some(&mask) = words.first() {
            check_extension(image, mask)?;
        }
        self.optional_operands(&mut operands, words)?;
        if row.op == ImageOp::Read
            && !image.storage
            && !image.multisampled
            && !matches!(image.dim, Dim::Buffer | Dim::Rect)
        {
            operands.lod = operands.lod.or_else(|| Some(self.b.number(0)));
        }
        // The IR's texels have four lanes of the image's own scalar, whatever the instruction's type is.
        let own = match row.op {
            ImageOp::Sample if operands.reference.is_some() && !sparse => Type::of(image.scalar),
            ImageOp::Sample | ImageOp::Gather | ImageOp::Read if !sparse => Type::vector(image.scalar, 4),
            _ => ty,
        };
        let (mask, values) = operands.pack(handle);
        let result = self.checked(Op::Image(row.op, mask), own, &values)?;
        if own == ty {
            Ok(result)
        } else {
            self.resize(result, ty.lanes()).and_then(|texel| self.coerce(texel, ty))
        }
    }

    fn resize(&mut self, value: Value, lanes: u32) -> Result<Value> {
        check_lanes(self.b.type_of(value))?;
        if lanes > 4 {
            return Err(wrong_lanes());
        }
        Ok(self.b.resize(value, lanes))
    }

    /// Reads a mask, and the operands of its bits from the lowest up.
    fn optional_operands(&mut self, operands: &mut ImageOperands, words: &[u32]) -> Result<()> {
        let Some((&mask, mut words)) = words.split_first() else { return Ok(()) };
        let mut next = || match words.split_off_first() {
            Some(&id) => Ok(id),
            None => Err(malformed("an image operand is missing")),
        };
        for flag in spirv::flags(mask) {
            match Mask(flag) {
                Mask::Bias => operands.bias = Some(self.ids.value(next()?)?),
                Mask::Lod => operands.lod = Some(self.ids.value(next()?)?),
                Mask::Grad => {
                    operands.ddx = Some(self.ids.value(next()?)?);
                    operands.ddy = Some(self.ids.value(next()?)?);
                }
                Mask::ConstOffset | Mask::Offset => operands.offset = Some(self.ids.value(next()?)?),
                Mask::ConstOffsets | Mask::Offsets => operands.offsets = Some(self.ids.value(next()?)?),
                Mask::Sample => operands.sample = Some(self.ids.value(next()?)?),
                Mask::MinLod => operands.min_lod = Some(self.ids.value(next()?)?),
                Mask::MakeTexelAvailable | Mask::MakeTexelVisible => {
                    self.b.attributes.coherence = Some(self.scope(next()?)?)
                }
                Mask::NonPrivateTexel => self.b.attributes.flags |= Flags::NON_PRIVATE,
                Mask::VolatileTexel => self.b.attributes.flags |= Flags::VOLATILE,
                Mask::Nontemporal => self.b.attributes.flags |= Flags::NONTEMPORAL,
                // These say no more than the image's own type, once `check_extension` has passed.
                Mask::SignExtend | Mask::ZeroExtend => {}
                _ => return Err(malformed("an image operand is unknown")),
            }
        }
        Ok(())
    }
}
