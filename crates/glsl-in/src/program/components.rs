//! What plain numbers, long vectors and cooperative types have in common: components of one scalar type.

use base::Span;
use ir::Scalar;
use sema::{Shape, Type};

use crate::program::{Class, Program};

impl Program {
    /// Gives `ty` back, having noted that the shader names it.
    pub fn note_numeric(&mut self, ty: Type, span: Span) -> Type {
        if let Some(scalar) = ty.scalar().filter(|scalar| scalar.is_small_float()) {
            self.tree.module.note_spirv_only(scalar.glsl_name(), span);
        }
        ty
    }

    /// `vector<scalar, length>`, which with two to four lanes is a plain vector. A known `length` is a `uint`.
    pub fn vector_of(&mut self, scalar: Scalar, length: ir::Const, span: Span) -> Type {
        if let Some(lanes @ 2..=4) = self.tree.module.as_u32(length) {
            return Type::vector(scalar, lanes);
        }
        self.require_capability(spirv::Capability::LongVectorEXT);
        self.tree.module.note_spirv_only("a long vector", span);
        let lowered = self.tree.module.types.long_vector(scalar, length);
        self.object(Class::LongVector, Some(Type::of(scalar)), lowered)
    }

    /// The scalar of a long vector or of a cooperative type.
    pub fn component_of(&self, ty: Type) -> Option<Scalar> {
        self.argument_of(ty, Class::LongVector)
            .or_else(|| self.argument_of(ty, Class::Cooperative))?
            .scalar()
    }

    /// Like [`Type::scalar`], and also for those.
    pub fn scalar_of(&self, ty: Type) -> Option<Scalar> {
        ty.scalar().or_else(|| self.component_of(ty))
    }

    /// The same shape, made of `scalar`.
    pub fn with_scalar(&mut self, ty: Type, scalar: Scalar) -> Type {
        let Some((class, object)) = self.class_of(ty).zip(self.tree.types.as_object(ty)) else {
            return ty.with_base(scalar);
        };
        let lowered = self.tree.module.types.with_scalar(object.lowered, scalar);
        self.object(class, Some(Type::of(scalar)), lowered)
    }

    /// The length of a long or a cooperative vector.
    pub fn vector_length(&self, ty: Type) -> Option<ir::Const> {
        let (_, length) = self.tree.module.types.as_long_vector(self.tree.types.as_object(ty)?.lowered)?;
        Some(length)
    }

    pub fn is_long_vector(&self, ty: Type) -> bool {
        self.class_of(ty) == Some(Class::LongVector)
    }

    /// How many scalars a value is made of, if that is known before specialization.
    pub fn scalar_count(&self, ty: Type) -> Option<u32> {
        match ty {
            Type::Numeric(_, shape) => Some(shape.count()),
            _ => self.tree.module.as_u32(self.vector_length(ty)?),
        }
    }

    /// Whether two types are alike but for their scalars.
    pub fn has_same_shape(&self, a: Type, b: Type) -> bool {
        match (a, b) {
            (Type::Numeric(_, first), Type::Numeric(_, second)) => first == second,
            _ if self.class_of(a) != self.class_of(b) || self.component_of(a).is_none() => false,
            _ => self
                .opaque_data(a)
                .zip(self.opaque_data(b))
                .is_some_and(|(a, b)| a.op == b.op && a.operands[1..] == b.operands[1..]),
        }
    }

    pub fn is_scalar(&self, ty: Type) -> bool {
        matches!(ty, Type::Numeric(_, Shape::Scalar))
    }
}
