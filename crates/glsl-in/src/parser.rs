//! The one pass over a file. The productions of the grammar are the `parse_` functions, which take a [`Parser`].

use base::{Diagnostic, Fix, Result, Span, limits};
use preprocess::{DirectiveKind, Punctuation, TokenKind};

use crate::context::Context;
use crate::declare::parse_declaration;
use crate::dialect::{Dialect, since, stages, with};
use crate::error::error;
use crate::tokens::{Identifier, Mark, Tokens};

/// A file's tokens, and the context that they are read into.
pub struct Parser<'a, 'cx> {
    pub tokens: Tokens<'a>,
    pub cx: &'cx mut Context<'a>,
    /// How many calls of [`Self::nested`] are open.
    depth: usize,
}

/// Reads a file into the context, and gives the span of its end. Most errors go to the context's diagnostics.
///
/// If the context has the start of the file already, `begun` is the span of the line that states its version, or should.
pub fn parse_file<'a>(cx: &mut Context<'a>, tokens: Tokens<'a>, begun: Option<Span>) -> Result<Span> {
    let mut p = Parser { tokens, cx, depth: 0 };
    let version_span = p.parse_part(begun)?;
    p.cx.names.end_file();
    // An extension anywhere in the file may provide the stage.
    require_stage(&p.cx.dialect, version_span)?;
    Ok(p.tokens.span())
}

/// Likewise for a part that does not end the file. It gives what the next part takes as `begun`.
pub fn parse_part<'a>(cx: &mut Context<'a>, tokens: Tokens<'a>, begun: Option<Span>) -> Result<Span> {
    Parser { tokens, cx, depth: 0 }.parse_part(begun)
}

fn require_stage(dialect: &Dialect, span: Span) -> Result<()> {
    let gate = if dialect.is_in(stages::COMPUTE) {
        since(420, 310).or("ARB_compute_shader")
    } else if dialect.is_in(stages::TESSELLATION | stages::GEOMETRY) {
        since(150, 310)
    } else if dialect.is_in(stages::MESH | stages::TASK) {
        with("EXT_mesh_shader NV_mesh_shader")
    } else if dialect.is_in(stages::RAY_PIPELINE) {
        since(460, 320)
    } else {
        return Ok(());
    };
    dialect.require(gate, &format!("{} shader", dialect.stage.name()), span)
}

impl<'a> Parser<'a, '_> {
    fn parse_part(&mut self, begun: Option<Span>) -> Result<Span> {
        self.cx.program.tree.reserve_for(self.tokens.count());
        let stated = self.tokens.version_line().map(|line| line.span);
        let version_span = stated.or(begun).unwrap_or(self.tokens.span());
        if begun.is_none() {
            self.follow_version(version_span)?;
            self.cx.interface.defaults.begin_unit(&self.cx.dialect);
        }
        self.follow_directives()?;
        while self.tokens.peek() != TokenKind::End {
            self.recovering(|p| parse_declaration(p, &mut Vec::new()));
            self.follow_directives()?;
        }
        Ok(version_span)
    }

    /// Settles the file's version, which is stated at `span` or should be.
    fn follow_version(&mut self, span: Span) -> Result<()> {
        let options = self.cx.options;
        let line = self.tokens.version_line();
        let declared = line.map(|line| self.tokens.words_of(line).join(" "));
        let version = options
            .forced_version
            .as_ref()
            .or(declared.as_ref())
            .or(options.default_version.as_ref());
        self.cx.dialect.is_opengl =
            options.opengl || options.glslang.client.is_opengl() || self.cx.dialect.signs.has_lapsed();
        self.cx.dialect.set_version(version.map_or("110", String::as_str), span)?;
        for (name, behavior) in &options.glslang.extensions {
            if let Some(warning) = self.cx.dialect.set_extension(name, behavior, span)? {
                self.cx.diagnostics.push(warning);
            }
        }
        Ok(())
    }

    /// Acts on the directives that stand before the next token.
    pub fn follow_directives(&mut self) -> Result<()> {
        while let Some(line) = self.tokens.take_directive() {
            match (line.kind, &self.tokens.words_of(&line)[..]) {
                (DirectiveKind::Extension, &[name, ":", behavior]) => {
                    if let Some(warning) = self.cx.dialect.set_extension(name, behavior, line.span)? {
                        self.cx.diagnostics.push(warning);
                    }
                }
                (DirectiveKind::Extension, _) => return error(line.span, "expected `#extension name : behavior`"),
                (_, ["use_vulkan_memory_model"]) => self.cx.program.tree.module.vulkan_memory_model = true,
                (_, ["shader_64bit_indexing"]) => {
                    self.cx.interface.modes.add(ir::ExecutionMode::Shader64BitIndexingEXT)
                }
                (_, ["promote_uint32_indices"]) => self.cx.interface.defaults.promotes_indices = true,
                (_, ["STDGL", "invariant", "(", "all", ")"]) => self.cx.interface.defaults.is_invariant = true,
                _ => {}
            }
        }
        Ok(())
    }

    /// A name that is being declared.
    pub fn identifier(&mut self) -> Result<Identifier<'a>> {
        let name = self.tokens.word()?;
        if self.cx.dialect.is_keyword(name.text) {
            let refusal = Diagnostic::error(name.span, format!("`{}` is a keyword, and cannot be a name", name.text));
            if !crate::keywords::is_name_in_opengl(name.text) {
                return Err(refusal);
            }
            self.cx.dialect.require_opengl(|| refusal)?;
        }
        Ok(name)
    }

    /// Items with commas between them, up to and with `close`.
    pub fn list(&mut self, close: Punctuation, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.tokens.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.tokens.eat(Punctuation::Comma) {
                return if close == Punctuation::Semicolon {
                    self.end_statement()
                } else {
                    self.tokens.expect(close)
                };
            }
        }
    }

    /// Takes the `;` that ends a statement or a declaration. If it seems only to be forgotten, this reports it and goes on.
    pub fn end_statement(&mut self) -> Result<()> {
        let Err(error) = self.tokens.expect(Punctuation::Semicolon) else { return Ok(()) };
        match self.tokens.peek() {
            // The statement may be cut short, as in `a.`, and have taken the type of the next for its last word.
            TokenKind::Word(word) => self.cx.names.excuse([word].into_iter()),
            TokenKind::End | TokenKind::Punctuation(Punctuation::RightBrace) => {}
            _ => return Err(error),
        }
        self.cx.diagnostics.push(error.fix(Fix::Terminate(self.tokens.previous())));
        Ok(())
    }

    /// Runs `parse` one level of recursion deeper.
    pub fn nested<T>(&mut self, limit: &limits::Limit, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limit.max {
            return Err(limit.exceeded(self.tokens.span()));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Runs `parse` in a new scope, which ends the names and the default precisions that it declares.
    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer_precisions = self.cx.interface.defaults.precisions.len();
        self.cx.names.open_scope();
        let result = parse(self);
        self.cx.names.close_scope();
        self.cx.interface.defaults.precisions.truncate(outer_precisions);
        result
    }

    /// Parses one statement or declaration. If it is wrong, this reports it and skips the rest of it, so that one
    /// run reports many errors.
    pub fn recovering(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) {
        let start = self.tokens.mark();
        let body = self.cx.body;
        if let Err(error) = parse(self) {
            self.cx.body = body;
            self.recover(start, error);
        }
    }

    #[cold]
    fn recover(&mut self, start: Mark, error: Diagnostic) {
        self.cx.diagnostics.push(error);
        if self.cx.diagnostics.is_full() {
            self.tokens.skip_to_end();
        } else {
            self.tokens.skip_statement(start);
        }
        self.cx.names.excuse(self.tokens.words_since(start));
    }
}
