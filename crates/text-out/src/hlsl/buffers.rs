//! Reads and writes byte-address buffers, which can hold any layout.

use base::Result;
use ir::{Access, Atomic, Builder, Module, Op, Operands, ResourceKind, Scalar, Scope, Type, Value};
use raise::{AtomicCall, Offset, Storage, lower_to_words};

use super::bindings::kind_of;
use super::literals::typed;
use super::native::Native;

pub fn lower(module: &mut Module) -> Result<()> {
    let mut buffers = Vec::new();
    for global in module.globals.handles() {
        if kind_of(module, global) == Some(ResourceKind::ByteAddress) {
            buffers.push((global, Type::U32));
        }
    }
    lower_to_words(module, &buffers, &ByteAddress)
}

struct ByteAddress;

const LOADS: [Native; 4] = [Native::Load, Native::Load2, Native::Load3, Native::Load4];
const STORES: [Native; 4] = [Native::Store, Native::Store2, Native::Store3, Native::Store4];

/// The methods for an atomic operation on 32 bits, and on 64.
fn interlocked(atomic: Atomic) -> [Native; 2] {
    match atomic {
        Atomic::Load | Atomic::Or => [Native::WordOr, Native::WordOr64],
        Atomic::Store | Atomic::Exchange => [Native::WordExchange, Native::WordExchange64],
        Atomic::CompareExchange => [Native::WordCompareExchange, Native::WordCompareExchange64],
        Atomic::Add | Atomic::Sub => [Native::WordAdd, Native::WordAdd64],
        Atomic::Min => [Native::WordMin, Native::WordMin64],
        Atomic::Max => [Native::WordMax, Native::WordMax64],
        Atomic::And => [Native::WordAnd, Native::WordAnd64],
        Atomic::Xor => [Native::WordXor, Native::WordXor64],
    }
}

/// The address of the word that `offset` lies in.
fn word_address(b: &mut Builder<'_>, offset: &Offset) -> Value {
    if offset.varies_by(4) {
        return offset.plus((offset.constant % 4).wrapping_neg()).emit(b, 1, Scalar::U32);
    }
    let bytes = offset.emit(b, 1, Scalar::U32);
    let mask = b.number(!3u32);
    b.op(Op::And, &[bytes, mask])
}

impl Storage for ByteAddress {
    fn load(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, count: u32) -> Value {
        let address = word_address(b, offset);
        let access = b
            .function
            .root(buffer)
            .as_global()
            .map_or(Access::empty(), |it| b.module.globals[it].access);
        let method = LOADS[count as usize - 1];
        let ty = Type::vector(Scalar::U32, count);
        let words = if access.contains(Access::VOLATILE) {
            method.emit_in_place(b, ty, &[buffer, address])
        } else {
            method.emit(b, ty, &[buffer, address])
        };
        if let Some(load) = words.as_inst()
            && access.contains(Access::COHERENT)
        {
            // This keeps a loop that waits for another invocation's write.
            b.function[load].attributes.coherence = Some(Scope::Device);
        }
        words
    }

    fn store(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, words: Value) {
        let address = word_address(b, offset);
        STORES[b.type_of(words).lanes() as usize - 1].emit(b, Type::VOID, &[buffer, address, words]);
    }

    fn atomic(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, call: AtomicCall<'_>) -> Result<Value> {
        let AtomicCall { op, ty, values } = call;
        let ty = values.first().map_or(ty, |&value| b.type_of(value));
        let Op::Atomic(atomic, ..) = op else { return Ok(buffer) };
        let is_wide = ty.scalar().map(Scalar::bits) == Some(64);
        let word = match atomic {
            Atomic::Min | Atomic::Max => ty,
            _ if is_wide => Type::of(Scalar::U64),
            _ => Type::U32,
        };
        let mut operands = Operands::from_slice(&[buffer, word_address(b, offset)]);
        for &value in values {
            operands.push(b.bitcast(value, word));
        }
        match atomic {
            Atomic::Load => operands.push(b.zero(word)),
            Atomic::Sub => operands[2] = b.push(Op::Negate, word, &[operands[2]]).into(),
            // The method compares with a sign only if the operand has one.
            Atomic::Min | Atomic::Max => operands[2] = typed(b, operands[2]),
            _ => {}
        }
        let old = interlocked(atomic)[usize::from(is_wide)].emit(b, word, &operands);
        Ok(b.bitcast(old, ty))
    }

    fn size(&self, b: &mut Builder<'_>, buffer: Value) -> Value {
        Native::ByteCount.emit(b, Type::U32, &[buffer])
    }
}
