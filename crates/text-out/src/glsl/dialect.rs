//! GLSL's types, literals and declarations of variables.

use base::{Diagnostic, HashMap, Name, Result, Span};
use ir::{Dim, Flags, ImageType, Inst, Number, Op, OpaqueOperand, Scalar, Type, TypeData, Value};

use super::Options;
use super::built_ins::ray_suffix;
use super::features::{self as f, Features};
use crate::common::{
    Aggregates, Context, Declared, Dialect, Form, LineDirectives, Program, describe_opaque, put, write_literal,
    write_size,
};
use raise::Blocks;
use raise::slots::Slots;

pub struct Glsl<'a> {
    pub program: Program<'a>,
    pub options: &'a Options,
    pub features: Features,
    pub blocks: &'a Blocks,
    /// The name before the braces of each block, by its struct.
    pub block_names: HashMap<Type, Name>,
    pub slots: &'a Slots,
    pub lines: LineDirectives<'a>,
}

impl Glsl<'_> {
    /// `T name[2]`, with a precision where the dialect has those.
    pub fn declaration(&mut self, ty: Type, name: &str, relaxed: bool) -> Result<String> {
        let mut text = String::with_capacity(48);
        self.write_typed(ty, name, relaxed, &mut text).map(|()| text)
    }

    fn write_typed(&mut self, ty: Type, name: &str, relaxed: bool, out: &mut String) -> Result<()> {
        let element = self.program.module.types.innermost(ty);
        out.push_str(self.precision(element, relaxed));
        self.write_type(element, out)?;
        self.dimensions(ty).map(|dimensions| out.extend([" ", name, &dimensions]))
    }

    pub fn dimensions(&mut self, ty: Type) -> Result<String> {
        let types = &self.program.module.types;
        if types.is_array(ty) && types.part(ty, 0).is_some_and(|element| types.is_array(element)) {
            self.features.require(f::ARRAYS_OF_ARRAYS)?;
        }
        Ok(self.program.dimensions(ty))
    }

    /// Numbers are `highp` unless they say otherwise; most samplers have no default.
    pub fn precision(&self, ty: Type, relaxed: bool) -> &'static str {
        let is_image = self.program.module.types.as_image(ty).is_some();
        let is_number = matches!(ty.scalar(), Some(Scalar::F32 | Scalar::I32 | Scalar::U32));
        match relaxed {
            _ if !self.features.version.es => "",
            true if is_image || is_number => "mediump ",
            false if is_image => "highp ",
            _ => "",
        }
    }

    /// The name of a scalar, and the prefix of its vectors and matrices.
    fn scalar_names(&mut self, scalar: Scalar) -> Result<(&'static str, &'static str)> {
        let version = self.features.version;
        match scalar {
            Scalar::F64 => self.features.require(f::DOUBLES)?,
            Scalar::I64 | Scalar::U64 if !version.vulkan => self.features.require(f::INT64)?,
            Scalar::I64 | Scalar::U64 => self.features.extension("GL_EXT_shader_explicit_arithmetic_types_int64")?,
            Scalar::I16 | Scalar::U16 => self.features.extension("GL_EXT_shader_explicit_arithmetic_types_int16")?,
            Scalar::I8 | Scalar::U8 => self.features.extension("GL_EXT_shader_explicit_arithmetic_types_int8")?,
            Scalar::F16 => self.features.require(f::FLOAT16)?,
            _ => {}
        }
        Ok(match scalar {
            Scalar::Bool => ("bool", "b"),
            Scalar::I8 => ("int8_t", "i8"),
            Scalar::U8 => ("uint8_t", "u8"),
            Scalar::I16 => ("int16_t", "i16"),
            Scalar::U16 => ("uint16_t", "u16"),
            Scalar::U32 if !version.is_legacy() => ("uint", "u"),
            Scalar::I32 | Scalar::U32 => ("int", "i"),
            Scalar::I64 => ("int64_t", "i64"),
            Scalar::U64 => ("uint64_t", "u64"),
            Scalar::F16 => ("float16_t", "f16"),
            Scalar::F32 => ("float", ""),
            Scalar::F64 => ("double", "d"),
        })
    }

    fn write_opaque(&mut self, opaque: ir::Opaque, out: &mut String) -> Result<()> {
        use OpaqueOperand::{Const, Type};
        let data = &self.program.module.types[opaque];
        let (
            spirv::Op::TypeCooperativeMatrixKHR,
            &[Type(component), Const(scope), Const(rows), Const(columns), Const(role)],
        ) = (data.op, &data.operands[..])
        else {
            return Err(Diagnostic::unsupported(Span::NONE, format!("{} in GLSL", describe_opaque(data.op))));
        };
        self.features.vulkan_extension("GL_KHR_cooperative_matrix")?;
        self.features.extension("GL_KHR_memory_scope_semantics")?;
        let sizes = [scope, rows, columns, role].map(|it| self.program.length(it)).join(", ");
        put!(out, "coopmat<{}, {sizes}>", self.type_name(component)?);
        Ok(())
    }

    fn write_float(&mut self, number: Number, out: &mut String) -> Result<()> {
        let (value, scalar) = (number.to_float(), number.scalar());
        if value.is_finite() {
            write_literal(number, ["hf", "", "lf"][scalar.bytes().ilog2() as usize - 1], out);
        } else if self.features.version.at_least(330, 300) {
            let bits = format!("uintBitsToFloat({:#x}u)", number.convert(Scalar::F32).bits());
            if scalar == Scalar::F32 {
                out.push_str(&bits)
            } else {
                put!(out, "{}({bits})", self.scalar_names(scalar)?.0)
            }
        } else {
            put!(out, "({:?} / 0.0)", if value.is_nan() { 0.0 } else { value.signum() });
        }
        Ok(())
    }
}

/// The name of an image type in `family`, which is `sampler`, `texture` or `image`.
pub fn image_name(image: ImageType, family: &str, features: &mut Features) -> Result<String> {
    let (shape, feature) = match image.dim {
        Dim::Dim1D if !features.version.es => ("1D", None),
        Dim::Dim3D => ("3D", Some(f::TEXTURES_3D)),
        Dim::Cube => ("Cube", image.arrayed.then_some(f::CUBE_ARRAYS)),
        Dim::Rect => ("2DRect", Some(f::RECTANGLES)),
        Dim::Buffer => ("Buffer", Some(f::TEXEL_BUFFERS)),
        Dim::SubpassData => ("", None),
        Dim::Dim1D | Dim::Dim2D => ("2D", None),
        _ => return Err(Diagnostic::unsupported(Span::NONE, "a tile image in GLSL")),
    };
    let is_storage = image.storage && image.dim != Dim::SubpassData;
    let needs = [
        (image.arrayed || image.scalar.is_integer(), f::TEXEL_ACCESS),
        (image.depth, f::SHADOW_SAMPLERS),
        (image.multisampled, if image.arrayed { f::MULTISAMPLED_ARRAYS } else { f::MULTISAMPLING }),
        (is_storage, if image.multisampled { f::MULTISAMPLED_IMAGES } else { f::STORAGE_IMAGES }),
        (image.scalar.bits() == 64, f::Feature::extension("GL_EXT_shader_image_int64")),
    ];
    needs
        .into_iter()
        .filter_map(|(applies, it)| applies.then_some(it))
        .chain(feature)
        .try_for_each(|it| features.require(it))?;
    let prefix = match image.scalar {
        Scalar::I64 => "i64",
        Scalar::U64 => "u64",
        scalar if scalar.is_signed() => "i",
        scalar if scalar.is_unsigned() => "u",
        _ => "",
    };
    let suffixes = [(image.multisampled, "MS"), (image.arrayed, "Array"), (image.depth, "Shadow")];
    let suffixes: String = suffixes.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect();
    Ok(format!("{prefix}{}{shape}{suffixes}", if shape.is_empty() { "subpassInput" } else { family }))
}

impl Dialect for Glsl<'_> {
    fn aggregates(&self) -> Aggregates {
        Aggregates::Constructor
    }

    fn spell(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        self.spell_instruction(context, inst)
    }

    fn write_type(&mut self, ty: Type, out: &mut String) -> Result<()> {
        let module = self.program.module;
        match module.types.get(ty) {
            TypeData::Void => out.push_str("void"),
            TypeData::Scalar(scalar) => out.push_str(self.scalar_names(scalar)?.0),
            TypeData::Vector(scalar, lanes) => {
                out.extend([self.scalar_names(scalar)?.1, "vec"]);
                write_size(lanes, out);
            }
            TypeData::Matrix { scalar, columns, rows } => {
                put!(out, "{}mat{columns}", self.scalar_names(scalar)?.1);
                if columns != rows {
                    self.features.require(f::NON_SQUARE).map(|()| put!(out, "x{rows}"))?;
                }
            }
            TypeData::Array { .. } => {
                self.features.require(f::ARRAY_VALUES)?;
                self.write_type(module.types.innermost(ty), out)?;
                out.push_str(&self.dimensions(ty)?);
            }
            TypeData::Struct(_) => out.push_str(self.program.names.struct_name(ty)?),
            TypeData::Pointer(_) => {
                let name = self.blocks.pointees.get(&ty).and_then(|block| self.block_names.get(block));
                out.push_str(name.ok_or_else(|| Diagnostic::unsupported(Span::NONE, "keeping this pointer in GLSL"))?);
            }
            TypeData::Image(image) => {
                out.push_str(&image_name(image, if image.storage { "image" } else { "texture" }, &mut self.features)?)
            }
            TypeData::Combined(image) => out.push_str(&image_name(image, "sampler", &mut self.features)?),
            TypeData::Sampler => out.push_str("sampler"),
            TypeData::AccelerationStructure => {
                if !module.entry_points[0].stage.is_ray_tracing() {
                    self.features.vulkan_extension("GL_EXT_ray_query")?;
                }
                let is_traced = module.entry_points[0].stage.is_ray_tracing();
                put!(out, "accelerationStructure{}", if is_traced { ray_suffix(module) } else { "EXT" });
            }
            TypeData::RayQuery => {
                self.features.vulkan_extension("GL_EXT_ray_query").map(|()| out.push_str("rayQueryEXT"))?
            }
            TypeData::Opaque(opaque) => self.write_opaque(opaque, out)?,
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
        let (ty, relaxed) = context.declared_type(value);
        if context.module.types.is_handle(ty) {
            return Err(Diagnostic::unsupported(Span::NONE, "keeping a resource in a variable"));
        }
        if context.is_precise(value) && self.features.offers(f::SHADER5) {
            self.features.require(f::SHADER5).map(|()| out.push_str("precise "))?;
        }
        self.write_typed(ty, name, relaxed, out)
    }

    fn write_number(&mut self, number: Number, out: &mut String) -> Result<()> {
        let (scalar, value) = (number.scalar(), number.to_integer());
        let (name, _) = self.scalar_names(scalar)?;
        match scalar {
            Scalar::Bool => write_literal(number, "", out),
            Scalar::F16 | Scalar::F32 | Scalar::F64 => self.write_float(number, out)?,
            Scalar::I32 if value == i32::MIN.into() => out.push_str("(-2147483647 - 1)"),
            Scalar::I64 if value == i64::MIN.into() => out.push_str("(-9223372036854775807l - 1l)"),
            Scalar::U32 if !self.features.version.is_legacy() => write_literal(number, "u", out),
            Scalar::I32 | Scalar::U32 => write_literal((value as i32).into(), "", out),
            Scalar::I64 => write_literal(number, "l", out),
            Scalar::U64 => write_literal(number, "ul", out),
            _ => put!(out, "{name}({value})"),
        }
        Ok(())
    }

    fn write_null(&mut self, ty: Type, out: &mut String) -> Result<()> {
        self.features.extension("GL_EXT_buffer_reference_uvec2")?;
        self.write_type(ty, out).map(|()| out.push_str("(uvec2(0u))"))
    }

    fn write_line_directive(&mut self, span: Span, out: &mut String) {
        const NAMED_FILES: &str = "GL_GOOGLE_cpp_style_line_directive";
        if self.lines.write(span, out)
            && self.features.version.vulkan
            && !self.features.extensions.contains(&NAMED_FILES)
        {
            self.features.extensions.push(NAMED_FILES);
        }
    }

    /// WebGL 1 has only counted loops.
    fn has_do_while(&self) -> bool {
        self.features.version.at_least(120, 300)
    }

    fn hint(&mut self, context: Context<'_>, inst: Inst) -> &'static str {
        let data = &context.function[inst];
        let hint = match (data.op, data.attributes.flags & (Flags::EXPAND | Flags::DONT_EXPAND)) {
            (Op::Loop { .. }, Flags::EXPAND) => "[[unroll]] ",
            (Op::Loop { .. }, Flags::DONT_EXPAND) => "[[dont_unroll]] ",
            (Op::If { .. } | Op::Switch(_), Flags::EXPAND) => "[[flatten]] ",
            (Op::If { .. } | Op::Switch(_), Flags::DONT_EXPAND) => "[[dont_flatten]] ",
            _ => return "",
        };
        self.features.vulkan_extension("GL_EXT_control_flow_attributes").map_or("", |()| hint)
    }
}
