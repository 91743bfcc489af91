//! Rewrites the operands of image operations into forms that more targets have.

use base::Result;
use ir::{Builder, ImageOp, ImageOperands, Lanes, Op, Operands, Type, Value};

/// So many lanes of `vector` from `first` on, taken from what it was made of where that can be seen.
pub fn lanes(b: &mut Builder<'_>, vector: Value, first: u32, count: u32) -> Value {
    let ty = b.type_of(vector);
    match b.function.definition(vector) {
        Some((Op::Construct, _)) if count > 1 && count < ty.lanes() => {
            b.construct_with(ty.with_lanes(count), |b, index| b.extract(vector, first + index))
        }
        _ => b.swizzle(vector, Lanes::range(first, count)),
    }
}

/// Divides the coordinate and the reference by the coordinate's last lane, if they are projective.
pub fn divide_projective(b: &mut Builder<'_>, operands: &mut ImageOperands) {
    let (true, Some(coordinate)) = (operands.projective, operands.coordinate) else { return };
    operands.projective = false;
    let count = b.type_of(coordinate).lanes() - 1;
    let (head, divisor) = (lanes(b, coordinate, 0, count), b.extract(coordinate, count));
    operands.coordinate = Some(b.lanewise(Op::Div, &[head, divisor]));
    operands.reference = operands.reference.map(|reference| b.op(Op::Div, &[reference, divisor]));
}

/// Gives the operands for a 1D image a second dimension, for an image that is one texel high.
pub fn lift_1d(b: &mut Builder<'_>, operands: &mut ImageOperands) {
    divide_projective(b, operands);
    operands.coordinate = operands.coordinate.map(|coordinate| {
        let ty = b.type_of(coordinate);
        let mut parts = Operands::from_slice(&[b.extract(coordinate, 0), b.constant(ty.with_lanes(1), 0.5f32)]);
        parts.extend(ty.is_vector().then(|| b.extract(coordinate, 1)));
        b.construct(ty.with_lanes(ty.lanes() + 1), &parts)
    });
    for operand in [&mut operands.ddx, &mut operands.ddy, &mut operands.offset]
        .into_iter()
        .flatten()
    {
        *operand = b.resize(*operand, 2);
    }
}

/// A gather with four offsets, as four gathers with one. `gather` emits one of those.
pub fn gather_each_offset(
    b: &mut Builder<'_>,
    ty: Type,
    operands: &ImageOperands,
    offsets: Value,
    mut gather: impl FnMut(&mut Builder<'_>, ImageOp, ImageOperands) -> Result<Value>,
) -> Result<Value> {
    super::build_parts(b, ty, |b, index| {
        let offset = Some(b.extract_at(offsets, index));
        let four = gather(b, ImageOp::Gather, ImageOperands { offset, offsets: None, ..*operands })?;
        // The last lane is the texel at the lower corner, which is where each offset points.
        Ok(b.extract(four, 3))
    })
}

/// The result `ty` of a sparse operation, from its residency code and its texel.
pub fn with_residency(b: &mut Builder<'_>, ty: Type, code: Value, texel: Value) -> Value {
    let [code_type, texel_type] = [0, 1].map(|index| b.module.types.part(ty, index).unwrap_or_default());
    let (code, texel) = (b.emit(Op::Convert, code_type, &[code]), b.resize(texel, texel_type.lanes()));
    let texel = b.emit(Op::Convert, texel_type, &[texel]);
    b.construct(ty, &[code, texel])
}

/// `texel` as a `ty`, with zeros for the colours that it lacks and one for alpha.
pub fn complete_texel(b: &mut Builder<'_>, texel: Value, ty: Type) -> Value {
    let given = b.type_of(texel);
    let whole = b.construct_with(given.with_lanes(ty.lanes()), |b, lane| {
        if lane < given.lanes() {
            b.extract(texel, lane)
        } else {
            b.constant(given.with_lanes(1), u32::from(lane == 3))
        }
    });
    b.emit(Op::Convert, ty, &[if given.lanes() == ty.lanes() { texel } else { whole }])
}

/// Whether `op` may work on an image, for a target that lowers an atomic operation together with its texel.
pub fn uses_image(op: Op) -> bool {
    matches!(op, Op::Image(..) | Op::Atomic(..))
}

/// Whether the first operand of `op` is an image, or points to one.
pub fn takes_image(op: Op) -> bool {
    matches!(op, Op::Image(..) | Op::TexelPointer)
}

/// Whether `offset` is known, and fits the four bits a lane that a GPU's instructions have for one.
pub fn is_immediate_offset(b: &mut Builder<'_>, offset: Value) -> bool {
    (0..b.type_of(offset).lanes()).all(|index| {
        let lane = b.extract(offset, index);
        b.module
            .as_number(lane)
            .is_some_and(|number| (-8..8).contains(&number.to_integer()))
    })
}
