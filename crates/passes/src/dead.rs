//! Removes what has no bearing on any effect: values, stores to locals that are never read, branches and loops.
//!
//! A loop that reads coherent memory stays, for it may be waiting for another invocation.

use std::hint::select_unpredictable;

use base::{Result, SideTable};
use ir::{Block, Effect, Flags, Function, Inst, Local, Module, Op, Value, ValueTable};

use crate::debugging::spare_stores;

/// Sweeps every function, and drops those that are then never called.
pub fn remove_dead_code(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        if let Some(marks) = mark(module, &module.functions[id]) {
            let mut function = module.functions[id].take();
            remove(module, &mut function, marks);
            module.functions[id] = function;
        }
    }
    // Looking for calls would take another walk.
    if module.functions.len() == 1 && !module.entry_points.is_empty() {
        return Ok(());
    }
    module.remove_unused_functions()
}

/// The stores to a local, and the exits from a construct, are lists that are threaded through these.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The construct that holds it.
    parent: Option<Inst>,
    /// For a construct, the head of the list of its exits. For an exit or a store, the next in its list.
    link: Option<Inst>,
}

bitflags::bitflags! {
    /// What is known of an instruction or a local.
    #[derive(Clone, Copy, PartialEq, Eq)]
    struct State: u8 {
        const LIVE = 1;
        /// For a pointer, something may read what it leads to.
        const READ = 2;
        /// It has had its turn, and needs another if more becomes known.
        const PASSED = 4;
    }
}

/// Finds the live instructions of one function.
struct Marker<'a> {
    module: &'a Module,
    function: &'a Function,
    states: ValueTable<State>,
    nodes: SideTable<Inst, Node>,
    /// The head of each local's list of stores.
    last_stores: SideTable<Local, Option<Inst>>,
    /// Every block and instruction, in the order of the text.
    blocks: Vec<Block>,
    insts: Vec<Inst>,
    /// What needs another turn.
    pending: Vec<Value>,
}

/// Marks what has an effect, then all that that needs, and removes the rest. Takes time linear in the function's size.
pub(crate) fn sweep(module: &mut Module, function: &mut Function) {
    if let Some(marks) = mark(module, function) {
        remove(module, function, marks);
    }
}

/// Which instructions of a function are live.
struct Marks {
    states: ValueTable<State>,
    nodes: SideTable<Inst, Node>,
    blocks: Vec<Block>,
}

/// `None` if all are.
fn mark(module: &Module, function: &Function) -> Option<Marks> {
    let mut marker = Marker {
        module,
        function,
        states: ValueTable::new(function, State::empty(), State::LIVE | State::PASSED),
        nodes: SideTable::with_len(function.insts.len()),
        last_stores: SideTable::with_len(function.locals.len()),
        blocks: Vec::with_capacity(function.blocks.len()),
        insts: Vec::with_capacity(function.insts.len()),
        pending: Vec::new(),
    };
    marker.survey(function.body, None, None);
    // What an instruction needs nearly always stands before it, so going backwards few need a second turn.
    let insts = std::mem::take(&mut marker.insts);
    for &inst in insts.iter().rev() {
        marker.states[inst.into()] |= State::PASSED;
        if marker.states[inst.into()].contains(State::LIVE) {
            marker.follow(inst);
            marker.follow_pending();
        }
    }
    let Marker { states, nodes, blocks, .. } = marker;
    let has_dead = insts.iter().any(|&inst| !states[inst.into()].contains(State::LIVE));
    has_dead.then_some(Marks { states, nodes, blocks })
}

fn remove(module: &mut Module, function: &mut Function, Marks { states, nodes, blocks }: Marks) {
    let is_live = |inst: Inst| states[inst.into()].contains(State::LIVE);
    let mut spared = SideTable::default();
    if module.provenance.is_some() {
        spared = spare_stores(module, function, is_live, |inst| nodes[inst].parent.is_none_or(is_live));
    }
    for block in blocks {
        function.blocks[block]
            .retain(|&inst| is_live(inst) || spared[inst] || matches!(function.insts[inst].op, Op::Unreachable));
    }
}

impl Marker<'_> {
    #[inline(always)]
    fn add(&mut self, value: Value, news: State) {
        let state = &mut self.states[value];
        let old = std::mem::replace(state, *state | news);
        // Neither half of this can be predicted alone.
        if old.contains(State::PASSED) & !old.contains(news) {
            self.pending.push(value);
        }
    }

    #[inline]
    fn mark(&mut self, inst: Inst) {
        self.add(inst.into(), State::LIVE);
    }

    fn mark_list(&mut self, mut last: Option<Inst>) {
        while let Some(inst) = last {
            self.mark(inst);
            last = self.nodes[inst].link;
        }
    }

    /// Marks what has an effect of its own, and makes the lists.
    fn survey(&mut self, block: Block, parent: Option<Inst>, innermost_loop: Option<Inst>) {
        let function = self.function;
        self.blocks.push(block);
        for &inst in &function[block] {
            self.insts.push(inst);
            self.nodes[inst].parent = parent;
            let data = &function[inst];
            if self.module.effect(function, inst) <= Effect::Convergent && data.attributes.coherence.is_none() {
                continue;
            }
            match (data.op, parent) {
                (Op::Break(target) | Op::Continue(target), _) | (Op::BreakIf, Some(target)) => {
                    self.nodes[inst].link = self.nodes[target].link.replace(inst)
                }
                (Op::Store, _) => match function.root(function.operands(inst)[0]) {
                    Value::Local(local) if !data.attributes.flags.contains(Flags::VOLATILE) => {
                        self.nodes[inst].link = self.last_stores[local].replace(inst)
                    }
                    _ => self.mark(inst),
                },
                (Op::Unreachable, _) => {}
                _ => match self.module.effect(function, inst) {
                    Effect::Write | Effect::Exit => self.mark(inst),
                    Effect::Nest => {
                        let innermost_loop =
                            if matches!(data.op, Op::Loop { .. }) { Some(inst) } else { innermost_loop };
                        for child in function.children(inst) {
                            self.survey(child, Some(inst), innermost_loop);
                        }
                    }
                    Effect::Read if let (Some(_), Some(waiting)) = (data.attributes.coherence, innermost_loop) => {
                        self.mark(waiting)
                    }
                    _ => {}
                },
            }
        }
    }

    /// Marks what the live `inst` needs.
    #[inline(always)]
    fn follow(&mut self, inst: Inst) {
        let function = self.function;
        let Node { parent, link } = self.nodes[inst];
        self.mark(parent.unwrap_or(inst));
        if function.nests(inst) {
            self.mark_list(link);
        }
        // Storing through a pointer, or making another from it, does not by itself read the local behind it.
        let is_access = matches!(function[inst].op, Op::Store | Op::Member(_) | Op::Element);
        let wholly = State::LIVE | State::READ;
        let as_needed = self.states[inst.into()] & wholly;
        function.visit_operands(inst, |operand, is_first| {
            self.add(operand, select_unpredictable(is_access & is_first, as_needed, wholly));
        });
    }

    fn follow_pending(&mut self) {
        while let Some(value) = self.pending.pop() {
            match value {
                Value::Inst(inst) => self.follow(inst),
                Value::Local(local) => self.mark_list(self.last_stores[local]),
                _ => {}
            }
        }
    }
}
