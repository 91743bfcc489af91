//! Reads and writes buffers as 32-bit words at computed offsets.
//!
//! That is how HLSL's byte-address buffers work, and it gives any target a layout that its structs cannot have.
//!
//! ```text
//! buffer.lights[i].color      =>      asfloat(buffer.Load3(i * 32 + 16))
//! ```

use base::{Diagnostic, Result, SideTable};
use ir::{Atomic, Builder, Global, Inst, Layout, Module, Op, Rewrite, Scalar, Scope, Semantics, Type, Value};

use super::{Address, Offset, build_parts, each_part};

/// How one kind of buffer holds words. `buffer` points to one buffer.
pub trait Storage {
    /// One to four words, of any 32-bit scalar.
    fn load(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, count: u32) -> Value;
    /// `words` are one to four `u32`s.
    fn store(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, words: Value);
    /// Gives the old value.
    fn atomic(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, call: AtomicCall<'_>) -> Result<Value>;
    /// In bytes.
    fn size(&self, b: &mut Builder<'_>, buffer: Value) -> Value;
}

/// An atomic operation, but for its place.
pub struct AtomicCall<'a> {
    pub op: Op,
    /// That of the result.
    pub ty: Type,
    pub values: &'a [Value],
}

/// Rewrites every access to the `buffers`, each of which becomes the type beside it, or an array of that.
pub fn lower_to_words(module: &mut Module, buffers: &[(Global, Type)], storage: &impl Storage) -> Result<()> {
    if buffers.is_empty() {
        return Ok(());
    }
    let mut stand_ins = SideTable::<Global, Option<Global>>::default();
    for &(global, ty) in buffers {
        let pointer = module.pointer_of(global);
        if module.types.contains(pointer.pointee, |part| module.types.is_handle(part)) {
            return Err(Diagnostic::unsupported(
                module.globals[global].span,
                "a resource in a buffer of this layout",
            ));
        }
        let pointee = module.with_innermost(pointer.pointee, ty);
        let stand_in = module.add_global("", pointee, pointer.space);
        module.globals[stand_in].access = module.globals[global].access;
        stand_ins[global] = Some(stand_in);
    }
    crate::refuse_raws(module, "on a buffer of this layout", |function, operand| {
        function
            .root(operand)
            .as_global()
            .is_some_and(|global| stand_ins[global].is_some())
    })?;
    module.rewrite_only(Op::may_take_pointer, |b, inst| {
        let root = b
            .function
            .operands(inst)
            .first()
            .and_then(|&first| b.function.root(first).as_global());
        match root.and_then(|global| stand_ins[global]) {
            Some(stand_in) => access(b, inst, stand_in, storage),
            None => Ok(Rewrite::Keep),
        }
    })?;
    // While the old types were needed for offsets, stand-ins had the new ones.
    let mut originals = SideTable::<Global, Option<Global>>::default();
    for (global, stand_in) in stand_ins.iter().filter_map(|(global, &stand_in)| Some((global, stand_in?))) {
        module.globals[global].ty = module.globals[stand_in].ty;
        originals[stand_in] = Some(global);
    }
    for operand in module.functions.values_mut().flat_map(ir::Function::all_operands_mut) {
        *operand = operand.as_global().and_then(|it| originals[it]).map_or(*operand, Value::Global);
    }
    module.retain_globals(|global, _| originals[global].is_none());
    Ok(())
}

fn access(b: &mut Builder<'_>, inst: Inst, global: Global, storage: &impl Storage) -> Result<Rewrite> {
    let (op, ty, operands) = (b.function[inst].op, b.function[inst].ty, b.function.copy_operands(inst));
    if matches!(op, Op::Member(_) | Op::Element | Op::NonUniform) {
        return Ok(Rewrite::Remove);
    }
    let address = Address::of(b, operands[0]);
    let buffer = address
        .buffers
        .iter()
        .fold(global.into(), |buffers, &index| b.element(buffers, index));
    let words = Words { storage, buffer };
    Ok(Rewrite::Replace(match op {
        Op::Load => words.load(b, ty, address.layout, &address.offset)?,
        Op::Store => {
            words.store(b, operands[1], address.layout, &address.offset)?;
            return Ok(Rewrite::Remove);
        }
        Op::Atomic(..) => storage.atomic(b, buffer, &address.offset, AtomicCall { op, ty, values: &operands[1..] })?,
        Op::ArrayLength => {
            let size = storage.size(b, buffer);
            address.array_length(b, size)
        }
        _ => return Err(Diagnostic::unsupported(b.span, format!("`{}` on a buffer of this layout", op.name()))),
    }))
}

struct Words<'a, S> {
    storage: &'a S,
    buffer: Value,
}

impl<S: Storage> Words<'_, S> {
    /// How many words one access takes for a value of type `ty`, if one will do.
    fn count(ty: Type, layout: Layout, offset: &Offset) -> Option<u32> {
        let bytes = ty.scalar().map_or(8, Scalar::bytes) * ty.lanes();
        let is_aligned = offset.varies_by(4) && offset.constant.is_multiple_of(4) && bytes.is_multiple_of(4);
        (layout == Layout::PLAIN && bytes <= 16 && is_aligned).then_some(bytes / 4)
    }

    fn load(&self, b: &mut Builder<'_>, ty: Type, layout: Layout, offset: &Offset) -> Result<Value> {
        if let Some(count) = Self::count(ty, layout, offset) {
            let words = self.storage.load(b, self.buffer, offset, count);
            return Ok(if ty.is_bool() { b.convert(words, Scalar::Bool) } else { b.bitcast(words, ty) });
        }
        let Some(scalar) = ty.as_scalar() else {
            return build_parts(b, ty, |b, index| {
                let part = b.module.types.part(ty, b.module.as_u32(index).unwrap_or(0)).unwrap_or_default();
                let (offset, layout) = offset.part(b, ty, layout, index);
                self.load(b, part, layout, &offset)
            });
        };
        let (word, shift) = (self.storage.load(b, self.buffer, offset, 1), shift_in_word(b, offset));
        let word = b.bitcast(word, Type::U32);
        let shifted = if b.module.as_u32(shift) == Some(0) {
            word
        } else {
            b.op(Op::ShiftRight, &[word, shift])
        };
        let bits = b.convert(shifted, scalar.to_unsigned());
        Ok(b.bitcast(bits, ty))
    }

    fn store(&self, b: &mut Builder<'_>, value: Value, layout: Layout, offset: &Offset) -> Result<()> {
        let ty = b.type_of(value);
        if let Some(count) = Self::count(ty, layout, offset) {
            let words = if ty.is_bool() {
                b.convert(value, Scalar::U32)
            } else {
                b.bitcast(value, Type::vector(Scalar::U32, count))
            };
            self.storage.store(b, self.buffer, offset, words);
            return Ok(());
        }
        let Some(scalar) = ty.as_scalar() else {
            return each_part(b, value, |b, index, part| {
                let (offset, layout) = offset.part(b, ty, layout, index);
                self.store(b, part, layout, &offset)
            });
        };
        // Other invocations may be writing the rest of the word.
        let (shift, mask) = (shift_in_word(b, offset), b.number((1u32 << scalar.bits().min(16)) - 1));
        let bits = b.bitcast(value, Type::of(scalar.to_unsigned()));
        let [mask, bits] = [mask, b.convert(bits, Scalar::U32)].map(|it| b.op(Op::ShiftLeft, &[it, shift]));
        let others = b.op(Op::Not, &[mask]);
        for (atomic, operand) in [(Atomic::And, others), (Atomic::Or, bits)] {
            let op = Op::Atomic(atomic, Scope::Device, Semantics::empty());
            let call = AtomicCall { op, ty: Type::U32, values: &[operand] };
            self.storage.atomic(b, self.buffer, offset, call)?;
        }
        Ok(())
    }
}

/// The first bit, within its word, of what lies at `offset`.
fn shift_in_word(b: &mut Builder<'_>, offset: &Offset) -> Value {
    if offset.varies_by(4) {
        return b.number(offset.constant % 4 * 8);
    }
    let (bytes, three, eight) = (offset.emit(b, 1, Scalar::U32), b.number(3u32), b.number(8u32));
    let byte = b.op(Op::And, &[bytes, three]);
    b.op(Op::Mul, &[byte, eight])
}
