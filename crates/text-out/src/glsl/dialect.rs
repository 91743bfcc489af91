//! GLSL's types, literals and declarations of variables.

use base::{Diagnostic, HashMap, Name, Result, Span};
use ir::{Dim, Flags, ImageType, Inst, Number, Op, OpaqueOperand, Scalar, Type, TypeData, Value};

use super::features::{self as f, Features};
use super::pipeline::Raised;
use super::precision::{Precision, has_precision};
use super::{Options, rays};
use crate::common::{
    Aggregates, Context, Declared, Dialect, Form, LineDirectives, Program, describe_opaque, put, write_literal,
    write_size,
};

pub struct Glsl<'a> {
    pub program: Program<'a>,
    pub options: &'a Options,
    pub features: Features,
    pub raised: &'a Raised,
    /// The name before the braces of each block, by its struct.
    pub block_names: &'a HashMap<Type, Name>,
    pub lines: LineDirectives<'a>,
}

impl Glsl<'_> {
    /// `T name[2]`, at full precision.
    pub fn declaration(&mut self, ty: Type, name: &str) -> Result<String> {
        self.declaration_at(Precision::High, ty, name)
    }

    /// `T name[2]`, with a precision where the dialect has those.
    pub fn declaration_at(&mut self, precision: Precision, ty: Type, name: &str) -> Result<String> {
        let mut text = String::with_capacity(48);
        self.write_typed(precision, ty, name, &mut text)?;
        Ok(text)
    }

    fn write_typed(&mut self, precision: Precision, ty: Type, name: &str, out: &mut String) -> Result<()> {
        let element = self.program.module.types.innermost(ty);
        out.push_str(self.precision(element, precision));
        self.write_type(element, out)?;
        out.extend([" ", name, &self.dimensions(ty)?]);
        Ok(())
    }

    pub fn dimensions(&mut self, ty: Type) -> Result<String> {
        let types = &self.program.module.types;
        if types.is_array(ty) && types.part(ty, 0).is_some_and(|element| types.is_array(element)) {
            self.features.require(f::ARRAYS_OF_ARRAYS)?;
        }
        Ok(self.program.dimensions(ty))
    }

    /// Numbers are `highp` unless they say otherwise; most samplers have no default.
    pub fn precision(&self, ty: Type, precision: Precision) -> &'static str {
        if !self.features.version.es {
            return "";
        }
        let types = &self.program.module.types;
        let is_image = types.as_image(ty).is_some() || types.get(ty) == TypeData::Sampler;
        match precision {
            Precision::Medium if is_image || has_precision(ty) => "mediump ",
            _ if is_image => "highp ",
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
            // All integers are signed there.
            Scalar::U32 if version.is_legacy() => return Ok(("int", "i")),
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 => {}
            small => return Err(Diagnostic::unsupported(Span::NONE, small.glsl_name())),
        }
        Ok((scalar.glsl_name(), scalar.glsl_prefix()))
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
        let value = number.to_float();
        let scalar = number.scalar();
        if value.is_finite() {
            let suffix = match scalar {
                Scalar::F16 => "hf",
                Scalar::F64 => "lf",
                _ => "",
            };
            write_literal(number, suffix, out);
        } else if !self.features.version.at_least(330, 300) {
            out.push_str(if value.is_nan() {
                "(0.0 / 0.0)"
            } else if value < 0.0 {
                "(-1.0 / 0.0)"
            } else {
                "(1.0 / 0.0)"
            });
        } else if scalar == Scalar::F32 {
            put!(out, "uintBitsToFloat({:#x}u)", number.bits());
        } else {
            let (name, _) = self.scalar_names(scalar)?;
            put!(out, "{name}(uintBitsToFloat({:#x}u))", number.convert(Scalar::F32).bits());
        }
        Ok(())
    }
}

/// Requires what the type of `image` needs.
pub fn require_image(image: ImageType, features: &mut Features) -> Result<()> {
    if image.arrayed || image.scalar.is_integer() {
        features.require(f::TEXEL_ACCESS)?;
    }
    if image.depth {
        features.require(f::SHADOW_SAMPLERS)?;
    }
    if image.multisampled {
        features.require(if image.arrayed { f::MULTISAMPLED_ARRAYS } else { f::MULTISAMPLING })?;
    }
    if image.storage && image.dim != Dim::SubpassData {
        features.require(if image.multisampled { f::MULTISAMPLED_IMAGES } else { f::STORAGE_IMAGES })?;
    }
    if image.scalar.bits() == 64 {
        features.extension("GL_EXT_shader_image_int64")?;
    }
    match image.dim {
        Dim::Dim3D => features.require(f::TEXTURES_3D),
        Dim::Cube if image.arrayed => features.require(f::CUBE_ARRAYS),
        Dim::Rect => features.require(f::RECTANGLES),
        Dim::Buffer => features.require(f::TEXEL_BUFFERS),
        _ => Ok(()),
    }
}

/// The name of an image type in `family`, such as `sampler`, `texture` or `image`.
pub fn image_name(image: ImageType, family: &str, features: &mut Features) -> Result<String> {
    let (family, shape) = match image.dim {
        Dim::Dim1D if !features.version.es => (family, "1D"),
        Dim::Dim1D | Dim::Dim2D => (family, "2D"),
        Dim::Dim3D => (family, "3D"),
        Dim::Cube => (family, "Cube"),
        Dim::Rect => (family, "2DRect"),
        Dim::Buffer => (family, "Buffer"),
        Dim::SubpassData => ("subpass", "Input"),
        _ => return Err(Diagnostic::unsupported(Span::NONE, "a tile image in GLSL")),
    };
    require_image(image, features)?;
    let prefix = match image.scalar {
        Scalar::I64 => "i64",
        Scalar::U64 => "u64",
        scalar if scalar.is_signed() => "i",
        scalar if scalar.is_unsigned() => "u",
        _ => "",
    };
    let samples = if image.multisampled { "MS" } else { "" };
    let layers = if image.arrayed { "Array" } else { "" };
    let comparison = if image.depth { "Shadow" } else { "" };
    Ok([prefix, family, shape, samples, layers, comparison].concat())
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
                    self.features.require(f::NON_SQUARE)?;
                    put!(out, "x{rows}");
                }
            }
            TypeData::Array { .. } => {
                self.features.require(f::ARRAY_VALUES)?;
                self.write_type(module.types.innermost(ty), out)?;
                out.push_str(&self.dimensions(ty)?);
            }
            TypeData::Struct(_) => out.push_str(self.program.names.struct_name(ty)?),
            TypeData::Pointer(_) => {
                let name = self
                    .raised
                    .blocks
                    .pointees
                    .get(&ty)
                    .and_then(|block| self.block_names.get(block));
                out.push_str(name.ok_or_else(|| Diagnostic::unsupported(Span::NONE, "keeping this pointer in GLSL"))?);
            }
            TypeData::Image(image) => {
                let family = if image.storage { "image" } else { "texture" };
                out.push_str(&image_name(image, family, &mut self.features)?);
            }
            TypeData::Combined(image) => out.push_str(&image_name(image, "sampler", &mut self.features)?),
            TypeData::Sampler => out.push_str("sampler"),
            TypeData::AccelerationStructure if module.entry_points[0].stage.is_ray_tracing() => {
                put!(out, "accelerationStructure{}", rays::suffix(module));
            }
            TypeData::AccelerationStructure => {
                self.features.vulkan_extension("GL_EXT_ray_query")?;
                out.push_str("accelerationStructureEXT");
            }
            TypeData::RayQuery => {
                self.features.vulkan_extension("GL_EXT_ray_query")?;
                out.push_str("rayQueryEXT");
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
            self.features.require(f::SHADER5)?;
            out.push_str("precise ");
        }
        self.write_typed(Precision::declared(relaxed), ty, name, out)
    }

    fn write_number(&mut self, number: Number, out: &mut String) -> Result<()> {
        let scalar = number.scalar();
        let value = number.to_integer();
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
        self.write_type(ty, out)?;
        out.push_str("(uvec2(0u))");
        Ok(())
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
        // A hint is dropped where it cannot be said.
        if self.features.vulkan_extension("GL_EXT_control_flow_attributes").is_ok() {
            hint
        } else {
            ""
        }
    }
}
