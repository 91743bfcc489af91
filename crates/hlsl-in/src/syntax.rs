//! The untyped syntax tree. A template is kept in this form, and checked again for each instantiation.

use base::{Span, Symbol};
use preprocess::Punctuation;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

/// A name that may be qualified, as in `::outer::Inner<int>::value`.
#[derive(Debug)]
pub struct Path {
    pub is_global: bool,
    pub qualifiers: Vec<Segment>,
    pub last: Segment,
}

#[derive(Debug)]
pub struct Segment {
    pub name: Ident,
    pub arguments: Option<Vec<TemplateArgument>>,
}

#[derive(Debug)]
pub enum TemplateArgument {
    Type(TypeName),
    Value(Expr),
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u64 {
        const CONST = 1 << 0;
        const STATIC = 1 << 1;
        const UNIFORM = 1 << 2;
        const EXTERN = 1 << 3;
        const GROUPSHARED = 1 << 4;
        const IN = 1 << 5;
        const OUT = 1 << 6;
        const PRECISE = 1 << 7;
        const ROW_MAJOR = 1 << 8;
        const COLUMN_MAJOR = 1 << 9;
        /// `#pragma pack_matrix` is in force.
        const PACK_ROWS = 1 << 10;
        const PACK_COLUMNS = 1 << 11;
        const UNSIGNED = 1 << 12;
        const SNORM = 1 << 13;
        const UNORM = 1 << 14;
        const COHERENT = 1 << 15;
        const EXPORT = 1 << 16;
        const LINEAR = 1 << 17;
        const CENTROID = 1 << 18;
        const NO_INTERPOLATION = 1 << 19;
        const NO_PERSPECTIVE = 1 << 20;
        const SAMPLE = 1 << 21;
        const POINT = 1 << 22;
        const LINE = 1 << 23;
        const TRIANGLE = 1 << 24;
        const LINE_ADJACENCY = 1 << 25;
        const TRIANGLE_ADJACENCY = 1 << 26;
        const VERTICES = 1 << 27;
        const INDICES = 1 << 28;
        const PRIMITIVES = 1 << 29;
        const PAYLOAD = 1 << 30;
        const INLINE = 1 << 31;
    }
}

impl Modifiers {
    pub const INTERPOLATION: Self = Self::LINEAR
        .union(Self::CENTROID)
        .union(Self::NO_INTERPOLATION)
        .union(Self::NO_PERSPECTIVE)
        .union(Self::SAMPLE);
}

#[derive(Debug)]
pub struct TypeName {
    pub kind: TypeKind,
    pub modifiers: Modifiers,
    /// Those of a type that declares no name, as in a cast.
    pub dimensions: Dimensions,
    pub span: Span,
}

pub type Dimensions = Vec<Option<Expr>>;

#[derive(Debug)]
pub enum TypeKind {
    Named(Path),
    /// `unsigned` alone.
    Unsigned,
    Auto,
    Of(Expr),
    Struct(Box<Struct>),
    Enum(Box<Enum>),
}

#[derive(Debug)]
pub struct Struct {
    /// With arguments, it specializes a template.
    pub name: Option<Segment>,
    pub bases: Vec<TypeName>,
    /// `None` where the struct is only named.
    pub members: Option<Vec<Declaration>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Option<Ident>,
    pub is_scoped: bool,
    pub underlying: Option<TypeName>,
    pub values: Option<Vec<(Ident, Option<Expr>)>>,
}

/// `[name(…)]`, `[[namespace::name(…)]]`, or one item of `layout(…)`.
#[derive(Debug)]
pub struct Attribute {
    pub origin: AttributeOrigin,
    pub name: Ident,
    pub arguments: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeOrigin {
    Plain,
    Vulkan,
    Layout,
    Foreign,
}

/// What may follow a declared name after colons.
#[derive(Debug, Default)]
pub struct Annotations {
    pub semantic: Option<Ident>,
    pub register: Option<Register>,
    /// In bytes.
    pub pack_offset: Option<u32>,
    pub bits: Option<Expr>,
    pub layout: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// The class, as a lower-case letter, and the number.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Declarator {
    /// Only a parameter may have none.
    pub name: Option<Path>,
    pub dimensions: Dimensions,
    pub annotations: Annotations,
    pub initializer: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Variables {
    pub attributes: Vec<Attribute>,
    pub ty: TypeName,
    pub declarators: Vec<Declarator>,
}

#[derive(Debug)]
pub struct Parameter {
    pub attributes: Vec<Attribute>,
    pub ty: TypeName,
    pub declarator: Declarator,
}

#[derive(Debug)]
pub struct Function {
    pub attributes: Vec<Attribute>,
    pub result: TypeName,
    pub name: Path,
    pub parameters: Vec<Parameter>,
    /// Whether it is a method that leaves `this` alone.
    pub is_const: bool,
    pub annotations: Annotations,
    pub body: Option<Vec<Stmt>>,
    /// The brace that opens the body.
    pub opening: Span,
}

/// A `cbuffer` or a `tbuffer`.
#[derive(Debug)]
pub struct Buffer {
    pub attributes: Vec<Attribute>,
    pub is_texture: bool,
    pub name: Option<Ident>,
    pub annotations: Annotations,
    pub members: Vec<Declaration>,
    pub span: Span,
}

#[derive(Debug)]
pub struct TemplateParameter {
    pub name: Option<Ident>,
    /// That of a value; `None` for a type.
    pub ty: Option<TypeName>,
    pub default: Option<TemplateArgument>,
}

#[derive(Debug)]
pub enum Declaration {
    Variables(Variables),
    Typedef(Variables),
    Function(Box<Function>),
    Buffer(Box<Buffer>),
    Namespace(Option<Ident>, Vec<Declaration>),
    UsingNamespace(Path),
    Using(Path),
    Template(Vec<TemplateParameter>, Box<Declaration>),
    StaticAssert(Expr, Option<Symbol>),
    Empty,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: Box<ExprKind>,
    pub span: Span,
    pub depth: u32,
}

/// What a number's suffix says of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    /// The number is as wide as can be, and its use settles its type.
    None,
    Half,
    /// The number has its final type.
    Typed,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(ir::Number, Suffix),
    String(SmallVec<[Symbol; 1]>),
    Name(Path),
    This,
    Member(Expr, Path),
    Index(Expr, Expr),
    Call(Expr, Vec<Expr>),
    Construct(Box<TypeName>, Vec<Expr>),
    Cast(Box<TypeName>, Expr),
    Prefix(Punctuation, Expr),
    Postfix(Punctuation, Expr),
    /// Assignments and the comma too.
    Binary(Punctuation, Expr, Expr),
    Conditional(Expr, Expr, Expr),
    List(Vec<Expr>),
    SizeOf(Box<TemplateArgument>),
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Condition {
    Expr(Expr),
    Declaration(Box<Variables>),
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    Declaration(Box<Declaration>),
    Block(Vec<Stmt>),
    If(Condition, Box<Stmt>, Option<Box<Stmt>>),
    /// A `while` loop too.
    For {
        start: Option<Box<Stmt>>,
        condition: Option<Condition>,
        step: Option<Expr>,
        body: Box<Stmt>,
    },
    DoWhile(Box<Stmt>, Expr),
    Switch(Condition, Box<Stmt>),
    /// `None` is `default`.
    Case(Option<Expr>),
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

impl Path {
    pub fn span(&self) -> Span {
        self.last.name.span
    }

    /// The name, if it has no qualifier and no arguments.
    pub fn as_plain(&self) -> Option<Ident> {
        (self.is_unqualified() && self.last.arguments.is_none()).then_some(self.last.name)
    }

    pub fn is_unqualified(&self) -> bool {
        !self.is_global && self.qualifiers.is_empty()
    }
}

impl From<Ident> for Path {
    fn from(name: Ident) -> Self {
        Self { is_global: false, qualifiers: Vec::new(), last: Segment { name, arguments: None } }
    }
}

impl Declarator {
    pub fn ident(&self) -> Option<Ident> {
        self.name.as_ref().map(|path| path.last.name)
    }
}
