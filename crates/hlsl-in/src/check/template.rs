//! Declares templates and makes their instances.

use base::{Result, Span, limits};
use sema::{Function, Scope, Shape, StructId, Type};

use super::declaration::check_declaration;
use super::deduce::{Deduction, deduce, deduce_all};
use super::expression::check_integer;
use super::function::{check_function, declare_function, overloads_for, parameter_types, redefine};
use super::name::{define, look_up, qualifying_scope};
use super::prototype::is_same_template;
use super::record::{declare_struct, named_constant};
use super::types::resolve_type;
use super::{Body, Checker, TYPE_LEVELS, index};
use crate::declared::overloads::Overload;
use crate::declared::templates::{Argument, Generic, TemplateData};
use crate::declared::{Entity, Overloads, Template};
use crate::error::error;
use crate::syntax::{Declaration, Path, Segment, TemplateArgument, TemplateParameter, TypeKind};
use crate::{scalars, syntax};

/// The name that a declaration declares: its qualifiers, and its last part.
fn declared_name<'a>(declaration: &Declaration<'a>) -> Option<(&'a [Segment<'a>], Segment<'a>)> {
    let split = |path: &'a Path<'a>| (path.qualifiers(), path.last());
    match *declaration {
        Declaration::Function(function) => Some(split(&function.path)),
        Declaration::Variables(it) if let TypeKind::Struct(record) = it.ty.kind => Some((&[], record.name?)),
        Declaration::Variables(it) | Declaration::Typedef(it) => it.declarators.first()?.name.as_ref().map(split),
        Declaration::Template(_, inner) => declared_name(inner),
        _ => None,
    }
}

/// The struct that a declaration declares or defines, if it is one of a struct.
fn as_record<'a>(declaration: &Declaration<'a>) -> Option<&'a syntax::Struct<'a>> {
    let Declaration::Variables(variables) = declaration else { return None };
    if let TypeKind::Struct(record) = variables.ty.kind {
        Some(record)
    } else {
        None
    }
}

/// What follows `template <…>`: a new template, a specialization, or the definition of something declared before.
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

    // `template <typename T> void S<T>::f() {…}` defines a member of each instance of `S`, past and future.
    if !parameters.is_empty()
        && let Some(holder) = qualifiers.last()
        && let Some(template) = template_named(c, holder)
    {
        c.file.templates[template].members.push(generic);
        let known: Vec<_> = c.file.templates[template].instances.keys().cloned().collect();
        for arguments in known {
            define_member(c, generic, &arguments)?;
        }
        return Ok(());
    }
    if let Declaration::Function(function) = declaration {
        if parameters.is_empty() {
            return specialize_function(c, function, owner);
        }
        return declare_function_template(c, generic, function, owner);
    }
    // `template <> int S<int>::x = 1;` defines a member of one instance.
    if !qualifiers.is_empty() {
        return check_declaration(c, declaration, &mut Vec::new());
    }
    if name.arguments.is_some()
        && let Some(template) = template_named(c, &name)
    {
        c.file.templates[template].specializations.push(generic);
        return Ok(());
    }
    // The definition of a struct that was only declared.
    if let Some(Entity::Template(template)) = c.file.scopes.own(c.scope, name.name.symbol)
        && let Some(earlier) = as_record(c.file.templates[template].primary.declaration)
        && earlier.members.is_none()
    {
        c.file.templates[template].primary = generic;
        return Ok(());
    }
    let template = c.file.templates.push(TemplateData::new(generic, owner));
    define(c, name.name, Entity::Template(template))
}

fn template_named(c: &Checker<'_, '_>, segment: &Segment) -> Option<Template> {
    match c.file.scopes.find(c.scope, segment.name.symbol)? {
        Entity::Template(template) => Some(template),
        _ => None,
    }
}

/// Adds a template to the functions of its name, or defines the one that has a prototype there.
fn declare_function_template<'a>(
    c: &mut Checker<'_, 'a>,
    generic: Generic<'a>,
    function: &'a syntax::Function<'a>,
    owner: Option<StructId>,
) -> Result<()> {
    let home = qualifying_scope(c, &function.path)?.unwrap_or(c.scope);
    let overloads = overloads_for(c, home, function.path.name)?;
    index::function_template(c, function);
    let Some(template) = find_prototype(c, overloads, generic) else {
        let template = c.file.templates.push(TemplateData::new(generic, owner));
        c.file
            .functions
            .add_overload(&c.file.tree, overloads, Overload::Template(template));
        return Ok(());
    };
    let data = &mut c.file.templates[template];
    let primary = Generic { scope: data.primary.scope, ..generic };
    let earlier = std::mem::replace(&mut data.primary, primary);
    let has_default = |parameter: &syntax::Parameter| parameter.declarator.initializer.is_some();
    if earlier.function().is_some_and(|it| it.parameters.iter().any(has_default)) {
        data.prototype = Some(earlier);
    }
    // The instances that were made from the prototype get their bodies now. A specialization keeps its own.
    for (arguments, instance) in data.functions.clone() {
        if c.file.functions.syntax_of(instance).is_some_and(|it| it.body.is_none()) {
            let (scope, _) = bind_all(c, primary, &arguments, Span::NONE)?;
            c.within(scope, |c| redefine(c, instance, function))?;
        }
    }
    Ok(())
}

/// The template of the `set` that has no body yet, and that `generic` declares again.
fn find_prototype(c: &mut Checker<'_, '_>, set: Overloads, generic: Generic<'_>) -> Option<Template> {
    for index in 0..c.file.functions.overloads[set].len() {
        let Overload::Template(template) = c.file.functions.overloads[set][index] else { continue };
        let earlier = c.file.templates[template].primary;
        if earlier.function().is_some_and(|it| it.body.is_none()) && is_same_template(c, earlier, generic) {
            return Some(template);
        }
    }
    None
}

/// `template <> void f(int) {…}` makes the instance that has this signature, and replaces its body.
fn specialize_function<'a>(
    c: &mut Checker<'_, 'a>,
    function: &'a syntax::Function<'a>,
    owner: Option<StructId>,
) -> Result<()> {
    let templates: Vec<_> = match look_up(c, &function.path)? {
        Some(Entity::Functions(overloads)) => c.file.functions.overloads[overloads]
            .iter()
            .filter_map(Overload::as_template)
            .collect(),
        _ => Vec::new(),
    };
    // A plain method of one instance of a struct, which is no template itself.
    if templates.is_empty() && !function.path.is_unqualified() {
        return check_function(c, function, owner).map(drop);
    }
    let explicit = template_arguments(c, &function.path.last())?;
    let types = parameter_types(c, function)?;
    let result = resolve_type(c, &function.result)?.ty;
    for template in templates {
        if let Ok(instance) = instantiate_function(c, template, &explicit, &types, Some(result), function.path.span())
            && c.file
                .functions
                .declared_parameters(&c.file.tree, instance)
                .eq(types.iter().copied())
        {
            index::function_use(c, function.path.name, instance);
            return redefine(c, instance, function);
        }
    }
    error(
        function.path.span(),
        format!("no template `{}` has this specialization", c.text(function.path.name)),
    )
}

/// Those that are written after a name, which may be none.
pub fn template_arguments(c: &mut Checker<'_, '_>, segment: &Segment) -> Result<Vec<Argument>> {
    let Some(arguments) = segment.arguments else { return Ok(Vec::new()) };
    arguments.iter().map(|argument| template_argument(c, argument)).collect()
}

fn template_argument(c: &mut Checker<'_, '_>, argument: &TemplateArgument) -> Result<Argument> {
    let name = match argument {
        TemplateArgument::Type(name) => name,
        TemplateArgument::Value(expr) => return Ok(Argument::Value(check_integer(c, expr)?)),
    };
    let mut declared = c.descend(TYPE_LEVELS, name.span, |c| resolve_type(c, name))?;
    // `#pragma pack_matrix` does not reach into angle brackets.
    if name.modifiers.packed_order().is_some() && name.modifiers.written_order().is_none() {
        declared.order = None;
    }
    Ok(Argument::Type(declared))
}

/// A scope in which the parameters of `generic` stand for the `given` arguments or for their defaults, and the
/// argument that each has in the end.
fn bind_arguments(
    c: &mut Checker<'_, '_>,
    generic: Generic<'_>,
    given: &[Option<Argument>],
    span: Span,
) -> Result<(Scope, Vec<Argument>)> {
    if given.len() > generic.parameters.len() {
        return error(span, "too many template arguments");
    }
    let scope = c.file.scopes.add(Some(generic.scope));
    // In that scope, since a default may use the parameters before it.
    let mut inner = instance_checker(c, scope, span)?;
    let mut arguments = Vec::new();
    for (index, parameter) in generic.parameters.iter().enumerate() {
        let given = given.get(index).copied().flatten();
        arguments.push(bind_parameter(&mut inner, parameter, given, span)?);
    }
    Ok((scope, arguments))
}

/// Like [`bind_arguments`], where none is left out but at the end.
fn bind_all(
    c: &mut Checker<'_, '_>,
    generic: Generic<'_>,
    given: &[Argument],
    span: Span,
) -> Result<(Scope, Vec<Argument>)> {
    let given: Vec<_> = given.iter().copied().map(Some).collect();
    bind_arguments(c, generic, &given, span)
}

/// Declares a parameter, and gives its argument in the form by which instances are told apart.
fn bind_parameter(
    c: &mut Checker<'_, '_>,
    parameter: &TemplateParameter,
    given: Option<Argument>,
    span: Span,
) -> Result<Argument> {
    let name = parameter.name.map_or("", |name| c.text(name));
    let mut argument = match (given, &parameter.default) {
        (Some(argument), _) => argument,
        (None, Some(default)) => template_argument(c, default)?,
        (None, None) => return error(span, format!("the template argument `{name}` is missing")),
    };
    let entity = match (&mut argument, &parameter.ty) {
        (Argument::Type(declared), None) => Entity::Type(*declared),
        (Argument::Value(value), Some(ty)) => {
            let ty = resolve_type(c, ty)?.ty;
            let scalar = match ty {
                Type::Numeric(base, Shape::Scalar) if !base.scalar.is_float() => base.scalar,
                _ => return error(span, format!("the template parameter `{name}` must be of an integer type")),
            };
            // `-1` and `0xffffffff` are one `uint`.
            *value = ir::Number::from_integer(scalar, *value).to_integer();
            named_constant(c.file, name, ty, *value, span)
        }
        (_, None) => return error(span, format!("the template argument `{name}` must be a type")),
        (_, Some(_)) => return error(span, format!("the template argument `{name}` must be a value")),
    };
    if let Some(name) = parameter.name {
        define(c, name, entity)?;
    }
    Ok(argument)
}

/// A checker for an instance whose parameters are in `scope`, unless templates recurse or multiply too much.
fn instance_checker<'i, 'a>(c: &'i mut Checker<'_, 'a>, scope: Scope, span: Span) -> Result<Checker<'i, 'a>> {
    limits::TEMPLATE_DEPTH.check(c.template_depth + 1, span)?;
    limits::TEMPLATE_INSTANCES.check(c.file.instance_count, span)?;
    let mut inner = c.enter(scope, Body::default());
    inner.template_depth += 1;
    Ok(inner)
}

/// The instance of a struct, alias or variable template.
pub fn instantiate(c: &mut Checker<'_, '_>, template: Template, given: Vec<Argument>, span: Span) -> Result<Entity> {
    if let Some(&known) = c.file.templates[template].instances.get(&given) {
        return Ok(known);
    }
    // With the defaults filled in, it may be known after all.
    let primary = c.file.templates[template].primary;
    let (scope, arguments) = bind_all(c, primary, &given, span)?;
    if let Some(&known) = c.file.templates[template].instances.get(&arguments) {
        return Ok(known);
    }
    c.file.instance_count += 1;
    let (generic, scope) = choose_specialization(c, template, &arguments, span).unwrap_or((primary, scope));
    let name = declared_name(generic.declaration).map(|(_, last)| last.name);
    let Some(record) = as_record(generic.declaration) else {
        // An alias or a variable is declared in a scope of its own, and then fetched from there.
        let own = c.file.scopes.add(Some(scope));
        check_declaration(&mut instance_checker(c, own, span)?, generic.declaration, &mut Vec::new())?;
        let entity = name
            .and_then(|name| c.file.scopes.own(own, name.symbol))
            .unwrap_or(Entity::Poisoned);
        c.file.templates[template].instances.insert(arguments, entity);
        return Ok(entity);
    };

    // A struct is recorded before its members are checked, since they may name it.
    let name = c.file.name(name);
    let id = c.file.tree.types.declare_struct(&mut c.file.tree.module, name, record.span);
    let entity = Entity::Type(Type::Struct(id).into());
    c.file.records[id].origin = Some((template, arguments.clone()));
    c.file.templates[template].instances.insert(arguments.clone(), entity);
    declare_struct(&mut instance_checker(c, scope, span)?, record, Some(id))?;
    // A specialization shares no members with the template.
    if std::ptr::eq(generic.declaration, primary.declaration) {
        for member in c.file.templates[template].members.clone() {
            define_member(c, member, &arguments)?;
        }
    }
    Ok(entity)
}

/// Gives the instance that has these `arguments` a member that is defined outside the struct.
fn define_member<'a>(c: &mut Checker<'_, 'a>, member: Generic<'a>, arguments: &[Argument]) -> Result<()> {
    let (scope, _) = bind_all(c, member, arguments, Span::NONE)?;
    check_declaration(&mut instance_checker(c, scope, Span::NONE)?, member.declaration, &mut Vec::new())
}

/// Of the specializations that match `arguments`, the one that leaves the least open.
fn choose_specialization<'a>(
    c: &mut Checker<'_, 'a>,
    template: Template,
    arguments: &[Argument],
    span: Span,
) -> Option<(Generic<'a>, Scope)> {
    let primary = c.file.templates[template].primary;
    let mut matching = Vec::new();
    for generic in c.file.templates[template].specializations.clone() {
        if let Some(scope) = match_specialization(c, generic, primary, arguments, span) {
            matching.push((generic, scope));
        }
    }
    matching.into_iter().min_by_key(|(generic, _)| generic.parameters.len())
}

/// The scope of the parameters of a specialization, if what is deduced for them spells `arguments` again.
fn match_specialization(
    c: &mut Checker<'_, '_>,
    generic: Generic<'_>,
    primary: Generic<'_>,
    arguments: &[Argument],
    span: Span,
) -> Option<Scope> {
    let (_, pattern) = declared_name(generic.declaration)?;
    let mut deduction = Deduction::new(generic.parameters);
    deduce_all(c.file, &mut deduction, &pattern, arguments);
    let (scope, _) = bind_arguments(c, generic, &deduction.found, span).ok()?;
    let spelt = template_arguments(&mut instance_checker(c, scope, span).ok()?, &pattern).ok()?;
    let (_, spelt) = bind_all(c, primary, &spelt, span).ok()?;
    (spelt == arguments).then_some(scope)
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
    let TemplateData { primary, prototype, owner, .. } = c.file.templates[template];
    let Some(function) = primary.function() else { return error(span, "this is not a function") };
    let mut deduction = Deduction::new(primary.parameters);
    // Any that are too many stay, so that binding refuses them.
    deduction
        .found
        .splice(..explicit.len().min(primary.parameters.len()), explicit.iter().copied().map(Some));

    // A literal fits any type, so it only settles what the other arguments leave open.
    let is_literal = |ty: Type| ty.flavor() == sema::Flavor::Literal;
    for (parameter, &ty) in function.parameters.iter().zip(types) {
        if !is_literal(ty) {
            deduce(c.file, &mut deduction, &parameter.ty, parameter.declarator.dimensions, ty.into());
        }
    }
    // An argument converts to what is given explicitly.
    if deduction.conflicts.iter().any(|&index| index >= explicit.len()) {
        return error(span, "the arguments do not agree on a template argument");
    }
    for (parameter, &ty) in function.parameters.iter().zip(types) {
        if is_literal(ty) {
            let ty = scalars::made_concrete(ty);
            deduce(c.file, &mut deduction, &parameter.ty, parameter.declarator.dimensions, ty.into());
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
    let instance = declare_function(&mut instance_checker(c, scope, span)?, function, owner)?;
    if let Some(prototype) = prototype
        && let Some(function) = prototype.function()
    {
        let (scope, _) = bind_all(c, prototype, &arguments, span)?;
        let declared = declare_function(&mut instance_checker(c, scope, span)?, function, owner)?;
        c.file.functions.adopt_defaults(instance, declared);
    }
    c.file.templates[template].functions.insert(arguments, instance);
    Ok(instance)
}
