//! Entry points: parameters become loads of inputs, the result becomes stores to outputs, and a prologue gives
//! variables their first values.

use base::{Diagnostic, Handle, HashMap, HashSet, Name, Result, Span};
use ir::{Builder, BuiltIn, Const, EntryPoint, Global, Interpolation, Io, Op, Scalar, Space, Stage, Type, Value};

use super::interface::{self, Slot};
use super::{Checker, Meaning, Operand, Phase, Variable, convert, expression, fail, mesh, specializable, workgroup};
use crate::syntax::tree::{Attribute, AttributeKind, Decl, Extension, Function, List, Local};
use crate::types::{Origin, Ty, is_shared};

/// Where the result of an entry point, or one member of it, goes.
#[derive(Clone, Copy)]
pub struct Output {
    global: Global,
    member: Option<u32>,
}

/// A parameter or the result, or a member of one.
pub struct Port {
    pub name: Name,
    pub ty: Type,
    pub slot: Slot,
    pub member: Option<u32>,
}

pub fn stage_named(kind: AttributeKind) -> Option<Stage> {
    Some(match kind {
        AttributeKind::Vertex => Stage::Vertex,
        AttributeKind::Fragment => Stage::Fragment,
        AttributeKind::Compute => Stage::Compute,
        AttributeKind::Task => Stage::Task,
        AttributeKind::Mesh => Stage::Mesh,
        _ => return None,
    })
}

/// The stage that a function's attributes name, which makes it an entry point.
pub fn stage(c: &Checker, attributes: List<Attribute>) -> Result<Option<Stage>> {
    let mut found = None;
    for attribute in &c.tree[attributes] {
        let Some(stage) = stage_named(attribute.kind) else { continue };
        if matches!(stage, Stage::Task | Stage::Mesh) {
            c.require(Extension::MeshShader, attribute.span)?;
        }
        if found.is_some() {
            return fail(attribute.span, "a function can have only one stage");
        }
        found = Some(stage);
    }
    Ok(found)
}

/// Declares the inputs and outputs, and binds the parameters.
pub fn begin(
    c: &mut Checker,
    function: &Function,
    attributes: List<Attribute>,
    stage: Stage,
    parameters: &[Ty],
) -> Result<EntryPoint> {
    let tree = c.tree;
    let span = function.name.span;
    // The function is added once it has been checked, and nothing else is before then.
    let handle = Handle::from_index(c.b.module.functions.len());
    let mut entry = EntryPoint::new(c.b.function.name.clone(), stage, handle);
    if stage.has_workgroups() {
        entry.workgroup_size = Some(workgroup_size(c, attributes, span)?);
    }
    let mut inputs = Vec::new();
    for (index, (field, &ty)) in tree[function.parameters].iter().zip(parameters).enumerate() {
        let name = tree.names.name(field.name.symbol);
        let ports = ports(c, name.clone(), field.attributes, ty, field.name.span)?;
        for port in &ports {
            check_port(port, stage, Space::Input)?;
        }
        let parts: ir::Operands = ports.iter().map(|port| load_input(&mut c.b, &mut entry, port)).collect();
        let value = if matches!(ty, Ty::Struct(_)) {
            c.b.construct(c.types.facts(ty).ir, &parts)
        } else {
            parts[0]
        };
        c.locals[Local::from_index(index)] = Some(Operand::new(value, ty, Phase::Runtime, span));
        inputs.extend(ports);
    }
    interface::check_distinct(inputs.iter().map(|port| &port.slot))?;
    if matches!(stage, Stage::Task | Stage::Mesh) {
        c.body.ending = Some(mesh::begin(c, &mut entry, function, attributes)?);
    } else {
        declare_outputs(c, &mut entry, function)?;
    }
    Ok(entry)
}

fn declare_outputs(c: &mut Checker, entry: &mut EntryPoint, function: &Function) -> Result<()> {
    let span = function.name.span;
    let stage = entry.stage;
    let outputs = match c.body.result {
        Some(ty) => ports(c, format!("{}_output", entry.name).into(), function.result_attributes, ty, span)?,
        None => Vec::new(),
    };
    interface::check_distinct(outputs.iter().map(|port| &port.slot))?;
    if stage == Stage::Vertex && outputs.iter().all(|port| port.slot.io.built_in != Some(BuiltIn::Position)) {
        return fail(span, "a vertex shader must return `@builtin(position)`");
    }
    for port in &outputs {
        check_port(port, stage, Space::Output)?;
        if let Some(mode) = port.slot.depth_mode {
            entry.set_mode(mode, &[]);
        }
        let global = declare(&mut c.b, entry, port, Space::Output);
        c.body.outputs.push(Output { global, member: port.member });
    }
    Ok(())
}

fn workgroup_size(c: &mut Checker, attributes: List<Attribute>, span: Span) -> Result<[Const; 3]> {
    let tree = c.tree;
    let Some(attribute) = tree.attribute(attributes, AttributeKind::WorkgroupSize) else {
        return fail(span, "this entry point needs `@workgroup_size`");
    };
    let mut extents = Vec::new();
    for &argument in &tree[attribute.arguments] {
        extents.push(expression::value(c, argument)?);
    }
    let ty = convert::common_integer(&extents);
    let mut size = [c.b.module.number(1u32); 3];
    for (slot, extent) in size.iter_mut().zip(extents) {
        let extent = convert::to_type(c, extent, ty)?;
        convert::no_later_than(&extent, Phase::Override)?;
        if extent.phase == Phase::Const && convert::constant_integer(c, &extent)? < 1 {
            return fail(extent.span, "a workgroup's size must be at least 1");
        }
        let unsigned = c.b.bitcast(extent.value, Type::U32);
        let constant = specializable::as_constant(&mut c.b, unsigned);
        *slot = constant.ok_or_else(|| specializable::refusal(extent.span, "a workgroup size"))?;
    }
    Ok(size)
}

/// One port for each member of a struct, or one for a value of any other type.
pub fn ports(c: &mut Checker, name: Name, attributes: List<Attribute>, ty: Ty, span: Span) -> Result<Vec<Port>> {
    let missing = |name: &str| Diagnostic::error(span, format!("`{name}` needs `@location` or `@builtin`"));
    let slot = interface::slot(c, attributes, ty, span)?;
    let lowered = c.types.facts(ty).ir;
    if let Ty::Struct(id) = ty
        && let Origin::Declared(decl) = c.types.structs[id].origin
    {
        let members = c.b.module.types.members(lowered);
        let mut ports = Vec::with_capacity(members.len());
        for (index, (member, slot)) in (0..).zip(members.iter().zip(&c.member_slots[decl])) {
            let slot = slot.clone().ok_or_else(|| missing(&member.name))?;
            ports.push(Port { name: member.name.clone(), ty: member.ty, slot, member: Some(index) });
        }
        return Ok(ports);
    }
    Ok(vec![Port { slot: slot.ok_or_else(|| missing(&name))?, name, ty: lowered, member: None }])
}

fn is_interpolated(stage: Stage, space: Space) -> bool {
    matches!(
        (stage, space),
        (Stage::Vertex | Stage::Mesh, Space::Output) | (Stage::Fragment, Space::Input)
    )
}

/// Checks the rules that depend on the stage and the direction. [`interface::slot`] has checked the others.
pub fn check_port(port: &Port, stage: Stage, space: Space) -> Result<()> {
    let Slot { ref io, built_in, span, .. } = port.slot;
    let direction = if space == Space::Input { "an input" } else { "an output" };
    let allows = |value: interface::BuiltInValue| {
        let stages = if space == Space::Input { value.input_of } else { value.output_of };
        stages.contains(&stage)
    };
    match built_in {
        Some((_, value)) if allows(value) => Ok(()),
        Some((name, _)) => fail(span, format!("`{name}` cannot be {direction} of a {} shader", stage.name())),
        None if stage.has_workgroups() && !is_interpolated(stage, space) => {
            fail(span, format!("{direction} of a {} shader has no location", stage.name()))
        }
        None if io.per_primitive && (stage == Stage::Vertex || !is_interpolated(stage, space)) => {
            fail(span, "`@per_primitive` is only for what a mesh shader passes to a fragment shader")
        }
        None if io.index.is_some() && (stage, space) != (Stage::Fragment, Space::Output) => {
            fail(span, "`@blend_src` is only for the outputs of a fragment shader")
        }
        None if port.ty.is_integer() && is_interpolated(stage, space) && io.interpolation != Interpolation::Flat => {
            fail(span, "an integer that passes between stages needs `@interpolate(flat)`")
        }
        None => Ok(()),
    }
}

/// Adds the global for a port. One struct may serve two stages, so what does not apply to this one is left out.
pub fn declare(b: &mut Builder, entry: &mut EntryPoint, port: &Port, space: Space) -> Global {
    let mut io = port.slot.io.clone();
    if !is_interpolated(entry.stage, space) {
        (io.interpolation, io.sampling) = Default::default();
    }
    if io.built_in == Some(BuiltIn::Position) && space == Space::Input {
        io.built_in = Some(BuiltIn::FragCoord);
        io.invariant = false;
    }
    // The IR's sample mask is an array of words.
    let ty = if io.built_in == Some(BuiltIn::SampleMask) {
        b.module.array(port.ty, 1)
    } else {
        port.ty
    };
    let global = b.module.add_global(port.name.clone(), ty, space);
    b.module.globals[global].io = io;
    b.module.globals[global].span = port.slot.span;
    entry.interface.push(global);
    global
}

/// Loads a built-in input of a compute shader, which is declared on its first use.
pub fn load_built_in(b: &mut Builder, entry: &mut EntryPoint, built_in: BuiltIn, name: &str, ty: Type) -> Value {
    let mut declared = entry.interface.iter().copied();
    if let Some(global) = declared.find(|&global| b.module.globals[global].io.built_in == Some(built_in)) {
        return b.load(global.into());
    }
    let global = b.module.add_global(name, ty, Space::Input);
    b.module.globals[global].io = Io { built_in: Some(built_in), ..Io::default() };
    entry.interface.push(global);
    b.load(global.into())
}

/// The value of a port. A compute shader's built-ins are shared, since the linear indices are made of the others.
fn load_input(b: &mut Builder, entry: &mut EntryPoint, port: &Port) -> Value {
    const U32X3: Type = Type::vector(Scalar::U32, 3);
    let (Some(built_in), Some(size)) = (port.slot.io.built_in, entry.workgroup_size) else {
        let pointer = declare(b, entry, port, Space::Input).into();
        let value = b.load(pointer);
        return if b.type_of(value) == port.ty { value } else { b.extract(value, 0) };
    };
    if port.ty != Type::U32 || !matches!(built_in, BuiltIn::GlobalInvocationId | BuiltIn::WorkgroupId) {
        return load_built_in(b, entry, built_in, &port.name, port.ty);
    }
    // A linear index: x + width * (y + height * z).
    let id = load_built_in(b, entry, built_in, "id", U32X3);
    let groups = load_built_in(b, entry, BuiltIn::NumWorkgroups, "num_workgroups", U32X3);
    let mut index = b.extract(id, 2);
    for axis in [1, 0] {
        let mut extent = b.extract(groups, axis);
        if built_in == BuiltIn::GlobalInvocationId {
            extent = b.op(Op::Mul, &[extent, size[axis as usize].into()]);
        }
        let terms = [b.extract(id, axis), b.op(Op::Mul, &[extent, index])];
        index = b.op(Op::Add, &terms);
    }
    index
}

/// Stores an entry point's result, member by member, in its outputs.
pub fn store_outputs(c: &mut Checker, result: Value) {
    for &Output { global, member } in &c.body.outputs {
        let value = member.map_or(result, |index| c.b.extract(result, index));
        let is_mask = c.b.module.globals[global].io.built_in == Some(BuiltIn::SampleMask);
        let pointer = if is_mask { c.b.access(global.into(), 0) } else { global.into() };
        c.b.store(pointer, value);
    }
}

/// Checks all that the entry point uses, and puts the prologue before its body.
pub fn finish(c: &mut Checker, mut entry: EntryPoint) -> Result<()> {
    let used = reachable(c);
    let span = c.b.function.span;
    for restriction in used.iter().flat_map(|&decl| &c.restrictions[decl]) {
        if !restriction.stages.contains(&entry.stage) {
            let message = format!("`{}` cannot be used in a {} shader", restriction.what, entry.stage.name());
            return Err(Diagnostic::error(restriction.span, message).note(span, "this entry point uses it"));
        }
    }
    let mut variables = Vec::new();
    for &decl in &used {
        if let Meaning::Variable(variable) = c.meanings[decl] {
            variables.push(variable);
        }
    }
    check_bindings(c, &entry, &variables)?;
    mesh::check_payloads(c, &entry, variables.iter().map(|variable| variable.global))?;

    // What the prologue needs is known only now, so the body is taken out, and put back after it.
    let body = c.b.function.body;
    let statements = std::mem::take(&mut c.b.function.blocks[body]);
    c.b.span = span;
    for initializer in variables.iter().filter_map(|variable| variable.initializer) {
        c.b.call(initializer, &[]);
    }
    let shared: Vec<_> = variables
        .iter()
        .filter(|variable| {
            variable.space == Space::Workgroup || is_shared(variable.space) && entry.stage == Stage::Task
        })
        .map(|variable| (variable.global, variable.ty))
        .collect();
    workgroup::clear(&mut c.b, &c.types, &mut entry, &shared);
    c.b.function.blocks[body].extend(statements);
    c.b.module.entry_points.push(entry);
    Ok(())
}

/// One entry point may use each binding once, and one immediate, which is the variable without a binding.
fn check_bindings(c: &Checker, entry: &EntryPoint, variables: &[Variable]) -> Result<()> {
    let mut taken = HashMap::default();
    for variable in variables {
        if variable.space == Space::Private || is_shared(variable.space) {
            continue;
        }
        let data = &c.b.module.globals[variable.global];
        if let Some(other) = taken.insert(data.binding, &data.name) {
            let what = if data.binding.is_some() { "have the same binding" } else { "are immediates" };
            return fail(
                data.span,
                format!("`{}` uses both `{other}` and `{}`, which {what}", entry.name, data.name),
            );
        }
    }
    Ok(())
}

/// The current declaration and all that it names, directly or not, each after its own dependencies.
fn reachable(c: &Checker) -> Vec<Decl> {
    let mut found = vec![c.current];
    let mut seen = HashSet::default();
    let mut next = 0;
    while let Some(&decl) = found.get(next) {
        for (used, _) in c.tree.dependencies(decl) {
            if seen.insert(used) {
                found.push(used);
            }
        }
        next += 1;
    }
    found.sort_by_key(|&decl| c.ranks[decl]);
    found
}
