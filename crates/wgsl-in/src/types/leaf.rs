//! The scalars of WGSL, and the automatic conversions between them.

use ir::{Scalar, Type};

use super::Ty;

/// What a number, or a vector, matrix or array of numbers, is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Leaf {
    /// The widest of its kind, if it is abstract.
    pub scalar: Scalar,
    /// Whether it takes the type that its use asks for. Only a constant does.
    pub is_abstract: bool,
}

pub const ABSTRACT_INT: Leaf = Leaf { scalar: Scalar::I64, is_abstract: true };
pub const ABSTRACT_FLOAT: Leaf = Leaf { scalar: Scalar::F64, is_abstract: true };

impl From<Scalar> for Leaf {
    fn from(scalar: Scalar) -> Self {
        Self::of(scalar)
    }
}

impl Leaf {
    pub const fn of(scalar: Scalar) -> Self {
        Self { scalar, is_abstract: false }
    }

    pub fn name(self) -> &'static str {
        match self {
            ABSTRACT_INT => "abstract-int",
            ABSTRACT_FLOAT => "abstract-float",
            _ => self.scalar.name(),
        }
    }

    /// What it becomes where nothing asks for another type.
    pub fn concrete(self) -> Self {
        match self {
            ABSTRACT_INT => Scalar::I32.into(),
            ABSTRACT_FLOAT => Scalar::F32.into(),
            _ => self,
        }
    }

    /// Whether the conversion is automatic.
    pub fn converts(self, to: impl Into<Self>) -> bool {
        let to = to.into();
        self == to
            || self == ABSTRACT_INT && to.scalar != Scalar::Bool
            || self == ABSTRACT_FLOAT && to.scalar.is_float()
    }

    /// The one of the two that the other converts to.
    pub fn common(self, other: Self) -> Option<Self> {
        if self.converts(other) {
            Some(other)
        } else {
            other.converts(self).then_some(self)
        }
    }

    /// Whether it is, or converts to, an `i32` or a `u32`.
    pub fn is_word(self) -> bool {
        matches!(self.concrete().scalar, Scalar::I32 | Scalar::U32)
    }

    /// The scalar, vector or matrix of this that has the shape of `shape`.
    pub fn shaped(self, shape: Type) -> Ty {
        let ty = shape.with_scalar(self.scalar);
        if self.is_abstract { Ty::Abstract(ty) } else { Ty::Numeric(ty) }
    }
}
