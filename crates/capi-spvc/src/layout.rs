//! The sizes, offsets and strides that a module declares.

use spirv::{Decoration, Op};

use crate::boundary::{Out, Outcome, Status, invalid, unsupported};
use crate::context::Compiler;
use crate::module::{Id, Module, Target};
use crate::types::{DEEPEST, Length, Type};

/// `spvc_buffer_range`.
#[repr(C)]
pub struct Range {
    index: u32,
    offset: usize,
    size: usize,
}

impl Module {
    fn required(&self, target: Target, kind: Decoration) -> Outcome<u32> {
        self.number(target, kind)
            .ok_or_else(|| invalid(format!("the member has no {kind}")))
    }

    fn offset(&self, ty: &Type, index: u32) -> Outcome<usize> {
        Ok(self.required((ty.base_id, Some(index)), Decoration::Offset)? as usize)
    }

    fn array_stride(&self, ty: &Type, index: u32) -> Outcome<u32> {
        self.required((member(ty, index)?, None), Decoration::ArrayStride)
    }

    /// Up to the end of the member that lies last. A runtime array counts as empty.
    fn struct_size(&self, ty: &Type, depth: usize) -> Outcome<usize> {
        let mut last = None;
        for index in 0..ty.members.len() as u32 {
            last = last.max(Some((self.offset(ty, index)?, index)));
        }
        let (offset, index) = last.ok_or_else(|| invalid("only a struct with members has a size"))?;
        Ok(offset.saturating_add(self.member_size(ty, index, depth)?))
    }

    fn member_size(&self, ty: &Type, index: u32, depth: usize) -> Outcome<usize> {
        let id = member(ty, index)?;
        let own = match self.describe(id) {
            Some(own) if depth < DEEPEST => own,
            _ => return Err(invalid("the member has no type")),
        };
        let place = (ty.base_id, Some(index));
        let (count, each) = match (self.declaration(id).0, own.lengths.last()) {
            (Op::TypePointer, _) => (1, 8),
            (_, Some(&Length::Literal(count))) => (count, self.array_stride(ty, index)?),
            (_, Some(&Length::Specialized(length))) => {
                let count = self
                    .evaluate(length, 0)
                    .ok_or_else(|| unsupported("the expression in the length of this array"))?;
                (count, self.array_stride(ty, index)?)
            }
            (Op::TypeStruct, _) => return self.struct_size(&own, depth + 1),
            (Op::TypeMatrix, _) => {
                let count = if self.has(place, Decoration::RowMajor) { own.lanes } else { own.columns };
                (count, self.required(place, Decoration::MatrixStride)?)
            }
            _ if own.bits >= 8 => (own.lanes, own.bits / 8),
            _ => return Err(invalid("a member of this type has no size")),
        };
        Ok((count as usize).saturating_mul(each as usize))
    }

    /// The default of a constant of 32 bits, which may be an operation on others.
    fn evaluate(&self, id: Id, depth: usize) -> Option<u32> {
        let (Op::SpecConstantOp, &[_, _, op, left, right]) = self.declaration(id) else {
            return Some(self.scalar(id)? as u32);
        };
        // Operands may be shared, so the depth bounds the work.
        if depth == 16 {
            return None;
        }
        let (left, right) = (self.evaluate(left, depth + 1)?, self.evaluate(right, depth + 1)?);
        match Op(op) {
            Op::IAdd => Some(left.wrapping_add(right)),
            Op::ISub => Some(left.wrapping_sub(right)),
            Op::IMul => Some(left.wrapping_mul(right)),
            Op::UDiv => left.checked_div(right),
            Op::SDiv => (left as i32).checked_div(right as i32).map(|it| it as u32),
            Op::UMod => left.checked_rem(right),
            Op::ShiftLeftLogical => left.checked_shl(right),
            Op::ShiftRightLogical => left.checked_shr(right),
            Op::BitwiseAnd => Some(left & right),
            Op::BitwiseOr => Some(left | right),
            Op::BitwiseXor => Some(left ^ right),
            _ => None,
        }
    }
}

fn member(ty: &Type, index: u32) -> Outcome<Id> {
    ty.members
        .get(index as usize)
        .copied()
        .ok_or_else(|| invalid(format!("the type has no member {index}")))
}

impl Compiler {
    fn answer<T>(&self, place: Out<T>, answer: Outcome<T>) -> Status {
        self.context.report(answer.map(|value| place.set(value)))
    }

    /// The members of a buffer that the code reaches, each up to the next one.
    fn active_ranges(&self, id: Id) -> Outcome<Vec<Range>> {
        let module = &self.module;
        let ty = module
            .type_of_variable(id)
            .ok_or_else(|| invalid(format!("the id {id} is not a variable")))?;
        let mut ranges: Vec<Range> = Vec::new();
        for (_, indices) in self.usage().chains.iter().filter(|chain| chain.0 == id) {
            let Some(index) = indices.get(ty.lengths.len()).and_then(|&index| module.scalar(index)) else { continue };
            let index = index as u32;
            if ranges.iter().all(|range| range.index != index) {
                let offset = module.offset(&ty, index)?;
                let size = match module.offset(&ty, index.saturating_add(1)) {
                    Ok(next) if next > offset => next - offset,
                    _ => module.member_size(&ty, index, 0)?,
                };
                ranges.push(Range { index, offset, size });
            }
        }
        Ok(ranges)
    }
}

exports! {
    fn spvc_compiler_get_declared_struct_size(c: &Compiler, ty: &Type, size: Out<usize>) -> Status {
        c.answer(size, c.module.struct_size(ty, 0))
    }

    fn spvc_compiler_get_declared_struct_size_runtime_array(
        c: &Compiler,
        ty: &Type,
        count: usize,
        size: Out<usize>,
    ) -> Status {
        let is_open = ty.members.last().is_some_and(|&last| c.module.declaration(last).0 == Op::TypeRuntimeArray);
        let stride = if is_open { c.module.array_stride(ty, ty.members.len() as u32 - 1) } else { Ok(0) };
        let whole = |stride| Ok(c.module.struct_size(ty, 0)?.saturating_add(count.saturating_mul(stride as usize)));
        c.answer(size, stride.and_then(whole))
    }

    fn spvc_compiler_get_declared_struct_member_size(c: &Compiler, ty: &Type, index: u32, size: Out<usize>) -> Status {
        c.answer(size, c.module.member_size(ty, index, 0))
    }

    fn spvc_compiler_type_struct_member_offset(c: &Compiler, ty: &Type, index: u32, offset: Out<u32>) -> Status {
        c.answer(offset, c.module.required((ty.base_id, Some(index)), Decoration::Offset))
    }

    fn spvc_compiler_type_struct_member_array_stride(c: &Compiler, ty: &Type, index: u32, stride: Out<u32>) -> Status {
        c.answer(stride, c.module.array_stride(ty, index))
    }

    fn spvc_compiler_type_struct_member_matrix_stride(c: &Compiler, ty: &Type, index: u32, stride: Out<u32>) -> Status {
        c.answer(stride, c.module.required((ty.base_id, Some(index)), Decoration::MatrixStride))
    }

    fn spvc_compiler_get_active_buffer_ranges(
        c: &Compiler,
        id: Id,
        start: Out<*const Range>,
        count: Out<usize>,
    ) -> Status {
        match c.active_ranges(id) {
            Ok(ranges) => c.context.list(ranges, start, count),
            Err(failure) => c.context.report(Err(failure)),
        }
    }
}
