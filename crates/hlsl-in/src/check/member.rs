//! What follows a dot or stands in square brackets: fields, swizzles, elements and texels.

use base::{Result, Span};
use ir::{Dim, Lanes, Scalar};
use sema::{Expr, ExprKind, Flavor, Shape, Type};

use super::call::call_operator;
use super::convert::{coerce, concrete_type, convert, make_concrete, settle_literal};
use super::intrinsic::call_intrinsic;
use super::name::qualifying_scope;
use super::{Checker, hints, index};
use crate::declared::objects::object_of;
use crate::declared::{Declarations, Entity};
use crate::error::{error, follow_up};
use crate::objects::{Buffer, Kind, Texture, Traits};
use crate::parse::number::split_swizzles;
use crate::syntax::Path;

/// The rows and columns that a swizzle such as `_m00_m11` or `_11_22` names.
fn matrix_swizzle(name: &str) -> Option<(Lanes, Lanes)> {
    let is_zero_based = name.starts_with("_m");
    let mut rows = Vec::new();
    let mut columns = Vec::new();
    for element in name.strip_prefix('_')?.split('_') {
        let (row, column) = match *element.as_bytes() {
            [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] if is_zero_based => (row - b'0', column - b'0'),
            [row @ b'1'..=b'4', column @ b'1'..=b'4'] if !is_zero_based => (row - b'1', column - b'1'),
            _ => return None,
        };
        rows.push(u32::from(row));
        columns.push(u32::from(column));
    }
    if rows.len() > 4 {
        return None;
    }
    Some((rows.into_iter().collect(), columns.into_iter().collect()))
}

/// A field that is missing is one whose declaration had an error.
pub fn field_of(file: &mut Declarations<'_>, object: Expr, index: u32, span: Span) -> Result<Expr> {
    match file.tree.types.fields(file.type_of(object)).get(index as usize) {
        Some(field) => file.tree.add(ExprKind::Field(object, index), field.ty, span),
        None => follow_up(),
    }
}

/// The struct in a `ConstantBuffer` or a `TextureBuffer`. Anything else stays as it is.
pub fn buffer_contents(file: &mut Declarations<'_>, expr: Expr) -> Result<Expr> {
    let ty = file.type_of(expr);
    if !matches!(file.kind_of(ty), Some(Kind::ConstantBuffer | Kind::TextureBuffer)) {
        return Ok(expr);
    }
    // For Direct3D's registers, the buffer may store another struct than the user's.
    let stored = dereference(file, expr)?;
    coerce(file, stored, file.argument_of(ty))
}

/// The struct that a buffer holds. The value of a buffer is a pointer to that.
fn dereference(file: &mut Declarations<'_>, buffer: Expr) -> Result<Expr> {
    let contents = file.objects.contents.get(&file.type_of(buffer)).copied().unwrap_or(Type::Void);
    file.tree.add(ExprKind::Dereference(buffer), contents, file.tree[buffer].span)
}

/// What `path` names among the members of `ty`.
pub fn find_member(c: &mut Checker<'_, '_>, ty: Type, path: &Path) -> Result<Option<Entity>> {
    // An enumeration has a scope too, but its values have no members.
    let (Type::Struct(_), Some(mut scope)) = (ty, c.file.scope_of(ty)) else { return Ok(None) };
    // `derived.Base::x` looks `Base` up in the struct.
    if !path.is_unqualified()
        && let Some(base) = c.within(scope, |c| qualifying_scope(c, path))?
    {
        scope = base;
    }
    let found = c.file.scopes.members(scope, path.name.symbol).next();
    if !matches!(found, Some(Entity::Functions(_))) {
        index::name_use(c, Some(scope), path.name);
    }
    Ok(found)
}

/// What follows a dot, unless it is called.
pub fn check_member(c: &mut Checker<'_, '_>, object: Expr, path: &Path, span: Span) -> Result<Expr> {
    let object = buffer_contents(c.file, object)?;
    let ty = c.type_of(object);
    let name = c.text(path.name);
    match find_member(c, ty, path)? {
        Some(Entity::Field(owner, index)) => {
            let object = convert(c, object, Type::Struct(owner))?;
            field_of(c.file, object, index, span)
        }
        Some(Entity::Variable(variable)) => c.file.read(variable, span),
        Some(Entity::Functions(_)) => error(path.span(), format!("`{name}` is a method, and must be called")),
        Some(Entity::Poisoned) => follow_up(),
        _ => match built_in_member(c.file, object, name, span)? {
            Some(member) => Ok(member),
            None => Err(hints::no_member(c, ty, path, std::iter::empty())),
        },
    }
}

/// A swizzle, a `Length`, or the `mips` or `sample` of a texture.
fn built_in_member(file: &mut Declarations<'_>, object: Expr, name: &str, span: Span) -> Result<Option<Expr>> {
    let ty = file.type_of(object);
    if ty.base().is_some() {
        // The lexer leaves the swizzles of a literal in the number.
        let Some(swizzles) = split_swizzles(name).1 else { return check_swizzle(file, object, name, span) };
        let mut value = object;
        for lanes in swizzles.split('.') {
            let Some(swizzled) = check_swizzle(file, value, lanes, span)? else { return Ok(None) };
            value = swizzled;
        }
        return Ok(Some(value));
    }
    let has_slices = |texture: Texture| match name {
        "mips" => texture.has_levels(),
        "sample" => texture.has(Traits::MULTISAMPLED),
        _ => false,
    };
    let length = match file.kind_of(ty) {
        Some(Kind::Texture(texture)) if texture.dim != Dim::Cube && has_slices(texture) => {
            // It only carries the texture to the two indices that must follow.
            let slices = object_of(file, Kind::Slices, None, 0)?;
            return file.tree.construct(&[object], slices, span).map(Some);
        }
        _ if name != "Length" => None,
        Some(Kind::InputPatch | Kind::OutputPatch) => file.tree.types.as_object(ty).map(|patch| patch.count),
        _ if matches!(ty, Type::Array(_)) && !file.is_modern() => file.tree.types.part_count(ty),
        _ => None,
    };
    Ok(length.map(|length| file.tree.number(length, span)))
}

/// `None` if `name` is no swizzle, or one that names what `object` does not have.
fn check_swizzle(file: &mut Declarations<'_>, object: Expr, name: &str, span: Span) -> Result<Option<Expr>> {
    let object = settle_literal(file, object)?;
    let ty = file.type_of(object);
    let (row_count, column_count) = ty.shape().extent();
    let are_below = |lanes: Lanes, count| lanes.iter().all(|lane| lane < count);
    let (kind, count) = if ty.shape().is_matrix() {
        match matrix_swizzle(name) {
            Some((rows, columns)) if are_below(rows, row_count) && are_below(columns, column_count) => {
                (ExprKind::MatrixSwizzle(object, rows, columns), columns.count())
            }
            _ => return Ok(None),
        }
    } else {
        match sema::swizzle(name, &[b"xyzw", b"rgba"]) {
            Some(lanes) if are_below(lanes, column_count) => (ExprKind::Swizzle(object, lanes), lanes.count()),
            _ => return Ok(None),
        }
    };
    let swizzled = file.tree.add(kind, ty.with_shape(Shape::of(count)), span)?;
    Ok(Some(fold_literal(file, swizzled).unwrap_or(swizzled)))
}

/// The constant that an expression of a literal's type is.
pub fn fold_literal(file: &mut Declarations<'_>, expr: Expr) -> Option<Expr> {
    let ty = file.type_of(expr);
    if ty.flavor() != Flavor::Literal {
        return None;
    }
    let constant = file.evaluate(expr)?;
    Some(file.tree.constant(constant, ty, file.tree[expr].span))
}

/// What stands in square brackets after an object, a struct, an array, a matrix or a vector.
pub fn check_index(c: &mut Checker<'_, '_>, object: Expr, index: Expr, span: Span) -> Result<Expr> {
    let ty = c.type_of(object);
    if let Some(kind) = c.kind_of(ty)
        && let Some(element) = index_object(c, object, kind, index, span)?
    {
        return Ok(element);
    }
    let is_struct = matches!(ty, Type::Struct(_));
    if is_struct && let Some(call) = call_operator(c, "[", &[object, index], span)? {
        return Ok(call);
    }
    let count = match c.file.tree.types.part_count(ty) {
        Some(count) if !is_struct => count,
        _ => return error(span, format!("a `{}` cannot be indexed", c.spell(ty))),
    };
    // An array of one element at the end of a buffer is an old way to leave its length open.
    let bound = if count == 1 && ty.base().is_none() { 0 } else { count };
    let object = make_concrete(c.file, object)?;
    let index = check_subscript(c.file, index, bound)?;
    let element = c.file.tree.types.part(c.type_of(object), 0);
    c.file.tree.add(ExprKind::Index(object, index), element, span)
}

/// The element or texel of an object, if it is of a `kind` that has any.
fn index_object(c: &mut Checker<'_, '_>, object: Expr, kind: Kind, index: Expr, span: Span) -> Result<Option<Expr>> {
    let element = c.file.argument_of(c.type_of(object));
    let indexed = match (kind, c.file.tree[object].kind) {
        (Kind::Texture(texture), _) if !matches!(texture.dim, Dim::Cube | Dim::SubpassData) => {
            // Either sign serves, so a signed coordinate needs no conversion.
            let scalar = if c.type_of(index).scalar() == Some(Scalar::I32) {
                Scalar::I32
            } else {
                Scalar::U32
            };
            let at = convert(c, index, Type::vector(scalar, texture.image(scalar).coordinate_lanes()))?;
            c.file.tree.add(ExprKind::Texel(object, at), element, span)?
        }
        (Kind::Structured(Buffer::ReadOnly | Buffer::Writable | Buffer::Ordered), _) => {
            let block = dereference(c.file, object)?;
            let elements = field_of(c.file, block, 0, span)?;
            check_index(c, elements, index, span)?
        }
        (Kind::Heap, _) => {
            // It only carries the index, until a conversion says what kind of resource is there.
            let index = check_subscript(c.file, index, 0)?;
            let untyped = object_of(c.file, Kind::HeapElement, None, 0)?;
            c.file.tree.add(ExprKind::Convert(index), untyped, span)?
        }
        (Kind::Slices, ExprKind::Construct(parts)) => {
            let parts = [c.file.tree.exprs[parts][0], convert(c, index, Type::I32)?];
            let slice = object_of(c.file, Kind::Slice, None, 0)?;
            c.file.tree.construct(&parts, slice, span)?
        }
        (Kind::Slice, ExprKind::Construct(parts)) if let [texture, level] = c.file.tree.exprs[parts] => {
            load_slice(c, texture, level, index, span)?
        }
        (Kind::InputPatch | Kind::OutputPatch, _) => {
            let index = check_subscript(c.file, index, 0)?;
            c.file.tree.add(ExprKind::Index(object, index), element, span)?
        }
        _ => return Ok(None),
    };
    Ok(Some(indexed))
}

/// An index into `count` parts, or into any number if that is 0.
fn check_subscript(file: &mut Declarations<'_>, index: Expr, count: u32) -> Result<Expr> {
    let ty = concrete_type(&file.tree, index);
    let span = file.tree[index].span;
    if ty.base().is_none() || ty.shape().count() > 1 && !file.rules.takes_first_lane {
        return error(span, format!("an index must be a scalar, not `{}`", file.spell(ty)));
    }
    let is_signed = ty.scalar().is_some_and(Scalar::is_signed);
    let index = coerce(file, index, if is_signed { Type::I32 } else { Type::U32 })?;
    if count > 0
        && let ExprKind::Constant(constant) = file.tree[index].kind
        && let Some(known) = file.tree.module.as_number(constant).map(ir::Number::to_integer)
        && !(0..count.into()).contains(&known)
    {
        return error(span, format!("the index {known} is out of bounds: there are {count} elements"));
    }
    Ok(index)
}

/// `texture.mips[level][at]` or `texture.sample[level][at]`.
fn load_slice(c: &mut Checker<'_, '_>, texture: Expr, level: Expr, at: Expr, span: Span) -> Result<Expr> {
    let Some(Kind::Texture(kind)) = c.kind_of(c.type_of(texture)) else { return follow_up() };
    let lanes = kind.image(Scalar::F32).coordinate_lanes();
    let at = convert(c, at, Type::vector(Scalar::I32, lanes))?;
    // `Load` takes a level as the last lane of the coordinate, and a sample as an argument.
    let mut arguments = vec![at, level];
    if kind.has_levels() {
        arguments = vec![c.file.tree.construct(&arguments, Type::vector(Scalar::I32, lanes + 1), span)?];
    }
    let site = super::call::Site { name: "Load", object: Some(texture), explicit: &[], arguments: &arguments, span };
    call_intrinsic(c, &site)?.map_or_else(follow_up, Ok)
}
