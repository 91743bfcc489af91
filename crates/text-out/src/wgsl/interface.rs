//! The entry point's inputs, which are its parameters, and its outputs, which it returns in a struct.
//!
//! Inputs stay apart because the uniformity analysis takes a struct as a whole.

use base::{Result, SideTable};
use ir::{BuiltIn, Global, Interpolation, Module, Op, Scalar, Space, Stage, Type};
use raise::slots::Slots;
use raise::{Interface, Record, SampleMask};

use super::absent;
use super::dialect::Needs;

/// WGSL's name for a built-in, and the extension that it needs.
pub fn built_in(kind: BuiltIn, stage: Stage, space: Space) -> Option<(&'static str, Needs)> {
    let name = match (kind, stage, space) {
        (BuiltIn::Position, Stage::Vertex, Space::Output) | (BuiltIn::FragCoord, ..) => "position",
        (BuiltIn::VertexIndex | BuiltIn::VertexId, ..) => "vertex_index",
        (BuiltIn::InstanceIndex | BuiltIn::InstanceId, ..) => "instance_index",
        (BuiltIn::FrontFacing, ..) => "front_facing",
        (BuiltIn::FragDepth, ..) => "frag_depth",
        (BuiltIn::SampleId, ..) => "sample_index",
        (BuiltIn::SampleMask, ..) => "sample_mask",
        (BuiltIn::LocalInvocationId, ..) => "local_invocation_id",
        (BuiltIn::LocalInvocationIndex, ..) => "local_invocation_index",
        (BuiltIn::GlobalInvocationId, ..) => "global_invocation_id",
        (BuiltIn::WorkgroupId, ..) => "workgroup_id",
        (BuiltIn::NumWorkgroups, ..) => "num_workgroups",
        (BuiltIn::ClipDistance, _, Space::Output) => return Some(("clip_distances", Needs::CLIP_DISTANCES)),
        (BuiltIn::PrimitiveId, Stage::Fragment, _) => return Some(("primitive_index", Needs::PRIMITIVE_INDEX)),
        (_, Stage::Vertex, _) => return None,
        (BuiltIn::SubgroupSize, ..) => return Some(("subgroup_size", Needs::SUBGROUPS)),
        (BuiltIn::SubgroupLocalInvocationId, ..) => return Some(("subgroup_invocation_id", Needs::SUBGROUPS)),
        (BuiltIn::SubgroupId, ..) => return Some(("subgroup_id", Needs::SUBGROUPS)),
        (BuiltIn::NumSubgroups, ..) => return Some(("num_subgroups", Needs::SUBGROUPS)),
        _ => return None,
    };
    Some((name, Needs::empty()))
}

/// Leaves only scalars and vectors between stages, and lets only the entry point itself read an input.
pub fn flatten(module: &mut Module) -> Result<()> {
    raise::replace_built_ins(module, |b, kind| Ok(raise::subgroup_mask(b, kind)))?;
    passes::remove_dead_code(module)?;
    let used = module.globals_used(module.functions.handles());
    for global in module.globals.handles() {
        let is_idle = match module.globals[global].io.built_in {
            Some(BuiltIn::PointSize) => is_always_one(module, global),
            None | Some(BuiltIn::Position | BuiltIn::SampleId) => false,
            Some(_) => !used[global],
        };
        if is_idle {
            raise::move_to(module, global, Space::Private);
        }
    }
    if let Some(clip) = raise::find_built_in(module, BuiltIn::ClipDistance, Space::Output)
        && module.part_count(module.pointer_of(clip).pointee) > Some(8)
    {
        return Err(absent(module.globals[clip].span, "more than 8 clip distances"));
    }
    if module.entry_points[0].stage == Stage::Vertex {
        raise::built_in(module, BuiltIn::Position, Space::Output, Type::vector(Scalar::F32, 4));
    }
    let is_counted = |kind| {
        use BuiltIn as B;
        !matches!(kind, B::Position | B::FragCoord | B::FrontFacing | B::FragDepth | B::ClipDistance)
            && built_in(kind, Stage::Fragment, Space::Input).is_some()
    };
    raise::retype_built_ins(module, |kind| is_counted(kind).then_some(Scalar::U32), SampleMask::Scalar)?;
    let in_callees = used_by_callees(module);
    raise::flatten(module, |module, global| {
        let pointer = module.pointer_of(global);
        let is_composite = !pointer.pointee.is_scalar() && !pointer.pointee.is_vector();
        is_composite && module.globals[global].io.built_in.is_none()
            || pointer.space == Space::Input && in_callees[global]
    })?;
    raise::merge_components(module, |module, global| module.globals[global].io.built_in.is_none())
}

pub fn used_by_callees(module: &Module) -> SideTable<Global, bool> {
    let entry = module.entry_points[0].function;
    module.globals_used(module.functions.handles().filter(|&id| id != entry))
}

/// Whether nothing but 1 is stored to `size`, which is how wide WebGPU draws every point.
fn is_always_one(module: &Module, size: Global) -> bool {
    module.functions.values().all(|function| {
        function.walk().all(|inst| match (function[inst].op, function.operands(inst)) {
            (Op::Store, &[place, value]) if place == size.into() => module.as_number(value) == Some(1f32.into()),
            _ => true,
        })
    })
}

pub fn build(module: &mut Module, slots: Slots) -> Result<Interface> {
    let (parameters, outputs) = (varyings(module, Space::Input)?, varyings(module, Space::Output)?);
    if let Some(&extra) = parameters.get(255) {
        return Err(absent(module.globals[extra].span, "more than 255 inputs"));
    }
    let mut result = None;
    if !outputs.is_empty() {
        let (name, type_name) = ("output".into(), "Outputs".into());
        let record = Record { name, type_name, space: Space::Output, globals: &outputs, vertices: None };
        result = Some(raise::gather(module, record)?);
    }
    Ok(Interface { parameters, result, slots })
}

/// The inputs or the outputs, in the order of their locations, each with the name and the interpolation that it is to
/// be declared with.
fn varyings(module: &mut Module, space: Space) -> Result<Vec<Global>> {
    let stage = module.entry_points[0].stage;
    let mut globals: Vec<Global> = raise::globals_in(module, space).collect();
    globals.sort_by_key(|&it| (module.globals[it].io.location, module.globals[it].io.index));
    for &global in &globals {
        let (data, ty) = (&module.globals[global], module.pointer_of(global).pointee);
        let name = if let Some(kind) = data.io.built_in {
            let Some((name, _)) = built_in(kind, stage, space) else {
                let what = format!("{} in a {} shader", module.describe_built_in(kind), stage.name());
                return Err(absent(data.span, what));
            };
            name
        } else if data.io.interpolation == Interpolation::PerVertex {
            return Err(absent(data.span, "reading an input at each vertex"));
        } else if data.name.is_empty() {
            if space == Space::Input { "input" } else { "value" }
        } else {
            data.name.trim_start_matches("out.var.").trim_start_matches("in.var.")
        };
        module.globals[global].name = name.into();

        let io = &mut module.globals[global].io;
        let is_interpolated = (stage == Stage::Vertex) == (space == Space::Output);
        if !is_interpolated {
            (io.interpolation, io.sampling) = Default::default();
        } else if !ty.is_float() {
            io.interpolation = Interpolation::Flat;
        }
    }
    Ok(globals)
}
