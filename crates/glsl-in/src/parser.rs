//! The state of the one pass: a cursor over the tokens, the names in scope, and the program so far.

use base::{Diagnostic, Diagnostics, HashMap, HashSet, Interner, Result, SideTable, Span, Symbol, limits};
use ir::Stage;
use preprocess::{Directive, DirectiveKind, Punctuation, Token, TokenKind, Unit};
use sema::{Expr, Function, Scope, Scopes, Tree, Type, Variable};
use smallvec::SmallVec;

use crate::Options;
use crate::builtins::Intrinsics;
use crate::declare::{Defaults, Global, Instruction, Modes, Referent, Traits};
use crate::dialect::{Dialect, Gate, since, stages, with};
use crate::statement::Body;

#[cold]
pub fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}

/// Refuses with the message, which is formatted, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $span:expr, $($message:tt)*) => {{
        let holds: bool = $condition;
        if !holds {
            return $crate::parser::error($span, format!($($message)*));
        }
    }};
}
pub(crate) use ensure;

#[derive(Clone, Copy)]
pub struct Identifier<'a> {
    pub symbol: Symbol,
    pub text: &'a str,
    pub span: Span,
}

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Entity {
    Variable(Variable),
    Type(Type),
    /// Those of [`Parser::overloads`].
    Functions,
    /// The name of an interface block, which is only reserved.
    Block,
}

pub struct Parser<'a> {
    pub interner: &'a Interner,
    pub options: &'a Options,
    pub diagnostics: &'a mut Diagnostics,
    pub dialect: Dialect,
    pub tokens: Vec<Token>,
    pub position: usize,
    /// The lines not yet acted on, last first.
    directives: Vec<Directive>,
    depth: usize,
    /// The words that a wrong statement may have meant to declare.
    pub excused: HashSet<Symbol>,

    pub tree: Tree,
    pub intrinsics: Intrinsics,
    pub scopes: Scopes<Entity>,
    pub scope: Scope,
    /// The outermost scopes of the files so far.
    pub units: Vec<Scope>,
    pub overloads: HashMap<Symbol, SmallVec<[Function; 2]>>,
    /// The same functions, by name and by the types of their parameters.
    pub signatures: HashMap<(Symbol, SmallVec<[Type; 4]>), Function>,
    /// The functions that `spirv_instruction` declares.
    pub instructions: HashMap<Function, Instruction>,
    pub traits: SideTable<Variable, Traits>,
    pub globals: Vec<Global>,
    /// The blocks of buffer references.
    pub referents: HashMap<Type, Referent>,
    pub modes: Modes,
    pub defaults: Defaults,
    pub body: Body,
    /// The widest scope that any `coherent` qualifier asks for.
    pub coherence: ir::Scope,
}

impl<'a> Parser<'a> {
    pub fn new(interner: &'a Interner, options: &'a Options, stage: Stage, diagnostics: &'a mut Diagnostics) -> Self {
        let mut scopes = Scopes::default();
        Self {
            interner,
            options,
            diagnostics,
            dialect: Dialect { version: 0, is_es: false, stage, is_opengl: options.opengl, enabled: Vec::new() },
            tokens: Vec::new(),
            position: 0,
            directives: Vec::new(),
            depth: 0,
            excused: HashSet::default(),
            tree: Tree::default(),
            intrinsics: Intrinsics::default(),
            scope: scopes.add(None),
            scopes,
            units: Vec::new(),
            overloads: HashMap::default(),
            signatures: HashMap::default(),
            instructions: HashMap::default(),
            traits: SideTable::default(),
            globals: Vec::new(),
            referents: HashMap::default(),
            modes: Modes::default(),
            defaults: Defaults::default(),
            body: Body::default(),
            coherence: ir::Scope::QueueFamily,
        }
    }

    /// Reads one file.
    pub fn unit(&mut self, Unit { tokens, mut directives }: Unit) -> Result<()> {
        self.tree.reserve_for(tokens.len());
        directives.reverse();
        (self.tokens, self.directives, self.position, self.scope) = (tokens, directives, 0, self.scopes.add(None));
        self.units.push(self.scope);
        self.dialect.is_opengl = self.options.opengl;
        let first = self.directives.last().filter(|it| it.kind == DirectiveKind::Version);
        let (declared, span) = (first.map(|it| self.words(it).join(" ")), first.map_or(self.span(), |it| it.span));
        let version =
            self.options.forced_version.as_ref().or(declared.as_ref()).or(self.options.default_version.as_ref());
        self.dialect.set_version(version.map_or("110", String::as_str), span)?;
        self.defaults.begin_unit(&self.dialect);
        while self.follow_directives().map(|()| self.peek() != TokenKind::End)? {
            self.recovering(|this| this.declaration(&mut Vec::new()));
        }
        let gate = match self.dialect.stage {
            Stage::Compute => since(420, 310).or("ARB_compute_shader"),
            _ if self.dialect.is_in(stages::TESSELLATION | stages::GEOMETRY) => since(150, 310),
            _ if self.dialect.is_in(stages::MESH | stages::TASK) => with("EXT_mesh_shader NV_mesh_shader"),
            _ if self.dialect.is_in(stages::RAY_PIPELINE) => since(460, 320),
            _ => return Ok(()),
        };
        self.require(gate, &format!("{} shader", self.dialect.stage.name()), span)
    }

    /// The spellings of what follows a directive's name.
    fn words(&self, directive: &Directive) -> SmallVec<[&'a str; 4]> {
        directive.tokens.iter().map(|token| self.spelling(token.kind)).collect()
    }

    /// Acts on the directives that stand before the next token.
    pub fn follow_directives(&mut self) -> Result<()> {
        while let Some(line) = self.directives.pop_if(|it| it.position <= self.position) {
            let span = line.span;
            match (line.kind, &self.words(&line)[..]) {
                (DirectiveKind::Extension, &[name, ":", behavior]) => {
                    self.dialect
                        .set_extension(name, behavior, span)?
                        .into_iter()
                        .for_each(|it| self.diagnostics.push(it));
                }
                (DirectiveKind::Extension, _) => {
                    return error(span, "expected `#extension name : behavior`");
                }
                (_, ["use_vulkan_memory_model"]) => self.tree.module.vulkan_memory_model = true,
                (_, ["STDGL", "invariant", "(", "all", ")"]) => self.defaults.is_invariant = true,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn require(&self, gate: Gate, what: &str, span: Span) -> Result<()> {
        self.dialect.require(gate, what, span)
    }

    /// For a word that cannot change what the shader computes, and that the IR has no place for.
    pub fn ignore_hint(&mut self, hint: Identifier<'_>) {
        self.diagnostics.push(Diagnostic::warning(hint.span, format!("the hint `{}` is ignored", hint.text)));
    }

    pub fn peek_at(&self, ahead: usize) -> TokenKind {
        self.tokens.get(self.position + ahead).map_or(TokenKind::End, |token| token.kind)
    }

    pub fn peek(&self) -> TokenKind {
        self.peek_at(0)
    }

    /// The span of the next token.
    pub fn span(&self) -> Span {
        self.tokens[self.position].span
    }

    pub fn advance(&mut self) -> Span {
        let span = self.span();
        self.position += usize::from(self.position + 1 < self.tokens.len());
        span
    }

    pub fn at(&self, punctuation: Punctuation) -> bool {
        self.peek() == TokenKind::Punctuation(punctuation)
    }

    pub fn eat(&mut self, punctuation: Punctuation) -> bool {
        self.at(punctuation).then(|| self.advance()).is_some()
    }

    pub fn expect(&mut self, punctuation: Punctuation) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { self.expected(&format!("`{}`", punctuation.text())) }
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        match self.peek() {
            TokenKind::End => {
                error(self.span().or(self.tokens[0].span), format!("expected {what} before the end of the file"))
            }
            found => error(self.span(), format!("expected {what}, but found `{}`", self.spelling(found))),
        }
    }

    fn spelling(&self, kind: TokenKind) -> &'a str {
        match kind {
            TokenKind::Word(it) | TokenKind::Number(it) | TokenKind::String(it) | TokenKind::Character(it) => {
                &self.interner[it]
            }
            TokenKind::Punctuation(it) => it.text(),
            _ => "",
        }
    }

    /// The next token, if it is an identifier or a keyword.
    pub fn peek_word(&self) -> Option<Identifier<'a>> {
        let TokenKind::Word(symbol) = self.peek() else { return None };
        Some(Identifier { symbol, text: &self.interner[symbol], span: self.span() })
    }

    pub fn eat_word(&mut self, text: &str) -> bool {
        self.peek_word().filter(|it| it.text == text).map(|_| self.advance()).is_some()
    }

    pub fn word(&mut self) -> Result<Identifier<'a>> {
        let Some(word) = self.peek_word() else { return self.expected("a name") };
        self.advance();
        Ok(word)
    }

    /// A name that is being declared.
    pub fn identifier(&mut self) -> Result<Identifier<'a>> {
        let name = self.word()?;
        ensure!(!self.is_keyword(name.text), name.span, "`{}` is a keyword, and cannot be a name", name.text);
        Ok(name)
    }

    /// Items with commas between them, up to and with `close`.
    pub fn list(&mut self, close: Punctuation, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.eat(close) {
            return Ok(());
        }
        while item(self).map(|()| self.eat(Punctuation::Comma))? {}
        self.expect(close)
    }

    /// Runs `parse` one level of recursion deeper.
    pub fn nested<T>(&mut self, limit: &limits::Limit, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limit.max {
            return Err(limit.exceeded(self.span()));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (outer, precisions) = (self.scope, self.defaults.precisions.len());
        self.scope = self.scopes.add(Some(outer));
        let result = parse(self);
        self.scope = outer;
        self.defaults.precisions.truncate(precisions);
        result
    }

    pub fn is_global_scope(&self) -> bool {
        self.units.last() == Some(&self.scope)
    }

    pub fn find(&self, symbol: Symbol) -> Option<Entity> {
        self.scopes.find(self.scope, symbol)
    }

    pub fn define(&mut self, name: Identifier<'_>, entity: Entity) -> Result<()> {
        let is_reserved = name.text.starts_with("gl_") && !self.dialect.has("EXT_spirv_intrinsics");
        ensure!(!is_reserved, name.span, "names that start with `gl_` are reserved");
        let redefinition = || Diagnostic::error(name.span, format!("`{}` is already declared", name.text));
        match self.scopes.define(self.scope, name.symbol, entity) {
            Some(Entity::Variable(earlier)) => {
                Err(redefinition().note(self.tree.variables[earlier].span, "first here"))
            }
            Some(earlier) if earlier != entity || matches!(entity, Entity::Type(_)) => Err(redefinition()),
            _ => Ok(()),
        }
    }

    pub fn type_of(&self, expr: Expr) -> Type {
        self.tree[expr].ty
    }
}
