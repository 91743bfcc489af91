//! Drops the copy that carries a loop's variable from its body to its continuing part, and past its end.
//!
//! ```text
//! for (i = 0; ; i = t + 1) { t = i; if (i >= n) break; .. }      =>      for (i = 0; i < n; i++) { .. }
//! ```

use base::{Result, SideTable};
use ir::{Block, Effect, Function, Inst, Local, Module, Op, Rewrite, Value};

use super::is_made_up;

pub fn share_counters(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let function = &module.functions[id];
        if !function.may_hold(|op| matches!(op, Op::Loop { .. })) {
            continue;
        }
        let mut finder = Finder::new(module, function);
        finder.block(function.body);
        let Finder { originals, reloads, .. } = finder;
        if reloads.is_empty() {
            continue;
        }
        module.edit(id, |b| {
            // The continuing part changes the variable, so what it reads of the copy is read first.
            for &(continuing, copy) in &reloads {
                let function = &*b.function;
                let reads = |inst: &Inst| function[*inst].op == Op::Load && function.operands(*inst) == [copy.into()];
                let (mut first, rest): (Vec<Inst>, Vec<Inst>) = function[continuing].iter().copied().partition(reads);
                first.extend(rest);
                b.function.blocks[continuing] = first;
            }
            b.rewrite_only(
                |op| matches!(op, Op::Load | Op::Store),
                |b, inst| {
                    let original = b.function.operands(inst).first().and_then(|first| originals[first.as_local()?]);
                    match (b.function[inst].op, original) {
                        (Op::Store, Some(_)) => return Ok(Rewrite::Remove),
                        (_, Some(original)) => b.function.operands_mut(inst)[0] = original.into(),
                        _ => {}
                    }
                    Ok(Rewrite::Keep)
                },
            )
        })?;
    }
    Ok(())
}

struct Finder<'a> {
    module: &'a Module,
    function: &'a Function,
    /// How often each local is stored to. One that is used other than by whole loads and stores counts many.
    stores: SideTable<Local, u32>,
    /// The variable that each copy is replaced by.
    originals: SideTable<Local, Option<Local>>,
    reloads: Vec<(Block, Local)>,
}

impl<'a> Finder<'a> {
    fn new(module: &'a Module, function: &'a Function) -> Self {
        let mut stores = SideTable::<Local, u32>::default();
        for inst in function.walk().filter(|&inst| function[inst].op != Op::Load) {
            for local in function.operands(inst).iter().filter_map(|operand| operand.as_local()) {
                stores[local] = stores[local].saturating_add(if function[inst].op == Op::Store { 1 } else { 3 });
            }
        }
        Self { module, function, stores, originals: SideTable::default(), reloads: Vec::new() }
    }

    fn block(&mut self, block: Block) {
        let function = self.function;
        for (position, &inst) in function[block].iter().enumerate() {
            if let Op::Loop { body, continuing } = function[inst].op {
                self.inspect(&function[block][..position], body, continuing);
            }
            for child in function.children(inst) {
                self.block(child);
            }
        }
    }

    fn inspect(&mut self, before: &[Inst], body: Block, continuing: Block) {
        let (module, function) = (self.module, self.function);
        let is_straight = |inst: &&Inst| module.effect(function, **inst) < Effect::Nest;
        if !function[continuing].iter().all(|inst| is_straight(&inst)) {
            return;
        }
        let stored = |&inst: &Inst| match function[inst].op {
            Op::Store => function.operands(inst)[0].as_local(),
            _ => None,
        };
        let started: base::HashSet<Local> = before.iter().rev().take_while(is_straight).filter_map(stored).collect();
        let stepped: base::HashSet<Local> = function[continuing].iter().filter_map(stored).collect();
        for &inst in function[body].iter().take_while(is_straight).take(64) {
            let (Op::Store, &[Value::Local(copy), value]) = (function[inst].op, function.operands(inst)) else {
                continue;
            };
            let Some((Op::Load, &[Value::Local(original)])) = function.definition(value) else { continue };
            // A load before the copy is made would see the value of the round before.
            let earlier = || function[body].iter().take_while(|&&it| it != inst);
            let is_current = earlier().any(|&it| value == it.into())
                && earlier().all(|&it| !function.operands(it).contains(&copy.into()));
            let is_counter = self.stores[original] == 2 && started.contains(&original) && stepped.contains(&original);
            if is_counter
                && is_current
                && self.stores[copy] == 1
                && is_made_up(function, copy)
                && !self.is_read_between(before, copy)
            {
                self.originals[copy] = Some(original);
                self.reloads.push((continuing, copy));
            }
        }
    }

    /// Whether `copy` is read just before its loop, where the variable may already have started again.
    fn is_read_between(&self, before: &[Inst], copy: Local) -> bool {
        let mut straight = before
            .iter()
            .rev()
            .take_while(|&&it| self.module.effect(self.function, it) < Effect::Nest);
        straight.any(|&inst| self.function.operands(inst).contains(&copy.into()))
    }
}
