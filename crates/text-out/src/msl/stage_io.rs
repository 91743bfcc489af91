//! Gathers a stage's inputs and outputs in the structs and parameters that Metal wants.
//!
//! ```text
//! in vec2 uv;  out vec4 color;      =>      fragment main0_out main0(main0_in in [[stage_in]])
//! color = f(uv);                            out.color = f(in.uv);
//! ```

use base::{Diagnostic, Result, Span, Warning};
use ir::{BuiltIn, Global, Interpolation, Module, Scalar, Space, Stage, Type};
use raise::Record;

use super::added::Added;
use super::native::Native;
use super::signature::{Attribute, Role, Signature, Struct, add_placeholder};
use super::tessellation::{is_in_record, takes_attributes};
use super::{Options, Rasterization, built_ins, mesh, records};

/// Metal cannot cull by a distance. Where SPIRV-Cross's interface is wanted, the distances are only handed on.
pub fn check_culling(module: &Module, options: &Options) -> Result<Option<Diagnostic>> {
    let Some(cull) = raise::find_built_in(module, BuiltIn::CullDistance, Space::Output) else { return Ok(None) };
    if is_in_record(module, cull, options) || !module.globals_used(module.functions.handles())[cull] {
        return Ok(None);
    }
    let (span, message) = (module.globals[cull].span, "Metal cannot cull primitives by a distance");
    if options.spirv_cross_interface {
        Ok(Some(Diagnostic::warning(Warning::TargetLacks, span, message)))
    } else {
        Err(Diagnostic::error(span, message))
    }
}

/// Leaves only scalars and vectors in the structs that the entry point is to take and return.
pub fn flatten(module: &mut Module, options: &Options) -> Result<()> {
    let stage = module.entry_points[0].stage;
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
        let is_attachment = matches!((stage, space), (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output))
            || space == Space::Input && takes_attributes(module, options);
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
    let mut globals: Vec<Global> = raise::globals_in(module, space).collect();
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
    let mut vertices = Vec::new();
    for global in sorted(module, Space::Input) {
        let io = &module.globals[global].io;
        if is_in_record(module, global, options) {
            vertices.push(global);
        } else if io.built_in.is_some() && io.location.is_none() {
            built_ins.push(global);
        } else {
            members.push(global);
        }
    }
    if takes_attributes(module, options) && !vertices.is_empty() {
        add_patch(module, signature, members, vertices, &mut built_ins, options)?;
    } else if !members.is_empty() {
        add_stage_in(module, signature, members, options)?;
    }
    for global in built_ins {
        let attribute = attribute(module, global, options).map_err(|error| error.or_at(module.globals[global].span))?;
        signature.add_parameter(global, Role::Plain, Some(attribute));
    }
    Ok(())
}

fn add_stage_in(
    module: &mut Module,
    signature: &mut Signature,
    members: Vec<Global>,
    options: &Options,
) -> Result<Global> {
    let inputs = gather(module, signature, "in", Space::Input, members, options)?;
    signature.add_parameter(inputs, Role::Varyings, Some(Attribute::Word("stage_in")));
    Ok(inputs)
}

/// The inputs of a stage of tessellation that takes attributes. It takes the count of `vertices` out of `built_ins`.
fn add_patch(
    module: &mut Module,
    signature: &mut Signature,
    members: Vec<Global>,
    vertices: Vec<Global>,
    built_ins: &mut Vec<Global>,
    options: &Options,
) -> Result<()> {
    if module.entry_points[0].stage == Stage::TessellationControl {
        add_stage_in(module, signature, members, options)?;
        let record = records::gather(module, signature, "vertices_in", vertices)?;
        signature.add_parameter(record, Role::SharedRecord, Some(Attribute::Threadgroup(0)));
        return Ok(());
    }
    add_attributes(module, signature, &vertices, options)?;
    let record = records::gather(module, signature, "vertices_in", vertices)?;
    let inputs = add_stage_in(module, signature, members, options)?;
    let member = add_placeholder(module, "control_points");
    signature.roles[member] = Role::ControlPointsMember { record };
    if let Some(declared) = signature.structs.last_mut() {
        declared.members.push(member);
    }
    signature.add_variable(record, Role::ControlPoints { inputs, member });
    if let Some(count) = raise::find_built_in(module, BuiltIn::PatchVertices, Space::Input) {
        built_ins.retain(|&global| global != count);
        signature.add_variable(count, Role::ControlPointCount { record });
    }
    Ok(())
}

/// The outputs are members of the result. A mesh shader fills a struct for each vertex and each primitive instead.
pub fn add_outputs(
    module: &mut Module,
    signature: &mut Signature,
    added: &[(Added, Global)],
    rasterization: Rasterization,
    options: &Options,
) -> Result<()> {
    let mut outputs = sorted(module, Space::Output);
    outputs.retain(|&global| matches!(signature.roles[global], Role::Plain));
    if let Some(mesh) = Added::Mesh.among(added) {
        let (of_primitive, of_vertex) = outputs.into_iter().partition(|&it| module.globals[it].io.per_primitive);
        let mut gather_any = |name, members: Vec<Global>| {
            (!members.is_empty())
                .then(|| gather(module, signature, name, Space::Output, members, options))
                .transpose()
        };
        let vertex = gather_any("out", of_vertex)?;
        let primitive = gather_any("primitive_out", of_primitive)?;
        for (setter, variable) in [(Native::SetVertex, vertex), (Native::SetPrimitive, primitive)] {
            if let Some(variable) = variable {
                signature.add_variable(variable, Role::Varyings);
                mesh::pass_struct(module, setter, variable)?;
            }
        }
        signature.add_parameter(mesh, Role::Mesh { vertex, primitive }, None);
        return Ok(());
    }

    if outputs.is_empty() {
        return Ok(());
    }
    let stage = module.entry_points[0].stage;
    let has_position = raise::find_built_in(module, BuiltIn::Position, Space::Output).is_some();
    let counts = if stage == Stage::Vertex { Added::Counts.among(added) } else { None };
    let is_returned = match rasterization {
        _ if stage == Stage::Fragment => true,
        Rasterization::On => counts.is_none(),
        Rasterization::IfPositioned => counts.is_none() && has_position,
        Rasterization::Off => false,
    };
    // A vertex function that returns anything must return a position.
    if is_returned && stage != Stage::Fragment && !has_position {
        outputs.insert(0, raise::built_in(module, BuiltIn::Position, Space::Output, Type::vector(Scalar::F32, 4)));
    }
    if options.spirv_cross_interface {
        outputs.sort_by_key(|&output| module.globals[output].io.built_in.is_some());
    }
    let result = gather(module, signature, "out", Space::Output, outputs, options)?;
    match counts {
        Some(counts) => records::capture(module, signature, result, counts),
        None => signature.add_variable(result, Role::Varyings),
    }
    signature.interface.result = is_returned.then_some(result);
    Ok(())
}

/// Makes the struct called `name`.
fn gather(
    module: &mut Module,
    signature: &mut Signature,
    name: &str,
    space: Space,
    members: Vec<Global>,
    options: &Options,
) -> Result<Global> {
    add_attributes(module, signature, &members, options)?;
    let record = Record { name: name.into(), type_name: name.into(), space, globals: &members, vertices: None };
    let global = raise::gather(module, record)?;
    signature.structs.push(Struct { global, members });
    Ok(global)
}

fn add_attributes(module: &Module, signature: &mut Signature, members: &[Global], options: &Options) -> Result<()> {
    for &member in members {
        let attribute = member_attribute(module, member, options);
        signature.attributes[member] = Some(attribute.map_err(|error| error.or_at(module.globals[member].span))?);
    }
    Ok(())
}

fn member_attribute(module: &Module, global: Global, options: &Options) -> Result<Attribute> {
    let attribute = attribute(module, global, options)?;
    if module.globals[global].io.interpolation == Interpolation::PerVertex {
        return Err(Diagnostic::unsupported(Span::NONE, "reading an input at each vertex in MSL"));
    }
    match raise::element_of(module, global).scalar() {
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
        (None, Stage::Fragment, Space::Input) => Attribute::Varying { location, component },
        (None, _, Space::Input) if location > 30 => return Err(too_high("vertex attributes 0 to 30")),
        (None, _, Space::Input) => Attribute::VertexInput(location),
        (None, Stage::Fragment, Space::Output) if location > 7 => return Err(too_high("colour outputs 0 to 7")),
        (None, Stage::Fragment, Space::Output) => Attribute::Color { location, index: io.index },
        (None, ..) => Attribute::Varying { location, component },
    })
}
