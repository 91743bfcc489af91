//! Reads the instructions on untyped pointers.
//!
//! An untyped pointer is a number: a device address, or a [place](super::places). An instruction that goes through one
//! first casts it to the type that it wants. Where the pointer came from one of that very type, the two casts cancel, and
//! so most modules come out as if they had been typed all along.

use base::{Diagnostic, Result, Span};
use ir::{Attributes, Layout, LayoutData, Op, Scalar, Space, Type, Value};
use spirv::{Capability, Decoration, Instruction, Op as S};

use super::index::WHOLE;
use super::instruction::Reader;
use super::places::{self, ADDRESS, PLACE};
use super::{Meaning, heap, malformed, split, unsupported};
use crate::opcodes::{self, Class, Opcode};

const BYTES_IN_MEMORY: [Capability; 4] = [
    Capability::StorageBuffer8BitAccess,
    Capability::UniformAndStorageBuffer8BitAccess,
    Capability::StoragePushConstant8,
    Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR,
];
const HALVES_IN_MEMORY: [Capability; 4] = [
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

/// The type that stands for an untyped pointer into `space`. One to a handle or a texel has none: only `heap` reads those.
pub fn stand_in(space: Space) -> Option<Type> {
    match space {
        Space::UniformConstant | Space::Image => None,
        Space::PhysicalStorageBuffer => Some(ADDRESS),
        _ => Some(PLACE),
    }
}

impl Reader<'_, '_, '_> {
    /// Starts a function, in which each untyped variable is known by its place.
    pub fn place_variables(&mut self) {
        for (id, global) in self.ids.untyped_variables.clone() {
            let place = places::place_of(self.b, global.into());
            self.ids.rebind(id, place);
        }
    }

    /// Reads any instruction of a module that has untyped pointers.
    pub fn maybe_untyped(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let op = instruction.op;
        let is_atomic =
            matches!(op, S::AtomicIIncrement | S::AtomicIDecrement) || opcodes::atomic_of(Opcode::Core(op)).is_some();
        let (id, value) = match (op, instruction.operands) {
            (S::UntypedAccessChainKHR, &[_, _, _, base, ..]) if heap::is_heap(self.index, base) => {
                return self.heap_pointer(instruction);
            }
            (S::BufferPointerEXT | S::UntypedImageTexelPointerEXT, _) => return self.heap_pointer(instruction),
            (S::UntypedAccessChainKHR | S::UntypedInBoundsAccessChainKHR, &[_, id, ty, base, ref indices @ ..]) => {
                let start = self.typed(self.ids.value(base)?, self.space_of(base)?, ty)?;
                (id, self.chain_from(id, start, indices)?)
            }
            (
                S::UntypedPtrAccessChainKHR | S::UntypedInBoundsPtrAccessChainKHR,
                &[_, id, ty, base, steps, ref indices @ ..],
            ) => {
                let moved = self.step(base, self.ids.value(steps)?)?;
                let start = self.typed(moved, self.space_of(base)?, ty)?;
                (id, self.chain_from(id, start, indices)?)
            }
            (S::UntypedArrayLengthKHR, &[result, id, ty, base, member]) => {
                let block = self.typed(self.ids.value(base)?, self.space_of(base)?, ty)?;
                (id, self.array_length(self.ids.ty(result)?, block, member)?)
            }
            (S::PtrEqual | S::PtrNotEqual | S::PtrDiff, &[ty, id, left, right])
                if self.is_untyped(left) || self.is_untyped(right) =>
            {
                (id, self.compare_pointers(op, self.ids.ty(ty)?, left, right)?)
            }
            (S::CopyMemorySized, &[target, source, size, ref access @ ..]) => {
                return self.copy_bytes([target, source], size, access);
            }
            (S::Store | S::AtomicStore, &[pointer, .., object]) if self.is_untyped(pointer) => {
                let object = if op == S::Store { instruction.operands[1] } else { object };
                return self.through(pointer, self.index.type_of(object)?, instruction);
            }
            (_, &[ty, _, pointer, ..])
                if (op == S::Load || is_atomic) && op != S::AtomicStore && self.is_untyped(pointer) =>
            {
                return self.through(pointer, ty, instruction);
            }
            (S::CopyMemory, &[target, source, ..]) if self.is_untyped(target) || self.is_untyped(source) => {
                let (untyped, typed) = if self.is_untyped(target) { (target, source) } else { (source, target) };
                let [_, _, pointee] = split(self.index.declaration(self.index.type_of(typed)?)?.operands)?.0;
                return self.through(untyped, pointee, instruction);
            }
            (S::UntypedVariableKHR, _) => return Err(unsupported(instruction)),
            _ => return self.typed_instruction(instruction),
        };
        self.ids.set(id, Meaning::Value(value))
    }

    /// Whether `id` is an untyped pointer that a number stands for.
    pub fn is_untyped(&self, id: u32) -> bool {
        let declaration = self.index.type_of(id).and_then(|ty| self.index.declaration(ty));
        matches!(
            declaration,
            Ok(Instruction { op: S::TypeUntypedPointerKHR, operands: &[_, space] }) if stand_in(Space(space)).is_some()
        )
    }

    fn space_of(&self, pointer: u32) -> Result<Space> {
        match self.index.declaration(self.index.type_of(pointer)?)? {
            Instruction { op: S::TypePointer | S::TypeUntypedPointerKHR, operands: &[_, space, ..] } => {
                Ok(Space(space))
            }
            _ => Err(malformed(format!("%{pointer} is not a pointer"))),
        }
    }

    /// The bytes between neighbours, which the type of `pointer` gives.
    pub fn stride_of(&self, pointer: u32) -> Option<u32> {
        self.index
            .decoration(self.index.type_of(pointer).ok()?, WHOLE, Decoration::ArrayStride)
    }

    /// Reads `instruction` as if its operand `pointer` pointed to the type whose id is `pointee`.
    fn through(&mut self, pointer: u32, pointee: u32, instruction: Instruction<'_>) -> Result<()> {
        let untyped = self.ids.value(pointer)?;
        let typed = self.typed(untyped, self.space_of(pointer)?, pointee)?;
        self.ids.rebind(pointer, typed);
        self.typed_instruction(instruction)?;
        self.ids.rebind(pointer, untyped);
        Ok(())
    }

    /// The untyped pointer that `indices` lead to from a typed one.
    fn chain_from(&mut self, id: u32, start: Value, indices: &[u32]) -> Result<Value> {
        self.ids.set(id, Meaning::Value(start))?;
        self.access_chain(id, &[&[id], indices].concat())?;
        self.erased(self.ids.value(id)?)
    }

    /// Any pointer as an untyped one.
    pub fn erased(&mut self, pointer: Value) -> Result<Value> {
        let ty = self.b.type_of(pointer);
        if self.b.module.types.as_pointer(ty).is_some() {
            Ok(places::place_of(self.b, pointer))
        } else if ty == PLACE || ty == ADDRESS {
            Ok(pointer)
        } else {
            Err(malformed("an operand is not a pointer"))
        }
    }

    /// The typed pointer that `pointer` is, or was made from.
    fn origin(&self, pointer: Value) -> Option<(Value, ir::Pointer)> {
        let origin = places::pointer_behind(self.b, pointer).unwrap_or(pointer);
        Some((origin, self.b.module.types.as_pointer(self.b.type_of(origin))?))
    }

    /// Any pointer into `space`, as one to the type whose id is `pointee`.
    fn typed(&mut self, pointer: Value, space: Space, pointee: u32) -> Result<Value> {
        let ty = self.ids.ty(pointee)?;
        let layout = self.ids.layouts.get(&pointee).copied();
        if let Some((origin, known)) = self.origin(pointer)
            && known.pointee == ty
            && known
                .layout
                .zip(layout)
                .is_none_or(|(own, wanted)| self.has_strides_of(own, wanted))
        {
            return Ok(origin);
        }
        // Only a member says how its matrices lie, and only a variable that it is several buffers.
        let module = &mut *self.b.module;
        let is_settled = |&layout: &Layout| {
            !module.types.innermost(ty).is_matrix() && !matches!(module.layouts[layout], LayoutData::Buffers(_))
        };
        let Some(layout) = layout.filter(is_settled) else {
            return Err(Diagnostic::unsupported(
                Span::NONE,
                "seeing memory as a type that has no layout of its own",
            ));
        };
        let wanted = module.types.pointer(ty, space, Some(layout));
        let untyped = self.erased(pointer)?;
        if stand_in(space) != Some(self.b.type_of(untyped)) {
            return Err(malformed("a pointer is not in the storage class of its type"));
        }
        Ok(places::pointer_to(self.b, untyped, wanted))
    }

    /// Whether two layouts of one type agree, as far as a type can say by itself.
    fn has_strides_of(&self, own: Layout, wanted: Layout) -> bool {
        match (&self.b.module.layouts[own], &self.b.module.layouts[wanted]) {
            (&LayoutData::Array { stride, element }, &LayoutData::Array { stride: other, element: inner }) => {
                stride == other && self.has_strides_of(element, inner)
            }
            _ => true,
        }
    }

    /// The neighbour of `base` that lies so many `steps` on.
    fn step(&mut self, base: u32, steps: Value) -> Result<Value> {
        let pointer = self.ids.value(base)?;
        let stride = self
            .stride_of(base)
            .ok_or_else(|| malformed("a pointer that steps has no stride"))?;
        let steps = self.with_class(steps, Class::Signed)?;
        if let Some((origin, _)) = self.origin(pointer)
            && let Some((Op::Element, &[array, index])) = self.b.function.definition(origin)
            && let Some(layout) = self.origin(array).and_then(|(_, array)| array.layout)
            && matches!(self.b.module.layouts[layout], LayoutData::Array { stride: own, .. } if own == stride)
            && self.space_of(base)? != Space::PhysicalStorageBuffer
        {
            let steps = self.coerce(steps, self.b.type_of(index))?;
            let index = self.inferred(Op::Add, &[index, steps])?;
            return Ok(self.b.element(array, index));
        }
        let untyped = self.erased(pointer)?;
        let ty = self.b.type_of(untyped).with_lanes(1);
        let factors = [self.coerce(steps, ty)?, self.b.constant(ty, stride)];
        let bytes = self.inferred(Op::Mul, &factors)?;
        Ok(places::advance(self.b, untyped, bytes))
    }

    fn compare_pointers(&mut self, op: S, ty: Type, left: u32, right: u32) -> Result<Value> {
        let pair = [self.erased(self.ids.value(left)?)?, self.erased(self.ids.value(right)?)?];
        if op == S::PtrDiff {
            let positions = pair.map(|pointer| places::position(self.b, pointer));
            let bytes = self.inferred(Op::Sub, &positions)?;
            let bytes = self.with_class(bytes, Class::Signed)?;
            let stride = self.b.constant(self.b.type_of(bytes), self.stride_of(left).unwrap_or(1).max(1));
            let steps = self.b.op(Op::Div, &[bytes, stride]);
            return self.coerce(steps, ty);
        }
        let (test, join) = if op == S::PtrEqual { (Op::Equal, Op::All) } else { (Op::NotEqual, Op::Any) };
        let lanes = self.inferred(test, &pair)?;
        Ok(if self.b.type_of(lanes).is_vector() {
            self.b.op(join, &[lanes])
        } else {
            lanes
        })
    }

    /// `OpCopyMemorySized`. Vulkan makes the size a multiple of the narrowest number that the module can keep in memory.
    fn copy_bytes(&mut self, ends: [u32; 2], size: u32, access: &[u32]) -> Result<()> {
        let has = |any: &[Capability]| self.b.module.capabilities.iter().any(|it| any.contains(it));
        let unit = if has(&BYTES_IN_MEMORY) {
            Scalar::U8
        } else if has(&HALVES_IN_MEMORY) {
            Scalar::U16
        } else {
            Scalar::U32
        };
        let [writing, reading] = self.copy_operands(access)?;
        let operands = [self.coerce(self.ids.value(size)?, Type::U32)?, self.b.number(unit.bytes())];
        let count = self.inferred(Op::Div, &operands)?;
        let target = (self.erased(self.ids.value(ends[0])?)?, self.space_of(ends[0])?);
        let source = (self.erased(self.ids.value(ends[1])?)?, self.space_of(ends[1])?);
        self.b.counted_loop(count, |b, index| {
            let [to, from] = [target, source].map(|(start, space)| {
                let ty = b.module.types.pointer(Type::of(unit), space, Some(Layout::PLAIN));
                let width = b.number(unit.bytes());
                let bytes = b.op(Op::Mul, &[index, width]);
                let moved = places::advance(b, start, bytes);
                places::pointer_to(b, moved, ty)
            });
            b.attributes = Attributes { alignment: 0, ..reading };
            let value = b.load(from);
            b.attributes = Attributes { alignment: 0, ..writing };
            b.store(to, value);
            b.attributes = Attributes::default();
        });
        Ok(())
    }
}
