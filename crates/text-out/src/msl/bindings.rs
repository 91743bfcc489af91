//! Declares the resources as Metal has them, adds the parameters that stand for nothing in the input, and gives each
//! its slot. Nothing here needs the code, so reflection runs it too.

use base::{Result, SideTable};
use ir::{BuiltIn, Global, ImageOp, Module, Space, Stage, Type, TypeData};
use passes::resources::Usage;
use raise::slots::{Policy, Request, Slots, Table};
use raise::{ResourceClass, SplitSamplers, Survey};

use super::{Options, images, tessellation};

/// The slot of the buffer that holds the size in bytes of each other buffer.
const SIZES_SLOT: u32 = 25;

/// The slot of the buffer whose first word is the index of the draw.
const DRAW_INDEX_SLOT: u32 = 19;

/// A parameter of the entry point that the back end adds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Added {
    BufferSizes,
    DrawIndex,
    TessellationLevels,
    TessellationParameters,
    Mesh,
    MeshGrid,
}

impl Added {
    fn name(self) -> &'static str {
        match self {
            Self::BufferSizes => "buffer_sizes",
            Self::DrawIndex => "draw_index",
            Self::TessellationLevels => "tessellation_levels",
            Self::TessellationParameters => "tessellation",
            Self::Mesh => "mesh_out",
            Self::MeshGrid => "mesh_grid",
        }
    }

    /// The global that stands for this parameter, if the shader needs it.
    pub fn among(self, added: &[(Self, Global)]) -> Option<Global> {
        added.iter().find(|&&(kind, _)| kind == self).map(|&(_, global)| global)
    }

    /// Where the application binds it, if it is a buffer.
    pub fn slot(self) -> Option<u32> {
        match self {
            Self::BufferSizes => Some(SIZES_SLOT),
            Self::DrawIndex => Some(DRAW_INDEX_SLOT),
            Self::TessellationLevels => Some(tessellation::LEVELS_SLOT),
            Self::TessellationParameters => Some(tessellation::PARAMETERS_SLOT),
            Self::Mesh | Self::MeshGrid => None,
        }
    }
}

pub struct Bindings {
    pub slots: Slots,
    pub samplers: SplitSamplers,
    pub added: Vec<(Added, Global)>,
}

pub fn declare(
    module: &mut Module,
    usage: &SideTable<Global, Usage>,
    common: &raise::Options,
    options: &Options,
) -> Result<Bindings> {
    let samplers = images::declare(module, usage);
    let needed = parameters_to_add(module, usage);
    let mut slots = reserve_slots(module, &needed, options)?;
    slots.assign(module, common, |global, class| request(module, global, class, options))?;

    let mut added = Vec::new();
    for parameter in needed {
        let words = module.array_of(Type::U32, None);
        added.push((parameter, module.add_global(parameter.name(), words, Space::Generic)));
    }
    Ok(Bindings { slots, samplers, added })
}

fn parameters_to_add(module: &Module, usage: &SideTable<Global, Usage>) -> Vec<Added> {
    let mut needed = Vec::new();
    let is_measured = |global| usage[global].contains(Usage::MEASURED) && module.pointer_of(global).layout.is_some();
    if module.globals.handles().any(is_measured) {
        needed.push(Added::BufferSizes);
    }
    match module.entry_points[0].stage {
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            needed.extend([Added::TessellationParameters, Added::TessellationLevels]);
        }
        Stage::Mesh => needed.push(Added::Mesh),
        Stage::Task => needed.push(Added::MeshGrid),
        _ => {}
    }
    let draw_index = raise::find_built_in(module, BuiltIn::DrawIndex, Space::Input);
    if draw_index.is_some_and(|global| usage[global].contains(Usage::READ)) {
        needed.push(Added::DrawIndex);
    }
    needed
}

/// Keeps the shader's own buffers out of the slots that the back end's have.
fn reserve_slots(module: &Module, needed: &[Added], options: &Options) -> Result<Slots> {
    let mut slots = Slots::default();
    if needed.contains(&Added::BufferSizes) {
        slots.reserve(Table::Buffers, SIZES_SLOT);
    }
    if raise::find_built_in(module, BuiltIn::DrawIndex, Space::Input).is_some() {
        slots.reserve(Table::Buffers, DRAW_INDEX_SLOT);
    }
    if tessellation::has_records(module, options) {
        for slot in tessellation::SLOTS {
            slots.reserve(Table::Buffers, slot);
        }
    }
    if options.argument_buffers {
        options.require("an argument buffer", [(2, 0); 2])?;
        for binding in module.globals.values().filter_map(|data| data.binding) {
            slots.reserve(Table::Buffers, binding.set);
        }
    }
    Ok(slots)
}

fn request(module: &Module, global: Global, class: ResourceClass, options: &Options) -> Option<Request> {
    if images::is_fetched(module, global, options) {
        return None;
    }
    if options.argument_buffers && class != ResourceClass::PushConstants {
        return Some(Request { table: Table::Bindings, policy: Policy::PackedSets });
    }
    Some(Request { table: table_of(module, global, class), policy: Policy::Flat })
}

/// The table of slots that a resource is in, unless it is in an argument buffer.
pub fn table_of(module: &Module, global: Global, class: ResourceClass) -> Table {
    match class {
        _ if is_bindless(module, global) => Table::Buffers,
        ResourceClass::Texture | ResourceClass::StorageTexture => Table::Textures,
        ResourceClass::Sampler => Table::Samplers,
        _ => Table::Buffers,
    }
}

/// Whether `global` is an array of resources whose length the application picks.
pub fn is_bindless(module: &Module, global: Global) -> bool {
    let ty = module.pointer_of(global).pointee;
    matches!(module.types.get(ty), TypeData::Array { length: None, .. }) && ResourceClass::of(module, global).is_some()
}

/// The globals that the raised code would not mention, as far as `survey` tells.
pub fn unused(survey: &Survey, bindings: &Bindings) -> SideTable<Global, bool> {
    let mut is_unused = SideTable::default();
    for global in survey.declarations.globals.handles() {
        let usage = survey.resources.usage[global];
        // The length of a buffer comes from the buffer of sizes.
        let is_buffer = survey.declarations.pointer_of(global).layout.is_some();
        is_unused[global] = usage.is_empty() || is_buffer && usage == Usage::MENTIONED | Usage::MEASURED;
        if let Some(sampler) = bindings.samplers.of(global) {
            is_unused[sampler] = true;
        }
    }
    for image_use in &survey.image_uses {
        if matches!(image_use.op, Some(ImageOp::Sample | ImageOp::Gather | ImageOp::Lod))
            && let Some(sampler) = bindings.samplers.of(image_use.image)
        {
            is_unused[sampler] = false;
        }
    }
    is_unused
}
