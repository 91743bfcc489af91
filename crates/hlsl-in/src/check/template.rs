//! Templates: their declaration, the deduction of their arguments, and their instances.

use base::{HashMap, Result, Span, Symbol, limits};
use sema::{Function, Scope, Shape, StructId, Type};

use super::overloads::Overload;
use super::types::Declared;
use super::{Checker, Entity, TYPE_LEVELS, Template, error};
use crate::objects;
use crate::syntax::{
    self, Declaration, Dimensions, Ident, Modifiers, Path, Segment, TemplateArgument, TemplateParameter, TypeKind,
    TypeName,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Declared),
    Value(i128),
}

/// A declaration with the parameters that it is written in.
#[derive(Clone, Copy)]
struct Generic<'a> {
    parameters: &'a [TemplateParameter<'a>],
    declaration: &'a Declaration<'a>,
    scope: Scope,
}

pub struct TemplateData<'a> {
    primary: Generic<'a>,
    /// The struct of which it is a member.
    owner: Option<StructId>,
    specializations: Vec<Generic<'a>>,
    /// Those of a struct that are defined outside it.
    members: Vec<Generic<'a>>,
    instances: HashMap<Vec<Argument>, Entity>,
    functions: HashMap<Vec<Argument>, Function>,
}

/// The arguments found so far for `parameters`.
struct Deduction<'a> {
    parameters: &'a [TemplateParameter<'a>],
    found: Vec<Option<Argument>>,
    /// The parameters for which two different arguments were found.
    conflicts: Vec<usize>,
}

impl<'a> Deduction<'a> {
    fn new(parameters: &'a [TemplateParameter<'a>]) -> Self {
        Self { parameters, found: vec![None; parameters.len()], conflicts: Vec::new() }
    }

    /// Whether `name` is a parameter. The first argument found for it stays.
    fn bind(&mut self, name: Option<Ident>, argument: Argument) -> bool {
        let is_named = |it: &TemplateParameter| it.name.zip(name).is_some_and(|(a, b)| a.symbol == b.symbol);
        let index = self.parameters.iter().position(is_named);
        self.conflicts.extend(index.filter(|&index| *self.found[index].get_or_insert(argument) != argument));
        index.is_some()
    }
}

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

fn plain_name(expr: &syntax::Expr) -> Option<Ident> {
    expr.as_path()?.as_plain()
}

impl<'a> Checker<'a> {
    pub(super) fn template(
        &mut self,
        parameters: &'a [TemplateParameter<'a>],
        declaration: &'a Declaration<'a>,
        owner: Option<StructId>,
    ) -> Result<()> {
        let Some((qualifiers, name)) = declared_name(declaration) else {
            return error(Span::NONE, "this cannot be a template");
        };
        let generic = Generic { parameters, declaration, scope: self.scope };
        let template_named = |segment: &Segment| match self.scopes.find(self.scope, segment.name.symbol) {
            Some(Entity::Template(template)) => Some(template),
            _ => None,
        };
        if let Some(of) = qualifiers.last().and_then(template_named).filter(|_| !parameters.is_empty()) {
            self.templates[of].members.push(generic);
            let known: Vec<_> = self.templates[of].instances.keys().cloned().collect();
            return known.iter().try_for_each(|arguments| self.define_member(generic, arguments));
        }
        let earlier = self.scopes.own(self.scope, name.name.symbol);
        match (declaration, earlier) {
            (Declaration::Function(function), _) if parameters.is_empty() => self.specialize_function(function, owner),
            (Declaration::Function(function), _) => self.function_template(generic, function, owner),
            _ if !qualifiers.is_empty() => self.declaration(declaration, &mut Vec::new()),
            _ if let (Some(_), Some(template)) = (&name.arguments, template_named(name)) => {
                self.templates[template].specializations.push(generic);
                Ok(())
            }
            (_, Some(Entity::Template(template)))
                if as_record(self.templates[template].primary.declaration).is_some_and(|it| it.members.is_none()) =>
            {
                self.templates[template].primary = generic;
                Ok(())
            }
            _ => {
                let template = self.add_template(generic, owner);
                self.define(name.name, Entity::Template(template))
            }
        }
    }

    fn add_template(&mut self, primary: Generic<'a>, owner: Option<StructId>) -> Template {
        let (specializations, members, instances, functions) = Default::default();
        self.templates.push(TemplateData { primary, owner, specializations, members, instances, functions })
    }

    fn function_template(
        &mut self,
        generic: Generic<'a>,
        function: &'a syntax::Function<'a>,
        owner: Option<StructId>,
    ) -> Result<()> {
        let home = self.qualifier(&function.name)?.unwrap_or(self.scope);
        let overloads = self.overloads_for(home, function.name.last.name)?;
        let is_its_prototype = |template: &Template| {
            let earlier = self.templates[*template].primary;
            let Declaration::Function(declared) = earlier.declaration else { return false };
            declared.body.is_none()
                && declared.parameters.len() == function.parameters.len()
                && earlier.parameters.len() == generic.parameters.len()
        };
        match self.overloads[overloads].iter().filter_map(Overload::as_template).find(is_its_prototype) {
            Some(template) => {
                let data = &mut self.templates[template];
                data.primary = Generic { scope: data.primary.scope, ..generic };
                let known: Vec<_> =
                    data.functions.iter().map(|(arguments, &instance)| (arguments.clone(), instance)).collect();
                for (arguments, instance) in known {
                    let (scope, _) = self.bind(
                        self.templates[template].primary,
                        &arguments.into_iter().map(Some).collect::<Vec<_>>(),
                        Span::NONE,
                    )?;
                    self.within(scope, |this| this.redefine(instance, function))?;
                }
            }
            None => {
                let template = self.add_template(generic, owner);
                self.add_overload(overloads, Overload::Template(template));
            }
        }
        Ok(())
    }

    fn specialize_function(&mut self, function: &'a syntax::Function<'a>, owner: Option<StructId>) -> Result<()> {
        let templates: Vec<_> = match self.find(&function.name)? {
            Some(Entity::Functions(overloads)) => {
                self.overloads[overloads].iter().filter_map(Overload::as_template).collect()
            }
            _ => Vec::new(),
        };
        if templates.is_empty() && !function.name.is_unqualified() {
            return self.function(function, owner).map(drop);
        }
        let (explicit, types) = (self.template_arguments(&function.name.last)?, self.parameter_types(function)?);
        let result = self.resolve(&function.result)?.ty;
        for template in templates {
            if let Ok(instance) =
                self.instantiate_function(template, &explicit, &types, Some(result), function.name.span())
                && self.declared_parameters(instance).eq(types.iter().copied())
            {
                return self.redefine(instance, function);
            }
        }
        error(
            function.name.span(),
            format!("no template `{}` has this specialization", self.text(function.name.last.name)),
        )
    }

    pub(super) fn template_arguments(&mut self, segment: &Segment) -> Result<Vec<Argument>> {
        let Some(arguments) = segment.arguments else { return Ok(Vec::new()) };
        arguments.iter().map(|argument| self.template_argument(argument)).collect()
    }

    fn template_argument(&mut self, argument: &TemplateArgument) -> Result<Argument> {
        Ok(match argument {
            TemplateArgument::Type(name) => {
                let declared = self.descend(TYPE_LEVELS, name.span, |this| this.resolve(name))?;
                let is_packed = name.modifiers.intersects(Modifiers::PACK_ROWS | Modifiers::PACK_COLUMNS);
                let is_explicit = name.modifiers.intersects(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR);
                Argument::Type(Declared { order: declared.order.filter(|_| is_explicit || !is_packed), ..declared })
            }
            TemplateArgument::Value(expr) => Argument::Value(self.integer(expr)?),
        })
    }

    /// A scope in which the parameters of `generic` stand for the `given` arguments or for their defaults.
    fn bind(&mut self, generic: Generic<'a>, given: &[Option<Argument>], span: Span) -> Result<(Scope, Vec<Argument>)> {
        if given.len() > generic.parameters.len() {
            return error(span, "too many template arguments");
        }
        let scope = self.scopes.add(Some(generic.scope));
        let bind_one = |this: &mut Self, (index, parameter): (usize, &TemplateParameter)| {
            let name = parameter.name.map_or("", |name| this.text(name));
            let mut argument = match (given.get(index).copied().flatten(), &parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => this.template_argument(default)?,
                (None, None) => return error(span, format!("the template argument `{name}` is missing")),
            };
            let entity = match (&mut argument, &parameter.ty) {
                (Argument::Type(declared), None) => Entity::Type(*declared),
                (Argument::Value(value), Some(ty)) => {
                    let ty = this.resolve(ty)?.ty;
                    let Some(scalar) = ty.scalar().filter(|it| !it.is_float() && ty.shape() == Shape::Scalar) else {
                        return error(span, format!("the template parameter `{name}` must be of an integer type"));
                    };
                    *value = ir::Number::from_integer(scalar, *value).to_integer();
                    this.named_constant(name, ty, *value, span)
                }
                (_, None) => return error(span, format!("the template argument `{name}` must be a type")),
                (_, Some(_)) => return error(span, format!("the template argument `{name}` must be a value")),
            };
            parameter.name.map_or(Ok(()), |name| this.define(name, entity)).map(|()| argument)
        };
        let arguments = self
            .deeper(scope, span, |this| generic.parameters.iter().enumerate().map(|it| bind_one(this, it)).collect())?;
        Ok((scope, arguments))
    }

    fn deeper<T>(&mut self, scope: Scope, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        limits::TEMPLATE_DEPTH.check(self.template_depth + 1, span)?;
        limits::TEMPLATE_INSTANCES.check(self.instances, span)?;
        self.template_depth += 1;
        let body = std::mem::take(&mut self.body);
        let result = self.within(scope, check);
        (self.template_depth, self.body) = (self.template_depth - 1, body);
        result
    }

    /// The instance of a struct, alias or variable template.
    pub(super) fn instantiate(&mut self, template: Template, given: Vec<Argument>, span: Span) -> Result<Entity> {
        if let Some(&known) = self.templates[template].instances.get(&given) {
            return Ok(known);
        }
        let primary = self.templates[template].primary;
        let (scope, arguments) = self.bind(primary, &given.into_iter().map(Some).collect::<Vec<_>>(), span)?;
        if let Some(&known) = self.templates[template].instances.get(&arguments) {
            return Ok(known);
        }
        self.instances += 1;
        let (generic, scope) = self.specialization(template, &arguments, span).unwrap_or((primary, scope));
        let name: Option<Symbol> = declared_name(generic.declaration).map(|(_, last)| last.name.symbol);
        let Some(record) = as_record(generic.declaration) else {
            let inner = self.scopes.add(Some(scope));
            self.deeper(inner, span, |this| this.declaration(generic.declaration, &mut Vec::new()))?;
            let entity = name.and_then(|name| self.scopes.own(inner, name)).unwrap_or(Entity::Poisoned);
            self.templates[template].instances.insert(arguments, entity);
            return Ok(entity);
        };
        let name = name.map(|name| self.interner.name(name)).unwrap_or_default();
        let id = self.tree.types.declare_struct(&mut self.tree.module, name, record.span);
        let entity = Entity::Type(Type::Struct(id).into());
        self.records[id].origin = Some((template, arguments.clone()));
        self.templates[template].instances.insert(arguments.clone(), entity);
        self.deeper(scope, span, |this| this.record(record, Some(id)))?;
        if std::ptr::eq(generic.declaration, primary.declaration) {
            self.templates[template]
                .members
                .clone()
                .into_iter()
                .try_for_each(|member| self.define_member(member, &arguments))?;
        }
        Ok(entity)
    }

    fn define_member(&mut self, member: Generic<'a>, arguments: &[Argument]) -> Result<()> {
        let (scope, _) = self.bind(member, &arguments.iter().copied().map(Some).collect::<Vec<_>>(), Span::NONE)?;
        self.deeper(scope, Span::NONE, |this| this.declaration(member.declaration, &mut Vec::new()))
    }

    /// Of the specializations that match `arguments`, the one that leaves the least open.
    fn specialization(
        &mut self,
        template: Template,
        arguments: &[Argument],
        span: Span,
    ) -> Option<(Generic<'a>, Scope)> {
        let primary = self.templates[template].primary;
        let matching = self.templates[template].specializations.clone().into_iter().filter_map(|generic| {
            let (_, pattern) = declared_name(generic.declaration)?;
            let mut deduction = Deduction::new(generic.parameters);
            self.deduce_all(&mut deduction, pattern, arguments);
            let (scope, _) = self.bind(generic, &deduction.found, span).ok()?;
            let spelt = self.deeper(scope, span, |this| this.template_arguments(pattern)).ok()?;
            let (_, spelt) = self.bind(primary, &spelt.into_iter().map(Some).collect::<Vec<_>>(), span).ok()?;
            (spelt == arguments).then_some((generic, scope))
        });
        matching.min_by_key(|(generic, _)| generic.parameters.len())
    }

    /// The instance of a function template for a call with arguments of `types`. Its body is checked once it is used.
    /// Only a specialization has a `result` to deduce from.
    pub(super) fn instantiate_function(
        &mut self,
        template: Template,
        explicit: &[Argument],
        types: &[Type],
        result: Option<Type>,
        span: Span,
    ) -> Result<Function> {
        let TemplateData { primary, owner, .. } = self.templates[template];
        let Declaration::Function(function) = primary.declaration else { return error(span, "this is not a function") };
        let mut deduction = Deduction::new(primary.parameters);
        deduction.found.splice(..explicit.len().min(primary.parameters.len()), explicit.iter().copied().map(Some));
        for is_literal in [false, true] {
            for (parameter, &ty) in function.parameters.iter().zip(types) {
                if is_literal == (ty.flavor() == sema::Flavor::Literal) {
                    let ty = ty.base().map_or(ty, |base| ty.with_base(crate::scalars::concrete(base)));
                    self.deduce(&mut deduction, &parameter.ty, parameter.declarator.dimensions, ty.into());
                }
            }
            if !is_literal && deduction.conflicts.iter().any(|&index| index >= explicit.len()) {
                return error(span, "the arguments do not agree on a template argument");
            }
        }
        if let Some(result) = result {
            self.deduce(&mut deduction, &function.result, function.result.dimensions, result.into());
        }
        let (scope, arguments) = self.bind(primary, &deduction.found, span)?;
        if let Some(&known) = self.templates[template].functions.get(&arguments) {
            return Ok(known);
        }
        self.instances += 1;
        let instance = self.deeper(scope, span, |this| this.declare_function(function, owner))?;
        self.templates[template].functions.insert(arguments, instance);
        Ok(instance)
    }

    fn deduce_all(&self, deduction: &mut Deduction<'_>, pattern: &Segment, arguments: &[Argument]) {
        for (pattern, &argument) in pattern.arguments.into_iter().flatten().zip(arguments) {
            match (pattern, argument) {
                (TemplateArgument::Type(name), Argument::Type(actual)) => {
                    self.deduce(deduction, name, name.dimensions, actual)
                }
                (TemplateArgument::Value(expr), _) => _ = deduction.bind(plain_name(expr), argument),
                _ => {}
            }
        }
    }

    /// Finds what it can. Whether the result fits is seen when the pattern is resolved with it.
    fn deduce(&self, deduction: &mut Deduction<'_>, pattern: &TypeName, dimensions: Dimensions, mut actual: Declared) {
        for dimension in dimensions {
            let Some(array) = self.tree.types.as_array(actual.ty) else { return };
            deduction.bind(dimension.and_then(plain_name), Argument::Value(array.count.into()));
            actual.ty = array.element;
        }
        actual.is_const &= !pattern.modifiers.contains(Modifiers::CONST);
        let TypeKind::Named(path) = &pattern.kind else { return };
        if deduction.bind(path.as_plain(), Argument::Type(actual)) {
            return;
        }
        let (name, value) = (self.text(path.last.name), |number: u32| Argument::Value(number.into()));
        let element = Argument::Type(actual.ty.with_shape(Shape::Scalar).into());
        let arguments = match (actual.ty, self.tree.types.as_object(actual.ty)) {
            (Type::Numeric(_, Shape::Vector(lanes)), _) if name == "vector" => vec![element, value(lanes.into())],
            (Type::Numeric(_, Shape::Matrix { vectors, lanes }), _) if name == "matrix" => {
                vec![element, value(vectors.into()), value(lanes.into())]
            }
            (_, Some(object)) if objects::class_named(name) == Some(object.class) => {
                object.argument.map(|ty| Argument::Type(ty.into())).into_iter().chain([value(object.count)]).collect()
            }
            _ => self.origin_of(actual.ty).map(|(_, arguments)| arguments.clone()).unwrap_or_default(),
        };
        self.deduce_all(deduction, &path.last, &arguments);
    }
}
