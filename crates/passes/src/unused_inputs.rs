//! Removes the inputs that no result depends on, so that a pipeline need not feed them. Built-ins stay.
//!
//! ```text
//! in p; in q;  shade(p, q);      =>      in p;  shade(p, 0);      // if `shade` ignores its second parameter
//! ```

use base::{Result, SideTable};
use ir::{Global, Module, Op, Rewrite, Space};

use crate::{Goal, dead, optimize};

/// Unless the module `is_optimized`, only an optimised copy shows what is needed.
pub fn drop_unused_inputs(module: &mut Module, is_optimized: bool) -> Result<()> {
    let is_input = |&global: &Global| {
        module.pointer_of(global).space == Space::Input && module.globals[global].io.built_in.is_none()
    };
    let inputs: Vec<Global> = module.globals.handles().filter(is_input).collect();
    if inputs.is_empty() {
        return Ok(());
    }
    let needed = if is_optimized {
        module.globals_used(module.functions.handles())
    } else {
        let mut copy = module.clone();
        // The code that stays is not optimised, so in it a product with zero still depends on its other factor.
        for data in copy.functions.values_mut().flat_map(|function| function.insts.values_mut()) {
            data.attributes.flags.set(ir::Flags::PRECISE, data.ty.is_float());
        }
        optimize(&mut copy, Goal::Speed)?;
        copy.globals_used(copy.functions.handles())
    };
    let mut is_unused = SideTable::<Global, bool>::with_len(module.globals.bound());
    for &input in &inputs {
        is_unused[input] = !needed[input];
    }
    if inputs.iter().all(|&input| !is_unused[input]) {
        return Ok(());
    }
    module.rewrite_only(
        |op| op == Op::Load,
        |b, inst| {
            let source = (b.function[inst].op == Op::Load).then(|| b.function.root(b.function.operands(inst)[0]));
            Ok(match source.and_then(|root| root.as_global()) {
                Some(global) if is_unused[global] => Rewrite::Replace(b.zero(b.function[inst].ty)),
                _ => Rewrite::Keep,
            })
        },
    )?;
    dead::remove_dead_code(module)?;
    let used = module.globals_used(module.functions.handles());
    module.retain_globals(|global, _| used[global] || !is_unused[global]);
    Ok(())
}
