//! Declarations.

mod block;
mod function;
mod global;
mod layout;
mod layout_table;
mod loose;
mod modes;
mod qualifier;
mod reference;
mod spirv_intrinsics;

use base::{Result, Span};
pub use global::{Arrayed, Global};
use ir::{MatrixOrder, Packing, Scalar, Space};
pub use modes::Modes;
use preprocess::{Punctuation as P, TokenKind};
pub use qualifier::{Qualifiers, Words, qualifier_named};
pub use reference::Referent;
use sema::{Expr, ExprKind, Purity, Stmt, StmtKind, Storage, Type, Variable, VariableData};
pub use spirv_intrinsics::Instruction;

use self::layout::{Id, Sites};
use crate::dialect::{Dialect, NEVER, since};
use crate::parser::{Entity, Identifier, Parser, ensure, error};
use crate::types::Class;

/// What the checker knows of a variable beyond what the tree holds.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub words: Words,
    pub is_relaxed: bool,
    /// Its place in [`Parser::globals`].
    pub global: Option<usize>,
}

/// What declarations without a name, such as `layout(std430) buffer;`, have set.
#[derive(Default)]
pub struct Defaults {
    pub is_invariant: bool,
    /// For uniform blocks, storage blocks and shared blocks.
    packings: [Option<Packing>; 3],
    orders: [MatrixOrder; 3],
    stream: u32,
    xfb_buffer: u32,
    /// Those in scope, innermost last. `float` and `int` stand for their vectors and matrices.
    pub precisions: Vec<(Type, Words)>,
}

impl Defaults {
    fn kind(space: Option<Space>) -> usize {
        match space {
            Some(Space::StorageBuffer) => 1,
            Some(Space::Workgroup) => 2,
            _ => 0,
        }
    }

    pub fn begin_unit(&mut self, dialect: &Dialect) {
        let is_fragment = dialect.stage == ir::Stage::Fragment;
        let integers = (Type::I32, if is_fragment && dialect.is_es { Words::MEDIUMP } else { Words::HIGHP });
        let floats = (!is_fragment).then_some((Type::F32, Words::HIGHP));
        *self = Self { precisions: floats.into_iter().chain([integers]).collect(), ..Self::default() };
    }
}

impl<'a> Parser<'a> {
    /// Any declaration. Those of locals add statements to `out`.
    pub fn declaration(&mut self, out: &mut Vec<Stmt>) -> Result<()> {
        if self.eat(P::Semicolon) {
            return Ok(());
        }
        if self.eat_word("precision") {
            return self.default_precision();
        }
        let hint = self.attributes()?;
        let (start, qualifiers) = (self.position, self.qualifiers()?);
        if self.position > start && !self.at_type() {
            match self.peek_at(1) {
                _ if self.eat(P::Semicolon) => return self.default_qualifiers(&qualifiers),
                TokenKind::Punctuation(P::LeftBrace) => return self.block(qualifiers),
                TokenKind::Punctuation(P::Semicolon) if qualifiers.has(Id::BufferReference) => {
                    return self.forward_reference();
                }
                TokenKind::Punctuation(P::Semicolon | P::Comma) => return self.requalify(&qualifiers),
                _ => {}
            }
        } else if qualifiers.has(Id::BufferReference) && self.peek_at(1) == TokenKind::Punctuation(P::LeftBrace) {
            return self.block(qualifiers);
        }
        let base = self.parse_type()?;
        if self.peek_at(1) == TokenKind::Punctuation(P::LeftParen) {
            return self.function(qualifiers, base, hint);
        }
        self.list(P::Semicolon, |this| {
            let (name, ty) = (this.identifier()?, this.dimensions(base)?);
            this.variable(name, ty, &qualifiers, out)
        })
    }

    fn default_precision(&mut self) -> Result<()> {
        let (qualifiers, span, ty) = (self.qualifiers()?, self.span(), self.parse_type()?);
        ensure!(qualifiers.words.intersects(Words::PRECISION), span, "expected `highp`, `mediump` or `lowp`");
        let has_precision = matches!(ty, Type::F32 | Type::I32) || self.class_of(ty) == Some(Class::Handle);
        ensure!(has_precision, span, "only `float`, `int` and opaque types have a default precision");
        self.defaults.precisions.push((ty, qualifiers.words & Words::PRECISION));
        self.expect(P::Semicolon)
    }

    /// Checks the precision of a declaration, and tells whether 16 bits will do.
    fn is_relaxed(&self, ty: Type, qualifiers: &Qualifiers, span: Span) -> Result<bool> {
        let (ty, given) = (self.tree.types.innermost(ty), qualifiers.words & Words::PRECISION);
        let kind = match (ty.scalar(), self.image_of(ty)) {
            (Some(Scalar::F32), _) => Type::F32,
            (Some(Scalar::I32 | Scalar::U32), _) => Type::I32,
            (_, Some(image)) if image.storage || matches!(self.object_data(ty), Some(ir::TypeData::Combined(_))) => ty,
            _ => {
                let is_allowed = given.is_empty() || self.class_of(ty) == Some(Class::Handle);
                ensure!(is_allowed, span, "`{}` cannot have a precision", self.describe(ty));
                return Ok(false);
            }
        };
        let default = self.defaults.precisions.iter().rfind(|it| it.0 == kind).map(|it| it.1);
        let precision = Some(given).filter(|it| !it.is_empty()).or(default);
        let plain = |dim| Some(ir::TypeData::Combined(ir::ImageType::new(dim, Scalar::F32)));
        let has_own = [ir::Dim::Dim2D, ir::Dim::Cube].map(plain).contains(&self.object_data(ty));
        let message = "has no default precision; add one such as `precision highp";
        ensure!(
            precision.is_some() || has_own || !self.dialect.is_es,
            span,
            "`{0}` {message} {0};`",
            self.describe(kind)
        );
        Ok(precision.is_some_and(|it| it != Words::HIGHP))
    }

    /// `invariant a, b;` and the like.
    fn requalify(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        self.list(P::Semicolon, |this| {
            let name = this.word()?;
            if qualifiers.has(Id::Specialization)
                && let Some(limit) = this.built_in_value(name)?.and_then(|it| this.known(it))
            {
                let specialization = ir::Specialization {
                    is_set_by_name: false,
                    id: qualifiers.get(Id::Specialization),
                    default: limit,
                    span: name.span,
                };
                let storage = Storage::Constant(this.tree.module.specialization(name.text.into(), specialization));
                let variable = this.add_variable(name.text, Type::I32, storage, Words::CONST, name.span);
                this.scopes.define(this.scope, name.symbol, Entity::Variable(variable));
                return Ok(());
            }
            let variable = match this.find(name.symbol) {
                Some(Entity::Variable(variable)) => Some(variable),
                _ => this.built_in_value(name)?.and_then(|value| this.root(value)),
            };
            let Some(variable) = variable else { return Err(this.undeclared(name)) };
            let is_allowed =
                (Words::INVARIANT | Words::PRECISE).contains(qualifiers.words) && qualifiers.space.is_none();
            ensure!(
                is_allowed && qualifiers.layout.is_empty(),
                name.span,
                "only `invariant` and `precise` can be added later"
            );
            this.tree.variables[variable].is_precise |= qualifiers.words.contains(Words::PRECISE);
            if qualifiers.words.contains(Words::INVARIANT) {
                let global = this.traits[variable].global.map(|it| &this.globals[it]);
                let Some(global) = global.filter(|it| matches!(it.space, Space::Output | Space::Input)) else {
                    return error(name.span, "only an output can be `invariant`");
                };
                this.tree.module.globals[global.handle].io.invariant = global.space == Space::Output;
            }
            Ok(())
        })
    }

    fn variable(
        &mut self,
        name: Identifier<'a>,
        mut ty: Type,
        qualifiers: &Qualifiers,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        ensure!(ty != Type::Void, name.span, "a variable cannot be `void`");
        let value = self.eat(P::Equal).then(|| self.initializer(ty)).transpose()?;
        ty = value.map_or(ty, |value| self.type_of(value));
        if qualifiers.words.contains(Words::CONST) {
            let Some(value) = value else { return error(name.span, "a constant needs a value") };
            ensure!(
                qualifiers.space.is_none() && !qualifiers.words.intersects(Words::INOUT),
                name.span,
                "a constant has no storage"
            );
            if let Some(constant) = self.evaluate(value) {
                return self.named_constant(name, ty, qualifiers, constant);
            }
            if self.tree[value].purity != Purity::Constant {
                ensure!(
                    !self.is_global_scope(),
                    name.span,
                    "the value of `{}` must be a constant expression",
                    name.text
                );
                self.require(since(420, NEVER).or("ARB_shading_language_420pack"), "const x = variable", name.span)?;
            }
        }
        if self.is_global_scope() {
            return self.global(name, ty, qualifiers, value);
        }
        let variable = self.local(name, ty, qualifiers)?;
        out.push(Stmt { kind: StmtKind::Declare(variable, value), span: name.span });
        Ok(())
    }

    pub fn local(&mut self, name: Identifier<'a>, ty: Type, qualifiers: &Qualifiers) -> Result<Variable> {
        qualifiers.permit(Words::CONST | Words::VALUE | self.memory_words(ty), "a local variable")?;
        self.check_layout(qualifiers, Sites::empty())?;
        ensure!(qualifiers.space.is_none(), name.span, "a local variable cannot have that storage");
        let is_query = self.class_of(self.tree.types.innermost(ty)) == Some(Class::Query);
        ensure!(is_query || !self.is_opaque(ty), name.span, "`{}` must be a uniform or a parameter", self.describe(ty));
        ensure!(!self.lacks_length(ty), name.span, "`{}` needs a length", name.text);
        let variable = self.add_variable(name.text, ty, Storage::Local, qualifiers.words, name.span);
        self.traits[variable].is_relaxed = self.is_relaxed(ty, qualifiers, name.span)?;
        self.define(name, Entity::Variable(variable)).map(|()| variable)
    }

    /// A buffer reference may have memory qualifiers wherever it is kept.
    fn memory_words(&self, ty: Type) -> Words {
        if self.class_of(self.tree.types.innermost(ty)) == Some(Class::Reference) {
            Words::MEMORY
        } else {
            Words::empty()
        }
    }

    pub fn add_variable(&mut self, name: &str, ty: Type, storage: Storage, words: Words, span: Span) -> Variable {
        let mut data = VariableData::new(name, ty, storage, span);
        data.is_const = words.contains(Words::CONST);
        data.is_precise = words.contains(Words::PRECISE);
        let variable = self.tree.variables.push(data);
        self.traits[variable].words = words;
        variable
    }

    fn named_constant(
        &mut self,
        name: Identifier<'a>,
        ty: Type,
        qualifiers: &Qualifiers,
        mut constant: ir::Const,
    ) -> Result<()> {
        qualifiers.permit(Words::CONST | Words::VALUE, "a constant")?;
        self.check_layout(qualifiers, if self.is_global_scope() { Sites::CONSTANT } else { Sites::empty() })?;
        self.is_relaxed(ty, qualifiers, name.span)?;
        if let Some(id) = qualifiers.get(Id::Specialization) {
            let Some(default) = self.tree.module.as_number(constant) else {
                return error(name.span, "a specialization constant must be a scalar with a known value");
            };
            if let Some(earlier) = self.linked_variable(name, ty)? {
                return self.define(name, Entity::Variable(earlier));
            }
            let is_taken = self.tree.module.specializations.values().any(|it| it.id == Some(id) && !it.span.is_none());
            ensure!(!is_taken, name.span, "another constant has the id {id}");
            constant = self.tree.module.specialization(
                name.text.into(),
                ir::Specialization { is_set_by_name: false, id: Some(id), default, span: name.span },
            );
        } else if !self.tree.module.is_known(constant) {
            self.tree.module.constant_names.entry(constant).or_insert_with(|| name.text.into());
        }
        let variable = self.add_variable(name.text, ty, Storage::Constant(constant), qualifiers.words, name.span);
        self.define(name, Entity::Variable(variable))
    }

    /// What an earlier file of this stage calls `name`.
    fn linked_entity(&self, name: Identifier<'_>) -> Option<Entity> {
        self.units.iter().rev().skip(1).find_map(|&unit| self.scopes.own(unit, name.symbol))
    }

    fn linked_variable(&self, name: Identifier<'_>, ty: Type) -> Result<Option<Variable>> {
        let Some(Entity::Variable(variable)) = self.linked_entity(name) else { return Ok(None) };
        let earlier = self.tree.variables[variable].ty;
        let fits = self.sized_like(ty, earlier) == earlier || self.sized_like(earlier, ty) == ty;
        ensure!(fits, name.span, "another file declares `{}` as `{}`", name.text, self.describe(earlier));
        Ok(Some(variable))
    }

    fn initialize(&mut self, variable: Variable, value: Expr, span: Span) -> Result<()> {
        if let Some((constant, global)) = self.evaluate(value).zip(self.traits[variable].global) {
            self.tree.module.globals[self.globals[global].handle].initializer = Some(constant);
            return Ok(());
        }
        if self.tree[value].purity != Purity::Constant {
            self.require(
                since(110, NEVER).or("EXT_shader_non_constant_global_initializers"),
                "global = variable",
                span,
            )?;
        }
        let target = self.mention(variable, span)?;
        let assignment = self.tree.add(ExprKind::Assign(target, value), self.type_of(value), span)?;
        self.tree.initializers.push(Stmt { kind: StmtKind::Expr(assignment), span });
        Ok(())
    }
}
