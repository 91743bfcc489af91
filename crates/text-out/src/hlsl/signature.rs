//! Gathers a stage's inputs and outputs in the structs that the entry point takes and returns, and gives each member
//! its place, its semantic and its interpolation.
//!
//! ```text
//! in vec2 uv;  in vec4 gl_FragCoord;      =>      struct Input { float2 uv : TEXCOORD0; float4 FragCoord : SV_Position; };
//! ```

use base::{Name, Result, SideTable};
use ir::{ExecutionMode as M, Global, Module, Op, Rewrite, Space, Stage, Type};
use raise::slots::Slots;
use raise::{Interface, Record, is_arrayed};

use super::native::Native;
use super::semantics::settle_members;
use super::{Options, tessellation};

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
    /// The parameter that a geometry shader appends its output to.
    pub stream: Option<Global>,
    /// How often a hull shader goes through its control points to find the values of the patch.
    pub hull_rounds: Option<u32>,
    /// The records that other functions than the entry point use too.
    statics: Vec<Global>,
}

impl Signature {
    pub fn records(&self) -> impl Iterator<Item = Global> {
        [self.vertices, self.input, self.patch, self.output].into_iter().flatten()
    }

    pub fn is_record(&self, global: Global) -> bool {
        self.records().any(|record| record == global)
    }

    pub fn is_static(&self, record: Global) -> bool {
        self.statics.contains(&record)
    }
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
}

pub fn build(module: &mut Module, slots: Slots, hull_rounds: Option<u32>, options: &Options) -> Result<Signature> {
    let mut groups = sort_into_groups(module);
    for group in [&mut groups.vertices, &mut groups.input, &mut groups.patch, &mut groups.output] {
        settle_members(module, group, options)?;
    }
    let entry = &module.entry_points[0];
    let stage = entry.stage;
    let is_hull = stage == Stage::TessellationControl;
    let in_callees = module.globals_used(module.functions.handles().filter(|&id| id != entry.function));
    let points_in = incoming_vertex_count(module, &groups.vertices);
    let points_out = is_hull.then(|| tessellation::output_point_count(module).unwrap_or(1));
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
    signature.statics = gatherer.statics;

    signature.interface.slots = slots;
    if stage == Stage::Geometry
        && let Some(output) = signature.output
    {
        signature.stream = Some(add_stream(module, output)?);
    } else if !is_hull {
        signature.interface.result = signature.output;
    }
    if !is_hull {
        let parameters = [signature.vertices, signature.input, signature.patch, signature.stream];
        signature.interface.parameters = parameters.into_iter().flatten().collect();
    }
    Ok(signature)
}

fn sort_into_groups(module: &Module) -> Groups {
    let mut groups = Groups::default();
    for (global, data) in module.globals.iter() {
        let group = match module.pointer_of(global).space {
            Space::Input if is_arrayed(module, global) => &mut groups.vertices,
            Space::Input | Space::Output if data.io.patch => &mut groups.patch,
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
            let Op::Raw(raw) = b.function[inst].op else { return Ok(Rewrite::Keep) };
            match b.module.raws[raw].core() {
                Some(spirv::Op::EmitVertex) => Native::Append.emit(b, Type::VOID, &[stream.into(), output.into()]),
                Some(spirv::Op::EndPrimitive) => Native::RestartStrip.emit(b, Type::VOID, &[stream.into()]),
                _ => return Ok(Rewrite::Keep),
            };
            Ok(Rewrite::Remove)
        },
    )?;
    Ok(stream)
}
