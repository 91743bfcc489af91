//! Passes by value what a function takes by pointer and only reads. glslang passes every argument by pointer.
//!
//! ```text
//! float f(inout float x) { return x; }      float f(float x) { return x; }
//! param = y; f(param);                  =>  param = y; f(load param);
//! ```

use base::{HashSet, Result, SideTable};
use ir::{Builder, Function, FunctionId, Inst, Module, Op, Rewrite, Value};
use smallvec::SmallVec;

/// For each parameter of a function, whether it is to be a value.
type Chosen = SmallVec<[bool; 8]>;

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
    let mut by_value = SideTable::<FunctionId, Chosen>::default();
    for id in module.callees_first(module.roots())? {
        module.edit(id, |b| load_arguments(b, &by_value))?;
        if is_aliased[id] {
            continue;
        }
        let chosen = only_read(module, &module.functions[id]);
        if chosen.contains(&true) {
            module.edit(id, |b| take_by_value(b, &chosen))?;
            by_value[id] = chosen;
        }
    }
    Ok(())
}

/// Makes each call pass a value where its callee now takes one.
fn load_arguments(b: &mut Builder<'_>, by_value: &SideTable<FunctionId, Chosen>) -> Result<()> {
    b.rewrite_only(
        |op| matches!(op, Op::Call(_)),
        |b, inst| {
            let Op::Call(callee) = b.function[inst].op else { return Ok(Rewrite::Keep) };
            for (index, &is_chosen) in by_value[callee].iter().enumerate() {
                if is_chosen {
                    b.function.operands_mut(inst)[index] = b.load(b.function.operands(inst)[index]);
                }
            }
            Ok(Rewrite::Keep)
        },
    )
}

/// Makes the `chosen` parameters values. What was a pointer into one becomes that part of its value.
fn take_by_value(b: &mut Builder<'_>, chosen: &[bool]) -> Result<()> {
    for (parameter, &is_chosen) in b.function.parameters.iter_mut().zip(chosen) {
        if is_chosen {
            parameter.ty = b.module.types.pointee(parameter.ty);
        }
    }
    let function = &*b.function;
    let is_in_chosen =
        |&pointer: &Value| matches!(function.root(pointer), Value::Parameter(index) if chosen[index as usize]);
    let reads = |&inst: &Inst| function.operands(inst).first().is_some_and(is_in_chosen);
    let readers: HashSet<Inst> = function.walk().filter(reads).collect();
    b.rewrite(|b, inst| {
        if !readers.contains(&inst) {
            return Ok(Rewrite::Keep);
        }
        let operands = b.function.copy_operands(inst);
        Ok(Rewrite::Replace(match b.function[inst].op {
            Op::Load => operands[0],
            Op::Member(index) => b.extract(operands[0], index),
            Op::Element => b.extract_at(operands[0], operands[1]),
            _ => return Ok(Rewrite::Keep),
        }))
    })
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
fn only_read(module: &Module, function: &Function) -> Chosen {
    let is_data = |ty| {
        module.types.pointee(ty) != ir::Type::VOID
            && module.types.get(module.types.pointee(ty)) != ir::TypeData::RayQuery
    };
    let mut read: Chosen = function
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
