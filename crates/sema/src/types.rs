//! Types as the source languages see them, which is finer than the IR does.

use base::{Arena, HashMap, Name, Span};
use ir::Scalar;

base::handle! {
    /// An interned [`TypeKind`].
    pub struct Type;
    pub struct StructId;
    pub struct EnumId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// Of an expression whose error has been reported. It converts to and from anything, silently.
    Error,
    Void,
    String,
    Numeric(Base, Shape),
    /// Without a length, it is sized at run time or by its initialiser.
    Array {
        element: Type,
        length: Option<ir::Const>,
    },
    Struct(StructId),
    /// A texture, buffer, stream or the like. `class` is the language's own number for it, `argument` is what stands
    /// in its angle brackets, and `lowered` is the type of its values in the IR.
    Object {
        class: u32,
        argument: Option<Type>,
        lowered: ir::Type,
    },
}

/// What a scalar, vector or matrix is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Base {
    pub scalar: Scalar,
    pub flavor: Flavor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavor {
    Plain,
    /// A literal without a suffix, which takes its width from its use.
    Literal,
    /// `min16float` and its kin.
    Relaxed,
    Enum(EnumId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    /// One to four lanes.
    Vector(u8),
    /// `m[i]` is one of `vectors`, with `lanes` lanes: a row in HLSL, a column in GLSL, and a column in the IR either
    /// way. Where the IR has no such matrix, it is lowered to a scalar, a vector or an array of vectors.
    Matrix {
        vectors: u8,
        lanes: u8,
    },
}

#[derive(Clone, Debug, Default)]
pub struct StructType {
    pub name: Name,
    pub fields: Vec<Field>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub placement: ir::Placement,
    pub io: ir::Io,
    /// The width of a bit-field.
    pub bits: Option<u8>,
    pub span: Span,
}

#[derive(Default)]
pub struct Types {
    kinds: Arena<Type, TypeKind>,
    interned: HashMap<TypeKind, Type>,
    pub structs: Arena<StructId, StructType>,
    pub enums: Arena<EnumId, Name>,
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        *self.interned.entry(kind).or_insert_with(|| self.kinds.push(kind))
    }
}

impl std::ops::Index<Type> for Types {
    type Output = TypeKind;

    fn index(&self, ty: Type) -> &TypeKind {
        &self.kinds[ty]
    }
}
