//! Replaces calls with the bodies that they call. A `return` that is not the last instruction leaves a scope.
//!
//! ```text
//! %r = call f(%x)   =>   s: scope { if .. { store $result, ..; break s }; ..; store $result, .. }
//!                        %r = load $result
//! ```

use base::Result;
use ir::{Builder, Function, FunctionId, Inst, Module, Op, Operands, Rewrite, Type, Value};

use crate::copy::Copier;

/// Inlines every call of a function that `wanted` accepts, and drops the functions that are then unused. `wanted` sees
/// each function after its own calls have been dealt with.
pub fn inline_calls(module: &mut Module, mut wanted: impl FnMut(&Module, FunctionId) -> bool) -> Result<()> {
    let mut is_wanted = base::SideTable::<FunctionId, bool>::default();
    for id in module.callees_first(module.roots())? {
        inline_in(module, id, |b, call| matches!(b.function[call].op, Op::Call(callee) if is_wanted[callee]))?;
        is_wanted[id] = wanted(module, id);
    }
    module.remove_unused_functions()
}

/// Inlines the calls in one function that `wanted` accepts, and says whether there were any.
pub(crate) fn inline_in(
    module: &mut Module,
    id: FunctionId,
    mut wanted: impl FnMut(&Builder<'_>, Inst) -> bool,
) -> Result<bool> {
    if !module.functions[id].may_hold(|op| matches!(op, Op::Call(_))) {
        return Ok(false);
    }
    let mut changed = false;
    module.edit(id, |b| {
        b.rewrite_only(
            |op| matches!(op, Op::Call(_)),
            |b, inst| match b.function[inst].op {
                Op::Call(callee) if wanted(b, inst) => {
                    changed = true;
                    let (source, arguments) =
                        (b.module.functions[callee].take(), Operands::from_slice(b.function.operands(inst)));
                    let result = expand(b, &source, &arguments);
                    b.module.functions[callee] = source;
                    Ok(result?.map_or(Rewrite::Remove, Rewrite::Replace))
                }
                _ => Ok(Rewrite::Keep),
            },
        )
    })?;
    Ok(changed)
}

fn expand(b: &mut Builder<'_>, source: &Function, arguments: &[Value]) -> Result<Option<Value>> {
    let (mut copier, body) = (Copier::from(source, arguments), &source[source.body]);
    let last_return = body.last().copied().filter(|&last| source[last].op == Op::Return);
    let is_plain = source.walk().all(|inst| source[inst].op != Op::Return || Some(inst) == last_return);
    if is_plain && (last_return.is_some() || source.result == Type::VOID && !source.ends_in_exit(source.body)) {
        copier.insts(b, &body[..body.len() - usize::from(last_return.is_some())])?;
        return Ok(last_return.and_then(|last| source.operands(last).first()).map(|&value| copier.value(b, value)));
    }
    let (scope, span) = (b.reserve(), b.span);
    copier.result = (source.result != Type::VOID).then(|| b.local(source.name.clone(), source.result).into());
    copier.exits.push((Op::Return, Op::Break(scope)));
    b.begin_block();
    copier.insts(b, body)?;
    let body = b.end_block();
    b.finish(scope, Op::Scope(body), &[]);
    (b.span, b.attributes) = (span, Default::default());
    Ok(copier.result.map(|result| b.load(result)))
}
