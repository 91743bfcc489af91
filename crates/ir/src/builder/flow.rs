//! Blocks, and the constructs that hold them.

use crate::{Atomic, Block, Builder, Case, Inst, Op, Semantics, Type, Value};

impl Builder<'_> {
    /// Whether the open block has not ended in an exit.
    #[inline]
    pub fn is_reachable(&self) -> bool {
        !self.function.ends_in_exit(self.current)
    }

    /// How many blocks enclose the open one.
    pub fn depth(&self) -> usize {
        self.enclosing.len()
    }

    /// Whether `block` is the open one or encloses it, so that the values in it so far are in sight.
    pub fn is_open(&self, block: Block) -> bool {
        self.current == block || self.enclosing.iter().rev().any(|&outer| outer == block)
    }

    /// Opens a new block, which takes the instructions until [`Self::end_block`].
    pub fn begin_block(&mut self) {
        let block = self.function.blocks.push(Vec::new());
        self.resume_block(block);
    }

    /// Opens `block` again, to add to its end.
    pub fn resume_block(&mut self, block: Block) {
        self.enclosing.push(std::mem::replace(&mut self.current, block));
    }

    pub fn end_block(&mut self) -> Block {
        let enclosing = self.enclosing.pop().expect("a block is open");
        std::mem::replace(&mut self.current, enclosing)
    }

    /// A new block with what `fill` emits.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        self.begin_block();
        fill(self);
        self.end_block()
    }

    /// A handle for a loop, switch or scope, which the exits in it can name before [`Self::finish`] places it.
    pub fn reserve(&mut self) -> Inst {
        self.function
            .create(Op::Unreachable, Type::VOID, &[], self.attributes, self.span)
    }

    pub fn finish(&mut self, reserved: Inst, op: Op, operands: &[Value]) {
        self.function[reserved].op = op;
        self.function.set_operands(reserved, operands);
        self.place(reserved);
    }

    pub fn finish_switch(&mut self, reserved: Inst, selector: Value, cases: Vec<Case>) {
        let cases = self.function.cases.push(cases);
        self.finish(reserved, Op::Switch(cases), &[selector]);
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) -> Inst {
        self.push(Op::If { then, otherwise }, Type::VOID, &[condition])
    }

    pub fn if_then(&mut self, condition: Value, fill: impl FnOnce(&mut Self)) {
        let (then, otherwise) = (self.block(fill), self.block(|_| {}));
        self.branch(condition, then, otherwise);
    }

    /// Emits an exit that takes no operand.
    pub fn exit(&mut self, op: Op) {
        self.push(op, Type::VOID, &[]);
    }

    /// Emits `for (u32 i = 0; i < count; i++)`, with what `fill` emits for `i` as its body.
    pub fn counted_loop(&mut self, count: Value, fill: impl FnOnce(&mut Self, Value)) {
        let (counter, zero, one) = (self.local("i", Type::U32).into(), self.number(0u32), self.number(1u32));
        self.store(counter, zero);
        let target = self.reserve();
        let body = self.block(|b| {
            let index = b.load(counter);
            let done = b.op(Op::GreaterEqual, &[index, count]);
            b.if_then(done, |b| b.exit(Op::Break(target)));
            let index = b.load(counter);
            fill(b, index);
        });
        let continuing = self.block(|b| {
            let index = b.load(counter);
            let next = b.op(Op::Add, &[index, one]);
            b.store(counter, next);
        });
        self.finish(target, Op::Loop { body, continuing }, &[]);
    }

    /// The atomic `Min` or `Max` of `op`, compared by the signedness of `value`, where the memory has the other. Only a
    /// loop can say that in the IR. Gives what the memory held.
    pub fn mixed_sign_extremum(&mut self, op: Op, pointer: Value, value: Value) -> Value {
        let Op::Atomic(atomic, scope, semantics) = op else { return self.op(op, &[pointer, value]) };
        let ty = self.pointee(pointer);
        let (old, target) = (self.local("old", ty).into(), self.reserve());
        let body = self.block(|b| {
            let seen = b.op(Op::Atomic(Atomic::Load, scope, Semantics::empty()), &[pointer]);
            let current = b.emit(Op::Convert, b.type_of(value), &[seen]);
            let wanted = b.op(if atomic == Atomic::Min { Op::Min } else { Op::Max }, &[current, value]);
            let wanted = b.emit(Op::Convert, ty, &[wanted]);
            let found = b.op(Op::Atomic(Atomic::CompareExchange, scope, semantics), &[pointer, wanted, seen]);
            b.store(old, found);
            let done = b.op(Op::Equal, &[found, seen]);
            b.if_then(done, |b| b.exit(Op::Break(target)));
        });
        let continuing = self.block(|_| {});
        self.finish(target, Op::Loop { body, continuing }, &[]);
        self.load(old)
    }
}
