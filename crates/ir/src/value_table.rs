//! A table that any value can index, for the passes that look at every operand.
//!
//! No processor predicts which kind of value an operand is, or whether an instruction has one operand or two. Those two
//! branches would take half of such a pass's time.

use std::ops::{Index, IndexMut};

use base::Handle;

use crate::{Function, Inst, Value};

/// Has an entry for each instruction and each local that a function had when the table was made. All other values share
/// one more entry.
pub struct ValueTable<T> {
    entries: Vec<T>,
    /// By [kind](Value::kind_and_number): where its entries start, and the mask for its numbers.
    kinds: [(u32, u32); 5],
}

impl<T: Clone> ValueTable<T> {
    pub fn new(function: &Function, for_insts: T, for_others: T) -> Self {
        let insts = function.insts.len();
        let mut entries = Vec::with_capacity(1 + insts + function.locals.len());
        entries.push(for_others.clone());
        entries.resize(1 + insts, for_insts);
        entries.resize(1 + insts + function.locals.len(), for_others);
        Self { entries, kinds: [(0, u32::MAX), (0, 0), (0, 0), (insts as u32, u32::MAX), (0, 0)] }
    }
}

impl<T> ValueTable<T> {
    /// `None` for an instruction or a local that is younger than the table, by which it must not be indexed.
    pub fn get(&self, value: Value) -> Option<&T> {
        let (insts, _) = self.kinds[3];
        let is_young = value.as_inst().is_some_and(|inst| inst.index() >= insts as usize);
        if is_young { None } else { self.entries.get(self.position(value)) }
    }

    #[inline(always)]
    fn position(&self, value: Value) -> usize {
        let (kind, number) = value.kind_and_number();
        let (start, mask) = self.kinds[kind as usize];
        (start + (number & mask)) as usize
    }
}

impl<T> Index<Value> for ValueTable<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, value: Value) -> &T {
        &self.entries[self.position(value)]
    }
}

impl<T> IndexMut<Value> for ValueTable<T> {
    #[inline(always)]
    fn index_mut(&mut self, value: Value) -> &mut T {
        let position = self.position(value);
        &mut self.entries[position]
    }
}

impl Value {
    /// A pair that no other value has. It is how the value lies in memory, so it takes no branch.
    #[inline(always)]
    pub fn kind_and_number(self) -> (u32, u32) {
        match self {
            Self::Inst(inst) => (0, inst.index() as u32 + 1),
            Self::Const(constant) => (1, constant.index() as u32 + 1),
            Self::Global(global) => (2, global.index() as u32 + 1),
            Self::Local(local) => (3, local.index() as u32 + 1),
            Self::Parameter(index) => (4, index),
        }
    }
}

impl Function {
    /// Shows `visit` each operand of `inst`, and whether it is the first. A lone operand is shown twice.
    #[inline(always)]
    pub fn visit_operands(&self, inst: Inst, mut visit: impl FnMut(Value, bool)) {
        let operands = self.operands(inst);
        let (Some(&first), Some(&last)) = (operands.first(), operands.last()) else { return };
        visit(first, true);
        visit(last, operands.len() == 1);
        if operands.len() > 2 {
            for &operand in &operands[1..operands.len() - 1] {
                visit(operand, false);
            }
        }
    }
}
