//! Constructors.

use base::{Result, Span};
use ir::{ImageType, Op, Scalar, TypeData};
use sema::{Arguments, Expr, ExprKind, Shape, Type};

use crate::builtins::Action;
use crate::dialect::with;
use crate::parser::{Parser, ensure, error};
use crate::types::Class;

const ADDRESS: Type = Type::of(Scalar::U64);
const SPLIT_ADDRESS: Type = Type::vector(Scalar::U32, 2);

impl Parser<'_> {
    pub(super) fn construct(&mut self, ty: Type, arguments: Arguments, span: Span) -> Result<Expr> {
        ensure!(!arguments.is_empty(), span, "the constructor of `{}` needs arguments", self.describe(ty));
        arguments.iter().try_for_each(|&argument| self.check_readable(argument))?;
        let types: smallvec::SmallVec<[Type; 4]> = arguments.iter().map(|&it| self.type_of(it)).collect();
        let is_reference = |ty| self.class_of(ty) == Some(Class::Reference);
        let action = match (ty, &types[..]) {
            (Type::Numeric(_, shape), _) if types.iter().all(|it| it.base().is_some()) => {
                return self.numeric(ty, shape, arguments, span);
            }
            (Type::Array(_) | Type::Struct(_), _) if !self.is_opaque(ty) => return self.aggregate(ty, arguments, span),
            (ADDRESS, &[from]) | (from, &[ADDRESS]) if is_reference(from) => Action::Emit(Op::Bitcast),
            (SPLIT_ADDRESS, &[from]) | (from, &[SPLIT_ADDRESS]) if is_reference(from) => {
                self.require(with("EXT_buffer_reference_uvec2"), "uvec2", span)?;
                Action::Emit(Op::Bitcast)
            }
            (_, &[from]) if is_reference(ty) && is_reference(from) => Action::Emit(Op::Bitcast),
            (_, &[ADDRESS | SPLIT_ADDRESS]) if self.object_data(ty) == Some(TypeData::AccelerationStructure) => {
                Action::Spirv(spirv::Op::ConvertUToAccelerationStructureKHR)
            }
            (_, &[texture, sampler]) if self.can_combine(ty, texture, sampler) => Action::Apply(Op::Combine),
            _ if let Some(component) = self.argument_of(ty, Class::Cooperative) => {
                return self.cooperative(ty, component, arguments, span);
            }
            _ => {
                return error(
                    span,
                    format!("`{}` cannot be made from ({})", self.describe(ty), self.describe_all(&arguments)),
                );
            }
        };
        self.intrinsic(action, &arguments, ty, span)
    }

    fn can_combine(&self, ty: Type, texture: Type, sampler: Type) -> bool {
        let Some(TypeData::Combined(image)) = self.object_data(ty) else { return false };
        self.object_data(texture) == Some(TypeData::Image(ImageType { depth: false, ..image }))
            && self.object_data(sampler) == Some(TypeData::Sampler)
    }

    fn numeric(&mut self, ty: Type, shape: Shape, arguments: Arguments, span: Span) -> Result<Expr> {
        let shapes = || arguments.iter().map(|&it| self.type_of(it).shape());
        let (first, given) = (self.type_of(arguments[0]).shape(), shapes().map(Shape::count).sum::<u32>());
        if shape.is_matrix() && arguments.len() == 1 && !matches!(first, Shape::Vector(_)) {
            let source = self.cast_scalars(arguments[0], ty.scalar().unwrap_or(Scalar::F32))?;
            return self.intrinsic(Action::Matrix, &[source], ty, span);
        }
        let last = shapes().next_back().map_or(0, Shape::count);
        ensure!(
            !shape.is_matrix() || !shapes().any(Shape::is_matrix),
            span,
            "a matrix that makes a matrix must be the only argument"
        );
        ensure!(
            given == 1 || given >= shape.count(),
            span,
            "`{}` needs {} components, but has {given}",
            self.describe(ty),
            shape.count()
        );
        ensure!(given - last < shape.count(), span, "too many arguments for `{}`", self.describe(ty));
        let kind = if arguments.len() == 1 { ExprKind::Convert(arguments[0]) } else { ExprKind::Construct(arguments) };
        self.tree.add(kind, ty, span)
    }

    /// A `ty` from one value for each part, which settle the lengths that it lacks.
    pub(super) fn aggregate(&mut self, mut ty: Type, mut parts: Arguments, span: Span) -> Result<Expr> {
        if let Some(array) = self.tree.types.as_array(ty) {
            let element = self.sized_like(array.element, self.type_of(parts[0]));
            let length = array.length.unwrap_or_else(|| self.tree.module.number(parts.len() as u32));
            ensure!(
                self.tree.module.is_known(length),
                span,
                "an array whose length is specialized cannot be constructed"
            );
            ty = self.tree.types.array(&mut self.tree.module, element, Some(length))?;
        }
        let count = self.tree.types.part_count(ty).unwrap_or(0);
        ensure!(
            parts.len() == count as usize,
            span,
            "`{}` needs {count} values, but has {}",
            self.describe(ty),
            parts.len()
        );
        for (part, index) in parts.iter_mut().zip(0..) {
            *part = self.convert(*part, self.tree.types.part(ty, index))?;
        }
        self.tree.add(ExprKind::Construct(parts), ty, span)
    }

    fn cooperative(&mut self, ty: Type, component: Type, mut arguments: Arguments, span: Span) -> Result<Expr> {
        let (from, wanted) = (self.type_of(arguments[0]), self.opaque_data(ty));
        if self.class_of(from) == Some(Class::Cooperative) {
            let fits = self
                .opaque_data(from)
                .zip(wanted)
                .is_some_and(|(a, b)| a.op == b.op && a.operands[1..] == b.operands[1..]);
            ensure!(fits && arguments.len() == 1, span, "only the components of a cooperative type can be converted");
            return self.intrinsic(Action::Emit(Op::Convert), &arguments, ty, span);
        }
        let is_vector = wanted.is_some_and(|it| it.op == spirv::Op::TypeVectorIdEXT);
        for argument in &mut arguments {
            let given = self.type_of(*argument);
            ensure!(given.base().is_some() && (is_vector || given.shape() == Shape::Scalar), span, "expected a scalar");
            *argument = self.cast(*argument, component.with_shape(given.shape()))?;
        }
        ensure!(is_vector || arguments.len() == 1, span, "a cooperative matrix is made from one scalar");
        self.intrinsic(Action::Fill, &arguments, ty, span)
    }
}
