//! Structs and enumerations.

use base::{Result, Span};
use ir::{Interpolation, Sampling, Scalar};
use sema::{Base, Field, Flavor, Shape, Storage, StructId, Type, VariableData};
use spirv::Decoration;

use super::attribute::{attribute_number, read_decorations};
use super::declaration::check_declaration;
use super::expression::{check_integer, check_unsigned};
use super::function::check_function;
use super::name::{define, poison};
use super::template::declare_template;
use super::types::{declared_type, resolve_type, with_dimensions};
use super::{Body, Checker, index};
use crate::declared::layout::{needs_transposing, placement_of};
use crate::declared::types::{Declared, Enumeration, Port};
use crate::declared::{Declarations, Entity};
use crate::error::error;
use crate::syntax::{Annotations, Attribute, Declaration, Declarator, Enum, Modifiers, Struct, Variables};
use crate::{attributes, syntax};

/// Declares or defines a struct. An instance of a template has been declared already, as `instance`.
pub fn declare_struct<'a>(c: &mut Checker<'_, 'a>, record: &'a Struct<'a>, instance: Option<StructId>) -> Result<Type> {
    let name = record.name.as_ref().map(|segment| segment.name);
    let id = match instance.or_else(|| earlier_struct(c, record)) {
        Some(id) => id,
        None => {
            let name = c.file.name(name);
            c.file.tree.types.declare_struct(&mut c.file.tree.module, name, record.span)
        }
    };
    // The name comes first, since the methods may use it.
    if let Some(name) = name {
        define(c, name, Entity::Type(Type::Struct(id).into()))?;
    }
    let Some(members) = record.members else { return Ok(Type::Struct(id)) };
    let scope = c.file.scopes.add(Some(c.scope));
    c.file.records[id].scope = Some(scope);

    // Each base is a field without a name, whose members are seen in this struct too.
    let mut fields = Vec::with_capacity(record.bases.len() + members.len());
    c.file.records[id].ports = Vec::with_capacity(fields.capacity()).into();
    for base in record.bases {
        let ty = resolve_type(c, base)?.ty;
        c.file.require_sized(ty, base.span)?;
        let (Type::Struct(_), Some(inherited)) = (ty, c.file.scope_of(ty)) else {
            return error(base.span, format!("`{}` is not a struct, so it cannot be a base", c.spell(ty)));
        };
        c.file.scopes.import(scope, inherited);
        fields.push(Field::new("", ty, base.span));
        c.file.records[id].add_port(Port::default());
    }
    c.file.records[id].bases = fields.len();

    // A struct in a function does not see that function's `this` or its loops.
    let mut inside = c.enter(scope, Body::default());
    for member in members {
        let result = declare_member(&mut inside, member, id, &mut fields);
        inside.report(result);
    }
    c.file.tree.types.complete(&mut c.file.tree.module, id, fields)?;
    Ok(Type::Struct(id))
}

/// The struct that `record` only mentions, or that was declared in this scope and that it now defines.
fn earlier_struct(c: &Checker<'_, '_>, record: &Struct) -> Option<StructId> {
    let name = record.name.as_ref()?.name.symbol;
    let is_definition = record.members.is_some();
    let entity = if is_definition {
        c.file.scopes.own(c.scope, name)?
    } else {
        c.file.scopes.find(c.scope, name)?
    };
    let Entity::Type(Declared { ty: Type::Struct(id), .. }) = entity else { return None };
    let is_defined = c.file.records[id].scope.is_some();
    if is_definition && is_defined { None } else { Some(id) }
}

/// A `static` variable, a type or an alias in a struct is declared as it would be outside, but in the struct's scope.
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

/// Adds to `fields` one for each declarator.
fn declare_fields<'a>(
    c: &mut Checker<'_, 'a>,
    variables: &'a Variables<'a>,
    id: StructId,
    fields: &mut Vec<Field>,
) -> Result<()> {
    // An error in the type waits, so that the name can be poisoned first.
    let base = declared_type(c, &variables.ty);
    let modifiers = variables.ty.modifiers;
    let misplaced = Modifiers::IN | Modifiers::OUT | Modifiers::GROUPSHARED | Modifiers::EXTERN | Modifiers::UNIFORM;
    if modifiers.intersects(misplaced) && !c.rules.ignores_misplaced_modifiers {
        return error(variables.ty.span, "a field cannot have this modifier");
    }
    for declarator in variables.declarators {
        let index = fields.len() as u32;
        let field = base.clone().and_then(|base| check_field(c, base, variables, declarator));
        if field.is_err() {
            poison(c, declarator.ident());
        }
        let port = read_port(c, variables.attributes, modifiers, declarator.annotations, declarator.span)?;
        if let Some(initializer) = declarator.initializer
            && !c.rules.ignores_field_initializers
        {
            return error(initializer.span, "a field cannot have an initialiser");
        }
        if let Ok(base) = base
            && (base.is_coherent || base.range != ir::TexelRange::Full)
        {
            c.file.resources.qualified_fields.insert((id, index), base);
        }
        let field = field?;
        let ty = field.ty;
        fields.push(field);
        c.file.records[id].add_port(port);
        if let Some(name) = declarator.ident() {
            index::field(c, name, ty, id);
            define(c, name, Entity::Field(id, index))?;
        }
    }
    base.map(drop)
}

/// A field, with its place in a buffer as far as the source says it.
fn check_field(
    c: &mut Checker<'_, '_>,
    base: Declared,
    variables: &Variables,
    declarator: &Declarator,
) -> Result<Field> {
    let declared = with_dimensions(c, base, declarator.dimensions, declarator.span)?;
    let ty = declared.ty;
    let is_open_array_of_resources = c.file.is_unsized(ty) && c.file.tree.types.summary(ty).holds_objects;
    if !is_open_array_of_resources {
        c.file.require_sized(ty, declarator.span)?;
    }
    let mut field = Field::new(c.file.name(declarator.ident()), ty, declarator.span);
    field.is_precise = declared.is_precise;
    field.is_transposed = needs_transposing(c.file, ty, declared.order);
    field.placement = placement_of(c.file, declared);

    let offset = attribute_number(c, variables.attributes, "vk::offset")?;
    field.decorations = read_decorations(c, variables.attributes)?;
    let decoration = field.decorations.iter().find(|it| it.kind == Decoration::Offset);
    let decorated = decoration.and_then(|it| it.words.first().copied());
    field.placement.offset = decorated.or(offset).or(declarator.annotations.pack_offset);
    // The IR says these in other ways: by the placement, and by the field's port.
    field
        .decorations
        .retain(|it| !matches!(it.kind, Decoration::Location | Decoration::BuiltIn | Decoration::Offset));
    field.bits = check_bit_width(c, ty, declarator)?;
    Ok(field)
}

/// The width of a field of type `ty`, if it is a bit-field.
fn check_bit_width(c: &mut Checker<'_, '_>, ty: Type, declarator: &Declarator) -> Result<Option<u8>> {
    let is_possible = c.file.is_modern() && ty.scalar().is_some_and(Scalar::is_integer);
    let named;
    let width = if let Some(bits) = declarator.annotations.bits {
        bits
    } else if is_possible
        && let Some(name) = declarator.annotations.semantic
        && let Some(Entity::Variable(variable)) = c.file.scopes.find(c.scope, name.symbol)
        && let Storage::Constant(_) = c.file.tree.variables[variable].storage
    {
        // A width that is a name looks like a semantic.
        named = syntax::Expr { kind: syntax::ExprKind::Word(name), span: name.span, depth: 1 };
        &named
    } else {
        return Ok(None);
    };
    let most = match ty {
        Type::Numeric(base, Shape::Scalar) if is_possible => base.scalar.bits(),
        _ => return error(declarator.span, "a bit-field needs an integer type and HLSL 2021"),
    };
    let bits = check_unsigned(c, width)?;
    if !(1..=most).contains(&bits) {
        return error(width.span, format!("a bit-field of this type has from 1 to {most} bits"));
    }
    Ok(Some(bits as u8))
}

/// What a field, a parameter or a result says about passing between stages, whether or not it ever will.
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
    let is_interpolated = modifiers.intersects(Modifiers::INTERPOLATION - Modifiers::NO_INTERPOLATION);
    if has(Modifiers::NO_INTERPOLATION) && is_interpolated && !c.rules.ignores_misplaced_modifiers {
        return error(span, "`nointerpolation` cannot be combined with another interpolation modifier");
    }
    let mut port = Port { io, decorations: Vec::new(), order: None, span };
    for attributes in [attributes, annotations.layout] {
        if !attributes.is_empty() {
            read_port_attributes(c, attributes, &mut port)?;
        }
    }
    Ok(port)
}

/// Adds what Vulkan's attributes say, or the decorations of inline SPIR-V that mean the same.
fn read_port_attributes(c: &mut Checker<'_, '_>, attributes: &[Attribute], port: &mut Port) -> Result<()> {
    let io = &mut port.io;
    let location = attribute_number(c, attributes, "vk::location")?;
    if !c.options.is_for_direct3d() {
        io.location = location.or(io.location);
    } else if location.is_some() {
        io.element = Some(ir::Element { stated_location: location, ..Default::default() });
    }
    io.index = attribute_number(c, attributes, "vk::index")?.or(io.index);
    if let Some(attribute) = attributes::find(c.interner, attributes, "vk::builtin") {
        let name = attributes::text_argument(c.interner, attribute, 0)?;
        io.built_in = ir::BuiltIn::from_name(&name);
        if io.built_in.is_none() {
            return error(attribute.name.span, format!("unknown built-in `{name}`"));
        }
    }
    for decoration in read_decorations(c, attributes)? {
        match (decoration.kind, &decoration.words[..]) {
            (Decoration::Location, &[location]) => io.location = Some(location),
            (Decoration::BuiltIn, &[built_in]) => io.built_in = Some(ir::BuiltIn(built_in)),
            _ => port.decorations.push(decoration),
        }
    }
    Ok(())
}

/// An enumeration is its underlying integer type with a [flavour](Flavor::Named) of its own.
pub fn declare_enumeration(c: &mut Checker<'_, '_>, enumeration: &Enum, span: Span) -> Result<Type> {
    // `enum E e;` only mentions one.
    if let (Some(name), None) = (enumeration.name, enumeration.values)
        && let Some(Entity::Type(declared)) = c.file.scopes.find(c.scope, name.symbol)
    {
        return Ok(declared.ty);
    }
    let underlying = match &enumeration.underlying {
        Some(name) => resolve_type(c, name)?.ty,
        None => Type::I32,
    };
    let scalar = match underlying {
        Type::Numeric(base, Shape::Scalar) if !base.scalar.is_float() => base.scalar,
        _ => return error(span, "an enumeration must be based on an integer type"),
    };
    let Ok(number) = u16::try_from(c.file.enumerations.len()) else {
        return error(span, "there are too many enumerations");
    };
    let ty = Type::Numeric(Base { scalar, flavor: Flavor::Named(number.into()) }, Shape::Scalar);
    let scope = c.file.scopes.add(Some(c.scope));
    // It becomes scoped only at its end, so that its values can be computed from one another.
    c.file
        .enumerations
        .push(Enumeration { name: c.file.name(enumeration.name), scope, is_scoped: false });
    if let Some(name) = enumeration.name {
        define(c, name, Entity::Type(ty.into()))?;
    }
    let mut value = 0;
    for &(name, written) in enumeration.values.unwrap_or_default() {
        if let Some(written) = written {
            value = c.within(scope, |c| check_integer(c, written))?;
        }
        let constant = named_constant(c.file, c.text(name), ty, value, name.span);
        c.within(scope, |c| define(c, name, constant))?;
        if !enumeration.is_scoped {
            define(c, name, constant)?;
        }
        value += 1;
    }
    c.file.enumerations[usize::from(number)].is_scoped = enumeration.is_scoped;
    Ok(ty)
}

/// A value of an enumeration, or the argument of a template.
pub fn named_constant(file: &mut Declarations<'_>, name: &str, ty: Type, value: i128, span: Span) -> Entity {
    let number = ir::Number::from_integer(ty.scalar().unwrap_or(Scalar::I32), value);
    let storage = Storage::Constant(file.tree.module.number(number));
    let data = VariableData { is_const: true, ..VariableData::new(name, ty, storage, span) };
    Entity::Variable(file.tree.variables.push(data))
}
