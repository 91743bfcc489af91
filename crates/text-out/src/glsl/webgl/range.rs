//! What is known of a scalar: that it lies between two numbers. A boolean lies between 0 and 1.

use ir::{Number, Op, Scalar};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub fn of(number: Number) -> Self {
        let value = if number.scalar().is_float() {
            number.to_float()
        } else {
            number.to_integer() as f64
        };
        Self::around([value])
    }

    fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let mut range = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
        for value in values {
            if value.is_nan() {
                return Self::ANY;
            }
            range = Self { low: range.low.min(value), high: range.high.max(value) };
        }
        range
    }

    pub fn join(self, other: Self) -> Self {
        Self::around([self.low, self.high, other.low, other.high])
    }

    pub fn exact(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    /// Whether a number is sure to count as true, or as false.
    pub fn truth(self) -> Option<bool> {
        if self.exact() == Some(0.0) {
            Some(false)
        } else {
            (!self.holds_zero()).then_some(true)
        }
    }

    fn holds_zero(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    /// For an `operation` that has its extremes at the ends of its operands.
    fn combine(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        Self::around([
            operation(self.low, other.low),
            operation(self.low, other.high),
            operation(self.high, other.low),
            operation(self.high, other.high),
        ])
    }

    fn map(self, operation: fn(f64) -> f64) -> Self {
        Self::around([operation(self.low), operation(self.high)])
    }

    fn test(is_sure: bool, is_impossible: bool) -> Self {
        Self { low: is_sure.into(), high: (!is_impossible).into() }
    }

    /// What is left of the range once its numbers are rounded to a `scalar`, or have overflowed one.
    pub fn within(self, scalar: Scalar) -> Self {
        let (least, most) = match scalar {
            Scalar::F32 => return self.map(|value| f64::from(value as f32)),
            Scalar::Bool => return Self::test(self.truth() == Some(true), self.truth() == Some(false)),
            Scalar::I32 => (i32::MIN.into(), i32::MAX.into()),
            Scalar::U32 => (0.0, u32::MAX.into()),
            _ => return Self::ANY,
        };
        let whole = self.map(f64::trunc);
        if whole.high < least || whole.low > most {
            return Self { low: least, high: most };
        }
        // ESSL 1.00 leaves overflow undefined, so `min(n, 8) - 1` is taken to be at most 7, however low `n` may be.
        Self { low: whole.low.max(least), high: whole.high.min(most) }
    }
}

/// The result of a pure operation on scalars, which is a `scalar`. ESSL 1.00 promises no NaN, so none is allowed for.
pub fn evaluate(op: Op, scalar: Scalar, operands: &[Range]) -> Range {
    let is_bool = scalar == Scalar::Bool;
    let range = match (op, operands) {
        (Op::Convert, &[value]) => value,
        (Op::Add, &[left, right]) => left.combine(right, |a, b| a + b),
        (Op::Sub, &[left, right]) => left.combine(right, |a, b| a - b),
        (Op::Mul, &[left, right]) => left.combine(right, |a, b| a * b),
        (Op::Div, &[left, right]) if !right.holds_zero() => left.combine(right, |a, b| a / b),
        (Op::Mod, &[_, right]) if right.low > 0.0 => Range { low: 0.0, high: right.high },
        (Op::Negate, &[value]) => value.map(|a| -a),
        (Op::Abs, &[value]) if value.holds_zero() => Range { low: 0.0, ..value.map(f64::abs) },
        (Op::Abs, &[value]) => value.map(f64::abs),
        (Op::Floor, &[value]) => value.map(f64::floor),
        (Op::Ceil, &[value]) => value.map(f64::ceil),
        (Op::Trunc, &[value]) => value.map(f64::trunc),
        (Op::Round | Op::RoundEven, &[value]) => Range { low: value.low.floor(), high: value.high.ceil() },
        (Op::Fract | Op::Step | Op::SmoothStep, _) => Range { low: 0.0, high: 1.0 },
        (Op::Sin | Op::Cos | Op::Sign, _) => Range { low: -1.0, high: 1.0 },
        (Op::Min | Op::MinNumber, &[left, right]) => left.combine(right, f64::min),
        (Op::Max | Op::MaxNumber, &[left, right]) => left.combine(right, f64::max),
        (Op::Clamp | Op::ClampNumber, &[value, least, most]) => value.combine(least, f64::max).combine(most, f64::min),
        (Op::Select, &[condition, accept, reject]) => match condition.truth() {
            Some(true) => accept,
            Some(false) => reject,
            None => accept.join(reject),
        },
        (Op::And, &[left, right]) if is_bool => left.combine(right, f64::min),
        (Op::Or, &[left, right]) if is_bool => left.combine(right, f64::max),
        (Op::Not, &[value]) if is_bool => value.map(|a| 1.0 - a),
        (Op::Less, &[left, right]) | (Op::Greater, &[right, left]) => {
            Range::test(left.high < right.low, left.low >= right.high)
        }
        (Op::LessEqual, &[left, right]) | (Op::GreaterEqual, &[right, left]) => {
            Range::test(left.high <= right.low, left.low > right.high)
        }
        (Op::Equal | Op::NotEqual, &[left, right]) => {
            let is_same = left.exact().is_some() && left == right;
            let is_apart = left.high < right.low || left.low > right.high;
            if op == Op::Equal {
                Range::test(is_same, is_apart)
            } else {
                Range::test(is_apart, is_same)
            }
        }
        _ => Range::ANY,
    };
    range.within(scalar)
}
