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
    /// These are said again to each shader.
    warnings: Diagnostics,
}

impl<'a> Progress<'a> {
    /// A copy of what `header` has, to which text with the symbols of `interner` can be added.
    pub fn after(header: Option<&'a Header>, interner: &'a Interner, options: &'a Options) -> Self {
        if let Some(header) = header {
            let mut progress: Self = header.borrow_dependent().clone();
            progress.file.interner = interner;
            return progress;
        }
        Self { file: Declarations::new(interner, options), memory: Memory::default(), warnings: Diagnostics::default() }
    }

    /// Parses and checks `unit`, and gives its last declaration.
    pub fn add(
        &mut self,
        unit: Unit,
        arena: &'a Bump,
        stage: Option<ir::Stage>,
        diagnostics: &mut Diagnostics,
    ) -> Option<&'a Declaration<'a>> {
        diagnostics.repeat(&self.warnings);
        self.file.tree.reserve_for(unit.tokens.len());
        self.file.scopes.reserve_for(unit.tokens.len(), self.file.interner.count());
        parse::parse(
            unit,
            &mut self.memory,
            arena,
            &mut self.file,
            stage,
            diagnostics,
            |file, diagnostics, next| {
                Checker::new(file, diagnostics).check(next);
            },
        )
    }

    /// Adds `unit`, unless it has an error or the text after it could change its meaning.
    fn add_header(mut self, unit: Unit, arena: &'a Bump) -> Option<Self> {
        let last_token = unit.tokens.iter().nth_back(1).map(|token| token.kind);
        let mut warnings = Diagnostics::new(self.warnings.is_indexing());
        let last = self.add(unit, arena, None, &mut warnings);
        let is_whole =
            last_token == Some(TokenKind::Punctuation(Punctuation::Semicolon)) || last.is_none_or(ends_with_its_brace);
        if warnings.has_errors() || !is_whole || self.memory.depends_on_stage {
            return None;
        }
        self.file.tree.freeze();
        self.file.scopes.freeze();
        self.file.functions.overloads.freeze();
        Some(Self { warnings, ..self })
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
    Bump::with_capacity(44 * unit.tokens.len().min(1 << 20))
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
            warnings: Diagnostics::new(is_indexing),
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
