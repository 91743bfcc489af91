//! Declares templates and makes their instances.

use base::{Result, Span, Symbol, limits};
use sema::{Function, Scope, Shape, StructId, Type};

use super::declaration::check_declaration;
use super::deduce::{Deduction, deduce, deduce_all};
use super::expression::check_integer;
use super::function::{check_function, declare_function, overloads_for, parameter_types, redefine};
use super::name::{define, look_up, qualifying_scope};
use super::record::{declare_struct, named_constant};
use super::types::resolve_type;
use super::{Body, Checker, TYPE_LEVELS};
use crate::declared::overloads::Overload;
use crate::declared::templates::{Argument, Generic, TemplateData};
use crate::declared::types::Declared;
use crate::declared::{Declarations, Entity, Template};
use crate::error::error;
use crate::syntax;
use crate::syntax::{Declaration, Modifiers, Path, Segment, TemplateArgument, TemplateParameter, TypeKind};

/// The name that a declaration declares.
fn declared_name<'a>(declaration: &Declaration<'a>) -> Option<(&'a [Segment<'a>], &'a Segment<'a>)> {
    let split = |path: &'a Path<'a>| (path.qualifiers, &path.last);
    match *declaration {
        Declaration::Function(function) => Some(split(&function.name)),
        Declaration::Variables(it) if let TypeKind::Struct(record) = it.ty.kind => Some((&[], record.name.as_ref()?)),
        Declaration::Variables(it) | Declaration::Typedef(it) => it.declarators.first()?.name.as_ref().map(split),
        Declaration::Template(_, inner) => declared_name(inner),
        _ => None,
    }
}

fn as_record<'a>(declaration: &Declaration<'a>) -> Option<&'a syntax::Struct<'a>> {
    let Declaration::Variables(variables) = declaration else { return None };
    if let TypeKind::Struct(record) = variables.ty.kind { Some(record) } else { None }
}

pub fn declare_template<'a>(
    c: &mut Checker<'_, 'a>,
    parameters: &'a [TemplateParameter<'a>],
    declaration: &'a Declaration<'a>,
    owner: Option<StructId>,
) -> Result<()> {
    let Some((qualifiers, name)) = declared_name(declaration) else {
        return error(Span::NONE, "this cannot be a template");
    };
    let generic = Generic { parameters, declaration, scope: c.scope };
    let template_named = |segment: &Segment| match c.file.scopes.find(c.scope, segment.name.symbol) {
        Some(Entity::Template(template)) => Some(template),
        _ => None,
    };
    if let Some(of) = qualifiers.last().and_then(template_named).filter(|_| !parameters.is_empty()) {
        c.file.templates[of].members.push(generic);
        let known: Vec<_> = c.file.templates[of].instances.keys().cloned().collect();
        return known.iter().try_for_each(|arguments| define_member(c, generic, arguments));
    }
    let earlier = c.file.scopes.own(c.scope, name.name.symbol);
    match (declaration, earlier) {
        (Declaration::Function(function), _) if parameters.is_empty() => specialize_function(c, function, owner),
        (Declaration::Function(function), _) => declare_function_template(c, generic, function, owner),
        _ if !qualifiers.is_empty() => check_declaration(c, declaration, &mut Vec::new()),
        _ if let (Some(_), Some(template)) = (&name.arguments, template_named(name)) => {
            c.file.templates[template].specializations.push(generic);
            Ok(())
        }
        (_, Some(Entity::Template(template)))
            if as_record(c.file.templates[template].primary.declaration).is_some_and(|it| it.members.is_none()) =>
        {
            c.file.templates[template].primary = generic;
            Ok(())
        }
        _ => {
            let template = add_template(c.file, generic, owner);
            define(c, name.name, Entity::Template(template))
        }
    }
}

fn add_template<'a>(file: &mut Declarations<'a>, primary: Generic<'a>, owner: Option<StructId>) -> Template {
    let (specializations, members, instances, functions) = Default::default();
    file.templates.push(TemplateData { primary, owner, specializations, members, instances, functions })
}

fn declare_function_template<'a>(
    c: &mut Checker<'_, 'a>,
    generic: Generic<'a>,
    function: &'a syntax::Function<'a>,
    owner: Option<StructId>,
) -> Result<()> {
    let home = qualifying_scope(c, &function.name)?.unwrap_or(c.scope);
    let overloads = overloads_for(c, home, function.name.last.name)?;
    let is_its_prototype = |template: &Template| {
        let earlier = c.file.templates[*template].primary;
        let Declaration::Function(declared) = earlier.declaration else { return false };
        declared.body.is_none()
            && declared.parameters.len() == function.parameters.len()
            && earlier.parameters.len() == generic.parameters.len()
    };
    match c.file.functions.overloads[overloads].iter().filter_map(Overload::as_template).find(is_its_prototype) {
        Some(template) => {
            let data = &mut c.file.templates[template];
            data.primary = Generic { scope: data.primary.scope, ..generic };
            let known: Vec<_> =
                data.functions.iter().map(|(arguments, &instance)| (arguments.clone(), instance)).collect();
            for (arguments, instance) in known {
                let (scope, _) = bind_arguments(
                    c,
                    c.file.templates[template].primary,
                    &arguments.into_iter().map(Some).collect::<Vec<_>>(),
                    Span::NONE,
                )?;
                c.within(scope, |c| redefine(c, instance, function))?;
            }
        }
        None => {
            let template = add_template(c.file, generic, owner);
            c.file.functions.add_overload(&c.file.tree, overloads, Overload::Template(template));
        }
    }
    Ok(())
}

fn specialize_function<'a>(
    c: &mut Checker<'_, 'a>,
    function: &'a syntax::Function<'a>,
    owner: Option<StructId>,
) -> Result<()> {
    let templates: Vec<_> = match look_up(c, &function.name)? {
        Some(Entity::Functions(overloads)) => {
            c.file.functions.overloads[overloads].iter().filter_map(Overload::as_template).collect()
        }
        _ => Vec::new(),
    };
    if templates.is_empty() && !function.name.is_unqualified() {
        return check_function(c, function, owner).map(drop);
    }
    let (explicit, types) = (template_arguments(c, &function.name.last)?, parameter_types(c, function)?);
    let result = resolve_type(c, &function.result)?.ty;
    for template in templates {
        if let Ok(instance) = instantiate_function(c, template, &explicit, &types, Some(result), function.name.span())
            && c.file.functions.declared_parameters(&c.file.tree, instance).eq(types.iter().copied())
        {
            return redefine(c, instance, function);
        }
    }
    error(function.name.span(), format!("no template `{}` has this specialization", c.text(function.name.last.name)))
}

pub fn template_arguments(c: &mut Checker<'_, '_>, segment: &Segment) -> Result<Vec<Argument>> {
    let Some(arguments) = segment.arguments else { return Ok(Vec::new()) };
    arguments.iter().map(|argument| template_argument(c, argument)).collect()
}

fn template_argument(c: &mut Checker<'_, '_>, argument: &TemplateArgument) -> Result<Argument> {
    Ok(match argument {
        TemplateArgument::Type(name) => {
            let declared = c.descend(TYPE_LEVELS, name.span, |c| resolve_type(c, name))?;
            let is_packed = name.modifiers.intersects(Modifiers::PACK_ROWS | Modifiers::PACK_COLUMNS);
            let is_explicit = name.modifiers.intersects(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR);
            Argument::Type(Declared { order: declared.order.filter(|_| is_explicit || !is_packed), ..declared })
        }
        TemplateArgument::Value(expr) => Argument::Value(check_integer(c, expr)?),
    })
}

/// A scope in which the parameters of `generic` stand for the `given` arguments or for their defaults.
fn bind_arguments<'a>(
    c: &mut Checker<'_, 'a>,
    generic: Generic<'a>,
    given: &[Option<Argument>],
    span: Span,
) -> Result<(Scope, Vec<Argument>)> {
    if given.len() > generic.parameters.len() {
        return error(span, "too many template arguments");
    }
    let scope = c.file.scopes.add(Some(generic.scope));
    let bind_one = |c: &mut Checker<'_, 'a>, (index, parameter): (usize, &TemplateParameter)| {
        let name = parameter.name.map_or("", |name| c.text(name));
        let mut argument = match (given.get(index).copied().flatten(), &parameter.default) {
            (Some(argument), _) => argument,
            (None, Some(default)) => template_argument(c, default)?,
            (None, None) => return error(span, format!("the template argument `{name}` is missing")),
        };
        let entity = match (&mut argument, &parameter.ty) {
            (Argument::Type(declared), None) => Entity::Type(*declared),
            (Argument::Value(value), Some(ty)) => {
                let ty = resolve_type(c, ty)?.ty;
                let Some(scalar) = ty.scalar().filter(|it| !it.is_float() && ty.shape() == Shape::Scalar) else {
                    return error(span, format!("the template parameter `{name}` must be of an integer type"));
                };
                *value = ir::Number::from_integer(scalar, *value).to_integer();
                named_constant(c.file, name, ty, *value, span)
            }
            (_, None) => return error(span, format!("the template argument `{name}` must be a type")),
            (_, Some(_)) => return error(span, format!("the template argument `{name}` must be a value")),
        };
        parameter.name.map_or(Ok(()), |name| define(c, name, entity)).map(|()| argument)
    };
    let arguments =
        deeper(c, scope, span, |c| generic.parameters.iter().enumerate().map(|it| bind_one(c, it)).collect())?;
    Ok((scope, arguments))
}

fn deeper<'a, T>(
    c: &mut Checker<'_, 'a>,
    scope: Scope,
    span: Span,
    check: impl FnOnce(&mut Checker<'_, 'a>) -> Result<T>,
) -> Result<T> {
    limits::TEMPLATE_DEPTH.check(c.template_depth + 1, span)?;
    limits::TEMPLATE_INSTANCES.check(c.file.instance_count, span)?;
    let mut inner = c.enter(scope, Body::default());
    inner.template_depth += 1;
    check(&mut inner)
}

/// The instance of a struct, alias or variable template.
pub fn instantiate(c: &mut Checker<'_, '_>, template: Template, given: Vec<Argument>, span: Span) -> Result<Entity> {
    if let Some(&known) = c.file.templates[template].instances.get(&given) {
        return Ok(known);
    }
    let primary = c.file.templates[template].primary;
    let (scope, arguments) = bind_arguments(c, primary, &given.into_iter().map(Some).collect::<Vec<_>>(), span)?;
    if let Some(&known) = c.file.templates[template].instances.get(&arguments) {
        return Ok(known);
    }
    c.file.instance_count += 1;
    let (generic, scope) = choose_specialization(c, template, &arguments, span).unwrap_or((primary, scope));
    let name: Option<Symbol> = declared_name(generic.declaration).map(|(_, last)| last.name.symbol);
    let Some(record) = as_record(generic.declaration) else {
        let inner = c.file.scopes.add(Some(scope));
        deeper(c, inner, span, |c| check_declaration(c, generic.declaration, &mut Vec::new()))?;
        let entity = name.and_then(|name| c.file.scopes.own(inner, name)).unwrap_or(Entity::Poisoned);
        c.file.templates[template].instances.insert(arguments, entity);
        return Ok(entity);
    };
    let name = name.map(|name| c.interner.name(name)).unwrap_or_default();
    let id = c.file.tree.types.declare_struct(&mut c.file.tree.module, name, record.span);
    let entity = Entity::Type(Type::Struct(id).into());
    c.file.records[id].origin = Some((template, arguments.clone()));
    c.file.templates[template].instances.insert(arguments.clone(), entity);
    deeper(c, scope, span, |c| declare_struct(c, record, Some(id)))?;
    if std::ptr::eq(generic.declaration, primary.declaration) {
        c.file.templates[template]
            .members
            .clone()
            .into_iter()
            .try_for_each(|member| define_member(c, member, &arguments))?;
    }
    Ok(entity)
}

fn define_member<'a>(c: &mut Checker<'_, 'a>, member: Generic<'a>, arguments: &[Argument]) -> Result<()> {
    let (scope, _) = bind_arguments(c, member, &arguments.iter().copied().map(Some).collect::<Vec<_>>(), Span::NONE)?;
    deeper(c, scope, Span::NONE, |c| check_declaration(c, member.declaration, &mut Vec::new()))
}

/// Of the specializations that match `arguments`, the one that leaves the least open.
fn choose_specialization<'a>(
    c: &mut Checker<'_, 'a>,
    template: Template,
    arguments: &[Argument],
    span: Span,
) -> Option<(Generic<'a>, Scope)> {
    let primary = c.file.templates[template].primary;
    let matching = c.file.templates[template].specializations.clone().into_iter().filter_map(|generic| {
        let (_, pattern) = declared_name(generic.declaration)?;
        let mut deduction = Deduction::new(generic.parameters);
        deduce_all(c.file, &mut deduction, pattern, arguments);
        let (scope, _) = bind_arguments(c, generic, &deduction.found, span).ok()?;
        let spelt = deeper(c, scope, span, |c| template_arguments(c, pattern)).ok()?;
        let (_, spelt) = bind_arguments(c, primary, &spelt.into_iter().map(Some).collect::<Vec<_>>(), span).ok()?;
        (spelt == arguments).then_some((generic, scope))
    });
    matching.min_by_key(|(generic, _)| generic.parameters.len())
}

/// The instance of a function template for a call with arguments of `types`. Its body is checked once it is used.
/// Only a specialization has a `result` to deduce from.
pub fn instantiate_function(
    c: &mut Checker<'_, '_>,
    template: Template,
    explicit: &[Argument],
    types: &[Type],
    result: Option<Type>,
    span: Span,
) -> Result<Function> {
    let TemplateData { primary, owner, .. } = c.file.templates[template];
    let Declaration::Function(function) = primary.declaration else { return error(span, "this is not a function") };
    let mut deduction = Deduction::new(primary.parameters);
    deduction.found.splice(..explicit.len().min(primary.parameters.len()), explicit.iter().copied().map(Some));
    for is_literal in [false, true] {
        for (parameter, &ty) in function.parameters.iter().zip(types) {
            if is_literal == (ty.flavor() == sema::Flavor::Literal) {
                let ty = ty.base().map_or(ty, |base| ty.with_base(crate::scalars::concrete(base)));
                deduce(c.file, &mut deduction, &parameter.ty, parameter.declarator.dimensions, ty.into());
            }
        }
        if !is_literal && deduction.conflicts.iter().any(|&index| index >= explicit.len()) {
            return error(span, "the arguments do not agree on a template argument");
        }
    }
    if let Some(result) = result {
        deduce(c.file, &mut deduction, &function.result, function.result.dimensions, result.into());
    }
    let (scope, arguments) = bind_arguments(c, primary, &deduction.found, span)?;
    if let Some(&known) = c.file.templates[template].functions.get(&arguments) {
        return Ok(known);
    }
    c.file.instance_count += 1;
    let instance = deeper(c, scope, span, |c| declare_function(c, function, owner))?;
    c.file.templates[template].functions.insert(arguments, instance);
    Ok(instance)
}
