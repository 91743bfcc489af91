//! Tessellation, as Metal does it: kernels write vertices and levels to buffers, and a vertex function reads them.
//!
//! The control stage runs one threadgroup for each patch. A vertex shader before it runs one thread for each vertex
//! (in X) of each instance (in Y).

use base::Result;
use ir::{Builder, BuiltIn, ExecutionMode, Global, Module, Op, Scalar, Space, Stage, Type, Value};
use raise::load_built_in;

use super::Options;
use super::memory::threadgroup_barrier;
use super::native::Native;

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

/// Whether the stage takes or hands on its vertices through buffers.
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

/// For a control or an evaluation shader, with its buffers of `parameters` and `levels`.
pub fn raise_patches(module: &mut Module, parameters: Global, levels: Global) -> Result<()> {
    let stage = module.entry_points[0].stage;
    // Metal gives a place in a quad two lanes, where the IR has three.
    let mut quad_coordinate = None;
    if stage == Stage::TessellationEvaluation && !has_triangles(module) {
        let position = module.add_global("", Type::vector(Scalar::F32, 2), Space::Input);
        module.globals[position].io.built_in = Some(BuiltIn::TessCoord);
        quad_coordinate = Some(position);
    }
    raise::replace_built_ins(module, |b, kind| {
        Ok(match kind {
            BuiltIn::PatchVertices => {
                let place = b.access(parameters.into(), 0);
                Some(b.load(place))
            }
            BuiltIn::TessCoord if let Some(position) = quad_coordinate => {
                let position = b.load(position.into());
                Some(b.resize(position, 3))
            }
            BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner => Some(read_levels(b, kind, levels)),
            _ => None,
        })
    })?;
    if stage == Stage::TessellationControl {
        write_levels(module, levels)?;
    }
    Ok(())
}

/// Makes a vertex shader a kernel.
pub fn raise_vertex(module: &mut Module) -> Result<()> {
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

/// The outer or the inner levels in Metal's struct.
struct Factors {
    count: u32,
    read: Native,
    write: Native,
}

impl Factors {
    fn of(module: &Module, kind: BuiltIn) -> Self {
        if kind == BuiltIn::TessLevelOuter {
            let count = if has_triangles(module) { 3 } else { 4 };
            Self { count, read: Native::EdgeLevel, write: Native::SetEdgeLevel }
        } else if has_triangles(module) {
            Self { count: 1, read: Native::TriangleInsideLevel, write: Native::SetTriangleInsideLevel }
        } else {
            Self { count: 2, read: Native::QuadInsideLevel, write: Native::SetQuadInsideLevel }
        }
    }
}

fn read_levels(b: &mut Builder<'_>, kind: BuiltIn, levels: Global) -> Value {
    let factors = Factors::of(b.module, kind);
    let patch = load_built_in(b, BuiltIn::PrimitiveId, Type::U32);
    let ty = b.module.array(Type::F32, if kind == BuiltIn::TessLevelOuter { 4 } else { 2 });
    b.construct_with(ty, |b, index| {
        if index >= factors.count {
            return b.zero(Type::F32);
        }
        let index = b.constant(Type::I32, index);
        factors.read.emit(b, Type::F32, &[levels.into(), patch, index])
    })
}

/// Keeps the levels as floats while the shader runs, and has the first thread hand them on as halves.
fn write_levels(module: &mut Module, levels: Global) -> Result<()> {
    let mut written = Vec::new();
    for kind in [BuiltIn::TessLevelOuter, BuiltIn::TessLevelInner] {
        if let Some(global) = raise::find_built_in(module, kind, Space::Output) {
            raise::move_to(module, global, Space::Workgroup);
            written.push((global, Factors::of(module, kind)));
        }
    }
    raise::at_the_end(module, |b| {
        threadgroup_barrier(b);
        let thread = load_built_in(b, BuiltIn::InvocationId, Type::U32);
        let zero = b.number(0u32);
        let is_first = b.op(Op::Equal, &[thread, zero]);
        b.if_then(is_first, |b| {
            for (floats, factors) in &written {
                hand_on(b, *floats, factors, levels);
            }
        });
        Ok(())
    })
}

fn hand_on(b: &mut Builder<'_>, floats: Global, factors: &Factors, levels: Global) {
    let declared = b.module.part_count(b.pointee(floats.into())).unwrap_or(0);
    for index in 0..declared.min(factors.count) {
        let patch = load_built_in(b, BuiltIn::PrimitiveId, Type::U32);
        let place = b.access(floats.into(), index);
        let level = b.load(place);
        let index = b.constant(Type::I32, index);
        factors.write.emit(b, Type::VOID, &[levels.into(), patch, index, level]);
    }
}
