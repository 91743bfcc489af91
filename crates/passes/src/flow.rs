//! Tidies control flow: drops exits that lead where the end of their block does, and scopes that nothing leaves.
//!
//! ```text
//! s: scope { if %c { X; break s }; Y }   =>   if %c { X } else { Y }
//! ```

use base::SideTable;
use ir::{Block, Function, Inst, Op, Type};

/// Code is not moved into an `else` any deeper than this.
const DEEPEST: usize = 48;

/// Says whether it changed anything.
pub fn tidy(function: &mut Function) -> bool {
    let ends = if function.result == Type::VOID { vec![Op::Return] } else { Vec::new() };
    let body = function.body;
    let mut tidier = Tidier { function, uses: SideTable::default(), changed: false };
    tidier.block(body, &ends, 0);
    tidier.changed
}

/// The exits from a construct that remain.
#[derive(Clone, Copy, Default)]
struct Uses {
    has_break: bool,
    has_continue: bool,
}

struct Tidier<'a> {
    function: &'a mut Function,
    uses: SideTable<Inst, Uses>,
    changed: bool,
}

impl Tidier<'_> {
    /// `ends` are the exits that do no more than reaching the end of `block` does.
    fn block(&mut self, block: Block, ends: &[Op], depth: usize) {
        let is_straight = |&inst: &Inst| !self.function.nests(inst) && !self.function.leaves(inst);
        if self.function[block].iter().all(is_straight) {
            return;
        }
        let mut insts = std::mem::take(&mut self.function.blocks[block]);
        if depth < DEEPEST {
            self.nest_rest(&mut insts, ends);
        }
        let function = &*self.function;
        if insts.pop_if(|&mut last| ends.contains(&function[last].op)).is_some() {
            self.changed = true;
        }
        let is_dead_end = insts.last().is_some_and(|&last| function[last].op == Op::Unreachable);
        let last = insts.len().checked_sub(1 + usize::from(is_dead_end));
        let mut tidied = Vec::with_capacity(insts.len());
        for (index, inst) in insts.into_iter().enumerate() {
            if tidied.last().is_some_and(|&last| self.function.leaves(last)) {
                break;
            }
            // After a construct whose every way out is an exit, those exits may become its ends.
            let is_tail = Some(index) == last && !(is_dead_end && ends.is_empty());
            if !self.function.nests(inst) && !self.function.leaves(inst) {
                tidied.push(inst);
            } else if !(is_dead_end && !ends.is_empty() && last.is_some_and(|last| index > last)) {
                self.inst(inst, if is_tail { ends } else { &[] }, depth, &mut tidied);
            }
        }
        self.function.blocks[block] = tidied;
    }

    /// Moves what follows `if .. { ..; break scope }` into its `else`, where that makes the break needless.
    fn nest_rest(&mut self, insts: &mut Vec<Inst>, ends: &[Op]) {
        let function = &*self.function;
        let ends_scope = |block: Block| {
            let Some(&last) = function[block].last() else { return false };
            let exit @ Op::Break(target) = function[last].op else { return false };
            ends.contains(&exit) && matches!(function[target].op, Op::Scope(_))
        };
        for index in 0..insts.len().saturating_sub(1) {
            let Op::If { then, otherwise } = function[insts[index]].op else { continue };
            let open = if ends_scope(then) && !function.ends_in_exit(otherwise) {
                otherwise
            } else if ends_scope(otherwise) && !function.ends_in_exit(then) {
                then
            } else {
                continue;
            };
            self.function.blocks[open].extend(insts.drain(index + 1..));
            self.changed = true;
            return;
        }
    }

    /// Tidies the blocks of `inst`, and appends it, or what is left of it, to `out`.
    fn inst(&mut self, inst: Inst, ends: &[Op], depth: usize, out: &mut Vec<Inst>) {
        let with_break = || [ends, &[Op::Break(inst)]].concat();
        match self.function[inst].op {
            Op::Break(target) => self.uses[target].has_break = true,
            Op::Continue(target) => self.uses[target].has_continue = true,
            Op::If { then, otherwise } => {
                for arm in [then, otherwise] {
                    self.block(arm, ends, depth + 1);
                }
            }
            Op::Switch(cases) => match self.function.cases[cases].clone()[..] {
                [ref only] if only.is_default => return self.as_scope(inst, only.body, ends, depth, out),
                ref cases => {
                    let ends = with_break();
                    for case in cases {
                        self.block(case.body, if case.falls_through { &[] } else { &ends }, depth + 1);
                    }
                }
            },
            Op::Loop { body, continuing } => {
                self.block(body, &[Op::Continue(inst)], depth + 1);
                // A loop that never goes round is a scope.
                if !self.uses[inst].has_continue && self.function.ends_in_exit(body) {
                    self.uses[inst].has_break = false;
                    return self.as_scope(inst, body, ends, depth, out);
                }
                self.block(continuing, &[], depth + 1);
            }
            Op::Scope(body) => {
                self.block(body, &with_break(), depth + 1);
                if !self.uses[inst].has_break {
                    self.changed = true;
                    return out.append(&mut self.function.blocks[body]);
                }
            }
            _ => {}
        }
        out.push(inst);
    }

    /// Makes `inst` a scope around `body`, and tidies it as one.
    fn as_scope(&mut self, inst: Inst, body: Block, ends: &[Op], depth: usize, out: &mut Vec<Inst>) {
        self.function[inst].op = Op::Scope(body);
        self.function.set_operands(inst, &[]);
        self.changed = true;
        self.inst(inst, ends, depth, out);
    }
}
