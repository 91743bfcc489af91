//! Expressions: the dispatch on their kinds, names, literals, and what can be assigned to.

use base::{Result, Span};
use ir::Scalar;
use sema::{Base, Expr, ExprKind, Flavor, Shape, Type, UpdateForm};

use super::{Checker, Entity, error};
use crate::objects::{Buffer, Kind, Traits};
use crate::syntax::{self, Path, Suffix, TemplateArgument};
use crate::{intrinsics, scalars};

impl Checker<'_> {
    pub(super) fn expression(&mut self, expr: &syntax::Expr) -> Result<Expr> {
        self.descend(1, expr.span, |this| this.dispatch(expr))
    }

    fn dispatch(&mut self, expr: &syntax::Expr) -> Result<Expr> {
        use syntax::ExprKind as Syntax;
        let span = expr.span;
        match &expr.kind {
            &Syntax::Number(number, suffix) => Ok(self.literal(number, suffix, span)),
            Syntax::String(pieces) => self.tree.add(ExprKind::String(self.string(pieces)), Type::String, span),
            &Syntax::Word(name) => self.named_value(&name.into(), span),
            Syntax::Path(path) => self.named_value(path, span),
            Syntax::This => self.this(span),
            Syntax::Member(object, path) => self.expression(object).and_then(|object| self.member(object, path, span)),
            Syntax::Index(object, index) => {
                let (object, index) = (self.expression(object)?, self.expression(index)?);
                self.index(object, index, span)
            }
            Syntax::Call(callee, arguments) => self.call(callee, arguments, span),
            Syntax::Construct(name, arguments) => self.construct_named(name, arguments, span),
            Syntax::Cast(name, operand) => {
                let ty = self.resolve(name)?.ty;
                match operand.kind {
                    Syntax::List(_) => self.initializer(operand, ty),
                    _ => self.expression(operand).and_then(|operand| self.cast(operand, ty, span)),
                }
            }
            &Syntax::Prefix(operator, operand) => {
                self.expression(operand).and_then(|it| self.unary(operator, it, span))
            }
            &Syntax::Postfix(operator, operand) => {
                self.expression(operand).and_then(|it| self.step(operator, it, UpdateForm::Postfix, span))
            }
            Syntax::Binary(..) => self.operator_chain(expr),
            Syntax::Conditional(condition, accept, reject) => {
                let operands = [self.expression(condition)?, self.expression(accept)?, self.expression(reject)?];
                self.conditional(operands, span)
            }
            Syntax::List(_) => error(span, "a list in braces can only be an initialiser"),
            Syntax::SizeOf(operand) => self.size_of(operand, span),
        }
    }

    fn literal(&mut self, number: ir::Number, suffix: Suffix, span: Span) -> Expr {
        let base = match suffix {
            Suffix::None => Base { scalar: number.scalar(), flavor: Flavor::Literal },
            Suffix::Half => scalars::half(self.options),
            Suffix::Typed
                if self.rules.narrows_long_literals && number.scalar().is_integer() && number.bits() >> 32 == 0 =>
            {
                if number.scalar().is_signed() { Scalar::I32 } else { Scalar::U32 }.into()
            }
            Suffix::Typed => number.scalar().into(),
        };
        let constant = self.tree.module.number(number.convert(base.scalar));
        self.tree.constant(constant, Type::Numeric(base, Shape::Scalar), span)
    }

    /// The parser takes a name for a type if any scope has such a type, but here it may be a function.
    fn construct_named(&mut self, name: &syntax::TypeName, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
        if let syntax::TypeKind::Named(path) = &name.kind
            && let Some(Entity::Functions(_) | Entity::Variable(_)) = self.find(path)?
        {
            return self.call_named(path, arguments, span);
        }
        let mut ty = self.resolve(name)?.ty;
        if self.is_unsized(ty) {
            ty = self.tree.array(self.tree.types.part(ty, 0), arguments.len().max(1) as u32)?;
        }
        self.construct(ty, arguments, span)
    }

    pub(super) fn this(&mut self, span: Span) -> Result<Expr> {
        match self.body.this {
            Some(this) => self.read(this, span),
            None => error(span, "there is no `this` outside a method that is not `static`"),
        }
    }

    pub(super) fn named_value(&mut self, path: &Path, span: Span) -> Result<Expr> {
        let name = self.text(path.last.name);
        match self.find(path)? {
            Some(Entity::Variable(variable)) => match self.made.strings.get(&variable) {
                Some(&text) => Ok(text),
                None => self.read(variable, span),
            },
            Some(Entity::Field(owner, index)) if self.body.this.is_some() => {
                let this = self.this(span).and_then(|this| self.convert(this, Type::Struct(owner)))?;
                self.field_of(this, index, span)
            }
            Some(Entity::Field(..)) => error(span, format!("the field `{name}` needs an object")),
            Some(Entity::Functions(_)) => error(span, format!("`{name}` is a function, and must be called")),
            Some(_) => error(span, format!("`{name}` is not a value")),
            None if matches!(name, "ResourceDescriptorHeap" | "SamplerDescriptorHeap") => {
                let heap = self.object_of(Kind::Heap, None, 0)?;
                self.tree.add(ExprKind::Construct(sema::Arguments::new()), heap, span)
            }
            None => match intrinsics::constant(name, self.is_vulkan(path)) {
                Some(value) => Ok(self.tree.number(value, span)),
                None => Err(self.unknown(path.last.name, "name")),
            },
        }
    }

    fn size_of(&mut self, operand: &TemplateArgument, span: Span) -> Result<Expr> {
        let ty = match operand {
            TemplateArgument::Type(name) => self.resolve(name)?.ty,
            TemplateArgument::Value(expr) => self.expression(expr).map(|expr| self.concrete_type(expr))?,
        };
        self.require_sized(ty, span)?;
        let lowered = self.tree.lower_type(ty);
        let placed = self.tree.module.lay_out(lowered, ir::Packing::Natural, ir::MatrixOrder::ColumnMajor);
        let size = placed.or_else(|_| error(span, format!("`{}` has no size", self.spell(ty))))?.size;
        Ok(self.tree.number(size, span))
    }

    /// The value of a constant expression, which may be specializable, as a `ty` if one is given.
    pub fn constant(&mut self, expr: &syntax::Expr, ty: Option<Type>) -> Result<ir::Const> {
        let checked = self.expression(expr)?;
        let checked = if let Some(ty) = ty { self.convert(checked, ty)? } else { self.concrete(checked)? };
        self.evaluate(checked).map_or_else(|| error(expr.span, "this must be a constant"), Ok)
    }

    pub(super) fn integer(&mut self, expr: &syntax::Expr) -> Result<i128> {
        let constant = self.constant(expr, None)?;
        let number = self.tree.module.as_number(constant).filter(|number| !number.scalar().is_float());
        number.map_or_else(|| error(expr.span, "this must be a constant integer"), |number| Ok(number.to_integer()))
    }

    pub fn unsigned(&mut self, expr: &syntax::Expr) -> Result<u32> {
        u32::try_from(self.integer(expr)?).or_else(|_| error(expr.span, "this must be from 0 to 4294967295"))
    }

    /// Why `expr` cannot be written to, if it cannot. Otherwise its variable counts as written.
    pub(super) fn obstacle_to_writing(&mut self, mut expr: Expr) -> Option<String> {
        fn is_repeated(mut lanes: impl Iterator<Item = u32>) -> bool {
            lanes.try_fold(0u32, |seen, it| (seen >> it & 1 == 0).then_some(seen | 1 << it)).is_none()
        }
        loop {
            expr = match self.tree[expr].kind {
                ExprKind::Variable(variable) => {
                    let data = &mut self.tree.variables[variable];
                    data.is_written |= !data.is_const;
                    return data.is_const.then(|| format!("`{}` is constant", data.name));
                }
                ExprKind::Swizzle(_, lanes) if is_repeated(lanes.iter()) => {
                    return Some("the swizzle repeats a lane".to_owned());
                }
                ExprKind::MatrixSwizzle(_, rows, columns)
                    if is_repeated(rows.iter().zip(columns.iter()).map(|(row, column)| 4 * row + column)) =>
                {
                    return Some("the swizzle repeats an element".to_owned());
                }
                ExprKind::Field(whole, _)
                | ExprKind::Index(whole, _)
                | ExprKind::Swizzle(whole, _)
                | ExprKind::MatrixSwizzle(whole, ..) => whole,
                ExprKind::Assign(target, _)
                | ExprKind::Update { target, form: UpdateForm::Prefix | UpdateForm::Compound, .. } => target,
                ExprKind::Comma(_, last) => last,
                ExprKind::Convert(operand)
                    if self.type_of(expr).base().is_some()
                        && self.tree.types.summary(self.type_of(operand)).leaves
                            == self.type_of(expr).shape().count() as usize
                        && self.leaf_type(self.type_of(operand), 0).scalar() == self.type_of(expr).scalar() =>
                {
                    operand
                }
                ExprKind::Dereference(object) | ExprKind::Texel(object, _) => {
                    let is_writable = match self.kind_of(self.type_of(object)) {
                        Some(Kind::Texture(texture)) => texture.has(Traits::WRITABLE),
                        kind => matches!(
                            kind,
                            Some(Kind::BufferPointer | Kind::Structured(Buffer::Writable | Buffer::Ordered))
                        ),
                    };
                    return (!is_writable).then(|| format!("a `{}` is read-only", self.spell(self.type_of(object))));
                }
                _ => return Some("it is not a variable".to_owned()),
            };
        }
    }

    pub(super) fn require_writable(&mut self, expr: Expr) -> Result<()> {
        let span = self.tree[expr].span;
        self.obstacle_to_writing(expr).map_or(Ok(()), |why| error(span, format!("this cannot be written to: {why}")))
    }
}
