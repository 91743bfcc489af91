//! WGSL's types, literals and declarations of variables.

use base::{Result, Span};
use ir::{Dim, ImageType, Inst, Number, Scalar, Type, TypeData, Value};

use super::absent;
use super::pipeline::Raised;
use crate::common::{Aggregates, Context, Declared, Dialect, Form, Program, Syntax, put, write_literal};

bitflags::bitflags! {
    /// What the text must declare at its top.
    #[derive(Clone, Copy, Default)]
    pub struct Needs: u8 {
        const F16 = 1;
        const SUBGROUPS = 1 << 1;
        const CLIP_DISTANCES = 1 << 2;
        const DUAL_SOURCE_BLENDING = 1 << 3;
        const PRIMITIVE_INDEX = 1 << 4;
        const DERIVATIVES = 1 << 5;
        const FLOAT_OF_BITS = 1 << 6;
    }
}

pub struct Wgsl<'a> {
    pub program: Program<'a>,
    pub raised: &'a Raised,
    pub needs: Needs,
}

impl Wgsl<'_> {
    /// The name of a scalar, and its letter in literals and in the names of vectors.
    fn scalar(&mut self, scalar: Scalar) -> Result<(&'static str, char)> {
        Ok(match scalar {
            Scalar::Bool => ("bool", 'b'),
            Scalar::I32 => ("i32", 'i'),
            Scalar::U32 => ("u32", 'u'),
            Scalar::F32 => ("f32", 'f'),
            Scalar::F16 => {
                self.needs |= Needs::F16;
                ("f16", 'h')
            }
            _ => return Err(absent(Span::NONE, format_args!("the type `{}`", scalar.name()))),
        })
    }

    /// The type of a texture. That of a storage texture ends with `access`.
    pub fn texture(&mut self, image: ImageType, access: &str) -> Result<String> {
        let shape = match image.dim {
            _ if image.multisampled => "multisampled_2d",
            Dim::Dim1D => "1d",
            Dim::Dim3D => "3d",
            Dim::Cube => "cube",
            _ => "2d",
        };
        let array = if image.arrayed { "_array" } else { "" };
        Ok(match super::formats::name(image.format) {
            Some(format) if image.storage => format!("texture_storage_{shape}{array}<{format}, {access}>"),
            _ if image.depth => format!("texture_depth_{shape}{array}"),
            _ => format!("texture_{shape}{array}<{}>", self.scalar(image.scalar)?.0),
        })
    }

    /// An array whose length may be an override.
    pub fn write_array(&mut self, element: Type, length: Option<ir::Const>, out: &mut String) -> Result<()> {
        out.push_str("array<");
        self.write_type(element, out)?;
        if let Some(length) = length {
            put!(out, ", {}", self.program.length(length));
        }
        out.push('>');
        Ok(())
    }
}

impl Dialect for Wgsl<'_> {
    fn syntax(&self) -> Syntax {
        Syntax::Wgsl
    }

    fn aggregates(&self) -> Aggregates {
        Aggregates::Constructor
    }

    fn spell(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        self.spell_instruction(context, inst)
    }

    fn write_type(&mut self, ty: Type, out: &mut String) -> Result<()> {
        let module = self.program.module;
        match module.types.get(ty) {
            TypeData::Scalar(scalar) => out.push_str(self.scalar(scalar)?.0),
            TypeData::Vector(Scalar::Bool, lanes) => put!(out, "vec{lanes}<bool>"),
            TypeData::Vector(scalar, lanes) => put!(out, "vec{lanes}{}", self.scalar(scalar)?.1),
            TypeData::Matrix { scalar, columns, rows } => put!(out, "mat{columns}x{rows}{}", self.scalar(scalar)?.1),
            TypeData::Array { length: Some(length), .. } if !module.is_known(length) => {
                let error = absent(Span::NONE, "an array outside workgroup memory whose length can be specialized");
                return Err(error.hint("fix the specialization constants when compiling"));
            }
            TypeData::Array { element, length } => self.write_array(element, length, out)?,
            TypeData::Struct(_) if self.raised.atomics.is_atomic(ty) => {
                put!(out, "atomic<{}>", self.type_name(module.types.members(ty)[0].ty)?);
            }
            TypeData::Struct(_) => out.push_str(self.program.names.struct_name(ty)?),
            TypeData::Pointer(_) => return Err(absent(Span::NONE, "a pointer as a value")),
            TypeData::AccelerationStructure | TypeData::RayQuery => return Err(absent(Span::NONE, "ray tracing")),
            _ => return Err(absent(Span::NONE, "a value of this type")),
        }
        Ok(())
    }

    fn write_declaration(
        &mut self,
        context: Context<'_>,
        declared: Declared,
        value: Value,
        name: &str,
        out: &mut String,
    ) -> Result<()> {
        match declared {
            Declared::Temporary => put!(out, "let {name}"),
            Declared::Variable => put!(out, "var {name}: {}", self.type_name(context.declared_type(value).0)?),
        }
        Ok(())
    }

    fn write_number(&mut self, number: Number, out: &mut String) -> Result<()> {
        let scalar = number.scalar();
        let (name, letter) = self.scalar(scalar)?;
        match scalar {
            Scalar::Bool => write_literal(number, "", out),
            Scalar::U32 => write_literal(number, "u", out),
            Scalar::I32 if number.to_integer() == i32::MIN.into() => out.push_str("i32(-2147483648)"),
            Scalar::I32 => write_literal(number, "i", out),
            // The shortest digits of the largest float lie above it, which is out of range.
            _ if number.to_float().abs() == f32::MAX.into() => put!(out, "{:e}f", number.to_float()),
            _ if number.to_float().is_finite() => write_literal(number, letter.encode_utf8(&mut [0]), out),
            _ => {
                self.needs |= Needs::FLOAT_OF_BITS;
                put!(out, "{name}(float_of_bits({:#x}u))", number.convert(Scalar::F32).bits());
            }
        }
        Ok(())
    }
}
