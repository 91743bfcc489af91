//! Structs and enumerations.

use base::{Diagnostic, Name, Result, Span};
use ir::{Interpolation, Sampling};
use sema::{Base, Field, Flavor, Scope, Shape, Storage, StructId, Type, VariableData};

use super::template::Argument;
use super::types::Declared;
use super::{Checker, Entity, Template, error};
use crate::syntax::{self, Annotations, Attribute, Declaration, Declarator, Enum, Ident, Modifiers, Struct, Variables};

/// What HLSL knows of a struct beyond its fields.
#[derive(Clone, Default)]
pub struct Record {
    pub scope: Option<Scope>,
    /// So many of the first fields are its bases.
    pub bases: usize,
    pub ports: Vec<Port>,
    pub origin: Option<(Template, Vec<Argument>)>,
}

pub struct Enumeration {
    pub name: Name,
    pub scope: Scope,
    pub is_scoped: bool,
}

/// What a field, parameter or result says about passing between stages.
#[derive(Clone, Debug, Default)]
pub struct Port {
    pub io: ir::Io,
    pub decorations: Vec<ir::Annotation<spirv::Decoration>>,
    /// That of a matrix, if it is not the default.
    pub order: Option<ir::MatrixOrder>,
    pub span: Span,
}

impl<'a> Checker<'a> {
    pub(super) fn origin_of(&self, ty: Type) -> Option<&(Template, Vec<Argument>)> {
        if let Type::Struct(id) = ty { self.records[id].origin.as_ref() } else { None }
    }

    pub fn port_of(&self, id: StructId, field: usize) -> Port {
        self.records[id].ports.get(field).cloned().unwrap_or_default()
    }

    /// Declares or defines a struct. An instance of a template has been declared already, as `instance`.
    pub(super) fn record(&mut self, record: &'a Struct<'a>, instance: Option<StructId>) -> Result<Type> {
        let name = record.name.as_ref().map(|segment| segment.name);
        let earlier = name.and_then(|name| match record.members {
            Some(_) => self.scopes.own(self.scope, name.symbol),
            None => self.scopes.find(self.scope, name.symbol),
        });
        let id = match (instance, earlier) {
            (Some(id), _) => id,
            (_, Some(Entity::Type(Declared { ty: Type::Struct(id), .. })))
                if record.members.is_none() || self.records[id].scope.is_none() =>
            {
                id
            }
            _ => self.tree.types.declare_struct(
                &mut self.tree.module,
                name.map(|it| self.interner.name(it.symbol)).unwrap_or_default(),
                record.span,
            ),
        };
        name.map_or(Ok(()), |name| self.define(name, Entity::Type(Type::Struct(id).into())))?;
        let Some(members) = record.members else { return Ok(Type::Struct(id)) };
        let (scope, mut fields) = (self.scopes.add(Some(self.scope)), Vec::new());
        self.records[id].scope = Some(scope);
        for base in record.bases {
            let ty = self.resolve(base)?.ty;
            self.require_sized(ty, base.span)?;
            let Some(inherited) = self.scope_of(ty).filter(|_| ty.base().is_none()) else {
                return error(base.span, format!("`{}` is not a struct, so it cannot be a base", self.spell(ty)));
            };
            self.scopes.import(scope, inherited);
            fields.push(Field::new("", ty, base.span));
            self.records[id].ports.push(Port::default());
        }
        self.records[id].bases = fields.len();
        let body = std::mem::take(&mut self.body);
        for member in members {
            let result = self.within(scope, |this| this.member_declaration(member, id, &mut fields));
            self.report(result);
        }
        self.body = body;
        self.tree.types.complete(&mut self.tree.module, id, fields).map(|()| Type::Struct(id))
    }

    fn member_declaration(&mut self, member: &'a Declaration<'a>, id: StructId, fields: &mut Vec<Field>) -> Result<()> {
        match member {
            Declaration::Variables(it) if !it.ty.modifiers.contains(Modifiers::STATIC) => self.fields(it, id, fields),
            Declaration::Function(function) => self.function(function, Some(id)).map(drop),
            Declaration::Template(parameters, inner) => self.template(parameters, inner, Some(id)),
            Declaration::Buffer(buffer) => error(buffer.span, "a buffer cannot be declared in a struct"),
            Declaration::Namespace(name, _) => {
                error(name.map_or(Span::NONE, |it| it.span), "a namespace cannot be declared in a struct")
            }
            _ => self.declaration(member, &mut Vec::new()),
        }
    }

    fn fields(&mut self, variables: &'a Variables<'a>, id: StructId, fields: &mut Vec<Field>) -> Result<()> {
        let base = self.declared_type(&variables.ty);
        let misplaced =
            Modifiers::IN | Modifiers::OUT | Modifiers::GROUPSHARED | Modifiers::EXTERN | Modifiers::UNIFORM;
        if variables.ty.modifiers.intersects(misplaced) && !self.rules.ignores_misplaced_modifiers {
            return error(variables.ty.span, "a field cannot have this modifier");
        }
        for declarator in variables.declarators {
            let field = base.clone().and_then(|base| self.field(base, variables, declarator));
            self.poison(declarator.ident().filter(|_| field.is_err()));
            let port =
                self.port(variables.attributes, variables.ty.modifiers, declarator.annotations, declarator.span)?;
            if let Some(initializer) =
                declarator.initializer.as_ref().filter(|_| !self.rules.ignores_field_initializers)
            {
                return error(initializer.span, "a field cannot have an initialiser");
            }
            if let Ok(base) = &base
                && (base.is_coherent || base.range != ir::TexelRange::Full)
            {
                self.made.qualified_fields.insert((id, fields.len() as u32), *base);
            }
            fields.push(field?);
            self.records[id].ports.push(port);
            declarator.ident().map_or(Ok(()), |name| self.define(name, Entity::Field(id, fields.len() as u32 - 1)))?;
        }
        base.map(drop)
    }

    /// glslang relaxes the alignment only of vectors whose lanes have 32 bits or fewer.
    pub(super) fn placement(&self, Declared { ty, order, .. }: Declared) -> ir::Placement {
        let is_wide = self.rules.aligns_wide_vectors_strictly
            && ty.scalar().is_some_and(|scalar| scalar.bits() == 64)
            && !ty.shape().is_grid();
        // HLSL that is written for Direct3D keeps its structs, so each member must say its order.
        let says_order = self.options.is_for_direct3d() && self.tree.types.innermost(ty).shape().is_matrix();
        ir::Placement {
            order: if says_order { order.or(Some(self.default_order())) } else { order },
            alignment: is_wide.then(|| 8 * ty.shape().count().next_power_of_two()),
            ..Default::default()
        }
    }

    pub(super) fn field(&mut self, base: Declared, variables: &Variables, declarator: &Declarator) -> Result<Field> {
        let declared = self.with_dimensions(base, declarator.dimensions, declarator.span)?;
        let is_open_ended = self.is_unsized(declared.ty) && self.tree.types.summary(declared.ty).holds_objects;
        if !is_open_ended {
            self.require_sized(declared.ty, declarator.span)?;
        }
        let mut field = Field::new(self.name(declarator.ident()), declared.ty, declarator.span);
        field.is_precise = declared.is_precise;
        field.is_transposed = self.needs_transposing(declared.ty, declared.order);
        field.placement = self.placement(declared);
        field.placement.offset =
            self.attribute_number(variables.attributes, "vk::offset")?.or(declarator.annotations.pack_offset);
        field.decorations = self.decorations(variables.attributes)?;
        let offset =
            field.decorations.iter().find(|it| it.kind == spirv::Decoration::Offset).and_then(|it| it.words.first());
        field.placement.offset = offset.copied().or(field.placement.offset);
        field.decorations.retain(|it| {
            !matches!(it.kind, spirv::Decoration::Location | spirv::Decoration::BuiltIn | spirv::Decoration::Offset)
        });
        // A width that is a name looks like a semantic.
        let is_constant = |name: &Ident| matches!(self.scopes.find(self.scope, name.symbol), Some(Entity::Variable(it)) if matches!(self.tree.variables[it].storage, Storage::Constant(_)));
        let named = declarator.annotations.semantic.filter(|name| {
            self.is_modern() && declared.ty.scalar().is_some_and(ir::Scalar::is_integer) && is_constant(name)
        });
        let named = named.map(|name| syntax::Expr { kind: syntax::ExprKind::Word(name), span: name.span, depth: 1 });
        if let Some(bits) = declarator.annotations.bits.or(named.as_ref()) {
            let is_integer = |scalar: &ir::Scalar| scalar.is_integer() && declared.ty.shape() == Shape::Scalar;
            let Some(scalar) = declared.ty.scalar().filter(is_integer).filter(|_| self.is_modern()) else {
                return error(declarator.span, "a bit-field needs an integer type and HLSL 2021");
            };
            field.bits = Some(match self.unsigned(bits)? {
                width @ 1.. if width <= scalar.bits() => width as u8,
                _ => return error(bits.span, format!("a bit-field of this type has from 1 to {} bits", scalar.bits())),
            });
        }
        Ok(field)
    }

    pub fn port(
        &mut self,
        attributes: &[Attribute],
        modifiers: Modifiers,
        annotations: &Annotations,
        span: Span,
    ) -> Result<Port> {
        let mut io = ir::Io { semantic: self.name(annotations.semantic), ..Default::default() };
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
            && !self.rules.ignores_misplaced_modifiers
        {
            return error(span, "`nointerpolation` cannot be combined with another interpolation modifier");
        }
        let mut decorations = Vec::new();
        for attributes in [attributes, annotations.layout].into_iter().filter(|list| !list.is_empty()) {
            io.location = self.attribute_number(attributes, "vk::location")?.or(io.location);
            io.index = self.attribute_number(attributes, "vk::index")?.or(io.index);
            if let Some(attribute) = self.attribute(attributes, "vk::builtin") {
                let name = self.text_argument(attribute, 0)?;
                let unknown = || Diagnostic::error(attribute.name.span, format!("unknown built-in `{name}`"));
                io.built_in = Some(ir::BuiltIn::from_name(&name).ok_or_else(unknown)?);
            }
            for decoration in self.decorations(attributes)? {
                match (decoration.kind, &decoration.words[..]) {
                    (spirv::Decoration::Location, &[location]) => io.location = Some(location),
                    (spirv::Decoration::BuiltIn, &[built_in]) => io.built_in = Some(ir::BuiltIn(built_in)),
                    _ => decorations.push(decoration),
                }
            }
        }
        Ok(Port { io, decorations, order: None, span })
    }

    pub(super) fn enumeration(&mut self, enumeration: &Enum, span: Span) -> Result<Type> {
        let earlier = enumeration.name.and_then(|name| self.scopes.find(self.scope, name.symbol));
        if let (Some(Entity::Type(declared)), None) = (earlier, &enumeration.values) {
            return Ok(declared.ty);
        }
        let underlying =
            enumeration.underlying.as_ref().map_or(Ok(Type::I32), |name| self.resolve(name).map(|it| it.ty))?;
        let Some(scalar) = underlying.scalar().filter(|it| !it.is_float() && underlying.shape() == Shape::Scalar)
        else {
            return error(span, "an enumeration must be based on an integer type");
        };
        let number =
            u16::try_from(self.enumerations.len()).or_else(|_| error(span, "there are too many enumerations"))?;
        let (scope, ty) = (
            self.scopes.add(Some(self.scope)),
            Type::Numeric(Base { scalar, flavor: Flavor::Named(number) }, Shape::Scalar),
        );
        self.enumerations.push(Enumeration { name: self.name(enumeration.name), scope, is_scoped: false });
        enumeration.name.map_or(Ok(()), |name| self.define(name, Entity::Type(ty.into())))?;
        let mut next = 0;
        for (name, value) in enumeration.values.into_iter().flatten() {
            let value = value.as_ref().map_or(Ok(next), |value| self.within(scope, |this| this.integer(value)))?;
            let constant = self.named_constant(self.text(*name), ty, value, name.span);
            self.within(scope, |this| this.define(*name, constant))?;
            if !enumeration.is_scoped {
                self.define(*name, constant)?;
            }
            next = value + 1;
        }
        self.enumerations[usize::from(number)].is_scoped = enumeration.is_scoped;
        Ok(ty)
    }

    pub(super) fn named_constant(&mut self, name: &str, ty: Type, value: i128, span: Span) -> Entity {
        let number = ir::Number::from_integer(ty.scalar().unwrap_or(ir::Scalar::I32), value);
        let storage = Storage::Constant(self.tree.module.number(number));
        Entity::Variable(
            self.tree.variables.push(VariableData { is_const: true, ..VariableData::new(name, ty, storage, span) }),
        )
    }

    /// The fields that lead from the struct `derived` to its base `wanted`, innermost first.
    pub(super) fn path_to_base(&self, derived: Type, wanted: Type) -> Option<Vec<u32>> {
        let Type::Struct(id) = derived else { return None };
        if derived == wanted {
            return Some(Vec::new());
        }
        self.tree.types.fields(derived).iter().zip(0..).take(self.records[id].bases).find_map(|(base, index)| {
            let mut path = self.path_to_base(base.ty, wanted)?;
            path.push(index);
            Some(path)
        })
    }
}
