//! Builds the structs in which the stages of tessellation hand vertices and patches on through buffers.
//!
//! ```text
//! in vec3 normal[];          const device Vertex* vertices_in = &all_vertices_in[patch * count];
//! n = normal[i];      =>     n = vertices_in[i].normal;
//! ```

use base::Result;
use ir::{BuiltIn, Const, Global, Module, Scalar, Space, Stage, Type, TypeData};
use raise::{Record, built_in, is_arrayed};

use super::added::Added;
use super::signature::{Attribute, Role, Signature, Struct, add_placeholder};
use super::{Options, stage_io, tessellation};

/// What every vertex starts with, whichever of them a stage uses: each with its size in floats.
const HEADER: [(BuiltIn, u32); 4] =
    [(BuiltIn::Position, 4), (BuiltIn::ClipDistance, 8), (BuiltIn::CullDistance, 8), (BuiltIn::PointSize, 4)];

/// The index of an invocation's first record in its buffer, from the parameters that tell it.
#[derive(Clone, Copy)]
pub enum Start {
    /// That of the one vertex that a thread makes.
    Thread { position: Global, grid_size: Global },
    /// That of the vertex that a vertex function makes. Each pair is an index, and the first one of the draw.
    Drawn { vertex: [Global; 2], instance: [Global; 2], counts: Global },
    /// That of a patch's own data.
    Patch { patch: Patch },
    /// That of the first vertex of a patch, whose number of vertices is the first word of `counts`.
    InputVertices { patch: Patch, counts: Global },
    /// The same, where that number is known.
    Vertices { patch: Patch, count: u32 },
}

/// The index of an invocation's patch.
#[derive(Clone, Copy)]
pub enum Patch {
    Given(Global),
    /// From the position of the `thread` in the grid, where each patch has so many `threads`.
    OfThread {
        thread: Global,
        threads: u32,
    },
    /// The same, but at most the last of the number of patches in `counts`.
    Clamped {
        thread: Global,
        threads: u32,
        counts: Global,
    },
}

/// One record that a stage may have.
struct Plan {
    name: &'static str,
    slot: u32,
    start: Start,
    members: Vec<Global>,
}

const UINT3: Type = Type::vector(Scalar::U32, 3);

/// The entry point finds its records by these, whether or not the code asks for them.
pub fn add_built_ins(module: &mut Module, options: &Options) {
    match module.entry_points[0].stage {
        Stage::TessellationEvaluation if options.evaluation_attributes => {}
        Stage::TessellationControl | Stage::TessellationEvaluation => _ = patch_index(module, options),
        Stage::Vertex if options.capture_vertices && !options.vertex_for_tessellation => _ = draw_indices(module),
        _ => {}
    }
}

fn patch_index(module: &mut Module, options: &Options) -> Patch {
    if options.multi_patch && module.entry_points[0].stage == Stage::TessellationControl {
        let thread = built_in(module, BuiltIn::GlobalInvocationId, Space::Input, UINT3);
        return Patch::OfThread { thread, threads: tessellation::vertex_count(module).unwrap_or(1) };
    }
    Patch::Given(built_in(module, BuiltIn::PrimitiveId, Space::Input, Type::U32))
}

fn draw_indices(module: &mut Module) -> [[Global; 2]; 2] {
    use BuiltIn as B;
    let kinds = [(B::VertexId, B::VertexIndex, B::BaseVertex), (B::InstanceId, B::InstanceIndex, B::BaseInstance)];
    kinds.map(|(opengl, vulkan, base)| {
        let own = if raise::find_built_in(module, opengl, Space::Input).is_some() {
            opengl
        } else {
            vulkan
        };
        [own, base].map(|kind| built_in(module, kind, Space::Input, Type::U32))
    })
}

/// Puts the struct of a vertex function's `outputs` in a buffer.
pub fn capture(module: &mut Module, signature: &mut Signature, outputs: Global, counts: Global) {
    let [vertex, instance] = draw_indices(module);
    add_buffer(
        module,
        signature,
        outputs,
        tessellation::OUTPUT_SLOT,
        Start::Drawn { vertex, instance, counts },
    );
}

/// Notes the buffer that [`capture`] would add, in a module whose outputs have not been gathered.
pub fn report_capture(module: &mut Module, signature: &mut Signature, added: &[(Added, Global)]) {
    let is_captured = module.entry_points[0].stage == Stage::Vertex && Added::Counts.among(added).is_some();
    if is_captured && !stage_io::sorted(module, Space::Output).is_empty() {
        signature
            .added_buffers
            .push((add_placeholder(module, "all_out"), tessellation::OUTPUT_SLOT));
    }
}

pub fn add(module: &mut Module, signature: &mut Signature, added: &[(Added, Global)], options: &Options) -> Result<()> {
    let plans = match module.entry_points[0].stage {
        Stage::Vertex if options.vertex_for_tessellation => vec![plan_vertex(module)],
        Stage::TessellationEvaluation if options.evaluation_attributes => return Ok(()),
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            plan_patches(module, Added::Counts.among(added), options)
        }
        _ => return Ok(()),
    };
    for plan in plans {
        if !plan.members.is_empty() {
            add_record(module, signature, plan, options)?;
        }
    }
    Ok(())
}

/// The record of a vertex shader.
fn plan_vertex(module: &mut Module) -> Plan {
    let position = built_in(module, BuiltIn::GlobalInvocationId, Space::Input, UINT3);
    let grid_size = built_in(module, BuiltIn::GlobalSize, Space::Input, UINT3);
    let start = Start::Thread { position, grid_size };
    Plan {
        name: "vertex_out",
        slot: tessellation::OUTPUT_SLOT,
        start,
        members: stage_io::sorted(module, Space::Output),
    }
}

/// The records of a control or an evaluation shader that are in buffers.
fn plan_patches(module: &mut Module, counts: Option<Global>, options: &Options) -> Vec<Plan> {
    let patch = patch_index(module, options);
    let split = |space| -> (Vec<Global>, Vec<Global>) {
        let mut globals = stage_io::sorted(module, space);
        globals.retain(|&global| tessellation::is_in_record(module, global, options));
        globals.into_iter().partition(|&global| is_arrayed(module, global))
    };
    let (mut vertices_in, patch_in) = split(Space::Input);
    if tessellation::takes_attributes(module, options) {
        vertices_in.clear();
    }
    let (vertices_out, patch_out) = split(Space::Output);
    let declared = vertices_out
        .first()
        .and_then(|&first| module.part_count(module.pointer_of(first).pointee));
    let count = declared.or(tessellation::vertex_count(module)).unwrap_or(1);
    let first_output = Start::Vertices { patch, count };
    let first_input = match (patch, counts) {
        (Patch::OfThread { thread, threads }, Some(counts)) => {
            Start::InputVertices { patch: Patch::Clamped { thread, threads, counts }, counts }
        }
        (_, Some(counts)) => Start::InputVertices { patch, counts },
        (_, None) => first_output,
    };

    let plan = |name, slot, start, members| Plan { name, slot, start, members };
    vec![
        plan("vertices_in", tessellation::INPUT_SLOT, first_input, vertices_in),
        plan("patch_in", tessellation::PATCH_INPUT_SLOT, Start::Patch { patch }, patch_in),
        plan("vertices_out", tessellation::OUTPUT_SLOT, first_output, vertices_out),
        plan("patch_out", tessellation::PATCH_OUTPUT_SLOT, Start::Patch { patch }, patch_out),
    ]
}

/// Gathers the `members`, which have an element for each vertex or else none has, in a struct called `name`.
pub fn gather(module: &mut Module, signature: &mut Signature, name: &str, members: Vec<Global>) -> Result<Global> {
    let space = module.pointer_of(members[0]).space;
    let vertices = vertices_of(module, members[0]);
    let record = Record { name: name.into(), type_name: name.into(), space, globals: &members, vertices };
    let record = raise::gather(module, record)?;
    signature.structs.push(Struct { global: record, members });
    Ok(record)
}

fn vertices_of(module: &mut Module, member: Global) -> Option<Const> {
    match module.types.get(module.pointer_of(member).pointee) {
        TypeData::Array { length, .. } if is_arrayed(module, member) => {
            Some(length.unwrap_or_else(|| module.number(1u32)))
        }
        _ => None,
    }
}

fn add_record(module: &mut Module, signature: &mut Signature, plan: Plan, options: &Options) -> Result<()> {
    let Plan { name, slot, start, mut members } = plan;
    if options.spirv_cross_interface {
        members.sort_by_key(|&member| module.globals[member].io.built_in.is_some());
    } else if !matches!(start, Start::Patch { .. }) {
        let (space, vertices) = (module.pointer_of(members[0]).space, vertices_of(module, members[0]));
        members = Header { module, signature, space, vertices }.put_before(members);
    }
    let record = gather(module, signature, name, members)?;
    add_buffer(module, signature, record, slot, start);
    Ok(())
}

fn add_buffer(module: &mut Module, signature: &mut Signature, record: Global, slot: u32, start: Start) {
    let buffer = add_placeholder(module, format!("all_{}", module.globals[record].name));
    signature.add_own_parameter(buffer, Role::RecordBuffer { record }, Some(Attribute::Buffer(slot)));
    signature.added_buffers.push((buffer, slot));
    signature.add_variable(record, Role::Record { buffer, start });
}

/// Lays out the [`HEADER`] of one record.
struct Header<'a> {
    module: &'a mut Module,
    signature: &'a mut Signature,
    space: Space,
    /// The length of each member, if it has an element for each vertex.
    vertices: Option<Const>,
}

impl Header<'_> {
    /// Moves the built-ins among `others` to their places, with padding for what is missing.
    fn put_before(&mut self, mut others: Vec<Global>) -> Vec<Global> {
        let mut members = Vec::new();
        let mut gap = 0;
        for (kind, room) in HEADER {
            let found = others
                .iter()
                .position(|&global| self.module.globals[global].io.built_in == Some(kind));
            let member = match found {
                Some(index) => others.remove(index),
                // The position is there even if unused, because it sets the alignment.
                None if kind == BuiltIn::Position => self.add_member("position", Type::vector(Scalar::F32, 4)),
                None => {
                    gap += room;
                    continue;
                }
            };
            members.extend(self.padding(gap));
            members.push(member);
            gap = room.saturating_sub(self.floats_in(member));
        }
        members.extend(self.padding(gap));
        members.extend(others);
        members
    }

    fn floats_in(&self, member: Global) -> u32 {
        let mut ty = self.module.pointer_of(member).pointee;
        if self.vertices.is_some() {
            ty = self.module.types.part(ty, 0).unwrap_or(ty);
        }
        self.module.part_count(ty).unwrap_or(1)
    }

    fn padding(&mut self, floats: u32) -> Option<Global> {
        if floats == 0 {
            return None;
        }
        let ty = self.module.array(Type::F32, floats);
        let member = self.add_member("padding", ty);
        self.signature.roles[member] = Role::Padding { floats };
        Some(member)
    }

    fn add_member(&mut self, name: &str, mut ty: Type) -> Global {
        if self.vertices.is_some() {
            ty = self.module.array_of(ty, self.vertices);
        }
        self.module.add_global(name, ty, self.space)
    }
}
