//! Resolves the names of types, and spells types for messages.

use base::{Result, Span};
use ir::{MatrixOrder, Scalar, TexelRange};
use sema::{Base, Flavor, Shape, Type};

use super::template::Argument;
use super::{Checker, Entity, TYPE_LEVELS, error};
use crate::syntax::{Dimensions, Modifiers, Path, TypeKind, TypeName, Variables};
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

impl<'a> Checker<'a> {
    /// A type that may define a struct or an enumeration on the way.
    pub(super) fn declared_type(&mut self, name: &'a TypeName<'a>) -> Result<Declared> {
        let defined = match &name.kind {
            TypeKind::Struct(record)
                if record.members.is_none() && record.name.as_ref().is_some_and(|it| it.arguments.is_some()) =>
            {
                return self.resolve(name);
            }
            TypeKind::Struct(record) => self.descend(TYPE_LEVELS, name.span, |this| this.record(record, None))?,
            TypeKind::Enum(enumeration) => self.enumeration(enumeration, name.span)?,
            _ => return self.resolve(name),
        };
        self.qualify(defined.into(), name)
    }

    pub(super) fn resolve(&mut self, name: &TypeName) -> Result<Declared> {
        let declared = match &name.kind {
            TypeKind::Named(path) => self.named_type(path)?,
            TypeKind::Unsigned => Type::U32.into(),
            TypeKind::Of(expr) => self
                .descend(TYPE_LEVELS, name.span, |this| this.expression(expr))
                .map(|expr| self.concrete_type(expr))?
                .into(),
            TypeKind::Auto => return error(name.span, "`auto` is only for a variable with an initialiser"),
            TypeKind::Struct(record) if let (Some(tag), None) = (&record.name, record.members) => {
                match self
                    .scopes
                    .find(self.scope, tag.name.symbol)
                    .map(|it| self.apply_arguments(it, tag))
                    .transpose()?
                {
                    Some(Entity::Type(declared)) => declared,
                    _ => self.named_type(&tag.name.into())?,
                }
            }
            TypeKind::Enum(it) if let (Some(tag), None) = (it.name, &it.values) => self.named_type(&tag.into())?,
            TypeKind::Struct(_) | TypeKind::Enum(_) => return error(name.span, "a type cannot be defined here"),
        };
        self.qualify(declared, name)
    }

    fn qualify(&mut self, mut declared: Declared, name: &TypeName) -> Result<Declared> {
        let (has, innermost) = (|modifier| name.modifiers.intersects(modifier), self.tree.types.innermost(declared.ty));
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
            && !self.rules.ignores_misplaced_modifiers
        {
            return error(name.span, "only a matrix can be `row_major` or `column_major`");
        }
        if name.modifiers.contains(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR) {
            return error(name.span, "a matrix cannot be both `row_major` and `column_major`");
        }
        let order = |rows, columns| {
            has(rows).then_some(MatrixOrder::ColumnMajor).or(has(columns).then_some(MatrixOrder::RowMajor))
        };
        let packed = order(Modifiers::PACK_ROWS, Modifiers::PACK_COLUMNS).filter(|_| innermost.shape().is_matrix());
        declared.order = order(Modifiers::ROW_MAJOR, Modifiers::COLUMN_MAJOR).or(declared.order).or(packed);
        declared.is_const |= has(Modifiers::CONST);
        declared.is_precise |= has(Modifiers::PRECISE);
        declared.is_coherent |= has(Modifiers::COHERENT);
        if has(Modifiers::SNORM | Modifiers::UNORM) && self.options.is_for_direct3d() {
            declared.range = if has(Modifiers::SNORM) { TexelRange::Snorm } else { TexelRange::Unorm };
        }
        self.tree.mentions_precise |= declared.is_precise;
        if declared.is_coherent {
            self.made.coherent_types.insert(innermost);
        }
        self.with_dimensions(declared, name.dimensions, name.span)
    }

    /// The order that `name` gives to the matrices of its type `ty`, by itself or through a `typedef`.
    pub fn declared_order(&mut self, name: &TypeName, ty: Type) -> Option<MatrixOrder> {
        if !self.tree.types.innermost(ty).shape().is_matrix() {
            return None;
        }
        self.resolve(name).ok()?.order
    }

    pub fn default_order(&self) -> MatrixOrder {
        if self.options.row_major { MatrixOrder::ColumnMajor } else { MatrixOrder::RowMajor }
    }

    /// Whether a field of type `ty`, whose matrices are declared with that `order`, is kept transposed.
    pub(super) fn needs_transposing(&self, ty: Type, order: Option<MatrixOrder>) -> bool {
        self.tree.types.needs_transposing(ty, order.unwrap_or(self.default_order()))
    }

    pub(super) fn with_dimensions(
        &mut self,
        mut declared: Declared,
        dimensions: Dimensions,
        span: Span,
    ) -> Result<Declared> {
        for dimension in dimensions.iter().rev() {
            self.require_sized(declared.ty, span)?;
            let length = dimension.as_ref().map(|length| self.length(length)).transpose()?;
            let array = self.tree.types.array(&mut self.tree.module, declared.ty, length);
            declared.ty = array.map_err(|error| error.or_at(span))?;
        }
        Ok(declared)
    }

    fn length(&mut self, length: &crate::syntax::Expr) -> Result<ir::Const> {
        let constant = self.constant(length, None)?;
        let module = &self.tree.module;
        match module.as_u32(module.default_of(constant)) {
            Some(1..=0x7fff_ffff) => Ok(constant),
            _ => error(length.span, "the length of an array must be a positive integer"),
        }
    }

    /// Refuses a type of which there can be no value.
    pub(super) fn require_sized(&self, ty: Type, span: Span) -> Result<()> {
        match ty {
            Type::Void => error(span, "a value cannot be of type `void`"),
            Type::Struct(id) if !self.tree.types.structs[id].is_complete => {
                error(span, format!("`{}` is not defined yet", self.spell(ty)))
            }
            _ if self.is_unsized(ty) => error(span, "this array needs a length"),
            _ => Ok(()),
        }
    }

    pub(super) fn is_unsized(&self, ty: Type) -> bool {
        self.tree.types.as_array(ty).is_some_and(|array| array.length.is_none())
    }

    pub(super) fn named_type(&mut self, path: &Path) -> Result<Declared> {
        let name = path.last.name;
        match self.find(path)? {
            Some(Entity::Type(declared)) => return Ok(declared),
            None => {}
            // A variable may hide the type that it is of.
            Some(_) => {
                let types = |scope| self.scopes.members(scope, name.symbol).find(|it| matches!(it, Entity::Type(_)));
                if let Some(Entity::Type(declared)) =
                    self.scopes.outwards(self.scope).find_map(types).filter(|_| self.rules.finds_hidden_types)
                {
                    return Ok(declared);
                } else if !self.rules.finds_hidden_types {
                    return error(name.span, format!("`{}` is not a type", self.text(name)));
                }
            }
        }
        let is_reachable = path.qualifiers.is_empty() || self.is_vulkan(path);
        let built_in = if is_reachable { self.built_in_type(path)? } else { None };
        built_in.ok_or_else(|| self.unknown(name, "type"))
    }

    fn built_in_type(&mut self, path: &Path) -> Result<Option<Declared>> {
        let (name, span) = (self.text(path.last.name), path.span());
        if let Some(ty) = scalars::named(name, self.options) {
            return Ok(Some(ty.into()));
        }
        let arguments = self.template_arguments(&path.last)?;
        let range = match arguments.first() {
            Some(Argument::Type(inner)) => inner.range,
            _ => TexelRange::Full,
        };
        let ty = match (name, &arguments[..]) {
            ("vector", _) => Some(self.numeric_template(&arguments, 1, span)?),
            ("matrix", _) => Some(self.numeric_template(&arguments, 2, span)?),
            ("ext_result_id", [Argument::Type(inner)]) => Some(inner.ty),
            ("ext_type", _) => {
                return Err(base::Diagnostic::unsupported(span, "`vk::ext_type`")
                    .hint("use `vk::SpirvType`, which replaces it"));
            }
            _ => match objects::class_named(objects::modern_name(name, self.options))
                .filter(|&it| !objects::CLASSES[it as usize].1.is_vulkan() || self.is_vulkan(path))
            {
                Some(class) => Some(self.object_from_arguments(class, &arguments, span)?),
                None => self.built_in_struct(name)?,
            },
        };
        Ok(ty.map(|ty| Declared { range, ..ty.into() }))
    }

    /// `vector<T, N>` or `matrix<T, R, C>`, which have so many `extents`.
    fn numeric_template(&mut self, arguments: &[Argument], extents: usize, span: Span) -> Result<Type> {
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
        let shape = if extents == 1 {
            Shape::Vector(extent(1)?)
        } else {
            Shape::Matrix { vectors: extent(1)?, lanes: extent(2)? }
        };
        Ok(Type::Numeric(base, shape))
    }

    pub(super) fn aliases(&mut self, aliases: &'a Variables<'a>) -> Result<()> {
        self.require_features(aliases.attributes)?;
        let base = self.declared_type(&aliases.ty);
        for declarator in aliases.declarators {
            self.poison(declarator.ident().filter(|_| base.is_err()));
            let declared = self.with_dimensions(base.clone()?, declarator.dimensions, declarator.span)?;
            if let Type::Struct(id) = declared.ty
                && self.tree.types.structs[id].name.is_empty()
            {
                self.tree.types.structs[id].name = self.name(declarator.ident());
            }
            declarator.ident().map_or(Ok(()), |name| self.define(name, Entity::Type(declared)))?;
        }
        Ok(())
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
            Type::Array(_) => {
                let arrays = std::iter::successors(types.as_array(ty), |array| types.as_array(array.element));
                let length =
                    |array: sema::ArrayType| array.length.map_or("[]".to_owned(), |_| format!("[{}]", array.count));
                self.spell(types.innermost(ty)) + &arrays.map(length).collect::<String>()
            }
            Type::Object(_) => types.as_object(ty).map_or_else(String::new, |object| {
                let name = objects::CLASSES[object.class as usize].0;
                object.argument.map_or(name.to_owned(), |argument| format!("{name}<{}>", self.spell(argument)))
            }),
        }
    }
}
