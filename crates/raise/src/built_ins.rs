//! Replaces the built-ins that a target lacks, or would refuse.

use base::{Diagnostic, Result};
use ir::{Builder, BuiltIn, ExecutionMode, Global, Inst, Module, Op, Rewrite, Space, Value};

use crate::{find_built_in, move_to};

/// Replaces each read of a built-in input for which `compute` has a value.
pub fn replace_built_ins(
    module: &mut Module,
    mut compute: impl FnMut(&mut Builder<'_>, BuiltIn) -> Result<Option<Value>>,
) -> Result<()> {
    let built_in = |module: &Module, global: Global| {
        let kind = module.globals[global].io.built_in?;
        (module.pointer_of(global).space == Space::Input).then_some(kind)
    };
    let mut visit = |b: &mut Builder<'_>, inst: Inst| {
        let Some((Op::Load, &[pointer])) = b.function.definition(inst.into()) else { return Ok(Rewrite::Keep) };
        let Some(global) = b.function.root(pointer).as_global() else { return Ok(Rewrite::Keep) };
        let Some(kind) = built_in(b.module, global) else { return Ok(Rewrite::Keep) };
        let Some(whole) = compute(b, kind)? else { return Ok(Rewrite::Keep) };
        let value = part_at(b, whole, pointer);
        if b.type_of(value).lanes() != b.function[inst].ty.lanes() {
            return Err(Diagnostic::error(b.span, "a built-in variable has the wrong type"));
        }
        Ok(Rewrite::Replace(b.emit(Op::Convert, b.function[inst].ty, &[value])))
    };
    for id in module.functions.handles() {
        if module
            .globals_mentioned(id)
            .iter()
            .any(|&global| built_in(module, global).is_some())
        {
            module.edit(id, |b| b.rewrite_only(|op| matches!(op, Op::Load), &mut visit))?;
        }
    }
    Ok(())
}

/// The part of `whole` that `pointer` would lead to, if its global held that.
fn part_at(b: &mut Builder<'_>, whole: Value, pointer: Value) -> Value {
    let Some((Op::Element, &[outer, index])) = b.function.definition(pointer) else { return whole };
    let outer = part_at(b, whole, outer);
    b.extract_at(outer, index)
}

/// Makes the depth a private variable if the tests come first. It would be ignored, and some targets refuse it.
pub fn drop_untested_depth(module: &mut Module) {
    let is_early = module.entry_points[0].mode(ExecutionMode::EarlyFragmentTests).is_some();
    if is_early && let Some(depth) = find_built_in(module, BuiltIn::FragDepth, Space::Output) {
        move_to(module, depth, Space::Private);
    }
}
