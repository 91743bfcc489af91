//! What the parser knows of each spelling, which it works out once.

use crate::syntax::Modifiers;
use crate::{Options, objects, scalars};

/// What a name stands for, as far as the grammar depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Value,
    Type,
    TypeTemplate,
    /// A function or a variable.
    ValueTemplate,
}

/// What the grammar may ask about a spelling, so that it compares few strings.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// What it names where the parser stands.
    pub kind: NameKind,
    pub modifier: Option<Modifiers>,
    pub is_keyword: bool,
    /// Whether nothing may be called so.
    pub is_reserved: bool,
    /// Whether it means nothing to the grammar, in any dialect.
    pub is_ordinary: bool,
}

impl<'a> Word<'a> {
    /// For a token that is no word.
    pub const NONE: Self = Self {
        text: "",
        kind: NameKind::Value,
        modifier: None,
        is_keyword: false,
        is_reserved: false,
        is_ordinary: false,
    };

    pub fn new(text: &'a str, options: &Options) -> Self {
        // Numbers are spellings too, and many.
        if text.starts_with(|first: char| first.is_ascii_digit()) {
            return Self { text, ..Self::NONE };
        }
        // So are the user's names. No keyword, modifier or numeric type starts with a capital.
        if text.starts_with(|first: char| first.is_ascii_uppercase()) {
            return Self { text, kind: built_in_kind(text, options), is_ordinary: true, ..Self::NONE };
        }
        let is_strict = !options.rules().has_few_keywords;
        let numeric = scalars::named(text, options);
        let modifier = modifier(text);
        let standing = standing(text);
        let is_keyword = standing == Standing::Keyword || standing == Standing::StrictKeyword && is_strict;
        Self {
            text,
            kind: if numeric.is_some() { NameKind::Type } else { built_in_kind(text, options) },
            modifier,
            is_keyword,
            is_reserved: is_keyword || is_strict && numeric.is_some_and(|ty| ty.shape() != sema::Shape::Scalar),
            is_ordinary: modifier.is_none() && (standing == Standing::Name || numeric.is_some()),
        }
    }
}

/// How freely a word can be a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Keyword,
    /// glslang lets it be a name.
    StrictKeyword,
    /// A name that has a meaning in some places.
    Contextual,
    Name,
}

fn standing(word: &str) -> Standing {
    match word {
        "break" | "case" | "cbuffer" | "class" | "const" | "continue" | "default" | "discard" | "do" | "else"
        | "enum" | "extern" | "false" | "for" | "groupshared" | "if" | "in" | "inline" | "inout" | "namespace"
        | "out" | "return" | "static" | "struct" | "switch" | "tbuffer" | "true" | "typedef" | "uniform" | "while" => {
            Standing::Keyword
        }
        "bool" | "centroid" | "column_major" | "double" | "export" | "float" | "goto" | "half" | "int" | "line"
        | "lineadj" | "linear" | "nointerpolation" | "noperspective" | "operator" | "point" | "register"
        | "row_major" | "shared" | "sizeof" | "snorm" | "template" | "this" | "triangle" | "triangleadj"
        | "typename" | "union" | "unorm" | "unsigned" | "using" | "void" | "volatile" => Standing::StrictKeyword,
        "auto" | "decltype" | "__decltype" | "interface" | "layout" | "static_assert" | "_Static_assert" => {
            Standing::Contextual
        }
        _ => Standing::Name,
    }
}

/// What a name is until the source declares it.
fn built_in_kind(name: &str, options: &Options) -> NameKind {
    match name {
        "vector" | "matrix" | "integral_constant" | "Literal" | "SpirvType" | "SpirvOpaqueType" | "ext_result_id"
        | "ext_type" => NameKind::TypeTemplate,
        "RayDesc" | "BuiltInTriangleIntersectionAttributes" => NameKind::Type,
        "static_cast" | "RawBufferLoad" | "RawBufferStore" | "static_pointer_cast" | "reinterpret_pointer_cast" => {
            NameKind::ValueTemplate
        }
        _ if objects::class_named(objects::modern_name(name, options)).is_some() => NameKind::TypeTemplate,
        _ => NameKind::Value,
    }
}

/// Most of these are no keywords, and count only before a type.
fn modifier(word: &str) -> Option<Modifiers> {
    Some(match word {
        "const" | "constexpr" => Modifiers::CONST,
        "static" => Modifiers::STATIC,
        "uniform" => Modifiers::UNIFORM,
        "extern" => Modifiers::EXTERN,
        "groupshared" => Modifiers::GROUPSHARED,
        "in" => Modifiers::IN,
        "out" => Modifiers::OUT,
        "inout" => Modifiers::IN | Modifiers::OUT,
        "precise" => Modifiers::PRECISE,
        "row_major" => Modifiers::ROW_MAJOR,
        "column_major" => Modifiers::COLUMN_MAJOR,
        "snorm" => Modifiers::SNORM,
        "unorm" => Modifiers::UNORM,
        "globallycoherent" | "reordercoherent" => Modifiers::COHERENT,
        "export" => Modifiers::EXPORT,
        "linear" | "center" => Modifiers::LINEAR,
        "centroid" => Modifiers::CENTROID,
        "nointerpolation" => Modifiers::NO_INTERPOLATION,
        "noperspective" => Modifiers::NO_PERSPECTIVE,
        "sample" => Modifiers::SAMPLE,
        "point" => Modifiers::POINT,
        "line" => Modifiers::LINE,
        "triangle" => Modifiers::TRIANGLE,
        "lineadj" => Modifiers::LINE_ADJACENCY,
        "triangleadj" => Modifiers::TRIANGLE_ADJACENCY,
        "vertices" => Modifiers::VERTICES,
        "indices" => Modifiers::INDICES,
        "primitives" => Modifiers::PRIMITIVES,
        "payload" => Modifiers::PAYLOAD,
        "inline" => Modifiers::INLINE,
        // These are accepted, and mean nothing to a shader.
        "shared" | "volatile" => Modifiers::empty(),
        _ => return None,
    })
}
