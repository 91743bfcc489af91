//! Works out where in its buffer a pointer points.

use ir::{Builder, Layout, LayoutData, MatrixOrder, Op, Scalar, Type, Value};
use smallvec::SmallVec;

/// A number of bytes: a constant, and indices times their strides.
#[derive(Clone, Default)]
pub struct Offset {
    pub constant: u32,
    terms: SmallVec<[(Value, u32); 2]>,
}

impl Offset {
    pub fn plus(&self, bytes: u32) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), terms: self.terms.clone() }
    }

    /// Whether all but the constant is a multiple of `unit`.
    pub fn varies_by(&self, unit: u32) -> bool {
        self.terms.iter().all(|&(_, stride)| stride.is_multiple_of(unit))
    }

    /// The offset and layout of one part of a value of type `ty` that lies here.
    pub fn part(&self, b: &mut Builder<'_>, ty: Type, layout: Layout, index: Value) -> (Self, Layout) {
        let known = b.module.as_u32(index);
        let inner = b.module.layouts.part(layout, known.unwrap_or(0));
        let stride = match &b.module.layouts[layout] {
            LayoutData::Struct { members, .. } => return (self.plus(members[known.unwrap_or(0) as usize].0), inner),
            &LayoutData::Strided { stride }
            | &LayoutData::Array { stride, .. }
            | &LayoutData::Matrix { stride, order: MatrixOrder::ColumnMajor } => stride,
            _ => ty.scalar().map_or(0, Scalar::bytes),
        };
        let mut offset = self.plus(known.unwrap_or(0).wrapping_mul(stride));
        offset.terms.extend(known.is_none().then_some((index, stride)));
        (offset, inner)
    }

    /// The offset in whole `unit`s of so many bytes, rounded down, as a `scalar`.
    pub fn emit(&self, b: &mut Builder<'_>, unit: u32, scalar: Scalar) -> Value {
        let ty = Type::of(scalar);
        if !self.varies_by(unit) {
            let (bytes, unit) = (self.emit(b, 1, scalar), b.constant(ty, unit));
            return b.op(Op::Div, &[bytes, unit]);
        }
        let mut terms = SmallVec::<[Value; 3]>::new();
        for &(index, stride) in &self.terms {
            let (index, factor) = (b.convert(index, scalar), b.constant(ty, stride / unit));
            terms.push(if stride == unit { index } else { b.op(Op::Mul, &[index, factor]) });
        }
        let constant = b.constant(ty, self.constant / unit);
        terms.extend((self.constant >= unit).then_some(constant));
        terms
            .into_iter()
            .reduce(|sum, term| b.op(Op::Add, &[sum, term]))
            .unwrap_or(constant)
    }
}

/// A pointer into memory that has a layout.
pub struct Address {
    /// The global, or the device address, that the path starts from.
    pub root: Value,
    /// The indices that pick one of an array of buffers.
    pub buffers: SmallVec<[Value; 1]>,
    pub offset: Offset,
    pub layout: Layout,
}

impl Address {
    pub fn of(b: &mut Builder<'_>, pointer: Value) -> Self {
        let (base, index) = match b.function.definition(pointer) {
            Some((Op::Member(index), &[base])) => (base, b.number(index)),
            Some((Op::Element, &[base, index])) => (base, index),
            Some((Op::NonUniform, &[base])) => {
                let mut address = Self::of(b, base);
                for index in &mut address.buffers {
                    *index = b.op(Op::NonUniform, &[*index]);
                }
                return address;
            }
            _ => {
                let layout = b.module.types.as_pointer(b.type_of(pointer)).and_then(|it| it.layout);
                let layout = layout.unwrap_or(Layout::PLAIN);
                return Self { root: pointer, buffers: SmallVec::new(), offset: Offset::default(), layout };
            }
        };
        let mut address = Self::of(b, base);
        if let LayoutData::Buffers(layout) = b.module.layouts[address.layout] {
            address.buffers.push(index);
            address.layout = layout;
        } else {
            (address.offset, address.layout) = address.offset.part(b, b.pointee(base), address.layout, index);
        }
        address
    }

    /// The length of the array that lies here and runs to the end of a buffer of `size` bytes.
    pub fn array_length(&self, b: &mut Builder<'_>, size: Value) -> Value {
        let stride = if let LayoutData::Array { stride, .. } = b.module.layouts[self.layout] {
            stride
        } else {
            1
        };
        let (start, stride) = (b.number(self.offset.constant), b.number(stride.max(1)));
        let bytes = if self.offset.constant == 0 { size } else { b.op(Op::Sub, &[size, start]) };
        b.op(Op::Div, &[bytes, stride])
    }
}
