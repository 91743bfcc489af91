//! MSL's literals and declarations of variables.

use base::{Result, Span};
use ir::{Inst, Number, Scalar, Type, Value};

use super::arguments::Arguments;
use super::rays;
use super::types::Types;
use crate::common::{Aggregates, Context, Declared, Dialect, Form, LineDirectives, put, write_literal};

pub struct Msl<'a> {
    pub types: Types<'a>,
    pub arguments: &'a Arguments,
    pub lines: LineDirectives<'a>,
}

impl Dialect for Msl<'_> {
    fn aggregates(&self) -> Aggregates {
        Aggregates::TypedBraces
    }

    fn spell(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        self.spell_instruction(context, inst)
    }

    fn write_type(&mut self, ty: Type, out: &mut String) -> Result<()> {
        // A pointer is spelt as the place that it points to, so that is the type which a cast of one names.
        let types = &self.types.program.module.types;
        self.types
            .write(if types.is_logical_pointer(ty) { types.pointee(ty) } else { ty }, out)
    }

    fn write_declaration(
        &mut self,
        context: Context<'_>,
        _: Declared,
        value: Value,
        name: &str,
        out: &mut String,
    ) -> Result<()> {
        let (ty, _) = context.declared_type(value);
        if let Some(element) = rays::element_of_list(context.module, ty) {
            put!(out, "{} {name}{}", self.types.name(element)?, context.program().dimensions(ty));
            return Ok(());
        }
        self.types.write(ty, out)?;
        out.extend([" ", name]);
        Ok(())
    }

    fn write_number(&mut self, number: Number, out: &mut String) -> Result<()> {
        let scalar = number.scalar();
        let value = number.to_integer();
        let name = self.types.scalar(scalar)?;
        match scalar {
            Scalar::Bool => write_literal(number, "", out),
            Scalar::F32 if number.to_float().is_finite() => write_literal(number, "", out),
            Scalar::F16 if number.to_float().is_finite() => write_literal(number, "h", out),
            Scalar::F32 => put!(out, "as_type<float>({:#x}u)", number.bits()),
            Scalar::F16 => put!(out, "as_type<half>(ushort({:#x}))", number.bits()),
            Scalar::I32 if value == i32::MIN.into() => out.push_str("(-2147483647 - 1)"),
            Scalar::I64 if value == i64::MIN.into() => out.push_str("(-9223372036854775807l - 1)"),
            Scalar::I32 => write_literal(number, "", out),
            Scalar::U32 => write_literal(number, "u", out),
            Scalar::I64 => write_literal(number, "l", out),
            Scalar::U64 => write_literal(number, "ul", out),
            _ => put!(out, "{name}({value})"),
        }
        Ok(())
    }

    fn write_null(&mut self, ty: Type, out: &mut String) -> Result<()> {
        put!(out, "static_cast<{}>(nullptr)", self.types.name(ty)?);
        Ok(())
    }

    fn write_line_directive(&mut self, span: Span, out: &mut String) {
        self.lines.write(span, out);
    }
}
