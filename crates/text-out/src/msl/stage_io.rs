//! Gathers a stage's inputs and outputs in the structs and parameters that Metal wants.
//!
//! ```text
//! in vec2 uv;  out vec4 color;      =>      fragment main0_out main0(main0_in in [[stage_in]])
//! color = f(uv);                            out.color = f(in.uv);
//! ```

use base::{Diagnostic, Result, Span};
use ir::{BuiltIn, Global, Interpolation, Module, Scalar, Space, Stage, Type};
use raise::Record;

use super::bindings::Added;
use super::native::Native;
use super::signature::{Attribute, Role, Signature, Struct};
use super::tessellation::is_in_record;
use super::{Options, built_ins, mesh};

/// Leaves only scalars and vectors in the structs that the entry point is to take and return.
pub fn flatten(module: &mut Module, options: &Options) -> Result<()> {
    let stage = module.entry_points[0].stage;
    if let Some(cull) = raise::find_built_in(module, BuiltIn::CullDistance, Space::Output)
        && !is_in_record(module, cull, options)
        && module.globals_used(module.functions.handles())[cull]
    {
        return Err(Diagnostic::error(module.globals[cull].span, "Metal cannot cull primitives by a distance"));
    }
    let is_in_struct = |module: &Module, global| !is_in_record(module, global, options) && stage != Stage::Mesh;
    let clip = raise::find_built_in(module, BuiltIn::ClipDistance, Space::Output);
    let clip = clip.filter(|&clip| is_in_struct(module, clip));
    raise::flatten(module, |module, global| {
        let ty = module.pointer_of(global).pointee;
        is_in_struct(module, global) && !ty.is_scalar() && !ty.is_vector()
    })?;
    if let Some(distances) = clip {
        add_clipper_output(module, distances)?;
    }
    raise::merge_components(module, |module, global| {
        let space = module.pointer_of(global).space;
        let is_attachment = matches!((stage, space), (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output));
        is_attachment && module.globals[global].io.built_in.is_none()
    })
}

/// The clipper reads an array, and a fragment shader can only read scalars, so the `distances` go out as both.
fn add_clipper_output(module: &mut Module, distances: Global) -> Result<()> {
    let array = module.add_global("", module.pointer_of(distances).pointee, Space::Output);
    module.globals[array].io.built_in = Some(BuiltIn::ClipDistance);
    raise::before_exits(module, |b| {
        let value = b.load(distances.into());
        b.store(array.into(), value);
        Ok(())
    })?;
    raise::split_whole_accesses(module, |_, pointer, _| pointer == array.into())
}

/// The inputs or the outputs: the built-ins, and then the others by their locations.
pub fn sorted(module: &Module, space: Space) -> Vec<Global> {
    let mut globals: Vec<Global> = module
        .globals
        .handles()
        .filter(|&global| module.pointer_of(global).space == space)
        .collect();
    globals.sort_by_key(|&global| {
        let io = &module.globals[global].io;
        (io.built_in.is_none(), io.built_in, io.location, io.component, io.index)
    });
    globals
}

/// Built-ins are parameters by themselves, and the others are members of one.
pub fn add_inputs(module: &mut Module, signature: &mut Signature, options: &Options) -> Result<()> {
    let mut built_ins = Vec::new();
    let mut members = Vec::new();
    for global in sorted(module, Space::Input) {
        let io = &module.globals[global].io;
        if is_in_record(module, global, options) {
            continue;
        } else if io.built_in.is_some() && io.location.is_none() {
            built_ins.push(global);
        } else {
            members.push(global);
        }
    }
    if let Some(inputs) = gather(module, signature, "in", members, options)? {
        signature.add_parameter(inputs, Role::Varyings, Some(Attribute::Word("stage_in")));
    }
    for global in built_ins {
        let attribute = attribute(module, global, options).map_err(|error| error.or_at(module.globals[global].span))?;
        signature.add_parameter(global, Role::Plain, Some(attribute));
    }
    Ok(())
}

/// The outputs are members of the result. A mesh shader fills a struct for each vertex and each primitive instead.
pub fn add_outputs(
    module: &mut Module,
    signature: &mut Signature,
    added: &[(Added, Global)],
    options: &Options,
) -> Result<()> {
    let mut outputs = sorted(module, Space::Output);
    outputs.retain(|&global| matches!(signature.roles[global], Role::Plain));
    if let Some(mesh) = Added::Mesh.among(added) {
        let (of_primitive, of_vertex) = outputs.into_iter().partition(|&it| module.globals[it].io.per_primitive);
        let vertex = gather(module, signature, "out", of_vertex, options)?;
        let primitive = gather(module, signature, "primitive_out", of_primitive, options)?;
        for (setter, variable) in [(Native::SetVertex, vertex), (Native::SetPrimitive, primitive)] {
            if let Some(variable) = variable {
                signature.add_variable(variable, Role::Varyings);
                mesh::pass_struct(module, setter, variable)?;
            }
        }
        signature.add_parameter(mesh, Role::Mesh { vertex, primitive }, None);
        return Ok(());
    }

    // A vertex function that returns anything must return a position.
    let needs_position = module.entry_points[0].stage != Stage::Fragment && !outputs.is_empty();
    if needs_position && raise::find_built_in(module, BuiltIn::Position, Space::Output).is_none() {
        outputs.insert(0, raise::built_in(module, BuiltIn::Position, Space::Output, Type::vector(Scalar::F32, 4)));
    }
    if let Some(result) = gather(module, signature, "out", outputs, options)? {
        signature.add_variable(result, Role::Varyings);
        signature.interface.result = Some(result);
    }
    Ok(())
}

/// Makes the struct called `name`, unless there are no `members`.
fn gather(
    module: &mut Module,
    signature: &mut Signature,
    name: &str,
    members: Vec<Global>,
    options: &Options,
) -> Result<Option<Global>> {
    let Some(&first) = members.first() else { return Ok(None) };
    for &member in &members {
        let attribute = member_attribute(module, member, options);
        signature.attributes[member] = Some(attribute.map_err(|error| error.or_at(module.globals[member].span))?);
    }
    let space = module.pointer_of(first).space;
    let record = Record { name: name.into(), type_name: name.into(), space, globals: &members, vertices: None };
    let global = raise::gather(module, record)?;
    signature.structs.push(Struct { global, members });
    Ok(Some(global))
}

fn member_attribute(module: &Module, global: Global, options: &Options) -> Result<Attribute> {
    let attribute = attribute(module, global, options)?;
    if module.globals[global].io.interpolation == Interpolation::PerVertex {
        return Err(Diagnostic::unsupported(Span::NONE, "reading an input at each vertex in MSL"));
    }
    match module.pointer_of(global).pointee.scalar() {
        Some(Scalar::F64) => Err(Diagnostic::error(Span::NONE, "Metal has no 64-bit floats")),
        Some(Scalar::I64 | Scalar::U64) => {
            Err(Diagnostic::error(Span::NONE, "Metal has no inputs or outputs of 64 bits"))
        }
        _ => Ok(attribute),
    }
}

fn attribute(module: &Module, global: Global, options: &Options) -> Result<Attribute> {
    let io = &module.globals[global].io;
    let location = io.location.unwrap_or(0);
    let component = io.component.unwrap_or(0);
    let too_high = |range| Diagnostic::error(Span::NONE, format!("Metal has {range}, and this is number {location}"));
    Ok(match (io.built_in, module.entry_points[0].stage, module.pointer_of(global).space) {
        (Some(BuiltIn::ClipDistance), ..) if io.location.is_some() => Attribute::Clip(4 * location + component),
        (Some(BuiltIn::CullDistance), ..) => Attribute::Cull(4 * location + component),
        (Some(BuiltIn::Position), ..) if io.invariant => {
            options.require("an invariant position", [(2, 1); 2])?;
            Attribute::Word("position, invariant")
        }
        (Some(kind), _, space) => Attribute::Word(built_ins::attribute(module, kind, space, options)?),
        (None, Stage::Vertex, Space::Input) if location > 30 => return Err(too_high("vertex attributes 0 to 30")),
        (None, Stage::Vertex, Space::Input) => Attribute::VertexInput(location),
        (None, Stage::Fragment, Space::Output) if location > 7 => return Err(too_high("colour outputs 0 to 7")),
        (None, Stage::Fragment, Space::Output) => Attribute::Color { location, index: io.index },
        (None, ..) => Attribute::Varying { location, component },
    })
}
