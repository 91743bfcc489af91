//! Tessellation, as Metal does it: kernels write vertices and levels to buffers, and a vertex function reads them.
//!
//! The control stage runs one threadgroup for each patch, or else one thread for each output vertex of the whole draw.
//! A vertex shader before it runs one thread for each vertex (in X) of each instance (in Y).

use base::Result;
use ir::{Builder, BuiltIn, ExecutionMode, Global, Module, Op, Rewrite, Scalar, Space, Stage, Type, Value};
use raise::load_built_in;

use super::added::{self, Added};
use super::memory::threadgroup_barrier;
use super::native::Native;
use super::{Options, patch_attributes};

pub const INPUT_SLOT: u32 = 22;
pub const PATCH_INPUT_SLOT: u32 = 20;
pub const PATCH_OUTPUT_SLOT: u32 = 27;
pub const OUTPUT_SLOT: u32 = 28;
/// Those, and the slots of the levels and the counts.
pub const SLOTS: [u32; 6] = [INPUT_SLOT, PATCH_INPUT_SLOT, PATCH_OUTPUT_SLOT, OUTPUT_SLOT, 26, 29];

const UINT3: Type = Type::vector(Scalar::U32, 3);

/// Whether the stage takes or hands on its vertices through buffers.
pub fn has_records(module: &Module, options: &Options) -> bool {
    is_kernel(module, options) || module.entry_points[0].stage == Stage::TessellationEvaluation
}

/// Whether the stage comes before the tessellator.
pub fn is_kernel(module: &Module, options: &Options) -> bool {
    let stage = module.entry_points[0].stage;
    stage == Stage::TessellationControl || stage == Stage::Vertex && options.vertex_for_tessellation
}

/// Whether the stage is a control or an evaluation shader whose inputs are attributes.
pub fn takes_attributes(module: &Module, options: &Options) -> bool {
    match module.entry_points[0].stage {
        Stage::TessellationControl => options.control_attributes && !options.multi_patch,
        stage => stage == Stage::TessellationEvaluation && options.evaluation_attributes,
    }
}

/// Whether the input or output `global` is a member of a struct that is not the entry point's parameter or result.
pub fn is_in_record(module: &Module, global: Global, options: &Options) -> bool {
    let is_data = || module.globals[global].io.built_in.is_none() || raise::is_arrayed(module, global);
    match (module.entry_points[0].stage, module.pointer_of(global).space) {
        (Stage::Vertex, Space::Output) => options.vertex_for_tessellation,
        (_, Space::Input) if takes_attributes(module, options) => raise::is_arrayed(module, global),
        (Stage::TessellationControl, Space::Input | Space::Output) | (Stage::TessellationEvaluation, Space::Input) => {
            is_data()
        }
        _ => false,
    }
}

pub fn has_triangles(module: &Module) -> bool {
    module.entry_points[0].mode(ExecutionMode::Triangles).is_some()
}

/// How many vertices the control shader makes for a patch, if this stage says.
pub fn vertex_count(module: &Module) -> Option<u32> {
    raise::mode_count(module, ExecutionMode::OutputVertices).filter(|&count| count > 0)
}

/// For a control or an evaluation shader.
pub fn raise_patches(module: &mut Module, added: &[(Added, Global)], options: &Options) -> Result<()> {
    let (counts, levels) = (Added::Counts.among(added), Added::TessellationLevels.among(added));
    let stage = module.entry_points[0].stage;
    if stage == Stage::TessellationEvaluation && !has_triangles(module) {
        widen_quad_coordinate(module, options)?;
    }
    if takes_attributes(module, options) {
        patch_attributes::take(module, counts)?;
    }
    raise::replace_built_ins(module, |b, kind| {
        Ok(match (kind, counts, levels) {
            (BuiltIn::PatchVertices, Some(counts), _) => Some(added::word(b, counts, 0)),
            (BuiltIn::PatchVertices, ..) => vertex_count(b.module).map(|count| b.number(count)),
            (BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner, _, Some(levels)) => Some(read_levels(b, kind, levels)),
            _ => None,
        })
    })?;
    if let (Stage::TessellationControl, Some(counts), Some(levels)) = (stage, counts, levels) {
        write_levels(module, levels)?;
        if options.multi_patch {
            share_threadgroups(module, counts)?;
        }
    }
    Ok(())
}

/// Metal gives a place in a quad two lanes, where the IR has three.
fn widen_quad_coordinate(module: &mut Module, options: &Options) -> Result<()> {
    let position = module.add_global("", Type::vector(Scalar::F32, 2), Space::Input);
    module.globals[position].io.built_in = Some(BuiltIn::TessCoord);
    raise::replace_built_ins(module, |b, kind| {
        if kind != BuiltIn::TessCoord {
            return Ok(None);
        }
        let mut position = b.load(position.into());
        if options.lower_left_domain {
            let (u, v, one) = (b.extract(position, 0), b.extract(position, 1), b.number(1f32));
            let flipped = b.op(Op::Sub, &[one, v]);
            position = b.construct(b.type_of(position), &[u, flipped]);
        }
        Ok(Some(b.resize(position, 3)))
    })
}

/// Lets a threadgroup hold several patches, each with its own copy of what the threads of a patch share.
fn share_threadgroups(module: &mut Module, counts: Global) -> Result<()> {
    let vertices = vertex_count(module).unwrap_or(1);
    // As many as it takes to fill whole SIMD groups of 32 threads.
    let patches = 32 >> vertices.trailing_zeros().min(5);
    let of_thread = |b: &mut Builder<'_>, op| {
        let thread = load_built_in(b, BuiltIn::GlobalInvocationId, UINT3);
        let (thread, vertices) = (b.extract(thread, 0), b.number(vertices));
        b.op(op, &[thread, vertices])
    };
    for global in module.globals.handles() {
        if let ir::Pointer { pointee, space: Space::Workgroup, .. } = module.pointer_of(global) {
            let copies = module.array(pointee, patches);
            raise::retype(module, global, copies, Space::Workgroup);
        }
    }
    module.rewrite(|b, inst| {
        for index in 0..b.function.operands(inst).len() {
            if let Value::Global(global) = b.function.operands(inst)[index]
                && b.module.pointer_of(global).space == Space::Workgroup
            {
                let (patch, patches) = (of_thread(b, Op::Div), b.number(patches));
                let copy = b.op(Op::Rem, &[patch, patches]);
                b.function.operands_mut(inst)[index] = b.element(global.into(), copy);
            }
        }
        Ok(Rewrite::Keep)
    })?;
    raise::replace_built_ins(module, |b, kind| {
        Ok(match kind {
            BuiltIn::InvocationId => Some(of_thread(b, Op::Rem)),
            // The last threadgroup may reach past the patches.
            BuiltIn::PrimitiveId => {
                let (patch, count, one) = (of_thread(b, Op::Div), added::word(b, counts, 1), b.number(1u32));
                let last = b.op(Op::Sub, &[count, one]);
                Some(b.op(Op::Min, &[patch, last]))
            }
            _ => None,
        })
    })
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
