//! Turns a checked call into an operation on an image.

use base::Result;
use ir::{Dim, ImageOp, ImageOperands, Op, Scalar, TypeData, Value};
use sema::{Expr, Lowerer, Type};

use super::ImageCall;
use super::parameters::Role;

pub fn lower(l: &mut Lowerer<'_>, call: ImageCall, arguments: &[Expr], ty: Type) -> Result<Value> {
    let mut image = l.value(arguments[0])?;
    let (mut operands, target) = evaluate(l, call, &arguments[1..])?;
    let lowered = l.lower_type(ty);
    let b = &mut l.b;
    let Some(kind) = b.module.types.as_image(b.type_of(image)) else { return Ok(b.module.undefined(lowered).into()) };
    let needs_sampler = matches!(call.op, ImageOp::Sample | ImageOp::Gather | ImageOp::Lod);
    if !needs_sampler && matches!(b.module.types.get(b.type_of(image)), TypeData::Combined(_)) {
        image = b.op(Op::ImageOf, &[image]);
    }
    if call.op == ImageOp::Sample
        && let Some(whole) = operands.coordinate
    {
        operands.reference = call.reference_lane.map(|lane| b.extract(whole, lane)).or(operands.reference);
        let divisor = call.is_projective.then_some(b.type_of(whole).lanes() - 1);
        operands.coordinate = Some(b.swizzle(whole, (0..kind.coordinate_lanes()).chain(divisor).collect()));
    }
    if kind.dim == Dim::SubpassData {
        operands.coordinate = Some(b.zero(ir::Type::vector(Scalar::I32, 2)));
    }
    if call.op == ImageOp::Gather && operands.reference.is_none() {
        operands.component.get_or_insert_with(|| b.number(0));
    }
    if call.takes_first_level {
        operands.lod = Some(operands.min_lod.take().unwrap_or_else(|| b.number(0f32)));
    }
    if let Some(op) = call.fragment {
        let values: ir::Operands = [image].into_iter().chain(operands.coordinate).chain(operands.sample).collect();
        return Ok(b.raw(op, ir::Effect::Read, lowered, &values));
    }
    let Some(target) = target else {
        let result = b.image(call.op, image, &operands);
        let result = lowered.scalar().map_or(result, |scalar| b.convert(result, scalar));
        return Ok(if lowered.is_vector() { b.splat(result, lowered.lanes()) } else { result });
    };
    let lanes = if call.op == ImageOp::Sample && operands.reference.is_some() { 1 } else { 4 };
    let members =
        vec![ir::Member::new("code", ir::Type::I32), ir::Member::new("texel", ir::Type::vector(kind.scalar, lanes))];
    let pair = b
        .module
        .types
        .add_struct(ir::StructData { name: "SparseResult".into(), members, ..Default::default() });
    let (mask, values) = ImageOperands { sparse: true, ..operands }.pack(image);
    let result = b.push(Op::Image(call.op, mask), pair, &values).into();
    let (code, texel) = (b.extract(result, 0), b.extract(result, 1));
    l.assign(target, texel, Type::vector(kind.scalar, lanes))?;
    Ok(code)
}

/// The operands that `arguments` give, and the argument that takes the texel of a sparse read.
fn evaluate(l: &mut Lowerer<'_>, call: ImageCall, arguments: &[Expr]) -> Result<(ImageOperands, Option<Expr>)> {
    let mut operands = ImageOperands { projective: call.is_projective, ..Default::default() };
    let mut target = None;
    for (&argument, role) in arguments.iter().zip(call.roles) {
        let slot = match role {
            Role::Coordinate => &mut operands.coordinate,
            Role::Reference => &mut operands.reference,
            Role::Lod => &mut operands.lod,
            Role::Ddx => &mut operands.ddx,
            Role::Ddy => &mut operands.ddy,
            Role::Offset => &mut operands.offset,
            Role::Offsets => &mut operands.offsets,
            Role::MinLod => &mut operands.min_lod,
            Role::Sample => &mut operands.sample,
            Role::Texel => &mut operands.texel,
            Role::Component => &mut operands.component,
            Role::Bias => &mut operands.bias,
            Role::Result => {
                target = Some(argument);
                continue;
            }
        };
        *slot = Some(l.value(argument)?);
    }
    Ok((operands, target))
}
