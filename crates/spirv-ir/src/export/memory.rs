//! Paths, loads and stores, and the conversions between a value's logical type and the one that it has in a buffer.

use ir::{Flags, Inst, Layout, Op, Pointer, Scalar, Space, Type, TypeData, Value};
use smallvec::smallvec;
use spirv::{Decoration as D, MemoryAccess, Op as S, Version};

use super::flow::Emitter;
use super::instruction::Words;
use super::{Id, liveness};

impl Emitter<'_, '_> {
    /// An access chain, or an extraction, along a whole path.
    pub fn chain(&mut self, inst: Inst) -> Id {
        let function = self.function;
        let (root, steps) = liveness::path(function, inst);
        let ty = function[inst].ty;
        let mut layout = root.as_inst().and_then(|root| self.layouts.get(&root).copied());
        // A value from a buffer keeps its layout, so that only the part that is picked needs converting.
        let start = match root {
            Value::Inst(root) => self.ids[root],
            _ => self.value(root),
        };
        let mut words: Words = smallvec![start];
        let first = steps[0];
        for step in steps {
            words.push(match function[step].op {
                Op::Member(index) => self.w.splat(Type::I32, index),
                Op::Extract(index) => {
                    layout = layout.map(|layout| self.w.module.layouts.part(layout, index));
                    index
                }
                _ => self.index(function.operands(step)[1]),
            });
        }
        if !matches!(function[inst].op, Op::Extract(_)) {
            if root.as_global().is_some()
                && let Some(view) = self.view_of(root)
            {
                words[0] = self.heap_element(view, first, words[1]);
                words.remove(1);
            }
            let pointer = if words.len() == 1 { words[0] } else { self.emit(S::AccessChain, ty, &words) };
            if let Value::Global(global) = root {
                self.repeat_filter_marks(global, pointer);
            }
            return pointer;
        }
        let type_id = self.w.laid_out(ty, layout);
        let id = self.push(S::CompositeExtract, type_id, &words);
        self.settle(inst, id, layout)
    }

    /// A negative index is undefined when it runs, but invalid when it is a constant.
    fn index(&mut self, index: Value) -> Id {
        match self.w.module.as_number(index) {
            Some(known) if known.to_integer() < 0 => self.w.u32(0),
            _ => self.value(index),
        }
    }

    /// Qualcomm's filters want their marks on the pointer that a texture is loaded from, even in an array.
    fn repeat_filter_marks(&mut self, array: ir::Global, element: Id) {
        for mark in [D::WeightTextureQCOM, D::BlockMatchTextureQCOM, D::BlockMatchSamplerQCOM] {
            if self.w.module.globals[array].decorations.iter().any(|it| it.kind == mark) {
                self.w.decorate(&[element], mark, &[]);
            }
        }
    }

    /// Notes that `id`, the value of `inst`, has `layout`. Only an array or a struct keeps it.
    fn settle(&mut self, inst: Inst, id: Id, layout: Option<Layout>) -> Id {
        let ty = self.function[inst].ty;
        match (layout, self.w.module.types.get(ty)) {
            (Some(layout), TypeData::Array { .. } | TypeData::Struct(_)) => {
                self.layouts.insert(inst, layout);
                id
            }
            _ => self.relaid(id, ty, layout, None),
        }
    }

    /// Converts a value from one layout to another.
    pub fn relaid(&mut self, id: Id, ty: Type, from: Option<Layout>, to: Option<Layout>) -> Id {
        if from == to {
            return id;
        }
        let source = self.w.laid_out(ty, from);
        let target = self.w.laid_out(ty, to);
        if source == target {
            return id;
        }
        if ty.is_bool() {
            let [zero, one] = [0, 1].map(|number| self.w.splat(ty.with_scalar(Scalar::U32), number));
            return if to.is_some() {
                self.push(S::Select, target, &[id, one, zero])
            } else {
                self.push(S::INotEqual, target, &[id, zero])
            };
        }
        self.w.computes_with(ty);
        if self.w.version >= Version::V1_4 && !self.w.module.types.contains(ty, Type::is_bool) {
            return self.push(S::CopyLogical, target, &[id]);
        }
        let count = self.w.module.part_count(ty).unwrap_or(0);
        let part = |index| {
            let part_type = self.w.module.types.part(ty, index).unwrap_or_default();
            let [from, to] = [from, to].map(|layout| layout.map(|layout| self.w.module.layouts.part(layout, index)));
            let type_id = self.w.laid_out(part_type, from);
            let part = self.push(S::CompositeExtract, type_id, &[id, index]);
            self.relaid(part, part_type, from, to)
        };
        let parts: Vec<Id> = (0..count).map(part).collect();
        self.push(S::CompositeConstruct, target, &parts)
    }

    fn pointer(&self, value: Value) -> Pointer {
        self.w
            .module
            .types
            .as_pointer(self.type_of(value))
            .expect("a verified load or store takes a pointer")
    }

    /// Loading a promoted local writes nothing, and gives the id that was last stored.
    pub fn load(&mut self, inst: Inst, address: Value) -> Id {
        if let Some(local) = address.as_local().filter(|&local| self.phis.promoted[local]) {
            self.phis.mark_read(self.phis.values[local]);
            return self.or_undefined(self.phis.values[local], local);
        }
        let pointer = self.pointer(address);
        let mut words: Words = smallvec![self.value(address)];
        self.memory_operands(inst, pointer, MemoryAccess::MakePointerVisible, &mut words);
        let ty = self.w.laid_out(pointer.pointee, pointer.layout);
        let id = self.push(S::Load, ty, &words);
        self.settle(inst, id, pointer.layout)
    }

    /// Converts `value` straight from the layout that it has to the pointer's, so a copy within a buffer converts
    /// nothing.
    pub fn store(&mut self, inst: Inst, address: Value, value: Value) {
        let pointer = self.pointer(address);
        let value = match (value, pointer.layout) {
            (Value::Const(constant), Some(layout)) if self.w.module.is_known(constant) => {
                self.w.laid_out_constant(constant, layout)
            }
            (Value::Inst(source), to) => {
                self.relaid(self.ids[source], pointer.pointee, self.layouts.get(&source).copied(), to)
            }
            (_, to) => {
                let id = self.value(value);
                self.relaid(id, pointer.pointee, None, to)
            }
        };
        if let Some(local) = address.as_local().filter(|&local| self.phis.promoted[local]) {
            self.phis.values[local] = value;
            return self.note_value(local, value);
        }
        let mut words: Words = smallvec![self.value(address), value];
        self.memory_operands(inst, pointer, MemoryAccess::MakePointerAvailable, &mut words);
        self.code.push(S::Store, &words, &[]);
    }

    /// Appends a mask and its operands. `coherent` is the bit that makes this load visible, or this store available.
    fn memory_operands(&mut self, inst: Inst, pointer: Pointer, coherent: MemoryAccess, words: &mut Words) {
        let attributes = self.function[inst].attributes;
        let is_address = pointer.space == Space::PhysicalStorageBuffer;
        if attributes == ir::Attributes::default() && !is_address {
            return;
        }
        let is_shared =
            self.w.module.vulkan_memory_model && (pointer.layout.is_some() || pointer.space == Space::Workgroup);
        let scope = if is_shared { attributes.coherence } else { None };
        let flags = [
            (MemoryAccess::Volatile, attributes.flags.contains(Flags::VOLATILE)),
            (MemoryAccess::Aligned, is_address),
            (MemoryAccess::Nontemporal, attributes.flags.contains(Flags::NONTEMPORAL)),
            (coherent, scope.is_some()),
            (
                MemoryAccess::NonPrivatePointer,
                scope.is_some() || is_shared && attributes.flags.contains(Flags::NON_PRIVATE),
            ),
        ];
        let mut mask = 0;
        for (flag, holds) in flags {
            if holds {
                mask |= flag.0;
            }
        }
        if mask != 0 {
            words.push(mask);
        }
        if is_address {
            words.push(self.natural_alignment(pointer.pointee).max(attributes.alignment.into()));
        }
        if let Some(scope) = scope {
            words.push(self.scope(scope));
        }
    }

    /// The size of the widest scalar or device address in `ty`.
    fn natural_alignment(&self, ty: Type) -> u32 {
        let types = &self.w.module.types;
        let size = |part: Type| match types.scalar(part) {
            Some(scalar) => scalar.bytes(),
            None if types.as_pointer(part).is_some() => 8,
            None => 0,
        };
        let holds = |&bytes: &u32| types.contains(ty, |part| size(part) == bytes);
        [8, 4, 2].into_iter().find(holds).unwrap_or(1)
    }
}
