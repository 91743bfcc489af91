//! MSL's types, literals and declarations of variables.

use base::{Diagnostic, Result, Span};
use ir::{Access, Dim, Global, ImageType, Inst, Number, OpaqueOperand, Scalar, Space, Type, TypeData, Value};
use passes::resources::Usage;

use super::arguments::Arguments;
use super::pipeline::Raised;
use super::{Options, Version};
use crate::common::{
    Aggregates, Context, Declared, Dialect, Form, LineDirectives, Program, describe_opaque, put, write_literal,
    write_size,
};

/// What it takes to spell a type.
#[derive(Clone, Copy)]
pub struct Types<'a> {
    pub program: Program<'a>,
    pub options: &'a Options,
    pub raised: &'a Raised,
}

pub struct Msl<'a> {
    pub types: Types<'a>,
    pub arguments: &'a Arguments,
    pub lines: LineDirectives<'a>,
}

/// The name of `scalar`, whether or not the version has it.
pub fn scalar_name(scalar: Scalar) -> &'static str {
    ["bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"]
        [scalar as usize]
}

impl Types<'_> {
    pub fn scalar(self, scalar: Scalar) -> Result<&'static str> {
        match scalar {
            Scalar::F64 => return Err(Diagnostic::error(Span::NONE, "Metal has no 64-bit floats")),
            Scalar::I64 | Scalar::U64 => self.options.require("a 64-bit integer", [(2, 2); 2])?,
            _ => {}
        }
        Ok(scalar_name(scalar))
    }

    pub fn name(self, ty: Type) -> Result<String> {
        let mut name = String::with_capacity(24);
        self.write(ty, &mut name).map(|()| name)
    }

    fn write(self, ty: Type, out: &mut String) -> Result<()> {
        let module = self.program.module;
        match module.types.get(ty) {
            TypeData::Void => out.push_str("void"),
            TypeData::Scalar(scalar) => out.push_str(self.scalar(scalar)?),
            TypeData::Vector(scalar, lanes) => {
                out.push_str(self.scalar(scalar)?);
                write_size(lanes, out);
            }
            TypeData::Matrix { scalar, columns, rows } => put!(out, "{}{columns}x{rows}", self.scalar(scalar)?),
            TypeData::Array { element, length } => {
                put!(
                    out,
                    "array<{}, {}>",
                    self.name(element)?,
                    length.map_or("1".into(), |it| self.program.length(it))
                );
            }
            TypeData::Struct(_) => out.push_str(self.program.names.struct_name(ty)?),
            TypeData::Pointer(pointer) if pointer.space == Space::PhysicalStorageBuffer => {
                self.options.require("a device address", [(2, 2); 2])?;
                let pointee = self
                    .raised
                    .blocks
                    .pointees
                    .get(&ty)
                    .ok_or_else(|| Diagnostic::unsupported(Span::NONE, "this layout in MSL"))?;
                put!(out, "{}*", self.in_space("device", *pointee)?);
            }
            TypeData::Sampler => out.push_str("sampler"),
            TypeData::Opaque(opaque) => match (module.types[opaque].op, &module.types[opaque].operands[..]) {
                (spirv::Op::TypeVector, &[OpaqueOperand::Type(lane), OpaqueOperand::Literal(count)]) => {
                    put!(out, "packed_{}{count}", self.name(lane)?);
                }
                (spirv::Op::ImageSparseRead, &[OpaqueOperand::Type(texel)]) => {
                    put!(out, "sparse_color<{}>", self.name(texel)?)
                }
                (op, _) => return Err(Diagnostic::unsupported(Span::NONE, format!("{} in MSL", describe_opaque(op)))),
            },
            TypeData::AccelerationStructure | TypeData::RayQuery => {
                return Err(Diagnostic::unsupported(Span::NONE, "ray tracing in MSL"));
            }
            _ => return Err(Diagnostic::unsupported(Span::NONE, "keeping a pointer or a texture in a variable")),
        }
        Ok(())
    }

    /// `ty` in an address space, ready for a `*` or `&`. A pointer's own space follows its star.
    pub fn in_space(self, space: &str, ty: Type) -> Result<String> {
        let name = self.name(ty)?;
        Ok(if name.ends_with('*') { format!("{name} {space}") } else { format!("{space} {name}") })
    }

    /// The type of a texture or a sampler, whose access follows from what the code does with `global`.
    pub fn handle(self, global: Global) -> Result<String> {
        let types = &self.program.module.types;
        let ty = types.innermost(self.program.module.pointer_of(global).pointee);
        let Some(image) = types.as_image(ty) else { return self.name(ty) };
        let usage = self.raised.usage[global];
        let access = match (usage.contains(Usage::WRITTEN), usage.contains(Usage::READ)) {
            _ if usage.contains(Usage::ATOMIC) => ", access::read_write",
            (true, _) if image.multisampled => {
                return Err(Diagnostic::error(Span::NONE, "Metal cannot write a multisampled texture"));
            }
            (true, true) => ", access::read_write",
            (true, false) => ", access::write",
            (false, _) if image.storage && !image.multisampled && image.dim != Dim::Buffer => ", access::read",
            _ => "",
        };
        if access != ", access::read_write" {
            return Ok(format!("{}<{}{access}>", self.texture(image)?, self.scalar(image.scalar)?));
        }
        self.options.require("a texture that is both read and written", [(1, 2), (2, 0)])?;
        let coherence = if self.is_coherent(global) { ", memory_coherence_device" } else { "" };
        Ok(format!("{}<{}{access}{coherence}>", self.texture(image)?, self.scalar(image.scalar)?))
    }

    /// Whether threads of other threadgroups must see what is written to `global`, and the version can say so.
    pub fn is_coherent(self, global: Global) -> bool {
        let access = self.program.module.globals[global].access;
        self.options.version >= Version(3, 2) && access.intersects(Access::COHERENT | Access::VOLATILE)
    }

    pub fn texture(self, image: ImageType) -> Result<String> {
        if image.scalar == Scalar::I64 {
            return Err(Diagnostic::error(Span::NONE, "Metal has no textures of signed 64-bit integers"));
        }
        let shape = match image.dim {
            Dim::Buffer => self.options.require("a texel buffer", [(2, 1); 2]).map(|()| "_buffer")?,
            Dim::Dim1D if !image.depth => "1d",
            Dim::Dim3D => "3d",
            Dim::Cube if image.arrayed => {
                self.options.require("an array of cube textures", [(1, 2), (2, 0)])?;
                "cube"
            }
            Dim::Cube => "cube",
            _ if image.multisampled && image.arrayed => {
                self.options.require("a multisampled array", [(2, 0), (2, 3)]).map(|()| "2d_ms")?
            }
            _ if image.multisampled => "2d_ms",
            _ => "2d",
        };
        Ok([if image.depth { "depth" } else { "texture" }, shape, if image.arrayed { "_array" } else { "" }].concat())
    }
}

impl Dialect for Msl<'_> {
    fn aggregates(&self) -> Aggregates {
        Aggregates::TypedBraces
    }

    fn spell(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        self.spell_instruction(context, inst)
    }

    fn write_type(&mut self, ty: Type, out: &mut String) -> Result<()> {
        self.types.write(ty, out)
    }

    fn write_declaration(
        &mut self,
        context: Context<'_>,
        _: Declared,
        value: Value,
        name: &str,
        out: &mut String,
    ) -> Result<()> {
        self.write_type(context.declared_type(value).0, out).map(|()| out.extend([" ", name]))
    }

    fn write_number(&mut self, number: Number, out: &mut String) -> Result<()> {
        let (scalar, value, float) = (number.scalar(), number.to_integer(), number.to_float());
        let name = self.types.scalar(scalar)?;
        match scalar {
            Scalar::Bool => write_literal(number, "", out),
            Scalar::F16 | Scalar::F32 if float.is_finite() => {
                write_literal(number, if scalar == Scalar::F16 { "h" } else { "" }, out)
            }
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
        self.types.name(ty).map(|name| put!(out, "static_cast<{name}>(nullptr)"))
    }

    fn write_line_directive(&mut self, span: Span, out: &mut String) {
        self.lines.write(span, out);
    }
}
