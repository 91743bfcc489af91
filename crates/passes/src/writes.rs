//! Finds in one walk which locals can be followed, and which of them each construct writes.

use std::ops::Range;

use base::{HashMap, SideTable};
use ir::{Block, Flags, Function, Inst, Local, Module, Op, Type, Value};
use smallvec::SmallVec;

use crate::locals::{written_by, written_in};

pub type Locals = SmallVec<[Local; 8]>;

pub struct Writes {
    are_seen: SideTable<Local, bool>,
    /// The local of each write, in the order of the text.
    all: Vec<Local>,
    /// The part of `all` that is inside each construct.
    ranges: HashMap<Inst, Range<usize>>,
    /// The last construct for which each local was listed.
    listed_for: SideTable<Local, Option<Inst>>,
}

impl Writes {
    /// Looks at the locals whose types `wanted` accepts.
    pub fn of(module: &Module, function: &Function, wanted: &dyn Fn(&Module, Type) -> bool) -> Self {
        let mut are_seen = SideTable::with_len(function.locals.len());
        for (local, data) in function.locals.iter() {
            are_seen[local] = wanted(module, module.types.pointee(data.ty));
        }
        let mut writes =
            Self { are_seen, all: Vec::new(), ranges: HashMap::default(), listed_for: SideTable::default() };
        writes.survey(module, function, function.body);
        writes
    }

    /// Whether every change of `local` can be seen, because no pointer into it is kept anywhere.
    #[inline]
    pub fn are_seen(&self, local: Local) -> bool {
        self.are_seen[local]
    }

    /// The locals that `construct` might write.
    pub fn within(&mut self, function: &Function, construct: Inst) -> Locals {
        // Unrolling makes constructs that the walk has not met.
        let Some(range) = self.ranges.remove(&construct) else { return written_in(function, construct).into() };
        let mut locals = Locals::new();
        for &local in &self.all[range] {
            if self.listed_for[local].replace(construct) != Some(construct) {
                locals.push(local);
            }
        }
        locals
    }

    fn survey(&mut self, module: &Module, function: &Function, block: Block) {
        for &inst in &function[block] {
            let data = &function[inst];
            if function.nests(inst) {
                let start = self.all.len();
                for child in function.children(inst) {
                    self.survey(module, function, child);
                }
                self.ranges.insert(inst, start..self.all.len());
                continue;
            }
            if !data.op.may_take_pointer() {
                continue;
            }
            if matches!(
                data.op,
                Op::Store | Op::StoreLanes(_) | Op::Atomic(..) | Op::Call(_) | Op::Raw(_) | Op::Native(_)
            ) {
                self.all.extend(written_by(function, inst));
            }
            // How many of its first operands it only goes through.
            let harmless = match data.op {
                Op::Load | Op::Store | Op::Member(_) | Op::Element
                    if !data.attributes.flags.contains(Flags::VOLATILE) =>
                {
                    1
                }
                Op::Call(_) | Op::Raw(_) | Op::Native(_) if module.types.as_pointer(data.ty).is_none() => continue,
                _ => 0,
            };
            for &operand in &function.operands(inst)[harmless..] {
                if let Value::Local(local) = function.root(operand) {
                    self.are_seen[local] = false;
                }
            }
        }
    }
}
