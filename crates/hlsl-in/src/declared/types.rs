//! What HLSL knows of types beyond the typed tree, and how it spells them in messages.

use std::sync::Arc;

use base::{Name, Result, Span, Symbol};
use ir::{MatrixOrder, TexelRange};
use sema::{Base, Flavor, Scope, Shape, StructId, Tree, Type};

use super::templates::Argument;
use super::{Declarations, Template};
use crate::error::error;
use crate::objects::Kind;
use crate::{objects, scalars};

/// A type, with the qualifiers that a `typedef` can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Declared {
    pub ty: Type,
    /// In the IR's terms, in which HLSL's rows are columns.
    pub order: Option<MatrixOrder>,
    pub is_const: bool,
    pub is_precise: bool,
    pub is_coherent: bool,
    /// Of a number, or of a texture's texel. Only for Direct3D.
    pub range: TexelRange,
}

impl From<Type> for Declared {
    fn from(ty: Type) -> Self {
        Self { ty, order: None, is_const: false, is_precise: false, is_coherent: false, range: TexelRange::Full }
    }
}

/// What HLSL knows of a struct beyond its fields.
#[derive(Clone, Default)]
pub struct Record {
    /// That of its members, once its definition has begun.
    pub scope: Option<Scope>,
    /// So many of the first fields are its bases.
    pub bases: usize,
    /// One for each field. Copies of a header share them.
    pub ports: Arc<Vec<Port>>,
    /// The template of which it is an instance, and the arguments.
    pub origin: Option<(Template, Vec<Argument>)>,
}

impl Record {
    pub fn add_port(&mut self, port: Port) {
        Arc::make_mut(&mut self.ports).push(port);
    }
}

#[derive(Clone)]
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

impl Declarations<'_> {
    /// The built-in type called `name` that is neither an object nor a template.
    #[inline]
    pub fn numeric_type(&mut self, name: Symbol) -> Option<Type> {
        if self.numeric_types[name].is_none() {
            self.numeric_types[name] = Some(scalars::named(&self.interner[name], self.options)?);
        }
        self.numeric_types[name]
    }

    /// What kind of object `ty` is, if it is one.
    pub fn kind_of(&self, ty: Type) -> Option<Kind> {
        objects::kind_of(&self.tree.types, ty)
    }

    /// The type in an object's angle brackets; `void` if there is none.
    pub fn argument_of(&self, ty: Type) -> Type {
        self.tree
            .types
            .as_object(ty)
            .and_then(|object| object.argument)
            .unwrap_or(Type::Void)
    }

    /// The type as the user would write it.
    pub fn spell(&self, ty: Type) -> String {
        let types = &self.tree.types;
        match ty {
            Type::Void => "void".to_owned(),
            Type::String => "string".to_owned(),
            Type::Numeric(Base { flavor: Flavor::Named(number), .. }, Shape::Scalar) => {
                self.enumerations[usize::from(number)].name.to_string()
            }
            Type::Numeric(base, Shape::Scalar) => scalars::name(base).to_owned(),
            Type::Numeric(base, Shape::Vector(lanes)) => format!("{}{lanes}", scalars::name(base)),
            Type::Numeric(base, Shape::Matrix { vectors, lanes }) => {
                format!("{}{vectors}x{lanes}", scalars::name(base))
            }
            Type::Struct(id) if types.structs[id].name.is_empty() => "struct".to_owned(),
            Type::Struct(id) => types.structs[id].name.to_string(),
            Type::Array(_) => self.spell(types.innermost(ty)) + &types.spell_dimensions(ty),
            Type::Object(_) => types.as_object(ty).map_or_else(String::new, |object| {
                let name = objects::CLASSES[object.class as usize].0;
                object
                    .argument
                    .map_or(name.to_owned(), |argument| format!("{name}<{}>", self.spell(argument)))
            }),
        }
    }

    pub fn spell_all(&self, types: impl Iterator<Item = Type>) -> String {
        types.map(|ty| self.spell(ty)).collect::<Vec<_>>().join(", ")
    }

    /// Refuses a type of which there can be no value.
    pub fn require_sized(&self, ty: Type, span: Span) -> Result<()> {
        match ty {
            Type::Void => error(span, "a value cannot be of type `void`"),
            Type::Struct(id) if !self.tree.types.structs[id].is_complete => {
                error(span, format!("`{}` is not defined yet", self.spell(ty)))
            }
            _ if self.is_unsized(ty) => error(span, "this array needs a length"),
            _ => Ok(()),
        }
    }

    /// Whether `ty` is an array without a length.
    pub fn is_unsized(&self, ty: Type) -> bool {
        self.tree.types.as_array(ty).is_some_and(|array| array.length.is_none())
    }

    /// The scope of the members of a struct, or of the values of an enumeration.
    pub fn scope_of(&self, ty: Type) -> Option<Scope> {
        match (ty, ty.flavor()) {
            (Type::Struct(id), _) => self.records[id].scope,
            (_, Flavor::Named(number)) => Some(self.enumerations[usize::from(number)].scope),
            _ => None,
        }
    }

    /// The template and the arguments of which `ty` is an instance.
    pub fn origin_of(&self, ty: Type) -> Option<&(Template, Vec<Argument>)> {
        if let Type::Struct(id) = ty { self.records[id].origin.as_ref() } else { None }
    }

    /// What a field says about passing between stages.
    pub fn port_of(&self, id: StructId, field: usize) -> Port {
        self.records[id].ports.get(field).cloned().unwrap_or_default()
    }

    /// The fields that lead from the struct `derived` to its base `wanted`, innermost first.
    pub fn path_to_base(&self, derived: Type, wanted: Type) -> Option<Vec<u32>> {
        let Type::Struct(id) = derived else { return None };
        if derived == wanted {
            return Some(Vec::new());
        }
        let bases = self.tree.types.fields(derived).iter().take(self.records[id].bases);
        for (base, index) in bases.zip(0..) {
            if let Some(mut path) = self.path_to_base(base.ty, wanted) {
                path.push(index);
                return Some(path);
            }
        }
        None
    }

    /// That of a matrix whose declaration says none, in the IR's terms.
    pub fn default_order(&self) -> MatrixOrder {
        if self.options.row_major {
            MatrixOrder::ColumnMajor
        } else {
            MatrixOrder::RowMajor
        }
    }
}

/// The type of the scalar or object that comes after `index` others in a `ty`.
pub fn leaf_type(tree: &Tree, ty: Type, mut index: usize) -> Type {
    let types = &tree.types;
    match ty {
        Type::Array(_) => {
            let element = types.part(ty, 0);
            leaf_type(tree, element, index % types.summary(element).leaves.max(1))
        }
        Type::Struct(_) => {
            for field in types.fields(ty) {
                let leaves = types.summary(field.ty).leaves;
                if index < leaves {
                    return leaf_type(tree, field.ty, index);
                }
                index -= leaves;
            }
            Type::Void
        }
        _ => ty.with_shape(Shape::Scalar),
    }
}
