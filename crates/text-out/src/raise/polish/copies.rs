//! Replaces a local that a compiler made, and that is stored to once, by the value that it holds.

use base::{Result, SideTable};
use ir::{Block, Effect, Function, Inst, Local, Module, Op, Rewrite, Value};

use super::is_made_up;

pub fn forward_copies(module: &mut Module) -> Result<()> {
    for id in module.functions.handles() {
        let mut copies = Copies {
            module,
            function: &module.functions[id],
            states: SideTable::default(),
            open: SideTable::default(),
        };
        copies.scan(copies.function.body);
        let states = copies.states;
        let mut values = SideTable::<Local, Option<Value>>::default();
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                Ok(match *b.function.operands(inst) {
                    [Value::Local(local), value] if matches!(states[local], State::StoredIn(_)) => {
                        values[local] = Some(value);
                        Rewrite::Remove
                    }
                    [Value::Local(local)] => values[local].into(),
                    _ => Rewrite::Keep,
                })
            })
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
    module: &'a Module,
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
            if self.module.effect(function, inst) == Effect::Nest {
                function.children(inst).into_iter().for_each(|child| self.scan(child));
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
