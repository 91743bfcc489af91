//! Where each name is declared and used. The preprocessor and the checkers record this only for an editor.
//!
//! All that comes from the body of a macro has the span of the macro's use, so it takes a span and a name to tell one
//! declaration from the others.

use std::sync::Arc;

use crate::{Name, Span};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A macro of the preprocessor.
    Macro,
    /// A namespace.
    Namespace,
    /// A struct, an enumeration, an alias or a built-in type.
    Type,
    /// A function or a method.
    Function,
    /// A member of a struct, or a lane of a vector.
    Field,
    /// A variable, a resource or a buffer outside any function.
    Variable,
    /// A constant outside any function.
    Constant,
    /// A parameter, or a variable or a constant in a function.
    Local,
    /// A word of the grammar.
    Keyword,
}

/// A name, and the place at which it is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mention {
    pub name: Name,
    pub span: Span,
}

/// Of two at one mention the later counts, so a checker can improve on what a parser knew.
#[derive(Clone, Debug)]
pub struct Definition {
    pub at: Mention,
    pub kind: Kind,
    /// The declaration, much as the language would write it.
    pub detail: String,
    /// Whether it is in the outermost scope.
    pub is_global: bool,
    /// The span of the IR's struct or global that holds it, where the offset and the binding are found.
    pub owner: Span,
}

/// A use at the mention of a definition makes that a second declaration of the same thing.
#[derive(Clone, Debug)]
pub struct Use {
    pub at: Mention,
    /// Where the definition of that name is.
    pub target: Span,
}

/// What could have stood where a member was not found.
#[derive(Clone, Debug, Default)]
pub struct Members {
    pub span: Span,
    pub declared: Vec<Mention>,
    pub built_in: Vec<(Name, Kind)>,
    /// How many lanes a swizzle may name.
    pub lanes: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub definitions: Vec<Definition>,
    pub uses: Vec<Use>,
    /// A macro is known by its name alone, since one `#if` may ask about the definition in any includer.
    pub macro_uses: Vec<Mention>,
    /// The words in the bodies of macros that are not parameters, each with the name of its macro.
    pub macro_words: Vec<(Name, Mention)>,
    pub members: Vec<Members>,
    /// The lines that conditionals have skipped.
    pub inactive: Vec<Span>,
}

impl Facts {
    pub fn add_use(&mut self, name: &str, span: Span, target: Span) {
        if !target.is_none() {
            self.uses.push(Use { at: Mention::new(name, span), target });
        }
    }
}

impl Mention {
    pub fn new(name: &str, span: Span) -> Self {
        Self { name: name.into(), span }
    }
}

impl Definition {
    /// One that is not global, and has no owner.
    pub fn new(name: &str, span: Span, kind: Kind, detail: String) -> Self {
        Self { at: Mention::new(name, span), kind, detail, is_global: false, owner: Span::NONE }
    }
}

/// The facts of one run, and those of the headers that it shares with others.
#[derive(Clone, Debug, Default)]
pub struct Index {
    shared: Vec<Arc<Facts>>,
    own: Arc<Facts>,
    /// If present, the front end fills in the names that need no declaration. Some depend on the file's dialect.
    pub built_ins: Option<Vec<(Name, Kind)>>,
}

impl Index {
    pub fn facts(&self) -> impl DoubleEndedIterator<Item = &Facts> {
        self.shared.iter().chain([&self.own]).map(|facts| &**facts)
    }

    pub(crate) fn own(&mut self) -> &mut Facts {
        Arc::make_mut(&mut self.own)
    }

    pub(crate) fn share(&mut self, other: &Self) {
        self.shared.extend(other.shared.iter().chain([&other.own]).cloned());
    }
}
