//! Makes storage buffers byte-address buffers, which can hold any layout.

use base::Result;
use ir::{Access, Atomic, Builder, Effect, Module, Op, Scalar, Scope, Space, Type, Value};

use super::atomics::{finish_interlocked, interlocked_name};
use crate::common::{SpeltCall, spelt};
use raise::{Offset, Storage, lower_to_words};

pub fn lower(module: &mut Module) -> Result<()> {
    let mut buffers = Vec::new();
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        if pointer.space == Space::StorageBuffer {
            let block = module.types.as_struct(module.types.innermost(pointer.pointee)).map(|data| data.name.clone());
            let name = &mut module.globals[global].name;
            *name = block.filter(|_| name.is_empty()).unwrap_or_else(|| name.clone());
            buffers.push((global, Type::U32));
        }
    }
    lower_to_words(module, &buffers, &ByteAddress)
}

struct ByteAddress;

/// The digit after `Load` or `Store`.
fn width(count: u32) -> &'static str {
    ["", "2", "3", "4"][(count as usize - 1) % 4]
}

/// The address of the word that `offset` lies in.
fn word_address(b: &mut Builder<'_>, offset: &Offset) -> Value {
    if offset.varies_by(4) {
        return offset.plus((offset.constant % 4).wrapping_neg()).emit(b, 1, Scalar::U32);
    }
    let (bytes, mask) = (offset.emit(b, 1, Scalar::U32), b.number(!3u32));
    b.op(Op::And, &[bytes, mask])
}

impl Storage for ByteAddress {
    fn load(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, count: u32) -> Value {
        let address = word_address(b, offset);
        let access = b.function.root(buffer).as_global().map_or(Access::empty(), |it| b.module.globals[it].access);
        let effect = if access.contains(Access::VOLATILE) { Effect::Write } else { Effect::Read };
        let (template, ty) = (format!("$0.Load{}($1)", width(count)), Type::vector(Scalar::U32, count));
        let words = spelt(b, template, effect, ty, &[buffer, address]);
        if let Some(load) = words.as_inst()
            && access.contains(Access::COHERENT)
        {
            // This keeps a loop that waits for another invocation's write.
            b.function[load].attributes.coherence = Some(Scope::Device);
        }
        words
    }

    fn store(&self, b: &mut Builder<'_>, buffer: Value, offset: &Offset, words: Value) {
        let (address, count) = (word_address(b, offset), b.type_of(words).lanes());
        spelt(b, format!("$0.Store{}($1, $2)", width(count)), Effect::Write, Type::VOID, &[buffer, address, words]);
    }

    fn atomic(
        &self,
        b: &mut Builder<'_>,
        op: Op,
        ty: Type,
        buffer: Value,
        offset: &Offset,
        values: &[Value],
    ) -> Result<Value> {
        let ty = values.first().map_or(ty, |&value| b.type_of(value));
        let Op::Atomic(atomic, ..) = op else { return Ok(buffer) };
        let is_wide = ty.scalar().map(Scalar::bits) == Some(64);
        let word = match atomic {
            Atomic::Min | Atomic::Max => ty,
            _ if is_wide => Type::of(Scalar::U64),
            _ => Type::U32,
        };
        let method = format!("{}{}", interlocked_name(atomic, word), if is_wide { "64" } else { "" });
        let mut call = SpeltCall::method(buffer, &method);
        call.pass([word_address(b, offset)]);
        let values: ir::Operands = values.iter().map(|&value| b.bitcast(value, word)).collect();
        let old = finish_interlocked(b, call, atomic, word, &values);
        Ok(b.bitcast(old, ty))
    }

    fn size(&self, b: &mut Builder<'_>, buffer: Value) -> Value {
        spelt(b, "$0.GetDimensions($r);", Effect::Pure, Type::U32, &[buffer])
    }
}
