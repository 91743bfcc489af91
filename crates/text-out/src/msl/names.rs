//! Names what a module declares.

use base::{Name, SideTable};
use ir::{Global, Module};

use super::built_ins;
use super::signature::{Role, Signature};
use crate::common::{Inventory, Names, Words, is_numeric_type};

/// Names what the application knows by name, before anything else can take those names.
pub fn name_resources(module: &Module, signature: &Signature) -> Names {
    let mut names = Names::new(is_reserved);
    let entry = &module.entry_points[0];
    let wanted = if entry.name == "main" { "main0" } else { &entry.name };
    names.functions[entry.function] = names.scope.name(wanted, "main0");
    for global in module.globals.handles() {
        if signature.interface.slots.get(global).is_some() {
            name_global(module, global, &mut names);
        }
    }
    for &(global, _) in &signature.added_buffers {
        name_global(module, global, &mut names);
    }
    names
}

/// Names all else. It gives the name of each of the signature's structs, by its global.
pub fn name_rest(
    module: &Module,
    inventory: &Inventory,
    signature: &Signature,
    names: &mut Names,
) -> SideTable<Global, Name> {
    // The members of the signature's structs are named like the globals that they were, so that none hides a type.
    let mut globals: Vec<Global> = module.globals.handles().collect();
    globals.extend(signature.structs.iter().flat_map(|declared| &declared.members));
    globals.sort();
    for global in globals {
        if !names.globals[global].is_empty() {
            continue;
        }
        match signature.roles[global] {
            // These are reserved words, which only they have.
            Role::Varyings => names.globals[global] = module.globals[global].name.clone(),
            Role::BufferInArray { array, index } => {
                names.globals[global] = names.scope.name(&format!("{}_{index}", names.globals[array]), "");
            }
            Role::Untyped { of } => {
                names.globals[global] = names.scope.name(&format!("{}_address", module.globals[of].name), "");
            }
            Role::Storage { of } => {
                names.globals[global] = names.scope.name(&format!("{}_storage", names.globals[of]), "");
            }
            _ => name_global(module, global, names),
        }
    }
    names.name_rest(module, inventory);
    name_structs(module, signature, names)
}

fn name_global(module: &Module, global: Global, names: &mut Names) {
    let data = &module.globals[global];
    let block = module
        .types
        .as_struct(module.types.innermost(module.pointer_of(global).pointee));
    names.globals[global] = match (data.io.built_in, block) {
        (Some(kind), _) => names.scope.name(built_ins::name(kind), "global"),
        (None, Some(block)) if data.name.is_empty() => names.scope.name(&format!("{}_buffer", block.name), "global"),
        _ => names.scope.name(&data.name, "global"),
    };
}

fn name_structs(module: &Module, signature: &Signature, names: &mut Names) -> SideTable<Global, Name> {
    let mut struct_names = SideTable::default();
    for declared in &signature.structs {
        let global = declared.global;
        let wanted = match signature.roles[global] {
            _ if signature.entries[global].is_some() => format!("{}_entry", names.globals[global]),
            Role::ArgumentBuffer { set, .. } if names.globals[global].starts_with("spv") => {
                format!("spvDescriptorSetBuffer{set}")
            }
            Role::ArgumentBuffer { set, .. } => format!("Set{set}"),
            _ => {
                let ty = module.types.innermost(module.pointer_of(global).pointee);
                let members = declared.members.iter().map(|&member| names.globals[member].clone());
                names.members.insert(ty, members.collect());
                format!("{}_{}", names.functions[module.entry_points[0].function], module.globals[global].name)
            }
        };
        struct_names[global] = names.scope.name(&wanted, "");
    }
    struct_names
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
