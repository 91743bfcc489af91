//! Types as SPIRV-Cross shows them: a base type, with the arrays and pointers around it folded in.

use spirv::{Dim, Op, StorageClass};

use crate::boundary::{Out, Status, invalid};
use crate::context::Compiler;
use crate::module::{Id, Module};

/// `spvc_basetype`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Base {
    #[default]
    Unknown,
    Void,
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    AtomicCounter,
    F16,
    F32,
    F64,
    Struct,
    Image,
    SampledImage,
    Sampler,
    AccelerationStructure,
}

#[derive(Clone, Copy)]
pub enum Length {
    /// Zero for a runtime array.
    Literal(u32),
    Specialized(Id),
}

/// The operands of `OpTypeImage`.
#[derive(Clone, Copy, Default)]
pub struct Image {
    scalar: Id,
    pub dim: Dim,
    pub is_depth: bool,
    is_arrayed: bool,
    is_multisampled: bool,
    pub is_storage: bool,
    format: u32,
    access: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Type {
    /// What is left without the arrays and the pointers.
    pub base_id: Id,
    pub base: Base,
    pub bits: u32,
    pub lanes: u32,
    pub columns: u32,
    /// Innermost first.
    pub lengths: Vec<Length>,
    pub members: Vec<Id>,
    /// That of the outermost pointer.
    pub storage: Option<StorageClass>,
    pub image: Image,
}

/// How deeply types are followed. Only a malformed module has a cycle.
pub const DEEPEST: usize = 256;

impl Module {
    pub fn describe(&self, id: Id) -> Option<Type> {
        let mut ty = Type { base_id: id, lanes: 1, columns: 1, ..Type::default() };
        let mut next = id;
        for _ in 0..DEEPEST {
            let (op, operands) = self.declaration(next);
            next = match (op, operands.get(1..)?) {
                (Op::TypePointer, &[storage, pointee]) => {
                    ty.storage.get_or_insert(StorageClass(storage));
                    pointee
                }
                (Op::TypeArray, &[element, length]) => {
                    let is_known = self.declaration(length).0 == Op::Constant;
                    let length = if is_known {
                        Length::Literal(self.scalar(length)? as u32)
                    } else {
                        Length::Specialized(length)
                    };
                    ty.lengths.insert(0, length);
                    element
                }
                (Op::TypeRuntimeArray, &[element]) => {
                    ty.lengths.insert(0, Length::Literal(0));
                    element
                }
                _ => {
                    ty.base_id = next;
                    return self.describe_base(ty);
                }
            };
        }
        None
    }

    fn describe_base(&self, mut ty: Type) -> Option<Type> {
        let mut declared = self.declaration(ty.base_id);
        if let (Op::TypeMatrix, &[_, column, count]) = declared {
            (declared, ty.columns) = (self.declaration(column), count);
        }
        if let (Op::TypeVector, &[_, scalar, count]) = declared {
            (declared, ty.lanes) = (self.declaration(scalar), count);
        }
        let mut is_sampled = false;
        if let (Op::TypeSampledImage, &[_, image]) = declared {
            (declared, is_sampled) = (self.declaration(image), true);
        }
        (ty.base, ty.bits) = match (declared.0, declared.1.get(1..)?) {
            (Op::TypeVoid, _) => (Base::Void, 0),
            (Op::TypeBool, _) => (Base::Bool, 1),
            (Op::TypeInt, _) if ty.storage == Some(StorageClass::AtomicCounter) => (Base::AtomicCounter, 32),
            (Op::TypeInt, &[bits, sign]) => (integer(bits, sign != 0), bits),
            (Op::TypeFloat, &[16]) => (Base::F16, 16),
            (Op::TypeFloat, &[32]) => (Base::F32, 32),
            (Op::TypeFloat, &[64]) => (Base::F64, 64),
            (Op::TypeFloat, &[bits, ..]) => (Base::Unknown, bits),
            (Op::TypeStruct, members) => {
                ty.members = members.into();
                (Base::Struct, 0)
            }
            (Op::TypeImage, &[scalar, dim, depth, arrayed, multisampled, sampled, format, ref access @ ..]) => {
                ty.image = Image {
                    scalar,
                    dim: Dim(dim),
                    is_depth: depth == 1,
                    is_arrayed: arrayed != 0,
                    is_multisampled: multisampled != 0,
                    is_storage: sampled == 2,
                    format,
                    access: access.first().copied(),
                };
                (if is_sampled { Base::SampledImage } else { Base::Image }, 0)
            }
            (Op::TypeSampler, _) => (Base::Sampler, 0),
            (Op::TypeAccelerationStructureKHR, _) => (Base::AccelerationStructure, 0),
            // Of all that has an id among the declarations, only a type has no type.
            (op, _) if op.entry().is_some_and(|entry| !entry.has_result_type()) => (Base::Unknown, 0),
            _ => return None,
        };
        Some(ty)
    }

    pub fn type_of_variable(&self, id: Id) -> Option<Type> {
        self.describe(self.variable(id)?.ty)
    }

    /// Whether a variable is an image that OpenGL has only together with a sampler.
    pub fn needs_sampler(&self, id: Id) -> bool {
        self.type_of_variable(id)
            .is_some_and(|ty| ty.base == Base::Image && !ty.image.is_storage && ty.image.dim != Dim::Buffer)
    }
}

fn integer(bits: u32, is_signed: bool) -> Base {
    let (signed, unsigned) = match bits {
        8 => (Base::I8, Base::U8),
        16 => (Base::I16, Base::U16),
        32 => (Base::I32, Base::U32),
        64 => (Base::I64, Base::U64),
        _ => return Base::Unknown,
    };
    if is_signed { signed } else { unsigned }
}

/// The last value of each of the headers' enumerations, which stands for none.
pub const NONE: u32 = 0x7fff_ffff;

exports! {
    fn spvc_compiler_get_type_handle(c: &mut Compiler, id: Id) -> *const Type {
        if let Some(&known) = c.types.get(&id) {
            return known;
        }
        let Some(ty) = c.module.describe(id) else {
            c.context.report(Err(invalid(format!("the id {id} is not a type"))));
            return std::ptr::null();
        };
        *c.types.entry(id).or_insert(c.context.keep(ty))
    }

    fn spvc_type_get_base_type_id(ty: &Type) -> Id { ty.base_id }
    fn spvc_type_get_basetype(ty: &Type) -> u32 { ty.base as u32 }
    fn spvc_type_get_bit_width(ty: &Type) -> u32 { ty.bits }
    fn spvc_type_get_vector_size(ty: &Type) -> u32 { ty.lanes }
    fn spvc_type_get_columns(ty: &Type) -> u32 { ty.columns }
    fn spvc_type_get_num_array_dimensions(ty: &Type) -> u32 { ty.lengths.len() as u32 }
    fn spvc_type_get_num_member_types(ty: &Type) -> u32 { ty.members.len() as u32 }
    fn spvc_type_get_member_type(ty: &Type, index: u32) -> Id { ty.members.get(index as usize).map_or(0, |&id| id) }
    fn spvc_type_get_storage_class(ty: &Type) -> u32 { ty.storage.unwrap_or(StorageClass::Generic).0 }
    fn spvc_type_get_image_sampled_type(ty: &Type) -> Id { ty.image.scalar }
    fn spvc_type_get_image_dimension(ty: &Type) -> u32 { ty.image.dim.0 }
    fn spvc_type_get_image_is_depth(ty: &Type) -> bool { ty.image.is_depth }
    fn spvc_type_get_image_arrayed(ty: &Type) -> bool { ty.image.is_arrayed }
    fn spvc_type_get_image_multisampled(ty: &Type) -> bool { ty.image.is_multisampled }
    fn spvc_type_get_image_is_storage(ty: &Type) -> bool { ty.image.is_storage }
    fn spvc_type_get_image_storage_format(ty: &Type) -> u32 { ty.image.format }
    fn spvc_type_get_image_access_qualifier(ty: &Type) -> u32 { ty.image.access.unwrap_or(NONE) }

    fn spvc_type_array_dimension_is_literal(ty: &Type, dimension: u32) -> bool {
        matches!(ty.lengths.get(dimension as usize), Some(Length::Literal(_)))
    }

    fn spvc_type_get_array_dimension(ty: &Type, dimension: u32) -> u32 {
        ty.lengths.get(dimension as usize).map_or(0, |&(Length::Literal(word) | Length::Specialized(word))| word)
    }

    // The crate `spirv-cross-sys` adds the functions that start with `spvc_rs` to its own copy of the library.

    fn spvc_rs_type_is_pointer(ty: &Type) -> bool { ty.storage.is_some() }

    fn spvc_rs_type_is_forward_pointer(ty: &Type) -> bool {
        ty.storage == Some(StorageClass::PhysicalStorageBuffer) && ty.base == Base::Struct
    }

    fn spvc_rs_compiler_variable_get_type(c: &mut Compiler, id: Id, ty: Out<Id>) -> Status {
        c.attempt(|c| {
            ty.set(c.module.variable(id).ok_or_else(|| invalid(format!("the id {id} is not a variable")))?.ty);
            Ok(())
        })
    }
}
