//! Gives an atomic operation that orders other memory a fence on each side that it orders. The atomic operations of the
//! source languages order nothing.
//!
//! ```text
//! atomic store @ready, 1, release | buffer      =>      barrier release | buffer; atomic store @ready, 1
//! ```

use base::Result;
use ir::{Atomic, Module, Op, Rewrite, Semantics, Type};

const BOTH_WAYS: Semantics = Semantics::ACQUIRE_RELEASE.union(Semantics::SEQUENTIALLY_CONSISTENT);
const RELEASES: Semantics = Semantics::RELEASE.union(BOTH_WAYS);
const ACQUIRES: Semantics = Semantics::ACQUIRE.union(BOTH_WAYS);
const MEMORY: Semantics = Semantics::BUFFER.union(Semantics::WORKGROUP).union(Semantics::IMAGE);

/// Whether `op` is an atomic operation that orders other memory.
pub fn orders_memory(op: Op) -> bool {
    matches!(op, Op::Atomic(_, _, semantics) if semantics.intersects(ACQUIRES | RELEASES) && semantics.intersects(MEMORY))
}

/// For a target whose fences wait for no other invocation.
pub fn fence_atomics(module: &mut Module) -> Result<()> {
    module.rewrite_only(orders_memory, |b, inst| {
        let op = b.function[inst].op;
        let (true, Op::Atomic(atomic, memory, semantics)) = (orders_memory(op), op) else { return Ok(Rewrite::Keep) };
        let fence = |others: Semantics| {
            let semantics = (semantics & (MEMORY | Semantics::MAKE_AVAILABLE | Semantics::MAKE_VISIBLE)) | others;
            Op::Barrier { execution: None, memory, semantics }
        };
        if atomic != Atomic::Load && semantics.intersects(RELEASES) {
            b.push(fence(Semantics::RELEASE), Type::VOID, &[]);
        }
        b.function[inst].op = Op::Atomic(atomic, memory, semantics & Semantics::VOLATILE);
        b.place(inst);
        if atomic != Atomic::Store && semantics.intersects(ACQUIRES) {
            b.push(fence(Semantics::ACQUIRE), Type::VOID, &[]);
        }
        Ok(Rewrite::Remove)
    })
}
