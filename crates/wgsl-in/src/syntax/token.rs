//! Tokens, keywords and reserved words.

use base::{Span, Symbol};

use super::tree::Binary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Identifier(Symbol),
    Number,
    /// A word that the specification keeps for the future, or one that starts with two underscores.
    Reserved,
    End,
    Operator(Binary),
    /// An operator and `=`, such as `+=`.
    Compound(Binary),
    /// A `<` that the lexer has found to open template arguments.
    TemplateStart,
    TemplateEnd,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Arrow,
    At,
    Bang,
    Colon,
    Comma,
    Decrement,
    Dot,
    Equals,
    Increment,
    Semicolon,
    Tilde,
    Underscore,
    Alias,
    Break,
    Case,
    Const,
    ConstAssert,
    Continue,
    Continuing,
    Default,
    Diagnostic,
    Discard,
    Else,
    Enable,
    False,
    Fn,
    For,
    If,
    Let,
    Loop,
    Override,
    Requires,
    Return,
    Struct,
    Switch,
    True,
    Var,
    While,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// What `word` is, unless it is free to be an identifier.
pub fn keyword(word: &str) -> Option<Kind> {
    Some(match word {
        "_" => Kind::Underscore,
        "alias" => Kind::Alias,
        "break" => Kind::Break,
        "case" => Kind::Case,
        "const" => Kind::Const,
        "const_assert" => Kind::ConstAssert,
        "continue" => Kind::Continue,
        "continuing" => Kind::Continuing,
        "default" => Kind::Default,
        "diagnostic" => Kind::Diagnostic,
        "discard" => Kind::Discard,
        "else" => Kind::Else,
        "enable" => Kind::Enable,
        "false" => Kind::False,
        "fn" => Kind::Fn,
        "for" => Kind::For,
        "if" => Kind::If,
        "let" => Kind::Let,
        "loop" => Kind::Loop,
        "override" => Kind::Override,
        "requires" => Kind::Requires,
        "return" => Kind::Return,
        "struct" => Kind::Struct,
        "switch" => Kind::Switch,
        "true" => Kind::True,
        "var" => Kind::Var,
        "while" => Kind::While,
        _ if word.starts_with("__") || is_reserved(word) => Kind::Reserved,
        _ => return None,
    })
}

#[rustfmt::skip]
fn is_reserved(word: &str) -> bool {
    matches!(word,
        "NULL" | "Self" | "abstract" | "active" | "alignas" | "alignof" | "as" | "asm" | "asm_fragment" | "async"
        | "attribute" | "auto" | "await" | "become" | "cast" | "catch" | "class" | "co_await" | "co_return"
        | "co_yield" | "coherent" | "column_major" | "common" | "compile" | "compile_fragment" | "concept"
        | "const_cast" | "consteval" | "constexpr" | "constinit" | "crate" | "debugger" | "decltype" | "delete"
        | "demote" | "demote_to_helper" | "do" | "dynamic_cast" | "enum" | "explicit" | "export" | "extends" | "extern"
        | "external" | "fallthrough" | "filter" | "final" | "finally" | "friend" | "from" | "fxgroup" | "get" | "goto"
        | "groupshared" | "highp" | "impl" | "implements" | "import" | "inline" | "instanceof" | "interface" | "layout"
        | "lowp" | "macro" | "macro_rules" | "match" | "mediump" | "meta" | "mod" | "module" | "move" | "mut"
        | "mutable" | "namespace" | "new" | "nil" | "noexcept" | "noinline" | "nointerpolation" | "non_coherent"
        | "noncoherent" | "noperspective" | "null" | "nullptr" | "of" | "operator" | "package" | "packoffset"
        | "partition" | "pass" | "patch" | "pixelfragment" | "precise" | "precision" | "premerge" | "priv"
        | "protected" | "pub" | "public" | "readonly" | "ref" | "regardless" | "register" | "reinterpret_cast"
        | "require" | "resource" | "restrict" | "self" | "set" | "shared" | "sizeof" | "smooth" | "snorm" | "static"
        | "static_assert" | "static_cast" | "std" | "subroutine" | "super" | "target" | "template" | "this"
        | "thread_local" | "throw" | "trait" | "try" | "type" | "typedef" | "typeid" | "typename" | "typeof" | "union"
        | "unless" | "unorm" | "unsafe" | "unsized" | "use" | "using" | "varying" | "virtual" | "volatile" | "wgsl"
        | "where" | "with" | "writeonly" | "yield")
}
