//! Entry points: parameters become loads of inputs, the result becomes stores to outputs, and a prologue gives
//! variables their first values.

use base::{Diagnostic, Handle, HashMap, HashSet, Name, Result, Span};
use ir::{Builder, BuiltIn, Const, EntryPoint, Global, Interpolation, Io, Op, Scalar, Space, Stage, Type, Value};

use super::interface::{self, Slot};
use super::{Checker, Meaning, Operand, Phase, Variable, convert, expression, fail, specializable, workgroup};
use crate::syntax::tree::{Attribute, AttributeKind, Decl, Function, List, Local};
use crate::types::{Origin, Ty, common, concrete};

/// Where the result of an entry point, or one member of it, goes.
#[derive(Clone, Copy)]
pub struct Output {
    global: Global,
    member: Option<u32>,
}

/// A parameter or the result, or a member of one.
struct Port {
    name: Name,
    ty: Type,
    slot: Slot,
    member: Option<u32>,
}

pub fn stage(c: &Checker, attributes: List<Attribute>) -> Result<Option<Stage>> {
    let mut stages = c.tree[attributes].iter().filter_map(|attribute| match attribute.kind {
        AttributeKind::Vertex => Some((Stage::Vertex, attribute.span)),
        AttributeKind::Fragment => Some((Stage::Fragment, attribute.span)),
        AttributeKind::Compute => Some((Stage::Compute, attribute.span)),
        _ => None,
    });
    let first = stages.next().map(|it| it.0);
    stages.next().map_or(Ok(first), |second| fail(second.1, "a function can have only one stage"))
}

/// Declares the inputs and outputs, and binds the parameters.
pub fn begin(
    c: &mut Checker,
    function: &Function,
    attributes: List<Attribute>,
    stage: Stage,
    parameters: &[Ty],
) -> Result<EntryPoint> {
    let (tree, span) = (c.tree, function.name.span);
    let mut entry = EntryPoint::new(c.b.function.name.clone(), stage, Handle::from_index(c.b.module.functions.len()));
    if stage == Stage::Compute {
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
        let value = if matches!(ty, Ty::Struct(_)) { c.b.construct(c.types.facts(ty).ir, &parts) } else { parts[0] };
        c.locals[Local::from_index(index)] = Some(Operand::new(value, ty, Phase::Runtime, span));
        inputs.extend(ports);
    }
    interface::check_distinct(inputs.iter().map(|port| &port.slot))?;
    let outputs =
        c.body.result.map(|ty| ports(c, format!("{}_output", entry.name).into(), function.result_attributes, ty, span));
    let outputs = outputs.transpose()?.unwrap_or_default();
    interface::check_distinct(outputs.iter().map(|port| &port.slot))?;
    if stage == Stage::Vertex && outputs.iter().all(|port| port.slot.io.built_in != Some(BuiltIn::Position)) {
        return fail(span, "a vertex shader must return `@builtin(position)`");
    }
    for port in &outputs {
        check_port(port, stage, Space::Output)?;
        port.slot.depth_mode.inspect(|&mode| entry.set_mode(mode, &[]));
        c.body.outputs.push(Output { global: declare(&mut c.b, &mut entry, port, Space::Output), member: port.member });
    }
    Ok(entry)
}

fn workgroup_size(c: &mut Checker, attributes: List<Attribute>, span: Span) -> Result<[Const; 3]> {
    let tree = c.tree;
    let Some(attribute) = tree.attribute(attributes, AttributeKind::WorkgroupSize) else {
        return fail(span, "a compute shader needs `@workgroup_size`");
    };
    let extents = tree[attribute.arguments].iter().map(|&it| expression::value(c, it)).collect::<Result<Vec<_>>>()?;
    let scalar = extents.iter().filter_map(|it| it.ty.numeric().scalar()).reduce(|a, b| common(a, b).unwrap_or(a));
    let ty = Ty::Numeric(Type::of(scalar.map(concrete).filter(|it| it.is_integer()).unwrap_or(Scalar::I32)));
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

fn ports(c: &mut Checker, name: Name, attributes: List<Attribute>, ty: Ty, span: Span) -> Result<Vec<Port>> {
    let missing = |name: &str| Diagnostic::error(span, format!("`{name}` needs `@location` or `@builtin`"));
    let (slot, lowered) = (interface::slot(c, attributes, ty, span)?, c.types.facts(ty).ir);
    if let Ty::Struct(id) = ty
        && let Origin::Declared(decl) = c.types.structs[id].origin
    {
        let members = c.b.module.types.members(lowered).iter().zip(&c.member_slots[decl]).zip(0..);
        let port = |((member, slot), index): ((&ir::Member, &Option<Slot>), u32)| {
            let slot = slot.clone().ok_or_else(|| missing(&member.name))?;
            Ok(Port { name: member.name.clone(), ty: member.ty, slot, member: Some(index) })
        };
        return members.map(port).collect();
    }
    Ok(vec![Port { slot: slot.ok_or_else(|| missing(&name))?, name, ty: lowered, member: None }])
}

fn is_interpolated(stage: Stage, space: Space) -> bool {
    matches!((stage, space), (Stage::Vertex, Space::Output) | (Stage::Fragment, Space::Input))
}

fn check_port(port: &Port, stage: Stage, space: Space) -> Result<()> {
    let Slot { ref io, built_in, span, .. } = port.slot;
    let direction = if space == Space::Input { "an input" } else { "an output" };
    match built_in {
        Some((_, value)) if (if space == Space::Input { value.input_of } else { value.output_of }).contains(&stage) => {
            Ok(())
        }
        Some((name, _)) => fail(span, format!("`{name}` cannot be {direction} of a {} shader", stage.name())),
        None if stage == Stage::Compute => fail(span, "a compute shader has no locations"),
        None if io.index.is_some() && (stage, space) != (Stage::Fragment, Space::Output) => {
            fail(span, "`@blend_src` is only for the outputs of a fragment shader")
        }
        None if port.ty.is_integer() && is_interpolated(stage, space) && io.interpolation != Interpolation::Flat => {
            fail(span, "an integer that passes between stages needs `@interpolate(flat)`")
        }
        None => Ok(()),
    }
}

fn declare(b: &mut Builder, entry: &mut EntryPoint, port: &Port, space: Space) -> Global {
    let mut io = port.slot.io.clone();
    if !is_interpolated(entry.stage, space) {
        (io.interpolation, io.sampling) = Default::default();
    }
    if io.built_in == Some(BuiltIn::Position) && space == Space::Input {
        (io.built_in, io.invariant) = (Some(BuiltIn::FragCoord), false);
    }
    let ty = if io.built_in == Some(BuiltIn::SampleMask) { b.module.array(port.ty, 1) } else { port.ty };
    let global = b.module.add_global(port.name.clone(), ty, space);
    (b.module.globals[global].io, b.module.globals[global].span) = (io, port.slot.span);
    entry.interface.push(global);
    global
}

/// Loads a built-in input of a compute shader, which is declared on its first use.
pub fn load_built_in(b: &mut Builder, entry: &mut EntryPoint, built_in: BuiltIn, name: &str, ty: Type) -> Value {
    let known = entry.interface.iter().copied().find(|&it| b.module.globals[it].io.built_in == Some(built_in));
    let global = known.unwrap_or_else(|| {
        let global = b.module.add_global(name, ty, Space::Input);
        b.module.globals[global].io = Io { built_in: Some(built_in), ..Io::default() };
        entry.interface.push(global);
        global
    });
    b.load(global.into())
}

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
    if let Some(it) = used.iter().flat_map(|&decl| &c.restrictions[decl]).find(|it| !it.stages.contains(&entry.stage)) {
        let message = format!("`{}` cannot be used in a {} shader", it.what, entry.stage.name());
        return Err(Diagnostic::error(it.span, message).note(span, "this entry point uses it"));
    }
    let variable =
        |&decl: &Decl| if let Meaning::Variable(variable) = c.meanings[decl] { Some(variable) } else { None };
    let variables: Vec<Variable> = used.iter().filter_map(variable).collect();
    let mut taken = HashMap::default();
    for variable in variables.iter().filter(|it| !matches!(it.space, Space::Private | Space::Workgroup)) {
        let data = &c.b.module.globals[variable.global];
        if let Some(other) = taken.insert(data.binding, &data.name) {
            let what = if data.binding.is_some() { "have the same binding" } else { "are immediates" };
            return fail(data.span, format!("`{}` uses both `{other}` and `{}`, which {what}", entry.name, data.name));
        }
    }
    let body = c.b.function.body;
    let statements = std::mem::take(&mut c.b.function.blocks[body]);
    c.b.span = span;
    for initializer in variables.iter().filter_map(|variable| variable.initializer) {
        c.b.call(initializer, &[]);
    }
    let shared: Vec<_> =
        variables.iter().filter(|it| it.space == Space::Workgroup).map(|it| (it.global, it.ty)).collect();
    workgroup::clear(&mut c.b, &c.types, &mut entry, &shared);
    c.b.function.blocks[body].extend(statements);
    c.b.module.entry_points.push(entry);
    Ok(())
}

/// The current declaration and all that it names, directly or not, each after its own dependencies.
fn reachable(c: &Checker) -> Vec<Decl> {
    let (mut found, mut seen, mut next) = (vec![c.current], HashSet::default(), 0);
    while let Some(&decl) = found.get(next) {
        found.extend(c.tree.dependencies(decl).map(|it| it.0).filter(|&it| seen.insert(it)));
        next += 1;
    }
    found.sort_by_key(|&decl| c.ranks[decl]);
    found
}
