//! Names everything outside functions, and knows which names HLSL keeps for itself.

use base::{Name, SideTable};
use ir::{Global, Module, Space};
use raise::slots::outside_name;

use super::bindings::is_open_block;
use super::signature::Signature;
use crate::common::{Inventory, Names, Words, is_clangs, is_numeric_type};

/// The variables of a hull shader's two functions.
const HULL_VARIABLES: [&str; 4] = ["stage_points", "patch_index", "point_call", "point_index"];

/// What follows the name of a function in that of the array type which it returns.
pub const RESULT_SUFFIX: &str = "__result";
/// What follows the name of a constant buffer in that of the `cbuffer` around it.
pub const BLOCK_SUFFIX: &str = "__block";

/// The names that no expression mentions.
#[derive(Default)]
pub struct OwnNames {
    /// Also the name before the braces of a `cbuffer`.
    pub resources: SideTable<Global, Name>,
    /// For each record that is static, the parameter that it is filled from.
    pub arguments: SideTable<Global, Name>,
    /// The entry point of a hull shader, and its function for the patch. Both call the IR's entry function.
    pub hull: Option<(Name, Name)>,
}

/// Names what the application knows by name, before anything else can take those names.
pub fn name_resources(module: &Module) -> (Names, SideTable<Global, Name>) {
    let mut names = new_names();
    let entry = &module.entry_points[0];
    names.functions[entry.function] = names.scope.name(&entry.name, "main");
    let mut resources = SideTable::<Global, Name>::default();
    for (global, data) in module.globals.iter() {
        if is_open_block(module, global) {
            resources[global] = names.scope.name(outside_name(module, global), "Constants");
        } else if data.resource.is_some() {
            resources[global] = names.scope.name(&data.name, "global");
            names.globals[global] = resources[global].clone();
        }
    }
    (names, resources)
}

pub fn name_all(module: &Module, inventory: &Inventory, signature: &Signature) -> (Names, OwnNames) {
    let (mut names, resources) = name_resources(module);
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        if is_open_block(module, global) {
            names.name_open_members(module, pointer.pointee);
        } else if data.resource.is_none() && !matches!(pointer.space, Space::Input | Space::Output) {
            names.globals[global] = names.scope.name(&data.name, "global");
        }
    }
    let mut own = OwnNames { resources, ..OwnNames::default() };
    name_signature(module, signature, &mut names, &mut own);
    names.name_rest(module, inventory);
    // HLSL has no expression for the value of an array or a struct.
    for &constant in &inventory.aggregates {
        if module.types.is_array(module[constant].ty) || !module.constant_operands(constant).is_empty() {
            names.name_constant(module, constant, "values");
        }
    }
    (names, own)
}

fn name_signature(module: &Module, signature: &Signature, names: &mut Names, own: &mut OwnNames) {
    if signature.hull_rounds.is_some() {
        for name in HULL_VARIABLES {
            names.scope.reserve(name);
        }
        let shade = names.scope.name("shade", "");
        let main = std::mem::replace(&mut names.functions[module.entry_points[0].function], shade);
        own.hull = Some((main, names.scope.name("patch_constants", "")));
    }
    if let Some(stream) = signature.stream {
        names.globals[stream] = names.scope.name("stream", "");
    }
    if let Some(indices) = signature.indices {
        names.globals[indices] = names.scope.name("corners", "");
    }
    for record in signature.records() {
        let ty = raise::element_of(module, record);
        let wanted = module.types.as_struct(ty).map_or("", |data| &data.name);
        names.structs.insert(ty, names.scope.name(wanted, "Struct"));
        names.name_members(module, ty);
        names.globals[record] = names.scope.name(&module.globals[record].name, "global");
        if signature.is_static(record) {
            own.arguments[record] = names.scope.name(&format!("stage_{}", names.globals[record]), "");
        }
    }
}

pub fn new_names() -> Names {
    Names::new(is_reserved)
}

fn is_reserved(name: &str) -> bool {
    static WORDS: Words = Words::new(include_str!("reserved.txt"));
    const SCALARS: &[&str] = &[
        "bool",
        "int",
        "uint",
        "dword",
        "half",
        "float",
        "double",
        "min16float",
        "min10float",
        "min16int",
        "min12int",
        "min16uint",
        "int16_t",
        "uint16_t",
        "int32_t",
        "uint32_t",
        "int64_t",
        "uint64_t",
        "float16_t",
        "float32_t",
        "float64_t",
    ];
    const PREFIXES: &[&str] = &[
        "RWTexture",
        "RasterizerOrdered",
        "Interlocked",
        "WaveActive",
        "WavePrefix",
        "SPIRV_CROSS_",
        "GL_",
        "gl_",
        "RAY_FLAG",
        "WaveMultiPrefix",
        "WaveMatrix",
        "FeedbackTexture",
        "HIT_KIND_",
        "COMMITTED_",
        "CANDIDATE_",
        "SAMPLER_FEEDBACK_",
        "STATE_OBJECT_FLAGS_",
        "RAYTRACING_PIPELINE_FLAG_",
    ];
    // FXC takes these in any case.
    const ANY_CASE: &[&str] =
        &["asm", "decl", "pass", "technique", "texture", "texture1d", "texture2d", "texture3d", "texturecube"];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || ANY_CASE.iter().any(|word| word.eq_ignore_ascii_case(name))
        || is_numeric_type(SCALARS, name)
        || WORDS.contains(name)
        || name.ends_with(RESULT_SUFFIX)
        || name.ends_with(BLOCK_SUFFIX)
        || is_clangs(name)
}
