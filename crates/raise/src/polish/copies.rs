//! Replaces a local that a compiler made, and that is stored to once, by the value that it holds.

use base::{Result, SideTable};
use ir::{Block, Function, Inst, Local, Module, Op, Rewrite, Value};

use super::is_made_up;

pub fn forward_copies(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let function = &module.functions[id];
        if !function.locals.handles().any(|local| is_made_up(function, local)) {
            continue;
        }
        let (states, open) = (SideTable::with_len(function.locals.len()), SideTable::with_len(function.blocks.len()));
        let mut copies = Copies { function, states, open };
        copies.scan(function.body);
        let states = copies.states;
        if !states.iter().any(|(_, state)| matches!(state, State::StoredIn(_))) {
            continue;
        }
        let mut values = SideTable::<Local, Option<Value>>::default();
        module.edit(id, |b| {
            b.rewrite_only(
                |op| matches!(op, Op::Load | Op::Store),
                |b, inst| {
                    Ok(match *b.function.operands(inst) {
                        [Value::Local(local), value] if matches!(states[local], State::StoredIn(_)) => {
                            values[local] = Some(value);
                            Rewrite::Remove
                        }
                        [Value::Local(local)] => values[local].into(),
                        _ => Rewrite::Keep,
                    })
                },
            )
        })?;
    }
    Ok(())
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Untouched,
    StoredIn(Block),
    Needed,
}

struct Copies<'a> {
    function: &'a Function,
    states: SideTable<Local, State>,
    open: SideTable<Block, bool>,
}

impl Copies<'_> {
    fn scan(&mut self, block: Block) {
        let function = self.function;
        self.open[block] = true;
        for &inst in &function[block] {
            for local in function.operands(inst).iter().filter_map(|operand| operand.as_local()) {
                self.states[local] = self.after(inst, local, block);
            }
            for &child in &function.children(inst) {
                self.scan(child);
            }
        }
        self.open[block] = false;
    }

    fn after(&self, inst: Inst, local: Local, block: Block) -> State {
        match (self.states[local], self.function[inst].op) {
            (State::Untouched, Op::Store) if is_made_up(self.function, local) => State::StoredIn(block),
            (State::StoredIn(home), Op::Load) if self.open[home] => State::StoredIn(home),
            _ => State::Needed,
        }
    }
}
