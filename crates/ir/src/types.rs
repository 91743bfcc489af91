//! Logical types. All are interned but structs, which are nominal.

use base::{Arena, HashMap, Name, PagedArena, Span};
use spirv::Decoration;

use crate::{Annotation, Const, ImageType, Io, Layout, Placement, Scalar, Space};

/// A handle to a type. Those of `void`, scalars, vectors and matrices are computed, and need no table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Type(u32);

base::handle! {
    pub struct Struct;
    pub struct Opaque;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    Scalar(Scalar),
    /// Two to four lanes.
    Vector(Scalar, u32),
    /// Floats only; two to four columns, each a vector of `rows` lanes.
    Matrix {
        scalar: Scalar,
        columns: u32,
        rows: u32,
    },
    /// Without a length, it is sized at run time. A known length is a `u32`.
    Array {
        element: Type,
        length: Option<Const>,
    },
    Struct(Struct),
    Pointer(Pointer),
    Image(ImageType),
    Sampler,
    /// An image with its sampler.
    Combined(ImageType),
    AccelerationStructure,
    RayQuery,
    Opaque(Opaque),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub pointee: Type,
    /// Every writable or read-only storage buffer is in `StorageBuffer`, never in `Uniform`.
    pub space: Space,
    /// Present where the host sees the memory.
    pub layout: Option<Layout>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StructData {
    pub name: Name,
    pub members: Vec<Member>,
    /// Whether an input or output of this type is an interface block.
    pub io_block: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    /// What the source asks of [`Module::lay_out`](crate::Module::lay_out). Actual offsets are in a [`Layout`].
    pub placement: Placement,
    pub io: Io,
    pub relaxed: bool,
    /// Those that no field above covers.
    pub decorations: Vec<Annotation<Decoration>>,
}

impl Member {
    pub fn new(name: impl Into<Name>, ty: Type) -> Self {
        let (placement, io) = (Placement::default(), Io::default());
        Self { name: name.into(), ty, placement, io, relaxed: false, decorations: Vec::new() }
    }
}

/// Any other SPIR-V type, carried through as it is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OpaqueData {
    pub op: spirv::Op,
    pub operands: Vec<OpaqueOperand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OpaqueOperand {
    Literal(u32),
    Type(Type),
    Const(Const),
}

impl Type {
    const COMPUTED: u32 = Self::VOID.0 + 1;
    pub const VOID: Type = Type(Scalar::ALL.len() as u32 * 16);
    pub const BOOL: Type = Type::of(Scalar::Bool);
    pub const I32: Type = Type::of(Scalar::I32);
    pub const U32: Type = Type::of(Scalar::U32);
    pub const F32: Type = Type::of(Scalar::F32);

    pub const fn of(scalar: Scalar) -> Type {
        Self::vector(scalar, 1)
    }

    /// A vector, or with one lane a scalar.
    pub const fn vector(scalar: Scalar, lanes: u32) -> Type {
        Self::matrix(scalar, 1, lanes)
    }

    /// A matrix, or with one column a vector.
    pub const fn matrix(scalar: Scalar, columns: u32, rows: u32) -> Type {
        debug_assert!(columns >= 1 && columns <= 4 && rows >= 1 && rows <= 4 && (columns == 1 || rows > 1));
        Type(scalar as u32 * 16 + (columns - 1) * 4 + (rows - 1))
    }

    /// What a scalar, vector or matrix is made of.
    #[inline]
    pub fn scalar(self) -> Option<Scalar> {
        Scalar::ALL.get(self.0 as usize / 16).copied()
    }

    /// The lanes of a vector or of a matrix's column; 1 for any other type.
    #[inline]
    pub fn lanes(self) -> u32 {
        if self.0 < Self::VOID.0 { self.0 % 4 + 1 } else { 1 }
    }

    /// The columns of a matrix; 1 for any other type.
    #[inline]
    pub fn columns(self) -> u32 {
        if self.0 < Self::VOID.0 { self.0 / 4 % 4 + 1 } else { 1 }
    }

    pub fn is_scalar(self) -> bool {
        self.0 < Self::VOID.0 && self.0.is_multiple_of(16)
    }

    /// The scalar that this is. A vector or a matrix is none.
    pub fn as_scalar(self) -> Option<Scalar> {
        if self.is_scalar() { self.scalar() } else { None }
    }

    pub fn is_vector(self) -> bool {
        self.lanes() > 1 && self.columns() == 1
    }

    pub fn is_matrix(self) -> bool {
        self.columns() > 1
    }

    /// Whether it is made of floats. Likewise the next three.
    pub fn is_float(self) -> bool {
        self.scalar().is_some_and(Scalar::is_float)
    }

    pub fn is_integer(self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    pub fn is_signed(self) -> bool {
        self.scalar().is_some_and(Scalar::is_signed)
    }

    pub fn is_bool(self) -> bool {
        self.scalar() == Some(Scalar::Bool)
    }

    /// The same shape, made of `scalar`.
    pub fn with_scalar(self, scalar: Scalar) -> Type {
        Self::matrix(scalar, self.columns(), self.lanes())
    }

    /// A scalar or vector made of the same scalar. Any other type stays as it is.
    pub fn with_lanes(self, lanes: u32) -> Type {
        self.scalar().map_or(self, |scalar| Self::vector(scalar, lanes))
    }
}

impl base::Handle for Type {
    fn from_index(index: usize) -> Self {
        Type(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for Type {
    fn default() -> Self {
        Self::VOID
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

/// As the IR's text form has it. Only a module knows more of a type that is not numeric than its number.
impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.scalar().map(Scalar::name), self.columns(), self.lanes()) {
            (None, ..) if *self == Self::VOID => write!(f, "void"),
            (None, ..) => write!(f, "Type{}", self.0 - Self::COMPUTED),
            (Some(name), 1, 1) => write!(f, "{name}"),
            (Some(name), 1, lanes) => write!(f, "{name}x{lanes}"),
            (Some(name), columns, rows) => write!(f, "{name}x{rows}x{columns}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Types {
    table: Vec<TypeData>,
    interned: HashMap<TypeData, Type>,
    pub structs: PagedArena<Struct, StructData, 4>,
    opaques: Arena<Opaque, OpaqueData>,
}

impl Default for Types {
    /// With room for the types of most shaders.
    fn default() -> Self {
        let (table, interned) = (Vec::with_capacity(56), HashMap::with_capacity_and_hasher(56, Default::default()));
        Self { table, interned, structs: PagedArena::default(), opaques: Arena::default() }
    }
}

impl Types {
    #[inline]
    pub fn get(&self, ty: Type) -> TypeData {
        match (self.listed(ty), ty.scalar(), ty.columns(), ty.lanes()) {
            (Some(&data), ..) => data,
            (_, Some(scalar), 1, 1) => TypeData::Scalar(scalar),
            (_, Some(scalar), 1, lanes) => TypeData::Vector(scalar, lanes),
            (_, Some(scalar), columns, rows) => TypeData::Matrix { scalar, columns, rows },
            _ => TypeData::Void,
        }
    }

    /// `None` for a type that is computed.
    #[inline]
    fn listed(&self, ty: Type) -> Option<&TypeData> {
        self.table.get(ty.0.wrapping_sub(Type::COMPUTED) as usize)
    }

    pub fn intern(&mut self, data: TypeData) -> Type {
        match data {
            TypeData::Void => Type::VOID,
            TypeData::Scalar(scalar) => Type::of(scalar),
            TypeData::Vector(scalar, lanes) => Type::vector(scalar, lanes),
            TypeData::Matrix { scalar, columns, rows } => Type::matrix(scalar, columns, rows),
            _ => *self.interned.entry(data).or_insert_with(|| {
                self.table.push(data);
                Type(Type::COMPUTED + self.table.len() as u32 - 1)
            }),
        }
    }

    /// How many types there are, the computed ones too.
    pub fn count(&self) -> usize {
        Type::COMPUTED as usize + self.table.len()
    }

    /// Every type that is not computed, oldest first.
    pub fn handles(&self) -> impl Iterator<Item = Type> + use<> {
        (0..self.table.len() as u32).map(|index| Type(Type::COMPUTED + index))
    }

    /// A new struct type. Its members may be filled in later, which lets it point to itself.
    pub fn add_struct(&mut self, data: StructData) -> Type {
        let handle = self.structs.push(data);
        self.intern(TypeData::Struct(handle))
    }

    pub fn opaque(&mut self, data: OpaqueData) -> Type {
        let known = self.opaques.iter().find(|(_, known)| **known == data).map(|(handle, _)| handle);
        let handle = known.unwrap_or_else(|| self.opaques.push(data));
        self.intern(TypeData::Opaque(handle))
    }

    pub fn pointer(&mut self, pointee: Type, space: Space, layout: Option<Layout>) -> Type {
        self.intern(TypeData::Pointer(Pointer { pointee, space, layout }))
    }

    #[inline]
    pub fn as_pointer(&self, ty: Type) -> Option<Pointer> {
        if let Some(&TypeData::Pointer(pointer)) = self.listed(ty) {
            Some(pointer)
        } else {
            None
        }
    }

    /// What `ty` points to; `void` if it is no pointer.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Type {
        self.as_pointer(ty).map_or(Type::VOID, |pointer| pointer.pointee)
    }

    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<&StructData> {
        if let Some(&TypeData::Struct(handle)) = self.listed(ty) {
            Some(&self.structs[handle])
        } else {
            None
        }
    }

    pub fn as_struct_mut(&mut self, ty: Type) -> Option<&mut StructData> {
        if let TypeData::Struct(handle) = self.get(ty) {
            Some(&mut self.structs[handle])
        } else {
            None
        }
    }

    /// The members of a struct; none for any other type.
    pub fn members(&self, ty: Type) -> &[Member] {
        self.as_struct(ty).map_or(&[], |data| &data.members)
    }

    /// The image of an image or combined type.
    pub fn as_image(&self, ty: Type) -> Option<ImageType> {
        if let TypeData::Image(image) | TypeData::Combined(image) = self.get(ty) {
            Some(image)
        } else {
            None
        }
    }

    #[inline]
    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self.listed(ty), Some(TypeData::Array { .. }))
    }

    /// `ty` with its array dimensions taken off.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some(&TypeData::Array { element, .. }) = self.listed(ty) {
            ty = element;
        }
        ty
    }

    /// The type of a lane, column, element or member. Only a struct looks at `index`.
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        match self.get(ty) {
            TypeData::Vector(scalar, _) => Some(Type::of(scalar)),
            TypeData::Matrix { scalar, rows, .. } => Some(Type::vector(scalar, rows)),
            TypeData::Array { element, .. } => Some(element),
            TypeData::Struct(handle) => self.structs[handle].members.get(index as usize).map(|member| member.ty),
            TypeData::Opaque(handle) => self[handle].operands.first().and_then(|operand| match *operand {
                OpaqueOperand::Type(component) => Some(component),
                _ => None,
            }),
            _ => None,
        }
    }

    /// Like [`Type::scalar`], and also the component of a cooperative matrix or vector.
    pub fn scalar(&self, ty: Type) -> Option<Scalar> {
        match ty.scalar() {
            None if matches!(self.get(ty), TypeData::Opaque(_)) => self.part(ty, 0)?.scalar(),
            scalar => scalar,
        }
    }

    /// The scalar and the length of a long or a cooperative vector, which are one kind of type.
    pub fn as_long_vector(&self, ty: Type) -> Option<(Scalar, Const)> {
        let Some(&TypeData::Opaque(handle)) = self.listed(ty) else { return None };
        match (self[handle].op, &self[handle].operands[..]) {
            (spirv::Op::TypeVectorIdEXT, &[OpaqueOperand::Type(lane), OpaqueOperand::Const(length)]) => {
                Some((lane.as_scalar()?, length))
            }
            _ => None,
        }
    }

    /// A known `length` is a `u32`.
    pub fn long_vector(&mut self, scalar: Scalar, length: Const) -> Type {
        let operands = vec![OpaqueOperand::Type(Type::of(scalar)), OpaqueOperand::Const(length)];
        self.opaque(OpaqueData { op: spirv::Op::TypeVectorIdEXT, operands })
    }

    /// Like [`Type::with_scalar`], and also for a long vector or a cooperative matrix.
    #[inline]
    pub fn with_scalar(&mut self, ty: Type, scalar: Scalar) -> Type {
        let Some(&TypeData::Opaque(handle)) = self.listed(ty) else { return ty.with_scalar(scalar) };
        let mut data = self[handle].clone();
        if let Some(OpaqueOperand::Type(component)) = data.operands.first_mut() {
            *component = Type::of(scalar);
        }
        self.opaque(data)
    }

    /// Whether `other` is what [`Self::with_scalar`] makes of `ty`.
    pub fn is_with_scalar(&self, ty: Type, scalar: Scalar, other: Type) -> bool {
        match self.as_long_vector(ty) {
            Some((_, length)) => self.as_long_vector(other) == Some((scalar, length)),
            None => ty.scalar().is_some() && other == ty.with_scalar(scalar),
        }
    }

    /// Whether `ty` is a vector of any length.
    pub fn has_lanes(&self, ty: Type) -> bool {
        ty.is_vector() || self.as_long_vector(ty).is_some()
    }

    /// Whether making a `ty` of so many `parts` fills a long vector with one value.
    pub fn is_replicated(&self, ty: Type, parts: usize) -> bool {
        parts == 1 && self.as_long_vector(ty).is_some()
    }

    /// Whether `ty` is an image, a sampler, both, or an acceleration structure.
    #[inline]
    pub fn is_handle(&self, ty: Type) -> bool {
        use TypeData::{AccelerationStructure, Combined, Image, Sampler};
        matches!(self.listed(ty), Some(Image(_) | Sampler | Combined(_) | AccelerationStructure))
    }

    /// Whether `ty` is a pointer that is not a device address, so that no variable can hold it.
    #[inline]
    pub fn is_logical_pointer(&self, ty: Type) -> bool {
        self.as_pointer(ty)
            .is_some_and(|pointer| pointer.space != Space::PhysicalStorageBuffer)
    }

    /// Whether `ty` is made of numbers and booleans alone.
    pub fn has_zero(&self, ty: Type) -> bool {
        !self.contains(ty, |part| {
            part.scalar().is_none() && !matches!(self.get(part), TypeData::Array { .. } | TypeData::Struct(_))
        })
    }

    /// Whether `test` holds for `ty` or for an element or member of it, at any depth.
    pub fn contains(&self, ty: Type, test: impl Fn(Type) -> bool) -> bool {
        if !matches!(self.get(ty), TypeData::Array { .. } | TypeData::Struct(_)) {
            return test(ty);
        }
        let mut seen = base::HashSet::default();
        let mut pending = smallvec::SmallVec::<[Type; 8]>::from_slice(&[ty]);
        while let Some(next) = pending.pop() {
            match self.get(next) {
                _ if test(next) => return true,
                TypeData::Array { element, .. } => pending.push(element),
                TypeData::Struct(_) if next == ty || seen.insert(next) => {
                    for member in self.members(next) {
                        pending.push(member.ty);
                    }
                }
                _ => {}
            }
        }
        false
    }
}

impl std::ops::Index<Opaque> for Types {
    type Output = OpaqueData;

    fn index(&self, handle: Opaque) -> &OpaqueData {
        &self.opaques[handle]
    }
}
