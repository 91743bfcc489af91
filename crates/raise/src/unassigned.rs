//! Finds the locals that may be read before they are written. In the IR that only gives an undefined value, which does no
//! harm if nobody looks at it, but some compilers refuse the shader.

use base::{HashMap, SideTable};
use ir::{Block, Function, Inst, Local, Module, Op, Value};

#[derive(Default)]
pub struct Unassigned {
    pub read_early: SideTable<Local, bool>,
    /// The arrays that are indexed at run time, whose elements nobody follows.
    pub indexed: Vec<Local>,
}

pub fn find_unassigned(module: &Module, function: &Function) -> Unassigned {
    if function.locals.is_empty() {
        return Unassigned::default();
    }
    let mut flow = Flow { module, function, state: State::default() };
    flow.block(function.body, None);
    Unassigned { read_early: flow.state.read_early, indexed: flow.state.indexed }
}

struct Flow<'a> {
    module: &'a Module,
    function: &'a Function,
    state: State,
}

#[derive(Default)]
struct State {
    /// The locals that are written as a whole on every way here, as a set and in the order of writing.
    assigned: SideTable<Local, bool>,
    order: Vec<Local>,
    joins: HashMap<Op, Join>,
    read_early: SideTable<Local, bool>,
    indexed: Vec<Local>,
}

/// Where several ways meet: after a construct, or at the continuing part of a loop. It goes by the exit that leads there.
struct Join {
    /// How many locals were assigned when the construct began.
    start: usize,
    /// The others that all the ways so far have assigned.
    common: Option<Vec<Local>>,
}

impl Flow<'_> {
    /// Goes through `block`, which belongs to the construct `parent`, and says whether its end is reached.
    fn block(&mut self, block: Block, parent: Option<Inst>) -> bool {
        let function = self.function;
        for &inst in &function[block] {
            match (function[inst].op, parent) {
                (exit @ (Op::Break(_) | Op::Continue(_)), _) => self.state.arrive(exit),
                (Op::BreakIf, Some(target)) => self.state.arrive(Op::Break(target)),
                _ if function.nests(inst) => self.construct(inst),
                _ => self.access(inst),
            }
        }
        !function.ends_in_exit(block)
    }

    fn construct(&mut self, inst: Inst) {
        let function = self.function;
        let start = self.state.order.len();
        let end = Op::Break(inst);
        self.state.joins.insert(end, Join { start, common: None });
        if let Op::Loop { body, continuing } = function[inst].op {
            let next = Op::Continue(inst);
            self.state.joins.insert(next, Join { start, common: None });
            if self.block(body, Some(inst)) {
                self.state.arrive(next);
            }
            self.state.go_on_from(next);
            self.block(continuing, Some(inst));
        } else {
            for child in function.children(inst) {
                if self.block(child, Some(inst)) {
                    self.state.arrive(end);
                }
                self.state.rewind(start);
            }
            if matches!(function[inst].op, Op::Switch(cases) if function.cases[cases].iter().all(|it| !it.is_default)) {
                self.state.arrive(end);
            }
        }
        self.state.go_on_from(end);
    }

    fn access(&mut self, inst: Inst) {
        let function = self.function;
        let state = &mut self.state;
        match (function[inst].op, function.operands(inst)) {
            (Op::Store, &[Value::Local(local), _]) => state.assign(local),
            (Op::Element, &[whole, index]) if index.as_const().is_none() => {
                let types = &self.module.types;
                if types.is_array(types.pointee(self.module.type_of(function, whole))) {
                    state.indexed.extend(function.root(whole).as_local());
                }
            }
            (Op::Load | Op::Call(_), operands) => {
                for local in operands.iter().filter_map(|&pointer| function.root(pointer).as_local()) {
                    state.read_early[local] |= !state.assigned[local];
                }
            }
            // These are the `out` parameters of a texture's method. A store to a swizzle has its local first.
            (Op::Native(_), operands @ [first, ..]) if first.as_local().is_none() => {
                for local in operands.iter().filter_map(|operand| operand.as_local()) {
                    state.assign(local);
                }
            }
            _ => {}
        }
    }
}

impl State {
    fn assign(&mut self, local: Local) {
        if !std::mem::replace(&mut self.assigned[local], true) {
            self.order.push(local);
        }
    }

    fn rewind(&mut self, start: usize) {
        for local in self.order.drain(start..) {
            self.assigned[local] = false;
        }
    }

    fn arrive(&mut self, exit: Op) {
        let Some(Join { start, common }) = self.joins.get_mut(&exit) else { return };
        match common {
            Some(common) => common.retain(|&local| self.assigned[local]),
            None => *common = Some(self.order[*start..].to_vec()),
        }
    }

    fn go_on_from(&mut self, exit: Op) {
        let Some(Join { start, common }) = self.joins.remove(&exit) else { return };
        self.rewind(start);
        for local in common.unwrap_or_default() {
            self.assign(local);
        }
    }
}
