//! Built-in functions: a table and a matcher for those on numbers, the same for those on textures, the few that
//! take pointers, and wgpu's for ray queries.

mod expand;
mod memory;
mod numeric;
mod ray;
mod table;
mod texture;

use base::{Result, Span};
pub use memory::barrier;
pub use ray::CONSTANTS as RAY_CONSTANTS;

use crate::check::{Checker, Operand};

/// What the name of a built-in function stands for.
#[derive(Clone, Copy)]
pub enum Builtin {
    /// The rows of one name.
    Numeric(&'static [table::Row]),
    Texture(&'static [texture::Row]),
    Memory(&'static str, memory::Function),
    Ray(&'static str, ray::Function),
}

impl Builtin {
    /// The parameters of each overload, for a reader.
    pub fn parameters(self) -> Vec<Vec<String>> {
        match self {
            Self::Numeric(rows) => rows.iter().map(table::Row::describe_parameters).collect(),
            Self::Texture(rows) => rows.iter().map(texture::Row::describe_parameters).collect(),
            Self::Memory(_, function) => vec![function.describe_parameters()],
            Self::Ray(_, function) => vec![function.describe_parameters()],
        }
    }

    /// Whether it is an error to drop its result, if it has one.
    pub fn must_use(self) -> bool {
        !matches!(self, Self::Memory(_, memory::Function::Atomic(_)) | Self::Ray(_, ray::Function::Proceed))
    }
}

pub fn find(name: &str) -> Option<Builtin> {
    // The rows of one name stand together.
    fn rows<T>(table: &[T], is_wanted: impl Fn(&T) -> bool) -> Option<&[T]> {
        let rest = &table[table.iter().position(&is_wanted)?..];
        Some(&rest[..rest.iter().take_while(|row| is_wanted(row)).count()])
    }
    if let Some(rows) = rows(table::ROWS, |row| row.name == name) {
        return Some(Builtin::Numeric(rows));
    }
    if let Some(rows) = rows(texture::ROWS, |row| row.name == name) {
        return Some(Builtin::Texture(rows));
    }
    if let Some(&(name, function)) = ray::ROWS.iter().find(|&&(known, _)| known == name) {
        return Some(Builtin::Ray(name, function));
    }
    let &(name, function) = memory::ROWS.iter().find(|&&(known, _)| known == name)?;
    Some(Builtin::Memory(name, function))
}

/// The names of all built-in functions, for suggesting one.
pub fn names() -> impl Iterator<Item = &'static str> {
    let numeric = table::ROWS.iter().map(|row| row.name);
    numeric
        .chain(texture::ROWS.iter().map(|row| row.name))
        .chain(memory::ROWS.iter().map(|row| row.0))
        .chain(ray::ROWS.iter().map(|row| row.0))
}

pub fn call(c: &mut Checker, builtin: Builtin, operands: &mut [Operand], span: Span) -> Result<Operand> {
    match builtin {
        Builtin::Numeric(rows) => numeric::call(c, rows, operands, span),
        Builtin::Texture(rows) => texture::call(c, rows, operands, span),
        Builtin::Memory(name, function) => memory::call(c, name, function, operands, span),
        Builtin::Ray(name, function) => ray::call(c, name, function, operands, span),
    }
}
