//! Brings into the entry point what a target allows only there.
//!
//! ```text
//! void emit() { EmitVertex(); }      void main() { emit(); }      =>      void main() { EmitVertex(); }
//! ```

use base::{Result, SideTable};
use ir::{Function, FunctionId, Global, Inst, Module, Op};

/// The core instruction of SPIR-V that `op` is, if it has no operation of its own.
pub fn core_op(module: &Module, op: Op) -> Option<spirv::Op> {
    if let Op::Raw(raw) = op { module.raws[raw].core() } else { None }
}

/// Inlines the functions that lead to one of `ops`.
pub fn bring_into_entry(module: &mut Module, ops: &[spirv::Op]) -> Result<()> {
    if !module.raws.values().any(|raw| raw.core().is_some_and(|op| ops.contains(&op))) {
        return Ok(());
    }
    inline_toward(module, |module, function, inst| {
        core_op(module, function[inst].op).is_some_and(|op| ops.contains(&op))
    })
}

/// Inlines the functions that lead to a use of a chosen global, which is to be a parameter of the entry point.
pub fn bring_uses_into_entry(module: &mut Module, is_chosen: impl Fn(&Module, Global) -> bool) -> Result<()> {
    inline_toward(module, |module, function, inst| {
        let mut globals = function.operands(inst).iter().filter_map(|operand| operand.as_global());
        globals.any(|global| is_chosen(module, global))
    })
}

fn inline_toward(module: &mut Module, is_wanted: impl Fn(&Module, &Function, Inst) -> bool) -> Result<()> {
    let mut leads = SideTable::<FunctionId, bool>::default();
    for id in module.callees_first(module.roots())? {
        let function = &module.functions[id];
        leads[id] = function.walk().any(|inst| match function[inst].op {
            Op::Call(callee) if leads[callee] => true,
            _ => is_wanted(module, function, inst),
        });
    }
    passes::inline_calls(module, |_, id| leads[id])
}
