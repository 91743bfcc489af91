//! A signed minimum or maximum of unsigned memory, as HLSL's byte address buffers have it, becomes a loop.
//!
//! ```text
//! old = atomic_signed_max(word, x);      =>      do { seen = load(word); old = compare_exchange(word, seen, max(int(seen), x)); }
//!                                                while (old != seen);
//! ```

use base::Result;
use ir::{Atomic, Builder, Inst, Module, Op, RawData, Rewrite, Scalar, Scope, Semantics, Type};

pub fn lower_signed_atomics(module: &mut Module) -> Result<()> {
    if !module.raws.values().any(|raw| extremum(raw).is_some()) {
        return Ok(());
    }
    module.rewrite_only(|op| matches!(op, Op::Raw(_)), |b, inst| Ok(lower_one(b, inst)))
}

fn extremum(raw: &RawData) -> Option<Atomic> {
    match raw.core()? {
        spirv::Op::AtomicSMin => Some(Atomic::Min),
        spirv::Op::AtomicSMax => Some(Atomic::Max),
        _ => None,
    }
}

fn lower_one(b: &mut Builder<'_>, inst: Inst) -> Rewrite {
    let Op::Raw(raw) = b.function[inst].op else { return Rewrite::Keep };
    let (Some(atomic), &[pointer, scope, semantics, value]) =
        (extremum(&b.module.raws[raw]), b.function.operands(inst))
    else {
        return Rewrite::Keep;
    };
    // Inline SPIR-V may spell these instructions with any operands.
    let is_plain = b.module.as_u32(scope) == Some(Scope::Device as u32) && b.module.as_u32(semantics) == Some(0);
    if !is_plain || [b.pointee(pointer), b.type_of(value), b.function[inst].ty] != [Type::U32; 3] {
        return Rewrite::Keep;
    }
    let value = b.convert(value, Scalar::I32);
    Rewrite::Replace(b.mixed_sign_extremum(Op::Atomic(atomic, Scope::Device, Semantics::empty()), pointer, value))
}
