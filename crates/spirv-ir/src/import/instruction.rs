//! The instructions inside a block: memory, calls, synchronisation, and whatever travels raw.

use base::{Name, Result, Span};
use ir::{Atomic, Attributes, Builder, Effect, Flags, Op, RawData, RawOperand, Scope, Semantics, Type, Value};
use spirv::grammar::{Category, ExtendedSet};
use spirv::{Glsl, Instruction, MemoryAccess, Op as S, OperandReader};

use super::index::{Index, WHOLE};
use super::variables::BuiltInBlock;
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
                if self.b.module.types.as_pointer(ty).is_some_and(|it| it.layout.is_some()) =>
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

    /// Moves the mark from a resource to the index that picked it, which is where the IR keeps it.
    fn mark_non_uniform(&mut self, value: Value) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match self.b.function.definition(value).zip(value.as_inst()) {
                Some(((Op::Element, &[Value::Global(_), index]), inst)) if index.as_const().is_none() => {
                    let is_marked = matches!(self.b.function.definition(index), Some((Op::NonUniform, _)));
                    if !is_marked && self.b.type_of(index).is_scalar() {
                        let marked = self.b.function.create(
                            Op::NonUniform,
                            self.b.type_of(index),
                            &[index],
                            Attributes::default(),
                            self.b.span,
                        );
                        self.b.function.operands_mut(inst)[1] = marked.into();
                        let home = self
                            .b
                            .function
                            .blocks
                            .values_mut()
                            .rev()
                            .find_map(|block| Some((block.iter().rposition(|&it| it == inst)?, block)));
                        home.into_iter().for_each(|(at, block)| block.insert(at, marked));
                    }
                }
                Some(((Op::Combine, operands), _)) => pending.extend(operands),
                Some(((Op::Load | Op::Member(_) | Op::Element | Op::ImageOf | Op::TexelPointer, operands), _)) => {
                    pending.push(operands[0])
                }
                _ => {}
            }
        }
    }

    fn variable(&mut self, id: u32, ty: Type, words: &[u32]) -> Result<Value> {
        let local = self.b.local(self.index.name(id, WHOLE), self.b.module.types.pointee(ty));
        self.b.function.locals[local].relaxed = self.b.attributes.flags.contains(Flags::RELAXED);
        if let Some(&initializer) = words.get(1) {
            self.checked(Op::Store, Type::VOID, &[local.into(), self.ids.value(initializer)?])?;
        }
        Ok(local.into())
    }

    fn access_chain(&mut self, id: u32, words: &[u32]) -> Result<()> {
        let ([base], indices) = split(words)?;
        let indices = self.ids.values(indices)?;
        let mut indices = indices.iter().copied();
        let mut pointer = match self.ids.get(base) {
            Meaning::BuiltIns(block) => {
                let mut block = self.ids.blocks[block as usize].clone();
                if let Some(index) = self.b.module.types.is_array(block.pointee).then(|| indices.next()).flatten() {
                    block.pointee = self.b.module.types.innermost(block.pointee);
                    block.indices.push(index);
                }
                let Some(member) = indices.next() else {
                    self.ids.blocks.push(block);
                    return self.ids.set(id, Meaning::BuiltIns(self.ids.blocks.len() as u32 - 1));
                };
                self.built_in_member(&block, self.literal(member)?)?
            }
            _ => self.ids.value(base)?,
        };
        for index in indices {
            pointer = match self.b.module.types.as_struct(self.b.pointee(pointer)) {
                Some(_) => self.inferred(Op::Member(self.literal(index)?), &[pointer])?,
                None => self.inferred(Op::Element, &[pointer, index])?,
            };
        }
        if self.index.marks(id).non_uniform {
            self.mark_non_uniform(pointer);
        }
        self.ids.set(id, Meaning::Value(pointer))
    }

    /// `OpPtrAccessChain`, whose first index steps to a neighbour of what its base points to.
    fn offset_chain(&mut self, id: u32, words: &[u32]) -> Result<()> {
        let ([base, steps], indices) = split(words)?;
        let (pointer, steps) = (self.ids.value(base)?, self.ids.value(steps)?);
        let (ty, wide) = (self.b.type_of(pointer), Type::of(ir::Scalar::U64));
        let stride =
            self.ids.strides.get(&ty).copied().flatten().filter(|_| !self.b.module.types.is_logical_pointer(ty));
        let moved = match (stride, self.b.function.definition(pointer)) {
            (Some(stride), _) => {
                let steps = self.with_class(steps, Class::Signed).and_then(|steps| self.coerce(steps, wide))?;
                let (start, stride) = (self.b.bitcast(pointer, wide), self.b.constant(wide, stride));
                let offset = self.inferred(Op::Mul, &[steps, stride])?;
                let address = self.b.op(Op::Add, &[start, offset]);
                self.b.bitcast(address, ty)
            }
            (None, Some((Op::Element, &[array, index]))) => {
                let steps = self.coerce(steps, self.b.type_of(index))?;
                let index = self.inferred(Op::Add, &[index, steps])?;
                self.b.element(array, index)
            }
            _ => {
                return Err(base::Diagnostic::unsupported(
                    Span::NONE,
                    "stepping from a pointer whose array is not known",
                ));
            }
        };
        self.ids.set(id, Meaning::Value(moved))?;
        self.access_chain(id, &[&[id], indices].concat())
    }

    fn built_in_member(&mut self, block: &BuiltInBlock, member: u32) -> Result<Value> {
        let global = block.members.get(member as usize).ok_or_else(|| malformed("a block has no such member"))?;
        block.indices.iter().try_fold((*global).into(), |pointer, &index| self.inferred(Op::Element, &[pointer, index]))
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

    fn load(&mut self, pointer: u32) -> Result<Value> {
        let Meaning::BuiltIns(block) = self.ids.get(pointer) else {
            return self.inferred(Op::Load, &[self.ids.value(pointer)?]);
        };
        let block = self.ids.blocks[block as usize].clone();
        self.load_block(&block)
    }

    fn load_block(&mut self, block: &BuiltInBlock) -> Result<Value> {
        let count = self.part_count(block.pointee)?;
        let part = |index| match self.block_element(block, index) {
            Some(element) => self.load_block(&element),
            None => self.built_in_member(block, index).map(|pointer| self.b.load(pointer)),
        };
        let parts: ir::Operands = (0..count).map(part).collect::<Result<_>>()?;
        self.checked(Op::Construct, block.pointee, &parts)
    }

    fn store_block(&mut self, block: &BuiltInBlock, value: Value) -> Result<()> {
        for index in 0..self.part_count(block.pointee)? {
            let part = self.inferred(Op::Extract(index), &[value])?;
            match self.block_element(block, index) {
                Some(element) => self.store_block(&element, part)?,
                None => self.built_in_member(block, index).map(|pointer| self.b.store(pointer, part))?,
            }
        }
        Ok(())
    }

    fn block_element(&mut self, block: &BuiltInBlock, index: u32) -> Option<BuiltInBlock> {
        let pointee = Some(self.b.module.types.innermost(block.pointee)).filter(|&inner| inner != block.pointee)?;
        Some(BuiltInBlock { members: block.members.clone(), pointee, indices: vec![self.b.number(index as i32)] })
    }

    pub fn part_count(&self, ty: Type) -> Result<u32> {
        let count = self.b.module.part_count(ty).unwrap_or(1);
        base::limits::EXPANDED_PARTS.check(count as usize, Span::NONE).map(|()| count)
    }

    fn store(&mut self, pointer: u32, value: Value) -> Result<Value> {
        match self.ids.get(pointer) {
            Meaning::BuiltIns(block) => {
                self.store_block(&self.ids.blocks[block as usize].clone(), value).map(|()| value)
            }
            _ => self.checked(Op::Store, Type::VOID, &[self.ids.value(pointer)?, value]),
        }
    }

    fn memory_operands(&mut self, words: &[u32]) -> Result<()> {
        let Some((&mask, mut rest)) = words.split_first() else { return Ok(()) };
        let has = |flag: MemoryAccess| mask & flag.0 != 0;
        let attributes = &mut self.b.attributes;
        attributes.flags.set(Flags::VOLATILE, has(MemoryAccess::Volatile));
        attributes.flags.set(Flags::NONTEMPORAL, has(MemoryAccess::Nontemporal));
        attributes.flags.set(Flags::NON_PRIVATE, has(MemoryAccess::NonPrivatePointer));
        if has(MemoryAccess::Aligned) {
            attributes.alignment = rest.split_off_first().map_or(0, |&bytes| bytes.min(128) as u8);
        }
        if let (true, Some(&scope)) =
            (has(MemoryAccess::MakePointerAvailable) || has(MemoryAccess::MakePointerVisible), rest.first())
        {
            self.b.attributes.coherence = Some(self.scope(scope)?);
        }
        Ok(())
    }

    fn memory(&mut self, op: S, ty: Type, words: &[u32]) -> Result<Option<Value>> {
        let value = match (op, words) {
            (S::Load, &[pointer, ref access @ ..]) => self.memory_operands(access).and_then(|()| self.load(pointer))?,
            (S::Store, &[pointer, value, ref access @ ..]) => {
                self.memory_operands(access)?;
                self.store(pointer, self.ids.value(value)?)?
            }
            (S::CopyMemory, &[target, source, ref access @ ..]) => {
                let value = self.memory_operands(access).and_then(|()| self.load(source))?;
                self.store(target, value)?
            }
            (S::ArrayLength, &[pointer, member]) => {
                let array = self.inferred(Op::Member(member), &[self.ids.value(pointer)?])?;
                self.inferred(Op::ArrayLength, &[array]).and_then(|length| self.coerce(length, ty))?
            }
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

    /// A signed minimum or maximum of unsigned memory, or the reverse, which only a loop can say in the IR.
    fn mixed_sign_extremum(&mut self, op: Op, class: Class, operands: &[Value]) -> Result<Value> {
        let (Op::Atomic(atomic, scope, semantics), &[pointer, value]) = (op, operands) else {
            return self.inferred(op, operands);
        };
        let (ty, value) = (self.b.pointee(pointer), self.with_class(value, class)?);
        let (old, target) = (self.b.local("old", ty).into(), self.b.reserve());
        self.b.begin_block();
        let seen = self.inferred(Op::Atomic(Atomic::Load, scope, Semantics::empty()), &[pointer])?;
        let current = self.with_class(seen, class)?;
        let wanted = self.inferred(if atomic == Atomic::Min { Op::Min } else { Op::Max }, &[current, value])?;
        let wanted = self.coerce(wanted, ty)?;
        let found = self.inferred(Op::Atomic(Atomic::CompareExchange, scope, semantics), &[pointer, wanted, seen])?;
        self.b.store(old, found);
        let done = self.b.op(Op::Equal, &[found, seen]);
        self.b.if_then(done, |b| b.exit(Op::Break(target)));
        let (body, continuing) = (self.b.end_block(), self.b.block(|_| {}));
        self.b.finish(target, Op::Loop { body, continuing }, &[]);
        Ok(self.b.load(old))
    }

    fn extended(&mut self, ty: Type, words: &[u32]) -> Result<Value> {
        let ([set, number], words) = split(words)?;
        let set = self.index.strings.get(&set).ok_or_else(|| malformed("an extended instruction has no set"))?;
        if set == Glsl::SET {
            return self.glsl(Glsl(number), ty, words);
        }
        let has_effect = set == "NonSemantic.DebugPrintf" || set == "NonSemantic.DebugBreak";
        if !has_effect && (set.starts_with("NonSemantic.") || set.contains("DebugInfo")) {
            return Ok(self.b.module.undefined(ty).into());
        }
        let entry = ExtendedSet::named(set).and_then(|set| set.instruction(number));
        let entry = entry.ok_or_else(|| {
            base::Diagnostic::unsupported(Span::NONE, format_args!("instruction {number} of `{set}`"))
        })?;
        self.raw(set.clone(), entry, ty, words)
    }

    fn raw(&mut self, set: Name, entry: &spirv::grammar::Entry, ty: Type, words: &[u32]) -> Result<Value> {
        let whole = if entry.has_result_type() { [&[0, 0], words].concat() } else { words.to_vec() };
        let mut parsed = Vec::new();
        OperandReader { words: &whole, number_words: 1, operands: &mut parsed }.read_all(entry)?;
        let (mut operands, mut values) = (Vec::new(), Vec::new());
        for operand in &parsed[whole.len() - words.len()..] {
            let id = operand.words[0];
            match (operand.kind.table().category, self.ids.get(id), self.index.strings.get(&id)) {
                (Category::Id, Meaning::Type(ty), _) => operands.push(RawOperand::Type(ty)),
                (Category::Id, Meaning::Function(function), _) => operands.push(RawOperand::Function(function)),
                (Category::Id, _, Some(text)) => operands.push(RawOperand::String(text.clone())),
                (Category::Id, ..) => {
                    values.push(self.ids.value(id)?);
                    operands.push(RawOperand::Value);
                }
                _ => operands.extend(operand.words.iter().map(|&word| RawOperand::Literal(word))),
            }
        }
        let touches_memory =
            values.iter().any(|&value| self.b.module.types.as_pointer(self.b.type_of(value)).is_some());
        let effect = match entry.name {
            name if name.starts_with("OpRayQueryGet") && ty != Type::VOID => Effect::Read,
            "OpPtrAccessChain" | "OpPtrEqual" | "OpPtrNotEqual" | "OpPtrDiff" | "OpImageSparseTexelsResident" => {
                Effect::Pure
            }
            name if ty == Type::VOID || touches_memory || name.contains("Report") || name.contains("Clock") => {
                Effect::Write
            }
            _ => Effect::Convergent,
        };
        let raw = self.b.module.raws.push(RawData { set, opcode: entry.number, operands, effect });
        Ok(self.b.push(Op::Raw(raw), ty, &values).into())
    }
}
