//! Variables: local, static, shared, and specialization constants.

use base::{Result, Span, Warning};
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
use crate::syntax::{Attribute, Declarator, Modifiers, Path, TypeKind, Variables};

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
    /// Whether it has any of these.
    pub fn has(&self, modifiers: Modifiers) -> bool {
        self.modifiers.intersects(modifiers)
    }
}

/// Each variable fails by itself. What runs in a function for them is added to `statements`.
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
        let result = base
            .clone()
            .and_then(|base| declare_variable(c, base, variables, declarator, statements));
        if c.report(result).is_none() {
            poison(c, declarator.ident());
        }
    }
    base.map(drop)
}

/// `base` is the type before the name, unless that is `auto`.
fn declare_variable(
    c: &mut Checker<'_, '_>,
    base: Option<Declared>,
    variables: &Variables,
    declarator: &Declarator,
    statements: &mut Vec<Stmt>,
) -> Result<()> {
    let span = declarator.span;
    let modifiers = variables.ty.modifiers;
    let is_local = c.body.function.is_some();
    let mut value = None;
    let mut declared = match (base, declarator.initializer) {
        (Some(base), _) => with_dimensions(c, base, declarator.dimensions, span)?,
        (None, Some(initializer)) => {
            let checked = check_expression(c, initializer)?;
            let checked = make_concrete(c.file, checked)?;
            value = Some(checked);
            Declared { is_const: modifiers.contains(Modifiers::CONST), ..c.type_of(checked).into() }
        }
        (None, None) => return error(span, "an `auto` variable needs an initialiser"),
    };
    let Some(path) = &declarator.name else { return Ok(()) };
    let name = path.name;

    // A local is in scope in its own initialiser, where it holds nothing yet, unless the name has another meaning.
    let text = c.file.name(Some(name));
    let data = VariableData::new(text.clone(), declared.ty, Storage::Local, span);
    let variable = c.file.tree.variables.push(data);
    let is_early =
        is_local && value.is_none() && !declared.is_const && c.file.scopes.find(c.scope, name.symbol).is_none();
    if is_early {
        define(c, name, Entity::Variable(variable))?;
    }
    if value.is_none()
        && let Some(initializer) = declarator.initializer
    {
        // That of `S::x` sees the members of `S`, but in a template it must see the parameters.
        let scope = match qualifying_scope(c, path)? {
            Some(home) if c.template_depth == 0 => home,
            _ => c.scope,
        };
        value = Some(c.within(scope, |c| check_initializer(c, initializer, declared.ty))?);
    }
    // The value may have settled the length of an array, or the format of a texture.
    if let Some(value) = value {
        declared.ty = c.type_of(value);
    }
    if !path.is_unqualified() {
        return define_static_member(c, path, value, span);
    }

    let attributes = variables.attributes;
    let site = Site { attributes, modifiers, declarator, declared, name: text, span };
    let mut data = allocate(c, &site, variable, value, statements)?;
    data.is_precise = declared.is_precise || site.has(Modifiers::PRECISE);
    c.file.tree.variables[variable] = data;
    c.file.tree.mentions_precise |= site.has(Modifiers::PRECISE);
    if !is_local {
        c.file.globals.push(variable);
    }
    if is_early { Ok(()) } else { define(c, name, Entity::Variable(variable)) }
}

/// `static int S::x = 1;` gives a value to a variable that the struct has declared.
fn define_static_member(c: &mut Checker<'_, '_>, path: &Path, value: Option<Expr>, span: Span) -> Result<()> {
    let Some(Entity::Variable(variable)) = look_up(c, path)? else {
        return Err(hints::unknown(c, path.name, "static member"));
    };
    let Some(value) = value else { return Ok(()) };
    let Storage::Global(global) = c.file.tree.variables[variable].storage else {
        return error(span, format!("`{}` cannot be given a value here", c.text(path.name)));
    };
    let value = convert(c, value, c.file.tree.variables[variable].ty)?;
    match c.file.evaluate(value) {
        Some(constant) => c.file.tree.module.globals[global].initializer = Some(constant),
        None => {
            let statement = assignment_to(c.file, variable, value, span)?;
            c.file.tree.initializers.push(statement);
        }
    }
    Ok(())
}

/// The statement that stores `value`, which has the variable's type already.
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
    let Declared { ty, is_const, .. } = site.declared;
    let span = site.span;
    check_modifiers(c, site)?;
    let is_specialized = attributes::has(c.interner, site.attributes, "vk::constant_id");
    if !is_specialized && is_uniform(c, site, value) {
        if value.is_some() {
            let message =
                format!("the initialiser of `{}` is ignored, since it is a uniform and not `static`", site.name);
            c.warn(Warning::IgnoredInitializer, span, message);
        }
        return declare_uniform(c, site);
    }
    c.file.require_sized(ty, span)?;
    let data = |storage| VariableData { is_const, ..VariableData::new(site.name.clone(), ty, storage, span) };
    if ty == Type::String {
        if let Some(text) = value {
            c.file.strings.insert(variable, text);
        }
        // Nothing reads this storage, since each use is replaced by the text.
        let nothing = c.file.tree.module.number(false);
        return Ok(VariableData { is_const: true, ..data(Storage::Constant(nothing)) });
    }

    // A plain local is assigned where it is declared, so nothing is gained by evaluating it now.
    let is_automatic = c.body.function.is_some() && !site.has(Modifiers::STATIC);
    let constant = match value {
        Some(value) if is_const || !is_automatic => c.file.evaluate(value),
        _ => None,
    };
    if is_specialized {
        return Ok(VariableData { is_const: true, ..data(specialization_constant(c, site, constant)?) });
    }
    if let Some(constant) = constant
        && is_const
        && !site.has(Modifiers::GROUPSHARED)
    {
        // An array may have to be declared in the output, and should then have the user's name.
        if c.file.tree.types.summary(ty).holds_arrays {
            c.file.tree.module.constant_names.entry(constant).or_insert(site.name.clone());
        }
        return Ok(data(Storage::Constant(constant)));
    }
    if is_automatic {
        statements.push(declare_local(c, site, variable, value)?);
        return Ok(data(Storage::Local));
    }

    let global = own_global(c, site, constant)?;
    c.file.tree.variables[variable] = data(Storage::Global(global));
    match value {
        Some(_) if site.has(Modifiers::GROUPSHARED) => c.warn(
            Warning::IgnoredInitializer,
            span,
            "the initialiser of a `groupshared` variable is ignored",
        ),
        Some(value) if constant.is_none() => {
            let assignment = assignment_to(c.file, variable, value, span)?;
            if c.body.function.is_some() {
                statements.push(run_once(c.file, assignment, site)?);
            } else {
                c.file.tree.initializers.push(assignment);
            }
        }
        _ => {}
    }
    Ok(data(Storage::Global(global)))
}

/// Whether the host gives a variable its value, as it does for any global that does not say otherwise.
fn is_uniform(c: &Checker<'_, '_>, site: &Site<'_>, value: Option<Expr>) -> bool {
    let is_own = c.body.function.is_some()
        || c.template_depth > 0
        || site.has(Modifiers::STATIC | Modifiers::GROUPSHARED)
        || site.declared.ty == Type::String
        || attributes::has(c.interner, site.attributes, "vk::ext_storage_class")
        || c.rules.makes_constants_static && site.declared.is_const && value.is_some();
    !is_own
}

/// The statement at which a variable that is not `static` comes into being.
fn declare_local(c: &mut Checker<'_, '_>, site: &Site<'_>, variable: Variable, value: Option<Expr>) -> Result<Stmt> {
    if site.has(Modifiers::CONST) && value.is_none() && !c.rules.allows_unset_constants {
        return error(site.span, format!("the constant `{}` needs an initialiser", site.name));
    }
    require_features(c, site.attributes)?;
    ignore_decorations(c, site.attributes);
    // A query cannot be stored to, and `RayQuery<…>()` does nothing.
    let value = if c.kind_of(site.declared.ty) == Some(Kind::RayQuery) { None } else { value };
    Ok(Stmt { kind: StmtKind::Declare(variable, value), span: site.span })
}

/// Refuses what makes no sense on a variable in this place.
fn check_modifiers(c: &Checker<'_, '_>, site: &Site<'_>) -> Result<()> {
    if c.rules.ignores_misplaced_modifiers {
        return Ok(());
    }
    let is_local = c.body.function.is_some();
    let mut misplaced = Modifiers::IN | Modifiers::OUT | Modifiers::INLINE | Modifiers::EXPORT;
    if is_local {
        misplaced |= Modifiers::GROUPSHARED | Modifiers::EXTERN | Modifiers::UNIFORM;
    }
    if site.has(Modifiers::STATIC) {
        misplaced |= Modifiers::EXTERN | Modifiers::UNIFORM;
    }
    if site.has(misplaced) {
        return error(site.span, format!("`{}` cannot have this modifier here", site.name));
    }
    let annotations = site.declarator.annotations;
    if annotations.bits.is_some() {
        return error(site.span, "only a field can have a width in bits");
    }
    if is_local && (annotations.semantic.is_some() || annotations.register.is_some()) {
        return error(site.span, "a local variable cannot have a semantic or a register");
    }
    if annotations.pack_offset.is_some() && c.file.resources.open_buffer.is_none() {
        return error(site.span, "`packoffset` is only for a member of a `cbuffer`");
    }
    Ok(())
}

/// The global of a variable that the host does not bind.
fn own_global(c: &mut Checker<'_, '_>, site: &Site<'_>, constant: Option<ir::Const>) -> Result<ir::Global> {
    let ty = site.declared.ty;
    let input = attribute_number(c, site.attributes, "vk::ext_builtin_input")?;
    let output = attribute_number(c, site.attributes, "vk::ext_builtin_output")?;
    let class = attribute_number(c, site.attributes, "vk::ext_storage_class")?;
    let space = if input.is_some() {
        Space::Input
    } else if output.is_some() {
        Space::Output
    } else if let Some(class) = class {
        Space(class)
    } else if site.has(Modifiers::GROUPSHARED) {
        Space::Workgroup
    } else {
        Space::Private
    };
    let lowered = c.file.tree.lower_type(ty);
    let decorations = read_decorations(c, site.attributes)?;

    // In HLSL a `static` starts at zero, which a resource does not have.
    let tree = &mut c.file.tree;
    let mut initializer = constant;
    if constant.is_none() && !tree.types.summary(ty).holds_objects {
        initializer = Some(tree.module.zero(lowered));
    }
    let global = tree.module.add_global(site.name.clone(), lowered, space);
    let data = &mut tree.module.globals[global];
    if space == Space::Private {
        data.initializer = initializer;
    }
    data.io.built_in = input.or(output).map(ir::BuiltIn);
    data.decorations = decorations;
    data.span = site.span;
    data.relaxed = ty.flavor().is_relaxed();
    Ok(global)
}

/// Runs `statement` only the first time that it is reached.
fn run_once(file: &mut Declarations<'_>, statement: Stmt, site: &Site<'_>) -> Result<Stmt> {
    let span = site.span;
    let name = format!("{}_is_unset", site.name);
    let module = &mut file.tree.module;
    let global = module.add_global(name.as_str(), ir::Type::BOOL, Space::Private);
    module.globals[global].initializer = Some(module.number(true));
    let flag = file
        .tree
        .variables
        .push(VariableData::new(name, Type::BOOL, Storage::Global(global), span));
    let condition = file.read(flag, span)?;
    let done = file.tree.number(false, span);
    let then = vec![statement, assignment_to(file, flag, done, span)?];
    Ok(Stmt { kind: StmtKind::If { condition, then, otherwise: Vec::new(), hint: ir::Flags::empty() }, span })
}

/// The initialiser of a variable with `vk::constant_id` is its default.
fn specialization_constant(c: &mut Checker<'_, '_>, site: &Site<'_>, default: Option<ir::Const>) -> Result<Storage> {
    let id = attribute_number(c, site.attributes, "vk::constant_id")?;
    let module = &mut c.file.tree.module;
    let Some(default) = default.and_then(|default| module.as_number(default)) else {
        return error(site.span, "a specialization constant must be a scalar with a constant initialiser");
    };
    Ok(Storage::Constant(module.specialization(
        site.name.clone(),
        ir::Specialization { is_set_by_name: false, id, default, span: site.span },
    )))
}
