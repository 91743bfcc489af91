//! Variables: local, static, shared, and specialization constants.

use base::{Result, Span};
use ir::Space;
use sema::{Expr, ExprKind, Stmt, StmtKind, Storage, Type, Variable, VariableData};

use super::types::Declared;
use super::{Checker, Entity, error};
use crate::objects::Kind;
use crate::syntax::{Attribute, Declarator, Modifiers, TypeKind, Variables};

/// One variable that is being declared.
pub struct Site<'s> {
    pub attributes: &'s [Attribute<'s>],
    pub modifiers: Modifiers,
    pub declarator: &'s Declarator<'s>,
    pub declared: Declared,
    pub name: base::Name,
    pub span: Span,
}

impl Site<'_> {
    pub fn has(&self, modifiers: Modifiers) -> bool {
        self.modifiers.intersects(modifiers)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn variables(&mut self, variables: &'a Variables<'a>, statements: &mut Vec<Stmt>) -> Result<()> {
        let base = match variables.ty.kind {
            TypeKind::Auto => Ok(None),
            _ => self.declared_type(&variables.ty).map(Some),
        };
        for declarator in variables.declarators {
            let result = base.clone().and_then(|base| self.variable(base, variables, declarator, statements));
            if self.report(result).is_none() {
                self.poison(declarator.ident());
            }
        }
        base.map(drop)
    }

    fn variable(
        &mut self,
        base: Option<Declared>,
        variables: &Variables,
        declarator: &Declarator,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let (span, is_local) = (declarator.span, self.body.function.is_some());
        let (mut declared, mut value) = match (base, &declarator.initializer) {
            (Some(base), _) => (self.with_dimensions(base, declarator.dimensions, span)?, None),
            (None, Some(initializer)) => {
                let value = self.expression(initializer).and_then(|value| self.concrete(value))?;
                (
                    Declared {
                        is_const: variables.ty.modifiers.contains(Modifiers::CONST),
                        ..self.type_of(value).into()
                    },
                    Some(value),
                )
            }
            (None, None) => return error(span, "an `auto` variable needs an initialiser"),
        };
        let Some(path) = &declarator.name else { return Ok(()) };
        // A local is in scope in its own initialiser, where it holds nothing yet.
        let data = VariableData::new(self.text(path.last.name), declared.ty, Storage::Local, span);
        let variable = self.tree.variables.push(data);
        let is_early = is_local
            && value.is_none()
            && !declared.is_const
            && self.scopes.find(self.scope, path.last.name.symbol).is_none();
        if is_early {
            self.define(path.last.name, Entity::Variable(variable))?;
        }
        if let Some(initializer) = declarator.initializer.as_ref().filter(|_| value.is_none()) {
            let home = self.qualifier(path)?.unwrap_or(self.scope);
            value = Some(self.within(if self.template_depth > 0 { self.scope } else { home }, |this| {
                this.initializer(initializer, declared.ty)
            })?);
        }
        declared.ty = value.map_or(declared.ty, |value| self.type_of(value));
        let site = Site {
            attributes: variables.attributes,
            modifiers: variables.ty.modifiers,
            declarator,
            declared,
            name: self.name(declarator.ident()),
            span,
        };
        if !path.is_unqualified() {
            return self.define_static_member(path, value, &site);
        }
        self.tree.variables[variable] = self.allocate(&site, variable, value, statements)?;
        self.tree.variables[variable].is_precise = declared.is_precise || site.has(Modifiers::PRECISE);
        self.tree.mentions_precise |= site.has(Modifiers::PRECISE);
        self.globals.extend((!is_local).then_some(variable));
        if is_early { Ok(()) } else { self.define(path.last.name, Entity::Variable(variable)) }
    }

    fn define_static_member(&mut self, path: &crate::syntax::Path, value: Option<Expr>, site: &Site<'_>) -> Result<()> {
        let Some(Entity::Variable(variable)) = self.find(path)? else {
            return Err(self.unknown(path.last.name, "static member"));
        };
        let (Storage::Global(global), Some(value)) = (self.tree.variables[variable].storage.clone(), value) else {
            return Ok(());
        };
        let value = self.convert(value, self.tree.variables[variable].ty)?;
        match self.evaluate(value) {
            Some(constant) => self.tree.module.globals[global].initializer = Some(constant),
            None => {
                let statement = self.assignment(variable, value, site.span)?;
                self.tree.initializers.push(statement);
            }
        }
        Ok(())
    }

    pub fn assignment(&mut self, variable: Variable, value: Expr, span: Span) -> Result<Stmt> {
        let target = self.read(variable, span)?;
        let assign = self.tree.add(ExprKind::Assign(target, value), self.type_of(target), span)?;
        Ok(Stmt { kind: StmtKind::Expr(assign), span })
    }

    /// Settles where a variable lives, and sees to its initial value.
    fn allocate(
        &mut self,
        site: &Site<'_>,
        variable: Variable,
        value: Option<Expr>,
        statements: &mut Vec<Stmt>,
    ) -> Result<VariableData> {
        let (Declared { ty, is_const, .. }, span) = (site.declared, site.span);
        let is_local = self.body.function.is_some();
        self.check_modifiers(site, is_local)?;
        let is_specialized = self.has_attribute(site.attributes, "vk::constant_id");
        let is_own = is_local || site.has(Modifiers::STATIC | Modifiers::GROUPSHARED) || ty == Type::String;
        let is_own = is_own
            || self.has_attribute(site.attributes, "vk::ext_storage_class")
            || self.template_depth > 0
            || self.rules.makes_constants_static && is_const && value.is_some();
        if !is_own && !is_specialized {
            if value.is_some() {
                self.warn(
                    span,
                    format!("the initialiser of `{}` is ignored, since it is a uniform and not `static`", site.name),
                );
            }
            return self.uniform(site);
        }
        self.require_sized(ty, span)?;
        let data = |storage| VariableData { is_const, ..VariableData::new(site.name.clone(), ty, storage, span) };
        if ty == Type::String {
            self.made.strings.extend(value.map(|value| (variable, value)));
            return Ok(VariableData { is_const: true, ..data(Storage::Constant(self.tree.module.number(false))) });
        }
        let constant = value
            .filter(|_| is_const || !is_local || site.has(Modifiers::STATIC))
            .and_then(|value| self.evaluate(value));
        if is_specialized {
            return Ok(VariableData { is_const: true, ..data(self.specialization_constant(site, constant)?) });
        }
        if let Some(constant) = constant.filter(|_| is_const && !site.has(Modifiers::GROUPSHARED)) {
            if self.tree.types.summary(ty).holds_arrays {
                self.tree.module.constant_names.entry(constant).or_insert(site.name.clone());
            }
            return Ok(data(Storage::Constant(constant)));
        }
        if is_local && !site.has(Modifiers::STATIC) {
            if site.has(Modifiers::CONST) && value.is_none() && !self.rules.allows_unset_constants {
                return error(span, format!("the constant `{}` needs an initialiser", site.name));
            }
            self.require_features(site.attributes)?;
            self.ignore_decorations(site.attributes);
            let value = value.filter(|_| self.kind_of(ty) != Some(Kind::RayQuery));
            statements.push(Stmt { kind: StmtKind::Declare(variable, value), span });
            return Ok(data(Storage::Local));
        }
        let global = self.own_global(site, constant)?;
        self.tree.variables[variable] = data(Storage::Global(global));
        match value.filter(|_| constant.is_none() || site.has(Modifiers::GROUPSHARED)) {
            Some(_) if site.has(Modifiers::GROUPSHARED) => {
                self.warn(span, "the initialiser of a `groupshared` variable is ignored")
            }
            Some(value) => {
                let assignment = self.assignment(variable, value, span)?;
                if is_local {
                    statements.push(self.once(assignment, site)?)
                } else {
                    self.tree.initializers.push(assignment)
                }
            }
            None => {}
        }
        Ok(data(Storage::Global(global)))
    }

    fn check_modifiers(&self, site: &Site<'_>, is_local: bool) -> Result<()> {
        let mut misplaced = Modifiers::IN | Modifiers::OUT | Modifiers::INLINE | Modifiers::EXPORT;
        if is_local {
            misplaced |= Modifiers::GROUPSHARED | Modifiers::EXTERN | Modifiers::UNIFORM;
        }
        if site.has(Modifiers::STATIC) {
            misplaced |= Modifiers::EXTERN | Modifiers::UNIFORM;
        }
        let annotations = site.declarator.annotations;
        match () {
            _ if self.rules.ignores_misplaced_modifiers => Ok(()),
            _ if site.has(misplaced) => error(site.span, format!("`{}` cannot have this modifier here", site.name)),
            _ if annotations.bits.is_some() => error(site.span, "only a field can have a width in bits"),
            _ if is_local && (annotations.semantic.is_some() || annotations.register.is_some()) => {
                error(site.span, "a local variable cannot have a semantic or a register")
            }
            _ if annotations.pack_offset.is_some() && self.open_buffer.is_none() => {
                error(site.span, "`packoffset` is only for a member of a `cbuffer`")
            }
            _ => Ok(()),
        }
    }

    /// The global of a variable that the host does not bind.
    fn own_global(&mut self, site: &Site<'_>, constant: Option<ir::Const>) -> Result<ir::Global> {
        let (ty, attributes) = (site.declared.ty, site.attributes);
        let input = self.attribute_number(attributes, "vk::ext_builtin_input")?.map(|it| (Space::Input, it));
        let output = self.attribute_number(attributes, "vk::ext_builtin_output")?.map(|it| (Space::Output, it));
        let space = match (input.or(output), self.attribute_number(attributes, "vk::ext_storage_class")?) {
            (Some((space, _)), _) => space,
            (_, Some(space)) => Space(space),
            _ if site.has(Modifiers::GROUPSHARED) => Space::Workgroup,
            _ => Space::Private,
        };
        let (lowered, decorations) = (self.tree.lower_type(ty), self.decorations(attributes)?);
        let starts_at_zero = !self.tree.types.summary(ty).holds_objects;
        let initializer = constant.or_else(|| starts_at_zero.then(|| self.tree.module.zero(lowered)));
        let global = self.tree.module.add_global(site.name.clone(), lowered, space);
        let data = &mut self.tree.module.globals[global];
        data.initializer = initializer.filter(|_| space == Space::Private);
        data.io.built_in = input.or(output).map(|(_, built_in)| ir::BuiltIn(built_in));
        (data.decorations, data.span, data.relaxed) = (decorations, site.span, ty.flavor().is_relaxed());
        Ok(global)
    }

    /// Runs `statement` only the first time that it is reached.
    fn once(&mut self, statement: Stmt, site: &Site<'_>) -> Result<Stmt> {
        let (module, span, name) = (&mut self.tree.module, site.span, format!("{}_is_unset", site.name));
        let global = module.add_global(name.as_str(), ir::Type::BOOL, Space::Private);
        module.globals[global].initializer = Some(module.number(true));
        let flag = self.tree.variables.push(VariableData::new(name, Type::BOOL, Storage::Global(global), span));
        let (condition, done) = (self.read(flag, span)?, self.tree.number(false, span));
        let then = vec![statement, self.assignment(flag, done, span)?];
        Ok(Stmt { kind: StmtKind::If { condition, then, otherwise: Vec::new(), hint: ir::Flags::empty() }, span })
    }

    fn specialization_constant(&mut self, site: &Site<'_>, default: Option<ir::Const>) -> Result<Storage> {
        let id = self.attribute_number(site.attributes, "vk::constant_id")?;
        let module = &mut self.tree.module;
        let Some(default) = default.and_then(|default| module.as_number(default)) else {
            return error(site.span, "a specialization constant must be a scalar with a constant initialiser");
        };
        Ok(Storage::Constant(module.specialization(
            site.name.clone(),
            ir::Specialization { is_set_by_name: false, id, default, span: site.span },
        )))
    }
}
