//! Parses tokens into the [syntax tree](crate::syntax).
//!
//! As in C, the grammar depends on which names are types. The parser keeps only that much about each name.

mod annotation;
mod declaration;
mod expression;
mod lookahead;
pub mod number;
mod recovery;
mod statement;
mod tokens;
mod types;
mod word;

use base::{Diagnostics, HashSet, Interner, Result, SideTable, Span, Symbol, limits};
use bumpalo::Bump;
use preprocess::{Directive, Punctuation, Token, TokenKind, Unit};
use smallvec::SmallVec;

use self::declaration::parse_declaration;
use self::tokens::Tokens;
use self::word::{NameKind, Word};
use crate::Options;
use crate::declared::Declarations;
use crate::dialect::Rules;
use crate::syntax::{Declaration, Expr, ExprKind, Exprs, Modifiers};

/// The operators that a struct may overload. `()` and `[]` are listed by their first half.
pub const OVERLOADABLE: &[&str] = &[
    "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&&", "||", "(",
    "[",
];

/// The name under which the overloads of an operator are declared.
pub fn operator_name(operator: &str) -> String {
    format!("operator{}", operator.replace('(', "()").replace('[', "[]"))
}

/// What the text so far means to the grammar of the text that follows.
#[derive(Clone, Default)]
pub struct Memory<'a> {
    words: Vec<Word<'a>>,
    /// That of the last `#pragma pack_matrix`.
    packing: Option<Modifiers>,
    /// Whether the syntax would be another for another stage.
    pub depends_on_stage: bool,
}

/// Hands each declaration to `check` as soon as it is parsed, while its syntax is still in the processor's cache. Gives the
/// last one. What has a syntax error is left out, and its words are [excused](Declarations::excused).
pub fn parse<'a>(
    unit: Unit,
    memory: &mut Memory<'a>,
    arena: &'a Bump,
    file: &mut Declarations<'a>,
    stage: Option<ir::Stage>,
    diagnostics: &mut Diagnostics,
    check: impl Fn(&mut Declarations<'a>, &mut Diagnostics, &'a Declaration<'a>),
) -> Option<&'a Declaration<'a>> {
    let Declarations { interner, options, rules, .. } = *file;
    let earlier = memory.packing.map(|packing| (0, packing));
    let mut parser = Parser {
        tokens: Tokens::new(unit.tokens, std::mem::take(&mut memory.words), interner, options)?,
        arena,
        interner,
        options,
        stage,
        depends_on_stage: false,
        rules,
        diagnostics: std::mem::take(diagnostics),
        excused: HashSet::default(),
        packings: earlier.into_iter().chain(packings(&unit.directives, interner)).collect(),
        literals: SideTable::default(),
        depth: 0,
        in_angles: false,
    };
    let mut last = None;
    while parser.tokens.token().kind != TokenKind::End && !parser.diagnostics.is_full() {
        let parsed = parser.recovering(parse_declaration);
        file.excused.extend(std::mem::take(&mut parser.excused));
        if let Some(declaration) = parsed {
            check(file, &mut parser.diagnostics, last.insert(&*arena.alloc(declaration)));
        }
    }
    *diagnostics = parser.diagnostics;
    *memory = Memory {
        words: parser.tokens.words,
        packing: parser.packings.last().map(|&(_, packing)| packing),
        depends_on_stage: parser.depends_on_stage,
    };
    last
}

/// Interns the names under which operators are overloaded.
pub fn intern_operators(interner: &mut Interner) {
    for operator in OVERLOADABLE {
        interner.intern(&operator_name(operator));
    }
}

/// Each `#pragma pack_matrix`, with the token from which it holds.
fn packings(directives: &[Directive], interner: &Interner) -> Vec<(usize, Modifiers)> {
    let packing = |token: &Token| match token.kind {
        TokenKind::Word(word) if interner[word].eq_ignore_ascii_case("row_major") => Some(Modifiers::PACK_ROWS),
        TokenKind::Word(word) if interner[word].eq_ignore_ascii_case("column_major") => Some(Modifiers::PACK_COLUMNS),
        _ => None,
    };
    let is_packing = |directive: &&Directive| match directive.tokens.first().map(|first| first.kind) {
        Some(TokenKind::Word(word)) => interner[word].eq_ignore_ascii_case("pack_matrix"),
        _ => false,
    };
    directives
        .iter()
        .filter(is_packing)
        .filter_map(|it| Some((it.position, it.tokens.iter().rev().find_map(packing)?)))
        .collect()
}

/// What the rules of the grammar, which are functions, share. Its methods are the shapes that many rules have.
struct Parser<'a> {
    tokens: Tokens<'a>,
    arena: &'a Bump,
    interner: &'a Interner,
    /// That which is asked for, if any is.
    stage: Option<ir::Stage>,
    depends_on_stage: bool,
    options: &'a Options,
    rules: &'static Rules,
    diagnostics: Diagnostics,
    excused: HashSet<Symbol>,
    packings: Vec<(usize, Modifiers)>,
    /// The numbers that have been read, since most spellings recur.
    literals: SideTable<Symbol, Option<&'a number::Literal>>,
    /// How deep the rules have recursed.
    depth: usize,
    /// Whether `>` ends a list of template arguments.
    in_angles: bool,
}

impl<'a> Parser<'a> {
    /// Runs `parse` in a scope of names of its own.
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.tokens.shadow_mark();
        let result = self.nested(limits::BLOCK_DEPTH, parse);
        self.tokens.unshadow(mark);
        result
    }

    /// Runs `parse` one level deeper, unless that passes the `limit`, which keeps the stack from overflowing.
    fn nested<T>(&mut self, limit: limits::Limit, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limit.max {
            return Err(limit.exceeded(self.tokens.token().span));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Items up to the end of a list, going on after one that is wrong.
    fn many<T: Copy>(&mut self, is_end: impl Fn(&Self) -> bool, item: impl Fn(&mut Self) -> Result<T>) -> &'a [T] {
        let mut items = SmallVec::<[T; 8]>::new();
        while !is_end(self) && self.tokens.token().kind != TokenKind::End {
            if let Some(item) = self.recovering(&item) {
                items.push(item);
            }
        }
        self.arena.alloc_slice_copy(&items)
    }

    /// One item of such a list. One that is wrong is reported and skipped.
    #[inline(always)]
    fn recovering<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Option<T> {
        let start = self.tokens.at;
        match item(self) {
            Ok(item) => Some(item),
            Err(error) => {
                self.diagnostics.push(error);
                self.skip_statement(start);
                self.excuse(start..self.tokens.at);
                None
            }
        }
    }

    /// `{`, items in a scope of their own, and `}`.
    fn braced<T: Copy>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<&'a [T]> {
        self.tokens.expect(Punctuation::LeftBrace)?;
        let items = self.scoped(|parser| Ok(parser.many(|parser| parser.tokens.is(Punctuation::RightBrace), item)))?;
        // Only the end of the file can stand here in its place, and what came before is worth checking.
        let closed = self.tokens.expect(Punctuation::RightBrace);
        self.diagnostics.report(closed);
        Ok(items)
    }

    /// Items between commas, up to and including `close`.
    fn separated<T: Copy>(
        &mut self,
        close: Punctuation,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<&'a [T]> {
        let outer = std::mem::replace(&mut self.in_angles, close == Punctuation::Greater);
        let mut items = SmallVec::<[T; 4]>::new();
        while !self.tokens.eat_closing(close) {
            if !items.is_empty() && !self.tokens.eat(Punctuation::Comma) {
                return Err(self.tokens.expected(&format!("`,` or `{}`", close.text())));
            }
            // Only a list in braces may end with a comma.
            if !items.is_empty() && close == Punctuation::RightBrace && self.tokens.eat(close) {
                break;
            }
            items.push(item(self)?);
        }
        self.in_angles = outer;
        Ok(self.arena.alloc_slice_copy(&items))
    }

    /// Copies a list that is mostly empty to the arena.
    #[inline]
    fn keep<T: Copy>(&self, items: &[T]) -> &'a [T] {
        if items.is_empty() { &[] } else { self.arena.alloc_slice_copy(items) }
    }

    /// Allocates an expression, unless the tree would be too deep for the checker's stack.
    #[inline(always)]
    fn node(&self, kind: ExprKind<'a>, span: Span) -> Result<&'a Expr<'a>> {
        let deepest = |all: Exprs| all.iter().map(|it| it.depth).max().unwrap_or(0);
        let depth = 1 + match kind {
            ExprKind::Member(a, _) | ExprKind::Cast(_, a) | ExprKind::Prefix(_, a) | ExprKind::Postfix(_, a) => a.depth,
            // The checker walks a chain such as `a + b - c` with a loop.
            ExprKind::Binary(_, a, b) if matches!(a.kind, ExprKind::Binary(..)) => (a.depth - 1).max(b.depth),
            ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => a.depth.max(b.depth),
            ExprKind::Conditional(a, b, c) => a.depth.max(b.depth).max(c.depth),
            ExprKind::Call(callee, all) => callee.depth.max(deepest(all)),
            ExprKind::Construct(_, all) | ExprKind::List(all) => deepest(all),
            _ => 0,
        };
        limits::EXPRESSION_DEPTH.check(depth as usize, span)?;
        Ok(self.arena.alloc(Expr { kind, span, depth }))
    }
}
