//! Makes the two functions of a hull shader, one for a control point and one for the patch, from the IR's one.
//!
//! HLSL's reader puts a barrier between the two that the source had, so there the function is cut. A shader from another
//! language is run whole by both: once for a point, and for the patch in a loop over all points.

use base::{Diagnostic, Result};
use ir::{Builder, BuiltIn, Effect, Inst, Module, Op, Rewrite, Space, Type};
use raise::direct3d::tessellation;

use super::outputs::{Copy, detach_outputs};

/// Leaves `module` with the control point's part of HLSL's shader, and gives a module with the patch's.
pub fn cut_at_barrier(module: &mut Module) -> Result<Module> {
    let mut patch = module.clone();
    let cut = find_barrier(module)?;
    let function = &mut module.functions[module.entry_points[0].function];
    function.blocks[function.body].truncate(cut);

    // What comes first stays only as far as it gives static variables their first values.
    let id = patch.entry_points[0].function;
    let name = &module.entry_points[0].name;
    let function = &patch.functions[id];
    let is_entry_call = |&inst: &Inst| matches!(function[inst].op, Op::Call(callee) if patch.functions[callee].name.ends_with(name.as_str()));
    let call = function[function.body][..cut].iter().copied().rfind(is_entry_call);
    patch.edit(id, |b| b.rewrite(|b, inst| Ok(drop_if(Some(inst) == call, b, inst))))?;
    passes::inline_calls(&mut patch, |_, _| true)?;
    let function = &patch.functions[patch.entry_points[0].function];
    let mut effects = base::HashSet::default();
    for inst in ir::Walk::new(function, &function[function.body][..=find_barrier(&patch)?]) {
        let is_own = |pointer| {
            let space = patch.types.as_pointer(patch.type_of(function, pointer)).map(|it| it.space);
            matches!(space, Some(Space::Function | Space::Private))
        };
        let is_kept = function[inst].op == Op::Store && is_own(function.operands(inst)[0]);
        if !is_kept && patch.effect(function, inst) == Effect::Write {
            effects.insert(inst);
        }
    }
    patch.rewrite(|b, inst| Ok(drop_if(effects.contains(&inst), b, inst)))?;
    raise::replace_built_ins(&mut patch, |b, kind| Ok((kind == BuiltIn::InvocationId).then(|| b.number(0u32))))?;
    Ok(patch)
}

/// Where in the entry point's body the barrier stands. No barrier of the source's own orders no memory.
fn find_barrier(module: &Module) -> Result<usize> {
    let function = &module.functions[module.entry_points[0].function];
    let is_cut = |&inst: &Inst| matches!(function[inst].op, Op::Barrier { semantics, .. } if semantics.is_empty());
    let position = function[function.body].iter().rposition(is_cut);
    position.ok_or_else(|| Diagnostic::error(function.span, "a hull shader needs a patch constant function"))
}

fn drop_if(is_dropped: bool, b: &mut Builder<'_>, inst: Inst) -> Rewrite {
    match b.function[inst].ty {
        _ if !is_dropped => Rewrite::Keep,
        Type::VOID => Rewrite::Remove,
        ty => Rewrite::Replace(b.zero(ty)),
    }
}

/// Like [`cut_at_barrier`], for another language. The patch's values are final after so many `rounds` over the points.
pub fn run_twice(module: &mut Module, rounds: u32) -> Result<Module> {
    let points = tessellation::output_point_count(module).unwrap_or(1);
    let copies = detach_outputs(module);
    let (own, shared): (Vec<Copy>, Vec<Copy>) = copies.into_iter().partition(|it| raise::is_arrayed(module, it.output));
    let mut patch = module.clone();
    raise::before_exits(module, |b| {
        for copy in &own {
            copy.write_own_point(b);
        }
        Ok(())
    })?;

    let point = patch.add_global("point", Type::U32, Space::Private);
    raise::replace_built_ins(&mut patch, |b, kind| Ok((kind == BuiltIn::InvocationId).then(|| b.load(point.into()))))?;
    let shade = patch.entry_points[0].function;
    let outer = patch.functions.push(ir::Function::default());
    patch.entry_points[0].function = outer;
    patch.edit(outer, |b| {
        let calls = b.number(points.saturating_mul(rounds));
        b.counted_loop(calls, |b, call| {
            let index = super::path::by(b, Op::Rem, call, points);
            b.store(point.into(), index);
            b.call(shade, &[]);
        });
        for copy in &shared {
            copy.write(b);
        }
    });
    Ok(patch)
}
