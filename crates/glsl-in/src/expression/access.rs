//! Elements, fields and lanes, and whether they may be read and written.

use base::{Result, Span};
use ir::{Access, Op, Space};
use preprocess::Punctuation as P;
use sema::{Expr, ExprKind, Purity, Shape, Type, Variable};
use spirv::Decoration;

use crate::builtins::Action;
use crate::declare::Words;
use crate::dialect::{NEVER, since, with};
use crate::parser::{Parser, ensure, error};
use crate::types::Class;

impl Parser<'_> {
    /// `expr`, then what it is a part of, and so on.
    pub fn path(&self, expr: Expr) -> impl Iterator<Item = Expr> {
        std::iter::successors(Some(expr), |&expr| match self.tree[expr].kind {
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => Some(whole),
            _ => None,
        })
    }

    /// The variable that `expr` is a part of.
    pub fn root(&self, expr: Expr) -> Option<Variable> {
        if let ExprKind::Variable(variable) = self.tree[self.path(expr).last()?].kind { Some(variable) } else { None }
    }

    /// Where `expr` lives, unless it is local or has no place.
    pub fn space_of(&self, expr: Expr) -> Option<Space> {
        match self.tree[self.path(expr).last()?].kind {
            ExprKind::Variable(variable) => self.traits[variable].global.map(|index| self.globals[index].space),
            ExprKind::Dereference(_) => Some(Space::PhysicalStorageBuffer),
            _ => None,
        }
    }

    /// Whether `expr` is `readonly` or `writeonly`.
    pub fn access_of(&self, expr: Expr) -> Access {
        let own = |part: Expr| match self.tree[part].kind {
            ExprKind::Variable(variable) => self.traits[variable].words.access(),
            ExprKind::Field(whole, index) => {
                let decorations = &self.tree.types.fields(self.type_of(whole))[index as usize].decorations;
                let access = |it: &ir::Annotation<_>| match it.kind {
                    Decoration::NonWritable => Access::READ_ONLY,
                    Decoration::NonReadable => Access::WRITE_ONLY,
                    _ => Access::empty(),
                };
                decorations.iter().map(access).collect()
            }
            _ => Access::empty(),
        };
        self.path(expr).map(own).collect()
    }

    pub fn check_readable(&self, expr: Expr) -> Result<()> {
        let is_hidden = self.access_of(expr).contains(Access::WRITE_ONLY) && !self.is_opaque(self.type_of(expr));
        ensure!(!is_hidden, self.tree[expr].span, "this is `writeonly`, and cannot be read");
        Ok(())
    }

    pub fn check_writable(&mut self, expr: Expr) -> Result<()> {
        let span = self.tree[expr].span;
        for part in self.path(expr) {
            match self.tree[part].kind {
                ExprKind::Swizzle(_, lanes) => {
                    let used = lanes.iter().fold(0u32, |set, lane| set | 1 << lane);
                    ensure!(
                        used.count_ones() == lanes.count(),
                        span,
                        "a swizzle that repeats a lane cannot be assigned to"
                    );
                }
                ExprKind::Index(whole, index) if self.is_control_point_output(whole) => {
                    let name = self.root(index).map(|it| self.tree.variables[it].name.as_str());
                    ensure!(
                        name == Some("gl_InvocationID"),
                        span,
                        "an invocation may only write the vertex at `gl_InvocationID`"
                    );
                }
                ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Variable(_) | ExprKind::Dereference(_) => {}
                _ => return error(span, "this cannot be assigned to"),
            }
        }
        if self.access_of(expr).contains(Access::READ_ONLY) {
            // glslang lets this pass through a reference, and shaders rely on it.
            let message = "this is `readonly`, and cannot be changed";
            ensure!(self.space_of(expr) == Some(Space::PhysicalStorageBuffer), span, "{message}");
            self.diagnostics.push(base::Diagnostic::warning(span, message));
        }
        if let Some(variable) = self.root(expr) {
            let data = &mut self.tree.variables[variable];
            ensure!(
                !data.is_const,
                span,
                "`{}` is a constant, a uniform or an input, and cannot be changed",
                data.name
            );
            data.is_written = true;
        }
        Ok(())
    }

    fn is_control_point_output(&self, expr: Expr) -> bool {
        let ExprKind::Variable(variable) = self.tree[expr].kind else { return false };
        self.dialect.stage == ir::Stage::TessellationControl
            && self.traits[variable]
                .global
                .is_some_and(|it| self.globals[it].space == Space::Output && self.globals[it].arrayed.is_some())
    }

    pub fn index(&mut self, whole: Expr, mut index: Expr) -> Result<Expr> {
        self.require_integer(index).and_then(|()| self.check_readable(index))?;
        let (ty, span) = (self.type_of(whole), self.tree[whole].span);
        if let Some(component) = self.argument_of(ty, Class::Cooperative) {
            return self.tree.add(ExprKind::Index(whole, index), component, span);
        }
        if self.class_of(ty) == Some(Class::Reference)
            && let Some(moved) = self.address_arithmetic(P::Plus, whole, index, span)?
        {
            return Ok(moved);
        }
        let Some(count) = self.tree.types.part_count(ty).filter(|_| !matches!(ty, Type::Struct(_))) else {
            return error(span, format!("`{}` cannot be indexed", self.describe(ty)));
        };
        let known = self.known(index).map(ir::Number::to_integer);
        let length = self.tree.types.as_array(ty).map(|array| array.length);
        let is_fixed = length.is_none_or(|length| length.is_some_and(|it| self.tree.module.is_known(it)));
        if let Some(known) = known {
            let is_open = matches!(self.space_of(whole), Some(Space::StorageBuffer | Space::PhysicalStorageBuffer));
            let end = if is_fixed {
                count
            } else if is_open {
                u32::MAX
            } else {
                i32::MAX as u32
            };
            ensure!(
                (0..end.into()).contains(&known),
                self.tree[index].span,
                "the index {known} is outside `{}`",
                self.describe(ty)
            );
        }
        if length == Some(None) {
            self.note_index(whole, known.map(|it| it as u32), span)?;
        }
        let is_resource = self
            .space_of(whole)
            .is_some_and(|it| matches!(it, Space::UniformConstant | Space::Uniform | Space::StorageBuffer));
        if is_resource
            && known.is_none()
            && self.dialect.has("EXT_nonuniform_qualifier")
            && self.mentions_non_uniform(index)
        {
            index = self.intrinsic(Action::Apply(Op::NonUniform), &[index], self.type_of(index), span)?;
        }
        self.tree.add(ExprKind::Index(whole, index), self.tree.types.part(ty, 0), span)
    }

    fn mentions_non_uniform(&self, expr: Expr) -> bool {
        let mut pending = sema::Arguments::from_slice(&[expr]);
        while let Some(expr) = pending.pop() {
            match &self.tree[expr].kind {
                ExprKind::Variable(variable) if self.traits[*variable].words.contains(Words::NON_UNIFORM) => {
                    return true;
                }
                kind => pending.extend(kind.operands()),
            }
        }
        false
    }

    /// Records an index into an array without a length, which may be what gives it one.
    fn note_index(&mut self, array: Expr, index: Option<u32>, span: Span) -> Result<()> {
        let member = match self.tree[array].kind {
            ExprKind::Field(_, member) => Some(member),
            ExprKind::Variable(variable)
                if let sema::Storage::Member(_, member) = self.tree.variables[variable].storage =>
            {
                Some(member)
            }
            _ => None,
        };
        let Some(global) = self.root(array).and_then(|variable| self.traits[variable].global) else { return Ok(()) };
        let global = &mut self.globals[global];
        match index {
            Some(index) => global.note_index(member, index),
            None if member.is_some() && matches!(global.space, Space::StorageBuffer | Space::ShaderRecordBufferKHR) => {
            }
            None if global.arrayed.is_some() && (member.is_none() || self.dialect.has("NV_mesh_shader")) => {}
            None if member.is_none()
                && matches!(global.space, Space::UniformConstant | Space::Uniform | Space::StorageBuffer) =>
            {
                global.is_runtime_sized = true;
                self.require(with("EXT_nonuniform_qualifier"), "[variable]", span)?;
            }
            None => return error(span, "an array needs a length before it is indexed with a variable"),
        }
        Ok(())
    }

    /// What follows a `.`.
    pub(super) fn selection_from(&mut self, mut whole: Expr) -> Result<Expr> {
        let (name, mut ty) = (self.word()?, self.type_of(whole));
        if name.text == "length" && self.eat(P::LeftParen) {
            self.expect(P::RightParen)?;
            return self.length(whole, name.span);
        }
        if let Some(block) = self.argument_of(ty, Class::Reference) {
            let pointer = self.laid_out_reference(whole)?;
            (whole, ty) = (self.tree.add(ExprKind::Dereference(pointer), block, name.span)?, block);
        }
        if matches!(ty, Type::Numeric(_, Shape::Scalar | Shape::Vector(_))) {
            return self.swizzle(whole, name.text, name.span);
        }
        let fields = self.tree.types.fields(ty);
        let Some(index) = fields.iter().position(|field| field.name == name.text) else {
            let near = base::closest(name.text, fields.iter().map(|field| field.name.as_str()));
            let mut error =
                base::Diagnostic::error(name.span, format!("`{}` has no member `{}`", self.describe(ty), name.text));
            error.hint = near.map(|near| format!("did you mean `{near}`?"));
            return Err(error);
        };
        self.tree.add(ExprKind::Field(whole, index as u32), fields[index].ty, name.span)
    }

    pub(super) fn swizzle(&mut self, whole: Expr, letters: &str, span: Span) -> Result<Expr> {
        let ty = self.type_of(whole);
        if ty.shape() == Shape::Scalar {
            self.require(since(420, NEVER).or("ARB_shading_language_420pack"), "scalar.x", span)?;
        }
        let lanes = sema::swizzle(letters, &[b"xyzw", b"rgba", b"stpq"]);
        let lanes = lanes.filter(|lanes| lanes.iter().all(|lane| lane < ty.shape().count()));
        let Some(lanes) = lanes else {
            return error(span, format!("`{}` has no lanes `{letters}`", self.describe(ty)));
        };
        self.tree.add(ExprKind::Swizzle(whole, lanes), ty.with_shape(Shape::of(lanes.count())), span)
    }

    pub fn length(&mut self, whole: Expr, span: Span) -> Result<Expr> {
        let ty = self.type_of(whole);
        let is_in_buffer = self.space_of(whole).is_some_and(|it| {
            matches!(it, Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::ShaderRecordBufferKHR)
        });
        match (self.tree.types.as_array(ty).map(|array| array.length), ty) {
            (Some(Some(length)), _) => {
                let scalar = self.tree.module[length].ty.scalar().unwrap_or(ir::Scalar::U32);
                let length = self.tree.constant(length, Type::of(scalar), span);
                self.cast(length, Type::I32)
            }
            (Some(None), _)
                if is_in_buffer
                    && self.root(whole).is_none_or(|it| {
                        self.tree.variables[it].ty != ty
                            || matches!(self.tree.variables[it].storage, sema::Storage::Member(..))
                    }) =>
            {
                let row = self.intrinsics.add(Action::ArrayLength);
                self.tree.add_with(ExprKind::Intrinsic(row, [whole][..].into()), Type::I32, span, Purity::Reading)
            }
            (Some(None), _) => error(span, "this array has no length yet"),
            (_, Type::Numeric(..)) if let Some(count) = self.tree.types.part_count(ty) => {
                Ok(self.tree.number(count as i32, span))
            }
            _ if self.class_of(ty) == Some(Class::Cooperative) => self.cooperative_length(whole, span),
            _ => error(span, format!("`{}` has no length", self.describe(ty))),
        }
    }

    fn cooperative_length(&mut self, whole: Expr, span: Span) -> Result<Expr> {
        match self.opaque_data(self.type_of(whole)).map(|data| &data.operands[..]) {
            Some(&[_, ir::OpaqueOperand::Const(length)]) => {
                let length = self.tree.constant(
                    length,
                    Type::of(self.tree.module[length].ty.scalar().unwrap_or(ir::Scalar::U32)),
                    span,
                );
                self.cast(length, Type::I32)
            }
            _ => self.intrinsic(Action::CooperativeLength, &[whole], Type::I32, span),
        }
    }
}
