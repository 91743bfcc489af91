//! Keeps an image in a texture of another shape, and moves the operands of its operations there.
//!
//! ```text
//! texelFetch(buffer, i)      =>      buffer.read(uint2(i % 4096, i / 4096))
//! texture(line, x)           =>      line.sample(line_sampler, float2(x, 0.5))
//! ```

use base::Result;
use ir::{Builder, BuiltIn, Dim, ImageOp, ImageOperands, ImageType, Op, Scalar, Stage, Type, Value};

use super::cubes;
use crate::msl::textures::Texture;
use crate::msl::{Options, Views};

/// The texture that `image` is kept in.
pub fn stored(image: ImageType, options: &Options) -> ImageType {
    let is_flat = match image.dim {
        // Metal has no 1D depth textures.
        Dim::Dim1D => image.depth || options.textures_1d_as_2d,
        Dim::Buffer => options.texel_buffer_width.is_some(),
        Dim::Cube => image.arrayed && options.cube_arrays_as_2d,
        Dim::SubpassData => return ImageType { arrayed: layer_of_subpass(options).is_some(), ..image },
        _ => false,
    };
    if is_flat { ImageType { dim: Dim::Dim2D, ..image } } else { image }
}

/// The built-in that picks the layer of a subpass input, if those have layers.
pub fn layer_of_subpass(options: &Options) -> Option<BuiltIn> {
    match options.views {
        Views::Instanced => Some(BuiltIn::ViewIndex),
        Views::Amplified if options.layered_subpass_inputs => Some(BuiltIn::Layer),
        _ => None,
    }
}

/// Emits `op`, which is meant for a `source` image, on the `texture` that keeps it.
pub fn operation(
    b: &mut Builder<'_>,
    texture: &Texture<'_>,
    source: ImageType,
    op: ImageOp,
    ty: Type,
    mut operands: ImageOperands,
) -> Result<Value> {
    let options = texture.options;
    let is_moved = source.dim != texture.image.dim;
    match (source.dim, op) {
        (Dim::Buffer, ImageOp::Size) if is_moved => {
            let size = texture.operation(b, op, ty.with_lanes(2), operands)?;
            let sides = [0, 1].map(|lane| b.extract(size, lane));
            return Ok(b.op(Op::Mul, &sides));
        }
        (Dim::Cube, ImageOp::Size) if is_moved => {
            let size = texture.operation(b, op, ty, operands)?;
            let per_cube = b.construct_with(ty, |b, lane| b.constant(ty.with_lanes(1), if lane == 2 { 6 } else { 1 }));
            return Ok(b.op(Op::Div, &[size, per_cube]));
        }
        (Dim::Cube, ImageOp::Sample | ImageOp::Gather | ImageOp::Lod) if is_moved => cubes::unfold(b, &mut operands),
        (Dim::Cube, ImageOp::Sample) if options.project_cube_gradients => cubes::project_gradients(b, &mut operands),
        (Dim::Dim1D, _) if is_moved => raise::lift_1d(b, &mut operands),
        _ => operands.coordinate = operands.coordinate.map(|at| texel_coordinate(b, texture, source, at)),
    }
    let is_fragment = b.module.entry_points[0].stage == Stage::Fragment;
    let is_array = texture.image.arrayed && texture.image.dim == Dim::Dim2D;
    if options.compare_by_gradients && is_fragment && is_array && op == ImageOp::Sample && operands.reference.is_some()
    {
        level_to_gradients(b, texture, &mut operands)?;
    }
    texture.operation(b, op, ty, operands)
}

/// Where the texel of the `source` that is at the integers `at` lies in the `texture`.
pub fn texel_coordinate(b: &mut Builder<'_>, texture: &Texture<'_>, source: ImageType, at: Value) -> Value {
    match (source.dim, texture.options.texel_buffer_width) {
        (Dim::Buffer, Some(width)) => {
            let (at, width) = (b.convert(at, Scalar::U32), b.number(width.get()));
            let lanes = [Op::Rem, Op::Div].map(|op| b.op(op, &[at, width]));
            b.construct(Type::vector(Scalar::U32, 2), &lanes)
        }
        (Dim::Dim1D, _) if texture.image.dim == Dim::Dim2D => {
            let mut operands = ImageOperands { coordinate: Some(at), ..ImageOperands::default() };
            raise::lift_1d(b, &mut operands);
            operands.coordinate.unwrap_or(at)
        }
        _ => at,
    }
}

/// A step of 2^level texels along each axis picks that level.
fn level_to_gradients(b: &mut Builder<'_>, texture: &Texture<'_>, operands: &mut ImageOperands) -> Result<()> {
    let Some(level) = operands.lod.take() else { return Ok(()) };
    let size = texture.operation(b, ImageOp::Size, Type::vector(Scalar::U32, 3), ImageOperands::default())?;
    let size = b.convert(size, Scalar::F32);
    let (texels, zero) = (b.op(Op::Exp2, &[level]), b.zero(Type::F32));
    let [across, down] = [0, 1].map(|lane| {
        let side = b.extract(size, lane);
        b.op(Op::Div, &[texels, side])
    });
    let ty = Type::vector(Scalar::F32, 2);
    operands.ddx = Some(b.construct(ty, &[across, zero]));
    operands.ddy = Some(b.construct(ty, &[zero, down]));
    Ok(())
}
