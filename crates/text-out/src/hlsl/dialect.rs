//! HLSL's types, literals and declarations of variables.

use base::{Diagnostic, Result, SideTable, Span};
use ir::{Flags, Inst, Local, Number, Op, Scalar, Type, TypeData, Value};

use super::names::OwnNames;
use super::precision::may_be_narrow;
use super::signature::Signature;
use super::{Options, Version, rays, was_read_for_direct3d};
use crate::common::{
    Aggregates, Context, Declared, Dialect, Form, LineDirectives, Program, put, write_literal, write_size, zero_to_cast,
};

pub struct Hlsl<'a> {
    pub program: Program<'a>,
    pub options: &'a Options,
    pub signature: &'a Signature,
    pub rays: &'a rays::Declarations,
    pub own_names: &'a OwnNames,
    pub lines: LineDirectives<'a>,
    /// The locals of the function being written that start as zero.
    pub unassigned: SideTable<Local, bool>,
}

impl Hlsl<'_> {
    /// `T name[2]`
    pub fn declaration(&mut self, ty: Type, name: &str) -> Result<String> {
        let mut text = String::with_capacity(48);
        self.write_typed(ty, name, &mut text)?;
        Ok(text)
    }

    pub fn write_typed(&mut self, ty: Type, name: &str, out: &mut String) -> Result<()> {
        self.write_type(self.program.module.types.innermost(ty), out)?;
        out.extend([" ", name, &self.program.dimensions(ty)]);
        Ok(())
    }

    /// Writes what makes the `ty` that follows one of minimum precision. Only Direct3D's own is kept: where it came from
    /// elsewhere, nothing has settled which operations may have it.
    pub fn write_minimum(&self, ty: Type, out: &mut String) {
        if was_read_for_direct3d(self.program.module) && may_be_narrow(ty) {
            out.push_str("min16");
        }
    }

    /// Whether the output has types for 16-bit integers. It does if asked, or if the source needed them too; else small
    /// integers are kept in 32 bits, and wrapped after each operation.
    pub fn has_short_integers(&self) -> bool {
        self.options.native_16_bit_types || was_read_for_direct3d(self.program.module)
    }

    /// `half` has 16 bits only if the compiler is told so.
    fn scalar(&self, scalar: Scalar) -> Result<&'static str> {
        if matches!(scalar, Scalar::I64 | Scalar::U64) {
            self.options.require("a 64-bit integer", Version(6, 0))?;
        }
        if scalar == Scalar::F64 {
            self.options.require("a 64-bit float", Version(5, 0))?;
        }
        Ok(match scalar {
            Scalar::Bool => "bool",
            Scalar::I16 if self.has_short_integers() => "int16_t",
            Scalar::U16 if self.has_short_integers() => "uint16_t",
            Scalar::I8 | Scalar::I16 | Scalar::I32 => "int",
            Scalar::U8 | Scalar::U16 | Scalar::U32 => "uint",
            Scalar::I64 => "int64_t",
            Scalar::U64 => "uint64_t",
            Scalar::F16 => "half",
            Scalar::F32 => "float",
            Scalar::F64 => "double",
            small => return Err(Diagnostic::unsupported(Span::NONE, small.glsl_name())),
        })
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
            TypeData::AccelerationStructure => {
                self.options.require("an acceleration structure", Version(6, 3))?;
                out.push_str("RaytracingAccelerationStructure");
            }
            TypeData::RayQuery => {
                self.options.require("a ray query", Version(6, 5))?;
                // The flags go with each ray.
                out.push_str("RayQuery<RAY_FLAG_NONE>");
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
        if context.is_precise(value) {
            out.push_str("precise ");
        }
        let (ty, is_relaxed) = context.declared_type(value);
        if is_relaxed {
            self.write_minimum(ty, out);
        }
        self.write_typed(ty, name, out)
    }

    fn write_start_value(&mut self, context: Context<'_>, local: Local, out: &mut String) -> Result<()> {
        let module = context.module;
        let (ty, _) = context.declared_type(local.into());
        // glslang cannot cast to an array.
        if !self.unassigned[local]
            || !module.types.has_zero(ty)
            || self.options.vulkan_attributes && module.types.is_array(ty)
        {
            return Ok(());
        }
        out.push_str(" = ");
        if let Some(scalar) = ty.as_scalar() {
            return self.write_number(Number::from_bits(scalar, 0), out);
        }
        let element = self.type_name(module.types.innermost(ty))?;
        put!(out, "({element}{}){}", self.program.dimensions(ty), zero_to_cast(module, [ty]));
        Ok(())
    }

    fn write_number(&mut self, number: Number, out: &mut String) -> Result<()> {
        let scalar = number.scalar();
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
            Scalar::I16 | Scalar::U16 if self.has_short_integers() => put!(out, "{name}({})", number.to_integer()),
            Scalar::I32 if number.to_integer() == i32::MIN.into() => out.push_str("(-2147483647 - 1)"),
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
