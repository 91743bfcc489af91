//! Calls of the user's functions, methods and operators.

use base::{Result, Span};
use sema::{Arguments, Direction, Expr, ExprKind, Function, Type};

use super::attribute::require_features;
use super::candidates::{choose, find_candidates, no_match, visible_functions};
use super::convert::{coerce, convert};
use super::expression::{check_expression, named_value, read_this};
use super::initializer::construct;
use super::intrinsic::{call_intrinsic, instruction_row, intrinsic_cost, need_places};
use super::member::{buffer_contents, check_member, find_member};
use super::name::{is_vulkan, look_up};
use super::template::template_arguments;
use super::writable::{obstacle_to_writing, require_writable};
use super::{Checker, hints};
use crate::declared::Entity;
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

pub fn check_call(
    c: &mut Checker<'_, '_>,
    callee: &syntax::Expr,
    arguments: syntax::Exprs,
    span: Span,
) -> Result<Expr> {
    match &callee.kind {
        _ if let Some(path) = callee.as_path() => call_named(c, &path, arguments, span),
        syntax::ExprKind::Member(object, path) => {
            check_expression(c, object).and_then(|it| call_method(c, it, path, arguments, span))
        }
        _ => check_expression(c, callee).and_then(|object| call_object(c, object, arguments, span)),
    }
}

fn call_object(c: &mut Checker<'_, '_>, object: Expr, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
    let mut operands = check_arguments(c, arguments)?;
    operands.insert(0, object);
    let call = call_operator(c, "(", &operands, span)?;
    call.map_or_else(|| error(span, format!("a `{}` cannot be called", c.spell(c.type_of(object)))), Ok)
}

pub fn call_named(c: &mut Checker<'_, '_>, path: &Path, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
    let (ident, name) = (path.last.name, c.text(path.last.name));
    let found = match look_up(c, path)? {
        Some(Entity::Type(declared)) => return construct(c, declared.ty, arguments, span),
        Some(Entity::Functions(overloads)) => Some(overloads),
        Some(_) if !c.rules.calls_past_variables => {
            return named_value(c, path, span).and_then(|it| call_object(c, it, arguments, span));
        }
        _ => None,
    };
    let (explicit, arguments) = (template_arguments(c, &path.last)?, check_arguments(c, arguments)?);
    let sets = match found {
        _ if path.is_unqualified() => visible_functions(c, ident.symbol, &arguments),
        found => found.into_iter().collect(),
    };
    let site = Site { name, object: None, explicit: &explicit, arguments: &arguments, span };
    let candidates = find_candidates(c.file, &sets, &site);
    let chosen = choose(c, &candidates, &site)?;
    let intrinsic_name = match path.qualifiers {
        [] => name,
        _ if is_vulkan(c.interner, path) => &format!("vk::{name}"),
        _ => "",
    };
    // The user's function hides an intrinsic only where it fits at least as well.
    let rival = chosen.filter(|&(_, cost)| cost > 0).and_then(|_| intrinsic_cost(c.file, intrinsic_name, &site));
    match chosen {
        Some((function, cost)) if rival.is_none_or(|rival| cost <= rival) => invoke(c, function, &site),
        _ => match call_intrinsic(c, intrinsic_name, None, &explicit, &arguments, span) {
            Ok(Some(call)) => Ok(call),
            Ok(None) if candidates.is_empty() => Err(hints::unknown(c, ident, "function")),
            Err(error) if candidates.is_empty() => Err(error),
            _ => Err(no_match(c.file, &candidates, &site)),
        },
    }
}

fn call_method(
    c: &mut Checker<'_, '_>,
    object: Expr,
    path: &Path,
    arguments: syntax::Exprs,
    span: Span,
) -> Result<Expr> {
    let object = buffer_contents(c.file, object)?;
    let (ty, name) = (c.type_of(object), c.text(path.last.name));
    let found = match find_member(c, ty, path)? {
        Some(Entity::Functions(overloads)) => Some(overloads),
        Some(Entity::Poisoned) => return follow_up(),
        Some(_) => return check_member(c, object, path, span).and_then(|it| call_object(c, it, arguments, span)),
        None => None,
    };
    let (explicit, arguments) = (template_arguments(c, &path.last)?, check_arguments(c, arguments)?);
    let Some(overloads) = found else {
        let call = call_intrinsic(c, name, Some(object), &explicit, &arguments, span)?;
        return call.ok_or_else(|| hints::no_member(c.file, ty, path, intrinsics::names(Some(c.kind_of(ty)))));
    };
    let site = Site { name, object: Some(object), explicit: &explicit, arguments: &arguments, span };
    resolve_call(c, &find_candidates(c.file, &[overloads], &site), &site)
}

/// The call of an overloaded operator, if the first operand or the scope has one.
pub fn call_operator(c: &mut Checker<'_, '_>, operator: &str, operands: &[Expr], span: Span) -> Result<Option<Expr>> {
    let name = operator_name(operator);
    let Some(symbol) = c.interner.find(&name) else { return Ok(None) };
    let object = buffer_contents(c.file, operands[0])?;
    let own = c.file.scope_of(c.type_of(object)).and_then(|scope| c.file.scopes.members(scope, symbol).next());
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
    resolve_call(c, &candidates, &site).map(Some)
}

fn resolve_call(c: &mut Checker<'_, '_>, candidates: &[Overload], site: &Site<'_>) -> Result<Expr> {
    match choose(c, candidates, site)? {
        Some((function, _)) => invoke(c, function, site),
        None => Err(no_match(c.file, candidates, site)),
    }
}

pub fn pass_argument(c: &mut Checker<'_, '_>, argument: Expr, (ty, direction): (Type, Direction)) -> Result<Expr> {
    match direction {
        Direction::In => convert(c, argument, ty),
        Direction::Reference => {
            obstacle_to_writing(c.file, argument);
            Ok(argument)
        }
        _ if c.file.tree.types.summary(ty).holds_objects && obstacle_to_writing(c.file, argument).is_some() => {
            convert(c, argument, ty)
        }
        _ => {
            let argument = if c.file.path_to_base(c.type_of(argument), ty).is_some() {
                coerce(c.file, argument, ty)?
            } else {
                argument
            };
            require_writable(c.file, argument).map(|()| argument)
        }
    }
}

fn invoke(c: &mut Checker<'_, '_>, function: Function, site: &Site<'_>) -> Result<Expr> {
    let Some(callable) = &c.file.functions.callables[function] else { return follow_up() };
    let (syntax, owner, defaults) = (callable.syntax, callable.owner, callable.defaults.clone());
    let mut arguments = Arguments::new();
    if let Some(owner) = owner {
        let object = site
            .object
            .map_or_else(|| read_this(c, site.span), Ok)
            .and_then(|it| convert(c, it, Type::Struct(owner)))?;
        // A method of something that cannot change works on a copy.
        let is_fixed = !c.file.tree.types.summary(Type::Struct(owner)).holds_objects
            && obstacle_to_writing(c.file, object).is_some();
        obstacle_to_writing(c.file, object);
        arguments.push(if is_fixed {
            c.file.tree.add(ExprKind::Convert(object), Type::Struct(owner), site.span)?
        } else {
            object
        });
    }
    for &argument in site.arguments {
        let parameter = &c.file.tree.variables[c.file.tree.functions[function].parameters[arguments.len()]];
        arguments.push(pass_argument(c, argument, (parameter.ty, parameter.direction()))?);
    }
    let missing = c.file.tree.functions[function].parameters.len() - arguments.len();
    arguments.extend_from_slice(&defaults[defaults.len() - missing..]);
    let result = c.file.tree.functions[function].result;
    c.beside(function, |c| require_features(c, syntax.attributes))?;
    if let Some(row) = c.beside(function, |c| instruction_row(c, syntax))? {
        need_places(c);
        return c.file.tree.add(ExprKind::Intrinsic(row, arguments), result, site.span);
    }
    c.mark_used(function);
    let call = c.file.tree.add(ExprKind::Call(function, arguments), result, site.span)?;
    match site.object.filter(|_| owner.is_none()) {
        Some(object) => c.file.tree.add(ExprKind::Comma(object, call), result, site.span),
        None => Ok(call),
    }
}
