//! Variables: local, static, shared, and specialization constants.

use base::{Result, Span};
use ir::Space;
use sema::{Expr, ExprKind, Stmt, StmtKind, Storage, Type, Variable, VariableData};

use super::attribute::{attribute_number, ignore_decorations, read_decorations, require_features};
use super::convert::{convert, make_concrete};
use super::expression::check_expression;
use super::initializer::check_initializer;
use super::name::{define, look_up, poison, qualifying_scope};
use super::resource::declare_uniform;
use super::types::{declared_type, with_dimensions};
use super::{Checker, hints};
use crate::attributes;
use crate::declared::types::Declared;
use crate::declared::{Declarations, Entity};
use crate::error::error;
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

pub fn declare_variables<'a>(
    c: &mut Checker<'_, 'a>,
    variables: &'a Variables<'a>,
    statements: &mut Vec<Stmt>,
) -> Result<()> {
    let base = match variables.ty.kind {
        TypeKind::Auto => Ok(None),
        _ => declared_type(c, &variables.ty).map(Some),
    };
    for declarator in variables.declarators {
        let result = base.clone().and_then(|base| declare_variable(c, base, variables, declarator, statements));
        if c.report(result).is_none() {
            poison(c, declarator.ident());
        }
    }
    base.map(drop)
}

fn declare_variable(
    c: &mut Checker<'_, '_>,
    base: Option<Declared>,
    variables: &Variables,
    declarator: &Declarator,
    statements: &mut Vec<Stmt>,
) -> Result<()> {
    let (span, is_local) = (declarator.span, c.body.function.is_some());
    let (mut declared, mut value) = match (base, &declarator.initializer) {
        (Some(base), _) => (with_dimensions(c, base, declarator.dimensions, span)?, None),
        (None, Some(initializer)) => {
            let value = check_expression(c, initializer).and_then(|value| make_concrete(c.file, value))?;
            (
                Declared { is_const: variables.ty.modifiers.contains(Modifiers::CONST), ..c.type_of(value).into() },
                Some(value),
            )
        }
        (None, None) => return error(span, "an `auto` variable needs an initialiser"),
    };
    let Some(path) = &declarator.name else { return Ok(()) };
    // A local is in scope in its own initialiser, where it holds nothing yet.
    let data = VariableData::new(c.text(path.last.name), declared.ty, Storage::Local, span);
    let variable = c.file.tree.variables.push(data);
    let is_early = is_local
        && value.is_none()
        && !declared.is_const
        && c.file.scopes.find(c.scope, path.last.name.symbol).is_none();
    if is_early {
        define(c, path.last.name, Entity::Variable(variable))?;
    }
    if let Some(initializer) = declarator.initializer.as_ref().filter(|_| value.is_none()) {
        let home = qualifying_scope(c, path)?.unwrap_or(c.scope);
        value = Some(c.within(if c.template_depth > 0 { c.scope } else { home }, |c| {
            check_initializer(c, initializer, declared.ty)
        })?);
    }
    declared.ty = value.map_or(declared.ty, |value| c.type_of(value));
    let site = Site {
        attributes: variables.attributes,
        modifiers: variables.ty.modifiers,
        declarator,
        declared,
        name: c.file.name(declarator.ident()),
        span,
    };
    if !path.is_unqualified() {
        return define_static_member(c, path, value, &site);
    }
    c.file.tree.variables[variable] = allocate(c, &site, variable, value, statements)?;
    c.file.tree.variables[variable].is_precise = declared.is_precise || site.has(Modifiers::PRECISE);
    c.file.tree.mentions_precise |= site.has(Modifiers::PRECISE);
    c.file.globals.extend((!is_local).then_some(variable));
    if is_early { Ok(()) } else { define(c, path.last.name, Entity::Variable(variable)) }
}

fn define_static_member(
    c: &mut Checker<'_, '_>,
    path: &crate::syntax::Path,
    value: Option<Expr>,
    site: &Site<'_>,
) -> Result<()> {
    let Some(Entity::Variable(variable)) = look_up(c, path)? else {
        return Err(hints::unknown(c, path.last.name, "static member"));
    };
    let (Storage::Global(global), Some(value)) = (c.file.tree.variables[variable].storage.clone(), value) else {
        return Ok(());
    };
    let value = convert(c, value, c.file.tree.variables[variable].ty)?;
    match c.file.evaluate(value) {
        Some(constant) => c.file.tree.module.globals[global].initializer = Some(constant),
        None => {
            let statement = assignment_to(c.file, variable, value, site.span)?;
            c.file.tree.initializers.push(statement);
        }
    }
    Ok(())
}

fn assignment_to(file: &mut Declarations<'_>, variable: Variable, value: Expr, span: Span) -> Result<Stmt> {
    let target = file.read(variable, span)?;
    let assign = file.tree.add(ExprKind::Assign(target, value), file.type_of(target), span)?;
    Ok(Stmt { kind: StmtKind::Expr(assign), span })
}

/// Settles where a variable lives, and sees to its initial value.
fn allocate(
    c: &mut Checker<'_, '_>,
    site: &Site<'_>,
    variable: Variable,
    value: Option<Expr>,
    statements: &mut Vec<Stmt>,
) -> Result<VariableData> {
    let (Declared { ty, is_const, .. }, span) = (site.declared, site.span);
    let is_local = c.body.function.is_some();
    check_modifiers(c.file, site, is_local)?;
    let is_specialized = attributes::has(c.interner, site.attributes, "vk::constant_id");
    let is_own = is_local || site.has(Modifiers::STATIC | Modifiers::GROUPSHARED) || ty == Type::String;
    let is_own = is_own
        || attributes::has(c.interner, site.attributes, "vk::ext_storage_class")
        || c.template_depth > 0
        || c.rules.makes_constants_static && is_const && value.is_some();
    if !is_own && !is_specialized {
        if value.is_some() {
            c.warn(
                span,
                format!("the initialiser of `{}` is ignored, since it is a uniform and not `static`", site.name),
            );
        }
        return declare_uniform(c, site);
    }
    c.file.require_sized(ty, span)?;
    let data = |storage| VariableData { is_const, ..VariableData::new(site.name.clone(), ty, storage, span) };
    if ty == Type::String {
        c.file.strings.extend(value.map(|value| (variable, value)));
        return Ok(VariableData { is_const: true, ..data(Storage::Constant(c.file.tree.module.number(false))) });
    }
    let constant =
        value.filter(|_| is_const || !is_local || site.has(Modifiers::STATIC)).and_then(|value| c.file.evaluate(value));
    if is_specialized {
        return Ok(VariableData { is_const: true, ..data(specialization_constant(c, site, constant)?) });
    }
    if let Some(constant) = constant.filter(|_| is_const && !site.has(Modifiers::GROUPSHARED)) {
        if c.file.tree.types.summary(ty).holds_arrays {
            c.file.tree.module.constant_names.entry(constant).or_insert(site.name.clone());
        }
        return Ok(data(Storage::Constant(constant)));
    }
    if is_local && !site.has(Modifiers::STATIC) {
        if site.has(Modifiers::CONST) && value.is_none() && !c.rules.allows_unset_constants {
            return error(span, format!("the constant `{}` needs an initialiser", site.name));
        }
        require_features(c, site.attributes)?;
        ignore_decorations(c, site.attributes);
        let value = value.filter(|_| c.kind_of(ty) != Some(Kind::RayQuery));
        statements.push(Stmt { kind: StmtKind::Declare(variable, value), span });
        return Ok(data(Storage::Local));
    }
    let global = own_global(c, site, constant)?;
    c.file.tree.variables[variable] = data(Storage::Global(global));
    match value.filter(|_| constant.is_none() || site.has(Modifiers::GROUPSHARED)) {
        Some(_) if site.has(Modifiers::GROUPSHARED) => {
            c.warn(span, "the initialiser of a `groupshared` variable is ignored")
        }
        Some(value) => {
            let assignment = assignment_to(c.file, variable, value, span)?;
            if is_local {
                statements.push(run_once(c.file, assignment, site)?)
            } else {
                c.file.tree.initializers.push(assignment)
            }
        }
        None => {}
    }
    Ok(data(Storage::Global(global)))
}

fn check_modifiers(file: &Declarations<'_>, site: &Site<'_>, is_local: bool) -> Result<()> {
    let mut misplaced = Modifiers::IN | Modifiers::OUT | Modifiers::INLINE | Modifiers::EXPORT;
    if is_local {
        misplaced |= Modifiers::GROUPSHARED | Modifiers::EXTERN | Modifiers::UNIFORM;
    }
    if site.has(Modifiers::STATIC) {
        misplaced |= Modifiers::EXTERN | Modifiers::UNIFORM;
    }
    let annotations = site.declarator.annotations;
    match () {
        _ if file.rules.ignores_misplaced_modifiers => Ok(()),
        _ if site.has(misplaced) => error(site.span, format!("`{}` cannot have this modifier here", site.name)),
        _ if annotations.bits.is_some() => error(site.span, "only a field can have a width in bits"),
        _ if is_local && (annotations.semantic.is_some() || annotations.register.is_some()) => {
            error(site.span, "a local variable cannot have a semantic or a register")
        }
        _ if annotations.pack_offset.is_some() && file.resources.open_buffer.is_none() => {
            error(site.span, "`packoffset` is only for a member of a `cbuffer`")
        }
        _ => Ok(()),
    }
}

/// The global of a variable that the host does not bind.
fn own_global(c: &mut Checker<'_, '_>, site: &Site<'_>, constant: Option<ir::Const>) -> Result<ir::Global> {
    let (ty, attributes) = (site.declared.ty, site.attributes);
    let input = attribute_number(c, attributes, "vk::ext_builtin_input")?.map(|it| (Space::Input, it));
    let output = attribute_number(c, attributes, "vk::ext_builtin_output")?.map(|it| (Space::Output, it));
    let space = match (input.or(output), attribute_number(c, attributes, "vk::ext_storage_class")?) {
        (Some((space, _)), _) => space,
        (_, Some(space)) => Space(space),
        _ if site.has(Modifiers::GROUPSHARED) => Space::Workgroup,
        _ => Space::Private,
    };
    let (lowered, decorations) = (c.file.tree.lower_type(ty), read_decorations(c, attributes)?);
    let starts_at_zero = !c.file.tree.types.summary(ty).holds_objects;
    let initializer = constant.or_else(|| starts_at_zero.then(|| c.file.tree.module.zero(lowered)));
    let global = c.file.tree.module.add_global(site.name.clone(), lowered, space);
    let data = &mut c.file.tree.module.globals[global];
    data.initializer = initializer.filter(|_| space == Space::Private);
    data.io.built_in = input.or(output).map(|(_, built_in)| ir::BuiltIn(built_in));
    (data.decorations, data.span, data.relaxed) = (decorations, site.span, ty.flavor().is_relaxed());
    Ok(global)
}

/// Runs `statement` only the first time that it is reached.
fn run_once(file: &mut Declarations<'_>, statement: Stmt, site: &Site<'_>) -> Result<Stmt> {
    let (module, span, name) = (&mut file.tree.module, site.span, format!("{}_is_unset", site.name));
    let global = module.add_global(name.as_str(), ir::Type::BOOL, Space::Private);
    module.globals[global].initializer = Some(module.number(true));
    let flag = file.tree.variables.push(VariableData::new(name, Type::BOOL, Storage::Global(global), span));
    let (condition, done) = (file.read(flag, span)?, file.tree.number(false, span));
    let then = vec![statement, assignment_to(file, flag, done, span)?];
    Ok(Stmt { kind: StmtKind::If { condition, then, otherwise: Vec::new(), hint: ir::Flags::empty() }, span })
}

fn specialization_constant(c: &mut Checker<'_, '_>, site: &Site<'_>, default: Option<ir::Const>) -> Result<Storage> {
    let id = attribute_number(c, site.attributes, "vk::constant_id")?;
    let module = &mut c.file.tree.module;
    let Some(default) = default.and_then(|default| module.as_number(default)) else {
        return error(site.span, "a specialization constant must be a scalar with a constant initialiser");
    };
    Ok(Storage::Constant(
        module.specialization(
            site.name.clone(),
            ir::Specialization { is_set_by_name: false, id, default, span: site.span },
        ),
    ))
}
