//! What every text back end shares: naming, the choice of which values get a temporary, and statements.

mod body;
mod expression;
mod form;
mod inventory;
mod lines;
mod literal;
mod locals;
mod loops;
mod names;
#[cfg(any(feature = "glsl", feature = "hlsl", feature = "msl", feature = "wgsl"))]
mod native;
mod plan;
mod renamed;
mod reserved;
mod wording;

use base::{Name, Result, Span};
pub use body::{print_body, print_operation};
pub use form::{Form, Precedence, cannot_spell, common_function, is_saturation, spell_operator};
pub use inventory::{Inventory, Pointee};
use ir::{Function, Inst, Module, Number, Type, Value};
pub use lines::LineDirectives;
pub use literal::{
    end_variable, specialization_macro, write_constant, write_definition, write_literal, write_size,
    write_specialization_macro, zero_to_cast,
};
pub use names::{Namer, Names};
#[cfg(any(feature = "glsl", feature = "hlsl", feature = "msl", feature = "wgsl"))]
pub(crate) use native::natives;
pub use renamed::{Renamed, renamed};
pub use reserved::{Words, is_clangs, is_in_family, is_numeric_type};
pub use wording::describe_opaque;

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        _ = write!($out, $($format)*);
    }};
}
pub(crate) use put;

/// Ends a group of declarations with an empty line, unless the group is empty.
pub fn end_paragraph(out: &mut String) {
    if !out.is_empty() && !out.ends_with("\n\n") {
        out.push('\n');
    }
}

/// `parameters` between commas, one to a line if they would make a long one.
pub fn parameter_list(parameters: &[String]) -> String {
    if parameters.iter().map(String::len).sum::<usize>() <= 72 {
        return parameters.join(", ");
    }
    format!("\n    {}\n", parameters.join(",\n    "))
}

/// The module being printed, with what is known about it.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub module: &'a Module,
    pub inventory: &'a Inventory,
    pub names: &'a Names,
}

impl<'a> Program<'a> {
    pub fn context(self, function: &'a Function) -> Context<'a> {
        Context { module: self.module, inventory: self.inventory, names: self.names, function }
    }

    /// What [`Output::outside`](crate::Output::outside) holds.
    pub fn outside(self, common: &raise::Options) -> raise::Outside {
        let Self { module, names, .. } = self;
        if common.pins.is_none() {
            return raise::Outside::default();
        }
        raise::Outside::of(
            module,
            names.functions[module.entry_points[0].function].clone(),
            |global| names.globals[global].clone(),
            |ty, index| {
                names
                    .members
                    .get(&ty)
                    .and_then(|all| all.get(index))
                    .cloned()
                    .unwrap_or_default()
            },
        )
    }

    /// The id by which the application sets `constant`, if it can.
    pub fn specialization_id(self, constant: ir::Const) -> Option<u32> {
        let ir::ConstKind::Specialization(spec) = self.module[constant].kind else { return None };
        self.module.specializations[spec].id
    }

    /// The constants that share the id of `constant`, itself too, in the order of their declarations.
    pub fn twins(self, constant: ir::Const) -> &'a [ir::Const] {
        self.specialization_id(constant).map_or(&[], |id| &self.inventory.by_id[&id])
    }

    /// The lengths of the array dimensions of `ty`, as `[2][3]`.
    pub fn dimensions(self, mut ty: Type) -> String {
        let mut text = String::new();
        while let ir::TypeData::Array { element, length } = self.module.types.get(ty) {
            put!(text, "[{}]", length.map(|length| self.length(length)).unwrap_or_default());
            ty = element;
        }
        text
    }

    /// The name of a length that can be specialized, or else its number.
    pub fn length(self, length: ir::Const) -> String {
        let number = || self.module.as_u32(self.module.default_of(length)).unwrap_or(1).to_string();
        self.names.constants.get(&length).map_or_else(number, Name::to_string)
    }
}

/// The function being printed.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub inventory: &'a Inventory,
    pub names: &'a Names,
    pub function: &'a Function,
}

impl<'a> Context<'a> {
    pub fn program(self) -> Program<'a> {
        Program { module: self.module, inventory: self.inventory, names: self.names }
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    /// The type of an operand; `void` if there are not so many.
    pub fn operand_type(&self, inst: Inst, index: usize) -> Type {
        self.function
            .operands(inst)
            .get(index)
            .map_or(Type::VOID, |&operand| self.type_of(operand))
    }

    /// The hole for an operand in a template, converted to `ty`, which is called `name`, unless it has that type.
    pub fn cast_operand(&self, inst: Inst, index: usize, ty: Type, name: &str) -> String {
        if self.operand_type(inst, index) == ty {
            format!("${index}")
        } else {
            format!("{name}(${index})")
        }
    }

    /// Whether `value` is arithmetic that must not be fused or reordered.
    pub fn is_precise(&self, value: Value) -> bool {
        let is_marked =
            |data: &ir::InstData| data.attributes.flags.contains(ir::Flags::PRECISE) && data.op != ir::Op::Load;
        value
            .as_inst()
            .is_some_and(|inst| is_marked(&self.function[inst]) && self.function[inst].ty.is_float())
    }

    /// Names the parameters, in a new scope for the function's body.
    pub fn parameter_names(&self) -> (Namer, Vec<Name>) {
        let mut scope = self.names.scope.fresh();
        let outer = Some(&self.names.scope);
        let names = self
            .function
            .parameters
            .iter()
            .map(|it| scope.name_inside(outer, &it.name, "argument"))
            .collect();
        (scope, names)
    }

    /// The type of what a declaration of `value` holds, and whether 16-bit precision will do for it.
    pub fn declared_type(&self, value: Value) -> (Type, bool) {
        match value {
            Value::Local(local) => {
                (self.module.types.pointee(self.type_of(value)), self.function.locals[local].relaxed)
            }
            Value::Inst(inst) => {
                (self.type_of(value), self.function[inst].attributes.flags.contains(ir::Flags::RELAXED))
            }
            _ => (self.type_of(value), false),
        }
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

/// How a language writes the value of an array or a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregates {
    /// `T(a, b)`
    Constructor,
    /// `T{a, b}`, and `T{}` for zero.
    TypedBraces,
    /// `{ a, b }`, and `(T)0` for zero. Scalars are widened by casts too.
    Braces,
}

/// How one language spells things.
///
/// By the time of printing, every `break` leaves the innermost loop, switch or scope, and no `continue` crosses a
/// loop or a scope.
pub trait Dialect {
    fn syntax(&self) -> Syntax {
        Syntax::C
    }

    fn aggregates(&self) -> Aggregates;

    /// The spelling of an instruction that neither holds blocks nor is a `break` or `continue`. [`spell_operator`] has
    /// those that most languages share. A pointer is spelt as the place that it points to.
    fn spell(&mut self, context: Context<'_>, inst: Inst) -> Result<Form>;

    /// Writes a type as a constructor or a cast names it.
    fn write_type(&mut self, ty: Type, out: &mut String) -> Result<()>;

    /// Writes the declaration of `name`, which is about to hold `value`, up to where `=` or `;` follows.
    fn write_declaration(
        &mut self,
        context: Context<'_>,
        declared: Declared,
        value: Value,
        name: &str,
        out: &mut String,
    ) -> Result<()>;

    /// Writes `= ..` after the declaration of a local that has no value yet, if the language needs one.
    fn write_start_value(&mut self, _context: Context<'_>, _local: ir::Local, _out: &mut String) -> Result<()> {
        Ok(())
    }

    /// Writes a literal, or an expression that needs no parentheses but for its sign.
    fn write_number(&mut self, number: Number, out: &mut String) -> Result<()>;

    /// Writes the device address that points nowhere.
    fn write_null(&mut self, ty: Type, out: &mut String) -> Result<()> {
        self.write_type(ty, out)?;
        out.push_str("(0)");
        Ok(())
    }

    /// Writes a whole line that tells where the next statement came from, if the user wants those.
    fn write_line_directive(&mut self, _span: Span, _out: &mut String) {}

    /// The attribute, with a space after it, that carries the user's hint for a loop, a branch or a switch.
    fn hint(&mut self, _context: Context<'_>, _inst: Inst) -> &'static str {
        ""
    }

    /// Whether the language has `do … while`.
    fn has_do_while(&self) -> bool {
        true
    }

    /// What [`Self::write_type`] writes.
    fn type_name(&mut self, ty: Type) -> Result<String> {
        let mut name = String::with_capacity(24);
        self.write_type(ty, &mut name)?;
        Ok(name)
    }
}
