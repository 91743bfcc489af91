//! `GL_EXT_spirv_intrinsics`: instructions, types, modes and decorations that the shader spells by number.

use base::{Name, Result, Span};
use ir::{Annotation, Effect, OpaqueData, OpaqueOperand, RawData, RawOperand, Space};
use preprocess::{Punctuation as P, TokenKind};
use sema::{Direction, Expr, ExprKind, Function, Type};

use super::{Qualifiers, Words};
use crate::builtins::Action;
use crate::dialect::with;
use crate::parser::{Identifier, Parser, error};
use crate::types::Class;

#[derive(Clone, Default)]
pub struct Instruction {
    set: Name,
    id: u32,
}

impl Parser<'_> {
    /// Reads a qualifier of this extension, if `name` starts one.
    pub(super) fn spirv_qualifier(&mut self, name: Identifier<'_>, all: &mut Qualifiers) -> Result<bool> {
        let Some(kind) =
            name.text.strip_prefix("spirv_").filter(|&it| it != "type" && self.find(name.symbol).is_none())
        else {
            return Ok(false);
        };
        self.advance();
        let (instruction, operands) = self.spirv_arguments(name.span)?;
        if kind == "instruction" {
            all.instruction = Some(instruction);
            return Ok(true);
        }
        let (mut words, mut constants) = (Vec::new(), Vec::new());
        for (index, operand) in operands.into_iter().enumerate() {
            match operand {
                Operand::String(text) => spirv::push_string(&mut words, &text),
                Operand::Other(OpaqueOperand::Literal(word)) if index == 0 || !kind.ends_with("_id") => {
                    words.push(word)
                }
                Operand::Other(OpaqueOperand::Literal(word)) => constants.push(self.tree.module.number(word)),
                Operand::Other(OpaqueOperand::Const(constant)) => constants.push(constant),
                Operand::Other(OpaqueOperand::Type(_)) => return error(name.span, "expected constants"),
            }
        }
        let Some((&number, words)) = words.split_first() else { return error(name.span, "expected a number") };
        let words = words.to_vec();
        match kind {
            "execution_mode" | "execution_mode_id" => {
                self.modes.all.push(Annotation { kind: ir::ExecutionMode(number), words, constants })
            }
            "decorate" | "decorate_id" | "decorate_string" => {
                all.decorations.push(Annotation { kind: spirv::Decoration(number), words, constants })
            }
            "storage_class" => all.space = Some(Space(number)),
            _ => return error(name.span, format!("`{}` is not a qualifier", name.text)),
        }
        Ok(true)
    }

    /// What follows `spirv_type`.
    pub fn spirv_type(&mut self) -> Result<Type> {
        let span = self.span();
        let (instruction, operands) = self.spirv_arguments(span)?;
        let operand =
            |it| if let Operand::Other(operand) = it { Ok(operand) } else { error(span, "a type takes no string") };
        let operands = operands.into_iter().map(operand).collect::<Result<_>>()?;
        let lowered = match spirv::Op(instruction.id) {
            spirv::Op::TypeRayQueryKHR => self.tree.module.types.intern(ir::TypeData::RayQuery),
            spirv::Op::TypeAccelerationStructureKHR => {
                self.tree.module.types.intern(ir::TypeData::AccelerationStructure)
            }
            op => self.tree.module.types.opaque(OpaqueData { op, operands }),
        };
        Ok(self.object(Class::Foreign, None, lowered))
    }

    fn spirv_arguments(&mut self, span: Span) -> Result<(Instruction, Vec<Operand>)> {
        self.require(with("EXT_spirv_intrinsics"), "spirv_...", span)?;
        self.expect(P::LeftParen)?;
        let (mut instruction, mut operands) = (Instruction::default(), Vec::new());
        self.list(P::RightParen, |this| {
            if this.peek_at(1) != TokenKind::Punctuation(P::Equal) {
                return this.spirv_operand().map(|operand| operands.push(operand));
            }
            let (key, _) = (this.word()?, this.advance());
            match key.text {
                "id" => instruction.id = this.known_integer(Self::conditional)?,
                "set" => instruction.set = this.string()?,
                "extensions" if this.eat(P::LeftBracket) => {
                    this.list(P::RightBracket, |this| this.string().map(|name| this.tree.module.extensions.push(name)))?
                }
                "capabilities" if this.eat(P::LeftBracket) => this.list(P::RightBracket, |this| {
                    this.known_integer(Self::conditional)
                        .map(|it| this.tree.module.capabilities.push(spirv::Capability(it)))
                })?,
                _ => return error(key.span, "expected `id`, `set`, `extensions = [...]` or `capabilities = [...]`"),
            }
            Ok(())
        })?;
        Ok((instruction, operands))
    }

    fn string(&mut self) -> Result<Name> {
        let expr = self.conditional()?;
        if let ExprKind::String(text) = &self.tree[expr].kind {
            Ok(text.clone())
        } else {
            error(self.tree[expr].span, "expected a string")
        }
    }

    fn spirv_operand(&mut self) -> Result<Operand> {
        if matches!(self.peek(), TokenKind::String(_)) {
            return self.string().map(Operand::String);
        }
        if self.at_type() && self.peek_at(1) != TokenKind::Punctuation(P::LeftParen) {
            return self.parse_type().map(|ty| Operand::Other(OpaqueOperand::Type(self.tree.lower_type(ty))));
        }
        let (is_id, expr) = (self.eat_word("spirv_id"), self.conditional()?);
        Ok(Operand::Other(match self.known(expr).filter(|_| !is_id) {
            Some(number) => OpaqueOperand::Literal(number.bits() as u32),
            None => OpaqueOperand::Const(self.constant(expr)?),
        }))
    }

    pub fn call_instruction(&mut self, function: Function, arguments: &[Expr], span: Span) -> Result<Expr> {
        let (mut operands, mut values, mut places) = (Vec::new(), Vec::new(), 0);
        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = self.tree.functions[function].parameters[index];
            if self.traits[parameter].words.contains(Words::LITERAL) {
                let Some(number) = self.known(argument) else {
                    return error(span, "a `spirv_literal` must be a constant");
                };
                operands.push(RawOperand::Literal(number.bits() as u32));
                continue;
            }
            places |= u64::from(self.tree.variables[parameter].direction() != Direction::In) << values.len().min(63);
            operands.push(RawOperand::Value);
            values.push(argument);
        }
        let Instruction { set, id } = self.instructions[&function].clone();
        let raw = self.tree.module.raws.push(RawData { set, opcode: id, operands, effect: Effect::Write });
        self.intrinsic(Action::Raw(raw, places), &values, self.tree.functions[function].result, span)
    }
}

enum Operand {
    String(Name),
    Other(OpaqueOperand),
}
