//! Clamps every index, texel coordinate, level and sample, so that no access leaves its resource.
//!
//! ```text
//! element %array, %i   =>   element %array, min(bitcast<u32> %i, length - 1)
//! ```

use base::{Diagnostic, Result};
use ir::{Builder, Dim, ImageOp, ImageOperands, Inst, Module, Op, Operands, Rewrite, Scalar, Type, TypeData, Value};

pub fn clamp_accesses(module: &mut Module) -> Result<()> {
    module.rewrite(|b, inst| {
        let operands = Operands::from_slice(b.function.operands(inst));
        match (b.function[inst].op, &operands[..]) {
            (Op::Element, &[whole, index]) => b.function.operands_mut(inst)[1] = clamp_element(b, whole, index)?,
            (Op::ExtractLane | Op::InsertLane, &[vector, .., index]) => {
                let count = b.number(b.type_of(vector).lanes());
                b.function.operands_mut(inst)[operands.len() - 1] = clamp(b, index, count);
            }
            (Op::Image(op @ (ImageOp::Read | ImageOp::Write | ImageOp::Size), mask), &[image, ..]) => {
                let mut named = ImageOperands::unpack(mask, &operands);
                clamp_texel(b, image, &mut named);
                repack(b, inst, op, image, &named);
            }
            (Op::TexelPointer, &[pointer, coordinate, sample]) => {
                let image = b.load(pointer);
                let is_multisampled = b.module.types.as_image(b.type_of(image)).is_some_and(|it| it.multisampled);
                let mut named = ImageOperands {
                    coordinate: Some(coordinate),
                    sample: is_multisampled.then_some(sample),
                    ..Default::default()
                };
                clamp_texel(b, image, &mut named);
                b.function.set_operands(
                    inst,
                    &[pointer, named.coordinate.unwrap_or(coordinate), named.sample.unwrap_or(sample)],
                );
            }
            _ => {}
        }
        Ok(Rewrite::Keep)
    })
}

fn repack(b: &mut Builder<'_>, inst: Inst, op: ImageOp, image: Value, operands: &ImageOperands) {
    let (mask, values) = operands.pack(image);
    b.function[inst].op = Op::Image(op, mask);
    b.function.set_operands(inst, &values);
}

/// `index`, kept below `count`. As an unsigned number, a negative index is a large one.
fn clamp(b: &mut Builder<'_>, index: Value, count: Value) -> Value {
    if let Some((Op::NonUniform, &[inner])) = b.function.definition(index) {
        let clamped = clamp(b, inner, count);
        return b.op(Op::NonUniform, &[clamped]);
    }
    if b.module.as_u32(index).zip(b.module.as_u32(count)).is_some_and(|(index, count)| index < count) {
        return index;
    }
    let scalar = b.type_of(index).scalar().filter(|it| it.bits() > 32).map_or(Scalar::U32, Scalar::to_unsigned);
    let [index, count] = [index, count].map(|value| b.convert(value, scalar));
    let one = b.constant(b.type_of(count), 1);
    let last = b.op(Op::Sub, &[count, one]);
    b.op(Op::Min, &[index, last])
}

fn clamp_element(b: &mut Builder<'_>, whole: Value, index: Value) -> Result<Value> {
    let ty = b.pointee(whole);
    let is_address = !b.module.types.is_logical_pointer(b.type_of(whole));
    let count = match b.module.types.get(ty) {
        TypeData::Array { length: Some(length), .. } => length.into(),
        TypeData::Array { .. } if whole.as_global().is_none() && !is_address => {
            // An array may be empty, and then its first element is the nearest there is.
            let (length, one) = (b.op(Op::ArrayLength, &[whole]), b.number(1u32));
            b.op(Op::Max, &[length, one])
        }
        _ => b.number(b.module.part_count(ty).ok_or_else(|| {
            Diagnostic::error(b.span, "this index cannot be clamped, because the array's length is unknown")
        })?),
    };
    Ok(clamp(b, index, count))
}

fn clamp_texel(b: &mut Builder<'_>, image: Value, operands: &mut ImageOperands) {
    let Some(ty) = b.module.types.as_image(b.type_of(image)).filter(|it| it.dim != Dim::SubpassData) else { return };
    let mut clamp_to = |value: Option<Value>, query| {
        value.map(|value| {
            if b.module.as_u32(value) == Some(0) {
                return value;
            }
            let count = b.image(query, image, &ImageOperands::default());
            let clamped = clamp(b, value, count);
            b.convert(clamped, b.type_of(value).scalar().unwrap_or(Scalar::I32))
        })
    };
    (operands.lod, operands.sample) =
        (clamp_to(operands.lod, ImageOp::Levels), clamp_to(operands.sample, ImageOp::Samples));
    let Some(mut coordinate) = operands.coordinate else { return };
    let coordinate_type = b.type_of(coordinate);
    let scalar = coordinate_type.scalar().unwrap_or(Scalar::I32);
    if let Some(offset) = operands.offset.take() {
        let offset = b.convert(offset, scalar);
        let offset = b.resize(offset, coordinate_type.lanes());
        coordinate = b.op(Op::Add, &[coordinate, offset]);
    }
    let mut size = b.image(ImageOp::Size, image, &ImageOperands { lod: operands.lod, ..Default::default() });
    if ty.dim == Dim::Cube {
        let (face, layers) = (b.resize(size, 2), if ty.arrayed { b.extract(size, 2) } else { b.number(1u32) });
        let six = b.number(6u32);
        let faces = b.op(Op::Mul, &[layers, six]);
        size = b.construct(Type::U32.with_lanes(3), &[face, faces]);
    }
    let clamped = clamp(b, coordinate, size);
    operands.coordinate = Some(b.convert(clamped, scalar));
}
