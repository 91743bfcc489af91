//! Makes the types of objects, and the few structs that are built in.

use base::{Diagnostic, HashMap, Result, Span};
use ir::{Encoding, FormatData, ImageFormat, MatrixOrder, OpaqueOperand, Packing, Scalar, Space, TypeData};
use sema::{Field, ObjectType, StructId, Type};

use super::layout::{buffer_pointer, needs_transposing, packed_pointer, stored_in_registers};
use super::templates::Argument;
use super::{Declarations, Entity};
use crate::error::error;
use crate::objects::{Kind, Texture, Traits};
use crate::{objects, scalars};

/// The types that no declaration makes. Each is made once, when it is first needed.
#[derive(Clone, Default)]
pub struct Objects {
    /// By class, template argument and count.
    pub types: HashMap<(u32, Option<Type>, u32), Type>,
    /// What the pointer that is a buffer points to.
    pub contents: HashMap<Type, Type>,
    /// The built-in structs, by name.
    pub structs: HashMap<&'static str, Type>,
    /// What stands for a struct in one of Direct3D's constant buffers.
    pub in_registers: HashMap<StructId, Type>,
}

/// The type that the name of a class and its template arguments spell. Of those it keeps one type and one number.
pub fn object_from_arguments(
    file: &mut Declarations<'_>,
    class: u32,
    arguments: &[Argument],
    span: Span,
) -> Result<Type> {
    let (name, kind) = objects::CLASSES[class as usize];
    let (argument, count) = match (kind, arguments) {
        (Kind::Spirv, _) => return spirv_type(file, class, arguments, span),
        (Kind::Texture(_), []) => (Some(Type::vector(Scalar::F32, 4)), 0),
        (Kind::Texture(it), [Argument::Type(texel), Argument::Value(_)]) if it.has(Traits::MULTISAMPLED) => {
            (Some(texel.ty), 0)
        }
        (Kind::Texture(_) | Kind::ConstantBuffer | Kind::TextureBuffer, [Argument::Type(inner)]) => (Some(inner.ty), 0),
        (Kind::Stream(_) | Kind::Literal | Kind::BufferPointer, [Argument::Type(inner)]) => (Some(inner.ty), 0),
        (Kind::Structured(_), [Argument::Type(element)]) => {
            // Its number says whether its matrices are in the other order than the default.
            let order = element.order.unwrap_or(file.default_order());
            (Some(element.ty), u32::from(order != file.default_order()))
        }
        (Kind::InputPatch | Kind::OutputPatch, &[Argument::Type(point), Argument::Value(count @ 1..=32)]) => {
            (Some(point.ty), count as u32)
        }
        (Kind::BufferPointer | Kind::IntegralConstant, &[Argument::Type(inner), Argument::Value(count)]) => {
            (Some(inner.ty), count as u32)
        }
        (Kind::RayQuery, &[Argument::Value(flags)] | &[Argument::Value(flags), Argument::Value(_)]) => {
            (None, flags as u32)
        }
        (Kind::Sampler | Kind::ComparisonSampler | Kind::ByteAddress(_) | Kind::AccelerationStructure, []) => (None, 0),
        (_, []) => return error(span, format!("`{name}` needs template arguments")),
        _ => return error(span, format!("`{name}` cannot take these template arguments")),
    };
    object_type(file, class, argument, count).map_err(|error| error.or_at(span))
}

/// The type of the first class of that kind.
pub fn object_of(file: &mut Declarations<'_>, kind: Kind, argument: Option<Type>, count: u32) -> Result<Type> {
    object_type(file, objects::class_of(kind), argument, count)
}

/// The type of an object, made once, with the IR's type for its values.
fn object_type(file: &mut Declarations<'_>, class: u32, argument: Option<Type>, count: u32) -> Result<Type> {
    if let Some(&known) = file.objects.types.get(&(class, argument, count)) {
        return Ok(known);
    }
    let (name, kind) = objects::CLASSES[class as usize];
    // A byte address buffer is one of words.
    let inner = argument.unwrap_or(Type::U32);
    // A struct may hold a pointer to its like.
    if kind != Kind::BufferPointer {
        file.require_sized(inner, Span::NONE)?;
    }
    let mut contents = None;
    let lowered = match kind {
        Kind::Texture(texture) => image_type(file, texture, inner)?,
        Kind::Sampler | Kind::ComparisonSampler => file.tree.module.types.intern(TypeData::Sampler),
        Kind::AccelerationStructure => file.tree.module.types.intern(TypeData::AccelerationStructure),
        Kind::RayQuery => file.tree.module.types.intern(TypeData::RayQuery),
        Kind::Structured(_) | Kind::ByteAddress(_) => {
            let name = match argument {
                Some(element) => format!("type.{name}.{}", file.spell(element)),
                None => format!("type.{name}"),
            };
            let block = array_block(file, &name, inner, objects::element_order(file.options, count))?;
            contents = Some(block);
            buffer_pointer(file, block, Space::StorageBuffer)?
        }
        Kind::ConstantBuffer | Kind::TextureBuffer if !matches!(inner, Type::Struct(_)) => {
            return error(Span::NONE, format!("`{name}` must hold a struct, not `{}`", file.spell(inner)));
        }
        Kind::ConstantBuffer => {
            let stored = stored_in_registers(file, inner, None)?;
            contents = Some(stored);
            buffer_pointer(file, stored, Space::Uniform)?
        }
        Kind::TextureBuffer if file.options.is_for_direct3d() => {
            let stored = stored_in_registers(file, inner, None)?;
            contents = Some(stored);
            packed_pointer(file, stored, Space::StorageBuffer, Packing::ConstantBuffer)?
        }
        Kind::TextureBuffer => {
            contents = Some(inner);
            buffer_pointer(file, inner, Space::StorageBuffer)?
        }
        Kind::InputPatch | Kind::OutputPatch => {
            let points = file.tree.array(inner, count)?;
            file.tree.lower_type(points)
        }
        Kind::BufferPointer => ir::Type::of(Scalar::U64),
        // A stream is its number, and the rest have no values at run time.
        _ => ir::Type::U32,
    };
    let ty = file.tree.types.object(ObjectType { class, argument, count, lowered });
    file.objects.types.insert((class, argument, count), ty);
    if let Some(contents) = contents {
        file.objects.contents.insert(ty, contents);
    }
    Ok(ty)
}

/// The struct of a buffer that holds any number of elements.
fn array_block(file: &mut Declarations<'_>, name: &str, element: Type, order: MatrixOrder) -> Result<Type> {
    let elements = file.tree.types.array(&mut file.tree.module, element, None)?;
    let mut field = Field::new("data", elements, Span::NONE);
    field.placement.order = element.shape().is_matrix().then_some(order);
    field.is_transposed = needs_transposing(file, element, Some(order));
    plain_struct(file, name, vec![field])
}

/// The IR's type of a texture whose template argument is `texel`.
fn image_type(file: &mut Declarations<'_>, texture: Texture, texel: Type) -> Result<ir::Type> {
    // A texel that is an aggregate is read as the type of its first scalar.
    let mut first = texel;
    while file.tree.types.part_count(first).is_some_and(|count| count > 0) {
        first = file.tree.types.part(first, 0);
    }
    let lanes = file.tree.types.summary(texel).leaves;
    let is_allowed = texel.base().is_some() || file.rules.allows_struct_texels || texture.dim == ir::Dim::Buffer;
    let base = match first.base() {
        Some(base) if lanes <= 4 && is_allowed => base,
        _ => return error(Span::NONE, format!("a texel must be a scalar or a vector, not `{}`", file.spell(texel))),
    };
    // Vulkan reads a texel in no other types.
    let (scalar, encoding) = match base.scalar {
        Scalar::I64 => (Scalar::I64, Encoding::Signed),
        Scalar::U64 => (Scalar::U64, Encoding::Unsigned),
        Scalar::F64 if file.options.is_for_direct3d() => (Scalar::F64, Encoding::Float),
        scalar if scalar.is_float() => (Scalar::F32, Encoding::Float),
        scalar if scalar.is_signed() => (Scalar::I32, Encoding::Signed),
        _ => (Scalar::U32, Encoding::Unsigned),
    };
    let mut image = texture.image(scalar);
    if texture.has(Traits::WRITABLE) && !file.options.unknown_image_format {
        // As in DXC, `half` and the types of minimum precision have 16 bits here even where they have 32 elsewhere.
        let is_narrow = base.scalar != Scalar::Bool && scalars::precision(base) < 32;
        let stays_narrow = file.options.enable_16bit_types || !file.rules.widens_half_formats;
        let bits = if is_narrow && stays_narrow { 16 } else { scalar.bits() };
        let format = FormatData::with_channels(lanes, bits, encoding);
        image.format = format.map_or(ImageFormat::Unknown, |data| data.format);
    }
    let is_combined = texture.has(Traits::COMBINED) || file.options.combine_samplers && texture.has_levels();
    Ok(file
        .tree
        .module
        .types
        .intern(if is_combined { TypeData::Combined(image) } else { TypeData::Image(image) }))
}

/// `ty`, or the arrays of it, with an explicit image format.
pub fn with_format(file: &mut Declarations<'_>, ty: Type, format: ImageFormat) -> Result<Type> {
    if let Some(array) = file.tree.types.as_array(ty) {
        let element = with_format(file, array.element, format)?;
        return file.tree.types.array(&mut file.tree.module, element, array.length);
    }
    let Some(object) = file.tree.types.as_object(ty) else { return Ok(ty) };
    Ok(match file.tree.module.types.get(object.lowered) {
        TypeData::Image(image) if image.storage => {
            let lowered = file
                .tree
                .module
                .types
                .intern(TypeData::Image(ir::ImageType { format, ..image }));
            file.tree.types.object(ObjectType { lowered, ..object })
        }
        _ => ty,
    })
}

/// A struct that the source does not declare, but whose fields it can name.
pub fn plain_struct(file: &mut Declarations<'_>, name: &str, fields: Vec<Field>) -> Result<Type> {
    let id = file.tree.types.declare_struct(&mut file.tree.module, name.into(), Span::NONE);
    let scope = file.scopes.add(None);
    for (field, index) in fields.iter().zip(0..) {
        // A name that is not interned is nowhere in the source.
        if let Some(name) = file.interner.find(&field.name) {
            file.scopes.define(scope, name, Entity::Field(id, index));
        }
    }
    file.records[id].scope = Some(scope);
    file.tree.types.complete(&mut file.tree.module, id, fields)?;
    Ok(Type::Struct(id))
}

/// The structs of ray tracing. Each field is so many floats.
pub const STRUCTS: &[(&str, &[(&str, u32)])] = &[
    ("RayDesc", &[("Origin", 3), ("TMin", 1), ("Direction", 3), ("TMax", 1)]),
    ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", 2)]),
];

/// The one of [`STRUCTS`] that is called `name`, if there is one.
pub fn built_in_struct(file: &mut Declarations<'_>, name: &str) -> Result<Option<Type>> {
    let Some(&(name, fields)) = STRUCTS.iter().find(|(known, _)| *known == name) else { return Ok(None) };
    if !file.objects.structs.contains_key(name) {
        let field = |&(name, lanes): &(&str, u32)| Field::new(name, Type::vector(Scalar::F32, lanes), Span::NONE);
        let ty = plain_struct(file, name, fields.iter().map(field).collect())?;
        file.objects.structs.insert(name, ty);
    }
    Ok(file.objects.structs.get(name).copied())
}

/// `vk::SpirvType<opcode, size, alignment, operands…>`, or `vk::SpirvOpaqueType<opcode, operands…>`.
fn spirv_type(file: &mut Declarations<'_>, class: u32, arguments: &[Argument], span: Span) -> Result<Type> {
    let numbers = if objects::CLASSES[class as usize].0 == "SpirvType" { 3 } else { 1 };
    let (Some(&Argument::Value(opcode)), Some(rest)) = (arguments.first(), arguments.get(numbers..)) else {
        return error(span, "a SPIR-V type needs an opcode, and unless it is opaque a size and an alignment");
    };
    let mut operands = Vec::new();
    for argument in rest {
        let Argument::Type(declared) = *argument else { return error(span, "the operands of a SPIR-V type are types") };
        operands.push(spirv_operand(file, declared.ty));
    }
    if opcode == spirv::Op::TypePointer.0.into()
        && let [OpaqueOperand::Literal(space), OpaqueOperand::Type(pointee)] = operands[..]
        && Space(space) == Space::PhysicalStorageBuffer
        && pointee.scalar().is_none()
    {
        let error = Diagnostic::unsupported(span, "a device pointer to an aggregate as a `vk::SpirvType`");
        return Err(error.hint("use `vk::BufferPointer`"));
    }
    let lowered = lower_spirv_type(&mut file.tree.module, spirv::Op(opcode as u32), operands);
    Ok(file.tree.types.object(ObjectType { class, argument: None, count: 0, lowered }))
}

/// `vk::integral_constant<T, N>` stands for a constant, `vk::Literal` of one for a word, and any other type for itself.
fn spirv_operand(file: &mut Declarations<'_>, mut ty: Type) -> OpaqueOperand {
    let is_literal = file.kind_of(ty) == Some(Kind::Literal);
    if is_literal {
        ty = file.argument_of(ty);
    }
    let value = match file.tree.types.as_object(ty) {
        Some(constant) if file.kind_of(ty) == Some(Kind::IntegralConstant) => constant.count,
        _ => return OpaqueOperand::Type(file.tree.lower_type(ty)),
    };
    if is_literal {
        return OpaqueOperand::Literal(value);
    }
    let lowered = file.tree.lower_type(file.argument_of(ty));
    OpaqueOperand::Const(file.tree.module.splat(lowered, value))
}

/// SPIR-V forbids declaring a type twice, so one that the IR knows must become the IR's.
fn lower_spirv_type(module: &mut ir::Module, op: spirv::Op, operands: Vec<OpaqueOperand>) -> ir::Type {
    use OpaqueOperand::{Const, Literal, Type};
    let known = match (op, &operands[..]) {
        (spirv::Op::TypeInt, &[Literal(bits), Literal(sign)]) => Scalar::integer(bits, sign == 1).map(ir::Type::of),
        (spirv::Op::TypeFloat, &[Literal(bits)]) => Scalar::float(bits).map(ir::Type::of),
        (spirv::Op::TypeVector, &[Type(lane), Literal(lanes @ 2..=4)]) => Some(lane.with_lanes(lanes)),
        (spirv::Op::TypeArray, &[Type(element), Const(length)]) => Some(module.array_of(element, Some(length))),
        (spirv::Op::TypeRuntimeArray, &[Type(element)]) => Some(module.array_of(element, None)),
        (spirv::Op::TypeRayQueryKHR, []) => Some(module.types.intern(TypeData::RayQuery)),
        (spirv::Op::TypeAccelerationStructureKHR, []) => Some(module.types.intern(TypeData::AccelerationStructure)),
        _ => None,
    };
    known.unwrap_or_else(|| module.types.opaque(ir::OpaqueData { op, operands }))
}
