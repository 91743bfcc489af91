//! Folds again what the raising passes took apart, and drops what is then unused.

use base::Result;
use ir::{Builder, ConstKind, Module, Op, Rewrite, Value};

use crate::each_part;
use crate::entry::drop_last_return;
use crate::parts::part_pointer;

/// A zero array with more elements is stored by a loop.
const LONGEST_LITERAL: u32 = 8;

pub fn tidy(module: &mut Module) -> Result<()> {
    module.rewrite_only(
        |op| !matches!(op, Op::Load | Op::Member(_)),
        |b, inst| {
            let (op, ty) = (b.function[inst].op, b.function[inst].ty);
            if ty.is_scalar() && !matches!(op, Op::Not | Op::Extract(_) | Op::Bitcast) {
                return Ok(Rewrite::Keep);
            }
            let operands = b.function.copy_operands(inst);
            Ok(match op {
                Op::Store => store(b, operands[0], operands[1])?,
                Op::Insert(lane) if ty.is_vector() => Rewrite::Replace(b.construct_with(ty, |b, index| {
                    if index == lane { operands[1] } else { b.extract(operands[0], index) }
                })),
                Op::Swizzle(lanes) if matches!(b.function.definition(operands[0]), Some((Op::Construct, _))) => {
                    Rewrite::Replace(b.construct_with(ty, |b, index| b.extract(operands[0], lanes.get(index))))
                }
                // It is undefined, and compilers refuse it even in code that never runs.
                Op::Element if is_outside(b, operands[0], operands[1]) => Rewrite::Replace(b.access(operands[0], 0)),
                Op::Not
                    if let Some((test, &[left, right])) = b.function.definition(operands[0])
                        && let Some(test) = test.opposite(b.type_of(left)) =>
                {
                    Rewrite::Replace(b.op(test, &[left, right]))
                }
                // Every language widens a scalar that meets a vector.
                Op::Add | Op::Sub | Op::Mul | Op::Div if ty.is_vector() => {
                    let scalar = [1, 0].into_iter().find_map(|side| Some((side, widened(b, operands[side])?)));
                    let is_mixed = |&(side, _): &(usize, Value)| b.type_of(operands[1 - side]).is_vector();
                    if let Some((side, scalar)) = scalar.filter(is_mixed) {
                        b.function.operands_mut(inst)[side] = scalar;
                    }
                    Rewrite::Keep
                }
                Op::Construct if ty.is_vector() && operands.iter().all(|&it| is_piece(b, it)) => {
                    Rewrite::Replace(b.construct_with(ty, |b, lane| b.extract(inst.into(), lane)))
                }
                Op::Construct if ty.is_vector() => b.simplify(op, ty, &operands).into(),
                Op::Extract(_) | Op::Swizzle(_) | Op::Transpose | Op::Bitcast | Op::Not
                    if operands[0].as_inst().is_some_and(|it| is_undone(op, b.function[it].op)) =>
                {
                    b.simplify(op, ty, &operands).into()
                }
                _ => Rewrite::Keep,
            })
        },
    )?;
    for function in module.functions.values_mut() {
        drop_last_return(function);
    }
    passes::remove_dead_code(module)
}

/// Whether `value` is some lanes of a vector.
fn is_piece(b: &Builder<'_>, value: Value) -> bool {
    match b.function.definition(value) {
        Some((Op::Swizzle(_) | Op::Extract(_), &[whole])) => b.type_of(whole).is_vector(),
        _ => false,
    }
}

/// The scalar that is in every lane of `vector`.
fn widened(b: &mut Builder<'_>, vector: Value) -> Option<Value> {
    match b.function.definition(vector) {
        Some((Op::Splat, &[scalar])) => Some(scalar),
        _ => b.module.as_splat(vector).map(|number| b.number(number)),
    }
}

fn is_outside(b: &Builder<'_>, whole: Value, index: Value) -> bool {
    let count = b.module.fixed_part_count(b.pointee(whole)).unwrap_or(u32::MAX);
    b.module
        .as_number(index)
        .is_some_and(|index| !(0..count.into()).contains(&index.to_integer()))
}

fn is_undone(outer: Op, inner: Op) -> bool {
    matches!(inner, Op::Construct | Op::Splat | Op::Swizzle(_) | Op::Insert(_)) || outer == inner
}

fn store(b: &mut Builder<'_>, pointer: Value, value: Value) -> Result<Rewrite> {
    let Value::Const(constant) = value else { return Ok(Rewrite::Keep) };
    let (module, ty) = (&*b.module, b.type_of(value));
    let is_long = |ty| module.types.is_array(ty) && module.fixed_part_count(ty).is_none_or(|it| it > LONGEST_LITERAL);
    match module[constant].kind {
        ConstKind::Undefined => Ok(Rewrite::Remove),
        ConstKind::Zero if module.types.contains(ty, is_long) => {
            each_part(b, value, |b, index, part| {
                let place = part_pointer(b, pointer, index);
                if store(b, place, part)? == Rewrite::Keep {
                    b.store(place, part);
                }
                Ok(())
            })?;
            Ok(Rewrite::Remove)
        }
        _ => Ok(Rewrite::Keep),
    }
}
