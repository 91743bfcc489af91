//! Gives each resource the type and the access that its uses call for, and a binding of its own.

use base::{Result, SideTable};
use ir::{Access, Dim, ExecutionMode, Global, GlobalData, ImageType, Module, Scalar, Space, Stage, TypeData};
use passes::resources::Usage;
use raise::slots::{Policy, Request, Slots, Table, describe};
use raise::{ResourceClass, SplitSamplers, Survey};

use super::arrays::{self, Elements};
use super::{Options, absent, formats};

pub struct Samplers {
    pub split: SplitSamplers,
    /// For a sampler that both compares and does not, the one that is added to compare.
    pub comparing: SideTable<Global, Option<Global>>,
    /// Which samplers compare depths.
    pub compares: SideTable<Global, bool>,
}

pub struct Bindings {
    pub slots: Slots,
    pub samplers: Samplers,
    pub usage: SideTable<Global, Usage>,
}

/// Changes only declarations, and reads no code, so that reflection can afford it.
pub fn declare(
    module: &mut Module,
    usage: &SideTable<Global, Usage>,
    common: &raise::Options,
    options: &Options,
) -> Result<Bindings> {
    let mut usage = usage.clone();
    let samplers = declare_samplers(module, &mut usage);
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        match ResourceClass::of(module, global) {
            Some(ResourceClass::PushConstants) if options.push_constants_as_uniform => {
                module.globals[global].ty = module.types.pointer(pointer.pointee, Space::Uniform, pointer.layout);
            }
            None | Some(ResourceClass::Sampler) => {}
            Some(_) => narrow_access(module, global, usage[global])?,
        }
    }
    let mut slots = Slots::default();
    slots.assign(module, common, |_, class| {
        (class != ResourceClass::PushConstants).then_some(Request { table: Table::Bindings, policy: Policy::Distinct })
    })?;
    raise::retype_images(module, |global, image| {
        formats::supply(declared(image, usage[global]), options.storage_format)
    });
    for global in module.globals.handles() {
        if let Some(image) = module.types.as_image(module.pointer_of(global).pointee)
            && image.dim == Dim::Buffer
            && let Some(texel) = formats::plain_texel(image)
        {
            let texels = module.array_of(texel, None);
            raise::retype(module, global, texels, Space::StorageBuffer);
            slots.reclassify(global, ResourceClass::StorageBuffer);
        }
    }
    Ok(Bindings { slots, samplers, usage })
}

/// Gives `module`, which is a copy of the declarations of `survey`, the resources that the output has.
pub fn declare_surveyed(
    module: &mut Module,
    survey: &Survey,
    common: &raise::Options,
    options: &Options,
) -> Result<(Bindings, Elements)> {
    let mut usage = survey.resources.usage.clone();
    let elements = arrays::declare(module, &mut usage);
    let bindings = declare(module, &usage, common, options)?;
    drop_unused(module, &bindings)?;
    Ok((bindings, elements))
}

fn declare_samplers(module: &mut Module, usage: &mut SideTable<Global, Usage>) -> Samplers {
    let split = raise::split_combined(module);
    let (mut comparing, mut compares) = (SideTable::default(), SideTable::default());
    for global in module.globals.handles() {
        if let Some(sampler) = split.of(global) {
            usage[sampler] = usage[global];
        }
        if ResourceClass::of(module, global) != Some(ResourceClass::Sampler) {
            continue;
        }
        if usage[global].contains(Usage::COMPARED | Usage::SAMPLED) {
            let mut data = module.globals[global].clone();
            if let Some(identity) = &mut data.identity {
                identity.usage.remove(Usage::SAMPLED);
            }
            let twin = module
                .globals
                .push(GlobalData { name: format!("{}_comparison", data.name).into(), ..data });
            usage[twin] = usage[global];
            comparing[global] = Some(twin);
            compares[twin] = true;
        } else {
            compares[global] = usage[global].contains(Usage::COMPARED);
        }
    }
    Samplers { split, comparing, compares }
}

/// Unused resources keep their slots from the others, but are not declared, because WGSL may have no type for them.
pub fn drop_unused(module: &mut Module, bindings: &Bindings) -> Result<()> {
    raise::strip(module, |module, global| match ResourceClass::of(module, global) {
        Some(ResourceClass::Sampler) => !bindings.usage[global].intersects(Usage::SAMPLED | Usage::COMPARED),
        Some(_) => bindings.usage[global].is_empty(),
        None => false,
    });
    check(module)
}

fn declared(image: ImageType, usage: Usage) -> ImageType {
    let may_be_depth = image.scalar.is_float() && !image.storage && matches!(image.dim, Dim::Dim2D | Dim::Cube);
    let depth = usage.contains(Usage::COMPARED) || image.depth && may_be_depth;
    let dim = match image.dim {
        Dim::Dim1D if image.arrayed || depth => Dim::Dim2D,
        Dim::SubpassData => Dim::Dim2D,
        dim => dim,
    };
    let scalar = match image.scalar {
        Scalar::F16 => Scalar::F32,
        scalar => scalar,
    };
    ImageType { dim, depth, scalar, storage: image.storage && image.dim != Dim::SubpassData, ..image }
}

/// WebGPU allows few formats to be both read and written, and a vertex shader to write nothing.
fn narrow_access(module: &mut Module, global: Global, usage: Usage) -> Result<()> {
    let (entry, pointer) = (&module.entry_points[0], module.pointer_of(global));
    let (is_written, is_vertex) = (usage.contains(Usage::WRITTEN), entry.stage == Stage::Vertex);
    let span = module.globals[global].span;
    if is_written && is_vertex {
        return Err(absent(span, format_args!("a vertex shader that writes to {}", describe(module, global))));
    } else if is_written && entry.mode(ExecutionMode::EarlyFragmentTests).is_some() {
        return Err(absent(
            span,
            format_args!("early depth tests before a write to {}", describe(module, global)),
        ));
    }
    // A layout of WebGPU's that was made for the source accepts only the access that the source declares.
    if module.origin.language == ir::SourceLanguage::WGSL && !is_vertex {
        return Ok(());
    }
    let declared = module.globals[global].access & (Access::READ_ONLY | Access::WRITE_ONLY);
    module.globals[global].access = match module.types.as_image(pointer.pointee) {
        _ if usage.contains(Usage::ATOMIC) => Access::empty(),
        _ if is_vertex || declared == Access::READ_ONLY => Access::READ_ONLY,
        Some(image) if !image.storage || usage.contains(Usage::READ) && !is_written => Access::READ_ONLY,
        Some(image) if image.dim != Dim::Buffer && !usage.contains(Usage::READ) => Access::WRITE_ONLY,
        _ => Access::empty(),
    };
    Ok(())
}

/// Refuses the resources that WebGPU cannot bind.
fn check(module: &Module) -> Result<()> {
    for (global, data) in module.globals.iter() {
        let pointer = module.pointer_of(global);
        let is_resource = ResourceClass::of(module, global).is_some();
        let what = match module.types.get(pointer.pointee) {
            TypeData::Array { .. } if is_resource && !is_texel_buffer(module, global) => "an array of resources",
            TypeData::Image(image) => match image.dim {
                Dim::Buffer => "a texel buffer without a format of 32 bits a channel",
                Dim::Cube if image.storage => "a cube that is a storage texture",
                Dim::Rect => "a rectangle texture",
                _ if image.multisampled && (image.arrayed || image.storage) => {
                    "an arrayed or writable multisampled texture"
                }
                _ if image.storage && formats::name(image.format).is_none() => {
                    "a storage texture without one of WebGPU's formats"
                }
                _ => continue,
            },
            _ if pointer.space == Space::UniformConstant && !is_resource => "a uniform outside a block",
            _ if pointer.space == Space::AtomicCounter => "an atomic counter",
            _ => continue,
        };
        let error = absent(data.span, format_args!("{}, {what}", describe(module, global)));
        let image = module
            .types
            .as_image(pointer.pointee)
            .filter(|it| it.storage || it.dim == Dim::Buffer);
        let lacks_format = image.is_some_and(|it| it.format == ir::ImageFormat::Unknown);
        return Err(if lacks_format {
            error.hint("name a format in the source, or with `--storage-format`")
        } else {
            error
        });
    }
    Ok(())
}

/// Whether `global` was a texel buffer, and is now a storage buffer of texels.
pub fn is_texel_buffer(module: &Module, global: Global) -> bool {
    let pointer = module.pointer_of(global);
    pointer.space == Space::StorageBuffer && pointer.layout.is_none()
}
