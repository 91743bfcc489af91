//! Works around what some GPUs and Metal's compiler make of a fragment that is discarded.

use base::Result;
use ir::{Builder, ImageOp, Inst, Module, Op, Rewrite, Space, Type};

use crate::msl::Options;
use crate::msl::native::Native;

fn discards(op: Op) -> bool {
    matches!(op, Op::Discard | Op::Demote)
}

/// Skips what a helper would write to a buffer or a texture. An atomic operation then gives zero.
///
/// ```text
/// data[i] = x;      =>      if (!is_helper) data[i] = x;
/// ```
pub fn guard_stores(module: &mut Module) -> Result<()> {
    if !module.functions.values().any(|function| function.may_hold(discards)) {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        if !writes_resource(b, inst) {
            return Ok(Rewrite::Keep);
        }
        let ir::InstData { op, ty, attributes, .. } = b.function[inst];
        let operands = b.function.operands(inst).to_vec();
        let result = (ty != Type::VOID).then(|| {
            let zero = b.zero(ty);
            b.spill(zero)
        });
        let is_helper = b.op(Op::IsHelper, &[]);
        let is_alive = b.op(Op::Not, &[is_helper]);
        b.if_then(is_alive, |b| {
            let guarded = b.push(op, ty, &operands);
            b.function[guarded].attributes = attributes;
            if let Some(result) = result {
                b.store(result, guarded.into());
            }
        });
        Ok(result.map_or(Rewrite::Remove, |result| Rewrite::Replace(b.load(result))))
    })
}

fn writes_resource(b: &Builder<'_>, inst: Inst) -> bool {
    match (b.function[inst].op, b.function.operands(inst)) {
        (Op::Image(ImageOp::Write, _), _) => true,
        (Op::Atomic(ir::Atomic::Load, ..), _) => false,
        (Op::Store | Op::Atomic(..), &[place, ..]) => {
            let space = b.module.types.as_pointer(b.type_of(place)).map(|pointer| pointer.space);
            !matches!(space, Some(Space::Function | Space::Private | Space::Output))
        }
        _ => false,
    }
}

/// Makes each discard depend on something that the compiler cannot know.
///
/// ```text
/// discard;      =>      if (!simd_is_helper_thread()) discard_fragment();
///                       return;
/// ```
pub fn hide(module: &mut Module, options: &Options) -> Result<()> {
    module.rewrite_only(discards, |b, inst| {
        let op = b.function[inst].op;
        if !discards(op) {
            return Ok(Rewrite::Keep);
        }
        options.require("asking for helper invocations", [(2, 1), (2, 3)])?;
        let is_helper = Native::IsHelper.emit(b, Type::BOOL, &[]);
        let is_alive = b.op(Op::Not, &[is_helper]);
        b.if_then(is_alive, |b| b.exit(op));
        if op == Op::Discard {
            let result = Some(b.function.result).filter(|&ty| ty != Type::VOID).map(|ty| b.zero(ty));
            b.push(Op::Return, Type::VOID, result.as_slice());
        }
        Ok(Rewrite::Remove)
    })
}
