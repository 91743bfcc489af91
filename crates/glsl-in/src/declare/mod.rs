//! Declarations.

pub mod block;
pub mod function;
pub mod global;
pub mod layout;
pub mod layout_table;
pub mod loose;
pub mod modes;
pub mod qualifier;
pub mod reference;
pub mod spirv_intrinsics;
mod zero;

use base::{Result, Span};
use ir::{Scalar, Space};
pub use modes::Modes;
use preprocess::{Punctuation as P, TokenKind};
pub use qualifier::{Qualifiers, Words, qualifier_named};
use sema::{Expr, Purity, Stmt, StmtKind, Storage, Type, Variable};
pub use spirv_intrinsics::Instruction;

use self::layout::{Id, Sites};
use crate::builtins::variables::parse_built_in_value;
use crate::context::Context;
use crate::declare::block::parse_block;
use crate::declare::function::parse_function;
use crate::declare::global::declare_global;
use crate::declare::layout::check_layout;
use crate::declare::modes::set_defaults;
use crate::declare::qualifier::parse_qualifiers;
use crate::declare::reference::parse_forward_reference;
use crate::dialect::{Dialect, NEVER, PACK_420, since};
use crate::error::{ensure, error};
use crate::expression::parse_initializer;
use crate::hints::undeclared;
use crate::interface::Interface;
use crate::names::{Entity, Names};
use crate::parser::Parser;
use crate::program::{Class, Program};
use crate::statement::parse_attributes;
use crate::tokens::Identifier;
use crate::types::{at_type, parse_dimensions, parse_type};

/// Any declaration. Those of locals add statements to `out`.
pub fn parse_declaration(p: &mut Parser<'_, '_>, out: &mut Vec<Stmt>) -> Result<()> {
    if p.tokens.eat(P::Semicolon) {
        return Ok(());
    }
    if p.tokens.eat_word("precision") {
        return parse_default_precision(p);
    }
    let hint = parse_attributes(p)?;
    let start = p.tokens.mark();
    let qualifiers = parse_qualifiers(p)?;
    if p.tokens.mark() != start && !at_type(p) {
        match p.tokens.peek_at(1) {
            _ if p.tokens.eat(P::Semicolon) => return set_defaults(p.cx, &qualifiers),
            TokenKind::Punctuation(P::LeftBrace) => return parse_block(p, qualifiers),
            TokenKind::Punctuation(P::Semicolon) if qualifiers.has(Id::BufferReference) => {
                return parse_forward_reference(p);
            }
            TokenKind::Punctuation(P::Semicolon | P::Comma) => return parse_requalification(p, &qualifiers),
            _ => {}
        }
    } else if qualifiers.has(Id::BufferReference) && p.tokens.second_is(P::LeftBrace) {
        return parse_block(p, qualifiers);
    }
    let base = parse_type(p)?;
    if p.tokens.second_is(P::LeftParen) {
        return parse_function(p, qualifiers, base, hint);
    }
    if p.tokens.at(P::Semicolon) {
        // No variable follows, so nothing would notice a qualifier that only stands alone.
        check_layout(&p.cx.names, &qualifiers, Sites::all() - Sites::ALL_INPUTS - Sites::ALL_OUTPUTS)?;
    }
    p.list(P::Semicolon, |p| {
        let name = p.identifier()?;
        let ty = parse_dimensions(p, base)?;
        parse_variable(p, name, ty, &qualifiers, out)
    })
}

fn parse_default_precision(p: &mut Parser<'_, '_>) -> Result<()> {
    let qualifiers = parse_qualifiers(p)?;
    let span = p.tokens.span();
    let ty = parse_type(p)?;
    ensure!(
        qualifiers.words.intersects(Words::PRECISION),
        span,
        "expected `highp`, `mediump` or `lowp`"
    );
    let has_precision = matches!(ty, Type::F32 | Type::I32) || p.cx.program.class_of(ty) == Some(Class::Handle);
    ensure!(has_precision, span, "only `float`, `int` and opaque types have a default precision");
    p.cx.interface
        .defaults
        .precisions
        .push((ty, qualifiers.words & Words::PRECISION));
    p.end_statement()
}

/// Checks the precision of a declaration, and tells whether 16 bits will do.
pub fn check_precision(
    dialect: &Dialect,
    program: &Program,
    interface: &Interface,
    ty: Type,
    qualifiers: &Qualifiers,
    span: Span,
) -> Result<bool> {
    let ty = program.tree.types.innermost(ty);
    let given = qualifiers.words & Words::PRECISION;
    let kind = match (ty.scalar(), program.image_of(ty)) {
        (Some(Scalar::F32), _) => Type::F32,
        (Some(Scalar::I32 | Scalar::U32), _) => Type::I32,
        (_, Some(image)) if image.storage || matches!(program.object_data(ty), Some(ir::TypeData::Combined(_))) => ty,
        _ => {
            let is_allowed = given.is_empty() || program.class_of(ty) == Some(Class::Handle);
            ensure!(is_allowed, span, "`{}` cannot have a precision", program.describe(ty));
            return Ok(false);
        }
    };
    let default = interface.defaults.precisions.iter().rfind(|it| it.0 == kind).map(|it| it.1);
    let precision = Some(given).filter(|it| !it.is_empty()).or(default);
    let plain = |dim| Some(ir::TypeData::Combined(ir::ImageType::new(dim, Scalar::F32)));
    let has_own = [ir::Dim::Dim2D, ir::Dim::Cube].map(plain).contains(&program.object_data(ty));
    let message = "has no default precision; add one such as `precision highp";
    ensure!(
        precision.is_some() || has_own || !dialect.is_es,
        span,
        "`{0}` {message} {0};`",
        program.describe(kind)
    );
    Ok(precision.is_some_and(|it| it != Words::HIGHP))
}

/// `invariant a, b;` and the like.
fn parse_requalification(p: &mut Parser<'_, '_>, qualifiers: &Qualifiers) -> Result<()> {
    p.list(P::Semicolon, |p| {
        let name = p.tokens.word()?;
        if let Some(id) = qualifiers.get(Id::Specialization)
            && let Some(limit) = parse_built_in_value(p, name)?.and_then(|it| p.cx.program.known(it))
        {
            specialize_limit(p.cx, name, id, limit);
            return Ok(());
        }
        let variable = match p.cx.names.find(name.symbol) {
            Some(Entity::Variable(variable)) => Some(variable),
            _ => parse_built_in_value(p, name)?.and_then(|value| p.cx.program.root(value)),
        };
        let Some(variable) = variable else { return Err(undeclared(&p.cx.dialect, &p.cx.names, name)) };
        requalify(p.cx, variable, qualifiers, name.span)
    })
}

/// Hides a built-in constant behind a specialization constant that has its value by default.
fn specialize_limit(cx: &mut Context<'_>, name: Identifier<'_>, id: u32, default: ir::Number) {
    let constant = specialization(&mut cx.program, name, id, default);
    let variable = cx
        .program
        .add_variable(name.text, Type::I32, Storage::Constant(constant), Words::CONST, name.span);
    cx.names.bind(name.symbol, Entity::Variable(variable));
}

fn specialization(program: &mut Program, name: Identifier<'_>, id: u32, default: ir::Number) -> ir::Const {
    let data = ir::Specialization { is_set_by_name: false, id: Some(id), default, span: name.span };
    program.tree.module.specialization(name.text.into(), data)
}

fn requalify(cx: &mut Context<'_>, variable: Variable, qualifiers: &Qualifiers, span: Span) -> Result<()> {
    let Qualifiers { words, space, layout, .. } = qualifiers;
    let is_allowed = (Words::INVARIANT | Words::PRECISE).contains(*words) && space.is_none() && layout.is_empty();
    ensure!(is_allowed, span, "only `invariant` and `precise` can be added later");
    cx.program.tree.variables[variable].is_precise |= words.contains(Words::PRECISE);
    if words.contains(Words::INVARIANT) {
        let global = cx.program.traits[variable].global.map(|it| &cx.interface.globals[it]);
        let Some(global) = global.filter(|it| matches!(it.space, Space::Output | Space::Input)) else {
            return error(span, "only an output can be `invariant`");
        };
        cx.program.tree.module.globals[global.handle].io.invariant = global.space == Space::Output;
    }
    Ok(())
}

/// What follows the name and the dimensions of a variable or a constant.
fn parse_variable(
    p: &mut Parser<'_, '_>,
    name: Identifier<'_>,
    mut ty: Type,
    qualifiers: &Qualifiers,
    out: &mut Vec<Stmt>,
) -> Result<()> {
    ensure!(ty != Type::Void, name.span, "a variable cannot be `void`");
    let value = if p.tokens.eat(P::Equal) { Some(parse_initializer(p, ty)?) } else { None };
    ty = value.map_or(ty, |value| p.cx.program.type_of(value));
    if qualifiers.words.contains(Words::CONST) {
        let Some(value) = value else { return error(name.span, "a constant needs a value") };
        ensure!(
            qualifiers.space.is_none() && !qualifiers.words.intersects(Words::INOUT),
            name.span,
            "a constant has no storage"
        );
        if let Some(constant) = p.cx.program.evaluate(value) {
            return declare_constant(p.cx, name, ty, qualifiers, constant);
        }
        if p.cx.program.tree[value].purity != Purity::Constant {
            ensure!(
                !p.cx.names.is_global_scope(),
                name.span,
                "the value of `{}` must be a constant expression",
                name.text
            );
            p.cx.dialect.require(PACK_420, "const x = variable", name.span)?;
        }
    }
    if p.cx.names.is_global_scope() {
        return declare_global(p.cx, name, ty, qualifiers, value);
    }
    let variable = declare_local(p.cx, name, ty, qualifiers)?;
    let value = value.or_else(|| zero::start_value(p.cx, ty, name.span));
    out.push(Stmt { kind: StmtKind::Declare(variable, value), span: name.span });
    Ok(())
}

pub fn declare_local(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    ty: Type,
    qualifiers: &Qualifiers,
) -> Result<Variable> {
    qualifiers.permit(Words::CONST | Words::VALUE | cx.program.memory_words(ty), "a local variable")?;
    check_layout(&cx.names, qualifiers, Sites::empty())?;
    ensure!(qualifiers.space.is_none(), name.span, "a local variable cannot have that storage");
    let is_query = cx.program.holds(ty, Class::Query);
    ensure!(
        is_query || !cx.program.is_opaque(ty),
        name.span,
        "`{}` must be a uniform or a parameter",
        cx.program.describe(ty)
    );
    ensure!(!cx.program.lacks_length(ty), name.span, "`{}` needs a length", name.text);
    let variable = cx
        .program
        .add_variable(name.text, ty, Storage::Local, qualifiers.words, name.span);
    cx.program.traits[variable].is_relaxed =
        check_precision(&cx.dialect, &cx.program, &cx.interface, ty, qualifiers, name.span)?;
    cx.define(name, Entity::Variable(variable))?;
    Ok(variable)
}

fn declare_constant(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    ty: Type,
    qualifiers: &Qualifiers,
    mut constant: ir::Const,
) -> Result<()> {
    qualifiers.permit(Words::CONST | Words::VALUE, "a constant")?;
    let site = if cx.names.is_global_scope() { Sites::CONSTANT } else { Sites::empty() };
    check_layout(&cx.names, qualifiers, site)?;
    check_precision(&cx.dialect, &cx.program, &cx.interface, ty, qualifiers, name.span)?;
    if let Some(id) = qualifiers.get(Id::Specialization) {
        let Some(default) = cx.program.tree.module.as_number(constant) else {
            return error(name.span, "a specialization constant must be a scalar with a known value");
        };
        if let Some(earlier) = linked_variable(&cx.names, &cx.program, name, ty)? {
            return cx.define(name, Entity::Variable(earlier));
        }
        let mut others = cx.program.tree.module.specializations.values();
        let is_taken = others.any(|it| it.id == Some(id) && !it.span.is_none());
        ensure!(!is_taken, name.span, "another constant has the id {id}");
        constant = specialization(&mut cx.program, name, id, default);
    } else if !cx.program.tree.module.is_known(constant) {
        let names = &mut cx.program.tree.module.constant_names;
        names.entry(constant).or_insert_with(|| name.text.into());
    }
    let variable = cx
        .program
        .add_variable(name.text, ty, Storage::Constant(constant), qualifiers.words, name.span);
    cx.define(name, Entity::Variable(variable))
}

/// The variable of that name in an earlier file of this stage, whose type must agree.
pub fn linked_variable(
    names: &Names<'_>,
    program: &Program,
    name: Identifier<'_>,
    ty: Type,
) -> Result<Option<Variable>> {
    let Some(Entity::Variable(variable)) = names.linked_entity(name.symbol) else { return Ok(None) };
    let earlier = program.tree.variables[variable].ty;
    let fits = program.sized_like(ty, earlier) == earlier || program.sized_like(earlier, ty) == ty;
    ensure!(
        fits,
        name.span,
        "another file declares `{}` as `{}`",
        name.text,
        program.describe(earlier)
    );
    Ok(Some(variable))
}

/// Gives a global its first value: as a constant if it is one, else by a statement that runs before `main`.
pub fn initialize(
    dialect: &Dialect,
    program: &mut Program,
    interface: &Interface,
    variable: Variable,
    value: Expr,
    span: Span,
) -> Result<()> {
    if let Some((constant, global)) = program.evaluate(value).zip(program.traits[variable].global) {
        program.tree.module.globals[interface.globals[global].handle].initializer = Some(constant);
        return Ok(());
    }
    if program.tree[value].purity != Purity::Constant {
        dialect.require(
            since(110, NEVER).or("EXT_shader_non_constant_global_initializers"),
            "global = variable",
            span,
        )?;
    }
    let assignment = program.assignment(variable, value, span)?;
    program.tree.initializers.push(assignment);
    Ok(())
}
