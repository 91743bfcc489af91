//! The passes that raise a module to what HLSL can say.

use base::{Diagnostic, Result, Span};
use ir::{BuiltIn, Global, Module, Op, Scalar, Scan, Space, Stage};
use passes::resources::trace_resources;
use raise::{Memory, Operation, SampleMask, apply, run};

use super::bindings::Bindings;
use super::signature::Signature;
use super::{
    Options, Version, atomics, attributes, bindings, buffers, built_ins, fxc, heaps, images, layouts, limits, literals,
    meshes, model_4, ordering, pixels, precision, rays, registers, scans, semantics, signature, spirv_cross_names,
    stand_ins, structured, tessellation, unrolling, was_read_for_direct3d,
};

/// What the passes have settled, and the printer must know.
pub struct Raised {
    pub signature: Signature,
    pub rays: rays::Declarations,
    pub warnings: Vec<Diagnostic>,
}

pub fn check_support(module: &Module, options: &Options) -> Result<()> {
    let stage = module.entry_points.first().map_or(Stage::Vertex, |entry| entry.stage);
    let first_model = match stage {
        Stage::Vertex | Stage::Geometry | Stage::Fragment => Version(4, 0),
        Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Compute => Version(5, 0),
        Stage::Task | Stage::TaskNv | Stage::Mesh => Version(6, 5),
        Stage::MeshNv => {
            return Err(Diagnostic::unsupported(Span::NONE, format!("the {} stage in HLSL", stage.name())));
        }
        _ => Version(6, 3),
    };
    if options.version < first_model {
        options.require(&format!("the {} stage", stage.name()), first_model)?;
    }
    if options.native_16_bit_types {
        options.require("native 16-bit types", Version(6, 2))?;
    }
    if raise::has_addresses(module) {
        return Err(Diagnostic::unsupported(Span::NONE, "a device address in HLSL"));
    }
    if let Some(input) = module.passed_through().next() {
        return Err(Diagnostic::unsupported(module.globals[input].span, "passing a primitive through in HLSL"));
    }
    Ok(())
}

pub fn raise(module: &mut Module, common: &raise::Options, options: &Options) -> Result<Raised> {
    check_support(module, options)?;
    // Only the entry point has the stream to emit to.
    run(module, |module| {
        raise::bring_into_entry(module, &[spirv::Op::EmitVertex, spirv::Op::EndPrimitive])
    })?;
    run(module, |module| heaps::prepare(module, options))?;
    raise::prepare(module, common, passes::Fallthrough::Forbidden, Memory::Undefined)?;
    if !options.has_spaces() {
        run(module, |module| raise::make_indices_constant(module, |_, _| true))?;
    }
    if options.is_for_fxc() {
        run(module, fxc::limit_switches)?;
    }
    run(module, raise::end_loops_after_discards)?;
    let mut warnings = Vec::from_iter(run(module, stand_ins::drop_debugging)?);
    warnings.extend(run(module, |module| stand_ins::centre_points(module, options))?);
    let (hull_rounds, rays) = raise_stage(module, options, &mut warnings)?;
    run(module, |module| atomics::lower(module, options))?;
    let mut bindings = raise_resources(module, common, options)?;
    warnings.append(&mut bindings.registers.warnings);

    run(module, scans::lower)?;
    run(module, |module| raise::expand(module, lacks))?;
    run(module, |module| built_ins::compute(module, &bindings, options))?;
    raise_varyings(module, options)?;
    if options.is_for_fxc() {
        run(module, fxc::address_writes)?;
    }
    run(module, raise::tidy)?;
    run(module, unrolling::drop_doubtful_hints)?;
    model_4::check(module, options)?;
    // DXC, being clang, assumes that signed integers do not overflow.
    run(module, raise::wrap_overflows)?;

    // From here on nothing may fold.
    if was_read_for_direct3d(module) {
        run(module, precision::settle)?;
    }
    run(module, raise::store_to_swizzles)?;
    run(module, literals::type_literals)?;

    apply(module, |module| raise::strip(module, |module, global| is_spare(module, global, common)))?;
    if !options.vulkan_attributes {
        if !was_read_for_direct3d(module) {
            apply(module, semantics::declare_position)?;
            apply(module, semantics::drop_depth_promise)?;
        }
        limits::check(module)?;
    }
    warnings.extend(limits::unmet_wave_size(module, options));
    let signature = run(module, |module| signature::build(module, bindings.registers.slots, hull_rounds, options))?;
    Ok(Raised { signature, rays, warnings })
}

/// What only some stages need. Gives the rounds of a hull shader, and the declarations of a ray stage.
fn raise_stage(
    module: &mut Module,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Option<u32>, rays::Declarations)> {
    let (mut hull_rounds, mut rays) = Default::default();
    match module.entry_points[0].stage {
        Stage::Geometry if !options.vulkan_attributes && !was_read_for_direct3d(module) => {
            apply(module, drop_unemitted_outputs)?;
        }
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            warnings.extend(stand_ins::assume_tessellator(module));
            warnings.extend(tessellation::unknown_patch_size(module));
            hull_rounds = run(module, tessellation::raise)?;
        }
        Stage::Task | Stage::TaskNv => run(module, meshes::raise_task)?,
        Stage::Mesh => run(module, |module| meshes::raise_mesh(module, options))?,
        stage if stage.is_ray_tracing() => rays = run(module, rays::raise)?,
        _ => {}
    }
    Ok((hull_rounds, rays))
}

fn raise_resources(module: &mut Module, common: &raise::Options, options: &Options) -> Result<Bindings> {
    let usage = trace_resources(module, module.roots())?.usage;
    // Declaring changes the types of images, so the module is whole again only when their uses have followed.
    let bindings = run(module, |module| {
        let bindings = bindings::declare(module, &usage, common, options)?;
        images::lower(module, &bindings.samplers, options)?;
        Ok(bindings)
    })?;
    run(module, buffers::lower)?;
    if was_read_for_direct3d(module) {
        run(module, structured::lower)?;
        apply(module, layouts::keep)?;
        run(module, precision::split_arrays)?;
    } else {
        run(module, |module| layouts::realize(module, options))?;
        run(module, structured::wrap_elements)?;
    }
    apply(module, |module| registers::use_first_views(module, &bindings.registers))?;
    if !was_read_for_direct3d(module) {
        run(module, ordering::order_only_the_critical_section)?;
    }
    if options.spirv_cross_names {
        spirv_cross_names::rename_blocks(module);
    }
    Ok(bindings)
}

/// Leaves only inputs and outputs that can be the members of a signature.
fn raise_varyings(module: &mut Module, options: &Options) -> Result<()> {
    run(module, |module| raise::retype_built_ins(module, built_ins::scalar, SampleMask::Scalar))?;
    attributes::choose_for_variables(module, options)?;
    if options.whole_varyings && module.entry_points[0].stage != Stage::Mesh {
        run(module, |module| raise::split_members(module, signature::has_distinct_members))?;
    }
    run(module, |module| {
        raise::flatten(module, |module, global| signature::needs_flattening(module, global, options))
    })?;
    run(module, |module| raise::merge_components(module, |_, _| true))?;
    run(module, |module| raise::split_whole_accesses(module, raise::is_whole_arrayed))?;
    run(module, |module| pixels::read_at_vertices(module, options))?;
    attributes::choose_for_parts(module, options)
}

/// Whether `global` goes if no code mentions it.
fn is_spare(module: &Module, global: Global, common: &raise::Options) -> bool {
    // Both stages of tessellation must declare the levels.
    if semantics::is_level(module, global) {
        return false;
    }
    // Without an unused element, those after it would move. But these take no room, and need a later shader model.
    let io = &module.globals[global].io;
    let is_apart = matches!(io.built_in, Some(BuiltIn::ViewIndex | BuiltIn::BaseVertex | BuiltIn::BaseInstance));
    let holds_place = io.element.is_some() && !is_apart;
    let is_resource = raise::ResourceClass::of(module, global).is_some();
    raise::is_invisible(module, global) && !holds_place || common.strip_unused && is_resource
}

/// DXC refuses outputs that are never written, as they are not by a geometry shader that emits nothing.
fn drop_unemitted_outputs(module: &mut Module) {
    let emits = |op| raise::core_op(module, op) == Some(spirv::Op::EmitVertex);
    if module
        .functions
        .values()
        .any(|function| function.walk().any(|inst| emits(function[inst].op)))
    {
        return;
    }
    for global in module.globals.handles() {
        if module.pointer_of(global).space == Space::Output {
            raise::move_to(module, global, Space::Private);
        }
    }
}

fn lacks(_: &Module, Operation { op, ty, from }: Operation) -> bool {
    let bits = from.scalar().map_or(0, Scalar::bits);
    match op {
        // glslang gives `%` and `fmod` the sign of the divisor.
        Op::Rem => ty.is_float() || ty.is_signed(),
        Op::Mod | Op::MulHigh | Op::OrderedNotEqual | Op::Inverse | Op::OuterProduct | Op::QuantizeToF16 => true,
        Op::Asinh | Op::Acosh | Op::Atanh | Op::Ldexp | Op::Significand | Op::Exponent => true,
        Op::BitFieldExtract | Op::BitFieldInsert | Op::PackSnorm4x8 | Op::PackUnorm4x8 | Op::PackSnorm2x16 => true,
        Op::PackUnorm2x16 | Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8 | Op::UnpackSnorm2x16 | Op::UnpackUnorm2x16 => true,
        Op::FwidthFine | Op::FwidthCoarse | Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown | Op::InverseBallot => {
            true
        }
        Op::BallotBit | Op::BallotCount(_) | Op::BallotLsb | Op::BallotMsb => true,
        Op::Subgroup(_, scan) => ty.is_bool() || matches!(scan, Scan::Inclusive | Scan::Clustered),
        // HLSL 2021 took these from vectors, and earlier versions lack what replaced them.
        Op::And | Op::Or => ty.is_bool() && ty.is_vector(),
        Op::Select => from.is_vector() || !ty.is_scalar() && !ty.is_vector(),
        Op::VoteEqual => from.is_vector(),
        Op::Dot => from.is_integer() || bits == 64,
        Op::Determinant => bits == 64,
        Op::Sign => ty.is_integer() && (!ty.is_signed() || bits == 64),
        Op::Length | Op::Distance | Op::Normalize | Op::FaceForward | Op::Reflect | Op::Refract => from.is_scalar(),
        Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindMsb => bits != 32,
        Op::Bitcast => ty.scalar().is_some_and(|it| it.bits() != bits) || bits == 64,
        _ => false,
    }
}
