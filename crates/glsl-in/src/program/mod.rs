//! The typed tree so far, and what the checker knows of its variables and types beyond what the tree holds.

mod components;
mod types;
mod values;

pub use types::Class;

use base::{HashMap, HashSet, Result, SideTable, Span};
use ir::Op;
use sema::{Expr, Function, Storage, Tree, Type, Variable, VariableData};

use crate::builtins::{Action, Intrinsics};
use crate::declare::{Instruction, Words};
use crate::error::error;

/// What the checker knows of a variable beyond what the tree holds.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub words: Words,
    pub is_relaxed: bool,
    /// Its place in [`crate::interface::Interface::globals`].
    pub global: Option<usize>,
}

/// What is declared `nonuniformEXT`, besides variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NonUniform {
    Member(Type, u32),
    Result(Function),
    /// A call that gives such a result.
    Call(Expr),
}

/// What the references to a block need to know of it.
#[derive(Clone, Copy)]
pub struct Referent {
    pub pointer: Type,
    pub stride: Option<u32>,
}

/// It only grows, and nothing in it depends on a scope, a file or a version of the language.
#[derive(Clone, Default)]
pub struct Program {
    pub tree: Tree,
    pub intrinsics: Intrinsics,
    pub traits: SideTable<Variable, Traits>,
    pub non_uniform: HashSet<NonUniform>,
    /// The blocks of buffer references.
    pub referents: HashMap<Type, Referent>,
    /// The functions that `spirv_instruction` declares.
    pub instructions: HashMap<Function, Instruction>,
    /// The structs for footprints in two and in three dimensions, once they are named.
    pub footprints: [Option<Type>; 2],
}

impl Program {
    pub fn add_variable(&mut self, name: &str, ty: Type, storage: Storage, words: Words, span: Span) -> Variable {
        let mut data = VariableData::new(name, ty, storage, span);
        data.is_const = words.contains(Words::CONST);
        data.is_precise = words.contains(Words::PRECISE);
        let variable = self.tree.variables.push(data);
        self.traits[variable].words = words;
        variable
    }

    /// For a capability that no instruction or type would show the need of.
    pub fn require_capability(&mut self, capability: spirv::Capability) {
        if !self.tree.module.capabilities.contains(&capability) {
            self.tree.module.capabilities.push(capability);
        }
    }

    fn referent(&self, reference: Type) -> Option<Referent> {
        self.referents.get(&self.argument_of(reference, Class::Reference)?).copied()
    }

    /// How far apart the blocks behind a reference lie, if they have a size.
    pub fn stride_of(&self, reference: Type) -> Option<u32> {
        self.referent(reference)?.stride
    }

    /// Whether the type of a reference knows its block's layout, which that of a forward declaration does not.
    pub fn is_laid_out(&self, reference: Type) -> bool {
        self.referent(reference).is_some_and(|referent| referent.pointer == reference)
    }

    /// A reference as a pointer that knows its block's layout.
    pub fn laid_out_reference(&mut self, reference: Expr) -> Result<Expr> {
        let (ty, span) = (self.type_of(reference), self.tree[reference].span);
        match self.referent(ty) {
            Some(referent) if referent.pointer == ty => Ok(reference),
            Some(referent) => self.intrinsic(Action::Emit(Op::Bitcast), &[reference], referent.pointer, span),
            None => error(span, format!("`{}` has no members yet", self.describe(ty))),
        }
    }
}
