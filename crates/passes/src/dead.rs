//! Removes what has no bearing on any effect: values, stores to locals that are never read, branches and loops.
//!
//! A loop that reads coherent memory stays, for it may be waiting for another invocation.

use base::{Result, SideTable};
use ir::{Block, Effect, Flags, Function, Inst, Local, Module, Op, Value};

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
    /// For a construct, the head of the list of its exits.
    last_exit: Option<Inst>,
    /// For an exit or a store, the next in its list.
    earlier: Option<Inst>,
    is_live: bool,
}

/// Finds the live instructions of one function.
struct Marker<'a> {
    module: &'a Module,
    function: &'a Function,
    nodes: SideTable<Inst, Node>,
    /// The head of each local's list of stores. It is taken when the local is first found to be read.
    last_stores: SideTable<Local, Option<Inst>>,
    /// Every block that the survey has seen.
    blocks: Vec<Block>,
    /// What has been found live, in the order of finding.
    live: Vec<Inst>,
}

/// Marks what has an effect, then all that that needs, and removes the rest. Takes time linear in the function's size.
pub(crate) fn sweep(module: &mut Module, function: &mut Function) {
    if let Some(marks) = mark(module, function) {
        remove(module, function, marks);
    }
}

/// Which instructions of a function are live.
struct Marks {
    nodes: SideTable<Inst, Node>,
    blocks: Vec<Block>,
}

/// `None` if all are.
fn mark(module: &Module, function: &Function) -> Option<Marks> {
    let count = function.insts.len();
    let mut marker = Marker {
        module,
        function,
        nodes: SideTable::with_len(count),
        last_stores: SideTable::with_len(function.locals.len()),
        blocks: Vec::with_capacity(function.blocks.len()),
        live: Vec::with_capacity(count),
    };
    marker.survey(function.body, None, None);
    let mut next = 0;
    while let Some(&inst) = marker.live.get(next) {
        marker.follow(inst);
        next += 1;
    }
    let Marker { nodes, blocks, live, .. } = marker;
    let placed: usize = blocks.iter().map(|&block| function[block].len()).sum();
    (live.len() < placed).then_some(Marks { nodes, blocks })
}

fn remove(module: &mut Module, function: &mut Function, Marks { mut nodes, blocks }: Marks) {
    if module.provenance.is_some() {
        let is_live = |inst: Inst| nodes[inst].is_live;
        let spared = spare_stores(module, function, is_live, |inst| nodes[inst].parent.is_none_or(is_live));
        for (inst, &is_spared) in spared.iter() {
            nodes[inst].is_live |= is_spared;
        }
    }
    for block in blocks {
        function.blocks[block]
            .retain(|&inst| nodes[inst].is_live || matches!(function.insts[inst].op, Op::Unreachable));
    }
}

impl Marker<'_> {
    #[inline]
    fn mark(&mut self, inst: Inst) {
        if !std::mem::replace(&mut self.nodes[inst].is_live, true) {
            self.live.push(inst);
        }
    }

    #[inline]
    fn mark_list(&mut self, mut last: Option<Inst>) {
        while let Some(inst) = last {
            self.mark(inst);
            last = self.nodes[inst].earlier;
        }
    }

    /// Marks what has an effect of its own, and makes the lists.
    fn survey(&mut self, block: Block, parent: Option<Inst>, innermost_loop: Option<Inst>) {
        let function = self.function;
        self.blocks.push(block);
        for &inst in &function[block] {
            self.nodes[inst].parent = parent;
            let data = &function[inst];
            match (data.op, parent) {
                (Op::Break(target) | Op::Continue(target), _) | (Op::BreakIf, Some(target)) => {
                    self.nodes[inst].earlier = self.nodes[target].last_exit.replace(inst)
                }
                (Op::Store, _) => match function.root(function.operands(inst)[0]) {
                    Value::Local(local) if !data.attributes.flags.contains(Flags::VOLATILE) => {
                        self.nodes[inst].earlier = self.last_stores[local].replace(inst)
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
    #[inline]
    fn follow(&mut self, inst: Inst) {
        let function = self.function;
        let Node { parent, last_exit, .. } = self.nodes[inst];
        if let Some(parent) = parent {
            self.mark(parent);
        }
        self.mark_list(last_exit);
        // Storing through a pointer, or making another from it, does not read the local behind it.
        let mut is_access = matches!(function[inst].op, Op::Store | Op::Member(_) | Op::Element);
        for &operand in function.operands(inst) {
            let is_read = !std::mem::take(&mut is_access);
            let root = match operand {
                Value::Inst(used) => {
                    self.mark(used);
                    if function[used].ty.scalar().is_some() {
                        continue;
                    } else {
                        function.root(operand)
                    }
                }
                _ => operand,
            };
            if is_read && let Value::Local(local) = root {
                let last = self.last_stores[local].take();
                self.mark_list(last);
            }
        }
    }
}
