//! The start of a file, checked once and then shared by every shader that starts so.

use std::sync::Arc;

use base::{Diagnostics, Interner};
use bumpalo::Bump;
use preprocess::{Checked, FrontEnd, Punctuation, TokenKind, Unit};
use self_cell::{MutBorrow, self_cell};

use crate::Options;
use crate::check::Checker;
use crate::declared::{Declarations, objects};
use crate::parse::{self, Memory};
use crate::syntax::Declaration;

/// All that the text so far has come to. Its syntax is borrowed, since templates are checked where they are used.
#[derive(Clone)]
pub struct Progress<'a> {
    pub file: Declarations<'a>,
    memory: Memory<'a>,
    /// These are said again in their phase, and so in the order that they would have in one file.
    parser_warnings: Diagnostics,
    checker_warnings: Diagnostics,
}

impl<'a> Progress<'a> {
    /// A copy of what `header` has, to which text with the symbols of `interner` can be added.
    pub fn after(header: Option<&'a Header>, interner: &'a Interner, options: &'a Options) -> Self {
        if let Some(header) = header {
            let mut progress: Self = header.borrow_dependent().clone();
            progress.file.interner = interner;
            return progress;
        }
        let (memory, parser_warnings, checker_warnings) = Default::default();
        Self { file: Declarations::new(interner, options), memory, parser_warnings, checker_warnings }
    }

    pub fn parse(
        &mut self,
        unit: Unit,
        arena: &'a Bump,
        stage: Option<ir::Stage>,
        diagnostics: &mut Diagnostics,
    ) -> Option<&'a [Declaration<'a>]> {
        diagnostics.repeat(&self.parser_warnings);
        let count = unit.tokens.len();
        let declarations = parse::parse(unit, &mut self.memory, arena, &mut self.file, stage, diagnostics);
        // These can now have the memory of the tokens.
        self.file.tree.reserve_for(count);
        self.file.scopes.reserve_for(count);
        declarations
    }

    pub fn checker<'c>(&'c mut self, diagnostics: &'c mut Diagnostics) -> Checker<'c, 'a> {
        diagnostics.repeat(&self.checker_warnings);
        Checker::new(&mut self.file, diagnostics)
    }

    /// Adds `unit`, unless it has an error or the text after it could change its meaning.
    fn add_header(mut self, unit: Unit, arena: &'a Bump) -> Option<Self> {
        let last = unit.tokens.iter().nth_back(1).map(|token| token.kind);
        let mut parser_warnings = Diagnostics::default();
        let mut checker_warnings = Diagnostics::new(self.checker_warnings.is_indexing());
        let declarations = self.parse(unit, arena, None, &mut parser_warnings)?;
        let is_whole = last == Some(TokenKind::Punctuation(Punctuation::Semicolon))
            || declarations.last().is_none_or(ends_with_its_brace);
        if parser_warnings.has_errors() || !is_whole || self.memory.depends_on_stage {
            return None;
        }
        self.checker(&mut checker_warnings).check(declarations);
        if checker_warnings.has_errors() {
            return None;
        }
        self.file.tree.freeze();
        self.file.scopes.freeze();
        self.file.functions.overloads.freeze();
        Some(Self { parser_warnings, checker_warnings, ..self })
    }
}

/// A struct's brace, by contrast, may be followed by the name of a variable.
fn ends_with_its_brace(declaration: &Declaration<'_>) -> bool {
    match declaration {
        Declaration::Function(function) => function.body.is_some(),
        Declaration::Buffer(_) | Declaration::Namespace(..) => true,
        Declaration::Template(_, inner) => ends_with_its_brace(inner),
        _ => false,
    }
}

/// An arena for the syntax of `unit`, which takes about so many bytes a token, so that it seldom grows.
pub fn arena_for(unit: &Unit) -> Bump {
    Bump::with_capacity(48 * unit.tokens.len().min(1 << 20))
}

/// What a header's [`Progress`] borrows.
pub struct Lent {
    earlier: Option<Arc<Header>>,
    options: Arc<Options>,
    interner: Arc<Interner>,
    arena: MutBorrow<Bump>,
}

self_cell! {
    pub struct Header {
        owner: Lent,
        #[covariant]
        dependent: Progress,
    }
}

impl FrontEnd for Header {
    type Setting = Options;

    fn intern_implied(interner: &mut Interner) {
        parse::intern_operators(interner);
        for (name, _) in objects::STRUCTS.iter().flat_map(|&(_, fields)| fields) {
            interner.intern(name);
        }
    }

    fn empty(options: &Options, interner: Arc<Interner>, is_indexing: bool) -> Self {
        let lent =
            Lent { earlier: None, options: options.clone().into(), interner, arena: MutBorrow::new(Bump::new()) };
        Self::new(lent, |lent| Progress {
            checker_warnings: Diagnostics::new(is_indexing),
            ..Progress::after(None, &lent.interner, &lent.options)
        })
    }
}

impl Checked for Header {
    fn extend(self: Arc<Self>, unit: Unit, interner: Arc<Interner>) -> Option<Arc<dyn Checked>> {
        let options = self.borrow_owner().options.clone();
        let lent = Lent { earlier: Some(self), options, interner, arena: MutBorrow::new(arena_for(&unit)) };
        let header = Self::try_new(lent, |lent| {
            let progress = Progress::after(lent.earlier.as_deref(), &lent.interner, &lent.options);
            progress.add_header(unit, lent.arena.borrow_mut()).ok_or(())
        });
        Some(Arc::new(header.ok()?))
    }
}
