//! wgpu's task and mesh shaders, which leave their results in the workgroup's memory for an ending to hand on.
//!
//! ```text
//! @mesh(output) fn main() { body }      =>      body; barrier; SetMeshOutputs(counts); copy the vertices and primitives
//! @task fn main() -> vec3u { body }     =>      body, in which the first invocation keeps its result; barrier; EmitMeshTasks
//! ```

use base::{Diagnostic, Result, Span};
use ir::{Builder, BuiltIn, Effect, EntryPoint, ExecutionMode, Global, Inst, Op, Semantics, Space, Stage, Type, Value};

use super::entry::{self, Port};
use super::workgroup::Share;
use super::{Checker, expression, fail, interface};
use crate::builtin::barrier;
use crate::syntax::tree::{Attribute, AttributeKind, Function, List};
use crate::types::{Array, Length, Ty, space_name};

const TOPOLOGIES: [(BuiltIn, ExecutionMode); 3] = [
    (BuiltIn::PrimitivePointIndicesEXT, ExecutionMode::OutputPoints),
    (BuiltIn::PrimitiveLineIndicesEXT, ExecutionMode::OutputLinesEXT),
    (BuiltIn::PrimitiveTriangleIndicesEXT, ExecutionMode::OutputTrianglesEXT),
];

/// What all invocations do together, once each has returned.
pub struct Ending {
    /// Around the body, which `return` leaves.
    scope: Inst,
    share: Share,
    /// In the workgroup's memory.
    results: Global,
    kind: Kind,
}

enum Kind {
    Task {
        payload: Option<Global>,
    },
    /// The vertices, and the primitives.
    Mesh([Elements; 2]),
}

/// The vertices or the primitives of a mesh.
struct Elements {
    /// The members of the results that hold them, and their number.
    array: u32,
    count: u32,
    most: u32,
    /// The array of outputs for each member of one.
    outputs: Vec<Global>,
}

/// Declares the outputs, and opens the scope of the body.
pub fn begin(
    c: &mut Checker,
    entry: &mut EntryPoint,
    function: &Function,
    attributes: List<Attribute>,
) -> Result<Ending> {
    let span = function.name.span;
    let payload = variable(c, attributes, AttributeKind::Payload, Space::TaskPayloadWorkgroupEXT)?;
    let payload = payload.map(|(global, _)| global);
    entry.interface.extend(payload);
    let (results, kind) = match (variable(c, attributes, AttributeKind::Mesh, Space::Workgroup)?, c.body.result) {
        (Some(_), Some(_)) => return fail(span, "a mesh shader returns nothing"),
        (Some((results, ty)), None) => (results, Kind::Mesh(declare_mesh(c, entry, ty, span)?)),
        (None, Some(ty))
            if interface::slot(c, function.result_attributes, ty, span)?
                .is_some_and(|slot| slot.is("mesh_task_size")) =>
        {
            (
                c.b.module.add_global("mesh_task_size", ty.numeric(), Space::Workgroup),
                Kind::Task { payload },
            )
        }
        (None, _) => return fail(span, "a task shader must return `@builtin(mesh_task_size)`"),
    };
    let share = Share::load(&mut c.b, entry);
    let scope = c.b.reserve();
    c.b.begin_block();
    Ok(Ending { scope, share, results, kind })
}

/// The variable that the attribute of this kind names, if there is one.
fn variable(
    c: &mut Checker,
    attributes: List<Attribute>,
    kind: AttributeKind,
    space: Space,
) -> Result<Option<(Global, Ty)>> {
    let Some(attribute) = c.tree.attribute(attributes, kind) else { return Ok(None) };
    let named = expression::check(c, c.tree[attribute.arguments][0])?;
    match named.value {
        Value::Global(global) if named.view.is_some_and(|view| view.space == space) => Ok(Some((global, named.ty))),
        _ => fail(named.span, format!("expected the name of a `var<{}>`", space_name(space))),
    }
}

fn declare_mesh(c: &mut Checker, entry: &mut EntryPoint, ty: Ty, span: Span) -> Result<[Elements; 2]> {
    let malformed = || {
        let members = "`vertices`, `primitives`, `vertex_count` and `primitive_count`";
        Diagnostic::error(span, format!("a mesh is a struct of the built-in values {members}"))
    };
    let members = if matches!(ty, Ty::Struct(_)) {
        entry::ports(c, "".into(), List::default(), ty, span)?
    } else {
        Vec::new()
    };
    let find = |name| {
        members
            .iter()
            .find(|port| members.len() == 4 && port.slot.is(name))
            .and_then(|port| port.member)
    };
    let mut declare = |array, count, mode| {
        let (array, count) = find(array).zip(find(count)).ok_or_else(malformed)?;
        let Some(Array { element, length: Length::Fixed(most) }) =
            c.types.part(ty, array).and_then(|it| c.types.as_array(it))
        else {
            return Err(malformed());
        };
        entry.set_mode(mode, &[most]);
        let mut ports = entry::ports(c, "".into(), List::default(), element, span)?;
        if mode == ExecutionMode::OutputVertices {
            check_vertex(&ports, span)?;
        } else {
            entry.set_mode(check_primitive(&mut ports, span)?, &[]);
        }
        let mut outputs = Vec::new();
        for port in &mut ports {
            entry::check_port(port, Stage::Mesh, Space::Output)?;
            port.ty = c.b.module.array(port.ty, most);
            outputs.push(entry::declare(&mut c.b, entry, port, Space::Output));
        }
        Ok((Elements { array, count, most, outputs }, ports))
    };
    let (vertices, of_vertices) = declare("vertices", "vertex_count", ExecutionMode::OutputVertices)?;
    let (primitives, of_primitives) = declare("primitives", "primitive_count", ExecutionMode::OutputPrimitivesEXT)?;
    interface::check_distinct(of_vertices.iter().chain(&of_primitives).map(|port| &port.slot))?;
    Ok([vertices, primitives])
}

fn belongs_to_primitive(port: &Port) -> bool {
    let io = &port.slot.io;
    io.per_primitive || !matches!(io.built_in, None | Some(BuiltIn::Position | BuiltIn::ClipDistance))
}

fn check_vertex(ports: &[Port], span: Span) -> Result<()> {
    if let Some(port) = ports.iter().find(|port| belongs_to_primitive(port)) {
        return fail(port.slot.span, "this cannot be part of a mesh's vertex");
    }
    if !ports.iter().any(|port| port.slot.is("position")) {
        return fail(span, "a mesh's vertex needs `@builtin(position)`");
    }
    Ok(())
}

/// Gives the topology. The indices are the one output of a primitive that the IR does not mark as such.
fn check_primitive(ports: &mut [Port], span: Span) -> Result<ExecutionMode> {
    let mut modes = Vec::new();
    for port in ports {
        if !belongs_to_primitive(port) {
            return fail(
                port.slot.span,
                "a location of a mesh's primitive needs `@per_primitive`, and a position is a vertex's",
            );
        }
        let topology = TOPOLOGIES.iter().find(|&&(indices, _)| port.slot.io.built_in == Some(indices));
        port.slot.io.per_primitive = topology.is_none();
        modes.extend(topology.map(|&(_, mode)| mode));
    }
    match *modes {
        [mode] => Ok(mode),
        _ => fail(
            span,
            "a mesh's primitive needs one of `point_index`, `line_indices` and `triangle_indices`",
        ),
    }
}

impl Ending {
    /// Emits a `return`.
    pub fn leave(&self, b: &mut Builder, result: Option<Value>) {
        if let Some(size) = result {
            self.share.if_first(b, |b| b.store(self.results.into(), size));
        }
        b.exit(Op::Break(self.scope));
    }

    /// Closes the scope of the body, and hands the results on.
    pub fn finish(self, b: &mut Builder) {
        let body = b.end_block();
        b.finish(self.scope, Op::Scope(body), &[]);
        barrier(b, Semantics::WORKGROUP);
        let results = self.results.into();
        match self.kind {
            Kind::Task { payload } => {
                let size = b.load(results);
                let mut operands: ir::Operands = (0..3).map(|axis| b.extract(size, axis)).collect();
                operands.extend(payload.map(Value::from));
                b.raw(spirv::Op::EmitMeshTasksEXT, Effect::Write, Type::VOID, &operands);
                b.exit(Op::Unreachable);
            }
            Kind::Mesh(mesh) => {
                let counts = mesh.each_ref().map(|elements| {
                    let count = b.access(results, elements.count);
                    let operands = [b.load(count), b.number(elements.most)];
                    b.op(Op::Min, &operands)
                });
                b.raw(spirv::Op::SetMeshOutputsEXT, Effect::Write, Type::VOID, &counts);
                for (elements, count) in mesh.iter().zip(counts) {
                    self.share.each(b, count, &|b, index| elements.copy(b, results, index));
                }
            }
        }
    }
}

impl Elements {
    fn copy(&self, b: &mut Builder, results: Value, index: Value) {
        let array = b.access(results, self.array);
        let element = b.element(array, index);
        for (&output, member) in self.outputs.iter().zip(0..) {
            let source = b.access(element, member);
            let value = b.load(source);
            let target = b.element(output.into(), index);
            b.store(target, value);
        }
    }
}

/// A mesh shader only reads its payload.
pub fn note_write(c: &mut Checker, space: Space, span: Span) {
    if space == Space::TaskPayloadWorkgroupEXT {
        c.restrict(&[Stage::Task], "a write to the payload", span);
    }
}

/// An entry point may use only the payload that its attribute names.
pub fn check_payloads(c: &Checker, entry: &EntryPoint, mut used: impl Iterator<Item = Global>) -> Result<()> {
    let module = &*c.b.module;
    let is_payload = |global| module.pointer_of(global).space == Space::TaskPayloadWorkgroupEXT;
    match used.find(|&global| is_payload(global) && !entry.interface.contains(&global)) {
        Some(global) => fail(c.b.function.span, format!("this needs `@payload({})`", module.globals[global].name)),
        None => Ok(()),
    }
}
