//! Turns a branch that only picks a value back into `?:`, `&&` or `||`.
//!
//! ```text
//! t = a; if (a) { t = b; }      =>      t = a && b;
//! ```

use base::Result;
use ir::{Block, Builder, Effect, Flags, Function, Inst, Local, Module, Op, Rewrite, Space, Type, Value};

use super::is_made_up;

/// The most instructions that one side may have.
const LONGEST: usize = 24;

/// Says whether it found any.
pub fn recover_conditionals(module: &mut Module) -> Result<bool> {
    let mut found = false;
    module.rewrite_only(
        |op| matches!(op, Op::If { .. }),
        |b, inst| {
            let Op::If { then, otherwise } = b.function[inst].op else { return Ok(Rewrite::Keep) };
            let done = recover(b, inst, [then, otherwise]).is_some();
            found |= done;
            Ok(if done { Rewrite::Remove } else { Rewrite::Keep })
        },
    )?;
    Ok(found)
}

fn recover(b: &mut Builder<'_>, branch: Inst, sides: [Block; 2]) -> Option<()> {
    let [first, second] = sides.map(|side| stored_by(b, side));
    let (first, second) = (first?, second?);
    let (local, _) = first.or(second)?;
    let ty = b.pointee(local.into());
    let is_hinted = b.function[branch].attributes.flags.contains(Flags::DONT_EXPAND);
    if !is_made_up(b.function, local) || !ty.is_scalar() && !ty.is_vector() || is_hinted {
        return None;
    }
    // A side that stores nothing leaves what was stored just before the branch.
    let (open, is_one_sided) = (b.open_block(), first.is_none() || second.is_none());
    let has_effect = |&inst: &ir::Inst| b.module.effect(b.function, inst) != Effect::Pure;
    let earlier = if is_one_sided { b.function[open].iter().rposition(has_effect) } else { None };
    let before = earlier.and_then(|at| stored(b.function, b.function[open][at]));
    let [accept, reject] = [first, second].map(|side| side.or(before).filter(|it| it.0 == local).map(|it| it.1));
    let (accept, reject, condition) = (accept?, reject?, b.function.operands(branch)[0]);
    if sides.iter().any(|&side| reads(b.function, side, local)) {
        return None;
    }
    if let Some(at) = earlier {
        b.function.blocks[open].remove(at);
    }
    for side in sides {
        let mut insts = b.take_block(side);
        insts.pop();
        for inst in insts {
            b.place(inst);
        }
    }
    let negated = b.function.definition(condition).filter(|it| it.0 == Op::Not).map(|it| it.1[0]);
    let is = |value, truth| {
        b.module
            .as_number(value)
            .is_some_and(|it| ty == Type::BOOL && it.to_bool() == truth)
    };
    let value = if reject == condition || is(reject, false) {
        b.op(Op::And, &[condition, accept])
    } else if accept == condition || is(accept, true) {
        b.op(Op::Or, &[condition, reject])
    } else if negated == Some(reject) {
        b.op(Op::Or, &[reject, accept])
    } else {
        b.select(condition, accept, reject)
    };
    b.store(local.into(), value);
    Some(())
}

/// Whether `side` loads `local` or a part of it, even through a pointer that was made before the branch.
fn reads(function: &Function, side: Block, local: Local) -> bool {
    let mut loads = function[side].iter().filter(|&&inst| function[inst].op == Op::Load);
    loads.any(|&load| function.root(function.operands(load)[0]) == local.into())
}

/// If `side` is empty, or may be run for nothing but for a last store to a local: that local and its value.
fn stored_by(b: &Builder<'_>, side: Block) -> Option<Option<(Local, Value)>> {
    let Some((&last, rest)) = b.function[side].split_last() else { return Some(None) };
    let store = stored(b.function, last)?;
    (rest.len() < LONGEST && rest.iter().all(|&inst| is_harmless(b, inst))).then_some(Some(store))
}

/// The local and the value, if `inst` stores to a whole local.
fn stored(function: &Function, inst: Inst) -> Option<(Local, Value)> {
    let (Op::Store, &[Value::Local(local), value]) = function.definition(inst.into())? else { return None };
    Some((local, value))
}

/// Whether `inst` can neither fault nor be seen, whatever its operands are.
fn is_harmless(b: &Builder<'_>, inst: Inst) -> bool {
    let (data, operands) = (&b.function[inst], b.function.operands(inst));
    !b.function.names.contains_key(&inst)
        && match data.op {
            Op::Load => {
                let space = b.module.types.as_pointer(b.type_of(operands[0])).map(|pointer| pointer.space);
                let is_private =
                    !matches!(space, Some(Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::Workgroup));
                is_private
                    && is_fixed_path(b.function, operands[0])
                    && b.module.effect(b.function, inst) == Effect::Read
            }
            Op::Element | Op::ExtractLane => operands[1].as_const().is_some(),
            Op::Div | Op::Rem | Op::Mod => data.ty.is_float(),
            Op::Image(..) | Op::Raw(_) | Op::Native(_) | Op::InsertLane => false,
            _ => b.module.effect(b.function, inst) == Effect::Pure,
        }
}

/// Whether no index on the way to `pointer` is found at run time. The branch may be what keeps one within bounds.
fn is_fixed_path(function: &Function, mut pointer: Value) -> bool {
    while let Some((op, operands)) = function.definition(pointer) {
        match (op, operands) {
            (Op::Member(_), &[whole]) | (Op::Element, &[whole, Value::Const(_)]) => pointer = whole,
            _ => return false,
        }
    }
    true
}
