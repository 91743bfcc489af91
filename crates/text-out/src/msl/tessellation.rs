//! Tessellation, as Metal does it: kernels write vertices and levels to buffers, and a vertex function reads them.
//!
//! The control stage runs one threadgroup for each patch. A vertex shader before it runs one thread for each vertex
//! (in X) of each instance (in Y).

use base::{Diagnostic, Result, Span};
use ir::{
    Builder, BuiltIn, Effect, ExecutionMode, Global, Module, Op, Scalar, Scope, Semantics, Space, Stage, Type, Value,
};

use super::Options;
use super::pipeline::{Added, Raised};
use crate::common::spelt;
use raise::load_built_in;

pub const INPUT_SLOT: u32 = 22;
pub const PATCH_INPUT_SLOT: u32 = 20;
pub const LEVELS_SLOT: u32 = 26;
pub const PATCH_OUTPUT_SLOT: u32 = 27;
pub const OUTPUT_SLOT: u32 = 28;
/// A buffer whose first word is the number of vertices in an input patch.
pub const PARAMETERS_SLOT: u32 = 29;
pub const SLOTS: [u32; 6] =
    [INPUT_SLOT, PATCH_INPUT_SLOT, LEVELS_SLOT, PATCH_OUTPUT_SLOT, OUTPUT_SLOT, PARAMETERS_SLOT];

const UINT3: Type = Type::vector(Scalar::U32, 3);

pub fn has_records(module: &Module, options: &Options) -> bool {
    match module.entry_points[0].stage {
        Stage::Vertex => options.vertex_for_tessellation,
        stage => matches!(stage, Stage::TessellationControl | Stage::TessellationEvaluation),
    }
}

/// Whether the input or output `global` is a member of a struct in a buffer.
pub fn is_in_record(module: &Module, global: Global, options: &Options) -> bool {
    let is_data = module.globals[global].io.built_in.is_none() || raise::is_arrayed(module, global);
    match (module.entry_points[0].stage, module.pointer_of(global).space) {
        (Stage::Vertex, Space::Output) => options.vertex_for_tessellation,
        (Stage::TessellationControl, Space::Input | Space::Output) | (Stage::TessellationEvaluation, Space::Input) => {
            is_data
        }
        _ => false,
    }
}

pub fn has_triangles(module: &Module) -> bool {
    module.entry_points[0].mode(ExecutionMode::Triangles).is_some()
}

pub fn raise(module: &mut Module, raised: &mut Raised) -> Result<()> {
    let stage = module.entry_points[0].stage;
    if module.entry_points[0].mode(ExecutionMode::Isolines).is_some() {
        return Err(Diagnostic::error(Span::NONE, "Metal cannot tessellate isolines"));
    }
    if stage == Stage::Vertex {
        return raise_vertex(module);
    }
    let parameters = raised.add(module, Added::TessellationParameters, "tessellation");
    let levels = raised.add(module, Added::TessellationLevels, "tessellation_levels").into();
    let quad_coordinate = (stage == Stage::TessellationEvaluation && !has_triangles(module)).then(|| {
        let position = module.add_global("", Type::vector(Scalar::F32, 2), Space::Input);
        module.globals[position].io.built_in = Some(BuiltIn::TessCoord);
        position
    });
    raise::replace_built_ins(module, |b, kind| {
        Ok(match (kind, quad_coordinate) {
            (BuiltIn::PatchVertices, _) => {
                let place = b.access(parameters.into(), 0);
                Some(b.load(place))
            }
            (BuiltIn::TessCoord, Some(position)) => {
                let position = b.load(position.into());
                Some(b.resize(position, 3))
            }
            (BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner, _) => Some(read_levels(b, kind, levels)),
            _ => None,
        })
    })?;
    raise::prepend(module, |b| {
        // The entry point finds its patch with these, so a statement that prints nothing keeps them.
        let patch = load_built_in(b, BuiltIn::PrimitiveId, Type::U32);
        spelt(b, "", Effect::Write, Type::VOID, &[patch, parameters.into()]);
        Ok(())
    })?;
    if stage == Stage::TessellationControl { write_levels(module, levels) } else { Ok(()) }
}

fn raise_vertex(module: &mut Module) -> Result<()> {
    raise::replace_built_ins(module, |b, kind| {
        let (source, lane) = match kind {
            BuiltIn::VertexIndex | BuiltIn::VertexId => (BuiltIn::GlobalInvocationId, 0),
            BuiltIn::InstanceIndex | BuiltIn::InstanceId => (BuiltIn::GlobalInvocationId, 1),
            BuiltIn::BaseVertex => (BuiltIn::GlobalOffset, 0),
            BuiltIn::BaseInstance => (BuiltIn::GlobalOffset, 1),
            _ => return Ok(None),
        };
        let mut value = load_built_in(b, source, UINT3);
        if source == BuiltIn::GlobalInvocationId {
            let origin = load_built_in(b, BuiltIn::GlobalOffset, UINT3);
            value = b.op(Op::Add, &[value, origin]);
        }
        Ok(Some(b.extract(value, lane)))
    })?;
    raise::prepend(module, |b| {
        // The last threadgroup may reach past the vertices.
        let [thread, size] = [BuiltIn::GlobalInvocationId, BuiltIn::GlobalSize].map(|it| load_built_in(b, it, UINT3));
        let beyond = b.op(Op::GreaterEqual, &[thread, size]);
        let is_beyond = b.op(Op::Any, &[beyond]);
        b.if_then(is_beyond, |b| b.exit(Op::Return));
        Ok(())
    })
}

/// The members of Metal's struct for the outer or inner levels.
fn factors(module: &Module, kind: BuiltIn) -> Vec<String> {
    let numbered =
        |name: &str, count| (0..count).map(|index| format!("$0[$1].{name}TessellationFactor[{index}]")).collect();
    match (kind, has_triangles(module)) {
        (BuiltIn::TessLevelOuter, is_triangle) => numbered("edge", if is_triangle { 3 } else { 4 }),
        (_, true) => vec!["$0[$1].insideTessellationFactor".into()],
        (_, false) => numbered("inside", 2),
    }
}

fn read_levels(b: &mut Builder<'_>, kind: BuiltIn, levels: Value) -> Value {
    let (factors, patch) = (factors(b.module, kind), load_built_in(b, BuiltIn::PrimitiveId, Type::U32));
    let ty = b.module.array(Type::F32, if kind == BuiltIn::TessLevelOuter { 4 } else { 2 });
    b.construct_with(ty, |b, index| match factors.get(index as usize) {
        Some(factor) => spelt(b, format!("float({factor})"), Effect::Pure, Type::F32, &[levels, patch]),
        None => b.zero(Type::F32),
    })
}

/// Keeps the levels as floats while the shader runs, and has the first thread hand them on as halves.
fn write_levels(module: &mut Module, levels: Value) -> Result<()> {
    let find = |kind| Some((kind, raise::find_built_in(module, kind, Space::Output)?));
    let written: Vec<(BuiltIn, Global)> =
        [BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner].into_iter().filter_map(find).collect();
    for &(_, global) in &written {
        raise::move_to(module, global, Space::Workgroup);
    }
    raise::at_the_end(module, |b| {
        b.op(
            Op::Barrier {
                execution: Some(Scope::Workgroup),
                memory: Scope::Workgroup,
                semantics: Semantics::WORKGROUP,
            },
            &[],
        );
        let (thread, zero) = (load_built_in(b, BuiltIn::InvocationId, Type::U32), b.number(0u32));
        let is_first = b.op(Op::Equal, &[thread, zero]);
        b.if_then(is_first, |b| {
            for &(kind, global) in &written {
                let count = b.module.part_count(b.pointee(global.into())).unwrap_or(0);
                for (index, factor) in (0..count).zip(factors(b.module, kind)) {
                    let (patch, place) =
                        (load_built_in(b, BuiltIn::PrimitiveId, Type::U32), b.access(global.into(), index));
                    let level = b.load(place);
                    spelt(b, format!("{factor} = half($2);"), Effect::Write, Type::VOID, &[levels, patch, level]);
                }
            }
        });
        Ok(())
    })
}
