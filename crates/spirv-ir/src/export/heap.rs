//! Descriptor heaps. A heap is one untyped variable, and each global that views it only lends its type to the accesses.

use ir::{Global, Inst, Op, Space, Type, TypeData};
use spirv::{BuiltIn, Capability, Decoration as D, Op as S};

use super::flow::Emitter;
use super::{Id, Writer};

#[derive(Default)]
pub struct HeapIds {
    /// Declarations that must not be repeated: each one's instruction, its operand, and its id.
    unique: Vec<(S, u32, Id)>,
    /// The type through which each view reaches its descriptors.
    views: base::SideTable<Global, Id>,
}

impl Writer<'_> {
    /// Declares the types of a view, and gives the variable of its heap.
    pub fn heap_view(&mut self, global: Global, heap: ir::Heap) -> Id {
        let pointer = self.module.pointer_of(global);
        let element = self.module.types.innermost(pointer.pointee);
        self.requirements.capability(Capability::UntypedPointersKHR);
        self.requirements.capability(Capability::DescriptorHeapEXT);
        self.stores(pointer);
        let descriptor = match pointer.space {
            Space::UniformConstant => self.ty(element),
            space => self.once(S::TypeBufferEXT, space.0, |w| w.declare(S::TypeBufferEXT, &[space.0])),
        };
        let stride = match (heap.stride, self.ty(Type::U32)) {
            (0, uint) => self.declare_value(S::ConstantSizeOfEXT, uint, &[descriptor]),
            (bytes, _) => self.u32(bytes),
        };
        let mut view = self.declare(S::TypeRuntimeArray, &[descriptor]);
        self.decorate_with_ids(view, D::ArrayStrideIdEXT, &[stride]);
        if self.has_wrapper(global) {
            view = self.declare(S::TypeStruct, &[view]);
            self.decorate(&[view], D::Block, &[]);
            self.decorate(&[view, 0], D::Offset, &[0]);
            self.decorate_access(&[view, 0], global);
        }
        self.heaps.views[global] = view;

        let (built_in, name) = match self.module.types.get(element) {
            TypeData::Sampler => (BuiltIn::SamplerHeapEXT, "sampler_heap"),
            _ => (BuiltIn::ResourceHeapEXT, "resource_heap"),
        };
        self.once(S::UntypedVariableKHR, built_in.0, |w| {
            let ty = w.untyped_pointer(Space::UniformConstant);
            let id = w.declare_value(S::UntypedVariableKHR, ty, &[Space::UniformConstant.0]);
            w.decorate(&[id], D::BuiltIn, &[built_in.0]);
            w.name(id, name);
            id
        })
    }

    /// An image in a heap has no variable for its qualifiers, so they go on the member of a struct around the array.
    fn has_wrapper(&self, view: Global) -> bool {
        self.module.pointer_of(view).space == Space::UniformConstant && !self.declarable_access(view).is_empty()
    }

    fn untyped_pointer(&mut self, space: Space) -> Id {
        self.once(S::TypeUntypedPointerKHR, space.0, |w| w.declare(S::TypeUntypedPointerKHR, &[space.0]))
    }

    /// The id that `declare` gave the first time that this instruction was wanted with this operand.
    fn once(&mut self, op: S, operand: u32, declare: impl FnOnce(&mut Self) -> Id) -> Id {
        for &(known_op, known_operand, id) in &self.heaps.unique {
            if known_op == op && known_operand == operand {
                return id;
            }
        }
        let id = declare(self);
        self.heaps.unique.push((op, operand, id));
        id
    }
}

impl Emitter<'_, '_> {
    /// The view of a heap that `pointer` leads into, if any.
    pub fn view_of(&self, pointer: ir::Value) -> Option<Global> {
        self.function
            .root(pointer)
            .as_global()
            .filter(|&global| self.w.module.globals[global].heap.is_some())
    }

    /// Writes `element`, which picks from `view`. The pointer to a buffer has a type, and that to a handle has none.
    pub fn heap_element(&mut self, view: Global, element: Inst, index: Id) -> Id {
        debug_assert_eq!(self.function[element].op, Op::Element);
        let mut words = vec![self.w.heaps.views[view], self.w.globals[view]];
        if self.w.has_wrapper(view) {
            words.push(self.w.u32(0));
        }
        words.push(index);
        let untyped = self.w.untyped_pointer(Space::UniformConstant);
        let descriptor = self.push(S::UntypedAccessChainKHR, untyped, &words);
        if self.w.module.pointer_of(view).space == Space::UniformConstant {
            return descriptor;
        }
        let buffer = self.emit(S::BufferPointerEXT, self.function[element].ty, &[descriptor]);
        self.w.decorate_access(&[buffer], view);
        buffer
    }

    pub fn heap_texel_pointer(&mut self, view: Global, operands: &[Id]) -> Id {
        let image = self.w.module.types.innermost(self.w.module.pointer_of(view).pointee);
        let untyped = self.w.untyped_pointer(Space::Image);
        let image = self.w.ty(image);
        self.push(S::UntypedImageTexelPointerEXT, untyped, &[&[image], operands].concat())
    }
}
