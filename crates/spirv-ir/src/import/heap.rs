//! Descriptor heaps. Each way in which the code sees a heap becomes a global: an array of one kind of resource.

use base::{HashMap, Result};
use ir::{Access, GlobalData, Heap, LayoutData, Op, Space, TypeData};
use spirv::{BuiltIn, Decoration as D, Instruction, Op as S};

use super::declarations::Declarer;
use super::index::{Index, WHOLE};
use super::instruction::Reader;
use super::{Meaning, split, unsupported, variables};

/// What an access chain into a heap says of the descriptor that it picks.
#[derive(Clone, Copy)]
struct Descriptor {
    /// The id of its type.
    ty: u32,
    heap: Heap,
    access: Access,
}

pub fn is_heap(index: &Index<'_>, id: u32) -> bool {
    let built_in = index.decoration(id, WHOLE, D::BuiltIn).map(BuiltIn);
    matches!(built_in, Some(BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT))
}

impl Declarer<'_, '_> {
    /// Finds the view for each instruction that gives a pointer to a handle or a buffer in a heap.
    pub fn declare_views(&mut self) -> Result<()> {
        let index = self.index;
        let code = index.functions.iter().flat_map(|function| function.body());
        // Buffers that have been picked from a heap, and that wait for a later instruction to give them a type.
        let mut descriptors = HashMap::<u32, Descriptor>::default();
        let mut untyped_buffers = HashMap::<u32, Descriptor>::default();
        let mut views = HashMap::default();
        for instruction in code {
            let (id, descriptor, block) = match (instruction.op, instruction.operands) {
                (S::UntypedAccessChainKHR, &[_, id, view, base, ref indices @ ..]) if is_heap(index, base) => {
                    let descriptor = self.descriptor(view, indices.len()).ok_or_else(|| unsupported(instruction))?;
                    if index.declaration(descriptor.ty)?.op == S::TypeBufferEXT {
                        descriptors.insert(id, descriptor);
                        continue;
                    }
                    (id, descriptor, None)
                }
                (S::BufferPointerEXT, &[ty, id, from]) if let Some(&descriptor) = descriptors.get(&from) => {
                    let access = descriptor.access | variables::access_of(index, id, WHOLE);
                    let descriptor = Descriptor { access, ..descriptor };
                    let Instruction { op: S::TypePointer, operands: &[_, _, block] } = index.declaration(ty)? else {
                        untyped_buffers.insert(id, descriptor);
                        continue;
                    };
                    (id, descriptor, Some(block))
                }
                // The first use of a buffer that has no type gives it one.
                (
                    S::UntypedAccessChainKHR | S::UntypedInBoundsAccessChainKHR | S::UntypedArrayLengthKHR,
                    &[_, _, block, buffer, ..],
                ) if let Some(descriptor) = untyped_buffers.remove(&buffer) => (buffer, descriptor, Some(block)),
                _ => continue,
            };
            let data = self.view(descriptor, block)?.ok_or_else(|| unsupported(instruction))?;
            let key = (data.ty, data.access, descriptor.heap.stride);
            let view = *views.entry(key).or_insert_with(|| self.module.globals.push(data));
            self.ids.views.insert(id, view);
        }
        Ok(())
    }

    /// `view` must be an array of descriptors from the heap's start, which may be the first member of a struct.
    fn descriptor(&self, mut view: u32, index_count: usize) -> Option<Descriptor> {
        let index = self.index;
        let mut access = Access::empty();
        let number = |id| self.module.as_u32(self.ids.constant(id).ok()?);
        if let Instruction { op: S::TypeStruct, operands: &[_, member] } = index.declaration(view).ok()? {
            let offset = index
                .decoration(view, 0, D::OffsetIdEXT)
                .map_or(index.decoration(view, 0, D::Offset), number);
            if offset != Some(0) || index_count != 2 {
                return None;
            }
            access = variables::access_of(index, view, 0);
            view = member;
        } else if index_count != 1 {
            return None;
        }
        let Instruction { op: S::TypeRuntimeArray, operands: &[_, ty] } = index.declaration(view).ok()? else {
            return None;
        };
        let stride = match index
            .decoration(view, WHOLE, D::ArrayStrideIdEXT)
            .map(|id| (id, index.declaration(id)))
        {
            Some((_, Ok(Instruction { op: S::ConstantSizeOfEXT, operands: &[_, _, measured] }))) => {
                // All descriptors of one kind have one size.
                (index.declaration(measured).ok()?.op == index.declaration(ty).ok()?.op).then_some(0)?
            }
            Some((id, _)) => number(id).filter(|&bytes| bytes > 0)?,
            None => index.decoration(view, WHOLE, D::ArrayStride).filter(|&bytes| bytes > 0)?,
        };
        Some(Descriptor { ty, heap: Heap { stride }, access })
    }

    /// The global for an array of `descriptor`, if it is a handle, or a buffer that holds a `block`.
    fn view(&mut self, descriptor: Descriptor, block: Option<u32>) -> Result<Option<GlobalData>> {
        let Descriptor { ty, heap, mut access } = descriptor;
        let space = match block {
            Some(_) => Space(split::<2>(self.index.declaration(ty)?.operands)?.0[1]),
            None => Space::UniformConstant,
        };
        let one = self.pointer(space, block.unwrap_or(ty))?;
        let module = &mut *self.module;
        let mut name = "buffers";
        let Some(ir::Pointer { pointee, space, layout }) = module.types.as_pointer(one) else { return Ok(None) };
        match (module.types.get(pointee), block, layout.map(|layout| &module.layouts[layout])) {
            (TypeData::Struct(_), Some(block), Some(LayoutData::Struct { block: true, members }))
                if matches!(space, Space::Uniform | Space::StorageBuffer) =>
            {
                access |= variables::shared_access(self.index, block, members.len() as u32);
            }
            (TypeData::Image(_), None, _) => name = "images",
            (TypeData::Sampler, None, _) => name = "samplers",
            (TypeData::AccelerationStructure | TypeData::Opaque(_), None, _) => name = "resources",
            _ => return Ok(None),
        }
        let array = module.array_of(pointee, None);
        let layout = layout.map(LayoutData::Buffers);
        let layout = layout.map(|data| module.layouts.intern(data));
        let ty = module.types.pointer(array, space, layout);
        Ok(Some(GlobalData {
            name: name.into(),
            ty,
            heap: Some(heap),
            access,
            ..GlobalData::default()
        }))
    }
}

impl Reader<'_, '_, '_> {
    /// Reads an instruction that gives a pointer into a heap. The descriptor of a buffer is kept as its index.
    pub fn heap_pointer(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let ([_, id], words) = split(instruction.operands)?;
        let value = match (instruction.op, words) {
            (S::UntypedAccessChainKHR, &[_, _, .., index]) => self.pick(id, index)?,
            (S::BufferPointerEXT, &[descriptor]) if self.ids.views.contains_key(&id) => self.pick(id, descriptor)?,
            (S::BufferPointerEXT, _) => return self.ids.set(id, Meaning::Untyped),
            (S::UntypedImageTexelPointerEXT, &[ty, image, ..])
                if self.b.pointee(self.ids.value(image)?) == self.ids.ty(ty)? =>
            {
                self.inferred(Op::TexelPointer, &self.ids.values(&words[1..])?)?
            }
            _ => return Err(unsupported(instruction)),
        };
        let value = if self.is_untyped(id) { self.erased(value)? } else { value };
        self.ids.set(id, Meaning::Value(value))
    }

    /// Element `index` of the view that `id` has, or the index itself if it has none yet.
    fn pick(&mut self, id: u32, index: u32) -> Result<ir::Value> {
        let index = self.ids.value(index)?;
        match self.ids.views.get(&id) {
            Some(&view) => self.inferred(Op::Element, &[view.into(), index]),
            None => Ok(index),
        }
    }
}
