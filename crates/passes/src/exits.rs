//! Makes every exit one that C has: `break` leaves the innermost loop, switch or scope, and `continue` crosses nothing
//! but switches. A longer jump sets a flag, which is tested after each construct on the way.
//!
//! ```text
//! a: loop {                    a: loop {
//!     b: loop { break a }          store $left, false
//!                          =>      b: loop { store $left, true; break b }
//!                                  if load $left { break a }
//! }                            }
//! ```

use base::{HashMap, Result};
use ir::{Block, Builder, Case, Cases, Inst, Module, Op, Type, Value};
use smallvec::SmallVec;

/// Whether the target lets a case run on into the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallthrough {
    Allowed,
    /// Cases that fall into one another are joined into one.
    Forbidden,
}

/// Whether a `continue` may stand in a switch within its loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Continues {
    CrossSwitches,
    CrossNothing,
}

/// Afterwards every exit is one that C has. A function whose exits are so already is not rewritten.
pub fn limit_exits(module: &mut Module, fallthrough: Fallthrough) -> Result<()> {
    limit(module, fallthrough, Continues::CrossSwitches)
}

/// Like [`limit_exits`], and a `continue` crosses not even a switch.
pub fn keep_continues_out_of_switches(module: &mut Module) -> Result<()> {
    limit(module, Fallthrough::Allowed, Continues::CrossNothing)
}

fn limit(module: &mut Module, fallthrough: Fallthrough, continues: Continues) -> Result<()> {
    for id in module.functions.handles() {
        let function = &module.functions[id];
        let forbids =
            fallthrough == Fallthrough::Forbidden && function.cases.values().flatten().any(|case| case.falls_through);
        let has_exits = function.may_hold(|op| matches!(op, Op::Break(_) | Op::Continue(_)));
        if forbids || has_exits && has_long_exit(function, function.body, Targets::default(), continues) {
            module.edit(id, |b| {
                if forbids {
                    remove_fallthrough(b)?;
                }
                let body = b.function.body;
                Limiter { b, continues, constructs: Vec::new(), flags: HashMap::default() }.block(body);
                Ok::<_, base::Diagnostic>(())
            })?;
        }
    }
    Ok(())
}

/// What a plain `break` and a plain `continue` would leave.
#[derive(Clone, Copy, Default)]
struct Targets {
    of_break: Option<Inst>,
    of_continue: Option<Inst>,
}

/// Whether `block` holds an exit to any but the `near` targets.
fn has_long_exit(function: &ir::Function, block: Block, near: Targets, continues: Continues) -> bool {
    function[block].iter().any(|&inst| {
        let inside = match function[inst].op {
            Op::Break(target) => return Some(target) != near.of_break,
            Op::Continue(target) => return Some(target) != near.of_continue,
            Op::If { .. } => near,
            Op::Loop { .. } => Targets { of_break: Some(inst), of_continue: Some(inst) },
            Op::Switch(_) if continues == Continues::CrossSwitches => Targets { of_break: Some(inst), ..near },
            Op::Switch(_) | Op::Scope(_) => Targets { of_break: Some(inst), of_continue: None },
            _ => return false,
        };
        function
            .children(inst)
            .into_iter()
            .any(|child| has_long_exit(function, child, inside, continues))
    })
}

/// Rewrites the long exits of one function.
struct Limiter<'a, 'b> {
    b: &'a mut Builder<'b>,
    continues: Continues,
    /// The enclosing loops, switches and scopes, each with the exits that pass through it.
    constructs: Vec<(Inst, SmallVec<[Op; 2]>)>,
    /// For each long exit, the local that says that it is being taken.
    flags: HashMap<Op, Value>,
}

impl Limiter<'_, '_> {
    fn block(&mut self, block: Block) {
        let insts = self.b.take_block(block);
        self.b.resume_block(block);
        for inst in insts {
            self.b.enter(inst);
            match self.b.function[inst].op {
                exit @ (Op::Break(_) | Op::Continue(_)) if !self.is_short(exit) => {
                    let flag = self.flag(exit);
                    let yes = self.b.number(true);
                    self.b.store(flag, yes);
                    self.leave(exit);
                }
                Op::Loop { .. } | Op::Switch(_) | Op::Scope(_) => self.construct(inst),
                _ => {
                    self.b.place(inst);
                    for child in self.b.function.children(inst) {
                        self.block(child);
                    }
                }
            }
        }
        self.b.end_block();
    }

    /// Rewrites a loop, switch or scope. Each exit that passes through it has its flag cleared before, and tested
    /// after.
    fn construct(&mut self, inst: Inst) {
        self.constructs.push((inst, SmallVec::new()));
        for child in self.b.function.children(inst) {
            self.block(child);
        }
        let passing = self.constructs.pop().map(|(_, passing)| passing).unwrap_or_default();
        for &exit in &passing {
            let flag = self.flag(exit);
            let no = self.b.number(false);
            self.b.store(flag, no);
        }
        self.b.place(inst);
        for exit in passing {
            let flag = self.flag(exit);
            let is_leaving = self.b.load(flag);
            self.b.begin_block();
            self.leave(exit);
            let then = self.b.end_block();
            let otherwise = self.b.block(|_| {});
            self.b.branch(is_leaving, then, otherwise);
        }
    }

    /// Whether a plain `break` or `continue` here would take `exit`.
    fn is_short(&self, exit: Op) -> bool {
        let mut enclosing = self.constructs.iter().rev().map(|&(inst, _)| inst);
        match exit {
            Op::Continue(target) if self.continues == Continues::CrossSwitches => {
                enclosing.find(|&inst| !matches!(self.b.function[inst].op, Op::Switch(_))) == Some(target)
            }
            Op::Continue(target) => enclosing.next() == Some(target),
            _ => enclosing.next().map(Op::Break) == Some(exit),
        }
    }

    /// Takes `exit` if it is short, else the first step of it.
    fn leave(&mut self, exit: Op) {
        if !self.is_short(exit)
            && let Some((innermost, passing)) = self.constructs.last_mut()
        {
            if !passing.contains(&exit) {
                passing.push(exit);
            }
            self.b.exit(Op::Break(*innermost));
        } else {
            self.b.exit(exit);
        }
    }

    fn flag(&mut self, exit: Op) -> Value {
        let name = if matches!(exit, Op::Continue(_)) { "continuing" } else { "leaving" };
        *self.flags.entry(exit).or_insert_with(|| self.b.local(name, Type::BOOL).into())
    }
}

/// Gives each run of cases that fall into one another a single case, in which a case's code runs if the selector chose
/// it or an earlier one of the run.
fn remove_fallthrough(b: &mut Builder<'_>) -> Result<()> {
    b.rewrite(|b, inst| {
        if let Op::Switch(cases) = b.function[inst].op {
            join_cases(b, cases, b.function.operands(inst)[0]);
        }
        Ok(ir::Rewrite::Keep)
    })
}

/// Joins each run of one switch. Where only its last case has code, the others just add their values.
fn join_cases(b: &mut Builder<'_>, handle: Cases, selector: Value) {
    let mut cases = std::mem::take(&mut b.function.cases[handle]);
    for case in &mut cases {
        case.falls_through &= !b.function.ends_in_exit(case.body);
    }
    let mut joined = Vec::new();
    for run in cases.split_inclusive(|case| !case.falls_through) {
        let body = match run.split_last() {
            Some((last, earlier)) if earlier.iter().all(|case| b.function[case.body].is_empty()) => last.body,
            _ => b.block(|b| run_from_chosen(b, run, selector)),
        };
        let values = run.iter().flat_map(|case| case.values.iter().copied()).collect();
        joined.push(Case { values, is_default: run.iter().any(|case| case.is_default), body, falls_through: false });
    }
    b.function.cases[handle] = joined;
}

/// Emits the cases of `run`, for a selector that is known to have chosen one of them.
fn run_from_chosen(b: &mut Builder<'_>, run: &[Case], selector: Value) {
    let mut has_started = None;
    for (index, case) in run.iter().enumerate() {
        let later = &run[index + 1..];
        if later.is_empty() {
            for inst in b.take_block(case.body) {
                b.place(inst);
            }
            return;
        }
        let runs = if case.is_default {
            let starts_later = b.equals_any(selector, later.iter().flat_map(|case| case.values.iter().copied()));
            b.op(Op::Not, &[starts_later])
        } else {
            let starts_here = b.equals_any(selector, case.values.iter().copied());
            has_started.map_or(starts_here, |earlier| b.op(Op::Or, &[earlier, starts_here]))
        };
        has_started = Some(runs);
        if !b.function[case.body].is_empty() {
            let otherwise = b.block(|_| {});
            b.branch(runs, case.body, otherwise);
        }
    }
}
