//! Prototypes and definitions of functions.

use base::Result;
use preprocess::Punctuation as P;
use sema::{Direction, Function, FunctionData, Storage, Type, Variable};

use super::layout::Sites;
use super::{Qualifiers, Words};
use crate::body::Body;
use crate::declare::check_precision;
use crate::declare::layout::check_layout;
use crate::declare::qualifier::parse_qualifiers;
use crate::error::ensure;
use crate::names::{Entity, Names};
use crate::parser::Parser;
use crate::program::{Class, NonUniform, Program};
use crate::statement::{parse_attributes, parse_statements};
use crate::tokens::Identifier;
use crate::types::{parse_dimensions, parse_type};

/// From the function's name on.
pub fn parse_function(p: &mut Parser<'_, '_>, qualifiers: Qualifiers, result: Type, hint: ir::Flags) -> Result<()> {
    let name = p.identifier()?;
    qualifiers.permit(Words::VALUE | Words::CONST | p.cx.program.memory_words(result), "a result")?;
    check_layout(&p.cx.names, &qualifiers, Sites::empty())?;
    check_precision(&p.cx.dialect, &p.cx.program, &p.cx.interface, result, &qualifiers, name.span)?;
    ensure!(qualifiers.space.is_none(), name.span, "a result has no storage");
    ensure!(
        !p.cx.program.lacks_length(result) && !p.cx.program.is_opaque(result),
        name.span,
        "a function cannot return `{}`",
        p.cx.program.describe(result)
    );
    let is_global = p.cx.names.is_global_scope();
    p.cx.define(name, Entity::Functions)?;
    p.scoped(|p| {
        let parameters = parse_parameters(p)?;
        let hint = hint | parse_attributes(p)?;
        let is_plain = parameters.is_empty() && result == Type::Void;
        ensure!(is_plain || name.text != "main", name.span, "`main` takes nothing and returns `void`");
        let function = declare_overload(&mut p.cx.names, &mut p.cx.program, name, &parameters, result)?;
        let earlier = p.cx.program.tree.functions[function].span;
        p.cx.program.tree.functions[function].hint |= hint;
        p.cx.program.tree.functions[function].is_precise |= qualifiers.words.contains(Words::PRECISE);
        if qualifiers.words.contains(Words::NON_UNIFORM) {
            p.cx.program.non_uniform.insert(NonUniform::Result(function));
        }
        if let Some(instruction) = qualifiers.instruction {
            p.cx.program.instructions.insert(function, instruction);
        }
        if !is_global || !p.tokens.eat(P::LeftBrace) {
            p.cx.index_function(name, function, earlier);
            return p.tokens.expect(P::Semicolon);
        }
        let data = &mut p.cx.program.tree.functions[function];
        ensure!(data.body.is_none(), name.span, "`{}` already has a body", name.text);
        data.parameters = parameters[..].into();
        data.span = name.span;
        p.cx.index_function(name, function, earlier);
        p.cx.body = Body::of(function);
        let mut body = parse_statements(p)?;
        body.splice(..0, super::zero::start_outputs(p.cx, &parameters)?);
        p.cx.program.tree.functions[function].body = Some(body);
        let may_return = result == Type::Void || p.cx.body.has_returned || p.cx.diagnostics.has_errors();
        ensure!(may_return, name.span, "`{}` never returns a value", name.text);
        p.cx.body = Body::default();
        Ok(())
    })
}

fn parse_parameters(p: &mut Parser<'_, '_>) -> Result<Vec<Variable>> {
    p.tokens.expect(P::LeftParen)?;
    if p.tokens.second_is(P::RightParen) {
        p.tokens.eat_word("void");
    }
    let mut parameters = Vec::new();
    p.list(P::RightParen, |p| {
        parameters.push(parse_parameter(p)?);
        Ok(())
    })?;
    Ok(parameters)
}

fn parse_parameter(p: &mut Parser<'_, '_>) -> Result<Variable> {
    let qualifiers = parse_qualifiers(p)?;
    let span = p.tokens.span();
    let base = parse_type(p)?;
    let name = if p.tokens.peek_word().is_some() { Some(p.identifier()?) } else { None };
    let ty = parse_dimensions(p, base)?;
    let words = qualifiers.words;
    qualifiers.permit(Words::all() - Words::INTERFACE, "a parameter")?;
    check_layout(&p.cx.names, &qualifiers, Sites::PARAMETER)?;
    let is_relaxed = check_precision(&p.cx.dialect, &p.cx.program, &p.cx.interface, ty, &qualifiers, span)?;
    ensure!(qualifiers.space.is_none(), span, "a parameter cannot have that storage");
    ensure!(
        ty != Type::Void && !p.cx.program.lacks_length(ty),
        span,
        "a parameter cannot be `{}`",
        p.cx.program.describe(ty)
    );
    let direction = match words & Words::INOUT {
        _ if words.contains(Words::BY_REFERENCE) => Direction::Reference,
        _ if p.cx.program.holds(ty, Class::Query) => Direction::Reference,
        Words::INOUT => Direction::InOut,
        Words::OUT => Direction::Out,
        _ => Direction::In,
    };
    let is_fixed = words.contains(Words::CONST) || p.cx.program.is_opaque(ty);
    ensure!(
        !is_fixed || !matches!(direction, Direction::Out | Direction::InOut),
        span,
        "this parameter can only go in"
    );
    let (text, span) = name.map_or(("", span), |name| (name.text, name.span));
    let variable = p.cx.program.add_variable(text, ty, Storage::Parameter(direction), words, span);
    p.cx.program.traits[variable].is_relaxed = is_relaxed;
    if let Some(name) = name {
        p.cx.define(name, Entity::Variable(variable))?;
    }
    Ok(variable)
}

/// The function with this signature, which is new unless it has a prototype.
fn declare_overload(
    names: &mut Names<'_>,
    program: &mut Program,
    name: Identifier<'_>,
    parameters: &[Variable],
    result: Type,
) -> Result<Function> {
    let variables = &program.tree.variables;
    let functions = &mut program.tree.functions;
    let signature = (name.symbol, parameters.iter().map(|&it| variables[it].ty).collect());
    let Some(&earlier) = names.function_with(&signature) else {
        let function = functions.push(FunctionData::new(name.text, parameters.to_vec(), result, name.span));
        names.add_function(signature, function);
        return Ok(function);
    };
    let passing = |&it: &Variable| (variables[it].direction(), variables[it].is_const);
    let agrees = functions[earlier].result == result
        && functions[earlier]
            .parameters
            .iter()
            .map(passing)
            .eq(parameters.iter().map(passing));
    ensure!(agrees, name.span, "`{}` was declared with another result or other qualifiers", name.text);
    Ok(earlier)
}
