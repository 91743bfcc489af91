//! Unary and binary operators, with the results that WGSL defines where the IR does not.

use base::{Result, Span};
use ir::{Effect, Number, Op, Scalar, Value};
use smallvec::SmallVec;

use super::convert::{self, constant_lanes, known_lanes};
use super::{Checker, Operand, Phase, expression};
use crate::syntax::tree::{Binary, Expr, ExprKind, Unary};
use crate::types::{Leaf, Ty};

pub(super) fn unary(c: &mut Checker, op: Unary, operand: Operand, span: Span) -> Result<Operand> {
    let ty = operand.ty.numeric();
    let (lowered, spelling, fits) = match op {
        Unary::Negate => (Op::Negate, "-", ty.is_signed() || ty.is_float()),
        Unary::Not => (Op::Not, "!", ty.is_bool()),
        _ => (Op::Not, "~", ty.is_integer()),
    };
    let Some(leaf) = operand.ty.leaf().filter(|_| fits && !ty.is_matrix()) else {
        return Err(c.no_overload(spelling, &[operand], span));
    };
    c.b.span = span;
    let value = c.b.op(lowered, &[operand.value]);
    convert::result(c, value, leaf, operand.phase, span)
}

/// Checks `a + b + c` from left to right in a loop, since a generated sum may have thousands of terms.
pub(super) fn binary_expression(c: &mut Checker, whole: Expr) -> Result<Operand> {
    let mut first = whole;
    let mut steps = SmallVec::<[_; 4]>::new();
    while let ExprKind::Binary(op, left, right) = c.tree[first].kind {
        steps.push((op, right, c.tree[first].span));
        first = left;
    }
    let mut left = expression::value(c, first)?;
    while let Some((op, right, span)) = steps.pop() {
        left = if matches!(op, Binary::LogicalAnd | Binary::LogicalOr) {
            short_circuit(c, op, left, right, span)?
        } else {
            let right = expression::value(c, right)?;
            binary(c, op, left, right, span)?
        };
    }
    Ok(left)
}

/// `&&` or `||`. The right side gets a branch only if running it when it should not be could be noticed.
fn short_circuit(c: &mut Checker, op: Binary, left: Operand, right: Expr, span: Span) -> Result<Operand> {
    let left = convert::to_type(c, left, Ty::BOOL)?;
    let is_or = op == Binary::LogicalOr;
    let skips = constant_lanes(c, &left).is_some_and(|lanes| lanes[0].to_bool() == is_or);
    let was_skipped = c.is_skipped;
    c.is_skipped |= skips;
    c.b.begin_block();
    let right = expression::value_of_type(c, right, Ty::BOOL)?;
    let block = c.b.end_block();
    c.is_skipped = was_skipped;
    c.b.span = span;
    let is_harmless = c.b.function[block].iter().all(|&inst| is_harmless(&c.b, inst));
    let value = if skips {
        left.value
    } else if is_harmless {
        for inst in std::mem::take(&mut c.b.function.blocks[block]) {
            c.b.place(inst);
        }
        c.b.op(if is_or { Op::Or } else { Op::And }, &[left.value, right.value])
    } else {
        let result = c.b.spill(left.value);
        c.b.resume_block(block);
        c.b.store(result, right.value);
        c.b.end_block();
        let condition = if is_or { c.b.op(Op::Not, &[left.value]) } else { left.value };
        let otherwise = c.b.block(|_| {});
        c.b.branch(condition, block, otherwise);
        c.b.load(result)
    };
    Ok(Operand::new(value, Ty::BOOL, left.phase.max(right.phase), span))
}

/// Whether `inst` may run where the source skips it.
fn is_harmless(b: &ir::Builder, inst: ir::Inst) -> bool {
    match b.function[inst].op {
        Op::Load => is_in_bounds(b, b.function.operands(inst)[0]),
        Op::Element => is_in_bounds(b, inst.into()),
        _ => b.module.effect(b.function, inst) == Effect::Pure,
    }
}

/// Whether `pointer` surely leads somewhere. An element does if it is a local's and known, and a parameter may be any.
fn is_in_bounds(b: &ir::Builder, pointer: Value) -> bool {
    match b.function.definition(pointer) {
        Some((Op::Member(_), &[whole])) => is_in_bounds(b, whole),
        Some((Op::Element, &[whole, index])) => {
            let is_known = b.module.as_number(index).is_some();
            is_known && b.function.root(whole).as_local().is_some() && is_in_bounds(b, whole)
        }
        _ => matches!(pointer, Value::Local(_) | Value::Global(_)),
    }
}

/// An operator whose operands are both evaluated.
pub fn binary(c: &mut Checker, op: Binary, left: Operand, right: Operand, span: Span) -> Result<Operand> {
    c.b.span = span;
    let phase = left.phase.max(right.phase);
    let Some(mut leaf) = operand_leaf(op, left.ty, right.ty) else {
        return Err(c.no_overload(op.spelling(), &[left, right], span));
    };
    if phase != Phase::Const {
        leaf = leaf.concrete();
    }
    let scalar = leaf.scalar;
    let is_shift = matches!(op, Binary::ShiftLeft | Binary::ShiftRight);
    let left = convert::to_scalar(c, left, leaf)?;
    let right = convert::to_scalar(c, right, if is_shift { Scalar::U32.into() } else { leaf })?;
    if scalar.is_integer() {
        check_integers(c, op, leaf, &left, &right, span)?;
    }
    let lowered = lower(op);
    let value = match op {
        Binary::Mul if scalar.is_float() => multiply(c, left.value, right.value),
        Binary::Div | Binary::Rem if scalar.is_integer() => {
            let divisor = safe_divisor(c, left.value, right.value);
            c.b.lanewise(lowered, &[left.value, divisor])
        }
        _ if is_shift => {
            // An abstract integer may be shifted by any amount.
            let limit = c.b.constant(right.ty.numeric(), scalar.bits() - 1);
            let bound = if leaf.is_abstract { Op::Min } else { Op::And };
            let amount = c.b.op(bound, &[right.value, limit]);
            c.b.op(lowered, &[left.value, amount])
        }
        _ => c.b.lanewise(lowered, &[left.value, right.value]),
    };
    convert::result(c, value, leaf, phase, span)
}

/// The scalar in which `op` works on these types, if it takes them.
fn operand_leaf(op: Binary, left: Ty, right: Ty) -> Option<Leaf> {
    let (first, second) = (left.leaf()?, right.leaf()?);
    let (left, right) = (left.numeric(), right.numeric());
    let same_shape = left.with_scalar(second.scalar) == right;
    if matches!(op, Binary::ShiftLeft | Binary::ShiftRight) {
        return (same_shape && first.scalar.is_integer() && second.converts(Scalar::U32)).then_some(first);
    }
    let leaf = first.common(second)?;
    let scalar = leaf.scalar;
    let has_scalar = left.is_scalar() || right.is_scalar();
    let fits = match op {
        Binary::Add | Binary::Sub if left.is_matrix() => same_shape,
        Binary::Mul if left.is_matrix() => has_scalar || left.columns() == right.lanes(),
        Binary::Mul if right.is_matrix() => has_scalar || left.lanes() == right.lanes(),
        _ if left.is_matrix() || right.is_matrix() => false,
        Binary::Equal | Binary::NotEqual => same_shape,
        Binary::And | Binary::Or => same_shape && !scalar.is_float(),
        Binary::Xor => same_shape && scalar.is_integer(),
        _ => scalar != Scalar::Bool && (same_shape || has_scalar && !op.is_comparison()),
    };
    fits.then_some(leaf)
}

fn lower(op: Binary) -> Op {
    match op {
        Binary::Add => Op::Add,
        Binary::Sub => Op::Sub,
        Binary::Mul => Op::Mul,
        Binary::Div => Op::Div,
        Binary::Rem => Op::Rem,
        Binary::And | Binary::LogicalAnd => Op::And,
        Binary::Or | Binary::LogicalOr => Op::Or,
        Binary::Xor => Op::Xor,
        Binary::ShiftLeft => Op::ShiftLeft,
        Binary::ShiftRight => Op::ShiftRight,
        Binary::Equal => Op::Equal,
        Binary::NotEqual => Op::NotEqual,
        Binary::Less => Op::Less,
        Binary::LessEqual => Op::LessEqual,
        Binary::Greater => Op::Greater,
        Binary::GreaterEqual => Op::GreaterEqual,
    }
}

/// `*` of floats, for which the IR has three operations.
fn multiply(c: &mut Checker, left: Value, right: Value) -> Value {
    let first = c.b.type_of(left);
    let second = c.b.type_of(right);
    match (first.is_scalar(), second.is_scalar()) {
        (false, true) => c.b.op(Op::Scale, &[left, right]),
        (true, false) => c.b.op(Op::Scale, &[right, left]),
        _ if first.is_matrix() || second.is_matrix() => c.b.op(Op::MatrixMul, &[left, right]),
        _ => c.b.op(Op::Mul, &[left, right]),
    }
}

/// Refuses the integer arithmetic that is an error when its operands are constant.
fn check_integers(c: &Checker, op: Binary, leaf: Leaf, left: &Operand, right: &Operand, span: Span) -> Result<()> {
    let Some(seconds) = constant_lanes(c, right) else { return Ok(()) };
    let firsts = constant_lanes(c, left).unwrap_or_default();
    let bits = leaf.scalar.bits();
    let (least, greatest) = Number::integer_range(leaf.scalar);
    for lane in 0..firsts.len().max(seconds.len()) {
        // A scalar counts for every lane, and a left side that is not constant as 0, which never overflows.
        let at = |lanes: &[Number]| lanes.get(lane).or(lanes.first()).map_or(0, |number| number.to_integer());
        let [a, b] = [at(&firsts), at(&seconds)];
        let exact = match op {
            Binary::Div | Binary::Rem if b == 0 => return c.arithmetic_fault(span, "integer division by zero"),
            Binary::ShiftLeft | Binary::ShiftRight if b >= bits.into() && !leaf.is_abstract => {
                return c.arithmetic_fault(right.span, format!("a shift must be by less than {bits} bits"));
            }
            Binary::Div | Binary::Rem => a / b,
            Binary::ShiftLeft => a << b.min(64),
            Binary::Add if leaf.is_abstract => a + b,
            Binary::Sub if leaf.is_abstract => a - b,
            Binary::Mul if leaf.is_abstract => a * b,
            _ => 0,
        };
        if !(least..=greatest).contains(&exact) {
            return c.arithmetic_fault(span, "this constant expression overflows");
        }
    }
    Ok(())
}

/// The divisor, with 1 in the lanes where it is 0 or where the quotient would overflow.
fn safe_divisor(c: &mut Checker, dividend: Value, divisor: Value) -> Value {
    let may_be =
        |value, wanted| known_lanes(c, value).is_none_or(|lanes| lanes.iter().any(|lane| lane.to_integer() == wanted));
    let scalar = c.b.type_of(divisor).scalar().unwrap_or(Scalar::I32);
    let least = Number::integer_range(scalar).0;
    let may_overflow = scalar.is_signed() && may_be(divisor, -1) && may_be(dividend, least);
    if !may_overflow && !may_be(divisor, 0) {
        return divisor;
    }
    let b = &mut c.b;
    let divisor = if may_overflow {
        b.splat(divisor, b.type_of(dividend).lanes())
    } else {
        divisor
    };
    let equals = |b: &mut ir::Builder, value, number| {
        let constant = b.number(Number::from_integer(scalar, number));
        b.lanewise(Op::Equal, &[value, constant])
    };
    let mut is_undefined = equals(b, divisor, 0);
    if may_overflow {
        let both = [equals(b, dividend, least), equals(b, divisor, -1)];
        let overflows = b.lanewise(Op::And, &both);
        is_undefined = b.op(Op::Or, &[is_undefined, overflows]);
    }
    let one = b.constant(b.type_of(divisor), 1);
    b.select(is_undefined, one, divisor)
}
