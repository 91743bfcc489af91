//! Gathers a stage's inputs and outputs in the structs that the entry point takes and returns, and gives each member
//! its place, its semantic and its interpolation.
//!
//! ```text
//! in vec2 uv;  in vec4 gl_FragCoord;      =>      struct Input { float2 uv : TEXCOORD0; float4 FragCoord : SV_Position; };
//! ```

use base::{Diagnostic, HashSet, Name, Result, SideTable, Span};
use ir::{
    BuiltIn as B, ExecutionMode as M, Global, Interpolation, Io, Module, Op, Rewrite, Sampling, Space, Stage, Type,
};
use raise::slots::Slots;
use raise::{Interface, Record, is_arrayed};

use super::native::Native;
use super::{Options, built_ins, tessellation};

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

/// Whether the input or output `global` must be split into scalars and vectors.
pub fn needs_flattening(module: &Module, global: Global) -> bool {
    let io = &module.globals[global].io;
    // An element stays as the source had it, but `GetAttributeAtVertex` takes no arrays.
    if io.element.is_some() && io.interpolation != Interpolation::PerVertex {
        return false;
    }
    let ty = type_for_one_vertex(module, global);
    !ty.is_scalar() && !ty.is_vector() && !tessellation::is_level(module, global)
}

fn type_for_one_vertex(module: &Module, global: Global) -> Type {
    let ty = module.pointer_of(global).pointee;
    if is_arrayed(module, global) {
        module.types.part(ty, 0).unwrap_or(ty)
    } else {
        ty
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

/// Puts the members of one record in order, and leaves in each what it is to be declared with.
fn settle_members(module: &mut Module, members: &mut [Global], options: &Options) -> Result<()> {
    members.sort_by_key(|&member| {
        let io = &module.globals[member].io;
        let position = io.element.map_or(u32::MAX, |element| element.position);
        (position, rank(io.built_in), io.built_in, io.location, io.index)
    });
    // Semantics that came with the source are kept, unless that would leave a member without one of its own.
    let mut seen = HashSet::default();
    let mut varyings = members
        .iter()
        .map(|&member| &module.globals[member].io)
        .filter(|io| io.built_in.is_none());
    let all_have_semantics =
        varyings.all(|io| is_user_semantic(&io.semantic) && seen.insert(io.semantic.to_ascii_uppercase()));

    for &member in &*members {
        let data = &module.globals[member];
        let semantic = match data.io.built_in {
            Some(kind) => system_semantic(module, member, kind, options).map_err(|error| error.or_at(data.span))?,
            None if is_render_target(module, member) => {
                format!("SV_Target{}", data.io.location.unwrap_or(0) + data.io.index.unwrap_or(0)).into()
            }
            None if all_have_semantics || data.io.element.is_some() => data.io.semantic.clone(),
            None => format!("TEXCOORD{}", data.io.location.unwrap_or(0)).into(),
        };
        let (interpolation, sampling) = interpolation(module, member);
        let data = &mut module.globals[member];
        data.io = Io { semantic, interpolation, sampling, ..data.io };
        if let Some(kind) = data.io.built_in {
            data.name = kind.to_string().into();
        } else if data.name.is_empty() {
            data.name = "value".into();
        }
    }
    Ok(())
}

/// Where a member stands in its struct. Direct3D links stages by the order of their members, and a stage may leave out
/// the last ones, so the less likely a pixel shader is to read something, the later it goes.
fn rank(built_in: Option<B>) -> u32 {
    match built_in {
        None => 0,
        Some(B::Position | B::FragCoord) => 1,
        Some(B::Layer | B::ViewportIndex) => 2,
        Some(B::ClipDistance | B::CullDistance) => 3,
        Some(B::PrimitiveShadingRateKHR | B::ShadingRateKHR) => 4,
        // FXC wants what the hardware may generate after all that is passed on (error X4576).
        Some(_) => 5,
    }
}

fn is_render_target(module: &Module, global: Global) -> bool {
    module.entry_points[0].stage == Stage::Fragment && module.pointer_of(global).space == Space::Output
}

fn system_semantic(module: &Module, global: Global, kind: B, options: &Options) -> Result<Name> {
    let io = &module.globals[global].io;
    let stem = match kind {
        B::ClipDistance => "SV_ClipDistance",
        B::CullDistance => "SV_CullDistance",
        _ => {
            let semantic = built_ins::semantic(module, kind, options)?;
            // The source's own may end in an index.
            let is_own = io.element.is_some() && is_system_semantic(&io.semantic);
            return Ok(if is_own { io.semantic.clone() } else { semantic.into() });
        }
    };
    if io.component > Some(0) {
        let what = "more than one clip or cull distance as a geometry shader's input in HLSL";
        return Err(Diagnostic::unsupported(Span::NONE, what));
    }
    let index = io.location.unwrap_or(0);
    // An element may be an array, and its index is only a name.
    let is_too_far = if io.element.is_some() { scalar_count(module, global) > 8 } else { index > 1 };
    if is_too_far {
        return Err(Diagnostic::error(Span::NONE, "HLSL has no more than 8 clip or cull distances"));
    }
    Ok(format!("{stem}{index}").into())
}

fn scalar_count(module: &Module, global: Global) -> u32 {
    let ty = type_for_one_vertex(module, global);
    let vectors = if module.types.is_array(ty) { module.part_count(ty).unwrap_or(1) } else { 1 };
    vectors.saturating_mul(module.types.innermost(ty).lanes())
}

/// The modifiers that `global` is declared with.
fn interpolation(module: &Module, global: Global) -> (Interpolation, Sampling) {
    let io = &module.globals[global].io;
    let pointer = module.pointer_of(global);
    let is_attribute = module.entry_points[0].stage == Stage::Vertex && pointer.space == Space::Input;
    let is_float = module.types.innermost(pointer.pointee).is_float();
    match io.built_in {
        Some(_) if io.element.is_some() => (io.interpolation, io.sampling),
        Some(B::FragCoord) if io.sampling != Sampling::Center => (Interpolation::Linear, io.sampling),
        Some(B::BaryCoordNoPerspKHR) => (Interpolation::Linear, Sampling::Center),
        Some(_) => Default::default(),
        None if is_attribute || is_render_target(module, global) => Default::default(),
        // HLSL takes no other word beside this one.
        None if io.interpolation == Interpolation::Flat || !is_float => (Interpolation::Flat, Sampling::Center),
        None => (io.interpolation, io.sampling),
    }
}

fn is_system_semantic(text: &str) -> bool {
    text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"))
}

/// Whether `text` is an identifier, and not that of a system value.
fn is_user_semantic(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !is_system_semantic(text)
}
