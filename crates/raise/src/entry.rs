//! Adds code at the start and the end of the entry point.

use base::Result;
use ir::{Builder, Module, Op, Rewrite, Stage};

/// Puts what `fill` emits before all else in the entry point.
pub fn prepend(module: &mut Module, fill: impl FnOnce(&mut Builder<'_>) -> Result<()>) -> Result<()> {
    module.edit(module.entry_points[0].function, |b| {
        let old = b.take_block(b.function.body);
        fill(b)?;
        b.function.blocks[b.function.body].extend(old);
        Ok(())
    })
}

/// Puts what `fill` emits wherever the entry point returns.
pub fn before_exits(module: &mut Module, mut fill: impl FnMut(&mut Builder<'_>) -> Result<()>) -> Result<()> {
    module.edit(module.entry_points[0].function, |b| {
        b.rewrite_only(
            |op| matches!(op, Op::Return),
            |b, inst| {
                if b.function[inst].op == Op::Return {
                    fill(b)?;
                }
                Ok(Rewrite::Keep)
            },
        )?;
        if b.is_reachable() { fill(b) } else { Ok(()) }
    })
}

/// Puts what `fill` emits where every invocation comes last. An entry point that returns early is called by a new one.
pub fn at_the_end(module: &mut Module, fill: impl FnOnce(&mut Builder<'_>) -> Result<()>) -> Result<()> {
    let old = module.entry_points[0].function;
    let function = &mut module.functions[old];
    drop_last_return(function);
    if function.walk().any(|inst| function[inst].op == Op::Return) || function.ends_in_exit(function.body) {
        function.name = "shade".into();
        let new = module.functions.push(ir::Function::default());
        module.edit(new, |b| b.call(old, &[]));
        module.entry_points[0].function = new;
    }
    module.edit(module.entry_points[0].function, fill)
}

/// Removes a `return` that only ends the body.
pub fn drop_last_return(function: &mut ir::Function) {
    let body = function.body;
    if function[body]
        .last()
        .is_some_and(|&last| function[last].op == Op::Return && function.operands(last).is_empty())
    {
        function.blocks[body].pop();
    }
}

/// Puts what `fill` emits wherever the stage hands on its outputs.
pub fn before_outputs(module: &mut Module, mut fill: impl FnMut(&mut Builder<'_>) -> Result<()>) -> Result<()> {
    if module.entry_points[0].stage != Stage::Geometry {
        return before_exits(module, fill);
    }
    module.rewrite(|b, inst| {
        if let Some(spirv::Op::EmitVertex | spirv::Op::EmitStreamVertex) = crate::core_op(b.module, b.function[inst].op)
        {
            fill(b)?;
        }
        Ok(Rewrite::Keep)
    })
}
