//! The passes that raise a module to what HLSL can say.

use base::{Diagnostic, Result, SideTable, Span};
use ir::{
    BuiltIn, Effect, Global, Layout, LayoutData, Member, Module, Op, Pointer, Scalar, Scan, Space, Stage, StructData,
    Type,
};

use super::registers::{self, Register};
use super::{
    Options, Version, atomics, buffers, fxc, heaps, images, limits, literals, pixels, signature, tessellation,
    unrolling,
};
use crate::common::spelt;
use raise::slots::Slots;
use raise::{BufferRules, Operation, Outermost, Rules, SampleMask};

#[derive(Default)]
pub struct Raised {
    pub slots: Slots,
    /// The same as the slots, but beside Vulkan's attributes.
    pub registers: SideTable<Global, Option<Register>>,
    /// Which samplers compare depths.
    pub compares: SideTable<Global, bool>,
    /// How often a hull shader goes through its control points to find the values of the patch.
    pub hull_rounds: u32,
    pub warnings: Vec<Diagnostic>,
}

pub fn raise(module: &mut Module, common: &raise::Options, options: &Options) -> Result<Raised> {
    let stage = module.entry_points.first().map_or(Stage::Vertex, |entry| entry.stage);
    match stage {
        Stage::Vertex
        | Stage::Fragment
        | Stage::Compute
        | Stage::TessellationControl
        | Stage::TessellationEvaluation => {}
        // Only the entry point has the stream to emit to.
        Stage::Geometry => raise::bring_into_entry(module, &[spirv::Op::EmitVertex, spirv::Op::EndPrimitive])?,
        _ => return Err(Diagnostic::unsupported(Span::NONE, format!("the {} stage in HLSL", stage.name()))),
    }
    if raise::has_addresses(module) {
        return Err(Diagnostic::unsupported(Span::NONE, "a device address in HLSL"));
    }
    if let Some(input) = module.passed_through().next() {
        return Err(Diagnostic::unsupported(module.globals[input].span, "passing a primitive through in HLSL"));
    }
    heaps::prepare(module, options)?;
    raise::prepare(module, common, passes::Fallthrough::Forbidden)?;
    if options.version == Version(5, 0) {
        raise::make_indices_constant(module, |_, _| true)?;
    }
    if options.is_for_fxc() {
        fxc::limit_switches(module)?;
    }
    if stage == Stage::Geometry && !options.vulkan_attributes {
        drop_unemitted_outputs(module);
    }
    raise::end_loops_after_discards(module)?;
    for member in module.types.structs.values_mut().flat_map(|data| &mut data.members) {
        member.placement = ir::Placement::default();
    }
    let mut raised = Raised::default();
    if matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation) {
        raised.warnings.extend(tessellation::unknown_patch_size(module));
        raised.hull_rounds = tessellation::raise(module)?;
    }
    atomics::lower(module, options)?;
    raised.compares = images::lower(module, options)?;
    buffers::lower(module)?;
    raise::realize_layouts(module, |module, pointer| buffer_rules(module, pointer, options))?;
    raise::expand(module, lacks)?;
    compute_built_ins(module, options)?;
    raise::retype_built_ins(module, signature::scalar, SampleMask::Scalar)?;
    raise::flatten(module, |module, global| {
        let ty = module.pointer_of(global).pointee;
        let ty = if raise::is_arrayed(module, global) { module.types.part(ty, 0).unwrap_or(ty) } else { ty };
        !ty.is_scalar() && !ty.is_vector() && !tessellation::is_level(module, global)
    })?;
    raise::merge_components(module, |_, _| true)?;
    raise::split_whole_accesses(module, raise::is_whole_arrayed)?;
    pixels::read_at_vertices(module, options)?;
    if options.is_for_fxc() {
        fxc::address_writes(module)?;
    }
    raise::tidy(module)?;
    unrolling::drop_doubtful_hints(module)?;
    // DXC, being clang, assumes that signed integers do not overflow.
    raise::wrap_overflows(module)?;
    raise::store_to_swizzles(module)?;
    literals::type_literals(module)?;

    raise::strip(module, raise::is_invisible);
    registers::assign(module, &mut raised, common, options)?;
    if common.strip_unused {
        raise::strip_unused(module);
    }
    if !options.vulkan_attributes {
        pixels::declare_position(module);
        pixels::drop_depth_promise(module);
        limits::check(module, &raised, options)?;
    }
    Ok(raised)
}

/// DXC refuses outputs that are never written, as they are not by a geometry shader that emits nothing.
fn drop_unemitted_outputs(module: &mut Module) {
    let emits = |op| matches!(op, Op::Raw(raw) if module.raws[raw].core() == Some(spirv::Op::EmitVertex));
    if module.functions.values().any(|function| function.walk().any(|inst| emits(function[inst].op))) {
        return;
    }
    for global in module.globals.handles() {
        if module.pointer_of(global).space == Space::Output {
            raise::move_to(module, global, Space::Private);
        }
    }
}

pub fn buffer_rules(module: &Module, pointer: Pointer, options: &Options) -> Option<BufferRules> {
    let (choices, outermost): (&[Rules], _) = match pointer.space {
        Space::PushConstant if options.vulkan_attributes => (&[Rules::VulkanPushConstants], Outermost::Struct),
        Space::Uniform if module.types.is_array(pointer.pointee) => (&[Rules::ConstantBuffer], Outermost::Struct),
        Space::Uniform | Space::PushConstant => (&[Rules::ConstantBuffer], Outermost::BlockWithOffsets),
        _ => return None,
    };
    Some(BufferRules { choices, outermost })
}

fn compute_built_ins(module: &mut Module, options: &Options) -> Result<()> {
    let is_direct3d = !options.vulkan_attributes;
    if let Some(size) = raise::find_built_in(module, BuiltIn::PointSize, Space::Output).filter(|_| is_direct3d) {
        // Direct3D draws every point one pixel wide.
        raise::move_to(module, size, Space::Private);
    }
    raise::replace_built_ins(module, |b, kind| Ok(raise::subgroup_mask(b, kind)))?;
    let mut group_counts = None;
    raise::replace_built_ins(module, |b, kind| {
        let (template, ty, what, first) = match kind {
            BuiltIn::SubgroupSize => ("WaveGetLaneCount()", Type::U32, "the size of a subgroup", Version(6, 0)),
            BuiltIn::SubgroupLocalInvocationId => {
                ("WaveGetLaneIndex()", Type::U32, "an index within a subgroup", Version(6, 0))
            }
            BuiltIn::HelperInvocation => ("IsHelperLane()", Type::BOOL, "asking for helper invocations", Version(6, 6)),
            BuiltIn::NumWorkgroups => {
                let buffer = *group_counts.get_or_insert_with(|| add_group_counts(b.module));
                let place = b.access(buffer.into(), 0);
                return Ok(Some(b.load(place)));
            }
            BuiltIn::SamplePosition if is_direct3d => {
                let sample = raise::load_built_in(b, BuiltIn::SampleId, Type::U32);
                let template = "(GetRenderTargetSamplePosition($0) + 0.5)";
                return Ok(Some(spelt(b, template, Effect::Pure, Type::vector(Scalar::F32, 2), &[sample])));
            }
            // Direct3D gives W, where the others give its reciprocal.
            BuiltIn::FragCoord if is_direct3d && b.module.origin.platform != ir::Platform::Direct3D => {
                let position = raise::load_built_in(b, kind, Type::vector(Scalar::F32, 4));
                let (one, w) = (b.number(1f32), b.extract(position, 3));
                let reciprocal = b.op(Op::Div, &[one, w]);
                return Ok(Some(b.op(Op::Insert(3), &[position, reciprocal])));
            }
            _ => return Ok(None),
        };
        options.require(what, first).map_err(|error| error.or_at(b.span))?;
        Ok(Some(spelt(b, template, Effect::Convergent, ty, &[])))
    })
}

/// Direct3D does not tell a shader the size of the dispatch, so the application does, in a constant buffer.
fn add_group_counts(module: &mut Module) -> Global {
    let members = vec![Member::new("workgroup_count", Type::vector(Scalar::U32, 3))];
    let ty = module.types.add_struct(StructData { name: "NumWorkgroups".into(), members, ..StructData::default() });
    let layout = module.layouts.intern(LayoutData::Struct { members: Box::new([(0, Layout::PLAIN)]), block: true });
    let ty = module.types.pointer(ty, Space::Uniform, Some(layout));
    module.globals.push(ir::GlobalData { ty, ..ir::GlobalData::default() })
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
