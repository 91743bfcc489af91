//! Refuses a call in which the callee could reach one variable by two names, and writes it.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{Atomic, Function, FunctionId, Inst, Module, Op, Value};

/// Ordered, so that the greater of two uses stands for both.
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
                let known = uses.entry(root).or_insert(how);
                *known = how.max(*known);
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
                        let pointer = if let Value::Parameter(index) = root { operands[index as usize] } else { root };
                        note(pointer, how);
                    }
                }
                _ => {}
            }
        }
        summaries[id] = uses;
    }
    Ok(())
}

/// Checks each pointer argument of `call` against what `callee` does through it, and by other names.
fn check_call(function: &Function, call: Inst, callee: &Uses) -> Result<()> {
    let mut passed = Uses::default();
    for (&argument, index) in function.operands(call).iter().zip(0..) {
        let Some(&how) = callee.get(&Value::Parameter(index)) else { continue };
        let root = function.root(argument);
        // The other ways to the same variable: an earlier argument, and its own name if it is a global.
        let as_argument = passed.insert(root, how);
        let by_name = if root.as_global().is_some() { callee.get(&root).copied() } else { None };
        if let Some(other) = as_argument.max(by_name)
            && other.max(how) == Use::Write
        {
            let message = format!(
                "argument {} points into a variable that the callee also reaches another way, and writes",
                index + 1
            );
            return Err(Diagnostic::error(function.spans[call], message));
        }
    }
    Ok(())
}
