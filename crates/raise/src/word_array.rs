//! Keeps a buffer as an array of words, where a target has no struct with its layout.
//!
//! ```text
//! uniform Block { float a[2]; /* 4 bytes apart */ };   a[1]      =>      uniform Block { vec4 words[1]; };   words[0].y
//! ```

use base::{Diagnostic, Result};
use ir::{
    Atomic, Builder, Global, Layout, LayoutData, Member, Module, Op, Operands, Scalar, Space, StructData, Type, Value,
};

use crate::{AtomicCall, Offset, Outermost, Storage, lanes};

/// A block whose only member is an array: of words in a storage buffer, else of vectors of four.
pub struct WordArray;

impl WordArray {
    /// The block that stands for the buffer `global`.
    pub fn block_for(module: &mut Module, global: Global, outermost: Outermost) -> Type {
        let pointer = module.pointer_of(global);
        let old = module.types.innermost(pointer.pointee);
        let array = if pointer.space == Space::StorageBuffer {
            module.array_of(Type::U32, None)
        } else {
            let holds_only = |scalar| !module.types.contains(old, |ty| ty.scalar().is_some_and(|it| it != scalar));
            let scalar = if holds_only(Scalar::F32) {
                Scalar::F32
            } else if outermost == Outermost::BlockOfItsScalar && holds_only(Scalar::I32) {
                Scalar::I32
            } else {
                Scalar::U32
            };
            let size = module.extent(old, module.layouts.one_buffer(pointer.layout.unwrap_or(Layout::PLAIN)));
            module.array(Type::vector(scalar, 4), size.div_ceil(16).max(1))
        };
        let name = module.types.as_struct(old).map(|data| data.name.clone()).unwrap_or_default();
        module.types.add_struct(StructData {
            name,
            members: vec![Member::new("words", array)],
            ..StructData::default()
        })
    }

    /// The layout of such a block.
    pub fn layout_of(module: &mut Module, block: Type) -> Layout {
        let stride = 4 * module.types.innermost(module.types.members(block)[0].ty).lanes();
        let array = module.layouts.intern(LayoutData::Array { stride, element: Layout::PLAIN });
        module
            .layouts
            .intern(LayoutData::Struct { members: Box::new([(0, array)]), block: true })
    }

    fn word(b: &mut Builder<'_>, buffer: Value, offset: &Offset) -> Value {
        let array = b.access(buffer, 0);
        if b.module.types.innermost(b.pointee(array)).is_scalar() {
            let index = offset.emit(b, 4, Scalar::U32);
            return b.element(array, index);
        }
        let index = offset.emit(b, 16, Scalar::I32);
        let vector = b.element(array, index);
        if offset.varies_by(16) {
            return b.access(vector, offset.constant % 16 / 4);
        }
        let (word, three) = (offset.emit(b, 4, Scalar::I32), b.number(3));
        let lane = b.op(Op::And, &[word, three]);
        b.element(vector, lane)
    }
}

impl Storage for WordArray {
    fn load(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, count: u32) -> Value {
        let (array, first) = (b.access(buffer, 0), offset.constant % 16 / 4);
        let element = b.module.types.innermost(b.pointee(array));
        if element.is_vector() && offset.varies_by(16) && first + count <= 4 {
            let index = offset.emit(b, 16, Scalar::I32);
            let place = b.element(array, index);
            let vector = b.load(place);
            return lanes(b, vector, first, count);
        }
        b.construct_with(element.with_lanes(count), |b, index| {
            let place = Self::word(b, buffer, &offset.plus(4 * index));
            b.load(place)
        })
    }

    fn store(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, words: Value) {
        for index in 0..b.type_of(words).lanes() {
            let (place, word) = (Self::word(b, buffer, &offset.plus(4 * index)), b.extract(words, index));
            b.store(place, word);
        }
    }

    fn atomic(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, call: AtomicCall<'_>) -> Result<Value> {
        let AtomicCall { op, ty, values } = call;
        let minds_sign = matches!(op, Op::Atomic(Atomic::Min | Atomic::Max, ..));
        if !matches!(ty, Type::U32 | Type::VOID) && (ty != Type::I32 || minds_sign) {
            return Err(Diagnostic::unsupported(b.span, "this atomic operation on a buffer of this layout"));
        }
        let mut operands = Operands::from_slice(&[Self::word(b, buffer, offset)]);
        operands.extend(values.iter().map(|&value| b.bitcast(value, Type::U32)));
        let old = b.op(op, &operands);
        Ok(b.bitcast(old, ty))
    }

    fn size(&self, b: &mut Builder<'_>, buffer: Value) -> Value {
        let array = b.access(buffer, 0);
        let (count, four) = (b.op(Op::ArrayLength, &[array]), b.number(4u32));
        b.op(Op::Mul, &[count, four])
    }
}
