//! The passes that raise a module to what MSL can say.

use base::{Diagnostic, HashSet, Result, SideTable, Span};
use ir::{ExecutionMode, FunctionId, Global, ImageType, Module, Op, Scan, Space, Stage};
use passes::resources::{Usage, trace_resources};
use raise::{Blocks, BufferRules, Operation, Outermost, Rules, SampleMask, apply, run};

use super::bindings::{self, Added};
use super::signature::{self, Signature};
use super::{
    Options, built_ins, fragments, images, interpolants, memory, mesh, precise, resources, stage_io, tessellation,
    texel_atomics,
};

/// What the passes have settled, and the printer must know.
pub struct Raised {
    pub signature: Signature,
    pub blocks: Blocks,
    pub usage: SideTable<Global, Usage>,
    /// The functions that Metal must not optimise.
    pub precise: HashSet<FunctionId>,
    /// The kinds of texture that are also seen as depth textures.
    pub depth_views: Vec<ImageType>,
}

pub fn check_support(module: &Module, options: &Options) -> Result<()> {
    raise::refuse_heaps(module, "MSL")?;
    let Some(entry) = module.entry_points.first() else { return Ok(()) };
    match entry.stage {
        Stage::TessellationControl | Stage::TessellationEvaluation if entry.mode(ExecutionMode::Isolines).is_some() => {
            Err(Diagnostic::error(Span::NONE, "Metal cannot tessellate isolines"))
        }
        Stage::Vertex | Stage::TessellationControl | Stage::TessellationEvaluation => Ok(()),
        Stage::Fragment | Stage::Compute => Ok(()),
        Stage::Mesh | Stage::Task => options.require("a mesh or task shader", [(3, 0); 2]),
        stage if stage.is_ray_tracing() => Err(Diagnostic::unsupported(Span::NONE, "ray tracing in MSL")),
        stage => Err(Diagnostic::error(Span::NONE, format!("Metal has no {} stage", stage.name()))),
    }
}

pub fn raise(module: &mut Module, common: &raise::Options, options: &Options) -> Result<Raised> {
    check_support(module, options)?;
    raise::prepare(module, common, passes::Fallthrough::Allowed)?;
    run(module, raise::end_loops_after_discards)?;
    if common.bound_loops {
        run(module, raise::bound_loops)?;
    }
    if module.entry_points[0].stage == Stage::Fragment {
        run(module, fragments::narrow_to_sample)?;
        run(module, |module| fragments::track_helpers(module, options))?;
    }
    if texel_atomics::need_buffers(options) {
        run(module, texel_atomics::redirect)?;
    }
    run(module, |module| raise::expand(module, lacks))?;

    let usage = trace_resources(module, module.roots())?.usage;
    // Declaring changes the types of images, so the module is whole again only when their uses have followed.
    let (bindings, depth_views) = run(module, |module| {
        let old_types: Vec<_> = module.globals.values().map(|data| data.ty).collect();
        let bindings = bindings::declare(module, &usage, common, options)?;
        let depth_views = images::lower(module, &bindings.samplers, &usage, options)?;
        if module.globals.values().zip(old_types).any(|(data, old)| data.ty != old) {
            passes::remove_dead_code(module)?;
        }
        Ok((bindings, depth_views))
    })?;
    run(module, |module| resources::measure_arrays(module, &bindings, options))?;

    raise_stage(module, &bindings.added, options)?;
    apply(module, |module| raise::strip(module, raise::is_invisible))?;
    run(module, |module| raise::retype_built_ins(module, built_ins::scalar, SampleMask::Scalar))?;
    apply(module, raise::drop_untested_depth)?;
    run(module, |module| stage_io::flatten(module, options))?;
    run(module, |module| raise::split_whole_accesses(module, raise::is_whole_arrayed))?;
    let interpolants = run(module, |module| interpolants::read(module, &usage, options))?;

    let blocks = run(module, |module| raise::realize_layouts(module, buffer_rules))?;
    run(module, raise::tidy)?;
    run(module, |module| memory::lower_accesses(module, options))?;
    run(module, raise::store_to_swizzles)?;
    // This late, because the passes above emit arithmetic, and tidying would fold the conversions away.
    run(module, raise::wrap_overflows)?;
    let precise = run(module, precise::isolate_operations)?;
    apply(module, |module| {
        raise::strip(module, |module, global| may_drop(module, global, common, options))
    })?;
    let signature = run(module, |module| signature::build(module, bindings, &interpolants, options))?;
    Ok(Raised { signature, blocks, usage, precise, depth_views })
}

/// The passes for the stages that Metal runs in another way than Vulkan, and for the built-ins that it lacks.
fn raise_stage(module: &mut Module, added: &[(Added, Global)], options: &Options) -> Result<()> {
    let stage = module.entry_points[0].stage;
    if options.triangle_patches && stage == Stage::TessellationControl {
        module.entry_points[0].set_mode(ExecutionMode::Triangles, &[]);
    }
    if options.vertex_for_tessellation && stage == Stage::Vertex {
        run(module, tessellation::raise_vertex)?;
    }
    if let Some(parameters) = Added::TessellationParameters.among(added)
        && let Some(levels) = Added::TessellationLevels.among(added)
    {
        run(module, |module| tessellation::raise_patches(module, parameters, levels))?;
    }
    if let Some(grid) = Added::MeshGrid.among(added) {
        run(module, |module| mesh::raise_task(module, grid))?;
    }
    if let Some(mesh) = Added::Mesh.among(added) {
        run(module, |module| mesh::raise_mesh(module, mesh))?;
    }
    run(module, |module| built_ins::compute(module, Added::DrawIndex.among(added)))?;
    // What is left of the replaced built-ins would keep them in the signature.
    if tessellation::has_records(module, options) || matches!(stage, Stage::Mesh | Stage::Task) {
        run(module, passes::remove_dead_code)?;
    }
    Ok(())
}

/// Whether `global` is left out if no code mentions it.
pub fn may_drop(module: &Module, global: Global, common: &raise::Options, options: &Options) -> bool {
    // A record keeps the layout that the stage before it wrote.
    let is_spare = || raise::is_strippable(module, global) && !tessellation::is_in_record(module, global, options);
    raise::is_invisible(module, global) || common.strip_unused && is_spare()
}

fn buffer_rules(_: &Module, pointer: ir::Pointer) -> Option<BufferRules> {
    let rules = BufferRules { choices: &[Rules::Metal], outermost: Outermost::Struct };
    (pointer.space != Space::Workgroup).then_some(rules)
}

fn lacks(_: &Module, Operation { op, ty, from }: Operation) -> bool {
    let cannot_move = ty.is_bool() || ty.scalar().is_some_and(|scalar| scalar.bits() == 64);
    match op {
        Op::Mod | Op::OrderedNotEqual | Op::Radians | Op::Degrees | Op::Inverse | Op::OuterProduct => true,
        Op::QuantizeToF16 | Op::VoteEqual | Op::InverseBallot | Op::BallotBit | Op::BallotCount(_) => true,
        Op::BallotLsb | Op::BallotMsb | Op::Subgroup(_, Scan::Clustered) => true,
        Op::DdxFine | Op::DdyFine | Op::FwidthFine | Op::DdxCoarse | Op::DdyCoarse | Op::FwidthCoarse => true,
        Op::Sign | Op::Dot => from.is_integer(),
        Op::Length | Op::Distance | Op::Normalize | Op::FaceForward | Op::Reflect | Op::Refract => from.is_scalar(),
        Op::BroadcastFirst | Op::Broadcast | Op::Shuffle | Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown => {
            cannot_move
        }
        Op::QuadBroadcast | Op::QuadSwap => cannot_move,
        Op::Subgroup(..) => ty.is_bool(),
        _ => false,
    }
}
