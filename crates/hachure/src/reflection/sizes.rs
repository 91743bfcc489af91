//! How large a buffer must be, where that is more than the end of its last member.

use base::{Result, SideTable};
use ir::{Global, MatrixOrder, Module, Packing, SourceLanguage, Type, TypeData};

/// Each struct that WGSL declares a buffer with, with its size by WGSL's rules, which is the least that WebGPU binds.
pub fn declared_sizes(module: &mut Module) -> Result<SideTable<Global, Option<u32>>> {
    let mut sizes = SideTable::default();
    if module.origin.language != SourceLanguage::WGSL {
        return Ok(sizes);
    }
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        if let Some(layout) = pointer.layout
            && !is_open_ended(module, pointer.pointee)
        {
            let placed = module.lay_out(pointer.pointee, Packing::Std430, MatrixOrder::ColumnMajor)?;
            sizes[global] = Some(placed.size.max(module.extent(pointer.pointee, layout)));
        }
    }
    Ok(sizes)
}

/// Whether `ty` ends in an array that is sized at run time.
pub fn is_open_ended(module: &Module, ty: Type) -> bool {
    module
        .types
        .contains(ty, |part| matches!(module.types.get(part), TypeData::Array { length: None, .. }))
}

/// The alignment in bytes that WGSL and MSL give `ty`. They round a struct's size up to it, and refuse a smaller buffer.
pub fn natural_alignment(module: &Module, ty: Type) -> u32 {
    let alignment_of = |part: Type| Some(part.scalar()?.bytes() * part.lanes().next_power_of_two());
    let holds = |bytes| module.types.contains(ty, |part| alignment_of(part) == Some(bytes));
    [32, 16, 8, 4, 2].into_iter().find(|&bytes| holds(bytes)).unwrap_or(1)
}
