//! Turns a private global that only an entry point's own function uses into a local of it.

use base::{HashMap, Result, SideTable};
use ir::{FunctionId, Global, GlobalData, Module, Op, Rewrite, Space, Value};

/// Looks at the globals that `wanted` accepts. One that is never written stays, since it is a table.
pub fn localize(module: &mut Module, wanted: impl Fn(&Module, &GlobalData) -> bool) -> Result<()> {
    let is_candidate =
        |global| module.pointer_of(global).space == Space::Private && wanted(module, &module.globals[global]);
    let mut stays = SideTable::<Global, bool>::default();
    for global in module.globals.handles() {
        stays[global] = !is_candidate(global);
    }
    if module.globals.handles().all(|global| stays[global]) {
        return Ok(());
    }
    let mut is_written = SideTable::<Global, bool>::default();
    // An entry point that is also called may run twice, and the global keeps its value in between.
    let is_called: base::HashSet<FunctionId> = module.functions.handles().flat_map(|id| module.callees(id)).collect();
    for (id, function) in module.functions.iter() {
        let is_entry = module.entry_points.iter().any(|entry| entry.function == id) && !is_called.contains(&id);
        for inst in function.walk().filter(|&inst| function[inst].op.may_take_pointer()) {
            let op = function[inst].op;
            for (position, &operand) in function.operands(inst).iter().enumerate() {
                let Some(global) = function.root(operand).as_global() else { continue };
                // Anything else may depend on the pointer's space.
                let is_access = position == 0
                    && matches!(op, Op::Load | Op::Store | Op::Member(_) | Op::Element | Op::TexelPointer);
                stays[global] |= !is_entry || !is_access;
                is_written[global] |= op == Op::Store;
            }
        }
    }
    // Of those that are never written, one with no initializer has nothing to keep.
    for global in module.globals.handles() {
        if stays[global] || is_written[global] {
            continue;
        }
        let data = &mut module.globals[global];
        stays[global] = data.initializer.is_some();
        data.access = ir::Access::READ_ONLY;
    }
    let mut entries: Vec<FunctionId> = module.entry_points.iter().map(|entry| entry.function).collect();
    entries.dedup();
    for id in entries {
        let used = module.globals_used([id]);
        let moved: Vec<Global> = module
            .globals
            .handles()
            .filter(|&global| used[global] && !stays[global])
            .collect();
        if !moved.is_empty() {
            module.edit(id, |b| move_in(b, &moved))?;
        }
    }
    module.retain_globals(|global, _| stays[global]);
    Ok(())
}

/// Makes a local for each of `globals`, and has every access use that.
fn move_in(b: &mut ir::Builder<'_>, globals: &[Global]) -> Result<()> {
    let body = b.take_block(b.function.body);
    let mut locals = HashMap::<Value, Value>::default();
    for &global in globals {
        let data = b.module.globals[global].clone();
        let pointee = b.pointee(global.into());
        let local = b.local(data.name, pointee);
        b.function.locals[local].relaxed = data.relaxed;
        b.describe_local(local, None);
        if let Some(value) = data.initializer {
            b.store(local.into(), value.into());
        }
        locals.insert(global.into(), local.into());
    }
    b.rewrite_here(&body, &mut |b: &mut ir::Builder<'_>, inst| {
        if let Some(first) = b.function.operands_mut(inst).first_mut() {
            *first = locals.get(first).copied().unwrap_or(*first);
        }
        // A pointer's type holds its space.
        if let op @ (Op::Member(_) | Op::Element) = b.function[inst].op {
            let operands = b.function.copy_operands(inst);
            b.function[inst].ty = b.result_type(op, &operands);
        }
        Ok(Rewrite::Keep)
    })
}
