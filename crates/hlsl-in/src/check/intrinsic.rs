//! Calls of built-in functions and methods.

use base::{Name, Result, Span};
use ir::{Scalar, Space};
use sema::{Arguments, Base, Direction, Domain, Expr, ExprKind, Instance, Purity, Rules, Shape, Storage, Tree, Type};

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
use crate::intrinsics::{Action, Instruction, Operand, Special};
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

    /// The types that the table in [`crate::intrinsics`] lists.
    fn named(&self, name: u8, argument: Option<Type>) -> Option<Type> {
        let file = self.file;
        let kind = argument.and_then(|argument| file.kind_of(argument));
        let is_sampler = matches!(kind, Some(Kind::Sampler | Kind::ComparisonSampler));
        // No argument can be of a type that has not been made.
        let made = |kind| file.objects.types.get(&(crate::objects::class_of(kind), None, 0)).copied();
        match name {
            b'e' => self.object.map(|object| file.argument_of(object)),
            b'g' => Some(self.explicit.or(argument.map(scalars::made_concrete)).unwrap_or(Type::U32)),
            b's' | b'c' if is_sampler && file.rules.mixes_samplers => argument,
            b's' => made(Kind::Sampler),
            b'c' => made(Kind::ComparisonSampler),
            b'a' => made(Kind::AccelerationStructure),
            b'r' => file.objects.structs.get("RayDesc").copied(),
            b't' => match kind {
                Some(Kind::Texture(texture)) if texture.has(Traits::COMBINED) => argument,
                _ => None,
            },
            b'i' => Some(Type::Numeric(scalars::PACKED_SIGNED, Shape::Scalar)),
            b'u' => Some(Type::Numeric(scalars::PACKED_UNSIGNED, Shape::Scalar)),
            b'q' => argument.filter(|&ty| ty == Type::String),
            _ => argument.filter(|ty| !matches!(ty, Type::Void | Type::String)),
        }
    }

    /// What a `$name` is for the texture whose method is called.
    fn lanes(&self, name: u8) -> u32 {
        match self.object.and_then(|object| self.file.kind_of(object)) {
            Some(Kind::Texture(texture)) => texture.lanes(name),
            _ => 1,
        }
    }
}

/// The row that fits best, and what it costs. Of two that cost the same, the first wins.
fn best_row(file: &Declarations<'_>, name: &str, site: &Site<'_>) -> Option<Fit> {
    let explicit = match site.explicit.first() {
        Some(Argument::Type(declared)) => Some(declared.ty),
        _ => None,
    };
    let object = site.object.map(|object| file.type_of(object));
    let fitting = Fitting { file, object, explicit };
    let types: smallvec::SmallVec<[Type; 6]> = site.arguments.iter().map(|&argument| file.type_of(argument)).collect();
    let mut best: Option<Fit> = None;
    for (number, row) in intrinsics::rows(name, object.map(|ty| file.kind_of(ty))) {
        let is_variadic = matches!(row.action, Action::Special(Special::Printf));
        let fixed = if is_variadic { &types[..types.len().min(1)] } else { &types };
        let Some(instance) = row.signature.instantiate(fixed, &fitting) else { continue };
        let costs = fixed
            .iter()
            .zip(&instance.parameters)
            .map(|(&given, &wanted)| passing_cost(file, given, wanted));
        let Some(cost) = costs.sum() else { continue };
        if best.as_ref().is_none_or(|best| cost < best.cost) {
            best = Some(Fit { number, instance, cost });
        }
        if cost == 0 {
            break;
        }
    }
    best
}

/// A row that can take the arguments of a call.
struct Fit {
    number: u32,
    instance: Instance,
    cost: u64,
}

/// What the best intrinsic called `name` would cost, to weigh against a function of the user's.
pub fn intrinsic_cost(file: &Declarations<'_>, name: &str, site: &Site<'_>) -> Option<u64> {
    best_row(file, name, site).map(|fit| fit.cost)
}

/// The call of a built-in function or method. `None` if there is none of that name.
pub fn call_intrinsic(c: &mut Checker<'_, '_>, site: &Site<'_>) -> Result<Option<Expr>> {
    let receiver = site.object.map(|object| c.kind_of(c.type_of(object)));
    let mut converted = Arguments::new();
    if let (Some(Some(Kind::ByteAddress(_))), &[_, operand, ..]) = (receiver, site.arguments)
        && let "InterlockedMin" | "InterlockedMax" | "InterlockedMin64" | "InterlockedMax64" = site.name
    {
        let unsigned = if site.name.ends_with("64") { Scalar::U64 } else { Scalar::U32 };
        converted.extend_from_slice(site.arguments);
        converted[1] = raw_extremum_operand(c, operand, unsigned)?;
    }
    let arguments = if converted.is_empty() { site.arguments } else { &converted };
    let site = Site { arguments, ..*site };
    if let Some(call) = call_template_intrinsic(c, &site)? {
        return Ok(Some(call));
    }
    // An element of a heap can become one of these, which the shader may not have named yet.
    if arguments
        .iter()
        .any(|&argument| c.kind_of(c.type_of(argument)) == Some(Kind::HeapElement))
    {
        for kind in [Kind::Sampler, Kind::ComparisonSampler, Kind::AccelerationStructure] {
            object_of(c.file, kind, None, 0)?;
        }
    }
    if let Some(fit) = best_row(c.file, site.name, &site) {
        return call_row(c, &fit, &site).map(Some);
    }
    if intrinsics::rows(site.name, receiver).next().is_none() {
        return Ok(None);
    }
    let mut error = no_match(c.file, &[], &site);
    for (_, row) in intrinsics::rows(site.name, receiver) {
        error = error.note(Span::NONE, format!("candidate: `{}`", row.describe()));
    }
    Err(error)
}

/// The call of the row that has been chosen. A method's object becomes its first argument.
fn call_row(c: &mut Checker<'_, '_>, fit: &Fit, site: &Site<'_>) -> Result<Expr> {
    let row = intrinsics::row(fit.number);
    let mut purity = row.purity();
    let mut passed: Arguments = site.object.into_iter().collect();
    for (index, &argument) in site.arguments.iter().enumerate() {
        // The arguments of `printf` outnumber its parameters.
        let Some(&(ty, direction)) = fit.instance.parameters.get(index) else {
            passed.push(make_concrete(c.file, argument)?);
            continue;
        };
        if direction == Direction::Reference {
            require_writable(c.file, argument)?;
            need_places(c);
        }
        if direction != Direction::In {
            purity = Purity::Writing;
        }
        passed.push(pass_argument(c, argument, (ty, direction))?);
    }
    if row.needs_places() {
        need_places(c);
    }
    let kind = match row.action {
        Action::Op(op) | Action::Convergent(op) => ExprKind::Operation(op, c.file.tree.list(&passed)),
        Action::Special(special) => call_special(c.file, special, fit.number, passed),
        _ => ExprKind::Intrinsic(fit.number, c.file.tree.list(&passed)),
    };
    c.file.tree.add_with(kind, fit.instance.result, site.span, purity)
}

/// A byte address buffer has no type, so the operand of a minimum or a maximum says whether it compares signed
/// numbers. As in DXC, a literal is signed only if it is negative, and of 64 bits only a `uint64_t` is unsigned.
fn raw_extremum_operand(c: &mut Checker<'_, '_>, operand: Expr, unsigned: Scalar) -> Result<Expr> {
    let ty = c.type_of(operand);
    let is_signed = if unsigned == Scalar::U64 {
        ty.scalar() != Some(Scalar::U64)
    } else if ty.scalar().is_some_and(Scalar::is_float) {
        true
    } else if let ExprKind::Constant(constant) = c.file.tree[operand].kind
        && ty.flavor() == sema::Flavor::Literal
    {
        c.file
            .tree
            .module
            .as_splat(constant)
            .is_some_and(|number| number.to_integer() < 0)
    } else {
        !ty.scalar().is_some_and(Scalar::is_unsigned)
    };
    convert(c, operand, Type::of(if is_signed { unsigned.to_signed() } else { unsigned }))
}

/// Notes that the current function must work on its arguments where they are, and not on copies.
pub fn need_places(c: &mut Checker<'_, '_>) {
    if let Some(function) = c.body.function {
        c.file.tree.functions[function].needs_places = true;
    }
}

/// The rows of which the checker must know more than their signatures.
fn call_special(file: &mut Declarations<'_>, special: Special, number: u32, arguments: Arguments) -> ExprKind {
    match special {
        Special::Append | Special::RestartStrip => {
            let stream = file.type_of(arguments[0]);
            let [append, restart] = file.functions.stream_methods(&mut file.tree, stream);
            let method = if special == Special::Append { append } else { restart };
            return ExprKind::Call(method, file.tree.list(&arguments));
        }
        Special::Printf => {}
        Special::DispatchMesh => make_payload(&mut file.tree, arguments[3]),
        Special::AttributeAtVertex => file.intrinsics.reads_vertices = true,
    }
    ExprKind::Intrinsic(number, file.tree.list(&arguments))
}

/// HLSL declares the payload of a mesh as `groupshared`, where Vulkan has a space for it.
fn make_payload(tree: &mut Tree, expr: Expr) {
    let ExprKind::Variable(variable) = tree[expr].kind else { return };
    let Storage::Global(global) = tree.variables[variable].storage else { return };
    let pointer = tree.module.pointer_of(global);
    if pointer.space == Space::Workgroup {
        tree.module.globals[global].ty =
            tree.module.types.pointer(pointer.pointee, Space::TaskPayloadWorkgroupEXT, None);
    }
}

/// The built-ins that no signature describes: their template arguments are not types, or their result is a place.
fn call_template_intrinsic(c: &mut Checker<'_, '_>, site: &Site<'_>) -> Result<Option<Expr>> {
    let span = site.span;
    let is_pointer = |c: &Checker, expr| c.kind_of(c.type_of(expr)) == Some(Kind::BufferPointer);
    Ok(Some(match (site.name, site.object, site.explicit, site.arguments) {
        ("static_cast", None, [Argument::Type(to)], &[operand]) => cast(c.file, operand, to.ty, span)?,
        ("Get", Some(pointer), [], []) if is_pointer(c, pointer) => {
            let address = cast(c.file, pointer, Type::of(Scalar::U64), span)?;
            at_address(c, address, c.file.argument_of(c.type_of(pointer)), span)?
        }
        ("vk::static_pointer_cast" | "vk::reinterpret_pointer_cast", None, [Argument::Type(_), ..], &[pointer])
            if is_pointer(c, pointer) =>
        {
            let ty = object_from_arguments(c.file, crate::objects::class_of(Kind::BufferPointer), site.explicit, span)?;
            let from = c.file.argument_of(c.type_of(pointer));
            let to = c.file.argument_of(ty);
            if site.name.contains("static") && from != to && c.file.path_to_base(from, to).is_none() {
                return error(span, format!("`{}` is not a base of `{}`", c.spell(to), c.spell(from)));
            }
            c.file.tree.add(ExprKind::Convert(pointer), ty, span)?
        }
        // The last argument of these two is an alignment, which is not used.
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
            let place = at_address(c, address, ty, span)?;
            let value = convert(c, value, ty)?;
            let store = c.file.tree.add(ExprKind::Assign(place, value), ty, span)?;
            coerce(c.file, store, Type::Void)?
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
    let pointer = c
        .file
        .tree
        .types
        .object(sema::ObjectType { class, argument: Some(holder), count: 0, lowered });
    let pointer = apply_operation(c.file, ir::Op::Bitcast, &[address], pointer, span)?;
    let place = c.file.tree.add(ExprKind::Dereference(pointer), holder, span)?;
    if holder == ty { Ok(place) } else { field_of(c.file, place, 0, span) }
}

/// `vk::ext_execution_mode`, which gives every entry point a mode and does nothing where it stands.
fn ask_for_mode(c: &mut Checker<'_, '_>, site: &Site<'_>) -> Result<Expr> {
    let mut constants = Vec::new();
    for &argument in site.arguments {
        let argument = convert(c, argument, Type::U32)?;
        let Some(constant) = c.file.evaluate(argument) else {
            return error(c.file.tree[argument].span, "this must be a constant");
        };
        constants.push(constant);
    }
    let module = &c.file.tree.module;
    let words: Vec<u32> = constants
        .iter()
        .filter_map(|&constant| module.as_u32(module.default_of(constant)))
        .collect();
    let Some((&kind, words)) = words.split_first() else { return follow_up() };
    let mut mode = ir::Annotation::new(ir::ExecutionMode(kind), words);
    // Its operands are then constants, which may be specialized, and not words.
    if site.name.ends_with("_id") {
        mode.words.clear();
        mode.constants = constants.split_off(1);
    }
    if !c.file.modes.contains(&mode) {
        c.file.modes.push(mode);
    }
    coerce(c.file, site.arguments[0], Type::Void)
}

/// The row of a function that stands for a SPIR-V instruction, if `function` does.
pub fn instruction_row(c: &mut Checker<'_, '_>, function: &syntax::Function) -> Result<Option<u32>> {
    let Some(attribute) = attributes::find(c.interner, function.attributes, "vk::ext_instruction") else {
        return Ok(None);
    };
    let mut set = Name::default();
    if attribute.arguments.len() > 1 {
        set = attributes::text_argument(c.interner, attribute, 1)?;
    }
    let mut operands = Vec::new();
    for parameter in function.parameters {
        let has = |name| attributes::has(c.interner, parameter.attributes, name);
        operands.push(if has("vk::ext_literal") {
            Operand::Literal
        } else if has("vk::ext_reference") {
            Operand::Pointer
        } else {
            Operand::Value
        });
    }
    let opcode = number_argument(c, attribute, 0)?;
    Ok(Some(c.file.intrinsics.add_instruction(Instruction { set, opcode, operands })))
}
