//! Refuses a module that is past one of SPIR-V's universal limits, beyond which no driver need accept it.

use base::{Result, Span, limits};
use ir::{Function, FunctionId, Module, Op};

pub fn check(module: &Module, functions: &[FunctionId]) -> Result<()> {
    limits::SPIRV_GLOBALS.check(module.globals.iter().count(), Span::NONE)?;
    for data in module.types.structs.values() {
        limits::SPIRV_MEMBERS.check(data.members.len(), data.span)?;
    }
    for &id in functions {
        check_function(&module.functions[id])?;
    }
    Ok(())
}

fn check_function(function: &Function) -> Result<()> {
    limits::SPIRV_PARAMETERS.check(function.parameters.len(), function.span)?;
    limits::SPIRV_LOCALS.check(function.locals.len(), function.span)?;
    if function.blocks.len() > limits::SPIRV_NESTING.max {
        limits::SPIRV_NESTING.check(function.depth(), function.span)?;
    }
    if function.cases.is_empty() {
        return Ok(());
    }
    for inst in function.walk() {
        if let Op::Switch(cases) = function[inst].op {
            let labels = function.cases[cases].iter().map(|case| case.values.len()).sum();
            limits::SPIRV_CASES.check(labels, function.spans[inst])?;
        }
    }
    Ok(())
}
