//! What an entry point needs of the device: capabilities, built-ins and workgroup memory.

use base::{Result, SideTable, SourceMap};
use ir::{Global, MatrixOrder, Module, Packing, Space};
use spirv::Op;

use super::Reflection;

/// The operands of each `op`, which is `OpCapability` or `OpExtension`. Those two open a module.
fn declared(binary: &spirv::Module, op: Op) -> impl Iterator<Item = &[u32]> {
    let opening = binary
        .instructions()
        .take_while(|it| matches!(it.op, Op::Capability | Op::Extension));
    opening.filter(move |it| it.op == op).map(|it| it.operands)
}

pub fn declared_extensions(binary: &spirv::Module) -> impl Iterator<Item = String> {
    declared(binary, Op::Extension)
        .flat_map(spirv::read_string)
        .map(|(name, _)| name.into())
}

/// Lists what a SPIR-V module declares.
pub fn add_requirements(reflection: &mut Reflection, binary: &spirv::Module) {
    reflection.extensions.extend(declared_extensions(binary));
    for operands in declared(binary, Op::Capability) {
        if let Some(entry) = operands.first().and_then(|&it| spirv::Capability(it).entry()) {
            reflection.capabilities.push(entry.name().into());
        }
    }
}

/// Lists what `module` would declare as SPIR-V. Nothing is listed for one that SPIR-V cannot express.
pub fn find_requirements(reflection: &mut Reflection, module: &Module, sources: &SourceMap) {
    let mut options = spirv_ir::Options::default();
    options.strip_names = true;
    let locals = spirv_ir::Locals::Variables;
    if let Ok(binary) = spirv_ir::export(module.clone(), sources, None, &options, locals, &mut Vec::new()) {
        add_requirements(reflection, &binary);
    }
}

/// The names of the built-ins among the `used` globals.
pub fn built_ins(module: &Module, used: &SideTable<Global, bool>) -> Vec<String> {
    let mut names = Vec::new();
    for (global, data) in module.globals.iter() {
        if let Some(entry) = data.io.built_in.and_then(|kind| kind.entry())
            && used[global]
            && !names.iter().any(|name| name == entry.name())
        {
            names.push(entry.name().to_string());
        }
    }
    names
}

/// The bytes of the `used` variables of the workgroup, as Vulkan counts them: one after another, each at its alignment.
pub fn workgroup_memory_size(module: &mut Module, used: &SideTable<Global, bool>) -> Result<u32> {
    let mut end = 0u32;
    for global in module.globals.handles().filter(|&global| used[global]) {
        let pointer = module.pointer_of(global);
        if pointer.space != Space::Workgroup {
            continue;
        }
        end = match pointer.layout {
            // Blocks with a layout all lie over the same memory.
            Some(layout) => end.max(module.extent(pointer.pointee, layout)),
            None => {
                let placed = module.lay_out(pointer.pointee, Packing::Std430, MatrixOrder::ColumnMajor)?;
                let start = end.checked_next_multiple_of(placed.alignment).unwrap_or(u32::MAX);
                start.saturating_add(placed.size)
            }
        };
    }
    Ok(end)
}
