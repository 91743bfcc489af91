//! Names what a module declares.

use base::{Name, SideTable};
use ir::{Global, Module};

use super::built_ins;
use super::signature::{Role, Signature};
use crate::common::{Inventory, Names, Words, is_clangs, is_in_family, is_numeric_type};

/// Names what the application knows by name, before anything else can take those names.
pub fn name_resources(module: &Module, signature: &Signature) -> Names {
    let mut names = new_names();
    let entry = &module.entry_points[0];
    names.functions[entry.function] = names.scope.name(entry_name(module), "main0");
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
    let block = module.types.as_struct(raise::element_of(module, global));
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
                let ty = raise::element_of(module, global);
                let members = declared.members.iter().map(|&member| names.globals[member].clone());
                names.members.insert(ty, members.collect());
                format!("{}_{}", names.functions[module.entry_points[0].function], module.globals[global].name)
            }
        };
        struct_names[global] = names.scope.name(&wanted, "");
    }
    struct_names
}

/// C++ keeps `main` for a program's.
pub fn entry_name(module: &Module) -> &str {
    let name = &module.entry_points[0].name;
    if name == "main" { "main0" } else { name }
}

pub fn new_names() -> Names {
    Names::new(is_reserved)
}

fn is_reserved(name: &str) -> bool {
    static WORDS: Words = Words::new(include_str!("reserved.txt"));
    const SCALARS: &[&str] = &[
        "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double", "bfloat",
    ];
    const PREFIXES: &[&str] = &["memory_order", "METAL_", "_METAL_", "SPIRV_CROSS_", "atomic_fetch_"];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || is_numeric_type(SCALARS, name.strip_prefix("packed_").unwrap_or(name))
        || WORDS.contains(name)
        || is_in_family(FAMILIES, name)
        || is_clangs(name)
}

/// The names of the standard library that share a stem.
const FAMILIES: &[(&[&str], &str)] = &[
    (
        &["simd_", "quad_"],
        "active_threads_mask all and any ballot broadcast broadcast_first is_first is_helper_thread max min or \
        prefix_exclusive_product prefix_exclusive_sum prefix_inclusive_product prefix_inclusive_sum product shuffle \
        shuffle_and_fill_down shuffle_and_fill_up shuffle_down shuffle_rotate_down shuffle_rotate_up shuffle_up \
        shuffle_xor sum vote xor",
    ),
    (
        &["atomic_"],
        "bool float int uint ulong thread_fence compare_exchange_weak_explicit exchange_explicit load_explicit \
        max_explicit min_explicit store_explicit",
    ),
    (
        &["simdgroup_"],
        "barrier bfloat8x8 float8x8 half8x8 load matrix multiply multiply_accumulate store",
    ),
    (
        &["texture1d", "texture2d", "texture3d", "texturecube", "depth2d", "depthcube"],
        " _array _ms _ms_array",
    ),
    (
        &["pack_float_to_", "pack_half_to_"],
        "snorm2x16 snorm4x8 srgb_unorm4x8 unorm10a2 unorm2x16 unorm4x8 unorm565",
    ),
    (
        &["unpack_snorm", "unpack_unorm"],
        "10a2_to_float 10a2_to_half 2x16_to_float 2x16_to_half 4x8_srgb_to_float 4x8_srgb_to_half 4x8_to_float \
        4x8_to_half 565_to_float 565_to_half",
    ),
    (
        &["FLT_", "HALF_", "DBL_", "BFLT_"],
        "DECIMAL_DIG DIG EPSILON MANT_DIG MAX MAX_10_EXP MAX_EXP MIN MIN_10_EXP MIN_EXP RADIX",
    ),
    (
        &[
            "M_1_PI",
            "M_2_PI",
            "M_2_SQRTPI",
            "M_E",
            "M_LN10",
            "M_LN2",
            "M_LOG10E",
            "M_LOG2E",
            "M_PI",
            "M_PI_2",
            "M_PI_4",
            "M_SQRT1_2",
            "M_SQRT2",
        ],
        " _F _H _BF",
    ),
    (&["MTL"], "QuadTessellationFactorsHalf TriangleTessellationFactorsHalf"),
];
