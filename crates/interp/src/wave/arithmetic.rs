//! Applies the arithmetic of [`ir::fold`] to rows of scalars.

use ir::fold::{self, Numbers};
use ir::{Number, Op, Scalar, Type};
use smallvec::SmallVec;

use super::Wave;
use super::registers::{Doubt, Origin, Registers};
use crate::code::{Instruction, Lane, Mask, Register, each};

/// Fills a row from the rows of the operands, at least for a mask, and tells where the result is undefined.
pub type Kernel = fn(&Lane, &mut Registers, Mask) -> Mask;

/// What stands in for a result that is undefined.
fn undefined(scalar: Scalar) -> u64 {
    Number::from_float(scalar, f64::NAN).bits()
}

/// Makes a loop of its own for each common and cheap operation. With the operation and the types known, the optimiser
/// leaves a few vector instructions of `fold`'s code, so it is cheaper not to look at the mask.
macro_rules! kernels {
    ($key:expr; $($from:ident $count:literal -> $to:ident: $($op:ident)*;)*) => {
        match $key {
            $($((Op::$op, Scalar::$from, Scalar::$to) => |lane, registers, active| {
                let span = registers.span(active);
                let start = span.start;
                let (row, [a, b, c]) = registers.rows(lane.to, [0usize, 1, 2].map(|at| lane.operands[at.min($count - 1)]), span);
                let mut mask = 0;
                for (index, (((cell, &a), &b), &c)) in row.iter_mut().zip(a).zip(b).zip(c).enumerate() {
                    let number = |bits: u32| Number::from_bits(Scalar::$from, bits.into());
                    let operands = [number(a), number(b), number(c)];
                    let result = fold::evaluate_inline(Op::$op, Scalar::$to, &operands[..$count]);
                    mask |= Mask::from(result.is_none()) << ((start + index) % 64);
                    *cell = result.map_or_else(|| undefined(Scalar::$to), Number::bits) as u32;
                }
                mask
            },)*)*
            _ => any_operation,
        }
    };
}

/// The fastest kernel for `op` on operands of these types.
pub fn kernel(op: Op, scalars: [Scalar; 4], result: Scalar) -> Kernel {
    if scalars.iter().any(|scalar| scalar.bits() != scalars[0].bits()) {
        return any_operation;
    }
    kernels! { (op, scalars[0], result);
        F32 1 -> F32: Negate Abs Floor Fract Sqrt InverseSqrt;
        F32 2 -> F32: Add Sub Mul Scale Div Min Max MinNumber MaxNumber Step;
        F32 3 -> F32: Clamp Mix SmoothStep;
        F32 2 -> Bool: Less LessEqual Greater GreaterEqual;
        I32 2 -> I32: Add Sub Mul;
        I32 2 -> Bool: Equal Less;
        U32 2 -> U32: Add Sub Mul And Or Xor ShiftLeft ShiftRight;
        U32 2 -> Bool: Equal Less;
        Bool 1 -> Bool: Not;
    }
}

/// The kernel that serves for all the rest, one invocation at a time.
fn any_operation(lane: &Lane, registers: &mut Registers, active: Mask) -> Mask {
    let mut mask = 0;
    let count = usize::from(lane.count);
    let mut numbers = [Number::from(false); 4];
    for invocation in each(active) {
        for (index, number) in numbers[..count].iter_mut().enumerate() {
            *number = registers.number(lane.operands[index], invocation, lane.scalars[index]);
        }
        let result = fold::evaluate_lane(lane.op, lane.result, &numbers[..count]);
        mask |= Mask::from(result.is_none_or(|result| is_arbitrary(lane.op, numbers[0], result))) << invocation;
        registers.set(lane.to, invocation, result.map_or_else(|| undefined(lane.result), Number::bits));
    }
    mask
}

/// Whether `fold` has picked a likely `result` where a GPU may give another.
fn is_arbitrary(op: Op, operand: Number, result: Number) -> bool {
    let is_truncation = op == Op::Convert && operand.scalar().is_float() && result.scalar().is_integer();
    is_truncation && operand.to_integer() != result.to_integer()
}

impl Wave<'_> {
    /// The doubt of the current step's result, for those invocations where it has none.
    pub(super) fn undefined(&self, mask: Mask) -> Doubt {
        Doubt::new(mask & self.active, Origin::Undefined(self.at as u32))
    }

    pub(super) fn lane(&mut self, lane: &Lane) {
        let undefined = (lane.kernel)(lane, &mut self.registers, self.active);
        // Most often nothing is in doubt.
        let doubtful = lane
            .operands
            .iter()
            .fold(undefined, |mask, &operand| mask | self.registers.undefined(operand));
        if doubtful & self.active == 0 {
            self.registers.doubts[lane.to] = Doubt::default().computed();
            return;
        }
        // Setting one field of a word that was never written is how a bit field gets its first value.
        let is_first_field = lane.sets_field
            && matches!(self.registers.doubts[lane.operands[0]].cause.origin, Origin::Fresh | Origin::Unwritten(_));
        let inputs = &lane.operands[usize::from(is_first_field)..lane.count.into()];
        self.registers.doubts[lane.to] = self.registers.doubt_of(inputs, self.active).or(self.undefined(undefined));
    }

    /// The result is defined if the side that is picked is, and also for an undefined condition if both sides agree.
    pub(super) fn select(&mut self, condition: Register, accept: Register, reject: Register, to: Register) {
        let registers = &mut self.registers;
        if registers.is_wide(accept) || registers.is_wide(reject) {
            for invocation in each(self.active) {
                let picked = if registers.get(condition, invocation) != 0 { accept } else { reject };
                registers.set(to, invocation, registers.get(picked, invocation));
            }
        } else {
            let span = registers.span(self.active);
            let (row, [conditions, accepts, rejects]) = registers.rows(to, [condition, accept, reject], span);
            for (((cell, &condition), &accept), &reject) in row.iter_mut().zip(conditions).zip(accepts).zip(rejects) {
                *cell = if condition != 0 { accept } else { reject };
            }
        }
        let [blind, first, second] =
            [condition, accept, reject].map(|register| registers.doubts[register].within(self.active));
        registers.doubts[to] = Doubt::default();
        if blind.mask | first.mask | second.mask != 0 {
            let rejected = registers.holding(condition, 0, self.active);
            let mut settled: Mask = 0;
            for invocation in each(blind.mask & !first.mask & !second.mask) {
                let is_same = registers.get(accept, invocation) == registers.get(reject, invocation);
                settled |= Mask::from(is_same) << invocation;
            }
            registers.doubts[to] = blind
                .within(!settled)
                .computed()
                .or(first.within(!rejected))
                .or(second.within(rejected));
        }
    }

    pub(super) fn dot(&mut self, left: &[Register], right: &[Register], root: bool, to: Register) {
        match left.len() {
            1 => self.dot_of::<1>(left, right, root, to),
            2 => self.dot_of::<2>(left, right, root, to),
            3 => self.dot_of::<3>(left, right, root, to),
            _ => self.dot_of::<4>(left, right, root, to),
        }
        let registers = &mut self.registers;
        registers.doubts[to] = registers.doubt_of(left, self.active).or(registers.doubt_of(right, self.active));
    }

    #[inline(never)]
    fn dot_of<const N: usize>(&mut self, left: &[Register], right: &[Register], root: bool, to: Register) {
        // Four rows for each side, of which the first `N` count.
        let operands: [Register; 8] = std::array::from_fn(|index| [left, right][index / 4][index % 4 % N]);
        let span = self.registers.span(self.active);
        let (row, rows) = self.registers.rows(to, operands, span);
        let lanes = |first: usize, invocation: usize| -> [f64; N] {
            std::array::from_fn(|index| f32::from_bits(rows[first + index][invocation]).into())
        };
        // Each has a loop of its own, so that both become vector instructions.
        if root {
            for (invocation, cell) in row.iter_mut().enumerate() {
                let vector = lanes(0, invocation);
                *cell = (fold::dot(&vector, &vector).sqrt() as f32).to_bits();
            }
        } else {
            for (invocation, cell) in row.iter_mut().enumerate() {
                *cell = (fold::dot(&lanes(0, invocation), &lanes(4, invocation)) as f32).to_bits();
            }
        }
    }

    /// An operation in which a lane of the result depends on several lanes of the operands.
    pub(super) fn mixed(&mut self, Instruction { op, operands, result }: &Instruction) {
        let types: SmallVec<[Type; 3]> = operands.iter().map(|operand| operand.ty).collect();
        let mut failed = 0;
        let (mut earlier, mut numbers) = (SmallVec::<[Numbers; 3]>::new(), None);
        for invocation in each(self.active) {
            let lanes: SmallVec<[Numbers; 3]> = operands
                .iter()
                .map(|operand| self.registers.numbers(operand, invocation))
                .collect();
            // What comes from uniforms alone, such as a camera, is the same for all.
            if lanes != earlier {
                numbers = fold::evaluate_numbers(*op, result.ty, &types, &lanes);
                earlier = lanes;
            }
            failed |= Mask::from(numbers.is_none()) << invocation;
            for (index, &to) in result.registers.iter().enumerate() {
                let bits = numbers
                    .as_ref()
                    .map_or_else(|| undefined(result.scalar), |numbers| numbers[index].bits());
                self.registers.set(to, invocation, bits);
            }
        }
        let doubt = self.registers.doubt_of_all(operands, self.active).or(self.undefined(failed));
        for &to in result.registers.iter() {
            self.registers.doubts[to] = doubt;
        }
    }
}
