//! Moves precise arithmetic into functions that Metal does not optimise. Its fast math, which is on by default, would
//! fuse and reorder the operations.
//!
//! ```text
//! precise float sum = a + b;      =>      [[clang::optnone]] static float precise_add(float x, float y) { .. }
//!                                         float sum = precise_add(a, b);
//! ```

use base::{HashMap, HashSet, Result};
use ir::{Builder, Flags, Function, FunctionId, Module, Op, Parameter, Rewrite, Type, Value};

/// Makes all arithmetic precise.
pub fn mark_all(module: &mut Module) {
    for data in module.functions.values_mut().flat_map(|function| function.insts.values_mut()) {
        if is_arithmetic(data) {
            data.attributes.flags.insert(Flags::PRECISE);
        }
    }
}

/// Gives the functions that it adds.
pub fn isolate_operations(module: &mut Module) -> Result<HashSet<FunctionId>> {
    let mut helpers = HashMap::<(Op, [Type; 2]), FunctionId>::default();
    for id in module.functions.handles() {
        if !module.functions[id].insts.values().any(is_precise) {
            continue;
        }
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                let data = b.function[inst];
                if is_precise(&data) {
                    let types = [0, 1].map(|index| b.type_of(b.function.operands(inst)[index]));
                    let key = (data.op, types);
                    let helper = *helpers
                        .entry(key)
                        .or_insert_with(|| add_helper(b.module, data.op, types, data.ty));
                    b.function[inst].op = Op::Call(helper);
                    b.function[inst].attributes.flags.remove(Flags::PRECISE);
                }
                Ok(Rewrite::Keep)
            })
        })?;
    }
    Ok(helpers.into_values().collect())
}

fn is_precise(data: &ir::InstData) -> bool {
    data.attributes.flags.contains(Flags::PRECISE) && is_arithmetic(data)
}

fn is_arithmetic(data: &ir::InstData) -> bool {
    data.ty.is_float() && matches!(data.op, Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Scale | Op::MatrixMul | Op::Dot)
}

fn add_helper(module: &mut Module, op: Op, [left, right]: [Type; 2], result: Type) -> FunctionId {
    let parameters = vec![Parameter::new("x", left), Parameter::new("y", right)];
    let mut function = Function::new(format!("precise_{}", op.name()), parameters, result);
    let mut b = Builder::new(module, &mut function);
    let value = b.push(op, result, &[Value::Parameter(0), Value::Parameter(1)]);
    b.push(Op::Return, Type::VOID, &[value.into()]);
    module.functions.push(function)
}
