//! The words that are not names, and the built-in types that some of them spell.

use ir::{Dim, ImageType, Scalar, TypeData};
use sema::{Shape, Type};

use crate::declare::qualifier_named;
use crate::dialect::{ALWAYS, Dialect, Gate, NEVER, since, with};

/// What a type's keyword says.
#[derive(Clone, Copy)]
pub enum Keyword {
    Plain(Type),
    Handle(TypeData),
    ShadowSampler,
    /// A SPIR-V type without operands.
    Opaque(spirv::Op),
    /// One whose operands follow in angle brackets, with the component that the name implies.
    Parametric(spirv::Op, Option<Scalar>),
    LongVector,
    /// The struct that tells a footprint in a texture of so many dimensions.
    Footprint(u32),
    AtomicCounter,
}

pub const DOUBLE: Gate =
    since(400, NEVER).or("ARB_gpu_shader_fp64 EXT_shader_explicit_arithmetic_types_float64 ARB_vertex_attrib_64bit");
const UNSIGNED: Gate = since(130, 300);
pub const TILE_IMAGES: Gate = with("EXT_shader_tile_image").only(crate::dialect::stages::FRAGMENT);

/// What it takes to name a scalar type by its width.
pub fn sized_gate(scalar: Scalar) -> Gate {
    with(match scalar {
        Scalar::I8 | Scalar::U8 => "EXT_shader_explicit_arithmetic_types_int8 EXT_shader_8bit_storage NV_gpu_shader5",
        Scalar::I16 | Scalar::U16 => {
            "EXT_shader_explicit_arithmetic_types_int16 EXT_shader_16bit_storage AMD_gpu_shader_int16 NV_gpu_shader5"
        }
        Scalar::I64 | Scalar::U64 => "EXT_shader_explicit_arithmetic_types_int64 ARB_gpu_shader_int64 NV_gpu_shader5",
        Scalar::F16 => {
            "EXT_shader_explicit_arithmetic_types_float16 EXT_shader_16bit_storage AMD_gpu_shader_half_float \
            NV_gpu_shader5"
        }
        Scalar::F32 => "EXT_shader_explicit_arithmetic_types_float32 NV_gpu_shader5",
        Scalar::F64 => "EXT_shader_explicit_arithmetic_types_float64 NV_gpu_shader5",
        Scalar::BF16 => "EXT_bfloat16",
        Scalar::E5M2 => "EXT_float_e5m2",
        Scalar::E4M3 => "EXT_float_e4m3",
        Scalar::E3M2 => "EXT_float_e3m2",
        Scalar::E2M3 => "EXT_float_e2m3",
        Scalar::E2M1 => "EXT_float_e2m1",
        Scalar::UE8M0 => "EXT_float_ue8m0",
        Scalar::MxI8 => "EXT_float_mxint8",
        _ => "EXT_shader_explicit_arithmetic_types_int32 NV_gpu_shader5",
    })
}

pub fn type_named(name: &str) -> Option<(Keyword, Gate)> {
    use spirv::Op;
    let matrix_nv = |scalar| {
        (
            Keyword::Parametric(Op::TypeCooperativeMatrixNV, Some(scalar)),
            with("NV_cooperative_matrix"),
        )
    };
    let attachment = |scalar| {
        let image = ImageType { storage: true, ..ImageType::new(Dim::TileImageDataEXT, scalar) };
        (Keyword::Handle(TypeData::Image(image)), TILE_IMAGES)
    };
    Some(match name {
        "void" => (Keyword::Plain(Type::Void), ALWAYS),
        "float" => (Keyword::Plain(Type::F32), ALWAYS),
        "int" => (Keyword::Plain(Type::I32), ALWAYS),
        "bool" => (Keyword::Plain(Type::BOOL), ALWAYS),
        "uint" => (Keyword::Plain(Type::U32), UNSIGNED),
        "double" => (Keyword::Plain(Type::of(Scalar::F64)), DOUBLE),
        "sampler" => (Keyword::Handle(TypeData::Sampler), since(140, 310)),
        "samplerShadow" => (Keyword::ShadowSampler, since(140, 310)),
        "atomic_uint" => (Keyword::AtomicCounter, since(420, 310).or("ARB_shader_atomic_counters")),
        "accelerationStructureEXT" => (
            Keyword::Handle(TypeData::AccelerationStructure),
            with("EXT_ray_tracing EXT_ray_query NV_displacement_micromap"),
        ),
        "accelerationStructureNV" => (Keyword::Handle(TypeData::AccelerationStructure), with("NV_ray_tracing")),
        "rayQueryEXT" => (Keyword::Handle(TypeData::RayQuery), with("EXT_ray_query")),
        "hitObjectNV" => (Keyword::Opaque(Op::TypeHitObjectNV), with("NV_shader_invocation_reorder")),
        "hitObjectEXT" => (Keyword::Opaque(Op::TypeHitObjectEXT), with("EXT_shader_invocation_reorder")),
        "attachmentEXT" => attachment(Scalar::F32),
        "iattachmentEXT" => attachment(Scalar::I32),
        "uattachmentEXT" => attachment(Scalar::U32),
        "gl_TextureFootprint2DNV" => (Keyword::Footprint(2), with("NV_shader_texture_footprint")),
        "gl_TextureFootprint3DNV" => (Keyword::Footprint(3), with("NV_shader_texture_footprint")),
        "vector" => (Keyword::LongVector, with("EXT_long_vector")),
        "tensorLayoutNV" => (Keyword::Parametric(Op::TypeTensorLayoutNV, None), with("NV_cooperative_matrix2")),
        "tensorViewNV" => (Keyword::Parametric(Op::TypeTensorViewNV, None), with("NV_cooperative_matrix2")),
        "coopmat" => (Keyword::Parametric(Op::TypeCooperativeMatrixKHR, None), with("KHR_cooperative_matrix")),
        "coopvecNV" => (Keyword::Parametric(Op::TypeVectorIdEXT, None), with("NV_cooperative_vector")),
        "tensorARM" => (Keyword::Parametric(Op::TypeTensorARM, None), with("ARM_tensors")),
        "fcoopmatNV" => matrix_nv(Scalar::F32),
        "icoopmatNV" => matrix_nv(Scalar::I32),
        "ucoopmatNV" => matrix_nv(Scalar::U32),
        _ => {
            return numeric(name)
                .map(|(ty, gate)| (Keyword::Plain(ty), gate))
                .or_else(|| image(name));
        }
    })
}

pub fn small_floats() -> impl Iterator<Item = Scalar> {
    Scalar::ALL.into_iter().filter(|scalar| scalar.is_small_float())
}

/// The scalar for `f16`, `u8` and the like, given in two parts.
fn sized(kind: &str, bits: &str) -> Option<Scalar> {
    let bits = ["8", "16", "32", "64"]
        .iter()
        .position(|&it| it == bits)
        .map(|power| 8 << power)?;
    match kind {
        "f" | "float" => Scalar::float(bits),
        "i" | "int" => Scalar::integer(bits, true),
        "u" | "uint" => Scalar::integer(bits, false),
        _ => None,
    }
}

fn numeric(name: &str) -> Option<(Type, Gate)> {
    let (prefix, shape) = match *name.as_bytes() {
        [.., b'_', b't'] => (&name[..name.len() - 2], Shape::Scalar),
        [.., b'v', b'e', b'c', lanes @ b'2'..=b'4'] => (&name[..name.len() - 4], Shape::Vector(lanes - b'0')),
        [.., b'm', b'a', b't', size @ b'2'..=b'4'] => {
            (&name[..name.len() - 4], Shape::Matrix { vectors: size - b'0', lanes: size - b'0' })
        }
        [.., b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            (&name[..name.len() - 6], Shape::Matrix { vectors: columns - b'0', lanes: rows - b'0' })
        }
        _ => return None,
    };
    let (scalar, gate) = match prefix {
        "" | "i" | "u" | "b" | "d" if shape == Shape::Scalar => return None,
        "" => (Scalar::F32, ALWAYS),
        "i" => (Scalar::I32, ALWAYS),
        "u" => (Scalar::U32, UNSIGNED),
        "b" => (Scalar::Bool, ALWAYS),
        "d" => (Scalar::F64, DOUBLE),
        _ if let Some(scalar) = small_floats().find(|it| match shape {
            Shape::Scalar => it.glsl_name() == name,
            Shape::Vector(_) => it.name() == prefix,
            Shape::Matrix { .. } => false,
        }) =>
        {
            (scalar, sized_gate(scalar))
        }
        _ => {
            let (kind, bits) = prefix.split_at(prefix.find(|it: char| it.is_ascii_digit())?);
            // A scalar spells its kind out, as in `uint8_t`, and a vector has one letter, as in `u8vec2`.
            if (kind.len() > 1) != (shape == Shape::Scalar) {
                return None;
            }
            let scalar = sized(kind, bits)?;
            (scalar, sized_gate(scalar))
        }
    };
    (scalar.is_float() || !shape.is_matrix()).then_some((Type::Numeric(scalar.into(), shape), gate))
}

/// Removes `prefix` from `text`, if it starts so.
pub fn take(text: &mut &str, prefix: &str) -> bool {
    let Some(rest) = text.strip_prefix(prefix) else { return false };
    *text = rest;
    true
}

fn image(mut name: &str) -> Option<(Keyword, Gate)> {
    let name = &mut name;
    let scalars = [("i64", Scalar::I64), ("u64", Scalar::U64), ("i", Scalar::I32), ("u", Scalar::U32)];
    let scalar = scalars
        .into_iter()
        .find(|it| !name.starts_with("image") && take(name, it.0))
        .map_or(Scalar::F32, |it| it.1);
    let kind = ["sampler", "texture", "image", "subpassInput"]
        .into_iter()
        .find(|it| take(name, it))?;
    let dims = [
        ("1D", Dim::Dim1D),
        ("2DRect", Dim::Rect),
        ("2D", Dim::Dim2D),
        ("3D", Dim::Dim3D),
        ("Cube", Dim::Cube),
        ("Buffer", Dim::Buffer),
    ];
    let dim = if kind == "subpassInput" {
        Dim::SubpassData
    } else {
        dims.into_iter().find(|it| take(name, it.0))?.1
    };
    let multisampled = matches!(dim, Dim::Dim2D | Dim::SubpassData) && take(name, "MS");
    let arrayed = matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::Cube) && take(name, "Array");
    let can_compare =
        kind == "sampler" && scalar == Scalar::F32 && !multisampled && !matches!(dim, Dim::Dim3D | Dim::Buffer);
    let depth = can_compare && take(name, "Shadow");
    let storage = matches!(kind, "image" | "subpassInput");
    let gate = match dim {
        _ if !name.is_empty() => return None,
        _ if scalar.bits() == 64 => with("EXT_shader_image_int64"),
        Dim::SubpassData => since(140, 310).only(crate::dialect::stages::FRAGMENT),
        Dim::Dim1D | Dim::Rect if kind != "texture" => since(110, NEVER),
        Dim::Buffer => since(140, 320).or("EXT_texture_buffer OES_texture_buffer"),
        Dim::Cube if arrayed => {
            since(400, 320).or("ARB_texture_cube_map_array EXT_texture_cube_map_array OES_texture_cube_map_array")
        }
        _ if multisampled && storage => since(150, NEVER),
        _ if multisampled && arrayed => {
            since(150, 320).or("OES_texture_storage_multisample_2d_array ARB_texture_multisample")
        }
        _ if multisampled => since(150, 310).or("ARB_texture_multisample"),
        _ if storage => since(420, 310).or("ARB_shader_image_load_store"),
        _ if kind == "texture" => since(140, 310),
        _ => ALWAYS,
    };
    let image = ImageType { arrayed, multisampled, depth, storage, ..ImageType::new(dim, scalar) };
    let data = if kind == "sampler" {
        TypeData::Combined(image)
    } else {
        TypeData::Image(image)
    };
    Some((Keyword::Handle(data), gate))
}

pub fn is_name_in_opengl(word: &str) -> bool {
    word == "sampler" || word.starts_with("texture")
}

impl Dialect {
    /// Whether `word` is one of Vulkan's types, which a shader for OpenGL may use as a name.
    pub fn is_free_in_opengl(&self, word: &str) -> bool {
        self.is_opengl && is_name_in_opengl(word)
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        match word {
            "break" | "continue" | "do" | "for" | "while" | "switch" | "case" | "default" | "if" | "else" | "true"
            | "false" | "discard" | "return" | "struct" | "precision" | "layout" | "common" | "partition"
            | "active" | "asm" | "class" | "union" | "enum" | "typedef" | "template" | "this" | "goto" | "inline"
            | "noinline" | "public" | "static" | "extern" | "external" | "interface" | "long" | "short" | "half"
            | "fixed" | "unsigned" | "input" | "output" | "hvec2" | "hvec3" | "hvec4" | "fvec2" | "fvec3" | "fvec4"
            | "sizeof" | "cast" | "namespace" | "using" => true,
            _ if self.is_free_in_opengl(word) => false,
            "filter" | "superp" => self.allows(since(130, 300)),
            "resource" | "subroutine" => self.allows(since(420, 300)),
            _ => {
                let gate = type_named(word).map(|it| it.1).or_else(|| qualifier_named(word).map(|it| it.1));
                gate.is_some_and(|gate| self.allows(gate.only(u16::MAX)))
            }
        }
    }
}
