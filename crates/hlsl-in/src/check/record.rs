//! Structs and enumerations.

use base::{Diagnostic, Result, Span};
use ir::{Interpolation, Sampling};
use sema::{Base, Field, Flavor, Shape, Storage, StructId, Type, VariableData};

use super::attribute::{attribute_number, read_decorations};
use super::declaration::check_declaration;
use super::expression::{check_integer, check_unsigned};
use super::function::check_function;
use super::name::{define, poison};
use super::template::declare_template;
use super::types::{declared_type, resolve_type, with_dimensions};
use super::{Body, Checker};
use crate::declared::layout::{needs_transposing, placement_of};
use crate::declared::types::{Declared, Enumeration, Port};
use crate::declared::{Declarations, Entity};
use crate::error::error;
use crate::syntax::{Annotations, Attribute, Declaration, Declarator, Enum, Ident, Modifiers, Struct, Variables};
use crate::{attributes, syntax};

/// Declares or defines a struct. An instance of a template has been declared already, as `instance`.
pub fn declare_struct<'a>(c: &mut Checker<'_, 'a>, record: &'a Struct<'a>, instance: Option<StructId>) -> Result<Type> {
    let name = record.name.as_ref().map(|segment| segment.name);
    let earlier = name.and_then(|name| match record.members {
        Some(_) => c.file.scopes.own(c.scope, name.symbol),
        None => c.file.scopes.find(c.scope, name.symbol),
    });
    let id = match (instance, earlier) {
        (Some(id), _) => id,
        (_, Some(Entity::Type(Declared { ty: Type::Struct(id), .. })))
            if record.members.is_none() || c.file.records[id].scope.is_none() =>
        {
            id
        }
        _ => c.file.tree.types.declare_struct(
            &mut c.file.tree.module,
            name.map(|it| c.interner.name(it.symbol)).unwrap_or_default(),
            record.span,
        ),
    };
    name.map_or(Ok(()), |name| define(c, name, Entity::Type(Type::Struct(id).into())))?;
    let Some(members) = record.members else { return Ok(Type::Struct(id)) };
    let (scope, mut fields) = (c.file.scopes.add(Some(c.scope)), Vec::new());
    c.file.records[id].scope = Some(scope);
    for base in record.bases {
        let ty = resolve_type(c, base)?.ty;
        c.file.require_sized(ty, base.span)?;
        let Some(inherited) = c.file.scope_of(ty).filter(|_| ty.base().is_none()) else {
            return error(base.span, format!("`{}` is not a struct, so it cannot be a base", c.spell(ty)));
        };
        c.file.scopes.import(scope, inherited);
        fields.push(Field::new("", ty, base.span));
        c.file.records[id].ports.push(Port::default());
    }
    c.file.records[id].bases = fields.len();
    // A struct in a function does not see that function's `this` or its loops.
    let mut inside = c.enter(scope, Body::default());
    for member in members {
        let result = declare_member(&mut inside, member, id, &mut fields);
        inside.report(result);
    }
    c.file.tree.types.complete(&mut c.file.tree.module, id, fields).map(|()| Type::Struct(id))
}

fn declare_member<'a>(
    c: &mut Checker<'_, 'a>,
    member: &'a Declaration<'a>,
    id: StructId,
    fields: &mut Vec<Field>,
) -> Result<()> {
    match member {
        Declaration::Variables(it) if !it.ty.modifiers.contains(Modifiers::STATIC) => declare_fields(c, it, id, fields),
        Declaration::Function(function) => check_function(c, function, Some(id)).map(drop),
        Declaration::Template(parameters, inner) => declare_template(c, parameters, inner, Some(id)),
        Declaration::Buffer(buffer) => error(buffer.span, "a buffer cannot be declared in a struct"),
        Declaration::Namespace(name, _) => {
            error(name.map_or(Span::NONE, |it| it.span), "a namespace cannot be declared in a struct")
        }
        _ => check_declaration(c, member, &mut Vec::new()),
    }
}

fn declare_fields<'a>(
    c: &mut Checker<'_, 'a>,
    variables: &'a Variables<'a>,
    id: StructId,
    fields: &mut Vec<Field>,
) -> Result<()> {
    let base = declared_type(c, &variables.ty);
    let misplaced = Modifiers::IN | Modifiers::OUT | Modifiers::GROUPSHARED | Modifiers::EXTERN | Modifiers::UNIFORM;
    if variables.ty.modifiers.intersects(misplaced) && !c.rules.ignores_misplaced_modifiers {
        return error(variables.ty.span, "a field cannot have this modifier");
    }
    for declarator in variables.declarators {
        let field = base.clone().and_then(|base| check_field(c, base, variables, declarator));
        poison(c, declarator.ident().filter(|_| field.is_err()));
        let port = read_port(c, variables.attributes, variables.ty.modifiers, declarator.annotations, declarator.span)?;
        if let Some(initializer) = declarator.initializer.as_ref().filter(|_| !c.rules.ignores_field_initializers) {
            return error(initializer.span, "a field cannot have an initialiser");
        }
        if let Ok(base) = &base
            && (base.is_coherent || base.range != ir::TexelRange::Full)
        {
            c.file.resources.qualified_fields.insert((id, fields.len() as u32), *base);
        }
        fields.push(field?);
        c.file.records[id].ports.push(port);
        declarator.ident().map_or(Ok(()), |name| define(c, name, Entity::Field(id, fields.len() as u32 - 1)))?;
    }
    base.map(drop)
}

fn check_field(
    c: &mut Checker<'_, '_>,
    base: Declared,
    variables: &Variables,
    declarator: &Declarator,
) -> Result<Field> {
    let declared = with_dimensions(c, base, declarator.dimensions, declarator.span)?;
    let is_open_ended = c.file.is_unsized(declared.ty) && c.file.tree.types.summary(declared.ty).holds_objects;
    if !is_open_ended {
        c.file.require_sized(declared.ty, declarator.span)?;
    }
    let mut field = Field::new(c.file.name(declarator.ident()), declared.ty, declarator.span);
    field.is_precise = declared.is_precise;
    field.is_transposed = needs_transposing(c.file, declared.ty, declared.order);
    field.placement = placement_of(c.file, declared);
    field.placement.offset =
        attribute_number(c, variables.attributes, "vk::offset")?.or(declarator.annotations.pack_offset);
    field.decorations = read_decorations(c, variables.attributes)?;
    let offset =
        field.decorations.iter().find(|it| it.kind == spirv::Decoration::Offset).and_then(|it| it.words.first());
    field.placement.offset = offset.copied().or(field.placement.offset);
    field.decorations.retain(|it| {
        !matches!(it.kind, spirv::Decoration::Location | spirv::Decoration::BuiltIn | spirv::Decoration::Offset)
    });
    // A width that is a name looks like a semantic.
    let is_constant = |name: &Ident| matches!(c.file.scopes.find(c.scope, name.symbol), Some(Entity::Variable(it)) if matches!(c.file.tree.variables[it].storage, Storage::Constant(_)));
    let named = declarator.annotations.semantic.filter(|name| {
        c.file.is_modern() && declared.ty.scalar().is_some_and(ir::Scalar::is_integer) && is_constant(name)
    });
    let named = named.map(|name| syntax::Expr { kind: syntax::ExprKind::Word(name), span: name.span, depth: 1 });
    if let Some(bits) = declarator.annotations.bits.or(named.as_ref()) {
        let is_integer = |scalar: &ir::Scalar| scalar.is_integer() && declared.ty.shape() == Shape::Scalar;
        let Some(scalar) = declared.ty.scalar().filter(is_integer).filter(|_| c.file.is_modern()) else {
            return error(declarator.span, "a bit-field needs an integer type and HLSL 2021");
        };
        field.bits = Some(match check_unsigned(c, bits)? {
            width @ 1.. if width <= scalar.bits() => width as u8,
            _ => return error(bits.span, format!("a bit-field of this type has from 1 to {} bits", scalar.bits())),
        });
    }
    Ok(field)
}

pub fn read_port(
    c: &mut Checker<'_, '_>,
    attributes: &[Attribute],
    modifiers: Modifiers,
    annotations: &Annotations,
    span: Span,
) -> Result<Port> {
    let mut io = ir::Io { semantic: c.file.name(annotations.semantic), ..Default::default() };
    let has = |modifier| modifiers.contains(modifier);
    if has(Modifiers::NO_INTERPOLATION) {
        io.interpolation = Interpolation::Flat;
    } else if has(Modifiers::NO_PERSPECTIVE) {
        io.interpolation = Interpolation::Linear;
    }
    if has(Modifiers::SAMPLE) {
        io.sampling = Sampling::Sample;
    } else if has(Modifiers::CENTROID) {
        io.sampling = Sampling::Centroid;
    }
    io.invariant = has(Modifiers::PRECISE);
    if has(Modifiers::NO_INTERPOLATION)
        && (modifiers & Modifiers::INTERPOLATION) != Modifiers::NO_INTERPOLATION
        && !c.rules.ignores_misplaced_modifiers
    {
        return error(span, "`nointerpolation` cannot be combined with another interpolation modifier");
    }
    let mut decorations = Vec::new();
    for attributes in [attributes, annotations.layout].into_iter().filter(|list| !list.is_empty()) {
        io.location = attribute_number(c, attributes, "vk::location")?.or(io.location);
        io.index = attribute_number(c, attributes, "vk::index")?.or(io.index);
        if let Some(attribute) = attributes::find(c.interner, attributes, "vk::builtin") {
            let name = attributes::text_argument(c.interner, attribute, 0)?;
            let unknown = || Diagnostic::error(attribute.name.span, format!("unknown built-in `{name}`"));
            io.built_in = Some(ir::BuiltIn::from_name(&name).ok_or_else(unknown)?);
        }
        for decoration in read_decorations(c, attributes)? {
            match (decoration.kind, &decoration.words[..]) {
                (spirv::Decoration::Location, &[location]) => io.location = Some(location),
                (spirv::Decoration::BuiltIn, &[built_in]) => io.built_in = Some(ir::BuiltIn(built_in)),
                _ => decorations.push(decoration),
            }
        }
    }
    Ok(Port { io, decorations, order: None, span })
}

pub fn declare_enumeration(c: &mut Checker<'_, '_>, enumeration: &Enum, span: Span) -> Result<Type> {
    let earlier = enumeration.name.and_then(|name| c.file.scopes.find(c.scope, name.symbol));
    if let (Some(Entity::Type(declared)), None) = (earlier, &enumeration.values) {
        return Ok(declared.ty);
    }
    let underlying =
        enumeration.underlying.as_ref().map_or(Ok(Type::I32), |name| resolve_type(c, name).map(|it| it.ty))?;
    let Some(scalar) = underlying.scalar().filter(|it| !it.is_float() && underlying.shape() == Shape::Scalar) else {
        return error(span, "an enumeration must be based on an integer type");
    };
    let number =
        u16::try_from(c.file.enumerations.len()).or_else(|_| error(span, "there are too many enumerations"))?;
    let (scope, ty) = (
        c.file.scopes.add(Some(c.scope)),
        Type::Numeric(Base { scalar, flavor: Flavor::Named(number) }, Shape::Scalar),
    );
    c.file.enumerations.push(Enumeration { name: c.file.name(enumeration.name), scope, is_scoped: false });
    enumeration.name.map_or(Ok(()), |name| define(c, name, Entity::Type(ty.into())))?;
    let mut next = 0;
    for (name, value) in enumeration.values.into_iter().flatten() {
        let value = value.as_ref().map_or(Ok(next), |value| c.within(scope, |c| check_integer(c, value)))?;
        let constant = named_constant(c.file, c.text(*name), ty, value, name.span);
        c.within(scope, |c| define(c, *name, constant))?;
        if !enumeration.is_scoped {
            define(c, *name, constant)?;
        }
        next = value + 1;
    }
    c.file.enumerations[usize::from(number)].is_scoped = enumeration.is_scoped;
    Ok(ty)
}

pub fn named_constant(file: &mut Declarations<'_>, name: &str, ty: Type, value: i128, span: Span) -> Entity {
    let number = ir::Number::from_integer(ty.scalar().unwrap_or(ir::Scalar::I32), value);
    let storage = Storage::Constant(file.tree.module.number(number));
    Entity::Variable(
        file.tree.variables.push(VariableData { is_const: true, ..VariableData::new(name, ty, storage, span) }),
    )
}
