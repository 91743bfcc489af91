//! The entry point's inputs, which are its parameters, and its outputs, which it returns in a struct.
//!
//! Inputs stay apart because the uniformity analysis takes a struct as a whole.

use base::{Name, Result, SideTable};
use ir::{BuiltIn, Global, Interpolation, Module, Op, Sampling, Scalar, Space, Stage, Type};

use super::absent;
use super::dialect::{Needs, Wgsl};
use crate::common::{Dialect, Names, end_paragraph, put};
use crate::raise::{self, SampleMask};

/// WGSL's name for a built-in, and the extension that it needs.
fn built_in(kind: BuiltIn, stage: Stage, space: Space) -> Option<(&'static str, Needs)> {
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
pub fn raise(module: &mut Module) -> Result<()> {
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

fn used_by_callees(module: &Module) -> SideTable<Global, bool> {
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

pub struct Signature {
    inputs: Vec<Global>,
    /// Each with the name of its member.
    outputs: Vec<(Global, Name)>,
    struct_name: Name,
    /// The variable that holds the outputs, if there are any.
    pub variable: Option<Name>,
    /// Whether that variable is a global, because other functions write it too.
    is_shared: bool,
}

impl Signature {
    pub fn new(module: &Module, names: &mut Names) -> Self {
        let stage = module.entry_points[0].stage;
        let [inputs, outputs] = [Space::Input, Space::Output].map(|space| {
            let mut globals: Vec<Global> =
                module.globals.handles().filter(|&it| module.pointer_of(it).space == space).collect();
            globals.sort_by_key(|&it| (module.globals[it].io.location, module.globals[it].io.index));
            globals
        });
        let wanted = |global: Global| {
            let data = &module.globals[global];
            let own = data.io.built_in.and_then(|kind| built_in(kind, stage, module.pointer_of(global).space));
            own.map_or_else(|| data.name.trim_start_matches("out.var.").trim_start_matches("in.var."), |it| it.0)
        };
        inputs.iter().for_each(|&global| names.globals[global] = names.scope.name(wanted(global), "input"));
        let in_callees = used_by_callees(module);
        let is_shared = outputs.iter().any(|&global| in_callees[global]);
        let (struct_name, variable) = (names.scope.name("Outputs", ""), names.scope.name("output", ""));
        let mut members = names.scope.fresh();
        let outputs: Vec<_> = outputs.into_iter().map(|it| (it, members.name(wanted(it), "value"))).collect();
        outputs.iter().for_each(|(global, member)| names.globals[*global] = format!("{variable}.{member}").into());
        Self { variable: (!outputs.is_empty()).then_some(variable), inputs, outputs, struct_name, is_shared }
    }
}

impl Wgsl<'_> {
    /// Writes all that comes before the first statement of the entry point.
    pub fn write_entry_head(&mut self, out: &mut String) -> Result<()> {
        let (program, signature) = (self.program, self.signature);
        let (entry, outputs) = (&program.module.entry_points[0], &signature.struct_name);
        if let Some(variable) = &signature.variable {
            put!(out, "struct {outputs} {{\n");
            for (global, member) in &signature.outputs {
                put!(out, "    {},\n", self.varying(*global, member)?);
            }
            out.push_str("}\n");
            end_paragraph(out);
            if signature.is_shared {
                put!(out, "var<private> {variable}: {outputs};\n\n");
            }
        }
        put!(out, "@{}", entry.stage.name());
        if entry.stage == Stage::Compute {
            let sizes = entry.workgroup_size.map_or_else(|| "1".into(), |it| it.map(|it| self.extent(it)).join(", "));
            put!(out, " @workgroup_size({sizes})");
        }
        if let Some(&extra) = signature.inputs.get(255) {
            return Err(absent(program.module.globals[extra].span, "more than 255 inputs"));
        }
        let parameters = signature.inputs.iter().map(|&global| self.varying(global, &program.names.globals[global]));
        let parameters = crate::common::parameter_list(&parameters.collect::<Result<Vec<_>>>()?);
        put!(out, "\nfn {}({parameters}) ", program.names.functions[entry.function]);
        match &signature.variable {
            Some(_) if signature.is_shared => put!(out, "-> {outputs} {{\n"),
            Some(variable) => put!(out, "-> {outputs} {{\n    var {variable}: {outputs};\n"),
            None => out.push_str("{\n"),
        }
        Ok(())
    }

    /// One dimension of the workgroup. All three must have one type.
    fn extent(&self, size: ir::Const) -> String {
        let text = self.program.length(size);
        let module = self.program.module;
        if module.is_known(size) || module[size].ty == Type::U32 { text } else { format!("u32({text})") }
    }

    /// The declaration of an input or an output, with its attributes.
    fn varying(&mut self, global: Global, name: &str) -> Result<String> {
        let module = self.program.module;
        let (data, pointer, stage) = (&module.globals[global], module.pointer_of(global), module.entry_points[0].stage);
        let (io, ty) = (&data.io, self.type_name(pointer.pointee).map_err(|error| error.or_at(data.span))?);
        if let Some(kind) = io.built_in {
            let missing =
                || absent(data.span, format_args!("{} in a {} shader", module.describe_built_in(kind), stage.name()));
            let (built_in, needs) = built_in(kind, stage, pointer.space).ok_or_else(missing)?;
            self.needs |= needs;
            let invariant = if io.invariant && built_in == "position" { "@invariant " } else { "" };
            return Ok(format!("{invariant}@builtin({built_in}) {name}: {ty}"));
        }
        let mut text = format!("@location({}) ", io.location.unwrap_or(0));
        if pointer.space == Space::Output && module.globals.values().any(|it| it.io.index == Some(1)) {
            self.needs |= Needs::DUAL_SOURCE_BLENDING;
            put!(text, "@blend_src({}) ", io.index.unwrap_or(0));
        }
        let kind = if io.interpolation == Interpolation::Linear { "linear" } else { "perspective" };
        match (io.interpolation, io.sampling) {
            _ if (stage == Stage::Vertex) == (pointer.space == Space::Input) => {}
            (Interpolation::PerVertex, _) => return Err(absent(data.span, "reading an input at each vertex")),
            (interpolation, _) if interpolation == Interpolation::Flat || !pointer.pointee.is_float() => {
                text.push_str("@interpolate(flat) ");
            }
            (Interpolation::Perspective, Sampling::Center) => {}
            (_, Sampling::Center) => put!(text, "@interpolate({kind}) "),
            (_, Sampling::Centroid) => put!(text, "@interpolate({kind}, centroid) "),
            (_, Sampling::Sample) => put!(text, "@interpolate({kind}, sample) "),
        }
        Ok(format!("{text}{name}: {ty}"))
    }
}
