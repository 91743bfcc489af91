//! The typed tree.

use base::{Name, PagedArena, Result, Span, limits};
use smallvec::{SmallVec, smallvec};

use crate::{Type, Types};

base::handle! {
    pub struct Expr;
    pub struct Variable;
    pub struct Function;
}

/// A checked translation unit. Its constants and resources are made in `module` as they are checked.
#[derive(Clone, Default)]
pub struct Tree {
    pub module: ir::Module,
    pub types: Types,
    pub exprs: PagedArena<Expr, ExprData>,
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
}

pub type Arguments = SmallVec<[Expr; 4]>;

#[derive(Clone, Debug)]
pub struct ExprData {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    pub purity: Purity,
    /// The height of the tree under it, which [`limits::EXPRESSION_DEPTH`] bounds. A chain such as `a + b - c` is
    /// walked by a loop, and so counts as one level: see [`ExprKind::leading_operand`].
    depth: u16,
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
#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(ir::Const),
    String(Name),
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
    Construct(Arguments),
    /// From any values, scalar by scalar and object by object.
    Flatten(Arguments),
    /// An IR operation. Unless it is one of the matrices' own, scalars are widened and matrices go vector by vector.
    Operation(ir::Op, Arguments),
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

#[derive(Clone, Debug)]
pub struct FunctionData {
    pub name: Name,
    pub parameters: Vec<Variable>,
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

    fn purity(&self) -> Purity {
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
    pub fn new(name: impl Into<Name>, parameters: Vec<Variable>, result: Type, span: Span) -> Self {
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

impl ExprKind {
    /// For a link of a chain such as `a + b - c`, the operand that holds the links before it.
    pub fn leading_operand(&self) -> Option<Expr> {
        match *self {
            Self::Convert(first) | Self::ShortCircuit(_, first, _) | Self::Comma(first, _) => Some(first),
            Self::Operation(_, ref operands) if operands.len() == 2 => Some(operands[0]),
            _ => None,
        }
    }

    pub fn operands(&self) -> Arguments {
        let mut operands = Arguments::new();
        self.visit_operands(|operand| operands.push(operand));
        operands
    }

    #[inline]
    fn visit_operands(&self, mut visit: impl FnMut(Expr)) {
        use ExprKind::*;
        let operands: &[Expr] = match *self {
            Constant(_) | String(_) | Variable(_) | Previous => return,
            Field(a, _) | Swizzle(a, _) | MatrixSwizzle(a, ..) | Dereference(a) | Convert(a) => &[a],
            Index(a, b) | Texel(a, b) | ShortCircuit(_, a, b) | Assign(a, b) | Comma(a, b) => &[a, b],
            Update { target, value, .. } => &[target, value],
            Conditional(a, b, c) => &[a, b, c],
            Construct(ref all)
            | Flatten(ref all)
            | Operation(_, ref all)
            | Call(_, ref all)
            | Intrinsic(_, ref all) => all,
        };
        for &operand in operands {
            visit(operand);
        }
    }
}

impl Tree {
    /// Makes room for what so many tokens usually come to.
    pub fn reserve_for(&mut self, tokens: usize) {
        self.exprs.reserve((tokens * 3 / 5).min(limits::EXPRESSION_COUNT.max));
        self.variables.reserve(tokens / 16);
    }

    /// Makes the tree cheap to clone.
    pub fn freeze(&mut self) {
        self.exprs.freeze();
        self.variables.freeze();
        self.functions.freeze();
        self.types.structs.freeze();
        self.module.types.structs.freeze();
    }

    /// Adds an expression. An intrinsic counts as [`Purity::Writing`].
    pub fn add(&mut self, kind: ExprKind, ty: Type, span: Span) -> Result<Expr> {
        let purity = match kind {
            ExprKind::Variable(variable) => self.variables[variable].purity(),
            ExprKind::Previous => Purity::Harmless,
            ExprKind::Dereference(_) | ExprKind::Texel(..) => Purity::Reading,
            ExprKind::Index(_, operand) if self[operand].purity != Purity::Constant => Purity::Reading,
            ExprKind::Operation(op, ref all) if !is_harmless(op, all.last().map(|&last| &self[last])) => {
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
        let leading = kind.leading_operand();
        kind.visit_operands(|operand| {
            let data = &self[operand];
            let continues_chain = leading == Some(operand) && data.kind.leading_operand().is_some();
            depth = depth.max(data.depth + u16::from(!continues_chain));
            purity = purity.max(data.purity);
        });
        self.push(ExprData { kind, ty, span, purity, depth })
    }

    /// Adds an [`ExprKind::Operation`].
    pub fn operation(&mut self, op: ir::Op, operands: &[Expr], ty: Type, span: Span) -> Result<Expr> {
        let &[left, right] = operands else { return self.add(ExprKind::Operation(op, operands.into()), ty, span) };
        // A quarter of all expressions are these, which are spared the general rules.
        let (first, second) = (&self[left], &self[right]);
        let own = if is_harmless(op, Some(second)) { Purity::Constant } else { Purity::Reading };
        let purity = own.max(first.purity).max(second.purity);
        let depth = (first.depth + u16::from(first.kind.leading_operand().is_none())).max(second.depth + 1);
        let kind = ExprKind::Operation(op, Arguments::from_buf_and_len([left, right, left, right], 2));
        self.push(ExprData { kind, ty, span, purity, depth })
    }

    #[inline(always)]
    fn push(&mut self, data: ExprData) -> Result<Expr> {
        limits::EXPRESSION_DEPTH.check(data.depth.into(), data.span)?;
        limits::EXPRESSION_COUNT.check(self.exprs.len(), data.span)?;
        Ok(self.exprs.push(data))
    }

    /// The expression that names `variable`.
    #[inline]
    pub fn read(&mut self, variable: Variable, span: Span) -> Result<Expr> {
        let data = &self.variables[variable];
        self.push(ExprData { kind: ExprKind::Variable(variable), ty: data.ty, span, purity: data.purity(), depth: 0 })
    }

    #[inline]
    pub fn constant(&mut self, constant: ir::Const, ty: Type, span: Span) -> Expr {
        self.exprs
            .push(ExprData { kind: ExprKind::Constant(constant), ty, span, purity: Purity::Constant, depth: 0 })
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

fn is_harmless(op: ir::Op, last: Option<&ExprData>) -> bool {
    use ir::Op::*;
    match op {
        Div | Rem | Mod => {
            last.is_some_and(|it| it.purity == Purity::Constant || it.ty.scalar().is_some_and(ir::Scalar::is_float))
        }
        _ => last.is_some(),
    }
}

impl std::ops::Index<Expr> for Tree {
    type Output = ExprData;

    #[inline]
    fn index(&self, expr: Expr) -> &ExprData {
        &self.exprs[expr]
    }
}
