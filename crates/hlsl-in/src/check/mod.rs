//! Checks the syntax tree and builds the typed tree from it.
//!
//! A check takes the [`Checker`] only if it looks names up or reports; most others take just the [`Declarations`].
//!
//! An error abandons the statement or declaration that holds it. What that would have declared is poisoned, so that
//! its uses fail without another message.

pub mod attribute;
mod call;
mod candidates;
pub mod convert;
mod cost;
mod declaration;
mod deduce;
pub mod expression;
mod flow;
mod function;
mod hints;
mod index;
mod initializer;
mod intrinsic;
mod member;
mod name;
pub mod operator;
mod prototype;
pub mod record;
mod resource;
mod statement;
mod subobject;
mod template;
pub mod types;
mod variable;
mod writable;

use base::{Diagnostic, Diagnostics, Interner, Result, Span, Warning, limits};
use sema::{Expr, Function, Scope, Type, Variable};

use crate::Options;
use crate::declared::{Declarations, blocks};
use crate::dialect::Rules;
use crate::objects::Kind;
use crate::syntax::{Declaration, Ident};

/// A nested type takes as much stack as so many nested expressions.
const TYPE_LEVELS: usize = 2;

/// Where in a function the checker is.
#[derive(Clone, Copy, Default)]
struct Body {
    function: Option<Function>,
    this: Option<Variable>,
    can_break: bool,
    can_continue: bool,
}

/// Checks one body: that of the file, of a function, of a struct, or of an instance of a template.
///
/// It owns only where it stands. All that it declares goes to `file`.
pub struct Checker<'c, 'a> {
    pub file: &'c mut Declarations<'a>,
    pub diagnostics: &'c mut Diagnostics,
    /// These three are the file's, at hand.
    pub options: &'a Options,
    pub rules: &'static Rules,
    pub interner: &'a Interner,
    /// The innermost one.
    scope: Scope,
    body: Body,
    /// How many instantiations led here.
    template_depth: usize,
    /// What counts against [`limits::CHECKING_DEPTH`].
    depth: usize,
}

impl<'c, 'a> Checker<'c, 'a> {
    /// A checker that stands in the global scope.
    pub fn new(file: &'c mut Declarations<'a>, diagnostics: &'c mut Diagnostics) -> Self {
        let Declarations { options, rules, interner, global_scope: scope, .. } = *file;
        Self { file, diagnostics, options, rules, interner, scope, body: Body::default(), template_depth: 0, depth: 0 }
    }

    /// A checker for another body, which shares with this one the file and the limits on depth.
    fn enter(&mut self, scope: Scope, body: Body) -> Checker<'_, 'a> {
        Checker { file: self.file, diagnostics: self.diagnostics, scope, body, ..*self }
    }

    /// Checks the next declaration of the file.
    pub fn check(&mut self, declaration: &'a Declaration<'a>) {
        declaration::check_declarations(self, std::slice::from_ref(declaration));
    }

    /// Checks what had to wait for the end of the file.
    pub fn finish(&mut self, entry: &str) {
        if self.rules.declares_entry_uniforms {
            let declared = resource::declare_entry_uniforms(self, entry);
            self.report(declared);
        }
        // The body of one instance may use more.
        while !self.file.functions.instantiated.is_empty() && !self.diagnostics.is_full() {
            let functions = &mut self.file.functions;
            functions.pending.append(&mut functions.instantiated);
            function::check_pending(self);
        }
        if let Some(block) = self.file.resources.loose_uniforms.take() {
            let placed = blocks::place_after_registers(self.file, block);
            let closed = placed.and_then(|block| blocks::close_block(self.file, block));
            self.report(closed);
        }
        self.file.resources.make_heaps_coherent(&mut self.file.tree);
        self.file.functions.spread_need_for_places(&mut self.file.tree);
    }

    /// Records an error, unless it only follows from an earlier one.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        self.diagnostics.report(result)
    }

    pub fn warn(&mut self, kind: Warning, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(kind, span, message));
    }

    /// Runs `check` with `scope` as the innermost.
    fn within<T>(&mut self, scope: Scope, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = check(self);
        self.scope = outer;
        result
    }

    /// Runs `check` in a new scope inside the current one.
    fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.file.scopes.add(Some(self.scope));
        self.within(scope, check)
    }

    /// Runs `check` where `function` is declared.
    pub fn beside<T>(&mut self, function: Function, check: impl FnOnce(&mut Self) -> T) -> T {
        let callable = self.file.functions.callables[function].as_ref();
        self.within(callable.map_or(self.scope, |callable| callable.scope), check)
    }

    /// Runs `check` so many `levels` deeper, unless the stack could overflow.
    #[inline]
    fn descend<T>(&mut self, levels: usize, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        limits::CHECKING_DEPTH.check(self.depth + levels, span)?;
        self.depth += levels;
        let result = check(self);
        self.depth -= levels;
        result
    }

    /// Notes that the current function calls `callee`.
    fn mark_used(&mut self, callee: Function) {
        self.file.functions.mark_used(self.body.function, callee);
    }

    pub fn text(&self, name: Ident) -> &'a str {
        self.file.text(name)
    }

    pub fn type_of(&self, expr: Expr) -> Type {
        self.file.type_of(expr)
    }

    pub fn kind_of(&self, ty: Type) -> Option<Kind> {
        self.file.kind_of(ty)
    }

    pub fn spell(&self, ty: Type) -> String {
        self.file.spell(ty)
    }
}
