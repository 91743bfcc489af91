//! Keeps locals in SSA form while structured code is written. A phi is made wherever values might differ, and written
//! only if something turns out to need it.

use std::ops::Range;
use std::rc::Rc;

use base::{HashMap, SideTable};
use ir::{Block, Function, Inst, Local, Module, Op};

use super::{Id, Section};

/// A block that several branches may lead to.
pub struct Join {
    pub label: Id,
    /// What the branches come from.
    pub construct: Inst,
    /// The locals that may have changed on the way.
    pub locals: Rc<[Local]>,
    /// Each predecessor, with what those locals hold there.
    pub edges: Vec<(Id, Vec<Id>)>,
}

impl Join {
    /// Notes a branch from the block `from`, if one is open, and gives the label that it leads to.
    pub fn add_edge(&mut self, from: Option<Id>, phis: &Phis) -> Id {
        if let Some(from) = from {
            self.edges.push((from, phis.snapshot(&self.locals)));
        }
        self.label
    }
}

struct Phi {
    /// Where in the function's code it goes.
    position: usize,
    local: Local,
    ty: Id,
    id: Id,
    /// Values and labels, in turn.
    incoming: Vec<Id>,
}

/// The state of the promoted locals of one function, and the phis that they may need.
#[derive(Default)]
pub struct Phis {
    /// The locals that get no variable.
    pub promoted: SideTable<Local, bool>,
    /// What each promoted local holds now; 0 if it has not been stored to.
    pub values: SideTable<Local, Id>,
    /// The promoted locals that each construct stores to, at any depth.
    stored: HashMap<Inst, Rc<[Local]>>,
    /// An empty list, which all other constructs share.
    none: Rc<[Local]>,
    /// In the order of their ids.
    phis: Vec<Phi>,
    /// The ids that loads have given. A phi is needed if one of these leads to it.
    read: Vec<Id>,
    /// The stretches of code that tell a debugger of a phi, in order.
    notes: Vec<(Id, Range<usize>)>,
}

impl Phis {
    pub fn promoting(module: &Module, function: &Function) -> Self {
        let mut phis = Self { promoted: passes::whole_locals(module, function), ..Self::default() };
        phis.note_stores(function, function.body, &mut Vec::new());
        phis
    }

    /// Fills [`Self::stored`] for the constructs in `block`, and adds all that `block` stores to `stored`.
    fn note_stores(&mut self, function: &Function, block: Block, stored: &mut Vec<Local>) {
        for &inst in &function[block] {
            if function[inst].op == Op::Store {
                stored.extend(function.operands(inst)[0].as_local().filter(|&local| self.promoted[local]));
            }
            let mut inside = Vec::new();
            for child in function.children(inst) {
                self.note_stores(function, child, &mut inside);
            }
            if !inside.is_empty() {
                inside.sort();
                inside.dedup();
                stored.extend(&inside);
                self.stored.insert(inst, inside.into());
            }
        }
    }

    /// A join for branches that come from inside `construct`.
    pub fn join(&self, label: Id, construct: Inst) -> Join {
        Join { label, construct, locals: self.stored.get(&construct).unwrap_or(&self.none).clone(), edges: Vec::new() }
    }

    pub fn snapshot(&self, locals: &[Local]) -> Vec<Id> {
        locals.iter().map(|&local| self.values[local]).collect()
    }

    pub fn restore(&mut self, locals: &[Local], values: &[Id]) {
        for (&local, &value) in locals.iter().zip(values) {
            self.values[local] = value;
        }
    }

    pub fn add(&mut self, position: usize, local: Local, ty: Id, id: Id, incoming: Vec<Id>) {
        self.phis.push(Phi { position, local, ty, id, incoming });
    }

    /// Adds the back edge to a phi of a loop's header.
    pub fn complete(&mut self, id: Id, value: Id, label: Id) {
        if let Some(index) = self.find(id) {
            self.phis[index].incoming.extend([value, label]);
        }
    }

    pub fn annotate(&mut self, id: Id, code: Range<usize>) {
        self.notes.push((id, code));
    }

    pub fn mark_read(&mut self, id: Id) {
        self.read.push(id);
    }

    fn find(&self, id: Id) -> Option<usize> {
        self.phis.binary_search_by_key(&id, |phi| phi.id).ok()
    }

    /// Appends `code` to `out`, with the phis that are needed, and gives the local of each.
    pub fn splice(mut self, code: &[u32], out: &mut Section) -> Vec<Local> {
        let mut is_needed = vec![false; self.phis.len()];
        while let Some(id) = self.read.pop() {
            if let Some(index) = self.find(id)
                && !is_needed[index]
            {
                is_needed[index] = true;
                self.read.extend(self.phis[index].incoming.iter().step_by(2));
            }
        }
        let is_idle = |(id, _): &&(Id, Range<usize>)| self.find(*id).is_some_and(|index| !is_needed[index]);
        let mut gaps = self.notes.iter().filter(is_idle).map(|(_, gap)| gap).peekable();
        let mut written = 0;
        let mut copy_up_to = |end: usize, out: &mut Section| {
            while let Some(gap) = gaps.next_if(|gap| gap.start < end) {
                out.0.extend_from_slice(&code[written..gap.start]);
                written = gap.end;
            }
            out.0.extend_from_slice(&code[written..end]);
            written = end;
        };
        let mut locals = Vec::new();
        for (phi, &is_needed) in self.phis.iter().zip(&is_needed) {
            if is_needed {
                copy_up_to(phi.position, out);
                out.push(spirv::Op::Phi, &[phi.ty, phi.id], &phi.incoming);
                locals.push(phi.local);
            }
        }
        copy_up_to(code.len(), out);
        locals
    }
}
