//! Takes a function's body out of the run-once construct that optimisers put round it to have a single return, and
//! drops an entry point that only calls another function.
//!
//! ```text
//! switch (0) { default: if (x) break; f(); }      =>      if (x) return; f();
//! ```

use base::Result;
use ir::{Block, Function, Inst, Module, Op, Rewrite, Type};

use crate::entry::drop_last_return;

pub fn unwrap_bodies(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        drop_last_return(&mut module.functions[id]);
        let Some((wrapper, inside)) = wrapper_of(&module.functions[id]) else { continue };
        module.edit(id, |b| {
            let (body, inside) = (b.function.body, b.take_block(inside));
            b.function.blocks[body].pop();
            b.function.blocks[body].extend(inside);
            b.rewrite_only(
                |op| op == Op::Break(wrapper),
                |b, inst| {
                    if b.function[inst].op == Op::Break(wrapper) {
                        b.function[inst].op = Op::Return;
                    }
                    Ok(Rewrite::Keep)
                },
            )
        })?;
    }
    let entry = &module.functions[module.entry_points[0].function];
    if let [only] = entry[entry.body]
        && let (Op::Call(callee), Type::VOID, []) = (entry[only].op, entry[only].ty, entry.operands(only))
    {
        module.entry_points[0].function = callee;
    }
    module.remove_unused_functions()
}

fn wrapper_of(function: &Function) -> Option<(Inst, Block)> {
    if function.result != Type::VOID {
        return None;
    }
    let last = *function[function.body].last()?;
    match function[last].op {
        Op::Scope(inside) => Some((last, inside)),
        Op::Switch(cases) if let [only] = &function.cases[cases][..] => only.is_default.then_some((last, only.body)),
        _ => None,
    }
}
