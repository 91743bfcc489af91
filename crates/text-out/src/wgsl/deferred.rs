//! Keeps WGSL from evaluating while it compiles what it would refuse then, though it allows it at run time.
//!
//! ```text
//! x / 0i      =>      let known = 0i;
//!                     x / known
//! ```

use base::Result;
use ir::{Builder, Const, Effect, Inst, Module, Number, Op, Rewrite, Value};
use raise::prepend;
use smallvec::SmallVec;

use super::native::Native;

pub fn defer_constants(module: &mut Module) -> Result<()> {
    module.rewrite(|b, inst| {
        if let Some(index) = refused_operand(b, inst) {
            let constant = b.function.operands(inst)[index];
            // A value with a name is always declared.
            let value = Native::Deferred.emit(b, b.type_of(constant), &[constant]);
            b.name(value, "known".into());
            b.function.operands_mut(inst)[index] = value;
        }
        Ok(Rewrite::Keep)
    })
}

/// The operand that must not be a constant expression, if there is one.
fn refused_operand(b: &mut Builder<'_>, inst: Inst) -> Option<usize> {
    let (op, ty) = (b.function[inst].op, b.function[inst].ty);
    let is_constant = |value: &Value| value.as_const().is_some();
    if !b.function.operands(inst).iter().any(is_constant) {
        return None;
    }
    let operands = b.function.copy_operands(inst);
    let is_computed =
        b.module.effect(b.function, inst) == Effect::Pure && !matches!(op, Op::Raw(_) | Op::Native(_) | Op::Image(..));
    let module = &*b.module;
    let known = |index: usize| known_lanes(module, operands[index]);
    // WebGPU makes the same checks of an override when it makes the pipeline, whether or not the code is ever reached.
    let is_override = |index: usize| operands[index].as_const().is_some_and(|it| !module.is_known(it));
    let any = |index, test: fn(i128) -> bool| {
        (is_override(index) || known(index).iter().any(|it| test(it.to_integer()))).then_some(index)
    };
    let any_pair = |index, test: fn(f64, f64) -> bool| {
        let value = |it: Number| if it.scalar().is_float() { it.to_float() } else { it.to_integer() as f64 };
        let may_fail = if is_override(index) || is_override(index + 1) {
            is_constant(&operands[index]) && is_constant(&operands[index + 1])
        } else {
            known(index)
                .into_iter()
                .zip(known(index + 1))
                .any(|(x, y)| test(value(x), value(y)))
        };
        may_fail.then_some(index)
    };
    let refused = match op {
        Op::Div | Op::Rem if ty.is_integer() => any(1, |it| it == 0),
        Op::ShiftLeft | Op::ShiftRight => any(1, |it| it >= 32),
        Op::Ldexp => any(1, |it| it > 16),
        Op::Element if has_override_length(b, operands[0]) => is_constant(&operands[1]).then_some(1),
        Op::Element => any(1, |it| it < 0),
        Op::ExtractLane | Op::InsertLane => any(operands.len() - 1, |it| !(0..2).contains(&it)),
        Op::Clamp | Op::ClampNumber => any_pair(1, |low, high| low > high),
        Op::SmoothStep => any_pair(0, |low, high| low >= high),
        Op::BitFieldExtract | Op::BitFieldInsert => any_pair(operands.len() - 2, |offset, count| offset + count > 32.0),
        Op::Shuffle | Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown => any(1, |it| it >= 128),
        _ => None,
    };
    // What folding left of an operation on constants has no defined result, or depends on an override.
    refused.or((is_computed && operands.iter().all(is_constant)).then_some(0))
}

fn has_override_length(b: &Builder<'_>, array: Value) -> bool {
    let ty = b.pointee(array);
    b.module.fixed_part_count(ty) != b.module.part_count(ty)
}

/// The lanes of `value`; none unless it is a known scalar or vector. An undefined lane is written as zero.
fn known_lanes(module: &Module, value: Value) -> SmallVec<[Number; 4]> {
    let Some(constant) = value.as_const() else { return SmallVec::new() };
    let lane = |&lane: &Const| match module[lane].kind {
        ir::ConstKind::Undefined => module[lane].ty.scalar().map(|scalar| Number::from_bits(scalar, 0)),
        _ => module.as_number(lane),
    };
    match module.constant_operands(constant) {
        [] => lane(&constant).into_iter().collect(),
        lanes => lanes.iter().filter_map(lane).collect(),
    }
}

/// An infinity or a NaN is made by a function, which an initializer cannot call.
pub fn store_non_finite_initializers(module: &mut Module) -> Result<()> {
    let mut is_non_finite = base::SideTable::<Const, bool>::default();
    for constant in module.constants() {
        is_non_finite[constant] = match module.as_number(constant) {
            Some(number) => number.scalar().is_float() && !number.to_float().is_finite(),
            None => module.constant_operands(constant).iter().any(|&part| is_non_finite[part]),
        };
    }
    prepend(module, |b| {
        for global in b.module.globals.handles() {
            if let Some(value) = b.module.globals[global].initializer.take_if(|it| is_non_finite[*it]) {
                b.module.globals[global].access = ir::Access::empty();
                b.store(global.into(), value.into());
            }
        }
        Ok(())
    })
}
