//! What follows a dot or stands in square brackets: fields, swizzles, elements and texels.

use base::{Result, Span};
use ir::{Dim, Lanes, Scalar};
use sema::{Expr, ExprKind, Flavor, Shape, Type};

use super::call::call_operator;
use super::convert::{coerce, concrete_type, convert, make_concrete, settle_literal};
use super::intrinsic::call_intrinsic;
use super::name::qualifying_scope;
use super::{Checker, hints};
use crate::declared::objects::object_of;
use crate::declared::{Declarations, Entity};
use crate::error::{error, follow_up};
use crate::objects::{Buffer, Kind, Traits};
use crate::syntax::Path;

/// The rows and columns that a swizzle such as `_m00_m11` or `_11_22` names.
fn matrix_swizzle(name: &str) -> Option<(Lanes, Lanes)> {
    let is_zero_based = name.starts_with("_m");
    let element = |part: &str| match *part.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] if is_zero_based => Some((row - b'0', column - b'0')),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] if !is_zero_based => Some((row - b'1', column - b'1')),
        _ => None,
    };
    let elements: Vec<(u8, u8)> = name.strip_prefix('_')?.split('_').map(element).collect::<Option<_>>()?;
    (elements.len() <= 4)
        .then(|| (elements.iter().map(|it| it.0.into()).collect(), elements.iter().map(|it| it.1.into()).collect()))
}

pub fn field_of(file: &mut Declarations<'_>, object: Expr, index: u32, span: Span) -> Result<Expr> {
    match file.tree.types.fields(file.type_of(object)).get(index as usize) {
        Some(field) => file.tree.add(ExprKind::Field(object, index), field.ty, span),
        None => follow_up(),
    }
}

/// The struct in a `ConstantBuffer` or a `TextureBuffer`. Anything else stays as it is.
pub fn buffer_contents(file: &mut Declarations<'_>, expr: Expr) -> Result<Expr> {
    let is_buffer = matches!(file.kind_of(file.type_of(expr)), Some(Kind::ConstantBuffer | Kind::TextureBuffer));
    if !is_buffer {
        return Ok(expr);
    }
    dereference(file, expr).and_then(|stored| coerce(file, stored, file.argument_of(file.type_of(expr))))
}

fn dereference(file: &mut Declarations<'_>, buffer: Expr) -> Result<Expr> {
    let contents = file.objects.contents.get(&file.type_of(buffer)).copied().unwrap_or(Type::Void);
    file.tree.add(ExprKind::Dereference(buffer), contents, file.tree[buffer].span)
}

/// What `path` names among the members of `ty`.
pub fn find_member(c: &mut Checker<'_, '_>, ty: Type, path: &Path) -> Result<Option<Entity>> {
    let Some(scope) = c.file.scope_of(ty).filter(|_| ty.base().is_none()) else { return Ok(None) };
    let scope =
        if path.is_unqualified() { scope } else { c.within(scope, |c| qualifying_scope(c, path))?.unwrap_or(scope) };
    Ok(c.file.scopes.members(scope, path.last.name.symbol).next())
}

pub fn check_member(c: &mut Checker<'_, '_>, object: Expr, path: &Path, span: Span) -> Result<Expr> {
    let object = buffer_contents(c.file, object)?;
    let (ty, name) = (c.type_of(object), c.text(path.last.name));
    let found = match (ty, c.kind_of(ty), name) {
        (Type::Numeric(..), ..) => {
            // The lexer leaves the swizzles of a literal in the number.
            let mut swizzles = crate::parse::number::split_swizzles(name).1.unwrap_or(name).split('.');
            swizzles.try_fold(Some(object), |whole, lanes| {
                whole.map_or(Ok(None), |whole| check_swizzle(c.file, whole, lanes, span))
            })?
        }
        (Type::Array(_), _, "Length") if !c.file.is_modern() => {
            c.file.tree.types.part_count(ty).map(|count| c.file.tree.number(count, span))
        }
        (_, Some(Kind::InputPatch | Kind::OutputPatch), "Length") => {
            c.file.tree.types.as_object(ty).map(|it| c.file.tree.number(it.count, span))
        }
        (_, Some(Kind::Texture(it)), "mips" | "sample")
            if it.dim != Dim::Cube && if name == "mips" { it.has_levels() } else { it.has(Traits::MULTISAMPLED) } =>
        {
            let slices = object_of(c.file, Kind::Slices, None, 0)?;
            Some(c.file.tree.add(ExprKind::Construct([object][..].into()), slices, span)?)
        }
        _ => match find_member(c, ty, path)? {
            Some(Entity::Field(owner, index)) => {
                let object = convert(c, object, Type::Struct(owner))?;
                Some(field_of(c.file, object, index, span)?)
            }
            Some(Entity::Variable(variable)) => Some(c.file.read(variable, span)?),
            Some(Entity::Functions(_)) => {
                return error(path.span(), format!("`{name}` is a method, and must be called"));
            }
            Some(Entity::Poisoned) => return follow_up(),
            _ => None,
        },
    };
    found.ok_or_else(|| hints::no_member(c.file, ty, path, [].into_iter()))
}

fn check_swizzle(file: &mut Declarations<'_>, object: Expr, name: &str, span: Span) -> Result<Option<Expr>> {
    let object = settle_literal(file, object)?;
    let ty = file.type_of(object);
    let ((rows, columns), fit) = (ty.shape().extent(), |lanes: Lanes, count| lanes.iter().all(|lane| lane < count));
    let (kind, count) = match (ty.shape().is_matrix(), sema::swizzle(name, &[b"xyzw", b"rgba"])) {
        (false, Some(lanes)) if fit(lanes, columns) => (ExprKind::Swizzle(object, lanes), lanes.count()),
        (true, _)
            if let Some((picked, lanes)) = matrix_swizzle(name).filter(|it| fit(it.0, rows) && fit(it.1, columns)) =>
        {
            (ExprKind::MatrixSwizzle(object, picked, lanes), lanes.count())
        }
        _ => return Ok(None),
    };
    let swizzled = file.tree.add(kind, ty.with_shape(Shape::of(count)), span)?;
    Ok(Some(fold_literal(file, swizzled).unwrap_or(swizzled)))
}

/// The constant that an expression of a literal's type is.
pub fn fold_literal(file: &mut Declarations<'_>, expr: Expr) -> Option<Expr> {
    let (ty, span) = (file.type_of(expr), file.tree[expr].span);
    let constant = (ty.flavor() == Flavor::Literal).then(|| file.evaluate(expr)).flatten()?;
    Some(file.tree.constant(constant, ty, span))
}

pub fn check_index(c: &mut Checker<'_, '_>, object: Expr, index: Expr, span: Span) -> Result<Expr> {
    let ty = c.type_of(object);
    match (c.kind_of(ty), c.file.tree[object].kind.clone()) {
        (Some(Kind::Texture(texture)), _) if !matches!(texture.dim, Dim::Cube | Dim::SubpassData) => {
            let scalar = c.type_of(index).scalar().filter(|&it| it == Scalar::I32).unwrap_or(Scalar::U32);
            let at = convert(c, index, Type::vector(scalar, texture.image(scalar).coordinate_lanes()))?;
            c.file.tree.add(ExprKind::Texel(object, at), c.file.argument_of(ty), span)
        }
        (Some(Kind::Structured(Buffer::ReadOnly | Buffer::Writable | Buffer::Ordered)), _) => {
            let elements = dereference(c.file, object).and_then(|block| field_of(c.file, block, 0, span))?;
            check_index(c, elements, index, span)
        }
        (Some(Kind::Heap), _) => {
            let (index, element) = (check_subscript(c.file, index, 0)?, object_of(c.file, Kind::HeapElement, None, 0)?);
            c.file.tree.add(ExprKind::Convert(index), element, span)
        }
        (Some(Kind::Slices), ExprKind::Construct(parts)) => {
            let parts = [parts[0], convert(c, index, Type::I32)?];
            let slice = object_of(c.file, Kind::Slice, None, 0)?;
            c.file.tree.add(ExprKind::Construct(parts[..].into()), slice, span)
        }
        (Some(Kind::Slice), ExprKind::Construct(parts)) => load_slice(c, parts[0], parts[1], index, span),
        (Some(Kind::InputPatch | Kind::OutputPatch), _) => {
            let index = check_subscript(c.file, index, 0)?;
            c.file.tree.add(ExprKind::Index(object, index), c.file.argument_of(ty), span)
        }
        _ if matches!(ty, Type::Struct(_))
            && let Some(call) = call_operator(c, "[", &[object, index], span)? =>
        {
            Ok(call)
        }
        _ => {
            let Some(count) = c.file.tree.types.part_count(ty).filter(|_| !matches!(ty, Type::Struct(_))) else {
                return error(span, format!("a `{}` cannot be indexed", c.spell(ty)));
            };
            // An array of one element at the end of a buffer is an old way to leave its length open.
            let bound = if count == 1 && ty.base().is_none() { 0 } else { count };
            let (object, index) = (make_concrete(c.file, object)?, check_subscript(c.file, index, bound)?);
            c.file.tree.add(ExprKind::Index(object, index), c.file.tree.types.part(c.type_of(object), 0), span)
        }
    }
}

/// An index into `count` parts, or into any number if that is 0.
fn check_subscript(file: &mut Declarations<'_>, index: Expr, count: u32) -> Result<Expr> {
    let (ty, span) = (concrete_type(&file.tree, index), file.tree[index].span);
    if ty.base().is_none() || ty.shape().count() > 1 && !file.rules.takes_first_lane {
        return error(span, format!("an index must be a scalar, not `{}`", file.spell(ty)));
    }
    let index = coerce(file, index, if ty.scalar().is_some_and(Scalar::is_signed) { Type::I32 } else { Type::U32 })?;
    let known = if let ExprKind::Constant(constant) = file.tree[index].kind {
        file.tree.module.as_number(constant)
    } else {
        None
    };
    match known.map(ir::Number::to_integer) {
        Some(known) if count > 0 && !(0..count.into()).contains(&known) => {
            error(span, format!("the index {known} is out of bounds: there are {count} elements"))
        }
        _ => Ok(index),
    }
}

/// `texture.mips[level][at]` or `texture.sample[level][at]`.
fn load_slice(c: &mut Checker<'_, '_>, texture: Expr, level: Expr, at: Expr, span: Span) -> Result<Expr> {
    let Some(Kind::Texture(kind)) = c.kind_of(c.type_of(texture)) else { return follow_up() };
    let lanes = kind.image(Scalar::F32).coordinate_lanes();
    let at = convert(c, at, Type::vector(Scalar::I32, lanes))?;
    let arguments = match kind.has_levels() {
        true => vec![c.file.tree.add(
            ExprKind::Construct([at, level][..].into()),
            Type::vector(Scalar::I32, lanes + 1),
            span,
        )?],
        false => vec![at, level],
    };
    call_intrinsic(c, "Load", Some(texture), &[], &arguments, span)?.map_or_else(follow_up, Ok)
}
