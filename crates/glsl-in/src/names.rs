//! What the shader's own names stand for: the scopes, and the overloads of each function.

use base::{HashMap, HashSet, Interner, Symbol};
use sema::{Function, Scope, Scopes, Type, Variable};
use smallvec::SmallVec;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Entity {
    Variable(Variable),
    Type(Type),
    /// Those of [`Names::overloads`].
    Functions,
    /// The name of an interface block, which is only reserved.
    Block,
}

/// A function's name and the types of its parameters, which tell it from every other.
pub type Signature = (Symbol, SmallVec<[Type; 4]>);

/// The names that are bound, with their spellings.
pub struct Names<'a> {
    pub interner: &'a Interner,
    pub bound: Bound,
}

/// Each file of a stage has an outermost scope of its own, but all files share their functions.
#[derive(Clone)]
pub struct Bound {
    scopes: Scopes<Entity>,
    /// The innermost open scope.
    current: Scope,
    /// The outermost scope of the file being read, and those of the files before it.
    file: Scope,
    earlier_files: Vec<Scope>,
    /// Each function is in both of these.
    overloads: HashMap<Symbol, SmallVec<[Function; 2]>>,
    signatures: HashMap<Signature, Function>,
    /// The words that a wrong statement may have meant to declare.
    excused: HashSet<Symbol>,
}

impl Bound {
    /// Stands in the outermost scope of the first file.
    pub fn new() -> Self {
        let mut scopes = Scopes::default();
        let file = scopes.add(None);
        Self {
            scopes,
            current: file,
            file,
            earlier_files: Vec::new(),
            overloads: HashMap::default(),
            signatures: HashMap::default(),
            excused: HashSet::default(),
        }
    }

    /// Makes the scopes cheaper to clone.
    pub fn freeze(&mut self) {
        self.scopes.freeze();
    }
}

impl<'a> Names<'a> {
    /// Puts the names of this file out of sight, except to [`Self::linked_entity`].
    pub fn end_file(&mut self) {
        self.bound.earlier_files.push(self.bound.file);
        self.bound.file = self.bound.scopes.add(None);
        self.bound.current = self.bound.file;
    }

    pub fn open_scope(&mut self) {
        self.bound.current = self.bound.scopes.add(Some(self.bound.current));
    }

    pub fn close_scope(&mut self) {
        self.bound.current = self.bound.scopes.parent(self.bound.current).unwrap_or(self.bound.file);
    }

    pub fn is_global_scope(&self) -> bool {
        self.bound.current == self.bound.file
    }

    pub fn text(&self, symbol: Symbol) -> &'a str {
        &self.interner[symbol]
    }

    /// What `name` means here.
    pub fn find(&self, name: Symbol) -> Option<Entity> {
        self.bound.scopes.find(self.bound.current, name)
    }

    /// What `name` means in the innermost scope itself.
    pub fn own(&self, name: Symbol) -> Option<Entity> {
        self.bound.scopes.own(self.bound.current, name)
    }

    /// What an earlier file of this stage calls `name`.
    pub fn linked_entity(&self, name: Symbol) -> Option<Entity> {
        self.bound
            .earlier_files
            .iter()
            .rev()
            .find_map(|&file| self.bound.scopes.own(file, name))
    }

    /// Binds `name` in the innermost scope without any check, and returns what it meant there before.
    pub fn bind(&mut self, name: Symbol, entity: Entity) -> Option<Entity> {
        self.bound.scopes.define(self.bound.current, name, entity)
    }

    /// Every name in scope, in no order.
    pub fn visible(&self) -> impl Iterator<Item = &'a str> {
        self.bound.scopes.visible(self.bound.current).map(|name| self.text(name))
    }

    /// The functions of that name in all files so far, in the order of their declarations.
    pub fn overloads(&self, name: Symbol) -> &[Function] {
        self.bound.overloads.get(&name).map_or(&[], |all| all)
    }

    pub fn function_with(&self, signature: &Signature) -> Option<&Function> {
        self.bound.signatures.get(signature)
    }

    /// Records a function whose signature is new.
    pub fn add_function(&mut self, signature: Signature, function: Function) {
        self.bound.overloads.entry(signature.0).or_default().push(function);
        self.bound.signatures.insert(signature, function);
    }

    pub fn main(&self) -> Option<Function> {
        self.overloads(self.interner.find("main")?).first().copied()
    }

    /// Keeps later uses of these words from being reported as unknown.
    pub fn excuse(&mut self, words: impl Iterator<Item = Symbol>) {
        self.bound.excused.extend(words);
    }

    pub fn is_excused(&self, name: Symbol) -> bool {
        self.bound.excused.contains(&name)
    }
}
