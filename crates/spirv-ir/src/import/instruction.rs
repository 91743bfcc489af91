//! Reads one instruction of a block. Calls and synchronisation are here, and the other kinds have their own files.

use base::{Name, Result, Span};
use ir::{Atomic, Attributes, Builder, Op, Scope, Semantics, Type, Value};
use spirv::{Instruction, Op as S};

use super::index::{Index, WHOLE};
use super::{Ids, Meaning, malformed, split, unsupported};
use crate::opcodes::{self, Class, Opcode};

pub struct Reader<'a, 'b, 'c> {
    pub index: &'a Index<'a>,
    pub ids: &'b mut Ids,
    pub b: &'b mut Builder<'c>,
}

impl Reader<'_, '_, '_> {
    pub fn instruction(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let op = instruction.op;
        if let S::UntypedAccessChainKHR
        | S::UntypedArrayLengthKHR
        | S::UntypedImageTexelPointerEXT
        | S::BufferPointerEXT = op
        {
            return self.untyped(instruction);
        }
        let entry = op.entry().ok_or_else(|| unsupported(instruction))?;
        let (ty, id, words) = match entry.has_result_type() {
            true => {
                split(instruction.operands).and_then(|([ty, id], words)| Ok((self.ids.ty(ty)?, Some(id), words)))?
            }
            false if entry.has_result() => return Err(unsupported(instruction)),
            false => (Type::VOID, None, instruction.operands),
        };
        let marks = id.map(|id| self.index.marks(id)).unwrap_or_default();
        self.b.attributes = Attributes { flags: marks.flags, ..Attributes::default() };
        let value = match (op, id) {
            (S::AccessChain | S::InBoundsAccessChain, Some(id)) => return self.access_chain(id, words),
            (S::PtrAccessChain, Some(id))
                if self
                    .b
                    .module
                    .types
                    .as_pointer(ty)
                    .is_some_and(|it| it.layout.is_some() || it.space == ir::Space::Workgroup) =>
            {
                return self.offset_chain(id, words);
            }
            (S::Variable, Some(id)) => self.variable(id, ty, words)?,
            (S::ExtInst, _) => self.extended(ty, words)?,
            _ if let Some((op, class)) = opcodes::operation_of(Opcode::Core(op)) => {
                self.tabled(op, class, ty, self.ids.values(words)?)?
            }
            (S::CompositeExtract | S::VectorShuffle | S::CompositeConstruct, _) => {
                self.compute(op, ty, words)?.ok_or_else(|| unsupported(instruction))?
            }
            _ => match self.memory(op, ty, words)? {
                Some(value) => value,
                None => match self.compute(op, ty, words)? {
                    Some(value) => value,
                    None => self.raw(Name::default(), entry, ty, words)?,
                },
            },
        };
        let Some(id) = id else { return Ok(()) };
        if marks.named && self.b.type_of(value).scalar().is_some() {
            self.b.name(value, self.index.name(id, WHOLE));
        }
        let is_index = ty.is_scalar() && ty.is_integer();
        let value = if marks.non_uniform && is_index { self.checked(Op::NonUniform, ty, &[value])? } else { value };
        if marks.non_uniform && !is_index {
            self.mark_non_uniform(value);
        }
        self.ids.set(id, Meaning::Value(value))
    }

    /// Emits an operation, unless its types are wrong.
    pub fn checked(&mut self, op: Op, ty: Type, operands: &[Value]) -> Result<Value> {
        match ir::is_well_typed(self.b.module, self.b.function, op, ty, operands) {
            true => Ok(self.b.emit(op, ty, operands)),
            false => Err(malformed(format!("the operands of `{}` have the wrong types", op.name()))),
        }
    }

    /// Like [`Self::checked`], for an operation whose operands settle its type.
    pub fn inferred(&mut self, op: Op, operands: &[Value]) -> Result<Value> {
        let ty = self.b.result_type(op, operands);
        self.checked(op, ty, operands)
    }

    pub fn literal(&self, value: Value) -> Result<u32> {
        let known = value.as_const().and_then(|it| self.b.module.as_u32(self.b.module.default_of(it)));
        known.ok_or_else(|| malformed("an operand must be a constant integer"))
    }

    pub fn scope(&self, id: u32) -> Result<Scope> {
        Scope::ALL
            .get(self.literal(self.ids.value(id)?)? as usize)
            .copied()
            .ok_or_else(|| malformed("a scope is unknown"))
    }

    fn semantics(&self, id: u32) -> Result<Semantics> {
        Ok(Semantics::from_bits_truncate(self.literal(self.ids.value(id)?)? as u16))
    }

    pub fn part_count(&self, ty: Type) -> Result<u32> {
        let count = self.b.module.part_count(ty).unwrap_or(1);
        base::limits::EXPANDED_PARTS.check(count as usize, Span::NONE)?;
        Ok(count)
    }

    fn memory(&mut self, op: S, ty: Type, words: &[u32]) -> Result<Option<Value>> {
        let value = match (op, words) {
            (S::Load, &[pointer, ref access @ ..]) => {
                let value = self.memory_operands(access).and_then(|()| self.load(pointer))?;
                if self.b.type_of(value) != ty && !self.ids.views.is_empty() {
                    return Err(base::Diagnostic::unsupported(Span::NONE, "loading memory as another type"));
                }
                value
            }
            (S::Store, &[pointer, value, ref access @ ..]) => {
                self.memory_operands(access)?;
                self.store(pointer, self.ids.value(value)?)?
            }
            (S::CopyMemory, &[target, source, ref access @ ..]) => {
                let value = self.memory_operands(access).and_then(|()| self.load(source))?;
                self.store(target, value)?
            }
            (S::ArrayLength, &[pointer, member]) => self.array_length(ty, pointer, member)?,
            (S::FunctionCall, &[callee, ref arguments @ ..]) => {
                self.b.push(Op::Call(self.ids.function(callee)?), ty, &self.ids.values(arguments)?).into()
            }
            (S::ControlBarrier | S::MemoryBarrier, &[ref execution @ .., memory, semantics]) => {
                let execution = execution.first().map(|&id| self.scope(id)).transpose()?;
                self.inferred(
                    Op::Barrier { execution, memory: self.scope(memory)?, semantics: self.semantics(semantics)? },
                    &[],
                )?
            }
            (S::AtomicIIncrement, _) => self.atomic(Atomic::Add, Class::Integer, words)?,
            (S::AtomicIDecrement, _) => self.atomic(Atomic::Sub, Class::Integer, words)?,
            _ => match opcodes::atomic_of(Opcode::Core(op)) {
                Some((atomic, class)) => self.atomic(atomic, class, words)?,
                None => return self.image(op, ty, words),
            },
        };
        Ok(Some(value))
    }

    fn atomic(&mut self, atomic: Atomic, class: Class, words: &[u32]) -> Result<Value> {
        let ([pointer, scope, semantics], rest) = split(words)?;
        let (pointer, scope, semantics) = (self.ids.value(pointer)?, self.scope(scope)?, self.semantics(semantics)?);
        let mut operands =
            self.ids.values(rest.get(usize::from(atomic == Atomic::CompareExchange)..).unwrap_or_default())?;
        let ty = self.b.pointee(pointer);
        if operands.is_empty() && atomic != Atomic::Load {
            operands.push(self.b.constant(ty, 1));
        }
        operands.insert(0, pointer);
        if matches!(class, Class::Signed | Class::Unsigned) && ty.is_signed() != (class == Class::Signed) {
            return self.mixed_sign_extremum(Op::Atomic(atomic, scope, semantics), class, &operands);
        }
        self.inferred(Op::Atomic(atomic, scope, semantics), &operands)
    }

    /// A signed minimum or maximum of unsigned memory, or the reverse.
    fn mixed_sign_extremum(&mut self, op: Op, class: Class, operands: &[Value]) -> Result<Value> {
        let &[pointer, value] = operands else { return self.inferred(op, operands) };
        let (ty, held) = (self.b.type_of(value), self.b.pointee(pointer));
        // The builder trusts its types, so what is ill typed goes the usual way, to be refused.
        if ty != held || !ty.is_scalar() || !ty.scalar().is_some_and(ir::Scalar::is_integer) {
            return self.inferred(op, operands);
        }
        let value = self.with_class(value, class)?;
        Ok(self.b.mixed_sign_extremum(op, pointer, value))
    }
}
