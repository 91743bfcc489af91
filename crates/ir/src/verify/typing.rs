//! The typing rule of each operation.

use smallvec::SmallVec;

use crate::{
    Atomic, Dim, Domain, Function, ImageMask, ImageOp, ImageType, Module, Op, RawOperand, Scalar, Scan, Signature,
    Type, TypeData, Types, Value,
};

/// Whether `op` may take `operands` and give a `result`.
pub fn is_well_typed(module: &Module, function: &Function, op: Op, result: Type, operands: &[Value]) -> bool {
    let type_of = |operand| module.type_of(function, operand);
    match *operands {
        // Half of most programs.
        [left, right] if matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div) && result.is_float() => {
            type_of(left) == result && type_of(right) == result && !result.is_matrix()
        }
        // Most of the rest.
        [pointer] if matches!(op, Op::Load) => {
            module.types.as_pointer(type_of(pointer)).is_some_and(|it| it.pointee == result)
        }
        [pointer, value] if matches!(op, Op::Store) => {
            type_of(value) != Type::VOID && module.types.pointee(type_of(pointer)) == type_of(value)
        }
        [whole]
            if let Op::Extract(index) = op
                && type_of(whole).is_vector() =>
        {
            index < type_of(whole).lanes() && result == type_of(whole).with_lanes(1)
        }
        [only] => accepts(module, function, op, result, &[type_of(only)]),
        [left, right] => accepts(module, function, op, result, &[type_of(left), type_of(right)]),
        _ => {
            let types: SmallVec<[Type; 8]> = operands.iter().copied().map(type_of).collect();
            accepts(module, function, op, result, &types)
        }
    }
}

fn accepts(module: &Module, function: &Function, op: Op, result: Type, types: &[Type]) -> bool {
    let first = types.first().copied().unwrap_or_default();
    let in_domain = |domain: Domain| {
        module.types.scalar(first).is_some_and(|scalar| domain.contains(scalar))
            && (!first.is_matrix() || op == Op::Scale)
    };
    let all_alike = || types.iter().all(|&ty| ty == first);
    match op.signature() {
        Signature::Same(count, domain) => types.len() == count && in_domain(domain) && all_alike() && result == first,
        Signature::Test(count, domain) => {
            types.len() == count
                && in_domain(domain)
                && all_alike()
                && module.types.is_with_scalar(first, Scalar::Bool, result)
        }
        Signature::Reduce(count, domain) => {
            types.len() == count && in_domain(domain) && all_alike() && result.as_scalar() == module.types.scalar(first)
        }
        Signature::First(count, domain) => {
            types.len() == count && in_domain(domain) && result == first && trailing(module, op, types)
        }
        Signature::Fixed(expected, gives) => types == expected && result == gives,
        Signature::Own(count) if types.len() != count => false,
        _ if types.contains(&Type::VOID) => false,
        Signature::Own(_) | Signature::Variadic => {
            memory(module, op, result, types)
                || composite(module, op, result, types)
                || handles(&module.types, op, result, types)
                || control(module, function, op, result, types)
                || arithmetic(module, op, result, types)
        }
    }
}

fn is_index(ty: Type) -> bool {
    ty.is_scalar() && ty.is_integer()
}

/// The operands after the first, of an operation with [`Signature::First`].
fn trailing(module: &Module, op: Op, types: &[Type]) -> bool {
    match (op, types) {
        (Op::ShiftLeft | Op::ShiftRight | Op::Ldexp, &[base, amount]) => {
            module.types.scalar(amount).is_some_and(Scalar::is_integer) && amount.lanes() == base.lanes()
        }
        (Op::Scale, &[whole, factor]) => {
            !whole.is_integer() && Some(factor) == module.types.scalar(whole).map(Type::of)
        }
        (Op::Refract, &[incident, normal, eta]) => incident == normal && eta.is_scalar() && eta.is_float(),
        (Op::BitFieldExtract, &[_, offset, count]) => is_index(offset) && is_index(count),
        (Op::BitFieldInsert, &[base, insert, offset, count]) => base == insert && is_index(offset) && is_index(count),
        _ => types[1] == Type::U32,
    }
}

fn control(module: &Module, function: &Function, op: Op, result: Type, types: &[Type]) -> bool {
    match (op, types) {
        (Op::If { .. } | Op::BreakIf, &[condition]) => condition == Type::BOOL,
        (Op::Switch(_), &[selector]) => is_index(selector),
        (Op::Loop { .. } | Op::Scope(_) | Op::Break(_) | Op::Continue(_) | Op::Discard | Op::Unreachable, _) => true,
        (Op::Barrier { .. }, _) => true,
        (Op::Return, &[]) => function.result == Type::VOID,
        (Op::Return, &[value]) => function.result == value && value != Type::VOID,
        (Op::Call(callee), _) => module.functions.get(callee).is_some_and(|callee| {
            callee.result == result && callee.parameters.iter().map(|it| it.ty).eq(types.iter().copied())
        }),
        (Op::Native(row), _) => usize::from(row.0) < module.natives.len(),
        (Op::Raw(raw), _) => {
            // Targets compute with these counts, where they only pass other operands on.
            let counts = match module.raws[raw].core() {
                Some(spirv::Op::SetMeshOutputsEXT) => 2,
                Some(spirv::Op::EmitMeshTasksEXT) => 3,
                _ => 0,
            };
            module.raws[raw].operands.iter().filter(|&it| *it == RawOperand::Value).count() == types.len()
                && types.iter().take(counts).all(|&ty| is_index(ty))
        }
        _ => false,
    }
}

fn memory(module: &Module, op: Op, result: Type, types: &[Type]) -> bool {
    let table = &module.types;
    let Some(pointer) = types.first().and_then(|&first| table.as_pointer(first)) else { return false };
    let (pointee, is_struct) = (pointer.pointee, table.as_struct(pointer.pointee).is_some());
    let gives_part = |index| {
        table
            .as_pointer(result)
            .is_some_and(|it| it.space == pointer.space && Some(it.pointee) == table.part(pointee, index))
    };
    match (op, &types[1..]) {
        (Op::InterpolateAtCentroid, _) => result == pointee,
        (Op::InterpolateAtSample, &[sample]) => result == pointee && is_index(sample),
        (Op::InterpolateAtOffset, &[offset]) => result == pointee && offset.is_float() && offset.lanes() == 2,
        (Op::StoreLanes(lanes), &[value]) => {
            pointee.is_vector()
                && lanes.iter().all(|lane| lane < pointee.lanes())
                && value == pointee.with_lanes(lanes.count())
        }
        (Op::Dereference, _) => !table.is_logical_pointer(types[0]) && table.is_logical_pointer(result),
        (Op::Member(index), _) => is_struct && gives_part(index),
        (Op::Element, &[index]) => !is_struct && is_index(index) && gives_part(0),
        (Op::ArrayLength, _) => {
            matches!(table.get(pointee), TypeData::Array { length: None, .. })
                && matches!(result.as_scalar(), Some(Scalar::U32 | Scalar::U64))
        }
        (Op::CounterOf, _) => table.as_pointer(result).is_some(),
        (Op::TexelPointer, &[coordinate, sample]) => {
            table
                .as_image(pointee)
                .is_some_and(|image| coordinate.is_integer() && coordinate.lanes() == image.coordinate_lanes())
                && is_index(sample)
                && table.as_pointer(result).is_some()
        }
        (Op::Atomic(atomic, ..), values) => {
            let count = usize::from(atomic != Atomic::Load) + usize::from(atomic == Atomic::CompareExchange);
            let gives = if atomic == Atomic::Store { Type::VOID } else { pointee };
            pointee.scalar().is_some()
                && values.len() == count
                && values.iter().all(|&it| it == pointee)
                && result == gives
        }
        _ => false,
    }
}

fn composite(module: &Module, op: Op, result: Type, types: &[Type]) -> bool {
    let table = &module.types;
    let part = |whole, index| {
        let exists = module.fixed_part_count(whole).is_none_or(|count| index < count);
        if exists { table.part(whole, index) } else { None }
    };
    match (op, types) {
        (Op::Construct, parts) if result.is_vector() => {
            let fit = parts.iter().all(|it| !it.is_matrix() && it.scalar() == result.scalar());
            fit && parts.iter().map(|it| it.lanes()).sum::<u32>() == result.lanes()
        }
        (Op::Construct, _) if matches!(table.get(result), TypeData::Opaque(_)) => true,
        (Op::Construct, parts) => {
            module.part_count(result) == Some(parts.len() as u32)
                && (0..).zip(parts).all(|(at, &it)| table.part(result, at) == Some(it))
        }
        (Op::Splat, &[lane]) => result.is_vector() && lane == result.with_lanes(1),
        (Op::Extract(index), &[whole]) => part(whole, index) == Some(result),
        (Op::Insert(index), &[whole, new]) => part(whole, index) == Some(new) && result == whole,
        (Op::ExtractLane, &[whole, index]) => {
            table.has_lanes(whole) && is_index(index) && table.part(whole, 0) == Some(result)
        }
        (Op::InsertLane, &[whole, new, index]) => {
            table.has_lanes(whole) && is_index(index) && table.part(whole, 0) == Some(new) && result == whole
        }
        (Op::Swizzle(lanes), &[whole]) => {
            whole.is_vector()
                && lanes.count() > 1
                && lanes.iter().all(|lane| lane < whole.lanes())
                && result == whole.with_lanes(lanes.count())
        }
        (Op::Select, &[condition, accept, reject]) => {
            let picks = condition == Type::BOOL
                || table.has_lanes(result) && table.is_with_scalar(result, Scalar::Bool, condition);
            picks && accept == result && reject == result
        }
        _ => false,
    }
}

fn handles(table: &Types, op: Op, result: Type, types: &[Type]) -> bool {
    let is_alike = |a: ImageType, b: ImageType| ImageType { depth: b.depth, format: b.format, ..a } == b;
    match (op, types) {
        (Op::Combine, &[image, sampler]) => matches!(
            (table.get(image), table.get(sampler), table.get(result)),
            (TypeData::Image(plain), TypeData::Sampler, TypeData::Combined(combined)) if is_alike(plain, combined)
        ),
        (Op::ImageOf, &[combined]) => matches!(
            (table.get(combined), table.get(result)),
            (TypeData::Combined(combined), TypeData::Image(plain)) if is_alike(plain, combined)
        ),
        (Op::Image(op, mask), &[handle, ..]) => {
            let takes_sampler = matches!(op, ImageOp::Sample | ImageOp::Gather | ImageOp::Lod);
            let offsets = mask.position(ImageMask::OFFSETS).and_then(|at| types.get(at));
            let is_residency =
                || matches!(table.members(result), [code, texel] if is_index(code.ty) && texel.ty.scalar().is_some());
            matches!(table.get(handle), TypeData::Combined(_)) == takes_sampler
                && !(takes_sampler && table.as_image(handle).is_some_and(|ty| ty.multisampled))
                && offsets.is_none_or(|&ty| table.is_array(ty) && table.innermost(ty).is_integer())
                && (!mask.contains(ImageMask::SPARSE) || is_residency())
                && table.as_image(handle).is_some_and(|ty| image(ty, op, mask, result, types))
        }
        _ => false,
    }
}

fn image(image: ImageType, op: ImageOp, mask: ImageMask, result: Type, types: &[Type]) -> bool {
    if types.len() != 1 + (mask - ImageMask::PROJECTIVE - ImageMask::SPARSE).bits().count_ones() as usize {
        return false;
    }
    // No API has arrays of volumes, or fetches from a sampled cube.
    if image.dim == Dim::Dim3D && image.arrayed || image.dim == Dim::Cube && !image.storage && op == ImageOp::Read {
        return false;
    }
    let operand = |flag| mask.position(flag).map(|at| types[at]);
    let domains = [
        (ImageMask::REFERENCE | ImageMask::BIAS | ImageMask::MIN_LOD, Domain::Float, 1),
        (ImageMask::LOD, Domain::Number, 1),
        (ImageMask::SAMPLE | ImageMask::COMPONENT, Domain::Integer, 1),
        (ImageMask::DDX | ImageMask::DDY, Domain::Float, 3),
        (ImageMask::OFFSET, Domain::Integer, 3),
    ];
    let fits = |(flags, domain, most_lanes): (ImageMask, Domain, u32)| {
        let fits =
            |ty: Type| ty.scalar().is_some_and(|it| domain.contains(it)) && !ty.is_matrix() && ty.lanes() <= most_lanes;
        (mask & flags).iter().filter_map(operand).all(fits)
    };
    if !domains.into_iter().all(fits) {
        return false;
    }
    let coordinate = |lanes, domain: Domain| {
        operand(ImageMask::COORDINATE)
            .is_some_and(|ty| ty.lanes() == lanes && ty.scalar().is_some_and(|it| domain.contains(it)))
    };
    let lanes = image.coordinate_lanes() + u32::from(mask.contains(ImageMask::PROJECTIVE));
    let texel = Type::vector(image.scalar, 4);
    let gives = |ty| result == ty || mask.contains(ImageMask::SPARSE);
    match op {
        ImageOp::Sample if mask.contains(ImageMask::REFERENCE) => {
            coordinate(lanes, Domain::Float) && gives(texel.with_lanes(1))
        }
        ImageOp::Sample => coordinate(lanes, Domain::Float) && gives(texel),
        ImageOp::Gather => {
            coordinate(lanes, Domain::Float)
                && gives(texel)
                && mask.intersects(ImageMask::COMPONENT | ImageMask::REFERENCE)
        }
        ImageOp::Read => coordinate(lanes, Domain::Integer) && gives(texel),
        ImageOp::Write => coordinate(lanes, Domain::Integer) && operand(ImageMask::TEXEL) == Some(texel),
        ImageOp::Size => result.is_integer() && result.lanes() == image.size_lanes(),
        ImageOp::Levels | ImageOp::Samples => is_index(result),
        ImageOp::Lod => coordinate(image.dimensions(), Domain::Float) && result.is_float() && result.lanes() == 2,
    }
}

fn arithmetic(module: &Module, op: Op, result: Type, types: &[Type]) -> bool {
    let table = &module.types;
    let is_opaque = |ty| matches!(table.get(ty), TypeData::Opaque(_));
    let bits = |ty: Type| match ty.scalar() {
        Some(scalar) if scalar == Scalar::Bool || ty.is_matrix() => None,
        Some(scalar) => Some(scalar.bits() * ty.lanes()),
        None if let Some((scalar, length)) = table.as_long_vector(ty) => {
            module.as_u32(length)?.checked_mul(scalar.bits())
        }
        None => table.as_pointer(ty).map(|_| 64),
    };
    match (op, types) {
        (Op::ConvertSaturated, _) if !matches!(table.scalar(result), Some(Scalar::E5M2 | Scalar::E4M3)) => false,
        (Op::Convert | Op::ConvertSaturated | Op::Bitcast, &[from]) if is_opaque(from) && is_opaque(result) => true,
        (Op::Convert | Op::ConvertSaturated, &[from]) => {
            !from.is_matrix()
                && from.scalar().is_some_and(|it| from == result.with_scalar(it))
                && result.scalar().is_some()
        }
        (Op::Bitcast, &[from]) => bits(from).is_some() && bits(from) == bits(result),
        (Op::Exponent, &[from]) => {
            table.scalar(from).is_some_and(Scalar::is_float) && table.is_with_scalar(from, Scalar::I32, result)
        }
        (Op::VoteEqual, &[value]) => table.scalar(value).is_some() && result == Type::BOOL,
        (Op::Subgroup(_, scan), &[value, ref cluster @ ..]) => {
            table.scalar(value).is_some() && result == value && cluster.len() == usize::from(scan == Scan::Clustered)
        }
        _ if !result.is_float() || types.iter().any(|ty| ty.scalar() != result.scalar()) => false,
        (Op::MatrixMul, &[left, right]) if left.is_matrix() => {
            left.columns() == right.lanes() && (result.columns(), result.lanes()) == (right.columns(), left.lanes())
        }
        (Op::MatrixMul, &[row, right]) => {
            right.is_matrix() && row.lanes() == right.lanes() && result == row.with_lanes(right.columns())
        }
        (Op::OuterProduct, &[column, row]) => {
            column.is_vector() && row.is_vector() && (result.columns(), result.lanes()) == (row.lanes(), column.lanes())
        }
        (Op::Transpose, &[from]) => {
            from.is_matrix() && (result.columns(), result.lanes()) == (from.lanes(), from.columns())
        }
        (Op::Determinant, &[from]) => from.is_matrix() && from.columns() == from.lanes() && result.is_scalar(),
        (Op::Inverse, &[from]) => from.is_matrix() && from.columns() == from.lanes() && result == from,
        _ => false,
    }
}
