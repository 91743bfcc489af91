//! Reads SPIR-V into the IR. Nothing about the module is trusted.
//!
//! The module is indexed in one walk. Then its types, constants and globals are declared, its functions are read into
//! nested regions, and its entry points are added. The result is verified before any pass sees it.

mod arithmetic;
mod blocks;
mod declarations;
mod heap;
mod image;
mod index;
mod instruction;
mod memory;
mod places;
mod raw;
mod structure;
mod untyped;
mod variables;

use base::{Diagnostic, Result, SourceMap, Span};
use ir::{Const, FunctionId, Module, Type, Value};
use spirv::Instruction;

use self::index::Index;

/// Converts a module. `OpLine`s become places in `sources`.
pub fn import(binary: &spirv::Module, sources: &mut SourceMap) -> Result<Module> {
    let mut module = Module::default();
    let index = Index::new(binary, &mut module)?;
    module.origin.has_directed_rounding = index.has_directed_rounding;
    let mut ids = Ids {
        meanings: vec![Meaning::Unknown; index.bound()],
        blocks: Vec::new(),
        defined: Vec::with_capacity(index.bound()),
        has_untyped: false,
        untyped_variables: Vec::new(),
        layouts: Default::default(),
        views: Default::default(),
    };
    declarations::declare_all(&index, &mut ids, &mut module)?;
    for function in &index.functions {
        structure::import_body(&index, &mut ids, &mut module, sources, function)?;
    }
    for (id, global) in ids.untyped_variables.clone() {
        ids.rebind(id, global.into());
    }
    if binary.header.version >= spirv::Version::V1_4 {
        module.origin.unlisted = module.globals.handles().collect();
    }
    variables::add_entry_points(&index, &ids, &mut module)?;
    ir::verify(&module).map_err(|error| malformed(&error.message).or_at(error.span))?;
    if ids.has_untyped {
        places::resolve(&mut module)?;
        // A heap asks for these again when it is written.
        module.capabilities.retain(|&it| it != spirv::Capability::UntypedPointersKHR);
        module.extensions.retain(|it| it != "SPV_KHR_untyped_pointers");
    }
    passes::resolve_variable_pointers(&mut module, passes::Comparisons::Kept)?;
    passes::limit_exits(&mut module, passes::Fallthrough::Allowed)?;
    Ok(module)
}

/// What an id stands for in the IR.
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
    /// A heap, the size of a descriptor, or the type of an untyped pointer to a handle. Only `heap` makes sense of these.
    Untyped,
}

/// What each id has turned out to be.
struct Ids {
    meanings: Vec<Meaning>,
    /// The ids that have been set, oldest first.
    defined: Vec<u32>,
    blocks: Vec<variables::BuiltInBlock>,
    /// Whether the module declares an untyped pointer. The next two are empty unless it does.
    has_untyped: bool,
    untyped_variables: Vec<(u32, ir::Global)>,
    /// The layout of each type that has one.
    layouts: base::HashMap<u32, ir::Layout>,
    /// For each pointer to a resource in a heap, the global through which it sees the heap.
    views: base::HashMap<u32, ir::Global>,
}

impl Ids {
    #[inline]
    fn get(&self, id: u32) -> Meaning {
        self.meanings.get(id as usize).copied().unwrap_or(Meaning::Unknown)
    }

    #[inline]
    fn set(&mut self, id: u32, meaning: Meaning) -> Result<()> {
        let Some(slot) = self.meanings.get_mut(id as usize) else {
            return Err(malformed(format!("%{id} is beyond the id bound")));
        };
        *slot = meaning;
        self.defined.push(id);
        Ok(())
    }

    /// Gives an id that has been set another value.
    fn rebind(&mut self, id: u32, value: Value) {
        self.meanings[id as usize] = Meaning::Value(value);
    }

    /// Forgets all but the first `count` definitions.
    fn forget_after(&mut self, count: usize) {
        for id in self.defined.drain(count..) {
            self.meanings[id as usize] = Meaning::Unknown;
        }
    }

    #[inline]
    fn ty(&self, id: u32) -> Result<Type> {
        if let Meaning::Type(ty) = self.get(id) {
            Ok(ty)
        } else {
            Err(self.misused(id, "a type"))
        }
    }

    #[inline]
    fn value(&self, id: u32) -> Result<Value> {
        if let Meaning::Value(value) = self.get(id) {
            Ok(value)
        } else {
            Err(self.misused(id, "a value"))
        }
    }

    #[cold]
    fn misused(&self, id: u32, wanted: &str) -> Diagnostic {
        match self.get(id) {
            Meaning::Untyped => Diagnostic::unsupported(Span::NONE, "this use of an untyped pointer or a heap"),
            _ => malformed(format!("%{id} is not {wanted}")),
        }
    }

    fn values(&self, ids: &[u32]) -> Result<ir::Operands> {
        let mut values = ir::Operands::new();
        for &id in ids {
            values.push(self.value(id)?);
        }
        Ok(values)
    }

    fn constant(&self, id: u32) -> Result<Const> {
        self.value(id)?
            .as_const()
            .ok_or_else(|| malformed(format!("%{id} is not a constant")))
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

/// The bits of a literal number, whose low word comes first.
fn literal_bits(words: &[u32]) -> u64 {
    match *words {
        [] => 0,
        [low] => low.into(),
        [low, high, ..] => u64::from(high) << 32 | u64::from(low),
    }
}

#[cold]
fn malformed(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Span::NONE, format!("malformed SPIR-V: {why}"))
}

fn unsupported(instruction: Instruction<'_>) -> Diagnostic {
    Diagnostic::unsupported(Span::NONE, format_args!("this use of {}", instruction.op))
}
