//! The identities that the builder always applies. They only undo the putting together and taking apart of values.

use smallvec::SmallVec;

use crate::{Builder, Const, Effect, Lanes, Op, Operands, Type, Value};

/// A value that equals `op` on `operands` and is no dearer, if there is one.
#[inline]
pub(crate) fn simplify(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    if op.listed_effect() != Effect::Pure || matches!(op, Op::Member(_) | Op::Element) {
        return None;
    }
    // The commonest are spared the search for an identity.
    let same = match (op, operands) {
        (Op::Add | Op::Sub | Op::Mul | Op::Div, _) => None,
        (Op::Extract(index), &[whole @ Value::Inst(_)]) => return extract(b, whole, index),
        _ => identity(b, op, ty, operands),
    };
    if same.is_some() {
        return same;
    }
    if operands.iter().all(|it| it.as_const().is_some()) {
        on_constants(b, op, ty, operands).map(Value::Const)
    } else {
        None
    }
}

fn on_constants(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Const> {
    let constants: SmallVec<[Const; 4]> = operands.iter().filter_map(|it| it.as_const()).collect();
    super::evaluate(b.module, op, ty, &constants)
        .or_else(|| b.specializes.then(|| b.module.operation(op, ty, &constants))?)
}

fn identity(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    let first = *operands.first()?;
    let from = b.type_of(first);
    let inner = b
        .function
        .definition(first)
        .map(|(op, operands)| (op, operands.first().copied()));
    match (op, inner) {
        (Op::Convert | Op::Bitcast | Op::Construct, _) if from == ty && operands.len() == 1 => Some(first),
        (Op::Any | Op::All, _) if from.is_scalar() => Some(first),
        (Op::Dot, _) if from.is_scalar() => Some(b.op(Op::Mul, operands)),
        (Op::Scale, _) if from.is_scalar() => Some(b.op(Op::Mul, operands)),
        (Op::Xor, _) if from.is_bool() => Some(b.op(Op::NotEqual, operands)),
        (Op::Mod, _) if b.module.types.scalar(from)?.is_unsigned() => Some(b.op(Op::Rem, operands)),
        (Op::Abs, _) if b.module.types.scalar(from)?.is_unsigned() => Some(first),
        (Op::Convert, _) if from.is_integer() && ty.is_integer() && from.scalar()?.bits() == ty.scalar()?.bits() => {
            Some(b.bitcast(first, ty))
        }
        (Op::Bitcast, Some((Op::Bitcast, Some(source)))) if b.type_of(source) == ty => Some(source),
        (Op::Not, Some((Op::Not, source))) | (Op::Transpose, Some((Op::Transpose, source))) => source,
        (Op::ImageOf, Some((Op::Combine, Some(image)))) if b.type_of(image) == ty => Some(image),
        (Op::NonUniform, Some((Op::NonUniform, _))) => Some(first),
        (Op::Select, _) if operands.len() == 3 => {
            b.module.as_splat(first).map(|it| operands[2 - usize::from(it.to_bool())])
        }
        (Op::ExtractLane, _) => {
            let lane = b.module.as_u32(*operands.get(1)?)?;
            let count = b
                .module
                .types
                .as_long_vector(from)
                .map_or(Some(from.lanes()), |it| b.module.as_u32(it.1))?;
            (lane < count).then(|| b.extract(first, lane))
        }
        (Op::Swizzle(lanes), _) if lanes == Lanes::range(0, from.lanes()) => Some(first),
        (Op::Swizzle(lanes), Some((Op::Swizzle(earlier), Some(source)))) => {
            Some(b.swizzle(source, lanes.iter().map(|lane| earlier.get(lane % 4)).collect()))
        }
        (Op::Swizzle(lanes), Some((Op::Splat, Some(lane)))) => Some(b.splat(lane, lanes.count())),
        (Op::Construct, _) => construct(b, ty, operands),
        _ => None,
    }
}

fn extract(b: &mut Builder<'_>, mut whole: Value, index: u32) -> Option<Value> {
    let start = whole;
    // The walk is bounded, so that taking apart a long chain of insertions is not quadratic.
    for _ in 0..16 {
        match b.function.definition(whole) {
            Some((Op::Insert(at), &[_, part])) if at == index => return Some(part),
            Some((Op::Insert(_), &[earlier, _])) => whole = earlier,
            Some((Op::Splat, &[lane])) => return Some(lane),
            Some((Op::Swizzle(lanes), &[source])) => return Some(b.extract(source, lanes.get(index % 4))),
            Some((Op::Construct, parts)) if has_whole_parts(b.type_of(whole), parts) => {
                return parts.get(index as usize).copied();
            }
            Some((Op::Construct, parts)) => {
                let mut lanes = parts
                    .iter()
                    .flat_map(|&part| (0..b.type_of(part).lanes()).map(move |lane| (part, lane)));
                let (part, lane) = lanes.nth(index as usize)?;
                return Some(b.extract(part, lane));
            }
            _ if whole == start => return None,
            _ => return Some(b.extract(whole, index)),
        }
    }
    None
}

/// Whether each of the `parts` of a construction is one part of a `ty`, and not several lanes.
fn has_whole_parts(ty: Type, parts: &[Value]) -> bool {
    !ty.is_vector() || parts.len() == ty.lanes() as usize
}

fn construct(b: &mut Builder<'_>, ty: Type, parts: &[Value]) -> Option<Value> {
    let source_of = |part| match b.function.definition(part) {
        Some((Op::Extract(index), &[source])) => Some((source, index)),
        _ => None,
    };
    if !ty.is_vector() {
        let whole = source_of(parts[0])?.0;
        let is_copy = (0..).zip(parts).all(|(index, &part)| source_of(part) == Some((whole, index)));
        return (is_copy && b.type_of(whole) == ty && b.module.fixed_part_count(ty).is_some()).then_some(whole);
    }
    if parts.len() == ty.lanes() as usize && parts.iter().all(|&part| part == parts[0]) {
        return Some(b.splat(parts[0], ty.lanes()));
    }
    // Neighbouring lanes of one vector become one swizzle.
    let lane_of = |part| source_of(part).filter(|&(source, _)| b.type_of(source).is_vector());
    let same_source =
        |&left: &Value, &right: &Value| lane_of(left).zip(lane_of(right)).is_some_and(|(l, r)| l.0 == r.0);
    if !parts.windows(2).any(|pair| same_source(&pair[0], &pair[1])) {
        return None;
    }
    let runs: SmallVec<[(Value, Option<Lanes>); 4]> = parts
        .chunk_by(same_source)
        .map(|run| match lane_of(run[0]) {
            Some((source, _)) if run.len() > 1 => {
                (source, Some(run.iter().filter_map(|&part| Some(lane_of(part)?.1)).collect()))
            }
            _ => (run[0], None),
        })
        .collect();
    let parts: Operands = runs
        .iter()
        .map(|&(value, lanes)| lanes.map_or(value, |it| b.swizzle(value, it)))
        .collect();
    Some(b.construct(ty, &parts))
}
