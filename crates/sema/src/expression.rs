//! The expressions of the typed tree.

use std::ops::{Index, IndexMut};

use base::{Arena, Name, PagedArena, Result, Span, limits};
use smallvec::SmallVec;

use crate::{Function, Tree, Type, Variable};

base::handle! {
    pub struct Expr;
    /// The text of a string literal.
    pub struct Text;
}

pub type Arguments = SmallVec<[Expr; 4]>;

#[derive(Clone, Copy, Debug)]
pub struct ExprData {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    pub purity: Purity,
    /// The height of the tree under it, which [`limits::EXPRESSION_DEPTH`] bounds. A chain such as `a + b - c` is
    /// walked by a loop, and so counts as one level: see [`Exprs::leading_operand`].
    depth: u16,
    /// Whether it has a leading operand.
    is_link: bool,
}

// A header has tens of thousands, which own nothing and so are dropped at once.
const _: () = assert!(size_of::<ExprData>() <= 44);

/// Some operands, which [`Exprs`] keeps.
#[derive(Clone, Copy, Debug)]
pub struct List {
    start: u32,
    len: u32,
}

impl List {
    pub const EMPTY: Self = Self { start: 0, len: 0 };

    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// What it takes to evaluate an expression, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purity {
    /// It is made of constants alone, so [`Tree::evaluate`] may know its value.
    Constant,
    /// Evaluating it needlessly does no harm.
    Harmless,
    /// It writes nothing.
    Reading,
    Writing,
}

/// Operands are evaluated from left to right.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Constant(ir::Const),
    String(Text),
    Variable(Variable),
    Field(Expr, u32),
    Index(Expr, Expr),
    /// Of a scalar or a vector.
    Swizzle(Expr, ir::Lanes),
    /// Elements of a matrix, as the vector and the lane of each.
    MatrixSwizzle(Expr, ir::Lanes, ir::Lanes),
    /// What a pointer, such as a buffer, points to.
    Dereference(Expr),
    /// The texel of an image at a coordinate, at the first level and sample, as a place.
    Texel(Expr, Expr),
    /// To the expression's type. One scalar fills all of it; a matrix keeps its first vectors and lanes; anything else
    /// goes scalar by scalar, dropping what is left over and padding with zeros. Bit-fields go by the words that hold them.
    Convert(Expr),
    /// From the parts of the expression's type; for a vector or matrix, from any values, scalar by scalar.
    Construct(List),
    /// From any values, scalar by scalar and object by object.
    Flatten(List),
    /// An IR operation. Unless it is one of the matrices' own, scalars are widened and matrices go vector by vector.
    Operation(ir::Op, List),
    /// Evaluates the right side only if the left does not settle it. The operation is `And` or `Or`.
    ShortCircuit(ir::Op, Expr, Expr),
    /// Evaluates one of the two.
    Conditional(Expr, Expr, Expr),
    /// Evaluates the value before the target.
    Assign(Expr, Expr),
    /// Evaluates `target` once, and stores `value` to it, in which [`ExprKind::Previous`] is what it holds.
    Update {
        target: Expr,
        value: Expr,
        form: UpdateForm,
    },
    Previous,
    Comma(Expr, Expr),
    /// `out` and `inout` arguments are copied in and out, and converted on the way.
    Call(Function, List),
    /// A row of the language's own table of built-in functions and methods, which the language lowers.
    Intrinsic(u32, List),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateForm {
    /// As `x += y`.
    Compound,
    /// As `++x`.
    Prefix,
    /// As `x++`, which gives the previous value.
    Postfix,
}

/// All the expressions of a tree. It is indexed by an [`Expr`], a [`List`] or a [`Text`].
#[derive(Clone, Default)]
pub struct Exprs {
    all: PagedArena<Expr, ExprData>,
    lists: Vec<Expr>,
    texts: Arena<Text, Name>,
}

impl Exprs {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn handles(&self) -> impl Iterator<Item = Expr> + use<> {
        self.all.handles()
    }

    /// For a link of a chain such as `a + b - c`, the operand that holds the links before it.
    #[inline]
    pub fn leading_operand(&self, kind: ExprKind) -> Option<Expr> {
        match kind {
            ExprKind::Convert(first) | ExprKind::ShortCircuit(_, first, _) | ExprKind::Comma(first, _) => Some(first),
            ExprKind::Operation(_, operands) if let [first, _] = self[operands] => Some(first),
            _ => None,
        }
    }

    pub fn operands(&self, expr: Expr) -> Arguments {
        let mut operands = Arguments::new();
        self.visit_operands(self[expr].kind, |operand| operands.push(operand));
        operands
    }

    #[inline]
    fn visit_operands(&self, kind: ExprKind, mut visit: impl FnMut(Expr)) {
        use ExprKind::*;
        let operands: &[Expr] = match kind {
            Constant(_) | String(_) | Variable(_) | Previous => return,
            Field(a, _) | Swizzle(a, _) | MatrixSwizzle(a, ..) | Dereference(a) | Convert(a) => &[a],
            Index(a, b) | Texel(a, b) | ShortCircuit(_, a, b) | Assign(a, b) | Comma(a, b) => &[a, b],
            Update { target, value, .. } => &[target, value],
            Conditional(a, b, c) => &[a, b, c],
            Construct(all) | Flatten(all) | Operation(_, all) | Call(_, all) | Intrinsic(_, all) => &self[all],
        };
        for &operand in operands {
            visit(operand);
        }
    }

    #[inline(always)]
    fn push(&mut self, data: ExprData) -> Result<Expr> {
        limits::EXPRESSION_DEPTH.check(data.depth.into(), data.span)?;
        limits::EXPRESSION_COUNT.check(self.all.len(), data.span)?;
        Ok(self.all.push(data))
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        self.all.reserve(count);
        self.lists.reserve(count / 2);
    }

    pub(crate) fn freeze(&mut self) {
        self.all.freeze();
    }
}

impl Index<Expr> for Exprs {
    type Output = ExprData;

    #[inline]
    fn index(&self, expr: Expr) -> &ExprData {
        &self.all[expr]
    }
}

impl IndexMut<Expr> for Exprs {
    fn index_mut(&mut self, expr: Expr) -> &mut ExprData {
        &mut self.all[expr]
    }
}

impl Index<List> for Exprs {
    type Output = [Expr];

    #[inline]
    fn index(&self, list: List) -> &[Expr] {
        &self.lists[list.start as usize..][..list.len as usize]
    }
}

impl Index<Text> for Exprs {
    type Output = Name;

    fn index(&self, text: Text) -> &Name {
        &self.texts[text]
    }
}

impl Tree {
    /// Keeps the operands of an expression that is about to be added.
    #[inline]
    pub fn list(&mut self, operands: &[Expr]) -> List {
        let lists = &mut self.exprs.lists;
        let start = lists.len() as u32;
        for &operand in operands {
            lists.push(operand);
        }
        List { start, len: operands.len() as u32 }
    }

    /// Adds an expression. An intrinsic counts as [`Purity::Writing`].
    pub fn add(&mut self, kind: ExprKind, ty: Type, span: Span) -> Result<Expr> {
        let purity = match kind {
            ExprKind::Variable(variable) => self.variables[variable].purity(),
            ExprKind::Previous => Purity::Harmless,
            ExprKind::Dereference(_) | ExprKind::Texel(..) => Purity::Reading,
            ExprKind::Index(_, operand) if self[operand].purity != Purity::Constant => Purity::Reading,
            ExprKind::Operation(op, all) if !is_harmless(op, self.exprs[all].last().map(|&last| &self[last])) => {
                Purity::Reading
            }
            ExprKind::Assign(..) | ExprKind::Update { .. } => Purity::Writing,
            ExprKind::Call(..) | ExprKind::Intrinsic(..) => Purity::Writing,
            _ => Purity::Constant,
        };
        self.add_with(kind, ty, span, purity)
    }

    /// Adds an expression whose own `purity`, its operands' aside, the caller knows.
    #[inline]
    pub fn add_with(&mut self, kind: ExprKind, ty: Type, span: Span, mut purity: Purity) -> Result<Expr> {
        let mut depth = 0;
        let leading = self.exprs.leading_operand(kind);
        self.exprs.visit_operands(kind, |operand| {
            let data = &self[operand];
            let continues_chain = leading == Some(operand) && data.is_link;
            depth = depth.max(data.depth + u16::from(!continues_chain));
            purity = purity.max(data.purity);
        });
        self.exprs
            .push(ExprData { kind, ty, span, purity, depth, is_link: leading.is_some() })
    }

    /// Adds an [`ExprKind::Operation`].
    pub fn operation(&mut self, op: ir::Op, operands: &[Expr], ty: Type, span: Span) -> Result<Expr> {
        let kind = ExprKind::Operation(op, self.list(operands));
        let &[left, right] = operands else { return self.add(kind, ty, span) };
        // A quarter of all expressions are these, which are spared the general rules.
        let (first, second) = (&self[left], &self[right]);
        let own = if is_harmless(op, Some(second)) { Purity::Constant } else { Purity::Reading };
        let purity = own.max(first.purity).max(second.purity);
        let depth = (first.depth + u16::from(!first.is_link)).max(second.depth + 1);
        self.exprs.push(ExprData { kind, ty, span, purity, depth, is_link: true })
    }

    /// Adds an [`ExprKind::Construct`].
    pub fn construct(&mut self, parts: &[Expr], ty: Type, span: Span) -> Result<Expr> {
        let parts = self.list(parts);
        self.add(ExprKind::Construct(parts), ty, span)
    }

    pub fn string(&mut self, text: Name, span: Span) -> Result<Expr> {
        let text = self.exprs.texts.push(text);
        self.add(ExprKind::String(text), Type::String, span)
    }

    /// The expression that names `variable`.
    #[inline]
    pub fn read(&mut self, variable: Variable, span: Span) -> Result<Expr> {
        let data = &self.variables[variable];
        let kind = ExprKind::Variable(variable);
        self.exprs
            .push(ExprData { kind, ty: data.ty, span, purity: data.purity(), depth: 0, is_link: false })
    }

    #[inline]
    pub fn constant(&mut self, constant: ir::Const, ty: Type, span: Span) -> Expr {
        let kind = ExprKind::Constant(constant);
        self.exprs
            .all
            .push(ExprData { kind, ty, span, purity: Purity::Constant, depth: 0, is_link: false })
    }
}

fn is_harmless(op: ir::Op, last: Option<&ExprData>) -> bool {
    use ir::Op::*;
    match op {
        Div | Rem | Mod => {
            last.is_some_and(|it| it.purity == Purity::Constant || it.ty.scalar().is_some_and(ir::Scalar::is_float))
        }
        _ => last.is_some(),
    }
}
