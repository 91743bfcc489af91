//! The parameters of the entry point that stand for nothing in the input, and which of them a shader needs.

use base::SideTable;
use ir::{Builder, BuiltIn, Dim, Global, Module, Space, Stage, Value};
use passes::resources::Usage;
use raise::ResourceClass;

use super::emulate::depths;
use super::{Options, Version, Views, tessellation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Added {
    /// The size in bytes of each buffer.
    BufferSizes,
    /// For each texture, a byte for each channel that says where it comes from.
    Swizzles,
    DynamicOffsets,
    DrawIndex,
    /// The first view, and how many there are.
    Views,
    ReversedViewports,
    /// Whether to map depths, whether to clamp them, and then the two ends of each viewport's range.
    DepthRanges,
    DispatchBase,
    TessellationLevels,
    /// The number of vertices in an input patch or in a captured instance, and the number of patches.
    Counts,
    Mesh,
    MeshGrid,
}

impl Added {
    /// Our name, SPIRV-Cross's name, and the slot if it is a buffer.
    fn row(self) -> (&'static str, &'static str, Option<u32>) {
        match self {
            Self::BufferSizes => ("buffer_sizes", "spvBufferSizeConstants", Some(25)),
            Self::Swizzles => ("swizzles", "spvSwizzleConstants", Some(30)),
            Self::DynamicOffsets => ("dynamic_offsets", "spvDynamicOffsets", Some(23)),
            Self::DrawIndex => ("draw_index", "spvDrawIndex", Some(19)),
            Self::Views => ("views", "spvViewMask", Some(24)),
            Self::ReversedViewports => ("reversed_viewports", "spvEmulatedReversedDepthViewportMask", Some(18)),
            Self::DepthRanges => ("depth_ranges", "spvDepthClipState", Some(17)),
            Self::DispatchBase => ("dispatch_base", "spvDispatchBase", Some(29)),
            Self::TessellationLevels => ("tessellation_levels", "spvTessLevel", Some(26)),
            Self::Counts => ("tessellation", "spvIndirectParams", Some(29)),
            Self::Mesh => ("mesh_out", "spvMesh", None),
            Self::MeshGrid => ("mesh_grid", "spvMgp", None),
        }
    }

    /// Where the application binds it, if it is a buffer.
    pub fn slot(self) -> Option<u32> {
        self.row().2
    }

    /// Adds a global for it, which code sees as an array of words.
    pub fn declare(self, module: &mut Module, options: &Options) -> Global {
        let (ours, theirs, _) = self.row();
        let words = module.array_of(ir::Type::U32, None);
        module.add_global(if options.spirv_cross_interface { theirs } else { ours }, words, Space::Generic)
    }

    /// The global that stands for this parameter, if the shader needs it.
    pub fn among(self, added: &[(Self, Global)]) -> Option<Global> {
        added.iter().find(|&&(kind, _)| kind == self).map(|&(_, global)| global)
    }

    /// Whether this buffer has a word that the code needs for `resource`, which it uses so.
    pub fn describes(self, module: &Module, resource: Global, usage: Usage, options: &Options) -> bool {
        let pointer = module.pointer_of(resource);
        match self {
            Self::BufferSizes => {
                let has_own_sizes = options.sized_tables && super::bindings::is_bindless(module, resource);
                usage.contains(Usage::MEASURED) && pointer.layout.is_some() && !has_own_sizes
            }
            Self::Swizzles
                if options.swizzle_textures && (usage.contains(Usage::READ) || options.spirv_cross_interface) =>
            {
                let image = module.types.as_image(module.types.innermost(pointer.pointee));
                ResourceClass::of(module, resource) == Some(ResourceClass::Texture)
                    && image.is_some_and(|image| image.dim != Dim::SubpassData)
            }
            _ => false,
        }
    }
}

/// Loads a word of an added `buffer`.
pub fn word(b: &mut Builder<'_>, buffer: Global, index: u32) -> Value {
    let place = b.access(buffer.into(), index);
    b.load(place)
}

pub fn needed(module: &Module, usage: &SideTable<Global, Usage>, options: &Options) -> Vec<Added> {
    let stage = module.entry_points[0].stage;
    let describes_any = |kind: Added| {
        module
            .globals
            .handles()
            .any(|it| kind.describes(module, it, usage[it], options))
    };
    let reads = |kind| {
        let input = raise::find_built_in(module, kind, Space::Input);
        input.is_some_and(|global| usage[global].contains(Usage::READ))
    };
    let is_drawn =
        matches!(stage, Stage::Vertex | Stage::TessellationEvaluation) && !tessellation::is_kernel(module, options);
    let is_captured = stage == Stage::Vertex && options.capture_vertices && !options.vertex_for_tessellation;
    let reads_levels = reads(BuiltIn::TessLevelOuter) || reads(BuiltIn::TessLevelInner);
    let (has_counts, has_levels) = match stage {
        Stage::TessellationControl => (true, true),
        Stage::TessellationEvaluation if options.evaluation_attributes => (false, false),
        Stage::TessellationEvaluation if options.spirv_cross_interface => {
            let has_vertices = module.globals.handles().any(|global| raise::is_arrayed(module, global));
            let needs_count = has_vertices || reads(BuiltIn::PatchVertices);
            (needs_count && tessellation::vertex_count(module).is_none(), reads_levels)
        }
        Stage::TessellationEvaluation => (true, true),
        _ => (is_captured, false),
    };
    let rows = [
        (Added::BufferSizes, describes_any(Added::BufferSizes)),
        (Added::Counts, has_counts),
        (Added::TessellationLevels, has_levels),
        (Added::Mesh, stage == Stage::Mesh),
        (Added::MeshGrid, stage == Stage::Task),
        (Added::DrawIndex, reads(BuiltIn::DrawIndex)),
        (Added::Swizzles, options.swizzle_textures && describes_any(Added::Swizzles)),
        (Added::DynamicOffsets, !options.dynamic_buffers.is_empty()),
        (Added::Views, matches!(options.views, Views::Instanced | Views::Passes)),
        (Added::ReversedViewports, options.reversed_viewports && is_drawn),
        (
            Added::DepthRanges,
            options.depth_ranges && (is_drawn || depths::is_written(module, usage, options)),
        ),
        (
            Added::DispatchBase,
            options.dispatch_base && stage == Stage::Compute && options.version < Version(1, 2),
        ),
    ];
    rows.into_iter().filter(|row| row.1).map(|row| row.0).collect()
}
