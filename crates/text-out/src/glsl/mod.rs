//! GLSL for Vulkan and OpenGL, and ESSL.

mod built_ins;
mod declarations;
mod dialect;
mod features;
mod images;
mod instructions;
mod interface;
mod options;
mod pipeline;
mod precision;
mod resources;
mod specialized_arrays;
mod spell;
mod tessellation;
mod views;

use base::{Result, SourceMap};
use ir::{Global, Module, Space};
pub use options::{Options, Version};

use crate::common::{Inventory, LineDirectives, Names, Pointee, Program, Words, is_numeric_type};
use raise::ResourceClass;
use raise::slots::{Policy, Request, Slots, Table};

use crate::Output;

/// Writes a module that has one entry point.
pub fn write(mut module: Module, sources: &SourceMap, common: &raise::Options, options: &Options) -> Result<Output> {
    let mut features = features::Features::new(options.version);
    let raised = pipeline::raise(&mut module, common, options, &mut features)?;
    let (blocks, samplers) = (raised.blocks, raised.samplers);
    let slots = assign_slots(&module, common, options)?;
    views::check_distinct(&module, &slots, &samplers)?;
    if common.strip_unused {
        raise::strip_unused(&mut module);
    }

    let mut warnings = Vec::from_iter(tessellation::lost_modes(&module));
    if options.version.es && !options.version.vulkan {
        warnings.extend(images::supply_formats(&mut module));
    }

    let module = &module;
    let is_block = |global| is_block(module, &blocks, global);
    let inventory = Inventory::new(module, is_block, |ty| Pointee::Block(blocks.pointee(ty)))?;
    let mut names = Names::new(is_reserved);
    let block_names = declarations::name_all(module, &inventory, &blocks, options, &mut features, &mut names)?;
    let program = Program { module, inventory: &inventory, names: &names };
    let lines = LineDirectives::new(sources, common);
    let lines = if options.version.vulkan { lines } else { lines.without_files() };
    let mut glsl = dialect::Glsl { program, options, features, blocks: &blocks, block_names, slots: &slots, lines };
    let text = glsl.write_module()?;

    let mut slots = slots.report(module, |global| glsl.outside_name(global));
    for (global, sampler) in samplers {
        let name = &names.globals[global];
        slots.iter_mut().filter(|slot| slot.name == *name).for_each(|slot| slot.sampler = Some(sampler));
    }
    Ok(Output { text, slots, warnings })
}

/// Whether `global` is declared as an interface block.
fn is_block(module: &Module, blocks: &raise::Blocks, global: Global) -> bool {
    let pointer = module.pointer_of(global);
    let ty = module.types.innermost(pointer.pointee);
    match pointer.space {
        Space::Input | Space::Output => module.types.as_struct(ty).is_some_and(|data| data.io_block),
        _ => blocks.rules.contains_key(&ty),
    }
}

fn assign_slots(module: &Module, common: &raise::Options, options: &Options) -> Result<Slots> {
    let mut slots = Slots::default();
    slots.assign(module, common, |global, class| {
        let table = match class {
            ResourceClass::PushConstants => return None,
            _ if options.version.vulkan => {
                return Some(Request { table: Table::Bindings, policy: Policy::Descriptors });
            }
            ResourceClass::UniformBuffer if !pipeline::has_uniform_blocks(options) => return None,
            ResourceClass::UniformBuffer => Table::UniformBuffers,
            ResourceClass::StorageBuffer if module.pointer_of(global).space == Space::AtomicCounter => {
                Table::AtomicCounters
            }
            ResourceClass::StorageBuffer => Table::StorageBuffers,
            ResourceClass::StorageTexture => Table::Images,
            _ => Table::Textures,
        };
        Some(Request { table, policy: Policy::Flat })
    })?;
    Ok(slots)
}

fn is_reserved(name: &str) -> bool {
    static WORDS: Words = Words::new(include_str!("reserved.txt"));
    const VECTORS: &[&str] = &[
        "vec", "ivec", "uvec", "bvec", "dvec", "hvec", "fvec", "mat", "dmat", "f16vec", "f16mat", "f32vec", "f32mat",
        "f64vec", "f64mat", "i8vec", "u8vec", "i16vec", "u16vec", "i32vec", "u32vec", "i64vec", "u64vec",
    ];
    const FAMILIES: &[&str] = &["sampler", "texture", "image", "subpass", "shadow"];
    const SHAPES: &[&str] = &["1D", "2D", "3D", "Cube", "Buffer", "Input", "External"];
    let is_image = |name: &str| {
        let shape = FAMILIES.iter().find_map(|family| name.strip_prefix(family));
        shape.is_some_and(|shape| SHAPES.iter().any(|it| shape.starts_with(it)))
    };
    ["gl_", "GL_", "webgl_", "SPIRV_CROSS_", "rayQuery"].iter().any(|prefix| name.starts_with(prefix))
        || ["EXT", "NV", "ARB", "AMD"]
            .iter()
            .any(|suffix| name.ends_with(suffix) && name.starts_with(|first: char| first.is_ascii_lowercase()))
        || WORDS.contains(name)
        || is_numeric_type(VECTORS, name) && !name.ends_with(|last: char| last.is_ascii_alphabetic())
        || ["", "i", "u", "f16", "i64", "u64"].iter().any(|prefix| name.strip_prefix(prefix).is_some_and(is_image))
}

pub fn language(options: &Options) -> raise::guarantees::Languages {
    use raise::guarantees::Languages;
    if options.version.vulkan { Languages::VULKAN_GLSL } else { Languages::OPENGL }
}
