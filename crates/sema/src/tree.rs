//! The typed tree: its statements, variables and functions.

use base::{Name, PagedArena, Result, Span, limits};
use smallvec::{SmallVec, smallvec};

use crate::{Arguments, Expr, ExprData, Exprs, Purity, Type, Types};

base::handle! {
    pub struct Variable;
    pub struct Function;
}

/// A checked translation unit. Its constants and resources are made in `module` as they are checked.
#[derive(Clone, Default)]
pub struct Tree {
    pub module: ir::Module,
    pub types: Types,
    pub exprs: Exprs,
    pub variables: PagedArena<Variable, VariableData>,
    pub functions: PagedArena<Function, FunctionData>,
    /// What initialises the globals, run in order before an entry point's function.
    pub initializers: Vec<Stmt>,
    /// Whether no arithmetic may be fused or reordered.
    pub is_precise: bool,
    /// Whether any variable, field or function is `precise`. Without one, nothing looks for what feeds them.
    pub mentions_precise: bool,
    pub conventions: Conventions,
}

/// Where the languages give one tree different meanings. The default is GLSL's.
#[derive(Clone, Copy, Default)]
pub struct Conventions {
    /// Whether `a[i] += e` evaluates `e` before `i`.
    pub evaluates_operand_first: bool,
    /// Whether the arguments of a call are evaluated from the last to the first.
    pub evaluates_arguments_backwards: bool,
    /// Whether a stage's output is passed as a place, not copied in and out. Only the arrays of a mesh shader can be
    /// passed in HLSL, and other invocations are writing those too.
    pub shares_outputs: bool,
    /// Whether a local that is never assigned stands for its first value. The meaning is the same, and an optimiser has a
    /// sixth less to go through, but text would read worse.
    pub forwards_locals: bool,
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
    /// A chain of `else if`s that is too long to nest, and its last `else`. [`StmtKind::chain`] makes it.
    Chain(Vec<Branch>, Vec<Stmt>),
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

/// One `if` of a chain.
#[derive(Clone, Debug)]
pub struct Branch {
    pub condition: Expr,
    pub body: Vec<Stmt>,
    pub hint: ir::Flags,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum LoopTest {
    Never,
    Before(Expr),
    After(Expr),
}

#[derive(Clone, Debug)]
pub struct SwitchCase {
    /// Of the selector's type. `None` is `default`.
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
    /// Whether any code may change it. The checker must set this for an `in` parameter, which is otherwise a value,
    /// and for the locals of a function that needs places.
    pub is_written: bool,
    /// Whether the arithmetic that feeds it must be neither fused nor reordered.
    pub is_precise: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    Local,
    Parameter(Direction),
    Global(ir::Global),
    /// A member of a block that has no name of its own, such as a `cbuffer`, or an element of an array.
    Member(ir::Global, u32),
    /// A buffer, or an array of them, whose value is the global's pointer.
    Buffer(ir::Global),
    /// Known or specializable.
    Constant(ir::Const),
    /// Each lane, element or field is a variable of its own.
    Parts(Vec<Variable>),
    /// An array, of which this variable describes one element. The globals under it are arrays, indexed alike.
    Interleaved(Variable),
    /// Another variable, converted to and from this one's type unless the two are lowered alike.
    Converted(Variable),
    /// Arrays of arrays, stored as this variable: one array of all their innermost elements.
    Linear(Variable),
    /// An output position, whose second lane is negated as it is stored.
    Mirrored(Variable),
    /// A variable whose matrices are [kept transposed](crate::Field::is_transposed).
    Transposed(Variable),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
    /// The argument's own place, as `this` is.
    Reference,
}

pub type Parameters = SmallVec<[Variable; 4]>;

#[derive(Clone, Debug)]
pub struct FunctionData {
    pub name: Name,
    pub parameters: Parameters,
    pub result: Type,
    /// `None` while it is only declared.
    pub body: Option<Vec<Stmt>>,
    pub hint: ir::Flags,
    /// Whether it matters where its arguments live, as it does to an atomic operation or to the interpolation of an
    /// input. Arguments in memory that the invocation does not own are then passed as places, not copied.
    pub needs_places: bool,
    /// Whether its result is `precise`.
    pub is_precise: bool,
    pub span: Span,
}

impl VariableData {
    pub fn new(name: impl Into<Name>, ty: Type, storage: Storage, span: Span) -> Self {
        Self { name: name.into(), ty, storage, is_const: false, is_written: false, is_precise: false, span }
    }

    pub(crate) fn purity(&self) -> Purity {
        if let Storage::Constant(_) = self.storage {
            Purity::Constant
        } else {
            Purity::Harmless
        }
    }

    /// How a parameter is passed; `In` for any other variable.
    pub fn direction(&self) -> Direction {
        if let Storage::Parameter(direction) = self.storage {
            direction
        } else {
            Direction::In
        }
    }
}

impl FunctionData {
    pub fn new(name: impl Into<Name>, parameters: impl Into<Parameters>, result: Type, span: Span) -> Self {
        let parameters = parameters.into();
        let hint = ir::Flags::empty();
        Self { name: name.into(), parameters, result, body: None, hint, needs_places: false, is_precise: false, span }
    }
}

impl StmtKind {
    /// Runs the first of `branches` whose condition holds, or else `otherwise`.
    pub fn chain(mut branches: Vec<Branch>, mut otherwise: Vec<Stmt>) -> Self {
        /// Nested branches are what a reader of the output expects, but each takes a level of every target's depth.
        const LONGEST_NESTED: usize = 32;

        if branches.len() > LONGEST_NESTED {
            return Self::Chain(branches, otherwise);
        }
        while let Some(Branch { condition, body, hint, span }) = branches.pop() {
            let kind = Self::If { condition, then: body, otherwise, hint };
            if branches.is_empty() {
                return kind;
            }
            otherwise = vec![Stmt { kind, span }];
        }
        Self::Block(otherwise)
    }

    /// The lists of statements that stand directly in this one.
    pub fn bodies(&self) -> SmallVec<[&[Stmt]; 2]> {
        match self {
            Self::Block(body) | Self::Loop { body, .. } => smallvec![&body[..]],
            Self::If { then, otherwise, .. } => smallvec![&then[..], &otherwise[..]],
            Self::Chain(branches, otherwise) => {
                branches.iter().map(|it| &it.body[..]).chain([&otherwise[..]]).collect()
            }
            Self::Switch { cases, .. } => cases.iter().map(|case| &case.body[..]).collect(),
            _ => SmallVec::new(),
        }
    }

    /// The expressions that stand directly in this statement.
    pub fn expressions(&self) -> Arguments {
        match *self {
            Self::Expr(expr) | Self::If { condition: expr, .. } | Self::Switch { selector: expr, .. } => {
                smallvec![expr]
            }
            Self::Declare(_, value) | Self::Return(value) => value.into_iter().collect(),
            Self::Chain(ref branches, _) => branches.iter().map(|branch| branch.condition).collect(),
            Self::Loop { test: LoopTest::Never, step, .. } => step.into_iter().collect(),
            Self::Loop { test: LoopTest::Before(test) | LoopTest::After(test), step, .. } => {
                step.into_iter().chain([test]).collect()
            }
            _ => Arguments::new(),
        }
    }
}

impl Tree {
    /// Makes room for what so many tokens usually come to.
    pub fn reserve_for(&mut self, tokens: usize) {
        self.exprs.reserve((tokens * 9 / 16).min(limits::EXPRESSION_COUNT.max));
        self.variables.reserve(tokens / 16);
        self.functions.reserve(tokens / 64);
        self.module.reserve_numbers(tokens / 32);
    }

    /// Makes the tree cheap to clone.
    pub fn freeze(&mut self) {
        self.exprs.freeze();
        self.variables.freeze();
        self.functions.freeze();
        self.types.structs.freeze();
        self.module.types.structs.freeze();
    }

    /// A plain scalar constant.
    pub fn number(&mut self, number: impl Into<ir::Number>, span: Span) -> Expr {
        let number = number.into();
        let constant = self.module.number(number);
        self.constant(constant, Type::of(number.scalar()), span)
    }

    pub fn lower_type(&mut self, ty: Type) -> ir::Type {
        self.types.lower(&mut self.module, ty)
    }

    /// The type of an array with a known length.
    pub fn array(&mut self, element: Type, length: u32) -> Result<Type> {
        let length = self.module.number(length);
        self.types.array(&mut self.module, element, Some(length))
    }
}

/// The lanes that a swizzle such as `xyz` names, with letters from one of the `sets`.
pub fn swizzle(letters: &str, sets: &[&[u8; 4]]) -> Option<ir::Lanes> {
    if letters.len() > 4 {
        return None;
    }
    let first = letters.as_bytes().first()?;
    let set = sets.iter().find(|set| set.contains(first))?;
    letters
        .bytes()
        .map(|letter| set.iter().position(|&it| it == letter).map(|lane| lane as u32))
        .collect()
}

impl std::ops::Index<Expr> for Tree {
    type Output = ExprData;

    #[inline]
    fn index(&self, expr: Expr) -> &ExprData {
        &self.exprs[expr]
    }
}
