//! Writes image operations as calls of the methods of Metal's textures.

use base::{Diagnostic, Result, SideTable};
use ir::{
    Atomic, Builder, BuiltIn, Dim, Effect, Global, ImageOp, ImageOperands, ImageType, Inst, Module, Op, Operands,
    Rewrite, Scalar, Type, Value,
};
use passes::resources::Usage;

use super::Options;
use crate::common::{SpeltCall, spelt};
use raise::{Handle, SplitSamplers};

/// Whether `global` is a subpass input that is read straight from its attachment.
pub fn is_fetched(module: &Module, global: Global, options: &Options) -> bool {
    options.framebuffer_fetch
        && module.types.as_image(module.pointer_of(global).pointee).is_some_and(|it| it.dim == Dim::SubpassData)
}

/// Decides which images are depth textures, and splits off their samplers.
///
/// An array may hold both kinds. If the code also reads colours from it, it is one of colour textures, and each
/// comparison takes another view of its element.
pub fn declare(module: &mut Module, usage: &SideTable<Global, Usage>) -> SplitSamplers {
    let mut is_mixed = SideTable::<Global, bool>::default();
    for global in module.globals.handles() {
        if usage[global].contains(Usage::COMPARED) && module.types.is_array(module.pointer_of(global).pointee) {
            is_mixed[global] = usage[global].contains(Usage::SAMPLED) || has_texel_read(module, global);
        }
    }
    raise::retype_images(module, |global, image| {
        let may_be_depth = matches!(image.dim, Dim::Dim2D | Dim::Cube) && !image.storage && image.scalar == Scalar::F32;
        let depth = match may_be_depth {
            true if is_mixed[global] => false,
            true if image.depth => true,
            _ => usage[global].contains(Usage::COMPARED),
        };
        ImageType { depth, ..image }
    });
    raise::split_combined(module)
}

fn has_texel_read(module: &Module, global: Global) -> bool {
    let reads_it = |function: &ir::Function, inst: Inst| {
        let Some((Op::Image(ImageOp::Read, _), &[mut image, ..])) = function.definition(inst.into()) else {
            return false;
        };
        while let Some((_, &[inner, ..])) = function.definition(image) {
            image = inner;
        }
        image == global.into()
    };
    module.functions.values().any(|function| function.walk().any(|inst| reads_it(function, inst)))
}

/// Gives the kinds of colour texture that need a view as a depth texture.
pub fn lower(
    module: &mut Module,
    samplers: &SplitSamplers,
    usage: &SideTable<Global, Usage>,
    options: &Options,
) -> Result<Vec<ImageType>> {
    let mut depth_views: Vec<ImageType> = Vec::new();
    module.rewrite_only(raise::uses_image, |b, inst| {
        let operands = Operands::from_slice(b.function.operands(inst));
        let texel =
            operands.first().and_then(|&first| b.function.definition(first)).filter(|it| it.0 == Op::TexelPointer);
        let texel = texel.map(|it| Operands::from_slice(it.1));
        let value = match (b.function[inst].op, texel) {
            (Op::Image(op, mask), _) => {
                let (image, sampler) = samplers.trace(b, operands[0])?;
                let texture = Texture::new(b, &image, sampler, usage[image.global], options)?;
                let mut texture = Texture { effect: b.module.effect(b.function, inst), ..texture };
                if mask.contains(ir::ImageMask::REFERENCE) && !texture.image.depth {
                    let ImageType { dim, arrayed, .. } = texture.image;
                    if !depth_views.iter().any(|known| (known.dim, known.arrayed) == (dim, arrayed)) {
                        depth_views.push(texture.image);
                    }
                    texture.image.depth = true;
                    texture.value = spelt(b, "as_depth($0)", Effect::Pure, b.type_of(texture.value), &[texture.value]);
                }
                texture.operation(b, op, b.function[inst].ty, ImageOperands::unpack(mask, &operands))?
            }
            (Op::Atomic(atomic, ..), Some(texel)) => {
                let (image, _) = Handle::trace(b, texel[0])?;
                Texture::new(b, &image, None, usage[image.global], options)?.atomic(b, inst, atomic, texel[1])
            }
            _ => return Ok(Rewrite::Keep),
        };
        Ok(Rewrite::Replace(value))
    })?;
    Ok(depth_views)
}

struct Texture<'a> {
    value: Value,
    sampler: Option<Value>,
    image: ImageType,
    usage: Usage,
    effect: Effect,
    options: &'a Options,
}

impl<'a> Texture<'a> {
    fn new(
        b: &mut Builder<'_>,
        handle: &Handle,
        sampler: Option<Handle>,
        usage: Usage,
        options: &'a Options,
    ) -> Result<Self> {
        let (image, sampler) = (handle.image(b.module)?, sampler.map(|it| it.load(b)));
        Ok(Self { value: handle.load(b), sampler, image, usage, effect: Effect::Write, options })
    }

    /// Metal has no 1D depth textures, so those are 2D.
    fn dim(&self) -> Dim {
        match self.image.dim {
            Dim::Dim1D if self.image.depth => Dim::Dim2D,
            Dim::Rect | Dim::SubpassData => Dim::Dim2D,
            dim => dim,
        }
    }

    fn operation(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        raise::divide_projective(b, &mut operands);
        if self.image.dim == Dim::Dim1D && self.image.depth {
            raise::lift_1d(b, &mut operands);
        }
        match (op, operands.offsets) {
            (ImageOp::Gather, Some(offsets)) if !operands.sparse => {
                raise::gather_each_offset(b, ty, &operands, offsets, |b, op, operands| self.sample(b, op, ty, operands))
            }
            (ImageOp::Sample | ImageOp::Gather, None) => self.sample(b, op, ty, operands),
            (ImageOp::Read | ImageOp::Write, _) => self.texel(b, ty, operands),
            (ImageOp::Size, _) => Ok(self.size(b, ty, operands.lod)),
            (ImageOp::Levels, _) => Ok(self.count(b, ty, "get_num_mip_levels", None)),
            (ImageOp::Samples, _) => Ok(self.count(b, ty, "get_num_samples", None)),
            (ImageOp::Lod, _) if self.dim() == Dim::Dim1D => Ok(b.zero(ty)),
            (ImageOp::Lod, _) => {
                self.options.require("asking for the level of detail", [(2, 2); 2])?;
                Ok(b.construct_with(ty, |b, lane| {
                    let mut call = SpeltCall::method(
                        self.value,
                        ["calculate_clamped_lod", "calculate_unclamped_lod"][lane as usize % 2],
                    );
                    call.pass(self.sampler).pass(operands.coordinate).emit(b, self.effect, Type::F32)
                }))
            }
            _ => Err(Diagnostic::unsupported(b.span, "a sparse gather with four offsets in MSL")),
        }
    }

    fn sample(&self, b: &mut Builder<'_>, op: ImageOp, ty: Type, mut operands: ImageOperands) -> Result<Value> {
        let coordinate = b.convert(operands.coordinate.unwrap_or(self.value), Scalar::F32);
        let dimensions = b.type_of(coordinate).lanes() - u32::from(self.image.arrayed);
        let mut position = raise::lanes(b, coordinate, 0, dimensions);
        let (is_line, is_gather) = (self.dim() == Dim::Dim1D, op == ImageOp::Gather);
        if let Some(offset) = operands.offset.take_if(|_| is_line) {
            let (offset, width) = (b.convert(offset, Scalar::F32), self.count(b, Type::F32, "get_width", None));
            let step = b.op(Op::Div, &[offset, width]);
            position = b.op(Op::Add, &[position, step]);
        }
        let name =
            [if is_gather { "gather" } else { "sample" }, operands.reference.map_or("", |_| "_compare")].concat();
        let mut call = self.call(&name, &operands)?;
        call.pass(self.sampler).pass([position]);
        if self.image.arrayed {
            call.pass_as("uint(rint($))", &[b.extract(coordinate, dimensions)]);
        }
        call.pass(operands.reference);
        if operands.reference.is_some() && !is_gather {
            self.limit_comparison(b, &mut operands)?;
        }
        // A 1D texture has one level.
        if !is_line {
            self.pass_level(b, &mut call, is_gather, &operands)?;
        }
        let component = operands.component.filter(|_| !self.image.depth).map(|it| b.module.as_u32(it));
        let needs_offset = component.is_some_and(|it| it != Some(0)) && self.dim() != Dim::Cube;
        let none = needs_offset.then(|| b.zero(Type::vector(Scalar::I32, 2)));
        call.pass(operands.offset.map(|offset| b.convert(offset, Scalar::I32)).or(none));
        match component {
            None | Some(Some(0)) => {}
            Some(Some(lane)) => {
                _ = call
                    .pass_as(["component::x", "component::y", "component::z", "component::w"][lane as usize % 4], &[])
            }
            Some(None) => _ = call.pass_as("component($)", operands.component.as_slice()),
        }
        let lanes = if self.image.depth && !is_gather { 1 } else { 4 };
        Ok(self.finish(b, &call, ty, lanes, operands.sparse))
    }

    /// Until MSL 2.3, macOS compares with neither a bias nor gradients. Zeros can be said without them.
    fn limit_comparison(&self, b: &mut Builder<'_>, operands: &mut ImageOperands) -> Result<()> {
        let Err(error) = self.options.require("comparing depths with a bias or with gradients", [(2, 3), (1, 2)])
        else {
            return Ok(());
        };
        let is_zero = |value: Value| b.module.as_splat(value).is_some_and(|it| it.to_float() == 0.0);
        if ![operands.bias, operands.ddx, operands.ddy].into_iter().flatten().all(is_zero) {
            return Err(error);
        }
        if operands.ddx.is_some() {
            operands.lod = Some(b.number(0f32));
        }
        (operands.bias, operands.ddx, operands.ddy) = (None, None, None);
        Ok(())
    }

    fn pass_level(
        &self,
        b: &mut Builder<'_>,
        call: &mut SpeltCall,
        is_gather: bool,
        operands: &ImageOperands,
    ) -> Result<()> {
        if is_gather && operands.lod.or(operands.bias).is_some() {
            return Err(Diagnostic::error(b.span, "Metal cannot gather at a chosen level"));
        }
        for (text, operand) in [("bias($)", operands.bias), ("level($)", operands.lod)] {
            operand.into_iter().for_each(|operand| _ = call.pass_as(text, &[operand]));
        }
        if let Some((ddx, ddy)) = operands.ddx.zip(operands.ddy) {
            let shape =
                [(Dim::Cube, "cube"), (Dim::Dim3D, "3d")].iter().find(|it| it.0 == self.dim()).map_or("2d", |it| it.1);
            call.pass_as(&format!("gradient{shape}($, $)"), &[ddx, ddy]);
        }
        if let Some(least) = operands.min_lod {
            self.options.require("a least level of detail", [(2, 2); 2])?;
            call.pass_as("min_lod_clamp($)", &[least]);
        }
        Ok(())
    }

    fn call(&self, name: &str, operands: &ImageOperands) -> Result<SpeltCall> {
        if !operands.sparse {
            return Ok(SpeltCall::method(self.value, name));
        }
        if matches!(self.dim(), Dim::Dim1D | Dim::Buffer) {
            return Err(Diagnostic::error(base::Span::NONE, "Metal has no sparse 1D textures or texel buffers"));
        }
        self.options.require("a sparse texture", [(2, 3), (2, 2)])?;
        Ok(SpeltCall::method(self.value, &format!("sparse_{name}")))
    }

    /// Emits a call that gives so many `lanes`, and makes a `ty` of that.
    fn finish(&self, b: &mut Builder<'_>, call: &SpeltCall, ty: Type, lanes: u32, sparse: bool) -> Value {
        let given = Type::vector(self.image.scalar, lanes);
        if !sparse {
            let texel = call.emit(b, self.effect, given);
            return raise::complete_texel(b, texel, ty);
        }
        let operands = vec![ir::OpaqueOperand::Type(given)];
        let color = b.module.types.opaque(ir::OpaqueData { op: spirv::Op::ImageSparseRead, operands });
        let color = call.emit(b, self.effect, color);
        let code = spelt(b, "uint($0.resident())", Effect::Pure, Type::U32, &[color]);
        let texel = spelt(b, "$0.value()", Effect::Pure, given, &[color]);
        let texel = raise::complete_texel(b, texel, b.module.types.part(ty, 1).unwrap_or_default());
        raise::with_residency(b, ty, code, texel)
    }

    /// The arguments that pick a texel: its position, then its face and its layer where there are those.
    fn address(&self, b: &mut Builder<'_>, coordinate: Value) -> Operands {
        let coordinate = b.convert(coordinate, Scalar::U32);
        let is_cube = self.dim() == Dim::Cube;
        let dimensions = if is_cube { 2 } else { b.type_of(coordinate).lanes() - u32::from(self.image.arrayed) };
        let mut address = Operands::from_slice(&[raise::lanes(b, coordinate, 0, dimensions)]);
        if is_cube || self.image.arrayed {
            let (slice, faces) = (b.extract(coordinate, dimensions), b.number(6u32));
            match is_cube && self.image.arrayed {
                true => address.extend([Op::Rem, Op::Div].map(|op| b.op(op, &[slice, faces]))),
                false => address.push(slice),
            }
        }
        address
    }

    fn texel(&self, b: &mut Builder<'_>, ty: Type, operands: ImageOperands) -> Result<Value> {
        let mut coordinate = operands.coordinate.unwrap_or(self.value);
        if self.image.dim == Dim::SubpassData {
            if self.options.framebuffer_fetch {
                return Ok(spelt(b, "$0", Effect::Pure, ty, &[self.value]));
            }
            let position = raise::load_built_in(b, BuiltIn::FragCoord, Type::vector(Scalar::F32, 4));
            coordinate = b.resize(position, 2);
        } else if let Some(offset) = operands.offset {
            let [at, offset] = [coordinate, offset].map(|it| b.convert(it, Scalar::I32));
            let offset = b.resize(offset, b.type_of(at).lanes());
            coordinate = b.op(Op::Add, &[at, offset]);
        }
        let mut call = self.call(if operands.texel.is_some() { "write" } else { "read" }, &operands)?;
        call.pass(operands.texel.map(|texel| b.convert(texel, self.image.scalar))).pass(self.address(b, coordinate));
        let last = operands.sample.or(self.level(b, operands.lod));
        call.pass(last.map(|it| b.convert(it, Scalar::U32)));
        if operands.texel.is_some() {
            return Ok(call.emit(b, Effect::Write, ty));
        }
        if self.usage.contains(Usage::WRITTEN) {
            // Without this, a thread need not see what it has written itself.
            spelt(b, "$0.fence();", Effect::Write, Type::VOID, &[self.value]);
        }
        Ok(self.finish(b, &call, ty, if self.image.depth { 1 } else { 4 }, operands.sparse))
    }

    /// `lod`, unless it is the first level or the texture has no others.
    fn level(&self, b: &Builder<'_>, lod: Option<Value>) -> Option<Value> {
        let has_levels = !matches!(self.dim(), Dim::Dim1D | Dim::Buffer) && !self.image.multisampled;
        lod.filter(|&lod| has_levels && b.module.as_u32(lod) != Some(0))
    }

    fn count(&self, b: &mut Builder<'_>, ty: Type, method: &str, level: Option<Value>) -> Value {
        let count = SpeltCall::method(self.value, method).pass(level).emit(b, Effect::Pure, Type::U32);
        b.emit(Op::Convert, ty, &[count])
    }

    fn size(&self, b: &mut Builder<'_>, ty: Type, lod: Option<Value>) -> Value {
        let level = self.level(b, lod).map(|lod| b.convert(lod, Scalar::U32));
        let size = b.construct_with(ty.with_scalar(Scalar::U32), |b, lane| {
            match lane + 1 == ty.lanes() && self.image.arrayed {
                true => self.count(b, Type::U32, "get_array_size", None),
                false => self.count(b, Type::U32, ["get_width", "get_height", "get_depth"][lane as usize % 3], level),
            }
        });
        b.emit(Op::Convert, ty, &[size])
    }

    fn atomic(&self, b: &mut Builder<'_>, inst: Inst, atomic: Atomic, coordinate: Value) -> Value {
        let (ty, values) = (b.function[inst].ty, Operands::from_slice(&b.function.operands(inst)[1..]));
        let values: Operands = values.into_iter().map(|value| b.splat(value, 4)).collect();
        let mut call = SpeltCall::method(self.value, &format!("atomic_{}", super::spell::atomic_name(atomic)));
        call.pass(self.address(b, coordinate));
        let &[wanted, expected] = &values[..] else {
            return call.pass(values).emit_within(b, ["", if ty == Type::VOID { "" } else { ".x" }], Effect::Write, ty);
        };
        // The weak exchange may fail although the values are equal, and is then tried again.
        let found = b.spill(expected);
        let target = b.reserve();
        let body = b.block(|b| {
            let exchanged = call.pass_as("&$", &[found]).pass([wanted]).emit(b, Effect::Write, Type::BOOL);
            let seen = b.load(found);
            let lanes = [seen, expected].map(|it| b.extract(it, 0));
            let differs = b.op(Op::NotEqual, &lanes);
            let done = b.op(Op::Or, &[exchanged, differs]);
            b.if_then(done, |b| b.exit(Op::Break(target)));
        });
        let continuing = b.block(|_| {});
        b.finish(target, Op::Loop { body, continuing }, &[]);
        let seen = b.load(found);
        b.extract(seen, 0)
    }
}
