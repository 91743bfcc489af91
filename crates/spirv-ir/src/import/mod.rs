//! Reads SPIR-V into the IR. Nothing about the module is trusted.

mod arithmetic;
mod blocks;
mod declarations;
mod image;
mod index;
mod instruction;
mod structure;
mod variables;

use base::{Diagnostic, Result, SourceMap, Span};
use ir::{Const, FunctionId, Module, Type, Value};
use spirv::Instruction;

use self::index::Index;

/// Converts a module. `OpLine`s become places in `sources`.
pub fn import(binary: &spirv::Module, sources: &mut SourceMap) -> Result<Module> {
    let mut module = Module::default();
    let index = Index::new(binary, &mut module)?;
    let mut ids =
        Ids { meanings: vec![Meaning::Unknown; index.bound()], blocks: Vec::new(), strides: Default::default() };
    declarations::declare_all(&index, &mut ids, &mut module)?;
    for function in &index.functions {
        structure::import_body(&index, &mut ids, &mut module, sources, function)?;
    }
    variables::add_entry_points(&index, &ids, &mut module)?;
    ir::verify(&module).map_err(|error| malformed(&error.message).or_at(error.span))?;
    passes::limit_exits(&mut module, passes::Fallthrough::Allowed)?;
    Ok(module)
}

#[derive(Clone, Copy)]
enum Meaning {
    Unknown,
    /// A type that is being worked out.
    Pending,
    Type(Type),
    Value(Value),
    Function(FunctionId),
    /// A pointer to a block of built-ins, or to an array of them, as an index into [`Ids::blocks`].
    BuiltIns(u32),
}

/// What each id has turned out to be.
struct Ids {
    meanings: Vec<Meaning>,
    blocks: Vec<variables::BuiltInBlock>,
    /// The `ArrayStride` of each pointer type that has one; `None` if several types that are one here disagree.
    strides: base::HashMap<Type, Option<u32>>,
}

impl Ids {
    fn get(&self, id: u32) -> Meaning {
        self.meanings.get(id as usize).copied().unwrap_or(Meaning::Unknown)
    }

    fn set(&mut self, id: u32, meaning: Meaning) -> Result<()> {
        *self.meanings.get_mut(id as usize).ok_or_else(|| malformed(format!("%{id} is beyond the id bound")))? =
            meaning;
        Ok(())
    }

    fn ty(&self, id: u32) -> Result<Type> {
        if let Meaning::Type(ty) = self.get(id) { Ok(ty) } else { Err(malformed(format!("%{id} is not a type"))) }
    }

    fn value(&self, id: u32) -> Result<Value> {
        if let Meaning::Value(value) = self.get(id) {
            Ok(value)
        } else {
            Err(malformed(format!("%{id} is not a value")))
        }
    }

    fn values(&self, ids: &[u32]) -> Result<ir::Operands> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn constant(&self, id: u32) -> Result<Const> {
        self.value(id)?.as_const().ok_or_else(|| malformed(format!("%{id} is not a constant")))
    }

    fn function(&self, id: u32) -> Result<FunctionId> {
        if let Meaning::Function(function) = self.get(id) {
            Ok(function)
        } else {
            Err(malformed(format!("%{id} is not a function")))
        }
    }
}

/// The first `N` of `words`, and the rest.
fn split<const N: usize>(words: &[u32]) -> Result<([u32; N], &[u32])> {
    words
        .split_first_chunk()
        .map(|(first, rest)| (*first, rest))
        .ok_or_else(|| malformed("an instruction has too few operands"))
}

fn malformed(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Span::NONE, format!("malformed SPIR-V: {why}"))
}

fn unsupported(instruction: Instruction<'_>) -> Diagnostic {
    Diagnostic::unsupported(Span::NONE, format_args!("this use of {:?}", instruction.op))
}
