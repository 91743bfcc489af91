//! Reads one instruction of a block. Calls and synchronisation are here, and the other kinds have their own files.

use base::{Name, Result, Span};
use ir::{Atomic, Attributes, Builder, Op, Scope, Semantics, Type, Value};
use spirv::{Decoration, Instruction, Op as S};

use super::index::{Index, WHOLE};
use super::{Ids, Meaning, malformed, split, unsupported};
use crate::opcodes::{self, Class, Opcode};

/// Reads instructions into the function that `b` builds. The builder trusts the types that it is given, so whatever
/// comes from the module goes through [`Self::checked`].
pub struct Reader<'a, 'b, 'c> {
    pub index: &'a Index<'a>,
    pub ids: &'b mut Ids,
    pub b: &'b mut Builder<'c>,
}

impl Reader<'_, '_, '_> {
    /// Reads an instruction that is not control flow, and defines its result. One that no part knows is carried through
    /// as it is.
    pub fn instruction(&mut self, instruction: Instruction<'_>) -> Result<()> {
        if self.ids.has_untyped {
            self.maybe_untyped(instruction)
        } else {
            self.typed_instruction(instruction)
        }
    }

    /// The same, where each pointer that it goes through has a type.
    pub fn typed_instruction(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let op = instruction.op;
        let entry = op.entry().ok_or_else(|| unsupported(instruction))?;
        let (ty, id, words) = if entry.has_result_type() {
            let ([ty, id], words) = split(instruction.operands)?;
            (self.ids.ty(ty)?, Some(id), words)
        } else if entry.has_result() {
            return Err(unsupported(instruction));
        } else {
            (Type::VOID, None, instruction.operands)
        };
        let marks = id.map(|id| self.index.marks(id)).unwrap_or_default();
        self.b.attributes = Attributes { flags: marks.flags, ..Attributes::default() };
        let value = match (op, id) {
            (S::AccessChain | S::InBoundsAccessChain, Some(id)) => return self.access_chain(id, words),
            (S::PtrAccessChain, Some(id)) if self.has_neighbours(ty) => return self.offset_chain(id, words),
            (S::Variable, Some(id)) => self.variable(id, ty, words)?,
            (_, Some(id)) if self.is_saturated(id) => self.saturate(op, ty, words)?,
            (S::ExtInst, _) => self.extended(ty, words)?,
            _ if let Some((op, class)) = opcodes::operation_of(Opcode::Core(op)) => {
                self.tabled(op, class, ty, self.ids.values(words)?)?
            }
            // The commonest of the rest skip the search among memory and image instructions.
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
        let value = if marks.non_uniform && is_index {
            self.checked(Op::NonUniform, ty, &[value])?
        } else {
            value
        };
        if marks.non_uniform && !is_index {
            self.mark_non_uniform(value);
        }
        self.ids.set(id, Meaning::Value(value))
    }

    /// Only a module with floats of 8 bits can have this decoration, which spares the others the search.
    fn is_saturated(&self, id: u32) -> bool {
        let decoration = Decoration::SaturatedToLargestFloat8NormalConversionEXT;
        self.b.module.spirv_only.is_some() && self.index.decoration(id, WHOLE, decoration).is_some()
    }

    /// Whether a pointer of type `ty` is into memory where it can step from one value to the next.
    fn has_neighbours(&self, ty: Type) -> bool {
        let Some(pointer) = self.b.module.types.as_pointer(ty) else { return false };
        pointer.layout.is_some() || pointer.space == ir::Space::Workgroup
    }

    /// Emits an operation, unless its types are wrong.
    pub fn checked(&mut self, op: Op, ty: Type, operands: &[Value]) -> Result<Value> {
        if ir::is_well_typed(self.b.module, self.b.function, op, ty, operands) {
            Ok(self.b.emit(op, ty, operands))
        } else {
            Err(malformed(format!("the operands of `{}` have the wrong types", op.name())))
        }
    }

    /// Like [`Self::checked`], for an operation whose operands settle its type.
    pub fn inferred(&mut self, op: Op, operands: &[Value]) -> Result<Value> {
        let ty = self.b.result_type(op, operands);
        self.checked(op, ty, operands)
    }

    /// The number that a constant holds. A specialization constant counts as its default.
    pub fn literal(&self, value: Value) -> Result<u32> {
        let known = value
            .as_const()
            .and_then(|constant| self.b.module.as_u32(self.b.module.default_of(constant)));
        known.ok_or_else(|| malformed("an operand must be a constant integer"))
    }

    pub fn scope(&self, id: u32) -> Result<Scope> {
        let number = self.literal(self.ids.value(id)?)?;
        Scope::ALL
            .get(number as usize)
            .copied()
            .ok_or_else(|| malformed("a scope is unknown"))
    }

    fn semantics(&self, id: u32) -> Result<Semantics> {
        Ok(Semantics::from_bits_truncate(self.literal(self.ids.value(id)?)? as u16))
    }

    /// How many parts `ty` has, unless there are too many to write out one by one.
    pub fn part_count(&self, ty: Type) -> Result<u32> {
        let count = self.b.module.part_count(ty).unwrap_or(1);
        base::limits::EXPANDED_PARTS.check(count as usize, Span::NONE)?;
        Ok(count)
    }

    /// An instruction that touches memory or an image, calls or waits; `None` for any other.
    fn memory(&mut self, op: S, ty: Type, words: &[u32]) -> Result<Option<Value>> {
        let value = match (op, words) {
            (S::Load, &[pointer, ref access @ ..]) => {
                self.memory_operands(access)?;
                let value = self.load(pointer)?;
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
                let [writing, reading] = self.copy_operands(access)?;
                self.b.attributes = reading;
                let value = self.load(source)?;
                self.b.attributes = writing;
                self.store(target, value)?
            }
            (S::ArrayLength, &[pointer, member]) => self.array_length(ty, self.ids.value(pointer)?, member)?,
            (S::FunctionCall, &[callee, ref arguments @ ..]) => {
                let callee = self.ids.function(callee)?;
                self.b.push(Op::Call(callee), ty, &self.ids.values(arguments)?).into()
            }
            (S::ControlBarrier | S::MemoryBarrier, &[ref execution @ .., memory, semantics]) => {
                let execution = execution.first().map(|&id| self.scope(id)).transpose()?;
                let memory = self.scope(memory)?;
                let semantics = self.semantics(semantics)?;
                self.inferred(Op::Barrier { execution, memory, semantics }, &[])?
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

    /// An atomic operation. `class` is the sign that its opcode reads the memory with.
    fn atomic(&mut self, atomic: Atomic, class: Class, words: &[u32]) -> Result<Value> {
        let ([pointer, scope, semantics], rest) = split(words)?;
        let pointer = self.ids.value(pointer)?;
        let scope = self.scope(scope)?;
        let semantics = self.semantics(semantics)?;
        // A comparing exchange has second semantics, for when it fails. They ask for no more than the first.
        let skipped = usize::from(atomic == Atomic::CompareExchange);
        let mut operands = self.ids.values(rest.get(skipped..).unwrap_or_default())?;
        let ty = self.b.pointee(pointer);
        // An increment or a decrement.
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
        let ty = self.b.type_of(value);
        let held = self.b.pointee(pointer);
        // The builder trusts its types, so what is ill typed goes the usual way, to be refused.
        if ty != held || !ty.is_scalar() || !ty.scalar().is_some_and(ir::Scalar::is_integer) {
            return self.inferred(op, operands);
        }
        let value = self.with_class(value, class)?;
        Ok(self.b.mixed_sign_extremum(op, pointer, value))
    }
}
