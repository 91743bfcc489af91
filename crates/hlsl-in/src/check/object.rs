//! Makes the types of objects, and the few structs that are built in.

use base::{Result, Span};
use ir::{Encoding, FormatData, ImageFormat, OpaqueOperand, Packing, Scalar, Space, TypeData};
use sema::{Field, ObjectType, Type};

use super::template::Argument;
use super::{Checker, Entity, error};
use crate::objects::{self, Kind, Texture, Traits};
use crate::{BufferLayout, scalars};

impl Checker<'_> {
    pub fn kind_of(&self, ty: Type) -> Option<Kind> {
        objects::kind_of(&self.tree.types, ty)
    }

    /// The type in an object's angle brackets; `void` if there is none.
    pub fn argument_of(&self, ty: Type) -> Type {
        self.tree.types.as_object(ty).and_then(|object| object.argument).unwrap_or(Type::Void)
    }

    pub(super) fn object_from_arguments(&mut self, class: u32, arguments: &[Argument], span: Span) -> Result<Type> {
        let (name, kind) = objects::CLASSES[class as usize];
        let (argument, count) = match (kind, arguments) {
            (Kind::Spirv, _) => return self.spirv_type(class, arguments, span),
            (Kind::Texture(_), []) => (Some(Type::vector(Scalar::F32, 4)), 0),
            (Kind::Texture(it), [Argument::Type(texel), Argument::Value(_)]) if it.has(Traits::MULTISAMPLED) => {
                (Some(texel.ty), 0)
            }
            (Kind::Texture(_) | Kind::ConstantBuffer | Kind::TextureBuffer, [Argument::Type(inner)]) => {
                (Some(inner.ty), 0)
            }
            (Kind::Stream(_) | Kind::Literal | Kind::BufferPointer, [Argument::Type(inner)]) => (Some(inner.ty), 0),
            (Kind::Structured(_), [Argument::Type(element)]) => {
                let order = element.order.unwrap_or(self.default_order());
                (Some(element.ty), u32::from(order != self.default_order()))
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
            (Kind::Sampler | Kind::ComparisonSampler | Kind::ByteAddress(_) | Kind::AccelerationStructure, []) => {
                (None, 0)
            }
            (_, []) => return error(span, format!("`{name}` needs template arguments")),
            _ => return error(span, format!("`{name}` cannot take these template arguments")),
        };
        self.object(class, argument, count).map_err(|error| error.or_at(span))
    }

    pub(super) fn object_of(&mut self, kind: Kind, argument: Option<Type>, count: u32) -> Result<Type> {
        self.object(objects::class_of(kind), argument, count)
    }

    fn object(&mut self, class: u32, argument: Option<Type>, count: u32) -> Result<Type> {
        if let Some(&known) = self.made.objects.get(&(class, argument, count)) {
            return Ok(known);
        }
        let ((name, kind), inner) = (objects::CLASSES[class as usize], argument.unwrap_or(Type::U32));
        if kind != Kind::BufferPointer {
            self.require_sized(inner, Span::NONE)?;
        }
        let mut contents = None;
        let lowered = match kind {
            Kind::Texture(texture) => self.texture(texture, inner)?,
            Kind::Sampler | Kind::ComparisonSampler => self.tree.module.types.intern(TypeData::Sampler),
            Kind::AccelerationStructure => self.tree.module.types.intern(TypeData::AccelerationStructure),
            Kind::RayQuery => self.tree.module.types.intern(TypeData::RayQuery),
            Kind::Structured(_) | Kind::ByteAddress(_) => {
                let mut field =
                    Field::new("data", self.tree.types.array(&mut self.tree.module, inner, None)?, Span::NONE);
                let order = objects::element_order(self.options, count);
                field.placement.order = inner.shape().is_matrix().then_some(order);
                field.is_transposed = self.needs_transposing(inner, Some(order));
                let name =
                    argument.map_or(format!("type.{name}"), |element| format!("type.{name}.{}", self.spell(element)));
                let block = self.plain_struct(&name, vec![field])?;
                self.buffer_pointer(*contents.insert(block), Space::StorageBuffer)?
            }
            Kind::ConstantBuffer | Kind::TextureBuffer if !matches!(inner, Type::Struct(_)) => {
                return error(Span::NONE, format!("`{name}` must hold a struct, not `{}`", self.spell(inner)));
            }
            Kind::ConstantBuffer => {
                let stored = self.stored_in_registers(inner, None)?;
                self.buffer_pointer(*contents.insert(stored), Space::Uniform)?
            }
            Kind::TextureBuffer if self.options.is_for_direct3d() => {
                let stored = self.stored_in_registers(inner, None)?;
                self.packed_pointer(*contents.insert(stored), Space::StorageBuffer, Packing::ConstantBuffer)?
            }
            Kind::TextureBuffer => self.buffer_pointer(*contents.insert(inner), Space::StorageBuffer)?,
            Kind::InputPatch | Kind::OutputPatch => {
                self.tree.array(inner, count).map(|array| self.tree.lower_type(array))?
            }
            Kind::BufferPointer => ir::Type::of(Scalar::U64),
            _ => ir::Type::U32,
        };
        let ty = self.tree.types.object(ObjectType { class, argument, count, lowered });
        self.made.objects.insert((class, argument, count), ty);
        self.made.contents.extend(contents.map(|contents| (ty, contents)));
        Ok(ty)
    }

    fn texture(&mut self, texture: Texture, texel: Type) -> Result<ir::Type> {
        let mut first = texel;
        while self.tree.types.part_count(first).is_some_and(|count| count > 0) {
            first = self.tree.types.part(first, 0);
        }
        let lanes = self.tree.types.summary(texel).leaves;
        let is_allowed = texel.base().is_some() || self.rules.allows_struct_texels || texture.dim == ir::Dim::Buffer;
        let Some(base) = first.base().filter(|_| lanes <= 4 && is_allowed) else {
            return error(Span::NONE, format!("a texel must be a scalar or a vector, not `{}`", self.spell(texel)));
        };
        let scalar = match base.scalar {
            scalar @ (Scalar::I64 | Scalar::U64) => scalar,
            scalar if scalar.is_float() => Scalar::F32,
            scalar if scalar.is_signed() => Scalar::I32,
            _ => Scalar::U32,
        };
        let mut image = texture.image(scalar);
        if texture.has(Traits::WRITABLE) && !self.options.unknown_image_format {
            // As in DXC, `half` and the types of minimum precision have 16 bits here even where they have 32 elsewhere.
            let is_narrow = base.scalar != Scalar::Bool && scalars::precision(base) < 32;
            let bits = if is_narrow && (self.options.enable_16bit_types || !self.rules.widens_half_formats) {
                16
            } else {
                scalar.bits()
            };
            let encoding = if scalar.is_float() {
                Encoding::Float
            } else if scalar.is_signed() {
                Encoding::Signed
            } else {
                Encoding::Unsigned
            };
            let format = FormatData::with_channels(lanes, bits, encoding);
            image.format = format.map_or(ImageFormat::Unknown, |data| data.format);
        }
        let is_combined = texture.has(Traits::COMBINED) || self.options.combine_samplers && texture.has_levels();
        Ok(self.tree.module.types.intern(if is_combined { TypeData::Combined(image) } else { TypeData::Image(image) }))
    }

    /// `ty`, or the arrays of it, with an explicit image format.
    pub(super) fn with_format(&mut self, ty: Type, format: ImageFormat) -> Result<Type> {
        if let Some(array) = self.tree.types.as_array(ty) {
            let element = self.with_format(array.element, format)?;
            return self.tree.types.array(&mut self.tree.module, element, array.length);
        }
        let Some(object) = self.tree.types.as_object(ty) else { return Ok(ty) };
        Ok(match self.tree.module.types.get(object.lowered) {
            TypeData::Image(image) if image.storage => {
                let lowered = self.tree.module.types.intern(TypeData::Image(ir::ImageType { format, ..image }));
                self.tree.types.object(ObjectType { lowered, ..object })
            }
            _ => ty,
        })
    }

    pub(super) fn packing(&self, space: Space) -> Packing {
        match (self.options.layout, space == Space::Uniform) {
            (BufferLayout::Relaxed, true) => Packing::RelaxedStd140,
            (BufferLayout::Relaxed, false) => Packing::RelaxedStd430,
            (BufferLayout::OpenGl, true) => Packing::Std140,
            (BufferLayout::OpenGl, false) => Packing::Std430,
            (BufferLayout::DirectX, true) => Packing::ConstantBuffer,
            (BufferLayout::DirectX | BufferLayout::Scalar, _) => Packing::Natural,
        }
    }

    /// The type of a pointer to `contents` as the whole of a buffer.
    pub(super) fn buffer_pointer(&mut self, contents: Type, space: Space) -> Result<ir::Type> {
        self.packed_pointer(contents, space, self.packing(space))
    }

    /// Like [`Self::buffer_pointer`], whatever the packing of the space.
    pub(super) fn packed_pointer(&mut self, contents: Type, space: Space, packing: Packing) -> Result<ir::Type> {
        let lowered = self.tree.lower_type(contents);
        let order = self.default_order();
        let module = &mut self.tree.module;
        let mut layout = module.lay_out(lowered, packing, order)?.layout;
        if space != Space::PhysicalStorageBuffer {
            layout = module.layouts.block(layout);
        }
        Ok(module.types.pointer(lowered, space, Some(layout)))
    }

    pub(super) fn plain_struct(&mut self, name: &str, fields: Vec<Field>) -> Result<Type> {
        let id = self.tree.types.declare_struct(&mut self.tree.module, name.into(), Span::NONE);
        let scope = self.scopes.add(None);
        for (field, index) in fields.iter().zip(0..) {
            self.interner.find(&field.name).map(|name| self.scopes.define(scope, name, Entity::Field(id, index)));
        }
        self.records[id].scope = Some(scope);
        self.tree.types.complete(&mut self.tree.module, id, fields).map(|()| Type::Struct(id))
    }

    pub(super) fn built_in_struct(&mut self, name: &str) -> Result<Option<Type>> {
        const STRUCTS: &[(&str, &[(&str, u32)])] = &[
            ("RayDesc", &[("Origin", 3), ("TMin", 1), ("Direction", 3), ("TMax", 1)]),
            ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", 2)]),
        ];
        let Some(&(name, fields)) = STRUCTS.iter().find(|(known, _)| *known == name) else { return Ok(None) };
        if !self.made.structs.contains_key(name) {
            let field = |&(name, lanes): &(&str, u32)| Field::new(name, Type::vector(Scalar::F32, lanes), Span::NONE);
            let ty = self.plain_struct(name, fields.iter().map(field).collect())?;
            self.made.structs.insert(name, ty);
        }
        Ok(self.made.structs.get(name).copied())
    }

    fn spirv_type(&mut self, class: u32, arguments: &[Argument], span: Span) -> Result<Type> {
        let numbers = if objects::CLASSES[class as usize].0 == "SpirvType" { 3 } else { 1 };
        let (Some(&Argument::Value(opcode)), Some(rest)) = (arguments.first(), arguments.get(numbers..)) else {
            return error(span, "a SPIR-V type needs an opcode, and unless it is opaque a size and an alignment");
        };
        let mut operands = Vec::new();
        for argument in rest {
            let Argument::Type(declared) = *argument else {
                return error(span, "the operands of a SPIR-V type are types");
            };
            let is_literal = self.kind_of(declared.ty) == Some(Kind::Literal);
            let ty = if is_literal { self.argument_of(declared.ty) } else { declared.ty };
            let constant = self.tree.types.as_object(ty).filter(|_| self.kind_of(ty) == Some(Kind::IntegralConstant));
            operands.push(match constant.map(|it| (it.count, self.argument_of(ty))) {
                Some((value, _)) if is_literal => OpaqueOperand::Literal(value),
                Some((value, ty)) => {
                    let lowered = self.tree.lower_type(ty);
                    OpaqueOperand::Const(self.tree.module.splat(lowered, value))
                }
                None => OpaqueOperand::Type(self.tree.lower_type(ty)),
            });
        }
        if let (true, &[OpaqueOperand::Literal(space), OpaqueOperand::Type(pointee)]) =
            (opcode == spirv::Op::TypePointer.0.into(), &operands[..])
            && Space(space) == Space::PhysicalStorageBuffer
            && pointee.scalar().is_none()
        {
            let error = base::Diagnostic::unsupported(span, "a device pointer to an aggregate as a `vk::SpirvType`");
            return Err(error.hint("use `vk::BufferPointer`"));
        }
        let lowered = self.lower_spirv_type(spirv::Op(opcode as u32), operands);
        Ok(self.tree.types.object(ObjectType { class, argument: None, count: 0, lowered }))
    }

    /// SPIR-V forbids declaring a type twice, so one that the IR knows must become the IR's.
    fn lower_spirv_type(&mut self, op: spirv::Op, operands: Vec<OpaqueOperand>) -> ir::Type {
        use OpaqueOperand::{Const, Literal, Type};
        let module = &mut self.tree.module;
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
}
