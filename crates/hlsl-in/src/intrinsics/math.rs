//! Arithmetic, geometry and logic.

use base::Result;
use ir::{Builder, Lanes, Number, Op, Scalar, Value};
use sema::Type;

use super::Action::{self, Formula, Pure};
use super::{Call, Group, table};

/// Of rows that fit alike the first wins, so the products of matrices come before the other forms of `mul`.
pub(super) const GROUPS: &[Group] = &[Group {
    receiver: None,
    rows: table! {
        "mul" "T<b> (T<a>, T<ab>) number" => Pure(multiply);
        "mul" "T<a> (T<ab>, T<b>) number" => Pure(multiply);
        "mul" "T<ac> (T<ab>, T<bc>) number" => Pure(multiply);
        "mul" "T (T<a>, T<a>) number" => Action::Op(Op::Dot);
        "mul" "T* (T, T*) number" => Action::Op(Op::Mul);
        "mul" "T* (T*, T) number" => Action::Op(Op::Mul);
        "dot" "T (T#, T#) number" => Action::Op(Op::Dot);
        "saturate" "T* (T*) floating" => Pure(saturate);
        "lerp" "T* (T*, T*, T*) floating" => Action::Op(Op::Mix);
        "min" "T* (T*, T*) number" => Pure(|call| ordering(call, Op::Min, Op::MinNumber));
        "max" "T* (T*, T*) number" => Pure(|call| ordering(call, Op::Max, Op::MaxNumber));
        "clamp" "T* (T*, T*, T*) number" => Pure(|call| ordering(call, Op::Clamp, Op::ClampNumber));
        "abs" "T* (T*) number" => Action::Op(Op::Abs);
        "normalize" "T# (T#) floating" => Action::Op(Op::Normalize);
        "length" "T (T#) floating" => Action::Op(Op::Length);
        "distance" "T (T#, T#) floating" => Action::Op(Op::Distance);
        "cross" "T3 (T3, T3) floating" => Action::Op(Op::Cross);
        "reflect" "T# (T#, T#) floating" => Action::Op(Op::Reflect);
        "refract" "T# (T#, T#, T) floating" => Action::Op(Op::Refract);
        "faceforward" "T# (T#, T#, T#) floating" => Action::Op(Op::FaceForward);
        "transpose" "T<ba> (T<ab>)" => Pure(transpose);
        "determinant" "T (T<aa>) floating" => Formula(|b, x| if b.type_of(x[0]).is_scalar() { x[0] } else { b.op(Op::Determinant, x) });
        "any" "bool (bool*)" => Pure(|call| reduce(call, Op::Any, Op::Or));
        "all" "bool (bool*)" => Pure(|call| reduce(call, Op::All, Op::And));
        "equal aggregates" "bool (@x, @x)" => Pure(equal_aggregates);
        "and" "bool* (bool*, bool*)" => Action::Op(Op::And);
        "or" "bool* (bool*, bool*)" => Action::Op(Op::Or);
        "select" "T* (bool*, T*, T*)" => Action::Op(Op::Select);
        "sign" "int* (T*) number" => Formula(sign);
        "mad" "T* (T*, T*, T*) number" => Formula(|b, x| { let product = b.op(Op::Mul, &x[..2]); b.op(Op::Add, &[product, x[2]]) });
        "fma" "T* (T*, T*, T*) floating" => Action::Op(Op::Fma);
        "rcp" "T* (T*) floating" => Formula(|b, x| { let one = b.constant(b.type_of(x[0]), 1); b.op(Op::Div, &[one, x[0]]) });
        "step" "T* (T*, T*) floating" => Action::Op(Op::Step);
        "smoothstep" "T* (T*, T*, T*) floating" => Action::Op(Op::SmoothStep);
        "floor" "T* (T*) floating" => Action::Op(Op::Floor);
        "ceil" "T* (T*) floating" => Action::Op(Op::Ceil);
        "trunc" "T* (T*) floating" => Action::Op(Op::Trunc);
        "round" "T* (T*) floating" => Action::Op(Op::RoundEven);
        "frac" "T* (T*) floating" => Action::Op(Op::Fract);
        "fmod" "T* (T*, T*) floating" => Action::Op(Op::Rem);
        "modf" "T* (T*, out T*) floating" => Pure(modf);
        "frexp" "T* (T*, out T*) floating" => Pure(frexp);
        "ldexp" "T* (T*, T*) real" => Formula(|b, x| { let scale = b.op(Op::Exp2, &x[1..]); b.op(Op::Mul, &[x[0], scale]) });
        "sqrt" "T* (T*) floating" => Action::Op(Op::Sqrt);
        "rsqrt" "T* (T*) floating" => Action::Op(Op::InverseSqrt);
        "pow" "T* (T*, T*) real" => Action::Op(Op::Pow);
        "exp" "T* (T*) real" => Action::Op(Op::Exp);
        "exp2" "T* (T*) real" => Action::Op(Op::Exp2);
        "log" "T* (T*) real" => Action::Op(Op::Log);
        "log2" "T* (T*) real" => Action::Op(Op::Log2);
        "log10" "T* (T*) real" => Formula(|b, x| { let log = b.op(Op::Log2, x); scale(b, log, std::f64::consts::LOG10_2) });
        "radians" "T* (T*) real" => Action::Op(Op::Radians);
        "degrees" "T* (T*) real" => Action::Op(Op::Degrees);
        "sin" "T* (T*) real" => Action::Op(Op::Sin);
        "cos" "T* (T*) real" => Action::Op(Op::Cos);
        "tan" "T* (T*) real" => Action::Op(Op::Tan);
        "sincos" "void (T*, out T*, out T*) real" => Pure(sincos);
        "asin" "T* (T*) real" => Action::Op(Op::Asin);
        "acos" "T* (T*) real" => Action::Op(Op::Acos);
        "atan" "T* (T*) real" => Action::Op(Op::Atan);
        "atan2" "T* (T*, T*) real" => Action::Op(Op::Atan2);
        "sinh" "T* (T*) real" => Action::Op(Op::Sinh);
        "cosh" "T* (T*) real" => Action::Op(Op::Cosh);
        "tanh" "T* (T*) real" => Action::Op(Op::Tanh);
        "isnan" "bool* (T*) floating" => Action::Op(Op::IsNan);
        "isinf" "bool* (T*) floating" => Action::Op(Op::IsInfinite);
        "isfinite" "bool* (T*) floating" => Formula(is_finite);
        "isnormal" "bool* (T*) floating" => Formula(is_normal);
        "lit" "T4 (T, T, T) real" => Formula(lit);
        "dst" "T4 (T4, T4) number" => Formula(distance_vector);
        "dot2add" "float (T2, T2, float) real" => Formula(dot2add);
    },
}];

/// `value` times a constant, which is rounded once, to the value's type.
pub fn scale(b: &mut Builder<'_>, value: Value, factor: f64) -> Value {
    let factor = b.constant(b.type_of(value), Number::from_float(Scalar::F64, factor));
    b.op(Op::Mul, &[value, factor])
}

/// Direct3D's `min` and its kin give the operand that is a number.
fn ordering(call: &mut Call<'_, '_>, plain: Op, for_floats: Op) -> Result<Value> {
    let minds_nan = call.ty.scalar().is_some_and(Scalar::is_float) && !call.intrinsics.options.finite_math;
    call.map(|b, x| b.op(if minds_nan { for_floats } else { plain }, x))
}

fn saturate(call: &mut Call<'_, '_>) -> Result<Value> {
    call.map(|b, x| {
        let [zero, one] = [0, 1].map(|bound| b.constant(b.type_of(x[0]), bound));
        b.op(Op::Clamp, &[x[0], zero, one])
    })
}

/// `mul` with a matrix.
fn multiply(call: &mut Call<'_, '_>) -> Result<Value> {
    let left = call.value(0)?;
    let right = call.value(1)?;
    let left_type = call.type_of(0);
    let right_type = call.type_of(1);
    // The IR has matrices only of floats, and of two rows and columns at least.
    let is_native = |ty: Type| ty.shape().is_grid() || !ty.shape().is_matrix() && ty.shape().count() > 1;
    if is_native(left_type) && is_native(right_type) && left_type.scalar().is_some_and(Scalar::is_float) {
        // HLSL's rows are the IR's columns, so the operands change places.
        return Ok(call.l.b.op(Op::MatrixMul, &[right, left]));
    }
    let lefts = scalars_of(call, left, left_type)?;
    let rights = scalars_of(call, right, right_type)?;
    let inner = left_type.shape().extent().1 as usize;
    let columns = rights.len() / inner;
    let b = &mut call.l.b;
    let mut sums = Vec::new();
    for row in lefts.chunks(inner) {
        for column in 0..columns {
            let factors = row.iter().zip(rights[column..].iter().step_by(columns));
            let products: Vec<_> = factors.map(|(&x, &y)| b.op(Op::Mul, &[x, y])).collect();
            sums.extend(products.into_iter().reduce(|sum, next| b.op(Op::Add, &[sum, next])));
        }
    }
    call.l.fill(call.ty, &mut sums.into_iter())
}

/// Those of a matrix come row by row.
fn scalars_of(call: &mut Call<'_, '_>, value: Value, ty: Type) -> Result<Vec<Value>> {
    let mut scalars = Vec::new();
    call.l.leaves(value, ty, &mut scalars)?;
    Ok(scalars)
}

/// A matrix that the IR keeps as a vector or an array is rearranged scalar by scalar.
fn transpose(call: &mut Call<'_, '_>) -> Result<Value> {
    let value = call.value(0)?;
    if call.l.b.type_of(value).is_matrix() {
        return Ok(call.l.b.op(Op::Transpose, &[value]));
    }
    let from = call.type_of(0);
    let scalars = scalars_of(call, value, from)?;
    let columns = from.shape().extent().1 as usize;
    let mut by_columns = (0..columns).flat_map(|column| scalars[column..].iter().step_by(columns).copied());
    call.l.fill(call.ty, &mut by_columns)
}

/// `any` or `all`: the rows of a matrix are merged by `between`, and then the lanes by `within`.
fn reduce(call: &mut Call<'_, '_>, within: Op, between: Op) -> Result<Value> {
    let value = call.value(0)?;
    let shape = call.type_of(0).shape();
    let b = &mut call.l.b;
    let rows: Vec<_> = if shape.is_grid() {
        (0..shape.extent().0).map(|row| b.extract(value, row)).collect()
    } else {
        vec![value]
    };
    let merged = rows.into_iter().reduce(|all, row| b.op(between, &[all, row])).unwrap_or(value);
    Ok(b.op(within, &[merged]))
}

/// `==` on two structs or arrays.
fn equal_aggregates(call: &mut Call<'_, '_>) -> Result<Value> {
    let values = call.values()?;
    let ty = call.type_of(0);
    if call.l.types.summary(ty).holds_objects {
        return call.error("resources cannot be compared");
    }
    let mut scalars = Vec::new();
    for value in values {
        call.l.leaves(value, ty, &mut scalars)?;
    }
    let (lefts, rights) = scalars.split_at(scalars.len() / 2);
    let b = &mut call.l.b;
    let mut all = b.number(true);
    for (&left, &right) in lefts.iter().zip(rights) {
        let equal = b.op(Op::Equal, &[left, right]);
        all = b.op(Op::And, &[all, equal]);
    }
    Ok(all)
}

/// In HLSL the sign is an `int` whatever it is the sign of.
fn sign(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let is_unsigned = b.type_of(x[0]).scalar().is_some_and(Scalar::is_unsigned);
    let sign = if is_unsigned { b.convert(x[0], Scalar::Bool) } else { b.op(Op::Sign, x) };
    b.convert(sign, Scalar::I32)
}

/// The whole part is rounded towards zero, so both parts have the argument's sign.
fn modf(call: &mut Call<'_, '_>) -> Result<Value> {
    let value = call.value(0)?;
    let whole = call.l.map(call.ty, &[value], |b, x| b.op(Op::Trunc, x));
    call.give(1, whole, call.ty)?;
    Ok(call.l.map(call.ty, &[value, whole], |b, x| b.op(Op::Sub, x)))
}

/// The IR's exponent is an integer, which is converted on its way to the argument.
fn frexp(call: &mut Call<'_, '_>) -> Result<Value> {
    let value = call.value(0)?;
    let exponents = call.ty.with_base(Scalar::I32);
    let exponent = call.l.map(exponents, &[value], |b, x| b.op(Op::Exponent, x));
    call.give(1, exponent, exponents)?;
    Ok(call.l.map(call.ty, &[value], |b, x| b.op(Op::Significand, x)))
}

/// Both results are computed before either is written, since one may go to the angle.
fn sincos(call: &mut Call<'_, '_>) -> Result<Value> {
    let angle = call.value(0)?;
    let ty = call.type_of(0);
    let [sine, cosine] = [Op::Sin, Op::Cos].map(|op| call.l.map(ty, &[angle], |b, x| b.op(op, x)));
    call.l.assign_all(&call.arguments[1..], &[sine, cosine], ty)?;
    Ok(call.l.nothing())
}

fn is_finite(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let tests = [Op::IsNan, Op::IsInfinite].map(|op| b.op(op, x));
    let either = b.op(Op::Or, &tests);
    b.op(Op::Not, &[either])
}

/// Whether it is finite and no less in size than the least normal number.
fn is_normal(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let ty = b.type_of(x[0]);
    let least = match ty.scalar() {
        Some(Scalar::F16) => 1.0 / 16384.0,
        Some(Scalar::F32) => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    };
    let size = b.op(Op::Abs, x);
    let least = b.constant(ty, Number::from_float(Scalar::F64, least));
    let tests = [b.op(Op::GreaterEqual, &[size, least]), is_finite(b, x)];
    b.op(Op::And, &tests)
}

/// The ambient, diffuse and specular factors, from `n·l`, `n·h` and an exponent.
fn lit(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let ty = b.type_of(x[0]);
    let [zero, one] = [0, 1].map(|number| b.constant(ty, number));
    let diffuse = b.op(Op::Max, &[x[0], zero]);
    let least = b.op(Op::Min, &x[..2]);
    let shine = b.op(Op::Pow, &x[1..]);
    let is_dark = b.op(Op::Less, &[least, zero]);
    let specular = b.select(is_dark, zero, shine);
    b.construct(ty.with_lanes(4), &[one, diffuse, specular, one])
}

/// `dst(a, b)`, which is `(1, a.y * b.y, a.z, b.w)`.
fn distance_vector(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let ty = b.type_of(x[0]);
    let factors = [b.extract(x[0], 1), b.extract(x[1], 1)];
    let lanes = [
        b.constant(ty.with_lanes(1), 1),
        b.op(Op::Mul, &factors),
        b.extract(x[0], 2),
        b.swizzle(x[1], Lanes::range(3, 1)),
    ];
    b.construct(ty, &lanes)
}

/// The halves are multiplied as floats, so that the products keep their precision.
fn dot2add(b: &mut Builder<'_>, x: &[Value]) -> Value {
    let widened = [x[0], x[1]].map(|half| b.convert(half, Scalar::F32));
    let dot = b.op(Op::Dot, &widened);
    b.op(Op::Add, &[dot, x[2]])
}
