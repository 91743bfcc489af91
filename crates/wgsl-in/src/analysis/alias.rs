//! Refuses a call in which the callee could reach one variable by two names, and writes it.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{Atomic, Function, FunctionId, Inst, Module, Op, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Read,
    Write,
}

/// How a function and its callees use globals and the function's own pointer parameters.
type Uses = HashMap<Value, Use>;

/// Callees must come before their callers.
pub fn check(module: &Module) -> Result<()> {
    let mut parameters = module.functions.values().flat_map(|function| &function.parameters);
    if !parameters.any(|parameter| module.types.is_logical_pointer(parameter.ty)) {
        return Ok(());
    }
    let mut summaries = SideTable::<FunctionId, Uses>::default();
    for (id, function) in module.functions.iter() {
        let mut uses = Uses::default();
        let mut note = |pointer, how: Use| {
            if let root @ (Value::Global(_) | Value::Parameter(_)) = function.root(pointer) {
                uses.entry(root).and_modify(|known| *known = how.max(*known)).or_insert(how);
            }
        };
        for inst in function.walk() {
            let operands = function.operands(inst);
            match function[inst].op {
                Op::Load | Op::Atomic(Atomic::Load, ..) => note(operands[0], Use::Read),
                Op::Store | Op::Atomic(..) => note(operands[0], Use::Write),
                Op::Call(callee) => {
                    check_call(function, inst, &summaries[callee])?;
                    for (&root, &how) in &summaries[callee] {
                        note(if let Value::Parameter(index) = root { operands[index as usize] } else { root }, how);
                    }
                }
                _ => {}
            }
        }
        summaries[id] = uses;
    }
    Ok(())
}

fn check_call(function: &Function, call: Inst, callee: &Uses) -> Result<()> {
    let mut passed = Uses::default();
    for (&argument, index) in function.operands(call).iter().zip(0..) {
        let Some(&how) = callee.get(&Value::Parameter(index)) else { continue };
        let root = function.root(argument);
        let direct = root.as_global().and_then(|_| callee.get(&root).copied());
        if passed.insert(root, how).max(direct).is_some_and(|other| other.max(how) == Use::Write) {
            let message = format!(
                "argument {} points into a variable that the callee also reaches another way, and writes",
                index + 1
            );
            return Err(Diagnostic::error(function.spans[call], message));
        }
    }
    Ok(())
}
