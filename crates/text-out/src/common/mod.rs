//! What every text back end shares: naming, the choice of which values get a temporary, and statements.

mod body;
mod form;
mod names;
mod plan;

use base::{Result, Span};
pub use body::print_body;
pub use form::{Form, Precedence, spell_operator};
use ir::{Const, Function, Inst, Module, Type, Value};
pub use names::{Namer, Names};

/// The function being printed.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub names: &'a Names,
}

impl Context<'_> {
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    pub fn operand_type(&self, inst: Inst, index: usize) -> Type {
        self.type_of(self.function.operands(inst)[index])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    Variable,
    /// A value that is computed once and never changes.
    Temporary,
}

/// Which statements a language has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `do`, `for` with a comma, and cases that fall through.
    C,
    /// `loop` with `continuing`, and cases that do not fall through.
    Wgsl,
}

/// How one language spells things.
///
/// By the time of printing, every `break` leaves the innermost loop, switch or scope, and no `continue` crosses a
/// loop or a scope.
pub trait Dialect {
    const SYNTAX: Syntax = Syntax::C;

    /// The spelling of an instruction that neither holds blocks nor is a `break` or `continue`. [`spell_operator`] has
    /// those that most languages share. A pointer is spelt as the place that it points to.
    fn spell(&mut self, context: Context<'_>, inst: Inst) -> Result<Form>;

    /// Writes a type as a constructor or a cast names it.
    fn write_type(&mut self, context: Context<'_>, ty: Type, out: &mut String) -> Result<()>;

    /// Writes the declaration of `name`, which is about to hold `value`, up to where `=` or `;` follows.
    fn write_declaration(
        &mut self,
        context: Context<'_>,
        declared: Declared,
        value: Value,
        name: &str,
        out: &mut String,
    ) -> Result<()>;

    /// Writes a constant that [`Names::constants`] has no name for, and says how tightly the text binds.
    fn write_constant(&mut self, context: Context<'_>, constant: Const, out: &mut String) -> Result<Precedence>;

    /// Writes a whole line that tells where the next statement came from, if the user wants those.
    fn write_line_directive(&mut self, _span: Span, _out: &mut String) {}

    /// The attribute, with a space after it, that carries the user's hint for a loop, a branch or a switch.
    fn hint(&mut self, _context: Context<'_>, _inst: Inst) -> &'static str {
        ""
    }
}
