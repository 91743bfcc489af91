//! Declares functions, and checks their bodies once it is time.

use base::{Diagnostic, HashMap, Result};
use sema::{Direction, Expr, Function, FunctionData, Scope, Storage, StructId, Type, Variable, VariableData};

use super::overloads::Overload;
use super::statement::can_finish;
use super::{Body, Checker, Entity, Overloads, error};
use crate::objects::Kind;
use crate::syntax::{self, Ident, Modifiers, Parameter};

/// What HLSL knows of a function beyond the typed tree.
#[derive(Clone)]
pub struct Callable<'a> {
    /// The definition once there is one.
    pub syntax: &'a syntax::Function<'a>,
    pub scope: Scope,
    /// The struct that `this` is, which is then the first parameter.
    pub owner: Option<StructId>,
    /// The values of the last parameters, where a call leaves them out.
    pub defaults: Vec<Expr>,
    /// How many instantiations led to it. If any did, its body is checked only once it is used.
    template_depth: usize,
    is_used: bool,
    is_queued: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn overloads_for(&mut self, scope: Scope, name: Ident) -> Result<Overloads> {
        if let Some(Entity::Functions(overloads)) = self.scopes.own(scope, name.symbol) {
            return Ok(overloads);
        }
        let overloads = self.overloads.add_set();
        self.within(scope, |this| this.define(name, Entity::Functions(overloads))).map(|()| overloads)
    }

    /// A function as the source spells it, and the scope in which it does.
    pub fn syntax_of(&self, function: Function) -> Option<&'a syntax::Function<'a>> {
        self.callables[function].as_ref().map(|callable| callable.syntax)
    }

    /// Whether `function` is in no namespace.
    pub fn is_outermost(&self, function: Function) -> bool {
        self.callables[function].as_ref().is_some_and(|callable| callable.scope == self.global_scope)
    }

    /// Runs `check` where `function` is declared.
    pub fn beside<T>(&mut self, function: Function, check: impl FnOnce(&mut Self) -> T) -> T {
        self.within(self.callables[function].as_ref().map_or(self.scope, |callable| callable.scope), check)
    }

    pub(super) fn owner_of(&self, function: Function) -> Option<StructId> {
        self.callables[function].as_ref()?.owner
    }

    /// The types of the parameters, without `this`.
    pub(super) fn declared_parameters(&self, function: Function) -> impl Iterator<Item = Type> {
        let parameters = self.tree.functions[function].parameters.iter().skip(self.owner_of(function).is_some().into());
        parameters.map(|&parameter| self.tree.variables[parameter].ty)
    }

    pub(super) fn parameter_types(&mut self, function: &syntax::Function) -> Result<Vec<Type>> {
        function.parameters.iter().map(|parameter| self.parameter_type(parameter).map(|it| it.ty)).collect()
    }

    fn parameter_type(&mut self, parameter: &Parameter) -> Result<super::Declared> {
        let declared = self.resolve(&parameter.ty)?;
        self.with_dimensions(declared, parameter.declarator.dimensions, parameter.declarator.span)
    }

    pub(super) fn function(&mut self, syntax: &'a syntax::Function<'a>, owner: Option<StructId>) -> Result<Function> {
        let name = syntax.name.last.name;
        if self.body.function.is_some() && syntax.body.is_some() {
            return error(name.span, "a function cannot be defined inside another");
        }
        if self.body.function.is_some() {
            // A prototype in a function declares one outside it.
            let function = self.overload(syntax, self.global_scope, None)?;
            let overloads = self.overloads_for(self.global_scope, name)?;
            self.scopes.define(self.scope, name.symbol, Entity::Functions(overloads));
            return Ok(function);
        }
        let Some(home) = self.qualifier(&syntax.name)? else {
            return self.overload(syntax, self.scope, owner).inspect_err(|_| self.poison(Some(name)));
        };
        if self.scopes.own(home, name.symbol).is_none() {
            return error(name.span, format!("`{}` is not declared in that scope", self.text(name)));
        }
        self.nested(|this| {
            let around: Vec<_> = this.scopes.outwards(home).collect();
            around.into_iter().for_each(|scope| this.scopes.import(this.scope, scope));
            this.overload(syntax, home, owner)
        })
    }

    /// Adds a function to those of its name in `home`, or defines the one that has its parameters.
    fn overload(&mut self, syntax: &'a syntax::Function<'a>, home: Scope, owner: Option<StructId>) -> Result<Function> {
        let name = syntax.name.last.name;
        let function = self.declare_function(syntax, owner)?;
        let overloads = self.overloads_for(home, name)?;
        let writes = |function| {
            self.tree.functions[function]
                .parameters
                .iter()
                .rev()
                .take(syntax.parameters.len())
                .map(|&it| self.tree.variables[it].direction() == Direction::In)
        };
        let earlier =
            self.overloads.taking(overloads, self.declared_parameters(function)).iter().find_map(|overload| {
                match *overload {
                    Overload::Function(earlier)
                        if self.declared_parameters(earlier).eq(self.declared_parameters(function)) =>
                    {
                        let is_alike = self.syntax_of(earlier).is_some_and(|it| it.is_const == syntax.is_const);
                        (is_alike && writes(earlier).eq(writes(function))).then_some(earlier)
                    }
                    _ => None,
                }
            });
        let Some(earlier) = earlier else {
            if !syntax.name.is_unqualified() {
                return error(name.span, format!("no declaration of `{}` has these parameters", self.text(name)));
            }
            self.add_overload(overloads, Overload::Function(function));
            self.free_functions.extend((owner.is_none() && self.template_depth == 0).then_some(function));
            self.queue(function);
            return Ok(function);
        };
        let first = |error: Diagnostic| error.note(self.tree.functions[earlier].span, "first declared here");
        if self.tree.functions[earlier].result != self.tree.functions[function].result {
            return Err(first(Diagnostic::error(name.span, "functions cannot differ only in what they return")));
        }
        if syntax.body.is_some() {
            if self.syntax_of(earlier).is_some_and(|it| it.body.is_some()) {
                return Err(first(Diagnostic::error(name.span, format!("`{}` is already defined", self.text(name)))));
            }
            self.redefine(earlier, syntax)?;
        }
        Ok(earlier)
    }

    /// Gives a declared function its definition.
    pub(super) fn redefine(&mut self, function: Function, syntax: &'a syntax::Function<'a>) -> Result<()> {
        let defined = self.declare_function(syntax, self.owner_of(function))?;
        let needs_places = self.tree.functions[function].needs_places;
        let is_precise = self.tree.functions[function].is_precise || self.tree.functions[defined].is_precise;
        self.tree.functions[function] =
            FunctionData { needs_places, is_precise, ..self.tree.functions[defined].clone() };
        if let Some((old, new)) = self.callables[function].take().zip(self.callables[defined].take()) {
            let defaults = if new.defaults.is_empty() { old.defaults } else { new.defaults };
            self.callables[function] = Some(Callable { defaults, is_used: old.is_used, ..new });
        }
        self.queue(function);
        Ok(())
    }

    /// A new function with the signature of `syntax`, which no name refers to yet.
    pub(super) fn declare_function(
        &mut self,
        syntax: &'a syntax::Function<'a>,
        owner: Option<StructId>,
    ) -> Result<Function> {
        let (name, modifiers) = (syntax.name.last.name, syntax.result.modifiers);
        let result = self.declared_type(&syntax.result)?;
        let misplaced = Modifiers::IN | Modifiers::OUT | Modifiers::GROUPSHARED | Modifiers::UNIFORM;
        if modifiers.intersects(misplaced) && !self.rules.ignores_misplaced_modifiers {
            return error(syntax.result.span, "a function cannot have this modifier");
        }
        let owner = owner.filter(|_| !modifiers.contains(Modifiers::STATIC));
        let this = owner
            .map(|id| VariableData::new("this", Type::Struct(id), Storage::Parameter(Direction::Reference), name.span));
        let mut parameters: Vec<_> = this.map(|this| self.tree.variables.push(this)).into_iter().collect();
        let mut defaults = Vec::new();
        for parameter in syntax.parameters {
            let variable = self.parameter(parameter)?;
            parameters.push(variable);
            match &parameter.declarator.initializer {
                Some(default) => defaults.push(self.initializer(default, self.tree.variables[variable].ty)?),
                None if defaults.is_empty() => {}
                None => {
                    return error(
                        parameter.declarator.span,
                        "a parameter after one with a default needs a default too",
                    );
                }
            }
        }
        let mut data = FunctionData::new(self.text(name), parameters, result.ty, name.span);
        data.is_precise = result.is_precise;
        data.hint = self.hint(syntax.attributes);
        let function = self.tree.functions.push(data);
        let (scope, template_depth) = (self.scope, self.template_depth);
        self.callables[function] =
            Some(Callable { syntax, scope, owner, defaults, template_depth, is_used: false, is_queued: false });
        Ok(function)
    }

    fn parameter(&mut self, parameter: &Parameter) -> Result<Variable> {
        let (declared, span, modifiers) =
            (self.parameter_type(parameter)?, parameter.declarator.span, parameter.ty.modifiers);
        let ty = declared.ty;
        if ty == Type::Void || self.is_unsized(ty) && !self.tree.types.summary(ty).holds_objects {
            self.require_sized(ty, span)?;
        }
        if modifiers.intersects(Modifiers::STATIC | Modifiers::EXTERN) && !self.rules.ignores_misplaced_modifiers {
            return error(parameter.ty.span, "a parameter cannot have this modifier");
        }

        if declared.is_const && modifiers.contains(Modifiers::OUT) && !self.rules.ignores_misplaced_modifiers {
            return error(span, "an `out` parameter cannot be `const`");
        }
        let direction = match (self.kind_of(ty), modifiers.contains(Modifiers::IN), modifiers.contains(Modifiers::OUT))
        {
            (Some(Kind::Stream(_)), ..) => Direction::In,
            (Some(Kind::RayQuery), ..) => Direction::Reference,
            _ if modifiers.contains(Modifiers::GROUPSHARED)
                || self.has_attribute(parameter.attributes, "vk::ext_reference") =>
            {
                Direction::Reference
            }
            (_, true, true) => Direction::InOut,
            (_, false, true) => Direction::Out,
            _ => Direction::In,
        };
        let data = VariableData::new(self.name(parameter.declarator.ident()), ty, Storage::Parameter(direction), span);
        Ok(self.tree.variables.push(VariableData {
            is_const: declared.is_const,
            is_precise: declared.is_precise,
            ..data
        }))
    }

    /// Notes that the current function calls `callee`.
    pub fn mark_used(&mut self, callee: Function) {
        self.calls.extend(self.body.function.map(|caller| (caller, callee)));
        if let Some(callable) = &mut self.callables[callee] {
            callable.is_used = true;
        }
        self.queue(callee);
    }

    fn queue(&mut self, function: Function) {
        let Some(callable) = self.callables[function].as_mut().filter(|it| it.syntax.body.is_some() && !it.is_queued)
        else {
            return;
        };
        callable.is_queued = callable.template_depth == 0 || callable.is_used;
        match callable.template_depth {
            0 => self.pending.push(function),
            _ => self.instantiated.extend(callable.is_used.then_some(function)),
        }
    }

    pub(super) fn check_pending(&mut self) {
        while !self.pending.is_empty() && self.body.function.is_none() {
            for function in std::mem::take(&mut self.pending) {
                let Some(Callable { syntax, scope, owner, template_depth, .. }) = self.callables[function] else {
                    continue;
                };
                let this = owner.map(|_| self.tree.functions[function].parameters[0]);
                let (scope, depth) =
                    (self.scopes.add(Some(scope)), std::mem::replace(&mut self.template_depth, template_depth));
                self.body = Body { function: Some(function), this, ..Body::default() };
                let result = self.within(scope, |this| this.check_body(function, syntax));
                self.report(result);
                (self.body, self.template_depth) = (Body::default(), depth);
            }
        }
    }

    fn check_body(&mut self, function: Function, syntax: &'a syntax::Function<'a>) -> Result<()> {
        let FunctionData { parameters, result, span, .. } = self.tree.functions[function].clone();
        for (parameter, &variable) in syntax.parameters.iter().rev().zip(parameters.iter().rev()) {
            parameter.declarator.ident().map_or(Ok(()), |name| self.define(name, Entity::Variable(variable)))?;
        }
        self.ignore_decorations(syntax.attributes);
        let is_stage_value = |parameter: &&Parameter| parameter.declarator.annotations.semantic.is_some();
        syntax.parameters.iter().filter(|it| !is_stage_value(it)).for_each(|it| self.ignore_decorations(it.attributes));
        crate::entry::check_attributes(self, syntax.attributes)?;
        let errors = self.diagnostics.error_count();
        let body = self.statements(syntax.body.unwrap_or_default());
        let falls_off =
            result != Type::Void && errors == self.diagnostics.error_count() && can_finish(&self.tree, &body);
        self.tree.functions[function].body = Some(body);
        let message = || format!("`{}` can end without returning a value", self.text(syntax.name.last.name));
        match falls_off {
            true if self.rules.allows_missing_return || self.options.allow_missing_return => self.warn(span, message()),
            true => return error(span, message()),
            false => {}
        }
        Ok(())
    }

    /// Whoever calls a function that needs places needs them too.
    pub(super) fn spread_need_for_places(&mut self) {
        let mut callers = HashMap::<Function, Vec<Function>>::default();
        let mut pending: Vec<_> =
            self.tree.functions.iter().filter(|(_, it)| it.needs_places).map(|(id, _)| id).collect();
        for &(caller, callee) in self.calls.iter().filter(|_| !pending.is_empty()) {
            callers.entry(callee).or_default().push(caller);
        }
        while let Some(callee) = pending.pop() {
            self.tree.functions[callee].needs_places = true;
            pending.extend(callers.remove(&callee).unwrap_or_default());
        }
    }
}
