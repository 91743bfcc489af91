//! Refuses what several targets have no means for.

use base::{Diagnostic, Result};
use ir::{Function, Module, Op, Space, TypeData, Value};

/// Refuses each raw instruction that has an operand which a pass is about to take away, since no pass rewrites those.
/// The message says `how` it is used.
pub fn refuse_raws(module: &Module, how: &str, is_lost: impl Fn(&Function, Value) -> bool) -> Result<()> {
    if module.raws.is_empty() {
        return Ok(());
    }
    for function in module.functions.values() {
        for inst in function.walk() {
            if let Op::Raw(raw) = function[inst].op
                && function.operands(inst).iter().any(|&operand| is_lost(function, operand))
            {
                let what = format!("`{}` {how}", module.raws[raw].name());
                return Err(Diagnostic::unsupported(function.spans[inst], what));
            }
        }
    }
    Ok(())
}

/// For a `language` that keeps images apart from their samplers.
pub fn refuse_raw_sampling(module: &Module, language: &str) -> Result<()> {
    refuse_raws(module, &format!("in {language}"), |function, operand| {
        matches!(module.types.get(module.type_of(function, operand)), TypeData::Combined(_))
            || matches!(function.definition(operand), Some((Op::ImageOf, _)))
    })
}

/// Only Vulkan's GLSL has descriptor heaps.
pub fn refuse_heaps(module: &Module, language: &str) -> Result<()> {
    match module.globals.values().find(|data| data.heap.is_some()) {
        Some(view) => Err(Diagnostic::unsupported(view.span, format_args!("a descriptor heap in {language}"))),
        None => Ok(()),
    }
}

/// Blocks in the workgroup's memory all lie over the same bytes, and would be declared as variables that do not.
pub fn refuse_workgroup_views(module: &Module) -> Result<()> {
    let mut views = crate::globals_in(module, Space::Workgroup).filter(|&it| module.pointer_of(it).layout.is_some());
    let Some(second) = views.nth(1) else { return Ok(()) };
    let what = "more than one block over the workgroup's memory";
    Err(Diagnostic::unsupported(module.globals[second].span, what))
}
