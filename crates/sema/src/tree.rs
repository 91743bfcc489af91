//! The typed tree.

use base::{Arena, Name, Span};
use smallvec::SmallVec;

use crate::{Type, Types};

base::handle! {
    pub struct Expr;
    pub struct Variable;
    pub struct Function;
}

/// A checked translation unit. Its constants and resources are made in `module` as they are checked.
#[derive(Default)]
pub struct Tree {
    pub module: ir::Module,
    pub types: Types,
    pub exprs: Arena<Expr, ExprData>,
    pub variables: Arena<Variable, VariableData>,
    pub functions: Arena<Function, FunctionData>,
    /// What initialises the globals, run in order before an entry point's function.
    pub initializers: Vec<Stmt>,
}

pub type Arguments = SmallVec<[Expr; 4]>;

#[derive(Clone, Debug)]
pub struct ExprData {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    /// The height of the tree under it, which [`base::limits::EXPRESSION_DEPTH`] bounds.
    pub depth: u16,
}

/// Operands are evaluated from left to right.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Error,
    Constant(ir::Const),
    String(Name),
    Variable(Variable),
    Field(Expr, u32),
    Index(Expr, Expr),
    Swizzle(Expr, ir::Lanes),
    /// Elements of a matrix, as the vector and the lane of each.
    MatrixSwizzle(Expr, ir::Lanes, ir::Lanes),
    /// To the expression's type: between scalar types, or a splat, a truncation or a change of shape.
    Convert(Expr),
    /// From the parts of the expression's type; for a vector or matrix, from any numeric values, lane by lane.
    Construct(Arguments),
    /// An IR operation, applied lane by lane to matrices unless it is one of theirs.
    Operation(ir::Op, Arguments),
    /// Evaluates the right side only if the left does not settle it. The operation is `And` or `Or`.
    ShortCircuit(ir::Op, Expr, Expr),
    /// Evaluates one of the two.
    Conditional(Expr, Expr, Expr),
    Assign(Expr, Expr),
    /// Evaluates `target` once, then stores `value` to it, in which [`ExprKind::Previous`] is what it held.
    Update {
        target: Expr,
        value: Expr,
        form: UpdateForm,
    },
    Previous,
    Comma(Expr, Expr),
    /// `out` and `inout` arguments are copied in and out, and converted on the way.
    Call(Function, Arguments),
    /// A row of the language's own table of built-in functions and methods, which the language lowers.
    Intrinsic(u32, Arguments),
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

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Expr(Expr),
    Declare(Variable, Option<Expr>),
    Block(Vec<Stmt>),
    If {
        condition: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
        hint: ir::Flags,
    },
    Loop {
        test: LoopTest,
        step: Option<Expr>,
        body: Vec<Stmt>,
        hint: ir::Flags,
    },
    /// A case falls into the next unless it leaves.
    Switch {
        selector: Expr,
        cases: Vec<SwitchCase>,
        hint: ir::Flags,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    /// Ends the invocation.
    Discard,
    /// Makes the invocation a helper.
    Demote,
}

#[derive(Clone, Copy, Debug)]
pub enum LoopTest {
    Never,
    Before(Expr),
    After(Expr),
}

#[derive(Clone, Debug)]
pub struct SwitchCase {
    /// `None` is `default`.
    pub label: Option<ir::Number>,
    pub body: Vec<Stmt>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct VariableData {
    pub name: Name,
    pub ty: Type,
    pub storage: Storage,
    pub is_const: bool,
    pub is_precise: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter(Direction),
    Global(ir::Global),
    /// A member of a block that has no name of its own, such as a `cbuffer`.
    Member(ir::Global, u32),
    /// Known or specializable.
    Constant(ir::Const),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
    /// The argument's own place, as `this` is.
    Reference,
}

#[derive(Clone, Debug)]
pub struct FunctionData {
    pub name: Name,
    pub parameters: Vec<Variable>,
    pub result: Type,
    /// `None` while it is only declared.
    pub body: Option<Vec<Stmt>>,
    pub span: Span,
}
