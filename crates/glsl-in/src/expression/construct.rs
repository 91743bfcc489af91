//! Constructors.

use base::{Result, Span};
use ir::{ImageType, Op, Scalar, TypeData};
use sema::{Arguments, Expr, ExprKind, Shape, Type};

use crate::builtins::Action;
use crate::builtins::cooperative::{convert_matrix, converts_matrix};
use crate::conversion::convert;
use crate::dialect::{Dialect, with};
use crate::error::{ensure, error};
use crate::program::{Class, Program};

const ADDRESS: Type = Type::of(Scalar::U64);
const SPLIT_ADDRESS: Type = Type::vector(Scalar::U32, 2);

pub fn construct(dialect: &Dialect, program: &mut Program, ty: Type, arguments: Arguments, span: Span) -> Result<Expr> {
    ensure!(
        !arguments.is_empty(),
        span,
        "the constructor of `{}` needs arguments",
        program.describe(ty)
    );
    for &argument in arguments.iter() {
        program.check_readable(argument)?;
    }
    let types: smallvec::SmallVec<[Type; 4]> = arguments.iter().map(|&it| program.type_of(it)).collect();
    if let Some(scalar) = program.scalar_of(ty) {
        for &argument in arguments.iter() {
            check_small_floats(program, argument, scalar)?;
        }
    }
    let is_reference = |ty| program.class_of(ty) == Some(Class::Reference);
    let has_lanes = |ty: Type| ty.base().is_some() || program.vector_length(ty).is_some();
    let action = match (ty, &types[..]) {
        (Type::Numeric(_, shape), _) if types.iter().all(|it| it.base().is_some()) => {
            return construct_numeric(program, ty, shape, arguments, span);
        }
        (Type::Array(_) | Type::Struct(_), _) if !program.is_opaque(ty) => {
            return construct_aggregate(dialect, program, ty, arguments, span);
        }
        (ADDRESS, &[from]) | (from, &[ADDRESS]) if is_reference(from) => Action::Emit(Op::Bitcast),
        (SPLIT_ADDRESS, &[from]) | (from, &[SPLIT_ADDRESS]) if is_reference(from) => {
            dialect.require(with("EXT_buffer_reference_uvec2"), "uvec2", span)?;
            Action::Emit(Op::Bitcast)
        }
        (_, &[from]) if is_reference(ty) && is_reference(from) => Action::Emit(Op::Bitcast),
        (_, &[ADDRESS | SPLIT_ADDRESS]) if program.object_data(ty) == Some(TypeData::AccelerationStructure) => {
            Action::Spirv(spirv::Op::ConvertUToAccelerationStructureKHR)
        }
        (_, &[texture, sampler]) if can_combine(program, ty, texture, sampler) => Action::Apply(Op::Combine),
        // The texture has been given a sampler of its own.
        (_, &[texture, sampler])
            if dialect.combines_samplers && program.object_data(sampler) == Some(TypeData::Sampler) =>
        {
            if texture != ty {
                let what = format!("making a `{}` of this texture, once samplers are removed,", program.describe(ty));
                return Err(base::Diagnostic::unsupported(span, what));
            }
            return Ok(arguments[0]);
        }
        _ if has_lanes(ty) && types.iter().all(|&it| has_lanes(it)) => {
            return construct_from_lanes(program, ty, arguments, span);
        }
        (_, &[Type::Numeric(_, Shape::Scalar)]) if let Some(component) = program.component_of(ty) => {
            let value = program.cast(arguments[0], Type::of(component))?;
            return program.intrinsic(Action::Emit(Op::Construct), &[value], ty, span);
        }
        (_, &[from]) if converts_matrix(dialect, program, from, ty) => {
            return convert_matrix(program, arguments[0], ty, span);
        }
        _ => {
            return error(
                span,
                format!("`{}` cannot be made from ({})", program.describe(ty), program.describe_all(&arguments)),
            );
        }
    };
    program.intrinsic(action, &arguments, ty, span)
}

fn can_combine(program: &Program, ty: Type, texture: Type, sampler: Type) -> bool {
    let Some(TypeData::Combined(image)) = program.object_data(ty) else { return false };
    program.object_data(texture) == Some(TypeData::Image(ImageType { depth: false, ..image }))
        && program.object_data(sampler) == Some(TypeData::Sampler)
}

fn construct_numeric(program: &mut Program, ty: Type, shape: Shape, arguments: Arguments, span: Span) -> Result<Expr> {
    let shapes = || arguments.iter().map(|&it| program.type_of(it).shape());
    let first = program.type_of(arguments[0]).shape();
    let given = shapes().map(Shape::count).sum::<u32>();
    if shape.is_matrix() && arguments.len() == 1 && !matches!(first, Shape::Vector(_)) {
        let source = program.cast_scalars(arguments[0], ty.scalar().unwrap_or(Scalar::F32))?;
        return program.intrinsic(Action::Matrix, &[source], ty, span);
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
        program.describe(ty),
        shape.count()
    );
    ensure!(given - last < shape.count(), span, "too many arguments for `{}`", program.describe(ty));
    let kind = if arguments.len() == 1 {
        ExprKind::Convert(arguments[0])
    } else {
        ExprKind::Construct(program.tree.list(&arguments))
    };
    program.tree.add(kind, ty, span)
}

/// A `ty` from one value for each part, which settle the lengths that it lacks.
pub fn construct_aggregate(
    dialect: &Dialect,
    program: &mut Program,
    mut ty: Type,
    mut parts: Arguments,
    span: Span,
) -> Result<Expr> {
    if let Some(array) = program.tree.types.as_array(ty) {
        let element = program.sized_like(array.element, program.type_of(parts[0]));
        let length = array.length.unwrap_or_else(|| program.tree.module.number(parts.len() as u32));
        ensure!(
            program.tree.module.is_known(length),
            span,
            "an array whose length is specialized cannot be constructed"
        );
        ty = program.array(element, Some(length))?;
    }
    let count = program.tree.types.part_count(ty).unwrap_or(0);
    ensure!(
        parts.len() == count as usize,
        span,
        "`{}` needs {count} values, but has {}",
        program.describe(ty),
        parts.len()
    );
    for (part, index) in parts.iter_mut().zip(0..) {
        *part = convert(dialect, program, *part, program.tree.types.part(ty, index))?;
    }
    program.tree.construct(&parts, ty, span)
}

/// A constructor that makes or takes a long or a cooperative vector.
fn construct_from_lanes(program: &mut Program, ty: Type, arguments: Arguments, span: Span) -> Result<Expr> {
    let length = program.vector_length(ty);
    if let [only] = arguments[..] {
        let from = program.type_of(only);
        if length.is_some() && (program.is_scalar(from) || program.vector_length(from) == length) {
            return program.tree.add(ExprKind::Convert(only), ty, span);
        }
        if program.is_scalar(ty) {
            return program.intrinsic(Action::Gather, &arguments, ty, span);
        }
    }
    let counts: Option<Vec<u32>> = arguments.iter().map(|&it| program.scalar_count(program.type_of(it))).collect();
    // A list must fit the default of a length that is specialized.
    let lowered = program.tree.lower_type(ty);
    let by_default = program.tree.module.long_vector_lanes(lowered).map(|(_, lanes)| lanes);
    let Some((wanted, counts)) = program.scalar_count(ty).or(by_default).zip(counts) else {
        return error(span, "a vector whose length is specialized converts only to one of that length");
    };
    let given: u64 = counts.iter().copied().map(u64::from).sum();
    let before_last = given - counts.last().copied().map_or(0, u64::from);
    ensure!(
        given >= wanted.into(),
        span,
        "`{}` needs {wanted} components, but has {given}",
        program.describe(ty)
    );
    ensure!(before_last < wanted.into(), span, "too many arguments for `{}`", program.describe(ty));
    base::limits::EXPANDED_PARTS.check(wanted as usize, span)?;
    program.intrinsic(Action::Gather, &arguments, ty, span)
}

/// Refuses the conversions that the small floats lack. Those of the microscaling formats only widen.
fn check_small_floats(program: &mut Program, argument: Expr, to: Scalar) -> Result<()> {
    let is_microscaled =
        |scalar: Scalar| scalar.is_small_float() && !matches!(scalar, Scalar::BF16 | Scalar::E5M2 | Scalar::E4M3);
    let from = program.scalar_of(program.type_of(argument)).unwrap_or(to);
    if from == to || !from.is_small_float() && !to.is_small_float() {
        return Ok(());
    }
    let is_known = program
        .evaluate(argument)
        .is_some_and(|constant| program.tree.module.is_known(constant));
    let has_instruction = !is_microscaled(to) && (to.is_float() || !is_microscaled(from));
    ensure!(
        from != Scalar::Bool && to != Scalar::Bool && (is_known || has_instruction),
        program.tree[argument].span,
        "this `{}` cannot be converted to `{}`",
        from.glsl_name(),
        to.glsl_name()
    );
    Ok(())
}
