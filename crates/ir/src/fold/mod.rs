//! Works out results at compile time: the arithmetic of constants, and identities that hold for any value.
//!
//! What is undefined, such as a division by zero, is left for the target to do its own way.

mod lane;
mod shape;
mod vector;

pub use lane::{evaluate_inline, evaluate_lane};
pub(crate) use shape::simplify;
use smallvec::SmallVec;
pub use vector::dot;

use crate::{Const, ConstKind, Module, Number, Op, Type};

/// The lanes of a scalar, vector or matrix, column after column.
pub type Numbers = SmallVec<[Number; 4]>;

/// The result of `op` on constants, if it can be told without specializing.
pub fn evaluate(module: &mut Module, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
    match (op, operands) {
        (Op::Extract(index), &[whole]) => module.constant_part(whole, index),
        (Op::ExtractLane, &[whole, index]) => module.constant_part(whole, module.as_u32(index)?),
        (Op::Splat, &[lane]) => Some(module.composite(ty, &[lane; 4][..ty.lanes() as usize])),
        (Op::NonUniform, &[value]) => Some(value),
        (Op::Swizzle(lanes), &[whole]) => {
            let parts: Option<SmallVec<[Const; 4]>> =
                lanes.iter().map(|lane| module.constant_part(whole, lane)).collect();
            Some(module.composite(ty, &parts?))
        }
        (Op::Construct, _) if ty.is_vector() => {
            let mut lanes = SmallVec::<[Const; 4]>::new();
            for &part in operands {
                match module[part].ty.lanes() {
                    1 => lanes.push(part),
                    count => {
                        for lane in 0..count {
                            module.constant_part(part, lane).map(|it| lanes.push(it))?;
                        }
                    }
                }
            }
            (lanes.len() == ty.lanes() as usize).then(|| module.composite(ty, &lanes))
        }
        (Op::Construct, _) => Some(module.composite(ty, operands)),
        (Op::Insert(index), &[whole, part]) => {
            let count = module.fixed_part_count(ty).filter(|&count| count <= 64)?;
            let part_at = |at| if at == index { Some(part) } else { module.constant_part(whole, at) };
            let parts: Option<Vec<Const>> = (0..count).map(part_at).collect();
            Some(module.composite(ty, &parts?))
        }
        (Op::Select, &[condition, accept, reject]) if module[condition].ty.is_scalar() => {
            Some(if module.as_number(condition)?.to_bool() { accept } else { reject })
        }
        // Arithmetic on two scalars is the commonest by far.
        (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::And | Op::Or | Op::ShiftLeft | Op::ShiftRight, &[left, right])
            if let (Some(left), Some(right)) = (module.as_number(left), module.as_number(right)) =>
        {
            Some(module.number(evaluate_lane(op, ty.scalar()?, &[left, right])?))
        }
        (Op::Convert, &[only])
            if ty.is_scalar()
                && let Some(number) = module.as_number(only) =>
        {
            Some(module.number(evaluate_lane(op, ty.scalar()?, &[number])?))
        }
        _ => {
            let types: SmallVec<[Type; 4]> = operands.iter().map(|&operand| module[operand].ty).collect();
            let lanes: Option<SmallVec<[Numbers; 3]>> = operands.iter().map(|&it| numbers(module, it)).collect();
            let result = evaluate_numbers(op, ty, &types, &lanes?)?;
            Some(from_numbers(module, ty, &result))
        }
    }
}

/// The result of arithmetic on scalars, vectors or matrices, whose types are `types` and whose lanes are `operands`.
pub fn evaluate_numbers(op: Op, ty: Type, types: &[Type], operands: &[Numbers]) -> Option<Numbers> {
    let (scalar, count) = (ty.scalar()?, (ty.lanes() * ty.columns()) as usize);
    let lanewise = || {
        let lane_of = |lanes: &Numbers, index: usize| lanes.get(index).or(lanes.first()).copied();
        let lane = |index| {
            let lanes: Option<Numbers> = operands.iter().map(|lanes| lane_of(lanes, index)).collect();
            evaluate_lane(op, scalar, &lanes?)
        };
        (0..count).map(lane).collect()
    };
    vector::evaluate(op, ty, types, operands)
        .or_else(lanewise)
        .filter(|result: &Numbers| result.len() == count)
}

/// The lanes of a known scalar, vector or matrix.
pub fn numbers(module: &Module, constant: Const) -> Option<Numbers> {
    match &module[constant].kind {
        &ConstKind::Number(number) => Some(Numbers::from_slice(&[number])),
        ConstKind::Composite(parts) if module[constant].ty.scalar().is_some() => {
            parts.iter().try_fold(Numbers::new(), |mut all, &part| {
                all.extend(numbers(module, part)?);
                Some(all)
            })
        }
        _ => None,
    }
}

/// The scalar, vector or matrix with these lanes.
pub fn from_numbers(module: &mut Module, ty: Type, lanes: &[Number]) -> Const {
    let parts: SmallVec<[Const; 4]> = match ty.lanes() {
        1 => return module.number(lanes[0]),
        rows if ty.is_matrix() => lanes
            .chunks(rows as usize)
            .map(|column| from_numbers(module, ty.with_lanes(rows), column))
            .collect(),
        _ => lanes.iter().map(|&lane| module.number(lane)).collect(),
    };
    module.composite(ty, &parts)
}

/// Whether SPIR-V lets a shader apply `op` to specialization constants.
pub fn is_specializable(module: &Module, op: Op, ty: Type, operands: &[Const]) -> bool {
    use Op::*;
    let Some(from) = operands.first().map(|&first| module[first].ty) else { return false };
    let is_exact = |ty: Type| ty.is_integer() || ty.is_bool();
    match op {
        Extract(_) | Insert(_) | Swizzle(_) | QuantizeToF16 => true,
        Select => ty.scalar().is_some() && !ty.is_matrix() && from.lanes() == ty.lanes(),
        Convert => from.is_bool() || is_exact(from) == is_exact(ty) && ty.scalar().is_some(),
        Bitcast => from.is_integer() && ty.is_integer() && from.lanes() == ty.lanes(),
        Add | Sub | Mul | Div | Rem | Mod | Negate | And | Or | Xor | Not | ShiftLeft | ShiftRight => is_exact(from),
        Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => is_exact(from),
        _ => false,
    }
}
