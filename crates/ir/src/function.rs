//! Functions, and the blocks, instructions and values in them.

use base::{Arena, Handle, HashMap, Name, Span};
use smallvec::SmallVec;
use spirv::Decoration;

use crate::{Annotation, Const, Global, Op, Scope, Type, Walk};

base::handle! {
    /// An instruction, and the value that it gives. The handle stays the same while passes move it.
    pub struct Inst;
    pub struct Block;
    pub struct Local;
    /// The cases of one switch.
    pub struct Cases;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Inst(Inst),
    Const(Const),
    /// The pointer to a global.
    Global(Global),
    /// The pointer to a local.
    Local(Local),
    Parameter(u32),
}

macro_rules! value_variants {
    ($($variant:ident $accessor:ident,)*) => {$(
        impl From<$variant> for Value {
            fn from(handle: $variant) -> Self {
                Value::$variant(handle)
            }
        }

        impl Value {
            #[inline]
            pub fn $accessor(self) -> Option<$variant> {
                if let Value::$variant(handle) = self { Some(handle) } else { None }
            }
        }
    )*};
}

value_variants! {
    Inst as_inst,
    Const as_const,
    Global as_global,
    Local as_local,
}

/// A copy of an instruction's operands, for when the function is about to change.
pub type Operands = SmallVec<[Value; 6]>;

#[derive(Clone, Copy, Debug)]
pub struct InstData {
    pub op: Op,
    /// `void` if it gives nothing.
    pub ty: Type,
    pub attributes: Attributes,
    first_operand: u32,
    operand_count: u32,
}

const _: () = assert!(size_of::<InstData>() == 28 && size_of::<Value>() == 8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    pub flags: Flags,
    /// Of a load or store through a device address, in bytes; 0 for that of the scalar.
    pub alignment: u8,
    /// The scope in which a load, store or image access is coherent. Only Vulkan's memory model says so in SPIR-V.
    pub coherence: Option<Scope>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// Must not be fused or reordered.
        const PRECISE = 1;
        /// 16-bit precision will do.
        const RELAXED = 2;
        const VOLATILE = 4;
        const NONTEMPORAL = 8;
        const NON_PRIVATE = 16;
        /// The user asks to unroll this loop, flatten this branch or inline this function.
        const EXPAND = 32;
        /// The user asks not to.
        const DONT_EXPAND = 64;
        /// This function stays, even if nothing calls it.
        const KEPT = 128;
    }
}

/// A variable of one function. It holds nothing defined until it is stored to.
#[derive(Clone, Debug)]
pub struct LocalData {
    pub name: Name,
    /// A pointer into [`Space::Function`](crate::Space::Function).
    pub ty: Type,
    pub relaxed: bool,
    pub span: Span,
    /// What a debugger shows it as, in optimised code.
    pub variable: Option<crate::Variable>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Type,
    pub relaxed: bool,
}

impl Parameter {
    pub fn new(name: impl Into<Name>, ty: Type) -> Self {
        Self { name: name.into(), ty, relaxed: false }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    /// As bits of the selector's type.
    pub values: SmallVec<[u64; 2]>,
    /// At most one case is the default. Without one, an unmatched selector skips the switch.
    pub is_default: bool,
    pub body: Block,
    /// Whether reaching the end of the body goes on into the next case.
    pub falls_through: bool,
}

/// No function calls itself, directly or not. Reaching the end of the body returns, if the result is `void`.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub flags: Flags,
    /// Such as the linkage of a library's function.
    pub decorations: Vec<Annotation<Decoration>>,
    pub span: Span,
    pub locals: Arena<Local, LocalData>,
    pub body: Block,
    pub blocks: Arena<Block, Vec<Inst>>,
    pub cases: Arena<Cases, Vec<Case>>,
    /// The user's names for values.
    pub names: HashMap<Inst, Name>,
    /// Every instruction ever made; only those that the body reaches count.
    pub insts: Arena<Inst, InstData>,
    pub spans: Arena<Inst, Span>,
    operands: Vec<Value>,
}

impl Default for Function {
    fn default() -> Self {
        Self::new(Name::default(), Vec::new(), Type::VOID)
    }
}

impl Function {
    pub fn new(name: impl Into<Name>, parameters: Vec<Parameter>, result: Type) -> Self {
        let mut function = Self { name: name.into(), parameters, result, ..Self::stand_in() };
        function.blocks.push(Vec::new());
        function
    }

    /// Takes the function, and leaves a stand-in that has not even a body, and so costs no allocation.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::stand_in())
    }

    /// Moves the instructions and their names to a stand-in. The blocks stay.
    pub(crate) fn take_instructions(&mut self) -> Self {
        Self {
            names: std::mem::take(&mut self.names),
            insts: std::mem::take(&mut self.insts),
            spans: std::mem::take(&mut self.spans),
            operands: std::mem::take(&mut self.operands),
            ..Self::stand_in()
        }
    }

    fn stand_in() -> Self {
        Self {
            name: Name::default(),
            parameters: Vec::new(),
            result: Type::VOID,
            flags: Flags::empty(),
            decorations: Vec::new(),
            span: Span::NONE,
            locals: Arena::default(),
            body: Block::from_index(0),
            blocks: Arena::default(),
            cases: Arena::default(),
            names: HashMap::default(),
            insts: Arena::default(),
            spans: Arena::default(),
            operands: Vec::new(),
        }
    }

    /// Makes room for about `count` more instructions.
    pub fn reserve(&mut self, count: usize) {
        self.insts.reserve(count);
        self.spans.reserve(count);
        self.operands.reserve(2 * count);
        self.blocks.reserve(count / 8);
    }

    /// Makes an instruction that is in no block yet.
    pub fn create(&mut self, op: Op, ty: Type, operands: &[Value], attributes: Attributes, span: Span) -> Inst {
        if self.insts.is_empty() {
            self.reserve(48);
        }
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
        match *operands {
            [only] => self.operands.push(only),
            [first, second] => self.operands.extend([first, second]),
            _ => self.operands.extend_from_slice(operands),
        }
        self.spans.push(span);
        self.insts.push(InstData { op, ty, attributes, first_operand, operand_count })
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        let data = &self.insts[inst];
        &self.operands[data.first_operand as usize..][..data.operand_count as usize]
    }

    /// The operands, for when the function is about to change.
    #[inline(always)]
    pub fn copy_operands(&self, inst: Inst) -> Operands {
        // Most lists are too short to be worth a call of `memcpy`.
        match *self.operands(inst) {
            [only] => Operands::from_buf_and_len([only; 6], 1),
            [first, second] => Operands::from_buf_and_len([first, second, first, second, first, second], 2),
            ref all => Operands::from_slice(all),
        }
    }

    #[inline]
    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Value] {
        let data = &self.insts[inst];
        &mut self.operands[data.first_operand as usize..][..data.operand_count as usize]
    }

    /// The operands of every instruction, placed or not.
    pub fn all_operands_mut(&mut self) -> &mut [Value] {
        &mut self.operands
    }

    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        let data = &mut self.insts[inst];
        (data.first_operand, data.operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend_from_slice(operands);
    }

    /// The operation and operands that give `value`, if an instruction does.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        value.as_inst().map(|inst| (self[inst].op, self.operands(inst)))
    }

    /// False if no instruction has an operation that `test` accepts. It is quick, because it also counts those that
    /// have been removed.
    #[inline]
    pub fn may_hold(&self, test: impl Fn(Op) -> bool) -> bool {
        self.insts.values().any(|data| test(data.op))
    }

    /// Whether `inst` holds blocks.
    #[inline]
    pub fn nests(&self, inst: Inst) -> bool {
        matches!(self[inst].op, Op::If { .. } | Op::Switch(_) | Op::Loop { .. } | Op::Scope(_))
    }

    /// The block at `index` among those that `inst` holds.
    #[inline]
    pub fn child(&self, inst: Inst, index: usize) -> Option<Block> {
        match self[inst].op {
            Op::If { then: first, otherwise: second } | Op::Loop { body: first, continuing: second } => {
                [first, second].get(index).copied()
            }
            Op::Scope(body) => (index == 0).then_some(body),
            Op::Switch(cases) => self.cases[cases].get(index).map(|case| case.body),
            _ => None,
        }
    }

    /// The blocks that `inst` holds, in order.
    #[inline]
    pub fn children(&self, inst: Inst) -> SmallVec<[Block; 4]> {
        if self.nests(inst) { self.list_children(inst) } else { SmallVec::new() }
    }

    fn list_children(&self, inst: Inst) -> SmallVec<[Block; 4]> {
        match self[inst].op {
            Op::If { then: first, otherwise: second } | Op::Loop { body: first, continuing: second } => {
                SmallVec::from_buf_and_len([first, second, first, second], 2)
            }
            _ => (0..).map_while(|index| self.child(inst, index)).collect(),
        }
    }

    /// Every instruction, in the order of the text.
    #[inline]
    pub fn walk(&self) -> Walk<'_> {
        self.walk_block(self.body)
    }

    /// The instructions of `block` and of the blocks nested in it, in the order of the text.
    #[inline]
    pub fn walk_block(&self, block: Block) -> Walk<'_> {
        Walk::new(self, &self[block])
    }

    /// How many blocks enclose the most deeply nested one.
    pub fn depth(&self) -> usize {
        let (mut deepest, mut pending) = (0, vec![(self.body, 0)]);
        while let Some((block, depth)) = pending.pop() {
            deepest = deepest.max(depth);
            let children = self[block].iter().flat_map(|&inst| self.children(inst));
            pending.extend(children.map(|child| (child, depth + 1)));
        }
        deepest
    }

    /// Whether the last instruction of `block` leaves it.
    #[inline]
    pub fn ends_in_exit(&self, block: Block) -> bool {
        self[block].last().is_some_and(|&last| self.leaves(last))
    }

    /// Whether `inst` is an exit.
    #[inline]
    pub fn leaves(&self, inst: Inst) -> bool {
        self[inst].op.is_exit()
    }

    /// What a chain of member and element pointers starts from.
    #[inline]
    pub fn root(&self, mut pointer: Value) -> Value {
        while let Some((Op::Member(_) | Op::Element | Op::TexelPointer | Op::NonUniform, operands)) =
            self.definition(pointer)
        {
            pointer = operands[0];
        }
        pointer
    }
}

impl std::ops::Index<Inst> for Function {
    type Output = InstData;

    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl std::ops::IndexMut<Inst> for Function {
    fn index_mut(&mut self, inst: Inst) -> &mut InstData {
        &mut self.insts[inst]
    }
}

impl std::ops::Index<Block> for Function {
    type Output = [Inst];

    #[inline]
    fn index(&self, block: Block) -> &[Inst] {
        &self.blocks[block]
    }
}
