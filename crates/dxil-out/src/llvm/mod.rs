//! As much of an LLVM 3.7 module as DXIL needs, with its two forms: bitcode, and the listing that people read.

mod bitcode;
mod bitstream;
mod code;
pub mod debug;
mod listing;
mod phis;

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use base::{Arena, Handle, HashMap};
pub use code::{Binary, Block, Body, Cast, Inst, InstData, Mark, Modification, Op, Predicate};

base::handle! {
    pub struct Type;
    pub struct Const;
    pub struct Variable;
    pub struct Function;
    pub struct Node;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeData {
    Void,
    Metadata,
    /// Of so many bits, as is the next.
    Integer(u32),
    Float(u32),
    Pointer(Type, AddressSpace),
    Array(Type, u32),
    Vector(Type, u32),
    /// A struct without a name is known by its members.
    Struct(String, Vec<Type>),
    /// The result, then the parameters.
    Function(Vec<Type>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Thread = 0,
    Group = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Variable(Variable),
    Function(Function),
    Const(Const),
    Argument(u32),
    Inst(Inst),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    Undefined,
    Zero,
    /// The bits of an integer or a float, not all of them zero.
    Bits(u64),
    Aggregate(Vec<Value>),
    /// The address of a variable, as a pointer of another type.
    Recast(Variable),
}

pub struct VariableData {
    pub name: String,
    /// What it holds.
    pub ty: Type,
    pub pointer: Type,
    pub space: AddressSpace,
    pub is_constant: bool,
    pub is_internal: bool,
    pub initializer: Option<Value>,
    pub alignment: u32,
}

/// What a function promises beside that it does not unwind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    ReadNone,
    ReadOnly,
    Nothing,
    NoDuplicate,
    NoReturn,
}

pub struct FunctionData {
    pub name: String,
    pub ty: Type,
    pub pointer: Type,
    pub promise: Option<Promise>,
    /// Names and values, of which the latter may be empty.
    pub attributes: Vec<(&'static str, &'static str)>,
    pub body: Option<Body>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NodeData {
    Text(String),
    Value(Value),
    List(Vec<Option<Node>>),
    /// A list whose first item, before these, is the list itself.
    Distinct(Vec<Option<Node>>),
    Description(debug::Kind, Vec<(&'static str, debug::Field)>),
    /// An inlined call. The number tells apart those that stood in one place.
    Call(debug::Location, usize),
    /// A piece of a variable, or all of it.
    Piece(Option<debug::Piece>),
}

/// Gives equal things one handle. A thing comes after those that it is made of.
pub struct Table<H, T> {
    items: Arena<H, T>,
    /// By the hash of the thing, so that it need not be kept twice. Where that is taken, the next number serves.
    handles: HashMap<u64, H>,
}

impl<H, T> Default for Table<H, T> {
    fn default() -> Self {
        Self { items: Arena::default(), handles: HashMap::with_capacity_and_hasher(100, Default::default()) }
    }
}

impl<H: Handle, T: Eq + Hash> Table<H, T> {
    pub fn handles(&self) -> impl Iterator<Item = H> {
        self.items.handles()
    }

    #[inline]
    pub fn intern(&mut self, item: T) -> H {
        let mut key = self.handles.hasher().hash_one(&item);
        loop {
            match self.handles.entry(key) {
                Entry::Occupied(entry) if self.items[*entry.get()] == item => return *entry.get(),
                Entry::Occupied(_) => key = key.wrapping_add(1),
                Entry::Vacant(entry) => return *entry.insert(self.items.push(item)),
            }
        }
    }
}

impl<H: Handle, T> Index<H> for Table<H, T> {
    type Output = T;

    fn index(&self, handle: H) -> &T {
        &self.items[handle]
    }
}

const TRIPLE: &str = "dxil-ms-dx";

#[derive(Default)]
pub struct Module {
    pub data_layout: &'static str,
    pub types: Table<Type, TypeData>,
    pub constants: Table<Const, (Type, ConstKind)>,
    pub variables: Arena<Variable, VariableData>,
    pub functions: Arena<Function, FunctionData>,
    pub nodes: Table<Node, NodeData>,
    pub named_nodes: Vec<(&'static str, Vec<Node>)>,
    /// Most of metadata is these.
    word_nodes: HashMap<u32, Node>,
}

impl Module {
    pub fn void(&mut self) -> Type {
        self.types.intern(TypeData::Void)
    }

    pub fn integer_type(&mut self, bits: u32) -> Type {
        self.types.intern(TypeData::Integer(bits))
    }

    pub fn pointer(&mut self, pointee: Type, space: AddressSpace) -> Type {
        self.types.intern(TypeData::Pointer(pointee, space))
    }

    pub fn named_struct(&mut self, name: impl Into<String>, members: Vec<Type>) -> Type {
        self.types.intern(TypeData::Struct(name.into(), members))
    }

    /// The name of a struct; empty for any other type.
    pub fn struct_name(&self, ty: Type) -> &str {
        if let TypeData::Struct(name, _) = &self.types[ty] { name } else { "" }
    }

    pub fn has_struct(&self, name: &str) -> bool {
        self.types.handles().any(|ty| self.struct_name(ty) == name)
    }

    /// `name`, or that with a number after it if some struct has it.
    pub fn free_struct_name(&self, name: String) -> String {
        if self.has_struct(&name) {
            format!("{name}.{}", self.types.items.len())
        } else {
            name
        }
    }

    /// What a pointer points to, or a member or an element of an aggregate.
    pub fn part(&self, ty: Type, index: usize) -> Type {
        match &self.types[ty] {
            &TypeData::Pointer(part, _) | &TypeData::Array(part, _) | &TypeData::Vector(part, _) => part,
            TypeData::Struct(_, parts) | TypeData::Function(parts) => parts[index],
            _ => ty,
        }
    }

    pub fn constant(&mut self, ty: Type, kind: ConstKind) -> Value {
        Value::Const(self.constants.intern((ty, kind)))
    }

    pub fn number(&mut self, ty: Type, bits: u64) -> Value {
        let (TypeData::Integer(width) | TypeData::Float(width)) = self.types[ty] else {
            return self.constant(ty, ConstKind::Zero);
        };
        let bits = bits & u64::MAX >> (64 - width);
        self.constant(ty, if bits == 0 { ConstKind::Zero } else { ConstKind::Bits(bits) })
    }

    pub fn integer(&mut self, width: u32, bits: impl Into<u64>) -> Value {
        let ty = self.integer_type(width);
        self.number(ty, bits.into())
    }

    /// The bits of a constant scalar.
    pub fn bits(&self, value: Value) -> Option<u64> {
        let Value::Const(constant) = value else { return None };
        match self.constants[constant].1 {
            ConstKind::Zero => Some(0),
            ConstKind::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// A variable that others can see, and that nothing initializes.
    pub fn add_variable(&mut self, name: String, ty: Type, space: AddressSpace) -> Variable {
        let pointer = self.pointer(ty, space);
        let mut element = ty;
        while let TypeData::Array(inner, _) = self.types[element] {
            element = inner;
        }
        self.variables.push(VariableData {
            name,
            ty,
            pointer,
            space,
            is_constant: false,
            is_internal: false,
            initializer: None,
            alignment: self.alignment(element),
        })
    }

    /// `signature` is the result, then the parameters.
    pub fn add_function(&mut self, name: String, signature: Vec<Type>, promise: Option<Promise>) -> Function {
        let ty = self.types.intern(TypeData::Function(signature));
        let pointer = self.pointer(ty, AddressSpace::Thread);
        self.functions
            .push(FunctionData { name, ty, pointer, promise, attributes: Vec::new(), body: None })
    }

    pub fn alignment(&self, ty: Type) -> u32 {
        match &self.types[ty] {
            TypeData::Integer(bits) | TypeData::Float(bits) => bits.div_ceil(8),
            &TypeData::Array(element, _) => self.alignment(element),
            TypeData::Struct(_, members) => members.iter().map(|&it| self.alignment(it)).max().unwrap_or(1),
            _ => 4,
        }
    }

    /// In bytes, as C would have it.
    pub fn size(&self, ty: Type) -> u32 {
        match &self.types[ty] {
            &TypeData::Array(element, count) => self.size(element).saturating_mul(count),
            TypeData::Struct(_, members) => {
                let mut end = 0u64;
                for &member in members {
                    end = end.next_multiple_of(self.alignment(member).into()) + u64::from(self.size(member));
                }
                end.next_multiple_of(self.alignment(ty).into()).try_into().unwrap_or(u32::MAX)
            }
            _ => self.alignment(ty),
        }
    }

    pub fn type_of(&self, body: &Body, value: Value) -> Type {
        match value {
            Value::Variable(variable) => self.variables[variable].pointer,
            Value::Function(function) => self.functions[function].pointer,
            Value::Const(constant) => self.constants[constant].0,
            Value::Argument(index) => body.parameters[index as usize],
            Value::Inst(inst) => body.insts[inst].ty,
        }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.items.len()
    }

    pub fn value_node(&mut self, value: Value) -> Option<Node> {
        Some(self.nodes.intern(NodeData::Value(value)))
    }

    pub fn integer_node(&mut self, width: u32, bits: impl Into<u64>) -> Option<Node> {
        let value = self.integer(width, bits);
        self.value_node(value)
    }

    /// An `i32`.
    pub fn word_node(&mut self, word: u32) -> Option<Node> {
        if let Some(&known) = self.word_nodes.get(&word) {
            return Some(known);
        }
        let node = self.integer_node(32, word)?;
        self.word_nodes.insert(word, node);
        Some(node)
    }

    pub fn words_node(&mut self, words: &[u32]) -> Option<Node> {
        let items = words.iter().map(|&word| self.word_node(word)).collect::<Vec<_>>();
        self.list_node(items)
    }

    pub fn text_node(&mut self, text: &str) -> Option<Node> {
        Some(self.nodes.intern(NodeData::Text(text.into())))
    }

    pub fn list_node(&mut self, items: impl Into<Vec<Option<Node>>>) -> Option<Node> {
        Some(self.nodes.intern(NodeData::List(items.into())))
    }

    /// DXIL has a null in place of most lists that would hold nothing.
    pub fn list_or_null(&mut self, items: Vec<Option<Node>>) -> Option<Node> {
        if items.iter().all(Option::is_none) { None } else { self.list_node(items) }
    }

    pub fn name_nodes(&mut self, name: &'static str, nodes: &[Option<Node>]) {
        let nodes: Vec<Node> = nodes.iter().copied().flatten().collect();
        if !nodes.is_empty() {
            self.named_nodes.push((name, nodes));
        }
    }

    /// What an instruction carries to have the `mark`, with a `number` that says more.
    pub fn attachment(&mut self, mark: Mark, number: u32) -> Option<(Mark, Node)> {
        let number = self.word_node(number);
        let node = match mark {
            Mark::FlowHint => NodeData::Distinct(vec![self.text_node(mark.name()), number]),
            _ => NodeData::List(vec![number]),
        };
        Some((mark, self.nodes.intern(node)))
    }
}

/// The `bits` of an integer that is `width` wide, with their sign extended.
fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)).cast_signed() >> (64 - width)
}
