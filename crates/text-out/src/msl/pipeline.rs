//! The passes that raise a module to what MSL can say.

use base::{Diagnostic, HashSet, Result, SideTable, Span};
use ir::{BuiltIn, ExecutionMode, FunctionId, Global, ImageType, Module, Op, Scan, Space, Stage, Type};
use passes::resources::{Usage, trace_resources};
use raise::{Blocks, BufferRules, Memory, Operation, Outermost, Rules, SampleMask, apply, run};

use super::added::Added;
use super::emulate::{depths, discards, formats, grid, outputs, subgroups, views};
use super::signature::{self, Signature};
use super::{
    Options, Views, bindings, built_ins, conventions, descriptions, fragments, images, interpolants, matrices, memory,
    mesh, nested, precise, rays, stage_io, tessellation, texel_atomics,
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
    pub warnings: Vec<Diagnostic>,
}

pub fn check_support(module: &Module, options: &Options) -> Result<()> {
    let Some(entry) = module.entry_points.first() else { return Ok(()) };
    match entry.stage {
        Stage::TessellationControl | Stage::TessellationEvaluation if entry.mode(ExecutionMode::Isolines).is_some() => {
            Err(Diagnostic::error(Span::NONE, "Metal cannot tessellate isolines"))
        }
        Stage::TessellationEvaluation if options.capture_vertices => {
            Err(Diagnostic::unsupported(Span::NONE, "capturing the vertices of an evaluation shader"))
        }
        Stage::TessellationControl | Stage::TessellationEvaluation => options.require("tessellation", [(1, 2); 2]),
        Stage::Vertex | Stage::Fragment | Stage::Compute => Ok(()),
        Stage::Mesh | Stage::Task => options.require("a mesh or task shader", [(3, 0); 2]),
        stage if stage.is_ray_tracing() => Err(Diagnostic::unsupported(Span::NONE, "a ray-tracing stage in MSL")),
        stage => Err(Diagnostic::error(Span::NONE, format!("Metal has no {} stage", stage.name()))),
    }
}

pub fn raise(module: &mut Module, common: &raise::Options, options: &Options) -> Result<Raised> {
    check_support(module, options)?;
    prepare(module, common, options)?;
    if module.entry_points[0].stage == Stage::Fragment {
        raise_fragment(module, options)?;
    }
    let mut atomics = Vec::new();
    if texel_atomics::need_buffers(options) {
        atomics = run(module, |module| texel_atomics::redirect(module, options))?;
    }
    run(module, |module| raise::expand(module, lacks))?;

    let usage = trace_resources(module, module.roots())?.usage;
    // Declaring changes the types of images, so the module is whole again only when their uses have followed.
    let (bindings, depth_views) = run(module, |module| {
        let old_types: Vec<_> = module.globals.values().map(|data| data.ty).collect();
        let bindings = bindings::declare(module, &usage, &atomics, common, options)?;
        let depth_views = images::lower(module, &bindings, &usage, options)?;
        if module.globals.values().zip(old_types).any(|(data, old)| data.ty != old) {
            passes::remove_dead_code(module)?;
        }
        Ok((bindings, depth_views))
    })?;
    run(module, |module| descriptions::measure_arrays(module, &bindings, options))?;
    run(module, rays::lower)?;

    raise_stage(module, &bindings.added, options)?;
    let warnings = stage_io::check_culling(module, options)?.into_iter().collect();
    raise_varyings(module, options)?;
    let interpolants = run(module, |module| interpolants::read(module, &usage, options))?;

    let blocks = run(module, |module| raise::realize_layouts(module, buffer_rules))?;
    run(module, raise::tidy)?;
    run(module, matrices::lower)?;
    run(module, |module| memory::lower_accesses(module, options))?;
    if let Some(offsets) = Added::DynamicOffsets.among(&bindings.added) {
        run(module, |module| descriptions::offset_buffers(module, offsets, &bindings, options))?;
    }
    run(module, raise::store_to_swizzles)?;
    // This late, because the passes above emit arithmetic, and tidying would fold the conversions away.
    run(module, raise::wrap_overflows)?;
    let precise = run(module, precise::isolate_operations)?;
    apply(module, |module| {
        raise::strip(module, |module, global| may_drop(module, global, common, options))
    })?;
    let rasterization = conventions::rasterization(module, &usage, options);
    let signature = run(module, |module| signature::build(module, bindings, &interpolants, rasterization, options))?;
    Ok(Raised { signature, blocks, usage, precise, depth_views, warnings })
}

fn prepare(module: &mut Module, common: &raise::Options, options: &Options) -> Result<()> {
    let follows_spirv_cross = options.spirv_cross_interface && !module.entry_points.is_empty();
    if follows_spirv_cross {
        let mentioned = module.globals_used(module.functions.handles());
        apply(module, |module| conventions::strip_unmentioned(module, &mentioned, options))?;
    }
    let has_patch_buffer = follows_spirv_cross && conventions::has_patch_outputs(module);
    raise::prepare(module, common, passes::Fallthrough::Allowed, Memory::Undefined)?;
    run(module, |module| shape_declarations(module, common, options))?;
    if has_patch_buffer {
        apply(module, conventions::keep_patch_buffer)?;
    }
    if follows_spirv_cross {
        apply(module, conventions::drop_idle_point_size)?;
    }
    if options.precise_arithmetic {
        apply(module, precise::mark_all)?;
    }
    run(module, raise::end_loops_after_discards)?;
    if common.bound_loops {
        run(module, raise::bound_loops)?;
    }
    Ok(())
}

/// The passes that change which globals there are before slots are given. Reflection runs them without code.
pub fn shape_declarations(module: &mut Module, common: &raise::Options, options: &Options) -> Result<()> {
    // An output that a control shader reads back can go only here, where its threads have memory to share.
    if module.entry_points[0].stage == Stage::TessellationControl {
        raise::drop_outputs(module, &common.dropped_outputs, Some(Space::Workgroup))?;
    }
    if options.spirv_cross_interface && tessellation::has_records(module, options) {
        conventions::split_blocks(module, options)?;
    }
    nested::flatten(module)
}

fn raise_fragment(module: &mut Module, options: &Options) -> Result<()> {
    if options.shade_samples {
        raise::built_in(module, BuiltIn::SampleId, Space::Input, Type::U32);
    }
    run(module, fragments::narrow_to_sample)?;
    if options.pass_depth_through {
        run(module, outputs::pass_depth_through)?;
    }
    if options.guard_discarded_stores {
        run(module, discards::guard_stores)?;
    }
    run(module, |module| fragments::track_helpers(module, options))?;
    // After tracking, so that a helper which skips its discard still notes it.
    if options.hide_discards {
        run(module, |module| discards::hide(module, options))?;
    }
    Ok(())
}

/// The passes for the stages that Metal runs in another way than Vulkan, and for the built-ins that it lacks.
fn raise_stage(module: &mut Module, added: &[(Added, Global)], options: &Options) -> Result<()> {
    let stage = module.entry_points[0].stage;
    if options.views != Views::Amplified {
        run(module, |module| views::emulate(module, Added::Views.among(added), options))?;
    }
    match Added::DepthRanges.among(added) {
        Some(ranges) if stage == Stage::Fragment => run(module, |module| depths::clamp(module, ranges, options))?,
        Some(ranges) => run(module, |module| depths::map(module, ranges))?,
        None => {}
    }
    // After the mapping, whose range Metal's viewport no longer has.
    if let Some(masks) = Added::ReversedViewports.among(added) {
        run(module, |module| depths::reverse(module, masks))?;
    }
    if let (Some(size), Stage::Vertex | Stage::TessellationEvaluation) = (options.point_size, stage)
        && !tessellation::is_kernel(module, options)
    {
        run(module, |module| outputs::give_point_size(module, size))?;
    }
    if options.triangle_patches && stage == Stage::TessellationControl {
        module.entry_points[0].set_mode(ExecutionMode::Triangles, &[]);
    }
    match stage {
        Stage::Vertex if options.vertex_for_tessellation => run(module, tessellation::raise_vertex)?,
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            run(module, |module| tessellation::raise_patches(module, added, options))?;
        }
        Stage::Compute if options.dispatch_base => {
            run(module, |module| grid::add_base(module, Added::DispatchBase.among(added)))?;
        }
        _ => {}
    }
    if let Some(grid) = Added::MeshGrid.among(added) {
        run(module, |module| mesh::raise_task(module, grid))?;
    }
    if let Some(mesh) = Added::Mesh.among(added) {
        run(module, |module| mesh::raise_mesh(module, mesh))?;
    }
    run(module, |module| built_ins::compute(module, Added::DrawIndex.among(added)))?;
    run(module, |module| subgroups::emulate(module, options))?;
    // What is left of the replaced built-ins would keep them in the signature.
    if tessellation::has_records(module, options) || matches!(stage, Stage::Mesh | Stage::Task) {
        run(module, passes::remove_dead_code)?;
    }
    Ok(())
}

/// Leaves the inputs and outputs that the entry point is to have, with their types.
fn raise_varyings(module: &mut Module, options: &Options) -> Result<()> {
    apply(module, |module| raise::strip(module, raise::is_invisible))?;
    run(module, |module| raise::retype_built_ins(module, built_ins::scalar, SampleMask::Scalar))?;
    if let (Some(mask), Stage::Fragment) = (options.sample_mask, module.entry_points[0].stage) {
        run(module, |module| outputs::mask_samples(module, mask))?;
    }
    apply(module, raise::drop_untested_depth)?;
    run(module, |module| stage_io::flatten(module, options))?;
    apply(module, |module| outputs::drop(module, options))?;
    run(module, |module| raise::split_whole_accesses(module, raise::is_whole_arrayed))?;
    if options.pad_colors || !options.input_formats.is_empty() || !options.output_formats.is_empty() {
        run(module, |module| formats::fit(module, options))?;
    }
    Ok(())
}

/// Whether `global` is left out if no code mentions it.
pub fn may_drop(module: &Module, global: Global, common: &raise::Options, options: &Options) -> bool {
    // A record keeps the layout that the stage before it wrote.
    let is_spare = || raise::is_strippable(module, global) && !tessellation::is_in_record(module, global, options);
    // So does an argument buffer, which the application lays out.
    let is_argument = options.argument_buffers && module.globals[global].binding.is_some();
    raise::is_invisible(module, global) || common.strip_unused && is_spare() && !is_argument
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
