//! Writes image operations as calls of the methods of Metal's textures.

use base::{Diagnostic, Result, Span};
use ir::{
    Atomic, Builder, BuiltIn, Dim, Effect, ImageOp, ImageOperands, ImageType, Inst, Op, Operands, Scalar, Type, Value,
};
use passes::resources::Usage;

use super::Options;
use super::emulate::shapes::layer_of_subpass;
use super::native::Native;

/// The texture that one instruction works on.
pub struct Texture<'a> {
    pub value: Value,
    pub sampler: Option<Value>,
    pub image: ImageType,
    /// What the whole shader does with it.
    pub usage: Usage,
    /// That of the instruction.
    pub effect: Effect,
    pub options: &'a Options,
}

/// A method that gives a texel, and its twin that also tells whether the texel is resident.
#[derive(Clone, Copy)]
struct Method(Native, Native);

impl Texture<'_> {
    fn dim(&self) -> Dim {
        match self.image.dim {
            Dim::Rect | Dim::SubpassData => Dim::Dim2D,
            dim => dim,
        }
    }

    /// Emits `op`, which gives a `ty`.
    pub fn operation(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        raise::divide_projective(b, &mut operands);
        match (op, operands.offsets) {
            (ImageOp::Gather, Some(offsets)) if !operands.sparse => {
                raise::gather_each_offset(b, ty, &operands, offsets, |b, op, operands| self.sample(b, op, ty, operands))
            }
            (ImageOp::Sample | ImageOp::Gather, None) => self.sample(b, op, ty, operands),
            (ImageOp::Read | ImageOp::Write, _) => self.texel(b, ty, operands),
            (ImageOp::Size, _) => Ok(self.size(b, ty, operands.lod)),
            (ImageOp::Levels, _) => Ok(self.count(b, ty, Native::Levels, None)),
            (ImageOp::Samples, _) => Ok(self.count(b, ty, Native::Samples, None)),
            (ImageOp::Lod, _) => self.level_of_detail(b, ty, &operands),
            _ => Err(Diagnostic::unsupported(b.span, "a sparse gather with four offsets in MSL")),
        }
    }

    fn level_of_detail(&self, b: &mut Builder<'_>, ty: Type, operands: &ImageOperands) -> Result<Value> {
        if self.dim() == Dim::Dim1D {
            return Ok(b.zero(ty));
        }
        self.options.require("asking for the level of detail", [(2, 2); 2])?;
        let arguments: Operands = [Some(self.value), self.sampler, operands.coordinate]
            .into_iter()
            .flatten()
            .collect();
        Ok(b.construct_with(ty, |b, lane| {
            let method = if lane == 0 { Native::ClampedLod } else { Native::UnclampedLod };
            method.emit(b, Type::F32, &arguments)
        }))
    }

    /// Samples or gathers.
    fn sample(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        let is_gather = op == ImageOp::Gather;
        let compares = operands.reference.is_some();
        self.check_sparse(&operands)?;

        let mut arguments = Operands::from_slice(&[self.value]);
        arguments.extend(self.sampler);
        self.pass_position(b, &mut operands, &mut arguments);
        arguments.extend(operands.reference);
        if compares && !is_gather {
            self.limit_comparison(b, &mut operands)?;
        }
        // A 1D texture has one level.
        if self.dim() != Dim::Dim1D {
            if is_gather && operands.lod.or(operands.bias).is_some() {
                return Err(Diagnostic::error(b.span, "Metal cannot gather at a chosen level"));
            }
            self.pass_level(b, &operands, &mut arguments)?;
        }
        self.pass_offset_and_component(b, &operands, &mut arguments);

        let method = match self.effect {
            _ if is_gather && compares => Method(Native::GatherCompare, Native::SparseGatherCompare),
            _ if is_gather => Method(Native::Gather, Native::SparseGather),
            Effect::Pure if compares => Method(Native::SampleCompareLevel, Native::SparseSampleCompareLevel),
            Effect::Pure => Method(Native::SampleLevel, Native::SparseSampleLevel),
            _ if compares => Method(Native::SampleCompare, Native::SparseSampleCompare),
            _ => Method(Native::Sample, Native::SparseSample),
        };
        let lanes = if self.image.depth && !is_gather { 1 } else { 4 };
        Ok(call(b, method, &operands, &arguments, Type::vector(self.image.scalar, lanes), ty))
    }

    /// Passes the position, and the layer if there are those. A 1D texture takes no offset, so that is added here.
    fn pass_position(&self, b: &mut Builder<'_>, operands: &mut ImageOperands, arguments: &mut Operands) {
        let coordinate = b.convert(operands.coordinate.unwrap_or(self.value), Scalar::F32);
        let dimensions = b.type_of(coordinate).lanes() - u32::from(self.image.arrayed);
        let mut position = raise::lanes(b, coordinate, 0, dimensions);
        if self.dim() == Dim::Dim1D
            && let Some(offset) = operands.offset.take()
        {
            let offset = b.convert(offset, Scalar::F32);
            let width = self.count(b, Type::F32, Native::Width, None);
            let step = b.op(Op::Div, &[offset, width]);
            position = b.op(Op::Add, &[position, step]);
        }
        arguments.push(position);
        if self.image.arrayed {
            let layer = b.extract(coordinate, dimensions);
            arguments.push(Native::NearestLayer.emit(b, Type::U32, &[layer]));
        }
    }

    /// Until MSL 2.3, macOS compares with neither a bias nor gradients. Zeros can be said without them.
    fn limit_comparison(&self, b: &mut Builder<'_>, operands: &mut ImageOperands) -> Result<()> {
        let since = [(2, 3), (1, 1)];
        if self.options.offers(since) {
            return Ok(());
        }
        let is_zero = |value: Value| b.module.as_splat(value).is_some_and(|number| number.to_float() == 0.0);
        if ![operands.bias, operands.ddx, operands.ddy].into_iter().flatten().all(is_zero) {
            return Err(self.options.refuse("comparing depths with a bias or with gradients", since));
        }
        if operands.ddx.is_some() {
            operands.lod = Some(b.number(0f32));
        }
        *operands = ImageOperands { bias: None, ddx: None, ddy: None, ..*operands };
        Ok(())
    }

    fn pass_level(&self, b: &mut Builder<'_>, operands: &ImageOperands, arguments: &mut Operands) -> Result<()> {
        if let Some(bias) = operands.bias {
            arguments.push(Native::Bias.emit_option(b, &[bias]));
        }
        if let Some(lod) = operands.lod {
            arguments.push(Native::Level.emit_option(b, &[lod]));
        }
        if let Some((ddx, ddy)) = operands.ddx.zip(operands.ddy) {
            let gradient = match self.dim() {
                Dim::Cube => Native::GradientCube,
                Dim::Dim3D => Native::Gradient3D,
                _ => Native::Gradient2D,
            };
            arguments.push(gradient.emit_option(b, &[ddx, ddy]));
        }
        if let Some(least) = operands.min_lod {
            self.options.require("a least level of detail", [(2, 2); 2])?;
            arguments.push(Native::LeastLevel.emit_option(b, &[least]));
        }
        Ok(())
    }

    /// The first component goes without saying. Any other follows an offset, which only a cube has none of.
    fn pass_offset_and_component(&self, b: &mut Builder<'_>, operands: &ImageOperands, arguments: &mut Operands) {
        let component = operands
            .component
            .filter(|&it| !self.image.depth && b.module.as_u32(it) != Some(0));
        if let Some(offset) = operands.offset {
            arguments.push(b.convert(offset, Scalar::I32));
        } else if component.is_some() && self.dim() != Dim::Cube {
            arguments.push(b.zero(Type::vector(Scalar::I32, 2)));
        }
        let Some(component) = component else { return };
        arguments.push(match b.module.as_u32(component) {
            Some(1) => Native::ComponentY.emit_option(b, &[]),
            Some(2) => Native::ComponentZ.emit_option(b, &[]),
            Some(_) => Native::ComponentW.emit_option(b, &[]),
            None => Native::Component.emit_option(b, &[component]),
        });
    }

    fn check_sparse(&self, operands: &ImageOperands) -> Result<()> {
        if !operands.sparse {
            return Ok(());
        }
        if matches!(self.dim(), Dim::Dim1D | Dim::Buffer) {
            return Err(Diagnostic::error(Span::NONE, "Metal has no sparse 1D textures or texel buffers"));
        }
        self.options.require("a sparse texture", [(2, 3), (2, 2)])
    }

    /// The arguments that pick a texel: its position, then its face and its layer where there are those.
    fn address(&self, b: &mut Builder<'_>, coordinate: Value) -> Operands {
        let coordinate = b.convert(coordinate, Scalar::U32);
        let is_cube = self.dim() == Dim::Cube;
        let dimensions = if is_cube {
            2
        } else {
            b.type_of(coordinate).lanes() - u32::from(self.image.arrayed)
        };
        let mut address = Operands::from_slice(&[raise::lanes(b, coordinate, 0, dimensions)]);
        if is_cube && self.image.arrayed {
            let slice = b.extract(coordinate, dimensions);
            let faces = b.number(6u32);
            address.push(b.op(Op::Rem, &[slice, faces]));
            address.push(b.op(Op::Div, &[slice, faces]));
        } else if is_cube || self.image.arrayed {
            address.push(b.extract(coordinate, dimensions));
        }
        address
    }

    /// Reads or writes.
    fn texel(&self, b: &mut Builder<'_>, ty: Type, operands: ImageOperands) -> Result<Value> {
        let mut coordinate = operands.coordinate.unwrap_or(self.value);
        if self.image.dim == Dim::SubpassData {
            if self.options.framebuffer_fetch {
                return Ok(Native::Attachment.emit(b, ty, &[self.value]));
            }
            let position = raise::load_built_in(b, BuiltIn::FragCoord, Type::vector(Scalar::F32, 4));
            coordinate = b.resize(position, 2);
            if let Some(layer) = layer_of_subpass(self.options) {
                let parts = [b.convert(coordinate, Scalar::U32), raise::load_built_in(b, layer, Type::U32)];
                coordinate = b.construct(Type::vector(Scalar::U32, 3), &parts);
            }
        } else if let Some(offset) = operands.offset {
            let [at, offset] = [coordinate, offset].map(|it| b.convert(it, Scalar::I32));
            let offset = b.resize(offset, b.type_of(at).lanes());
            coordinate = b.op(Op::Add, &[at, offset]);
        }
        self.check_sparse(&operands)?;

        let mut arguments = Operands::from_slice(&[self.value]);
        if let Some(texel) = operands.texel {
            arguments.push(b.convert(texel, self.image.scalar));
        }
        arguments.extend(self.address(b, coordinate));
        if let Some(last) = operands.sample.or(self.level(b, operands.lod)) {
            arguments.push(b.convert(last, Scalar::U32));
        }
        if operands.texel.is_some() {
            return Ok(Native::Write.emit(b, ty, &arguments));
        }

        if self.usage.contains(Usage::WRITTEN) && !self.options.no_texture_fences {
            // Without this, a thread need not see what it has written itself.
            Native::Fence.emit(b, Type::VOID, &[self.value]);
        }
        let method = match self.effect {
            Effect::Pure => Method(Native::Fetch, Native::SparseFetch),
            Effect::Read => Method(Native::Read, Native::SparseRead),
            _ => Method(Native::VolatileRead, Native::SparseVolatileRead),
        };
        let lanes = if self.image.depth { 1 } else { 4 };
        Ok(call(b, method, &operands, &arguments, Type::vector(self.image.scalar, lanes), ty))
    }

    /// `lod`, unless it is the first level or the texture has no others.
    fn level(&self, b: &Builder<'_>, lod: Option<Value>) -> Option<Value> {
        let has_levels = !matches!(self.dim(), Dim::Dim1D | Dim::Buffer) && !self.image.multisampled;
        lod.filter(|&lod| has_levels && b.module.as_u32(lod) != Some(0))
    }

    /// Calls a method that gives a `uint`, and makes a `ty` of that.
    fn count(&self, b: &mut Builder<'_>, ty: Type, method: Native, level: Option<Value>) -> Value {
        let mut arguments = Operands::from_slice(&[self.value]);
        arguments.extend(level);
        let count = method.emit(b, Type::U32, &arguments);
        b.emit(Op::Convert, ty, &[count])
    }

    fn size(&self, b: &mut Builder<'_>, ty: Type, lod: Option<Value>) -> Value {
        let level = self.level(b, lod).map(|lod| b.convert(lod, Scalar::U32));
        let size = b.construct_with(ty.with_scalar(Scalar::U32), |b, lane| match lane {
            _ if self.image.arrayed && lane + 1 == ty.lanes() => self.count(b, Type::U32, Native::Layers, None),
            0 => self.count(b, Type::U32, Native::Width, level),
            1 => self.count(b, Type::U32, Native::Height, level),
            _ => self.count(b, Type::U32, Native::Depth, level),
        });
        b.emit(Op::Convert, ty, &[size])
    }

    /// Metal's atomic methods take and give four lanes, of which the first counts.
    pub fn atomic(&self, b: &mut Builder<'_>, inst: Inst, atomic: Atomic, coordinate: Value) -> Value {
        let ty = b.function[inst].ty;
        let scalars = Operands::from_slice(&b.function.operands(inst)[1..]);
        let values: Operands = scalars.into_iter().map(|value| b.splat(value, 4)).collect();
        let mut arguments = Operands::from_slice(&[self.value]);
        arguments.extend(self.address(b, coordinate));
        let method = match atomic {
            Atomic::CompareExchange => return compare_exchange(b, arguments, values[0], values[1]),
            Atomic::Load => Native::TexelLoad,
            Atomic::Store => Native::TexelStore,
            Atomic::Exchange => Native::TexelExchange,
            Atomic::Add => Native::TexelAdd,
            Atomic::Sub => Native::TexelSub,
            Atomic::Min => Native::TexelMin,
            Atomic::Max => Native::TexelMax,
            Atomic::And => Native::TexelAnd,
            Atomic::Or => Native::TexelOr,
            Atomic::Xor => Native::TexelXor,
        };
        arguments.extend(values);
        if ty == Type::VOID {
            return method.emit(b, ty, &arguments);
        }
        let found = method.emit(b, ty.with_lanes(4), &arguments);
        b.extract(found, 0)
    }
}

/// Calls `method`, whose texel has the type `given`, and makes the `result` of the instruction from that.
fn call(
    b: &mut Builder<'_>,
    Method(plain, sparse): Method,
    operands: &ImageOperands,
    arguments: &[Value],
    given: Type,
    result: Type,
) -> Value {
    if !operands.sparse {
        let texel = plain.emit(b, given, arguments);
        return raise::complete_texel(b, texel, result);
    }
    let color_type = ir::OpaqueData { op: spirv::Op::ImageSparseRead, operands: vec![ir::OpaqueOperand::Type(given)] };
    let color_type = b.module.types.opaque(color_type);
    let color = sparse.emit(b, color_type, arguments);
    let code = Native::Residency.emit(b, Type::U32, &[color]);
    let texel = Native::SparseValue.emit(b, given, &[color]);
    let texel = raise::complete_texel(b, texel, b.module.types.part(result, 1).unwrap_or_default());
    raise::with_residency(b, result, code, texel)
}

/// The weak exchange may fail although the values are equal, and is then tried again. The `arguments` are the texture
/// and the texel's address.
fn compare_exchange(b: &mut Builder<'_>, mut arguments: Operands, wanted: Value, expected: Value) -> Value {
    let method = match arguments.len() {
        2 => Native::TexelCompareExchange,
        3 => Native::SliceCompareExchange,
        _ => Native::CubeArrayCompareExchange,
    };
    let found = b.spill(expected);
    arguments.extend([found, wanted]);
    let target = b.reserve();
    let body = b.block(|b| {
        let exchanged = method.emit(b, Type::BOOL, &arguments);
        let seen = b.load(found);
        let lanes = [seen, expected].map(|texel| b.extract(texel, 0));
        let differs = b.op(Op::NotEqual, &lanes);
        let done = b.op(Op::Or, &[exchanged, differs]);
        b.if_then(done, |b| b.exit(Op::Break(target)));
    });
    let continuing = b.block(|_| {});
    b.finish(target, Op::Loop { body, continuing }, &[]);
    let seen = b.load(found);
    b.extract(seen, 0)
}
