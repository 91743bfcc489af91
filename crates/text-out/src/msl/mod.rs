//! The Metal Shading Language.
//!
//! MSL has no mutable globals: each is a parameter or a variable of the entry point, and is handed to the functions
//! that need it. `arguments` decides how.

mod arguments;
mod built_ins;
mod declarations;
mod dialect;
mod fragments;
mod images;
mod memory;
mod mesh;
mod options;
mod pipeline;
mod precise;
mod records;
mod resources;
mod spell;
mod stage_io;
mod tessellation;
mod texel_atomics;

use base::{Result, SourceMap};
use ir::Module;
pub use options::{Options, Platform, Version};

use crate::Output;
use crate::common::{Inventory, LineDirectives, Names, Pointee, Program, Words, is_numeric_type};

/// Writes a module that has one entry point.
pub fn write(mut module: Module, sources: &SourceMap, common: &raise::Options, options: &Options) -> Result<Output> {
    let raised = pipeline::raise(&mut module, common, options)?;
    let module = &module;
    let inventory = Inventory::new(module, |_| false, |ty| Pointee::Type(raised.blocks.pointee(ty)))?;

    let mut names = Names::new(is_reserved);
    let entry = &module.entry_points[0];
    names.functions[entry.function] =
        names.scope.name(if entry.name == "main" { "main0" } else { &entry.name }, "main0");
    for (global, data) in module.globals.iter() {
        let wanted = data.io.built_in.map_or(data.name.as_str(), |kind| built_ins::name(kind));
        let block = module.types.as_struct(module.types.innermost(module.pointer_of(global).pointee));
        let fallback = block.map_or("global".into(), |block| format!("{}_buffer", block.name));
        names.globals[global] = names.scope.name(if wanted.is_empty() { &fallback } else { wanted }, "global");
    }
    names.name_rest(module, &inventory);
    let mut slots = raised.slots.report(module, |global| names.globals[global].clone());

    // Types are spelt to describe the arguments, which in turn decide how globals are spelt.
    let plain = names.clone();
    let types =
        dialect::Types { program: Program { module, inventory: &inventory, names: &plain }, options, raised: &raised };
    let arguments = arguments::Arguments::new(types, &mut names)?;
    slots.extend(arguments.slots.iter().cloned());

    let types = dialect::Types { program: Program { names: &names, ..types.program }, ..types };
    let mut msl = dialect::Msl { types, arguments: &arguments, lines: LineDirectives::new(sources, common) };
    Ok(Output { text: msl.write_module()?, slots, warnings: Vec::new() })
}

fn is_reserved(name: &str) -> bool {
    static WORDS: Words = Words::new(include_str!("reserved.txt"));
    const SCALARS: &[&str] = &[
        "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double", "bfloat",
    ];
    const PREFIXES: &[&str] = &[
        "atomic_",
        "simd_",
        "quad_",
        "simdgroup_",
        "memory_order",
        "pack_float",
        "pack_half",
        "unpack_unorm",
        "unpack_snorm",
        "texture1d",
        "texture2d",
        "texture3d",
        "texturecube",
        "depth2d",
        "depthcube",
        "FLT_",
        "HALF_",
        "DBL_",
        "M_",
        "MTL",
        "METAL_",
        "SPIRV_CROSS_",
    ];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || is_numeric_type(SCALARS, name.strip_prefix("packed_").unwrap_or(name))
        || WORDS.contains(name)
}
