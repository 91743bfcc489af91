//! The tokens that the preprocessor hands to a parser.

use base::{Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// Where the user wrote it; for a token from a macro's body, where the macro was used.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word(Symbol),
    /// A preprocessing number as it is spelt, suffix and all. As in C, `1.xxx` is one of these.
    Number(Symbol),
    /// What stands between the quotes, with its escapes as they are spelt. Likewise a character.
    String(Symbol),
    Character(Symbol),
    Punctuation(Punctuation),
    /// Starts a `#pragma`, `#version` or `#extension` line that the parser must act on. The line's tokens follow, not
    /// expanded, then [`Self::EndOfDirective`].
    Directive(Directive),
    EndOfDirective,
    /// The last token, and only the last.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Pragma,
    Version,
    Extension,
}

macro_rules! punctuation {
    ($($name:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Punctuation {
            $($name,)*
        }

        impl Punctuation {
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                }
            }
        }
    };
}

punctuation! {
    LeftParen "(" RightParen ")" LeftBracket "[" RightBracket "]" LeftBrace "{" RightBrace "}"
    Dot "." Ellipsis "..." Comma "," Colon ":" ColonColon "::" Semicolon ";" Question "?" Arrow "->"
    Plus "+" Minus "-" Star "*" Slash "/" Percent "%" PlusPlus "++" MinusMinus "--"
    Amp "&" Pipe "|" Caret "^" Tilde "~" Bang "!" AmpAmp "&&" PipePipe "||" CaretCaret "^^"
    Less "<" Greater ">" LessEqual "<=" GreaterEqual ">=" EqualEqual "==" BangEqual "!="
    ShiftLeft "<<" ShiftRight ">>" Equal "="
    PlusEqual "+=" MinusEqual "-=" StarEqual "*=" SlashEqual "/=" PercentEqual "%="
    AmpEqual "&=" PipeEqual "|=" CaretEqual "^=" ShiftLeftEqual "<<=" ShiftRightEqual ">>="
    Hash "#" HashHash "##"
}
