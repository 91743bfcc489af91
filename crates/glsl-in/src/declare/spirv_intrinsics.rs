//! `GL_EXT_spirv_intrinsics`: instructions, types, modes and decorations that the shader spells by number.

use base::{Name, Result, Span};
use ir::OpaqueOperand::Literal;
use ir::{Annotation, Effect, OpaqueData, OpaqueOperand, RawData, RawOperand, Scalar, Space};
use preprocess::{Punctuation as P, TokenKind};
use sema::{Direction, Expr, ExprKind, Function, Type};

use super::{Qualifiers, Words};
use crate::builtins::Action;
use crate::dialect::with;
use crate::error::error;
use crate::expression::{parse_conditional, parse_known_integer};
use crate::parser::Parser;
use crate::program::{Class, Program};
use crate::tokens::Identifier;
use crate::types::{at_type, parse_type};

#[derive(Clone, Default)]
pub struct Instruction {
    set: Name,
    id: u32,
}

enum Operand {
    String(Name),
    Other(OpaqueOperand),
}

/// Reads a qualifier of this extension, if `name` starts one.
pub fn parse_spirv_qualifier(p: &mut Parser<'_, '_>, name: Identifier<'_>, all: &mut Qualifiers) -> Result<bool> {
    let Some(kind) = name.text.strip_prefix("spirv_") else { return Ok(false) };
    if kind == "type" || p.cx.names.find(name.symbol).is_some() {
        return Ok(false);
    }
    p.tokens.advance();
    let (instruction, operands) = parse_spirv_arguments(p, name.span)?;
    if kind == "instruction" {
        all.instruction = Some(instruction);
        return Ok(true);
    }
    let mut words = Vec::new();
    let mut constants = Vec::new();
    for (index, operand) in operands.into_iter().enumerate() {
        match operand {
            Operand::String(text) => spirv::push_string(&mut words, &text),
            Operand::Other(Literal(word)) if index == 0 || !kind.ends_with("_id") => words.push(word),
            Operand::Other(Literal(word)) => constants.push(p.cx.program.tree.module.number(word)),
            Operand::Other(OpaqueOperand::Const(constant)) => constants.push(constant),
            Operand::Other(OpaqueOperand::Type(_)) => return error(name.span, "expected constants"),
        }
    }
    let Some((&number, words)) = words.split_first() else { return error(name.span, "expected a number") };
    let words = words.to_vec();
    match kind {
        "execution_mode" | "execution_mode_id" => {
            p.cx.interface
                .modes
                .all
                .push(Annotation { kind: ir::ExecutionMode(number), words, constants })
        }
        "decorate" | "decorate_id" | "decorate_string" => {
            all.decorations
                .push(Annotation { kind: spirv::Decoration(number), words, constants })
        }
        "storage_class" => all.space = Some(Space(number)),
        _ => return error(name.span, format!("`{}` is not a qualifier", name.text)),
    }
    Ok(true)
}

/// What follows `spirv_type`.
pub fn parse_spirv_type(p: &mut Parser<'_, '_>) -> Result<Type> {
    let span = p.tokens.span();
    let (instruction, operands) = parse_spirv_arguments(p, span)?;
    let operand = |it| {
        if let Operand::Other(operand) = it {
            Ok(operand)
        } else {
            error(span, "a type takes no string")
        }
    };
    let operands: Vec<_> = operands.into_iter().map(operand).collect::<Result<_>>()?;
    let types = &mut p.cx.program.tree.module.types;
    let lowered = match spirv::Op(instruction.id) {
        spirv::Op::TypeRayQueryKHR => types.intern(ir::TypeData::RayQuery),
        spirv::Op::TypeAccelerationStructureKHR => types.intern(ir::TypeData::AccelerationStructure),
        // A module may not declare one scalar type twice.
        spirv::Op::TypeFloat
            if let [Literal(bits)] = operands[..]
                && let Some(scalar) = Scalar::float(bits) =>
        {
            ir::Type::of(scalar)
        }
        spirv::Op::TypeInt
            if let [Literal(bits), Literal(sign)] = operands[..]
                && let Some(scalar) = Scalar::integer(bits, sign != 0) =>
        {
            ir::Type::of(scalar)
        }
        op => types.opaque(OpaqueData { op, operands }),
    };
    Ok(p.cx.program.object(Class::Foreign, None, lowered))
}

fn parse_spirv_arguments(p: &mut Parser<'_, '_>, span: Span) -> Result<(Instruction, Vec<Operand>)> {
    p.cx.dialect.require(with("EXT_spirv_intrinsics"), "spirv_...", span)?;
    p.tokens.expect(P::LeftParen)?;
    let mut instruction = Instruction::default();
    let mut operands = Vec::new();
    p.list(P::RightParen, |p| {
        if !p.tokens.second_is(P::Equal) {
            operands.push(parse_spirv_operand(p)?);
            return Ok(());
        }
        let key = p.tokens.word()?;
        p.tokens.advance();
        match key.text {
            "id" => instruction.id = parse_known_integer(p, parse_conditional)?,
            "set" => instruction.set = parse_string(p)?,
            "extensions" if p.tokens.eat(P::LeftBracket) => p.list(P::RightBracket, |p| {
                let name = parse_string(p)?;
                p.cx.program.tree.module.extensions.push(name);
                Ok(())
            })?,
            "capabilities" if p.tokens.eat(P::LeftBracket) => p.list(P::RightBracket, |p| {
                let number = parse_known_integer(p, parse_conditional)?;
                p.cx.program.tree.module.capabilities.push(spirv::Capability(number));
                Ok(())
            })?,
            _ => return error(key.span, "expected `id`, `set`, `extensions = [...]` or `capabilities = [...]`"),
        }
        Ok(())
    })?;
    Ok((instruction, operands))
}

fn parse_string(p: &mut Parser<'_, '_>) -> Result<Name> {
    let expr = parse_conditional(p)?;
    if let ExprKind::String(text) = p.cx.program.tree[expr].kind {
        Ok(p.cx.program.tree.exprs[text].clone())
    } else {
        error(p.cx.program.tree[expr].span, "expected a string")
    }
}

fn parse_spirv_operand(p: &mut Parser<'_, '_>) -> Result<Operand> {
    if matches!(p.tokens.peek(), TokenKind::String(_)) {
        return parse_string(p).map(Operand::String);
    }
    if at_type(p) && !p.tokens.second_is(P::LeftParen) {
        let ty = parse_type(p)?;
        return Ok(Operand::Other(OpaqueOperand::Type(p.cx.program.tree.lower_type(ty))));
    }
    let is_id = p.tokens.eat_word("spirv_id");
    let expr = parse_conditional(p)?;
    if !is_id && let Some(number) = p.cx.program.known(expr) {
        return Ok(Operand::Other(Literal(literal_word(number, p.cx.program.tree[expr].span)?)));
    }
    Ok(Operand::Other(OpaqueOperand::Const(p.cx.program.constant(expr)?)))
}

fn literal_word(number: ir::Number, span: Span) -> Result<u32> {
    u32::try_from(number.bits()).or_else(|_| error(span, "a literal operand must fit in 32 bits"))
}

/// A call of a function that `spirv_instruction` declares.
pub fn call_instruction(program: &mut Program, function: Function, arguments: &[Expr], span: Span) -> Result<Expr> {
    let mut operands = Vec::new();
    let mut values = Vec::new();
    let mut places = 0;
    for (index, &argument) in arguments.iter().enumerate() {
        let parameter = program.tree.functions[function].parameters[index];
        if program.traits[parameter].words.contains(Words::LITERAL) {
            let Some(number) = program.known(argument) else {
                return error(span, "a `spirv_literal` must be a constant");
            };
            operands.push(RawOperand::Literal(literal_word(number, span)?));
            continue;
        }
        places |= u64::from(program.tree.variables[parameter].direction() != Direction::In) << values.len().min(63);
        operands.push(RawOperand::Value);
        values.push(argument);
    }
    let Instruction { set, id } = program.instructions[&function].clone();
    let raw = program
        .tree
        .module
        .raws
        .push(RawData { set, opcode: id, operands, effect: Effect::Write });
    program.intrinsic(Action::Raw(raw, places), &values, program.tree.functions[function].result, span)
}
