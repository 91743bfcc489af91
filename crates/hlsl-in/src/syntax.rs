//! The untyped syntax tree. A template is kept in this form, and checked again for each instantiation.
//!
//! Its nodes lie in one arena, and own nothing.

use base::{Span, Symbol};
use preprocess::Punctuation;

/// A name, and where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

/// A name that may be qualified, as in `::outer::Inner<int>::value`.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    /// The last one.
    pub name: Ident,
    /// Nearly every path is a name alone, and stays small for it.
    pub rest: Option<&'a PathRest<'a>>,
}

/// What stands around the last name of a [`Path`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PathRest<'a> {
    pub is_global: bool,
    pub qualifiers: &'a [Segment<'a>],
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
}

/// One part of a [`Path`]. Empty angle brackets are not the same as none.
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub name: Ident,
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument<'a> {
    Type(TypeName<'a>),
    Value(&'a Expr<'a>),
}

bitflags::bitflags! {
    /// The words before a type. The parser takes any of them anywhere, and the checker refuses what is misplaced.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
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
    /// The order that `row_major` or `column_major` asks for, in the IR's terms, in which HLSL's rows are columns.
    pub fn written_order(self) -> Option<ir::MatrixOrder> {
        self.order(Self::ROW_MAJOR, Self::COLUMN_MAJOR)
    }

    /// Likewise that of the `#pragma pack_matrix` in force.
    pub fn packed_order(self) -> Option<ir::MatrixOrder> {
        self.order(Self::PACK_ROWS, Self::PACK_COLUMNS)
    }

    fn order(self, by_rows: Self, by_columns: Self) -> Option<ir::MatrixOrder> {
        if self.contains(by_rows) {
            Some(ir::MatrixOrder::ColumnMajor)
        } else if self.contains(by_columns) {
            Some(ir::MatrixOrder::RowMajor)
        } else {
            None
        }
    }

    pub const INTERPOLATION: Self = Self::LINEAR
        .union(Self::CENTROID)
        .union(Self::NO_INTERPOLATION)
        .union(Self::NO_PERSPECTIVE)
        .union(Self::SAMPLE);
}

/// A type as it is written before a name.
#[derive(Clone, Copy, Debug)]
pub struct TypeName<'a> {
    pub kind: TypeKind<'a>,
    pub modifiers: Modifiers,
    /// Those of a type that declares no name, as in a cast.
    pub dimensions: Dimensions<'a>,
    pub span: Span,
}

/// The lengths of arrays, outermost first. `[]` is `None`.
pub type Dimensions<'a> = &'a [Option<&'a Expr<'a>>];

#[derive(Clone, Copy, Debug)]
pub enum TypeKind<'a> {
    Named(Path<'a>),
    /// `unsigned` alone.
    Unsigned,
    Auto,
    /// `decltype(…)`.
    Of(&'a Expr<'a>),
    Struct(&'a Struct<'a>),
    Enum(&'a Enum<'a>),
}

/// A `struct`, a `class` or an `interface`, which do not differ.
#[derive(Clone, Copy, Debug)]
pub struct Struct<'a> {
    /// With arguments, it specializes a template.
    pub name: Option<Segment<'a>>,
    pub bases: &'a [TypeName<'a>],
    /// `None` where the struct is only named.
    pub members: Option<&'a [Declaration<'a>]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub name: Option<Ident>,
    pub is_scoped: bool,
    pub underlying: Option<TypeName<'a>>,
    pub values: Option<&'a [(Ident, Option<&'a Expr<'a>>)]>,
}

/// `[name(…)]`, `[[namespace::name(…)]]`, or one item of `layout(…)`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub origin: AttributeOrigin,
    pub name: Ident,
    pub arguments: Exprs<'a>,
}

/// The namespace of an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeOrigin {
    Plain,
    Vulkan,
    Layout,
    /// Of a namespace that means nothing here, so it is ignored.
    Foreign,
}

/// What may follow a declared name after colons.
#[derive(Clone, Copy, Debug)]
pub struct Annotations<'a> {
    pub semantic: Option<Ident>,
    pub register: Option<Register>,
    /// Only for Direct3D, where a struct of resources may have a register of each class.
    pub registers: &'a [Register],
    /// In bytes.
    pub pack_offset: Option<u32>,
    pub bits: Option<&'a Expr<'a>>,
    pub layout: &'a [Attribute<'a>],
}

/// What stands in `register(…)`, either part of which may be left out.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// The class, as a lower-case letter, and the number.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
    pub span: Span,
}

/// One of the names that a declaration declares, with what belongs to it alone.
#[derive(Clone, Copy, Debug)]
pub struct Declarator<'a> {
    /// Only a parameter may have none.
    pub name: Option<Path<'a>>,
    pub dimensions: Dimensions<'a>,
    pub annotations: &'a Annotations<'a>,
    pub initializer: Option<&'a Expr<'a>>,
    pub span: Span,
}

/// Variables, fields or aliases. It may have no declarators, as where only a struct is defined.
#[derive(Clone, Copy, Debug)]
pub struct Variables<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: TypeName<'a>,
    pub declarators: &'a [Declarator<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: TypeName<'a>,
    pub declarator: Declarator<'a>,
}

/// A prototype, or with a body a definition.
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub result: TypeName<'a>,
    pub path: Path<'a>,
    pub parameters: &'a [Parameter<'a>],
    /// Whether it is a method that leaves `this` alone.
    pub is_const: bool,
    pub annotations: &'a Annotations<'a>,
    pub body: Option<&'a [Stmt<'a>]>,
    /// The brace that opens the body.
    pub opening: Span,
}

/// A `cbuffer` or a `tbuffer`.
#[derive(Clone, Copy, Debug)]
pub struct Buffer<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub is_texture: bool,
    pub name: Option<Ident>,
    pub annotations: &'a Annotations<'a>,
    pub members: &'a [Declaration<'a>],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    pub name: Option<Ident>,
    /// That of a value; `None` for a type.
    pub ty: Option<TypeName<'a>>,
    pub default: Option<TemplateArgument<'a>>,
}

/// What can stand in a file, a namespace, a buffer or a struct, and most of it in a function too.
#[derive(Clone, Copy, Debug)]
pub enum Declaration<'a> {
    Variables(&'a Variables<'a>),
    Typedef(&'a Variables<'a>),
    Function(&'a Function<'a>),
    Buffer(&'a Buffer<'a>),
    Namespace(Option<Ident>, &'a [Declaration<'a>]),
    UsingNamespace(&'a Path<'a>),
    Using(&'a Path<'a>),
    Template(&'a [TemplateParameter<'a>], &'a Declaration<'a>),
    StaticAssert(&'a Expr<'a>, Option<Symbol>),
    Subobject(ir::SubobjectKind, Ident, &'a Expr<'a>),
    Empty,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
    /// How deep checking it will recurse.
    pub depth: u32,
}

pub type Exprs<'a> = &'a [&'a Expr<'a>];

/// What a number's suffix says of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    /// The number is as wide as can be, and its use settles its type.
    None,
    Half,
    /// The number has its final type.
    Typed,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Number(ir::Number, Suffix),
    String(&'a [Symbol]),
    /// A name without qualifiers or arguments, as most are.
    Word(Ident),
    Path(&'a Path<'a>),
    This,
    Member(&'a Expr<'a>, &'a Path<'a>),
    Index(&'a Expr<'a>, &'a Expr<'a>),
    Call(&'a Expr<'a>, Exprs<'a>),
    Construct(&'a TypeName<'a>, Exprs<'a>),
    Cast(&'a TypeName<'a>, &'a Expr<'a>),
    Prefix(Punctuation, &'a Expr<'a>),
    Postfix(Punctuation, &'a Expr<'a>),
    /// Assignments and the comma too.
    Binary(Punctuation, &'a Expr<'a>, &'a Expr<'a>),
    Conditional(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
    List(Exprs<'a>),
    SizeOf(&'a TemplateArgument<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub attributes: &'a [Attribute<'a>],
    pub span: Span,
}

/// That of an `if`, a loop or a `switch`, which may declare a variable.
#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    Expr(&'a Expr<'a>),
    Declaration(&'a Variables<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Expr(&'a Expr<'a>),
    Declaration(&'a Declaration<'a>),
    Block(&'a [Stmt<'a>]),
    /// An `if` and its `else if`s, of which only the first may declare a variable, and the last `else`.
    If(&'a [Branch<'a>], Option<&'a Stmt<'a>>),
    /// A `while` loop too.
    For {
        start: Option<&'a Stmt<'a>>,
        condition: Option<Condition<'a>>,
        step: Option<&'a Expr<'a>>,
        body: &'a Stmt<'a>,
    },
    DoWhile(&'a Stmt<'a>, &'a Expr<'a>),
    Switch(Condition<'a>, &'a Stmt<'a>),
    /// `None` is `default`.
    Case(Option<&'a Expr<'a>>),
    Break,
    Continue,
    Discard,
    Return(Option<&'a Expr<'a>>),
}

#[derive(Clone, Copy, Debug)]
pub struct Branch<'a> {
    /// Those of the first branch are its statement's.
    pub attributes: &'a [Attribute<'a>],
    pub condition: Condition<'a>,
    pub body: &'a Stmt<'a>,
    pub span: Span,
}

impl<'a> Path<'a> {
    /// That of the last name, which is what a message is about.
    pub fn span(&self) -> Span {
        self.name.span
    }

    /// Whether it starts with `::`.
    pub fn is_global(&self) -> bool {
        self.rest.is_some_and(|rest| rest.is_global)
    }

    pub fn qualifiers(&self) -> &'a [Segment<'a>] {
        self.rest.map_or(&[], |rest| rest.qualifiers)
    }

    pub fn last(&self) -> Segment<'a> {
        Segment { name: self.name, arguments: self.rest.and_then(|rest| rest.arguments) }
    }

    /// The name, if it has no qualifier and no arguments.
    pub fn as_plain(&self) -> Option<Ident> {
        self.rest.is_none().then_some(self.name)
    }

    pub fn is_unqualified(&self) -> bool {
        !self.is_global() && self.qualifiers().is_empty()
    }
}

impl From<Ident> for Path<'_> {
    fn from(name: Ident) -> Self {
        Self { name, rest: None }
    }
}

impl Annotations<'_> {
    pub const NONE: Self =
        Self { semantic: None, register: None, registers: &[], pack_offset: None, bits: None, layout: &[] };
}

impl<'a> Expr<'a> {
    pub fn as_path(&self) -> Option<Path<'a>> {
        match self.kind {
            ExprKind::Word(name) => Some(name.into()),
            ExprKind::Path(path) => Some(*path),
            _ => None,
        }
    }
}

impl Declarator<'_> {
    /// The declared name, without its qualifiers.
    pub fn ident(&self) -> Option<Ident> {
        self.name.as_ref().map(|path| path.name)
    }
}
