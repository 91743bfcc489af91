//! Variables, paths into them, loads and stores. A block of built-ins has become a global for each member.

use base::{Result, Span};
use ir::{Attributes, Flags, Inst, Op, Scope, Type, Value};
use spirv::MemoryAccess;

use super::index::WHOLE;
use super::instruction::Reader;
use super::variables::BuiltInBlock;
use super::{Meaning, malformed, split};
use crate::opcodes::Class;

impl Reader<'_, '_, '_> {
    /// Moves the mark from a resource to the index that picked it, which is where the IR keeps it.
    pub fn mark_non_uniform(&mut self, value: Value) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match self.b.function.definition(value).zip(value.as_inst()) {
                Some(((Op::Element, &[Value::Global(_), index]), element)) => self.mark_index(element, index),
                Some(((Op::Combine, operands), _)) => pending.extend(operands),
                Some(((Op::Load | Op::Member(_) | Op::Element | Op::ImageOf | Op::TexelPointer, operands), _)) => {
                    pending.push(operands[0])
                }
                _ => {}
            }
        }
    }

    /// Puts a `NonUniform` of `index` just before `element`, which has been placed already.
    fn mark_index(&mut self, element: Inst, index: Value) {
        let ty = self.b.type_of(index);
        let function = &mut *self.b.function;
        if index.as_const().is_some() || matches!(function.definition(index), Some((Op::NonUniform, _))) {
            return;
        }
        let marked = function.create(Op::NonUniform, ty, &[index], Attributes::default(), self.b.span);
        function.operands_mut(element)[1] = marked.into();
        for block in function.blocks.values_mut().rev() {
            if let Some(at) = block.iter().rposition(|&inst| inst == element) {
                block.insert(at, marked);
                return;
            }
        }
    }

    pub fn variable(&mut self, id: u32, ty: Type, words: &[u32]) -> Result<Value> {
        let local = self.b.local(self.index.name(id, WHOLE), self.b.module.types.pointee(ty));
        self.b.function.locals[local].relaxed = self.b.attributes.flags.contains(Flags::RELAXED);
        if let Some(&initializer) = words.get(1) {
            self.checked(Op::Store, Type::VOID, &[local.into(), self.ids.value(initializer)?])?;
        }
        Ok(local.into())
    }

    /// Defines `id`. A path into a block of built-ins becomes a value only once it has picked a member.
    pub fn access_chain(&mut self, id: u32, words: &[u32]) -> Result<()> {
        let ([base], indices) = split(words)?;
        let indices = self.ids.values(indices)?;
        let mut indices = indices.iter().copied();
        let mut pointer = match self.ids.get(base) {
            Meaning::BuiltIns(block) => {
                let mut block = self.ids.blocks[block as usize].clone();
                if self.b.module.types.is_array(block.pointee)
                    && let Some(index) = indices.next()
                {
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
    pub fn offset_chain(&mut self, id: u32, words: &[u32]) -> Result<()> {
        let ([base, steps], indices) = split(words)?;
        let pointer = self.ids.value(base)?;
        let steps = self.ids.value(steps)?;
        let ty = self.b.type_of(pointer);
        let wide = Type::of(ir::Scalar::U64);
        let is_address = !self.b.module.types.is_logical_pointer(ty);
        let stride = if is_address { self.stride_of(base) } else { None };
        let moved = match (stride, self.b.function.definition(pointer)) {
            (Some(stride), _) => {
                let steps = self.with_class(steps, Class::Signed)?;
                let steps = self.coerce(steps, wide)?;
                let start = self.b.bitcast(pointer, wide);
                let stride = self.b.constant(wide, stride);
                let offset = self.inferred(Op::Mul, &[steps, stride])?;
                let address = self.b.op(Op::Add, &[start, offset]);
                self.b.bitcast(address, ty)
            }
            (None, _) if self.b.module.as_u32(steps) == Some(0) => pointer,
            (None, Some((Op::Element, &[array, index]))) => {
                let steps = self.coerce(steps, self.b.type_of(index))?;
                let index = self.inferred(Op::Add, &[index, steps])?;
                self.b.element(array, index)
            }
            // Which array that is may follow from the phis and selects, once the whole function has been read.
            _ if !is_address && self.b.type_of(steps).is_scalar() && self.b.type_of(steps).is_integer() => {
                self.b.raw(spirv::Op::PtrAccessChain, ir::Effect::Pure, ty, &[pointer, steps])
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

    pub fn array_length(&mut self, ty: Type, block: Value, member: u32) -> Result<Value> {
        let array = self.inferred(Op::Member(member), &[block])?;
        if ty == Type::of(ir::Scalar::U64) {
            self.b.module.note_spirv_only("an array length of 64 bits", Span::NONE);
            return Ok(self.b.push(Op::ArrayLength, ty, &[array]).into());
        }
        let length = self.inferred(Op::ArrayLength, &[array])?;
        self.coerce(length, ty)
    }

    fn built_in_member(&mut self, block: &BuiltInBlock, member: u32) -> Result<Value> {
        let global = block
            .members
            .get(member as usize)
            .ok_or_else(|| malformed("a block has no such member"))?;
        let mut pointer = Value::from(*global);
        for &index in &block.indices {
            pointer = self.inferred(Op::Element, &[pointer, index])?;
        }
        Ok(pointer)
    }

    pub fn load(&mut self, pointer: u32) -> Result<Value> {
        let Meaning::BuiltIns(block) = self.ids.get(pointer) else {
            return self.inferred(Op::Load, &[self.ids.value(pointer)?]);
        };
        let block = self.ids.blocks[block as usize].clone();
        self.load_block(&block)
    }

    /// Gathers a block of built-ins, or an array of them, from the globals that it was split into.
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
                None => {
                    let pointer = self.built_in_member(block, index)?;
                    self.b.store(pointer, part);
                }
            }
        }
        Ok(())
    }

    /// Element `index`, if `block` points to an array.
    fn block_element(&mut self, block: &BuiltInBlock, index: u32) -> Option<BuiltInBlock> {
        let pointee = self.b.module.types.innermost(block.pointee);
        if pointee == block.pointee {
            return None;
        }
        Some(BuiltInBlock { members: block.members.clone(), pointee, indices: vec![self.b.number(index as i32)] })
    }

    pub fn store(&mut self, pointer: u32, value: Value) -> Result<Value> {
        match self.ids.get(pointer) {
            Meaning::BuiltIns(block) => {
                self.store_block(&self.ids.blocks[block as usize].clone(), value)?;
                Ok(value)
            }
            _ => {
                let pointer = self.ids.value(pointer)?;
                let target = self.b.module.types.as_pointer(self.b.type_of(pointer));
                if target.is_some_and(|it| it.space == ir::Space::Uniform) {
                    return Err(malformed("a uniform buffer is stored to"));
                }
                self.checked(Op::Store, Type::VOID, &[pointer, value])
            }
        }
    }

    /// Turns a mask of memory operands into the attributes of what is emitted next. Gives the words that follow them.
    pub fn memory_operands<'w>(&mut self, words: &'w [u32]) -> Result<&'w [u32]> {
        let Some((&mask, mut rest)) = words.split_first() else { return Ok(words) };
        let has = |flag: MemoryAccess| mask & flag.0 != 0;
        let attributes = &mut self.b.attributes;
        attributes.flags.set(Flags::VOLATILE, has(MemoryAccess::Volatile));
        attributes.flags.set(Flags::NONTEMPORAL, has(MemoryAccess::Nontemporal));
        attributes.flags.set(Flags::NON_PRIVATE, has(MemoryAccess::NonPrivatePointer));
        if has(MemoryAccess::Aligned) {
            attributes.alignment = rest.split_off_first().map_or(0, |&bytes| bytes.min(128) as u8);
        }
        for flag in [MemoryAccess::MakePointerAvailable, MemoryAccess::MakePointerVisible] {
            if has(flag)
                && let Some(&scope) = rest.split_off_first()
            {
                let scope = self.scope(scope)?;
                let earlier = self.b.attributes.coherence;
                // One mask may serve both ends of a copy, and the device's scope covers any two.
                self.b.attributes.coherence =
                    Some(if earlier.is_none_or(|it| it == scope) { scope } else { Scope::Device });
            }
        }
        Ok(rest)
    }

    /// The attributes of a copy's store and of its load. Without a second mask, the first is for both.
    pub fn copy_operands(&mut self, words: &[u32]) -> Result<[Attributes; 2]> {
        self.b.attributes = Attributes::default();
        let rest = self.memory_operands(words)?;
        let writing = std::mem::take(&mut self.b.attributes);
        self.memory_operands(rest)?;
        let reading = std::mem::take(&mut self.b.attributes);
        Ok([writing, if rest.is_empty() { writing } else { reading }])
    }
}
