//! Makes the two functions of a hull shader, one for a control point and one for the patch, from the IR's one.
//!
//! HLSL's reader puts barriers before and after the first of the source's two, and there it is cut. A shader from another
//! language is run whole by both: once for a point, and for the patch in a loop over all points.

use base::{Diagnostic, HashSet, Result};
use ir::{BuiltIn, Effect, Inst, Module, Op, Rewrite, Space, Type};
use raise::direct3d::tessellation;

use super::outputs::{Copy, detach_outputs};

/// Leaves `module` with the control point's part of HLSL's shader, and gives a module with the patch's.
pub fn cut_at_barrier(module: &mut Module) -> Result<Module> {
    let id = module.entry_points[0].function;
    let function = &module.functions[id];
    let body = function.body;
    // No barrier of the source's own orders no memory.
    let is_mark = |&inst: &Inst| matches!(function[inst].op, Op::Barrier { semantics, .. } if semantics.is_empty());
    let (Some(start), Some(end)) = (function[body].iter().position(is_mark), function[body].iter().rposition(is_mark))
    else {
        return Err(Diagnostic::error(function.span, "a hull shader needs a patch constant function"));
    };
    // The patch's part may use a value that is computed there, so only the effects go.
    let has_effect = |&inst: &Inst| {
        let is_local = function[inst].op == Op::Store && function.root(function.operands(inst)[0]).as_local().is_some();
        !is_local && module.effect(function, inst) == Effect::Write
    };
    let effects: HashSet<Inst> = ir::Walk::new(function, &function[body][start..=end])
        .filter(has_effect)
        .collect();

    let mut patch = module.clone();
    module.functions[id].blocks[body].truncate(end);
    patch.edit(id, |b| {
        b.rewrite(|b, inst| {
            Ok(match b.function[inst].ty {
                _ if !effects.contains(&inst) => Rewrite::Keep,
                Type::VOID => Rewrite::Remove,
                ty => Rewrite::Replace(b.zero(ty)),
            })
        })
    })?;
    raise::replace_built_ins(&mut patch, |b, kind| Ok((kind == BuiltIn::InvocationId).then(|| b.number(0u32))))?;
    Ok(patch)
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
