//! Settles the layout of each buffer and the slot of each resource. Nothing here needs the code, so reflection runs
//! it too.

use base::{Diagnostic, HashMap, Result};
use ir::{Binding, Global, Module, Space};
use raise::slots::{Policy, Request, Slots, Table, describe};
use raise::{Blocks, BufferRules, Outermost, ResourceClass, Rules, Slot};

use super::Options;
use super::features::NEVER;
use super::names::Naming;

fn has_uniform_blocks(options: &Options) -> bool {
    options.version.at_least(140, 300) && !options.flatten_uniform_buffers && !options.plain_uniforms
}

/// Whether the block `global` is declared as a uniform whose type is a struct.
pub fn is_plain_uniform(module: &Module, global: Global, options: &Options) -> bool {
    let space = module.pointer_of(global).space;
    matches!(space, Space::Uniform | Space::PushConstant) && buffer_rules(space, options).is_none()
}

pub fn realize_layouts(module: &mut Module, options: &Options) -> Result<Blocks> {
    if options.push_constants_as_uniform_buffer {
        for global in module.globals.handles() {
            let pointer = module.pointer_of(global);
            if pointer.space == Space::PushConstant {
                module.globals[global].ty = module.types.pointer(pointer.pointee, Space::Uniform, pointer.layout);
                raise::follow_spaces(module);
            }
        }
    }
    raise::realize_layouts(module, |_, pointer| buffer_rules(pointer.space, options))
}

/// OpenGL's push constants, and its uniform buffers before it had blocks, are plain uniforms without a layout.
fn buffer_rules(space: Space, options: &Options) -> Option<BufferRules> {
    use Rules::{Scalar, Std140, Std430};
    let version = options.version;
    let choices: &[Rules] = match space {
        Space::Uniform if options.flatten_uniform_buffers && options.spirv_cross_names => {
            // Its callers pick the function that uploads by the type of the members.
            return Some(BufferRules { choices: &[], outermost: Outermost::BlockOfItsScalar });
        }
        Space::Uniform if options.flatten_uniform_buffers => &[],
        Space::Uniform if version.vulkan => &[Std140, Std430, Scalar],
        Space::Uniform if has_uniform_blocks(options) => &[Std140],
        Space::StorageBuffer if !version.vulkan => &[Std430, Std140],
        Space::StorageBuffer | Space::PushConstant | Space::PhysicalStorageBuffer | Space::ShaderRecordBufferKHR
            if version.vulkan =>
        {
            &[Std430, Std140, Scalar]
        }
        _ => return None,
    };
    let has_offsets = version.vulkan || version.at_least(440, NEVER);
    Some(BufferRules { choices, outermost: if has_offsets { Outermost::BlockWithOffsets } else { Outermost::Block } })
}

/// Whether `global` is declared as an interface block.
pub fn is_block(module: &Module, blocks: &Blocks, global: Global) -> bool {
    let pointer = module.pointer_of(global);
    let ty = module.types.innermost(pointer.pointee);
    match pointer.space {
        Space::Input | Space::Output => module.types.as_struct(ty).is_some_and(|data| data.io_block),
        _ => blocks.rules.contains_key(&ty),
    }
}

/// `joined` has the binding of the sampler in each texture that was joined with one.
pub fn assign_slots(
    module: &Module,
    joined: &[(Global, Binding)],
    common: &raise::Options,
    options: &Options,
) -> Result<Slots> {
    let mut slots = Slots::default();
    slots.assign(module, common, |global, class| request(module, global, class, options))?;
    if !options.declared_bindings {
        check_distinct(module, &slots, joined)?;
    }
    Ok(slots)
}

fn request(module: &Module, global: Global, class: ResourceClass, options: &Options) -> Option<Request> {
    let table = match class {
        ResourceClass::PushConstants => return None,
        _ if options.version.vulkan => return Some(Request { table: Table::Bindings, policy: Policy::Descriptors }),
        ResourceClass::UniformBuffer if !has_uniform_blocks(options) => return None,
        ResourceClass::UniformBuffer => Table::UniformBuffers,
        ResourceClass::StorageBuffer if module.pointer_of(global).space == Space::AtomicCounter => {
            Table::AtomicCounters
        }
        ResourceClass::StorageBuffer => Table::StorageBuffers,
        ResourceClass::StorageTexture => Table::Images,
        _ => Table::Textures,
    };
    if options.declared_bindings {
        return module.globals[global]
            .binding
            .and(Some(Request { table, policy: Policy::SharedBindings }));
    }
    Some(Request { table, policy: Policy::Flat })
}

/// Refuses one texture unit for an image that is joined with two samplers.
fn check_distinct(module: &Module, slots: &Slots, joined: &[(Global, Binding)]) -> Result<()> {
    let mut units = HashMap::default();
    for &(global, sampler) in joined {
        let Some(unit) = slots.get(global).map(|slot| slot.index) else { continue };
        if let Some((other, other_sampler)) = units.insert(unit, (global, sampler))
            && other_sampler != sampler
        {
            let message = format!("{} and {} both need slot {unit}", describe(module, global), describe(module, other));
            return Err(Diagnostic::error(module.globals[global].span, message).hint("remap one of them by name"));
        }
    }
    Ok(())
}

/// What the application is told.
pub fn report(module: &Module, slots: &Slots, joined: &[(Global, Binding)], naming: &Naming) -> Vec<Slot> {
    let mut reported = slots.report(module, |global| naming.outside_name(module, global));
    for &(view, sampler) in joined {
        if let Some(slot) = reported.iter_mut().find(|slot| slot.name == naming.names.globals[view]) {
            slot.sampler = Some(sampler);
        }
    }
    reported
}
