//! HLSL, in the subset that FXC, DXC and glslang share, with newer features only where a shader needs them.
//!
//! A column of the IR's matrices is a row of HLSL's, so that indexing means the same; products swap their factors.

mod atomics;
mod buffers;
mod declarations;
mod dialect;
mod fxc;
mod heaps;
mod images;
mod limits;
mod literals;
mod options;
mod pipeline;
mod pixels;
mod registers;
mod resources;
mod signature;
mod spell;
mod tessellation;
mod unassigned;
mod unrolling;
mod waves;

use base::{Result, SourceMap};
use ir::{Global, Module, Space};
pub use options::{Options, Version};

use crate::Output;
use crate::common::{Inventory, LineDirectives, Names, Pointee, Program, Words, is_numeric_type};

/// Writes a module that has one entry point.
pub fn write(mut module: Module, sources: &SourceMap, common: &raise::Options, options: &Options) -> Result<Output> {
    let raised = pipeline::raise(&mut module, common, options)?;
    let module = &module;
    let inventory = Inventory::new(module, |global| is_cbuffer(module, global, options), Pointee::Block)?;

    let mut names = Names::new(is_reserved);
    let entry = &module.entry_points[0];
    names.functions[entry.function] = names.scope.name(&entry.name, "main");
    let mut cbuffers = base::HashMap::default();
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        match module.types.as_struct(pointer.pointee).filter(|_| is_cbuffer(module, global, options)) {
            Some(block) => {
                cbuffers.insert(
                    global,
                    names.scope.name(if data.name.is_empty() { &block.name } else { &data.name }, "Constants"),
                );
                names.name_open_members(module, pointer.pointee);
            }
            None if matches!(pointer.space, Space::Input | Space::Output) => {}
            None => names.globals[global] = names.scope.name(&data.name, "global"),
        }
    }
    let signature = signature::Signature::new(module, &inventory, &mut names);
    names.name_rest(module, &inventory);
    // HLSL has no expression for the value of an array or a struct.
    for &constant in &inventory.aggregates {
        if module.types.is_array(module[constant].ty) || !module.constant_operands(constant).is_empty() {
            names.name_constant(module, constant, "values");
        }
    }

    let program = Program { module, inventory: &inventory, names: &names };
    let lines = LineDirectives::new(sources, common);
    let unassigned = Default::default();
    let mut hlsl = dialect::Hlsl {
        program,
        options,
        raised: &raised,
        cbuffers: &cbuffers,
        signature: &signature,
        lines,
        unassigned,
    };
    let slots = raised.slots.report(module, |global| cbuffers.get(&global).unwrap_or(&names.globals[global]).clone());
    let text = hlsl.write_module()?;
    Ok(Output { text, slots, warnings: raised.warnings })
}

/// Whether `global` is declared as a `cbuffer`, whose members stand by themselves.
fn is_cbuffer(module: &Module, global: Global, options: &Options) -> bool {
    pipeline::buffer_rules(module, module.pointer_of(global), options)
        .is_some_and(|it| it.outermost != raise::Outermost::Struct)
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
}
