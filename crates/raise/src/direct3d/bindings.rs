//! Settles how each resource is declared: its kind, the samplers that go with it, and its register.
//!
//! This needs no code, only what the code does with each global, so reflection runs it too. Afterwards every resource
//! has its [`Resource`], which is all that the printer goes by.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{
    Access, Dim, Encoding, FormatData, Global, GlobalData, ImageType, Module, Pointer, RegisterClass, Resource,
    ResourceKind, ResourceRole, Scalar, Space, Texel, TexelRange, Type, TypeData,
};
use passes::resources::Usage;

use super::registers::{self, Registers};
use super::{Options, added_buffers, spirv_cross_names, was_read_for_direct3d};
use crate::{BufferRules, Outermost, ResourceClass, Rules, SplitSamplers};

pub struct Bindings {
    pub samplers: Samplers,
    /// Direct3D does not tell a shader the size of the dispatch, so the application does, in this constant buffer.
    pub group_counts: Option<Global>,
    /// Likewise the first vertex and the first instance of the draw.
    pub draw_bases: Option<Global>,
    pub registers: Registers,
    /// The globals that the code will use.
    pub used: SideTable<Global, bool>,
}

pub struct Samplers {
    pub split: SplitSamplers,
    /// A sampler's type says whether it compares depths, so one that is used both ways has a twin that does.
    pub comparing_twins: HashMap<Global, Global>,
    /// Whether any image has another type than the code expects.
    pub has_retyped: bool,
}

pub fn declare(
    module: &mut Module,
    usage: &SideTable<Global, Usage>,
    common: &crate::Options,
    options: &Options,
) -> Result<Bindings> {
    let old_types: Vec<Type> = module.globals.values().map(|data| data.ty).collect();
    crate::retype_images(module, |global, image| with_atomic_format(image, usage[global]));
    if options.read_only_images_as_textures && !was_read_for_direct3d(module) {
        make_textures(module)?;
    }
    let mut usage = usage.clone();
    let split = split_samplers(module, options);
    let has_retyped = module.globals.values().zip(old_types).any(|(data, old)| data.ty != old);
    for image in module.globals.handles() {
        if let Some(sampler) = split.of(image) {
            usage[sampler] = usage[image] & (Usage::SAMPLED | Usage::COMPARED);
            separate_sampler(&mut module.globals[sampler]);
        }
    }
    if !was_read_for_direct3d(module) {
        // What an HLSL source said was for Vulkan.
        for data in module.globals.values_mut() {
            data.resource = None;
        }
    }
    let comparing_twins = add_comparing_twins(module, &mut usage);
    let (group_counts, draw_bases) = added_buffers::declare(module, &mut usage, options);
    describe_resources(module, &usage, options)?;

    let mut used = SideTable::<Global, bool>::default();
    for global in module.globals.handles() {
        used[global] = !usage[global].is_empty();
    }
    let registers = registers::assign(module, &mut used, common, options)?;
    Ok(Bindings {
        samplers: Samplers { split, comparing_twins, has_retyped },
        group_counts,
        draw_bases,
        registers,
        used,
    })
}

/// Whether `global` is a `cbuffer` or a `tbuffer`, whose members stand by themselves.
pub fn is_open_block(module: &Module, global: Global) -> bool {
    let resource = &module.globals[global].resource;
    resource
        .as_ref()
        .is_some_and(|it| matches!(it.role, ResourceRole::Block | ResourceRole::LooseUniforms))
}

/// Whether the struct that `global` points to is never named in the output.
pub fn has_no_type_name(module: &Module, global: Global) -> bool {
    is_open_block(module, global) || kind_of(module, global).is_some_and(ResourceKind::is_structured)
}

pub fn kind_of(module: &Module, global: Global) -> Option<ResourceKind> {
    module.globals[global].resource.as_ref().map(|resource| resource.kind)
}

/// Whether `global` is a uniform buffer that is declared as a loose array of vectors.
pub fn is_flattened(module: &Module, global: Global, options: &Options) -> bool {
    options.flatten_uniform_buffers && is_open_block(module, global) && !was_read_for_direct3d(module)
}

fn split_samplers(module: &mut Module, options: &Options) -> SplitSamplers {
    if !options.spirv_cross_names {
        return crate::split_combined(module);
    }
    let element = |global| module.types.get(crate::element_of(module, global));
    let combined: Vec<Global> = module
        .globals
        .handles()
        .filter(|&it| matches!(element(it), TypeData::Combined(_)))
        .collect();
    let split = crate::split_combined(module);
    spirv_cross_names::name_samplers(module, &combined, &split);
    split
}

/// An atomic operation needs an image of scalars.
fn with_atomic_format(image: ImageType, usage: Usage) -> ImageType {
    if image.format != ir::ImageFormat::Unknown || !usage.contains(Usage::ATOMIC) {
        return image;
    }
    let format = match image.scalar {
        Scalar::I32 => ir::ImageFormat::R32i,
        Scalar::I64 => ir::ImageFormat::R64i,
        Scalar::U64 => ir::ImageFormat::R64ui,
        Scalar::F32 => ir::ImageFormat::R32f,
        _ => ir::ImageFormat::R32ui,
    };
    ImageType { format, ..image }
}

/// The sampler of a combined image starts as a copy of it. In Direct3D 9 the two had one number.
fn separate_sampler(data: &mut GlobalData) {
    data.resource = None;
    if let Some(register) = &mut data.register {
        register.class = RegisterClass::Sampler;
    }
}

fn add_comparing_twins(module: &mut Module, usage: &mut SideTable<Global, Usage>) -> HashMap<Global, Global> {
    let mut twins = HashMap::default();
    for global in module.globals.handles() {
        let is_undeclared = module.globals[global].resource.is_none();
        if is_undeclared
            && usage[global].contains(Usage::SAMPLED | Usage::COMPARED)
            && ResourceClass::of(module, global) == Some(ResourceClass::Sampler)
        {
            let data = module.globals[global].clone();
            let twin = module
                .globals
                .push(GlobalData { name: format!("{}_1", data.name).into(), ..data });
            usage[global].remove(Usage::COMPARED);
            usage[twin] = Usage::COMPARED;
            twins.insert(global, twin);
        }
    }
    twins
}

/// Makes the storage images that nothing may write plain textures.
fn make_textures(module: &mut Module) -> Result<()> {
    let mut is_read_only = SideTable::<Global, bool>::default();
    for (global, data) in module.globals.iter() {
        let Some(image) = crate::image_of(module, global) else {
            continue;
        };
        is_read_only[global] =
            image.storage && image.dim != Dim::SubpassData && data.access.contains(Access::READ_ONLY);
        if is_read_only[global] && image.dim == Dim::Cube {
            return Err(Diagnostic::unsupported(data.span, "reading a storage cube as a texture in HLSL"));
        }
    }
    crate::retype_images(module, |global, image| ImageType {
        storage: image.storage && !is_read_only[global],
        ..image
    });
    Ok(())
}

/// Whether the storage buffer `global` was a structured one before DXC made SPIR-V of it.
fn was_structured(module: &Module, global: Global) -> Result<bool> {
    let data = &module.globals[global];
    let Some(said) = data.decorations.iter().find(|it| it.kind == spirv::Decoration::UserTypeGOOGLE) else {
        return Ok(false);
    };
    let text: Vec<u8> = said.words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let family = text.split(|&byte| byte == b':' || byte == 0).next().unwrap_or_default();
    if !family.ends_with(b"structuredbuffer") {
        return Ok(false);
    }
    let block = crate::element_of(module, global);
    let is_list = matches!(module.types.members(block), [all] if module.types.is_array(all.ty));
    // The size of anything smaller depends on the flags that the output is compiled with.
    if !is_list
        || module
            .types
            .contains(block, |part| part.scalar().is_some_and(|it| it != Scalar::Bool && it.bits() < 32))
    {
        return Err(Diagnostic::unsupported(data.span, "keeping a structured buffer of this type in HLSL"));
    }
    Ok(true)
}

/// Whether the storage buffer `global` holds 64-bit integers, as many as fit, and nothing else.
fn lists_wide_integers(module: &Module, global: Global) -> bool {
    let [all] = module.types.members(crate::element_of(module, global)) else { return false };
    let TypeData::Array { element, length: None } = module.types.get(all.ty) else { return false };
    [Scalar::I64, Scalar::U64].map(Type::of).contains(&element)
}

/// Chooses a kind for each resource that has none from the source.
fn describe_resources(module: &mut Module, usage: &SideTable<Global, Usage>, options: &Options) -> Result<()> {
    // In Direct3D a counter is a part of its buffer, and no resource.
    let mut is_counter = SideTable::<Global, bool>::default();
    if was_read_for_direct3d(module) {
        for counter in module.globals.values().filter_map(|data| data.counter) {
            is_counter[counter] = true;
        }
    }
    for global in module.globals.handles() {
        if module.globals[global].resource.is_some() || is_counter[global] {
            continue;
        }
        let Some(class) = ResourceClass::of(module, global) else { continue };
        let resource = describe(module, global, class, usage[global], options)?;
        if class == ResourceClass::StorageBuffer {
            // Its block is about to go, with the name that it may have gone by.
            module.globals[global].name = crate::slots::outside_name(module, global).clone();
        }
        module.globals[global].resource = Some(resource);
    }
    Ok(())
}

fn describe(
    module: &Module,
    global: Global,
    class: ResourceClass,
    usage: Usage,
    options: &Options,
) -> Result<Resource> {
    let data = &module.globals[global];
    let pointer = module.pointer_of(global);
    if pointer.space == Space::AtomicCounter {
        return Err(Diagnostic::unsupported(data.span, "an atomic counter in HLSL"));
    }
    let (kind, class) = match class {
        ResourceClass::UniformBuffer | ResourceClass::PushConstants => {
            (ResourceKind::ConstantBuffer, RegisterClass::ConstantBuffer)
        }
        ResourceClass::StorageBuffer => {
            // For Vulkan, DXC has 64-bit atomic operations on structured buffers only.
            let needs_type =
                options.vulkan_attributes && usage.contains(Usage::ATOMIC) && lists_wide_integers(module, global);
            let is_structured = needs_type || options.structured_buffers && was_structured(module, global)?;
            let is_read_only = data.access.contains(Access::READ_ONLY) && !options.writable_buffers;
            (
                if is_structured { ResourceKind::Structured } else { ResourceKind::ByteAddress },
                if is_read_only {
                    RegisterClass::ShaderResource
                } else {
                    RegisterClass::UnorderedAccess
                },
            )
        }
        ResourceClass::Texture => (ResourceKind::Texture, RegisterClass::ShaderResource),
        ResourceClass::StorageTexture => (ResourceKind::Texture, RegisterClass::UnorderedAccess),
        ResourceClass::Sampler if usage.contains(Usage::COMPARED) => {
            (ResourceKind::ComparisonSampler, RegisterClass::Sampler)
        }
        ResourceClass::Sampler => (ResourceKind::Sampler, RegisterClass::Sampler),
        _ => (ResourceKind::AccelerationStructure, RegisterClass::ShaderResource),
    };
    let is_block = kind == ResourceKind::ConstantBuffer
        && buffer_rules(module, pointer, options).is_some_and(|it| it.outermost != Outermost::Struct);
    if options.flatten_uniform_buffers && kind == ResourceKind::ConstantBuffer && !is_block {
        return Err(Diagnostic::unsupported(data.span, "flattening an array of uniform buffers"));
    }
    Ok(Resource {
        kind,
        class,
        is_ordered: class == RegisterClass::UnorderedAccess && crate::has_interlock(module),
        texel: module.types.as_image(module.types.innermost(pointer.pointee)).map(texel_of),
        role: if is_block { ResourceRole::Block } else { ResourceRole::Variable },
        ..Resource::default()
    })
}

/// Only a storage image's type follows its format.
fn texel_of(image: ImageType) -> Texel {
    let format = if image.storage { FormatData::of(image.format) } else { None };
    let range = match format.map(|format| format.encoding) {
        Some(Encoding::Unorm) => TexelRange::Unorm,
        Some(Encoding::Snorm) => TexelRange::Snorm,
        _ => TexelRange::Full,
    };
    Texel { scalar: image.scalar, lanes: format.map_or(4, FormatData::channels), range }
}

/// How a buffer of constants is declared, unless the module was read for Direct3D.
pub fn buffer_rules(module: &Module, pointer: Pointer, options: &Options) -> Option<BufferRules> {
    let (choices, outermost): (&[Rules], _) = match pointer.space {
        Space::Uniform | Space::PushConstant
            if options.flatten_uniform_buffers && !module.types.is_array(pointer.pointee) =>
        {
            (&[], Outermost::BlockOfItsScalar)
        }
        // Only a structured buffer still has a layout when this is asked.
        Space::StorageBuffer => (&[Rules::Scalar], Outermost::Block),
        Space::PushConstant if options.vulkan_attributes => (&[Rules::VulkanPushConstants], Outermost::Struct),
        Space::Uniform if module.types.is_array(pointer.pointee) => (&[Rules::ConstantBuffer], Outermost::Struct),
        Space::Uniform | Space::PushConstant => (&[Rules::ConstantBuffer], Outermost::BlockWithOffsets),
        _ => return None,
    };
    Some(BufferRules { choices, outermost })
}
