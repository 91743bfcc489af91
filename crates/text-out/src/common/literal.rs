//! Writes constants.

use base::{Result, Span, limits};
use ir::{Const, ConstKind, Module, Number, Scalar, Type};

use super::{Aggregates, Dialect, Precedence, Program, Syntax, print_operation, put};

/// Writes a finite number, then `suffix`. A float has the shortest digits that give it back, and always a point. An
/// unsigned number is hexadecimal if it is so large that it is likely a pattern of bits.
pub fn write_literal(number: Number, suffix: &str, out: &mut String) {
    let mut floats = zmij::Buffer::new();
    let mut write_float = |text: &str| match text.bytes().position(|byte| matches!(byte, b'.' | b'e')) {
        Some(exponent) if text.as_bytes()[exponent] == b'e' => out.extend([&text[..exponent], ".0", &text[exponent..]]),
        _ => out.push_str(text),
    };
    match number.scalar() {
        Scalar::F64 => write_float(floats.format_finite(number.to_float())),
        Scalar::F16 | Scalar::F32 => write_float(floats.format_finite(number.to_float() as f32)),
        Scalar::Bool => out.push_str(if number.to_bool() { "true" } else { "false" }),
        scalar if scalar.is_unsigned() && number.bits() >= 1 << 24 => put!(out, "{:#x}", number.bits()),
        _ => out.push_str(itoa::Buffer::new().format(number.to_integer() as i64)),
    }
    out.push_str(suffix);
}

/// Writes a count of lanes, rows or columns.
pub fn write_size(size: u32, out: &mut String) {
    out.extend(char::from_digit(size, 10));
}

/// With a constant's id after it, the macro that sets it in a target without specialization. The name is the one that
/// applications define for SPIRV-Cross.
const SPECIALIZATION_MACRO: &str = "SPIRV_CROSS_CONSTANT_ID_";

/// The macro that gives the value of `constant`, whose id is `id`. Where constants share an id, each keeps its own
/// default, so all but the last have a macro of their own.
pub fn specialization_macro(program: Program<'_>, constant: Const, id: u32) -> String {
    match program.twins(constant).iter().rev().position(|&twin| twin == constant) {
        None | Some(0) => format!("{SPECIALIZATION_MACRO}{id}"),
        Some(later) => format!("{SPECIALIZATION_MACRO}{id}_{later}"),
    }
}

/// Defines the macro of a specialization constant as its default, unless the application has defined it.
pub fn write_specialization_macro(
    program: Program<'_>,
    dialect: &mut dyn Dialect,
    constant: Const,
    out: &mut String,
) -> Result<()> {
    let Some(id) = program.specialization_id(constant) else { return Ok(()) };
    let (given, own) = (format!("{SPECIALIZATION_MACRO}{id}"), specialization_macro(program, constant, id));
    put!(out, "#ifndef {given}\n#define {own} ");
    write_definition(program, dialect, constant, out)?;
    if own != given {
        put!(out, "\n#else\n#define {own} {given}");
    }
    out.push_str("\n#endif\n");
    Ok(())
}

/// Writes the name of `constant`, or else its value, and says how tightly the text binds.
pub fn write_constant(
    program: Program<'_>,
    dialect: &mut dyn Dialect,
    constant: Const,
    out: &mut String,
) -> Result<Precedence> {
    let start = out.len();
    match program.names.constants.get(&constant) {
        Some(name) => out.push_str(name),
        None => write_definition(program, dialect, constant, out)?,
    }
    Ok(if matches!(out.as_bytes().get(start), Some(b'-' | b'(')) {
        Precedence::Prefix
    } else {
        Precedence::Postfix
    })
}

/// Ends the declaration of a global variable.
pub fn end_variable(
    program: Program<'_>,
    dialect: &mut dyn Dialect,
    initializer: Option<Const>,
    out: &mut String,
) -> Result<()> {
    if let Some(value) = initializer {
        out.push_str(" = ");
        write_constant(program, dialect, value, out)?;
    }
    out.push_str(";\n");
    Ok(())
}

/// Writes the value of `constant`, even if it has a name. That of a specialization constant is its default.
pub fn write_definition(
    program: Program<'_>,
    dialect: &mut dyn Dialect,
    constant: Const,
    out: &mut String,
) -> Result<()> {
    let module = program.module;
    let ty = module[constant].ty;
    match &module[constant].kind {
        &ConstKind::Number(number) => dialect.write_number(number, out),
        &ConstKind::Specialization(spec) => dialect.write_number(module.specializations[spec].default, out),
        ConstKind::Zero | ConstKind::Undefined => write_zero(program, dialect, ty, out),
        ConstKind::Operation(op, operands) => print_operation(program, dialect, *op, ty, operands, out),
        ConstKind::Composite(parts) => {
            let is_splat =
                ty.is_vector() && dialect.aggregates() != Aggregates::Braces && parts.iter().all(|&it| it == parts[0]);
            write_parts(dialect, ty, if is_splat { 1 } else { parts.len() as u32 }, out, |dialect, index, out| {
                write_constant(program, dialect, parts[index as usize], out).map(drop)
            })
        }
    }
}

fn write_zero(program: Program<'_>, dialect: &mut dyn Dialect, ty: Type, out: &mut String) -> Result<()> {
    let module = program.module;
    match (ty.scalar(), dialect.aggregates()) {
        (Some(scalar), _) if ty.is_scalar() => dialect.write_number(Number::from_bits(scalar, 0), out),
        _ if module.types.as_pointer(ty).is_some() => dialect.write_null(ty, out),
        _ if dialect.syntax() == Syntax::Wgsl => {
            dialect.write_type(ty, out)?;
            out.push_str("()");
            Ok(())
        }
        (_, Aggregates::Braces) if !module.types.is_array(ty) => {
            out.push('(');
            dialect.write_type(ty, out)?;
            out.extend([")", zero_to_cast(module, [ty])]);
            Ok(())
        }
        (None, Aggregates::TypedBraces) => {
            dialect.write_type(ty, out)?;
            out.push_str("{}");
            Ok(())
        }
        _ => {
            let count = if ty.is_vector() { 1 } else { module.part_count(ty).unwrap_or(1).max(1) };
            write_parts(dialect, ty, count, out, |dialect, index, out| {
                write_zero(program, dialect, module.types.part(ty, index).unwrap_or(Type::I32), out)
            })
        }
    }
}

/// The zero that HLSL casts to a value which holds `types`. glslang cannot make a half of an integer.
pub fn zero_to_cast(module: &Module, types: impl IntoIterator<Item = Type>) -> &'static str {
    let holds_half = |ty| module.types.contains(ty, |part| part.scalar() == Some(Scalar::F16));
    if types.into_iter().any(holds_half) { "0.0" } else { "0" }
}

fn write_parts(
    dialect: &mut dyn Dialect,
    ty: Type,
    count: u32,
    out: &mut String,
    mut write_part: impl FnMut(&mut dyn Dialect, u32, &mut String) -> Result<()>,
) -> Result<()> {
    let (open, close) = match dialect.aggregates() {
        Aggregates::Braces if ty.scalar().is_none() => ("{ ", " }"),
        Aggregates::TypedBraces if ty.scalar().is_none() => {
            dialect.write_type(ty, out)?;
            ("{", "}")
        }
        _ => {
            dialect.write_type(ty, out)?;
            ("(", ")")
        }
    };
    out.push_str(open);
    let start = out.len();
    for index in 0..count {
        // No part is shorter than a few characters, so the length of the text bounds how many there are.
        limits::EXPANDED_PARTS.check((out.len() - start) / 16, Span::NONE)?;
        out.push_str(if index == 0 { "" } else { ", " });
        write_part(dialect, index, out)?;
    }
    out.push_str(close);
    Ok(())
}
