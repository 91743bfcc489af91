//! Resolves the names of types.

use base::{Diagnostic, Result, Span};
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
use crate::objects;
use crate::syntax::{Dimensions, Enum, Modifiers, Path, Segment, Struct, TypeKind, TypeName, Variables};

/// A type that may define a struct or an enumeration on the way.
pub fn declared_type<'a>(c: &mut Checker<'_, 'a>, name: &'a TypeName<'a>) -> Result<Declared> {
    // `struct S<int> s;` only names an instance.
    let names_instance =
        |record: &Struct| record.members.is_none() && record.name.is_some_and(|tag| tag.arguments.is_some());
    let defined = match name.kind {
        TypeKind::Struct(record) if !names_instance(record) => {
            c.descend(TYPE_LEVELS, name.span, |c| declare_struct(c, record, None))?
        }
        TypeKind::Enum(enumeration) => declare_enumeration(c, enumeration, name.span)?,
        _ => return resolve_type(c, name),
    };
    qualify(c, defined.into(), name)
}

/// A type where none may be defined, as in a cast or a parameter.
pub fn resolve_type(c: &mut Checker<'_, '_>, name: &TypeName) -> Result<Declared> {
    let declared = match &name.kind {
        // Most types are these, and need no search.
        TypeKind::Named(Path { name: word, rest: None })
            if !c.file.scopes.has_anywhere(word.symbol)
                && let Some(ty) = c.file.numeric_type(word.symbol) =>
        {
            if name.modifiers.is_empty() && name.dimensions.is_empty() {
                return Ok(ty.into());
            }
            ty.into()
        }
        TypeKind::Named(path) => named_type(c, path)?,
        TypeKind::Unsigned => Type::U32.into(),
        TypeKind::Of(expr) => {
            let value = c.descend(TYPE_LEVELS, name.span, |c| check_expression(c, expr))?;
            concrete_type(&c.file.tree, value).into()
        }
        TypeKind::Auto => return error(name.span, "`auto` is only for a variable with an initialiser"),
        TypeKind::Struct(Struct { name: Some(tag), members: None, .. }) => tagged_type(c, tag)?,
        TypeKind::Enum(Enum { name: Some(tag), values: None, .. }) => named_type(c, &(*tag).into())?,
        TypeKind::Struct(_) | TypeKind::Enum(_) => return error(name.span, "a type cannot be defined here"),
    };
    qualify(c, declared, name)
}

/// The `S` of `struct S`, which may have template arguments or be built in.
fn tagged_type(c: &mut Checker<'_, '_>, tag: &Segment) -> Result<Declared> {
    if let Some(entity) = c.file.scopes.find(c.scope, tag.name.symbol)
        && let Entity::Type(declared) = apply_arguments(c, entity, tag)?
    {
        return Ok(declared);
    }
    named_type(c, &tag.name.into())
}

/// Adds the modifiers and the dimensions of `name` to what a `typedef` may have brought.
fn qualify(c: &mut Checker<'_, '_>, mut declared: Declared, name: &TypeName) -> Result<Declared> {
    if name.modifiers.is_empty() && name.dimensions.is_empty() && !declared.is_precise && !declared.is_coherent {
        return Ok(declared);
    }
    let has = |modifier| name.modifiers.intersects(modifier);
    let innermost = c.file.tree.types.innermost(declared.ty);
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
    // What is written here beats a `typedef`, and that beats the pragma.
    declared.order = name.modifiers.written_order().or(declared.order);
    if innermost.shape().is_matrix() {
        declared.order = declared.order.or(name.modifiers.packed_order());
    }
    declared.is_const |= has(Modifiers::CONST);
    declared.is_precise |= has(Modifiers::PRECISE);
    declared.is_coherent |= has(Modifiers::COHERENT);
    if has(Modifiers::SNORM | Modifiers::UNORM) && c.options.is_for_direct3d() {
        declared.range = if has(Modifiers::SNORM) { TexelRange::Snorm } else { TexelRange::Unorm };
    }
    c.file.tree.mentions_precise |= declared.is_precise;
    // A heap's view of this type is then coherent too.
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

/// Arrays of `declared`. The last of the `dimensions` is the innermost.
#[inline]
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

/// A length may be a specialization constant, whose default must then be valid.
fn check_length(c: &mut Checker<'_, '_>, length: &crate::syntax::Expr) -> Result<ir::Const> {
    let constant = check_constant(c, length, None)?;
    let module = &c.file.tree.module;
    match module.as_u32(module.default_of(constant)) {
        Some(1..=0x7fff_ffff) => Ok(constant),
        _ => error(length.span, "the length of an array must be a positive integer"),
    }
}

/// The user's type of that name, or else the built-in one.
fn named_type(c: &mut Checker<'_, '_>, path: &Path) -> Result<Declared> {
    let name = path.name;
    match look_up(c, path)? {
        Some(Entity::Type(declared)) => return Ok(declared),
        Some(_) if !c.rules.finds_hidden_types => return error(name.span, format!("`{}` is not a type", c.text(name))),
        // A variable may hide the type that it is of.
        Some(_) => {
            for scope in c.file.scopes.outwards(c.scope) {
                for entity in c.file.scopes.members(scope, name.symbol) {
                    if let Entity::Type(declared) = entity {
                        return Ok(declared);
                    }
                }
            }
        }
        None => {}
    }
    let may_be_built_in = path.qualifiers().is_empty() || is_vulkan(c.interner, path);
    if may_be_built_in && let Some(declared) = built_in_type(c, path)? {
        return Ok(declared);
    }
    Err(hints::unknown(c, name, "type"))
}

/// Built-in types are in no scope: they are known by their spelling, and made when they are first named.
fn built_in_type(c: &mut Checker<'_, '_>, path: &Path) -> Result<Option<Declared>> {
    let name = c.text(path.name);
    let span = path.span();
    if let Some(ty) = c.file.numeric_type(path.name.symbol) {
        return Ok(Some(ty.into()));
    }
    let arguments = template_arguments(c, &path.last())?;
    // `Texture2D<unorm float4>` hands the range of its texel on to the variable.
    let range = match arguments.first() {
        Some(Argument::Type(inner)) => inner.range,
        _ => TexelRange::Full,
    };
    let is_in_reach = |class: u32| !objects::CLASSES[class as usize].1.is_vulkan() || is_vulkan(c.interner, path);
    let ty = match (name, &arguments[..]) {
        ("vector", _) => numeric_template(&arguments, 1, span)?,
        ("matrix", _) => numeric_template(&arguments, 2, span)?,
        ("ext_result_id", [Argument::Type(inner)]) => inner.ty,
        ("ext_type", _) => {
            let error = Diagnostic::unsupported(span, "`vk::ext_type`");
            return Err(error.hint("use `vk::SpirvType`, which replaces it"));
        }
        _ => match objects::class_named(objects::modern_name(name, c.options)) {
            Some(class) if is_in_reach(class) => object_from_arguments(c.file, class, &arguments, span)?,
            _ => return Ok(built_in_struct(c.file, name)?.map(|ty| Declared { range, ..ty.into() })),
        },
    };
    Ok(Some(Declared { range, ..ty.into() }))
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
    // What is left out is 4, and a bare `vector` is a `float4`.
    let extent = |index: usize| match arguments.get(index) {
        None => Ok(4),
        Some(&Argument::Value(extent @ 1..=4)) => Ok(extent as u8),
        _ => error(span, "the size of a vector or a matrix must be from 1 to 4"),
    };
    let shape = if extents == 1 {
        Shape::Vector(extent(1)?)
    } else {
        Shape::Matrix { vectors: extent(1)?, lanes: extent(2)? }
    };
    Ok(Type::Numeric(base, shape))
}

/// A `typedef`, or a `using` that names a type.
pub fn declare_aliases<'a>(c: &mut Checker<'_, 'a>, aliases: &'a Variables<'a>) -> Result<()> {
    require_features(c, aliases.attributes)?;
    let base = declared_type(c, &aliases.ty);
    for declarator in aliases.declarators {
        if base.is_err() {
            poison(c, declarator.ident());
        }
        let declared = with_dimensions(c, base.clone()?, declarator.dimensions, declarator.span)?;
        // `typedef struct {…} S;` gives the struct its name.
        if let Type::Struct(id) = declared.ty
            && c.file.tree.types.structs[id].name.is_empty()
        {
            c.file.tree.types.structs[id].name = c.file.name(declarator.ident());
        }
        if let Some(name) = declarator.ident() {
            define(c, name, Entity::Type(declared))?;
        }
    }
    Ok(())
}
