//! Builds the structs in which the stages of tessellation hand vertices and patches on through buffers.
//!
//! ```text
//! in vec3 normal[];          const device Vertex* vertices_in = &all_vertices_in[patch * count];
//! n = normal[i];      =>     n = vertices_in[i].normal;
//! ```

use base::Result;
use ir::{BuiltIn, Const, Global, Module, Scalar, Space, Stage, Type, TypeData};
use raise::{Record, built_in, is_arrayed};

use super::bindings::Added;
use super::signature::{Attribute, Role, Signature, Struct, add_placeholder};
use super::{Options, stage_io, tessellation};

/// What every vertex starts with, whichever of them a stage uses: each with its size in floats.
const HEADER: [(BuiltIn, u32); 4] =
    [(BuiltIn::Position, 4), (BuiltIn::ClipDistance, 8), (BuiltIn::CullDistance, 8), (BuiltIn::PointSize, 4)];

/// The index of an invocation's first record in its buffer, from the parameters that tell it.
#[derive(Clone, Copy)]
pub enum Start {
    /// That of the one vertex that a thread makes.
    Thread {
        position: Global,
        grid_size: Global,
    },
    /// That of a patch's own data.
    Patch {
        patch: Global,
    },
    /// That of the first vertex of a patch, whose number of vertices is the first word of `parameters`.
    InputVertices {
        patch: Global,
        parameters: Global,
    },
    OutputVertices {
        patch: Global,
        count: u32,
    },
}

/// One record that a stage may have.
struct Plan {
    name: &'static str,
    slot: u32,
    start: Start,
    members: Vec<Global>,
}

/// The entry point finds its patch by its index, whether or not the code asks for that.
pub fn add_built_ins(module: &mut Module) {
    if matches!(module.entry_points[0].stage, Stage::TessellationControl | Stage::TessellationEvaluation) {
        patch_index(module);
    }
}

fn patch_index(module: &mut Module) -> Global {
    built_in(module, BuiltIn::PrimitiveId, Space::Input, Type::U32)
}

pub fn add(module: &mut Module, signature: &mut Signature, added: &[(Added, Global)], options: &Options) -> Result<()> {
    if !tessellation::has_records(module, options) {
        return Ok(());
    }
    let plans = match Added::TessellationParameters.among(added) {
        Some(parameters) => plan_patches(module, parameters, options),
        None => vec![plan_vertex(module)],
    };
    for plan in plans {
        if !plan.members.is_empty() {
            add_record(module, signature, plan)?;
        }
    }
    Ok(())
}

/// The record of a vertex shader.
fn plan_vertex(module: &mut Module) -> Plan {
    let ty = Type::vector(Scalar::U32, 3);
    let position = built_in(module, BuiltIn::GlobalInvocationId, Space::Input, ty);
    let grid_size = built_in(module, BuiltIn::GlobalSize, Space::Input, ty);
    let start = Start::Thread { position, grid_size };
    Plan {
        name: "vertex_out",
        slot: tessellation::OUTPUT_SLOT,
        start,
        members: stage_io::sorted(module, Space::Output),
    }
}

/// The records of a control or an evaluation shader.
fn plan_patches(module: &mut Module, parameters: Global, options: &Options) -> Vec<Plan> {
    let patch = patch_index(module);
    let split = |space| -> (Vec<Global>, Vec<Global>) {
        let mut globals = stage_io::sorted(module, space);
        globals.retain(|&global| tessellation::is_in_record(module, global, options));
        globals.into_iter().partition(|&global| is_arrayed(module, global))
    };
    let (vertices_in, patch_in) = split(Space::Input);
    let (vertices_out, patch_out) = split(Space::Output);
    let count = vertices_out
        .first()
        .and_then(|&first| module.part_count(module.pointer_of(first).pointee));

    let plan = |name, slot, start, members| Plan { name, slot, start, members };
    let first_output = Start::OutputVertices { patch, count: count.unwrap_or(1) };
    vec![
        plan(
            "vertices_in",
            tessellation::INPUT_SLOT,
            Start::InputVertices { patch, parameters },
            vertices_in,
        ),
        plan("patch_in", tessellation::PATCH_INPUT_SLOT, Start::Patch { patch }, patch_in),
        plan("vertices_out", tessellation::OUTPUT_SLOT, first_output, vertices_out),
        plan("patch_out", tessellation::PATCH_OUTPUT_SLOT, Start::Patch { patch }, patch_out),
    ]
}

fn add_record(module: &mut Module, signature: &mut Signature, plan: Plan) -> Result<()> {
    let Plan { name, slot, start, mut members } = plan;
    let first = module.pointer_of(members[0]);
    let vertices = match (start, module.types.get(first.pointee)) {
        (Start::InputVertices { .. } | Start::OutputVertices { .. }, TypeData::Array { length, .. }) => {
            Some(length.unwrap_or_else(|| module.number(1u32)))
        }
        _ => None,
    };
    if !matches!(start, Start::Patch { .. }) {
        members = Header { module, signature, space: first.space, vertices }.put_before(members);
    }
    let record = Record { name: name.into(), type_name: name.into(), space: first.space, globals: &members, vertices };
    let record = raise::gather(module, record)?;
    let buffer = add_placeholder(module, format!("all_{name}"));
    signature.structs.push(Struct { global: record, members });
    signature.add_own_parameter(buffer, Role::RecordBuffer { record }, Some(Attribute::Buffer(slot)));
    signature.add_variable(record, Role::Record { buffer, start });
    Ok(())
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
