//! Calls of the user's functions, methods and operators.

use base::{Result, Span};
use sema::{Arguments, Direction, Expr, ExprKind, Function, StructId, Type};

use super::attribute::require_features;
use super::candidates::{Viable, choose, find_candidates, no_match, visible_functions};
use super::convert::{coerce, convert};
use super::expression::{check_expression, named_value, read_this};
use super::initializer::construct;
use super::intrinsic::{call_intrinsic, instruction_row, intrinsic_cost, need_places};
use super::member::{buffer_contents, check_member, find_member};
use super::name::{is_vulkan, look_up};
use super::template::template_arguments;
use super::writable::{mark_written, obstacle_to_writing, require_writable};
use super::{Checker, hints, index};
use crate::declared::Entity;
use crate::declared::functions::Callable;
use crate::declared::overloads::Overload;
use crate::declared::templates::Argument;
use crate::error::{error, follow_up};
use crate::parse::operator_name;
use crate::syntax::Path;
use crate::{intrinsics, syntax};

/// A call whose callee is still to be chosen.
pub struct Site<'s> {
    pub name: &'s str,
    pub object: Option<Expr>,
    pub explicit: &'s [Argument],
    pub arguments: &'s [Expr],
    pub span: Span,
}

fn check_arguments(c: &mut Checker<'_, '_>, arguments: syntax::Exprs) -> Result<Arguments> {
    let mut checked = Arguments::new();
    for argument in arguments {
        checked.push(check_expression(c, argument)?);
    }
    Ok(checked)
}

/// A call of a name, of a method, or of a value that has an `operator()`.
pub fn check_call(
    c: &mut Checker<'_, '_>,
    callee: &syntax::Expr,
    arguments: syntax::Exprs,
    span: Span,
) -> Result<Expr> {
    if let Some(path) = callee.as_path() {
        return call_named(c, &path, arguments, span);
    }
    if let syntax::ExprKind::Member(object, path) = &callee.kind {
        let object = check_expression(c, object)?;
        return call_method(c, object, path, arguments, span);
    }
    let object = check_expression(c, callee)?;
    call_object(c, object, arguments, span)
}

/// A value is called through its `operator()`.
fn call_object(c: &mut Checker<'_, '_>, object: Expr, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
    let mut operands = check_arguments(c, arguments)?;
    operands.insert(0, object);
    match call_operator(c, "(", &operands, span)? {
        Some(call) => Ok(call),
        None => error(span, format!("a `{}` cannot be called", c.spell(c.type_of(object)))),
    }
}

/// The name may be that of a type, a variable, the user's functions, or an intrinsic, which competes with those.
pub fn call_named(c: &mut Checker<'_, '_>, path: &Path, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
    let ident = path.name;
    let name = c.text(ident);
    let found = match look_up(c, path)? {
        Some(Entity::Type(declared)) => return construct(c, declared.ty, arguments, span),
        Some(Entity::Functions(overloads)) => Some(overloads),
        Some(_) if !c.rules.calls_past_variables => {
            let object = named_value(c, path, span)?;
            return call_object(c, object, arguments, span);
        }
        _ => None,
    };
    let explicit = template_arguments(c, &path.last())?;
    let arguments = check_arguments(c, arguments)?;
    let sets = if path.is_unqualified() {
        visible_functions(c, ident.symbol, &arguments)
    } else {
        found.into_iter().collect()
    };
    let site = Site { name, object: None, explicit: &explicit, arguments: &arguments, span };
    let candidates = find_candidates(c.file, &sets, &site);
    let chosen = choose(c, &candidates, &site)?;

    // No intrinsic has the empty name, and none is in a namespace other than `vk`.
    let intrinsic_name = match path.qualifiers() {
        [] => name,
        _ if is_vulkan(c.interner, path) => &format!("vk::{name}"),
        _ => "",
    };
    // The user's function hides an intrinsic only where it fits at least as well.
    if let Some(Viable { function, cost, .. }) = chosen
        && (cost == 0 || intrinsic_cost(c.file, intrinsic_name, &site).is_none_or(|rival| cost <= rival))
    {
        index::function_use(c, ident, function);
        return invoke(c, function, &site);
    }
    match call_intrinsic(c, &Site { name: intrinsic_name, ..site }) {
        Ok(Some(call)) => Ok(call),
        // The user more likely meant a function of their own.
        _ if !candidates.is_empty() => Err(no_match(c.file, &candidates, &site)),
        Ok(None) => Err(hints::unknown(c, ident, "function")),
        Err(error) => Err(error),
    }
}

/// A method of a struct, a field that can be called, or a built-in method of an object.
fn call_method(
    c: &mut Checker<'_, '_>,
    object: Expr,
    path: &Path,
    arguments: syntax::Exprs,
    span: Span,
) -> Result<Expr> {
    let object = buffer_contents(c.file, object)?;
    let ty = c.type_of(object);
    let found = match find_member(c, ty, path)? {
        Some(Entity::Functions(overloads)) => Some(overloads),
        Some(Entity::Poisoned) => return follow_up(),
        Some(_) => {
            let field = check_member(c, object, path, span)?;
            return call_object(c, field, arguments, span);
        }
        None => None,
    };
    let explicit = template_arguments(c, &path.last())?;
    let arguments = check_arguments(c, arguments)?;
    let site = Site { name: c.text(path.name), object: Some(object), explicit: &explicit, arguments: &arguments, span };
    if let Some(overloads) = found {
        let candidates = find_candidates(c.file, &[overloads], &site);
        let function = resolve_call(c, &candidates, &site)?;
        index::function_use(c, path.name, function);
        return invoke(c, function, &site);
    }
    match call_intrinsic(c, &site)? {
        Some(call) => Ok(call),
        None => {
            let methods = intrinsics::names(Some(c.kind_of(ty)));
            Err(hints::no_member(c, ty, path, methods))
        }
    }
}

/// The call of an overloaded operator, if the first operand or the scope has one.
pub fn call_operator(c: &mut Checker<'_, '_>, operator: &str, operands: &[Expr], span: Span) -> Result<Option<Expr>> {
    let name = operator_name(operator);
    // The name is interned only if the source overloads some operator.
    let Some(symbol) = c.interner.find(&name) else { return Ok(None) };
    let object = buffer_contents(c.file, operands[0])?;
    let own = c
        .file
        .scope_of(c.type_of(object))
        .and_then(|scope| c.file.scopes.members(scope, symbol).next());
    let mut site = Site { name: &name, object: None, explicit: &[], arguments: operands, span };
    let mut candidates;
    if let Some(Entity::Functions(overloads)) = own {
        site.object = Some(object);
        site.arguments = &operands[1..];
        candidates = find_candidates(c.file, &[overloads], &site);
    } else {
        candidates = find_candidates(c.file, &visible_functions(c, symbol, operands), &site);
        candidates.retain(|it| !c.file.functions.is_method(it));
    }
    if candidates.is_empty() {
        return Ok(None);
    }
    let function = resolve_call(c, &candidates, &site)?;
    invoke(c, function, &site).map(Some)
}

/// The best of the user's `candidates`, where no intrinsic competes.
fn resolve_call(c: &mut Checker<'_, '_>, candidates: &[Overload], site: &Site<'_>) -> Result<Function> {
    match choose(c, candidates, site)? {
        Some(chosen) => Ok(chosen.function),
        None => Err(no_match(c.file, candidates, site)),
    }
}

/// Makes an argument fit its parameter. One that is written back keeps its type, since the lowering converts both ways.
pub fn pass_argument(c: &mut Checker<'_, '_>, mut argument: Expr, (ty, direction): (Type, Direction)) -> Result<Expr> {
    match direction {
        Direction::In => return convert(c, argument, ty),
        Direction::Reference => {
            mark_written(c.file, argument);
            return Ok(argument);
        }
        Direction::Out | Direction::InOut => {}
    }
    // A global resource is constant, and yet may be passed as `inout` to a function that writes its contents.
    if c.file.tree.types.summary(ty).holds_objects && obstacle_to_writing(c.file, argument).is_some() {
        return convert(c, argument, ty);
    }
    // The base of a struct is a field of it, which is written in place.
    if c.file.path_to_base(c.type_of(argument), ty).is_some() {
        argument = coerce(c.file, argument, ty)?;
    }
    require_writable(c.file, argument)?;
    Ok(argument)
}

/// The argument for the `this` of a method of `owner`.
fn pass_object(c: &mut Checker<'_, '_>, owner: StructId, site: &Site<'_>) -> Result<Expr> {
    let ty = Type::Struct(owner);
    let object = match site.object {
        Some(object) => object,
        None => read_this(c, site.span)?,
    };
    let object = convert(c, object, ty)?;
    let is_fixed = obstacle_to_writing(c.file, object).is_some();
    // A method of something that cannot change works on a copy.
    if is_fixed && !c.file.tree.types.summary(ty).holds_objects {
        return c.file.tree.add(ExprKind::Convert(object), ty, site.span);
    }
    Ok(object)
}

/// The call of the function that has been chosen.
fn invoke(c: &mut Checker<'_, '_>, function: Function, site: &Site<'_>) -> Result<Expr> {
    let Some(Callable { syntax, owner, defaults, .. }) = c.file.functions.callables[function].clone() else {
        return follow_up();
    };
    let mut arguments = Arguments::new();
    if let Some(owner) = owner {
        arguments.push(pass_object(c, owner, site)?);
    }
    for &argument in site.arguments {
        let parameter = c.file.tree.functions[function].parameters[arguments.len()];
        let parameter = &c.file.tree.variables[parameter];
        arguments.push(pass_argument(c, argument, (parameter.ty, parameter.direction()))?);
    }
    let missing = c.file.tree.functions[function].parameters.len() - arguments.len();
    arguments.extend(defaults[defaults.len() - missing..].iter().copied());
    let arguments = c.file.tree.list(&arguments);

    // What inline SPIR-V asks for counts only once the function is called.
    let result = c.file.tree.functions[function].result;
    c.beside(function, |c| require_features(c, syntax.attributes))?;
    if let Some(row) = c.beside(function, |c| instruction_row(c, syntax))? {
        need_places(c);
        return c.file.tree.add(ExprKind::Intrinsic(row, arguments), result, site.span);
    }
    c.mark_used(function);
    let call = c.file.tree.add(ExprKind::Call(function, arguments), result, site.span)?;
    // The object before a static method is still evaluated.
    if let Some(object) = site.object
        && owner.is_none()
    {
        return c.file.tree.add(ExprKind::Comma(object, call), result, site.span);
    }
    Ok(call)
}
