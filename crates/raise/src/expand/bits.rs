//! Expansions of operations on bits.

use ir::{Number, Op, Operands, Scalar, Type, Value};

use super::Expander;

impl Expander<'_, '_> {
    pub(super) fn bits(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let &first = operands.first()?;
        let scalar = self.b.type_of(first).scalar()?;
        Some(match op {
            Op::Bitcast => self.regroup(first, ty)?,
            Op::MulHigh if scalar.bits() < 32 => {
                let wide = if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 };
                let factors = [first, operands[1]].map(|it| self.convert(it, wide));
                let product = self.op(Op::Mul, &factors);
                let high = self.by(Op::ShiftRight, product, scalar.bits());
                self.convert(high, scalar)
            }
            Op::MulHigh => self.helper(op, ty, operands, &|e, it| e.mul_high(it[0], it[1], scalar)),
            Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindMsb => self.helper(op, ty, operands, &|e, it| {
                let mut bits = e.reinterpret(it[0], scalar.to_unsigned());
                if op == Op::FindMsb && scalar.is_signed() {
                    let sign = e.by(Op::ShiftRight, it[0], scalar.bits() - 1);
                    let flipped = e.op(Op::Xor, &[it[0], sign]);
                    bits = e.reinterpret(flipped, scalar.to_unsigned());
                }
                let result = e.scan_bits(op, bits, scalar.bits());
                e.reinterpret(result, scalar)
            }),
            Op::BitFieldExtract | Op::BitFieldInsert => self.helper(op, ty, operands, &|e, it| e.bit_field(it, scalar)),
            Op::PackSnorm4x8 | Op::PackSnorm2x16 => self.helper(op, ty, operands, &|e, it| e.pack(it[0], Scalar::I32)),
            Op::PackUnorm4x8 | Op::PackUnorm2x16 => self.helper(op, ty, operands, &|e, it| e.pack(it[0], Scalar::U32)),
            Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16 => {
                self.helper(op, ty, operands, &|e, it| e.unpack(it[0], ty, Scalar::I32))
            }
            Op::UnpackUnorm4x8 | Op::UnpackUnorm2x16 => {
                self.helper(op, ty, operands, &|e, it| e.unpack(it[0], ty, Scalar::U32))
            }
            _ => return None,
        })
    }

    /// A cast between lanes of different widths, by way of casts that keep the width or halve 64 bits.
    fn regroup(&mut self, value: Value, ty: Type) -> Option<Value> {
        let from = self.b.type_of(value);
        let (source, target) = (from.scalar()?, ty.scalar()?);
        let pair = Type::vector(Scalar::U32, 2);
        let keeps_width = source.bits() == target.bits() && (source.bits() < 64 || !from.is_float() && !ty.is_float());
        if keeps_width || from == pair && ty.is_scalar() || ty == pair && from.is_scalar() {
            return None;
        }
        let mut pieces = Operands::new();
        let width = source.bits().min(target.bits()).min(32);
        for lane in 0..from.lanes() {
            let lane = self.b.extract(value, lane);
            let words = match source.bits() {
                64 => self.emit(Op::Bitcast, pair, &[lane]),
                _ => self.reinterpret(lane, source.to_unsigned()),
            };
            let words = self.convert(words, Scalar::U32);
            for start in (0..source.bits()).step_by(width as usize) {
                let word = self.b.extract(words, start / 32);
                pieces.push(if start % 32 == 0 { word } else { self.by(Op::ShiftRight, word, start % 32) });
            }
        }
        let words: Operands = pieces
            .chunks((target.bits().min(32) / width) as usize)
            .map(|it| self.join(it, width))
            .collect();
        Some(self.assemble(ty, |e, lane| {
            let bits = match target.bits() {
                64 => e.b.construct(pair, &words[2 * lane as usize..][..2]),
                _ => e.convert(words[lane as usize], target.to_unsigned()),
            };
            e.emit(Op::Bitcast, Type::of(target), &[bits])
        }))
    }

    /// One word from `pieces` of `width` bits, the lowest first.
    fn join(&mut self, pieces: &[Value], width: u32) -> Value {
        (1..).zip(&pieces[1..]).fold(pieces[0], |word, (index, &piece)| {
            let shifted = self.by(Op::ShiftLeft, piece, index * width);
            self.op(Op::Or, &[word, shifted])
        })
    }

    /// Long multiplication in half words.
    fn mul_high(&mut self, x: Value, y: Value, scalar: Scalar) -> Value {
        let (half, unsigned) = (scalar.bits() / 2, scalar.to_unsigned());
        let mask = Number::from_bits(unsigned, (1 << half) - 1);
        let halves = |e: &mut Self, it| (e.by(Op::And, it, mask), e.by(Op::ShiftRight, it, half));
        let bits = [x, y].map(|it| self.reinterpret(it, unsigned));
        let [(x_low, x_high), (y_low, y_high)] = bits.map(|it| halves(self, it));
        let low = self.op(Op::Mul, &[x_low, y_low]);
        let carry = halves(self, low).1;
        let first = self.multiply_add(x_high, y_low, carry);
        let (first_low, first_high) = halves(self, first);
        let second = self.multiply_add(x_low, y_high, first_low);
        let high = self.multiply_add(x_high, y_high, first_high);
        let carry = halves(self, second).1;
        let high = self.op(Op::Add, &[high, carry]);
        let mut high = self.reinterpret(high, scalar);
        if !scalar.is_signed() {
            return high;
        }
        // Read as unsigned, a negative factor is too large by 2^bits, which adds the other one to the high word.
        for (factor, other) in [(x, y), (y, x)] {
            let sign = self.by(Op::ShiftRight, factor, scalar.bits() - 1);
            let excess = self.op(Op::And, &[sign, other]);
            high = self.op(Op::Sub, &[high, excess]);
        }
        high
    }

    /// Counts, reverses or searches the bits of an unsigned `x`, in steps that double.
    fn scan_bits(&mut self, op: Op, mut x: Value, width: u32) -> Value {
        if op == Op::FindLsb {
            let zero = self.like(x, 0);
            let negated = self.op(Op::Sub, &[zero, x]);
            let lowest = self.op(Op::And, &[x, negated]);
            return self.op(Op::FindMsb, &[lowest]);
        }
        for step in (0..width.ilog2()).map(|power| 1u32 << power) {
            // Runs of `step` ones and zeros in turn: 0x55.., 0x33.., 0x0f.. and so on.
            let mask = Number::from_bits(Scalar::U64, u64::MAX / ((1 << step) + 1));
            let shifted = self.by(Op::ShiftRight, x, step);
            let [low, high] = [x, shifted].map(|it| self.by(Op::And, it, mask));
            x = match op {
                Op::BitCount => self.op(Op::Add, &[low, high]),
                Op::FindMsb => self.op(Op::Or, &[x, shifted]),
                _ => self.join(&[high, low], step),
            };
        }
        if op != Op::FindMsb {
            return x;
        }
        let count = self.op(Op::BitCount, &[x]);
        self.by(Op::Sub, count, 1)
    }

    /// Extracts or inserts, as the number of `operands` says. An empty field would need a shift by the whole width.
    fn bit_field(&mut self, operands: &[Value], scalar: Scalar) -> Value {
        let (base, unsigned) = (operands[0], scalar.to_unsigned());
        let lanes = self.b.type_of(base).lanes();
        let [offset, count] = [2, 1].map(|back| self.convert(operands[operands.len() - back], unsigned));
        let (is_empty, width) = (self.by(Op::Equal, count, 0), self.like(count, scalar.bits()));
        let spare = self.op(Op::Sub, &[width, count]);
        let above = self.op(Op::Sub, &[spare, offset]);
        let [offset, spare, above] = [offset, spare, above].map(|it| self.b.splat(it, lanes));
        let &[_, field, _, _] = operands else {
            let raised = self.op(Op::ShiftLeft, &[base, above]);
            let (field, zero) = (self.op(Op::ShiftRight, &[raised, spare]), self.like(base, 0));
            return self.select(is_empty, zero, field);
        };
        let ones = self.like(offset, -1);
        let low = self.op(Op::ShiftRight, &[ones, spare]);
        let mask = self.op(Op::ShiftLeft, &[low, offset]);
        let (mask, moved) = (self.reinterpret(mask, scalar), self.op(Op::ShiftLeft, &[field, offset]));
        let changed = self.op(Op::Xor, &[base, moved]);
        let changed = self.op(Op::And, &[changed, mask]);
        let merged = self.op(Op::Xor, &[base, changed]);
        self.select(is_empty, base, merged)
    }

    fn pack(&mut self, x: Value, integer: Scalar) -> Value {
        let lanes = self.b.type_of(x).lanes();
        let (width, signed) = (32 / lanes, integer.is_signed());
        let greatest = (1i32 << (width - u32::from(signed))) - 1;
        let scaled = self.chain(x, &[(Op::Max, -i32::from(signed)), (Op::Min, 1), (Op::Mul, greatest)]);
        let rounded = self.op(Op::Round, &[scaled]);
        let whole = self.convert(rounded, integer);
        let whole = self.reinterpret(whole, Scalar::U32);
        let fields = self.by(Op::And, whole, (1u32 << width) - 1);
        let fields: Operands = (0..lanes).map(|lane| self.b.extract(fields, lane)).collect();
        self.join(&fields, width)
    }

    fn unpack(&mut self, x: Value, ty: Type, integer: Scalar) -> Value {
        let (width, signed) = (32 / ty.lanes(), integer.is_signed());
        let word = self.reinterpret(x, integer);
        let raised =
            self.assemble(ty.with_scalar(integer), |e, lane| e.by(Op::ShiftLeft, word, 32 - width * (lane + 1)));
        let fields = self.by(Op::ShiftRight, raised, 32 - width);
        let fields = self.convert(fields, Scalar::F32);
        let scaled = self.by(Op::Div, fields, (1i32 << (width - u32::from(signed))) - 1);
        if signed { self.by(Op::Max, scaled, -1) } else { scaled }
    }
}
