//! The syntax tree. Types are expressions, as in the grammar, and lists are ranges of shared pools.

use std::marker::PhantomData;
use std::ops::Index;

use base::{Arena, HashSet, Interner, Severity, SideTable, Span, Symbol};
use ir::Number;

base::handle! {
    /// An [`Expression`].
    pub struct Expr;
    /// A module-scope [`Declaration`].
    pub struct Decl;
    /// A parameter, or a declaration in a function.
    pub struct Local;
}

/// A whole shader.
#[derive(Default)]
pub struct Tree {
    pub names: Interner,
    /// Those that `enable` directives name.
    pub extensions: Vec<Extension>,
    /// The `diagnostic` directives.
    pub filters: List<Attribute>,
    pub declarations: Arena<Decl, Declaration>,
    /// The module-scope declaration of each name.
    pub globals: SideTable<Symbol, Option<Decl>>,
    /// The names that a statement with a syntax error may have meant to declare. None is reported as unknown.
    pub excused: HashSet<Symbol>,
    pub expressions: Arena<Expr, Expression>,
    pub arguments: Pool<Expr>,
    pub attributes: Pool<Attribute>,
    pub statements: Pool<Statement>,
    pub arms: Pool<Arm>,
    pub clauses: Pool<Clause>,
    pub fields: Pool<Field>,
    pub mentions: Pool<Identifier>,
}

/// What an `enable` directive may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    F16,
    Subgroups,
    ClipDistances,
    DualSourceBlending,
    PrimitiveIndex,
    MeshShader,
    /// This and the next two are never required, since older versions of wgpu have the features without them.
    BindingArray,
    RayQuery,
    VertexReturn,
}

impl Extension {
    /// In the order of the variants.
    pub const ALL: [(&str, Self); 9] = [
        ("f16", Self::F16),
        ("subgroups", Self::Subgroups),
        ("clip_distances", Self::ClipDistances),
        ("dual_source_blending", Self::DualSourceBlending),
        ("primitive_index", Self::PrimitiveIndex),
        ("wgpu_mesh_shader", Self::MeshShader),
        ("wgpu_binding_array", Self::BindingArray),
        ("wgpu_ray_query", Self::RayQuery),
        ("wgpu_ray_query_vertex_return", Self::VertexReturn),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Clone, Copy)]
pub struct Identifier {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Expression {
    pub kind: ExprKind,
    pub span: Span,
    /// How far the checker must recurse for it.
    pub depth: u32,
}

#[derive(Clone, Copy)]
pub enum ExprKind {
    Literal(Number),
    /// A literal without a suffix, as an `i64` or an `f64`.
    Abstract(Number),
    Local(Local),
    /// A module-scope or predeclared name, with its template arguments.
    Name(Symbol, List<Expr>),
    Call(Expr, List<Expr>),
    Unary(Unary, Expr),
    Binary(Binary, Expr, Expr),
    Index(Expr, Expr),
    Member(Expr, Symbol),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    Complement,
    AddressOf,
    Dereference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    LogicalAnd,
    LogicalOr,
}

impl Binary {
    pub fn spelling(self) -> &'static str {
        ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">=", "&&", "||"]
            [self as usize]
    }

    pub fn is_comparison(self) -> bool {
        use Binary::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
        matches!(self, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
    }
}

#[derive(Clone, Copy)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub arguments: List<Expr>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AttributeKind {
    Align,
    Binding,
    BlendSource,
    BuiltIn,
    Compute,
    Fragment,
    Group,
    Id,
    Interpolate,
    Invariant,
    Location,
    Mesh,
    MustUse,
    Payload,
    PerPrimitive,
    Size,
    Task,
    Vertex,
    WorkgroupSize,
    /// A rule, and how to report it, if at all.
    Diagnostic(Symbol, Option<Severity>),
}

#[derive(Clone, Copy)]
pub struct Block {
    pub attributes: List<Attribute>,
    pub statements: List<Statement>,
}

#[derive(Clone, Copy)]
pub struct Statement {
    pub kind: StatementKind,
    pub attributes: List<Attribute>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum StatementKind {
    Block(Block),
    Declare(Local, Variable),
    Assign(Expr, Option<Binary>, Expr),
    /// `++` or `--`.
    Step(Expr, Binary),
    /// An assignment to `_`.
    Ignore(Expr),
    Call(Expr),
    Assert(Expr),
    /// The `if` and each `else if`, and then the `else`.
    If(List<Arm>, Block),
    Switch(Expr, List<Attribute>, List<Clause>),
    /// Also `while` and `for`, whose initializer comes before it in a block around both.
    Loop {
        condition: Option<Expr>,
        body: Block,
        continuing: Block,
        break_if: Option<Expr>,
    },
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

/// A condition of an `if` or an `else if`, and its block.
#[derive(Clone, Copy)]
pub struct Arm {
    pub condition: Expr,
    pub body: Block,
    pub span: Span,
}

/// One body of a `switch`, with all that selects it.
#[derive(Clone, Copy)]
pub struct Clause {
    pub selectors: List<Expr>,
    pub is_default: bool,
    pub body: Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Const,
    Let,
    Override,
    Var,
}

/// A `var`, `let`, `const` or `override`. It has a type or an initializer, or both.
#[derive(Clone, Copy)]
pub struct Variable {
    pub keyword: Keyword,
    pub name: Identifier,
    /// The address space and the access mode.
    pub template: List<Expr>,
    pub ty: Option<Expr>,
    pub initializer: Option<Expr>,
}

/// A member or a parameter.
#[derive(Clone, Copy)]
pub struct Field {
    pub attributes: List<Attribute>,
    pub name: Identifier,
    pub ty: Expr,
}

/// Its parameters are its first [`Local`]s.
pub struct Function {
    pub name: Identifier,
    pub parameters: List<Field>,
    pub result: Option<Expr>,
    pub result_attributes: List<Attribute>,
    /// Whether a syntax error has cost it a statement.
    pub is_incomplete: bool,
    pub body: Block,
}

pub struct Declaration {
    pub kind: DeclarationKind,
    pub attributes: List<Attribute>,
    /// Every use in it of a name that is not local.
    pub mentions: List<Identifier>,
}

pub enum DeclarationKind {
    Variable(Variable),
    Alias(Identifier, Expr),
    Struct(Identifier, List<Field>),
    Function(Function),
    Assert(Expr),
}

/// A range of the tree's [`Pool`] of `T`s. Indexing the tree with it gives a slice.
#[derive(Clone, Copy)]
pub struct List<T> {
    start: u32,
    end: u32,
    item: PhantomData<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { start: 0, end: 0, item: PhantomData }
    }
}

impl<T> List<T> {
    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }
}

/// Holds lists, which may nest while they are being made.
pub struct Pool<T> {
    /// The finished lists, one after another.
    items: Vec<T>,
    /// The items of the unfinished lists, the innermost last.
    open: Vec<T>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), open: Vec::new() }
    }
}

impl<T: Copy> Pool<T> {
    fn reserve(&mut self, count: usize) {
        self.items.reserve(count);
        self.open.reserve(count.min(16));
    }

    /// Starts a list, which [`Self::end`] takes the result to finish.
    pub fn begin(&self) -> usize {
        self.open.len()
    }

    pub fn push(&mut self, item: T) {
        self.open.push(item);
    }

    pub fn end(&mut self, mark: usize) -> List<T> {
        let start = self.items.len() as u32;
        if mark < self.open.len() {
            self.items.extend_from_slice(&self.open[mark..]);
            self.open.truncate(mark);
        }
        List { start, end: self.items.len() as u32, item: PhantomData }
    }
}

macro_rules! pools {
    ($($item:ident $pool:ident,)*) => {$(
        impl Index<List<$item>> for Tree {
            type Output = [$item];

            fn index(&self, list: List<$item>) -> &[$item] {
                &self.$pool.items[list.start as usize..list.end as usize]
            }
        }
    )*};
}

pools! {
    Expr arguments, Attribute attributes, Statement statements, Arm arms, Clause clauses, Field fields,
    Identifier mentions,
}

impl Index<Expr> for Tree {
    type Output = Expression;

    fn index(&self, expr: Expr) -> &Expression {
        &self.expressions[expr]
    }
}

impl Tree {
    /// Makes room for what so many tokens usually come to, since small shaders spend much of their time growing lists.
    pub fn reserve_for(&mut self, tokens: usize) {
        self.expressions.reserve(tokens / 2);
        self.declarations.reserve((tokens / 16).min(32));
        self.arguments.reserve(tokens / 6);
        self.attributes.reserve((tokens / 12).min(32));
        self.statements.reserve(tokens / 12);
        self.mentions.reserve(tokens / 4);
    }

    /// How many items the unfinished lists have, but for the mentions, which count even in what is abandoned.
    pub fn open_lists(&self) -> [usize; 6] {
        let Self { arguments, attributes, statements, arms, clauses, fields, .. } = self;
        [arguments.begin(), attributes.begin(), statements.begin(), arms.begin(), clauses.begin(), fields.begin()]
    }

    /// Drops what has been added to them since [`Self::open_lists`].
    pub fn abandon_lists(&mut self, [arguments, attributes, statements, arms, clauses, fields]: [usize; 6]) {
        self.arguments.open.truncate(arguments);
        self.attributes.open.truncate(attributes);
        self.statements.open.truncate(statements);
        self.arms.open.truncate(arms);
        self.clauses.open.truncate(clauses);
        self.fields.open.truncate(fields);
    }

    pub fn attribute(&self, list: List<Attribute>, kind: AttributeKind) -> Option<&Attribute> {
        self[list].iter().find(|attribute| attribute.kind == kind)
    }

    /// The module-scope declarations that `decl` names, with the place of each mention.
    pub fn dependencies(&self, decl: Decl) -> impl Iterator<Item = (Decl, Identifier)> {
        self[self.declarations[decl].mentions]
            .iter()
            .filter_map(|&name| Some((self.globals[name.symbol]?, name)))
    }
}
