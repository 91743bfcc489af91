//! The instructions of a function. Each operator has the number that bitcode gives it.

use base::{Arena, SideTable};
use smallvec::SmallVec;

use super::debug::{Location, Note};
use super::{Function, Node, Type, Value};

base::handle! {
    pub struct Inst;
    pub struct Block;
}

macro_rules! operators {
    ($($(#[$meta:meta])* pub enum $table:ident { $($row:ident = $code:literal $name:literal,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $table { $($row,)* }

        impl $table {
            pub fn code(self) -> u64 {
                match self { $(Self::$row => $code,)* }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$row => $name,)* }
            }
        }
    )*};
}

operators! {
    pub enum Binary {
        Add = 0 "add", FAdd = 0 "fadd", Sub = 1 "sub", FSub = 1 "fsub", Mul = 2 "mul", FMul = 2 "fmul",
        UDiv = 3 "udiv", SDiv = 4 "sdiv", FDiv = 4 "fdiv", URem = 5 "urem", SRem = 6 "srem", FRem = 6 "frem",
        Shl = 7 "shl", LShr = 8 "lshr", AShr = 9 "ashr", And = 10 "and", Or = 11 "or", Xor = 12 "xor",
    }
    pub enum Cast {
        Trunc = 0 "trunc", ZExt = 1 "zext", SExt = 2 "sext", FpToUi = 3 "fptoui", FpToSi = 4 "fptosi",
        UiToFp = 5 "uitofp", SiToFp = 6 "sitofp", FpTrunc = 7 "fptrunc", FpExt = 8 "fpext", Bitcast = 11 "bitcast",
    }
    /// Those below 32 compare floats.
    pub enum Predicate {
        Oeq = 1 "oeq", Ogt = 2 "ogt", Oge = 3 "oge", Olt = 4 "olt", Ole = 5 "ole", One = 6 "one", Une = 14 "une",
        Eq = 32 "eq", Ne = 33 "ne", Ugt = 34 "ugt", Uge = 35 "uge", Ult = 36 "ult", Ule = 37 "ule",
        Sgt = 38 "sgt", Sge = 39 "sge", Slt = 40 "slt", Sle = 41 "sle",
    }
    /// The kinds of metadata that an instruction can carry. The numbers before these are LLVM's own.
    pub enum Mark {
        Precise = 16 "dx.precise", NonUniform = 17 "dx.nonuniform", FlowHint = 18 "dx.controlflow.hints",
    }
    /// What an `atomicrmw` does.
    pub enum Modification {
        Exchange = 0 "xchg", Add = 1 "add", And = 3 "and", Or = 5 "or", Xor = 6 "xor",
        Max = 7 "max", Min = 8 "min", UMax = 9 "umax", UMin = 10 "umin",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Binary(Binary),
    Cast(Cast),
    Compare(Predicate),
    /// A condition, then the values for true and for false.
    Select,
    Extract(u32),
    /// An operand for each of its blocks.
    Phi,
    Call(Function),
    /// Its operand is the constant 1.
    Alloca,
    Load,
    /// A pointer, then a value.
    Store,
    ElementPointer,
    Modify(Modification),
    /// A pointer, the value to compare with, then the new one.
    CompareExchange,
    /// To one block, or on a condition to one of two.
    Branch,
    /// A selector and the default block, then a constant and a block for each case.
    Switch,
    Return,
    Unreachable,
    /// Tells a debugger that a variable has this value, or lies at this address. It keeps nothing alive.
    Note,
}

pub struct InstData {
    pub op: Op,
    pub ty: Type,
    pub operands: SmallVec<[Value; 4]>,
    pub blocks: SmallVec<[Block; 2]>,
    /// Whether arithmetic on floats must be done just as it is written.
    pub is_precise: bool,
    pub attachment: Option<(Mark, Node)>,
}

#[derive(Default)]
pub struct Body {
    pub parameters: Vec<Type>,
    pub insts: Arena<Inst, InstData>,
    pub blocks: Arena<Block, Vec<Inst>>,
    /// The blocks that count. Only a phi uses a value that comes later in this order.
    pub order: Vec<Block>,
    /// These two are empty without debug information.
    pub locations: SideTable<Inst, Option<Location>>,
    pub notes: SideTable<Inst, Option<Note>>,
}

impl Body {
    pub fn walk(&self) -> impl Iterator<Item = Inst> {
        self.order.iter().flat_map(|&block| self.blocks[block].iter().copied())
    }

    pub(super) fn note(&self, inst: Inst) -> Note {
        self.notes[inst].expect("a note is described before it is written")
    }

    /// Where each block stands in the order.
    pub(super) fn block_numbers(&self) -> SideTable<Block, u64> {
        let mut numbers = SideTable::with_len(self.blocks.len());
        for (number, &block) in (0..).zip(&self.order) {
            numbers[block] = number;
        }
        numbers
    }
}
