//! The numeric types: their names, and the rules by which they mix.

use ir::Scalar;
use sema::{Base, Domain, Flavor, Shape, Type};

use crate::Options;
use crate::dialect::Rules;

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
    let narrow = |narrow: Scalar, wide: Scalar, flavor| match options.enable_16bit_types {
        true if flavor == Flavor::Relaxed => Base { scalar: narrow, flavor: Flavor::Nominal(15) },
        true => Base { scalar: narrow, flavor },
        false => Base { scalar: wide, flavor },
    };
    // In DXIL, these have the one minimum precision that there is.
    let is_minimum = options.is_for_direct3d() && !options.enable_16bit_types;
    let least = |bits| if is_minimum { Flavor::Least(bits) } else { Flavor::Nominal(bits) };
    let base = match stem {
        b"bool" => Scalar::Bool.into(),
        b"int" | b"int32_t" => Scalar::I32.into(),
        b"uint" | b"dword" | b"uint32_t" | b"int8_t4_packed" | b"uint8_t4_packed" => Scalar::U32.into(),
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
    Some(Type::Numeric(if options.rules().ignores_minimum_precision { base.scalar.into() } else { base }, shape))
}

/// Unless 16-bit types are enabled, it is a `float` that ranks between `min16float` and `float`.
pub fn half(options: &Options) -> Base {
    if options.enable_16bit_types {
        Scalar::F16.into()
    } else {
        Base { scalar: Scalar::F32, flavor: Flavor::Nominal(24) }
    }
}

pub fn name(base: Base) -> &'static str {
    match (base.flavor, base.scalar) {
        (Flavor::Literal, _) => name(concrete(base)),
        (Flavor::Nominal(10) | Flavor::Least(10), _) => "min10float",
        (Flavor::Nominal(12) | Flavor::Least(12), _) => "min12int",
        (Flavor::Nominal(24), _) => "half",
        (Flavor::Relaxed, Scalar::F32) => "min16float",
        (Flavor::Relaxed, Scalar::I32) => "min16int",
        (Flavor::Relaxed, Scalar::U32) => "min16uint",
        (_, scalar) => [
            "bool", "int8_t", "uint8_t", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half", "float",
            "double",
        ][scalar as usize],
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

/// What arithmetic makes of a boolean or an enumeration.
pub fn promoted(base: Base) -> Base {
    match base.flavor {
        _ if base.scalar == Scalar::Bool => Scalar::I32.into(),
        Flavor::Named(_) => base.scalar.into(),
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
    let (a_is_literal, b_is_literal) = (a.flavor == Flavor::Literal, b.flavor == Flavor::Literal);
    let with_literal = |typed: Base, literal: Base| match typed.scalar {
        scalar if literal.scalar.is_float() && !scalar.is_float() => concrete(literal),
        _ => promoted(typed),
    };
    match (a_is_literal, b_is_literal) {
        _ if a == b => a,
        (true, false) => with_literal(b, a),
        (false, true) => with_literal(a, b),
        _ => {
            let rank = |base: Base| (base.scalar.is_float(), precision(base), base.scalar.is_unsigned());
            let (greater, lesser) = if rank(a) >= rank(b) { (promoted(a), b) } else { (promoted(b), a) };
            if rules.spreads_unsignedness && greater.scalar.is_signed() && lesser.scalar.is_unsigned() {
                return Base { scalar: greater.scalar.to_unsigned(), ..greater };
            }
            greater
        }
    }
}

/// The shape in which two operands meet: a scalar is widened, and otherwise the larger is truncated.
pub fn common_shape(a: Shape, b: Shape) -> Option<Shape> {
    let is_line = |shape: Shape| !shape.is_grid();
    match (a, b) {
        _ if a == b || b == Shape::Scalar => Some(a),
        _ if a.count() == 1 => Some(b),
        _ if b.count() == 1 => Some(a),
        (Shape::Matrix { vectors, lanes }, Shape::Matrix { vectors: rows, lanes: columns }) => {
            match (vectors <= rows, lanes <= columns) {
                (true, true) => Some(a),
                _ => (rows <= vectors && columns <= lanes).then_some(b),
            }
        }
        _ if a.count() == b.count() => Some(a),
        _ => (is_line(a) && is_line(b)).then_some(if a.count() < b.count() { a } else { b }),
    }
}

/// The member of `domain` that an intrinsic's argument is converted to.
pub fn settle(base: Base, domain: Domain) -> Option<Base> {
    let base = if let Flavor::Named(_) = base.flavor { promoted(base) } else { concrete(base) };
    let preferred = match base.scalar {
        Scalar::Bool => [Scalar::I32, Scalar::U32, Scalar::F32],
        scalar if scalar.is_unsigned() => [Scalar::U32, scalar.to_signed(), Scalar::F32],
        scalar if scalar.is_signed() => [Scalar::I32, scalar.to_unsigned(), Scalar::F32],
        _ => [Scalar::F32, Scalar::I32, Scalar::U32],
    };
    let others = preferred.into_iter().chain([Scalar::I32, Scalar::F16]).map(Base::from);
    [base].into_iter().chain(others).find(|base| domain.contains(base.scalar))
}
