//! Removes what a person would not have written. Nothing here is needed for the output to be right.

use base::{Result, SideTable};
use ir::{Block, Builder, ConstKind, Effect, Function, Inst, Local, Module, Op, Operands, Rewrite, Value};

use super::each_part;

/// A zero array with more elements is stored by a loop.
const LONGEST_LITERAL: u32 = 8;

/// Folds again what the raising passes took apart, and drops what is then unused.
pub fn tidy(module: &mut Module) -> Result<()> {
    module.rewrite(|b, inst| {
        let (op, ty) = (b.function[inst].op, b.function[inst].ty);
        let operands = Operands::from_slice(b.function.operands(inst));
        Ok(match op {
            Op::Store => store(b, operands[0], operands[1])?,
            Op::Insert(lane) if ty.is_vector() => Rewrite::Replace(b.construct_with(ty, |b, index| {
                if index == lane { operands[1] } else { b.extract(operands[0], index) }
            })),
            Op::Swizzle(lanes) if matches!(b.function.definition(operands[0]), Some((Op::Construct, _))) => {
                Rewrite::Replace(b.construct_with(ty, |b, index| b.extract(operands[0], lanes.get(index))))
            }
            Op::Construct if ty.is_vector() => Rewrite::Replace(b.emit(op, ty, &operands)),
            Op::Extract(_) | Op::Swizzle(_) | Op::Transpose | Op::Bitcast | Op::Not
                if operands[0].as_inst().is_some_and(|it| is_undone(op, b.function[it].op)) =>
            {
                Rewrite::Replace(b.emit(op, ty, &operands))
            }
            _ => Rewrite::Keep,
        })
    })?;
    module.functions.values_mut().for_each(super::entry::drop_last_return);
    passes::remove_dead_code(module)
}

fn is_undone(outer: Op, inner: Op) -> bool {
    matches!(inner, Op::Construct | Op::Splat | Op::Swizzle(_) | Op::Insert(_)) || outer == inner
}

fn store(b: &mut Builder<'_>, pointer: Value, value: Value) -> Result<Rewrite> {
    let Value::Const(constant) = value else { return Ok(Rewrite::Keep) };
    let (module, ty) = (&*b.module, b.type_of(value));
    let is_long = |ty| module.types.is_array(ty) && module.fixed_part_count(ty).is_none_or(|it| it > LONGEST_LITERAL);
    match module[constant].kind {
        ConstKind::Undefined => Ok(Rewrite::Remove),
        ConstKind::Zero if module.types.contains(ty, is_long) => {
            each_part(b, value, |b, index, part| {
                let place = super::parts::part_pointer(b, pointer, index);
                store(b, place, part)
                    .map(|done| (done == Rewrite::Keep).then(|| b.store(place, part)).unwrap_or_default())
            })?;
            Ok(Rewrite::Remove)
        }
        _ => Ok(Rewrite::Keep),
    }
}

/// Replaces a local that a compiler made, and that is stored to once, by the value that it holds.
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
        let name = &self.function.locals[local].name;
        let is_made_up = name.is_empty() || name == "param" || name.contains('.');
        match (self.states[local], self.function[inst].op) {
            (State::Untouched, Op::Store) if is_made_up => State::StoredIn(block),
            (State::StoredIn(home), Op::Load) if self.open[home] => State::StoredIn(home),
            _ => State::Needed,
        }
    }
}
