//! Writes image operations as calls of GLSL's functions.

use base::{Diagnostic, Result};
use ir::{
    Atomic, Builder, BuiltIn, Dim, Effect, ImageOp, ImageOperands, ImageType, Inst, Lanes, Op, Operands, Scalar, Type,
    Value,
};

use super::features::{self as f, Features, NEVER};
use super::legacy;
use super::native::Native;
use super::synchronization::require_atomic;

/// One instruction on an image.
pub struct Call<'a> {
    /// The first argument.
    pub texture: Value,
    /// Its type.
    pub image: ImageType,
    pub result: Type,
    pub effect: Effect,
    pub features: &'a mut Features,
}

/// How sampling finds its level of detail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Implicit,
    Explicit,
    Gradients,
}

/// A function that gives a texel, and its twin that also tells whether the texel is resident.
#[derive(Clone, Copy)]
struct Function(Native, Native);

impl Call<'_> {
    pub fn operation(&mut self, b: &mut Builder<'_>, op: ImageOp, mut operands: ImageOperands) -> Result<Value> {
        if operands.sparse && matches!(self.image.dim, Dim::Dim1D | Dim::Buffer) {
            return Err(Diagnostic::error(b.span, "GLSL has no sparse 1D textures or texel buffers"));
        }
        if self.is_lifted() {
            raise::lift_1d(b, &mut operands);
        }
        for operand in [&mut operands.offset, &mut operands.sample, &mut operands.component]
            .into_iter()
            .flatten()
        {
            *operand = b.convert(*operand, Scalar::I32);
        }
        match op {
            ImageOp::Sample => self.sample(b, operands),
            ImageOp::Gather => self.gather(b, operands),
            ImageOp::Read | ImageOp::Write => self.texel(b, operands),
            ImageOp::Lod => self.level_of_detail(b, &operands),
            ImageOp::Size => self.size(b, operands.lod),
            ImageOp::Levels => self.count(b, Native::Levels, f::QUERY_LEVELS),
            ImageOp::Samples if self.image.storage => self.count(b, Native::ImageSamples, f::QUERY_SAMPLES),
            ImageOp::Samples => self.count(b, Native::TextureSamples, f::QUERY_SAMPLES),
        }
    }

    /// ESSL has no 1D textures, so they are 2D.
    fn is_lifted(&self) -> bool {
        self.features.version.es && self.image.dim == Dim::Dim1D
    }

    fn is_cube_array(&self) -> bool {
        self.image.dim == Dim::Cube && self.image.arrayed
    }

    fn sample(&mut self, b: &mut Builder<'_>, mut operands: ImageOperands) -> Result<Value> {
        if self.image.depth || operands.sparse || operands.min_lod.is_some() {
            raise::divide_projective(b, &mut operands);
        }
        let has_layers = self.image.arrayed && (self.image.dim != Dim::Dim1D || self.is_lifted());
        if self.image.depth && (self.image.dim == Dim::Cube || has_layers) {
            self.limit_comparison(b, &mut operands)?;
        }
        let function = sampling_function(&operands)
            .ok_or_else(|| Diagnostic::error(b.span, "GLSL cannot sample at a chosen level with a least level"))?;
        self.require_for_sampling(b, function, &operands)?;

        let mut arguments = Operands::from_slice(&[self.texture]);
        match (operands.coordinate, operands.reference) {
            // The reference is the coordinate's last lane where that has room, and never one of the first two.
            (Some(coordinate), Some(reference)) if !self.is_cube_array() => {
                let lanes = b.type_of(coordinate).lanes().max(2);
                let parts = [b.resize(coordinate, lanes), reference];
                arguments.push(b.construct(Type::vector(Scalar::F32, lanes + 1), &parts));
            }
            (coordinate, reference) => arguments.extend(coordinate.into_iter().chain(reference)),
        }
        let options = [operands.lod, operands.ddx, operands.ddy, operands.offset, operands.min_lod];
        arguments.extend(options.into_iter().flatten());
        self.finish(b, function, &operands, arguments, operands.bias)
    }

    /// The shadow samplers of cubes and arrays take a level, and those of arrays a bias, only through an extension.
    fn limit_comparison(&mut self, b: &mut Builder<'_>, operands: &mut ImageOperands) -> Result<()> {
        let level = operands.lod.and_then(|lod| b.module.as_number(lod));
        if !self.is_cube_array() && level.is_some_and(|level| level.to_float() == 0.0) {
            // No gradient picks the first level too.
            let none = Some(b.zero(Type::vector(Scalar::F32, self.image.dimensions().max(2))));
            *operands = ImageOperands { lod: None, ddx: none, ddy: none, ..*operands };
        }
        let has_late_offset =
            operands.offset.is_some() && operands.ddx.is_none() && !self.features.version.at_least(430, NEVER);
        if operands.lod.is_some() || self.image.arrayed && (operands.bias.is_some() || has_late_offset) {
            if operands.sparse {
                let message = "GLSL cannot compare sparse depths of this texture at a chosen level";
                return Err(Diagnostic::error(b.span, message));
            }
            self.features.require(f::SHADOW_LOD)?;
            // In ESSL, glslang knows the extension's `textureOffset` only with a bias.
            if has_late_offset && self.features.version.es && operands.lod.is_none() {
                operands.bias = operands.bias.or(Some(b.number(0.0f32)));
            }
        }
        Ok(())
    }

    fn require_for_sampling(&mut self, b: &Builder<'_>, function: Function, operands: &ImageOperands) -> Result<()> {
        if let Some(offset) = operands.offset {
            self.features.require(f::TEXEL_ACCESS)?;
            if offset.as_const().is_none() {
                self.features.extension("GL_EXT_texture_offset_non_const")?;
            }
        }
        if operands.min_lod.is_some() {
            self.features.require(f::LOD_CLAMP)?;
        }
        if self.features.version.is_legacy() {
            legacy::sampling(function.0, self.image, b.module.entry_points[0].stage, self.features)?;
        }
        Ok(())
    }

    fn gather(&mut self, b: &mut Builder<'_>, operands: ImageOperands) -> Result<Value> {
        self.features.require(f::GATHER)?;
        if operands.bias.or(operands.lod).is_some() {
            return Err(Diagnostic::unsupported(b.span, "gathering at a chosen level in GLSL"));
        }
        if operands.offsets.is_some() || operands.offset.is_some_and(|offset| offset.as_const().is_none()) {
            self.features.require(f::SHADER5)?;
        }
        let given = [Some(self.texture), operands.coordinate, operands.reference, operands.offset];
        let mut arguments: Operands = given.into_iter().flatten().collect();
        let function = if let Some(offsets) = operands.offsets {
            let ty = b.module.array(Type::vector(Scalar::I32, 2), 4);
            arguments.push(b.construct_with(ty, |b, index| {
                let offset = b.extract(offsets, index);
                b.convert(offset, Scalar::I32)
            }));
            Function(Native::GatherOffsets, Native::SparseGatherOffsets)
        } else if operands.offset.is_some() {
            Function(Native::GatherOffset, Native::SparseGatherOffset)
        } else {
            Function(Native::Gather, Native::SparseGather)
        };
        let component = operands.component.filter(|&component| b.module.as_u32(component) != Some(0));
        self.finish(b, function, &operands, arguments, component)
    }

    /// Reads or writes.
    fn texel(&mut self, b: &mut Builder<'_>, mut operands: ImageOperands) -> Result<Value> {
        self.features.require(f::TEXEL_ACCESS)?;
        let image = self.image;
        let mut arguments = Operands::from_slice(&[self.texture]);
        if let Some(coordinate) = operands.coordinate
            && image.dim != Dim::SubpassData
        {
            let mut coordinate = b.convert(coordinate, Scalar::I32);
            // Only a fetch takes an offset, and only a constant.
            let must_add = |offset: &mut Value| offset.as_const().is_none() || image.multisampled || image.storage;
            if let Some(offset) = operands.offset.take_if(must_add) {
                let offset = b.resize(offset, b.type_of(coordinate).lanes());
                coordinate = b.op(Op::Add, &[coordinate, offset]);
            }
            arguments.push(coordinate);
        }
        let level = self.level(b, operands.lod)?;
        arguments.extend([level, operands.sample, operands.offset, operands.texel].into_iter().flatten());

        if operands.texel.is_some() {
            return Ok(Native::Store.emit(b, self.result, &arguments));
        }
        let function = if image.dim == Dim::SubpassData {
            Function(Native::SubpassLoad, Native::SparseLoad)
        } else if image.storage && self.effect == Effect::Write {
            Function(Native::VolatileLoad, Native::SparseLoad)
        } else if image.storage {
            Function(Native::Load, Native::SparseLoad)
        } else if operands.offset.is_some() {
            Function(Native::FetchOffset, Native::SparseFetchOffset)
        } else {
            Function(Native::Fetch, Native::SparseFetch)
        };
        self.finish(b, function, &operands, arguments, None)
    }

    /// The argument that picks a level, if the image has levels.
    fn level(&self, b: &mut Builder<'_>, lod: Option<Value>) -> Result<Option<Value>> {
        let image = self.image;
        if image.storage && lod.is_some_and(|lod| b.module.as_u32(lod) != Some(0)) {
            return Err(Diagnostic::unsupported(b.span, "a level of a storage image in GLSL"));
        }
        if image.storage || image.multisampled || matches!(image.dim, Dim::Buffer | Dim::Rect) {
            return Ok(None);
        }
        let level = lod.unwrap_or_else(|| b.number(0));
        Ok(Some(b.convert(level, Scalar::I32)))
    }

    fn level_of_detail(&mut self, b: &mut Builder<'_>, operands: &ImageOperands) -> Result<Value> {
        self.features.require(f::QUERY_LOD)?;
        let is_core = self.features.version.at_least(400, NEVER);
        let function = if is_core { Native::QueryLod } else { Native::ExtensionQueryLod };
        let mut arguments = Operands::from_slice(&[self.texture]);
        arguments.extend(operands.coordinate);
        Ok(function.emit(b, self.result, &arguments))
    }

    fn count(&mut self, b: &mut Builder<'_>, function: Native, feature: f::Feature) -> Result<Value> {
        self.features.require(feature)?;
        let count = function.emit(b, Type::I32, &[self.texture]);
        Ok(b.emit(Op::Convert, self.result, &[count]))
    }

    fn size(&mut self, b: &mut Builder<'_>, lod: Option<Value>) -> Result<Value> {
        let (function, feature) = if self.image.storage {
            (Native::ImageSize, f::IMAGE_SIZE)
        } else {
            (Native::TextureSize, f::TEXEL_ACCESS)
        };
        self.features.require(feature)?;
        let mut arguments = Operands::from_slice(&[self.texture]);
        arguments.extend(self.level(b, lod)?);
        let lanes = self.result.lanes();
        let size = if self.is_lifted() {
            // The width, and the number of layers if there are those.
            let lifted = function.emit(b, Type::vector(Scalar::I32, lanes + 1), &arguments);
            b.swizzle(lifted, [0, 2].into_iter().take(lanes as usize).collect::<Lanes>())
        } else {
            function.emit(b, Type::vector(Scalar::I32, lanes), &arguments)
        };
        Ok(b.emit(Op::Convert, self.result, &[size]))
    }

    /// Emits the call, whose `last` argument follows the one that a sparse function leaves its texel in.
    fn finish(
        &mut self,
        b: &mut Builder<'_>,
        Function(plain, sparse): Function,
        operands: &ImageOperands,
        mut arguments: Operands,
        last: Option<Value>,
    ) -> Result<Value> {
        if !operands.sparse {
            arguments.extend(last);
            let texel = plain.emit(b, widened(self.result), &arguments);
            return Ok(b.emit(Op::Convert, self.result, &[texel]));
        }
        self.features.require(f::SPARSE)?;
        let place = b.local("texel", b.module.types.part(self.result, 1).unwrap_or_default()).into();
        arguments.push(place);
        arguments.extend(last);
        let code = sparse.emit(b, Type::I32, &arguments);
        let texel = b.load(place);
        Ok(raise::with_residency(b, self.result, code, texel))
    }

    /// Emits the atomic operation `inst`, on the texel at `coordinate` and `sample`.
    pub fn atomic(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        atomic: Atomic,
        [coordinate, sample]: [Value; 2],
    ) -> Result<Value> {
        self.features.require(f::IMAGE_ATOMICS)?;
        require_atomic(atomic, self.image.scalar, self.features)?;
        let mut at = ImageOperands { coordinate: Some(b.convert(coordinate, Scalar::I32)), ..ImageOperands::default() };
        if self.is_lifted() {
            raise::lift_1d(b, &mut at);
        }
        let mut arguments = Operands::from_slice(&[self.texture]);
        arguments.extend(at.coordinate);
        if self.image.multisampled {
            arguments.push(b.convert(sample, Scalar::I32));
        }

        // The expected value of an exchange comes last in the IR, and first in GLSL.
        let values = Operands::from_slice(&b.function.operands(inst)[1..]);
        match atomic {
            Atomic::Load => arguments.push(b.zero(self.result)),
            Atomic::Sub => arguments.push(b.op(Op::Negate, &values)),
            _ => arguments.extend(values.into_iter().rev()),
        }
        let function = match atomic {
            Atomic::Load | Atomic::Add | Atomic::Sub => Native::TexelAdd,
            Atomic::Store | Atomic::Exchange => Native::TexelExchange,
            Atomic::CompareExchange => Native::TexelCompareExchange,
            Atomic::Min => Native::TexelMin,
            Atomic::Max => Native::TexelMax,
            Atomic::And => Native::TexelAnd,
            Atomic::Or => Native::TexelOr,
            Atomic::Xor => Native::TexelXor,
        };
        Ok(function.emit(b, self.result, &arguments))
    }
}

/// OpenGL has no subpass inputs, and fetches from a texture at the fragment's position.
pub fn fragment_position(b: &mut Builder<'_>) -> Value {
    let position = raise::load_built_in(b, BuiltIn::FragCoord, Type::vector(Scalar::F32, 4));
    b.resize(position, 2)
}

/// No texture of GLSL gives fewer than 32 bits.
fn widened(texel: Type) -> Type {
    match texel.scalar() {
        Some(Scalar::F16) => texel.with_scalar(Scalar::F32),
        Some(Scalar::I8 | Scalar::I16) => texel.with_scalar(Scalar::I32),
        Some(Scalar::U8 | Scalar::U16) => texel.with_scalar(Scalar::U32),
        _ => texel,
    }
}

/// The `operands` are not projective if they are sparse or have a least level.
fn sampling_function(operands: &ImageOperands) -> Option<Function> {
    use Native as N;
    // Without an offset, and with one.
    let [plain, shifted] = match (operands.lod, operands.ddx, operands.min_lod) {
        (Some(_), _, Some(_)) => return None,
        (Some(_), ..) if operands.projective => [
            Function(N::TextureProjLod, N::SparseTextureLod),
            Function(N::TextureProjLodOffset, N::SparseTextureLodOffset),
        ],
        (Some(_), ..) => {
            [Function(N::TextureLod, N::SparseTextureLod), Function(N::TextureLodOffset, N::SparseTextureLodOffset)]
        }
        (_, Some(_), Some(_)) => [
            Function(N::TextureGradClamp, N::SparseTextureGradClamp),
            Function(N::TextureGradOffsetClamp, N::SparseTextureGradOffsetClamp),
        ],
        (_, Some(_), _) if operands.projective => [
            Function(N::TextureProjGrad, N::SparseTextureGrad),
            Function(N::TextureProjGradOffset, N::SparseTextureGradOffset),
        ],
        (_, Some(_), _) => {
            [Function(N::TextureGrad, N::SparseTextureGrad), Function(N::TextureGradOffset, N::SparseTextureGradOffset)]
        }
        (.., Some(_)) => [
            Function(N::TextureClamp, N::SparseTextureClamp),
            Function(N::TextureOffsetClamp, N::SparseTextureOffsetClamp),
        ],
        _ if operands.projective => {
            [Function(N::TextureProj, N::SparseTexture), Function(N::TextureProjOffset, N::SparseTextureOffset)]
        }
        _ => [Function(N::Texture, N::SparseTexture), Function(N::TextureOffset, N::SparseTextureOffset)],
    };
    Some(if operands.offset.is_some() { shifted } else { plain })
}
