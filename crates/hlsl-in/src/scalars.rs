//! The numeric types: their names, and the rules by which they mix.

use ir::Scalar;
use sema::{Base, Domain, Flavor, Shape, Type};

use crate::Options;
use crate::dialect::Rules;

pub const PACKED_SIGNED: Base = Base { scalar: Scalar::U32, flavor: Flavor::Packed { is_signed: true } };
pub const PACKED_UNSIGNED: Base = Base { scalar: Scalar::U32, flavor: Flavor::Packed { is_signed: false } };

/// The built-in type called `name` that is neither an object nor a template, such as `min16float3x2`.
pub fn named(name: &str, options: &Options) -> Option<Type> {
    let digit = |byte: u8| byte - b'0';
    let (stem, shape) = match *name.as_bytes() {
        [b'v', b'o', b'i', b'd'] => return Some(Type::Void),
        [b's', b't', b'r', b'i', b'n', b'g'] => return Some(Type::String),
        [ref stem @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (stem, Shape::Matrix { vectors: digit(rows), lanes: digit(columns) })
        }
        [ref stem @ .., lanes @ b'1'..=b'4'] => (stem, Shape::Vector(digit(lanes))),
        ref stem => (stem, Shape::Scalar),
    };
    let narrow = |narrow: Scalar, wide: Scalar, flavor| {
        if !options.enable_16bit_types {
            return Base { scalar: wide, flavor };
        }
        // Nothing is left to relax, but the type still ranks below a true 16-bit one.
        let flavor = if flavor == Flavor::Relaxed { Flavor::Nominal(15) } else { flavor };
        Base { scalar: narrow, flavor }
    };
    // In DXIL, these have the one minimum precision that there is.
    let is_minimum = options.is_for_direct3d() && !options.enable_16bit_types;
    let least = |bits| if is_minimum { Flavor::Least(bits) } else { Flavor::Nominal(bits) };
    let base = match stem {
        b"bool" => Scalar::Bool.into(),
        b"int" | b"int32_t" => Scalar::I32.into(),
        b"uint" | b"dword" | b"uint32_t" => Scalar::U32.into(),
        b"int8_t4_packed" => PACKED_SIGNED,
        b"uint8_t4_packed" => PACKED_UNSIGNED,
        b"float" | b"float32_t" => Scalar::F32.into(),
        b"double" | b"float64_t" => Scalar::F64.into(),
        b"int64_t" => Scalar::I64.into(),
        b"uint64_t" => Scalar::U64.into(),
        b"half" => half(options),
        b"min16float" => narrow(Scalar::F16, Scalar::F32, Flavor::Relaxed),
        b"min10float" => narrow(Scalar::F16, Scalar::F32, least(10)),
        b"min16int" => narrow(Scalar::I16, Scalar::I32, Flavor::Relaxed),
        b"min12int" => narrow(Scalar::I16, Scalar::I32, least(12)),
        b"min16uint" => narrow(Scalar::U16, Scalar::U32, Flavor::Relaxed),
        b"float16_t" if options.enable_16bit_types => Scalar::F16.into(),
        b"int16_t" if options.enable_16bit_types => Scalar::I16.into(),
        b"uint16_t" if options.enable_16bit_types => Scalar::U16.into(),
        _ => return None,
    };
    let base = if options.rules().ignores_minimum_precision {
        base.scalar.into()
    } else {
        base
    };
    Some(Type::Numeric(base, shape))
}

/// Unless 16-bit types are enabled, it is a `float` that ranks between `min16float` and `float`.
pub fn half(options: &Options) -> Base {
    if options.enable_16bit_types {
        Scalar::F16.into()
    } else {
        Base { scalar: Scalar::F32, flavor: Flavor::Nominal(24) }
    }
}

/// The scalar as the user would write it.
pub fn name(base: Base) -> &'static str {
    match (base.flavor, base.scalar) {
        (Flavor::Literal, _) => name(concrete(base)),
        (Flavor::Nominal(10) | Flavor::Least(10), _) => "min10float",
        (Flavor::Nominal(12) | Flavor::Least(12), _) => "min12int",
        (Flavor::Nominal(24), _) => "half",
        (Flavor::Packed { is_signed: true }, _) => "int8_t4_packed",
        (Flavor::Packed { is_signed: false }, _) => "uint8_t4_packed",
        (Flavor::Relaxed, Scalar::F32) => "min16float",
        (Flavor::Relaxed, Scalar::I32) => "min16int",
        (Flavor::Relaxed, Scalar::U32) => "min16uint",
        (_, Scalar::F16) => "half",
        (_, scalar) => scalar.glsl_name(),
    }
}

/// What a literal becomes where nothing asks for a type.
pub fn concrete(base: Base) -> Base {
    match base.flavor {
        Flavor::Literal if base.scalar.is_float() => Scalar::F32.into(),
        Flavor::Literal => Scalar::I32.into(),
        _ => base,
    }
}

/// `ty`, with a literal's scalars made [`concrete`].
pub fn made_concrete(ty: Type) -> Type {
    match ty.base() {
        Some(base) => ty.with_base(concrete(base)),
        None => ty,
    }
}

/// What arithmetic makes of a boolean, an enumeration or packed bytes.
pub fn promoted(base: Base) -> Base {
    match base.flavor {
        _ if base.scalar == Scalar::Bool => Scalar::I32.into(),
        Flavor::Named(_) | Flavor::Packed { .. } => base.scalar.into(),
        _ => base,
    }
}

/// The bits that a value is sure to keep.
pub fn precision(base: Base) -> u32 {
    match base.flavor {
        _ if base.scalar == Scalar::Bool => 1,
        Flavor::Relaxed => 16,
        Flavor::Nominal(bits) | Flavor::Least(bits) => bits.into(),
        _ => concrete(base).scalar.bits(),
    }
}

/// The type in which two operands meet: floats beat integers, then the wider wins, then the unsigned. In DXC, two
/// integers are unsigned if either is, even the narrower.
pub fn common_base(a: Base, b: Base, rules: &Rules) -> Base {
    if a == b {
        return a;
    }
    if a.flavor == Flavor::Literal && b.flavor != Flavor::Literal {
        return beside_literal(b, a);
    }
    if b.flavor == Flavor::Literal && a.flavor != Flavor::Literal {
        return beside_literal(a, b);
    }
    let rank = |base: Base| (base.scalar.is_float(), precision(base), base.scalar.is_unsigned());
    let (greater, lesser) = if rank(a) >= rank(b) { (promoted(a), b) } else { (promoted(b), a) };
    if rules.spreads_unsignedness && greater.scalar.is_signed() && lesser.scalar.is_unsigned() {
        return Base { scalar: greater.scalar.to_unsigned(), ..greater };
    }
    greater
}

/// A literal takes the type of the other operand, unless that would lose its fraction.
fn beside_literal(typed: Base, literal: Base) -> Base {
    if literal.scalar.is_float() && !typed.scalar.is_float() {
        concrete(literal)
    } else {
        promoted(typed)
    }
}

/// The shape in which two operands meet: a scalar is widened, and otherwise the larger is truncated.
pub fn common_shape(a: Shape, b: Shape) -> Option<Shape> {
    if a == b || b == Shape::Scalar {
        return Some(a);
    }
    if a.count() == 1 {
        return Some(b);
    }
    if b.count() == 1 {
        return Some(a);
    }
    if a.is_matrix() && b.is_matrix() {
        let fits_in =
            |inner: Shape, outer: Shape| inner.extent().0 <= outer.extent().0 && inner.extent().1 <= outer.extent().1;
        return if fits_in(a, b) { Some(a) } else { fits_in(b, a).then_some(b) };
    }
    // Even a `float4` and a `float2x2` meet.
    if a.count() == b.count() {
        return Some(a);
    }
    if a.is_grid() || b.is_grid() {
        return None;
    }
    Some(if a.count() < b.count() { a } else { b })
}

/// The member of `domain` that an intrinsic's argument is converted to.
pub fn settle(base: Base, domain: Domain) -> Option<Base> {
    let base = if let Flavor::Named(_) | Flavor::Packed { .. } = base.flavor {
        promoted(base)
    } else {
        concrete(base)
    };
    let preferred = match base.scalar {
        Scalar::Bool => [Scalar::I32, Scalar::U32, Scalar::F32],
        scalar if scalar.is_unsigned() => [Scalar::U32, scalar.to_signed(), Scalar::F32],
        scalar if scalar.is_signed() => [Scalar::I32, scalar.to_unsigned(), Scalar::F32],
        _ => [Scalar::F32, Scalar::I32, Scalar::U32],
    };
    let others = preferred.into_iter().chain([Scalar::I32, Scalar::F16]).map(Base::from);
    [base].into_iter().chain(others).find(|base| domain.contains(base.scalar))
}
