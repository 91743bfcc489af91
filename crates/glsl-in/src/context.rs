//! All that is known of the shader so far, in parts that do not refer to one another.
//!
//! A check takes the parts that it needs, or the whole [`Context`] if it needs most. No check sees a token.

use base::{Diagnostic, Diagnostics, Interner, Result, Warning};
use ir::Stage;

use crate::Options;
use crate::body::Body;
use crate::dialect::Dialect;
use crate::error::ensure;
use crate::interface::Interface;
use crate::names::{Bound, Entity, Names};
use crate::program::Program;
use crate::tokens::Identifier;

/// It outlives the files of a stage, which are read into it one after another.
pub struct Context<'a> {
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    pub dialect: Dialect,
    pub names: Names<'a>,
    pub program: Program,
    pub interface: Interface,
    pub body: Body,
}

/// The parts of a [`Context`] between two declarations, which borrow nothing.
#[derive(Clone)]
pub struct Progress {
    pub dialect: Dialect,
    bound: Bound,
    program: Program,
    interface: Interface,
}

impl Progress {
    pub fn new(options: &Options, stage: Stage) -> Self {
        Self {
            dialect: Dialect {
                version: 0,
                is_es: false,
                stage,
                is_opengl: options.opengl,
                signs: Default::default(),
                client: options.glslang.client,
                combines_samplers: options.glslang.combines_samplers,
                has_hlsl_offsets: options.glslang.hlsl_offsets,
                enabled: Vec::new(),
            },
            bound: Bound::new(),
            program: Program::default(),
            interface: Interface::new(stage),
        }
    }
}

impl<'a> Context<'a> {
    pub fn new(
        progress: Progress,
        interner: &'a Interner,
        options: &'a Options,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let Progress { dialect, bound, program, interface } = progress;
        let names = Names { interner, bound };
        Self { options, diagnostics, dialect, names, program, interface, body: Body::default() }
    }

    /// All that has been declared, in a form that is cheap to clone.
    pub fn freeze(self) -> Progress {
        let Self { dialect, names: Names { mut bound, .. }, mut program, interface, .. } = self;
        bound.freeze();
        program.tree.freeze();
        Progress { dialect, bound, program, interface }
    }

    /// Declares a name in the innermost scope, if the shader may.
    pub fn define(&mut self, name: Identifier<'_>, entity: Entity) -> Result<()> {
        let is_reserved = name.text.starts_with("gl_") && !self.dialect.has("EXT_spirv_intrinsics");
        ensure!(!is_reserved, name.span, "names that start with `gl_` are reserved");
        let redefinition = || Diagnostic::error(name.span, format!("`{}` is already declared", name.text));
        self.index_declaration(name, entity);
        match self.names.bind(name.symbol, entity) {
            Some(Entity::Variable(earlier)) => {
                Err(redefinition().note(self.program.tree.variables[earlier].span, "first here"))
            }
            // Functions share a name, and so may blocks.
            Some(earlier) if earlier != entity || matches!(entity, Entity::Type(_)) => Err(redefinition()),
            _ => Ok(()),
        }
    }

    /// For a word that cannot change what the shader computes, and that the IR has no place for.
    pub fn ignore_hint(&mut self, hint: Identifier<'_>) {
        self.diagnostics.push(Diagnostic::warning(
            Warning::IgnoredAttributes,
            hint.span,
            format!("the hint `{}` is ignored", hint.text),
        ));
    }
}
