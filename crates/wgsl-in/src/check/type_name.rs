//! Turns the expressions that name types, and the declarations of structs, into types.

use base::{Diagnostic, HashMap, Result, Span};
use ir::{Access, ImageType, Placement, Scalar, Space, Type};

use super::predeclared::{self, ACCESS_MODES, Generator, Predeclared};
use super::{Checker, Meaning, Phase, attribute, bindings, convert, expression, fail, interface, specializable};
use crate::syntax::tree::{AttributeKind, Expr, ExprKind, Extension, Field, Identifier, List};
use crate::types::{
    Array, Facts, Flavor, Length, Origin, Pointer, SPACES, Struct, Texture, Ty, Vertices, is_buffer, is_shared,
    space_name,
};

/// The type that `expr` names.
pub fn resolve(c: &mut Checker, expr: Expr) -> Result<Ty> {
    let span = c.tree[expr].span;
    let ExprKind::Name(symbol, arguments) = c.tree[expr].kind else { return fail(span, "expected a type") };
    let name = &c.tree.names[symbol];
    let ty = match c.tree.globals[symbol].map(|decl| &c.meanings[decl]) {
        Some(&Meaning::Type(ty)) => ty,
        Some(Meaning::Unknown) => return Err(Diagnostic::follow_up()),
        Some(_) => return fail(span, format!("`{name}` is not a type")),
        None => match predeclared::look_up(c, symbol, span)? {
            Predeclared::Type(ty) => ty,
            Predeclared::Record(record) => c.types.record(c.b.module, record),
            Predeclared::Generator(generator) => return generate(c, generator, &c.tree[arguments], span),
            _ => return fail(span, format!("`{name}` is not a type")),
        },
    };
    if ty.numeric().scalar() == Some(Scalar::F16) {
        c.require(Extension::F16, span)?;
    }
    if arguments.is_empty() {
        Ok(ty)
    } else {
        fail(span, format!("`{name}` takes no template arguments"))
    }
}

/// A predeclared type with its template arguments.
fn generate(c: &mut Checker, generator: Generator, arguments: &[Expr], span: Span) -> Result<Ty> {
    match (generator, arguments) {
        (Generator::Shape(shape), &[component]) => {
            let scalar = scalar(c, component, |scalar| shape.is_vector() || scalar.is_float())?;
            Ok(Ty::Numeric(shape.with_scalar(scalar)))
        }
        (Generator::Atomic, &[component]) => scalar(c, component, Scalar::is_integer).map(Ty::Atomic),
        (Generator::Array | Generator::Bindings, &[element, ref length @ ..]) if length.len() <= 1 => {
            let element = resolve(c, element)?;
            let length = match length.first() {
                Some(&length) => array_length(c, length)?,
                None => Length::Runtime,
            };
            let declare = if matches!(generator, Generator::Array) { array } else { bindings::declare };
            declare(c, Array { element, length }, span)
        }
        (Generator::AccelerationStructure, [] | [_]) => vertices(c, arguments).map(Ty::AccelerationStructure),
        (Generator::RayQuery, [] | [_]) => vertices(c, arguments).map(Ty::RayQuery),
        (Generator::Pointer, &[space, pointee, ref access @ ..]) if access.len() <= 1 => {
            let (space, access) = memory(c, space, access.first().copied())?;
            let pointee = resolve(c, pointee)?;
            check_storable(c, Pointer { pointee, space, access }, span)?;
            Ok(c.types.pointer(Pointer { pointee, space, access }))
        }
        (Generator::Texture(image), &[texel]) if !image.storage => {
            let scalar = scalar(c, texel, |scalar| matches!(scalar, Scalar::I32 | Scalar::U32 | Scalar::F32))?;
            let image = ImageType { scalar, ..image };
            Ok(Ty::Texture(Texture { image, access: Access::empty(), flavor: Flavor::Plain }))
        }
        (Generator::Texture(image), &[format, access]) if image.storage => storage_texture(c, image, format, access),
        _ => fail(span, "wrong number of template arguments for this type"),
    }
}

fn vertices(c: &Checker, arguments: &[Expr]) -> Result<Vertices> {
    let Some(&word) = arguments.first() else { return Ok(Vertices::Hidden) };
    Ok(enumerant(c, word, &[("vertex_return", Vertices::Returned)], "`vertex_return`")?.1)
}

/// The name of the format tells the texel's scalar, and whether its red and blue are swapped.
fn storage_texture(c: &Checker, image: ImageType, format: Expr, access: Expr) -> Result<Ty> {
    let (name, format) = enumerant(c, format, &ir::WEBGPU_FORMATS, "a texel format")?;
    let scalar = if name.ends_with("uint") {
        Scalar::U32
    } else if name.ends_with("sint") {
        Scalar::I32
    } else {
        Scalar::F32
    };
    let flavor = if name.starts_with("bgra") { Flavor::Bgra } else { Flavor::Plain };
    let (_, access) = enumerant(c, access, &ACCESS_MODES, "an access mode")?;
    Ok(Ty::Texture(Texture { image: ImageType { scalar, format, ..image }, access, flavor }))
}

fn scalar(c: &mut Checker, expr: Expr, allowed: impl Fn(Scalar) -> bool) -> Result<Scalar> {
    let ty = resolve(c, expr)?;
    match ty.numeric().scalar() {
        Some(scalar) if ty.numeric().is_scalar() && allowed(scalar) => Ok(scalar),
        _ => fail(c.tree[expr].span, format!("`{}` cannot be the component of this type", c.types.spell(ty))),
    }
}

/// The type of `array`, if its element is allowed and it is not too large.
pub fn array(c: &mut Checker, array: Array, span: Span) -> Result<Ty> {
    if !c.types.facts(array.element).is_sized() {
        return fail(span, format!("an array cannot hold `{}`", c.types.spell(array.element)));
    }
    let ty = c.types.array(c.b.module, array);
    c.types.facts(ty).check_limits(span)?;
    Ok(ty)
}

fn array_length(c: &mut Checker, expr: Expr) -> Result<Length> {
    let length = expression::value(c, expr)?;
    if length.phase == Phase::Override && matches!(length.ty.numeric(), Type::I32 | Type::U32) {
        let constant = specializable::as_constant(&mut c.b, length.value);
        return constant
            .map(Length::Override)
            .ok_or_else(|| specializable::refusal(length.span, "a length"));
    }
    match u32::try_from(convert::constant_integer(c, &length)?) {
        Ok(count @ 1..) => Ok(Length::Fixed(count)),
        _ => fail(length.span, "an array's length must be positive, and fit in 32 bits"),
    }
}

/// A predeclared word from `table`, unless a declaration hides it.
fn enumerant<T: Copy>(c: &Checker, expr: Expr, table: &[(&'static str, T)], what: &str) -> Result<(&'static str, T)> {
    match c.tree[expr].kind {
        ExprKind::Name(symbol, _) if c.tree.globals[symbol].is_none() => attribute::word(c, expr, table, what),
        _ => fail(c.tree[expr].span, format!("expected {what}")),
    }
}

/// The address space and access mode of a variable or a pointer.
pub fn memory(c: &Checker, space: Expr, access: Option<Expr>) -> Result<(Space, Access)> {
    let span = c.tree[space].span;
    let space = enumerant(c, space, &SPACES, "an address space")?.1;
    if space == Space::TaskPayloadWorkgroupEXT {
        c.require(Extension::MeshShader, span)?;
    }
    let Some(expr) = access else {
        return Ok((space, if is_buffer(space) { Access::READ_ONLY } else { Access::empty() }));
    };
    match enumerant(c, expr, &ACCESS_MODES, "an access mode")?.1 {
        _ if space != Space::StorageBuffer => fail(c.tree[expr].span, "only `storage` takes an access mode"),
        Access::WRITE_ONLY => fail(c.tree[expr].span, "a storage buffer is `read` or `read_write`"),
        access => Ok((space, access)),
    }
}

/// Checks that an address space can hold a type.
pub fn check_storable(c: &Checker, Pointer { pointee, space, access }: Pointer, span: Span) -> Result<()> {
    let facts = c.types.facts(pointee);
    let reason = match space {
        Space::Function if matches!(pointee, Ty::RayQuery(_)) => return Ok(()),
        _ if !facts.is_plain => "it is not plain data",
        _ if facts.has_bool && is_buffer(space) => "booleans cannot be shared with the host",
        _ if facts.has_runtime_length && space != Space::StorageBuffer => "only `storage` has arrays without a length",
        _ if facts.has_override_length && space != Space::Workgroup => "only `workgroup` has arrays sized by overrides",
        Space::PushConstant if facts.has_array => "immediates have no arrays",
        _ if is_shared(space) || space == Space::StorageBuffer && access.is_empty() => return Ok(()),
        _ if facts.has_atomic => "atomics need `workgroup` or `storage, read_write`",
        _ => return Ok(()),
    };
    fail(
        span,
        format!("`{}` cannot hold `{}`: {reason}", space_name(space), c.types.spell(pointee)),
    )
}

/// Checks a struct's members, and works out its size and what it holds, which decides where it may be kept.
pub fn declare_struct(c: &mut Checker, name: Identifier, fields: List<Field>) -> Result<Ty> {
    let fields = &c.tree[fields];
    if fields.is_empty() {
        return fail(name.span, "a struct needs at least one member");
    }
    let mut facts = Facts::empty_struct();
    let mut members = Vec::new();
    let mut lowered = Vec::new();
    let mut slots = Vec::new();
    let mut indices = HashMap::default();
    for (field, index) in fields.iter().zip(0..) {
        let ty = resolve(c, field.ty)?;
        let span = field.name.span;
        let member = c.types.facts(ty);
        let is_open_tail =
            member.has_runtime_length && matches!(ty, Ty::Array(_)) && index as usize + 1 == fields.len();
        if !member.is_sized() && !is_open_tail {
            return fail(span, format!("a struct cannot hold `{}` here", c.types.spell(ty)));
        }
        if indices.insert(field.name.symbol, index).is_some() {
            return fail(span, format!("there are two members called `{}`", &c.tree.names[field.name.symbol]));
        }
        attribute::allow(c, field.attributes, "a member", |kind| {
            matches!(kind, AttributeKind::Align | AttributeKind::Size) || interface::is_io_attribute(kind)
        })?;
        let placement = placement(c, field, &member)?;
        facts.add_member(&member, placement);
        slots.push(interface::slot(c, field.attributes, ty, span)?);
        members.push(ty);
        lowered.push(ir::Member { placement, ..ir::Member::new(c.tree.names.name(field.name.symbol), member.ir) });
    }
    interface::check_distinct(slots.iter().flatten())?;
    c.member_slots[c.current] = slots;
    let span = name.span;
    let name = c.tree.names.name(name.symbol);
    facts.size = facts.size.next_multiple_of(facts.alignment.into());
    facts.ir =
        c.b.module
            .types
            .add_struct(ir::StructData { name: name.clone(), members: lowered, io_block: false, span });
    let origin = Origin::Declared(c.current);
    let facts = facts.check_limits(span)?;
    Ok(Ty::Struct(c.types.structs.push(Struct { name, members, indices, origin, facts })))
}

/// A member's `@align` and `@size`.
fn placement(c: &mut Checker, field: &Field, member: &Facts) -> Result<Placement> {
    let alignment = attribute::integer(c, field.attributes, AttributeKind::Align)?;
    let size = attribute::integer(c, field.attributes, AttributeKind::Size)?;
    if alignment.is_some_and(|bytes| !bytes.is_power_of_two() || bytes < member.alignment) {
        return fail(
            field.name.span,
            format!("`@align` must be a power of two, and at least {}", member.alignment),
        );
    }
    if size.is_some_and(|bytes| u64::from(bytes) < member.size || member.has_runtime_length) {
        return fail(
            field.name.span,
            format!("`@size` needs a type of fixed size, and must be at least {}", member.size),
        );
    }
    Ok(Placement { alignment, size, ..Placement::default() })
}
