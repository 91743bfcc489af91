//! Removes what has no bearing on any effect: values, stores to locals that are never read, branches and loops.

use base::{Result, SideTable};
use ir::{Block, Effect, Flags, Function, Inst, Local, Module, Op};

pub fn remove_dead_code(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let mut function = std::mem::take(&mut module.functions[id]);
        sweep(module, &mut function);
        module.functions[id] = function;
    }
    module.remove_unused_functions()
}

/// Lists that hang off instructions or locals, threaded through the instructions that they hold.
#[derive(Default)]
struct Marker {
    parents: SideTable<Inst, Option<Inst>>,
    /// The last store to each local, and the last exit from each construct.
    stores: SideTable<Local, Option<Inst>>,
    exits: SideTable<Inst, Option<Inst>>,
    earlier: SideTable<Inst, Option<Inst>>,
    pending: Vec<Inst>,
}

pub(crate) fn sweep(module: &Module, function: &mut Function) -> bool {
    let count = function.insts.len();
    let mut marker =
        Marker { parents: SideTable::with_len(count), earlier: SideTable::with_len(count), ..Marker::default() };
    let mut blocks = Vec::new();
    marker.survey(module, function, function.body, None, &mut blocks);
    let mut live = SideTable::<Inst, bool>::with_len(count);
    while let Some(inst) = marker.pending.pop() {
        if std::mem::replace(&mut live[inst], true) {
            continue;
        }
        let Marker { parents, stores, exits, earlier, pending } = &mut marker;
        pending.extend(parents[inst].filter(|&parent| !live[parent]));
        pending.extend(std::iter::successors(exits[inst], |&it| earlier[it]));
        let op = function[inst].op;
        for (position, &operand) in function.operands(inst).iter().enumerate() {
            pending.extend(operand.as_inst());
            let only_writes = position == 0 && matches!(op, Op::Store | Op::Member(_) | Op::Element);
            if let Some(local) = (!only_writes).then(|| function.root(operand).as_local()).flatten() {
                pending.extend(std::iter::successors(stores[local].take(), |&it| earlier[it]));
            }
        }
    }
    let mut changed = false;
    for block in blocks {
        let before = function.blocks[block].len();
        function.blocks[block].retain(|&inst| live[inst] || function.insts[inst].op == Op::Unreachable);
        changed |= function.blocks[block].len() < before;
    }
    changed
}

impl Marker {
    fn survey(
        &mut self,
        module: &Module,
        function: &Function,
        block: Block,
        parent: Option<Inst>,
        blocks: &mut Vec<Block>,
    ) {
        blocks.push(block);
        for &inst in &function[block] {
            self.parents[inst] = parent;
            let data = &function[inst];
            let local = || {
                function
                    .root(function.operands(inst)[0])
                    .as_local()
                    .filter(|_| !data.attributes.flags.contains(Flags::VOLATILE))
            };
            match (data.op, parent) {
                (Op::Break(target) | Op::Continue(target), _) | (Op::BreakIf, Some(target)) => {
                    self.earlier[inst] = self.exits[target].replace(inst)
                }
                (Op::Store, _) => match local() {
                    Some(local) => self.earlier[inst] = self.stores[local].replace(inst),
                    None => self.pending.push(inst),
                },
                (Op::Unreachable, _) => {}
                _ if matches!(module.effect(function, inst), Effect::Write | Effect::Exit) => self.pending.push(inst),
                _ => function
                    .children(inst)
                    .into_iter()
                    .for_each(|child| self.survey(module, function, child, Some(inst), blocks)),
            }
        }
    }
}
