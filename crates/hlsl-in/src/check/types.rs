//! Resolves the names of types.

use base::{Result, Span};
use ir::{MatrixOrder, Scalar, TexelRange};
use sema::{Base, Shape, Type};

use super::attribute::require_features;
use super::convert::concrete_type;
use super::expression::{check_constant, check_expression};
use super::name::{apply_arguments, define, is_vulkan, look_up, poison};
use super::record::{declare_enumeration, declare_struct};
use super::template::template_arguments;
use super::{Checker, TYPE_LEVELS, hints};
use crate::declared::Entity;
use crate::declared::objects::{built_in_struct, object_from_arguments};
use crate::declared::templates::Argument;
use crate::declared::types::Declared;
use crate::error::error;
use crate::syntax::{Dimensions, Modifiers, Path, TypeKind, TypeName, Variables};
use crate::{objects, scalars};

/// A type that may define a struct or an enumeration on the way.
pub fn declared_type<'a>(c: &mut Checker<'_, 'a>, name: &'a TypeName<'a>) -> Result<Declared> {
    let defined = match &name.kind {
        TypeKind::Struct(record)
            if record.members.is_none() && record.name.as_ref().is_some_and(|it| it.arguments.is_some()) =>
        {
            return resolve_type(c, name);
        }
        TypeKind::Struct(record) => c.descend(TYPE_LEVELS, name.span, |c| declare_struct(c, record, None))?,
        TypeKind::Enum(enumeration) => declare_enumeration(c, enumeration, name.span)?,
        _ => return resolve_type(c, name),
    };
    qualify(c, defined.into(), name)
}

pub fn resolve_type(c: &mut Checker<'_, '_>, name: &TypeName) -> Result<Declared> {
    let declared = match &name.kind {
        TypeKind::Named(path) => named_type(c, path)?,
        TypeKind::Unsigned => Type::U32.into(),
        TypeKind::Of(expr) => c
            .descend(TYPE_LEVELS, name.span, |c| check_expression(c, expr))
            .map(|expr| concrete_type(&c.file.tree, expr))?
            .into(),
        TypeKind::Auto => return error(name.span, "`auto` is only for a variable with an initialiser"),
        TypeKind::Struct(record) if let (Some(tag), None) = (&record.name, record.members) => {
            match c.file.scopes.find(c.scope, tag.name.symbol).map(|it| apply_arguments(c, it, tag)).transpose()? {
                Some(Entity::Type(declared)) => declared,
                _ => named_type(c, &tag.name.into())?,
            }
        }
        TypeKind::Enum(it) if let (Some(tag), None) = (it.name, &it.values) => named_type(c, &tag.into())?,
        TypeKind::Struct(_) | TypeKind::Enum(_) => return error(name.span, "a type cannot be defined here"),
    };
    qualify(c, declared, name)
}

fn qualify(c: &mut Checker<'_, '_>, mut declared: Declared, name: &TypeName) -> Result<Declared> {
    let (has, innermost) = (|modifier| name.modifiers.intersects(modifier), c.file.tree.types.innermost(declared.ty));
    if has(Modifiers::UNSIGNED) {
        let Some(base) = declared.ty.base().filter(|base| base.scalar.is_integer()) else {
            return error(name.span, "only an integer type can be `unsigned`");
        };
        declared.ty = declared.ty.with_base(Base { scalar: base.scalar.to_unsigned(), ..base });
    }
    if has(Modifiers::SNORM | Modifiers::UNORM) && !innermost.scalar().is_some_and(Scalar::is_float) {
        return error(name.span, "only a floating-point type can be `snorm` or `unorm`");
    }
    if has(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR)
        && !innermost.shape().is_matrix()
        && !c.rules.ignores_misplaced_modifiers
    {
        return error(name.span, "only a matrix can be `row_major` or `column_major`");
    }
    if name.modifiers.contains(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR) {
        return error(name.span, "a matrix cannot be both `row_major` and `column_major`");
    }
    let order =
        |rows, columns| has(rows).then_some(MatrixOrder::ColumnMajor).or(has(columns).then_some(MatrixOrder::RowMajor));
    let packed = order(Modifiers::PACK_ROWS, Modifiers::PACK_COLUMNS).filter(|_| innermost.shape().is_matrix());
    declared.order = order(Modifiers::ROW_MAJOR, Modifiers::COLUMN_MAJOR).or(declared.order).or(packed);
    declared.is_const |= has(Modifiers::CONST);
    declared.is_precise |= has(Modifiers::PRECISE);
    declared.is_coherent |= has(Modifiers::COHERENT);
    if has(Modifiers::SNORM | Modifiers::UNORM) && c.options.is_for_direct3d() {
        declared.range = if has(Modifiers::SNORM) { TexelRange::Snorm } else { TexelRange::Unorm };
    }
    c.file.tree.mentions_precise |= declared.is_precise;
    if declared.is_coherent {
        c.file.resources.coherent_types.insert(innermost);
    }
    with_dimensions(c, declared, name.dimensions, name.span)
}

/// The order that `name` gives to the matrices of its type `ty`, by itself or through a `typedef`.
pub fn declared_order(c: &mut Checker<'_, '_>, name: &TypeName, ty: Type) -> Option<MatrixOrder> {
    if !c.file.tree.types.innermost(ty).shape().is_matrix() {
        return None;
    }
    resolve_type(c, name).ok()?.order
}

pub fn with_dimensions(
    c: &mut Checker<'_, '_>,
    mut declared: Declared,
    dimensions: Dimensions,
    span: Span,
) -> Result<Declared> {
    for dimension in dimensions.iter().rev() {
        c.file.require_sized(declared.ty, span)?;
        let length = dimension.as_ref().map(|length| check_length(c, length)).transpose()?;
        let array = c.file.tree.types.array(&mut c.file.tree.module, declared.ty, length);
        declared.ty = array.map_err(|error| error.or_at(span))?;
    }
    Ok(declared)
}

fn check_length(c: &mut Checker<'_, '_>, length: &crate::syntax::Expr) -> Result<ir::Const> {
    let constant = check_constant(c, length, None)?;
    let module = &c.file.tree.module;
    match module.as_u32(module.default_of(constant)) {
        Some(1..=0x7fff_ffff) => Ok(constant),
        _ => error(length.span, "the length of an array must be a positive integer"),
    }
}

fn named_type(c: &mut Checker<'_, '_>, path: &Path) -> Result<Declared> {
    let name = path.last.name;
    match look_up(c, path)? {
        Some(Entity::Type(declared)) => return Ok(declared),
        None => {}
        // A variable may hide the type that it is of.
        Some(_) => {
            let types = |scope| c.file.scopes.members(scope, name.symbol).find(|it| matches!(it, Entity::Type(_)));
            if let Some(Entity::Type(declared)) =
                c.file.scopes.outwards(c.scope).find_map(types).filter(|_| c.rules.finds_hidden_types)
            {
                return Ok(declared);
            } else if !c.rules.finds_hidden_types {
                return error(name.span, format!("`{}` is not a type", c.text(name)));
            }
        }
    }
    let is_reachable = path.qualifiers.is_empty() || is_vulkan(c.interner, path);
    let built_in = if is_reachable { built_in_type(c, path)? } else { None };
    built_in.ok_or_else(|| hints::unknown(c, name, "type"))
}

fn built_in_type(c: &mut Checker<'_, '_>, path: &Path) -> Result<Option<Declared>> {
    let (name, span) = (c.text(path.last.name), path.span());
    if let Some(ty) = scalars::named(name, c.options) {
        return Ok(Some(ty.into()));
    }
    let arguments = template_arguments(c, &path.last)?;
    let range = match arguments.first() {
        Some(Argument::Type(inner)) => inner.range,
        _ => TexelRange::Full,
    };
    let ty = match (name, &arguments[..]) {
        ("vector", _) => Some(numeric_template(&arguments, 1, span)?),
        ("matrix", _) => Some(numeric_template(&arguments, 2, span)?),
        ("ext_result_id", [Argument::Type(inner)]) => Some(inner.ty),
        ("ext_type", _) => {
            return Err(
                base::Diagnostic::unsupported(span, "`vk::ext_type`").hint("use `vk::SpirvType`, which replaces it")
            );
        }
        _ => match objects::class_named(objects::modern_name(name, c.options))
            .filter(|&it| !objects::CLASSES[it as usize].1.is_vulkan() || is_vulkan(c.interner, path))
        {
            Some(class) => Some(object_from_arguments(c.file, class, &arguments, span)?),
            None => built_in_struct(c.file, name)?,
        },
    };
    Ok(ty.map(|ty| Declared { range, ..ty.into() }))
}

/// `vector<T, N>` or `matrix<T, R, C>`, which have so many `extents`.
fn numeric_template(arguments: &[Argument], extents: usize, span: Span) -> Result<Type> {
    let base = match arguments.first() {
        None => Scalar::F32.into(),
        Some(Argument::Type(Declared { ty: Type::Numeric(base, Shape::Scalar), .. }))
            if arguments.len() <= extents + 1 =>
        {
            *base
        }
        _ => return error(span, "a vector or a matrix takes a scalar type and its size"),
    };
    let extent = |index: usize| match arguments.get(index) {
        None => Ok(4),
        Some(&Argument::Value(extent @ 1..=4)) => Ok(extent as u8),
        _ => error(span, "the size of a vector or a matrix must be from 1 to 4"),
    };
    let shape =
        if extents == 1 { Shape::Vector(extent(1)?) } else { Shape::Matrix { vectors: extent(1)?, lanes: extent(2)? } };
    Ok(Type::Numeric(base, shape))
}

pub fn declare_aliases<'a>(c: &mut Checker<'_, 'a>, aliases: &'a Variables<'a>) -> Result<()> {
    require_features(c, aliases.attributes)?;
    let base = declared_type(c, &aliases.ty);
    for declarator in aliases.declarators {
        poison(c, declarator.ident().filter(|_| base.is_err()));
        let declared = with_dimensions(c, base.clone()?, declarator.dimensions, declarator.span)?;
        if let Type::Struct(id) = declared.ty
            && c.file.tree.types.structs[id].name.is_empty()
        {
            c.file.tree.types.structs[id].name = c.file.name(declarator.ident());
        }
        declarator.ident().map_or(Ok(()), |name| define(c, name, Entity::Type(declared)))?;
    }
    Ok(())
}
