//! Passes by value what a function takes by pointer and only reads. glslang passes every argument by pointer.
//!
//! ```text
//! float f(inout float x) { return x; }      float f(float x) { return x; }
//! param = y; f(param);                  =>  param = y; f(load param);
//! ```

use base::{Result, SideTable};
use ir::{Function, FunctionId, Module, Op, Rewrite, Value};
use smallvec::SmallVec;

pub fn pass_by_value(module: &mut Module) -> Result<()> {
    let takes_pointer =
        |function: &Function| function.parameters.iter().any(|it| module.types.is_logical_pointer(it.ty));
    if !module.functions.values().any(takes_pointer) {
        return Ok(());
    }
    let mut is_aliased = SideTable::<FunctionId, bool>::default();
    for function in module.functions.values() {
        for inst in function.walk() {
            if let Op::Call(callee) = function[inst].op {
                is_aliased[callee] |= may_alias(module, function, function.operands(inst));
            }
        }
    }
    let mut by_value = SideTable::<FunctionId, SmallVec<[bool; 8]>>::default();
    for id in module.callees_first(module.roots())? {
        module.edit(id, |b| {
            b.rewrite_only(
                |op| matches!(op, Op::Call(_)),
                |b, inst| {
                    let Op::Call(callee) = b.function[inst].op else { return Ok(Rewrite::Keep) };
                    for (index, _) in by_value[callee].iter().enumerate().filter(|(_, changed)| **changed) {
                        b.function.operands_mut(inst)[index] = b.load(b.function.operands(inst)[index]);
                    }
                    Ok(Rewrite::Keep)
                },
            )?;
            if is_aliased[id] {
                return Ok(());
            }
            let changed = only_read(b.module, b.function);
            if !changed.contains(&true) {
                return Ok(());
            }
            for (parameter, _) in b.function.parameters.iter_mut().zip(&changed).filter(|(_, changed)| **changed) {
                parameter.ty = b.module.types.pointee(parameter.ty);
            }
            // What was a pointer into the argument becomes that part of its value.
            let is_changed = |root| matches!(root, Value::Parameter(index) if changed[index as usize]);
            let function = &*b.function;
            let reads =
                |&inst: &ir::Inst| function.operands(inst).first().is_some_and(|&it| is_changed(function.root(it)));
            let readers: base::HashSet<ir::Inst> = function.walk().filter(reads).collect();
            b.rewrite(|b, inst| {
                let (applies, operands) = (readers.contains(&inst), b.function.copy_operands(inst));
                let part = match b.function[inst].op {
                    Op::Load if applies => return Ok(Rewrite::Replace(operands[0])),
                    Op::Member(index) if applies => b.extract(operands[0], index),
                    Op::Element if applies => b.extract_at(operands[0], operands[1]),
                    _ => return Ok(Rewrite::Keep),
                };
                Ok(Rewrite::Replace(part))
            })?;
            by_value[id] = changed;
            Ok(())
        })?;
    }
    Ok(())
}

/// Whether two of the arguments might point into one variable.
fn may_alias(module: &Module, function: &Function, arguments: &[Value]) -> bool {
    let is_pointer = |&&argument: &&Value| module.types.is_logical_pointer(module.type_of(function, argument));
    let variable = |&argument: &Value| function.root(argument).as_local();
    let mut variables: SmallVec<[_; 8]> = arguments.iter().filter(is_pointer).map(variable).collect();
    variables.sort();
    variables.windows(2).any(|pair| pair[0] == pair[1])
}

/// Which parameters are pointers that are only read, by paths that a value has too.
fn only_read(module: &Module, function: &Function) -> SmallVec<[bool; 8]> {
    let is_data = |ty| {
        module.types.pointee(ty) != ir::Type::VOID
            && module.types.get(module.types.pointee(ty)) != ir::TypeData::RayQuery
    };
    let mut read: SmallVec<[bool; 8]> = function
        .parameters
        .iter()
        .map(|it| module.types.is_logical_pointer(it.ty) && is_data(it.ty))
        .collect();
    for inst in function.walk() {
        let operands = function.operands(inst);
        for &operand in operands {
            let Value::Parameter(index) = function.root(operand) else { continue };
            let whole = module.types.pointee(module.type_of(function, operand));
            read[index as usize] &= match function[inst].op {
                Op::Load | Op::Member(_) => true,
                Op::Element => {
                    whole.is_vector()
                        || module
                            .as_u32(operands[1])
                            .is_some_and(|it| Some(it) < module.fixed_part_count(whole))
                }
                _ => false,
            };
        }
    }
    read
}
