//! What a stage forbids in every source language, and what only the whole of an entry point shows.

use base::{Diagnostic, Result};
use ir::{EntryPoint, ExecutionMode, Function, Inst, Module, Op, Space, Value};

/// The spaces in which an entry point has one variable at most, and what a user calls that variable.
const SINGLE: [(Space, &str); 4] = [
    (Space::HitAttributeKHR, "set of hit attributes"),
    (Space::IncomingRayPayloadKHR, "incoming ray payload"),
    (Space::IncomingCallableDataKHR, "incoming callable data"),
    (Space::TaskPayloadWorkgroupEXT, "task payload"),
];

/// Refuses an entry point that uses memory which its stage lacks, or makes a larger mesh than it declares.
pub fn check_stage_rules(module: &Module, entry: &EntryPoint) -> Result<()> {
    let functions = module.callees_first([entry.function])?;
    let mut used = module.globals_used(functions.iter().copied());
    for &global in &entry.interface {
        used[global] = true;
    }
    let mut seen = [false; SINGLE.len()];
    for (global, data) in module.globals.iter().filter(|&(global, _)| used[global]) {
        let space = module.pointer_of(global).space;
        let lacked = match SINGLE.iter().position(|&(single, _)| single == space) {
            Some(row) if std::mem::replace(&mut seen[row], true) => format!("has only one {}", SINGLE[row].1),
            None if space == Space::Workgroup && !entry.stage.has_workgroups() => "has no shared memory".into(),
            _ => continue,
        };
        let span = data.span.or(module.functions[entry.function].span);
        let message = format!("`{}` cannot be used: the {} stage {lacked}", data.name, entry.stage.name());
        return Err(Diagnostic::error(span, message));
    }
    if entry.mode(ExecutionMode::OutputPrimitivesEXT).is_some() {
        for function in functions.iter().map(|&id| &module.functions[id]) {
            for inst in function.walk() {
                check_mesh_size(module, entry, function, inst)?;
            }
        }
    }
    Ok(())
}

fn check_mesh_size(module: &Module, entry: &EntryPoint, function: &Function, inst: Inst) -> Result<()> {
    if !matches!(function[inst].op, Op::Raw(raw) if module.raws[raw].core() == Some(spirv::Op::SetMeshOutputsEXT)) {
        return Ok(());
    }
    let bounds = [(ExecutionMode::OutputVertices, "vertices"), (ExecutionMode::OutputPrimitivesEXT, "primitives")];
    for (&count, (mode, what)) in function.operands(inst).iter().zip(bounds) {
        if let (Value::Const(count), Some(&[most])) = (count, entry.mode(mode))
            && let Some(count) = module.as_u32(count).filter(|&count| count > most)
        {
            let message = format!("this asks for {count} {what}, and the shader declares at most {most}");
            return Err(Diagnostic::error(function.spans[inst], message));
        }
    }
    Ok(())
}
