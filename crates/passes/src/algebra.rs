//! Identities of arithmetic. Those that floats only nearly obey are left alone in `precise` code, and where an
//! execution mode asks for more than the default of floats.

use ir::{Builder, ExecutionMode, Flags, Inst, Lanes, Module, Number, Op, Operands, Value};

/// A value that equals `inst`'s and is no dearer, if there is one.
pub fn reduce(b: &mut Builder<'_>, inst: Inst, operands: &[Value]) -> Option<Value> {
    let data = b.function[inst];
    let is_strict = data.ty.is_float() && (data.attributes.flags.contains(Flags::PRECISE) || controls_floats(b.module));
    match (data.op, operands) {
        (Op::Insert(_), _) if data.ty.is_vector() => gather_lanes(b, inst),
        (Op::Swizzle(lanes), &[whole]) => swizzle(b, whole, lanes),
        (Op::Not, &[value]) => negated_comparison(b, value),
        (Op::Select, &[condition, accept, reject]) => select(b, condition, accept, reject),
        (Op::Negate, &[value]) => operand_of(b, value, Op::Negate),
        (Op::Bitcast, &[value]) if data.ty.scalar().is_some() => {
            let original = operand_of(b, value, Op::Bitcast)?;
            Some(b.bitcast(original, data.ty))
        }
        // The commonest case, to which no identity applies.
        (_, &[left @ Value::Inst(_), right @ Value::Inst(_)]) if left != right => None,
        (op, &[left, right]) if !is_strict && data.ty.scalar().is_some() => {
            let reduced = binary(b, op, left, right);
            if reduced.is_none() && is_commutative(op) {
                binary(b, op, right, left)
            } else {
                reduced
            }
        }
        _ => None,
    }
}

fn controls_floats(module: &Module) -> bool {
    use ExecutionMode as M;
    let controls = [M::SignedZeroInfNanPreserve, M::FPFastMathDefault, M::DenormFlushToZero, M::RoundingModeRTZ];
    module
        .entry_points
        .iter()
        .flat_map(|entry| &entry.modes)
        .any(|mode| controls.contains(&mode.kind))
}

pub fn is_commutative(op: Op) -> bool {
    matches!(op, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Equal | Op::NotEqual | Op::Dot)
}

/// The first operand of the instruction that gives `value`, if that is a `wanted`.
fn operand_of(b: &Builder<'_>, value: Value, wanted: Op) -> Option<Value> {
    let (op, operands) = b.function.definition(value)?;
    if op == wanted { Some(operands[0]) } else { None }
}

/// The identities in which `right` is a constant, or the same as `left`.
fn binary(b: &mut Builder<'_>, op: Op, left: Value, right: Value) -> Option<Value> {
    let ty = b.type_of(left);
    let Some(number) = b.module.as_splat(right) else {
        return match op {
            Op::And | Op::Or | Op::Min | Op::Max if left == right => Some(left),
            Op::Sub | Op::Xor if left == right && ty.is_integer() => Some(b.zero(ty)),
            _ => regroup(b, op, left, right),
        };
    };
    let is_zero = !number.to_bool();
    let is_one = number.to_float() == 1.0;
    let is_all_ones = !ty.is_float() && number == Number::from_bits(number.scalar(), u64::MAX);
    match op {
        Op::Add | Op::Sub | Op::Or | Op::Xor | Op::ShiftLeft | Op::ShiftRight if is_zero => Some(left),
        Op::Mul | Op::Div | Op::Scale if is_one => Some(left),
        Op::Mul | Op::And | Op::Scale if is_zero => Some(b.zero(ty)),
        Op::And if is_all_ones => Some(left),
        Op::Or if is_all_ones => Some(right),
        Op::Equal | Op::NotEqual if ty.is_bool() => {
            Some(if is_zero == (op == Op::NotEqual) { left } else { b.op(Op::Not, &[left]) })
        }
        Op::NotEqual if is_zero => operand_of(b, left, Op::Convert).filter(|&original| b.type_of(original).is_bool()),
        _ => regroup(b, op, left, right),
    }
}

/// `(x + a) + b` is `x + (a + b)`, for known `a` and `b`. Floats are only regrouped in products, which cannot cancel.
fn regroup(b: &mut Builder<'_>, op: Op, left: Value, right: Value) -> Option<Value> {
    let is_known = |value: Value| value.as_const().is_some_and(|constant| b.module.is_known(constant));
    let is_associative =
        op == Op::Mul || matches!(op, Op::Add | Op::And | Op::Or | Op::Xor) && !b.type_of(left).is_float();
    if !is_associative || !is_known(right) {
        return None;
    }
    let (inner_op, &[first, second]) = b.function.definition(left)? else { return None };
    let (rest, constant) = if is_known(second) { (first, second) } else { (second, first) };
    if inner_op != op || !is_known(constant) {
        return None;
    }
    // What is left must not be computed with less precision than it was.
    let inner = b.function[left.as_inst()?].attributes.flags;
    if inner.contains(Flags::PRECISE) || b.attributes.flags.difference(inner).contains(Flags::RELAXED) {
        return None;
    }
    let joined = b.op(op, &[constant, right]);
    let lanes = ir::fold::numbers(b.module, joined.as_const()?)?;
    // A target may compute at half precision, where the product must neither overflow nor vanish.
    let is_safe = |lane: &Number| !lane.scalar().is_float() || (1e-4..6e4).contains(&lane.to_float().abs());
    lanes.iter().all(is_safe).then(|| b.op(op, &[rest, joined]))
}

fn negated_comparison(b: &mut Builder<'_>, value: Value) -> Option<Value> {
    let (op, &[left, right]) = b.function.definition(value)? else { return None };
    let lane = ir::Type::of(b.module.types.scalar(b.type_of(left))?);
    Some(b.op(op.opposite(lane)?, &[left, right]))
}

/// Drops a selection whose sides do not differ, and turns one among booleans into logic.
fn select(b: &mut Builder<'_>, condition: Value, accept: Value, reject: Value) -> Option<Value> {
    let is_undefined = |value: Value| {
        value
            .as_const()
            .is_some_and(|constant| b.module[constant].kind == ir::ConstKind::Undefined)
    };
    if accept == reject || is_undefined(reject) || is_undefined(accept) {
        return Some(if is_undefined(accept) { reject } else { accept });
    }
    if let Some(inner) = operand_of(b, condition, Op::Not) {
        return Some(b.select(inner, reject, accept));
    }
    if b.type_of(condition) != b.type_of(accept) {
        return None;
    }
    let truth = |value| b.module.as_splat(value).map(Number::to_bool);
    match (truth(accept), truth(reject)) {
        (Some(true), Some(false)) => Some(condition),
        (_, Some(false)) => Some(b.op(Op::And, &[condition, accept])),
        (Some(true), _) => Some(b.op(Op::Or, &[condition, reject])),
        _ => None,
    }
}

/// A chain of insertions that sets every lane of a vector, or starts from a constant, is a construction.
fn gather_lanes(b: &mut Builder<'_>, last: Inst) -> Option<Value> {
    let ty = b.function[last].ty;
    let mut lanes = [None; 4];
    let mut base = Value::Inst(last);
    // Each insertion of a chain comes here, so looking all the way back would take quadratic time.
    for _ in 0..8 {
        let Some((Op::Insert(lane), &[earlier, value])) = b.function.definition(base) else { break };
        lanes[lane as usize].get_or_insert(value);
        base = earlier;
    }
    let is_whole = lanes[..ty.lanes() as usize].iter().all(Option::is_some);
    let is_open =
        base.as_const().is_some() || matches!(b.function.definition(base), Some((Op::Construct | Op::Splat, _)));
    let is_shuffle = lanes.iter().flatten().count() > 1
        && lanes
            .iter()
            .flatten()
            .all(|&lane| matches!(b.function.definition(lane), Some((Op::Extract(_), _))));
    if !(is_whole || is_open || is_shuffle) {
        return None;
    }
    Some(b.construct_with(ty, |b, lane| lanes[lane as usize].unwrap_or_else(|| b.extract(base, lane))))
}

/// Lanes of a vector that was put together are taken from its parts.
fn swizzle(b: &mut Builder<'_>, whole: Value, lanes: Lanes) -> Option<Value> {
    let (Op::Construct, parts) = b.function.definition(whole)? else { return None };
    // The part that each lane comes from.
    let owners: Operands = parts
        .iter()
        .flat_map(|&part| std::iter::repeat_n(part, b.type_of(part).lanes() as usize))
        .collect();
    let picked = || lanes.iter().map(|lane| owners[lane as usize]);
    let is_cheap = picked().all(|owner| owner == owners[lanes.get(0) as usize])
        || picked().all(|owner| b.type_of(owner).is_scalar());
    if !is_cheap {
        return None;
    }
    let ty = b.type_of(whole).with_lanes(lanes.count());
    Some(b.construct_with(ty, |b, index| b.extract(whole, lanes.get(index))))
}
