//! The passes that bring a module with one entry point down to what DXIL can say.

use base::{Diagnostic, Result};
use ir::{BuiltIn, Flags, Global, Module, Space, Stage, Type};
use passes::resources::trace_resources;
use raise::direct3d::bindings::{self, Bindings};
use raise::direct3d::{
    Options, amplification, atomics, heaps, limits, mesh, scans, semantics, tessellation, was_read_for_direct3d,
};
use raise::{SampleMask, apply, run};

use crate::lower::buffers::ReadMembers;
use crate::lower::handles::{self, Handles};
use crate::lower::{
    arithmetic, buffers, built_ins, constant_locals, dead_stores, hull, images, outputs, payloads, precision, rays,
    scalarize, stage_io, synchronization, variables, waves, widths,
};
use crate::operation::Operation;
use crate::rules;
use crate::signature::Signatures;
use crate::state::State;

/// One entry point, ready to be written. Each of its modules has one function, of scalars.
pub struct Shader {
    pub main: Module,
    /// The patch constant function of a hull shader.
    pub patch: Option<Module>,
    pub signatures: Signatures,
    pub state: State,
    pub has_narrow_types: bool,
    pub read_members: ReadMembers,
    pub slots: Vec<raise::Slot>,
    pub warnings: Vec<Diagnostic>,
}

impl Shader {
    pub fn entry(&self) -> &ir::EntryPoint {
        &self.main.entry_points[0]
    }

    pub fn stage(&self) -> Stage {
        self.entry().stage
    }

    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.patch.iter().chain([&self.main])
    }
}

pub fn lower(mut main: Module, common: &raise::Options, options: &Options) -> Result<Shader> {
    let module = &mut main;
    rules::check_support(module, options)?;
    let stage = module.entry_points[0].stage;
    let is_hlsl = was_read_for_direct3d(module);
    let mut warnings = raise::guarantees::check(module, raise::guarantees::Languages::HLSL)?;
    prepare(module, common, options)?;
    let mut hull_rounds = None;
    if matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation) && !is_hlsl {
        warnings.extend(tessellation::unknown_patch_size(module));
        hull_rounds = run(module, tessellation::raise)?;
    }
    if !is_hlsl {
        run(module, |module| shape_mesh_stages(module, options))?;
    }

    // Registers are given before optimizing, as they are for HLSL.
    let usage = trace_resources(module, module.roots())?.usage;
    let mut bindings = run(module, |module| {
        let bindings = bindings::declare(module, &usage, common, options)?;
        handles::separate_samplers(module, &bindings.samplers)?;
        Ok(bindings)
    })?;
    warnings.append(&mut bindings.registers.warnings);
    let slots = bindings
        .registers
        .slots
        .report(module, |global| raise::slots::outside_name(module, global).clone());

    run(module, waves::count_votes)?;
    run(module, |module| raise::expand(module, arithmetic::needs_expanding))?;
    run(module, |module| built_ins::compute(module, bindings.group_counts))?;
    apply(module, images::declare_subpass_position)?;
    if !is_hlsl {
        shape_interface(module)?;
    }
    let mut patch = match (stage, hull_rounds) {
        (_, Some(rounds)) => Some(run(module, |module| hull::run_twice(module, rounds))?),
        (Stage::TessellationControl, _) => Some(run(module, hull::cut_at_barrier)?),
        (Stage::Mesh, _) => None,
        _ if is_hlsl => None,
        _ => {
            run(module, outputs::write_outputs_once)?;
            None
        }
    };
    let mut signatures = Signatures::of(module, options)?;
    let state = State::of(module, &signatures)?;

    let mut has_narrow_types = false;
    let mut read_members = ReadMembers::default();
    for module in patch.iter_mut().chain([module]) {
        run(module, inline_and_optimize)?;
        limits::check(module)?;
        has_narrow_types |= rules::has_narrow_types(module, options)?;
        read_members.extend(take_apart(module, &bindings, &signatures, options)?);
        signatures.note_uses(module);
    }
    let shader = Shader { main, patch, signatures, state, has_narrow_types, read_members, slots, warnings };
    rules::check_stage(&shader)?;
    Ok(shader)
}

/// The part of [`raise::prepare`] that is not about making text read well.
fn prepare(module: &mut Module, common: &raise::Options, options: &Options) -> Result<()> {
    if !module.specializations.is_empty() {
        // Direct3D sets no constants when it makes a pipeline.
        passes::freeze_specializations(module)?;
    }
    run(module, |module| heaps::prepare(module, options))?;
    raise::prepare_interface(module, common)?;
    run(module, raise::fence_atomics)?;
    apply(module, raise::qualify_resources)?;
    raise::prepare_variables(module, common)?;
    run(module, |module| raise::adjust_position(module, common))?;
    run(module, |module| raise::drop_outputs(module, &common.dropped_outputs, None))?;
    run(module, scans::lower)?;
    run(module, raise::end_loops_after_discards)?;
    run(module, |module| atomics::lower(module, options))
}

/// Vulkan lets task and mesh shaders do more than Direct3D does.
fn shape_mesh_stages(module: &mut Module, options: &Options) -> Result<()> {
    match module.entry_points[0].stage {
        Stage::Task => {
            let payload = payloads::find_or_add(module, Space::TaskPayloadWorkgroupEXT);
            amplification::dispatch_once(module, |b, [x, y, z]| {
                Operation::DispatchMesh.emit(b, Type::VOID, &[x, y, z, payload.into()]);
            })
        }
        Stage::Mesh => mesh::raise(module, options, |b, counts| {
            Operation::SetMeshOutputCounts.emit(b, Type::VOID, &counts);
        }),
        _ => Ok(()),
    }
}

/// Gives a shader that was not written for Direct3D the inputs and outputs that its HLSL would have.
fn shape_interface(module: &mut Module) -> Result<()> {
    let is_mesh = module.entry_points[0].stage == Stage::Mesh;
    let is_mask = |kind| (kind == BuiltIn::SampleMask).then_some(ir::Scalar::U32);
    run(module, |module| raise::retype_built_ins(module, is_mask, SampleMask::Scalar))?;
    // The invocations of a mesh shader write their outputs together, so none can keep a copy.
    let is_flattened = |module: &Module, global: Global| {
        let is_system = module.globals[global]
            .io
            .built_in
            .is_some_and(|kind| built_ins::operation_for(module.entry_points[0].stage, kind).is_some());
        !is_mesh && !is_system && semantics::needs_flattening(module, global)
    };
    run(module, |module| raise::flatten(module, is_flattened))?;
    run(module, |module| raise::merge_components(module, |_, _| !is_mesh))?;
    run(module, passes::remove_dead_code)?;
    raise::strip(module, |module, global| {
        !semantics::is_level(module, global) && raise::is_invisible(module, global)
    });
    apply(module, semantics::declare_position)?;
    apply(module, images::declare_subpass_position)?;
    apply(module, semantics::drop_depth_promise)
}

/// DXIL has no calls. It also wants some operands constant, and no resource that only dead code uses.
fn inline_and_optimize(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        if module.functions[id].flags.contains(Flags::DONT_EXPAND) {
            module.functions[id].flags.remove(Flags::DONT_EXPAND);
        }
    }
    // Inlined, the code comes to about so much.
    let count: usize = module.functions.values().map(|function| function.insts.len()).sum();
    module.functions[module.entry_points[0].function].reserve(2 * count);
    passes::optimize(module, passes::Goal::Speed)?;
    if module.functions.len() > 1 {
        passes::inline_calls(module, |_, _| true)?;
        passes::optimize(module, passes::Goal::Speed)?;
    }
    Ok(())
}

/// Leaves only scalars and DXIL's operations.
fn take_apart(
    module: &mut Module,
    bindings: &Bindings,
    signatures: &Signatures,
    options: &Options,
) -> Result<ReadMembers> {
    let function = &mut module.functions[module.entry_points[0].function];
    function.reserve(2 * function.insts.len());
    let handles = run(module, |module| Handles::create(module, &bindings.registers))?;
    let read_members = run(module, |module| buffers::lower(module, &handles, options.version))?;
    run(module, |module| images::lower(module, &handles, options))?;
    run(module, |module| rays::lower(module, &handles))?;
    run(module, payloads::flatten_payloads)?;
    run(module, |module| stage_io::lower(module, signatures))?;
    run(module, variables::flatten_variables)?;
    run(module, waves::lower)?;
    run(module, |module| synchronization::lower(module, options.version))?;
    run(module, scalarize::scalarize)?;
    run(module, arithmetic::lower)?;
    // Now that lanes stand alone, those that are unused, constant or equal show.
    run(module, passes::clean_scalars)?;
    run(module, prune_locals)?;
    // GLSL's `mediump` is not passed on: on desktops it has never meant less precision, and shaders rely on that.
    let has_narrowed = was_read_for_direct3d(module) && run(module, precision::narrow_relaxed_floats)?;
    if apply(module, widths::fit_accesses)? || has_narrowed {
        run(module, passes::remove_dead_code)?;
    }
    run(module, waves::keep_in_loops)?;
    Ok(read_members)
}

/// Finds the dead code that DXC finds in its phis. Each step can make work for the other, but seldom for long.
fn prune_locals(module: &mut Module) -> Result<()> {
    const MOST_ROUNDS: usize = 4;
    let is_whole = passes::whole_locals(module, &module.functions[module.entry_points[0].function]);
    let mut may_have_constants = true;
    for round in 0..MOST_ROUNDS {
        // The first sweep is also for what cleaning has left.
        let has_removed = dead_stores::remove_dead_stores(module, &is_whole) || round == 0;
        if has_removed {
            passes::remove_dead_code(module)?;
        }
        may_have_constants =
            (may_have_constants || has_removed) && constant_locals::fold_constant_locals(module, &is_whole)?;
        if may_have_constants {
            passes::clean_functions(module)?;
        } else if !has_removed {
            break;
        }
    }
    Ok(())
}
