//! Image instructions.

use ir::{Dim, Flags, ImageFormat, ImageMask, ImageOp, ImageOperands, Inst, Op, Value};
use smallvec::smallvec;
use spirv::{Capability as C, ImageOperands as Mask};

use super::Id;
use super::flow::Emitter;
use super::instruction::Words;
use crate::opcodes::IMAGE_OPCODES;

impl Emitter<'_, '_> {
    /// Picks the instruction by the operands that `mask` names, and requires what this use of the image needs.
    pub fn image(&mut self, inst: Inst, op: ImageOp, mask: ImageMask) -> Id {
        let handle = self.function.operands(inst)[0];
        let operands = ImageOperands::unpack(mask, self.function.operands(inst));
        let image = self
            .w
            .module
            .types
            .as_image(self.type_of(handle))
            .expect("a verified image operation takes an image");
        let form = mask & (ImageMask::REFERENCE | ImageMask::PROJECTIVE | ImageMask::SPARSE);
        let row = IMAGE_OPCODES
            .iter()
            .filter(|row| row.op == op && form.contains(row.mask))
            .max_by_key(|row| row.mask.bits());
        let has_level = operands.lod.or(operands.ddx).is_some();
        let opcodes = row.expect("every image operation has a plain form").opcodes;
        let takes_second = if op == ImageOp::Read { image.storage } else { has_level };
        let code = opcodes[usize::from(takes_second)];

        let is_formatless = image.storage
            && image.format == ImageFormat::Unknown
            && !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT);
        let needs = [
            (C::StorageImageReadWithoutFormat, op == ImageOp::Read && is_formatless),
            (C::StorageImageWriteWithoutFormat, op == ImageOp::Write && is_formatless),
            (
                C::ImageReadWriteLodAMD,
                matches!(op, ImageOp::Read | ImageOp::Write) && image.storage && has_level,
            ),
            (C::ImageGatherBiasLodAMD, op == ImageOp::Gather && (has_level || operands.bias.is_some())),
        ];
        for (capability, is_needed) in needs {
            if is_needed {
                self.w.requirements.capability(capability);
            }
        }

        let mut words: Words = smallvec![self.handle(handle)];
        let texel = operands
            .texel
            .map(|texel| if is_formatless { self.without_padding(texel) } else { texel });
        let level = if op == ImageOp::Size { operands.lod } else { None };
        for value in [operands.coordinate, operands.reference.or(operands.component), texel, level]
            .into_iter()
            .flatten()
        {
            words.push(self.value(value));
        }
        if level.is_none() {
            self.optional_operands(inst, op, &operands, &mut words);
        }
        self.emit(code, self.function[inst].ty, &words)
    }

    /// A texel as the source gave it, before [`ir::Builder::texel`] widened it.
    fn without_padding(&mut self, texel: Value) -> Value {
        let module = &mut *self.w.module;
        let is_padding = |part: ir::Const| module[part].kind == ir::ConstKind::Undefined;
        let lanes = texel.as_const().map_or(&[][..], |constant| module.constant_operands(constant));
        let count = lanes.iter().rposition(|&lane| !is_padding(lane)).map_or(0, |last| last + 1);
        let given = lanes[..count].to_vec();
        match (self.function.definition(texel), &given[..]) {
            (Some((Op::Construct, &[given, Value::Const(rest)])), _) if is_padding(rest) => given,
            (_, []) => texel,
            (_, &[only]) => only.into(),
            _ => module
                .composite(module[given[0]].ty.with_lanes(given.len() as u32), &given)
                .into(),
        }
    }

    /// An image that is combined with a sampler must be used in the block that combines it.
    fn handle(&mut self, handle: Value) -> Id {
        let is_in_block = |id| id >= self.first_id;
        match (self.function.definition(handle), handle.as_inst()) {
            (Some((Op::Combine, _)), Some(inst)) if !is_in_block(self.ids[inst]) => {
                let outer = self.ids[inst];
                self.instruction(inst);
                std::mem::replace(&mut self.ids[inst], outer)
            }
            _ => self.value(handle),
        }
    }

    /// Appends a mask, and the operands of its bits from the lowest up.
    fn optional_operands(&mut self, inst: Inst, op: ImageOp, operands: &ImageOperands, words: &mut Words) {
        let is_constant = |value: Option<Value>| value.and_then(Value::as_const).is_some();
        let mut valued = [
            (Mask::Bias, operands.bias),
            (Mask::Lod, operands.lod),
            (Mask::Grad, operands.ddx),
            (Mask::Grad, operands.ddy),
            (
                if is_constant(operands.offset) { Mask::ConstOffset } else { Mask::Offset },
                operands.offset,
            ),
            (
                if is_constant(operands.offsets) { Mask::ConstOffsets } else { Mask::Offsets },
                operands.offsets,
            ),
            (Mask::Sample, operands.sample),
            (Mask::MinLod, operands.min_lod),
        ];
        valued.sort_by_key(|&(flag, _)| flag);
        let start = words.len();
        let mut mask = 0;
        for (flag, value) in valued {
            let Some(value) = value else { continue };
            mask |= flag.0;
            self.w.requirements.entry(flag.entry());
            words.push(self.value(value));
        }
        let attributes = self.function[inst].attributes;
        if self.w.module.vulkan_memory_model && matches!(op, ImageOp::Read | ImageOp::Write) {
            let coherent = if op == ImageOp::Read {
                Mask::MakeTexelVisible
            } else {
                Mask::MakeTexelAvailable
            };
            if let Some(scope) = attributes.coherence {
                mask |= coherent.0 | Mask::NonPrivateTexel.0;
                words.push(self.scope(scope));
            }
            if attributes.flags.contains(Flags::NON_PRIVATE) {
                mask |= Mask::NonPrivateTexel.0;
            }
            if attributes.flags.contains(Flags::VOLATILE) {
                mask |= Mask::VolatileTexel.0;
            }
        }
        if mask != 0 {
            words.insert(start, mask);
        }
    }
}
