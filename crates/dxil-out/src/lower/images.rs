//! Turns the operations on images into DXIL's, which take each coordinate by itself and leave the spare ones undefined.
//!
//! ```text
//! sample combine(%t, %s), %uv      =>      sample(t, s, %uv.x, %uv.y, undef, undef, 0, 0, undef, undef)
//! ```

use base::{Diagnostic, Result};
use ir::{
    Builder, BuiltIn, Dim, Global, ImageOp, ImageOperands, ImageType, Module, Op, Operands, ResourceKind, Rewrite,
    Scalar, Type, Value,
};
use raise::Handle;
use raise::direct3d::{Options, Version};

use super::buffers::{join_words, mark_shared, split_words, update};
use super::handles::Handles;
use super::path::{assemble, by, lanes_of, part_type};
use super::{Instruction, core_op, rewrite};
use crate::operation::{Operation, absent};

pub fn lower(module: &mut Module, handles: &Handles, options: &Options) -> Result<()> {
    let may_use_image = |op| matches!(op, Op::Image(..) | Op::Atomic(..) | Op::Raw(_));
    rewrite(module, may_use_image, |b, &Instruction { op, ty, ref operands, .. }| {
        Ok(Rewrite::Replace(match op {
            Op::Image(op, mask) => {
                let texture = Texture::trace(b, operands[0], handles, options)?;
                texture.operation(b, op, ty, ImageOperands::unpack(mask, operands))?
            }
            Op::Atomic(atomic, ..)
                if let Some((Op::TexelPointer, &[image, at, _])) = b.function.definition(operands[0]) =>
            {
                let texture = Texture::trace(b, image, handles, options)?;
                if texture.image.multisampled {
                    return Err(Diagnostic::error(b.span, "Direct3D has no atomic operations on multisampled images"));
                }
                let at = lanes_of(b, at);
                update(b, atomic, b.pointee(operands[0]), texture.handle, &at, &operands[1..])
            }
            _ if core_op(b.module, op) == Some(spirv::Op::ImageSparseTexelsResident) => {
                b.emit(Op::Convert, ty, operands)
            }
            _ => return Ok(Rewrite::Keep),
        }))
    })
}

struct Texture<'a> {
    global: Global,
    handle: Value,
    sampler: Option<(Value, ResourceKind)>,
    image: ImageType,
    /// What the calls are overloaded on, which for texels of 64 bits is their halves.
    scalar: Scalar,
    /// How many lanes the texels are declared with.
    lanes: u32,
    options: &'a Options,
}

/// Adds the lanes of `value`, and then absent operands until there are `count`.
fn spread(b: &mut Builder<'_>, value: Option<Value>, count: usize, operands: &mut Operands) {
    let end = operands.len() + count;
    if let Some(value) = value {
        operands.extend(lanes_of(b, value));
    }
    operands.resize(end, absent(b));
}

/// Whether `offset` fits the four bits a lane that Direct3D's instructions have for one; `None` if it is not known.
fn fits_instruction(b: &mut Builder<'_>, offset: Value) -> Option<bool> {
    let mut fits = true;
    for lane in lanes_of(b, offset) {
        fits &= (-8..8).contains(&b.module.as_number(lane)?.to_integer());
    }
    Some(fits)
}

impl<'a> Texture<'a> {
    fn trace(b: &mut Builder<'_>, value: Value, handles: &Handles, options: &'a Options) -> Result<Self> {
        let (texture, sampler) = Handle::trace(b, value)?;
        let image = texture.image(b.module)?;
        let resource_of = |b: &Builder<'_>, global: Global| b.module.globals[global].resource.unwrap_or_default();
        let texel = resource_of(b, texture.global).texel;
        let scalar = match texel {
            _ if image.scalar.bits() == 64 => Scalar::U32,
            Some(texel) if texel.scalar.bits() == 16 => texel.scalar,
            _ => image.scalar,
        };
        Ok(Self {
            global: texture.global,
            handle: handles.of(b, &texture),
            sampler: sampler.map(|sampler| (handles.of(b, &sampler), resource_of(b, sampler.global).kind)),
            image,
            scalar,
            lanes: texel.map_or(4, |texel| texel.lanes),
            options,
        })
    }

    fn operation(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        raise::divide_projective(b, &mut operands);
        for float in
            [&mut operands.reference, &mut operands.bias, &mut operands.ddx, &mut operands.ddy, &mut operands.min_lod]
        {
            *float = float.map(|value| b.convert(value, Scalar::F32));
        }
        let is_sampled = matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::Lod);
        let scalar = if is_sampled { Scalar::F32 } else { Scalar::I32 };
        operands.coordinate = operands.coordinate.map(|value| b.convert(value, scalar));
        operands.lod = operands.lod.map(|value| b.convert(value, scalar));
        operands.offset = operands.offset.map(|value| b.convert(value, Scalar::I32));
        operands.sample = operands.sample.map(|value| b.convert(value, Scalar::I32));
        if self.is_writable()
            && matches!(op, ImageOp::Read | ImageOp::Write)
            && operands.lod.take().is_some_and(|level| b.module.as_u32(level) != Some(0))
        {
            return Err(Diagnostic::error(b.span, "in Direct3D a storage image has only one level"));
        }
        let loaded = match (op, operands.offsets) {
            (ImageOp::Gather, Some(offsets)) if !operands.sparse => {
                return raise::gather_each_offset(b, ty, &operands, offsets, |b, op, it| self.operation(b, op, ty, it));
            }
            (ImageOp::Gather, None) if operands.lod.or(operands.bias).is_none() => self.gather(b, &operands)?,
            (ImageOp::Gather, _) => return Err(Diagnostic::unsupported(b.span, "this kind of gather in DXIL")),
            (ImageOp::Sample, _) => self.sample(b, operands)?,
            (ImageOp::Read, _) => self.read(b, operands),
            (ImageOp::Write, _) => return Ok(self.write(b, &operands)),
            (ImageOp::Lod, _) => return self.level_of_detail(b, ty, &operands),
            _ => return Ok(self.measure(b, op, ty, operands.lod)),
        };
        if !operands.sparse {
            return Ok(self.texel(b, loaded, ty));
        }
        let texel = self.texel(b, loaded, part_type(b.module, ty, 1));
        // DXIL lets nothing but this test see the code, so the shader gets its outcome instead.
        let code = Operation::Status.emit(b, Type::U32, &[loaded]);
        let status = Operation::CheckAccessFullyMapped.emit(b, Type::BOOL, &[code]);
        Ok(raise::with_residency(b, ty, status, texel))
    }

    /// What a call has `loaded`, as the `ty` of the IR's operation.
    fn texel(&self, b: &mut Builder<'_>, loaded: Value, ty: Type) -> Value {
        let mut lanes = Operands::new();
        for lane in 0..ty.lanes() {
            let value = match self.image.scalar.bits() {
                64 if lane >= 2 => b.constant(ty.with_lanes(1), u32::from(lane == 3)),
                64 => {
                    let words = [0, 1].map(|half| b.extract(loaded, 2 * lane + half));
                    join_words(b, self.image.scalar, words)
                }
                _ => b.extract(loaded, lane),
            };
            lanes.push(b.emit(Op::Convert, ty.with_lanes(1), &[value]));
        }
        assemble(b, ty, &lanes)
    }

    /// The texture, the sampler, so many coordinates, and so many offsets.
    fn sampling_operands(&self, b: &mut Builder<'_>, operands: &ImageOperands, counts: [usize; 2]) -> Result<Operands> {
        let Some((sampler, kind)) = self.sampler else {
            return Err(Diagnostic::unsupported(b.span, "sampling without a sampler in DXIL"));
        };
        if self.image.scalar.bits() == 64 {
            return Err(Diagnostic::error(b.span, "Direct3D cannot sample texels of 64 bits"));
        }
        if operands.reference.is_none() && kind == ResourceKind::ComparisonSampler {
            let what = "asking for the level of detail through a sampler that compares depths";
            self.options.require(what, Version(6, 8))?;
        }
        let mut all = Operands::from_slice(&[self.handle, sampler]);
        spread(b, operands.coordinate, counts[0], &mut all);
        let no_offset =
            (self.image.dim != Dim::Cube).then(|| b.zero(Type::vector(Scalar::I32, self.image.dimensions())));
        spread(b, operands.offset.or(no_offset), counts[1], &mut all);
        Ok(all)
    }

    fn sample(&self, b: &mut Builder<'_>, mut operands: ImageOperands) -> Result<Value> {
        if self.scalar.is_integer() {
            self.options.require("sampling a texture of integers", Version(6, 7))?;
        }
        if let Some(offset) = operands.offset {
            match fits_instruction(b, offset) {
                Some(true) => {}
                Some(false) => return Err(Diagnostic::error(b.span, "Direct3D samples only at offsets from -8 to 7")),
                None => self
                    .options
                    .require("sampling at an offset that is not constant", Version(6, 7))?,
            }
        }
        let is_zero = |value: Option<Value>| value.and_then(|it| b.module.as_splat(it)).is_some_and(|it| !it.to_bool());
        let compares = operands.reference.is_some();
        let choices = if compares && (is_zero(operands.lod) || is_zero(operands.ddx) && is_zero(operands.ddy)) {
            operands = ImageOperands { lod: None, ddx: None, ddy: None, ..operands };
            [Operation::SampleCmpLevelZero; 2]
        } else if operands.lod.is_some() {
            [Operation::SampleLevel, Operation::SampleCmpLevel]
        } else if operands.ddx.is_some() {
            [Operation::SampleGrad, Operation::SampleCmpGrad]
        } else if operands.bias.is_some() {
            [Operation::SampleBias, Operation::SampleCmpBias]
        } else {
            [Operation::Sample, Operation::SampleCmp]
        };
        let operation = choices[usize::from(compares)];
        let mut all = self.sampling_operands(b, &operands, [4, 3])?;
        all.extend(operands.reference);
        all.extend(operands.lod);
        if let Some(bias) = operands.bias {
            // The validator refuses a constant outside the range that the hardware clamps to.
            let known = b.module.as_number(bias).map(|it| (it.to_float() as f32).clamp(-16.0, 15.99));
            all.push(known.map_or(bias, |bias| b.number(bias)));
        }
        for gradient in [operands.ddx, operands.ddy].into_iter().flatten() {
            spread(b, Some(gradient), 3, &mut all);
        }
        let takes_clamp = all.len() + 1 < operation.row().letters.len();
        if takes_clamp {
            spread(b, operands.min_lod, 1, &mut all);
        }
        Ok(operation.emit_parts(b, self.scalar, 4, &all))
    }

    fn gather(&self, b: &mut Builder<'_>, operands: &ImageOperands) -> Result<Value> {
        let mut all = self.sampling_operands(b, operands, [4, 2])?;
        let Some(channel) = operands.component.map_or(Some(0), |channel| b.module.as_u32(channel)) else {
            return Err(Diagnostic::unsupported(b.span, "gathering a channel that is not known in DXIL"));
        };
        all.push(b.number(channel.min(3)));
        all.extend(operands.reference);
        let operation = if operands.reference.is_some() {
            Operation::GatherCmp
        } else {
            Operation::Gather
        };
        Ok(operation.emit_parts(b, self.scalar, 4, &all))
    }

    fn level_of_detail(&self, b: &mut Builder<'_>, ty: Type, operands: &ImageOperands) -> Result<Value> {
        let shared = self.sampling_operands(b, operands, [3, 0])?;
        let levels = [true, false].map(|is_clamped| {
            let mut all = shared.clone();
            all.push(b.number(is_clamped));
            Operation::CalculateLod.emit(b, Type::F32, &all)
        });
        Ok(assemble(b, ty, &levels))
    }

    fn is_writable(&self) -> bool {
        self.image.storage && self.image.dim != Dim::SubpassData
    }

    fn has_levels(&self) -> bool {
        !self.is_writable() && !self.image.multisampled && self.image.dim != Dim::Buffer
    }

    fn read(&self, b: &mut Builder<'_>, mut operands: ImageOperands) -> Value {
        if self.image.dim == Dim::SubpassData {
            // `declare_subpass_position` has put it in the signature.
            let position = raise::load_built_in(b, BuiltIn::FragCoord, Type::vector(Scalar::F32, 4));
            let position = b.resize(position, 2);
            operands.coordinate = Some(b.convert(position, Scalar::I32));
        }
        if let Some(offset) = operands
            .offset
            .take_if(|it| self.is_writable() || fits_instruction(b, *it) != Some(true))
            && let Some(at) = operands.coordinate
        {
            let offset = b.resize(offset, b.type_of(at).lanes());
            operands.coordinate = Some(b.op(Op::Add, &[at, offset]));
        }
        let mut all = Operands::from_slice(&[self.handle]);
        let choices = if self.image.dim == Dim::Buffer {
            spread(b, operands.coordinate, 2, &mut all);
            [Operation::BufferFetch, Operation::BufferLoad]
        } else {
            let first_level = self.has_levels().then(|| b.number(0));
            spread(b, operands.sample.or(operands.lod).or(first_level), 1, &mut all);
            spread(b, operands.coordinate, 3, &mut all);
            spread(b, operands.offset, 3, &mut all);
            [Operation::TextureFetch, Operation::TextureLoad]
        };
        let loaded = choices[usize::from(self.is_writable())].emit_parts(b, self.scalar, 4, &all);
        mark_shared(b, loaded, self.global);
        loaded
    }

    fn write(&self, b: &mut Builder<'_>, operands: &ImageOperands) -> Value {
        let is_buffer = self.image.dim == Dim::Buffer;
        let mut all = Operands::from_slice(&[self.handle]);
        spread(b, operands.coordinate, if is_buffer { 2 } else { 3 }, &mut all);
        let mut lanes = operands.texel.map(|texel| lanes_of(b, texel)).unwrap_or_default();
        lanes.truncate(self.lanes as usize);
        lanes = match self.image.scalar.bits() {
            64 => lanes.into_iter().flat_map(|lane| split_words(b, lane)).collect(),
            _ => lanes.into_iter().map(|lane| b.convert(lane, self.scalar)).collect(),
        };
        // All four lanes are written, and none may be undefined.
        all.extend((0..4).map(|lane| lanes.get(lane).copied().unwrap_or(lanes[0])));
        all.push(b.number(15u32));
        all.extend(operands.sample);
        let operation = match operands.sample {
            Some(_) => Operation::TextureStoreSample,
            None if is_buffer => Operation::BufferStore,
            None => Operation::TextureStore,
        };
        operation.emit(b, Type::VOID, &all)
    }

    /// The last of the four dimensions is the number of levels or of samples.
    fn measure(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, lod: Option<Value>) -> Value {
        let mut all = Operands::from_slice(&[self.handle]);
        let takes_level = !self.image.multisampled && self.image.dim != Dim::Buffer;
        let level = takes_level.then(|| lod.unwrap_or_else(|| b.number(0)));
        spread(b, level, 1, &mut all);
        let dimensions = Operation::GetDimensions.emit_parts(b, Scalar::U32, 4, &all);
        let mut lanes = Operands::new();
        for lane in 0..ty.lanes() {
            let mut size = b.extract(dimensions, if op == ImageOp::Size { lane } else { 3 });
            // A cube that is written is declared as an array of its faces.
            if self.image.storage && self.image.dim == Dim::Cube && lane == 2 {
                size = by(b, Op::Div, size, 6);
            }
            lanes.push(b.emit(Op::Convert, ty.with_lanes(1), &[size]));
        }
        assemble(b, ty, &lanes)
    }
}

/// A subpass input is a texture that is read at the pixel's position, which the signature must then have.
pub fn declare_subpass_position(module: &mut Module) {
    let is_subpass = |global| {
        let image = module.types.as_image(module.types.innermost(module.pointer_of(global).pointee));
        image.is_some_and(|image| image.dim == Dim::SubpassData)
    };
    if module.globals.handles().any(is_subpass) {
        let position = raise::built_in(module, BuiltIn::FragCoord, ir::Space::Input, Type::vector(Scalar::F32, 4));
        module.entry_points[0].interface.push(position);
    }
}
