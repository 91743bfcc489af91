//! What follows a dot or stands in square brackets: fields, swizzles, elements and texels.

use base::{Diagnostic, Result, Span};
use ir::{Dim, Lanes, Scalar};
use sema::{Expr, ExprKind, Flavor, Shape, Type};

use super::name::suggest;
use super::{Checker, Entity, error, follow_up};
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

impl Checker<'_> {
    pub fn field_of(&mut self, object: Expr, index: u32, span: Span) -> Result<Expr> {
        match self.tree.types.fields(self.type_of(object)).get(index as usize) {
            Some(field) => self.tree.add(ExprKind::Field(object, index), field.ty, span),
            None => follow_up(),
        }
    }

    /// The struct in a `ConstantBuffer` or a `TextureBuffer`. Anything else stays as it is.
    pub(super) fn contents(&mut self, expr: Expr) -> Result<Expr> {
        let is_buffer = matches!(self.kind_of(self.type_of(expr)), Some(Kind::ConstantBuffer | Kind::TextureBuffer));
        if !is_buffer {
            return Ok(expr);
        }
        self.dereference(expr).and_then(|stored| self.coerce(stored, self.argument_of(self.type_of(expr))))
    }

    fn dereference(&mut self, buffer: Expr) -> Result<Expr> {
        let contents = self.made.contents.get(&self.type_of(buffer)).copied().unwrap_or(Type::Void);
        self.tree.add(ExprKind::Dereference(buffer), contents, self.tree[buffer].span)
    }

    /// What `path` names among the members of `ty`.
    pub(super) fn find_member(&mut self, ty: Type, path: &Path) -> Result<Option<Entity>> {
        let Some(scope) = self.scope_of(ty).filter(|_| ty.base().is_none()) else { return Ok(None) };
        let scope = if path.is_unqualified() {
            scope
        } else {
            self.within(scope, |this| this.qualifier(path))?.unwrap_or(scope)
        };
        Ok(self.scopes.members(scope, path.last.name.symbol).next())
    }

    pub(super) fn no_member(&self, ty: Type, path: &Path, others: impl Iterator<Item = &'static str>) -> Diagnostic {
        let name = self.text(path.last.name);
        let error = Diagnostic::error(path.span(), format!("`{}` has no member `{name}`", self.spell(ty)));
        suggest(
            error,
            name,
            self.tree.types.fields(ty).iter().map(|field| field.name.as_str()).chain(others.map(|it| it as &str)),
        )
    }

    pub(super) fn member(&mut self, object: Expr, path: &Path, span: Span) -> Result<Expr> {
        let object = self.contents(object)?;
        let (ty, name) = (self.type_of(object), self.text(path.last.name));
        let found = match (ty, self.kind_of(ty), name) {
            (Type::Numeric(..), ..) => {
                // The lexer leaves the swizzles of a literal in the number.
                let mut swizzles = crate::parse::number::split_swizzles(name).1.unwrap_or(name).split('.');
                swizzles.try_fold(Some(object), |whole, lanes| {
                    whole.map_or(Ok(None), |whole| self.swizzle(whole, lanes, span))
                })?
            }
            (Type::Array(_), _, "Length") if !self.is_modern() => {
                self.tree.types.part_count(ty).map(|count| self.tree.number(count, span))
            }
            (_, Some(Kind::InputPatch | Kind::OutputPatch), "Length") => {
                self.tree.types.as_object(ty).map(|it| self.tree.number(it.count, span))
            }
            (_, Some(Kind::Texture(it)), "mips" | "sample")
                if it.dim != Dim::Cube
                    && if name == "mips" { it.has_levels() } else { it.has(Traits::MULTISAMPLED) } =>
            {
                let slices = self.object_of(Kind::Slices, None, 0)?;
                Some(self.tree.add(ExprKind::Construct([object][..].into()), slices, span)?)
            }
            _ => match self.find_member(ty, path)? {
                Some(Entity::Field(owner, index)) => {
                    let object = self.convert(object, Type::Struct(owner))?;
                    Some(self.field_of(object, index, span)?)
                }
                Some(Entity::Variable(variable)) => Some(self.read(variable, span)?),
                Some(Entity::Functions(_)) => {
                    return error(path.span(), format!("`{name}` is a method, and must be called"));
                }
                Some(Entity::Poisoned) => return follow_up(),
                _ => None,
            },
        };
        found.ok_or_else(|| self.no_member(ty, path, [].into_iter()))
    }

    fn swizzle(&mut self, object: Expr, name: &str, span: Span) -> Result<Option<Expr>> {
        let object = self.settled(object)?;
        let ty = self.type_of(object);
        let ((rows, columns), fit) = (ty.shape().extent(), |lanes: Lanes, count| lanes.iter().all(|lane| lane < count));
        let (kind, count) = match (ty.shape().is_matrix(), sema::swizzle(name, &[b"xyzw", b"rgba"])) {
            (false, Some(lanes)) if fit(lanes, columns) => (ExprKind::Swizzle(object, lanes), lanes.count()),
            (true, _)
                if let Some((picked, lanes)) =
                    matrix_swizzle(name).filter(|it| fit(it.0, rows) && fit(it.1, columns)) =>
            {
                (ExprKind::MatrixSwizzle(object, picked, lanes), lanes.count())
            }
            _ => return Ok(None),
        };
        let swizzled = self.tree.add(kind, ty.with_shape(Shape::of(count)), span)?;
        Ok(Some(self.folded(swizzled).unwrap_or(swizzled)))
    }

    /// The constant that an expression of a literal's type is.
    pub(super) fn folded(&mut self, expr: Expr) -> Option<Expr> {
        let (ty, span) = (self.type_of(expr), self.tree[expr].span);
        let constant = (ty.flavor() == Flavor::Literal).then(|| self.evaluate(expr)).flatten()?;
        Some(self.tree.constant(constant, ty, span))
    }

    pub(super) fn index(&mut self, object: Expr, index: Expr, span: Span) -> Result<Expr> {
        let ty = self.type_of(object);
        match (self.kind_of(ty), self.tree[object].kind.clone()) {
            (Some(Kind::Texture(texture)), _) if !matches!(texture.dim, Dim::Cube | Dim::SubpassData) => {
                let scalar = self.type_of(index).scalar().filter(|&it| it == Scalar::I32).unwrap_or(Scalar::U32);
                let at = self.convert(index, Type::vector(scalar, texture.image(scalar).coordinate_lanes()))?;
                self.tree.add(ExprKind::Texel(object, at), self.argument_of(ty), span)
            }
            (Some(Kind::Structured(Buffer::ReadOnly | Buffer::Writable | Buffer::Ordered)), _) => {
                let elements = self.dereference(object).and_then(|block| self.field_of(block, 0, span))?;
                self.index(elements, index, span)
            }
            (Some(Kind::Heap), _) => {
                let (index, element) = (self.subscript(index, 0)?, self.object_of(Kind::HeapElement, None, 0)?);
                self.tree.add(ExprKind::Convert(index), element, span)
            }
            (Some(Kind::Slices), ExprKind::Construct(parts)) => {
                let parts = [parts[0], self.convert(index, Type::I32)?];
                let slice = self.object_of(Kind::Slice, None, 0)?;
                self.tree.add(ExprKind::Construct(parts[..].into()), slice, span)
            }
            (Some(Kind::Slice), ExprKind::Construct(parts)) => self.load_slice(parts[0], parts[1], index, span),
            (Some(Kind::InputPatch | Kind::OutputPatch), _) => {
                let index = self.subscript(index, 0)?;
                self.tree.add(ExprKind::Index(object, index), self.argument_of(ty), span)
            }
            _ if matches!(ty, Type::Struct(_))
                && let Some(call) = self.overloaded("[", &[object, index], span)? =>
            {
                Ok(call)
            }
            _ => {
                let Some(count) = self.tree.types.part_count(ty).filter(|_| !matches!(ty, Type::Struct(_))) else {
                    return error(span, format!("a `{}` cannot be indexed", self.spell(ty)));
                };
                // An array of one element at the end of a buffer is an old way to leave its length open.
                let bound = if count == 1 && ty.base().is_none() { 0 } else { count };
                let (object, index) = (self.concrete(object)?, self.subscript(index, bound)?);
                self.tree.add(ExprKind::Index(object, index), self.tree.types.part(self.type_of(object), 0), span)
            }
        }
    }

    /// An index into `count` parts, or into any number if that is 0.
    fn subscript(&mut self, index: Expr, count: u32) -> Result<Expr> {
        let (ty, span) = (self.concrete_type(index), self.tree[index].span);
        if ty.base().is_none() || ty.shape().count() > 1 && !self.rules.takes_first_lane {
            return error(span, format!("an index must be a scalar, not `{}`", self.spell(ty)));
        }
        let index =
            self.coerce(index, if ty.scalar().is_some_and(Scalar::is_signed) { Type::I32 } else { Type::U32 })?;
        let known = if let ExprKind::Constant(constant) = self.tree[index].kind {
            self.tree.module.as_number(constant)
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
    fn load_slice(&mut self, texture: Expr, level: Expr, at: Expr, span: Span) -> Result<Expr> {
        let Some(Kind::Texture(kind)) = self.kind_of(self.type_of(texture)) else { return follow_up() };
        let lanes = kind.image(Scalar::F32).coordinate_lanes();
        let at = self.convert(at, Type::vector(Scalar::I32, lanes))?;
        let arguments = match kind.has_levels() {
            true => vec![self.tree.add(
                ExprKind::Construct([at, level][..].into()),
                Type::vector(Scalar::I32, lanes + 1),
                span,
            )?],
            false => vec![at, level],
        };
        self.intrinsic("Load", Some(texture), &[], &arguments, span)?.map_or_else(follow_up, Ok)
    }
}
