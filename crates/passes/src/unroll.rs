//! Unrolls a loop whose trip count can be found by running its counters. [`propagate`](crate::propagate) asks for this,
//! and then folds each copy's test away.

use base::{HashMap, Result, SideTable, limits};
use ir::{Block, Builder, Const, Effect, Flags, Function, Inst, Local, Op, Value, fold};

use crate::copy::{Copier, ROOMIEST_FUNCTION};
use crate::locals::{written_by, written_in};
use crate::propagate::Content;

/// A request to unroll is only a hint, and is passed over if the copies would hold more instructions than this.
const MOST_INSTRUCTIONS: usize = 100_000;

/// Which loops to unroll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrolling {
    Never,
    /// Those requested that hold no loop, or none any more. Copies of a loop cost much and gain little.
    Innermost,
    Requested,
    /// Whatever the user has not forbidden.
    Always,
}

/// Turns the loop `inst` into a scope, if it can. `contents` is what the locals hold before it.
pub fn unroll(
    b: &mut Builder<'_>,
    inst: Inst,
    contents: &SideTable<Local, Content>,
    unrolling: Unrolling,
) -> Result<bool> {
    let Op::Loop { body, continuing } = b.function[inst].op else { return Ok(false) };
    let flags = b.function[inst].attributes.flags;
    let is_wanted = match unrolling {
        Unrolling::Never => false,
        Unrolling::Innermost => {
            let is_loop = |inner: Inst| matches!(b.function[inner].op, Op::Loop { .. });
            flags.contains(Flags::EXPAND) && !b.function.walk_block(body).any(is_loop)
        }
        Unrolling::Requested => flags.contains(Flags::EXPAND),
        Unrolling::Always => !flags.contains(Flags::DONT_EXPAND),
    };
    if !is_wanted {
        return Ok(false);
    }
    let insts = b.function[body].to_vec();
    let steps = b.function[continuing].to_vec();
    let size = b.function.walk_block(body).chain(b.function.walk_block(continuing)).count();
    // Loops inside this one have their turn in each copy, so the function as a whole has a budget too.
    let room = MOST_INSTRUCTIONS.min(ROOMIEST_FUNCTION.saturating_sub(b.function.insts.len()));
    let Some(rounds) = count_rounds(b, inst, [&insts, &steps], contents, room / size.max(1)) else {
        return Ok(false);
    };
    let continues = b
        .function
        .walk_block(body)
        .any(|inner| b.function[inner].op == Op::Continue(inst));
    b.begin_block();
    for _ in 0..rounds {
        let mut copier = Copier::default();
        if continues {
            // A `continue` leaves a scope around this copy of the body.
            let round = b.reserve();
            copier.exits.push((Op::Continue(inst), Op::Break(round)));
            b.begin_block();
            copier.insts(b, &insts)?;
            let copy = b.end_block();
            b.finish(round, Op::Scope(copy), &[]);
        } else {
            copier.insts(b, &insts)?;
        }
        copier.exits.push((Op::BreakIf, Op::Break(inst)));
        copier.insts(b, &steps)?;
    }
    b.function[inst].op = Op::Scope(b.end_block());
    b.function[inst].attributes = Default::default();
    Ok(true)
}

/// How often the body starts before an exit is certain to be taken, if that is at `most`.
fn count_rounds(
    b: &mut Builder<'_>,
    target: Inst,
    parts: [&[Inst]; 2],
    contents: &SideTable<Local, Content>,
    most: usize,
) -> Option<usize> {
    // What a `continue` might skip cannot be relied on.
    let continues = |b: &Builder<'_>, inst: Inst| {
        let mut nested = b
            .function
            .children(inst)
            .into_iter()
            .flat_map(|child| b.function.walk_block(child));
        nested.any(|inner| b.function[inner].op == Op::Continue(target))
    };
    let first_skippable = parts[0]
        .iter()
        .position(|&inst| continues(b, inst))
        .map_or(parts[0].len(), |at| at + 1);
    let mut written = HashMap::<Inst, Vec<Local>>::default();
    for &inst in parts[0].iter().chain(parts[1]) {
        let mut locals = written_in(b.function, inst);
        locals.extend(written_by(b.function, inst));
        written.insert(inst, locals);
    }
    let mut trial = Trial { target, contents, locals: HashMap::default(), values: HashMap::default() };
    for round in 1..=most.min(limits::UNROLL_ITERATIONS.max + 1) {
        trial.values.clear();
        let mut has_known_test = false;
        for (index, &inst) in parts[0].iter().chain(parts[1]).enumerate() {
            b.enter(inst);
            for &local in &written[&inst] {
                trial.locals.insert(local, None);
            }
            let may_be_skipped = (first_skippable..parts[0].len()).contains(&index);
            if may_be_skipped {
                trial.evaluate(b, inst);
                continue;
            }
            match trial.run(b, inst) {
                Test::Leaves => return Some(round),
                Test::Stays => has_known_test = true,
                Test::Unknown => {}
            }
        }
        // Later rounds will know no more than this one.
        if !has_known_test {
            return None;
        }
    }
    None
}

/// What an instruction says about the end of its loop.
enum Test {
    Leaves,
    /// It is a branch whose condition is known, and it is not sure to leave.
    Stays,
    /// It is no branch, or its condition is not known.
    Unknown,
}

/// A run of a loop at compile time, on whatever is constant in it.
struct Trial<'a> {
    target: Inst,
    /// What the locals hold before the loop.
    contents: &'a SideTable<Local, Content>,
    /// What the loop has stored so far; `None` where that is not known.
    locals: HashMap<Local, Option<Const>>,
    /// The results of the current round.
    values: HashMap<Inst, Const>,
}

impl Trial<'_> {
    fn known(&self, value: Value) -> Option<Const> {
        match value {
            Value::Inst(inst) => self.values.get(&inst).copied(),
            _ => value.as_const(),
        }
    }

    /// Runs an instruction that the current round is certain to reach.
    fn run(&mut self, b: &mut Builder<'_>, inst: Inst) -> Test {
        let function = &*b.function;
        let truth = |condition| b.module.as_number(self.known(condition)?).map(ir::Number::to_bool);
        match (function[inst].op, function.operands(inst)) {
            (Op::If { then, otherwise }, &[condition]) if let Some(holds) = truth(condition) => {
                let taken = if holds { then } else { otherwise };
                if is_sure_to_leave(function, taken, self.target) {
                    Test::Leaves
                } else {
                    Test::Stays
                }
            }
            (Op::BreakIf, &[condition]) if let Some(holds) = truth(condition) => {
                if holds {
                    Test::Leaves
                } else {
                    Test::Stays
                }
            }
            (Op::Store, &[Value::Local(local), value]) => {
                self.locals.insert(local, self.known(value));
                Test::Unknown
            }
            _ => {
                self.evaluate(b, inst);
                Test::Unknown
            }
        }
    }

    /// Notes the result of a load or a pure operation, if it can be known.
    fn evaluate(&mut self, b: &mut Builder<'_>, inst: Inst) {
        let function = &*b.function;
        let value = match (function[inst].op, function.operands(inst)) {
            (Op::Load, &[Value::Local(local)]) => match (self.locals.get(&local), self.contents[local]) {
                (Some(&stored), _) => stored,
                (None, Content::Known(before)) => before.as_const(),
                (None, _) => None,
            },
            (op, operands) if b.module.effect(function, inst) == Effect::Pure => {
                let operands: Option<Vec<Const>> = operands.iter().map(|&operand| self.known(operand)).collect();
                operands.and_then(|operands| fold::evaluate(b.module, op, function[inst].ty, &operands))
            }
            _ => None,
        };
        if let Some(value) = value {
            self.values.insert(inst, value);
        }
    }
}

/// Whether no way through `block` leads to another round of the loop `target`.
fn is_sure_to_leave(function: &Function, block: Block, target: Inst) -> bool {
    function[block]
        .last()
        .is_some_and(|&last| function[last].op == Op::Break(target))
        && function.walk_block(block).all(|inst| function[inst].op != Op::Continue(target))
}
