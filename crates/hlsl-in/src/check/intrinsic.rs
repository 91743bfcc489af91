//! Calls of built-in functions and methods.

use base::{Diagnostic, Result, Span};
use ir::{Scalar, Space};
use sema::{Arguments, Base, Direction, Domain, Expr, ExprKind, Instance, Purity, Rules, Shape, Storage, Type};

use super::Checker;
use super::attribute::number_argument;
use super::call::{Site, pass_argument};
use super::candidates::no_match;
use super::convert::{cast, coerce, concrete_type, convert, make_concrete};
use super::cost::passing_cost;
use super::member::field_of;
use super::operator::apply_operation;
use super::writable::require_writable;
use crate::declared::Declarations;
use crate::declared::layout::{buffer_pointer, needs_transposing};
use crate::declared::objects::{object_from_arguments, object_of, plain_struct};
use crate::declared::templates::Argument;
use crate::error::{error, follow_up};
use crate::intrinsics::{Action, Instruction, Special};
use crate::objects::{Kind, Traits};
use crate::{attributes, intrinsics, scalars, syntax};

/// HLSL's side of fitting a signature to one call.
struct Fitting<'c, 'a> {
    file: &'c Declarations<'a>,
    object: Option<Type>,
    explicit: Option<Type>,
}

impl Rules for Fitting<'_, '_> {
    fn common_base(&self, a: Base, b: Base) -> Option<Base> {
        Some(scalars::common_base(a, b, self.file.rules))
    }

    fn common_shape(&self, a: Shape, b: Shape) -> Option<Shape> {
        scalars::common_shape(a, b)
    }

    fn settle(&self, base: Base, domain: Domain) -> Option<Base> {
        scalars::settle(base, domain)
    }

    fn named(&self, name: u8, argument: Option<Type>) -> Option<Type> {
        let file = self.file;
        let kind = argument.and_then(|argument| file.kind_of(argument));
        let is_sampler = matches!(kind, Some(Kind::Sampler | Kind::ComparisonSampler));
        let made = |kind| file.objects.types.get(&(crate::objects::class_of(kind), None, 0)).copied();
        match name {
            b'e' => self.object.map(|object| file.argument_of(object)),
            b'g' => self
                .explicit
                .or(argument.map(|it| it.base().map_or(it, |base| it.with_base(scalars::concrete(base)))))
                .or(Some(Type::U32)),
            b's' | b'c' if is_sampler && file.rules.mixes_samplers => argument,
            b's' => made(Kind::Sampler),
            b'c' => made(Kind::ComparisonSampler),
            b'a' => made(Kind::AccelerationStructure),
            b'r' => file.objects.structs.get("RayDesc").copied(),
            b't' => argument.filter(|_| matches!(kind, Some(Kind::Texture(it)) if it.has(Traits::COMBINED))),
            b'q' => argument.filter(|&it| it == Type::String),
            _ => argument.filter(|it| !matches!(it, Type::Void | Type::String)),
        }
    }

    fn lanes(&self, name: u8) -> u32 {
        match self.object.and_then(|object| self.file.kind_of(object)) {
            Some(Kind::Texture(texture)) => texture.lanes(name),
            _ => 1,
        }
    }
}

/// The row that fits best, and what it costs. Of two that cost the same, the first wins.
fn best_row(file: &Declarations<'_>, name: &str, site: &Site<'_>) -> Option<(u32, Instance, u64)> {
    let explicit = site.explicit.first().and_then(|it| if let Argument::Type(it) = it { Some(it.ty) } else { None });
    let fitting = Fitting { file: file, object: site.object.map(|object| file.type_of(object)), explicit };
    let types: smallvec::SmallVec<[Type; 6]> = site.arguments.iter().map(|&argument| file.type_of(argument)).collect();
    let mut best: Option<(u32, Instance, u64)> = None;
    for (number, row) in intrinsics::rows(name, fitting.object.map(|ty| file.kind_of(ty))) {
        let is_variadic = matches!(row.action, Action::Special(Special::Printf));
        let fixed = if is_variadic { &types[..types.len().min(1)] } else { &types };
        let Some(instance) = row.signature.instantiate(fixed, &fitting) else { continue };
        let cost = fixed.iter().zip(&instance.parameters).map(|(&given, &wanted)| passing_cost(file, given, wanted));
        match cost.sum() {
            Some(0) => return Some((number, instance, 0)),
            Some(cost) if best.as_ref().is_none_or(|best| cost < best.2) => best = Some((number, instance, cost)),
            _ => {}
        }
    }
    best
}

pub fn intrinsic_cost(file: &Declarations<'_>, name: &str, site: &Site<'_>) -> Option<u64> {
    best_row(file, name, site).map(|(.., cost)| cost)
}

/// The call of a built-in function, or of a method of `object`. `None` if there is none of that name.
pub fn call_intrinsic(
    c: &mut Checker<'_, '_>,
    name: &str,
    object: Option<Expr>,
    explicit: &[Argument],
    arguments: &[Expr],
    span: Span,
) -> Result<Option<Expr>> {
    let mut arguments = Arguments::from_slice(arguments);
    if let (
        Some(buffer),
        [_, operand, ..],
        "InterlockedMin" | "InterlockedMax" | "InterlockedMin64" | "InterlockedMax64",
    ) = (object, &mut arguments[..], name)
        && matches!(c.kind_of(c.type_of(buffer)), Some(Kind::ByteAddress(_)))
    {
        *operand = raw_extremum_operand(c, *operand, if name.ends_with("64") { Scalar::U64 } else { Scalar::U32 })?;
    }
    let arguments = &arguments[..];
    let site = Site { name, object, explicit, arguments, span };
    if let Some(call) = call_template_intrinsic(c, &site)? {
        return Ok(Some(call));
    }
    if arguments.iter().any(|&argument| c.kind_of(c.type_of(argument)) == Some(Kind::HeapElement)) {
        [Kind::Sampler, Kind::ComparisonSampler, Kind::AccelerationStructure]
            .into_iter()
            .try_for_each(|kind| object_of(c.file, kind, None, 0).map(drop))?;
    }
    let Some((number, instance, _)) = best_row(c.file, name, &site) else {
        let mut rows = intrinsics::rows(name, object.map(|it| c.kind_of(c.type_of(it)))).peekable();
        let error = rows.peek().is_some().then(|| no_match(c.file, &[], &site));
        return error.map_or(Ok(None), |error| {
            Err(rows.fold(error, |error, (_, row)| error.note(Span::NONE, format!("candidate: `{}`", row.describe()))))
        });
    };
    let mut passed: Arguments = object.into_iter().collect();
    for (index, &argument) in arguments.iter().enumerate() {
        let parameter = instance.parameters.get(index).copied();
        if parameter.is_some_and(|(_, direction)| direction == Direction::Reference) {
            require_writable(c.file, argument)?;
        }
        passed.push(if let Some(parameter) = parameter {
            pass_argument(c, argument, parameter)?
        } else {
            make_concrete(c.file, argument)?
        });
    }
    let (row, ty) = (intrinsics::row(number), instance.result);
    if row.needs_places() || instance.parameters.iter().any(|&(_, direction)| direction == Direction::Reference) {
        need_places(c);
    }
    let kind = match row.action {
        Action::Op(op) | Action::Convergent(op) => ExprKind::Operation(op, passed),
        Action::Special(special) => call_special(c.file, special, number, passed)?,
        _ => ExprKind::Intrinsic(number, passed),
    };
    let writes = instance.parameters.iter().any(|&(_, direction)| direction != Direction::In);
    c.file.tree.add_with(kind, ty, span, if writes { Purity::Writing } else { row.purity() }).map(Some)
}

/// A byte address buffer has no type, so the operand of a minimum or a maximum says whether it compares signed
/// numbers. As in DXC, a literal is signed only if it is negative, and of 64 bits only a `uint64_t` is unsigned.
fn raw_extremum_operand(c: &mut Checker<'_, '_>, operand: Expr, unsigned: Scalar) -> Result<Expr> {
    let ty = c.type_of(operand);
    let is_signed = match c.file.tree[operand].kind {
        _ if unsigned == Scalar::U64 => ty.scalar() != Some(Scalar::U64),
        _ if ty.scalar().is_some_and(Scalar::is_float) => true,
        ExprKind::Constant(constant) if ty.flavor() == sema::Flavor::Literal => {
            c.file.tree.module.as_splat(constant).is_some_and(|number| number.to_integer() < 0)
        }
        _ => !ty.scalar().is_some_and(Scalar::is_unsigned),
    };
    convert(c, operand, Type::of(if is_signed { unsigned.to_signed() } else { unsigned }))
}

pub fn need_places(c: &mut Checker<'_, '_>) {
    if let Some(function) = c.body.function {
        c.file.tree.functions[function].needs_places = true;
    }
}

/// The rows of which the checker must know more than their signatures.
fn call_special(file: &mut Declarations<'_>, special: Special, number: u32, arguments: Arguments) -> Result<ExprKind> {
    match special {
        Special::Append | Special::RestartStrip => {
            let stream = file.type_of(arguments[0]);
            let methods = file.functions.stream_methods(&mut file.tree, stream);
            return Ok(ExprKind::Call(methods[usize::from(special == Special::RestartStrip)], arguments));
        }
        Special::Printf => {}
        Special::DispatchMesh => move_to_space(file, arguments[3], Space::Workgroup, Space::TaskPayloadWorkgroupEXT),
        Special::AttributeAtVertex => file.intrinsics.reads_vertices = true,
    }
    Ok(ExprKind::Intrinsic(number, arguments))
}

fn move_to_space(file: &mut Declarations<'_>, expr: Expr, from: Space, to: Space) {
    if let ExprKind::Variable(variable) = file.tree[expr].kind
        && let Storage::Global(global) = file.tree.variables[variable].storage
        && let pointer = file.tree.module.pointer_of(global)
        && pointer.space == from
    {
        file.tree.module.globals[global].ty = file.tree.module.types.pointer(pointer.pointee, to, None);
    }
}

/// The built-ins that no signature describes, because their template arguments are not types or their result is a place.
fn call_template_intrinsic(c: &mut Checker<'_, '_>, site: &Site<'_>) -> Result<Option<Expr>> {
    let (span, object) = (site.span, site.object.map(|object| c.type_of(object)));
    let is_pointer = |c: &Checker, expr| c.kind_of(c.type_of(expr)) == Some(Kind::BufferPointer);
    Ok(Some(match (site.name, site.object, site.explicit, site.arguments) {
        ("static_cast", None, [Argument::Type(to)], &[operand]) => cast(c.file, operand, to.ty, span)?,
        ("Get", Some(pointer), [], []) if is_pointer(c, pointer) => {
            let address = cast(c.file, pointer, Type::of(Scalar::U64), span)?;
            at_address(c, address, object.map_or(Type::Void, |it| c.file.argument_of(it)), span)?
        }
        ("vk::static_pointer_cast" | "vk::reinterpret_pointer_cast", None, [Argument::Type(_), ..], &[pointer])
            if is_pointer(c, pointer) =>
        {
            let ty = object_from_arguments(c.file, crate::objects::class_of(Kind::BufferPointer), site.explicit, span)?;
            let (from, to) = (c.file.argument_of(c.type_of(pointer)), c.file.argument_of(ty));
            if site.name.contains("static") && from != to && c.file.path_to_base(from, to).is_none() {
                return error(span, format!("`{}` is not a base of `{}`", c.spell(to), c.spell(from)));
            }
            c.file.tree.add(ExprKind::Convert(pointer), ty, span)?
        }
        ("vk::RawBufferLoad", None, explicit, &[address] | &[address, _]) => {
            let ty = if let [Argument::Type(declared)] = explicit { declared.ty } else { Type::U32 };
            at_address(c, address, ty, span)?
        }
        ("vk::RawBufferStore", None, explicit, &[address, value] | &[address, value, _]) => {
            let ty = if let [Argument::Type(declared)] = explicit {
                declared.ty
            } else {
                concrete_type(&c.file.tree, value)
            };
            let kind = ExprKind::Assign(at_address(c, address, ty, span)?, convert(c, value, ty)?);
            c.file.tree.add(kind, ty, span).and_then(|store| coerce(c.file, store, Type::Void))?
        }
        ("vk::ext_execution_mode" | "vk::ext_execution_mode_id", None, _, [_, ..]) => ask_for_mode(c, site)?,
        _ => return Ok(None),
    }))
}

/// The place of the `ty` at a device address.
fn at_address(c: &mut Checker<'_, '_>, address: Expr, ty: Type, span: Span) -> Result<Expr> {
    c.file.require_sized(ty, span)?;
    let address = convert(c, address, Type::of(Scalar::U64))?;
    // Only a member can say how a matrix is laid out.
    let holder = if ty.shape().is_grid() {
        let mut field = sema::Field::new("value", ty, span);
        field.is_transposed = needs_transposing(c.file, ty, None);
        plain_struct(c.file, "Pointee", vec![field])?
    } else {
        ty
    };
    let lowered = buffer_pointer(c.file, holder, Space::PhysicalStorageBuffer).map_err(|error| error.or_at(span))?;
    let class = crate::objects::class_of(Kind::BufferPointer);
    let pointer = c.file.tree.types.object(sema::ObjectType { class, argument: Some(holder), count: 0, lowered });
    let pointer = apply_operation(c.file, ir::Op::Bitcast, &[address], pointer, span)?;
    let place = c.file.tree.add(ExprKind::Dereference(pointer), holder, span)?;
    if holder == ty { Ok(place) } else { field_of(c.file, place, 0, span) }
}

fn ask_for_mode(c: &mut Checker<'_, '_>, site: &Site<'_>) -> Result<Expr> {
    let constant = |&argument: &Expr| {
        let argument = convert(c, argument, Type::U32)?;
        c.file
            .evaluate(argument)
            .ok_or_else(|| Diagnostic::error(c.file.tree[argument].span, "this must be a constant"))
    };
    let mut constants = site.arguments.iter().map(constant).collect::<Result<Vec<_>>>()?;
    let module = &c.file.tree.module;
    let words: Vec<u32> = constants.iter().filter_map(|&constant| module.as_u32(module.default_of(constant))).collect();
    let Some((&kind, words)) = words.split_first() else { return follow_up() };
    let mut mode = ir::Annotation::new(ir::ExecutionMode(kind), words);
    if site.name.ends_with("_id") {
        (mode.words, mode.constants) = (Vec::new(), constants.split_off(1));
    }
    c.file.modes.extend((!c.file.modes.contains(&mode)).then_some(mode));
    coerce(c.file, site.arguments[0], Type::Void)
}

/// The row of a function that stands for a SPIR-V instruction, if `function` does.
pub fn instruction_row(c: &mut Checker<'_, '_>, function: &syntax::Function) -> Result<Option<u32>> {
    let Some(attribute) = attributes::find(c.interner, function.attributes, "vk::ext_instruction") else {
        return Ok(None);
    };
    let set = if attribute.arguments.len() > 1 {
        attributes::text_argument(c.interner, attribute, 1)?
    } else {
        base::Name::default()
    };
    let operand = |parameter: &syntax::Parameter| match () {
        _ if attributes::has(c.interner, parameter.attributes, "vk::ext_literal") => intrinsics::Operand::Literal,
        _ if attributes::has(c.interner, parameter.attributes, "vk::ext_reference") => intrinsics::Operand::Pointer,
        _ => intrinsics::Operand::Value,
    };
    let operands = function.parameters.iter().map(operand).collect();
    let opcode = number_argument(c, attribute, 0)?;
    Ok(Some(c.file.intrinsics.add_instruction(Instruction { set, opcode, operands })))
}
