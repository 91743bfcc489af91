//! The tokens that the preprocessor hands to a parser.

use base::{Interner, Span, Symbol};

/// A file with its includes read and its macros expanded.
#[derive(Clone)]
pub struct Unit {
    /// They end in [`TokenKind::End`].
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
}

impl Unit {
    /// Gives each token the symbol that its spelling has in another interner.
    pub(crate) fn translate(&mut self, from: &Interner, to: &mut Interner) {
        let in_directives = self.directives.iter_mut().flat_map(|line| &mut line.tokens);
        for token in self.tokens.iter_mut().chain(in_directives) {
            if let TokenKind::Word(symbol)
            | TokenKind::Number(symbol)
            | TokenKind::String(symbol)
            | TokenKind::Character(symbol) = &mut token.kind
            {
                *symbol = to.intern(&from[*symbol]);
            }
        }
    }
}

/// A line that the parser must act on.
#[derive(Clone)]
pub struct Directive {
    pub kind: DirectiveKind,
    pub span: Span,
    /// What follows its name, not expanded.
    pub tokens: Vec<Token>,
    /// How many of the unit's tokens come before it.
    pub position: usize,
}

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
    /// Only the preprocessor itself sees these.
    EndOfLine,
    /// The last token, and only the last.
    End,
}

impl TokenKind {
    /// Appends the token's spelling.
    pub(crate) fn spell(self, interner: &Interner, text: &mut String) {
        match self {
            Self::Word(symbol) | Self::Number(symbol) => text.push_str(&interner[symbol]),
            Self::String(symbol) => text.extend(["\"", &interner[symbol], "\""]),
            Self::Character(symbol) => text.extend(["'", &interner[symbol], "'"]),
            Self::Punctuation(punctuation) => text.push_str(punctuation.text()),
            Self::EndOfLine | Self::End => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectiveKind {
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
            #[inline(always)]
            pub(crate) fn from_text(text: &[u8]) -> Option<Self> {
                Some(match text {
                    $($text => Self::$name,)*
                    _ => return None,
                })
            }

            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$name => const { ascii($text) },)*
                }
            }
        }
    };
}

const fn ascii(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => panic!("punctuation is ASCII"),
    }
}

punctuation! {
    LeftParen b"(" RightParen b")" LeftBracket b"[" RightBracket b"]" LeftBrace b"{" RightBrace b"}"
    Dot b"." Ellipsis b"..." Comma b"," Colon b":" ColonColon b"::" Semicolon b";" Question b"?" Arrow b"->"
    Plus b"+" Minus b"-" Star b"*" Slash b"/" Percent b"%" PlusPlus b"++" MinusMinus b"--"
    Amp b"&" Pipe b"|" Caret b"^" Tilde b"~" Bang b"!" AmpAmp b"&&" PipePipe b"||" CaretCaret b"^^"
    Less b"<" Greater b">" LessEqual b"<=" GreaterEqual b">=" EqualEqual b"==" BangEqual b"!="
    ShiftLeft b"<<" ShiftRight b">>" Equal b"="
    PlusEqual b"+=" MinusEqual b"-=" StarEqual b"*=" SlashEqual b"/=" PercentEqual b"%="
    AmpEqual b"&=" PipeEqual b"|=" CaretEqual b"^=" ShiftLeftEqual b"<<=" ShiftRightEqual b">>="
    Hash b"#" HashHash b"##"
}
