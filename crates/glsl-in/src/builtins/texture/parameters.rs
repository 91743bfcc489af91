//! What a function takes and gives, which follows from its name and from the image.

use ir::{Dim, ImageOp, ImageType, Scalar};
use sema::Type;
use smallvec::SmallVec;

use super::name::Form;

/// What an argument after the image is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Coordinate,
    Reference,
    Lod,
    Ddx,
    Ddy,
    Offset,
    Offsets,
    MinLod,
    Sample,
    Texel,
    /// Where a sparse read leaves its texel.
    Result,
    Component,
    Bias,
}

/// The parameters after the image, of which those from `required` on may be left out.
pub struct Parameters {
    pub all: SmallVec<[(Role, Type); 8]>,
    pub required: usize,
    pub result: Type,
    pub reference_lane: Option<u32>,
}

/// `None` if the function does not work on such an image. `given` is the second argument's number of lanes.
pub fn parameters(op: ImageOp, form: Form, image: ImageType, given: u32) -> Option<Parameters> {
    let floats = |lanes| Type::vector(Scalar::F32, lanes);
    let integers = |lanes| Type::vector(Scalar::I32, lanes);
    let has_levels = !image.storage && !image.multisampled && !matches!(image.dim, Dim::Buffer | Dim::Rect);
    let texel = Type::vector(image.scalar, 4);
    let lanes = image.coordinate_lanes();
    let is_cube = image.dim == Dim::Cube;
    let mut all = SmallVec::<[(Role, Type); 8]>::new();
    let mut reference_lane = None;
    let result = result_type(op, form, image);
    let mut add = |role, ty, is_present: bool| all.extend(is_present.then_some((role, ty)));
    let fits = match op {
        ImageOp::Size => {
            add(Role::Lod, Type::I32, has_levels);
            true
        }
        ImageOp::Levels => has_levels,
        ImageOp::Samples => image.multisampled,
        ImageOp::Lod => {
            add(Role::Coordinate, floats(image.dimensions()), true);
            has_levels
        }
        ImageOp::Read | ImageOp::Write => {
            add(Role::Coordinate, integers(lanes), image.dim != Dim::SubpassData);
            add(Role::Lod, Type::I32, has_levels || form.contains(Form::LOD));
            let sample = if form.contains(Form::FRAGMENT) { Type::U32 } else { Type::I32 };
            add(Role::Sample, sample, image.multisampled && !form.contains(Form::MASK));
            add(Role::Texel, texel, op == ImageOp::Write);
            !image.depth && (image.storage || !is_cube)
        }
        ImageOp::Sample | ImageOp::Gather => {
            let is_packed = op == ImageOp::Sample && image.depth && lanes < 4;
            reference_lane = is_packed.then_some(lanes.max(2));
            let count = match reference_lane {
                _ if form.contains(Form::PROJ) && (image.depth || given == 4) => 4,
                _ if form.contains(Form::PROJ) => lanes + 1,
                Some(lane) => lane + 1,
                None => lanes,
            };
            add(Role::Coordinate, floats(count.min(4)), true);
            add(Role::Reference, Type::F32, image.depth && !is_packed);
            add(Role::Lod, Type::F32, form.contains(Form::LOD));
            add(Role::Ddx, floats(image.dimensions()), form.contains(Form::GRAD));
            add(Role::Ddy, floats(image.dimensions()), form.contains(Form::GRAD));
            let can_gather = matches!(image.dim, Dim::Dim2D | Dim::Cube | Dim::Rect);
            !image.multisampled
                && image.dim != Dim::Buffer
                && (op == ImageOp::Sample || can_gather)
                && !(form.contains(Form::PROJ) && (image.arrayed || is_cube))
                && (has_levels || !form.contains(Form::LOD))
        }
    };
    add(Role::Offset, integers(image.dimensions()), form.contains(Form::OFFSET));
    add(Role::Offsets, integers(2), form.contains(Form::OFFSETS));
    add(Role::MinLod, Type::F32, form.contains(Form::CLAMP));
    add(Role::Result, result, form.contains(Form::SPARSE));
    let required = all.len();
    let is_implicit =
        matches!(op, ImageOp::Sample | ImageOp::Gather) && has_levels && !form.intersects(Form::LOD | Form::GRAD);
    all.extend((op == ImageOp::Gather && !image.depth).then_some((Role::Component, Type::I32)));
    all.extend(is_implicit.then_some((Role::Bias, Type::F32)));
    let has_offsets = !is_cube && !image.multisampled && image.dim != Dim::Buffer;
    let result = if form.contains(Form::SPARSE) { Type::I32 } else { result };
    let fits = fits && (has_offsets || !form.intersects(Form::OFFSET | Form::OFFSETS));
    fits.then_some(Parameters { all, required, result, reference_lane })
}

/// What the function gives, or if it is sparse, leaves in an argument.
fn result_type(op: ImageOp, form: Form, image: ImageType) -> Type {
    match op {
        ImageOp::Size => Type::vector(Scalar::I32, image.size_lanes()),
        ImageOp::Levels | ImageOp::Samples => Type::I32,
        ImageOp::Lod => Type::vector(Scalar::F32, 2),
        ImageOp::Write => Type::Void,
        ImageOp::Read if form.contains(Form::MASK) => Type::U32,
        ImageOp::Sample if image.depth && !form.contains(Form::OLD) => Type::F32,
        _ => Type::vector(image.scalar, 4),
    }
}
