//! HLSL's types, literals and declarations of variables.

use base::{Diagnostic, HashMap, Name, Result, SideTable, Span};
use ir::{Flags, Global, Inst, Local, Number, Op, Scalar, Type, TypeData, Value};

use super::pipeline::Raised;
use super::signature::Signature;
use super::{Options, Version};
use crate::common::{
    Aggregates, Context, Declared, Dialect, Form, LineDirectives, Program, put, write_literal, write_size, zero_to_cast,
};

pub struct Hlsl<'a> {
    pub program: Program<'a>,
    pub options: &'a Options,
    pub raised: &'a Raised,
    /// The name before the braces of each `cbuffer`.
    pub cbuffers: &'a HashMap<Global, Name>,
    pub signature: &'a Signature,
    pub lines: LineDirectives<'a>,
    /// The locals of the function being written that start as zero.
    pub unassigned: SideTable<Local, bool>,
}

impl Hlsl<'_> {
    /// `T name[2]`
    pub fn declaration(&mut self, ty: Type, name: &str) -> Result<String> {
        let mut text = String::with_capacity(48);
        self.write_typed(ty, name, &mut text).map(|()| text)
    }

    fn write_typed(&mut self, ty: Type, name: &str, out: &mut String) -> Result<()> {
        self.write_type(self.program.module.types.innermost(ty), out)?;
        out.extend([" ", name, &self.program.dimensions(ty)]);
        Ok(())
    }

    /// Small integers are kept in 32 bits, and wrapped after each operation. `half` has 16 bits only if the compiler is
    /// told so, and nothing here depends on that.
    fn scalar(&self, scalar: Scalar) -> Result<&'static str> {
        if scalar.is_integer() && scalar.bits() == 64 {
            self.options.require("a 64-bit integer", Version(6, 0))?;
        }
        Ok(["bool", "int", "uint", "int", "uint", "int", "uint", "int64_t", "uint64_t", "half", "float", "double"]
            [scalar as usize])
    }
}

/// Whether a literal gives the float `number` back. DXC reads one as a double first, and for 7.038531e-26 alone,
/// rounding twice gives a neighbour.
pub fn has_decimal(number: Number) -> bool {
    number.to_float().is_finite() && number.bits() & 0x7fff_ffff != 0x15ae_43fd
}

impl Dialect for Hlsl<'_> {
    fn aggregates(&self) -> Aggregates {
        Aggregates::Braces
    }

    fn spell(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        self.spell_instruction(context, inst)
    }

    fn write_type(&mut self, ty: Type, out: &mut String) -> Result<()> {
        match self.program.module.types.get(ty) {
            TypeData::Void => out.push_str("void"),
            TypeData::Scalar(scalar) => out.push_str(self.scalar(scalar)?),
            TypeData::Vector(scalar, lanes) => {
                out.push_str(self.scalar(scalar)?);
                write_size(lanes, out);
            }
            TypeData::Matrix { scalar, columns, rows } => put!(out, "{}{columns}x{rows}", self.scalar(scalar)?),
            TypeData::Struct(_) => out.push_str(self.program.names.struct_name(ty)?),
            TypeData::AccelerationStructure | TypeData::RayQuery => {
                return Err(Diagnostic::unsupported(Span::NONE, "ray tracing in HLSL"));
            }
            _ => return Err(Diagnostic::unsupported(Span::NONE, "a value of this type in HLSL")),
        }
        Ok(())
    }

    fn write_declaration(
        &mut self,
        context: Context<'_>,
        _: Declared,
        value: Value,
        name: &str,
        out: &mut String,
    ) -> Result<()> {
        out.push_str(if context.is_precise(value) { "precise " } else { "" });
        self.write_typed(context.declared_type(value).0, name, out)
    }

    fn write_start_value(&mut self, context: Context<'_>, local: Local, out: &mut String) -> Result<()> {
        let (module, ty) = (context.module, context.declared_type(local.into()).0);
        // glslang cannot cast to an array.
        if !self.unassigned[local] || self.options.vulkan_attributes && module.types.is_array(ty) {
            return Ok(());
        }
        out.push_str(" = ");
        if let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) {
            return self.write_number(Number::from_bits(scalar, 0), out);
        }
        let element = self.type_name(module.types.innermost(ty))?;
        put!(out, "({element}{}){}", self.program.dimensions(ty), zero_to_cast(module, [ty]));
        Ok(())
    }

    fn write_number(&mut self, number: Number, out: &mut String) -> Result<()> {
        let (scalar, value) = (number.scalar(), number.to_integer());
        let name = self.scalar(scalar)?;
        match scalar {
            Scalar::Bool => write_literal(number, "", out),
            Scalar::F32 if has_decimal(number) => write_literal(number, "", out),
            Scalar::F32 => put!(out, "asfloat({:#x}u)", number.bits()),
            _ if scalar.is_float() && !number.to_float().is_finite() => {
                put!(out, "{name}(asfloat({:#x}u))", number.convert(Scalar::F32).bits());
            }
            Scalar::F16 => write_literal(number, "h", out),
            Scalar::F64 => write_literal(number, "L", out),
            Scalar::I32 if value == i32::MIN.into() => out.push_str("(-2147483647 - 1)"),
            Scalar::I64 => put!(out, "int64_t({:#x}ull)", number.bits()),
            Scalar::U64 => write_literal(number, "ull", out),
            _ if scalar.is_signed() => write_literal(number, "", out),
            _ => write_literal(number, "u", out),
        }
        Ok(())
    }

    fn write_line_directive(&mut self, span: Span, out: &mut String) {
        self.lines.write(span, out);
    }

    fn hint(&mut self, context: Context<'_>, inst: Inst) -> &'static str {
        let data = &context.function[inst];
        match (data.op, data.attributes.flags & (Flags::EXPAND | Flags::DONT_EXPAND)) {
            (Op::Loop { .. }, Flags::EXPAND) => "[unroll] ",
            (Op::Loop { .. }, Flags::DONT_EXPAND) => "[loop] ",
            (Op::If { .. } | Op::Switch(_), Flags::EXPAND) => "[flatten] ",
            (Op::If { .. } | Op::Switch(_), Flags::DONT_EXPAND) => "[branch] ",
            _ => "",
        }
    }
}
