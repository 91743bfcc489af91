//! Clamps every index, texel coordinate, level, sample and lane, so that no access leaves its resource.
//!
//! ```text
//! element %array, %i   =>   element %array, min(bitcast<u32> %i, length - 1)
//! ```

use base::{Diagnostic, Result};
use ir::{
    Builder, BuiltIn, Dim, ImageOp, ImageOperands, Inst, Module, Op, Rewrite, Scalar, Space, Type, TypeData, Value,
};

use crate::built_ins::load_built_in;

/// An access whose bound cannot be learnt, even at run time, is an error.
pub fn clamp_accesses(module: &mut Module) -> Result<()> {
    if let Some(tile) = module
        .globals
        .handles()
        .find(|&global| module.pointer_of(global).space == Space::TileAttachmentQCOM)
    {
        let message = "coordinates cannot be clamped, because a tile attachment does not tell its size";
        return Err(Diagnostic::error(module.globals[tile].span, message));
    }
    module.rewrite(|b, inst| {
        let operands = b.function.copy_operands(inst);
        match (b.function[inst].op, &operands[..]) {
            (Op::Element, &[whole, index]) => b.function.operands_mut(inst)[1] = clamp_element(b, whole, index)?,
            (Op::ExtractLane | Op::InsertLane, &[vector, .., index]) => {
                let ty = b.type_of(vector);
                let count = match b.module.types.as_long_vector(ty) {
                    Some((_, length)) => length.into(),
                    None => b.number(ty.lanes()),
                };
                b.function.operands_mut(inst)[operands.len() - 1] = clamp(b, index, count);
            }
            (Op::Image(op @ (ImageOp::Read | ImageOp::Write | ImageOp::Size), mask), &[image, ..]) => {
                let mut named = ImageOperands::unpack(mask, &operands);
                clamp_texel(b, image, &mut named);
                repack(b, inst, op, image, &named);
            }
            (Op::TexelPointer, &[pointer, coordinate, sample]) => {
                clamp_texel_pointer(b, inst, pointer, coordinate, sample)
            }
            (Op::Shuffle, &[_, lane]) => {
                let last = last_active_lane(b);
                let lane = b.convert(lane, Scalar::U32);
                b.function.operands_mut(inst)[1] = b.op(Op::Min, &[lane, last]);
            }
            (op @ (Op::Broadcast | Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown), &[value, lane]) => {
                return Ok(Rewrite::Replace(shuffle_or_zero(b, op, value, lane)));
            }
            _ => {}
        }
        Ok(Rewrite::Keep)
    })
}

fn clamp_texel_pointer(b: &mut Builder<'_>, inst: Inst, pointer: Value, coordinate: Value, sample: Value) {
    let image = b.load(pointer);
    let is_multisampled = b.module.types.as_image(b.type_of(image)).is_some_and(|ty| ty.multisampled);
    let mut named =
        ImageOperands { coordinate: Some(coordinate), sample: is_multisampled.then_some(sample), ..Default::default() };
    clamp_texel(b, image, &mut named);
    let coordinate = named.coordinate.unwrap_or(coordinate);
    let sample = named.sample.unwrap_or(sample);
    b.function.set_operands(inst, &[pointer, coordinate, sample]);
}

/// The registers of the lanes beyond it may hold what other work left there.
fn last_active_lane(b: &mut Builder<'_>) -> Value {
    let yes = b.number(true);
    let active = b.op(Op::Ballot, &[yes]);
    b.op(Op::BallotMsb, &[active])
}

/// The lane of these operations must be the same for all invocations, and so cannot be clamped.
fn shuffle_or_zero(b: &mut Builder<'_>, op: Op, value: Value, lane: Value) -> Value {
    let result = b.op(op, &[value, lane]);
    let mut source = b.convert(lane, Scalar::U32);
    let step = match op {
        Op::ShuffleXor => Some(Op::Xor),
        Op::ShuffleUp => Some(Op::Sub),
        Op::ShuffleDown => Some(Op::Add),
        _ => None,
    };
    if let Some(step) = step {
        let own = load_built_in(b, BuiltIn::SubgroupLocalInvocationId, Type::U32);
        source = b.op(step, &[own, source]);
    }
    let last = last_active_lane(b);
    let zero = b.zero(b.type_of(value));
    let exists = b.op(Op::LessEqual, &[source, last]);
    b.select(exists, result, zero)
}

fn repack(b: &mut Builder<'_>, inst: Inst, op: ImageOp, image: Value, operands: &ImageOperands) {
    let (mask, values) = operands.pack(image);
    b.function[inst].op = Op::Image(op, mask);
    b.function.set_operands(inst, &values);
}

/// `index`, kept below `count`. As an unsigned number, a negative index is a large one.
fn clamp(b: &mut Builder<'_>, index: Value, count: Value) -> Value {
    // The mark must stay on the index that is used.
    if let Some((Op::NonUniform, &[inner])) = b.function.definition(index) {
        let clamped = clamp(b, inner, count);
        return b.op(Op::NonUniform, &[clamped]);
    }
    if b.module
        .as_u32(index)
        .zip(b.module.as_u32(count))
        .is_some_and(|(index, count)| index < count)
    {
        return index;
    }
    let scalar = match b.type_of(index).scalar() {
        Some(scalar) if scalar.bits() > 32 => scalar.to_unsigned(),
        _ => Scalar::U32,
    };
    let [index, count] = [index, count].map(|value| b.convert(value, scalar));
    let one = b.constant(b.type_of(count), 1);
    let last = b.op(Op::Sub, &[count, one]);
    b.op(Op::Min, &[index, last])
}

/// `index`, kept within the array, matrix or vector that `whole` points to.
fn clamp_element(b: &mut Builder<'_>, whole: Value, index: Value) -> Result<Value> {
    let ty = b.pointee(whole);
    let is_address = !b.module.types.is_logical_pointer(b.type_of(whole));
    let count = match b.module.types.get(ty) {
        TypeData::Array { length: Some(length), .. } => length.into(),
        TypeData::Array { .. } if whole.as_global().is_none() && !is_address => {
            // An array may be empty, and then its first element is the nearest there is.
            let length = b.op(Op::ArrayLength, &[whole]);
            let one = b.number(1u32);
            b.op(Op::Max, &[length, one])
        }
        _ if let Some((_, length)) = b.module.types.as_long_vector(ty) => length.into(),
        _ if let Some(count) = b.module.part_count(ty) => b.number(count),
        _ => {
            let message = "this index cannot be clamped, because the array's length is unknown";
            return Err(Diagnostic::error(b.span, message));
        }
    };
    Ok(clamp(b, index, count))
}

/// Clamps the level first, since the size that bounds the coordinate is that level's. An offset joins the coordinate.
fn clamp_texel(b: &mut Builder<'_>, image: Value, operands: &mut ImageOperands) {
    let Some(ty) = b
        .module
        .types
        .as_image(b.type_of(image))
        .filter(|ty| ty.dim != Dim::SubpassData)
    else {
        return;
    };
    let mut clamp_to = |value: Option<Value>, query| {
        let value = value?;
        if b.module.as_u32(value) == Some(0) {
            return Some(value);
        }
        let count = b.image(query, image, &ImageOperands::default());
        let clamped = clamp(b, value, count);
        Some(b.convert(clamped, b.type_of(value).scalar().unwrap_or(Scalar::I32)))
    };
    operands.lod = clamp_to(operands.lod, ImageOp::Levels);
    operands.sample = clamp_to(operands.sample, ImageOp::Samples);
    let Some(mut coordinate) = operands.coordinate else { return };
    let coordinate_type = b.type_of(coordinate);
    let scalar = coordinate_type.scalar().unwrap_or(Scalar::I32);
    if let Some(offset) = operands.offset.take() {
        let offset = b.convert(offset, scalar);
        let offset = b.resize(offset, coordinate_type.lanes());
        coordinate = b.op(Op::Add, &[coordinate, offset]);
    }
    let mut size = b.image(ImageOp::Size, image, &ImageOperands { lod: operands.lod, ..Default::default() });
    // A cube's size counts whole cubes, and its coordinate counts faces.
    if ty.dim == Dim::Cube {
        let face = b.resize(size, 2);
        let layers = if ty.arrayed { b.extract(size, 2) } else { b.number(1u32) };
        let six = b.number(6u32);
        let faces = b.op(Op::Mul, &[layers, six]);
        size = b.construct(Type::U32.with_lanes(3), &[face, faces]);
    }
    let clamped = clamp(b, coordinate, size);
    operands.coordinate = Some(b.convert(clamped, scalar));
}
