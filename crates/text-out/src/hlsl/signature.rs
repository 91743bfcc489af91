//! Gathers a stage's inputs and outputs in the structs that the entry point takes and returns, and gives each member
//! its place, its semantic and its interpolation.
//!
//! ```text
//! in vec2 uv;  in vec4 gl_FragCoord;      =>      struct Input { float2 uv : TEXCOORD0; float4 FragCoord : SV_Position; };
//! ```

use base::{Name, Result, SideTable};
use ir::{ExecutionMode as M, Global, Interpolation, Module, Op, Rewrite, Space, Stage, Type, TypeData};
use raise::slots::Slots;
use raise::{Interface, Record, is_arrayed, is_attribute, type_for_one_vertex};

use super::native::Native;
use super::semantics::{has_qualified_members, settle_members};
use super::{Options, mesh, rays, semantics, tessellation};

/// Each record is a global whose type is a struct, or an array of those with an element for each vertex.
#[derive(Default)]
pub struct Signature {
    /// A hull shader has no parameters and no result: the functions round it fill and return its records.
    pub interface: Interface,
    /// The inputs that a stage has for each vertex.
    pub vertices: Option<Global>,
    pub input: Option<Global>,
    /// What a hull shader gives a domain shader for the whole patch.
    pub patch: Option<Global>,
    pub output: Option<Global>,
    /// What a mesh shader has for each primitive. Its `output` is for the vertices.
    pub primitives: Option<Global>,
    /// The parameter that takes the vertices of each of a mesh shader's primitives.
    pub indices: Option<Global>,
    /// The parameter that a geometry shader appends its output to.
    pub stream: Option<Global>,
    /// How often a hull shader goes through its control points to find the values of the patch.
    pub hull_rounds: Option<u32>,
    /// The records that other functions than the entry point use too.
    statics: Vec<Global>,
}

impl Signature {
    pub fn records(&self) -> impl Iterator<Item = Global> {
        [self.vertices, self.input, self.patch, self.output, self.primitives]
            .into_iter()
            .flatten()
    }

    pub fn is_record(&self, global: Global) -> bool {
        self.records().any(|record| record == global)
    }

    pub fn is_static(&self, record: Global) -> bool {
        self.statics.contains(&record)
    }
}

/// Whether the input or output `global` must be split into scalars and vectors.
pub fn needs_flattening(module: &Module, global: Global, options: &Options) -> bool {
    let is_mesh_output =
        module.entry_points[0].stage == Stage::Mesh && module.pointer_of(global).space == Space::Output;
    // DXC drops an unused input, so of an array that was split only some locations would come back.
    let should_stay_whole =
        options.whole_varyings || options.vulkan_attributes && is_array_of_attributes(module, global);
    semantics::needs_flattening(module, global)
        && !(is_mesh_output || should_stay_whole && can_stay_whole(module, global))
}

/// Whether `global` is an array of which each element takes one location of a vertex.
fn is_array_of_attributes(module: &Module, global: Global) -> bool {
    let TypeData::Array { element, .. } = module.types.get(module.pointer_of(global).pointee) else { return false };
    is_attribute(module, global) && element.scalar().is_some_and(|scalar| scalar.bits() == 32)
}

/// Whether one member of a signature, with one semantic and one interpolation, says all about `global`.
fn can_stay_whole(module: &Module, global: Global) -> bool {
    let io = &module.globals[global].io;
    let ty = type_for_one_vertex(module, global);
    io.built_in.is_none()
        && io.component.is_none()
        && io.interpolation != Interpolation::PerVertex
        && !(is_attribute(module, global) && module.types.innermost(ty).is_matrix())
        && !has_qualified_members(module, global)
        && !module.types.contains(ty, |part| module.part_count(part) == Some(0))
}

/// Whether `global` is a block, or a struct whose members must be declared apart.
pub fn has_distinct_members(module: &Module, global: Global) -> bool {
    let block = module.types.as_struct(type_for_one_vertex(module, global));
    block.is_some_and(|it| it.io_block) || has_qualified_members(module, global)
}

/// The primitive that a geometry shader takes, and how many vertices that has.
pub fn input_primitive(module: &Module) -> (&'static str, u32) {
    let has = |mode| module.entry_points[0].mode(mode).is_some();
    if has(M::InputPoints) {
        ("point", 1)
    } else if has(M::InputLines) {
        ("line", 2)
    } else if has(M::InputLinesAdjacency) {
        ("lineadj", 4)
    } else if has(M::InputTrianglesAdjacency) {
        ("triangleadj", 6)
    } else {
        ("triangle", 3)
    }
}

/// The inputs and outputs that go into each record.
#[derive(Default)]
struct Groups {
    vertices: Vec<Global>,
    input: Vec<Global>,
    patch: Vec<Global>,
    output: Vec<Global>,
    primitives: Vec<Global>,
}

pub fn build(module: &mut Module, slots: Slots, hull_rounds: Option<u32>, options: &Options) -> Result<Signature> {
    let mut groups = sort_into_groups(module);
    for group in
        [&mut groups.vertices, &mut groups.input, &mut groups.patch, &mut groups.output, &mut groups.primitives]
    {
        settle_members(module, group, options)?;
    }
    let entry = &module.entry_points[0];
    let stage = entry.stage;
    let is_hull = stage == Stage::TessellationControl;
    let in_callees = module.globals_used(module.functions.handles().filter(|&id| id != entry.function));
    let points_in = incoming_vertex_count(module, &groups.vertices);
    let points_out = match stage {
        Stage::TessellationControl => tessellation::output_point_count(module).or(Some(1)),
        Stage::Mesh => Some(mesh::most(module, M::OutputVertices)),
        _ => None,
    };
    let patch_space = if is_hull { Space::Output } else { Space::Input };

    let mut gatherer = Gatherer { module, in_callees, statics: Vec::new() };
    let mut signature = Signature { hull_rounds, ..Signature::default() };
    if points_in.is_some() {
        signature.vertices = Some(gatherer.gather(["Vertex", "corners"], Space::Input, &groups.vertices, points_in)?);
    }
    if !groups.input.is_empty() {
        signature.input = Some(gatherer.gather(["Input", "input"], Space::Input, &groups.input, None)?);
    }
    if !groups.patch.is_empty() {
        signature.patch = Some(gatherer.gather(["Patch", "patch"], patch_space, &groups.patch, None)?);
    }
    if !groups.output.is_empty() || is_hull || stage == Stage::Geometry {
        signature.output = Some(gatherer.gather(["Output", "output"], Space::Output, &groups.output, points_out)?);
    }
    if !groups.primitives.is_empty() {
        let count = Some(mesh::most(gatherer.module, M::OutputPrimitivesEXT));
        signature.primitives =
            Some(gatherer.gather(["Primitive", "faces"], Space::Output, &groups.primitives, count)?);
    }
    signature.statics = gatherer.statics;
    signature.indices = module.globals.handles().find(|&global| mesh::is_indices(module, global));
    if stage == Stage::Geometry
        && let Some(output) = signature.output
    {
        signature.stream = Some(add_stream(module, output)?);
    }
    signature.interface = interface_of(module, &signature, slots);
    Ok(signature)
}

fn interface_of(module: &Module, signature: &Signature, slots: Slots) -> Interface {
    let stage = module.entry_points[0].stage;
    if stage == Stage::TessellationControl {
        return Interface { slots, ..Interface::default() };
    }
    let mut parameters = vec![signature.vertices, signature.input, signature.patch, signature.stream];
    parameters.extend(rays::parameter_spaces(stage).iter().map(|&space| rays::find_in(module, space)));
    if stage == Stage::Mesh {
        parameters.extend([signature.output, signature.primitives, signature.indices]);
    }
    let result = if matches!(stage, Stage::Geometry | Stage::Mesh) {
        None
    } else {
        signature.output
    };
    Interface { parameters: parameters.into_iter().flatten().collect(), result, slots }
}

fn sort_into_groups(module: &Module) -> Groups {
    let is_mesh = module.entry_points[0].stage == Stage::Mesh;
    let mut groups = Groups::default();
    for global in module.globals.handles() {
        let group = match module.pointer_of(global).space {
            Space::Output if mesh::is_indices(module, global) => continue,
            Space::Output if is_mesh && semantics::is_per_primitive(module, global) => &mut groups.primitives,
            Space::Input if is_arrayed(module, global) => &mut groups.vertices,
            Space::Input | Space::Output if raise::is_patch(module, global) => &mut groups.patch,
            Space::Input => &mut groups.input,
            Space::Output => &mut groups.output,
            _ => continue,
        };
        group.push(global);
    }
    groups
}

/// How many vertices come in, if the stage has a parameter for them.
fn incoming_vertex_count(module: &Module, inputs: &[Global]) -> Option<u32> {
    let declared = inputs
        .first()
        .and_then(|&input| module.part_count(module.pointer_of(input).pointee));
    match module.entry_points[0].stage {
        Stage::Geometry => Some(input_primitive(module).1),
        Stage::TessellationControl => declared.or(Some(1)),
        _ => declared.map(|declared| tessellation::output_point_count(module).unwrap_or(declared)),
    }
}

struct Gatherer<'a> {
    module: &'a mut Module,
    in_callees: SideTable<Global, bool>,
    statics: Vec<Global>,
}

impl Gatherer<'_> {
    fn gather(&mut self, names: [&str; 2], space: Space, globals: &[Global], count: Option<u32>) -> Result<Global> {
        let [type_name, name] = names.map(Name::from);
        let vertices = count.map(|count| self.module.number(count));
        let record = raise::gather(self.module, Record { name, type_name, space, globals, vertices })?;
        let is_hull = self.module.entry_points[0].stage == Stage::TessellationControl;
        if is_hull || globals.iter().any(|&global| self.in_callees[global]) {
            self.statics.push(record);
        }
        Ok(record)
    }
}

/// Makes a geometry shader append its `output` to a stream, and gives that.
fn add_stream(module: &mut Module, output: Global) -> Result<Global> {
    let stream = module.add_global("stream", Type::U32, Space::Input);
    module.rewrite_only(
        |op| matches!(op, Op::Raw(_)),
        |b, inst| {
            match raise::core_op(b.module, b.function[inst].op) {
                Some(spirv::Op::EmitVertex) => Native::Append.emit(b, Type::VOID, &[stream.into(), output.into()]),
                Some(spirv::Op::EndPrimitive) => Native::RestartStrip.emit(b, Type::VOID, &[stream.into()]),
                _ => return Ok(Rewrite::Keep),
            };
            Ok(Rewrite::Remove)
        },
    )?;
    Ok(stream)
}
