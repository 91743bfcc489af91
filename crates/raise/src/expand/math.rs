//! Expansions of arithmetic.

use ir::{Number, Op, Scalar, Type, Value};

use super::Expander;

const WORD_PAIR: Type = Type::vector(Scalar::U32, 2);

impl Expander<'_, '_> {
    pub(super) fn math(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let &x = operands.first()?;
        let y = operands.get(1).copied().unwrap_or(x);
        Some(match op {
            Op::Mod if ty.is_integer() => self.helper(op, ty, operands, &|e, it| e.floored_remainder(it[0], it[1])),
            Op::Mod | Op::Rem => self.helper(op, ty, operands, &|e, it| {
                let mut quotient = e.op(Op::Div, it);
                if ty.is_float() {
                    quotient = e.op(if op == Op::Mod { Op::Floor } else { Op::Trunc }, &[quotient]);
                }
                let product = e.op(Op::Mul, &[it[1], quotient]);
                e.op(Op::Sub, &[it[0], product])
            }),
            Op::OrderedNotEqual => {
                let sides = [Op::Less, Op::Greater].map(|op| self.op(op, operands));
                self.op(Op::Or, &sides)
            }
            Op::MinNumber | Op::MaxNumber => self.helper(op, ty, operands, &|e, it| {
                let mut result = e.op(if op == Op::MinNumber { Op::Min } else { Op::Max }, it);
                for (tested, other) in [(it[1], it[0]), (it[0], it[1])] {
                    let is_nan = e.op(Op::IsNan, &[tested]);
                    result = e.select(is_nan, other, result);
                }
                result
            }),
            Op::Clamp | Op::ClampNumber => {
                let [max, min] = if op == Op::Clamp {
                    [Op::Max, Op::Min]
                } else {
                    [Op::MaxNumber, Op::MinNumber]
                };
                let raised = self.op(max, &[x, y]);
                self.op(min, &[raised, operands[2]])
            }
            Op::Min | Op::Max => {
                let is_first = self.op(if op == Op::Min { Op::Less } else { Op::Greater }, operands);
                self.select(is_first, x, y)
            }
            Op::Abs => {
                let (is_negative, negated) = (self.by(Op::Less, x, 0), self.op(Op::Negate, operands));
                self.select(is_negative, negated, x)
            }
            Op::Sign => self.chain(x, &[(Op::Min, 1), (Op::Max, if ty.is_signed() { -1 } else { 0 })]),
            Op::Fma => self.multiply_add(x, y, operands[2]),
            Op::Radians => self.by(Op::Mul, x, 1f32.to_radians()),
            Op::Degrees => self.by(Op::Mul, x, 1f32.to_degrees()),
            Op::IsNan => self.op(Op::NotEqual, &[x, x]),
            Op::IsInfinite => {
                let size = self.op(Op::Abs, operands);
                let greatest = match self.b.type_of(x).scalar()? {
                    Scalar::F16 => 65504.0,
                    Scalar::F64 => f64::MAX,
                    _ => f32::MAX.into(),
                };
                self.by(Op::Greater, size, Number::from_float(Scalar::F64, greatest))
            }
            Op::Trunc => self.on_magnitude(x, |e, size| e.op(Op::Floor, &[size])),
            Op::Round => {
                // `floor(x + 0.5)` would round twice, and be wrong for 0.49999997 and for large odd numbers.
                let (whole, half) = (self.op(Op::Floor, &[x]), self.like(x, 0.5f32));
                let fraction = self.op(Op::Sub, &[x, whole]);
                let carry = self.op(Op::Step, &[half, fraction]);
                self.op(Op::Add, &[whole, carry])
            }
            Op::RoundEven => self.helper(op, ty, operands, &|e, it| e.round_even(it[0])),
            Op::Sinh | Op::Cosh | Op::Tanh | Op::Asinh | Op::Acosh | Op::Atanh => {
                self.helper(op, ty, operands, &|e, it| e.hyperbolic(op, it[0]))
            }
            Op::Ldexp => self.helper(op, ty, operands, &|e, it| e.ldexp(it[0], it[1])),
            Op::Significand | Op::Exponent => self.helper(op, ty, operands, &|e, it| e.frexp(op, it[0], ty)),
            Op::QuantizeToF16 => self.helper(op, ty, operands, &|e, it| e.quantize(it[0])),
            Op::DdxFine | Op::DdxCoarse => self.op(Op::Ddx, operands),
            Op::DdyFine | Op::DdyCoarse => self.op(Op::Ddy, operands),
            Op::FwidthFine | Op::FwidthCoarse => {
                let slopes = if op == Op::FwidthFine {
                    [Op::DdxFine, Op::DdyFine]
                } else {
                    [Op::DdxCoarse, Op::DdyCoarse]
                };
                let sizes = slopes.map(|slope| {
                    let slope = self.op(slope, operands);
                    self.op(Op::Abs, &[slope])
                });
                self.op(Op::Add, &sizes)
            }
            _ => return None,
        })
    }

    pub(super) fn multiply_add(&mut self, x: Value, y: Value, addend: Value) -> Value {
        let product = self.op(Op::Mul, &[x, y]);
        self.op(Op::Add, &[product, addend])
    }

    fn floored_remainder(&mut self, x: Value, y: Value) -> Value {
        let remainder = self.op(Op::Rem, &[x, y]);
        let signs = [remainder, y].map(|it| self.by(Op::Less, it, 0));
        let tests = [self.by(Op::NotEqual, remainder, 0), self.op(Op::NotEqual, &signs)];
        let (is_off, moved) = (self.op(Op::And, &tests), self.op(Op::Add, &[remainder, y]));
        self.select(is_off, moved, remainder)
    }

    /// An odd function, from what it does to numbers that are not negative.
    fn on_magnitude(&mut self, x: Value, function: impl FnOnce(&mut Self, Value) -> Value) -> Value {
        let (sign, size) = (self.op(Op::Sign, &[x]), self.op(Op::Abs, &[x]));
        let result = function(self, size);
        self.op(Op::Mul, &[sign, result])
    }

    fn round_even(&mut self, x: Value) -> Value {
        let (nearest, fraction, half) =
            (self.op(Op::Round, &[x]), self.op(Op::Fract, &[x]), self.by(Op::Mul, x, 0.5f32));
        let pairs = self.op(Op::Round, &[half]);
        let (is_tie, even) = (self.by(Op::Equal, fraction, 0.5f32), self.by(Op::Mul, pairs, 2));
        self.select(is_tie, even, nearest)
    }

    fn hyperbolic(&mut self, op: Op, x: Value) -> Value {
        let log_of_sum = |e: &mut Self, x: Value, step: i32| {
            let square = e.op(Op::Mul, &[x, x]);
            let moved = e.by(Op::Add, square, step);
            let root = e.op(Op::Sqrt, &[moved]);
            let sum = e.op(Op::Add, &[x, root]);
            e.op(Op::Log, &[sum])
        };
        let doubled = match op {
            Op::Asinh => return self.on_magnitude(x, |e, size| log_of_sum(e, size, 1)),
            Op::Acosh => return log_of_sum(self, x, -1),
            Op::Tanh => {
                // Beyond this the result is 1 to the last bit, and the powers would overflow.
                let bounded = self.chain(x, &[(Op::Max, -10), (Op::Min, 10)]);
                let parts = [Op::Sinh, Op::Cosh].map(|op| self.op(op, &[bounded]));
                return self.op(Op::Div, &parts);
            }
            Op::Atanh => {
                let one = self.like(x, 1);
                let parts = [Op::Add, Op::Sub].map(|op| self.op(op, &[one, x]));
                let ratio = self.op(Op::Div, &parts);
                self.op(Op::Log, &[ratio])
            }
            _ => {
                let powers = [x, self.op(Op::Negate, &[x])].map(|it| self.op(Op::Exp, &[it]));
                self.op(if op == Op::Sinh { Op::Sub } else { Op::Add }, &powers)
            }
        };
        self.by(Op::Mul, doubled, 0.5f32)
    }

    /// Multiplies by two powers, because one alone may overflow where the product does not.
    fn ldexp(&mut self, x: Value, exponent: Value) -> Value {
        let exponent = self.convert(exponent, Scalar::I32);
        let half = self.by(Op::Div, exponent, 2);
        let rest = self.op(Op::Sub, &[exponent, half]);
        let mut product = x;
        for part in [half, rest] {
            let power = self.power_of_two(part, self.b.type_of(x));
            product = self.op(Op::Mul, &[product, power]);
        }
        product
    }

    fn power_of_two(&mut self, exponent: Value, ty: Type) -> Value {
        let scalar = ty.scalar().unwrap_or(Scalar::F32);
        if scalar != Scalar::F64 {
            let exponent = self.convert(exponent, scalar);
            return self.op(Op::Exp2, &[exponent]);
        }
        // No target has `exp2` of doubles.
        let field = self.chain(exponent, &[(Op::Add, 1023), (Op::Max, 0), (Op::Min, 2046), (Op::ShiftLeft, 20)]);
        let high = self.reinterpret(field, Scalar::U32);
        self.assemble(ty, |e, lane| {
            let (low, high) = (e.b.number(0u32), e.b.extract(high, lane));
            e.join_double(low, high)
        })
    }

    fn join_double(&mut self, low: Value, high: Value) -> Value {
        let words = self.b.construct(WORD_PAIR, &[low, high]);
        self.emit(Op::Bitcast, Type::of(Scalar::F64), &[words])
    }

    /// Reads the fields of a float. Numbers too small to be normal count as zero.
    fn frexp(&mut self, op: Op, x: Value, ty: Type) -> Value {
        let from = self.b.type_of(x);
        let scalar = from.scalar().unwrap_or(Scalar::F32);
        if scalar == Scalar::F64 && from.is_vector() {
            return self.per_lane(op, ty, &[x]);
        }
        // The word that holds the exponent: where its field starts there, and that field for numbers from 0.5 to 1.
        let (words, top, start, half) = if scalar == Scalar::F64 {
            let words = self.emit(Op::Bitcast, WORD_PAIR, &[x]);
            (Some(words), self.b.extract(words, 1), 20, 1022u32)
        } else {
            let wide = self.convert(x, Scalar::F32);
            (None, self.reinterpret(wide, Scalar::U32), 23, 126)
        };
        let mask = u32::MAX >> 1 >> start;
        let field = self.chain(top, &[(Op::ShiftRight, start), (Op::And, mask)]);
        let is_zero = self.by(Op::Equal, field, 0);
        if op == Op::Exponent {
            let field = self.reinterpret(field, Scalar::I32);
            let exponent = self.by(Op::Sub, field, half);
            return self.select(is_zero, field, exponent);
        }
        let top = self.chain(top, &[(Op::And, !(mask << start)), (Op::Or, half << start)]);
        let significand = match words {
            Some(words) => {
                let low = self.b.extract(words, 0);
                self.join_double(low, top)
            }
            None => {
                let wide = self.reinterpret(top, Scalar::F32);
                self.convert(wide, scalar)
            }
        };
        self.select(is_zero, x, significand)
    }

    fn quantize(&mut self, x: Value) -> Value {
        let rounded = self.assemble(self.b.type_of(x), |e, lane| {
            let lane = e.b.extract(x, lane);
            let pair = e.b.resize(lane, 2);
            let packed = e.op(Op::PackHalf2x16, &[pair]);
            let pair = e.op(Op::UnpackHalf2x16, &[packed]);
            e.b.extract(pair, 0)
        });
        let size = self.op(Op::Abs, &[rounded]);
        let (is_subnormal, zero) = (self.by(Op::Less, size, 2f32.powi(-14)), self.by(Op::Mul, rounded, 0));
        self.select(is_subnormal, zero, rounded)
    }
}
